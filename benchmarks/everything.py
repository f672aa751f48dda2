"""Time the public functions, commands and screens at 200, 20,000 and 200,000 pairs, with peak memory.

    python benchmarks/everything.py [--sizes N ...] [WORD ...]

The text is NTREX Arabic-English news, on which nothing was tuned. It is repeated to size, and each copy
renames a few of its words so that the vocabulary keeps growing. The aligner's links, with noise, stand in
for gold and annotators: the times are real, and scores would mean nothing. Screens are timed on their Python
side; benchmarks/browser.py times them in Chromium. Give words to run only the rows that hold one. Needs fork.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import chdir
from functools import partial
from pathlib import Path

import analysis_speed
import numpy as np
import pandas as pd
import psutil

import alignwidget as aw
from alignwidget.core.text import Text

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "ntrex-ar-en"
FORMATS = ["pharaoh", "tsv", "giza", "naacl", "ldc", "burrito", "csv"]
COMMANDS = [
    "--help",
    "align text.txt -o out.txt",
    "score prealignment.txt gold.txt --base 0 --gold-base 0",
    "convert gold.txt out.naacl --text text.txt --base 0",
    "merge a.alignwidget b.alignwidget -o out.alignwidget",
]


def grown(text, size, rng):
    text = text.take(np.arange(size) % len(text))
    copy = np.repeat(np.arange(size) // 2_000, text.lengths)
    rare = np.bincount(text.ids)[text.ids] <= copy.max() + 1
    keys = np.where(rare & (rng.random(len(copy)) < 0.1), copy, 0) * len(text.vocabulary) + text.ids
    ids, keys = pd.factorize(keys)
    words = [f"{n or ''}{text.vocabulary[k]}" for n, k in (divmod(key, len(text.vocabulary)) for key in keys)]
    return Text(words, ids.astype(np.int32), text.offsets)


def prepare(size):
    news, rng = aw.read(DATA / "raw.src", DATA / "raw.tgt"), np.random.default_rng(0)
    aw.write(aw.Corpus(grown(news.source, size, rng), grown(news.target, size, rng)), "text.txt")
    corpus = analysis_speed.with_layers(aw.read("text.txt"))
    for name in ("a", "b"):
        corpus.save(f"{name}.alignwidget")
    for name in ("prealignment", "gold"):
        aw.write_links(corpus[name], f"{name}.txt")


def opened(screen):
    """What a page asks for when it first shows a screen."""
    editor = getattr(screen, "editor", screen)
    editor._handle_custom_msg({"type": "sync", "client": "", "batch": 0, "requests": []}, [])
    screen._handle_custom_msg({"type": "hello", "marks": 40}, [])
    return screen


def edit_and_undo(corpus):
    corpus["annotator"][7] = corpus["annotator"][7].toggle(0, 0)
    corpus.undo("annotator")


def jobs(corpus):
    ours, gold, half = corpus["prealignment"], corpus["gold"], np.arange(len(corpus)) < 100
    yield "read", partial(aw.read, "text.txt")
    yield "read_links", partial(aw.read_links, "gold.txt", corpus, base=0)
    yield "write", partial(aw.write, corpus, "out.txt")
    for name in FORMATS:
        yield (
            f"write_links: {name}",
            partial(aw.write_links, ours, f"{name}.out", format=name, reshape="drop"),
        )
        yield f"read_links: {name}", partial(aw.read_links, f"{name}.out", corpus, format=name)
    yield "formats.to_frame", partial(aw.formats.to_frame, corpus)
    yield "formats.links_to_frame", partial(aw.formats.links_to_frame, gold)
    yield "formats.shapes", partial(aw.formats.shapes, gold)
    yield "prealign", partial(aw.prealign, corpus, progress=False)
    if len(corpus) <= 200:
        yield (
            "prealign: learn from 100",
            partial(aw.prealign, corpus, learn_from=gold.only(half), progress=False),
        )
    yield (
        "aligners.symmetrize",
        partial(aw.aligners.symmetrize, ours.table, gold.table, "grow-diag-final-and"),
    )
    yield "score", partial(aw.score, ours, gold)
    yield "score: coarse", partial(aw.score, ours, gold, coarse=True)
    yield "corpus.scores", corpus.scores
    yield "corpus: slice and join", lambda: corpus[::2] + corpus[1::2]
    yield "save", partial(corpus.save, "copy.alignwidget")
    yield "open", partial(aw.open, "a.alignwidget")
    yield "edit and undo, stored", partial(edit_and_undo, corpus)
    yield "screen: Editor", lambda: opened(aw.Editor(corpus, start_from="prealignment"))
    yield (
        "screen: review",
        lambda: opened(aw.review(corpus, start_from="prealignment", gold="gold", learn=False)),
    )
    yield "screen: explore", lambda: opened(aw.explore(corpus, corpus.scores()))
    yield "views.paired_chart", lambda: aw.views.paired_chart(corpus, start_from="prealignment", gold="gold")
    yield (
        "teaching.Lesson.from_corpus",
        partial(
            aw.teaching.Lesson.from_corpus,
            corpus,
            "Lesson",
            pairs=range(20),
            start_from="prealignment",
            planted=5,
        ),
    )
    yield "teaching.assign", partial(aw.teaching.assign, corpus, list("ABCD"), files=20)
    for name, job in analysis_speed.jobs(corpus):
        if "scipy" not in name:
            yield f"analysis: {name}", job
    for command in COMMANDS:
        line = [sys.executable, "-m", "alignwidget", *command.split()]
        yield (
            f"alignwidget {command.split()[0]}",
            partial(subprocess.run, line, check=True, capture_output=True),
        )


def measure(job):
    """Seconds, and the peak megabytes of a forked process that does the job; NaN if it fails."""
    start = time.perf_counter()
    if not (child := os.fork()):
        try:
            job()
        except Exception:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    seconds = np.nan if status else time.perf_counter() - start
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 20_000, 200_000])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            measure(partial(prepare, size))
            chosen = [
                (name, job)
                for name, job in jobs(aw.open("a.alignwidget"))
                if not options.words or any(word in name for word in options.words)
            ]
            print(f"{size:,} pairs: {psutil.Process().memory_info().rss / 1e6:,.0f} MB before any job")
            for name, job in chosen:
                seconds, megabytes = measure(job)
                rows.setdefault(name, {}).update({f"{size:,}: s": seconds, f"{size:,}: MB": round(megabytes)})
                print(f"  {name}: {seconds:.2f} s, {megabytes:,.0f} MB", file=sys.stderr, flush=True)
    table = pd.DataFrame.from_dict(rows, orient="index")
    print(table.round(2).to_string())


if __name__ == "__main__":
    main()
