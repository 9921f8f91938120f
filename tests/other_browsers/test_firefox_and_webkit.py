"""`make test-browsers`: a lasso, the knob and the downloads, in a page and in JupyterLab."""

import io
import json
import re
from xml.etree import ElementTree

import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import slepwidget as sw
from tests.browser import harness
from tests.other_browsers import drivers

# A grid of 8 × 8 nodes, so that a lasso round the left half of the view has a known answer.
GRID = """
import networkx as nx, slepwidget as sw
grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 8))
nx.set_edge_attributes(grid, {edge: 1 + k % 7 for k, edge in enumerate(grid.edges)}, "weight")
graph = sw.Graph(grid).with_nodes({"x": [k // 8 for k in grid], "y": [k % 8 for k in grid]})
explorer = sw.explore(graph, bandwidth=4, color="y")
explorer.keep("Start", "Nothing yet.")
explorer
"""
LEFT_HALF = list(range(32))
STATUS = "document.querySelector('.slepwidget [role=status]')?.textContent"
WATCH_ERRORS = """(window.errors = []) && ["error", "unhandledrejection"].forEach((type) =>
    addEventListener(type, (event) => errors.push(String(event.message ?? event.reason))))"""


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(request, tmp_path_factory):
    folders = map(tmp_path_factory.mktemp, ("home", "downloads"))
    with getattr(drivers, request.param)(*folders) as started:
        yield started


@pytest.fixture(scope="module")
def explorer():
    exec(GRID, names := {})
    return names["explorer"]


def points_in(driver, name, *shares):
    """Pixels for shares of the width and height of the control with that name."""
    x, y, width, height = driver.wait_for(
        f"""((name) => {{
            const found = [...document.querySelectorAll(".slepwidget :is(button, canvas, input)")]
                .find((each) => (each.getAttribute("aria-label") ?? each.textContent) === name);
            found?.scrollIntoView({{ block: "nearest" }});
            const box = found?.getBoundingClientRect();
            return box?.width ? [box.x, box.y, box.width, box.height] : null;
        }})({json.dumps(name)})"""
    )
    return [(x + across * width, y + down * height) for across, down in shares]


def download(driver, ending, *buttons):
    for name in buttons:
        driver.drag(points_in(driver, name, (0.5, 0.5)))
    return io.BytesIO(driver.downloaded(f"slepians.{ending}"))


def work_the_explorer(driver, explorer, folder):
    """The bandwidth that the knob reached. `folder` gets a screenshot."""
    driver.wait_for(f"{STATUS}?.includes('0 of 64 nodes · W = 4')")
    driver.run(WATCH_ERRORS)
    corners = (0.02, 0.02), (0.5, 0.02), (0.5, 0.98), (0.02, 0.98), (0.02, 0.1)
    driver.drag(points_in(driver, "Network", *corners))
    driver.wait_for(f"{STATUS}.startsWith('32 of 64 nodes · W = 4 ')")
    driver.drag(points_in(driver, "Bandwidth", (0.05, 0.5), (0.15, 0.5), (0.3, 0.5)))
    status = driver.wait_for(f"/W = (19|2[01]) /.test({STATUS}) && {STATUS}")
    bandwidth = int(re.search(r"W = (\d+)", status)[1])
    (folder / "screen.png").write_bytes(driver.screenshot())

    expected = explorer.basis.slepians(LEFT_HALF, bandwidth)
    table = pd.read_csv(download(driver, "csv", "Download table"))
    assert table["label"][table["weight"] > 0].tolist() == LEFT_HALF
    energies = table["weight"] @ table.filter(regex=r"^s\d") ** 2
    assert energies.tolist() == pytest.approx(expected.concentrations, abs=1e-6)
    views = ElementTree.parse(download(driver, "svg", "Export", "Download SVG"))
    assert len(views.findall("./{*}g/{*}svg/{*}circle")) == 2 * 64
    image = Image.open(download(driver, "png", "Export", "Download PNG")).convert("RGB")
    for half in np.array_split(np.asarray(image), 2, axis=1):
        assert (half == [0x00, 0x72, 0xB2]).all(axis=2).sum() > 1000
    assert driver.run("errors") == []
    return bandwidth


def test_a_page(driver, explorer, tmp_path):
    explorer.to_html(path := tmp_path / "page.html")
    driver.go(path.as_uri())
    bandwidth = work_the_explorer(driver, explorer, tmp_path)

    address = driver.run("location.href")
    driver.go("about:blank")
    driver.go(address)
    driver.wait_for(f"{STATUS}?.startsWith('32 of 64 nodes · W = {bandwidth} ')")
    driver.run("dispatchEvent(new Event('beforeprint'))")
    assert driver.run("document.querySelectorAll('.sw-handout svg svg circle').length") == 4 * 64


def test_jupyterlab(driver, explorer, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(GRID)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    with harness.jupyterlab() as lab:
        nbformat.write(notebook, lab.root / "grid.ipynb")
        driver.go(f"{lab.url}/lab/tree/grid.ipynb?token={lab.token}")
        # JupyterLab's current notebook follows the focus, which a headless window never has.
        driver.wait_for("!!document.querySelector('.jp-Cell') && !window['jupyterlab-splash']")
        driver.run("document.querySelector('.jp-Notebook').dispatchEvent(new FocusEvent('focus'))")
        driver.wait_for(f"{kernel}?.status === 'idle'")
        driver.run("void jupyterapp.shell.collapseLeft()")
        driver.run("void jupyterapp.commands.execute('notebook:run-all-cells')")
        bandwidth = work_the_explorer(driver, explorer, tmp_path)

        code = f"assert (explorer.selection, explorer.bandwidth) == ({LEFT_HALF}, {bandwidth})"
        ran = f"{kernel}.requestExecute({{ code: '{code}' }}).done.then((r) => r.content.status)"
        assert driver.run(ran) == "ok"
        saved = download(driver, "slep", "Export", "Download saved work")
        (tmp_path / "work.slep").write_bytes(saved.getvalue())
        assert sw.load(tmp_path / "work.slep").selection == LEFT_HALF
        page = download(driver, "html", "Export", "Download live page").getvalue().decode()
        assert f"<dd>W = {bandwidth}</dd>" in page
        driver.run("jupyterapp.commands.execute('docmanager:save').then(() => {})")
        driver.go("about:blank")
