"""Stand-ins for the hosts that cannot run here: js/tests/hosts, on a real kernel.

All three use Colab's versions of the widget manager and the controls, and never remove a view.

    vscode  Its kernel object is a proxy with unbound methods, and widgets get a white backdrop.
    colab   It exposes no kernel, makes a model only at display, and loses the messages before.
    bare    It exposes no kernel, loads each module too slowly for anywidget, and sends only JSON.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

import requests
from playwright.sync_api import Locator, Page

from tests.browser.harness.server import JupyterLab

HOSTS = ["vscode", "colab", "bare"]

_JS = Path(__file__).parents[3] / "js"
_PACKAGES = Path(sys.prefix) / "share/jupyter/nbextensions"
_PAGE = """<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="stand-in.css">
<script defer src="stand-in.js"></script>"""


class StandIn:
    def __init__(self, page: Page, lab: JupyterLab, kernel: str, host: str, theme: str) -> None:
        self.page = page
        _build(lab.root / "stand-in")
        query = urlencode({"host": host, "theme": theme, "kernel": kernel, "token": lab.token})
        page.goto(f"{lab.url}/static/stand-in/index.html?{query}")

    def evaluate(self, code: str) -> str:
        """Run `code`, and return what it printed."""
        return self.page.evaluate("(code) => standIn.run(code)", code)

    def run(self, code: str) -> Locator:
        """Run a cell, and return its output."""
        self.evaluate(code)
        cells = self.page.locator("body > section")
        return cells.nth(cells.count() - 1)


@contextmanager
def kernel(lab: JupyterLab) -> Iterator[str]:
    """The id of a new kernel, which several stand-ins can use in turn."""
    address, headers = f"{lab.url}/api/kernels", {"Authorization": f"token {lab.token}"}
    started = requests.post(address, headers=headers).json()["id"]
    try:
        yield started
    finally:
        requests.delete(f"{address}/{started}", headers=headers)


@cache
def _build(folder: Path) -> None:
    command = [_JS / "node_modules/.bin/esbuild", "tests/hosts/stand-in.js", "--bundle"]
    subprocess.run([*command, f"--outdir={folder}", "--log-level=error"], cwd=_JS, check=True)
    (folder / "index.html").write_text(_PAGE, encoding="utf-8")
    shutil.copytree(_PACKAGES, folder / "packages")
