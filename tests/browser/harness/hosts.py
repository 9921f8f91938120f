"""One cell that has run in each of the other hosts: Notebook 7, Voilà and marimo."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

from tests.browser.harness.server import JupyterLab, free_port, serving

_MARIMO_APP = """\
import marimo

app = marimo.App(width="medium")


@app.cell
def _():
{source}
    return
"""


@contextmanager
def notebook_7(lab: JupyterLab, page: Page, source: str) -> Iterator[None]:
    with lab.notebook(page) as notebook:
        notebook.visit("notebooks", [source])
        notebook.wait_for_kernel()
        page.locator(".jp-Cell .cm-content").click()
        page.keyboard.press("Control+Enter")
        yield


@contextmanager
def voila(lab: JupyterLab, page: Page, source: str, *, dark: bool = False) -> Iterator[None]:
    with lab.notebook(page) as notebook:
        notebook.visit("voila/render", [source], theme="dark" if dark else "light")
        yield


@contextmanager
def marimo(page: Page, source: str, folder: Path) -> Iterator[None]:
    """marimo serves the cell as an app, with its settings and state in `folder`."""
    app = _MARIMO_APP.format(source=textwrap.indent(source, "    "))
    (folder / "app.py").write_text(app, encoding="utf-8")
    (folder / ".marimo.toml").write_text('[display]\ntheme = "system"\n', encoding="utf-8")
    port = free_port()
    command = [sys.executable, "-m", "marimo", "run", "app.py", "--headless", f"--port={port}"]
    variables = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "STATE", "CACHE")}
    variables["MARIMO_SKIP_UPDATE_CHECK"] = "1"
    with serving([*command, "--host=127.0.0.1"], port, cwd=folder, env=variables) as url:
        page.goto(url)
        try:
            yield
        finally:
            page.goto("about:blank")
