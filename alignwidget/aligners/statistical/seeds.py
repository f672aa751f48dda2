"""A bilingual word list, as counts that a model starts from."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from alignwidget.core.errors import InputError
from alignwidget.core.files import PathLike
from alignwidget.core.text import Text
from alignwidget.core.tokens import split_tokens

from .estimation import Counts
from .kernels.tables import Pairs
from .shards import Sentences

#: Pairs of words or phrases, a dict, a DataFrame with the columns source and target, or a file.
WordList = Iterable[Any] | Mapping[str, Any] | PathLike

# An entry counts as this many sightings of the pair.
_WEIGHT = 3.0


def read_word_list(path: PathLike, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """Read a source and a target from each line. Further columns and a header are skipped."""
    from alignwidget.formats import csv_table, disk, messages

    file, found = disk.File(path, encoding), []
    for number, cells in csv_table.rows(file, "," if disk.suffix_of(path) == ".csv" else "\t"):
        if not "".join(cells).strip(" "):
            continue
        if len(cells) == 1:
            cells = cells[0].split(" ||| ") if " ||| " in cells[0] else list(split_tokens(cells[0]))
            cells = cells if len(cells) == 2 else []
        entry = tuple(cell.strip(" ") for cell in cells[:2])
        if len(entry) < 2 or not all(entry):
            line = messages.quote(file.line(number))
            raise file.error(f"expected a source, a tab and a target, but found {line}", number)
        if found or entry != ("source", "target"):
            found.append((entry[0], entry[1]))
    return found


def entries(word_list: WordList) -> tuple[Text, Text]:
    """The two sides of the list."""
    if isinstance(word_list, str | os.PathLike):
        word_list = read_word_list(word_list)
    elif hasattr(word_list, "columns"):
        frame: Any = word_list
        if not {"source", "target"} <= set(frame.columns):
            raise InputError(f"a word list needs the columns source and target, not {list(frame.columns)}")
        word_list = zip(frame["source"], frame["target"], strict=True)
    elif isinstance(word_list, Mapping):
        word_list = [(k, v) for k, vs in word_list.items() for v in ([vs] if isinstance(vs, str) else vs)]
    pairs = list(word_list)
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(isinstance(w, str) for w in pair)):
            raise InputError(f"an entry of a word list is a source and a target string, not {pair!r}")
    return Text.from_sentences(pair[0] for pair in pairs), Text.from_sentences(pair[1] for pair in pairs)


def seed_counts(source: Sentences, target: Sentences, sizes: list[int]) -> Counts:
    """Counts for every word pair of every entry. They have no squares, so nothing discounts them."""
    m, n = np.diff(source.offsets), np.diff(target.offsets)
    entry = np.repeat(np.arange(len(m)), m * n)
    cell = np.arange(len(entry)) - (np.cumsum(m * n) - m * n)[entry]
    i, j = np.divmod(cell, n[entry])
    words = np.stack(
        [source.words[source.offsets[entry] + i], target.words[target.offsets[entry] + j]], axis=1
    )
    counts = np.zeros((len(entry), 4), np.float32)
    counts[:, 0], counts[:, 1] = _WEIGHT / m[entry], _WEIGHT / n[entry]
    empty = Counts.none()
    return Counts(Pairs(words.astype(np.int32), counts).merged(sizes), empty.habits, empty.jumps)
