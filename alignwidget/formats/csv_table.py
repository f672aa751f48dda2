"""CSV with named columns, separated by commas, semicolons or tabs."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from pathlib import Path

from . import limits, tabular
from .content import Content, Files, Format, Options
from .disk import File, suffix_of
from .messages import quote
from .sentences import BATCH

# What a spreadsheet would run as a formula, or turn into a date or another number. An apostrophe before
# it keeps it text, and a cell that already looks guarded gets one more, so that reading can undo it.
_RISKY = re.compile(r"'*(?:\s*[-=+@]|[\t\r]|(?![1-9][0-9]{0,14}$|0$)[0-9.][-0-9.,/:%eE]*+(?<!^\.)$)")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def as_text_cell(cell: object) -> object:
    return "'" + cell if isinstance(cell, str) and _RISKY.match(cell) else cell


def rows(file: File, delimiter: str) -> Iterator[tabular.Row]:
    """Each row, without the apostrophes that keep cells text."""
    for line, cells in raw_rows(file, delimiter):
        yield line, [cell[1:] if cell[:1] == "'" and _RISKY.match(cell) else cell for cell in cells]


def raw_rows(file: File, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    quoted = delimiter != "\t" or is_quoted(file)
    reader = csv.reader(
        (line + "\n" for line in file),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=delimiter != "\t",
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise file.error(
            f"{quote(file.line(line))} is not a row of CSV ({error}). A cell that starts with a quotation "
            "mark must end with one, and each one inside it is doubled.",
            line,
        ) from None


def _cells(line: str, separator: str) -> list[str]:
    return next(
        csv.reader([line[:9_999].replace("\r", " ")], delimiter=separator, skipinitialspace=separator != "\t")
    )


def delimiter(file: File, options: Options) -> str | None:
    """The one under which an early line names both sides."""
    for each in ",;\t":
        if tabular.find_header(((0, _cells(line, each)) for line in file.head), options.columns):
            return each
    return None


def has_header(file: File) -> bool:
    """Whether the first line names both sides."""
    return any(
        tabular.find_header([(0, _cells(line, each))], {}) for line in file.head[:1] for each in ",;\t"
    )


def is_quoted(file: File) -> bool:
    """Whether a spreadsheet has quoted cells of a tab-separated file, where a mark is otherwise a token.

    It has if every mark belongs to a quoted cell that had a reason to be one.
    """
    if b'"' not in file.data:
        return False
    cells = [cell for line in file.head for cell in line.split("\t") if cell.strip("0123456789.")]
    always = all(map(_QUOTED.fullmatch, cells)) and not all(cell.startswith('" ') for cell in cells)
    return all(
        _QUOTED.fullmatch(cell) and (always or '"' in cell[1:-1] or ("," in cell and cell[1] != " "))
        for line in file
        if '"' in line
        for cell in line.split("\t")
        if '"' in cell
    )


def read(file: File, options: Options) -> Content:
    if separator := delimiter(file, options):
        found = rows(file, separator)
        if header := tabular.find_header(found, options.columns):
            return tabular.read_rows(file, header, found, options)
    raise tabular.no_header(file, file.head[:1])


def _chunks(content: Content, options: Options) -> Iterator[str]:
    table = tabular.write_rows(content, options)
    while batch := list(islice(table, BATCH)):
        buffer = StringIO()
        # Every cell is quoted: where the list separator is a semicolon, one in the text would start a cell.
        csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(map(as_text_cell, row) for row in batch)
        yield buffer.getvalue()


def write(content: Content, path: Path, options: Options) -> Files:
    return {path: _chunks(content, options)}


FORMAT = Format(
    name="csv",
    summary="a table of pairs with named columns",
    read=read,
    write=write,
    recognise=lambda file: suffix_of(file.path) == ".csv" or has_header(file),
    suffixes=(".csv",),
    text=True,
    keeps=tabular.KEEPS,
    fixed=False,
    encoding="utf-8-sig",  # without the BOM, Excel takes the file for a legacy code page
)
