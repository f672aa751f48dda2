from editing import EditorView
from playwright.sync_api import expect

SETUP = """
import alignwidget as aw
corpus = aw.Corpus(["a b", "c d"], ["w x", "y z"])
corpus["prealignment"] = [pair.replace(links="0-0 1-0", status="proposed") for pair in corpus]
plan = aw.teaching.assign(corpus, ["A"], files=2, readings=1).start()
aw.Editor(corpus, **plan.settings("A"))
"""


def test_work_in_the_editor_reaches_the_study_with_its_condition_and_time(lab):
    notebook = lab.open([SETUP])
    page, stage = notebook.page, EditorView(notebook.page).stage
    (offered,) = notebook.eval("plan.pairs('A', prealigned=True)")
    for pair in notebook.eval("plan.pairs('A')"):
        expect(stage).to_have_attribute("data-pair", str(pair))
        expect(page.locator(".aw-marks [data-linked]")).to_have_count(2 * (pair == offered))
        stage.focus()
        for key in ["Shift+X"] * (pair == offered) + ["ArrowRight", "Space", "f"]:
            page.keyboard.press(key, delay=100)
    notebook.expect("corpus['A'].has_status('done').all()", True)
    notebook.run("rows = aw.teaching.TimingStudy.from_corpus(corpus).timings.sort_values('prealigned')")
    columns = "rows[['prealigned', 'cleared', 'offered', 'removed', 'added']].astype(int).to_numpy()"
    assert notebook.eval(columns) == [[0, 0, 0, 0, 1], [1, 1, 2, 2, 1]]
    assert notebook.eval("(rows['seconds'] > 0.1).all()")
