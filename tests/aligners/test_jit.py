"""A cache that cannot be read or written costs a compilation, and not the run."""

import errno
import runpy

import numba
import pytest
from numba.core.caching import IndexDataCacheFile


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    source = tmp_path / "doubling.py"
    source.write_text("from alignwidget.aligners.jit import kernel\ndouble = kernel(lambda x: 2 * x)\n")
    return lambda: runpy.run_path(str(source), run_name=__name__)["double"]


def test_a_cut_cache_file_is_made_again(load, tmp_path):
    assert load()(2) == 4
    [index] = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert load()(3) == 6
    again = load()
    assert (again(4), again.stats.cache_hits.total()) == (8, 1)


def test_a_full_disk_does_not_stop_the_run(load, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", full)
    assert load()(2) == 4
