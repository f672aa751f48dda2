import numpy as np
import pytest
from drawn_corpora import corpus_of, rows
from scipy import stats

import alignwidget as aw
from alignwidget import analysis


def coin_flips(**right):
    """One gold link in each pair, which each layer finds where its flags say, and else gets wrong."""
    n = len(next(iter(right.values())))
    layers = {name: ["0-0" if flag else "0-1" for flag in flags] for name, flags in right.items()}
    return corpus_of(["a ||| x y"] * n, gold=["0-0"] * n, **layers)


@pytest.mark.parametrize("options", [{}, {"coarse": True}, {"possible": False}, {"work_weight": 3}])
def test_values_are_those_of_score(options):
    corpus = aw.datasets.demo("ar")
    for row in analysis.compare(corpus, ["second", "third"], samples=200, **options).itertuples():
        assert row.value == pytest.approx(
            getattr(aw.score(corpus[row.layer], corpus["gold"], **options), row.metric)
        )
        assert row.low <= row.value <= row.high


def test_the_interval_of_a_proportion_is_the_binomial_one_and_repeats_with_its_seed():
    corpus = coin_flips(ours=[True] * 320 + [False] * 80)
    row = analysis.compare(corpus, samples=4000).iloc[0]
    assert (row.low, row.high) == pytest.approx(
        np.array(stats.binom.interval(0.95, 400, 0.8)) / 400, abs=0.004
    )
    assert rows(analysis.compare(corpus), "low", "high") == rows(analysis.compare(corpus), "low", "high")
    assert set(row.pairs[:80]) == set(range(320, 400))


def test_p_is_that_of_the_exact_sign_test_and_holm_scales_it():
    first, second = [1] * 15 + [0] * 5 + [1] * 60, [0] * 15 + [1] * 5 + [1] * 60
    found = analysis.significance(coin_flips(A=first, B=second, C=first), metric="f1", samples=10_000)
    assert rows(found, "first", "second") == [("A", "B"), ("A", "C"), ("B", "C")]
    assert list(found.difference) == pytest.approx([0.125, 0, -0.125])
    assert found.p[0] == pytest.approx(stats.binomtest(15, 20).pvalue, abs=0.006)
    assert (found.p[1], found.p_holm[1]) == (1, 1)
    assert found.p_holm[0] == found.p_holm[2] == pytest.approx(3 * found.p.min())


def test_layers_are_compared_on_the_pairs_that_all_have():
    corpus = coin_flips(A=[1, 0], B=[1, 1])
    corpus["B"][1] = None
    with pytest.warns(aw.Notice, match="the 1 pairs.*'A' has 2, 'B' has 1"):
        found = analysis.compare(corpus)
    assert list(found[found.metric == "f1"].value) == [1, 1]


def test_differences_put_the_largest_gap_first_and_leave_out_ties():
    text = ["a b ||| x y"] * 3
    corpus = corpus_of(text, gold=["0-0 1-1"] * 3, A=["0-0", "0-0 1-1", "0-0"], B=["0-0 1-1", "0-1", "1-1"])
    assert rows(analysis.differences(corpus), "pair", "difference", "layer") == [
        (1, -3, "B"),
        (0, 1, "A"),
    ]


@pytest.mark.parametrize(
    "options", [{"samples": 0}, {"confidence": 95}, {"metric": "bleu"}, {"work_weight": -1}]
)
def test_a_senseless_option_is_refused(options):
    with pytest.raises(aw.InputError, match=next(iter(options))):
        analysis.significance(coin_flips(A=[1], B=[0]), **options)


def test_one_pair_gives_no_interval():
    found = analysis.compare(coin_flips(ours=[True]))
    assert found.value.notna().all() and found[["low", "high"]].isna().all(axis=None)


def test_a_misspelt_option_and_a_layer_in_the_corpus_s_place_are_named():
    corpus = coin_flips(A=[1], B=[0])
    with pytest.raises(TypeError, match=r"compare\(\).*'sample'"):
        analysis.compare(corpus, sample=10)
    with pytest.raises(TypeError, match="corpus first"):
        analysis.compare(corpus["A"], corpus["gold"])
