"""The inverse of a mesh-like graph's Laplacian, by dense blocks along a breadth-first search.

An edge joins nodes in the same or neighbouring layers of the search, so in that order the matrix is
block tridiagonal. Dense products with several vectors at once then outrun a sparse LU's solves.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse import csgraph

from slepwidget.spectral.conventions import Floats
from slepwidget.spectral.operators import Matrix
from slepwidget.spectral.ties import Ints

_BACKWARD_ERROR = 1e-14
_FORWARD_ERROR = 1e-9


def layers_of(matrix: Matrix) -> Ints:
    """Each node's distance in edges from a remote one, in a connected graph."""
    entries = matrix.entries
    pattern = sparse.csr_array((np.ones(entries.nnz), entries.indices, entries.indptr))
    remote = csgraph.breadth_first_order(pattern, 0, return_predecessors=False)[-1]
    return csgraph.dijkstra(pattern, indices=remote, unweighted=True).astype(np.int64)


class LayeredInverse:
    """Solves L x = b, where x and b are orthogonal to the `null` vector.

    Explicit inverses lose digits where the weights are very uneven. It then raises `LinAlgError`.
    """

    width = 8

    def __init__(self, matrix: Matrix, null: Floats, layers: Ints) -> None:
        self._null = null
        self._order = np.argsort(layers, kind="stable")
        self._places = np.argsort(self._order)
        entries = matrix.entries[self._order][:, self._order]
        self._spans = [slice(*ends) for ends in pairwise([0, *np.cumsum(np.bincount(layers))])]
        self._links = [entries[span, before] for before, span in pairwise(self._spans)]
        self._back_links = [link.T.tocsr() for link in self._links]
        self._inverses: list[Floats] = []
        for span in self._spans:
            block = entries[span, span].toarray()
            if self._inverses:
                link = self._links[len(self._inverses) - 1]
                block -= link @ (link @ self._inverses[-1]).T
            if span is self._spans[-1]:
                # Tying one node to the ground makes the matrix definite, and changes no solution.
                block[-1, -1] += 1
            self._inverses.append(_definite_inverse(block))
        self._require_accuracy(matrix)

    def gain(self, value: float) -> float:
        return 1 / value

    def __call__(self, vectors: Floats) -> Floats:
        solution = np.ascontiguousarray(vectors.take(self._order, axis=-1).T)
        parts = [solution[span] for span in self._spans]
        for layer, (part, inverse) in enumerate(zip(parts, self._inverses, strict=True)):
            if layer:
                part -= self._links[layer - 1] @ parts[layer - 1]
            part[:] = inverse @ part
        for layer in reversed(range(len(self._links))):
            parts[layer] -= self._inverses[layer] @ (self._back_links[layer] @ parts[layer + 1])
        solution = solution.T.take(self._places, axis=-1)
        solution -= np.multiply.outer(solution @ self._null, self._null)
        return solution

    def _require_accuracy(self, matrix: Matrix) -> None:
        expected = np.random.default_rng(0).standard_normal(len(matrix))
        expected -= (self._null @ expected) * self._null
        error = self(matrix @ expected) - expected
        errors = np.linalg.norm([matrix @ error, error], axis=1) / np.linalg.norm(expected)
        if not (errors < (_BACKWARD_ERROR, _FORWARD_ERROR)).all():
            raise np.linalg.LinAlgError("The layers' inverses are not accurate.")


def _definite_inverse(block: Floats) -> Floats:
    root = np.linalg.cholesky(block)
    inverse_root = lapack.dtrtri(root.T, overwrite_c=True)[0]
    return inverse_root @ inverse_root.T
