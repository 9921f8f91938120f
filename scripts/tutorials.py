"""Finding and running the tutorials, for the scripts beside this one and for the tests."""

from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

FOLDER = Path(__file__).resolve().parents[1] / "notebooks"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Whether a bar shows depends on the machine's speed, and the outputs must not.
_NO_PROGRESS_BARS = "__import__('os').environ['TQDM_DISABLE'] = '1'\n"


def paths(given: list[str]) -> list[Path]:
    """The notebooks named on a command line, or else every tutorial."""
    return [Path(name) for name in given] or sorted(FOLDER.glob("*.ipynb"))


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def run(notebook: NotebookNode, prelude: str = "") -> NotebookNode:
    """A copy of the notebook with the outputs of a fresh kernel in an empty folder.

    `prelude` is code to run first, which leaves no trace. A cell that fails raises nbclient's
    `CellExecutionError`.
    """
    notebook = deepcopy(notebook)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(_NO_PROGRESS_BARS + prelude))
    with TemporaryDirectory(prefix="slepwidget-tutorial-") as folder:
        NotebookClient(
            notebook,
            kernel_name="python3",
            resources={"metadata": {"path": folder}},
            timeout=300,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        ).execute()
    del notebook.cells[0]
    for count, cell in enumerate(code_cells(notebook), start=1):
        cell.execution_count = count
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = count
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Those that run, without the empty ones that are left for the exercises."""
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source]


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
