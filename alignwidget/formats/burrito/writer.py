"""From pairs to records."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from alignwidget.core.errors import notify
from alignwidget.core.marks import Status
from alignwidget.core.ragged import rows_of
from alignwidget.core.shapes import groups
from alignwidget.core.table import NONE, LinkTable
from alignwidget.core.text import Text

from ..content import Content, Files, Options
from ..items import batches
from ..joining import names_of, numbers_of
from ..messages import counted
from ..sentences import as_lines
from .reader import record_key
from .records import OURS, VERSION
from .tokens import SIDES, bare, table_lines, table_paths

Labels = tuple[bool, str | None, str]
"""Possible, type and probability."""

_encode = json.JSONEncoder(ensure_ascii=False).encode


def _dotted(content: Content, side: int, sentences: Sequence[str]) -> Text:
    """Ids `sentence.word` for the tokens of one side, or without text for those up to the last one in use."""
    if content.text:
        lengths = content.text[side].lengths
    else:
        table = content.links
        lengths = np.zeros(table.n_pairs, np.int64)
        np.maximum.at(lengths, table.pair, (table.source, table.target)[side] + 1)
    offsets = np.append(0, lengths.cumsum())
    pairs = rows_of(offsets)
    words = np.arange(len(pairs)) - offsets[pairs] + 1
    names = [f"{sentences[pair]}.{word}" for pair, word in zip(pairs.tolist(), words.tolist(), strict=True)]
    return Text(names, np.arange(len(names), dtype=np.int32), offsets)


def _ids(content: Content) -> tuple[Sequence[str], list[Text]]:
    """The names of the sentences, and the token ids: those that were read, if they are still unique."""
    own = [side for side in content.attributes.get("id", ()) if side is not None]
    if len(own) == 2 and all(len(set(map(bare, each.vocabulary))) == len(each.ids) for each in own):
        return names_of(content), own
    sentences = numbers_of(content)
    return sentences, [_dotted(content, side, sentences) for side in (0, 1)]


def _meta(labels: Labels) -> dict[str, Any]:
    possible, kind, score = labels
    meta = {
        "possible": possible or None,
        "linkType": kind,
        "confidence": None if score == "nan" else float(score),
    }
    return {key: value for key, value in meta.items() if value is not None}


def _components(table: LinkTable) -> Iterator[tuple[int, dict[tuple[int, int], Labels]]]:
    """Each connected set of links, with its pair."""
    for start, part in batches(table):
        of_row = groups(part).of_row
        order = np.argsort(of_row, kind="stable")
        columns = [c[order].tolist() for c in (of_row, part.pair, part.source, part.target, part.possible)]
        types = map(part.type_names.__getitem__, part.type[order].tolist())
        scored = not np.isnan(part.probability).all()
        shown = part.probability[order].astype(str).tolist() if scored else ["nan"] * part.n_links
        for (_, pair), rows in groupby(zip(*columns, types, shown, strict=True), lambda row: row[:2]):
            yield start + pair, {(row[2], row[3]): row[4:] for row in rows}


def _blocks(
    links: dict[tuple[int, int], Labels], known: Sequence[tuple[list[int], list[int]]]
) -> Iterator[tuple[list[int], list[int], Labels]]:
    """Cover links with one record, or else with those that were read and still hold, and single links."""
    whole = (sorted({i for i, _ in links}), sorted({j for _, j in links}))
    left = dict(links)
    for sources, targets in [whole, *known]:
        cells = (
            [(i, j) for i in sources for j in targets] if len(sources) * len(targets) <= len(links) else []
        )
        labels = {links.get(cell) for cell in cells}
        if len(labels) == 1 and (label := labels.pop()) is not None:
            yield sources, targets, label
            left = {
                cell: each for cell, each in left.items() if cell[0] not in sources or cell[1] not in targets
            }
            if (sources, targets) == whole:
                return
    for (i, j), label in left.items():
        yield [i], [j], label


def _known_blocks(keys: Sequence[str], ids: list[Text]) -> dict[int, list[tuple[list[int], list[int]]]]:
    """For each pair, the positions of the records that were read with a `meta`."""
    blocks: dict[int, list[tuple[list[int], list[int]]]] = {}
    places = [
        {
            bare(name): (pair, k)
            for pair, names in enumerate(side if keys else ())
            for k, name in enumerate(names)
        }
        for side in ids
    ]
    for key in keys:
        sides = [
            [at[n] for n in names.split() if n in at]
            for names, at in zip(key.split("|"), places, strict=False)
        ]
        if all(sides):
            blocks.setdefault(sides[0][0][0], []).append(([i for _, i in sides[0]], [j for _, j in sides[1]]))
    return blocks


def _ours(content: Content, sentences: Sequence[str], ids: list[Text]) -> dict[str, Any]:
    ours: dict[str, Any] = {"version": VERSION, "sentences": list(sentences)}
    for pair in np.flatnonzero(~content.links.has_status(Status.DONE)).tolist():
        ours.setdefault("status", {})[sentences[pair]] = Status.from_code(content.links.status[pair]).value
    for pair, notes in sorted(content.notes.items()):
        if notes.comment:
            ours.setdefault("comments", {})[sentences[pair]] = notes.comment
        for (i, j), tag in notes.tags.items():
            side, at = (0, i) if i is not None else (1, j or 0)
            ours.setdefault(f"{SIDES[side]}Tags", {})[ids[side][pair][at]] = tag
    return ours


def _records(
    content: Content, ids: list[Text], stored: dict[str, Any]
) -> Iterator[tuple[int, dict[str, Any], bool]]:
    """Each record, with its group, and whether it was read as one. Those are taken out of `stored`."""
    known = _known_blocks(list(stored), ids)
    for pair, components in groupby(_components(content.links), lambda each: each[0]):
        left, right = ids[0][pair], ids[1][pair]
        for _, links in components:
            for sources, targets, labels in _blocks(links, known.get(pair, ())):
                source = [left[i] for i in sources if i != NONE]
                target = [right[j] for j in targets if j != NONE]
                group, own = stored.pop(record_key(source, target), (0, {})) if stored else (0, {})
                meta = own | _meta(labels)
                yield (
                    group,
                    {"source": source, "target": target} | ({"meta": meta} if meta else {}),
                    bool(own),
                )


def _document(kept: dict[str, Any], meta: dict[str, Any], records: dict[int, list[str]]) -> list[str]:
    """The JSON, with a line for each record, and with `meta` added to the first group's."""
    documents = [{"scheme": "sentence.word", "docid": side} for side in SIDES]
    written = []
    for k, group in enumerate(kept.get("groups") or [{"documents": documents}]):
        head = {"type": "translation"} | group | {"roles": list(SIDES)}
        if group.get("roles") in (["target", "source"], ["to", "from"]) and isinstance(
            head.get("documents"), list
        ):
            head["documents"] = head["documents"][::-1]
        if k == 0:
            head["meta"] = head.get("meta", {}) | meta
        written.append(_encode(head)[:-1] + ', "records": [\n' + ",\n".join(records.get(k, ())) + "\n]}")
    top = {"format": "alignment", "version": "0.4"} | kept.get("top", {})
    return [_encode(top)[:-1], ', "groups": [\n', ",\n".join(written), "\n]}\n"]


def _tables(content: Content, path: Path, sentences: Sequence[str], ids: list[Text]) -> Files:
    if not content.text or [side.vocabulary for side in content.text] == [side.vocabulary for side in ids]:
        return {}  # ids that stand in for words are no text
    files: Files = {}
    for side, table in enumerate(table_paths(path)):
        found = {name: sides[side] for name, sides in content.attributes.items()}
        labels = {n: text for n, text in found.items() if text and n not in ("id", "text", "sentence")}
        files[table] = as_lines(table_lines(ids[side], content.text[side], labels, sentences))
    return files


def write(content: Content, path: Path, options: Options) -> Files:
    sentences, ids = _ids(content)
    kept = content.documents.get("burrito", {})
    stored, ours = dict(kept.get("records", {})), _ours(content, sentences, ids)
    records: dict[int, list[str]] = {}
    alone: dict[str, list[str]] = {}
    for group, record, was_read in _records(content, ids, stored):
        if was_read or (record["source"] and record["target"]):
            records.setdefault(group, []).append(_encode(record))
            continue
        role = "source" if record["source"] else "target"
        alone.setdefault(role, []).extend(record[role])
        if "meta" in record:
            ours.setdefault(f"{role}NonEquivalent", {})[record[role][0]] = record["meta"]
    if lost := sum(bool(meta) for _, meta in stored.values()):
        notify(f"{path}: left out the meta of {counted(lost, 'record')} whose links have changed.")
    meta = ({"nonEquivalent": alone} if alone else {}) | {OURS: ours}
    return {path: _document(kept, meta, records), **_tables(content, path, sentences, ids)}
