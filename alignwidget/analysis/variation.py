"""The inconsistency finder: the same words in like contexts, treated differently."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from alignwidget.core.corpus import Corpus
from alignwidget.core.ragged import Ints

from .arguments import Layers, check_count, layer_names
from .evidence import CONTEXTS, Batch, Side
from .results import PLACE, PLACES, Places, in_context, result

MAX_EXAMPLES = 20
MAX_OF_A_HABIT = 3
"""Where a layer treats a word steadily, but unlike the others, only so many places keep their rank."""


def inconsistencies(corpus: Corpus, layers: Layers = None, *, top: int | None = 100) -> pd.DataFrame:
    """The words that are treated otherwise than the same words in like contexts, the surest first.

    Each word is set against the rest of its own layer and, given several layers, against the other ones.
    `score` is the weighted share of its like that get the `usual` treatment. `support` occurrences of the
    words in `context` have it, `of` those that could. A row leads to its place, and then to some of them.
    """
    check_count("top", top)
    names = layer_names(corpus, layers)
    sides = [Side(corpus, names, side) for side in (0, 1)]
    work = [(side, tokens) for side in sides for tokens in side.batches() or [np.empty(0, np.int64)]]
    found = []
    for side, tokens in tqdm(work, "inconsistencies", delay=1, leave=False):
        suspects = Batch(side, tokens).suspects()
        seen = suspects.groupby(["habit", "layer", side.own.ids[suspects["token"]]]).cumcount()
        found.append(suspects.assign(late=suspects["habit"] & (seen >= MAX_OF_A_HABIT)))
    ranked = pd.concat(found).sort_values(["late", "score"], ascending=[True, False], kind="stable")
    findings = tqdm(islice(_distinct(ranked, sides), top), "examples", total=top, delay=1, leave=False)
    rows = [(names[each.layer], *_described(each, sides[each.side])) for each in findings]
    columns = ["layer", "before", "match", "after", "treatment", "usual", "score", "context", "support", "of"]
    return result(pd.DataFrame(rows, columns=[*columns, *PLACE, *PLACES]), "inconsistencies", layer=names[0])


def _distinct(ranked: pd.DataFrame, sides: list[Side]) -> Iterator[Any]:
    """The suspects, less those that are only the other end of a link that was reported before."""
    seen: set[tuple[int, int, int]] = set()
    each: Any
    for each in ranked.itertuples(index=False):
        if (each.layer, each.side, each.token) in seen:
            continue
        side, opposite = sides[each.side], sides[1 - each.side]
        own = side.indexes[each.layer].treated(np.array([each.token]))
        usual = side.indexes[each.rival_layer].treated(np.array([each.rival]))
        ends = own.partners.tolist()
        if usual.code[0] < 0:
            start, stop = opposite.text.offsets[side.own.pair[each.token] :][:2]
            expected = np.isin(side.other.ids[start:stop], side.other.ids[usual.partners])
            ends += (start + np.flatnonzero(expected)).tolist()
        seen.update((each.layer, opposite.side, token) for token in ends)
        yield each


def _counterexamples(suspect: Any, side: Side) -> Ints:
    """Tokens that share the suspect's context and have the usual treatment, in its own layer if any do."""
    token = np.array([suspect.token])
    alike = np.flatnonzero(side.own.ids == side.own.ids[suspect.token])
    for away in CONTEXTS[suspect.level]:
        alike = alike[side.word(alike, away) == side.word(token, away)]
    batch = Batch(side, np.union1d(alike, [suspect.rival]))
    usual = batch.treatment[(batch.token == suspect.rival) & (batch.layer == suspect.rival_layer)]
    rows = (batch.treatment == usual) & (batch.token != suspect.token)
    if (own := rows & (batch.layer == suspect.layer)).any():
        rows = own
    tokens = np.unique(batch.token[rows])
    return tokens[np.argsort(~np.isin(tokens, alike), kind="stable")][:MAX_EXAMPLES]


def _described(suspect: Any, side: Side) -> tuple[Any, ...]:
    tokens = np.append(suspect.token, _counterexamples(suspect, side))
    pairs = side.own.pair[tokens]
    indices = tokens - side.text.offsets[pairs]
    places = Places.of_tokens(side.side, pairs, indices)
    pair, index, around = int(pairs[0]), int(indices[0]), CONTEXTS[suspect.level]
    labels = [
        side.indexes[layer].labels(side.indexes[layer].treated(np.array([token])), np.array([0]))[0]
        for layer, token in ((suspect.layer, suspect.token), (suspect.rival_layer, suspect.rival))
    ]
    return (
        *in_context(side.text, pair, index, window=3),
        *labels,
        suspect.score,
        " ".join(side.text[pair][max(index + around[0], 0) : index + around[-1] + 1]),
        suspect.support,
        suspect.of,
        *(int(column[0]) for column in places),
        *places,
    )
