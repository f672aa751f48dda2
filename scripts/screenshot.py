"""Remake the README's picture from a real JupyterLab: python scripts/screenshot.py"""

import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests" / "browser"))

from editing import EditorView  # noqa: E402
from lab import Lab, chromium  # noqa: E402

CELL = """import alignwidget as aw
corpus = aw.datasets.demo("zh")
corpus.save("demo.alignwidget", keep_open=True)
review = aw.review(corpus, start_from="prealignment", gold="gold", learn=False)
# A pair of middling length in which both the aligner and the annotator made mistakes.
scores = corpus.scores().query("10 <= source_length <= 15").pivot(index="pair", columns="layer", values="f1")
review.pair = scores.query("annotator < 1").prealignment.idxmin()
review"""

with tempfile.TemporaryDirectory() as folder, chromium() as browser, Lab(browser, folder) as lab:
    notebook = lab.open([CELL], width=1400, height=1000)
    editor = EditorView(notebook.page)
    notebook.page.locator(".aw-review .vega-embed :is(svg, canvas)").first.wait_for()
    notebook.page.mouse.move(*editor.point(3, 4))
    notebook.page.wait_for_timeout(2000)
    notebook.screenshot(ROOT / "docs" / "images" / "review.png", ".aw-review")
