"""What the tutorials say that none of their cells prints."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from scripts import tutorials
from slepwidget import community


def test_europe_is_the_global_view_only_at_a_bandwidth_of_two(airports):
    basis, europe = sw.eigenbasis(airports, size=3), airports.nodes["continent"] == "Europe"
    planes = [basis.slepians(europe, bandwidth).vectors[:, :2] for bandwidth in (2, 3)]
    same, changed = (np.linalg.svd(plane.T @ basis.vectors[:, :2])[1].min() for plane in planes)
    assert (same, changed < 0.5) == (pytest.approx(1), True)


def test_what_the_airports_tutorial_says_of_asia(airports):
    chosen = airports.nodes["continent"] == "Asia"
    fine, coarse = (community.within(sw.slepians(airports, chosen, w)) for w in (35, 20))
    asia = fine.describe().set_index("name")
    assert {"India", "Iran", "Japan", "Indonesia", "Philippines", "China"} < set(asia.index)
    assert (asia["tips"]["Japan"][0], asia["tips"]["Malaysia"][0]) == ("ICN", "SIN")
    assert {"GUM", "HNL"} <= set(asia["reaching_in"]["Japan"])
    assert "CAI" in asia["reaching_in"]["Around AUH"]
    assert coarse.labels["THR"] == coarse.labels["AUH"]


def test_what_the_depression_tutorial_says_of_its_pictures():
    graph = sw.datasets.depression()
    assert community.kmeans_steps(graph, 4, seed=1)[-1].wss == pytest.approx(594.487, abs=5e-4)
    assert community.fuzzy_cmeans(graph, 4, m=3).memberships.max().max() < 0.251
    assert (graph.nodes.index[graph.degrees.argmax()], graph.degrees.max()) == (29, 24)
    early = community.walktrap(sw.Graph(nx.karate_club_graph()).binary()).cut(25)
    assert early.members(early.labels[13]) == [2, 13]


def test_the_answers_to_the_depression_exercises(capsys):
    graph = sw.datasets.depression()
    names = {"np": np, "sw": sw, "community": community, "graph": graph}
    names |= {"kmeans": community.kmeans(graph, 4), "walktrap": community.walktrap(graph)}
    names["rows"] = pd.DataFrame(graph.adjacency.toarray())
    names["cliques"] = sw.Graph(nx.ring_of_cliques(30, 5))
    for answer in tutorials.answers(tutorials.read(tutorials.FOLDER / "03-depression.ipynb")):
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
