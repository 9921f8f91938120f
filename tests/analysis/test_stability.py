import pickle
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.linalg import orthogonal_procrustes

import slepwidget as sw
from slepwidget import parallel
from slepwidget.analysis import stability
from slepwidget.build import bootstrap, correlation, glasso
from slepwidget.errors import InputError
from slepwidget.progress import report_progress_to

DEPRESSION = sw.datasets.depression()
ITEMS = [f"{trait}{number}" for trait in "abc" for number in range(4)]


@pytest.fixture(scope="module")
def answers():
    """Three traits of four items each, and an item that is only noise."""
    random = np.random.default_rng(0)
    values = random.normal(size=(300, 3)).repeat(4, axis=1) + random.normal(size=(300, 12))
    table = pd.DataFrame(values, columns=ITEMS).assign(noise=random.normal(size=300))
    return table.assign(a0=-table["a0"], person_id=[f"person{n:03}" for n in range(300)])


@pytest.fixture(scope="module")
def resamples(answers):
    return bootstrap(answers, correlation, draws=40)


def test_edge_intervals_cover_the_truth_about_95_times_in_100():
    traits = np.arange(60) // 2
    truth = np.where(traits[:, None] == traits, 0.5, 0) + np.eye(60) / 2
    table = np.random.default_rng(0).multivariate_normal(np.zeros(60), truth, 400)
    edges = stability(correlation(table), bootstrap(table, correlation, draws=119)).to_frame()
    true_weights = truth[edges["source"], edges["target"]]
    covered = (edges["low"] <= true_weights) & (true_weights <= edges["high"])
    assert len(edges) == 1770 and 0.93 < covered.mean() < 0.97


def test_regions_cover_the_true_places_about_95_times_in_100():
    groups = np.arange(120) // 30
    rates = np.triu(np.where(groups[:, None] == groups, 3.0, 0.5), 1)
    chosen, covered = groups < 2, []

    def slepians(upper):
        return sw.eigenbasis(upper + upper.T, size=3).slepians(chosen, 3)

    for seed in range(3):
        observed = slepians(np.random.default_rng(seed).poisson(rates))
        found = stability(observed, draws=59, counts=True)
        truth = slepians(rates).vectors[:, :2]
        gaps = truth @ orthogonal_procrustes(truth, found.points)[0] - found.points
        covered.append(np.einsum("ni,nij,nj->n", gaps, np.linalg.inv(found.regions), gaps) <= 1)
    assert 0.91 < np.mean(covered) < 0.98


def test_a_noise_item_is_least_stable(answers, resamples):
    graph = correlation(answers)
    groups = stability(sw.community.leiden(graph), resamples)
    shares = groups.to_frame()["stability"]
    assert shares["noise"] < 0.8 and shares[ITEMS].min() == 1
    assert groups.exact == shares["noise"] and "lowest: noise" in groups.methods()
    slepians = sw.eigenbasis(graph, "normalized").slepians(None, 3)
    assert stability(slepians, resamples, axes=("s2", "s3")).by_node.idxmax() == "noise"


def test_the_published_intervals_of_bfi(bfi_answers):
    graph, resamples = glasso(bfi_answers), bootstrap(bfi_answers, glasso, draws=60)
    strongest = stability(graph, resamples).to_frame().iloc[0]
    assert (strongest["source"], strongest["target"], strongest["presence"]) == ("N1", "N2", 1)
    assert_allclose([strongest["low"], strongest["high"]], [0.49, 0.55], atol=0.015)
    assert stability(sw.community.walktrap(graph), resamples).exact < 0.3
    assert stability(sw.community.leiden(graph), resamples).exact > 0.8


def test_bfi_is_described_on_the_axes_that_its_explorer_shows(bfi_answers):
    graph, resamples = glasso(bfi_answers), bootstrap(bfi_answers, glasso, draws=60)
    chosen = np.array([label[0] in "CEO" for label in graph.labels])
    explorer = sw.explore(graph, chosen, operator="normalized", turn=(30, True))
    found, on_screen = stability(explorer, resamples), explorer.to_frame()
    assert_allclose(found.to_frame()[on_screen.columns], on_screen)

    points, moves = on_screen[["x", "y"]].to_numpy(), []
    for other in resamples:
        again = sw.slepians(other, chosen, explorer.bandwidth, "normalized")
        vectors = again.vectors[:, : max(again.n_concentrated, explorer.slepians.n_concentrated)]
        padded = np.pad(points, [(0, 0), (0, vectors.shape[1] - 2)])
        moves.append((vectors @ orthogonal_procrustes(vectors, padded)[0])[:, :2] - points)
    squared = np.square(moves).sum(axis=2).mean(axis=0)
    expected = np.sqrt(squared / np.square(points[chosen]).sum(axis=1).mean())
    assert_allclose(found.by_node, expected, atol=1e-5)
    assert_allclose(stability(explorer.slepians, resamples).by_node, expected, atol=1e-5)
    for words in ("normalized Laplacian, W = 7", "15 of the 25 nodes ('C1'", "s2 and s3", "by 12%"):
        assert words in found.methods()
    assert "by 9%" in stability(explorer, resamples, axes=("s1", "s2")).methods()


@pytest.mark.parametrize("axes", [None, ("s2", "s4"), ("u3", "s1"), ("u2", "u40")])
def test_no_picture_moves_between_identical_graphs(airports, axes):
    asia = airports.nodes["continent"] == "Asia"
    found = stability(sw.explore(airports, asia, 35, axes=axes, turn=70), [airports] * 2)
    assert found.by_node.max() < 1e-6 and found.axes == (axes or "branches")
    assert "(continent = Asia)" in found.methods()
    assert found.branches is None if axes else found.branches["comes_back"].tolist() == [1] * 10


def test_a_branch_comes_back_only_with_most_of_its_nodes():
    ring = nx.ring_of_cliques(6, 8)
    joined = nx.compose(ring, nx.complete_graph(16))
    swapped = nx.relabel_nodes(ring, {20: 28, 28: 20})
    explorer = sw.explore(ring, range(32), 5)
    explorer.keep("Four cliques")
    found = stability(explorer, [ring, ring, joined, swapped])
    numbers = explorer.branches.labels[[0, 8, 16, 24]]
    assert found.branches["comes_back"][numbers].tolist() == [0.75, 0.75, 1, 1]
    assert set(stability(explorer, [ring, swapped]).by_node.nlargest(2).index) == {20, 28}
    assert "('Four cliques')" in found.methods() and " in 75%" in found.methods()
    assert found.by_node.equals(stability(explorer.slepians, [ring, ring, joined, swapped]).by_node)


def test_subjects_in_every_form():
    labels, scales = list("pqrs"), np.arange(1.0, 40)
    matrix = np.array([[0, 1, -2, 0], [1, 0, 3, 0], [-2, 3, 0, 4], [0, 0, 4, 0]])
    graph = sw.Graph(pd.DataFrame(matrix, labels, labels), negative="absolute")
    stack = scales[:, None, None] * matrix
    stack[:13, 0, 1] = stack[:13, 1, 0] = 0
    expected = pd.DataFrame(
        [
            ["r", "s", 4, 4, 156, 1],
            ["q", "r", 3, 3, 117, 1],
            ["p", "r", -2, -78, -2, 1],
            ["p", "q", 1, 0, 39, 2 / 3],
        ],
        columns=["source", "target", "weight", "low", "high", "presence"],
    )
    shuffled = [pd.DataFrame(m, labels, labels).iloc[[2, 0, 3, 1], [2, 0, 3, 1]] for m in stack]
    for subjects in (stack, list(stack), np.moveaxis(stack, 0, 2), dict(enumerate(shuffled))):
        found = stability(graph, subjects)
        pd.testing.assert_frame_equal(found.to_frame(), expected, check_dtype=False, rtol=1e-9)
    assert_allclose(found.by_node, [8 / 9, 11 / 12, 1, 1])


def test_a_node_stays_only_with_most_of_its_group():
    def cliques(*sizes):
        return nx.to_numpy_array(nx.disjoint_union_all(map(nx.complete_graph, sizes)))

    groups = sw.community.leiden(cliques(4, 4))
    found = stability(groups, [cliques(4, 4), cliques(5, 3), cliques(8), cliques(2, 2, 4)])
    assert found.by_node.tolist() == [0.5] * 4 + [0.5, 0.75, 0.75, 0.75]
    assert found.exact == 0.25


@pytest.mark.parametrize(
    "method",
    [
        lambda g: sw.community.leiden(g, resolution=4),
        lambda g: sw.community.walktrap(g, 2).cut(6),
        lambda g: sw.community.spectral(g, 3, "modularity"),
        lambda g: sw.community.bisect(g, "modularity"),
        lambda g: sw.community.kmeans(g, 3),
        lambda g: sw.community.fuzzy_cmeans(g, 4),
        lambda g: sw.community.from_labels(g, "group"),
        lambda g: sw.community.within(sw.eigenbasis(g).slepians(range(1, 17), 4), 2),
    ],
)
def test_each_method_is_repeated_with_its_settings(method):
    groups = pickle.loads(pickle.dumps(method(DEPRESSION)))
    found = stability(groups, [DEPRESSION, DEPRESSION.adjacency])
    assert found.exact == 1 and found.by_node.index.equals(groups.labels.index)


def test_vectors_that_only_swap_have_not_moved():
    ring = sw.Graph(nx.cycle_graph(30))
    turned = [ring.adjacency * scale for scale in (1, 7)]
    slepians = sw.eigenbasis(ring, "laplacian").slepians(range(30), 5)
    assert stability(slepians, turned, axes=("s2", "s3")).by_node.max() < 1e-8


def test_the_seed_decides_and_the_cores_do_not(answers, monkeypatch):
    slepians = sw.eigenbasis(DEPRESSION).slepians(range(1, 17), 4)

    def run(seed=0, table=answers):
        graphs = bootstrap(table, glasso, draws=5, seed=seed)
        return [g.fingerprint for g in graphs], stability(
            slepians, draws=5, seed=seed
        ).by_node.tolist()

    alone, other = run(), run(seed=1)
    assert alone[0] != other[0] and alone[1] != other[1]
    assert run(table=answers[::-1]) == alone
    monkeypatch.setattr(parallel, "_MIN_SECONDS_FOR_PROCESSES", 0)
    monkeypatch.setattr(parallel, "_SECONDS_PER_BATCH", 0)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    reports = []
    with report_progress_to(lambda *report: reports.append(report)):
        assert run() == alone
    assert [f for task, f in reports if task == "Stability"] == [0, 0.2, 0.4, 0.6, 0.8, 1]


def test_failed_resamples_are_counted(answers):
    rare = answers.assign(rare=np.arange(300) == 0)
    resamples = bootstrap(rare, lambda table: correlation(table).threshold(0.1), draws=12)
    assert 0 < resamples.n_failed == 12 - len(resamples)
    assert "constant" in next(iter(resamples.failures))
    found = stability(correlation(rare), resamples)
    assert f"Of the 12, {resamples.n_failed} gave no result" in found.methods()
    groups = sw.community.leiden(DEPRESSION)
    empty = sw.Graph.from_parts(sparse.csr_array((32, 32)), DEPRESSION.nodes)
    assert stability(groups, [DEPRESSION, empty]).n_failed == 1
    with pytest.raises(InputError, match="All 2 resamples failed"):
        stability(groups, [empty, empty])


def test_a_resample_with_no_edges_is_a_result():
    weak = np.random.default_rng(3).normal(size=(100, 2)) @ [[1, 0.33], [0, 1]]
    resamples = bootstrap(weak, glasso, draws=20)
    assert resamples.n_failed == 0 and min(graph.n_edges for graph in resamples) == 0


def test_a_result_styles_an_explorer_and_carries_no_answers(answers, resamples, tmp_path):
    graph = correlation(answers)
    groups = stability(sw.community.leiden(graph), resamples)
    view = stability(sw.explore(graph, ITEMS[:8], 3), resamples)
    explorer = sw.explore(graph, color=groups, size=view)
    assert (explorer.color, explorer.size) == ("stability", "spread")
    assert_allclose(explorer.scene.table.data["spread"], view.by_node)
    explorer.save(tmp_path / "items.slep")
    explorer.to_html(tmp_path / "items.html")
    with zipfile.ZipFile(tmp_path / "items.slep") as archive:
        kept = b"".join(map(archive.read, archive.namelist()))
    kept += (tmp_path / "items.html").read_bytes() + pickle.dumps([graph, resamples, groups, view])
    assert b"person0" not in kept
    assert not any(value.tobytes() in kept for value in answers["b1"].to_numpy()[:20])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: stability(DEPRESSION, a), "two or more graphs"),
        (lambda a: stability(DEPRESSION, DEPRESSION), "two or more graphs"),
        (lambda a: stability(DEPRESSION, np.ones((3, 5, 5))), "does not tell"),
        (lambda a: stability(DEPRESSION, [DEPRESSION, np.ones((5, 5))]), "Graph 2 .* 5 nodes"),
        (lambda a: stability(DEPRESSION, -np.ones((2, 32, 32))), "negative="),
        (lambda a: stability(DEPRESSION, [DEPRESSION] * 2, draws=5), "them or resamples"),
        (lambda a: stability(correlation(a), counts=True), "fractions"),
        (lambda a: stability(sw.community.kmeans(a, 2)), "no graph to resample"),
        (lambda a: stability(sw.eigenbasis(DEPRESSION).slepians([1], 1)), "two different"),
        (lambda a: stability(sw.explore(DEPRESSION, [1], 3), axes=("s1", "s4")), "no vector s4"),
        (lambda a: stability(DEPRESSION, axes="branches"), "have axes"),
        (lambda a: bootstrap(a, sw.build.neighbors), "a node of each row"),
        (lambda a: bootstrap(a[ITEMS].corr(), correlation), "needs the answers"),
        (lambda a: bootstrap(a, glasso, gamma=-1), "gamma="),
        (lambda a: bootstrap(a, correlation(a)), "is a function"),
    ],
)
def test_bad_input(answers, call, message):
    with pytest.raises(InputError, match=message):
        call(answers)


def test_focused_slepians(focusing):
    # The band holds one eigenvector for each clique in every resample, and a few more.
    graph = sw.Graph(nx.random_partition_graph([6] * 220, 1, 0.0002, seed=0))
    upper, random = sparse.triu(graph.adjacency, format="csr"), np.random.default_rng(0)
    halves = [upper.multiply(random.uniform(0.8, 1.2, upper.shape)) for _ in range(4)]
    others = [sw.Graph(half + half.T) for half in halves]
    focused = sw.slepians(graph, range(12), 225)
    exact = sw.slepians(graph, range(12), focused.bandwidth, exact=True)
    spreads = [stability(s, others).by_node[:12] for s in (focused, exact)]
    assert spreads[1].median() > 0.01
    assert not focused.exact
    gaps = (spreads[0] - spreads[1]).abs()
    assert gaps.median() < 0.005 and gaps.max() < 0.1
