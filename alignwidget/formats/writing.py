"""From corpora and layers to files."""

from dataclasses import replace
from pathlib import Path

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError, notify
from alignwidget.core.files import PathLike, as_path
from alignwidget.core.layer import Layer
from alignwidget.core.marks import Status
from alignwidget.core.progress import working
from alignwidget.core.table import LinkTable

from . import losses, parallel, registry
from .content import NULLS, Content, Files, Format, Options, Side, content_of, swapped, turned
from .disk import write_files
from .losses import Possible, Reshape
from .messages import option


@working("Writing")
def write_content(
    content: Content,
    format: Format,
    path: Path,
    options: Options,
    *,
    reshape: Reshape | None = None,
    possible: Possible | None = None,
    encoding: str | None = None,
    also: Files | None = None,
) -> None:
    """Write one format, with the files in `also`, and then say what was lost."""
    if format.text and content.text is None:
        raise InputError(
            f"{format.name} needs the text, and the input has none. Give {option('text', 'FILE')}."
        )
    if format.fixed and options.base not in (None, format.base):
        raise InputError(
            f"{format.name} always counts from {format.base}; leave out {option('base', options.base)}"
        )
    if format.base == 1 and options.base == 0:  # index 0 is then a word
        format = replace(format, keeps=format.keeps - NULLS)
    if content.table is None and format.fixed:
        status = Status.ABSENT if "absent" in format.keeps else Status.DONE
        content = replace(content, table=LinkTable.build(content.n_pairs, status=status))
    options = replace(options, scores=options.scores or format.scored)
    message = ""
    if content.table is not None:
        if (options.first or format.first) == "target":
            links_only = replace(content, table=content.table.transpose(), notes=turned(content.notes))
            content = swapped(content) if format.fixed else links_only
        content, message = losses.fit(
            content, format, path, reshape=reshape, possible=possible, scores=options.scores
        )
    files = format.write(content, path, options)
    if clash := {each.resolve() for each in files} & {each.resolve() for each in also or {}}:
        raise InputError("two outputs would be written to this file; give each its own", min(clash))
    # Files beside an output that exists belong to it, and are replaced with it.
    companions = [] if path.exists() else [each for each in files if each != path]
    if str(path) == "-":
        files, companions = {path: files[path]}, []
    write_files(files | (also or {}), encoding or format.encoding, companions)
    if message:
        notify(message)


def text_files(content: Content, path: Path, target: Path, format: str | None) -> Files:
    """The two sides in two files, as they go with links of a format."""
    if path.resolve() == target.resolve():
        raise InputError("source and target need two different files", path)
    return parallel.write(content, (path, target), wrapped=format == "naacl")


@working("Writing")
def write(
    corpus: Corpus,
    path: PathLike,
    target: PathLike | None = None,
    *,
    format: str | None = None,
    layer: str | None = None,
    scores: bool = False,
    reshape: Reshape | None = None,
    possible: Possible | None = None,
    encoding: str | None = None,
) -> None:
    """Write a corpus's text to two files, or to one that holds both sides.

    The format follows the name's ending, and is otherwise `source ||| target`. A format made for links
    as well as text gets those of `layer`, which may be left out if the corpus has only one. The other
    options are those of `write_links`.
    """
    if not isinstance(corpus, Corpus):
        raise TypeError(f"write takes a corpus, not {type(corpus).__name__}; for a layer, use write_links")
    if target is not None:
        if layer is not None or (format is not None and registry.named(format).text):
            raise InputError("two files hold plain text alone; write the links with write_links()")
        write_files(
            text_files(content_of(corpus), as_path(path), as_path(target), format), encoding or "utf-8"
        )
        return
    chosen = registry.for_output(path, format, "fast-align")
    if layer is None and chosen.name != "fast-align" and corpus.layers:
        if len(corpus.layers) > 1:
            raise InputError(f"{chosen.name} holds one layer; choose among {list(corpus.layers)} with layer=")
        layer = corpus.layers[0]
    if layer is None and not (chosen.text or chosen.text_beside):
        raise InputError(
            f"{chosen.name} holds links alone, and this corpus has none; give two files for its text"
        )
    content = content_of(corpus, None if layer is None else corpus[layer])
    options = Options(scores=scores)
    if not (chosen.text or chosen.text_beside):
        notify(f"{chosen.name} holds links alone, so the text is not in {path}.")
    write_content(
        content, chosen, as_path(path), options, reshape=reshape, possible=possible, encoding=encoding
    )


def write_links(
    layer: Layer,
    path: PathLike,
    *,
    format: str | None = None,
    base: int | None = None,
    first: Side | None = None,
    scores: bool = False,
    reshape: Reshape | None = None,
    possible: Possible | None = None,
    encoding: str | None = None,
) -> None:
    """Write a layer: by default as Pharaoh, zero-based and source first. A name ending in `.gz` is packed.

    Whatever the format cannot hold is counted in a notice. If links themselves would change, nothing is
    written until you choose: `possible` makes possible links "sure" or has them "drop", and `reshape`
    will "add" or "drop" links to reach the format's shape. `scores` writes each link's probability.
    """
    if not isinstance(layer, Layer):
        raise TypeError(f'write_links takes a layer, such as corpus["gold"], not {type(layer).__name__}')
    write_content(
        content_of(layer._corpus, layer),
        registry.for_output(path, format, "pharaoh"),
        as_path(path),
        Options(base=base, first=first, scores=scores),
        reshape=reshape,
        possible=possible,
        encoding=encoding,
    )
