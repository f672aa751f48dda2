"""How strongly the other occurrences of a word speak for another treatment of it.

The more context two occurrences share, the less reason there is to annotate them differently, and the more
one counts as evidence about the other.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from alignwidget.core.corpus import Corpus
from alignwidget.core.ragged import Bools, Floats, Ints, find, gather, offsets_of, rows_of

from . import treatments
from .treatments import NAMES, Treated, links_by_token, mixed

CONTEXTS = ((0,), (-1, 0), (0, 1), (-1, 0, 1), (-2, -1, 0, 1, 2))
"""The tokens that must be the same, counted from the word."""
WEIGHTS = np.array([1, 12, 12, 20, 20, 40], np.float32)
"""What an occurrence counts for in each context, and last, as the very same token in another layer."""
FLOOR = 0.5
"""The least score that is reported."""
PRIOR = 4.0
"""The weight that is set against any treatment, so that little evidence gives a low score."""
RIVALS = ((0, 3), (1, 1), (2, 1))
"""For which contexts, and how many of their commonest treatments, a token's own is questioned."""
ALIKE = {
    treatments.NOT_TRANSLATED: treatments.UNLINKED,
    treatments.LATER: treatments.NEXT,
    treatments.EARLIER: treatments.PREVIOUS,
}
"""Not told apart here: many files cannot mark a word as not translated, and the way to a head varies."""


class Side:
    """One side of a corpus, in some layers."""

    def __init__(self, corpus: Corpus, layers: list[str], side: int) -> None:
        self.side, self.text = side, (corpus.source, corpus.target)[side]
        self.indexes = [links_by_token(corpus[name], side) for name in layers]
        self.own, self.other = own, other = self.indexes[0].own, self.indexes[0].other
        self.linked = np.array([np.diff(index.offsets) > 0 for index in self.indexes])
        # In a pair that is only started, a word without a link has not been decided on.
        self.decided = [
            corpus[name].table.usable[own.pair]
            & (linked | index.marked | ~corpus[name].has_status("started")[own.pair])
            for name, index, linked in zip(layers, self.indexes, self.linked, strict=True)
        ]
        keys = other.pair.astype(np.int64) << 32 | other.ids
        order = np.argsort(keys)
        first = np.flatnonzero(np.diff(keys[order], prepend=-1))
        self.on_offer = keys[order[first]]
        """Each (pair, word) of the other side."""
        self.loosest = np.zeros((len(layers), len(first) + 1), np.int32)
        """For each of those in each layer, the frequency of the head of its most loosely held copy."""
        frequency = np.append(own.counts[own.ids], np.int32(2**31 - 1))  # the last is for "no head"
        for row, index in zip(self.loosest, self.indexes, strict=True):
            row[:-1] = np.maximum.reduceat(frequency[index.heads[order]], first)

    def batches(self, size: int = 150_000) -> list[Ints]:
        """The tokens of the repeated words, in batches. All evidence about a word is in its own batch."""
        counts = self.own.counts * len(self.indexes)
        batch = np.where(counts > 1, (np.cumsum(counts) - counts) // size, -1)
        of_token = batch.astype(np.int32)[self.own.ids]
        return [np.flatnonzero(of_token == k) for k in np.unique(batch[batch >= 0])]

    def context(self, tokens: Ints, level: int) -> Ints:
        """A hash of the words around each token."""
        return mixed(*(self.word(tokens, away) for away in CONTEXTS[level]))

    def word(self, tokens: Ints, away: int) -> Ints:
        """The word some places from each token, or -1 outside its sentence."""
        at, pair = tokens + away, self.own.pair[tokens]
        inside = (at >= self.text.offsets[pair]) & (at < self.text.offsets[pair + 1])
        return np.where(inside, self.own.ids.take(at, mode="clip"), -1)


class Batch:
    """A row for each of some tokens, in each layer that has decided on it."""

    def __init__(self, side: Side, tokens: Ints) -> None:
        each = [tokens[decided[tokens]] for decided in side.decided]
        parts = [index.treated(own) for index, own in zip(side.indexes, each, strict=True)]
        self.side, self.token = side, np.concatenate(each)
        self.layer = np.repeat(np.arange(len(each)), list(map(len, each)))
        self.treated = Treated(
            np.concatenate([part.code for part in parts]),
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.partners for part in parts]),
        )
        alike = self.treated.code.copy()
        for name, same in ALIKE.items():
            alike[alike == NAMES.index(name)] = NAMES.index(same)
        self.treatment, self.codes = pd.factorize(alike)

    def suspects(self) -> pd.DataFrame:
        """Each token that has a likelier treatment than its own, with a token that has the likeliest."""
        contexts = [pd.factorize(self.side.context(self.token, k))[0] for k in range(len(CONTEXTS))]
        rivals = (rival for level, many in RIVALS for rival in self._rivals(contexts[level], many))
        common, parts = np.zeros(len(self.token)), []
        for rival in rivals:
            could, has = self._could_take(rival)
            parts.append(self._weigh(rival, could, has, contexts))
            np.maximum.at(common, *self._link_shares(rival, could, contexts[0]))
        found = pd.concat(parts)
        # Most occurrences of a word may be unlinked only because their pairs lack its translation. That is
        # no argument against a link that is commonly made where the translation is there.
        found["score"] *= 1 - np.where(found.pop("lexical"), 0, common[found.pop("row")])
        found = found[found["score"] >= FLOOR].sort_values("score", ascending=False, kind="stable")
        return found.drop_duplicates(["layer", "token"])

    def _link_shares(self, rival: Ints, could: Bools, word: Ints) -> tuple[Ints, Floats]:
        """The rows that have their rival's link, and the share of the others that could have it and do."""
        rows = np.flatnonzero(could & (self.codes[self.treatment[rival]] < 0))
        wanted = self.treatment[rival[rows]]
        group, exact = pd.factorize(word[rows] << 32 | wanted)[0], self.treatment[rows] == wanted
        share = (np.bincount(group, exact) - 1) / (np.bincount(group) - 1 + PRIOR)
        return rows[exact], share[group[exact]]

    def _rivals(self, context: Ints, many: int) -> Iterator[Ints]:
        """For each row, a row with the same context and its commonest treatment, or -1; then the next."""
        group = pd.factorize(context << 32 | self.treatment)[0]
        counts = np.bincount(group)
        one = np.empty(len(counts), np.int64)
        one[group] = np.arange(len(group))
        one = one[np.argsort(context[one] << 32 | (len(group) - counts), kind="stable")]
        rank = np.arange(len(one)) - np.searchsorted(context[one], context[one])
        for k in range(many):
            of_context = np.full(len(context), -1)
            of_context[context[one[rank == k]]] = one[rank == k]
            yield of_context[context]

    def _could_take(self, rival: Ints) -> tuple[Bools, Bools]:
        """Which rows could be treated as their rival is, and which are linked to at least its words.

        A token could be linked to words that are in its pair, unless as rare a word has them. It could
        be attached to a neighbour that has a link.
        """
        side, (_, offsets, partners) = self.side, self.treated
        code, could = self.codes[self.treatment[rival]], rival >= 0
        differs = could & (self.treatment != self.treatment[rival])
        rows = np.flatnonzero(differs & (code < 0))
        starts, at = gather(offsets, rival[rows])
        rows, wanted = rows[rows_of(starts)], side.other.ids[partners[at]]
        token = self.token[rows]
        offer = find(side.own.pair[token].astype(np.int64) << 32 | wanted, side.on_offer)
        free = side.loosest[self.layer[rows], offer] > side.own.counts[side.own.ids[token]]
        held = np.sort(rows_of(offsets).astype(np.int64) << 32 | side.other.ids[partners])
        lacks, has = find(rows << 32 | wanted, held) < 0, code < 0
        could[rows[lacks & ~free]] = False
        has[rows[lacks]] = False
        for name, away in ((treatments.NEXT, 1), (treatments.PREVIOUS, -1)):
            rows = np.flatnonzero(differs & (code == NAMES.index(name)))
            beside = side.linked[self.layer[rows], (self.token[rows] + away) % len(side.own.ids)]
            could[rows] &= beside & (side.word(self.token[rows], away) >= 0)
        return could, has

    def _weigh(self, rival: Ints, could: Bools, has: Bools, contexts: list[Ints]) -> pd.DataFrame:
        """The rows that differ from their rival, where the evidence is for the rival."""
        rows = np.flatnonzero(could)
        wanted, has, layer = self.treatment[rival[rows]], has[rows], self.layer[rows]
        exact = self.treatment[rows] == wanted
        odd = np.flatnonzero(~exact)
        # For each context: how many have the treatment and how many could, in this layer and in the others.
        tallies = np.empty((len(WEIGHTS), 2, 2, len(odd)), np.float32)
        for tally, context in zip(tallies, [*contexts, self.token], strict=True):
            group = pd.factorize(context[rows] << 32 | wanted)[0]
            for k, key in enumerate([group * len(self.side.indexes) + layer, group]):
                same, including, every = (np.bincount(key, w)[key[odd]] for w in (exact, exact | has, None))
                # A word with the usual link and more is a witness for that link, but not against having more.
                tally[:, k] = np.where(has[odd], same, including), every - 1
        tallies[:, :, 1] -= tallies[:, :, 0]
        totals = np.einsum("c,c...->...", WEIGHTS, tallies)
        estimate = totals[0] / (totals[1] + PRIOR)
        by, columns, rows = estimate.argmax(0), np.arange(len(odd)), rows[odd]
        counts = tallies[:-1, :, by, columns].astype(np.int32)
        # The context to show is the one that weighed most, and of equals the widest.
        level = len(CONTEXTS) - 1 - (WEIGHTS[:-1, None] * counts[:, 0])[::-1].argmax(0)
        found = {
            "row": rows,
            "lexical": self.codes[wanted[odd]] < 0,
            "side": self.side.side,
            "layer": self.layer[rows],
            "token": self.token[rows],
            "rival_layer": self.layer[rival[rows]],
            "rival": self.token[rival[rows]],
            "score": estimate[by, columns].astype(float),
            "habit": (estimate[0] < FLOOR) & (totals[1, 0] > PRIOR),
            "level": level,
            "support": counts[level, 0, columns],
            "of": counts[level, 1, columns],
        }
        frame = pd.DataFrame(found)
        return frame[frame["score"] >= FLOOR]
