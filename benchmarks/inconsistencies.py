"""Plant 50 changes in real gold, and count how many the inconsistency finder puts in its top 100.

    python benchmarks/inconsistencies.py [SET/SPLIT ...]

A change unlinks a word, moves its links one token along, widens them by one token, or attaches the word to
its neighbour. It is found if a row names a token at either end of a changed link. The gold's own
inconsistencies compete for the rows. Last, with nothing planted, a real annotator's rows are checked against
what two others did.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from statistics import mean

import alignwidget as aw

SETS = ["tsinghua-zh-en/test", "ldc-sample-ar-en/test", "hansards-en-fr/test"]
PLANTED, TOP = 50, 100
WHERE = {"in like contexts": [(-1, 0), (0, 1)], "same word": [(0,)], "anywhere": None}


def oriented(alignment, side):
    return alignment.transpose() if side else alignment


def sites(gold, contexts):
    """The linked tokens with two twins: the same words in one of the contexts, linked to the same words."""
    keys = {}
    for side in (0, 1):
        for number, pair in enumerate(oriented(each, side) for each in gold):
            words = ["", *(word.lower() for word in pair.source), ""]
            for i in sorted({i for i, _ in pair.links}):
                linked = tuple(pair.target[j].lower() for own, j in sorted(pair.links) if own == i)
                keys[number, side, i] = [
                    (side, c, linked, *(words[i + 1 + k] for k in c)) for c in contexts or ()
                ]
    counts = Counter(key for each in keys.values() for key in each)
    return [site for site, each in keys.items() if contexts is None or any(counts[key] > 2 for key in each)]


def changed(pair, i, rng):
    own, step = {link for link in pair.links if link[0] == i}, rng.choice([-1, 1])
    moved = {(i, j + step) for _, j in own if 0 <= j + step < len(pair.target)}
    new = rng.choice([set(), moved, own | moved, {(i, j) for k, j in pair.links if k == i + step}])
    return pair.replace(
        links={link: pair.marks[link] for link in pair.links - own} | dict(pair.replace(links=new).marks)
    )


def names(row, links):
    return any(row.source_index == i or row.target_index == j for i, j in links)


def trial(corpus, candidates, seed):
    """How many of the planted changes, at most one in a pair, are found."""
    rng, planted = random.Random(seed), {}
    corpus["planted"] = corpus["gold"]
    for number, side, i in rng.sample(candidates, len(candidates)):
        if number not in planted and len(planted) < PLANTED:
            before = corpus["gold"][number]
            after = oriented(changed(oriented(before, side), i, rng), side)
            if difference := before.links ^ after.links:
                corpus["planted"][number], planted[number] = after, difference
    assert len(planted) == PLANTED
    rows = aw.analysis.inconsistencies(corpus, "planted", top=TOP)
    return len({row.pair for row in rows.itertuples() if names(row, planted.get(row.pair, ()))})


def confirmed(stem):
    """How many of one real annotator's top rows name a token that the two others both link otherwise."""
    corpus = aw.read(f"{stem}.src", f"{stem}.tgt")
    for name in "ABC":
        corpus[name] = aw.read_links(f"{stem}.{name}.gold", corpus, base=0)
    odd = [
        (a.links - b.links - c.links) | (b.links & c.links) - a.links
        for a, b, c in zip(*(corpus[name] for name in "ABC"), strict=True)
    ]
    rows = aw.analysis.inconsistencies(corpus, "A", top=TOP)
    found = sum(names(row, odd[row.pair]) for row in rows.itertuples())
    tokens = sum(len({link[side] for link in links}) for links in odd for side in (0, 1))
    return found, tokens / (len(corpus.source.ids) + len(corpus.target.ids))


def load(stem):
    corpus = aw.read(f"{stem}.src", f"{stem}.tgt")
    corpus["gold"] = aw.read_links(f"{stem}.gold", corpus, base=0)
    return corpus


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "data")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    print(f"Found of {PLANTED} in the top {TOP}: mean (least to most) over {options.seeds} seeds")
    for name in options.sets:
        corpus, cells = load(options.data / name), []
        for where, contexts in WHERE.items():
            candidates = sites(corpus["gold"], contexts)
            found = [trial(corpus, candidates, seed) for seed in range(options.seeds)]
            cells.append(f"{where} {mean(found):.1f} ({min(found)} to {max(found)})")
        print(f"{name:24}", "; ".join(cells))
    found, chance = confirmed(options.data / "msr-rte-en-en-3annot" / "test")
    print(f"RTE, annotator A: B and C both differ in {found} of {TOP} rows, and on {chance:.1%} of tokens")


if __name__ == "__main__":
    main()
