"""A cell reads what was on screen when it was sent, whatever the kernel was doing."""

import json
import random
import time

import pytest
from playwright.sync_api import expect

from tests.browser.explorer_view import ExplorerView

# Unequal weights, so that no eigenvalues tie and every bandwidth is usable.
SETUP = """
import ipywidgets, json, pathlib, threading, time
import numpy as np, pandas as pd, slepwidget as sw

weights = np.triu(np.random.default_rng(0).random((60, 60)), 1)
graph = sw.Graph(weights + weights.T, nodes=pd.DataFrame({"team": list("ABCD") * 15}))
explorer = sw.explore(graph, graph.nodes["team"] == "A", 5, color="team")
explorer.observe(lambda change: time.sleep(0.2), ["selection", "bandwidth"])
reads, threads = [], []
button = ipywidgets.Button(description="Which thread")
button.on_click(lambda _: threads.append(threading.current_thread() is threading.main_thread()))
# Since 7.4, ipykernel moves a message to the shell that last used its comm. This stops that.
type(button.comm)._reply_subshell_for = None

def read():
    [team] = set(graph.nodes["team"][explorer.selection])
    reads.append([team, explorer.bandwidth, explorer.operator])

display(button, explorer, explorer)
"""
STEPS = 12


def open_with_two_views(notebook, cells, subshell):
    notebook.open([SETUP, *cells])
    if subshell:
        # Some versions of JupyterLab do this by default, and others have it as a setting.
        notebook.page.evaluate(
            "panel.sessionContext.session.kernel.commsOverSubshells = 'perCommTarget'"
        )
    outputs = notebook.run(0).locator(".jp-OutputArea-child:has(.slepwidget)")
    views = [ExplorerView(outputs.nth(at)).ready() for at in range(2)]
    notebook.page.get_by_role("button", name="Which thread").click()
    notebook.wait_until(f"threads == [{not subshell}]")
    return views


def make_gesture(view, rng):
    """Make one at random, and return what it sets."""
    number = view.root.get_by_role("spinbutton", name="W", exact=True)
    match rng.choice(["team", "team", "drag", "type", "operator"]):
        case "team":
            view.press(team := rng.choice("ABCD"))
            return {"team": team}
        case "operator":
            operator = rng.choice(["modularity", "laplacian", "normalized"])
            view.picker("Operator").select_option(operator)
            return {"operator": operator}
        case "drag":
            view.drag(view.within(view.knob, (0.95, 0.5), (rng.uniform(0.3, 0.7), 0.5)))
        case "type":
            # Cells set even bandwidths, so this is never what the box already holds.
            view.type_bandwidth(next(w for w in (21, 33) if str(w) != number.input_value()))
    return {"bandwidth": int(number.input_value())}


@pytest.mark.parametrize(("seed", "subshell"), [(1, False), (2, True)])
def test_gestures_and_cells_take_effect_in_the_order_they_were_made(notebook, seed, subshell):
    rng = random.Random(seed)
    effects = [
        rng.choice([{}, {}, {"bandwidth": 2 * rng.randrange(4, 20)}, {"team": rng.choice("ABCD")}])
        for _ in range(STEPS)
    ]
    cells = []
    for effect in effects:
        code = f"read()\ntime.sleep({rng.choice([0, 0, 0.1, 0.5])})\n"
        if "team" in effect:
            code += f"explorer.selection = graph.nodes['team'] == {effect['team']!r}"
        if "bandwidth" in effect:
            code += f"explorer.bandwidth = {effect['bandwidth']}"
        cells.append(code)
    busy = "while not pathlib.Path('go').exists():\n    time.sleep(0.02)"
    views = open_with_two_views(notebook, [busy, *cells], subshell)

    # The first half all waits behind one cell.
    notebook.start(1)
    state, expected = {"team": "A", "bandwidth": 5, "operator": "modularity"}, []
    for step, effect in enumerate(effects):
        for _ in range(rng.randint(1, 3)):
            state |= make_gesture(rng.choice(views), rng)
        notebook.page.wait_for_timeout(rng.choice([0, 0, 0, 200]))
        notebook.start(2 + step)
        expected.append(list(state.values()))
        state |= effect
        if step == STEPS // 2:
            (notebook.folder / "go").touch()

    reads = json.loads(notebook.evaluate("read(); print(json.dumps(reads))"))
    assert reads == [*expected, list(state.values())]
    for view in views:
        view.says(f"15 of 60 nodes · W = {state['bandwidth']} ")
        expect(view.picker("Operator")).to_have_value(state["operator"])
        expect(view.button(state["team"])).to_have_attribute("aria-pressed", "true")

    # Interrupt reaches the work that a gesture began, and the view goes on.
    stuck = "lambda change: (pathlib.Path('begun').touch(), time.sleep(600))"
    notebook.evaluate(f"explorer.observe({stuck}, 'tool')")
    views[0].press("Box")
    deadline = time.monotonic() + 60
    while not (notebook.folder / "begun").exists():
        assert time.monotonic() < deadline
        notebook.page.wait_for_timeout(50)
    notebook.page.evaluate("panel.sessionContext.session.kernel.interrupt()")
    expect(views[0].root).to_contain_text("Interrupted.")
    views[0].type_bandwidth(45)
    assert notebook.evaluate("explorer.bandwidth") == "45"
