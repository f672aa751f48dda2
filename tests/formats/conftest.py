import gzip
import warnings

import pytest
from click.testing import CliRunner

from alignwidget import Notice
from alignwidget.cli import main


@pytest.fixture(autouse=True)
def only_expected_notices(request):
    """A test that does not expect a notice, or filter it, fails on one."""
    with warnings.catch_warnings():
        if not request.node.get_closest_marker("filterwarnings"):
            warnings.simplefilter("error", Notice)
        yield


@pytest.fixture
def file(tmp_path, monkeypatch):
    """Makes a file in an empty working folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def make(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return name

    return make


@pytest.fixture
def samples(shared):
    return shared / "samples"


@pytest.fixture
def run(file):
    """Runs a command, which may fail but not crash."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
