from hypothesis import given
from hypothesis import strategies as st
from teaching_samples import made_corpus

import alignwidget as aw
from alignwidget.teaching import Lesson, Work
from alignwidget.teaching.sitting import Sitting
from alignwidget.widgets.lesson_view import view

LESSON = Lesson.from_corpus(made_corpus(3), "", start_from="prealignment")
ACTIONS = st.lists(
    st.sampled_from(["onward", "submit", "submit", "retry", "results", "hand_in", "resume", -1, 0, 1, 2, 3]),
    max_size=25,
)


@given(st.sampled_from(["practice", "test"]), ACTIONS)
def test_no_order_of_buttons_shows_gold_early_changes_a_first_try_or_loses_time(mode, actions):
    lesson = LESSON.replace(mode=mode)
    sitting, spent = Sitting(lesson, Work.begin(lesson, "")).begin("Trainee").onward(), 0
    for step, action in enumerate(actions):
        if sitting.phase == "work":
            draft, spent = sitting.draft(sitting.task.pair), spent + 1
            sitting = sitting.keep(sitting.start.toggle(step % 4, 0), (draft.seconds if draft else 0) + 1)
        before = sitting.work
        if action == "resume":
            sitting = sitting.resume(Work.from_json(before.to_json(), lesson))
        else:
            sitting = sitting.open(action) if isinstance(action, int) else getattr(sitting, action)()
        work = sitting.work
        assert work.seconds == spent
        if sitting.gold is not None:
            assert sitting.task.pair in work.first_tries
            assert mode == "practice" or work.handed_in
        if mode == "practice" or before.handed_in:
            assert before.first_tries.items() <= work.first_tries.items()
        assert not (work.handed_in and sitting.phase == "work")


def test_feedback_points_out_only_the_types_that_differ_from_gold():
    corpus = aw.Corpus(["a b"], ["x y"], scheme="ldc-arabic")
    corpus["gold"] = [corpus[0].replace(links="0-0 1-1", types={(0, 0): "COR", (1, 1): "INC"})]
    lesson = Lesson.from_corpus(corpus, "")
    sitting = Sitting(lesson, Work.begin(lesson, "")).begin("Trainee").onward()
    sitting = sitting.keep(corpus[0].replace(links="0-0 1-1"), 1).submit()
    assert view(sitting)["feedback"]["labels"] == [{"cell": (1, 1), "wanted": "INC"}]
