"""The operators: the matrices of a graph whose eigenvectors make a band.

An operator is a name in `Operator`, a function, and a row of `OPERATORS`. Other code asks the row,
and never compares the name. The browser has its name, order and view in scene/shared.json.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from slepwidget.arrays import Floats
from slepwidget.checks import one_of
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.errors import InputError
from slepwidget.graph import Graph

Operator = Literal["modularity", "laplacian", "normalized"]
DEFAULT_OPERATOR: Operator = "modularity"

# A matrix whose norm is about 1, and the scale that it is multiplied by to give the operator.
Scaled = tuple[SymmetricMatrix, float]


def degrees_by_sign(graph: Graph) -> list[tuple[int, Floats]]:
    """(1, the degrees in the edges that attract) and (−1, those in the edges that repel).

    Modularity has a term of chance for each. A sign that no edge has is left out.
    """
    if not graph.repels:
        return [(1, graph.degrees)]
    both = [(sign, (sign * graph.attraction).maximum(0).sum(axis=1)) for sign in (1, -1)]
    return [(sign, degrees) for sign, degrees in both if degrees.any()]


def _modularity(graph: Graph) -> Scaled:
    largest = float(graph.degrees.max())
    adjacency = sparse.csr_array(graph.attraction, copy=True)
    adjacency.data /= largest
    shares = [(sign, degrees / largest) for sign, degrees in degrees_by_sign(graph)]
    terms = [(sign, degrees / np.sqrt(degrees.sum())) for sign, degrees in shares]
    # The largest row sum of |A|² bounds the square of A's norm.
    bound = np.sqrt((graph.adjacency @ (graph.degrees / largest)).max() / largest)
    norm = float(max(bound, *(term @ term for _, term in terms)))
    adjacency.data /= -norm
    rank_ones = tuple((sign / norm, term) for sign, term in terms)
    return SymmetricMatrix(adjacency, rank_ones), -norm * largest


def _laplacian(graph: Graph) -> Scaled:
    largest = float(graph.degrees.max())
    laplacian = sparse.csr_array(sparse.diags_array(graph.degrees) - graph.attraction)
    laplacian.data /= largest
    return SymmetricMatrix(sparse.csr_array(laplacian / 2)), 2 * largest


def _normalized(graph: Graph) -> Scaled:
    adjacency, roots = sparse.csr_array(graph.attraction, copy=True), np.sqrt(graph.degrees)
    adjacency.data /= np.repeat(roots, np.diff(adjacency.indptr)) * roots[adjacency.indices]
    identity = sparse.diags_array((graph.degrees > 0) * 1.0)
    return SymmetricMatrix(sparse.csr_array((identity - adjacency) / 2)), 2.0


class Definition(NamedTuple):
    """One operator.

    Attributes:
        title: Its name inside a sentence.
        formula: With adjacency A, degrees d and D = diag(d).
        signed_formula: Where negative edges repel. A⁺ and A⁻ are the sizes of the weights of each
            sign, and d sums both.
        matrix: Builds it, as `operator_matrix` says.
        largest_first: The band starts at the largest eigenvalue, and only the positive ones
            describe structure. Otherwise it starts at the smallest, and none is negative.
        null_vector: From the degrees of a connected component, its eigenvector of 0, but for the
            signs in `Graph.camps`. With one, the matrix is solved component by component.
        finds_communities: Its leading vectors are communities, which a view shows by default.
            Otherwise they are smooth signals, the first of which is flat.
    """

    title: str
    formula: str
    signed_formula: str
    matrix: Callable[[Graph], Scaled]
    largest_first: bool = False
    null_vector: Callable[[Floats], Floats] | None = None
    finds_communities: bool = False


OPERATORS: dict[Operator, Definition] = {
    "modularity": Definition(
        "modularity matrix",
        "B = A − ddᵀ/Σd",
        "B(A⁺) − B(A⁻), with B(A) = A − ddᵀ/Σd",
        _modularity,
        largest_first=True,
        finds_communities=True,
    ),
    "laplacian": Definition(
        "Laplacian", "L = D − A", "L = D − A⁺ + A⁻", _laplacian, null_vector=np.ones_like
    ),
    "normalized": Definition(
        "normalized Laplacian",
        "D^-½ L D^-½",
        "D^-½ (D − A⁺ + A⁻) D^-½",
        _normalized,
        null_vector=np.sqrt,
    ),
}


def check_operator(operator: object) -> Operator:
    return one_of(operator, "operator", OPERATORS)


def null_count(graph: Graph, operator: Operator) -> int:
    """How many eigenvectors at the start of every band only mark out components, or their camps."""
    if not OPERATORS[operator].null_vector:
        return 0
    return (
        len(np.unique(graph.components[graph.camps != 0])) if graph.repels else graph.n_components
    )


def operator_title(graph: Graph, operator: Operator) -> str:
    return ("signed " if graph.repels else "") + OPERATORS[operator].title


def require_edges(graph: Graph) -> None:
    if not graph.adjacency.nnz:
        raise InputError(
            "The graph has no edges, so it has no structure to show. "
            "Check the weights, or lower the threshold that removed them."
        )


def operator_matrix(graph: Graph, operator: Operator) -> Scaled:
    """A matrix whose norm is about 1, and the scale that it is multiplied by to give the operator.

    Every tolerance is then relative, whatever the unit of the weights. The scale is negative if
    the largest eigenvalues come first, so that the leading ones are always the matrix's smallest.
    """
    require_edges(graph)
    return OPERATORS[operator].matrix(graph)
