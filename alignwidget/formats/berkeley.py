"""The Berkeley aligner: `f-e`, `f-e-P` and `f-e-posterior`, with the foreign (target) index first."""

from pathlib import Path

from alignwidget.core.errors import notify

from . import pharaoh
from .content import Content, Files, Format, Options
from .disk import File, suffix_of
from .items import link_lines
from .messages import counted
from .sentences import as_lines


def read(file: File, options: Options) -> Content:
    content = pharaoh.read(file, options)
    if unlikely := int((content.links.probability < 0.5).sum()):
        notify(f"{file.path} has {counted(unlikely, 'link')} with a posterior below 0.5; all count as links.")
    return content


def write(content: Content, path: Path, options: Options) -> Files:
    spell = pharaoh.speller(options.base or 0, "{}-{}-P")
    return {path: as_lines(link_lines(content.links, spell, "-" if options.scores else None))}


FORMAT = Format(
    name="berkeley",
    summary="zero-based links, the foreign side first",
    read=read,
    write=write,
    recognise=lambda file: suffix_of(file.path) == ".alignsoft",
    suffixes=(".alignsoft",),
    keeps=pharaoh.FORMAT.keeps,
    fixed=False,
    first="target",
)
