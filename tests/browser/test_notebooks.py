"""Each tutorial in JupyterLab."""

import re
from itertools import pairwise

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import slepwidget as sw
from scripts import tutorials
from tests.browser.explorer_view import ExplorerView

_NONE_RUNNING = 'panel.content.widgets.every(({ model }) => model.executionState !== "running")'
_OUTPUTS = """panel.content.widgets.flatMap(({ model }, index) =>
    (model.outputs?.toJSON() ?? []).map((output) => [index, output]))"""


def check_explorer(view):
    view.ready()
    for canvas in (view.network, view.slepian):
        canvas.scroll_into_view_if_needed()
        assert view.spread(canvas) >= 3


@pytest.mark.parametrize("path", tutorials.paths([]), ids=lambda path: path.stem)
def test_every_widget_of_a_tutorial_draws(path, notebook, page, request):
    if "airports" in path.stem:
        request.getfixturevalue("data_dir")
    notebook.open(path)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
    page.wait_for_function(_NONE_RUNNING)
    outputs = page.evaluate(_OUTPUTS)
    assert not [output["evalue"] for _, output in outputs if output["output_type"] == "error"]

    widgets = [
        (index, picture["data"]["text/plain"])
        for (index, output), (_, picture) in pairwise(outputs)
        if tutorials.WIDGET_VIEW in output.get("data", ())
    ]
    stored = re.findall(r'"<(?:Explorer|Lab)\b', path.read_text(encoding="utf-8"))
    assert len(widgets) == len(stored) > 0
    for index, name in widgets:
        output = notebook.output(index)
        output.scroll_into_view_if_needed()
        if "<Explorer" in name:
            check_explorer(ExplorerView(output))
        else:
            expect(output.get_by_role("status").first).to_contain_text("Groups")
            if index == widgets[-1][0]:  # the lesson ends on the lab's tab with the lens
                check_explorer(ExplorerView(output))
            else:
                expect(output.locator(".lab-node").nth(31)).to_be_visible()
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)


def test_the_swiss_roll_offers_local_modes(page, tmp_path):
    roll = sw.datasets.swiss_roll()
    basis, patch = sw.eigenbasis(roll, "normalized", size=44), roll.nodes["patch"]
    view = ExplorerView.exported(page, sw.explore(basis, patch, 44), tmp_path)
    view.press("Use local modes")
    expect(view.button("Use local modes")).to_be_hidden()

    table = pd.read_csv(view.downloaded("Download table"))
    modes = basis.slepians(patch, 44, "local").to_frame(first=3)
    assert_allclose(table[modes.columns], modes, atol=1e-4)
