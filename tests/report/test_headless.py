"""A notebook that is run with no browser, and read with no kernel."""

import base64
import io

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

CELLS = (
    "import slepwidget as sw\ngraph = sw.datasets.airports()",
    'africa = graph.nodes["continent"] == "Africa"\n'
    'explorer = sw.explore(graph, africa, 20, color="continent")\nexplorer',
    "explorer.bandwidth = 80\nprint(f'{explorer.slepians.concentrations[0]:.6f}')",
    "explorer",
    "sw.plot.overview(sw.datasets.depression())",
)


@pytest.fixture(scope="module")
def notebook(data_dir, tmp_path_factory):
    """A cell that waited for a browser would never end, and the time limit would fail it."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in CELLS])
    folder = {"metadata": {"path": tmp_path_factory.mktemp("headless")}}
    return NotebookClient(notebook, timeout=120, resources=folder).execute()


def picture(cell):
    [output] = (output for output in cell.outputs if "image/png" in output.data)
    image = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
    return np.asarray(image.convert("RGB")).astype(int)


def test_the_run_ends_with_the_right_numbers(notebook):
    assert [output.text for output in notebook.cells[2].outputs] == ["0.985270\n"]


def test_each_display_holds_a_still_picture_of_its_own_moment(notebook):
    assert "application/vnd.jupyter.widget-view+json" in notebook.cells[1].outputs[0].data
    before, after = picture(notebook.cells[1]), picture(notebook.cells[3])
    for view in np.split(before[30:390], [530], axis=1):
        africa = np.abs(view - [0x00, 0x72, 0xB2]).max(axis=2) < 30
        assert africa.sum() > 300
    assert (before[30:390, 540:] != after[30:390, 540:]).any(axis=2).sum() > 1000


def test_an_overview_is_shown_once(notebook):
    assert picture(notebook.cells[4]).shape[1] > 600


def test_the_saved_notebook_stays_small(notebook):
    # The basis alone is 5 MB.
    assert notebook.metadata.widgets
    assert len(nbformat.writes(notebook)) < 600_000
    assert len(notebook.cells[1].outputs[1].data["image/png"]) < 100_000
