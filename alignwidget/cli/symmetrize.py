"""alignwidget symmetrize"""

from pathlib import Path
from typing import Any

import click

from alignwidget.core.destinations import check_destinations
from alignwidget.formats.content import Content, Options
from alignwidget.formats.messages import flags
from alignwidget.formats.registry import for_output
from alignwidget.formats.writing import write_content

from .align import HEURISTIC, OUTPUT
from .file_options import BASE, FILE, FORMAT, SIDE, Inputs, input_options, notes_on_success


@click.command("symmetrize")
@click.argument("forward", type=FILE)
@click.argument("reverse", type=FILE)
@OUTPUT
@click.option("--method", type=HEURISTIC, default="grow-diag-final-and", show_default=True)
@click.option("--format", type=FORMAT, metavar="NAME", help="Of both files; see convert --help.")
@click.option("--base", type=BASE, metavar="0|1", help="The index of the first token in both files.")
@click.option("--first", type=SIDE, help="Whose index comes first in FORWARD.")
@click.option("--reverse-first", type=SIDE, help="Whose index comes first in REVERSE.")
@input_options
def command(
    forward: Path,
    reverse: Path,
    output: Path,
    method: Any,
    format: str | None,
    base: int | None,
    first: str | None,
    reverse_first: str | None,
    **shared: Any,
) -> None:
    """Combine the two directions of any aligner, as Moses does, and write Pharaoh links.

    fast_align and eflomal write the source first in both directions. GIZA++ does not: give
    --reverse-first target for its second file.
    """
    from alignwidget.aligners.heuristics import combine

    inputs = Inputs(**shared)
    check_destinations([output], [forward, reverse, inputs.text, inputs.target])
    with notes_on_success():
        frame, tables = inputs.frame, []
        for path, side, flag in (forward, first, "first"), (reverse, reverse_first, "reverse-first"):
            with flags(first=flag):
                parsed = inputs.links(path, format, base=base, first=side)
                parsed.trusted = True  # aligners write zero-based Pharaoh
                frame = frame or parsed.frame
                tables.append(parsed.fit(frame).links)
        combined = Content(table=combine(tables[0], tables[1], method))
        write_content(combined, for_output(output, "pharaoh", "pharaoh"), output, Options())
