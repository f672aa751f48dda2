"""The LDC Word Aligner's `.wa` file: a block for each pair, with tokens, word tags and typed groups."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from alignwidget.core.layer import Notes
from alignwidget.core.marks import Cell, Status
from alignwidget.core.scheme import PRESETS
from alignwidget.core.table import NONE, LinkTable

from .content import NULLS, Content, Files, Format, Options
from .disk import File
from .items import EMPTY, BadItem, Item, LinkBuilder, check_labels, grouped, index
from .messages import quote
from .sentences import BATCH, TextBuilder, check_writable

_START = re.compile(r'<sentence +id="([^"]*)"(?: +status="([^"]*)")? *>')
_TOKEN = re.compile(r"^([0-9]+) +([^ \n]+) +:(?: +(.*))?$", re.MULTILINE)
_SIDE = r"(?:0|(?:10000|[1-9][0-9]{0,3})(?: +(?:10000|[1-9][0-9]{0,3}))*+)"
_LINK = re.compile(rf"^(?!0 +<==> +0 )({_SIDE} +<==> +{_SIDE} +// +\w+)(?: +//.*)?$", re.MULTILINE)
_MARKERS = ("<source>", "</source>", "<translation>", "</translation>", "<alignment>", "</alignment>")
_RAW = ("raw_source", "raw_target")
_CHINESE = set(PRESETS["ldc-chinese"].link_types) - {"INC"} | {"NT"}


def group(sources: Sequence[str], targets: Sequence[str], kind: str | None) -> Item:
    """A group from its one-based positions. A side that is empty, or 0, is not translated."""
    left, right = (tuple(index(each, 1) for each in side) or EMPTY for side in (sources, targets))
    if left == right == EMPTY or any(NONE in side and len(side) > 1 for side in (left, right)):
        raise BadItem("has no word, or has 0 among its words. Positions count from 1.")
    return Item(left, right, False, kind)


def _parse(word: str) -> Item:
    sides, _, kind = word.partition("//")
    left, _, right = sides.replace("\0", " ").partition("<==>")
    return group(left.split(), right.split(), kind.strip("\0"))


def statuses(table: LinkTable, rejected: Sequence[int] = ()) -> LinkTable:
    """In these editors a pair with no link at all has not been annotated yet, so it is not done."""
    status = np.where(np.diff(table.offsets) > 0, Status.DONE.code, Status.STARTED.code).astype(np.int8)
    status[list(rejected)] = Status.REJECTED.code
    return replace(table, status=status)


def _blocks(file: File) -> Iterator[tuple[int, list[str]]]:
    """The lines of each pair, without outer spaces, and the number of the first."""
    start, pending = 1, list[str]()
    for _, batch in file.batches():
        lines, done = [line.strip(" \t") for line in batch], 0
        for _ in range(lines.count("</sentence>")):
            end = lines.index("</sentence>", done) + 1
            block, pending, done = pending + lines[done:end], [], end
            blank = next(k for k, line in enumerate(block) if line)
            yield start + blank, block[blank:]
            start += len(block)
        pending += lines[done:]
        if len(pending) > 1_000_000:
            break
    if (first := next((k for k, line in enumerate(pending) if line), None)) is not None:
        cause = f"no </sentence> closes the pair that starts with {quote(pending[first])}"
        raise file.error(f"{cause}. The file may be cut short: copy it again.", start + first)


class _Block:
    """One pair's lines."""

    def __init__(self, file: File, start: int, lines: list[str]) -> None:
        self.file, self.start, self.lines = file, start, lines
        if not (opening := _START.fullmatch(lines[0])):
            raise self.unexpected(0, '<sentence id="1" status="">')
        self.id, self.rejected = opening[1], "rejected" in (opening[2] or "").lower()
        self.marks: list[int] = []
        for marker in _MARKERS:
            try:
                self.marks.append(lines.index(marker, self.marks[-1] if self.marks else 0))
            except ValueError:
                cause = f"the pair {quote(lines[0])} has no line {marker}. Restore it."
                raise file.error(cause, start) from None
        for at in (*range(self.marks[1] + 1, self.marks[2]), *range(self.marks[3] + 1, self.marks[4])):
            if lines[at]:
                raise self.unexpected(at, "<translation> or <alignment>")

    def unexpected(self, at: int, expected: str) -> Exception:
        cause = f"expected {expected}, but found {quote(self.lines[at])}. Correct the line."
        return self.file.error(cause, self.start + at)

    def section(self, number: int) -> range:
        return range(self.marks[2 * number] + 1, self.marks[2 * number + 1])

    def matches(self, number: int, pattern: re.Pattern[str], expected: str) -> list[str]:
        span = self.section(number)
        lines = self.lines[span.start : span.stop]
        found = pattern.findall("\n".join(lines))
        if len(found) != len(lines) - lines.count(""):
            at = next(k for k in span if self.lines[k] and not pattern.fullmatch(self.lines[k]))
            raise self.unexpected(at, expected)
        return found

    def tokens(self, side: int, counting: list[str]) -> tuple[str, Sequence[str]]:
        """The sentence, and each token's tag."""
        found = self.matches(side, _TOKEN, "a token such as '1 word : TAG'")
        numbers, words, tags = zip(*found, strict=True) if found else ((), (), ())
        counting += map(str, range(len(counting) + 1, len(numbers) + 1))
        if list(numbers) != counting[: len(numbers)]:
            k = next(k for k, number in enumerate(numbers) if number != counting[k])
            raise self.unexpected([at for at in self.section(side) if self.lines[at]][k], f"token {k + 1}")
        return " ".join(words), tags

    def links(self) -> str:
        """The groups as items, with NUL for each space inside one."""
        found = self.matches(
            2, _LINK, "a link such as '1 2 <==> 3 // COR // words', with 0 alone for no word"
        )
        return "\n".join(found).replace(" ", "\0").replace("\n", " ")

    def raw(self) -> list[str]:
        for at in range(1, self.marks[0]):
            if self.lines[at][:2] not in ("", "//", "##"):
                raise self.unexpected(at, "a line that starts with // or ##, or <source>")
        return [line[2:].strip(" ") for line in self.lines[1 : self.marks[0]] if line.startswith("##")]

    def comment(self) -> str:
        rest = self.lines[self.marks[-1] + 1 : -1]
        filled = [(k, line) for k, line in enumerate(rest, self.marks[-1] + 1) if line]
        for at, line in filled:
            if _START.fullmatch(line) or not filled[0][1].startswith("Comment:"):
                raise self.unexpected(at, "Comment: or </sentence>")
        return "\n".join(re.sub("^Comment: ?", "", line) for line in rest).strip("\n")


def read(file: File, options: Options) -> Content:
    texts, links = (TextBuilder(file), TextBuilder(file)), LinkBuilder(file, _parse)
    notes: dict[int, Notes] = {}
    ids, lines, rejected, raw, counting = list[str](), list[int](), list[int](), [], list[str]()
    waiting: list[tuple[str, str, str]] = []

    def flush() -> None:
        numbers = lines[len(lines) - len(waiting) :]
        for k, text in enumerate(texts):
            text.add([each[k] for each in waiting], numbers)
        links.add([each[2] for each in waiting], numbers)
        waiting.clear()

    for pair, (start, block_lines) in enumerate(_blocks(file)):
        block = _Block(file, start, block_lines)
        raw.append(block.raw())
        (source, source_tags), (target, target_tags) = block.tokens(0, counting), block.tokens(1, counting)
        tags: dict[Cell, str] = {(i, None): tag for i, tag in enumerate(source_tags) if tag}
        tags |= {(None, j): tag for j, tag in enumerate(target_tags) if tag}
        if (comment := block.comment()) or tags:
            notes[pair] = Notes(tags, comment)
        rejected += [pair] * block.rejected
        ids.append(block.id)
        lines.append(start)
        waiting.append((source, target, block.links()))
        if len(waiting) == BATCH:
            flush()
    flush()

    def place(pair: int, i: int, j: int) -> tuple[int, str]:
        block = next(_Block(file, *each) for each in _blocks(file) if each[0] == lines[pair])
        found = zip([at for at in block.section(2) if block.lines[at]], block.links().split(" "), strict=True)
        at = next(at for at, word in found if i in _parse(word).sources and j in _parse(word).targets)
        return block.start + at, block.lines[at]

    table = statuses(links.build(), rejected)
    metadata = {name: [each[k] if k < len(each) else None for each in raw] for k, name in enumerate(_RAW)}
    metadata = {name: column for name, column in metadata.items() if any(column)}
    if ids != list(map(str, range(1, len(ids) + 1))):
        metadata["id"] = list(ids)
    return Content(
        text=(texts[0].build(), texts[1].build()),
        table=table,
        notes=notes,
        metadata=metadata,
        scheme="ldc-chinese" if _CHINESE & set(table.type_names) else "ldc-arabic",
        lines=lines,
        place=place,
    )


def default_types(content: Content) -> tuple[str, str]:
    """The types of a link and of a not-translated word that have none: the editor needs one on each."""
    chinese = content.scheme == "ldc-chinese" or _CHINESE & set(content.links.type_names)
    return ("SEM", "NT") if chinese else ("COR", "COR")


def _chunks(content: Content) -> Iterator[str]:
    defaults = default_types(content)
    rejected = content.links.has_status(Status.REJECTED)
    raw = [content.metadata[name] for name in _RAW if name in content.metadata]
    for pair, (source, target, groups) in enumerate(zip(*content.sides, grouped(content.links), strict=True)):
        tags, comment, _ = content.notes.get(pair, Notes())
        lines = [f'<sentence id="{pair + 1}" status="{"rejected" if rejected[pair] else ""}">']
        lines += [f"// {' '.join(source)}", f"// {' '.join(target)}"]
        lines += ["## " + str(column[pair] or "").replace("\n", " ") for column in raw]
        lines.append("<source>")
        lines += [f"{i + 1} {word} : {tags.get((i, None), '')}" for i, word in enumerate(source)]
        lines += ["</source>", "<translation>"]
        lines += [f"{j + 1} {word} : {tags.get((None, j), '')}" for j, word in enumerate(target)]
        lines += ["</translation>", "<alignment>"]
        for left, right, _, kind, _ in groups:
            positions = " <==> ".join([" ".join([str(k + 1) for k in side]) or "0" for side in (left, right)])
            words = [" ".join([source[i] for i in left]), " ".join([target[j] for j in right])]
            reminder = " <==> ".join([each or "<not translated>" for each in words])
            lines.append(f"{positions} // {kind or defaults[not (left and right)]} // {reminder} ")
        lines.append("</alignment>")
        lines += [f"Comment: {line}" for line in comment.split("\n") if comment]
        yield "\n".join(lines) + "\n</sentence>\n\n\n"


def write(content: Content, path: Path, options: Options) -> Files:
    check_writable(content.sides, "ldc")
    check_labels(content, "ldc", r"\w+")
    return {path: _chunks(content)}


FORMAT = Format(
    name="ldc",
    summary="the LDC Word Aligner's .wa file",
    read=read,
    write=write,
    recognise=lambda file: any(line.lstrip().startswith('<sentence id="') for line in file.head[:1]),
    suffixes=(".wa",),
    text=True,
    shape="groups",
    keeps=NULLS | {"types", "tags", "comments", "rejected"},
    base=1,
    default_types=default_types,
)
