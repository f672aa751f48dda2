from pathlib import Path

import pytest
from lab import Lab, chromium, new_page
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Lab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def lab(server):
    """A running JupyterLab. The notebooks that a test opens are closed after it."""
    yield server
    server.close_notebooks()


@pytest.fixture
def page(browser):
    outside_requests = []
    page = new_page(browser, outside_requests)
    yield page
    page.context.close()
    assert outside_requests == []
