from dataclasses import dataclass
from functools import cache

import pytest
from nbformat import NotebookNode

from scripts import tutorials


@dataclass(frozen=True)
class Executed:
    """A tutorial after a run in a fresh kernel."""

    notebook: NotebookNode

    @property
    def outputs(self):
        return [output for cell in tutorials.code_cells(self.notebook) for output in cell.outputs]

    @property
    def text(self):
        """All that the code printed, and the plain text of what it showed."""
        return _text(self.outputs)

    @property
    def prose(self):
        """The Markdown, with each run of blanks and line ends as one space."""
        cells = [cell.source for cell in self.notebook.cells if cell.cell_type == "markdown"]
        return " ".join(" ".join(cells).split())

    def text_of(self, code):
        """The text from the one cell whose source contains `code`."""
        (cell,) = [cell for cell in tutorials.code_cells(self.notebook) if code in cell.source]
        return _text(cell.outputs)


def _text(outputs):
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


@pytest.fixture(scope="session")
def executed():
    """`executed("00-start")` runs that tutorial headless in an empty folder, once a session."""

    @cache
    def run(name):
        return Executed(tutorials.run((tutorials.FOLDER / name).with_suffix(".ipynb")))

    return run
