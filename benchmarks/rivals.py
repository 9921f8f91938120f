"""What the lens finds, beside the plane, Leiden on the subgraph and personalised PageRank.

`python -m benchmarks.rivals` prints Markdown tables. It reads `networks/` and `cells/` in the
folder `SLEPWIDGET_DATA`. Every draw is seeded.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.metrics import average_precision_score

import slepwidget as sw
from slepwidget.community.branches import find_branches
from slepwidget.community.to_igraph import to_igraph

DRAWS = 10
SMALLEST_GROUP = {"Email departments": 20, "Football conferences": 8, "Airports' countries": 30}


def labelled_graphs(folder: Path) -> Iterator[tuple[str, sw.Graph, np.ndarray]]:
    email = sw.read(folder / "email-Eu-core.txt")
    departments = dict(np.loadtxt(folder / "email-Eu-core-department-labels.txt", dtype=int))
    yield "Email departments", email, email.labels.map(departments).to_numpy()
    football = sw.read(folder / "football.gml")
    yield "Football conferences", football, football.nodes["value"].to_numpy()
    airports = sw.datasets.airports()
    yield "Airports' countries", airports, airports.nodes["country"].to_numpy()


def branch_graphs(folder: Path) -> Iterator[tuple[str, sw.Graph, np.ndarray, pd.Index]]:
    """Graphs with known groups, and the groups to draw from. The method was tuned on four."""
    for name, graph, truth in labelled_graphs(folder):
        # The four largest countries each have regions of their own.
        first = 4 if name == "Airports' countries" else 0
        yield name, graph, truth, largest_groups(truth, first + 12)[first:]
    contacts = pd.read_csv(folder / "workplace_InVS15_tij.dat.gz", sep=r"\s+", header=None)
    work = sw.Graph(contacts[[1, 2]].set_axis(["source", "target"], axis=1))
    people = pd.read_csv(folder / "workplace_InVS15_metadata.txt", sep=r"\s+", header=None)
    truth = work.labels.map(people.set_index(0)[1]).to_numpy()
    yield "Workplace departments", work, truth, largest_groups(truth, 9)

    cells = sw.Graph(sparse.load_npz(folder.parent / "cells" / "pbmc-connectivities.npz"))
    truth = pd.read_csv(folder.parent / "cells" / "pbmc-cells.csv")["bulk_labels"].to_numpy()
    yield "Blood cell types", cells, truth, largest_groups(truth, 9)
    planted = nx.LFR_benchmark_graph(
        1000, 2.5, 1.5, 0.3, average_degree=12, max_degree=60, min_community=25, seed=0
    )
    truth = np.array([min(planted.nodes[node].pop("community")) for node in planted])
    yield "Planted groups (LFR)", sw.Graph(planted), truth, largest_groups(truth, 12)


def largest_groups(truth: np.ndarray, count: int) -> pd.Index:
    return pd.Series(truth).value_counts().index[:count]


def legibility(places: np.ndarray, chosen: np.ndarray, truth: np.ndarray) -> float:
    """The share of a selected node's five nearest selected nodes that have its group.

    The places first get noise of 1.5% of the picture's width, since the eye parts nothing finer.
    """
    points, groups = places[chosen], truth[chosen]
    points = np.random.default_rng(0).normal(points, 0.015 * np.ptp(places, axis=0).max())
    nearest = KDTree(points).query(points, 6)[1][:, 1:]
    return float(np.mean(groups[nearest] == groups[:, None]))


def branch_scores(graph: sw.Graph, truth: np.ndarray, pool: pd.Index, groups: int) -> np.ndarray:
    """Over eight draws: the legibility of the plane and the view, the ARI of it and of Leiden."""
    random, scores = np.random.default_rng(groups), []
    for _ in range(8):
        chosen = np.isin(truth, random.permutation(pool)[:groups])
        slepians = sw.slepians(graph, chosen)
        branches, plane = find_branches(slepians), slepians.take([0, 1])
        view = plane if branches.fits_plane else np.column_stack([branches.x, branches.y])
        found = [branches.branch[chosen], sw.community.leiden(graph.subgraph(chosen))]
        scores.append(
            [legibility(places, chosen, truth) for places in (plane, view)]
            + [sw.community.adjusted_rand_index(one, truth[chosen]) for one in found]
        )
    return np.mean(scores, axis=0)


def random_graphs(seed: int) -> Iterator[tuple[str, nx.Graph]]:
    for nodes, degree in [(30, 6), (300, 4), (600, 12)]:
        yield "Even degrees", nx.gnm_random_graph(nodes, nodes * degree // 2, seed)
        yield "Heavy-tailed degrees", nx.barabasi_albert_graph(nodes, degree // 2, seed)


def false_branches() -> pd.DataFrame:
    """How often a random graph's selection gets branches: random nodes, or those nearest to one."""
    random, rows = np.random.default_rng(0), []
    for seed in range(100, 100 + DRAWS):
        for name, network in random_graphs(seed):
            graph = sw.Graph(network)
            start = int(np.argsort(graph.degrees)[len(graph) // 2])
            orders = {
                "Random nodes": random.permutation(len(graph)),
                "A neighbourhood": sparse.csgraph.breadth_first_order(graph.adjacency, start)[0],
            }
            for kind, order in orders.items():
                for share in (0.1, 0.25, 0.5, 0.9):
                    chosen = np.isin(np.arange(len(graph)), order[: int(share * len(graph))])
                    rows.append((name, kind, find_branches(sw.slepians(graph, chosen)).count > 1))
    return pd.DataFrame(rows).groupby([0, 1])[2].agg(["sum", "size"])


def print_branch_tables(folder: Path) -> None:
    print("| 3 / 5 / 8 of the | Legibility: the plane | The branch view | ARI: branches | Leiden |")
    print("|---|---|---|---|---|")
    means = []
    for name, graph, truth, pool in branch_graphs(folder):
        scores = np.array([branch_scores(graph, truth, pool, groups) for groups in (3, 5, 8)])
        cells = [" / ".join(f"{score:.2f}" for score in column) for column in scores.T]
        print(f"| {name} | {' | '.join(cells)} |")
        means.append(scores.mean(axis=0))
        if len(means) == 4:
            print(f"| Their mean | {' | '.join(f'{x:.2f}' for x in np.mean(means, axis=0))} |")
    print("\n| Random graphs | Selected | With false branches |\n|---|---|--:|")
    for (name, kind), false, trials in false_branches().itertuples():
        print(f"| {name} | {kind} | {false} of {trials} |")


def groups_inside(graph: sw.Graph, truth: np.ndarray, share: float) -> np.ndarray:
    """Mean ARI of `within` and of Leiden, on a random share of four of the eight largest groups."""
    random, basis, scores = np.random.default_rng(0), sw.eigenbasis(graph), []
    largest = largest_groups(truth, 8)
    for _ in range(DRAWS):
        chosen = np.isin(truth, random.permutation(largest)[:4]) & (
            random.random(len(truth)) < share
        )
        found = [
            sw.community.within(basis.slepians(chosen, 20)),
            sw.community.leiden(graph.subgraph(chosen)),
        ]
        scores.append([sw.community.adjusted_rand_index(one, truth[chosen]) for one in found])
    return np.mean(scores, axis=0)


def hidden_half(graph: sw.Graph, truth: np.ndarray, smallest: int) -> np.ndarray:
    """Mean average precision of the similarity and of PageRank, from half of each group."""
    random, basis, scores = np.random.default_rng(0), sw.eigenbasis(graph), []
    network, weights = to_igraph(graph)
    sizes = pd.Series(truth).value_counts()
    for group in sizes.index[sizes >= smallest]:
        members = random.permutation(np.flatnonzero(truth == group))
        chosen = np.isin(np.arange(len(truth)), members[::2])
        table = sw.analysis.reaching_in(basis.slepians(chosen), top=None, negative=True)
        visits = network.personalized_pagerank(
            reset=chosen.astype(float).tolist(), weights=weights.tolist()
        )
        rankings = [
            table["similarity"].loc[graph.labels[~chosen]],
            (np.array(visits) / np.maximum(graph.degrees, 1))[~chosen],
        ]
        scores.append([average_precision_score(truth[~chosen] == group, one) for one in rankings])
    return np.mean(scores, axis=0)


def main() -> None:
    folder = Path(os.environ.get("SLEPWIDGET_DATA", ""), "networks")
    if not folder.is_dir():
        print("Skipped: SLEPWIDGET_DATA names no folder with networks/.")
        return
    print_branch_tables(folder)
    graphs = list(labelled_graphs(folder))
    print("\n| Four groups of | Selected | `within` | Leiden on the subgraph |\n|---|--:|--:|--:|")
    for name, graph, truth in graphs:
        for share in (1.0, 0.3):
            lens, leiden = groups_inside(graph, truth, share)
            print(f"| {name} | {share:.0%} | {lens:.2f} | {leiden:.2f} |")
    print("\n| Half of each of the | `similarity` | PageRank |\n|---|--:|--:|")
    for name, graph, truth in graphs:
        lens, pagerank = hidden_half(graph, truth, SMALLEST_GROUP[name])
        print(f"| {name} | {lens:.2f} | {pagerank:.2f} |")


if __name__ == "__main__":
    main()
