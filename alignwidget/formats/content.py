"""What a format is, and what passes between it and the rest of the package."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from alignwidget.core.corpus import Attribute
from alignwidget.core.errors import InputError
from alignwidget.core.layer import Notes
from alignwidget.core.scheme import Shape
from alignwidget.core.table import LinkTable
from alignwidget.core.text import Text

from .disk import Chunks, File

Side = Literal["source", "target"]
Files = dict[Path, Chunks]
Feature = Literal[
    "possible", "source nulls", "target nulls", "types", "tags", "comments", "rejected", "scores"
]
NULLS: frozenset[Feature] = frozenset({"source nulls", "target nulls"})

Place = Callable[[int, int, int], tuple[int | None, str]]
"""From a pair and the two indices that a reader gave: the line, and the link as the file spells it."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user said about a file."""

    base: int | None = None
    first: Side | None = None
    partial: bool = False
    scores: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    tokens: Sequence[Path] = ()

    def __post_init__(self) -> None:
        if self.base not in (None, 0, 1):
            raise InputError(f"base is 0 or 1, not {self.base!r}")
        if self.first not in (None, "source", "target"):
            raise InputError(f'first is "source" or "target", not {self.first!r}')


@dataclass(kw_only=True)
class Content:
    """What a file holds: text, links or both."""

    text: tuple[Text, Text] | None = None
    table: LinkTable | None = None
    """From a format that does not fix its base, a reader gives the indices as they are written."""
    notes: Mapping[int, Notes] = field(default_factory=dict)
    ids: Sequence[str] | None = None
    metadata: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    documents: Mapping[str, Any] = field(default_factory=dict)
    scheme: str | None = None
    place: Place = lambda pair, i, j: (None, f"{i}-{j}")
    lines: Sequence[int] | None = None
    """The line on which each pair starts, where that is not its number."""

    @property
    def n_pairs(self) -> int:
        return len(self.text[0]) if self.text else self.links.n_pairs

    @property
    def links(self) -> LinkTable:
        """The table, where the caller knows that there is one."""
        assert self.table is not None
        return self.table

    @property
    def sides(self) -> tuple[Text, Text]:
        """The text, where the caller knows that there is some."""
        assert self.text is not None
        return self.text

    def line(self, pair: int) -> int:
        return pair + 1 if self.lines is None else int(self.lines[pair])


@dataclass(frozen=True, kw_only=True, repr=False)
class Format:
    """One outside format: how to know it, read it and write it, and what it can hold."""

    name: str
    summary: str
    read: Callable[[File, Options], Content]
    write: Callable[[Content, Path, Options], Files]
    recognise: Callable[[File], bool] = lambda file: False
    """Whether a file is certainly of this format."""
    suffixes: tuple[str, ...] = ()
    """The endings that choose this format for an output."""
    text: bool = False
    """Whether the text is written with the links."""
    shape: Shape = "general"
    keeps: frozenset[Feature] = frozenset()
    base: int = 0
    """The base in which it is written."""
    fixed: bool = True
    """Whether every file has that base. If not, the base is found from the indices."""
    first: Side = "source"
    missing: Literal["error", "empty", "absent"] = "error"
    """What it means when a file has nothing for a pair."""
    default_types: tuple[str, ...] = ()
    """The labels that stand for no type."""

    def __repr__(self) -> str:
        return f"<Format {self.name}: {self.summary}>"


def turned(notes: Mapping[int, Notes]) -> dict[int, Notes]:
    """The notes with source and target swapped."""
    return {
        pair: each._replace(tags={(j, i): tag for (i, j), tag in each.tags.items()})
        for pair, each in notes.items()
    }
