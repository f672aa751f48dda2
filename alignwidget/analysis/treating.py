"""Giving many hits one treatment, as one undoable step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from alignwidget.core.alignment import Alignment
from alignwidget.core.corpus import Corpus
from alignwidget.core.edits import Edit
from alignwidget.core.errors import InputError, notify
from alignwidget.core.marks import Cell, Link, Mark, Status
from alignwidget.core.scheme import Scheme
from alignwidget.core.shapes import complete_groups, misfits
from alignwidget.core.table import NONE, LinkTable

from .results import as_frame, places_of
from .treatments import EARLIER, LATER, LINKED, NAMES, NEXT, NOT_TRANSLATED, PREVIOUS, UNLINKED
from .words import Query, as_words, fold


def apply_treatment(
    corpus: Corpus,
    rows: "pd.DataFrame | pd.Series[Any]",
    treatment: str,
    *,
    layer: str | None = None,
    head: "Query | None" = None,
) -> int:
    """Treat every hit in some rows alike, and return how many changed. `corpus.undo(layer)` takes it back.

    The rows come from `concordance`, `examples`, `inconsistencies` or `violations`; of a link, the source
    token is treated. `treatment` is written as in a concordance: "not translated", "linked to of". To attach
    to a later or an earlier word, say which words with `head`: the nearest linked one is taken. A hit that
    cannot take the treatment is left alone, and counted in a notice.
    """
    frame = as_frame(rows)
    if treatment not in NAMES and not (treatment.startswith(LINKED) and treatment != LINKED):
        raise InputError(
            f"{treatment!r} is not a treatment; use {', '.join(map(repr, NAMES))} or '{LINKED}WORDS'"
        )
    if treatment in (LATER, EARLIER) and head is None:
        raise InputError(f"to make words {treatment}, say which with head=, as in head={{'pos': 'NOUN'}}")
    named = set(frame["layer"]) if "layer" in frame else {frame.attrs.get("layer")}
    if not len(frame):
        return 0
    if layer is None and (len(named) > 1 or (layer := named.pop()) is None):
        raise InputError("these rows are not from one layer; say which to change with layer=")
    assert layer is not None
    places, row = places_of(frame)
    if ((places.source == NONE) & (places.target == NONE)).any():
        raise InputError("these rows are about whole pairs, and a treatment is for words")
    lengths = frame["length"].to_numpy()[row] if {"length", "match"} <= set(frame) else np.ones(len(row), int)
    side = (places.source == NONE).astype(int)
    starts = np.where(side, places.target, places.source)
    hits = sorted(
        set(zip(*(column.tolist() for column in (places.pair, side, starts, lengths)), strict=True))
    )
    if treatment in (NEXT, LATER):
        hits.reverse()  # so that in "of the house", "the" has joined "house" when "of" joins "the"
    texts = (corpus.source, corpus.target)
    heads = {
        k: as_words(head).mask(texts[k], corpus.attributes, k) for k in set(side.tolist()) if head is not None
    }

    with corpus.lock:
        corpus.refresh()
        states: dict[int, Alignment] = {}
        changed = refused = 0
        for pair, on, start, length in tqdm(hits, "treating", unit="hit", delay=1, leave=False):
            before = states.get(pair) or corpus[layer].state(pair)
            meant = (
                heads[on][texts[on].offsets[pair] :][: texts[on].lengths[pair]].tolist() if heads else None
            )
            after = _treated(before, on, range(start, start + length), treatment, meant, corpus.scheme)
            if after is None:
                refused += 1
            elif after != before:
                states[pair], changed = after, changed + 1
        edits = {
            pair: Edit.between(corpus[layer].state(pair), states[pair], "treat") for pair in sorted(states)
        }
        corpus.edit(layer, edits)
    if refused:
        notify(f"{refused:,} of {len(hits):,} hits could not be {treatment}, and were left as they were.")
    return changed


def _treated(
    pair: Alignment, side: int, span: range, treatment: str, heads: Sequence[bool] | None, scheme: Scheme
) -> Alignment | None:
    """The pair with one hit treated, or None where that cannot be done."""
    sentences = (pair.source, pair.target)
    if pair.status in (Status.ABSENT, Status.REJECTED) or span.stop > len(sentences[side]):
        return None

    def cell(own: int | None, other: int | None) -> Cell:
        return (other, own) if side else (own, other)

    links = {(link[side], link[1 - side]) for link in pair.links}
    plain = Mark(type=scheme.default_type)
    new: dict[Cell, Mark] = {}
    if treatment == NOT_TRANSLATED:
        new = {cell(k, None): plain for k in span}
    elif treatment.startswith(LINKED):
        words = " ".join(map(fold, treatment.removeprefix(LINKED).split(" ")))
        partners = _best_copy(words, sentences[1 - side], span, len(sentences[side]), links)
        if {other for own, other in links if own in span} == set(partners):
            return pair if partners else None
        new = {cell(k, other): plain for k in span for other in partners}
    elif treatment != UNLINKED:
        forward = treatment in (NEXT, LATER)
        near = range(span.stop, len(sentences[side])) if forward else range(span.start - 1, -1, -1)
        linked = {own for own, _ in links}
        fitting = (k for k in near[: 1 if treatment in (NEXT, PREVIOUS) else None] if k in linked)
        head = next((k for k in fitting if heads is None or heads[k]), None)
        new = {
            cell(k, other): Mark(*pair.marks[cell(own, other)][:2])
            for own, other in links
            if own == head
            for k in span
        }
    if not new and treatment != UNLINKED:
        return None
    freed = {cell(None, link[1 - side]) for link in new}
    marks = {at: mark for at, mark in pair.marks.items() if at[side] not in span and at not in freed}
    after = pair.replace(links=marks | {at: pair.marks.get(at, mark) for at, mark in new.items()})
    return _shaped(pair, after, new, scheme)


def _shaped(before: Alignment, after: Alignment, new: dict[Cell, Mark], scheme: Scheme) -> Alignment | None:
    if scheme.shape == "general":
        return after
    if scheme.shape == "one-to-many":
        old, now = misfits(LinkTable.from_alignments([before, after]), scheme.shape)
        return None if now > old else after
    # Only the group of the hit is completed: the treatment must not change the rest of the pair.
    whole = complete_groups(LinkTable.from_alignments([after])).marks(0)
    columns = {j for _, j in new if j is not None}
    group = {i for i, j in whole if j in columns and i is not None}
    return after.replace(links={at: mark for at, mark in whole.items() if at[0] in group} | dict(after.marks))


def _best_copy(
    words: str, sentence: Sequence[str], span: range, own_length: int, links: set[Link]
) -> list[int]:
    """The tokens that spell some words, in order: those linked already, else free ones, else the nearest."""
    folded = [fold(token) + " " for token in sentence]

    def spelled(start: int) -> list[int]:
        rest, tokens = words + " ", list[int]()
        for k in range(start, len(sentence)):
            if rest.startswith(folded[k]):
                rest, tokens = rest.removeprefix(folded[k]), [*tokens, k]
        return [] if rest else tokens

    ours = {other for own, other in links if own in span}
    taken = {other for own, other in links if own not in span}
    neighbours = [
        (abs(own - span.start), other + span.start - own) for own, other in links if own not in span
    ]
    expected = min(neighbours)[1] if neighbours else span.start * len(sentence) / own_length
    copies = (spelled(k) for k in range(len(sentence)) if (words + " ").startswith(folded[k]))
    return min(
        filter(None, [sorted(ours) * ("".join(folded[k] for k in sorted(ours)) == words + " "), *copies]),
        key=lambda c: (
            len(ours.symmetric_difference(c)),
            len(taken.intersection(c)),
            c[-1] - c[0],
            abs(c[0] - expected),
        ),
        default=[],
    )
