"""How quickly the review screen answers, in JupyterLab and Chromium.

    python benchmarks/browser.py [--pairs 20000] [--repeats 30]

The corpus is the Tsinghua gold set, repeated, with a simulated prealignment and annotator, in a project
file. Each time runs in the page, from a key press to the end of the frame that shows its result. The key
is pressed as a frame begins, so that an edit's own frame includes no wait for the screen. Needs ../shared.
"""

import sys
import tempfile
import time
from pathlib import Path

import click
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "tests"), str(ROOT / "tests" / "browser")]

from lab import Lab, chromium  # noqa: E402
from reviewing import ReviewView  # noqa: E402
from scored_corpora import with_noisy_layers  # noqa: E402

import alignwidget as aw  # noqa: E402

SIDE = 150

# Presses a key, and gives for each named probe the milliseconds until a frame has shown a new value of it.
TIMED_KEY = """async (root, [key, names]) => {
  const stage = root.querySelector(".aw-stage");
  const open = () => [...root.querySelectorAll(".aw-side .mark-rect.role-mark > path")]
    .map(path => path.__data__.datum).filter(row => row.open && row.pair !== null);
  const probes = {
    matrix: () => root.querySelectorAll("[data-linked]").length,
    pair: () => stage.dataset.pair,
    // Only Python knows the scores, so Python has the edit by the time that they change.
    charts: () => open().map(row => [row.precision_after, row.recall_after]).join(),
  };
  const frame = () => new Promise(requestAnimationFrame);
  const painted = () => new Promise(resolve => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(0);
  });
  const waiting = new Map(names.map(name => [name, probes[name]()])), times = {};
  await frame();
  const start = performance.now();
  stage.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  await null;
  while (waiting.size) {
    const changed = [...waiting].filter(([name, before]) => probes[name]() !== before);
    await painted();
    for (const [name] of changed) {
      times[name] = performance.now() - start;
      waiting.delete(name);
    }
    if (performance.now() - start > 20000) throw new Error(`no change in ${[...waiting.keys()]}`);
    if (waiting.size) await frame();
  }
  return times;
}"""


def write_project(path, pairs):
    """Pair 0 has 150 tokens a side, and the others are real."""
    stem = ROOT.parent / "shared" / "data" / "tsinghua-zh-en" / "test"
    real = aw.read(f"{stem}.src", f"{stem}.tgt")
    real["gold"] = aw.read_links(f"{stem}.gold", real, base=0)
    long = aw.Corpus(
        *([[word for k in range(20) for word in text[k]][:SIDE]] for text in (real.source, real.target))
    )
    long["gold"] = [long[0].replace(links=[(k, k) for k in range(SIDE)])]
    with_noisy_layers(long + real[np.arange(pairs - 1) % len(real)]).save(path)


def measure(screen, key, names, repeats):
    runs = []
    for _ in range(repeats + 3):
        runs.append(screen.root.evaluate(TIMED_KEY, [key, names]))
        screen.page.wait_for_timeout(250)  # a quick annotator's pace
    return [[run[name] for run in runs[3:]] for name in names]


@click.command(help=__doc__)
@click.option("--pairs", default=20_000, show_default=True)
@click.option("--repeats", default=30, show_default=True)
def main(pairs, repeats):
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, Lab(browser, folder) as lab:
        write_project(Path(folder, "work.alignwidget"), pairs)
        cells = [
            "import alignwidget as aw\ncorpus = aw.open('../work.alignwidget')",
            "review = aw.review(corpus, start_from='prealignment', gold='gold')\nreview.pair = 0\nreview",
        ]
        notebook = lab.open(cells, run=False, height=1000)
        notebook.run_cells(0)
        started = time.perf_counter()
        notebook.run_cells(1)
        notebook.page.wait_for_selector(".aw-stage")
        editor_ready = time.perf_counter() - started
        notebook.page.wait_for_selector(".aw-side .mark-symbol.role-mark path")
        charts_ready = time.perf_counter() - started
        print(f"{pairs:,} pairs; first editor after {editor_ready:.1f} s, charts after {charts_ready:.1f} s")
        screen = ReviewView(notebook.page)
        screen.editor.click(2, 7)
        notebook.page.wait_for_timeout(1000)

        drawn, charted = measure(screen, " ", ["matrix", "charts"], repeats)
        (opened,) = measure(screen, "]", ["pair"], repeats)
        (usual,) = measure(screen, " ", ["charts"], repeats)
        rows = {
            f"edit drawn, {SIDE} x {SIDE}": (drawn, 16),
            f"Python and both charts, {SIDE} x {SIDE}": (charted, 100),
            "Python and both charts, usual pair": (usual, 100),
            "next pair drawn": (opened, 50),
        }
        print(f"{'milliseconds':<38}{'median':>8}{'90th':>8}{'target':>8}")
        for name, (times, target) in rows.items():
            print(f"{name:<38}{np.median(times):>8.1f}{np.percentile(times, 90):>8.1f}{target:>8}")


if __name__ == "__main__":
    main()
