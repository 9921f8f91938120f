"""The three operators of a graph, in the form that the eigensolver takes."""

from typing import Literal, get_args

import numpy as np
from scipy import sparse

from slepwidget.checks import one_of
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.errors import InputError
from slepwidget.graph import Graph

Operator = Literal["modularity", "laplacian", "normalized"]
OPERATORS: tuple[Operator, ...] = get_args(Operator)

# Each operator's name inside a sentence.
OPERATOR_TITLES: dict[Operator, str] = {
    "modularity": "modularity matrix",
    "laplacian": "Laplacian",
    "normalized": "normalized Laplacian",
}


def check_operator(operator: object) -> Operator:
    return one_of(operator, "operator", OPERATORS)


def require_edges(graph: Graph) -> None:
    if not graph.adjacency.nnz:
        raise InputError(
            "The graph has no edges, so it has no structure to show. "
            "Check the weights, or lower the threshold that removed them."
        )


def operator_matrix(graph: Graph, operator: Operator) -> tuple[SymmetricMatrix, float]:
    """A matrix whose norm is about 1, and the scale that it is multiplied by to give the operator.

    Every tolerance is then relative, whatever the unit of the weights. Modularity has a negative
    scale, so that the leading eigenvalues of all three operators are the matrix's smallest.
    """
    require_edges(graph)
    adjacency = sparse.csr_array(graph.adjacency, copy=True)
    if operator == "normalized":
        roots = np.sqrt(graph.degrees)
        adjacency.data /= np.repeat(roots, np.diff(adjacency.indptr)) * roots[adjacency.indices]
        identity = sparse.diags_array((graph.degrees > 0) * 1.0)
        return SymmetricMatrix(sparse.csr_array((identity - adjacency) / 2)), 2.0

    largest = float(graph.degrees.max())
    adjacency.data /= largest
    degrees = graph.degrees / largest
    if operator == "laplacian":
        laplacian = sparse.diags_array(degrees) - adjacency
        return SymmetricMatrix(sparse.csr_array(laplacian / 2)), 2 * largest

    rank_one = degrees / np.sqrt(degrees.sum())
    # The largest row sum of A² bounds the square of A's norm.
    norm = float(max(np.sqrt((adjacency @ degrees).max()), rank_one @ rank_one))
    adjacency.data /= -norm
    return SymmetricMatrix(adjacency, rank_one / np.sqrt(norm)), -norm * largest
