"""The tutorials run, give the published numbers, and say what they give, answers included."""

import re

import networkx as nx
import numpy as np
import pytest

import slepwidget as sw
from scripts import tutorials


def numbers(text):
    return [float(number) for number in re.findall(r"\d+\.\d*", text)]


def check_prose(run, name):
    """Each decimal in the prose is one that the code printed, as is all in the stored copy."""
    words = re.sub(r"```.*?```|\]\(.*?\)", "", run.prose)
    assert set(re.findall(r"\d+\.\d+", words)) <= set(re.findall(r"\d+\.\d+", run.text))
    stored = tutorials.code_cells(tutorials.read(tutorials.FOLDER / f"{name}.ipynb"))
    for old, new in zip(stored, tutorials.code_cells(run.notebook), strict=False):
        assert printed(old) == printed(new), "Run `make notebooks`"
    assert not [
        output.text
        for output in run.outputs
        if output.get("name") == "stderr" and "Warning" in output.text
    ]


def printed(cell):
    return [output.text for output in cell.outputs if output.get("name") == "stdout"]


def test_start(executed):
    run = executed("00-start")
    assert "<Explorer: 182 of 1,797 nodes, modularity, W = 20>" in run.text
    assert sum("image/png" in output.get("data", ()) for output in run.outputs) == 2
    check_prose(run, "00-start")


def test_swiss_roll(executed):
    run = executed("01-swiss-roll", answers=True)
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
    check_prose(run, "01-swiss-roll")


def test_airports(executed, data_dir):
    run = executed("02-airports", answers=True)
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

    assert re.findall(r"'(\w+)': 'Brazil'", run.text_of("south = ")) == ["CGH", "BSB", "BEL", "CWB"]
    assert run.text_of('["HNL"], bandwidth') == "['LAX', 'NRT', 'HND', 'SEA']\n"
    assert run.text_of("roles = ") == "['CAI', 'ALG']\n"
    assert run.text_of("oceania = ") == f"3 2.6 {80 * 284 / 3281:.1f}\n"
    check_prose(run, "02-airports")


def test_europe_is_the_global_view_only_at_a_bandwidth_of_two(airports):
    basis, europe = sw.eigenbasis(airports, size=3), airports.nodes["continent"] == "Europe"
    planes = [basis.slepians(europe, bandwidth).vectors[:, :2] for bandwidth in (2, 3)]
    same, changed = (np.linalg.svd(plane.T @ basis.vectors[:, :2])[1].min() for plane in planes)
    assert (same, changed < 0.5) == (pytest.approx(1), True)


def test_your_own_data(executed):
    run = executed("04-your-own-data", answers=True)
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
    share = re.search(r"lowest: tired, (\d+%)", methods)[1]
    assert f'"tired", which stays in {share}' in run.prose

    assert run.text_of("to_networkx") == "7.0\n"
    every, kept = map(int, run.text_of("correlation(answers)").split())
    assert every == 11 * 10 / 2
    assert f"All {every} pairs are joined, against {kept} " in run.prose
    assert run.text_of('negative="drop"') == "False\n"
    check_prose(run, "04-your-own-data")
