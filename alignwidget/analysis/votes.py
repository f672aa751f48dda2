"""Which annotators chose each link, and the consensus that follows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError
from alignwidget.core.layer import Layer, Notes
from alignwidget.core.marks import Cell, Status
from alignwidget.core.ragged import Bools, Ints, find
from alignwidget.core.table import NONE, LinkTable, link_keys

from .results import layer_names


class Votes(NamedTuple):
    """Every link and not-translated decision that any annotator made in a pair that they marked done."""

    union: LinkTable
    tables: list[LinkTable]
    """Each annotator's own table."""
    rows: list[Ints]
    """For each annotator, their row for each row of the union, or -1."""
    done: Bools
    """Annotators by pairs."""

    @property
    def chosen(self) -> Bools:
        """Annotators by rows of the union."""
        return np.array(self.rows) >= 0

    @property
    def disputed(self) -> Bools:
        """The rows that some who finished the pair chose, and some did not."""
        return np.asarray(self.chosen.sum(0) < self.done.sum(0)[self.union.pair])


def votes(tables: Sequence[LinkTable]) -> Votes:
    """Lay several annotators' tables side by side."""
    done = np.array([table.has_status(Status.DONE) for table in tables])
    own = [table.where(mask[table.pair]) for table, mask in zip(tables, done, strict=True)]
    columns = (
        np.concatenate([getattr(table, name) for table in own]) for name in ("pair", "source", "target")
    )
    union = LinkTable.build(done.shape[1], *columns)
    return Votes(union, own, [union.locate(table) for table in own], done)


def consensus(corpus: Corpus, layers: Iterable[str], *, sure: int = 2, possible: int = 1) -> Layer:
    """Merge annotators' layers: a link is sure with `sure` votes, and possible with `possible` votes.

    Only the pairs that an annotator marked done count, and a pair that fewer than `sure` have done is
    absent. A link that its annotator marked possible is never a vote for sure. A link takes its commonest
    type, the first layer's in a tie. A word tag needs `sure` votes, and so does a not-translated decision,
    which yields to any link of its token.
    """
    names = layer_names(corpus, layers)
    if not 1 <= possible <= sure <= len(names):
        raise InputError(
            f"the votes must satisfy 1 <= possible <= sure <= {len(names)}, the number of layers; "
            f"here possible={possible} and sure={sure}"
        )
    cast = votes([corpus[name].table for name in names])
    union, enough = cast.union, cast.done.sum(0) >= sure
    for_sure = np.sum(
        [np.append(~t.possible, False)[r] for t, r in zip(cast.tables, cast.rows, strict=True)], 0
    )
    keep = enough[union.pair] & (cast.chosen.sum(0) >= np.where(union.is_word, possible, sure))
    links = union.where(keep & union.is_word)
    none = np.full(links.n_links, NONE)
    for tokens in (link_keys(links.pair, links.source, none), link_keys(links.pair, none, links.target)):
        keep &= find(union.keys, np.sort(tokens)) < 0
    type_names, types = _commonest_types(cast)
    rejected = np.sum([corpus[name].has_status("rejected") for name in names], 0) >= sure
    table = LinkTable.build(
        len(corpus),
        union.pair[keep],
        union.source[keep],
        union.target[keep],
        possible=((for_sure < sure) & union.is_word)[keep],
        type=types[keep],
        type_names=type_names,
        status=np.select([enough, rejected], [Status.DONE.code, Status.REJECTED.code], Status.ABSENT.code),
    )
    notes = _agreed_tags([corpus[name] for name in names], cast.done, sure)
    info = {"consensus": names, "sure": sure, "possible": possible}
    return Layer(corpus.source, corpus.target, table, notes=notes, info=info)


def _commonest_types(cast: Votes) -> tuple[list[str | None], Ints]:
    names = list(dict.fromkeys(name for table in cast.tables for name in table.type_names))
    types = np.zeros((len(cast.tables), cast.union.n_links), np.int16)
    for own, table, rows in zip(types, cast.tables, cast.rows, strict=True):
        codes = np.array([names.index(name) for name in table.type_names], np.int16)
        own[:] = np.append(codes[table.type], 0)[rows]
    support = np.array([((types == own) & (own > 0)).sum(0, np.int16) for own in types])
    return names, types[support.argmax(0), np.arange(types.shape[1])]


def _agreed_tags(layers: Sequence[Layer], done: Bools, needed: int) -> dict[int, Notes]:
    counts = Counter(
        (pair, token, tag)
        for layer, finished in zip(layers, done, strict=True)
        for pair, notes in layer.notes.items()
        if finished[pair]
        for token, tag in notes.tags.items()
    )
    tags: dict[int, dict[Cell, str]] = {}
    for (pair, token, tag), count in counts.most_common():
        if count >= needed:
            tags.setdefault(pair, {}).setdefault(token, tag)
    return {pair: Notes(each) for pair, each in tags.items()}
