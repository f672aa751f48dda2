"""The analyses in a real notebook."""

import pytest
from editing import EditorView
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SETUP = """
import alignwidget as aw
from alignwidget import analysis
corpus = aw.Corpus(["a b"] * 3, ["x y z", "x y z", "x y x"])
corpus["gold"] = [pair.replace(links="0-0") for pair in corpus]
corpus["ours"] = [pair.replace(links=links) for pair, links in zip(corpus, ["0-0", "0-1", "0-2"])]
"""


def test_a_bar_in_a_panel_of_a_chart_opens_its_own_link(lab):
    notebook = lab.open([SETUP, "screen = aw.explore(corpus, analysis.error_kinds(corpus)); screen"])
    editor = EditorView(notebook.page)
    for kind, pair, target in (("near miss", 1, 1), ("wrong copy", 2, 2)):
        notebook.page.locator(f'.mark-rect path[aria-label*="outcome: wrong"][aria-label*="{kind}"]').click()
        editor.expect_pair(pair)
        notebook.expect("screen.places[['pair', 'source_index', 'target_index']].values", [[pair, 0, target]])
    assert not notebook.errors and not notebook.outside_requests


def test_tokens_and_rulings_stay_text_in_figures_and_cases(lab):
    tokens = ["$", "5", "<img/src=x/onerror=alert(1)>", "$", r"\(x\)"]
    text = "<b>from $5 to $6</b>"
    notebook = lab.open(
        [
            f"import alignwidget as aw\ncorpus = aw.Corpus([{tokens}], [{tokens}])",
            f"corpus['gold'] = [corpus[0].replace(links='0-0', comment={text!r})]; corpus['gold'][0]",
            f"aw.analysis.pin(corpus, 0, layer='gold', title={text!r}, ruling={text!r}, tags={text!r})",
            "from IPython.display import HTML; HTML('$x$')",  # shows that MathJax has had its turn
        ]
    )
    outputs = notebook.page.locator(".jp-OutputArea-output")
    expect(outputs.nth(2).locator("mjx-container")).to_have_count(1, timeout=60_000)
    for output in (outputs.nth(0), outputs.nth(1)):
        expect(output.locator("svg text")).to_have_text(tokens * 2)
        expect(output).to_contain_text(text)
        expect(output.locator("mjx-container, img")).to_have_count(0)
