"""`alignwidget review` and `alignwidget demo`, as a user runs them."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
import requests
from lab import new_page, until
from playwright.sync_api import expect

import alignwidget as aw

SLOW = 240_000


@contextmanager
def running(folder, *arguments):
    """Yields the address that the command prints. The user's Jupyter settings ask for no token."""
    home = folder / "home"
    home.mkdir(exist_ok=True)
    unsafe = {"ServerApp": {"ip": "localhost", "token": ""}, "IdentityProvider": {"token": ""}}
    (home / "jupyter_server_config.json").write_text(json.dumps(unsafe))
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR")
    command = [sys.executable, "-m", "alignwidget", *arguments, "--no-browser"]
    env = os.environ | dict.fromkeys(places, str(home))
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.strip() for line in process.stdout if "http://" in line)
        finally:
            process.terminate()


@pytest.fixture
def page(browser):
    outside_requests = []
    page = new_page(browser, outside_requests)
    yield page
    page.context.close()
    assert outside_requests == []


def open_editor(page, url):
    page.goto(url)
    expect(page.locator(".aw-save")).to_contain_text("Saved", timeout=SLOW)
    return page.get_by_role("application").first


def test_review_stores_edits_across_a_reload_and_a_restart(page, tmp_path):
    name, layer = "it's $HOME; 100% 的.alignwidget", "\"'); raise SystemExit #<b>"
    aw.datasets.demo("ar").save(tmp_path / name)

    def done():
        return aw.open(tmp_path / name)[layer].has_status("done").sum()

    arguments = ("review", name, "--layer", layer, "--who", "A", "--hide-gold")
    with running(tmp_path, *arguments) as url:
        address = urlsplit(url)
        assert address.hostname == "127.0.0.1"
        assert requests.get(f"http://{address.netloc}/api/kernels", timeout=60).status_code == 403
        assert (
            "/login" in requests.get(url.split("?")[0], timeout=60, allow_redirects=False).headers["Location"]
        )
        for count in (1, 2):
            open_editor(page, url).press("f")
            until(lambda count=count: done() == count)
        assert page.title() == f"{name}: {layer}"
    with running(tmp_path, *arguments) as again:
        assert urlsplit(again).port == address.port
        open_editor(page, again).press("z")
        until(lambda: done() == 1)
    edits = [change for change in aw.open(tmp_path / name).log if change.kind == "do"]
    assert {(change.who, change.gold_visible) for change in edits} == {("A", False)}
    assert edits[0].edit.action == "start"


def test_demo_opens_a_quick_start_that_runs_and_keeps_edits(page, tmp_path):
    with running(tmp_path, "demo", "my demo") as url:
        page.goto(url)
        expect(page.get_by_role("heading", name="alignwidget: quick start")).to_be_visible(timeout=SLOW)
        expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle", timeout=SLOW)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        until((tmp_path / "my demo" / "demo-links.txt").exists, SLOW / 1000)
        page.locator(".jp-WindowedPanel-outer").evaluate("panel => { panel.scrollTop = 700; }")
        page.get_by_role("application").first.press("f")
        until(
            lambda: aw.open(tmp_path / "my demo" / "demo-zh.alignwidget")["annotator"].has_status("done")[23]
        )
