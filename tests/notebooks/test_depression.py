"""The depression tutorial shows the course's numbers, and what its prose says is so."""

import re
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from scripts.tutorials import WIDGET_VIEW
from slepwidget import community

# The cell, what it shows, and what the prose makes of that.
CLAIMS = [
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


@pytest.fixture(scope="module")
def tutorial(executed):
    return executed("03-depression")


@pytest.mark.parametrize(("code", "shown", "said"), CLAIMS, ids=[claim[0] for claim in CLAIMS])
def test_the_outputs_bear_out_the_prose(tutorial, code, shown, said):
    assert re.search(shown, tutorial.text_of(code), re.DOTALL)
    assert said in tutorial.prose


def test_each_widget_comes_with_a_still_picture(tutorial):
    shown = pairwise(output.get("data", {}) for output in tutorial.outputs)
    assert ["image/png" in after for data, after in shown if WIDGET_VIEW in data] == [True] * 4


def test_what_the_prose_says_of_the_pictures():
    graph = sw.datasets.depression()
    assert community.kmeans_steps(graph, 4, seed=1)[-1].wss == pytest.approx(594.487, abs=5e-4)
    assert community.fuzzy_cmeans(graph, 4, m=3).memberships.max().max() < 0.251
    assert (graph.nodes.index[graph.degrees.argmax()], graph.degrees.max()) == (29, 24)
    early = community.walktrap(sw.Graph(nx.karate_club_graph()).binary()).cut(25)
    assert early.members(early.labels[13]) == [2, 13]


def test_the_answers_to_the_exercises(tutorial, capsys):
    graph = sw.datasets.depression()
    names = {"np": np, "sw": sw, "community": community, "graph": graph}
    names |= {"kmeans": community.kmeans(graph, 4), "walktrap": community.walktrap(graph)}
    names["rows"] = pd.DataFrame(graph.adjacency.toarray())
    names["cliques"] = sw.Graph(nx.ring_of_cliques(30, 5))
    for cell in tutorial.notebook.cells:
        for answer in re.findall(r"<details>.*?```python\n(.*?)```", cell.source, re.DOTALL):
            exec(answer, names)
    assert capsys.readouterr().out.splitlines() == [
        str(list(range(17, 33))),
        str([*range(1, 9), *range(25, 33)]),
        "0.44",
        "17",
        "0.0",
        "-0.5",
        "0.3",
        "<Partition by leiden: 30 groups of 5; Q = 0.876>",
    ]
