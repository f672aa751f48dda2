"""Running a Jupyter server for one user: on loopback, behind a token, until Ctrl+C."""

import os
import secrets
import signal
import tempfile
import warnings
import zlib
from collections.abc import Callable, Mapping
from contextlib import chdir
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import click

F = TypeVar("F", bound=Callable[..., Any])


def server_options(command: F) -> F:
    """Give a command the parameters `port` and `open_browser`."""
    port = click.option("--port", type=click.IntRange(0, 65535), help="Default: the same port each time.")
    browser = click.option("--browser/--no-browser", "open_browser", default=True, help="Open a browser tab.")
    return port(browser(command))


def serve_notebook(notebook: Path, *, port: int | None = None, open_browser: bool = True) -> None:
    """Run JupyterLab in a notebook's folder, open on that notebook."""
    # The default extension manager asks PyPI for its list.
    quiet = {"LabApp.extension_manager": "readonly", "LabApp.log_level": "ERROR"}
    page = f"lab/tree/{quote(notebook.name)}"
    _serve(notebook.parent, page, quiet, None, str(notebook), port, open_browser)


def serve_code(
    code: str,
    *,
    title: str,
    key: str,
    env: Mapping[str, str] | None = None,
    port: int | None = None,
    open_browser: bool = True,
) -> None:
    """Show what `code` displays as a whole page. Each load of the page runs it in a new kernel.

    Pass users' values in `env`, never in the code. Runs with the same `key` get the same port.
    """
    import nbformat

    os.environ.update(env or {})
    cell = nbformat.v4.new_code_cell(code)  # type: ignore[no-untyped-call]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"title": title, "kernelspec": kernel})  # type: ignore[no-untyped-call]
    settings = {
        "VoilaConfiguration.template": "alignwidget",
        "VoilaConfiguration.show_tracebacks": "True",
    }
    # Voilà and the kernel run code that they find in the current folder, so they get an empty one.
    with (
        tempfile.TemporaryDirectory(prefix="alignwidget-", ignore_cleanup_errors=True) as folder,
        chdir(folder),
    ):
        nbformat.write(notebook, "screen.ipynb")  # type: ignore[no-untyped-call]
        _serve(Path(folder), "voila/render/screen.ipynb", settings, "voila", key, port, open_browser)


def _serve(
    folder: Path,
    page: str,
    settings: Mapping[str, str],
    only_extension: str | None,
    key: str,
    port: int | None,
    open_browser: bool,
) -> None:
    click.echo("Starting the server...", err=True)
    import zmq
    from jupyter_server.serverapp import ServerApp

    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):  # our page template, and no news prompt
        places = [str(Path(__file__).with_name("jupyter")), os.environ.get(name)]
        os.environ[name] = os.pathsep.join(filter(None, places))
    # A browser keeps unconfirmed edits for each port, so the port should not vary between runs.
    wanted = 20_000 + zlib.crc32(os.fsencode(key)) % 10_000 if port is None else port
    token = secrets.token_hex(24)
    # As arguments these outrank the user's Jupyter settings, which may listen widely or drop the token.
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": wanted,
        "ServerApp.port_retries": 50 if port is None else 0,
        "ServerApp.allow_origin": "",
        "ServerApp.allow_remote_access": False,
        "ServerApp.disable_check_xsrf": False,
        "IdentityProvider.token": token,
        "ServerApp.base_url": "/",
        "ServerApp.root_dir": folder,
        "ServerApp.default_url": f"/{page}",
        "ServerApp.open_browser": open_browser,
        "ServerApp.allow_root": True,
        "ServerApp.answer_yes": True,
        "ServerApp.log_level": "ERROR",
        "MappingKernelManager.transport_encryption": "auto" if zmq.has("curve") else "disabled",
        **settings,
    }
    server = ServerApp.instance(jpserver_extensions={only_extension or "jupyterlab": True})
    with warnings.catch_warnings(record=True):  # importing Voilà turns on Jupyter's own deprecation warnings
        server.initialize([f"--{name}={value}" for name, value in options.items()], not only_extension)
    # On Windows, and without a terminal, Jupyter would end at Ctrl+C without stopping its kernels.
    signal.signal(signal.SIGINT, lambda *_: server.stop(from_signal=True))
    assert server.kernel_spec_manager is not None
    server.kernel_spec_manager.kernel_dirs = []  # leaves this Python, whatever else is called "python3"
    if wanted and server.port != wanted:
        click.echo(f"Note: port {wanted} is taken; this may be running already in another window.", err=True)
    message = f"Running until you press Ctrl+C, at\n\n    {server.connection_url}{page}?token={token}\n"
    server.io_loop.add_callback(click.echo, message)  # by then the server is listening
    server.start()
