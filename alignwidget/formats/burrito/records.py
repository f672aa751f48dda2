"""The JSON of a Scripture Burrito, checked and flattened to records."""

import gc
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from alignwidget.core.errors import InputError, notify
from alignwidget.core.progress import batches

from ..disk import File
from ..messages import counted, quote

OURS = "alignwidget"
"""The key in a group's `meta` for what the specification has no place for."""
VERSION = 1

_ROLES = (("source", "target"), ("from", "to"))
_KINDS = (None, "translation", "directed", "related")
_NO_META: dict[str, Any] = {}


@contextmanager
def without_collection() -> Iterator[None]:
    """Records are millions of small lists with no cycles, which the collector would scan over and over."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@dataclass
class Records:
    """Records in columns. `ids` and `sizes` have a list for each side."""

    ids: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))
    sizes: tuple[list[int], list[int]] = field(default_factory=lambda: ([], []))
    groups: list[int] = field(default_factory=list)
    metas: list[dict[str, Any]] = field(default_factory=list)
    """Each record's own, without its group's."""

    def add(self, sides: Sequence[Sequence[list[str]]], group: int, metas: Sequence[dict[str, Any]]) -> None:
        """Add records of one group, from a list of their sources and a list of their targets."""
        for ids, sizes, units in zip(self.ids, self.sizes, sides, strict=True):
            ids.extend(chain.from_iterable(units))
            sizes.extend(map(len, units))
        self.groups += [group] * len(metas)
        self.metas += metas

    def __len__(self) -> int:
        return len(self.groups)


class Document:
    """A parsed file: what stands above the groups, each group without its records, and the records."""

    def __init__(self, file: File) -> None:
        self.file = file
        top = self._parse()
        bare = "groups" not in top
        self.top = {} if bare else {key: value for key, value in top.items() if key != "groups"}
        self.groups: list[dict[str, Any]] = []
        self.records = Records()
        skipped = 0
        for group in [top] if bare else self.expect(top["groups"], list, "groups"):
            records = self.expect(self.expect(group, dict, "a group").get("records"), list, "records")
            self.expect(group.setdefault("meta", {}), dict, "a group's meta")
            self.groups.append({k: v for k, v in group.items() if k not in ("records", "format", "version")})
            for run in batches(len(records), f"Reading {file.path.name}", unit="records"):
                skipped += self._add(records[run], group)
        for names in self.records.ids:
            self.each(names, str, "a token id")
        if skipped and not self.records:
            raise file.error("no record is of the type translation, so the file holds no word alignment.", 1)
        if skipped:
            notify(f"{file.path}: left out {counted(skipped, 'record')} of other types than translation.")

    def _parse(self) -> dict[str, Any]:
        file = self.file
        text = file.text()
        try:
            top = json.loads(text, object_hook=lambda each: each)  # a call into Python lets Ctrl+C through
        except json.JSONDecodeError as error:
            near = quote(text[max(error.pos - 20, 0) : error.pos + 20])
            raise file.error(
                f"this is not JSON: {error.msg}, near {near}. Correct it.", error.lineno
            ) from None
        except (RecursionError, ValueError):
            raise file.error("the JSON is nested too deeply, or has a number that is too long.", 1) from None
        if self.expect(top, dict, "the file").get("format", "alignment") != "alignment":
            raise self.error(f"the format is {quote(str(top['format']))}, not 'alignment'.", "format")
        return dict(top)

    def error(self, cause: str, near: str = "") -> InputError:
        return self.file.error(cause, self.line_of(near))

    def line_of(self, string: str) -> int:
        """The line on which a JSON string first stands."""
        data = self.file.data
        return data.count(b"\n", 0, max(data.find(f'"{string}"'.encode(errors="replace")), 0)) + 1

    def expect(self, value: Any, kind: type, what: str) -> Any:
        if not isinstance(value, kind):
            name = {"dict": "an object", "list": "a list", "str": "a string"}[kind.__name__]
            shown = "missing" if value is None else quote(json.dumps(value, ensure_ascii=False))
            raise self.error(f"{what} must be {name}, but is {shown}. Correct it.", what)
        return value

    def each(self, values: list[Any], kind: type, what: str) -> list[Any]:
        for value in values if set(map(type, values)) - {kind} else ():
            self.expect(value, kind, what)
        return values

    def ids(self, unit: Any, what: str) -> list[str]:
        unit = unit.get("selectors") if isinstance(unit, dict) else unit
        return self.each(self.expect(unit, list, what), str, "a token id")

    def _add(self, given: list[Any], group: dict[str, Any]) -> int:
        """Add the records that are translations, and return the number of the others."""
        kind = group.get("type")
        records = [each for each in self.each(given, dict, "a record") if each.get("type", kind) in _KINDS]
        sides = [[record.get(role) for record in records] for role in _ROLES[0]]
        if set(map(type, chain(*sides))) - {list} or any("references" in record for record in records):
            numbered = enumerate(records, len(self.records) + 1)
            sides = list(map(list, zip(*(self._sides(*each, group) for each in numbered), strict=True)))
        metas = self.each([record.get("meta") or _NO_META for record in records], dict, "meta")
        self.records.add(sides, len(self.groups) - 1, metas)
        return len(given) - len(records)

    def _sides(
        self, number: int, record: dict[str, Any], group: dict[str, Any]
    ) -> tuple[list[str], list[str]]:
        """The ids of a record in any of the forms that the specification allows."""
        units = record
        if "references" in record:
            references = self.expect(record["references"], list, "references")
            roles = self.expect(record.get("roles", group.get("roles", list(_ROLES[0]))), list, "roles")
            units = (
                dict(zip(map(str, roles), references, strict=True))
                if len(roles) == len(references) == 2
                else {}
            )
        names = next((names for names in _ROLES if names[0] in units and names[1] in units), None)
        if names is None:
            shown = quote(json.dumps(record, ensure_ascii=False), 120)
            cause = f"record {number}, {shown}, does not have just the roles source and target"
            raise self.error(f"{cause}. Only two-sided translation alignments can be read.", "records")
        return self.ids(units[names[0]], names[0]), self.ids(units[names[1]], names[1])

    def not_translated(self, side: str) -> list[str]:
        """The ids that the groups list as having no equivalent."""
        listed = [self.expect(g["meta"].get("nonEquivalent", {}), dict, "nonEquivalent") for g in self.groups]
        return [name for each in listed for name in self.ids(each.get(side, []), side)]

    def ours(self) -> dict[str, Any]:
        """What an earlier `write` stored under our own key."""
        found = self.expect(self.groups[0]["meta"].get(OURS, {}) if self.groups else {}, dict, OURS)
        if found and found.get("version") != VERSION:
            raise self.error(
                f"meta.{OURS} is not of version {VERSION}: upgrade to a newer alignwidget.", OURS
            )
        return dict(found)

    def strings(self, value: Any, what: str) -> dict[str, str]:
        return {k: self.expect(v, str, what) for k, v in self.expect(value, dict, what).items()}
