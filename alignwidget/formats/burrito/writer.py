"""From pairs to records."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from alignwidget.core.errors import notify
from alignwidget.core.marks import Status
from alignwidget.core.ragged import Ints, offsets_of
from alignwidget.core.shapes import Groups, groups
from alignwidget.core.table import NONE, LinkTable

from ..content import Content, Files, Options
from ..items import stretches
from ..joining import names_of, numbers_of
from ..messages import counted
from .reader import record_key
from .records import OURS, VERSION, without_collection
from .tables import table_chunks, table_paths
from .tokens import SIDES, Ids, all_bare, bare

Block = tuple[list[str], list[str], dict[str, Any]]
"""Source ids, target ids, and the `meta` that all links between them share."""

_encode = json.JSONEncoder(ensure_ascii=False).encode


def _ids(content: Content) -> list[Ids]:
    """The token ids that were read, if they are still unique. Without text, up to the last token in use."""
    own = [side for side in content.attributes.get("id", ()) if side is not None]
    if len(own) == 2 and all(len(set(all_bare(each.vocabulary))) == len(each.ids) for each in own):
        return [Ids(names_of(content), side.offsets, side) for side in own]
    sentences, table = numbers_of(content), content.links
    if content.text:
        return [Ids(sentences, side.offsets) for side in content.text]
    lengths = np.zeros((2, table.n_pairs), np.int64)
    for side, index in zip(lengths, (table.source, table.target), strict=True):
        np.maximum.at(side, table.pair, index + 1)
    return [Ids(sentences, offsets_of(side)) for side in lengths]


def _metas(table: LinkTable) -> list[dict[str, Any]]:
    """The labels of each link."""
    metas: list[dict[str, Any]] = [{} for _ in range(table.n_links)]
    for row in np.flatnonzero(table.possible).tolist():
        metas[row]["possible"] = True
    for row in np.flatnonzero(table.type).tolist():
        metas[row]["linkType"] = table.type_names[table.type[row]]
    scored = np.flatnonzero(~np.isnan(table.probability))
    for row, shortest in zip(scored.tolist(), table.probability[scored].astype(str).tolist(), strict=True):
        metas[row]["confidence"] = float(shortest)
    return metas


def _whole(table: LinkTable, found: Groups) -> list[bool]:
    """Which groups make one record: they are complete, and their links have the same labels."""
    first, scores = found.first_row[found.of_row], np.nan_to_num(table.probability, nan=np.inf)
    differs = np.any([column != column[first] for column in (table.possible, table.type, scores)], axis=0)
    return list((found.missing + np.bincount(found.of_row, differs, len(found.first_row)) == 0).tolist())


def _cover(
    sides: tuple[list[str], list[str]],
    links: dict[tuple[str, str], dict[str, Any]],
    known: dict[str, list[str]],
) -> Iterator[Block]:
    """Cover a group with the records that were read and still hold, and then with single links."""
    left = dict(links)
    for key in (key for name in sides[0] for key in known.get(bare(name), ())) if known else ():
        wanted = zip(sides, map(str.split, key.split("|")), strict=False)
        sources, targets = ([name for name in side if bare(name) in names] for side, names in wanted)
        metas = [links.get((i, j)) for i in sources for j in targets] or [None]
        if (
            metas[0] is not None
            and metas.count(metas[0]) == len(metas)
            and record_key(sources, targets) == key
        ):
            yield sources, targets, metas[0]
            left = {(i, j): meta for (i, j), meta in left.items() if i not in sources or j not in targets}
    yield from (([i], [j], meta) for (i, j), meta in left.items())


def _blocks(part: LinkTable, start: int, ids: list[Ids], known: dict[str, list[str]]) -> Iterator[Block]:
    """The records for a run of pairs. `known` lists, by their first id, the keys of those that were read."""
    found, metas = groups(part), _metas(part)

    def pieces(values: list[Any], sizes: Ints) -> Iterator[list[Any]]:
        ends = offsets_of(sizes).tolist()
        return map(values.__getitem__, map(slice, ends, ends[1:]))

    names = []
    for side, index in zip(ids, (part.source, part.target), strict=True):
        at = np.where(index == NONE, -1, side.offsets[start + part.pair] - side.offsets[start] + index)
        names.append(np.array([*side.between(start, start + part.n_pairs), None], object)[at])
    sources = pieces(names[0][found.source_rows].tolist(), found.source_sizes)
    targets = pieces(names[1][found.target_rows].tolist(), found.target_sizes)
    members = pieces(np.argsort(found.of_row, kind="stable").tolist(), np.bincount(found.of_row))
    for source, target, rows, whole in zip(sources, targets, members, _whole(part, found), strict=True):
        if whole:
            yield source, target, metas[rows[0]]
        else:
            links = {(names[0][row], names[1][row]): metas[row] for row in rows}
            yield from _cover((source, target), links, known)


def _ours(content: Content, ids: list[Ids]) -> dict[str, Any]:
    sentences = ids[0].sentences
    ours: dict[str, Any] = {"version": VERSION, "sentences": list(sentences)}
    for pair in np.flatnonzero(~content.links.has_status(Status.DONE)).tolist():
        ours.setdefault("status", {})[sentences[pair]] = Status.from_code(content.links.status[pair]).value
    for pair, notes in sorted(content.notes.items()):
        if notes.comment:
            ours.setdefault("comments", {})[sentences[pair]] = notes.comment
        for (i, j), tag in notes.tags.items():
            side, at = (0, i) if i is not None else (1, j or 0)
            ours.setdefault(f"{SIDES[side]}Tags", {})[ids[side].between(pair, pair + 1)[at]] = tag
    return ours


def _document(kept: dict[str, Any], meta: dict[str, Any], records: dict[int, list[str]]) -> Iterator[str]:
    """The JSON, from runs of records, with `meta` added to the first group's."""
    documents = [{"scheme": "sentence.word", "docid": side} for side in SIDES]
    yield _encode({"format": "alignment", "version": "0.4"} | kept.get("top", {}))[:-1] + ', "groups": ['
    for k, group in enumerate(kept.get("groups") or [{"documents": documents}]):
        head = {"type": "translation"} | group | {"roles": list(SIDES)}
        if group.get("roles") in (["target", "source"], ["to", "from"]) and isinstance(
            head.get("documents"), list
        ):
            head["documents"] = head["documents"][::-1]
        if k == 0:
            head["meta"] = head.get("meta", {}) | meta
        yield f'{"," * (k > 0)}\n{_encode(head)[:-1]}, "records": ['
        yield from (f"{',' * (n > 0)}\n{run}" for n, run in enumerate(records.get(k, ())))
        yield "\n]}"
    yield "\n]}\n"


def _tables(content: Content, path: Path, ids: list[Ids]) -> Files:
    stand_ins = [None if side.own is None else side.own.vocabulary for side in ids]
    if not content.text or [side.vocabulary for side in content.text] == stand_ins:
        return {}  # ids that stand in for words are no text
    files: Files = {}
    for side, table in enumerate(table_paths(path)):
        found = {name: sides[side] for name, sides in content.attributes.items()}
        labels = {n: text for n, text in found.items() if text and n not in ("id", "text", "sentence")}
        files[table] = table_chunks(ids[side], content.text[side], labels)
    return files


@without_collection()
def write(content: Content, path: Path, options: Options) -> Files:
    import msgspec

    ids, kept = _ids(content), content.documents.get("burrito", {})
    stored, ours = dict(kept.get("records", {})), _ours(content, ids)
    known: dict[str, list[str]] = {}
    for key in stored:
        known.setdefault(key.partition("|")[0].partition(" ")[0], []).append(key)
    runs: dict[int, list[str]] = {}
    alone: dict[str, list[str]] = {}
    for start, part in stretches(content.links):
        records = defaultdict(list)
        for source, target, meta in _blocks(part, start, ids, known):
            group, own = stored.pop(record_key(source, target), (0, None)) if stored else (0, None)
            if own or (source and target):
                record: dict[str, Any] = {"source": source, "target": target}
                if own or meta:
                    record["meta"] = own | meta if own else meta
                records[group].append(record)
                continue
            role = "source" if source else "target"
            alone.setdefault(role, []).extend(source + target)
            if meta:
                ours.setdefault(f"{role}NonEquivalent", {})[(source + target)[0]] = meta
        for group, each in records.items():
            lines = msgspec.json.Encoder().encode_lines(each)
            runs.setdefault(group, []).append(lines[:-1].replace(b"\n", b",\n").decode())
    if lost := sum(bool(meta) for _, meta in stored.values()):
        notify(f"{path}: left out the meta of {counted(lost, 'record')} whose links have changed.")
    meta = ({"nonEquivalent": alone} if alone else {}) | {OURS: ours}
    return {path: _document(kept, meta, runs), **_tables(content, path, ids)}
