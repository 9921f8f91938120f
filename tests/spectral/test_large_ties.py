import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.errors import InputError, TooLargeError
from slepwidget.spectral import OPERATORS, sizes
from tests.spectral.hard_graphs import (
    empty_caches,  # noqa: F401
    forbid_solving,
    force_route,
    fresh,
    from_networkx,
    twin_leaves,
    union,
)


def test_the_default_size_rounds_up_through_a_tie_that_it_can_hold():
    assert sw.eigenbasis(from_networkx(nx.star_graph(400)), "laplacian").size == 400
    components = union(nx.karate_club_graph(), *[nx.path_graph(2)] * 267, nx.empty_graph(128))
    assert sw.eigenbasis(components, "normalized").tie_ends.tolist() == [396]


def test_the_default_size_stops_before_a_very_large_tie_whatever_is_cached(monkeypatch, focusing):
    graph = twin_leaves(100, 10, 101)
    default = sw.eigenbasis(graph, "laplacian")
    assert default.values[-1] < 1
    grown = default.covering(default.size + 1)
    assert grown.size == default.size + 1000
    assert_allclose(grown.values[default.size :], 1)
    assert grown.automatic_limit() == default.size

    grown = fresh(graph, "laplacian", 200)
    forbid_solving(monkeypatch)
    assert_allclose(sw.eigenbasis(graph, "laplacian").vectors, default.vectors, atol=1e-9)


@pytest.mark.parametrize("operator", ["laplacian", "normalized"])
def test_a_huge_star_names_the_tie_and_the_last_usable_bandwidth(operator, monkeypatch):
    star = from_networkx(nx.star_graph(20_000))
    message = r"tie of 19,999 eigenvalues equal to 1\..* W = 1\.$"
    with pytest.raises(TooLargeError, match=message):
        sw.eigenbasis(star, operator, 10)
    forbid_solving(monkeypatch)
    basis = sw.eigenbasis(star, operator)
    assert basis.size == basis.slepians([0]).bandwidth == 1
    with pytest.raises(InputError, match=message):
        basis.slepians([0], bandwidth=2)


def test_modularity_stops_before_its_huge_null_space():
    random = np.random.default_rng(0)
    network = nx.gnm_random_graph(20, 60, seed=0)
    network.add_edges_from(zip(range(20, 9000), random.integers(20, size=8980), strict=True))
    graph = sw.Graph(network)
    basis = sw.eigenbasis(graph)
    assert basis.size == 19
    assert basis.values.min() > 1
    assert 3 <= basis.slepians(range(10)).bandwidth <= 19
    with pytest.raises(TooLargeError, match=r"tie of 8,961 eigenvalues equal to 0\..* W = 19\.$"):
        basis.covering(20)


@pytest.mark.parametrize("operator", OPERATORS)
def test_too_many_components_point_to_the_largest(operator):
    graph = union(nx.cycle_graph(3), nx.from_edgelist(np.arange(18_000).reshape(-1, 2)))
    members = r"about [89],\d00" if operator == "modularity" else "9,001"
    with pytest.raises(TooLargeError, match=rf"tie of {members} .*largest_component\(\)"):
        sw.eigenbasis(graph, operator, 10)


@pytest.mark.parametrize("route", ["cheapest", "shift-invert", "chebyshev"])
def test_a_tie_is_counted_across_components(route, monkeypatch):
    monkeypatch.setattr(sizes, "_MOST_EXTRA_VECTORS", 50)
    force_route(monkeypatch, route)
    graph = union(nx.star_graph(300), nx.star_graph(200), nx.star_graph(30), nx.path_graph(40))
    # The path has 13 eigenvalues between 0 and 1.
    with pytest.raises(TooLargeError, match=r"tie of 527 eigenvalues equal to 1\..* W = 17\.$"):
        sw.eigenbasis(graph, "laplacian", 30)
    assert fresh(graph, "laplacian").size == 17


def test_a_tie_that_only_the_components_together_make_too_large(monkeypatch):
    monkeypatch.setattr(sizes, "_MOST_EXTRA_VECTORS", 50)
    with pytest.raises(TooLargeError, match=r"tie of 90 .* W = 10\. .*largest_component"):
        sw.eigenbasis(union(*[nx.star_graph(10)] * 10), "laplacian", 11)
