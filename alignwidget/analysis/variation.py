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
from alignwidget.core.ragged import Bools, Floats, Ints, find, gather

from .results import PLACE, PLACES, Places, check_count, in_context, layer_names, result
from .treatments import NAMES, NEXT, NOT_TRANSLATED, PREVIOUS, UNLINKED, Treated, links_by_token, mixed

CONTEXTS = ((0,), (-1, 0), (0, 1), (-1, 0, 1), (-2, -1, 0, 1, 2))
"""The tokens that must be the same, counted from the word."""
RIVALS = ((0, 3), (1, 1), (2, 1))
"""For which contexts, and how many of their commonest treatments, a token's own is questioned."""
PRIOR = 1.0
"""How many occurrences the estimate from a smaller context is worth."""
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
        # A file that cannot say "not translated" leaves such a word unlinked: the two are one treatment here.
        alike = np.where(
            self.treated.code == NAMES.index(NOT_TRANSLATED), NAMES.index(UNLINKED), self.treated.code
        )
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
    def _on_offer(self) -> Ints:
        other = self.indexes[0].other
        return np.sort(other.pair.astype(np.int64) << 32 | other.ids)

    def could_take(self, rival: Ints) -> Bools:
        """Whether each token could be treated as its rival is."""
        code, words = self.codes[self.treatment[rival]], self.indexes[0].other.ids
        could = rival >= 0
        lexical = np.flatnonzero(could & (code < 0) & (self.treatment != self.treatment[rival]))
        offsets, at = gather(self.treated.offsets, rival[lexical])
        hit = np.repeat(lexical, np.diff(offsets))
        wanted = self.pair[hit].astype(np.int64) << 32 | words[self.treated.partners[at]]
        copies = np.searchsorted(self._on_offer, wanted, side="right") - np.searchsorted(
            self._on_offer, wanted
        )
        # A copy that is linked to another occurrence of the same word is not on offer.
        owner = np.repeat(np.arange(len(self.token)), np.diff(self.treated.offsets))
        linked = words[self.treated.partners]
        relevant = np.isin(self.pair[owner].astype(np.int64) << 32 | linked, wanted[copies > 0])
        owner, linked = owner[relevant], linked[relevant]
        for sign, whose in ((-1, (self.layer, self.pair, self.contexts[0])), (1, (np.arange(len(rival)),))):
            keys, counts = np.unique(mixed(*(c[owner] for c in whose), linked), return_counts=True)
            copies += (
                sign * np.append(counts, 0)[find(mixed(*(c[hit] for c in whose), wanted & 0xFFFFFFFF), keys)]
            )
        could[hit[copies <= 0]] = False
        for name, away in ((NEXT, 1), (PREVIOUS, -1)):
            could &= (code != NAMES.index(name)) | (self.word(away) >= 0)
        return could

    def confidence(self, rival: Ints) -> tuple[Ints, Floats, Ints, Ints, Ints]:
        """The tokens that differ from their rival, and how likely the rival's treatment is for each.

        Also the widest context that has an example of it, and how many occurrences of that context have it
        and could have it.
        """
        rows = np.flatnonzero(self.could_take(rival))
        wanted = self.treatment[rival[rows]]
        follows = self.treatment[rows] == wanted
        odd, layer = np.flatnonzero(~follows), self.layer[rows]
        levels = [c[rows].astype(np.int64) << 32 | wanted for c in self.contexts]
        levels.append(self.token[rows] << 32 | wanted)
        # Two rows for each count: the evidence of the token's own layer, and that of the other layers.
        tallies = []
        for keys in levels:
            group = pd.factorize(keys)[0]
            own = group * self.n_layers + layer
            inside = np.array([np.bincount(own, follows)[own[odd]], np.bincount(own)[own[odd]]])
            everywhere = np.array([np.bincount(group, follows)[group[odd]], np.bincount(group)[group[odd]]])
            tallies.append(np.stack([inside - [[0], [1]], everywhere - inside], axis=1).astype(np.float32))

        def refined(estimate: Any, tally: Floats) -> Floats:
            return np.asarray((tally[0] + PRIOR * estimate) / (tally[1] + PRIOR))

        word, left, right, both, wide, same = tallies
        estimate = refined(0.0, word)
        estimate = refined(refined(estimate, left + right), both)
        estimate = refined(refined(estimate, wide), same)
        by, columns = estimate.argmax(0), np.arange(len(odd))
        counts = np.array(tallies[:-1])[:, :, by, columns].astype(np.int32)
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
