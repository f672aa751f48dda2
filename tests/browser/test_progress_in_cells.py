from playwright.sync_api import expect

CELL = """import time
from alignwidget.core.progress import progress, working

try:
    with working("Stages"):
        for _ in progress(range(600), "Steps"):
            time.sleep(0.1)
except KeyboardInterrupt:
    print("stopped")"""


def test_progress_shows_in_the_cell_and_an_interrupt_leaves_no_trace_of_it(lab):
    notebook = lab.open([CELL], run=False)
    notebook.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells'); }")
    output = notebook.page.locator(".jp-Cell-outputArea").first
    expect(output).to_contain_text("/600")
    notebook.command("notebook:interrupt-kernel")
    expect(output).to_have_text("stopped")
    expect(output.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
