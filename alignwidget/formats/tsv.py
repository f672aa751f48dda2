"""`source<TAB>target<TAB>links`, as XL-WA has it: no header and no quoting."""

import re
from pathlib import Path

from alignwidget.core.errors import notify

from . import pharaoh
from .content import Content, Files, Format, Options
from .disk import File, suffix_of
from .fields import read_fields, write_fields
from .messages import option, quote
from .sentences import check_writable

# How a spreadsheet saves a cell that holds a quotation mark or a comma. Tokenised text has a space
# after an opening mark and before a closing one, and doubles none.
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def recognise(file: File) -> bool:
    tabs = sum("\t" in line for line in file.head)
    bars = sum("|||" in line for line in file.head)
    named = suffix_of(file.path) == ".tsv"
    return tabs > 0 and (tabs > bars or (named and tabs == bars)) and not pharaoh.recognise(file)


def _has_header(file: File) -> bool:
    cells = [cell.strip().lower() for cell in file.line(1).rstrip().split("\t")]
    if cells[:2] in (["source", "target"], ["src", "tgt"], ["src", "trg"]):
        return True
    return len(cells) == 3 and cells[2] in ("links", "alignment", "alignments")


def read(file: File, options: Options) -> Content:
    as_table = f"For a table with named columns or quoted cells, give {option('format', 'csv')}."
    header = _has_header(file)
    if header:
        if file.line(1).lower().startswith(("target", "tgt", "trg", "id\t")):
            raise file.error(f"{quote(file.line(1))} is not source, target and links. {as_table}", 1)
        notify(f"{file.path}, line 1: {quote(file.line(1))} was read as a header, not as a pair.")
    elif len(file.head) > 2 and all(line.partition("\t")[0].isdecimal() for line in file.head):
        raise file.error(
            f"{quote(file.head[0])} starts with a number where the source should be. Remove the column of "
            "ids or, if this file holds one language, give the other language's file too.",
            1,
        )

    def split(line: str, number: int) -> list[str]:
        fields = line.split("\t")
        if len(fields) == 1:
            if not line.strip(" "):
                return ["", ""]
            raise file.error(f"expected source<TAB>target, but found no tab in {quote(line)}.", number)
        if len(fields) > 3 and "".join(fields[3:]).strip():
            cause = f"expected source, target and links, but found {len(fields)} columns in {quote(line)}"
            raise file.error(f"{cause}. Remove any tab inside a sentence. {as_table}", number)
        if '""' in line and any('""' in cell[1:-1] and _QUOTED.fullmatch(cell) for cell in fields):
            raise file.error(f"{quote(line)} has a cell that a spreadsheet has quoted. {as_table}", number)
        if len(fields) > 2:
            fields[2] = fields[2].strip("\r")
        return fields

    content = read_fields(file, split, int(header))
    if content.table is not None and not content.table.n_links and suffix_of(file.path) != ".tsv":
        content.table = None  # stray tabs at the ends of lines
    return content


def write(content: Content, path: Path, options: Options) -> Files:
    check_writable(content.sides, "tsv", ["\t"])
    return {path: write_fields(content, "\t", options)}


FORMAT = Format(
    name="tsv",
    summary="source, target and perhaps links, between tabs",
    read=read,
    write=write,
    recognise=recognise,
    suffixes=(".tsv",),
    text=True,
    keeps=pharaoh.FORMAT.keeps,
    fixed=False,
)
