"""`source<TAB>target<TAB>links`, as XL-WA has it: no header and no quoting."""

from pathlib import Path

from alignwidget.core.errors import notify

from . import csv_table, fast_align, pharaoh
from .content import Content, Files, Format, Options
from .disk import File, suffix_of
from .fields import read_fields, write_fields
from .messages import quote
from .sentences import check_writable
from .tabular import ROLES


def recognise(file: File) -> bool:
    bars, tabs = fast_align.evidence(file)
    return tabs > bars or (suffix_of(file.path) == ".tsv" and tabs == bars > 0)


def read(file: File, options: Options) -> Content:
    if csv_table.has_header(file):
        return csv_table.read(file, options)
    as_table = "For more columns, add a header that names source, target and links."
    top = file.line(1).rstrip().lower().split("\t")
    if header := len(top) == 3 and top[2].strip() in ROLES["links"]:
        notify(f"{file.path}, line 1: {quote(file.line(1))} was read as a header, not as a pair.")
    elif len(file.head) > 2 and all(line.partition("\t")[0].isdecimal() for line in file.head):
        raise file.error(
            f"{quote(file.head[0])} starts with a number where the source should be. Remove the column of "
            "ids or, if this file holds one language, give the other language's file too.",
            1,
        )

    seconds = [line.split("\t")[1:] for line in file.head]
    if (
        len(seconds) > 2
        and all(len(rest) == 1 and pharaoh.is_links(rest[0]) for rest in seconds)
        and any(rest[0].strip() for rest in seconds)
    ):
        raise file.error(f"{quote(file.head[0])} has links where the target should be. Add that column.", 1)

    if quoted := csv_table.is_quoted(file):
        notify(
            f"{file.path} has cells in quotation marks, as a spreadsheet saves them; the marks were removed."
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
        if quoted:
            fields = [cell[1:-1].replace('""', '"') if '"' in cell else cell for cell in fields]
        if len(fields) > 2:
            fields[2] = fields[2].strip("\r")
        return fields

    content = read_fields(file, split, int(header))
    if content.table is not None and not content.table.n_links and not options.links:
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
