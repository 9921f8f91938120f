"""Communities from the eigenvectors of the whole graph."""

from functools import partial

import numpy as np

from slepwidget.checks import whole_number
from slepwidget.community.k_means import STARTS, best_assignment
from slepwidget.community.partition import Partition, weighted_modularity
from slepwidget.community.points import Points
from slepwidget.errors import Advice, InputError
from slepwidget.graph import GraphLike, as_graph
from slepwidget.spectral import Operator, eigenbasis
from slepwidget.spectral.operators import OPERATORS, check_operator, null_count, require_edges

# A component with less than this share of the largest one's nodes is left out of the solve.
_SMALL_COMPONENT_SHARE = 0.02
# An entry or a row below this share of the largest is zero but for rounding.
_ROUNDING = 1e-9


def spectral(
    graph: GraphLike, k: int, operator: Operator = "normalized", *, seed: int = 0
) -> Partition:
    """k-means on the unit-length rows of the first eigenvectors (Ng, Jordan and Weiss 2002).

    It takes k eigenvectors of a Laplacian, or k − 1 of the modularity matrix, which has no
    constant one. If the last eigenvalue is repeated, it takes all of its vectors. They come from
    `eigenbasis` and share its cache.

    Every component has a Laplacian eigenvalue of 0, so a few isolated nodes could use up all k
    vectors. Components below 2% of the largest are therefore left out of the eigenproblem.

    A signed Laplacian's first vector may be nearly constant or may part two camps, so both k and
    k − 1 vectors are tried, and the higher signed Q decides.

    >>> import slepwidget as sw
    >>> sw.community.spectral(sw.datasets.depression(), 4)
    <Partition by spectral: 4 groups of 8, 8, 8, 8; Q = 0.594>
    """
    graph = as_graph(graph)
    require_edges(graph)
    k = whole_number(k, "k")
    if k > len(graph):
        raise InputError(
            f"k = {k:,} is more than the {len(graph):,} nodes.", Advice("or less", k=len(graph))
        )
    has_zeros = OPERATORS[check_operator(operator)].null_vector is not None
    sizes = np.bincount(graph.components)
    kept = sizes[graph.components] >= _SMALL_COMPONENT_SHARE * sizes.max()
    if not has_zeros or kept.sum() < k:
        kept[:] = True
    solved = graph if kept.all() else graph.subgraph(kept)
    n_vectors = k if has_zeros else max(k - 1, 1)
    basis = eigenbasis(solved, operator, size=n_vectors)
    rows = np.zeros((len(graph), basis.round_up(n_vectors)))
    rows[kept] = basis.vectors[:, : rows.shape[1]]
    widths = {rows.shape[1], basis.round_up(max(k - 1, 1)) if graph.repels else rows.shape[1]}
    tried = [
        best_assignment(Points(unit_rows(rows[:, :width]), graph.labels), k, STARTS, seed)
        for width in sorted(widths)
    ]
    codes = max(tried, key=partial(weighted_modularity, graph))

    notes = []
    if not kept.all():
        notes.append(
            f"{(~kept).sum():,} of the nodes are in small components with no edge to the rest, "
            "so their group says nothing about them."
        )
    if null_count(solved, operator) > k > 1:
        notes.append(
            f"The graph has more components than k = {k}, so the groups only bundle components. "
            "Use graph.largest_component() to look inside one."
        )
    repeat = partial(spectral, k=k, operator=operator, seed=seed)
    return Partition.of("spectral", graph, codes, notes, repeat)


def bisect(graph: GraphLike, operator: Operator = "laplacian") -> Partition:
    """Two groups, by the signs of one eigenvector. `cut_size` is the weight between them.

    A Laplacian gives the Fiedler vector (Fiedler 1973), which looks for a small cut.
    `"modularity"` gives the leading vector (Newman 2006), which looks for a high Q; if no split
    has a positive Q, there is one group. Of a signed Laplacian's first two vectors, the one whose
    split has the higher signed Q is taken.

    >>> import slepwidget as sw
    >>> halves = sw.community.bisect(sw.datasets.depression(), "modularity")
    >>> halves.k, halves.cut_size
    (2, 27.0)
    """
    graph = as_graph(graph)
    require_edges(graph)
    split = partial(Partition.of, "bisect", graph, repeat=partial(bisect, operator=operator))
    column = graph.n_components if OPERATORS[check_operator(operator)].null_vector else 0
    if column > 1:
        largest = graph.components == np.bincount(graph.components).argmax()
        cut = "a cut of 0 is" if graph.repels else "the smallest cut is 0:"
        note = (
            f"The graph has {graph.n_components:,} components, so {cut} the "
            "largest against the rest. Use graph.largest_component() to split that one."
        )
        return split(largest, [note])
    basis = eigenbasis(graph, operator, size=column + 1)
    vectors = basis.vectors[:, : column + 1]
    sides = (vectors < -_ROUNDING * np.abs(vectors).max(axis=0)).astype(int)
    if graph.repels:
        column = max(range(column + 1), key=lambda at: weighted_modularity(graph, sides[:, at]))
    tied = basis.round_up(column + 1) > column + 1
    notes = ["The eigenvalue is repeated, so other splits have an equal claim."] if tied else []
    halves = split(sides[:, column], notes)
    if OPERATORS[operator].finds_communities and (halves.modularity or 0) <= 0:
        note = "The leading vector gives no split with a positive modularity."
        return split(np.zeros(len(graph)), [note])
    return halves


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1, and rounded so that equal ones stay equal. Zero rows stay zero."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    directions = np.divide(
        rows, lengths, out=np.zeros_like(rows), where=lengths > _ROUNDING * lengths.max()
    )
    return directions.round(7)
