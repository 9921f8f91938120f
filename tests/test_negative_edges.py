"""Negative edges that repel, from the file to the saved work, against dense formulas."""

import itertools

import matplotlib.text
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import linalg

import slepwidget as sw
from slepwidget.cli import main
from slepwidget.eigensolver.eigenpairs import Request
from slepwidget.errors import InputError
from slepwidget.scene.frame import compute_frame
from slepwidget.spectral.operators import OPERATORS, null_count
from slepwidget.spectral.solve import solve_spectrum
from tests.planted import camps

ALLIANCES = [{1, 2, 15, 16}, {3, 4, 6, 7, 8, 11, 12}, {5, 9, 10, 13, 14}]
ari = sw.community.adjusted_rand_index


@pytest.fixture
def tribes(data_dir):
    return sw.read(data_dir / "networks" / "tribes.csv", negative="repel")


def dense_operator(weights, operator):
    if operator == "modularity":
        parts = weights.clip(0), (-weights).clip(0)
        plus, minus = (a - np.outer(a.sum(0), a.sum(0)) / (a.sum() or 1) for a in parts)
        return plus - minus
    degrees = np.abs(weights).sum(0)
    roots = np.sqrt(np.where(degrees > 0, degrees, 1)) if operator == "normalized" else 1
    return (np.diag(degrees) - weights) / np.outer(roots, roots)


def dense_pairs(weights, operator):
    values, vectors = np.linalg.eigh(dense_operator(weights, operator))
    return (values[::-1], vectors[:, ::-1]) if operator == "modularity" else (values, vectors)


def edge_list(*rows, columns=("source", "target", "sign")):
    return pd.DataFrame(rows, columns=columns)


@pytest.mark.parametrize("signs", [(1, -1), ("+", "-"), ("Positive", "negative"), (2, -3)])
def test_a_column_of_signs_asks_what_they_mean(signs):
    edges = edge_list(("a", "b", signs[0]), ("b", "c", signs[1]))
    with pytest.raises(InputError, match=r'"repel".*enmity.*"absolute".*reversed items.*"drop"'):
        sw.Graph(edges)
    assert sw.Graph(edges, negative="repel").attraction.sign()[1].toarray().tolist() == [1, 0, -1]


def test_each_rows_sign_applies_before_rows_are_summed():
    edges = edge_list(("a", "b", 1), ("a", "b", 1), ("b", "c", -1), ("c", "d", 1), ("c", "d", -1))
    dropped = sw.Graph(edges, negative="drop")
    assert dropped.degrees.tolist() == [2, 2, 0, 0]
    assert (
        "Opposite signs of repeated edges offset each other for 1 pair of nodes." in dropped.notes
    )
    weighted = sw.Graph(edges.assign(weight=[1, 2, 3, 4, 6]), negative="repel")
    assert weighted.attraction.diagonal(1).tolist() == [3, -3, -2]


def test_a_missing_sign_is_not_guessed():
    with pytest.raises(InputError, match="no sign for 1 of the 2 edges"):
        sw.Graph(edge_list(("a", "b", None), ("b", "c", -1)), negative="repel")


@pytest.mark.parametrize("negative", ["absolute", "repel"])
@pytest.mark.parametrize(("back", "net"), [(-4, 0), (-5, -1), (-1, 3)])
def test_opposed_directions_offset_each_other_with_a_note(negative, back, net):
    graph = sw.Graph([[0, 4, 0], [back, 0, -2], [0, 0, 0]], negative=negative)
    assert (graph.adjacency * graph.signs).diagonal(1).tolist() == [net, -2]
    assert any("two directions offset each other for 1 pair" in note for note in graph.notes)


def test_counting_edges_as_1_keeps_the_signs_that_were_asked_for():
    table = edge_list(("a", "b", 4), ("b", "c", -2), columns=("source", "target", "weight"))
    for data in (table, nx.from_pandas_edgelist(table, edge_attr=True), np.diag([4, -2], 1)):
        graph = sw.Graph(data, weight=False, negative="repel")
        assert graph.attraction.diagonal(1).tolist() == [1, -1]


def test_the_choice_can_be_changed_and_survives_derived_graphs(tribes):
    twin = sw.Graph(tribes, negative="absolute")
    assert twin.fingerprint != tribes.fingerprint == sw.Graph(twin, negative="repel").fingerprint
    assert "29 negative edges, taken to repel" in tribes.summary()
    assert "29 negative edges, taken as positive" in twin.summary()
    derived = sw.Graph(tribes), tribes.subgraph([1, 2, 3]), tribes.threshold(1), tribes.reweight()
    assert all(graph.repels for graph in derived)
    assert not tribes.subgraph([1, 2]).repels
    assert sw.eigenbasis(twin).values[0] != pytest.approx(sw.eigenbasis(tribes).values[0])


def test_the_tribes_have_the_known_values(tribes):
    assert sw.eigenbasis(tribes).values[:3] == pytest.approx([6.2963, 4.7209, 2.1536], abs=5e-5)
    laplacian = sw.eigenbasis(tribes, "laplacian")
    assert laplacian.values[:3] == pytest.approx([1.0403, 2.1025, 3.3043], abs=5e-5)
    assert sw.community.modularity(tribes, ALLIANCES) == pytest.approx(0.431034, abs=5e-7)
    found = [sw.community.spectral(tribes, 3, operator) for operator in OPERATORS]
    found += [sw.community.leiden(tribes), sw.community.kmeans(tribes, 3)]
    found += [sw.community.fuzzy_cmeans(tribes, 3)]
    assert [ari(each, ALLIANCES) for each in found] == [1] * 6
    assert "signed Q = 0.431" in repr(found[0])


@pytest.mark.parametrize("route", ["cheapest", "chebyshev", "shift-invert"])
@pytest.mark.parametrize("operator", OPERATORS)
def test_every_route_gives_the_dense_eigenvalues(operator, route):
    # Two unbalanced components, a balanced one, a triangle of enemies and an isolated node.
    parts = [camps(150, 3, 8)[0], camps(90, 2, 8, seed=1)[0], camps(120, 2, 10, flipped=0)[0]]
    weights = linalg.block_diag(*(part.toarray() for part in parts), np.eye(3) - 1, 0)
    graph, expected = sw.Graph(weights, negative="repel"), dense_pairs(weights, operator)[0]
    found = solve_spectrum(graph, operator, Request(12, 50), route)
    assert found.values[:12] == pytest.approx(expected[:12], abs=1e-8)
    product = dense_operator(weights, operator) @ found.vectors
    assert np.allclose(product, found.vectors * found.values, atol=1e-7)
    if operator != "modularity":
        assert null_count(graph, operator) == (expected < 1e-9).sum() == 2


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_focused_lens_is_near_the_dense_one(operator, focusing):
    weights = camps(1100, 2, 6)[0]
    lens = sw.slepians(sw.Graph(weights, negative="repel"), range(20), operator=operator)
    rows = dense_pairs(weights.toarray(), operator)[1][:20, : lens.bandwidth]
    assert not lens.exact
    assert lens.concentrations[:3] == pytest.approx(linalg.svdvals(rows)[:3] ** 2, abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_leiden_finds_the_highest_signed_modularity_of_a_small_graph(seed):
    weights = camps(7, 2, 8, flipped=0.4, seed=seed)[0].toarray()
    weights = -abs(weights) if seed == 0 else weights
    every = np.array(list(itertools.product(*(range(1 + node) for node in range(7)))))
    together = every[:, :, None] == every[:, None]
    scores = (together * dense_operator(weights, "modularity")).sum((1, 2)) / abs(weights).sum()
    found = sw.community.leiden(sw.Graph(weights, negative="repel"))
    assert found.modularity == pytest.approx(scores.max())


def test_leiden_joins_strangers_who_have_a_common_enemy():
    star = np.zeros((30, 30))
    star[0, 1:] = star[1:, 0] = -1
    found = sw.community.leiden(sw.Graph(star, negative="repel"))
    assert found.labels.tolist() == [1] + [2] * 29
    assert found.modularity == pytest.approx(0.5)


@pytest.mark.parametrize("operator", OPERATORS)
def test_two_camps_are_parted_by_their_signs(operator):
    weights, truth = camps(100, 2, 20)
    assert ari(sw.community.bisect(sw.Graph(weights, negative="repel"), operator), truth) == 1


def test_what_cannot_use_signs_says_so(tribes):
    methods = [sw.community.walktrap, sw.community.transition_matrix, sw.community.walk_distances]
    for method in [*methods, lambda graph: sw.community.random_walk(graph, 1), sw.lab]:
        with pytest.raises(InputError, match=r'cannot use signs.*negative="drop"'):
            method(tribes)
    assert sw.community.walktrap(sw.Graph(tribes, negative="drop")).k > 1


def test_resamples_repel_as_their_graph_does(tribes):
    found = sw.community.leiden(tribes)
    same = sw.analysis.stability(found, [tribes.attraction, tribes.attraction])
    assert same.exact == 1
    assert "negative edges repel" in same.methods()
    assert sw.analysis.stability(found, draws=10).by_node.mean() > 0.85


def test_links_count_enemies_against_a_node(tribes):
    lens = sw.slepians(tribes, [1, 2, 15, 16], 2)
    assert sw.analysis.reaching_in(lens, None, negative=True).loc[3, "links"] == -2


def test_builders_can_repel():
    answers = pd.DataFrame({"calm": [1, 2, 3, 4], "tense": [4, 3, 1, 2]})
    assert sw.build.correlation(answers, negative="repel").attraction[0, 1] == pytest.approx(-0.8)


@pytest.mark.parametrize("negative", ["repel", "absolute"])
def test_saved_work_keeps_the_choice(tribes, negative, tmp_path):
    explorer = sw.explore(sw.Graph(tribes, negative=negative), [1, 2, 3, 4, 5])
    explorer.save(tmp_path / "tribes.slep")
    again = sw.load(tmp_path / "tribes.slep")
    assert again.graph.repels == (negative == "repel")
    assert np.array_equal(again.slepians.concentrations, explorer.slepians.concentrations)


@pytest.mark.parametrize("operator", ["modularity", "normalized"])
def test_branches_follow_the_signs_and_random_signs_give_none(operator):
    weights, truth = camps(400, 4, 40)
    noise = sw.Graph(camps(400, 4, 40, flipped=0.5)[0], negative="repel")
    graphs = sw.Graph(weights, negative="repel"), sw.Graph(weights, negative="absolute"), noise
    found = [sw.community.within(sw.slepians(g, range(300), operator=operator)) for g in graphs]
    assert [each.k for each in found] == [3, 1, 1]
    assert ari(found[0].labels.tolist(), truth[:300]) > 0.95


def test_a_laplacians_first_vector_is_drawn_unless_it_is_flat(tribes):
    friends = 1 - np.eye(12)
    friends[0, 1] = friends[1, 0] = -1
    lenses = [
        sw.slepians(g, [], 4, "laplacian") for g in (tribes, sw.Graph(friends, negative="repel"))
    ]
    assert [compute_frame(lens).x.name for lens in lenses] == ["s1", "s2"]


@pytest.mark.parametrize(("negative", "fact"), [("repel", "repel"), ("absolute", "count as pos")])
def test_figures_say_which_choice_is_in_force(tribes, negative, fact):
    for draw in (sw.plot.slepian_view, sw.plot.matrix):
        texts = draw(sw.Graph(tribes, negative=negative)).figure.findobj(matplotlib.text.Text)
        assert any(f"Negative edges {fact}" in text.get_text() for text in texts)


def test_the_command_line_can_repel(data_dir, tmp_path):
    source, saved = data_dir / "networks" / "tribes.csv", tmp_path / "tribes.slep"
    main(["report", str(source), "--negative", "repel", "-o", str(saved)])
    assert sw.load(saved).graph.repels
