"""A layer's links laid over the gold's: each right, wrong or missed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from tqdm import tqdm

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import notify
from alignwidget.core.ragged import Bools, Floats, Ints
from alignwidget.core.scores import Counts
from alignwidget.core.shapes import groups
from alignwidget.core.table import LinkTable

from .results import Places, layer_names

OUTCOMES = ("right", "wrong", "missed")
RIGHT, WRONG, MISSED = range(3)


def word_links(table: LinkTable, pairs: Bools) -> LinkTable:
    """The word-to-word links of the chosen pairs."""
    return table.where(table.is_word & pairs[table.pair])


class Gold:
    """The gold on the pairs that it and all the compared layers have, so that they are compared fairly."""

    def __init__(self, corpus: Corpus, layers: str | Iterable[str] | None, name: str) -> None:
        self.corpus, (self.name,) = corpus, layer_names(corpus, [name])
        usable = corpus[name].table.usable
        if layers is None:
            layers = [n for n in corpus.layers if n != name and (corpus[n].table.usable & usable).any()]
        self.layers = layer_names(corpus, layers)
        shared = {layer: corpus[layer].table.usable & usable for layer in self.layers}
        self.scored: Bools = np.logical_and.reduce(list(shared.values()))
        sizes = {layer: int(pairs.sum()) for layer, pairs in shared.items()}
        if not self.scored.any() or self.scored.sum() < max(sizes.values()):
            have = ", ".join(f"{layer!r} has {size:,}" for layer, size in sizes.items())
            notify(f"Using the {self.scored.sum():,} pairs that {name!r} shares with every layer ({have}).")

    @cached_property
    def table(self) -> LinkTable:
        return word_links(self.corpus[self.name].table, self.scored)

    @property
    def attrs(self) -> dict[str, Any]:
        """What a result tells its chart and `explore` to show."""
        return {"layer": self.layers[0], "gold": self.name, "compared": self.layers}

    def tokens(self, places: Places | LinkTable) -> tuple[Ints, Ints]:
        """The source and target token of each link, numbered through the whole corpus."""
        source, target = self.corpus.source.offsets, self.corpus.target.offsets
        return source[places.pair] + places.source, target[places.pair] + places.target

    @cached_property
    def groups(self) -> tuple[Ints, Ints, Ints]:
        """The gold group of each source token and of each target token, or -1; and each group's shape.

        A shape is 0 for 1:1, plus 1 if there are several target tokens, plus 2 if several source tokens.
        """
        found = groups(self.table)
        sides = [np.full(len(text.ids), -1, np.int32) for text in (self.corpus.source, self.corpus.target)]
        for side, tokens in zip(sides, self.tokens(self.table), strict=True):
            side[tokens] = found.of_row
        return sides[0], sides[1], (found.target_sizes > 1) + 2 * (found.source_sizes > 1)

    def judge_all(self) -> Iterator[tuple[str, "Judged"]]:
        """Each layer's name and judged links, one layer at a time."""
        return ((name, self.judge(name)) for name in tqdm(self.layers, unit="layer", delay=1, leave=False))

    def judge(self, layer: str) -> "Judged":
        """Judge one layer."""
        ours, gold = word_links(self.corpus[layer].table, self.scored), self.table
        at = ours.locate(gold)
        found = np.zeros(gold.n_links + 1, bool)
        found[at] = True
        missed = np.flatnonzero(~found[:-1] & ~gold.possible)
        return Judged(
            self,
            Places.joined([Places.of(ours), Places.of(gold).at(missed)]),
            np.concatenate([at < 0, np.full(len(missed), MISSED)], dtype=np.int8),
            np.concatenate([at, missed], dtype=np.int32),
            ours,
        )


@dataclass(frozen=True)
class Judged:
    """A row for each link of a layer, in its order, and then one for each sure gold link that it lacks."""

    gold: Gold
    places: Places
    outcome: Ints
    gold_row: Ints
    """The row in the gold's table, or -1 for a wrong link."""
    table: LinkTable

    @cached_property
    def tokens(self) -> tuple[Ints, Ints]:
        return self.gold.tokens(self.places)

    @property
    def sure(self) -> Bools:
        """Which rows are sure links of the gold, and so count towards recall."""
        return np.append(~self.gold.table.possible, False)[self.gold_row]

    @property
    def probability(self) -> Floats:
        missed = np.full(len(self.outcome) - self.table.n_links, np.nan, np.float32)
        return np.concatenate([self.table.probability, missed])

    def counts(self, group: Ints, n_groups: int) -> Counts:
        """The counts behind the scores, for each group of rows."""
        state = self.outcome + 3 * (self.sure & (self.outcome == RIGHT)).astype(np.int8)
        tallies = np.bincount(4 * group.astype(np.int64) + state, minlength=4 * n_groups).reshape(-1, 4)
        only_possible, wrong, missed, sure = tallies.T
        return Counts(only_possible + sure + wrong, sure + missed, sure, only_possible + sure)
