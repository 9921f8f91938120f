"""What the lens finds, beside Leiden on the selection's subgraph and personalised PageRank.

`python -m benchmarks.rivals` prints two Markdown tables. It reads the football and email networks
from `networks/` in the folder `SLEPWIDGET_DATA`. Every draw is seeded.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import slepwidget as sw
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


def groups_inside(graph: sw.Graph, truth: np.ndarray, share: float) -> np.ndarray:
    """Mean ARI of `within` and of Leiden, on a random share of four of the eight largest groups."""
    random, basis, scores = np.random.default_rng(0), sw.eigenbasis(graph), []
    largest = pd.Series(truth).value_counts().index[:8]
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
        table = sw.analysis.reaching_in(basis.slepians(chosen), top=None)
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
    graphs = list(labelled_graphs(folder))
    print("| Four groups of | Selected | `within` | Leiden on the subgraph |\n|---|--:|--:|--:|")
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
