"""Environments built from binder/ alone, in the steps that repo2docker takes, though with no container."""

import os
import shutil
import sys
from pathlib import Path

import psutil
import pytest
from environments import ROOT, run, uv
from trainee import like_binder, stop_download_and_resume

from alignwidget.teaching import Lesson

pytestmark = [
    pytest.mark.install,
    pytest.mark.skipif(sys.platform == "win32", reason="Binder runs postBuild as a Unix script"),
]

# What repo2docker 2026.4 has installed for Python 3.12 before it reads requirements.txt.
BASE = [
    "jupyterlab==4.4.9",
    "notebook==7.4.7",
    "jupyter_server==2.17.0",
    "ipywidgets==8.1.7",
    "ipykernel==7.0.1",
]


def build(repository, prefix):
    version = (repository / "binder" / "runtime.txt").read_text().strip().removeprefix("python-")
    uv("venv", "--python", version, "--no-project", prefix)
    python = str(prefix / "bin" / "python")
    install = ("pip", "install", "--python", python)
    uv(*install, *BASE, cwd=repository)
    uv(*install, "-r", "binder/requirements.txt", cwd=repository)
    (script := repository / "binder" / "postBuild").chmod(0o755)
    run(
        script, cwd=repository, env=os.environ | {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    )
    return python, uv("pip", "freeze", "--python", python).splitlines()


def published_lesson(folder):
    run(sys.executable, "-m", "alignwidget", "lesson", "publish", "zh", folder, "--repo", "trainer/lesson")
    return "lesson.ipynb"


def this_project(folder):
    for name in ("alignwidget", "binder", "examples"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return "examples/onboarding.ipynb"


@pytest.mark.parametrize("write", [published_lesson, this_project])
def test_a_trainee_can_work_on_binder_in_under_1_gb_with_no_model(write, browser, tmp_path, monkeypatch):
    notebook = write(tmp_path / "first")
    python, packages = build(tmp_path / "first", tmp_path / "env")
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    assert "jupyterlab==4.4.9" in packages
    # Without these nothing can fetch or run a neural model.
    assert not [each for each in packages if each.startswith(("torch", "transformers", "huggingface"))]
    disk = sum(path.stat().st_size for path in (tmp_path / "env" / "lib").rglob("*") if path.is_file())

    def watch(lab):
        server = psutil.Process(lab.process.pid)
        memory = sum(each.memory_info().rss for each in (server, *server.children(recursive=True)))
        print(f"server and kernel: {memory / 1e6:.0f} MB of memory; packages: {disk / 1e6:.0f} MB on disk")
        assert memory < 1e9

    monkeypatch.setenv("PATH", f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}")
    servers = [like_binder(browser, tmp_path / name, python) for name in ("first", "second")]
    stop_download_and_resume(Lesson.shipped("zh"), servers, notebook, tmp_path, watch)
