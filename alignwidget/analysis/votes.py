"""Which annotators chose each link, and the consensus that follows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError, notify
from alignwidget.core.layer import Layer, Notes
from alignwidget.core.marks import Cell, Status
from alignwidget.core.progress import working
from alignwidget.core.ragged import Bools, Ints, find
from alignwidget.core.table import NONE, LinkTable, link_keys

from .arguments import layer_names
from .results import Places
from .stretches import Stretch, stretches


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


def votes(corpus: Corpus, layers: Sequence[str], what: str) -> Iterator[tuple[Stretch, Votes]]:
    """Lay several annotators' layers side by side, a stretch of pairs at a time."""
    tables = [corpus[name].table for name in layers]
    return ((each, _votes([each.of(table) for table in tables])) for each in stretches(corpus, what))


def _votes(tables: Sequence[LinkTable]) -> Votes:
    done = np.array([table.has_status(Status.DONE) for table in tables])
    own = [table.where(mask[table.pair]) for table, mask in zip(tables, done, strict=True)]
    columns = (
        np.concatenate([getattr(table, name) for table in own]) for name in ("pair", "source", "target")
    )
    union = LinkTable.build(done.shape[1], *columns)
    return Votes(union, own, [union.locate(table) for table in own], done)


@working("Consensus")
def consensus(corpus: Corpus, layers: Iterable[str], *, sure: int = 2, possible: int = 1) -> Layer:
    """Merge annotators' layers: a link is sure with `sure` votes, and possible with `possible` votes.

    Only the pairs that an annotator marked done count, and a pair that fewer than `sure` have done is
    absent. A link that its annotator marked possible is never a vote for sure. A link takes its commonest
    type, the first layer's in a tie. A word tag needs `sure` votes, and so does a not-translated decision,
    which yields to any link of its token.
    """
    names = layer_names(corpus, () if layers is None else layers)
    if not 1 <= possible <= sure <= len(names):
        raise InputError(
            f"the votes must satisfy 1 <= possible <= sure <= {len(names)}, the number of layers; "
            f"here possible={possible} and sure={sure}"
        )
    done = np.array([corpus[name].has_status("done") for name in names])
    enough = done.sum(0) >= sure
    if len(corpus) and not enough.any():
        notify(f"No pair is marked done in {sure} of {names}, so the consensus has no links.")
    type_names = list(dict.fromkeys(kind for name in names for kind in corpus[name].table.type_names))
    parts = []
    for stretch, cast in votes(corpus, names, "Consensus"):
        union = cast.union
        ballots = zip(cast.tables, cast.rows, strict=True)
        for_sure = np.sum([np.append(~table.possible, False)[rows] for table, rows in ballots], 0)
        keep = enough[stretch.pairs][union.pair]
        keep &= cast.chosen.sum(0) >= np.where(union.is_word, possible, sure)
        if not union.is_word.all():
            links = union.where(keep & union.is_word)
            none = np.full(links.n_links, NONE)
            for tokens in (
                link_keys(links.pair, links.source, none),
                link_keys(links.pair, none, links.target),
            ):
                keep &= find(union.keys, np.sort(tokens)) < 0
        places = stretch.in_corpus(Places.of(union))
        columns = (*places, (for_sure < sure) & union.is_word, _commonest_types(cast, type_names))
        parts.append([column[keep] for column in columns])
    pair, source, target, is_possible, types = map(np.concatenate, zip(*parts, strict=True))
    rejected = np.sum([corpus[name].has_status("rejected") for name in names], 0) >= sure
    table = LinkTable.build(
        len(corpus),
        pair,
        source,
        target,
        possible=is_possible,
        type=types,
        type_names=type_names,
        status=np.select([enough, rejected], [Status.DONE.code, Status.REJECTED.code], Status.ABSENT.code),
    )
    notes = _agreed_tags([corpus[name] for name in names], done, sure)
    info = {"consensus": names, "sure": sure, "possible": possible}
    return Layer(corpus.source, corpus.target, table, notes=notes, info=info)


def _commonest_types(cast: Votes, names: list[str | None]) -> Ints:
    types = np.zeros((len(cast.tables), cast.union.n_links), np.int16)
    for own, table, rows in zip(types, cast.tables, cast.rows, strict=True):
        codes = np.array([names.index(name) for name in table.type_names], np.int16)
        own[:] = np.append(codes[table.type], 0)[rows]
    support = np.array([((types == own) & (own > 0)).sum(0, np.int16) for own in types])
    return np.asarray(types[support.argmax(0), np.arange(types.shape[1])])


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
