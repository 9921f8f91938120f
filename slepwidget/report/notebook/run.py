"""Reading a notebook, and running it in a fresh kernel of this Python."""

import asyncio
import signal
from contextlib import suppress
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbclient.output_widget import OutputWidget
from nbformat import NotebookNode

from slepwidget.errors import InputError, ReadError
from slepwidget.progress import progress
from slepwidget.report.notebook import displays
from slepwidget.wording import quote


class _ThisPythonKernelManager(AsyncKernelManager):
    """Starts this Python, since the notebook's own kernel may be missing or lack slepwidget."""

    def __init__(self, **options: object) -> None:
        super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        # Only newer versions of jupyter_client can encrypt what the kernel sends.
        if self.has_trait("transport_encryption"):
            self.transport_encryption = "auto"


class _SilentOutputWidget(OutputWidget):
    """nbclient's stand-in for an `ipywidgets.Output` in the browser."""

    def sync_state(self) -> None:
        """Send nothing to the kernel: that can make nbclient miss the running cell's reply."""


def read_notebook(path: Path) -> NotebookNode:
    """The notebook without the outputs that it was saved with."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except OSError as error:
        raise ReadError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ReadError(f"{path} is damaged, or is not a Jupyter notebook.") from error
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise ReadError(f"{path} is a notebook in {language}. A report needs one in Python.")
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    return notebook


def client_for(notebook: NotebookNode, folder: Path) -> NotebookClient:
    """A client that runs the notebook in `folder`, for as long as it takes."""
    # nbclient runs on this loop. Windows' default one cannot watch sockets, and pyzmq would warn.
    ensure_event_loop(prefer_selector_loop=True)
    return NotebookClient(
        notebook,
        kernel_name="python3",
        kernel_manager_class=_ThisPythonKernelManager,
        resources={"metadata": {"path": str(folder)}},
        record_timing=False,
        coalesce_streams=True,
    )


def run_for_report(notebook: NotebookNode, folder: Path) -> None:
    """Fill in the outputs. A cell that fails is an error that names it."""
    running_cell, stopped = 0, False
    with progress("Running the notebook") as report:

        def stop(task: asyncio.Task[object] | None) -> None:
            nonlocal stopped
            stopped, client.shutdown_kernel = True, "immediate"
            if task:
                task.cancel()

        def on_cell_start(cell: NotebookNode, cell_index: int) -> None:
            nonlocal running_cell
            running_cell = cell_index
            report(cell_index / len(notebook.cells))
            # nbclient's own handler of Ctrl+C ends in a traceback. Windows has no such handlers.
            with suppress(RuntimeError):
                task = asyncio.current_task()
                asyncio.get_running_loop().add_signal_handler(signal.SIGINT, stop, task)

        client = client_for(notebook, folder)
        # The kernel loads `displays`, which makes explorers display as pages.
        client.extra_arguments = [f"--ext={displays.__name__}"]
        client.widget_registry = {"@jupyter-widgets/output": {"OutputModel": _SilentOutputWidget}}
        client.on_cell_start = on_cell_start
        try:
            client.execute()
        except CellExecutionError as error:
            raise _failure(notebook, running_cell, f"{error.ename}: {error.evalue}") from error
        except (DeadKernelError, asyncio.CancelledError) as error:
            if stopped:
                raise KeyboardInterrupt from None
            cause = "Python died, perhaps for lack of memory"
            raise _failure(notebook, running_cell, cause) from error
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        cell.outputs = _with_widget_outputs(cell.outputs, client)
        # An `ipywidgets.Output` catches an error, so the run has gone on past it.
        errors = [output for output in cell.outputs if output.output_type == "error"]
        if errors and "raises-exception" not in cell.metadata.get("tags", ()):
            raise _failure(notebook, index, f"{errors[0].ename}: {errors[0].evalue}")


def _with_widget_outputs(outputs: list[NotebookNode], client: NotebookClient) -> list[NotebookNode]:
    """The outputs, with what each `ipywidgets.Output` holds in its place."""
    filled = []
    for output in outputs:
        if widget := output.get("data", {}).get(displays.OUTPUT_WIDGET):
            held = client.comm_objects[widget["model"]].outputs
            filled += _with_widget_outputs([nbformat.from_dict(each) for each in held], client)
        else:
            filled.append(output)
    return filled


def _failure(notebook: NotebookNode, index: int, cause: str) -> InputError:
    first_line = notebook.cells[index].source.strip().partition("\n")[0]
    return InputError(
        f"Cell {index + 1} of the notebook, which begins {quote(first_line)}, failed with "
        f"{cause.rstrip('.')}. No report was written. Mend the cell, and run this again."
    )
