"""The two tables that give the text of the token ids."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from itertools import compress, repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from alignwidget.core.errors import InputError
from alignwidget.core.progress import batches
from alignwidget.core.ragged import Ints, offsets_of
from alignwidget.core.text import Text

from .. import csv_table
from ..disk import File, plain_name
from ..messages import quote
from ..sentences import BATCH
from .tokens import SIDES, Ids, Tokens, bare, sentence_of, words_of

if TYPE_CHECKING:
    import pandas as pd

BLANK = "_"
"""Stands for an empty cell, as in CoNLL: a token or a label cannot be empty."""

Columns = dict[str, tuple[list[str], Ints]]
"""For each column, its different values and the code of each cell."""

_COLUMNS = {"identifier": "id", "xml:id": "id"} | {n: n for n in ("id", "text", "sentence", "source_verse")}
_UNFIT = re.compile(r"[\t\n\r]|^ | $")


def table_paths(path: Path) -> list[Path]:
    """Where the tables stand unless the user names others."""
    return [plain_name(path).with_suffix(f".{side}.tsv") for side in SIDES]


def _column(cells: "pd.Series[str]") -> tuple[list[str], Ints]:
    """The different values of a column, without outer spaces, and the code of each cell."""
    words = [str(word).strip(" ") for word in cells.cat.categories.tolist()]
    merged = {word: code for code, word in enumerate(dict.fromkeys(words))}
    return list(merged), np.array([merged[word] for word in words], np.int32)[cells.cat.codes]


def _cells(file: File) -> tuple[Columns, Ints]:
    """The columns of a table, and the line of each row."""
    import pandas as pd

    quoted = csv_table.is_quoted(file)
    rows = (row for row in csv_table.raw_rows(file, "\t") if any(map(str.strip, row[1])))
    start, header = next(rows, (1, []))
    header = [_COLUMNS.get(name.strip().lower(), name.strip()) for name in header]
    if "id" not in header or "text" not in header:
        cause = f"a token table has a header with the columns id and text, not {quote(' '.join(header))}"
        raise file.error(f"{cause}. Add it, with tabs between the names.", start)
    surplus = re.compile(rf'^(?:[^\t\n]*+\t){{{len(header)}}}[\t" ]*+.', re.MULTILINE)
    for first, block in file.blocks():
        if extra := surplus.search(block):
            line = first + block.count("\n", 0, extra.start())
            cause = f"the row {quote(file.line(line))} has more cells than the header. Remove the extra tab."
            raise file.error(cause, line)
    names = list(dict.fromkeys(["id", "text", *filter(None, header)]))
    frame = pd.read_csv(
        BytesIO(file.data),
        sep="\t",
        lineterminator="\n",
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skiprows=start - 1,
        usecols=range(len(header)),
        index_col=False,
        header=0,  # which makes every row as wide, however few cells it has
        names=range(len(header)),
        dtype={k: "object" if name == "id" else "category" for k, name in enumerate(header)},
        na_filter=False,
        skip_blank_lines=False,
    )
    ids = list(map(str.strip, frame[header.index("id")].tolist(), repeat(" ")))
    columns = {name: _column(frame[header.index(name)]) for name in names[1:]}
    filled = np.fromiter(map(bool, map(str.strip, ids)), bool, len(ids))
    for words, codes in columns.values():
        filled |= np.array([bool(word.strip()) for word in words], bool)[codes]
    columns = {name: (words, codes[filled]) for name, (words, codes) in columns.items()}
    columns["id"] = list(compress(ids, filled.tolist())), np.arange(filled.sum())
    return {name: columns[name] for name in names}, start + 1 + np.flatnonzero(filled)


def _sentences(file: File, columns: Columns, lines: Ints) -> tuple[list[str], Ints]:
    """The sentences in order of appearance, and each token's: from a column, or else from its id."""
    import pandas as pd

    names, known, homes = columns["id"][0], dict[str, int](), np.full(len(lines), -1)
    for words, codes in (columns[name] for name in ("source_verse", "sentence") if name in columns):
        stated = np.array([known.setdefault(word, len(known)) if word else -1 for word in words], np.int64)[
            codes
        ]
        homes = np.where(stated < 0, homes, stated)
    for row in np.flatnonzero(homes < 0).tolist():
        if (sentence := sentence_of(names[row])) is None:
            cause = f"the id {quote(names[row])} is neither BBCCCVVVWWW nor sentence.word"
            raise file.error(
                f"{cause}. Add a column named sentence, to say where it belongs.", int(lines[row])
            )
        homes[row] = known.setdefault(sentence, len(known))
    homes, used = pd.factorize(homes)
    return list(map(list(known).__getitem__, used.tolist())), homes


def read_table(file: File) -> Tokens:
    columns, lines = _cells(file)
    sentences, homes = _sentences(file, columns, lines)
    order, offsets = np.argsort(homes, kind="stable"), offsets_of(np.bincount(homes))
    names = columns["id"][0]
    texts = {name: _text(words, codes[order], offsets) for name, (words, codes) in columns.items()}
    tokens = Tokens(sentences, {name: text for name, text in texts.items() if name != "sentence"})
    if len(tokens.known) < len(names):
        seen: dict[str, int] = {}
        for name, line in zip(names, lines.tolist(), strict=True):
            if (earlier := seen.setdefault(bare(name), line)) != line:
                raise file.error(f"the id {quote(name)} was used on line {earlier} already. Keep one.", line)
    return tokens


def _text(words: list[str], codes: Ints, offsets: Ints) -> Text:
    if "" in words:
        empty = words.index("")
        if BLANK in words:
            codes = np.where(codes == empty, words.index(BLANK), codes)
        else:
            words[empty] = BLANK
    return Text(words, codes.astype(np.int32), offsets)


def table_chunks(ids: Ids, text: Text, labels: Mapping[str, Text]) -> Iterator[str]:
    """A table, with a column that says which sentence each token is in."""
    for each in (text, *labels.values()):
        if bad := next(filter(_UNFIT.search, each.vocabulary), None):
            raise InputError(f"{quote(bad)} cannot stand in a token table. Remove its tab or line break.")
    shown = [
        replace(each, vocabulary=["" if label == BLANK else label for label in each.vocabulary])
        for each in labels.values()
    ]
    yield "\t".join(["id", "text", "sentence", *labels]) + "\n"
    for run in batches(len(text), "Writing tokens", BATCH):
        offsets = text.offsets[run.start : run.stop + 1]
        homes = np.repeat(np.array(ids.sentences[run], object), np.diff(offsets)).tolist()
        columns = [ids.between(run.start, run.stop), words_of(text, offsets), homes]
        columns += [words_of(each, offsets) for each in shown]
        yield "\n".join([*map("\t".join, zip(*columns, strict=True)), ""])
