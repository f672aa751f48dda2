"""The package as users get it: it installs, runs, and does what the manual and the examples say."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from commands import use_the_demo
from environments import ROOT, install, run, uv, without_node

pytestmark = pytest.mark.install

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The source package, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--out-dir", folder, cwd=ROOT, env=without_node(folder / "no-node"))
    return {"wheel": str(next(folder.glob("*.whl"))), "source": str(next(folder.glob("*.tar.gz")))}


@pytest.fixture(scope="module")
def python(built, tmp_path_factory):
    return install(tmp_path_factory.mktemp("wheel") / "env", built["wheel"])


@pytest.mark.parametrize("way", ["wheel", "source", "git", "lowest"])
def test_an_install_aligns_and_runs_the_quick_start(way, built, python, page, tmp_path):
    if way == "git":
        python = install(tmp_path / "env", f"git+{ROOT.as_uri()}")
    elif way == "lowest":
        # By way of pyproject.toml, so that our own requirements count as direct ones.
        python = install(
            tmp_path / "env", f"--requirements={ROOT / 'pyproject.toml'}", "--resolution=lowest-direct"
        )
        uv("pip", "install", "--python", python, "--no-deps", built["wheel"])
    elif way == "source":
        python = install(tmp_path / "env", built["source"])
    here = {"cwd": tmp_path, "env": without_node(tmp_path / "no-node")}
    assert "torch" not in uv("pip", "list", "--python", python)

    (tmp_path / "text").write_text("red door ||| porte rouge\ndoor ||| porte\nred ||| rouge\n" * 200)
    run(python, "-m", "alignwidget", "align", "text", "-o", "links", **here)
    assert (tmp_path / "links").read_text().splitlines()[:3] == ["0-1 1-0", "0-0", "0-0"]

    use_the_demo(page, tmp_path, python=python, env=here["env"])


@pytest.mark.parametrize(
    "manual", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_code_of_the_manual_runs(manual, python, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(BLOCK.findall(manual.read_text("utf-8"))), "utf-8")
    run(python, "page.py", cwd=tmp_path)


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "examples").glob("*.ipynb")))
def test_an_example_runs_from_a_copy_of_its_folder(name, python, tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    cells = json.loads((folder / name).read_text("utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells), "commit examples without their outputs"
    env = os.environ | {"PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"}
    run(python, "-m", "jupyter", "execute", name, cwd=folder, env=env)
