"""An Excel workbook with named columns, through openpyxl."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

from alignwidget.core.errors import InputError, notify
from alignwidget.core.progress import progress

from . import limits, tabular
from .content import Content, Files, Format, Options
from .disk import File
from .messages import quote

_MAX_CELL, _MAX_ROWS, _MAX_COLUMNS = 32_767, 1_048_576, 200


def _sheets(file: File, *, values: bool) -> Iterator[tuple[str, Iterator[tuple[Any, ...]]]]:
    from zipfile import ZipFile

    import openpyxl

    if sum(part.file_size for part in ZipFile(BytesIO(file.raw)).infolist()) > limits.MAX_DOCUMENT_BYTES:
        limit = f"{limits.MAX_DOCUMENT_BYTES >> 20} MiB unpacked"
        raise file.error(f"the workbook is too large: the limit is {limit}. Save it as CSV.")
    for sheet in openpyxl.load_workbook(BytesIO(file.raw), read_only=True, data_only=values).worksheets:
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
        yield sheet.title, (row[:_MAX_COLUMNS] for row in islice(sheet.iter_rows(), _MAX_ROWS))


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).removesuffix(" 00:00:00" if hasattr(value, "year") else "")


def _table(file: File, options: Options) -> tuple[tabular.Row, list[tabular.Row]]:
    first: list[str] = []
    for title, rows in _sheets(file, values=False):
        top = [[_shown(cell.value) for cell in row] for row in islice(rows, tabular.TITLE_ROWS)]
        first = first or next(filter(any, top), [])
        if header := tabular.find_header(enumerate(top, 1), options.columns):
            return header, _body(file, title, header, options)
    raise tabular.no_header(file, first)


def _body(file: File, title: str, header: tabular.Row, options: Options) -> list[tabular.Row]:
    sheets = dict(_sheets(file, values=False))
    if len(sheets) > 1:
        notify(f"{file.path} has {len(sheets)} sheets; only {title!r} was read.")
    found = tabular.positions(header[1], options.columns)
    checked = {*found["source"], *found["target"], *found["links"]}
    body, formulas = {}, set()
    for number, row in islice(enumerate(progress(sheets[title], "Reading", unit="rows"), 1), header[0], None):
        if row:
            body[number] = [_text(file, cell, number, k in checked) for k, cell in enumerate(row)]
            formulas |= {(number, k) for k, cell in enumerate(row) if cell.data_type == "f"}
    if formulas:  # a second reading gives the results that the spreadsheet stored
        for number, row in enumerate(dict(_sheets(file, values=True))[title], 1):
            for k, cell in enumerate(row):
                if (number, k) in formulas:
                    if cell.value is None and k in checked:
                        cause = f"the formula {quote(body[number][k])} has no stored result"
                        raise file.error(f"{cause}. Format the cell as text, or paste its value.", number)
                    body[number][k] = _text(file, cell, number, k in checked)
    return list(body.items())


def _text(file: File, cell: Any, number: int, checked: bool) -> str:
    if checked and cell.data_type in ("d", "e") and cell.value is not None:
        what = "a date" if cell.data_type == "d" else "an error"
        cause = f"the spreadsheet made {what}, {quote(_shown(cell.value))}, of cell {cell.coordinate}"
        raise file.error(f"{cause}. Format the column as text, and retype it.", number)
    return _shown(cell.value)


@contextmanager
def _opening(file: File) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and other parts that we skip
            yield
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged workbook
        raise file.error(
            f"this is not a sound .xlsx workbook ({error}). Save it again, as .xlsx or CSV."
        ) from None


def first_sheet(file: File) -> list[tabular.Row]:
    with _opening(file):
        _, rows = next(_sheets(file, values=True))
        return [(number, [_shown(cell.value) for cell in row]) for number, row in enumerate(rows, 1)]


def read(file: File, options: Options) -> Content:
    with _opening(file):
        header, rows = _table(file, options)
    return tabular.read_rows(file, header, rows, options)


def write(content: Content, path: Path, options: Options) -> Files:
    import openpyxl

    rows = list(tabular.write_rows(content, options))
    if len(rows) > _MAX_ROWS:
        raise InputError(f"a sheet holds only {_MAX_ROWS:,} rows. Write CSV.", path)
    for number, row in enumerate(rows, 1):
        for value in row:
            if isinstance(value, str) and (
                len(value) > _MAX_CELL or openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.search(value)
            ):
                cause = f"{quote(value)} has a control character, or more than {_MAX_CELL:,} characters"
                raise InputError(f"{cause}, which a cell cannot hold. Write CSV.", path, number)
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("pairs")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        made = openpyxl.cell.WriteOnlyCell(sheet, value)
        if isinstance(value, str):  # text, also when it starts with =, and also after someone edits it
            made.data_type, made.number_format = "s", "@"
        return made

    for row in progress(rows, "Writing", unit="rows"):
        sheet.append(list(map(cell, row)))
    workbook.save(buffer := BytesIO())
    return {path: buffer.getvalue()}


FORMAT = Format(
    name="xlsx",
    summary="a workbook of pairs with named columns",
    read=read,
    write=write,
    recognise=lambda file: file.raw[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    suffixes=(".xlsx",),
    text=True,
    keeps=tabular.KEEPS,
    fixed=False,
)
