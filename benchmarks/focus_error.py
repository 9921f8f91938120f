"""How far focused results are from dense solutions at the W that they report.

`python -m benchmarks.focus_error` prints a Markdown table, in a few minutes. Give another
number of nodes and a seed as arguments.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import islice, product

import networkx as nx
import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.sparse.csgraph import breadth_first_order

import slepwidget as sw
from benchmarks.graphs import planted
from slepwidget.spectral import OPERATORS, FocusedBasis
from slepwidget.spectral.focused import ladder

LEADING = 5
RUNGS = 2


def cliques_on_hubs(n: int, seed: int = 0) -> nx.Graph:
    """Cliques of ten, each tied by one edge to one of 12 hubs in a ring. Most eigenvalues tie."""
    network = nx.caveman_graph(n // 10, 10)
    nx.add_cycle(network, range(n, n + 12))
    network.add_edges_from((10 * clique, n + clique % 12) for clique in range(n // 10))
    return network


def uneven(n: int, seed: int) -> sparse.csr_array:
    """Planted communities, with weights that span three orders of magnitude."""
    upper = sparse.triu(planted(n, seed=seed).adjacency, format="csr")
    upper.data = np.random.default_rng(seed).lognormal(0, 1.5, upper.nnz)
    return upper + upper.T


GRAPHS: dict[str, Callable[[int, int], nx.Graph | sparse.csr_array]] = {
    "power law": lambda n, seed: nx.powerlaw_cluster_graph(n, 3, 0.5, seed),
    "power law with leaves": lambda n, seed: nx.dual_barabasi_albert_graph(n, 1, 4, 0.6, seed),
    "two-mode": lambda n, seed: nx.bipartite.gnmk_random_graph(n // 4, n - n // 4, 3 * n, seed),
    "lattice": lambda n, seed: nx.grid_2d_graph(round(n**0.5), round(n**0.5)),
    "rewired cliques": lambda n, seed: nx.relaxed_caveman_graph(n // 10, 10, 0.1, seed),
    "cliques on hubs": cliques_on_hubs,
    "uneven weights": uneven,
}


def build(name: str, n: int, seed: int) -> sw.Graph:
    made = GRAPHS[name](n, seed)
    return sw.Graph(made if sparse.issparse(made) else nx.to_scipy_sparse_array(made, dtype=float))


def selections(graph: sw.Graph, seed: int) -> Iterator[tuple[str, np.ndarray]]:
    """Each kind of selection, as weights. All but the scattered one are a node's neighbourhood."""
    random = np.random.default_rng(seed)
    main = np.flatnonzero(graph.components == np.bincount(graph.components).argmax())
    kinds = {"one": [1], "two": [1, 1], "twenty": [1] * 20, "scattered": [1] * 40}
    for kind, values in (kinds | {"weighted": np.linspace(1, 0.2, 60)}).items():
        near = breadth_first_order(graph.adjacency, random.choice(main), return_predecessors=False)
        nodes = random.permutation(len(graph)) if kind == "scattered" else near
        weights = np.zeros(len(graph))
        weights[nodes[: len(values)]] = values
        yield kind, weights


class Dense:
    """Every eigenpair of an operator, from its definition and LAPACK, in the band's order.

    The eigenvectors are kept as QZ, with Q in Householder form and Z those of the tridiagonal
    matrix. Multiplying them out would take most of the time.
    """

    def __init__(self, graph: sw.Graph, operator: str, precision: type = np.float64) -> None:
        adjacency, degrees = graph.adjacency.toarray(), graph.degrees
        is_modularity = operator == "modularity"
        matrix = np.outer(degrees, degrees) / degrees.sum() if is_modularity else np.diag(degrees)
        matrix -= adjacency
        if operator == "normalized":
            roots = np.sqrt(np.where(degrees > 0, degrees, 1))
            matrix /= np.outer(roots, roots)
        matrix = matrix.astype(precision, copy=False)
        sytrd, self._ormqr = linalg.get_lapack_funcs(("sytrd", "ormqr"), (matrix,))
        packed, diagonal, beside, self._tau, _ = sytrd(matrix.T, lower=1, lwork=64 * len(matrix))
        self._reflectors = np.asfortranarray(packed[1:, :-1])
        values, self._z = linalg.eigh_tridiagonal(np.float64(diagonal), np.float64(beside))
        tied = 1e-12 * np.abs(values).max()
        self.ends = np.flatnonzero(np.diff(values, append=np.inf) > tied) + 1
        self.useful = np.count_nonzero(values < -tied) if is_modularity else len(values)

    def transform(self, signals: np.ndarray) -> np.ndarray:
        """The graph Fourier transform of each column: its product with each eigenvector."""
        rotated = self._ormqr("L", "T", self._reflectors, self._tau, signals[1:], lwork=10_000)[0]
        return self._z.T @ np.vstack([signals[:1], rotated])

    def round_up(self, bandwidth: float) -> int:
        return int(self.ends[np.searchsorted(self.ends, min(bandwidth, self.ends[-1]))])

    def inside(self, weights: np.ndarray) -> np.ndarray:
        """S^½ U, on the selected nodes."""
        impulses = np.arange(len(weights))[:, None] == np.flatnonzero(weights)
        return self.transform(np.sqrt(weights)[:, None] * impulses).T

    def automatic_bandwidth(self, weights: np.ndarray) -> int:
        traces = np.cumsum(np.square(self.inside(weights)).sum(axis=0))
        reached = np.searchsorted(traces, min(5, weights.sum() / 4) - 1e-6) + 1
        return self.round_up(min(reached, self.useful))

    def errors(self, basis: FocusedBasis) -> np.ndarray:
        """At each cut, the largest error among the leading μ of the basis's own selection."""

        def leading(band: np.ndarray) -> np.ndarray:
            return np.linalg.eigvalsh(band @ band.T)[-LEADING:]

        weights, exact = basis.weights, self.inside(basis.weights)
        ours = np.sqrt(weights[weights > 0, None]) * basis.vectors[weights > 0]
        differences = [
            leading(ours[:, :size]) - leading(exact[:, : self.round_up(bandwidth)])
            for size, bandwidth in zip(basis.tie_ends, basis.bandwidths, strict=True)
        ]
        return np.abs(differences).max(axis=1)

    def least_energy(self, slepians: sw.Slepians) -> float:
        """The least that a concentrated vector has within the first 1.25 W eigenvectors."""
        parts = self.transform(slepians.vectors[:, : max(slepians.n_concentrated, 1)])
        energies = np.square(parts[: self.round_up(1.25 * slepians.bandwidth)]).sum(axis=0)
        return float(energies[: slepians.n_concentrated].min(initial=1))


def compare(graph: sw.Graph, operator: str, weights: np.ndarray, dense: Dense) -> Iterator[dict]:
    """A row for each cut that the first rungs serve."""
    served = 0
    for rung in islice(ladder(graph, operator, weights), RUNGS):
        for bandwidth, error in zip(rung.bandwidths, dense.errors(rung), strict=True):
            row = {"W": bandwidth, "error": error, "is_automatic": False}
            if not served and bandwidth == rung.checked_bandwidth:
                row["is_automatic"] = True
                row["W error"] = abs(bandwidth / dense.automatic_bandwidth(weights) - 1)
                row["in band"] = dense.least_energy(rung.slepians(weights))
            if bandwidth > served:
                yield row
        served = rung.bandwidths[-1]


def summary(rows: pd.DataFrame) -> str:
    automatic, others = rows[rows["is_automatic"]], rows[~rows["is_automatic"]]
    lines = ["| | Results | Median | 95% below | Largest | Over 0.1 |", "|---|--:|--:|--:|--:|--:|"]
    for title, errors in {
        "Error of a leading μ, at the automatic W": automatic["error"],
        "The same at every other cut": others["error"],
        "Relative error of the automatic W": automatic["W error"],
        "A concentrated vector's energy past 1.25 W": 1 - automatic["in band"],
    }.items():
        quantiles = " | ".join(f"{value:.3f}" for value in errors.quantile([0.5, 0.95, 1]))
        lines.append(f"| {title} | {len(errors)} | {quantiles} | {(errors > 0.1).mean():.1%} |")
    return "\n".join(lines)


def main(nodes: int = 4500, seed: int = 2) -> None:
    rows = []
    for name, operator in product(GRAPHS, OPERATORS):
        graph = build(name, nodes, seed)
        dense = Dense(graph, operator)
        for _, weights in selections(graph, seed):
            rows += compare(graph, operator, weights, dense)
    print(summary(pd.DataFrame(rows)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
