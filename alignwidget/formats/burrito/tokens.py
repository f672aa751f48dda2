"""Token ids, and the tables that give their text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from alignwidget.core.errors import InputError
from alignwidget.core.text import Text
from alignwidget.core.tokens import MAX_TOKENS

from .. import csv_table
from ..disk import File, plain_name
from ..messages import quote

SIDES = ("source", "target")
BLANK = "_"
"""Stands for an empty cell, as in CoNLL: a token or a label cannot be empty."""

_COLUMNS = {"identifier": "id", "xml:id": "id"} | {n: n for n in ("id", "text", "sentence", "source_verse")}
_BIBLE = re.compile(r"([no]?)([0-9]{8})([0-9]{3})([0-9]?)")
_DOTTED = re.compile(r"(.+)\.([0-9]{1,9})")


def table_paths(path: Path) -> list[Path]:
    """Where the tables stand unless the user names others."""
    return [plain_name(path).with_suffix(f".{side}.tsv") for side in SIDES]


def bare(name: str) -> str:
    """An id without the prefix for the testament, which records and tables do not always agree on."""
    return name[1:] if name[:1] in ("n", "o") and _BIBLE.fullmatch(name) else name


def sentence_of(name: str) -> str | None:
    """The verse of a Bible id `BBCCCVVVWWW`, or the sentence of an id `sentence.word`."""
    if match := _BIBLE.fullmatch(name):
        return match[2]
    return match[1] if (match := _DOTTED.fullmatch(name)) else None


@dataclass
class Tokens:
    """One side's tokens: a list of rows for each sentence, where a row starts with the id and the text."""

    columns: list[str] = field(default_factory=lambda: ["id", "text"])
    sentences: dict[str, list[list[str]]] = field(default_factory=dict)

    def homes(self) -> dict[str, str]:
        """The sentence of each id."""
        return {bare(row[0]): sentence for sentence, rows in self.sentences.items() for row in rows}

    def rows(self, sentences: Iterable[str]) -> list[list[str]]:
        return [row for sentence in sentences for row in self.sentences.get(sentence, ())]


def read_table(file: File) -> Tokens:
    lines = (row for row in csv_table.raw_rows(file, "\t") if any(map(str.strip, row[1])))
    start, header = next(lines, (1, []))
    header = [_COLUMNS.get(name.strip().lower(), name.strip()) for name in header]
    if "id" not in header or "text" not in header:
        cause = f"a token table has a header with the columns id and text, not {quote(' '.join(header))}"
        raise file.error(f"{cause}. Add it, with tabs between the names.", start)
    columns = list(dict.fromkeys(["id", "text", *filter(None, header)]))
    order = list(map(header.index, columns))
    stated = [columns.index(name) for name in ("sentence", "source_verse") if name in columns]
    tokens, seen = Tokens(columns), dict[str, int]()
    for number, cells in lines:
        if any(cells[len(header) :]):
            cause = f"the row {quote(' '.join(cells))} has more cells than the header. Remove the extra tab."
            raise file.error(cause, number)
        cells += [""] * (len(header) - len(cells))
        row = [cells[k].strip(" ") for k in order]
        sentence = next((row[k] for k in stated if row[k]), None) or sentence_of(row[0])
        if sentence is None:
            cause = f"the id {quote(row[0])} is neither BBCCCVVVWWW nor sentence.word"
            raise file.error(f"{cause}. Add a column named sentence, to say where it belongs.", number)
        if (earlier := seen.setdefault(bare(row[0]), number)) != number:
            raise file.error(f"the id {quote(row[0])} was used on line {earlier} already. Keep one.", number)
        tokens.sentences.setdefault(sentence, []).append(row)
    return tokens


def stand_ins(names: Iterable[str], allowed: int) -> Tokens:
    """Without a table, each sentence has the words up to the last one named, with their ids for text."""
    last: dict[str, tuple[int, str]] = {}
    for name in names:
        if (match := _BIBLE.fullmatch(name)) and match[4] in ("", "1"):
            sentence, word, form = match[2], int(match[3]), f"{match[1]}{match[2]}%03d{match[4]}"
        elif match := _DOTTED.fullmatch(name):
            sentence, word, form = match[1], int(match[2]), match[1].replace("%", "%%") + ".%d"
        else:
            raise KeyError(name)
        if not 0 < word <= MAX_TOKENS or bare(form % word) != bare(name):
            raise KeyError(name)
        allowed -= max(word - last.get(sentence, (0, ""))[0], 0)
        if allowed < 0:
            raise KeyError(name)
        last[sentence] = max(last.get(sentence, (0, "")), (word, form))
    made = {name: [[form % k] * 2 for k in range(1, n + 1)] for name, (n, form) in last.items()}
    return Tokens(sentences={name: made[name] for name in sorted(made, key=lambda name: (len(name), name))})


def table_lines(ids: Text, text: Text, labels: Mapping[str, Text], sentences: Iterable[str]) -> Iterator[str]:
    """A table, with a column that says which sentence each token is in."""
    for each in (text, *labels.values()):
        if bad := next((word for word in each.vocabulary if re.search(r"[\t\n\r]|^ | $", word)), None):
            raise InputError(f"{quote(bad)} cannot stand in a token table. Remove its tab or line break.")
    yield "\t".join(["id", "text", "sentence", *labels])
    for sentence, names, words, *others in zip(sentences, ids, text, *labels.values(), strict=True):
        for name, word, *rest in zip(names, words, *others, strict=True):
            yield "\t".join([name, word, sentence, *("" if label == BLANK else label for label in rest)])
