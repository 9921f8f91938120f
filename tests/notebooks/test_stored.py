"""The tutorials as they are committed, and the script that stores them."""

import io
import os
import re
import subprocess
import sys
from base64 import b64decode

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

from scripts import tutorials
from slepwidget.cli import TUTORIALS


def script(name, *arguments, **variables):
    command = [sys.executable, tutorials.FOLDER.parent / "scripts" / name, *arguments]
    environment = os.environ | {"PYTHONUTF8": "1"} | variables
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_stored_tutorial_reads_without_a_kernel(name):
    path = tutorials.FOLDER / f"{name}.ipynb"
    text, notebook = path.read_text(encoding="utf-8"), tutorials.read(path)
    nbformat.validate(notebook)
    assert "application/vnd.jupyter.widget" not in text
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert len(text) < 1_000_000

    cells = tutorials.code_cells(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    shown = [output.data for output in outputs if "data" in output]
    for kind in (("<Explorer", "<Lab"), "<Figure"):
        stills = ["image/png" in data for data in shown if data["text/plain"].startswith(kind)]
        assert stills and all(stills)
    words = [output.get("text") or output.data["text/plain"] for output in outputs]
    assert not re.search(r"/(tmp|home|Users)/|[A-Z]:\\| at 0x|<Axes", "".join(words))


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_tutorial_has_exercises_and_its_links_lead_somewhere(name):
    prose = tutorials.markdown(tutorials.read(tutorials.FOLDER / f"{name}.ipynb"))
    linked = set(re.findall(r"\]\(([\w-]+)\.ipynb\)", prose))
    if name == "00-start":
        assert linked == set(TUTORIALS[1:])
    else:
        assert linked <= set(TUTORIALS)
        assert prose.split("## Exercises")[1].count("<details>") >= 3


@pytest.mark.parametrize("name", ["01-swiss-roll", "03-depression"])
def test_an_empty_cell_comes_before_each_answer(name):
    cells = tutorials.read(tutorials.FOLDER / f"{name}.ipynb").cells
    before = [cells[at - 1] for at, cell in enumerate(cells) if "<details>" in cell.source]
    assert len(before) >= 3
    assert {(cell.cell_type, cell.source) for cell in before} == {("code", "")}


def test_storing_keeps_stills_and_drops_what_needs_a_kernel(tmp_path):
    source = """
import io, sys, ipywidgets, IPython.display, PIL.Image
file = io.BytesIO()
PIL.Image.new("RGB", (4, 3), (240, 242, 246)).save(file, "png")
display(ipywidgets.IntSlider(), IPython.display.Image(file.getvalue()))
print("37% done", file=sys.stderr)
print("μ")
"""
    path = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), path)
    script("store_notebooks.py", path)
    (cell,) = tutorials.read(path).cells
    still, line = cell.outputs
    image = Image.open(io.BytesIO(b64decode(still.data["image/png"]))).convert("RGB")
    assert image.getcolors() == [(12, (240, 242, 246))]
    assert (cell.id, cell.metadata, line.text) == ("cell-1", {}, "μ\n")
