"""One run of a tutorial in JupyterLab, which serves every check of its widgets and its outputs."""

import re
from itertools import pairwise

from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from scripts import tutorials
from tests.browser.explorer_view import ExplorerView


class TutorialRun:
    """With `answers=True`, the Python in the folded answers runs last, a cell for each block."""

    def __init__(self, notebook, name, *, answers=False):
        self._notebook = notebook
        self._path = tutorials.FOLDER / f"{name}.ipynb"
        content = tutorials.read(self._path)
        self._length = len(content.cells)
        # The Markdown, with each run of blanks and line ends as one space.
        self.prose = " ".join(tutorials.markdown(content).split())
        if answers:
            content.cells += map(new_code_cell, tutorials.answers(content))
        notebook.open(content)
        # Whether a bar shows depends on the machine's speed, and the outputs must not.
        notebook.evaluate("%env TQDM_DISABLE=1")
        self._content = notebook.run_all()
        self._cells = tutorials.code_cells(self._content)
        self.outputs = [output for cell in self._cells for output in cell.outputs]
        # All that the code printed, and the plain text of what it showed.
        self.text = _text(self.outputs)

    def text_of(self, code):
        """The text from the one cell whose source contains `code`."""
        (cell,) = [cell for cell in self._cells if code in cell.source]
        return _text(cell.outputs)

    def check_prose(self):
        """Each decimal in the prose is one that the code printed, as is all in the stored copy."""
        words = re.sub(r"```.*?```|\]\(.*?\)", "", self.prose)
        assert set(re.findall(r"\d+\.\d+", words)) <= set(re.findall(r"\d+\.\d+", self.text))
        stored = tutorials.code_cells(tutorials.read(self._path))
        for old, new in zip(stored, self._cells, strict=False):
            assert _printed(old.outputs) == _printed(new.outputs), "Run `make notebooks`"
        assert "Warning" not in _printed(self.outputs, "stderr")

    def check_widgets(self):
        """Each widget that the stored copy has a picture of draws."""
        widgets = [
            (index, picture.data["text/plain"])
            for index, cell in enumerate(self._content.cells[: self._length])
            for output, picture in pairwise(cell.get("outputs", ()))
            if tutorials.WIDGET_VIEW in output.get("data", ())
        ]
        stored = re.findall(r'"<(?:Explorer|Lab)\b', self._path.read_text(encoding="utf-8"))
        assert len(widgets) == len(stored) > 0
        for index, name in widgets:
            output = self._notebook.output(index)
            output.scroll_into_view_if_needed()
            if "<Explorer" in name:
                _check_explorer(ExplorerView(output))
            else:
                expect(output.get_by_role("status").first).to_contain_text("Groups")
                if index == widgets[-1][0]:  # the lesson ends on the lab's tab with the lens
                    _check_explorer(ExplorerView(output))
                else:
                    expect(output.locator(".lab-node").nth(31)).to_be_visible()
        expect(self._notebook.page.get_by_text("Error displaying widget")).to_have_count(0)


def _check_explorer(view):
    view.ready()
    for canvas in (view.network, view.slepian):
        canvas.scroll_into_view_if_needed()
        assert view.spread(canvas) >= 3


def _printed(outputs, stream="stdout"):
    return "".join(output.text for output in outputs if output.get("name") == stream)


def _text(outputs):
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)
