import re
from dataclasses import dataclass
from functools import cache

import pytest
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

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
        return " ".join(_markdown(self.notebook).split())

    def text_of(self, code):
        """The text from the one cell whose source contains `code`."""
        (cell,) = [cell for cell in tutorials.code_cells(self.notebook) if code in cell.source]
        return _text(cell.outputs)


def _markdown(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def _text(outputs):
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


@pytest.fixture(scope="session")
def executed():
    """`executed("00-start")` runs that tutorial headless in an empty folder, once a session.

    With `answers=True`, the Python in its folded answers runs after it, a cell for each block.
    """

    @cache
    def run(name, *, answers=False):
        notebook = tutorials.read((tutorials.FOLDER / name).with_suffix(".ipynb"))
        if answers:
            folded = re.findall(r"<details>.*?</details>", _markdown(notebook), re.DOTALL)
            blocks = re.findall(r"```python\n(.*?)```", "".join(folded), re.DOTALL)
            notebook.cells += map(new_code_cell, blocks)
        return Executed(tutorials.run(notebook))

    return run
