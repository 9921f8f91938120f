"""One notebook in JupyterLab, worked as its user would work it."""

import re
import time
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlencode

import nbformat
from nbformat import NotebookNode
from playwright.sync_api import Locator, Page

from tests.browser.harness.browser import PATIENCE_MS, page_errors

Cells = Sequence[str] | NotebookNode | Path

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
# By default Playwright polls at every frame, which keeps the browser drawing.
_POLLING_MS = 50
_OPEN_IN_LOADED_LAB = """async (path) => {
    const opened = await jupyterapp.commands.execute("docmanager:open", { path });
    await opened.revealed;
    while (jupyterapp.shell.currentWidget !== opened) await new Promise(requestAnimationFrame);
}"""
_ALL_HAVE_RUN = 'panel.content.widgets.every(({ model }) => model.executionState !== "running")'
_CLOSE = """async () => {
    for (const widget of [...jupyterapp.shell.widgets("main")]) {
        await widget.sessionContext?.shutdown();
        widget.dispose();
    }
}"""


class CellError(AssertionError):
    """Code in the notebook raised an exception."""


class Notebook:
    """Cells are numbered from 0, Markdown included. `folder` is the kernel's working folder."""

    def __init__(self, page: Page, url: str, token: str, folder: Path) -> None:
        self.page = page
        self.folder = folder
        self._url = url
        self._token = token
        self._count_at_start: dict[int, int | None] = {}

    def open(self, cells: Cells) -> Self:
        """Open code cells with these sources, or a copy of a notebook without its outputs."""
        if self._is_in_lab():
            self.page.evaluate(_OPEN_IN_LOADED_LAB, self._write(cells))
        else:
            self.visit(f"lab/workspaces/{self.folder.name}/tree", cells)
        self.wait_for_kernel()
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        dark = self.page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
        self.theme("dark" if dark else "light")
        return self

    def visit(self, route: str, cells: Cells, **query: str) -> None:
        """Write the notebook, and go to it under one of the server's routes."""
        arguments = urlencode({"token": self._token, **query})
        self.page.goto(f"{self._url}/{route}/{self._write(cells)}?{arguments}")

    def close(self) -> bool:
        """End the kernel and close the notebook unsaved. Return whether JupyterLab is as new."""
        if not self._is_in_lab():
            return False
        earlier = len(page_errors(self.page))
        self.page.evaluate(_CLOSE)
        leftovers = self.page.locator(".slepwidget, .sw-lab, .jp-Dialog").count()
        errors = page_errors(self.page)
        is_as_new = not (leftovers or self.page.workers or errors)
        # JupyterLab may complain of requests that the kernel's end cut short.
        del errors[earlier:]
        return is_as_new

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(
            """() => {
                const panel = window.jupyterapp?.shell.currentWidget;
                const kernel = panel?.sessionContext?.session?.kernel;
                window.panel = panel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }""",
            polling=_POLLING_MS,
        )

    def start(self, index: int) -> None:
        """Press Ctrl+Enter on a code cell, and return once the kernel has been asked."""
        self._count_at_start[index] = self.page.evaluate(
            """async (index) => {
                const cell = panel.content.widgets[index];
                panel.content.deselectAll();
                panel.content.activeCellIndex = index;
                panel.content.mode = "command";
                await cell.ready;
                await new Promise(requestAnimationFrame);
                cell.node.focus();
                return cell.model.executionCount;
            }""",
            index,
        )
        self.page.keyboard.press("Control+Enter")
        self._wait_for_cell(index, 'model.executionState === "running" || ranAgain')

    def wait(self, index: int, *, check: bool = True) -> None:
        """Wait for a started cell to finish. With `check`, its exception fails the test."""
        self._wait_for_cell(index, 'model.executionState === "idle" && ranAgain')
        outputs = self.page.evaluate(
            """async (index) => {
                const cell = panel.content.widgets[index];
                await cell.outputArea.future?.done;
                return cell.model.outputs.toJSON().filter((o) => o.output_type === "error");
            }""",
            index,
        )
        if check:
            _raise_errors(outputs)

    def run(self, index: int, *, check: bool = True) -> Locator:
        """Run a cell to its end, and return its output. A widget there may still be drawing."""
        self.start(index)
        self.wait(index, check=check)
        return self.output(index)

    def run_all(self) -> NotebookNode:
        """Run every cell, and return the notebook with its outputs. An exception fails the test."""
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        self.page.wait_for_function(_ALL_HAVE_RUN, polling=_POLLING_MS)
        content = nbformat.reads(self.page.evaluate("panel.model.toString()"), as_version=4)
        _raise_errors([output for cell in content.cells for output in cell.get("outputs", ())])
        return content

    def output(self, index: int) -> Locator:
        return (
            self.page.locator(".jp-Notebook:visible .jp-Cell")
            .nth(index)
            .locator(".jp-Cell-outputArea")
        )

    def evaluate(self, code: str) -> str:
        """Run `code` in a new last cell, and return what it printed, or its value's repr.

        The cell is then removed. Focus and scrolling stay, so this can be used during a drag.
        """
        outputs = self.page.evaluate(
            """async ([source, patience]) => {
                const { model, content, sessionContext } = panel;
                const last = model.cells.length;
                model.sharedModel.insertCell(last, { cell_type: "code", source });
                const cell = content.widgets[last];
                await new Promise((resolve, reject) => {
                    cell.constructor.execute(cell, sessionContext).then(resolve, reject);
                    setTimeout(() => reject(new Error(`No answer to: ${source}`)), patience);
                });
                const outputs = cell.model.outputs.toJSON();
                model.sharedModel.deleteCell(last);
                return outputs;
            }""",
            [code, PATIENCE_MS],
        )
        _raise_errors(outputs)
        return "".join(map(_text, outputs)).strip()

    def wait_until(self, condition: str) -> None:
        """Wait for a Python expression to be true, as after a change that the view sends."""
        deadline = time.monotonic() + PATIENCE_MS / 3000
        while self.evaluate(f"print(bool({condition}))") != "True":
            if time.monotonic() > deadline:
                raise AssertionError(f"Never true in the kernel: {condition}")
            self.page.wait_for_timeout(50)

    def theme(self, name: Literal["light", "dark"]) -> None:
        """Switch JupyterLab's own theme, and leave the system's as it is."""
        theme = f"JupyterLab {name.title()}"
        self.page.evaluate(
            """async (theme) => {
                if (document.body.dataset.jpThemeName === theme) return;
                await jupyterapp.commands.execute("apputils:change-theme", { theme });
            }""",
            theme,
        )
        self.page.wait_for_function(
            """(theme) => document.body.dataset.jpThemeName === theme
                && !document.getElementById("jupyterlab-splash")""",
            arg=theme,
            polling=_POLLING_MS,
        )

    def _is_in_lab(self) -> bool:
        return self.page.url.startswith(f"{self._url}/lab")

    def _write(self, cells: Cells) -> str:
        """Return the new file's path on the server."""
        if isinstance(cells, str):
            raise TypeError("Pass a list of cell sources, a notebook, or the Path of one.")
        if isinstance(cells, Path):
            content = nbformat.read(cells, as_version=4)
        elif isinstance(cells, NotebookNode):
            content = deepcopy(cells)
        else:
            content = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        content.metadata.kernelspec = _KERNEL
        for cell in content.cells:
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
        name = f"notebook-{len(list(self.folder.glob('*.ipynb'))) + 1}.ipynb"
        nbformat.write(content, self.folder / name)
        return f"{self.folder.name}/{name}"

    def _wait_for_cell(self, index: int, condition: str) -> None:
        self.page.wait_for_function(
            f"""([index, before]) => {{
                const {{ model }} = panel.content.widgets[index];
                const ranAgain = model.executionCount !== null && model.executionCount !== before;
                return {condition};
            }}""",
            arg=[index, self._count_at_start[index]],
            polling=_POLLING_MS,
        )


def _raise_errors(outputs: list[dict[str, Any]]) -> None:
    for output in outputs:
        if output["output_type"] == "error":
            raise CellError(_COLOUR_CODES.sub("", "\n".join(output["traceback"])))


def _text(output: dict[str, Any]) -> str:
    if output["output_type"] == "execute_result":
        return "".join(output["data"].get("text/plain", ""))
    return "".join(output["text"]) if output.get("name") == "stdout" else ""
