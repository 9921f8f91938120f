"""The explorer in the hosts besides JupyterLab: it draws, and Python hears the mouse."""

import json
import re
import time

import pytest

from tests.browser.explorer_view import ExplorerView, differ
from tests.browser.harness import hosts, page_errors

# A 6 × 6 grid. No host but Notebook 7 lets a test run more code, so Python writes what it hears.
CELL = """\
import json, pathlib
import networkx as nx
import slepwidget as sw

grid = nx.grid_2d_graph(6, 6)
nx.set_node_attributes(grid, {{node: node for node in grid}}, "pos")
for number, edge in enumerate(grid.edges):  # unequal weights, so that no eigenvalues tie
    grid.edges[edge]["weight"] = 1 + number / 100
explorer = sw.explore(nx.relabel_nodes(grid, "{{0[0]}}{{0[1]}}".format), bandwidth=3)

def tell(change):
    heard = [sorted(explorer.selection), explorer.bandwidth]
    pathlib.Path({path!r}).write_text(json.dumps(heard), encoding="utf-8")

explorer.observe(tell, ["selection", "bandwidth"])
explorer
"""


@pytest.fixture(params=["notebook_7", "voila", "marimo"])
def view(request, page, tmp_path):
    source = CELL.format(path=str(tmp_path / "heard.json"))
    if request.param == "marimo":
        host = hosts.marimo(page, source, tmp_path)
    else:
        host = getattr(hosts, request.param)(request.getfixturevalue("lab"), page, source)
    with host:
        view = ExplorerView(page)
        view.root.wait_for()
        yield view.ready()
    if request.param != "marimo":
        # These two log errors of their own with no widget on the page, such as for a CDN.
        errors = page_errors(page)
        errors[:] = [error for error in errors if re.search("blob:|anywidget|slepwidget", error)]


def test_a_lasso_and_the_knob_reach_python(view, tmp_path):
    def python_hears(*expected):
        file, deadline = tmp_path / "heard.json", time.monotonic() + 20
        file.touch()
        while (heard := file.read_text(encoding="utf-8")) != json.dumps(expected):
            assert time.monotonic() < deadline, heard
            view.page.wait_for_timeout(50)

    corner = [(-0.2, -0.2), (2.5, -0.2), (2.5, 1.5), (-0.2, 1.5)]
    view.drag(view.pixels_of(corner, [(0, 0), (5, 5)]))
    view.has_selected(6)
    selected = ["00", "01", "10", "11", "20", "21"]
    python_hears(selected, 3)
    before = view.picture(view.slepian)
    assert view.spread(view.slepian) > 5

    view.drag([view.knob_at(3), view.knob_at(15)])
    view.says("W = 15 ")
    python_hears(selected, 15)
    assert differ(before, view.picture(view.slepian))
