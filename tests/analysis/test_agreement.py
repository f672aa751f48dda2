import math
from collections import Counter
from itertools import combinations

import pytest
from drawn_corpora import corpora, corpus_of, places, rows
from hypothesis import given

import alignwidget as aw
from alignwidget import analysis


def components(links):
    """The groups of some links, by merging sets."""
    found = []
    for i, j in links:
        touching = [group for group in found if i in group[0] or j in group[1]]
        found = [group for group in found if group not in touching]
        found.append(
            tuple(frozenset([k]).union(*(g[side] for g in touching)) for side, k in enumerate((i, j)))
        )
    return found


def dice(a, b):
    return 2 * len(a & b) / (len(a) + len(b))


@pytest.fixture(scope="module")
def msr(shared):
    """The corpus, and each annotator's sure and possible links as read without alignwidget."""
    folder = shared / "data" / "msr-rte-en-en-3annot"
    corpus, plain = aw.read(folder / "test.src", folder / "test.tgt"), {}
    for name in "ABC":
        corpus[name] = aw.read_links(folder / f"test.{name}.gold", corpus)
        lines = (folder / f"test.{name}.gold").read_text().splitlines()
        plain[name] = {
            (pair, *map(int, item.replace("?", "-").split("-"))): "-" in item
            for pair, line in enumerate(lines)
            for item in line.split()
        }
    return corpus, plain


def test_agreement_of_three_real_annotators_matches_a_count_with_sets(msr):
    corpus, plain = msr
    cells = sum(len(pair.source) * len(pair.target) for pair in corpus)
    groups = {}
    for name, links in plain.items():
        by_pair = {}
        for pair, i, j in links:
            by_pair.setdefault(pair, []).append((i, j))
        groups[name] = {(pair, *group) for pair, each in by_pair.items() for group in components(each)}
    table = aw.agreement(corpus, ["A", "B", "C"])
    assert rows(table, "first", "second") == list(combinations("ABC", 2))
    for row in table.itertuples():
        names = row.first, row.second
        a, b = (set(plain[name]) for name in names)
        completed = ({(p, i, j) for p, s, t in groups[name] for i in s for j in t} for name in names)
        observed, p, q = 1 - len(a ^ b) / cells, len(a) / cells, len(b) / cells
        chance = p * q + (1 - p) * (1 - q)
        assert row.f1 == pytest.approx(dice(a, b))
        assert row.sure_f1 == pytest.approx(
            dice(*({k for k, sure in plain[n].items() if sure} for n in names))
        )
        assert row.coarse_f1 == pytest.approx(dice(*(groups[name] for name in names)))
        assert row.completed_f1 == pytest.approx(dice(*completed))
        assert row.kappa == pytest.approx((observed - chance) / (1 - chance))
        assert set(places(row._asdict())) == a ^ b


def test_real_agreement_by_sentence_and_by_type_matches_too(msr):
    corpus, plain = msr
    by_pair = aw.agreement(corpus, ["A", "B"], by="pair").set_index("pair")
    for pair in range(0, 800, 37):
        a, b = ({link for link in plain[name] if link[0] == pair} for name in "AB")
        assert by_pair.f1[pair] == pytest.approx(dice(a, b))
    by_type = aw.agreement(corpus, ["A", "B"], by="type").set_index("type")
    possible = ({link for link, sure in plain[name].items() if not sure} for name in "AB")
    assert by_type.f1["possible"] == pytest.approx(dice(*possible))


def test_real_consensus_matches_a_count_of_votes(msr):
    corpus, plain = msr
    for_sure = Counter(link for links in plain.values() for link, sure in links.items() if sure)
    merged = aw.consensus(corpus, ["A", "B", "C"])
    got = {(k, *link): link in pair.sure for k, pair in enumerate(merged) for link in pair.links}
    assert got == {link: for_sure[link] >= 2 for links in plain.values() for link in links}


@pytest.mark.filterwarnings("ignore:.* no pair that both marked done")
@given(corpora("A", "B"))
def test_agreement_is_symmetric_and_counts_only_pairs_that_both_finished(corpus):
    measures = ["f1", "sure_f1", "coarse_f1", "completed_f1", "kappa"]
    forward, backward = (aw.agreement(corpus, names).iloc[0] for names in (["A", "B"], ["B", "A"]))
    assert list(forward[measures]) == pytest.approx(list(backward[measures]), nan_ok=True)
    done = [(a, b) for a, b in zip(corpus["A"], corpus["B"], strict=True) if a.status == b.status == "done"]
    assert (forward.done, forward.shared_links) == (len(done), sum(len(a.links & b.links) for a, b in done))
    groups = [
        {(k, *each) for k, pair in enumerate(done) for each in components(pair[n].links)} for n in (0, 1)
    ]
    completed = [{(k, i, j) for k, source, target in each for i in source for j in target} for each in groups]
    if any(groups):
        assert (forward.coarse_f1, forward.completed_f1) == pytest.approx((dice(*groups), dice(*completed)))


@pytest.mark.filterwarnings("ignore:No pair is marked done")
@given(corpora("A", "B", "C"))
def test_consensus_follows_the_votes_of_those_who_finished(corpus):
    for pair, merged in enumerate(aw.consensus(corpus, ["A", "B", "C"])):
        done = [corpus[name][pair] for name in "ABC" if corpus[name][pair].status == "done"]
        if len(done) < 2:
            assert merged is None or (merged.status == "rejected" and not merged.marks)
            continue
        assert merged.links == set().union(*(each.links for each in done))
        assert merged.sure == {link for link in merged.links if sum(link in each.sure for each in done) >= 2}
        linked = {token for i, j in merged.links for token in ((i, None), (None, j))}
        marked = Counter(token for each in done for token in each.not_translated)
        assert merged.not_translated == {token for token, n in marked.items() if n >= 2} - linked


def test_the_numbers_of_votes_can_be_set():
    corpus = corpus_of(["a b c ||| x y z"], A=["0-0 1-1 2-2"], B=["0-0 1-1"], C=["0-0"])
    assert aw.consensus(corpus, ["A", "B", "C"], sure=3, possible=2)[0].to_pharaoh() == "0-0 1?1"
    with pytest.raises(aw.InputError, match="sure=4"):
        aw.consensus(corpus, ["A", "B", "C"], sure=4)


def test_consensus_takes_the_commonest_type_and_agreed_tags():
    corpus = corpus_of(["a b ||| x"])
    for name, kind, tags in (
        ("A", "COR", {(0, None): "TYP"}),
        ("B", "INC", {(1, None): "GLU"}),
        ("C", "INC", {(1, None): "GLU"}),
    ):
        corpus[name] = [corpus[0].link(0, 0, type=kind).replace(tags=tags)]
    merged = aw.consensus(corpus, ["A", "B", "C"])[0]
    assert (merged.types, merged.tags, merged.possible) == ({(0, 0): "INC"}, {(1, None): "GLU"}, set())
    assert rows(aw.agreement(corpus, ["A", "B"], by="type"), "type", "f1") == [
        ("sure", 1),
        ("COR", 0),
        ("INC", 0),
    ]


def test_completing_groups_removes_a_disagreement_of_notation():
    corpus = corpus_of(["a b ||| x y"], A=["0-0 0-1 1-1"], B=["0-0 1-0 1-1"])
    row = aw.agreement(corpus, ["A", "B"]).iloc[0]
    assert (row.f1, row.completed_f1, row.coarse_f1) == pytest.approx((2 / 3, 1, 1))
    found = analysis.disputes(corpus, ["A", "B"])
    assert rows(found, "source", "target", "chosen_by", "votes", "of") == [
        ("a", "y", "A", 1, 2),
        ("b", "x", "B", 1, 2),
    ]


def test_agreement_on_no_links_is_undefined():
    row = aw.agreement(corpus_of(["a ||| x"], A=[""], B=[""]), ["A", "B"]).iloc[0]
    assert math.isnan(row.f1) and math.isnan(row.kappa)


@pytest.mark.parametrize("layers", [["A"], "A", ["A", "A"]])
def test_agreement_needs_two_different_layers(layers):
    with pytest.raises(aw.InputError):
        aw.agreement(corpus_of(["a ||| x"], A=[""]), layers)


def test_layers_that_nobody_finished_are_not_passed_over_in_silence():
    corpus = corpus_of(["a ||| x"], A=["0-0"], B=["0-0"])
    corpus["B"][0] = corpus["B"][0].replace(status="started")
    for job in (aw.agreement, aw.consensus):
        with pytest.warns(aw.Notice, match="marked done"):
            job(corpus, ["A", "B"])
