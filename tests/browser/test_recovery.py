"""A view after lost messages, a reload, a restart, and in a notebook that is opened again."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.explorer_view import ExplorerView
from tests.browser.harness import forget_errors

EXPLORER = """
import slepwidget as sw
graph = sw.datasets.depression()
explorer = sw.explore(graph, range(1, 9), bandwidth=4, color="group")
"""
LAB = "lab = sw.lab(graph, 'group')\nlab"
# Until it is displayed, this host passes no message on. Then it drops each one that is too large
# for Colab, and those whose numbers are in `lost`.
LOSSY_HOST = """
import networkx as nx, numpy as np, pandas as pd
from slepwidget.scene import open_scene

lost, count, displayed = {2, 4}, 0, False

class Lossy(sw.Explorer):
    def send(self, content, buffers):
        global count
        count += displayed
        if displayed and count not in lost and len(buffers[0]) < 750_000:
            super().send(content, buffers)

table = pd.DataFrame(np.random.default_rng(0).random((100, 1100))).add_prefix("gene ")
wide = Lossy(open_scene(sw.Graph(nx.path_graph(100), nodes=table), {"selection": range(30)}))
displayed = True
wide
"""
# As on a slow machine, the next widget misses the two seconds that anywidget gives it to load.
SLOW_MODULE = """() => {
    const make = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        URL.createObjectURL = make;
        return make(new Blob(["await new Promise((go) => setTimeout(go, 2500));", blob], blob));
    };
}"""
SLOW_TO_LOAD = "Failed to initialize model"
GONE = "Python is gone"


def test_a_view_asks_for_whatever_it_lacks(notebook):
    notebook.open([EXPLORER, "explorer.operator = 'laplacian'\nexplorer", LOSSY_HOST]).run(0)
    notebook.page.reload()
    notebook.wait_for_kernel()
    view = ExplorerView(notebook.run(1)).ready()
    view.type_bandwidth(9)
    view.says("8 of 32 nodes · W = 9 ")
    expect(view.picker("Operator")).to_have_value("laplacian")
    view.picker("Operator").select_option("modularity")
    view.type_bandwidth(7)
    view.says("W = 7 ")

    notebook.evaluate("def fail(graph): raise MemoryError\nsw.community.walktrap = fail")
    view.press("Communities", "WalkTrap")
    expect(view.root).to_contain_text("Python failed with MemoryError")
    view.press("Communities", "Leiden")
    expect(view.legend).to_contain_text("Leiden")

    wide = ExplorerView(notebook.run(2)).ready()
    wide.type_bandwidth(25)
    wide.says("30 of 100 nodes · W = 25 ")
    wide.picker("Colour").select_option("gene 1099")
    expect(wide.legend).to_contain_text("gene 1099")
    assert int(notebook.evaluate("count")) < 100

    # Nothing follows this lost message, so the view finds out when it is next pointed at.
    notebook.page.mouse.move(0, 0)
    notebook.evaluate("lost.add(count + 1); wide.bandwidth = 11")
    wide.network.hover()
    wide.says("W = 11 ")

    notebook.page.evaluate(SLOW_MODULE)
    notebook.run(0)
    ExplorerView(notebook.run(1)).ready().picker("Operator").select_option("normalized")
    notebook.evaluate("explorer.bandwidth = 6")
    view.says("W = 6 ")
    forget_errors(notebook.page, SLOW_TO_LOAD)


def pictures_in(notebook):
    """Save the notebook, and return the description and the PNG of each picture in the file."""
    notebook.page.evaluate("panel.context.save()")
    cells = json.loads((notebook.folder / "notebook-1.ipynb").read_text(encoding="utf-8"))["cells"]
    bundles = [output["data"] for cell in cells for output in cell["outputs"]]
    return {"".join(d["text/plain"]): d["image/png"].strip() for d in bundles if "image/png" in d}


def wait_for_picture(notebook, description):
    notebook.page.wait_for_function(
        """(text) => [...panel.model.cells].some(
            (cell) => cell.outputs.toJSON().some(({ data }) => data?.["text/plain"] === text))""",
        arg=description,
        polling=100,
    )


@pytest.mark.parametrize("with_state", [False, True])
def test_a_restart_is_announced_and_a_reopened_notebook_shows_the_last_pictures(
    notebook, with_state
):
    page = notebook.page
    view = ExplorerView(notebook.open([EXPLORER + "explorer", LAB]).run(0)).ready()
    lab = notebook.run(1).locator(".sw-lab")
    expect(lab.get_by_role("status")).to_contain_text("Groups 4")
    pictures = page.locator(".sw-last-picture:visible")
    expect(pictures).to_have_count(0)
    first = pictures_in(notebook)
    if with_state:
        # The state of a headless run, in which the widgets have models and no kernel.
        state = notebook.evaluate(
            "import ipywidgets, json; print(json.dumps(ipywidgets.Widget.get_manager_state()))"
        )
        page.evaluate(
            "(state) => panel.model.setMetadata('widgets', state)",
            {"application/vnd.jupyter.widget-state+json": json.loads(state)},
        )
    else:
        page.reload()
        notebook.wait_for_kernel()

    view.ready().type_bandwidth(9)
    lab.locator(".lab-k").get_by_role("slider").press("ArrowRight")
    last = ["<Explorer: 8 of 32 nodes, modularity, W = 9>", "<Lab of 32 nodes: k-means, k = 5>"]
    for description in last:
        wait_for_picture(notebook, description)
    saved = pictures_in(notebook)
    assert list(saved) == last
    assert not set(saved.values()) & set(first.values())
    assert saved[last[0]] == notebook.evaluate(
        "print(explorer._repr_mimebundle_()[0]['image/png'])"
    )

    expect(page.get_by_text(GONE)).to_have_count(0)
    if with_state:
        page.evaluate("panel.sessionContext.shutdown()")
    else:
        assert (notebook.folder / "notebook-1.ipynb").stat().st_size < 400_000
        page.evaluate("panel.sessionContext.restartKernel()")
    for cell in range(2):
        expect(notebook.output(cell).get_by_role("alert")).to_contain_text(GONE)
    expect(lab.locator(".lab-k")).to_have_attribute("inert", "")
    view.type_bandwidth(6)
    view.says("W = 6 ")
    expect(view.button("Communities")).to_have_count(0)

    pictures_in(notebook)
    page.reload()
    notebook.wait_for_kernel()
    for cell, png in enumerate(saved.values()):
        output = notebook.output(cell)
        image = output.get_by_role("img", name="A picture of the")
        expect(image).to_be_visible()
        assert image.get_attribute("src").endswith(png)
        expect(output.get_by_text("Run the cell to use it")).to_be_visible()
        if not with_state:
            expect(output.get_by_text("model not found")).to_be_attached()
        expect(output.get_by_text("model not found")).to_be_hidden()
    expect(lab).to_be_hidden()
    # JupyterLab logs the hidden message, and anywidget a model that loads slowly beside bqplot.
    forget_errors(page, "model not found", SLOW_TO_LOAD)

    notebook.start(0)
    view.root.wait_for()
    expect(pictures).to_have_count(1)
