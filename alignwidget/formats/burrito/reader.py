"""From records to pairs. A pair is a verse, or several verses that records join."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from alignwidget.core.errors import InputError
from alignwidget.core.layer import Notes
from alignwidget.core.marks import Cell, Status
from alignwidget.core.table import NONE
from alignwidget.core.text import Text

from .. import limits
from ..content import Content, Options
from ..disk import File
from ..items import EMPTY, Item, LinkBuilder
from ..messages import option, progress, quote
from .records import OURS, VERSION, Document, Record
from .tokens import BLANK, SIDES, Tokens, bare, read_table, stand_ins, table_paths

_LABELS: dict[str, Callable[[Any], bool]] = {
    "possible": lambda value: value is True,
    "linkType": lambda value: isinstance(value, str) and value != "",
    "confidence": lambda value: type(value) in (int, float) and abs(value) < 1e38,
}
"""The keys of a `meta` that are read into links, and which of their values are."""


def _split(meta: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The part of a `meta` that links hold, and the rest."""
    labels = {key: value for key, value in meta.items() if key in _LABELS and _LABELS[key](value)}
    return labels, {key: value for key, value in meta.items() if key not in labels}


def _records(document: Document) -> list[Record]:
    """The records, and a one-sided one for each token that has no equivalent."""
    ours = document.ours()
    records = [record for record in document.records if record.source or record.target]
    for k, side in enumerate(SIDES):
        labels = document.expect(ours.get(f"{side}NonEquivalent", {}), dict, OURS)
        for name in document.not_translated(side):
            meta = document.expect(labels.get(name, {}), dict, OURS)
            records.append(Record([name] * (k == 0), [name] * (k == 1), -1, meta))
    return records


def _tables(document: Document, records: list[Record], options: Options) -> tuple[list[Tokens], bool]:
    """The tokens of both sides, and whether ids stand in for their text."""
    file = document.file
    if options.tokens and len(options.tokens) != 2:
        raise InputError("tokens takes two tables: the source's and the target's")
    paths = options.tokens or table_paths(file.path)
    if options.tokens or any(path.exists() for path in paths):
        return [read_table(File(path, file.encoding)) for path in paths], False
    frame = options.frame
    if frame and frame.text and frame.ids and None not in frame.token_ids:  # the corpus came from such tables
        rows = [
            [list(map(list, zip(*each, strict=True))) for each in zip(ids or (), text, strict=True)]
            for ids, text in zip(frame.token_ids, frame.text, strict=True)
        ]
        return [Tokens(sentences=dict(zip(frame.ids, side, strict=True))) for side in rows], False
    tags = [document.strings(document.ours().get(f"{side}Tags", {}), OURS) for side in SIDES]
    allowed = limits.SPARE_LINKS // 10 + len(file.raw)
    try:
        return [
            stand_ins([*(n for r in records for n in r.sides[k]), *tags[k]], allowed) for k in (0, 1)
        ], True
    except KeyError as error:
        name = error.args[0]
        cause = f"the id {quote(name)} does not tell its token's position. Give the two token tables"
        raise document.error(
            f"{cause}, with {option('tokens', ('SOURCE.tsv', 'TARGET.tsv'))}.", name
        ) from None


def _pairs(document: Document, records: list[Record], tables: list[Tokens]) -> list[list[str]]:
    """The sentences of each pair."""
    listed = document.ids(document.ours().get("sentences", []), OURS)
    names = list(dict.fromkeys([*listed, *tables[0].sentences, *tables[1].sentences]))
    if not listed and all(name.isdecimal() for name in names):
        names.sort(key=lambda name: (len(name), name))
    leader = {name: name for name in names}

    def find(name: str) -> str:
        while leader[name] != name:
            leader[name] = name = leader[leader[name]]
        return name

    homes = [table.homes() for table in tables]
    for record in records:
        found = []
        for side, ids, known in zip(SIDES, record.sides, homes, strict=True):
            for name in ids:
                if (home := known.get(bare(name))) is None:
                    cause = f"the {side} id {quote(name)} is not in the {side} token table"
                    raise document.error(f"{cause}. Check that the tables are the right two, in order.", name)
                found.append(home)
        for other in found[1:] if record.source and record.target else ():
            leader[find(other)] = find(found[0])
    pairs: dict[str, list[str]] = {}
    for name in names:
        pairs.setdefault(find(name), []).append(name)
    return list(pairs.values())


def _text(file: File, sentences: Iterable[list[str]]) -> Text:
    try:
        return Text.from_sentences(sentences)
    except InputError as error:
        raise file.error(error.cause) from None


def _item(sources: list[int], targets: list[int], meta: dict[str, Any]) -> Item:
    labels = _split(meta)[0]
    kind, score = labels.get("linkType"), labels.get("confidence", np.nan)
    return Item(sources or EMPTY, targets or EMPTY, "possible" in labels, kind, score)


def record_key(source: Iterable[str], target: Iterable[str]) -> str:
    """Names a record by its tokens, so that its `meta` can be written again while it stays as it is."""
    return "|".join(" ".join(sorted(map(bare, side))) for side in (source, target))


def _kept(document: Document) -> dict[str, Any]:
    """All that the layer does not hold."""
    groups = [
        group
        | {"meta": {k: v for k, v in _split(group["meta"])[1].items() if k not in (OURS, "nonEquivalent")}}
        for group in document.groups
    ]
    records = {
        record_key(*record.sides): [record.group, rest]
        for record in document.records
        if (rest := record.meta and _split(record.meta)[1]) or record.group
    }
    return {"version": VERSION, "top": document.top, "groups": groups, "records": records}


@contextmanager
def _without_collection() -> Iterator[None]:
    """Parsed JSON is millions of small lists with no cycles, which the collector would scan over and over."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collection()
def read(file: File, options: Options) -> Content:
    document = Document(file)
    records, ours = _records(document), document.ours()
    tables, placeholders = _tables(document, records, options)
    pairs = _pairs(document, records, tables)
    rows = [[table.rows(pair) for pair in pairs] for table in tables]
    places = [
        {bare(row[0]): (pair, k) for pair, tokens in enumerate(side) for k, row in enumerate(tokens)}
        for side in rows
    ]
    columns = [
        {
            name: _text(file, ([row[k] or BLANK for row in tokens] for tokens in side))
            for k, name in enumerate(table.columns)
            if name != "sentence"
        }
        for table, side in zip(tables, rows, strict=True)
    ]
    items, owners = [], []
    for record in progress(records, f"Linking {file.path.name}", None, "records"):
        meta = document.groups[record.group]["meta"] | record.meta if record.group >= 0 else record.meta
        left, right = ([places[k][bare(name)] for name in ids] for k, ids in enumerate(record.sides))
        if left and right:
            items.append(_item([i for _, i in left], [j for _, j in right], meta))
            owners.append(left[0][0])
        else:
            items += [_item([k] * bool(left), [k] * bool(right), meta) for _, k in left + right]
            owners += [pair for pair, _ in left + right]
    builder = LinkBuilder(file, lambda word: Item(EMPTY, EMPTY))
    builder.add_items(items, owners, [None] * len(pairs))
    table, ids = builder.build(), ["+".join(pair) for pair in pairs]

    stated = document.strings(ours.get("status", {}), OURS)
    codes = {status.value: status.code for status in Status}
    linked = (np.diff(table.offsets) > 0) | bool(ours)
    usual = np.where(linked, Status.DONE.code, Status.ABSENT.code).tolist()
    status = [codes.get(stated.get(name, ""), code) for name, code in zip(ids, usual, strict=True)]
    tags: dict[int, dict[Cell, str]] = {}
    for k, side in enumerate(SIDES):
        for name, tag in document.strings(ours.get(f"{side}Tags", {}), OURS).items():
            pair, at = places[k].get(bare(name), (NONE, NONE))
            tags.setdefault(pair, {})[(None, at) if k else (at, None)] = tag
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
        documents={"burrito": _kept(document)},
        lines=[1] * len(ids),
        place=place,
    )
