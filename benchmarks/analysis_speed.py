"""Time the analyses on the 200,000 Hansards training pairs.

    python benchmarks/analysis_speed.py [--pairs N] [--project FILE] [WORD ...]

No gold of this size exists, so the aligner's links stand in for it: the times are real, the scores are not.
The project is made in another process, so the peak memory is that of opening and analysing it. Give words
to run only the rows whose names hold one.
"""

import argparse
import multiprocessing
import re
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import alignwidget as aw

SLICES = ["frequency", "shape", "distance", "jump", "length", "genre", "source_class", "class", "source_word"]


def with_layers(corpus):
    """Add what the jobs need: a prealignment, two noisy copies of it, a genre and a class for each word."""
    corpus["prealignment"] = layer = aw.prealign(corpus)
    every, rng = layer.candidates, np.random.default_rng(0)
    for name in ("gold", "annotator"):
        table = every.where(every.probability + rng.normal(0, 0.2, every.n_links) > 0.4)
        table = table.build(len(corpus), table.pair, table.source, table.target)
        corpus[name] = aw.Layer(corpus.source, corpus.target, table)
    corpus.metadata["genre"] = [f"part {pair * 8 // len(corpus)}" for pair in range(len(corpus))]
    classes = [f"C{k}" for k in range(17)]
    corpus.attributes["class"] = [
        type(t)(classes, t.ids % 17, t.offsets) for t in (corpus.source, corpus.target)
    ]
    return corpus


def prepare(data, pairs, project):
    with_layers(aw.read(data / "train.src.gz", data / "train.tgt.gz")[:pairs]).save(project)


def scipy_bootstrap(corpus):
    """The peer: the same 1,000 samples, for one layer and one score."""
    from scipy.stats import bootstrap

    from alignwidget.core.scores import count

    def aer(predicted, sure, in_sure, in_possible, axis):
        return 1 - (in_sure.sum(axis) + in_possible.sum(axis)) / (predicted.sum(axis) + sure.sum(axis))

    counts = count(corpus["prealignment"], corpus["gold"])[0]
    return bootstrap(counts, aer, paired=True, n_resamples=1000, batch=10, method="percentile")


def jobs(corpus):
    an, both = aw.analysis, ["prealignment", "annotator"]
    search = partial(an.concordance, corpus, "gold")
    yield "concordance: indexing", partial(search, source="house")
    queries = ["wheat", "the", "of the", "prime minister", re.compile(".*ing"), {"class": "C3"}]
    for query in queries:
        yield f"concordance: {query!r}", partial(search, source=query)
    for by in SLICES:
        yield f"slices: {by}", partial(an.slices, corpus, "prealignment", by=by)
    yield "bootstrap: compare, one layer", partial(an.compare, corpus, "prealignment")
    yield "bootstrap: compare, two layers", partial(an.compare, corpus, both)
    yield "bootstrap: scipy.stats.bootstrap", partial(scipy_bootstrap, corpus)
    yield "significance", partial(an.significance, corpus, both)
    yield "differences", partial(an.differences, corpus, both)
    for job in (an.links, an.error_kinds, an.word_pairs, an.thresholds, an.calibration):
        yield job.__name__, partial(job, corpus, "prealignment")
    yield "fates", partial(an.fates, corpus)
    rule = an.Rule("articles", ["a", "an", "the"], side="source", joins_next=True)
    yield "violations", partial(an.violations, corpus, "gold", rules=rule)
    an.add_rule(corpus, rule)
    yield "rule_hints", partial(an.rule_hints, corpus, 7, corpus["gold"][7])
    for job in (aw.agreement, aw.consensus, an.hard_cases):
        yield job.__name__, partial(job, corpus, ["gold", "annotator"])
    yield "inconsistencies", partial(an.inconsistencies, corpus, "gold")


def peak_megabytes():
    import psutil

    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data")
    parser.add_argument("--pairs", type=int, default=200_000)
    parser.add_argument("--project", type=Path, help="keep the prepared project here, and use it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = options.project or Path(scratch) / "speed.alignwidget"
        if not project.exists():
            arguments = (options.data / "hansards-en-fr", options.pairs, project)
            worker = multiprocessing.get_context("spawn").Process(target=prepare, args=arguments)
            worker.start()
            worker.join()
        corpus = aw.open(project)
        print(corpus, f"{'':40}{'seconds':>9}{'CPU':>9}{'peak MB so far':>16}", sep="\n")
        for name, job in jobs(corpus):
            if not options.words or any(word in name for word in options.words):
                wall, cpu = time.perf_counter(), time.process_time()
                job()
                wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
                print(f"{name:40}{wall:9.3f}{cpu:9.3f}{peak_megabytes():16,.0f}", flush=True)


if __name__ == "__main__":
    main()
