"""The tutorials run in JupyterLab, draw, give the published numbers, and say what they give."""

import re
from itertools import pairwise

import networkx as nx
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import slepwidget as sw
from scripts.tutorials import WIDGET_VIEW
from slepwidget.cli import TUTORIALS
from tests.browser.explorer_view import ExplorerView
from tests.browser.tutorial_run import TutorialRun

# The cell, what it shows, and what the prose makes of that.
DEPRESSION_CLAIMS = [
    ("def wss", r"1090\.625.*1058\.25.*364\.75", "cut the WSS to a third"),
    ("print(kmeans)", r"8, 8, 16.*582\.0625.*8, 8, 8, 8.*364\.75", "also gets 582.0625"),
    ("[[1, 16, 29]]", r"1 +0\.74.*29 +0\.16 +0\.15 +0\.16 +0\.54", "least clear, at 0.54"),
    ("five = ", r"fuzzy WSS = 195\.8912.*Groups 3 and 4 coincide", "better one, with 195.8912"),
    ("walk_distances", r"1 +0\.00 +0\.64 +25\.52.*2 +0\.64 +0\.00 +18\.46", "twenty times"),
    ("dendrogram", r"4 groups of 8, 8, 8, 8; Q = 0\.594", "$Q = 0.594$"),
    ("compare(", r"(4 +0\.59 +1\.00.*){3}3 +0\.50 +0\.69", "exactly right"),
    ("karate", r"0\.335.*0\.360", "moving them there raises"),
    ("ring_of_cliques", r"0\.876.*0\.888.*0\.59", "prefers the wrong answer"),
    ("Two from each", r"\[0\.99 0\.01.*\[0\.27 ", "lies 99% on group 4"),
    ("In focus", r"29, 27, 30, 28, 32, 25, 31, 26.*17, 1, 25, 32, 3", "persons 17, 1 and 3"),
]


def numbers(text):
    return [float(number) for number in re.findall(r"\d+\.\d*", text)]


def test_every_tutorial_has_a_test_here():
    for name in TUTORIALS:
        assert f"test_{name[3:].replace('-', '_')}" in globals()


def test_start(notebook):
    run = TutorialRun(notebook, "00-start")
    assert "<Explorer: 539 of 1,797 nodes, modularity, W = 6>" in run.text
    assert sum("image/png" in output.get("data", ()) for output in run.outputs) == 2
    run.check_prose()
    run.check_widgets()


def test_swiss_roll(notebook):
    run = TutorialRun(notebook, "01-swiss-roll", answers=True)
    ring = numbers(run.text_of("cycle_graph"))[:4]
    assert ring == pytest.approx([0.99995413, 0.99798016, 0.96496833, 0.74603059], abs=5e-6)
    assert numbers(run.text_of("dpss(64")) == [1, 1, 1, 1]
    assert "765 nodes selected" in run.text
    assert "identity: True\ndiagonal of μ: True" in run.text
    assert f"W =  44:  K =  {44 * 765 / 4400:.2f},   8 with μ > ½" in run.text
    truth, noisy, eigenvectors, slepians = numbers(run.text_of("def denoise"))
    assert (truth, noisy) == (0, pytest.approx(0.5, abs=0.02))
    assert slepians < 0.6 * eigenvectors

    assert run.text_of("range(448, 576)") == "8\n"
    assert run.text_of("~patch") == "True\n"
    count, best, total = map(float, run.text_of("scattered").split())
    assert (count, total) == (0, pytest.approx(7.65, abs=0.2))
    assert f"μ₁ is only {best}" in run.prose
    assert run.text_of("denoise(plain, 44)") == "True\n"
    run.check_prose()
    run.check_widgets()


def test_the_swiss_roll_offers_local_modes(page, tmp_path):
    roll = sw.datasets.swiss_roll()
    basis, patch = sw.eigenbasis(roll, "normalized", size=44), roll.nodes["patch"]
    view = ExplorerView.exported(page, sw.explore(basis, patch, 44), tmp_path)
    view.press("Use local modes")
    expect(view.button("Use local modes")).to_be_hidden()

    table = pd.read_csv(view.downloaded("Download table"))
    modes = basis.slepians(patch, 44, "local").to_frame(first=3)
    assert_allclose(table[modes.columns], modes, atol=1e-4)


def test_airports(notebook, data_dir):
    run = TutorialRun(notebook, "02-airports", answers=True)
    assert "3,281 nodes · 19,023 edges · 8 components" in run.text
    values = [290.897057, 244.621433, 176.043705, 124.902385, 113.130828, 100.969095]
    assert numbers(run.text_of("Eigenvalues:"))[:6] == pytest.approx(values, abs=0.05)
    # Going round the global view, each connector hub lies between the tips that it connects.
    around = re.findall(r"^([A-Z]{3}) ", run.text_of("def polar"), re.MULTILINE)
    assert around == ["XIY", "NRT", "HNL", "ATL", "JFK", "LHR", "BCN", "KUL", "BKK", "SIN"]
    assert "663 airports, 22 concentrated vectors\nμ: [0.9919 0.9918 0.9817 0.978 " in run.text
    assert "W = 20:  μ = [0.778 0.203 0.115 0.048]" in run.text
    assert "W = 80:  μ = [0.985 0.969 0.932 0.921]" in run.text
    assert re.search(r"\nBRU .*\nCDG ", run.text_of("bandwidth=20), top=5"))
    istanbul = run.text_of("istanbul = ")
    assert "μ: [0.185 0.    0.   ]" in istanbul
    assert re.search(r"\nSAW .* 0\.0\nADB .*\nIKA .*\nESB ", istanbul)
    assert "Europe at W = 80:  K = 16.2,  22 with μ > ½,  sum of μ = 21.3" in run.text
    assert "Africa at W = 80:  K =  7.0,   6 with μ > ½,  sum of μ = 7.3" in run.text
    assert "<Explorer: 50 of 3,281 nodes, modularity, W = 341>" in run.text
    assert "At W = 341 Norway" in run.prose
    assert "Around OSL', 'Around TOS', 'Around TRD" in notebook.evaluate(
        "sorted(deep.branches.describe()['name'])"
    )

    assert re.findall(r"'(\w+)': 'Brazil'", run.text_of("south = ")) == ["CGH", "BSB", "BEL", "CWB"]
    assert run.text_of('["HNL"], bandwidth') == "['LAX', 'NRT', 'HND', 'SEA']\n"
    assert run.text_of("roles = ") == "['CAI', 'ALG']\n"
    assert run.text_of("oceania = ") == f"3 2.6 {80 * 284 / 3281:.1f}\n"
    run.check_prose()
    run.check_widgets()


def test_depression(notebook):
    run = TutorialRun(notebook, "03-depression")
    for code, shown, said in DEPRESSION_CLAIMS:
        assert re.search(shown, run.text_of(code), re.DOTALL), code
        assert said in run.prose
    bundles = pairwise(output.get("data", {}) for output in run.outputs)
    assert ["image/png" in after for data, after in bundles if WIDGET_VIEW in data] == [True] * 4
    run.check_widgets()


def test_your_own_data(notebook):
    run = TutorialRun(notebook, "04-your-own-data", answers=True)
    assert "5 nodes · 5 edges · 1 component\nWeight: weight, 2 to 7, total 27" in run.text
    clubs = [club for _, club in nx.karate_club_graph().nodes(data="club")]
    assert f"<Explorer: {clubs.count('Mr. Hi')} of {len(clubs)} nodes" in run.text
    assert re.findall(r"Group \d: (.*)", run.text) == [
        "worried, tense, restless, calm",
        "sad, hopeless, lonely, tired",
        "lies awake, wakes early, nightmares",
    ]
    assert "Selection: 7 of 11 nodes\nBandwidth: W = 3" in run.text_of("sw.load")

    methods = " ".join(run.text_of("textwrap.fill").split())
    assert methods.count("200 bootstrap resamples of the 600 cases") == 3
    assert "(normalized Laplacian, W = 3) for a selection of 7 of the 11 nodes" in methods
    share = re.search(r"lowest: tired, (\d+%)", methods)[1]
    assert f'"tired", which stays in {share}' in run.prose

    assert run.text_of("to_networkx") == "7.0\n"
    every, kept = map(int, run.text_of("correlation(answers)").split())
    assert every == 11 * 10 / 2
    assert f"All {every} pairs are joined, against {kept} " in run.prose
    assert run.text_of('negative="drop"') == "False\n"
    run.check_prose()
    run.check_widgets()


def test_workplace(notebook, data_dir):
    run = TutorialRun(notebook, "05-workplace", answers=True)
    pairs = re.findall(r"day \d+: +([\d,]+) pairs", run.text_of("pairs met"))
    assert (len(pairs), pairs[0], pairs[-1]) == (10, "1,485", "366")
    assert "day 0, the busiest" in run.prose
    assert max(int(count.replace(",", "")) for count in pairs) == 1485
    names = re.findall(r"^\d +(\w+) ", run.text_of("describe()"), re.MULTILINE)
    assert sorted(names) == ["DISQ", "DMCT", "DMI", "DSE"]
    assert "7 of the 90 present" in run.text and "Seven of 90" in run.prose
    assert re.search(r"1: 7, .* 5: 0}", run.text) and "nobody changes branch" in run.prose
    assert run.text_of("days[::2]") == "1\n"
    assert run.text_of("home = ") == "[1, 5]\n" and "One on day 0, and five on day 1" in run.prose
    assert "Only day 0, day 1." in (notebook.folder / "two-days.html").read_text(encoding="utf-8")
    expect(notebook.output(5)).to_contain_text("7 changed branch from day 0")
    run.check_prose()
    run.check_widgets()
