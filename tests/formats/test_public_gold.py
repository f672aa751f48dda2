"""Downloads, from a server on this machine."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import alignwidget as aw


@pytest.fixture
def server(monkeypatch):
    """Serves the bytes in its `files`, and lists what was asked for."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            data = self.server.files.get(self.path[1:])
            self.send_response(404 if data is None else 200)
            self.end_headers()
            self.wfile.write(data or b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "maker"), [("tsinghua-zh-en", "Maosong Sun"), ("hansards-en-fr", "Franz Och")]
)
def test_gold_is_downloaded_once_and_credited(shared, server, tmp_path, capsys, name, maker):
    server.files = {path.name: path.read_bytes() for path in (shared / "samples/pharaoh").iterdir()}
    for _ in range(2):
        corpus = aw.datasets.load(name, cache=tmp_path, url=server.url)
    assert len(server.asked) == 2
    assert maker in corpus.documents["credit"]["credit"]
    assert corpus.documents["credit"]["terms"] in capsys.readouterr().err
    copy = shared / "data" / name
    reference = aw.read_links(copy / "test.gold", aw.read(copy / "test.src", copy / "test.tgt"))
    assert [pair.marks for pair in corpus["gold"]] == [pair.marks for pair in reference]


def test_other_bytes_are_refused_and_not_kept(server, tmp_path):
    server.files["zhen.src-tgt"] = b"a ||| b\n"
    with pytest.raises(aw.InputError, match="hash differs"):
        aw.datasets.load("tsinghua-zh-en", cache=tmp_path, url=server.url)
    assert not list(tmp_path.iterdir())


def test_a_failed_download_says_where_the_file_belongs(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNWIDGET_DATA", str(tmp_path))
    with pytest.raises(OSError, match="could not download") as error:
        aw.datasets.load("hansards-en-fr", url=server.url)
    assert str(error.value).endswith(str(tmp_path))


def test_an_unknown_name_lists_the_choices(server):
    with pytest.raises(aw.InputError, match="tsinghua-zh-en, hansards-en-fr"):
        aw.datasets.load("europarl", url=server.url)
