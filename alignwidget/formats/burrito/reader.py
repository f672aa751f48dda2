"""From records to pairs. A pair is a verse, or several verses that records join."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import count, repeat
from typing import Any

import numpy as np

from alignwidget.core.errors import InputError
from alignwidget.core.layer import Notes
from alignwidget.core.marks import Cell, Status
from alignwidget.core.ragged import Ints, gather, offsets_of, rows_of
from alignwidget.core.shapes import components
from alignwidget.core.table import NONE, LinkTable
from alignwidget.core.tokens import MAX_TOKENS

from .. import limits
from ..content import Content, Options
from ..disk import File
from ..items import EMPTY, Item, LinkBuilder
from ..messages import option, quote
from .records import OURS, VERSION, Document, without_collection
from .tables import read_table, table_paths
from .tokens import SIDES, Tokens, bare, stand_ins

_LABELS: dict[str, Callable[[Any], bool]] = {
    "possible": lambda value: value is True,
    "linkType": lambda value: isinstance(value, str) and value != "",
    "confidence": lambda value: type(value) in (int, float) and abs(value) < 1e38,
}
"""The keys of a `meta` that are read into links, and which of their values are."""


def _rest(meta: dict[str, Any]) -> dict[str, Any]:
    """The part of a `meta` that links do not hold."""
    return {key: value for key, value in meta.items() if key not in _LABELS or not _LABELS[key](value)}


def _add_not_translated(document: Document) -> None:
    """Add a one-sided record, of no group, for each token that has no equivalent."""
    for k, side in enumerate(SIDES):
        labels = document.expect(document.ours().get(f"{side}NonEquivalent", {}), dict, OURS)
        names = document.not_translated(side)
        sides = [[[name] * (k == n) for name in names] for n in (0, 1)]
        document.records.add(sides, -1, document.each([labels.get(name, {}) for name in names], dict, OURS))


def _tables(document: Document, named: list[list[str]], options: Options) -> tuple[list[Tokens], bool]:
    """The tokens of both sides, and whether the ids that are `named` stand in for their text."""
    file = document.file
    if options.tokens and len(options.tokens) != 2:
        raise InputError("tokens takes two tables: the source's and the target's")
    paths = options.tokens or table_paths(file.path)
    if options.tokens or any(path.exists() for path in paths):
        return [read_table(File(path, file.encoding)) for path in paths], False
    frame = options.frame
    if frame and frame.text and frame.ids and frame.token_ids[0] and frame.token_ids[1]:
        sides = zip((frame.token_ids[0], frame.token_ids[1]), frame.text, strict=True)
        return [Tokens(frame.ids, {"id": ids, "text": text}) for ids, text in sides], False
    allowed = limits.SPARE_LINKS // 10 + len(file.raw)
    try:
        return [stand_ins(names, allowed) for names in named], True
    except KeyError as error:
        name = error.args[0]
        cause = f"the id {quote(name)} does not tell its token's position. Give the two token tables"
        raise document.error(
            f"{cause}, with {option('tokens', ('SOURCE.tsv', 'TARGET.tsv'))}.", name
        ) from None


class _Side:
    """One side of the records and tags, against its table."""

    def __init__(self, document: Document, k: int, named: list[str], tokens: Tokens) -> None:
        self.tokens, self.sizes = tokens, np.array(document.records.sizes[k], np.int64)
        self.record = rows_of(offsets_of(self.sizes))
        self.at, self.tagged = np.split(tokens.find(named), [len(self.record)])
        for row in np.flatnonzero(self.at < 0)[:1]:
            cause = f"the {SIDES[k]} id {quote(named[row])} is not in the {SIDES[k]} token table"
            raise document.error(f"{cause}. Check that the tables are the right two, in order.", named[row])

    def number(self, numbers: Mapping[str, int]) -> Ints:
        """Take the numbers of the sentences, and give that of each id in a record."""
        self._numbers = np.array([numbers[name] for name in self.tokens.sentences], np.int64)
        return self._numbers[rows_of(self.tokens.offsets)[self.at]]

    def arrange(self, file: File, pair_of: Ints, n_pairs: int) -> None:
        """Lay the sentences out in their pairs. This sets `columns`, and each token's `pair` and `index`."""
        order = np.lexsort((self._numbers, pair_of[self._numbers]))
        lengths = np.bincount(pair_of[self._numbers], np.diff(self.tokens.offsets), n_pairs)
        if (longest := int(lengths.max(initial=0))) > MAX_TOKENS:
            raise file.error(f"a sentence has {longest:,} tokens; the limit is {MAX_TOKENS:,}. Split it.")
        offsets, old = offsets_of(lengths), gather(self.tokens.offsets, order)[1]
        columns = self.tokens.columns.items()
        self.columns = {name: replace(text.take(order), offsets=offsets) for name, text in columns}
        self.pair, self.index = np.empty((2, len(old)), np.int32)
        self.pair[old] = rows_of(offsets)
        self.index[old] = np.arange(len(old)) - offsets[rows_of(offsets)]


def _pairs(document: Document, sides: list[_Side]) -> list[str]:
    """Join the sentences that records connect, arrange both sides so, and give the name of each pair."""
    listed = document.ids(document.ours().get("sentences", []), OURS)
    names = list(dict.fromkeys([*listed, *sides[0].tokens.sentences, *sides[1].tokens.sentences]))
    if not listed and all(name.isdecimal() for name in names):
        names.sort(key=lambda name: (len(name), name))
    numbers = dict(zip(names, count()))
    homes = np.concatenate([side.number(numbers) for side in sides])
    record = np.concatenate([side.record for side in sides])
    anchor = np.zeros(len(document.records), np.int64)
    anchor[record] = homes
    joins = (homes != anchor[record]) & (sides[0].sizes * sides[1].sizes > 0)[record]
    pair_of = components(len(names), homes[joins], anchor[record[joins]])
    pairs: list[list[str]] = [[] for _ in range(pair_of.max(initial=-1) + 1)]
    for name, pair in zip(names, pair_of.tolist(), strict=True):
        pairs[pair].append(name)
    for side in sides:
        side.arrange(document.file, pair_of, len(pairs))
    return ["+".join(pair) for pair in pairs]


def _labels(document: Document, key: str) -> list[Any]:
    """One label of each record, or None. A record that has no such key takes its group's."""
    records, fits = document.records, _LABELS[key]
    usual = [*(group["meta"].get(key) for group in document.groups), None]
    values = map(dict.get, records.metas, repeat(key), map(usual.__getitem__, records.groups))
    return [value if value is not None and fits(value) else None for value in values]


def _links(document: Document, sides: list[_Side], n_pairs: int) -> LinkTable:
    """A record with two sides is a group. Each token of a record with one side is not translated."""
    linked = sides[0].sizes * sides[1].sizes > 0
    alone = [~linked[side.record] for side in sides]
    records = np.concatenate(
        [np.flatnonzero(linked), *(s.record[a] for s, a in zip(sides, alone, strict=True))]
    )
    builder = LinkBuilder(document.file, lambda word: Item(EMPTY, EMPTY))
    groups: dict[str, Any] = {
        "possible": np.array(_labels(document, "possible"), bool)[records],
        "type": builder.type_codes(_labels(document, "linkType"))[records],
        "probability": np.array(_labels(document, "confidence"), np.float32)[records],
    }
    pair = np.zeros(len(linked), np.int32)
    pair[sides[0].record] = sides[0].pair[sides[0].at]
    pairs = [pair[linked]]
    for k, (name, side) in enumerate(zip(("sources", "targets"), sides, strict=True)):
        index = side.index[side.at]
        lone = [index[each] if n == k else np.full(each.sum(), NONE) for n, each in enumerate(alone)]
        groups[name] = np.concatenate([index[~alone[k]], *lone], dtype=np.int32)
        groups[f"n_{name}"] = np.append(side.sizes[linked], np.ones(len(records) - linked.sum(), np.int64))
        pairs.append(side.pair[side.at[alone[k]]])
    builder.add_groups(groups, np.arange(len(records)), np.concatenate(pairs), [None] * n_pairs)
    return builder.build()


def record_key(source: Iterable[str], target: Iterable[str]) -> str:
    """Names a record by its tokens, so that its `meta` can be written again while it stays as it is."""
    return "|".join(" ".join(sorted(map(bare, side))) for side in (source, target))


def _kept(document: Document) -> dict[str, Any]:
    """All that the layer does not hold."""
    groups = [
        group | {"meta": {k: v for k, v in _rest(group["meta"]).items() if k not in (OURS, "nonEquivalent")}}
        for group in document.groups
    ]
    records, (left, right) = {}, document.records.ids
    ends = [offsets_of(sizes).tolist() for sizes in document.records.sizes]
    for k, (group, meta) in enumerate(zip(document.records.groups, document.records.metas, strict=True)):
        if (rest := meta and _rest(meta)) or group:
            key = record_key(left[ends[0][k] : ends[0][k + 1]], right[ends[1][k] : ends[1][k + 1]])
            records[key] = [group, rest or {}]
    return {"version": VERSION, "top": document.top, "groups": groups, "records": records}


@without_collection()
def read(file: File, options: Options) -> Content:
    document = Document(file)
    kept, ours = _kept(document), document.ours()
    _add_not_translated(document)
    tagged = [document.strings(ours.get(f"{side}Tags", {}), OURS) for side in SIDES]
    named = [[*ids, *tags] for ids, tags in zip(document.records.ids, tagged, strict=True)]
    tables, placeholders = _tables(document, named, options)
    sides = [_Side(document, k, named[k], tables[k]) for k in (0, 1)]
    ids = _pairs(document, sides)
    table = _links(document, sides, len(ids))
    columns = [side.columns for side in sides]

    stated = document.strings(ours.get("status", {}), OURS)
    codes = {status.value: status.code for status in Status}
    linked = (np.diff(table.offsets) > 0) | bool(ours)
    usual = np.where(linked, Status.DONE.code, Status.ABSENT.code).tolist()
    status = [codes.get(stated.get(name, ""), code) for name, code in zip(ids, usual, strict=True)]
    tags: dict[int, dict[Cell, str]] = {}
    for k, side in enumerate(sides):
        for at, tag in zip(side.tagged.tolist(), tagged[k].values(), strict=True):
            if at >= 0:
                index = int(side.index[at])
                tags.setdefault(int(side.pair[at]), {})[(None, index) if k else (index, None)] = tag
    comments = document.strings(ours.get("comments", {}), OURS)
    notes = {k: Notes(tags.get(k, {}), comments.get(name, "")) for k, name in enumerate(ids)}

    def place(pair: int, i: int, j: int) -> tuple[int, str]:
        names = [columns[k]["id"][pair][at] for k, at in enumerate((i, j)) if at != NONE]
        return document.line_of(names[0]), " ".join(names)

    return Content(
        text=(columns[0].pop("text"), columns[1].pop("text")),
        placeholders=placeholders,
        table=replace(table, status=np.array(status, np.int8)),
        notes={k: each for k, each in notes.items() if any(each)},
        ids=ids,
        attributes={name: (columns[0].get(name), columns[1].get(name)) for name in columns[0] | columns[1]},
        documents={"burrito": kept},
        lines=[1] * len(ids),
        place=place,
    )
