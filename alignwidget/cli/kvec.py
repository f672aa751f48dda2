"""alignwidget kvec"""

import csv
import io
from pathlib import Path
from typing import Any

import click

from alignwidget.core.destinations import check_destinations
from alignwidget.formats.csv_table import as_text_cell
from alignwidget.formats.disk import File, write_files

from .align import OUTPUT
from .file_options import FILE


@click.command("kvec")
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@OUTPUT
@click.option("-k", type=int, help="Pieces to cut each document into.  [default: the root of its length]")
@click.option("--band", type=int, nargs=2, metavar="LOW HIGH", help="Word frequencies.  [default: by size]")
@click.option("--min-t", type=float, default=1.65, show_default=True, help="The lowest t-score to keep.")
@click.option("--best-only/--all-pairs", default=True, help="Keep only each word's best partner (default).")
@click.option("--plot", type=FILE, metavar="HTML", help="Also write a dot plot.")
@click.option("--encoding", default="utf-8", metavar="NAME", help="Of the input files.  [default: utf-8]")
def command(
    source: Path, target: Path, output: Path, plot: Path | None, encoding: str, **options: Any
) -> None:
    """Find a lexicon in two tokenised documents that have no sentence alignment.

    The output is tab-separated, best pairs first, and `align --word-list` reads it.
    """
    from alignwidget.aligners.documents import kvec

    check_destinations([output, plot], [source, target])
    found = kvec(File(source, encoding).text(), File(target, encoding).text(), **options)
    table = io.StringIO()
    rows = found.lexicon.round(3).itertuples(index=False)
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerows([found.lexicon.columns, *(map(as_text_cell, row) for row in rows)])
    if plot:
        from alignwidget.views import dot_plot, save_html

        save_html(dot_plot(found), plot, "K-vec dot plot")
    write_files({output: [table.getvalue()]}, "utf-8")
    click.echo(found.summary(), err=True)
