"""alignwidget align"""

import gc
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from alignwidget.aligners.word_lists import read_word_list
from alignwidget.core.destinations import check_destinations
from alignwidget.core.errors import InputError, notify
from alignwidget.core.files import PROJECT_SUFFIX, as_path
from alignwidget.core.progress import quiet as without_bars
from alignwidget.formats import read, read_links, write, write_links
from alignwidget.formats.messages import flags

from .file_options import BASE, FILE, SIDE

HEURISTIC = click.Choice(["intersection", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"])
OUTPUT = click.option(
    "-o",
    "--output",
    type=FILE,
    default="-",
    metavar="OUT",
    help="Where to write.  [default: standard output]",
)


@click.command("align")
@click.argument("text", type=FILE)
@click.argument("target", type=FILE, required=False)
@OUTPUT
@click.option(
    "--model",
    type=click.Choice(["statistical", "neural"]),
    help="Neural needs the extra of that name.  [default: statistical]",
)
@click.option(
    "--optimize",
    type=click.Choice(["f0.5", "f1", "work"]),
    help="The score to aim at. No gold is needed.  [default: f0.5]",
)
@click.option("--precision", type=float, help="Keep links of at least this expected precision, such as 0.95.")
@click.option("--threshold", type=float, help="Keep links of at least this probability.")
@click.option(
    "--work-weight", type=float, help="What a wrong link costs, a missing one being 1.  [default: 2]"
)
@click.option("--scores", is_flag=True, help="Write each link's probability too.")
@click.option("--learn-from", type=FILE, metavar="GOLD", help="Reviewed links for the first pairs of TEXT.")
@click.option("--gold-base", type=BASE, metavar="0|1", help="The index of GOLD's first token.")
@click.option("--gold-first", type=SIDE, help="Whose index GOLD gives first.")
@click.option("--extra", type=FILE, multiple=True, help="More text to train on, in one file with both sides.")
@click.option(
    "--extra-files",
    type=FILE,
    multiple=True,
    nargs=2,
    metavar="SOURCE TARGET",
    help="The same, in two files.",
)
@click.option("--word-list", type=FILE, help="Known translations: source, a tab, target.")
@click.option(
    "--method",
    type=click.Choice(["default", "ibm1", "ibm2", "hmm", "fertility", "classic"]),
    help="The statistical method. Classic trains both directions apart, then intersects.",
)
@click.option(
    "--direction",
    type=click.Choice(["both", "forward", "reverse"]),
    help="Forward gives each target token at most one link.  [default: both]",
)
@click.option("--symmetrize", type=HEURISTIC, help="Combine the directions by a heuristic.")
@click.option(
    "--agreement/--no-agreement",
    default=None,
    help="Whether the directions train each other.  [default: when both are used]",
)
@click.option("--save-model", type=FILE, help="Save the model and the options of this run.")
@click.option("--load-model", type=FILE, help="Align with a saved model, without training.")
@click.option("--train-further", is_flag=True, help="First add TEXT to the loaded model.")
@click.option("--save-scorer", type=FILE, help="Save what was learned from GOLD, for other corpora.")
@click.option("--load-scorer", "scorer", type=FILE, help="Use what was learned on another corpus.")
@click.option("--encoder", metavar="NAME|FOLDER", help="Where the neural model finds its encoder.")
@click.option(
    "--shape", type=click.Choice(["general", "groups", "one-to-many"]), help="The shape of the links."
)
@click.option("--threads", type=click.IntRange(1), help="The links do not depend on it.  [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--tokenize", nargs=2, metavar="LANG LANG", help="Tokenise raw text, as `convert` does.")
@click.option(
    "--write-text",
    type=FILE,
    nargs=2,
    metavar="SOURCE TARGET",
    help="Also write the tokens that were aligned.",
)
@click.option("--encoding", default="utf-8", show_default=True, help="Of the files that are read.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def command(
    text: Path,
    target: Path | None,
    output: Path,
    scores: bool,
    learn_from: Path | None,
    gold_base: int | None,
    gold_first: Any,
    extra: tuple[Path, ...],
    extra_files: tuple[tuple[Path, Path], ...],
    word_list: Path | None,
    tokenize: tuple[str, str] | None,
    write_text: tuple[Path, Path] | None,
    encoding: str,
    quiet: bool,
    **options: Any,
) -> None:
    """Align parallel text and write the links.

    TEXT alone has `source ||| target` or two tab-separated columns on each line. With TARGET, it is the
    source. The output is Pharaoh: zero-based, source first, line N for pair N. If OUT ends in .alignwidget,
    it is a new project file, for `alignwidget review`.
    """
    click.get_current_context().with_resource(without_bars(quiet))
    project = output.suffix == PROJECT_SUFFIX
    if project and as_path(output).exists():
        raise InputError("this project exists, and may hold work. Choose another name.", output)
    more = [*((path,) for path in extra), *extra_files]
    inputs = [text, target, learn_from, word_list, *(path for files in more for path in files)]
    check_destinations([output, *(write_text or ()), options["save_model"], options["save_scorer"]], inputs)
    check_destinations([output, *(write_text or ())], [options["load_model"], options["scorer"]])
    how: dict[str, Any] = {"encoding": encoding}
    if tokenize:
        how["tokenize"] = [None if language == "-" else language for language in tokenize]
    with flags():
        corpus = read(text, target, **how)
        options["extra"] = [read(*files, **how) for files in more]
    if learn_from:
        with flags("gold-"):
            options["learn_from"] = read_links(
                learn_from, corpus, base=gold_base, first=gold_first, partial=True, encoding=encoding
            )

    # Importing Numba makes many objects that live to the end. Searching them for garbage, now and at
    # exit, would take a tenth of a short run.
    gc.disable()
    try:
        from alignwidget.aligners.pipeline import prealign
    finally:
        gc.freeze()
        gc.enable()

    words = read_word_list(word_list, encoding) if word_list else None
    layer = prealign(corpus, word_list=words, **options)
    if write_text:
        write(corpus, *write_text)
    elif tokenize and not project:
        notify("the links count the new tokens, not those of TEXT. --write-text SOURCE TARGET writes them.")
    if project:
        corpus.scheme = replace(corpus.scheme, shape=layer.info.get("shape", corpus.scheme.shape))
        corpus["prealignment"] = layer
        corpus.save(output)
    else:
        # The candidates are most of the memory, and Pharaoh has no place for not-translated marks.
        layer = layer.replace(table=layer.table.where(layer.table.is_word), candidates=None)
        write_links(layer, output, format="pharaoh", scores=scores)
