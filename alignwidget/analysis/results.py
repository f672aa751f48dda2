"""What all results share: a DataFrame whose rows lead back to the sentences.

A row about one place has `pair`, `source_index` and `target_index`, with -1 for a side that has no token.
A row about many has the arrays `pairs`, `source_indices` and `target_indices`. `attrs` holds the kind of
result, which chooses its chart, and the layers to show.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError
from alignwidget.core.ragged import Bools, Ints, offsets_of
from alignwidget.core.table import NONE, LinkTable
from alignwidget.core.text import Text

PLACE = ("pair", "source_index", "target_index")
PLACES = ("pairs", "source_indices", "target_indices")


class Places(NamedTuple):
    """Links, or tokens on their own, anywhere in a corpus."""

    pair: Ints
    source: Ints
    target: Ints

    @staticmethod
    def of(table: LinkTable) -> "Places":
        return Places(table.pair, table.source, table.target)

    @staticmethod
    def of_tokens(side: int, pair: Ints, index: Ints) -> "Places":
        nothing = np.full(len(pair), NONE, np.int32)
        return Places(pair, nothing, index) if side else Places(pair, index, nothing)

    @staticmethod
    def joined(parts: Iterable[Sequence[Ints]]) -> "Places":
        return Places(*map(np.concatenate, zip([np.empty(0, np.int32)] * 3, *parts, strict=True)))

    def at(self, rows: Any) -> "Places":
        return Places(self.pair[rows], self.source[rows], self.target[rows])

    def columns(self, corpus: Corpus) -> dict[str, Any]:
        """The columns of a result with a row for each place."""
        return {
            **dict(zip(PLACE, self, strict=True)),
            "source": words_at(corpus.source, self.pair, self.source),
            "target": words_at(corpus.target, self.pair, self.target),
        }

    def grouped(self, group: Ints, n_groups: int, *, prefer: Bools | None = None) -> dict[str, Any]:
        """The array columns of a result with a row for each group. A place in group -1 is left out.

        A group that has preferred places, such as errors, leads to those alone.
        """
        keep = group >= 0
        if prefer is not None:
            has_preferred = np.bincount(group[keep & prefer], minlength=n_groups + 1) > 0
            keep &= prefer | ~has_preferred[group]
        rows = np.flatnonzero(keep)
        kept = group[rows].astype(np.min_scalar_type(n_groups))  # small integers sort in linear time
        rows = rows[np.argsort(kept, kind="stable")]
        bounds = list(pairwise(offsets_of(np.bincount(kept, minlength=n_groups)).tolist()))
        ordered = zip(PLACES, self.at(rows), strict=True)
        return {name: boxed([values[a:b] for a, b in bounds]) for name, values in ordered}

    def row(self) -> dict[str, Ints]:
        """The array cells of one row that leads to all these places."""
        return dict(zip(PLACES, self, strict=True))


def boxed(values: Sequence[Any]) -> NDArray[np.object_]:
    """A column that holds each value whole, even an array."""
    return np.fromiter(values, object, len(values))


def words_at(text: Text, pair: Ints, index: Ints) -> "pd.Categorical[str]":
    """The token at each place, missing where the index is -1."""
    ids = np.full(len(pair), -1)
    given = index != NONE
    ids[given] = text.ids[text.offsets[pair[given]] + index[given]]
    used = np.append(np.bincount(ids[given], minlength=len(text.vocabulary)) > 0, False)
    codes = np.where(used, np.cumsum(used) - 1, -1)
    return pd.Categorical.from_codes(codes[ids], pd.Index([text.vocabulary[k] for k in np.flatnonzero(used)]))


def sentences(corpus: Corpus, pairs: Iterable[int]) -> dict[str, list[str]]:
    """The columns `source` and `target` of a result with a row for each pair."""
    pairs = list(pairs)
    sides = {"source": corpus.source, "target": corpus.target}
    return {name: [" ".join(text[pair]) for pair in pairs] for name, text in sides.items()}


def result(
    rows: pd.DataFrame | Mapping[str, Any] | Sequence[pd.DataFrame], kind: str, **attrs: Any
) -> pd.DataFrame:
    """Finish a result, from a frame, its columns or its parts."""
    frame = pd.concat(rows) if isinstance(rows, Sequence) else pd.DataFrame(rows, copy=False)
    frame = frame.reset_index(drop=True)
    frame.attrs.clear()
    frame.attrs.update(attrs.items(), kind=kind)
    return frame


def layer_names(corpus: Corpus, layers: str | Iterable[str], *, at_least: int = 1) -> list[str]:
    """The names that a caller gave, checked."""
    given = [layers] if isinstance(layers, str) else list(layers)
    if not all(isinstance(name, str) for name in given):
        raise TypeError(f"give layers by name; this corpus has {list(corpus.layers)}")
    names = [corpus[name].name or name for name in given]
    if len(set(names)) < len(names):
        raise InputError(f"a layer is named twice in {names}")
    if len(names) < at_least:
        raise InputError(f"this needs {at_least} or more layers; the corpus has {list(corpus.layers)}")
    return names


def check_choice(name: str, value: object, choices: Iterable[object]) -> None:
    """Refuse an option that is not one of its choices."""
    if value not in (choices := list(choices)):
        raise InputError(f"{name}={value!r} is not one of {', '.join(map(repr, choices))}")


def check_count(name: str, value: int | None) -> None:
    """Refuse a number of things that is not from 1 up. None stands for all."""
    if value is not None and not (isinstance(value, int | np.integer) and value >= 1):
        raise InputError(f"{name} must be a whole number from 1 up, not {value!r}")


def as_frame(rows: "pd.DataFrame | pd.Series[Any]") -> pd.DataFrame:
    """Rows of a result, even where `iloc` has made one of them a Series."""
    if isinstance(rows, pd.DataFrame):
        return rows
    frame = pd.DataFrame([rows.to_dict()])
    frame.attrs = rows.attrs
    return frame


def places_of(frame: pd.DataFrame) -> tuple[Places, Ints]:
    """The places that rows are about, and the position of each one's row."""
    single = "pair" in frame
    if not single and "pairs" not in frame:
        raise InputError("these rows lead nowhere: they have neither a `pair` nor a `pairs` column")
    sizes = np.ones(len(frame), int) if single else np.fromiter(map(len, frame["pairs"]), int)

    def flat(name: str) -> Ints:
        if name not in frame:
            return np.full(sizes.sum(), NONE)
        if single:
            return frame[name].fillna(NONE).to_numpy(np.int64)
        return np.concatenate([np.empty(0, np.int64), *frame[name]]).astype(np.int64)

    return Places(*map(flat, PLACE if single else PLACES)), np.repeat(np.arange(len(frame)), sizes)


def in_context(text: Text, pair: int, index: int, length: int = 1, window: int = 5) -> tuple[str, str, str]:
    """The words before a place, at it and after it."""
    tokens, end = text[pair], index + length
    parts = tokens[max(index - window, 0) : index], tokens[index:end], tokens[end : end + window]
    return " ".join(parts[0]), " ".join(parts[1]), " ".join(parts[2])


def contexts(corpus: Corpus, places: Places, lengths: Ints | int = 1, window: int = 5) -> pd.DataFrame:
    """The columns `before`, `match` and `after`: in the source, unless a place has only a target token."""

    def row(pair: int, i: int, j: int, length: int) -> tuple[str, str, str]:
        if i == j == NONE:
            return "", " ".join(corpus.source[pair]), ""
        text, index = (corpus.target, j) if i == NONE else (corpus.source, i)
        return in_context(text, pair, index, length, window)

    columns = [column.tolist() for column in (*places, np.broadcast_to(lengths, len(places.pair)))]
    rows = tqdm(map(row, *columns), "contexts", len(places.pair), delay=1, leave=False)
    return pd.DataFrame(list(rows), columns=["before", "match", "after"], dtype=str)


def examples(
    corpus: Corpus, rows: "pd.DataFrame | pd.Series[Any]", *, each: int | None = None, window: int = 5
) -> pd.DataFrame:
    """Open rows of any result into a row for each place, with its words in context.

    `each` limits the places for one row. `before` and `after` hold up to `window` words of the source, or
    of the target where the place has no source token. `opposite` is the whole other sentence.
    """
    check_count("each", each)
    frame = as_frame(rows)
    places, row = places_of(frame)
    if each is not None:
        keep = np.arange(len(row)) - np.searchsorted(row, row) < each
        places, row = places.at(keep), row[keep]
    carried = ["layer", "first", "second", "treatment", "length", "outcome", "kind", "slice", "fate", "rule"]
    opened = frame[[name for name in carried if name in frame]].iloc[row].reset_index(drop=True)
    lengths = opened["length"].to_numpy() if "treatment" in opened and "length" in opened else 1
    opposite = []
    every = zip(*(column.tolist() for column in places), strict=True)
    for pair, i, j in tqdm(every, "examples", len(row), delay=1, leave=False):
        words = list((corpus.source if i == NONE != j else corpus.target)[pair])
        if NONE not in (i, j):
            words[j] = f"⟦{words[j]}⟧"
        opposite.append(" ".join(words))
    text = contexts(corpus, places, lengths, window).assign(opposite=opposite)
    columns = pd.concat([text, opened, pd.DataFrame(dict(zip(PLACE, places, strict=True)))], axis=1)
    columns.attrs = {**frame.attrs, "kind": "examples"}
    return columns
