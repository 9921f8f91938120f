"""Each "Try it" of the start, Swiss roll and depression tutorials, with a real mouse and keys."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import slepwidget as sw
from scripts import tutorials
from tests.browser.explorer_view import ExplorerView, differ
from tests.browser.lab_view import LabView

BLUE, BLUE_ON_DARK = "rgb(0, 114, 178)", "rgb(61, 155, 224)"


def sources(name):
    cells = tutorials.code_cells(tutorials.read(tutorials.FOLDER / f"{name}.ipynb"))
    return [cell.source for cell in cells]


def first_concentration(view):
    return float(re.search(r"μ₁ = ([\d.]+)", view.status.inner_text())[1])


def test_the_depression_lesson(notebook):
    setup = """import slepwidget as sw
graph = sw.datasets.depression()
walktrap = sw.community.walktrap(graph)"""
    notebook.open([setup, *(code for code in sources("03-depression") if "sw.lab(" in code)])
    notebook.run(0)
    step_through_kmeans(LabView(notebook.run(1)))
    lab = LabView(notebook.run(2))
    point_at_people(lab)
    point_at_terms(lab)
    change_the_fuzzifier(lab)
    type_a_fuzzifier(lab)
    cut_the_tree(lab)
    follow_a_walk(LabView(notebook.run(3)))
    use_the_lens(LabView(notebook.run(4)), notebook)

    notebook.theme("dark")
    expect(lab.panel("bars").locator(".curve path").first).to_have_css("fill", BLUE_ON_DARK)
    expect(lab.panel("matrix").locator("image:visible")).to_have_count(1)
    notebook.page.set_viewport_size({"width": 1400, "height": 2400})
    for width in (820, 580, 320):
        assert lab.layout_faults(width) == []


def step_through_kmeans(lab):
    for run in (["1,005", "616.537", "421.54", "364.75"], ["965.75", "701.845", "594.487"]):
        lab.says("at random")
        for at, wss in enumerate(run):
            if at:
                lab.press("Next iteration")
            expect(lab.panel("scree")).to_contain_text(f"WSS {wss}")
        lab.says("no better" if wss == "364.75" else "this is a local optimum")
        lab.press("New start")


def point_at_people(lab):
    expect(lab.scores).to_have_text("Groups 4 Q 0.594 ARI 1.00")
    expect(lab.panel("bars").locator(".curve path").first).to_have_css("fill", BLUE)
    expect(lab.nodes.nth(28)).to_have_css("background-image", re.compile("conic-gradient"))
    lab.nodes.nth(28).hover()
    expect(lab.tooltip).to_contain_text("Node 29Group 4 0.54")
    assert lab.lit_at("matrix")[1] == pytest.approx(28.5 / 32, abs=0.005)
    assert lab.lit_at("bars")[0] == pytest.approx(28.5 / 32, abs=0.005)
    leaves = sw.community.walktrap(sw.datasets.depression()).tree.leaf_order().tolist()
    assert lab.lit_at("tree")[1] == pytest.approx((leaves.index(28) + 0.5) / 32, abs=0.005)

    for panel, place, person in [
        ("matrix", (0.9, 0.5 / 32), 1),
        ("bars", (15.5 / 32, 0.5), 16),
        ("tree", (0.95, 10.5 / 32), leaves[10] + 1),
    ]:
        lab.point_in(panel, *place)
        expect(lab.tooltip.locator("strong")).to_have_text(f"Node {person}")
        expect(lab.root.locator(".lab-lit")).to_have_text(str(person))
    lab.root.get_by_role("application").press("ArrowRight")
    expect(lab.tooltip).to_contain_text("Group")
    lab.page.keyboard.press("Escape")
    expect(lab.tooltip).to_have_count(0)


def point_at_terms(lab):
    for target, words in [
        (lab.scores.get_by_text("ARI"), "adjusted Rand index"),
        (lab.panel("scree").get_by_text("WSS"), "within-cluster sum of squares"),
        (lab.panel("scree").get_by_text("elbow"), "Where the scree bends"),
        (lab.handle("m"), "How evenly"),
        (lab.root.get_by_role("button", name="Leiden"), "needs no k"),
    ]:
        target.hover()
        expect(lab.tooltip).to_contain_text(words)
    lab.scores.get_by_text("Groups").press("Tab")
    expect(lab.tooltip).to_contain_text("Modularity Q is")


def change_the_fuzzifier(lab):
    def person(number, text):
        lab.nodes.nth(number - 1).hover()
        expect(lab.tooltip).to_contain_text(text)

    lab.slide("m", 1.05, 1.05, 4)
    person(29, "Group 4 1.00")
    lab.slide("m", 3, 1.05, 4)
    lab.says("All memberships collapsed to 1/4")
    person(29, "Group 4 0.25")
    lab.slide("m", 2, 1.05, 4)
    person(1, "Group 1 0.74")
    lab.handle("k").press("ArrowRight")
    lab.says("Groups 3 and 4 coincide")
    person(17, re.compile(r"Group 3 0\.37Group 4 0\.37"))
    expect(lab.panel("bars").locator(".curve")).to_have_count(5)


def type_a_fuzzifier(lab):
    readout = lab.panel("m").get_by_role("textbox")
    before = readout.input_value()
    for typed, shown in [("1,52", "1.50"), ("many", "1.50"), (before, before)]:
        readout.click()
        readout.press("ControlOrMeta+a")
        readout.press_sequentially(typed)
        readout.press("Enter")
        expect(readout).to_have_value(shown)
        expect(lab.handle("m")).to_have_value(f"{float(shown):g}")


def cut_the_tree(lab):
    lab.press("WalkTrap")
    lab.slide("k", 1, 1, 11)
    expect(lab.scores).to_have_text("Groups 1 Q 0.000 ARI 0.00")
    lab.press("Best k")
    for steps in (1, 10):
        lab.slide("steps", steps, 1, 10)
        expect(lab.panel("tree")).to_contain_text(f"walks of {steps} step")
        expect(lab.scores).to_have_text("Groups 4 Q 0.594 ARI 1.00")


def follow_a_walk(lab):
    expect(lab.panel("trap").locator("svg").first).to_be_visible()
    expect(lab.panel("scree").locator("svg").first).to_be_hidden()
    lab.slide("time", 4, 0, 20)
    lab.says("with chance 64%. In the long run that chance is 26%")
    expect(lab.panel("bars")).to_contain_text("%")
    lab.press("Compare methods")
    expect(lab.panel("bars")).not_to_contain_text("%")
    lab.press("Follow a random walk")
    lab.slide("time", 0, 0, 20)
    lab.nodes.nth(8).click()
    lab.says("starts at node 9")
    expect(lab.tooltip).to_contain_text("Walker is here 100.0%")
    lab.root.locator(".widget-play button").first.click()
    lab.says(re.compile(r"After \d+ steps from node 9"))
    lab.root.locator(".widget-play button").nth(1).click()


def use_the_lens(lab, notebook):
    view = ExplorerView(lab.root).ready()
    lab.says("aimed at all but group 4 of WalkTrap")
    view.says(re.compile("24 of 32 nodes · W = 4 · 3 concentrated.* 3 branches"))
    lab.aim_at("Group 4")
    lab.says("aimed at group 4 of WalkTrap")
    view.says("8 of 32 nodes · W = 4 · 1 concentrated")
    lab.aim_at("Group 2")
    lab.says("aimed at group 2")
    view.says("μ₁ = 0.994")

    # This loop takes part of each of the two lower groups.
    corners = [(0.01, 0.5), (0.99, 0.5), (0.99, 0.76), (0.01, 0.76), (0.01, 0.51)]
    view.drag(view.within(view.network, *corners))
    lab.says("nodes that you selected")
    assert first_concentration(view) < 0.9

    lab.aim_at("Group 4")
    view.says("μ₁ = 0.992")
    view.type_bandwidth(12)
    view.says("8 of 32 nodes · W = 12 · 3 concentrated")
    lab.aim_at("Node 29")
    view.has_selected(1)
    view.type_bandwidth(4)
    lab.says("aimed at node 29, which WalkTrap puts in group 4")
    farthest = "set(lab.explorer.slepians.to_frame()['s1'].nlargest(8).index)"
    notebook.wait_until(f"lab.explorer.bandwidth == 4 and {farthest} == set(range(25, 33))")
    lab.press("Fuzzy c-means")
    lab.says("which Fuzzy c-means puts")
    lab.aim_at("Group 4")
    view.says("weighted")
    lab.says("each node counts by its membership")


def test_the_first_look(page, tmp_path):
    names = {}
    exec(sources("00-start")[0], names)
    view = ExplorerView.exported(page, names["explorer"], tmp_path)
    rows = view.root.get_by_role("group", name="Branches").get_by_role("button")
    view.says("W = 6 · 3 concentrated")
    for digit, count in ((0, 1), (7, 1), (1, 3)):
        expect(rows.filter(has_text=re.compile(f"^digit {digit}"))).to_have_count(count)
    view.type_bandwidth(14)
    expect(rows.filter(has_text=re.compile("^digit 7"))).to_have_count(2)
    for word in ("Bandwidth", "Concentration μ", "Shannon number", "Modularity"):
        expect(view.root).to_contain_text(word)
    rows.filter(has_text=re.compile("^digit 0")).click()
    view.has_selected(np.count_nonzero(names["digits"].target == 0))
    view.press("539 nodes")
    view.has_selected(539)
    view.network.focus()
    page.keyboard.press("Escape")
    expect(view.root).to_contain_text("Nothing is selected")


def test_the_swiss_roll(page, tmp_path):
    roll = sw.datasets.swiss_roll()
    names = {"sw": sw, "basis": sw.eigenbasis(roll, "normalized"), "patch": roll.nodes["patch"]}
    (code,) = (code for code in sources("01-swiss-roll") if code.startswith("sw.explore("))
    view = ExplorerView.exported(page, eval(code, names), tmp_path)
    counts = []
    for bandwidth in (10, 16, 30, 44):
        view.type_bandwidth(bandwidth)
        view.says(f"W = {bandwidth} ·")
        counts.append(int(re.search(r"(\d+) concentrated", view.status.inner_text())[1]))
        expect(view.legend).to_contain_text("s₁")
        expect(view.picker("First axis")).to_have_value("s2")
        expect(view.picker("Second axis")).to_have_value("s3")
    assert counts == sorted(set(counts))
    assert counts[-1] == 8

    view.drag(view.within(view.slepian, (0.02, 0.02), (0.9, 0.02), (0.9, 0.3), (0.02, 0.3)))
    expect(view.status).not_to_contain_text("765 of")
    view.press("Undo")
    view.has_selected(765)
    before = view.picture(view.network)
    view.drag(view.within(view.network, (0.3, 0.5), (0.6, 0.5)), button="right")
    assert differ(before, view.picture(view.network))
