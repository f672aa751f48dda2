"""Clean Python environments, outside the checkout and with no Node."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments, **options):
    return run(sys.executable, "-m", "uv", *arguments, **options)


def without_node(folder):
    """Variables under which `node` and `npm` fail, wherever they are installed."""
    folder.mkdir(exist_ok=True)
    for name in ("node", "npm", "npx"):
        for file, text in ((folder / name, "#!/bin/sh\nexit 127\n"), (folder / f"{name}.bat", "@exit 127\n")):
            file.write_text(text)
            file.chmod(0o755)
    return os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def install(prefix, requirement, *options):
    """Install into a new environment, and return its Python. ALIGNWIDGET_PYTHON picks the version."""
    uv("venv", "--no-project", "--python", os.environ.get("ALIGNWIDGET_PYTHON", sys.executable), prefix)
    python = shutil.which("python", path=prefix / ("Scripts" if os.name == "nt" else "bin"))
    env = without_node(prefix / "no-node")
    uv("pip", "install", "--compile-bytecode", "--python", python, *options, requirement, cwd=prefix, env=env)
    return python
