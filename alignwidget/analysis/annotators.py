"""How far annotators agree, and where they do not."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd
from tqdm import tqdm

from alignwidget.core.corpus import Corpus
from alignwidget.core.marks import Status
from alignwidget.core.ragged import Bools, Floats, Ints
from alignwidget.core.scores import Counts, count
from alignwidget.core.shapes import complete_groups
from alignwidget.core.table import LinkTable

from .results import PLACES, Places, check_choice, layer_names, result
from .votes import votes


def agreement(
    corpus: Corpus, layers: Iterable[str], *, by: Literal["pair", "type"] | None = None
) -> pd.DataFrame:
    """A row for each two annotators, over the pairs that both marked done. Their order is immaterial.

    `f1` is 2|A ∩ B| / (|A| + |B|) over all word links, sure or possible. `sure_f1` counts only sure links,
    `coarse_f1` whole groups, and `completed_f1` the links after each one's groups are completed. `kappa` is
    Cohen's κ over all cells of the matrices, each linked or not.

    `by="pair"` gives these for each sentence pair. `by="type"` gives `f1` for sure links, possible links,
    not-translated decisions and each link type: a mark agrees if the other gave it the same label.
    """
    check_choice("by", by, [None, "pair", "type"])
    names = layer_names(corpus, layers, at_least=2)
    frames = []
    for first, second in tqdm(list(combinations(names, 2)), "agreement", delay=1, leave=False):
        tables = corpus[first].table, corpus[second].table
        done = tables[0].has_status(Status.DONE) & tables[1].has_status(Status.DONE)
        a, b = (table.where(done[table.pair]) for table in tables)
        frame = _by_type(a, b) if by == "type" else _by_link(corpus, a, b, done, by_pair=by == "pair")
        frame.insert(0, "first", first)
        frame.insert(1, "second", second)
        frames.append(frame)
    return result(frames, f"agreement by {by}" if by else "agreement", annotators=names)


def _overlap(a: LinkTable, b: LinkTable, *, coarse: bool = False) -> Ints:
    """For each pair |A|, |B| and |A ∩ B|, whether the links are sure or possible."""
    a, b = (LinkTable.build(t.n_pairs, t.pair, t.source, t.target) for t in (a, b))
    return np.array(count(a, b, coarse=coarse)[0][:3])


def _f1(overlap: Any) -> Floats:
    return Counts(overlap[0], overlap[1], overlap[2], overlap[2]).f(1)


def _kappa(overlap: Ints, cells: Any) -> Floats:
    a, b, both = overlap.astype(float)
    # Cohen's (observed - chance) / (1 - chance), for two labels, with the fractions cleared.
    with np.errstate(invalid="ignore"):
        return np.asarray(2 * (cells * both - a * b) / (a * (cells - b) + b * (cells - a)))


def _differing(a: LinkTable, b: LinkTable) -> Places:
    """The marks that only one table has, those of the pairs with the most first. Failing any, all marks."""
    places = Places.joined(Places.of(x).at(x.locate(y) < 0) for x, y in ((a, b), (b, a)))
    if not len(places.pair):
        return Places.of(a)
    return places.at(np.lexsort((places.pair, -np.bincount(places.pair)[places.pair])))


def _by_link(corpus: Corpus, a: LinkTable, b: LinkTable, done: Bools, *, by_pair: bool) -> pd.DataFrame:
    a, b = a.where(a.is_word), b.where(b.is_word)

    def summed(counts: Ints) -> Ints:
        return counts[..., done] if by_pair else counts[..., done].sum(-1, keepdims=True)

    fine = summed(_overlap(a, b))
    scores = {
        "f1": _f1(fine),
        "sure_f1": _f1(summed(_overlap(a.where(~a.possible), b.where(~b.possible)))),
        "coarse_f1": _f1(summed(_overlap(a, b, coarse=True))),
        "completed_f1": _f1(summed(_overlap(complete_groups(a), complete_groups(b)))),
        "kappa": _kappa(fine, summed(corpus.source.lengths * corpus.target.lengths)),
        "first_links": fine[0],
        "second_links": fine[1],
        "shared_links": fine[2],
    }
    if by_pair:
        return pd.DataFrame({"pair": np.flatnonzero(done), **scores})
    places = {name: [values] for name, values in _differing(a, b).row().items()}
    return pd.DataFrame({**scores, "done": done.sum(), **places})


def _labels(a: LinkTable, b: LinkTable) -> Iterator[tuple[str, list[Bools]]]:
    yield "sure", [t.is_word & ~t.possible for t in (a, b)]
    yield "possible", [t.is_word & t.possible for t in (a, b)]
    yield "not translated", [~t.is_word for t in (a, b)]
    for name in sorted(filter(None, {*a.type_names, *b.type_names})):
        yield name, [t.is_word & np.array([each == name for each in t.type_names])[t.type] for t in (a, b)]


def _by_type(a: LinkTable, b: LinkTable) -> pd.DataFrame:
    rows = []
    for label, (in_a, in_b) in _labels(a, b):
        if in_a.any() or in_b.any():
            first, second = a.where(in_a), b.where(in_b)
            overlap = first.n_links, second.n_links, int((first.locate(second) >= 0).sum())
            rows.append((label, float(_f1(overlap)), *overlap, *_differing(first, second)))
    return pd.DataFrame(rows, columns=["type", "f1", "first_links", "second_links", "shared_links", *PLACES])


def disputes(corpus: Corpus, layers: Iterable[str]) -> pd.DataFrame:
    """A row for each link that some, but not all, of the annotators who finished its pair chose."""
    names = layer_names(corpus, layers, at_least=2)
    cast = votes([corpus[name].table for name in names])
    rows = cast.disputed & cast.union.is_word
    chosen = cast.chosen[:, rows]
    chosen_by = np.full(rows.sum(), "", object)
    for name, own in zip(names, chosen, strict=True):
        chosen_by[own] += np.where(chosen_by[own] == "", name, f", {name}")
    places = Places.of(cast.union).at(rows)
    columns = {
        "chosen_by": pd.Categorical(chosen_by),
        "votes": chosen.sum(0),
        "of": cast.done.sum(0)[places.pair],
    }
    return result({**places.columns(corpus), **columns}, "disputes", annotators=names)
