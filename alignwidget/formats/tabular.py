"""A table of pairs with named columns, whatever holds it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from alignwidget.core.layer import Notes
from alignwidget.core.marks import Status
from alignwidget.core.table import NONE

from . import pharaoh
from .content import NULLS, Content, Feature, Options
from .disk import File
from .items import BadItem, Item, LinkBuilder, link_lines
from .messages import option, quote
from .sentences import BATCH, check_writable, sentences, text_of

Row = tuple[int, Sequence[str]]
"""A row's number and its cells."""

ROLES = {
    "source": ("source", "src", "source text", "source sentence", "source tokens"),
    "target": ("target", "tgt", "trg", "target text", "target sentence", "target tokens"),
    "links": ("links", "alignment", "alignments"),
    "id": ("id",),
    "status": ("status",),
    "comment": ("comment",),
}
KEEPS: frozenset[Feature] = NULLS | {"possible", "scores", "comments", "rejected", "absent"}
TITLE_ROWS = 20
"""How many rows may stand above the header."""

_DATE = re.compile(r"[0-9]+-[^\W\d]{3,}|[^\W\d]{3,}-[0-9]+|[0-9]+([-/.])[0-9]+\1[0-9]+|[0-9]+/[0-9]+")


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def positions(header: Sequence[str], columns: Mapping[str, str]) -> dict[str, list[int]]:
    names, taken = list(map(_plain, header)), {_plain(name) for name in columns.values()}
    wanted = {r: {_plain(columns[r])} if r in columns else set(usual) - taken for r, usual in ROLES.items()}
    return {role: [k for k, name in enumerate(names) if name in wanted[role]] for role in ROLES}


def find_header(rows: Iterable[Row], columns: Mapping[str, str]) -> Row | None:
    """Take rows up to the one that names both sides."""
    for row in islice(rows, TITLE_ROWS):
        found = positions(row[1], columns)
        if found["source"] and found["target"]:
            return row
    return None


def no_header(file: File, first: Sequence[str]) -> Exception:
    return file.error(
        f"no row names the columns source and target; the first is {quote(', '.join(first), 200)}. Add "
        f"such a header, or name the two with {option('columns', {'source': 'NAME', 'target': 'NAME'})}.",
        1,
    )


def _parse(word: str) -> Item:
    if _DATE.fullmatch(word) and "NULL" not in word and not pharaoh.ITEM.fullmatch(word):
        raise BadItem(
            "is a date, which a spreadsheet made of a link. Format the column as text, and retype it."
        )
    return pharaoh.parse(word)


def read_rows(file: File, header: Row, rows: Iterable[Row], options: Options) -> Content:
    """The pairs under a header. Empty rows are skipped, and other columns become metadata."""
    names = [name.strip() for name in header[1]]
    if unknown := set(options.columns) - set(ROLES):
        raise file.error(f"there is no role {min(unknown)!r} for a column; the roles are {', '.join(ROLES)}")
    at: dict[str, int] = {}
    for role, found in positions(names, options.columns).items():
        if len(found) > 1 or (not found and role in options.columns):
            cause = f"{len(found)} columns are named {options.columns.get(role, role)!r}"
            raise file.error(f"{cause} in {quote(', '.join(names), 200)}. Give the name to one.", header[0])
        if found:
            at[role] = found[0]
    kept = [(number, cells) for number, cells in rows if any(map(str.strip, cells))]
    lines = [number for number, _ in kept]
    for number, cells in kept:
        if any(map(str.strip, cells[len(names) :])):
            cause = f"the row has more cells than the header's {len(names)}: {quote(' | '.join(cells))}"
            raise file.error(f"{cause}. Put quotation marks around a cell that holds the separator.", number)

    def column(k: int) -> list[str]:
        return [cells[k] if k < len(cells) else "" for _, cells in kept]

    def one_line(k: int) -> list[str]:
        return [cell.replace("\r\n", " ").replace("\n", " ") for cell in column(k)]

    content = Content(
        text=(text_of(file, one_line(at["source"]), lines), text_of(file, one_line(at["target"]), lines)),
        ids=[cell.strip() for cell in column(at["id"])] if "id" in at else None,
        lines=lines,
    )
    used = {at["source"], at["target"], at.get("id")}
    if "links" in at:
        builder, links = LinkBuilder(file, _parse), one_line(at["links"])
        for start in range(0, len(links), BATCH):
            builder.add(links[start : start + BATCH], lines[start : start + BATCH])
        content.table = builder.build()
        content.place = lambda pair, i, j: (lines[pair], builder.find(links[pair], i, j))
        used.add(at["links"])
        codes = {status.value: status.code for status in Status} | {"": Status.DONE.code}
        if "status" in at and None not in (status := [codes.get(_plain(c)) for c in column(at["status"])]):
            content.table = replace(content.table, status=np.array(status, np.int8))
            content.table = content.table.where(~content.table.has_status(Status.ABSENT)[content.table.pair])
            used.add(at["status"])
        if "comment" in at:
            content.notes = {k: Notes(comment=cell) for k, cell in enumerate(column(at["comment"])) if cell}
            used.add(at["comment"])
    others = {name: k for k, name in enumerate(names) if k not in used and name not in ("", "pair")}
    content.metadata = {name: [cell or None for cell in column(k)] for name, k in others.items()}
    return content


def _spell(i: int, j: int, possible: bool) -> str:
    return f"{'NULL' if i == NONE else i}{'?' if possible else '-'}{'NULL' if j == NONE else j}"


def write_rows(content: Content, options: Options) -> Iterator[Sequence[Any]]:
    """The header, and then each pair. Its number comes first, so that no row is empty."""
    check_writable(content.sides, "a table")
    columns: dict[str, Iterable[Any]] = {"pair": range(content.n_pairs)}
    if content.ids is not None:
        columns["id"] = content.ids
    columns["source"], columns["target"] = map(sentences, content.sides)
    if (table := content.table) is not None:
        columns["links"] = link_lines(table, _spell, ":" if options.scores else None)
        if not table.has_status(Status.DONE).all():
            columns["status"] = map([status.value for status in Status].__getitem__, table.status.tolist())
        if any(notes.comment for notes in content.notes.values()):
            columns["comment"] = (content.notes.get(k, Notes()).comment for k in range(content.n_pairs))
    reserved = {name for role, names in ROLES.items() for name in names if role in columns or role == "links"}
    for name, values in content.metadata.items():
        columns[f"{name} (metadata)" if _plain(name) in {*reserved, "pair"} else name] = values
    yield list(columns)
    yield from zip(*columns.values(), strict=True)
