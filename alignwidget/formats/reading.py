"""From files to corpora and layers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError, notify
from alignwidget.core.files import PathLike
from alignwidget.core.layer import Layer
from alignwidget.core.marks import Status
from alignwidget.core.ragged import Ints
from alignwidget.core.table import LinkTable

from . import parallel, registry
from .content import Content, Format, Options, Side, turned
from .disk import File
from .indices import Evidence, Reading, settle
from .joining import Frame, is_swapped, locate, own_frame
from .messages import counted, option

UNLISTED_TAIL = 10
"""A NAACL file that leaves out more than this many pairs at the end, and a tenth of all, stops there."""


@dataclass
class Parsed:
    """A file that has been read, but not yet matched to any text."""

    file: File
    format: Format
    content: Content
    options: Options
    named: bool

    @staticmethod
    def open(path: PathLike, format: str | None, encoding: str, options: Options, *, links: bool) -> "Parsed":
        """Read a file that should hold links, or else text."""
        chosen = None if format is None else registry.named(format)
        file = File(path, encoding)
        chosen = chosen or registry.recognised(file, links=links)
        content = chosen.read(file, options)
        if links and content.table is None:
            raise file.error("the file holds text but no links. Give the file of links in its place.", 1)
        if not links and content.text is None:
            raise file.error(
                f"the file holds links ({chosen.name}) but no text. Give the text here, and the links to "
                "read_links().",
                1,
            )
        return Parsed(file, chosen, content, options, format is not None)

    @property
    def frame(self) -> Frame:
        return own_frame(self.file, self.format, self.content)[0]

    def fit(self, frame: Frame | None = None) -> Content:
        """The links, zero-based and source first, for each pair of a frame, or of the file's own."""
        content = self.content
        if frame is None:
            frame, places = own_frame(self.file, self.format, content)
        else:
            places = locate(self.file, self.format, content, frame, self.options.partial)
        text = content.text or frame.text
        lengths = text and (text[0].lengths, text[1].lengths)
        if lengths and not content.text:
            lengths = lengths[0][places], lengths[1][places]
        table, reading = settle(Evidence(self.file, self.format, content, self.options, lengths, self.named))
        swapped = reading.swapped
        if content.text and frame.text and content.text is not frame.text:
            theirs = frame.text[0].take(places), frame.text[1].take(places)
            if is_swapped(self.file, self.format, content, theirs, frame.name):
                notify(
                    f"{self.file.path} has its two sides the other way round, so its links were transposed."
                )
                table, swapped = Reading(0, True).apply(table), not swapped
        notes = {
            int(places[k]): each for k, each in (turned(content.notes) if swapped else content.notes).items()
        }
        table = self._spread(table, places, frame.n_pairs)
        return replace(content, text=frame.text, table=table, notes=notes, ids=frame.ids)

    def _spread(self, table: LinkTable, places: Ints, n_pairs: int) -> LinkTable:
        if np.array_equal(places, np.arange(n_pairs)):
            return table
        order = np.full(n_pairs, table.n_pairs)
        order[places] = np.arange(table.n_pairs)
        table = table.padded(table.n_pairs + 1).take(order)
        unlisted = n_pairs - len(places)
        if self.format.missing != "empty":
            if unlisted and not self.options.partial:
                notify(
                    f"{self.file.path} has nothing for {counted(unlisted, 'pair')}, which are left absent."
                )
            return table
        end = int(places.max(initial=-1)) + 1
        stops = self.options.partial or n_pairs - end > max(UNLISTED_TAIL, n_pairs // 10)
        if stops and not self.options.partial:
            notify(f"{self.file.path} ends at pair {end:,} of {n_pairs:,}; the later pairs are left absent.")
        if empty := unlisted - stops * (n_pairs - end):
            notify(f"{self.file.path} has no lines for {counted(empty, 'pair')}, read as having no links.")
        status = np.where(stops & (np.arange(n_pairs) >= end), Status.ABSENT.code, Status.DONE.code)
        return replace(table, status=status.astype(np.int8))


def frame_of(corpus: Corpus | Layer) -> Frame:
    """A corpus as the pairs that links are read against."""
    ids = corpus.metadata.get("id") if isinstance(corpus, Corpus) else None
    names = None if ids is None else list(map(str, ids))
    return Frame(len(corpus), "the text", names, (corpus.source, corpus.target))


def to_corpus(content: Content, layer: str) -> Corpus:
    """A corpus from text, with its links, if there are any, as a layer."""
    corpus = Corpus(*content.sides)
    if content.scheme:
        corpus.scheme = content.scheme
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


def read_text(
    path: PathLike, target: PathLike | None, format: str | None, encoding: str, options: Options
) -> Content:
    """The text of one file or two, with any links in it made zero-based and source first."""
    if target is not None:
        if format is not None and registry.named(format).text:
            raise InputError(
                f"a {format} file holds both sides; give one file, or leave out {option('format', format)}"
            )
        return parallel.read(File(path, encoding), File(target, encoding), null_first=format == "talp")
    parsed = Parsed.open(
        path, "fast-align" if format == "pharaoh" else format, encoding, options, links=False
    )
    return parsed.content if parsed.content.table is None else parsed.fit()


def read(
    path: PathLike,
    target: PathLike | None = None,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    layer: str = "gold",
    base: int | None = None,
    first: Side | None = None,
    columns: Mapping[str, str] | None = None,
    tokens: Sequence[PathLike] = (),
) -> Corpus:
    """Read parallel text from two files, or from one that holds both sides. Any file may be gzipped.

    >>> corpus = read("news.zh", "news.en")  # doctest: +SKIP

    `format` is needed only where the file does not make it plain. If the file holds links too, they become
    the layer named `layer`, and `base` and `first` describe them as in `read_links`. `columns` names a
    table's columns, as in `{"source": "German"}`, and `tokens` the two token tables of a Scripture Burrito.
    """
    options = Options(base=base, first=first, columns=columns or {}, tokens=tuple(map(Path, tokens)))
    return to_corpus(read_text(path, target, format, encoding, options), layer)


def read_links(
    path: PathLike,
    corpus: Corpus,
    *,
    format: str | None = None,
    base: int | None = None,
    first: Side | None = None,
    partial: bool = False,
    encoding: str = "utf-8",
    columns: Mapping[str, str] | None = None,
    tokens: Sequence[PathLike] = (),
) -> Layer:
    """Read links for a corpus, and check them against its text.

    >>> corpus["gold"] = read_links("news.gold", corpus, base=1)  # doctest: +SKIP

    `base` is the index of the first token, 0 or 1. Left out, it is found from the text, and a file that
    both fit is refused. `first="target"` reads links that give the target's index first. With `partial`,
    the file may cover only the first pairs, and the others are absent from the layer.
    """
    if not isinstance(corpus, Corpus | Layer):
        raise TypeError(f"read_links takes the corpus that read() returned, not {type(corpus).__name__}")
    options = Options(
        base=base, first=first, partial=partial, columns=columns or {}, tokens=tuple(map(Path, tokens))
    )
    content = Parsed.open(path, format, encoding, options, links=True).fit(frame_of(corpus))
    return Layer(corpus.source, corpus.target, content.table, notes=content.notes)
