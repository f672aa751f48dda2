"""The same words in like contexts, treated differently.

The idea is that of variation n-grams (Dickinson and Meurers, 2003): the more context two occurrences share,
the less reason there is to annotate them differently. Here each token is set against the treatments that its
word usually gets, with all sizes of context combined into one estimate.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from alignwidget.core.corpus import Corpus
from alignwidget.core.ragged import Bools, Floats, Ints, find, gather, rows_of

from .results import PLACE, PLACES, Places, check_count, in_context, layer_names, result
from .treatments import (
    EARLIER,
    LATER,
    NAMES,
    NEXT,
    NOT_TRANSLATED,
    PREVIOUS,
    UNLINKED,
    Treated,
    links_by_token,
    mixed,
)

CONTEXTS = ((0,), (-1, 0), (0, 1), (-1, 0, 1), (-2, -1, 0, 1, 2))
"""The tokens that must be the same, counted from the word."""
RIVALS = ((0, 3), (1, 1), (2, 1))
"""For which contexts, and how many of their commonest treatments, a token's own is questioned."""
WEIGHTS = (1, 12, 12, 20, 20, 40)
"""What an occurrence counts for in each context, and last, as the very same token in another layer."""
PRIOR = 4.0
"""The weight that is set against any treatment, so that little evidence gives a low score."""
ALIKE = {NOT_TRANSLATED: UNLINKED, LATER: NEXT, EARLIER: PREVIOUS}
"""Not told apart here: many files cannot mark a word as not translated, and the way to a head varies."""
MAX_EXAMPLES = 20


class _Tokens:
    """The reviewed tokens of one side, in all layers."""

    def __init__(self, corpus: Corpus, layers: list[str], side: int) -> None:
        self.side, self.text, self.n_layers = side, (corpus.source, corpus.target)[side], len(layers)
        self.indexes = [links_by_token(corpus[name], side) for name in layers]
        self.known = known = self.indexes[0].own
        tokens = []
        for name, index in zip(layers, self.indexes, strict=True):
            # In a pair that is only started, a word without a link has not been decided on.
            decided = (
                (np.diff(index.offsets) > 0) | index.marked | ~corpus[name].has_status("started")[known.pair]
            )
            repeated = known.counts[known.ids] * len(layers) > 1
            tokens.append(np.flatnonzero(corpus[name].table.usable[known.pair] & decided & repeated))
        parts = [index.treated(each) for index, each in zip(self.indexes, tokens, strict=True)]
        self.token = np.concatenate(tokens)
        self.layer = np.repeat(np.arange(len(layers), dtype=np.int16), list(map(len, tokens)))
        self.pair = known.pair[self.token]
        sizes = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        self.treated = Treated(
            np.concatenate([p.code for p in parts]),
            np.cumsum(sizes),
            np.concatenate([p.partners for p in parts]),
        )
        alike = self.treated.code.copy()
        for name, same in ALIKE.items():
            alike[alike == NAMES.index(name)] = NAMES.index(same)
        self.treatment, self.codes = pd.factorize(alike)
        self.contexts = [
            pd.factorize(mixed(*map(self.word, offsets)))[0].astype(np.int32) for offsets in CONTEXTS
        ]

    def word(self, away: int) -> Ints:
        """The word some places from each token, or -1 outside its sentence."""
        at = self.token + away
        inside = (at >= self.text.offsets[self.pair]) & (at < self.text.offsets[self.pair + 1])
        return np.where(inside, self.known.ids.take(at, mode="clip"), -1)

    def rivals(self) -> Iterator[Ints]:
        """For each token, one token that has a common treatment of the same words; -1 if there is none."""
        for level, many in RIVALS:
            context = self.contexts[level]
            group = pd.factorize(context.astype(np.int64) << 32 | self.treatment)[0]
            counts = np.bincount(group)
            one = np.empty(len(counts), np.int64)
            one[group] = np.arange(len(group))
            one = one[
                np.argsort(
                    context[one].astype(np.int64) << 32 | (counts.max(initial=0) - counts), kind="stable"
                )
            ]
            rank = np.arange(len(one)) - np.searchsorted(context[one], context[one])
            for k in range(many):
                of_context = np.full(context.max(initial=0) + 1, -1)
                of_context[context[one[rank == k]]] = one[rank == k]
                yield of_context[context]

    @cached_property
    def _offers(self) -> tuple[Ints, Ints, Ints]:
        """What the other side holds: its (pair, word) keys, and how loosely each layer holds each.

        That is the frequency of the head of its loosest copy. Last come the keys (token, word linked to).
        """
        other = self.indexes[0].other
        keys, place = np.unique(other.pair.astype(np.int64) << 32 | other.ids, return_inverse=True)
        loosest = np.zeros((self.n_layers, len(keys) + 1), np.int32)
        for own, index in zip(loosest, self.indexes, strict=True):
            holder = self.known.counts[self.known.ids.take(index.heads, mode="clip")]
            np.maximum.at(own, place, np.where(index.heads < 0, np.iinfo(np.int32).max, holder))
        owner = rows_of(self.treated.offsets).astype(np.int64)
        return keys, loosest, np.sort(owner << 32 | other.ids[self.treated.partners])

    def could_take(self, rival: Ints) -> tuple[Bools, Bools]:
        """Which tokens could be treated as their rival is, and which are linked to at least its words.

        A token could be linked to words that are in its pair, unless as rare a word has them.
        """
        code, could = self.codes[self.treatment[rival]], rival >= 0
        lexical = np.flatnonzero(could & (code < 0) & (self.treatment != self.treatment[rival]))
        offsets, at = gather(self.treated.offsets, rival[lexical])
        hit, wanted = lexical[rows_of(offsets)], self.indexes[0].other.ids[self.treated.partners[at]]
        keys, loosest, held = self._offers
        holder = loosest[self.layer[hit], find(self.pair[hit].astype(np.int64) << 32 | wanted, keys)]
        free = holder > self.known.counts[self.known.ids[self.token[hit]]]
        lacks = find(hit << 32 | wanted, held) < 0
        could[hit[~free & lacks]] = False
        has = code < 0
        has[hit[lacks]] = False
        for name, away in ((NEXT, 1), (PREVIOUS, -1)):
            could &= (code != NAMES.index(name)) | (self.word(away) >= 0)
        return could, has

    def confidence(self, rival: Ints) -> tuple[Ints, Floats, Ints, Ints, Ints]:
        """The tokens that differ from their rival, and how likely the rival's treatment is for each.

        Also the widest context that has an example of it, and how many occurrences of that context have it
        and could have it.
        """
        able, has = self.could_take(rival)
        rows = np.flatnonzero(able)
        wanted, has, layer = self.treatment[rival[rows]], has[rows], self.layer[rows]
        exact = self.treatment[rows] == wanted
        odd = np.flatnonzero(~exact)
        tallies = np.empty((len(WEIGHTS), 2, 2, len(odd)), np.float32)
        for tally, context in zip(tallies, [*self.contexts, self.token], strict=True):
            group = pd.factorize(context[rows].astype(np.int64) << 32 | wanted)[0]
            # First the evidence of the token's own layer, then that of all layers.
            for k, key in enumerate([group * self.n_layers + layer, group]):
                same, including, every = (np.bincount(key, w)[key[odd]] for w in (exact, exact | has, None))
                # A word with the usual link and more is a witness for that link, but not against having more.
                tally[:, k] = np.where(has[odd], same, including), every - 1
        tallies[:, :, 1] -= tallies[:, :, 0]
        follow, could = np.tensordot(WEIGHTS, tallies, 1)
        estimate = follow / (could + PRIOR)
        by, columns = estimate.argmax(0), np.arange(len(odd))
        counts = tallies[:-1, :, by, columns].astype(np.int32)
        level = len(CONTEXTS) - 1 - (counts[::-1, 0] > 0).argmax(0)
        return rows[odd], estimate[by, columns], level, counts[level, 0, columns], counts[level, 1, columns]

    def suspects(self, progress: "tqdm[Any]") -> pd.DataFrame:
        """Each token that has a likelier treatment than its own, with the likeliest."""
        frames = []
        for rival in self.rivals():
            row, score, level, support, of = self.confidence(rival)
            columns = {
                "row": row,
                "rival": rival[row],
                "score": score,
                "level": level,
                "support": support,
                "of": of,
            }
            frames.append(pd.DataFrame(columns)[score >= 0.5])
            progress.update()
        ranked = pd.concat(frames).sort_values("score", ascending=False, kind="stable")
        return ranked.drop_duplicates("row").assign(side=self.side)


def inconsistencies(corpus: Corpus, layers: str | Iterable[str], *, top: int | None = 100) -> pd.DataFrame:
    """The words that are treated otherwise than the same words in like contexts, the surest first.

    Each word is set against the rest of its own layer and, given several layers, against the other ones.
    `score` estimates the chance that such a word gets the `usual` treatment. `support` occurrences of the
    words in `context` have it, `of` those that could. A row leads to its place, and then to some of them.
    """
    check_count("top", top)
    names = layer_names(corpus, layers)
    with tqdm(
        total=2 * sum(many for _, many in RIVALS), desc="inconsistencies", delay=1, leave=False
    ) as progress:
        sides = [_Tokens(corpus, names, side) for side in (0, 1)]
        ranked = pd.concat([tokens.suspects(progress) for tokens in sides])
    ranked = ranked.sort_values("score", ascending=False, kind="stable")
    rows: list[tuple[Any, ...]] = []
    seen: set[tuple[int, int, int]] = set()
    for row, rival, score, level, support, of, side in ranked.itertuples(index=False):
        if len(rows) == top:
            break
        tokens = sides[side]
        layer, pair, token = int(tokens.layer[row]), int(tokens.pair[row]), int(tokens.token[row])
        if (layer, side, token) in seen:
            continue
        seen.update((layer, 1 - side, k) for k in _other_ends(tokens, sides[1 - side], row, rival))
        index = token - int(tokens.text.offsets[pair])
        context = tokens.contexts[level]
        alike = np.flatnonzero(context == context[row])
        alike = alike[tokens.treatment[alike] == tokens.treatment[rival]]
        alike = np.unique(tokens.token[alike])[:MAX_EXAMPLES]
        shown = np.append(token, alike[alike != token])
        pairs = tokens.known.pair[shown]
        places = Places.of_tokens(side, pairs, shown - tokens.text.offsets[pairs])
        words = tokens.text[pair][max(index + CONTEXTS[level][0], 0) : index + CONTEXTS[level][-1] + 1]
        rows.append(
            (
                names[layer],
                *in_context(tokens.text, pair, index, window=3),
                *tokens.indexes[0].labels(tokens.treated, np.array([row, rival])),
                *(float(score), " ".join(words), support, of),
                *(int(each[0]) for each in places),
                *places,
            )
        )
    columns = ["layer", "before", "match", "after", "treatment", "usual", "score", "context", "support", "of"]
    return result(pd.DataFrame(rows, columns=[*columns, *PLACE, *PLACES]), "inconsistencies", layer=names[0])


def _other_ends(tokens: _Tokens, opposite: _Tokens, row: int, rival: int) -> list[int]:
    """The tokens across from a suspect whose own oddness would be the same finding over again."""
    offsets, partners = tokens.treated.offsets, tokens.treated.partners
    own, theirs = (partners[offsets[k] : offsets[k + 1]] for k in (row, rival))
    start, stop = opposite.text.offsets[tokens.pair[row] : tokens.pair[row] + 2]
    expected = start + np.flatnonzero(np.isin(opposite.known.ids[start:stop], opposite.known.ids[theirs]))
    return [*own.tolist(), *(expected.tolist() if tokens.treated.code[rival] < 0 else [])]
