"""What closed screens leave in the page.

JupyterLab's own listeners come and go by the hundred, so only those of our scripts are counted.
"""

import pytest
from lab import until
from playwright.sync_api import expect

from alignwidget.widgets.base import bundle

SETUP = """import alignwidget as aw, altair as alt, ipywidgets
corpus = aw.datasets.demo("zh")
box = ipywidgets.VBox()
box"""

# How to make a screen, and what it shows when it is whole.
SCREENS = {
    "editor": ("aw.AlignmentWidget(aw.Alignment('a b', 'c'))", ".aw-editor .aw-grid"),
    "review": ("aw.review(corpus[:], gold='gold')", ".aw-review:has(.aw-grid):has(svg.marks)"),
    "explore": (
        "aw.explore(corpus, aw.analysis.word_pairs(corpus, 'prealignment'))",
        ".aw-explore:has(.aw-grid)",
    ),
    "chart": (
        "aw.widgets.ChartWidget(alt.Chart(alt.Data(values=[{'x': 1}])).mark_point().encode(x='x:Q'))",
        ".aw-chart svg.marks",
    ),
    "lesson": ("aw.widgets.LessonScreen(aw.teaching.Lesson.shipped('zh'))", ".aw-lesson.aw-live"),
}


class Page:
    """Opens and closes one kind of screen, and asks the browser what it still holds."""

    def __init__(self, lab, screen):
        self.make, whole = SCREENS[screen]
        self.notebook = lab.open([SETUP, f"screen = {self.make}\nscreen"], run=False)
        self.notebook.run_cells(0)
        self.tab = self.notebook.page
        self.shown = self.tab.locator(whole)
        self.devtools = self.tab.context.new_cdp_session(self.tab)
        self.tab.evaluate("window.seen = []")

    def open(self, count):
        self.notebook.run(f"box.children = [{self.make} for _ in range({count})]")
        self.see(count)

    def see(self, count):
        expect(self.shown).to_have_count(count)
        self.tab.evaluate(
            "() => { for (const root of document.querySelectorAll('.aw')) seen.push(new WeakRef(root)); }"
        )

    def close(self):
        self.notebook.run("old, box.children = box.children, []\nfor w in old: w.close()")
        expect(self.shown).to_have_count(0)

    def cycle(self, rounds, count):
        for _ in range(rounds):
            self.open(count)
            self.close()

    def roots(self):
        self.devtools.send("HeapProfiler.collectGarbage")
        return self.tab.evaluate("seen.filter(root => root.deref()).length")

    def heap(self):
        self.devtools.send("HeapProfiler.collectGarbage")
        return self.devtools.send("Runtime.getHeapUsage")["usedSize"]

    def nodes(self):
        self.devtools.send("HeapProfiler.collectGarbage")
        return self.devtools.send("Memory.getDOMCounters")["nodes"]

    def listeners(self):
        """The kinds of event that our scripts, which all run from blobs, listen for anywhere in the page."""
        devtools, urls = self.tab.context.new_cdp_session(self.tab), {}
        devtools.on("Debugger.scriptParsed", lambda script: urls.update({script["scriptId"]: script["url"]}))
        devtools.send("Debugger.enable")
        found = []
        for name in ("window", "document"):
            target = devtools.send("Runtime.evaluate", {"expression": name})["result"]["objectId"]
            reply = devtools.send("DOMDebugger.getEventListeners", {"objectId": target, "depth": -1})
            found += reply["listeners"]
        devtools.detach()
        return [each["type"] for each in found if urls.get(each["scriptId"], "").startswith("blob:")]

    def expect_nothing(self):
        until(lambda: not self.listeners(), 30)
        until(lambda: self.roots() <= 1, 30)  # Vega holds on to the last mark that it drew


@pytest.mark.parametrize("screen", SCREENS)
def test_closed_screens_leave_no_listeners_or_elements(lab, screen):
    page = Page(lab, screen)
    page.open(3)
    assert page.listeners()
    assert page.roots() >= 3
    page.close()
    page.cycle(2, 3)
    page.expect_nothing()


def test_running_a_cell_again_frees_the_view_of_a_screen_that_stays_open(lab):
    page = Page(lab, "review")
    for _ in range(5):
        page.notebook.run_cells(1)
        page.see(1)
    assert page.listeners()
    page.notebook.command("notebook:clear-all-cell-outputs")
    page.expect_nothing()


def test_ten_closed_review_screens_leave_no_detached_elements(lab):
    page = Page(lab, "review")
    page.cycle(2, 1)
    nodes = page.nodes()
    page.cycle(10, 1)
    page.expect_nothing()
    until(lambda: page.nodes() - nodes < 20 * 10, 30)


def test_two_hundred_closed_editors_leave_no_listeners_elements_or_scripts(lab):
    page = Page(lab, "editor")
    page.cycle(1, 20)
    heap, nodes = page.heap(), page.nodes()
    page.cycle(10, 20)
    until(lambda: page.roots() == 0, 30)
    until(lambda: page.nodes() - nodes < 1000, 30)
    # JupyterLab keeps a record of every closed widget. It is well under the size of one script.
    assert (page.heap() - heap) / 200 < len(bundle("editor.js"))
    assert page.listeners() == []
