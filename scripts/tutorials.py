"""Finding and running the tutorials, for the scripts beside this one and for the tests."""

import os
import re
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from slepwidget.cli import TUTORIALS
from slepwidget.report.notebook.run import client_for

FOLDER = Path(__file__).resolve().parents[1] / "notebooks"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def paths(given: list[str]) -> list[Path]:
    """The notebooks named on a command line, or else every tutorial."""
    return [Path(name) for name in given] or [FOLDER / f"{name}.ipynb" for name in TUTORIALS]


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def run(notebook: NotebookNode) -> NotebookNode:
    """A copy of the notebook with the outputs of a fresh kernel in an empty folder.

    A cell that fails raises nbclient's `CellExecutionError`.
    """
    with TemporaryDirectory(prefix="slepwidget-tutorial-") as folder:
        client = client_for(deepcopy(notebook), Path(folder))
        client.timeout, client.store_widget_state = 300, False
        # Whether a bar shows depends on the machine's speed, and the outputs must not.
        return client.execute(env=os.environ | {"TQDM_DISABLE": "1"})


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Those that run, without the empty ones that are left for the exercises."""
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source]


def markdown(notebook: NotebookNode) -> str:
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def answers(notebook: NotebookNode) -> list[str]:
    """The Python blocks in the folded answers to the exercises."""
    folded = re.findall(r"<details>.*?</details>", markdown(notebook), re.DOTALL)
    return re.findall(r"```python\n(.*?)```", "".join(folded), re.DOTALL)


def keep_stills(notebook: NotebookNode) -> None:
    """Leave what reads without a kernel: no widget views, progress bars or warnings."""
    for cell in code_cells(notebook):
        cell.outputs = [output for output in cell.outputs if not _is_passing(output)]
        for output in cell.outputs:
            data = output.get("data", {})
            data.pop(WIDGET_VIEW, None)
            # A widget's picture is also there as HTML, which would double its size.
            if "image/png" in data:
                data.pop("text/html", None)


def _is_passing(output: NotebookNode) -> bool:
    has_only_a_view = set(output.get("data", ())) == {WIDGET_VIEW, "text/plain"}
    return has_only_a_view or output.get("name") == "stderr"
