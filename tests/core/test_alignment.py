import copy
import json

import pytest
from hypothesis import given
from strategies import alignments, versions

from alignwidget import Alignment, Edit, InputError
from alignwidget.core.tokens import is_empty_category


def test_strings_and_lists_give_the_same_alignment():
    listed = Alignment(["das", "Haus"], ["the", "house"], [(0, 0)], possible=[(1, 1)])
    assert Alignment(" das  Haus ", "the house", links="0-0 1?1") == listed
    assert (listed.links, listed.sure, listed.possible) == ({(0, 0), (1, 1)}, {(0, 0)}, {(1, 1)})


def test_only_ascii_spaces_separate_tokens():
    pair = Alignment("costs 10\u00a0000 yen", "一万\u3000円 です")
    assert (len(pair.source), len(pair.target)) == (3, 2)


@pytest.mark.parametrize("links", ["2-0", "0-2", "0:1", [(-1, 0)], [(0.5, 0)], [(None, None)], [(0, 0, 0)]])
def test_a_bad_link_is_refused(links):
    with pytest.raises(InputError):
        Alignment("a b", "c d", links)


def test_nothing_can_be_changed_in_place():
    pair = Alignment("a", "b", "0-0")
    with pytest.raises(AttributeError):
        pair.links = frozenset()
    with pytest.raises(TypeError):
        pair.marks[0, 0] = None


def test_equality_ignores_status_and_probability_but_not_types():
    pair = Alignment("a", "b", "0-0")
    assert {pair} == {pair.replace(status="proposed", probabilities={(0, 0): 0.5})}
    assert pair != pair.replace(types={(0, 0): "INC"})


def test_linking_a_token_ends_its_being_not_translated():
    pair = Alignment("a b", "c", not_translated=[(0, None)])
    assert pair.unreviewed == ((1, None), (None, 0))
    assert pair.toggle(0, 0).not_translated == set()


@given(versions())
def test_an_edit_survives_json_and_leads_from_one_state_to_the_other(states):
    before, after = states
    edit = Edit.from_json(json.loads(json.dumps(Edit.between(before, after).to_json())))
    assert before.apply(edit) == after
    assert not Edit.between(before.apply(edit).apply(edit), after)


@given(alignments())
def test_repr_copy_and_double_transpose_give_the_alignment_back(pair):
    assert copy.deepcopy(pair) == pair.transpose().transpose() == pair
    plain = pair.replace(
        links={c: m._replace(possible=m.possible and None not in c) for c, m in pair.marks.items()}
    )
    assert eval(repr(plain)) == plain


def test_traces_are_empty_categories_and_emphasis_is_not():
    assert all(map(is_empty_category, ["*", "*T*-1", "*pro*", "*-2", "*0*"]))
    assert not any(map(is_empty_category, ["*really*", "0", "**", "a*"]))
