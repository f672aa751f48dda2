"""What a format is, and what passes between it and the rest of the package."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from alignwidget.core.arguments import check_choice
from alignwidget.core.corpus import Attribute, Corpus
from alignwidget.core.layer import Layer, Notes
from alignwidget.core.scheme import PRESETS, Shape
from alignwidget.core.table import LinkTable
from alignwidget.core.text import Text

from .disk import Chunks, File

Side = Literal["source", "target"]
Files = dict[Path, Chunks]
Feature = Literal[
    "possible",
    "source nulls",
    "target nulls",
    "types",
    "tags",
    "tags in groups",
    "comments",
    "rejected",
    "rejected, without links",
    "absent",
    "scores",
]
NULLS: frozenset[Feature] = frozenset({"source nulls", "target nulls"})

Place = Callable[[int, int, int], tuple[int | None, str]]
"""From a pair and the two indices that a reader gave: the line, and the link as the file spells it."""


@dataclass(frozen=True)
class Frame:
    """The pairs that links are read against."""

    n_pairs: int
    name: str = "the text"
    ids: Sequence[str] | None = None
    text: tuple[Text, Text] | None = None
    token_ids: Attribute = (None, None)


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user said about a file."""

    base: int | None = None
    first: Side | None = None
    partial: bool = False
    scores: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    tokens: Sequence[Path] = ()
    links: bool = False
    """Whether the file was given as one of links, and not of text."""
    frame: Frame | None = None
    """The text that the links are for, if it came in another file."""

    def __post_init__(self) -> None:
        check_choice("base", self.base, (None, 0, 1))
        check_choice("first", self.first, (None, "source", "target"))


@dataclass(kw_only=True)
class Content:
    """What a file holds: text, links or both."""

    text: tuple[Text, Text] | None = None
    placeholders: bool = False
    """Whether `text` holds only token ids, for want of the words."""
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
    links_file: File | None = None
    """The file that `lines` and `place` speak of, if it is not the one that the user named."""

    @property
    def words(self) -> tuple[Text, Text] | None:
        """The text, if it is real."""
        return None if self.placeholders else self.text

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


@dataclass(frozen=True, kw_only=True)
class Capacity:
    """What a format can hold of an annotation."""

    name: str
    shape: Shape = "general"
    keeps: frozenset[Feature] = frozenset()
    default_types: Callable[[Content], tuple[str, str]] | None = None
    """If every link needs a type: the one that a link gets, and the one that a not-translated word gets."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Format(Capacity):
    """One outside format: how to know it, read it and write it."""

    summary: str
    read: Callable[[File, Options], Content]
    write: Callable[[Content, Path, Options], Files]
    recognise: Callable[[File], bool] = lambda file: False
    """Whether a file is certainly of this format."""
    suffixes: tuple[str, ...] = ()
    """The endings that choose this format for an output."""
    text: bool = False
    """Whether the text is written with the links."""
    text_beside: bool = False
    """Whether the text, if there is any, goes into files beside the links."""
    base: int = 0
    """The base in which it is written."""
    fixed: bool = True
    """Whether every file has that base. If not, the base is found from the indices."""
    first: Side = "source"
    missing: Literal["error", "empty", "absent"] = "error"
    """What it means when a file has nothing for a pair."""
    scored: bool = False
    """Whether link scores are so much part of it that they are written unasked."""
    encoding: str = "utf-8"

    def __repr__(self) -> str:
        return f"<Format {self.name}: {self.summary}>"


def turned(notes: Mapping[int, Notes]) -> dict[int, Notes]:
    """The notes with source and target swapped."""
    return {
        pair: each._replace(tags={(j, i): tag for (i, j), tag in each.tags.items()})
        for pair, each in notes.items()
    }


def swapped(content: Content) -> Content:
    """With source and target exchanged, in the text as in the links."""
    return replace(
        content,
        text=content.text and content.text[::-1],
        table=content.table and content.table.transpose(),
        notes=turned(content.notes),
        attributes={name: sides[::-1] for name, sides in content.attributes.items()},
        documents={},
        place=lambda pair, i, j: content.place(pair, j, i),
    )


def content_of(corpus: Corpus | None, layer: Layer | None = None) -> Content:
    """What there is to write of a corpus, a layer, or both."""
    content = Content()
    if corpus is not None:
        metadata = dict(corpus.metadata)
        ids = metadata.pop("id", None)
        content = Content(
            text=(corpus.source, corpus.target),
            ids=None if ids is None else ["" if name is None else str(name) for name in ids],
            metadata=metadata,
            attributes=dict(corpus.attributes),
            documents=dict(corpus.documents),
            scheme=corpus.scheme.name,
        )
    if layer is not None:
        content = replace(content, text=(layer.source, layer.target), table=layer.table, notes=layer.notes)
    return content


def to_corpus(content: Content, layer: str) -> Corpus:
    """A corpus from text, with its links, if there are any, as a layer."""
    corpus = Corpus(*content.sides)
    if content.scheme in PRESETS:
        corpus.scheme = PRESETS[content.scheme]
    if content.ids is not None:
        corpus.metadata["id"] = tuple(content.ids)
    for name, column in content.metadata.items():
        corpus.metadata[name] = tuple(column)
    for name, labels in content.attributes.items():
        corpus.attributes[name] = labels
    for name, document in content.documents.items():
        corpus.documents[name] = document
    if content.table is not None:
        corpus[layer] = Layer(*content.sides, content.table, notes=content.notes)
    return corpus
