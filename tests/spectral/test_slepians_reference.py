"""Values from the papers, from SciPy, and from dense computations of the definitions."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal.windows import dpss

import slepwidget as sw


@pytest.fixture(scope="module")
def basis(airports):
    return sw.eigenbasis(airports)


def place(graph, name):
    return [name] if name == "IST" else graph.nodes["continent"] == name


def plane(slepians):
    return slepians.to_frame(first=2)


def direction(table, labels):
    total = table.loc[labels].sum().to_numpy()
    return total / np.linalg.norm(total)


@pytest.mark.parametrize(
    ("name", "bandwidth", "leading", "total", "shannon"),
    [
        ("Africa", 20, [0.777934, 0.202770, 0.114739, 0.047609], 1.221006, 1.7556),
        ("Africa", 80, [0.985270, 0.969116, 0.931674, 0.921090], 7.303001, 7.0222),
        ("Europe", 80, [0.991871, 0.991774, 0.981651, 0.978014], 21.319103, 16.1658),
        ("IST", 30, [0.184911, 0, 0, 0], 0.184911, 0.0091),
    ],
)
def test_airport_concentrations(basis, name, bandwidth, leading, total, shannon):
    slepians = basis.slepians(place(basis.graph, name), bandwidth)
    assert_allclose(slepians.concentrations[:4], leading, atol=1e-6)
    assert slepians.concentrations.sum() == pytest.approx(total, abs=1e-6)
    assert slepians.shannon_number == pytest.approx(shannon, abs=1e-4)


@pytest.mark.parametrize(("name", "bandwidth"), [("Africa", 56), ("Europe", 19)])
def test_automatic_bandwidth(basis, name, bandwidth):
    assert basis.slepians(place(basis.graph, name)).bandwidth == bandwidth


@pytest.mark.parametrize(
    ("name", "ends"), [(None, ["ATL", "BCN", "XIY"]), ("Europe", ["OSL", "PMI", "CTA"])]
)
def test_where_the_three_branches_end(basis, name, ends):
    table = plane(basis.slepians(name and place(basis.graph, name), 80))
    assert [(table @ direction(table, [end])).idxmax() for end in ends] == ends


def test_africa_opens_into_west_east_and_south(basis):
    table = plane(basis.slepians(place(basis.graph, "Africa"), 80))
    branches = [["ABJ", "DKR", "ACC", "OUA"], ["NBO", "KGL", "EBB"], ["JNB", "CPT"]]
    directions = np.array([direction(table, branch) for branch in branches])
    assert (directions @ directions.T)[np.triu_indices(3, 1)].max() < 0
    for branch, along in zip(branches, directions, strict=True):
        assert min(direction(table, [airport]) @ along for airport in branch) > 0.95
    radius = (table**2).sum(axis=1) ** 0.5
    assert radius[["ALG", "TUN", "CMN"]].max() < radius.max() / 5


def test_istanbul_and_its_neighbours(basis):
    sizes = basis.slepians(["IST"], 30).to_frame(first=1)["s1"].abs()
    assert list(sizes.nlargest(5).index) == ["IST", "SAW", "ADB", "IKA", "ESB"]


def test_swiss_roll_has_about_eight_concentrated_vectors():
    roll = sw.datasets.swiss_roll()
    slepians = sw.eigenbasis(roll, "normalized", size=44).slepians(roll.nodes["patch"], 44)
    assert slepians.shannon_number == pytest.approx(7.65, abs=0.35)
    assert 7 <= slepians.n_concentrated <= 9


def test_a_ring_gives_the_classical_slepians():
    basis = sw.eigenbasis(sw.Graph(nx.cycle_graph(1024)), "laplacian", size=65)
    slepians = basis.slepians(range(64), 65)
    expected = [0.99995413, 0.99798016, 0.96496833, 0.74603059]
    assert_allclose(slepians.concentrations[:4], expected, atol=1e-8)
    inside = slepians.vectors[:64, :4] / np.sqrt(slepians.concentrations[:4])
    windows = dpss(64, 64 * 65 / 2048, Kmax=4)
    assert np.abs(np.diag(windows @ inside)).min() > 0.99999


def test_the_mesh_of_when_slepian_meets_fiedler(data_dir):
    mesh = pytest.importorskip("trimesh").load_mesh(data_dir / "mesh" / "oncapintada.stl")
    links = nx.MultiGraph()
    links.add_nodes_from(range(len(mesh.vertices)))
    links.add_edges_from(mesh.edges.tolist())
    graph, head = sw.Graph(links), np.asarray(mesh.vertices[:, 1] < -0.4)
    assert (len(graph), graph.n_edges, head.sum()) == (4567, 13650, 1715)
    basis = sw.eigenbasis(graph, "normalized", size=9)
    mu = basis.slepians(head, 9).concentrations
    assert_allclose(mu[:5], [0.9950, 0.9832, 0.9443, 0.0788, 0.0006], atol=5e-5)
    xi = basis.slepians(head, 9, "distance").values[:4]
    assert_allclose(xi, [0.003718, 0.002506, 0.000461, 0.000139], atol=5e-7)
    assert_allclose(xi / basis.values.sum(), [0.2665, 0.1796, 0.0330, 0.0100], atol=5e-5)


@pytest.mark.parametrize(("name", "at_most"), [("Europe", 0.95), ("Asia", 0.7)])
def test_local_modes_survive_a_small_change_of_the_selection(basis, name, at_most):
    labels = basis.graph.nodes.index[place(basis.graph, name)]
    rng = np.random.default_rng(0)
    fewer = [rng.choice(labels, round(0.98 * len(labels)), replace=False) for _ in range(30)]

    def overlap(criterion):
        before = basis.slepians(labels, 80, criterion).take([0, 1])
        after = [basis.slepians(some, 80, criterion).take([0, 1]) for some in fewer]
        return np.median(np.linalg.svd(before.T @ after, compute_uv=False)[:, -1])

    # By seed, the median of 30 draws is 0.65 to 0.93 for Europe and 0.22 to 0.64 for Asia.
    assert overlap("concentration") < at_most
    assert overlap("local") > 0.995
