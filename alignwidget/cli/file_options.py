"""The options by which `score` and `convert` describe their files."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import click

from alignwidget.core.progress import working
from alignwidget.formats.content import Content, Frame, Options
from alignwidget.formats.messages import flags
from alignwidget.formats.reading import Parsed, frame_of, read_text
from alignwidget.formats.registry import FORMATS

F = TypeVar("F", bound=Callable[..., Any])
FILE = click.Path(dir_okay=False, path_type=Path)
FORMAT = click.Choice(sorted(FORMATS))
SIDE = click.Choice(["source", "target"])
BASE = click.IntRange(0, 1)


def _columns(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in each for each in given):
        raise click.BadParameter("write ROLE=NAME, as in source=German")
    return dict(each.split("=", 1) for each in given)


def input_options(command: F) -> F:
    """Add the options that make an `Inputs`."""
    options = [
        click.option("--text", type=FILE, help="The sentences, to check the links against."),
        click.option("--target", type=FILE, help="The target sentences, if the text has only the source."),
        click.option("--partial", is_flag=True, help="Accept links for only the first pairs."),
        click.option(
            "--encoding", default="utf-8", metavar="NAME", help="Of the input files.  [default: utf-8]"
        ),
        click.option(
            "--text-format", type=FORMAT, metavar="NAME", help="Of --text, where that is not plain."
        ),
        click.option("--text-encoding", metavar="NAME", help="Of --text and --target, if it is another."),
        click.option(
            "--column",
            "columns",
            multiple=True,
            metavar="ROLE=NAME",
            callback=_columns,
            help="The column of a table that holds source, target, links or id.",
        ),
        click.option(
            "--tokens", type=FILE, nargs=2, metavar="SOURCE TARGET", help="A Burrito's token tables."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@dataclass
class Inputs:
    """What holds for all of a command's input files."""

    text: Path | None
    target: Path | None
    partial: bool
    encoding: str
    text_format: str | None
    text_encoding: str | None
    columns: dict[str, str]
    tokens: tuple[Path, Path] | None
    talp: bool = False

    @property
    def options(self) -> Options:
        return Options(partial=self.partial, columns=self.columns, tokens=self.tokens or ())

    @cached_property
    def sentences(self) -> Content | None:
        """The content of --text."""
        if self.text is None:
            if self.target:
                raise click.UsageError("--target goes with --text, which then has the source sentences.")
            return None
        format = self.text_format or ("talp" if self.talp and self.target else None)
        with flags(format="text-format"):
            return read_text(
                self.text, self.target, format, self.text_encoding or self.encoding, self.options, links=False
            )

    @cached_property
    def frame(self) -> Frame | None:
        return None if self.sentences is None else frame_of(self.sentences, str(self.text))

    def links(self, path: Path, format: str | None, **how: Any) -> Parsed:
        """A file of links, whose `base` and `first` are given in `how`."""
        return Parsed.links(path, format, self.encoding, replace(self.options, frame=self.frame, **how))


@contextmanager
def notes_on_success(what: str = "Working") -> Iterator[None]:
    """Show progress, and hold notices back so that a command which fails gives one message."""
    with warnings.catch_warnings(record=True) as held, working(what):
        yield
    for each in held:
        warnings.showwarning(each.message, each.category, each.filename, each.lineno)
