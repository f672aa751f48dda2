"""The cells of any CSV file or workbook, for tables that are not of sentence pairs."""

from alignwidget.core.files import PathLike

from . import csv_table, xlsx
from .disk import File
from .tabular import Row


def table_rows(path: PathLike, encoding: str = "utf-8") -> list[Row]:
    """The rows that are not empty, each as its line and its cells. Of a workbook, the first sheet."""
    file = File(path, encoding)
    if xlsx.FORMAT.recognise(file):
        rows = xlsx.first_sheet(file)
    else:  # the delimiter that is on most lines; a comma may be a decimal one, so it comes last
        rows = list(
            csv_table.rows(file, max("\t;,", key=lambda mark: sum(mark in line for line in file.head)))
        )
    return [(line, cells) for line, cells in rows if any(map(str.strip, cells))]
