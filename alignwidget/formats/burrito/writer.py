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


def _components(table: LinkTable, scores: bool) -> Iterator[tuple[int, dict[tuple[int, int], Labels]]]:
    """Each connected set of links, with its pair."""
    for start, part in batches(table):
        of_row = groups(part).of_row
        order = np.argsort(of_row, kind="stable")
        columns = [c[order].tolist() for c in (of_row, part.pair, part.source, part.target, part.possible)]
        types = map(part.type_names.__getitem__, part.type[order].tolist())
        shown = part.probability[order].astype(str).tolist() if scores else ["nan"] * part.n_links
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


def write(content: Content, path: Path, options: Options) -> Files:
    sentences, ids = _ids(content)
    kept = content.documents.get("burrito", {})
    documents = [{"scheme": "sentence.word", "docid": side} for side in SIDES]
    heads = [dict(head) for head in kept.get("groups") or [{"documents": documents}]]
    stored, ours = dict(kept.get("records", {})), _ours(content, sentences, ids)
    known = _known_blocks(list(stored), ids)
    records: list[list[str]] = [[] for _ in heads]
    alone: dict[str, list[str]] = {}
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for pair, components in groupby(_components(content.links, options.scores), lambda each: each[0]):
        names = ids[0][pair], ids[1][pair]
        for _, links in components:
            for sources, targets, labels in _blocks(links, known.get(pair, ())):
                source, target = (
                    [names[k][at] for at in side if at != NONE] for k, side in enumerate((sources, targets))
                )
                group, meta = stored.pop(record_key(source, target), (0, {})) if stored else (0, {})
                if not ((source and target) or meta):
                    role, (name,) = SIDES[not source], source or target
                    alone.setdefault(role, []).append(name)
                    if _meta(labels):
                        ours.setdefault(f"{role}NonEquivalent", {})[name] = _meta(labels)
                    continue
                meta = meta | _meta(labels)
                records[group].append(
                    encode({"source": source, "target": target} | ({"meta": meta} if meta else {}))
                )
    if lost := sum(bool(meta) for _, meta in stored.values()):
        notify(f"Writing {path} left out the meta of {counted(lost, 'record')} whose links have changed.")
    heads[0]["meta"] = heads[0].get("meta", {}) | ({"nonEquivalent": alone} if alone else {}) | {OURS: ours}
    written = []
    for head, lines in zip(heads, records, strict=True):
        if head.get("roles") in (["target", "source"], ["to", "from"]) and isinstance(
            head.get("documents"), list
        ):
            head["documents"] = head["documents"][::-1]
        head = {"type": "translation"} | head | {"roles": list(SIDES)}
        written.append(encode(head)[:-1] + ', "records": [\n' + ",\n".join(lines) + "\n]}")
    top = {"format": "alignment", "version": "0.4"} | kept.get("top", {})
    files: Files = {path: [encode(top)[:-1], ', "groups": [\n', ",\n".join(written), "\n]}\n"]}
    if content.text and content.text[0].vocabulary != ids[0].vocabulary:  # ids that stand in are no text
        for side, table in enumerate(table_paths(path)):
            labels_of = {
                n: text
                for n, sides in content.attributes.items()
                if n not in ("id", "text", "sentence") and (text := sides[side]) is not None
            }
            files[table] = as_lines(table_lines(ids[side], content.text[side], labels_of, sentences))
    return files
