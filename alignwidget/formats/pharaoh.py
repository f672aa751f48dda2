"""Pharaoh: a line of `i-j` for each pair, with every variant that tools write."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from alignwidget.core.table import NONE

from .content import Content, Files, Format, Options
from .disk import File
from .items import BadItem, Item, LinkBuilder, index, link_lines
from .messages import quote
from .sentences import as_lines

NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
_SIDE = r"[0-9]++(?:,[0-9]++)*+|NULL"
ITEM = re.compile(rf"({_SIDE})([-?pPsS])({_SIDE})(?:-([PSps]))?(?:[-:]({NUMBER})(?::{NUMBER})?)?")
_PLAIN = re.compile(r"[0-9]+[-?p][0-9]+")
_SCORE = re.compile(r"[-:](?<=[0-9][-:])([0-9]?\.[0-9]++(?:[eE]-[0-9]++)?)(?=[ \n])")
_ID = re.compile(r" *([^\t ]+) *\t")


def _side(text: str) -> tuple[int, ...]:
    return (NONE,) if text == "NULL" else tuple(map(index, text.split(",")))


def score(text: str) -> float:
    """A link's score, which must fit the 32 bits in which it is kept."""
    if text == ".0":  # SimAlign drops the first character of a score, and links no words that score 0.0
        return 1.0
    if not abs(value := float(text)) < 1e38:
        raise BadItem("has a score that is too large. Correct it.")
    return value


def parse(word: str) -> Item:
    """Read one item, leaving its indices in the base of the file."""
    match = ITEM.fullmatch(word)
    if not match or match[1] == match[3] == "NULL":
        raise BadItem(
            "is not a link. Write 3-4 for a sure link and 3?4 or 3p4 for a possible one, with spaces "
            "between links. If the file is of another format, name it."
        )
    left, sign, right, letter, number = match.groups()
    possible = sign in "?pP" or letter in ("P", "p")
    return Item(_side(left), _side(right), possible, None, math.nan if number is None else score(number))


def _add(builder: LinkBuilder, block: str, lines: int | Sequence[int]) -> None:
    """Where every link has a plain score, the scores are taken off first, so that the items repeat."""
    if "." in block:
        parts = _SCORE.split(block)
        bare, scores = "".join(parts[0::2]), parts[1::2]
        words = bare.split()
        if len(words) == len(scores) and all(map(_PLAIN.fullmatch, set(words))):
            builder.add(bare, lines, np.fromiter(map(score, scores), np.float32))
            return
    builder.add(block, lines)


def is_links(cell: str) -> bool:
    """Whether a string holds links and nothing else."""
    return all(map(ITEM.fullmatch, cell.split()))


def _has_id(line: str) -> bool:
    return (match := _ID.match(line)) is not None and not ITEM.fullmatch(match[1])


def recognise(file: File) -> bool:
    """Most of the first lines hold links alone, so that a faulty line is reported as such."""
    cells = [line.partition("\t")[2] if _has_id(line) else line for line in file.head]
    return 2 * sum(map(is_links, cells)) > len(cells)


def read(file: File, options: Options) -> Content:
    builder = LinkBuilder(file, parse)
    ids: list[str] | None = None
    lines: list[int] | None = None
    if any(map(_has_id, file.head[:2])):  # SimAlign's id<TAB>links
        ids, lines = [], []
        for first, batch in file.batches():
            cells, done = [], len(lines)
            for number, line in enumerate(batch, first):
                name, _, cell = line.partition("\t")
                if not line.strip():
                    continue
                if len(name.split()) != 1 or ITEM.fullmatch(name.strip()):
                    cause = f"{quote(line)} does not start with an id and a tab, as other lines do. Add them."
                    raise file.error(cause, number)
                ids.append(name.strip())
                lines.append(number)
                cells.append(cell)
            _add(builder, "\n".join([*cells, ""]), lines[done:])
    else:
        for first, block in file.blocks():
            _add(builder, block, first)
    content = Content(table=builder.build(), ids=ids, lines=lines)
    content.place = lambda pair, i, j: (n := content.line(pair), builder.find(file.line(n), i, j))
    return content


def speller(base: int, possible: str = "{}?{}") -> Callable[[int, int, bool], str]:
    """Spells a link, with a template for a possible one."""
    return lambda i, j, doubtful: (possible if doubtful else "{}-{}").format(i + base, j + base)


def cells(content: Content, options: Options) -> Iterator[str]:
    """The links of each pair."""
    return link_lines(content.links, speller(options.base or 0), ":" if options.scores else None)


def write(content: Content, path: Path, options: Options) -> Files:
    return {path: as_lines(cells(content, options))}


FORMAT = Format(
    name="pharaoh",
    summary="a line of i-j links for each pair",
    read=read,
    write=write,
    recognise=recognise,
    keeps=frozenset({"possible", "scores"}),
    fixed=False,
)
