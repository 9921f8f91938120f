"""The browser's solver gives what Python gives, at every bandwidth, ties included."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import slepwidget as sw
from slepwidget.scene import page_vectors, parts
from slepwidget.scene.frame import compute_frame
from slepwidget.spectral import OPERATORS
from slepwidget.spectral.concentration import concentration_table
from slepwidget.spectral.criteria import CRITERIA
from slepwidget.spectral.focused import ladder
from slepwidget.spectral.slepians import solve_weighted
from tests.planted import camps, nested_groups

TOLERANCE = 1e-4


def pieces():
    parts = [nx.empty_graph(1), nx.cycle_graph(4), nx.barbell_graph(5, 2), nx.cycle_graph(4)]
    return nx.disjoint_union_all([*parts, nx.empty_graph(2), nx.star_graph(5)])


GRAPHS = {
    "grid": lambda: sw.Graph(nx.grid_2d_graph(12, 12)),
    "cube": lambda: sw.Graph(nx.hypercube_graph(8)),
    "ring": lambda: sw.Graph(nx.cycle_graph(40)),
    "karate": lambda: sw.Graph(nx.karate_club_graph()),
    "depression": lambda: sw.datasets.depression(),
    "pieces": lambda: sw.Graph(pieces()),
    "camps": lambda: sw.Graph(camps(24, 3, 8)[0], negative="repel"),
    "one edge": lambda: sw.Graph(nx.path_graph(2)),
}


@pytest.fixture(scope="module")
def worm(data_dir):
    return sw.Graph(nx.read_graphml(data_dir / "networks" / "c.elegans.herm_pharynx_1.graphml"))


def selections_of(graph):
    """A quarter, one node, most, empty, full, and weighted. The blocks keep the symmetries."""
    n = len(graph)
    nodes = np.arange(n)
    weighted = np.random.default_rng(0).random(n) * (nodes >= n // 2)
    masks = [nodes < n // 4, nodes == n // 3, nodes >= n // 3, nodes < 0, nodes >= 0]
    return [*(mask.astype(float) for mask in masks), weighted]


def criteria_of(operator):
    is_laplacian = operator != "modularity"
    return [name for name, kind in CRITERIA.items() if is_laplacian or not kind.needs_laplacian]


def requests_for(selections, bandwidths, criteria=("concentration",), **more):
    return [
        {"selection": selection, "bandwidth": bandwidth, "criterion": criterion, **more}
        for selection in range(len(selections))
        for criterion in criteria
        for bandwidth in bandwidths
    ]


def in_python(basis, selections, request):
    weights = selections[request["selection"]]
    return solve_weighted(basis, weights, request["bandwidth"], request["criterion"])


def gap(ours, theirs):
    assert np.shape(ours) == np.shape(theirs)
    return np.abs(ours - np.asarray(theirs)).max()


def check_frames(ask, basis, selections, requests, dtypes=(np.float64, "page")):
    answers = [ask(basis, selections, requests, dtype) for dtype in dtypes]
    for request, *frames in zip(requests, *answers, strict=True):
        slepians = in_python(basis, selections, request)
        ours = compute_frame(slepians, request.get("axes"), request.get("colorVector", "automatic"))
        for theirs in frames:
            check_frame(ours, theirs, request)


def check_frame(ours, theirs, request):
    assert theirs["bandwidth"] == ours.bandwidth, request
    assert theirs["unstableAxes"] == ours.unstable_axes, request
    assert theirs["shannonNumber"] == pytest.approx(ours.shannon_number)
    assert gap(ours.concentrations, theirs["concentrations"]) < TOLERANCE, request
    assert (theirs["colorVector"] is None) == (ours.color_vector is None), request
    for key, vector in {"x": ours.x, "y": ours.y, "colorVector": ours.color_vector}.items():
        if vector is not None:
            assert theirs[key]["name"] == vector.name, request
            assert abs(theirs[key]["concentration"] - vector.concentration) < TOLERANCE, request
            assert gap(vector.values, theirs[key]["values"]) < TOLERANCE, (key, request)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("name", GRAPHS)
def test_frames_at_every_bandwidth(browser_solver, name, operator):
    basis = sw.eigenbasis(GRAPHS[name](), operator)
    selections, bandwidths = selections_of(basis.graph), [None, *basis.tie_ends.tolist()]
    # Wide bands are slow to solve, so only the first selection meets them all.
    narrow = [None, *(bandwidth for bandwidth in bandwidths[1:] if bandwidth <= 40)]
    requests = requests_for(selections[:1], bandwidths[len(narrow) :])
    requests += requests_for(selections, narrow, criteria_of(operator))
    check_frames(browser_solver, basis, selections, requests)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("name", GRAPHS)
def test_every_vector_of_the_table(browser_solver, name, operator):
    basis = sw.eigenbasis(GRAPHS[name](), operator)
    selections, bandwidths = selections_of(basis.graph), [None, min(24, basis.size)]
    requests = requests_for(selections, bandwidths, criteria_of(operator), kind="table")
    for request, table in zip(requests, browser_solver(basis, selections, requests), strict=True):
        assert gap(in_python(basis, selections, request).vectors.T, table) < TOLERANCE, request


@pytest.mark.parametrize("operator", OPERATORS)
def test_c_elegans(browser_solver, worm, operator):
    basis = sw.eigenbasis(worm, operator)
    selections = selections_of(worm)[:2]
    requests = requests_for(selections, [*range(1, 80), 120, 160, 200])
    requests += requests_for(selections, [None, 30, 100], criteria_of(operator))
    check_frames(browser_solver, basis, selections, requests)


def continents(airports, *names):
    return [(airports.nodes["continent"] == name).to_numpy(float) for name in names]


def test_africa_along_the_knob(browser_solver, airports):
    basis = sw.eigenbasis(airports)
    selections = continents(airports, "Africa")
    check_frames(
        browser_solver, basis, selections, requests_for(selections, [*range(1, 101), 150, 200])
    )


@pytest.mark.parametrize("operator", OPERATORS)
def test_airports_under_every_operator_and_criterion(browser_solver, airports, operator):
    basis = sw.eigenbasis(airports, operator)
    istanbul = (airports.nodes.index == "IST").astype(float)
    selections = [0 * istanbul, istanbul, *continents(airports, "Africa", "Europe")]
    requests = requests_for(selections, [5, 20, 80], criteria_of(operator))
    # Under a Laplacian, Istanbul's automatic bandwidth lies past this basis.
    picked = requests_for(selections, [None], criteria_of(operator))
    requests += [each for each in picked if each["selection"] != 1 or operator == "modularity"]
    check_frames(browser_solver, basis, selections, requests)


@pytest.mark.parametrize("operator", OPERATORS)
def test_a_few_nodes_in_a_wide_band(browser_solver, operator):
    """With one or two nodes, the axes are among the vectors with μ = 0."""
    hubs = nx.disjoint_union(nx.barabasi_albert_graph(330, 2, seed=1), nx.path_graph(4))
    for graph in (hubs, nx.grid_2d_graph(18, 18)):
        basis = sw.eigenbasis(graph, operator, len(graph))
        picks = [[0], [171], [3, 300], range(100, 110)]
        selections = [np.isin(np.arange(len(graph)), nodes) * 0.9 for nodes in picks]
        requests = requests_for(selections, [None, 150, 300], ("concentration", "local"))
        requests += requests_for(selections, [120], axes=["s3", "s30"])
        check_frames(browser_solver, basis, selections, requests)


def test_countries_past_the_default_size(browser_solver, airports):
    basis = sw.eigenbasis(airports, size=800)
    countries = [airports.nodes["country"] == name for name in ("Italy", "Iran", "Malta")]
    selections = [country.to_numpy(float) for country in countries]
    requests = requests_for(selections[:2], [None]) + requests_for(selections, [300, 800])
    check_frames(browser_solver, basis, selections, requests)


def test_named_axes_within_and_beyond_the_band(browser_solver):
    basis = sw.eigenbasis(GRAPHS["karate"](), "normalized", size=20)
    selections = selections_of(basis.graph)
    requests = requests_for(selections, [6], axes=["u7", "s4"], colorVector="s4")
    requests += requests_for(selections, [6], axes=["s7", "u30"], colorVector="u2")
    requests += requests_for(selections, [12], axes=["s5", "s1"])
    check_frames(browser_solver, basis, selections, requests)


def test_a_long_lasso_leaves_the_ties_alone(browser_solver):
    basis = sw.eigenbasis(GRAPHS["grid"](), "laplacian")
    rng = np.random.default_rng(1)
    block = (np.arange(144) < 48).astype(float)
    strokes = [np.where(rng.random(144) < 0.1, rng.random(144), block) for _ in range(250)]
    requests = requests_for([*strokes, block], [40])
    last = browser_solver(basis, [*strokes, block], requests)[-1]
    frame = compute_frame(basis.slepians(block, 40))
    assert gap(frame.concentrations, last["concentrations"]) < 1e-13
    assert gap(frame.x.values, last["x"]["values"]) < TOLERANCE


def test_float32_agrees_where_concentrations_are_apart(browser_solver, airports):
    basis = sw.eigenbasis(airports)
    selections = [np.zeros(len(airports)), *continents(airports, "Africa", "Europe")]
    requests = requests_for(selections, [None, 20, 80], criteria_of("modularity"))
    check_frames(browser_solver, basis, selections, requests, [np.float32])


def test_a_large_page_is_finest_on_its_own_selection(browser_solver, airports, monkeypatch):
    basis, selections = sw.eigenbasis(airports), continents(airports, "Africa", "Asia")
    monkeypatch.setattr(parts.sizes, "SMALL_GRAPH", 0)
    monkeypatch.setattr(parts, "_FLOAT64_BYTES", 0)
    requests = requests_for(selections, [20])
    own, other = browser_solver(basis, selections, requests, "page", coarse=selections[0] == 0)
    expected = [compute_frame(in_python(basis, selections, request)) for request in requests]
    assert gap(expected[0].concentrations, own["concentrations"]) < 1e-8
    assert gap(expected[1].concentrations, other["concentrations"]) > 1e-8
    for ours, theirs, request in zip(expected, (own, other), requests, strict=True):
        check_frame(ours, theirs, request)


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("places", [28, 36, 50])
def test_a_page_gives_back_each_rounded_entry(browser_solver, operator, places, monkeypatch):
    """Whole bases, so some eigenvalues are those of a leaf or a subtree too."""
    rng = np.random.default_rng(0)
    mixed = nx.disjoint_union_all([nx.gnm_random_graph(120, 170, 0), nx.path_graph(40), pieces()])
    plain = nx.to_numpy_array(mixed)
    signed = np.triu(plain * rng.normal(size=plain.shape))
    monkeypatch.setattr(page_vectors, "_TIED_SHARE", -1 if places == 50 else 1)
    is_large = places == 28
    coarse = rng.random(len(plain)) < 0.5
    steps = 2.0 ** -(np.where(coarse, 20, 28)[:, None] if is_large else places)
    for graph in sw.Graph(plain), sw.Graph(signed + signed.T, negative="repel"):
        basis = sw.eigenbasis(graph, operator)
        with monkeypatch.context() as patch:
            if is_large:
                patch.setattr(parts.sizes, "SMALL_GRAPH", 0)
                patch.setattr(parts, "_FLOAT64_BYTES", 0)
            theirs = browser_solver(basis, [], [], "page", coarse=coarse)
        dtype = np.float32 if is_large else np.float64
        ours = (np.rint(basis.vectors.astype(dtype) / steps) * steps).astype(dtype)
        assert_array_equal(theirs, ours.ravel())


def test_float32_keeps_the_tie_at_one(browser_solver):
    basis = sw.eigenbasis(GRAPHS["karate"](), "laplacian")
    selections = [(np.arange(34) < 15).astype(float)]
    requests = requests_for(selections, [34])
    (frame,) = browser_solver(basis, selections, requests, np.float32)
    assert_allclose(frame["concentrations"], np.arange(34) < 15, atol=1e-13, rtol=0)
    check_frames(browser_solver, basis, selections, requests, [np.float32])


def test_the_sweep_is_the_concentration_map(browser_solver):
    basis = sw.eigenbasis(GRAPHS["grid"](), "laplacian", size=60)
    selections = selections_of(basis.graph)
    answers = browser_solver(basis, selections, requests_for(selections, [None], kind="sweep"))
    for weights, columns in zip(selections, answers, strict=True):
        table = concentration_table(basis, weights)
        assert sorted(map(int, columns)) == basis.tie_ends.tolist()
        for bandwidth, mu in columns.items():
            assert gap(table[int(bandwidth)].dropna().to_numpy(), mu) < 1e-12


def check_bands(ask, basis, selections, bandwidth):
    requests = requests_for(selections, [bandwidth], kind="chance")
    for weights, band in zip(selections, ask(basis, selections, requests), strict=True):
        chance = sw.analysis.chance(basis.slepians(weights, bandwidth))
        assert gap(chance.low, band["low"]) < 1e-10
        assert gap(chance.high, band["high"]) < 1e-10
        assert band["p"] == chance.p_value


@pytest.mark.parametrize("name", ["grid", "karate", "pieces"])
def test_the_chance_band(browser_solver, name):
    basis = sw.eigenbasis(GRAPHS[name]())
    selections = selections_of(basis.graph)
    check_bands(browser_solver, basis, [*selections[:3], selections[-1]], 7)


@pytest.mark.parametrize("name", ["grid", "karate", "pieces"])
@pytest.mark.parametrize("operator", ["modularity", "normalized"])
def test_similar_nodes(browser_solver, name, operator):
    basis = sw.eigenbasis(GRAPHS[name](), operator)
    selections = [weights for weights in selections_of(basis.graph) if weights.any()]
    requests = requests_for(selections, [3, 7, 20], kind="similar")
    added = 0
    for request, theirs in zip(requests, browser_solver(basis, selections, requests), strict=True):
        weights = selections[request["selection"]]
        ours = sw.analysis.select_similar(basis.slepians(weights, request["bandwidth"]))
        assert theirs.tolist() == ours.tolist(), request
        added += np.count_nonzero(ours != weights)
    assert added > 0


def test_the_chance_band_of_the_airports(browser_solver, airports):
    hubs = (airports.degrees > 300).astype(float)
    check_bands(
        browser_solver, sw.eigenbasis(airports), [hubs, *continents(airports, "Europe")], 20
    )


@pytest.mark.parametrize("operator", ["modularity", "normalized"])
def test_a_focused_basis_at_every_cut(browser_solver, operator):
    graph = nested_groups(20_000 if operator == "modularity" else 4000)
    own, part = ((np.arange(len(graph)) < count).astype(float) for count in (40, 15))
    basis = next(ladder(graph, operator, own))
    requests = requests_for([own, part], basis.bandwidths.tolist(), ("concentration", "local"))
    check_frames(browser_solver, basis, [own, part], requests, (np.float64, np.float32))


def test_a_focused_basis_in_float32_keeps_a_tie_at_one(browser_solver):
    parts = [nx.complete_graph(3), nx.complete_graph(4), nx.barabasi_albert_graph(1500, 3, seed=0)]
    graph = sw.Graph(nx.disjoint_union_all(parts))
    weights = (np.arange(len(graph)) < 21).astype(float)
    basis = next(ladder(graph, "normalized", weights))
    assert basis.slepians(weights).concentrations[1] == pytest.approx(1, abs=1e-12)
    requests = requests_for([weights], [basis.checked_bandwidth])
    check_frames(browser_solver, basis, [weights], requests, [np.float32])
