"""A basis as a page holds it: rounded, and without what follows from the graph.

Row i of Mu = λu gives node i's entry from those of its neighbours. So the rows of a forest, which
in a sparse graph is most of the nodes, can be solved for in one pass up and one pass down. The page
holds the other rows, and the few steps by which that solution misses the forest's.

js/src/wire/page-vectors.ts does the same arithmetic in the same order, so it gets the same bits.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from slepwidget.arrays import Floats, Ints
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.scene.wire import Message, by_significance
from slepwidget.spectral.basis import Basis
from slepwidget.spectral.operators import operator_matrix

# A page rounds a basis to this many binary places. The first moves a μ by far less than the 1e-10
# that makes a tie. The second is as fine as float32 is for a vector's larger entries.
_PLACES = {"float64": 36, "float32": 28}
# With this many, the vectors are right to 1e-4 where the μ are 1e-3 apart.
_COARSE_PLACES = 20
# With more than this share of its eigenvalues tied, a graph is taken to be symmetric. It can have
# ties within the ties of μ, which 36 places would split. These round as little as a solver does.
_TIED_SHARE = 0.05
_SYMMETRIC_PLACES = 50
# An edge takes up to as much room as this many entries of a row, which limits a forest's degrees.
_ENTRIES_PER_EDGE = 5
# Each level of the forest is a step of a Python loop, and more of them save under 1%.
_LEVELS = 8


class _Forest(NamedTuple):
    """The matrix's rows for the forest, which comes first in the order, with its leaves first.

    Attributes:
        parents, links: Each node's parent and the entry between them. A root has itself and 0.
        rows, columns, entries: The entries between the forest and the other rows.
    """

    diagonal: Floats
    parents: np.ndarray
    links: Floats
    rows: np.ndarray
    columns: np.ndarray
    entries: Floats


def is_symmetric(basis: Basis) -> bool:
    return basis.exact and len(basis.tie_ends) < (1 - _TIED_SHARE) * basis.size


def page_vectors(basis: Basis, vectors: np.ndarray, coarse: np.ndarray | bool = False) -> Message:
    """`vectors` are the basis's first columns, in the type that the browser is to hold.

    In float32, which splits ties anyway, the rows that are marked `coarse` get fewer places.
    """
    (nodes, width), finest = vectors.shape, _PLACES[vectors.dtype.name]
    if vectors.dtype == np.float64 and is_symmetric(basis):
        finest = _SYMMETRIC_PLACES
    places = np.where(coarse & (vectors.dtype == np.float32), _COARSE_PLACES, [finest] * nodes)
    # A focused basis holds no eigenvectors, so it gets no forest.
    matrix, scale = SymmetricMatrix(sparse.csr_array((nodes, nodes))), 1.0
    if basis.exact:
        matrix, scale = operator_matrix(basis.graph, basis.operator)
    levels = _forest_levels(matrix.entries, width // _ENTRIES_PER_EDGE if basis.exact else -1)
    order = np.argsort(levels, kind="stable")
    ends = np.cumsum(np.bincount(levels, minlength=_LEVELS)[:_LEVELS])
    size = int(ends[-1])

    # A term c·vvᵀ acts as one more node, which is joined to all and has the entry v̂ᵀu.
    units = np.reshape([v / np.linalg.norm(v) for _, v in matrix.rank_ones], (-1, nodes))
    factors = np.array([c * (v @ v) for c, v in matrix.rank_ones])
    top = order[:size]
    joined = sparse.hstack([matrix.entries[top][:, order], units.T[top] * factors])
    forest = _forest_of(sparse.csc_array(joined))
    places = np.append(places[order], [finest] * len(units)).astype(np.int8)
    eigenvalues, steps = basis.values[:width] / scale, np.ldexp(1.0, -places)
    counts = np.empty((width, len(places)), "<i8")
    for column, vector, eigenvalue in zip(counts, vectors.T, eigenvalues, strict=True):
        column[:] = np.rint(np.append(vector[order], units @ vector) / steps)
        solved = _solved(forest, ends, eigenvalue, column * steps)
        column[:size] -= np.floor(solved / steps[:size] + 0.5).astype(np.int64)
    return {
        "type": vectors.dtype.name,
        "order": order.astype(np.int32),
        "places": places,
        "eigenvalues": eigenvalues,
        "forest": forest._asdict(),
        "misses": _as_bytes(counts[:, :size]),
        "counts": _as_bytes(counts[:, size:]),
    }


def _forest_levels(matrix: sparse.csr_array, most_edges: int) -> Ints:
    """Each node's height in a forest grown from the lowest degrees, or `_LEVELS` outside it.

    A node becomes the parent of its neighbours in the forest, unless one has a parent already.
    """
    starts, degrees = matrix.indptr.tolist(), np.diff(matrix.indptr)
    levels, is_blocked = np.full(len(degrees), _LEVELS), degrees > most_edges
    for node in np.argsort(degrees, kind="stable").tolist():
        if is_blocked[node]:
            continue
        neighbours = matrix.indices[starts[node] : starts[node + 1]]
        children = neighbours[levels[neighbours] < _LEVELS].tolist()
        levels[node] = 1 + max((levels[child] for child in children), default=-1)
        for child in children if levels[node] < _LEVELS else ():
            is_blocked[matrix.indices[starts[child] : starts[child + 1]]] = True
    return levels


def _forest_of(top: sparse.csc_array) -> _Forest:
    """From the forest's rows of the matrix, with the columns in the same order."""
    # Column by column, equal weights stay together and deflate well.
    size, matrix = top.shape[0], top.tocoo()
    rows, columns = matrix.row.astype(np.int32), matrix.col.astype(np.int32)
    parents, links = np.arange(size, dtype=np.int32), np.zeros(size)
    up, out = (rows < columns) & (columns < size), columns >= size
    parents[rows[up]], links[rows[up]] = columns[up], matrix.data[up]
    return _Forest(matrix.diagonal(), parents, links, rows[out], columns[out], matrix.data[out])


@np.errstate(all="ignore")
def _solved(forest: _Forest, ends: Ints, eigenvalue: float, vector: Floats) -> Floats:
    """Each entry in the forest, from its parent's and those outside. Levels stop at `ends`.

    It avoids matrix products, whose rounding differs between machines.
    """
    diagonal, parents, links, rows, columns, entries = forest
    pivots, sums = eigenvalue - diagonal, np.zeros(len(diagonal))
    np.add.at(sums, rows, entries * vector[columns])
    for level in map(slice, [0, *ends], ends):
        shares = links[level] / pivots[level]
        np.subtract.at(pivots, parents[level], shares * links[level])
        np.add.at(sums, parents[level], shares * sums[level])
    solved = (sums + links * vector[parents]) / pivots
    # Where a subtree has this eigenvalue too, the equations say nothing.
    return np.where(np.abs(solved) <= 1, solved, 0)


def _as_bytes(counts: Ints) -> np.ndarray:
    """Whole numbers, counted 0, -1, 1, -2, … so that small ones have zero bytes."""
    folded = ((counts << 1) ^ (counts >> 63)).ravel()
    return by_significance(folded)[: (int(folded.max(initial=0)).bit_length() + 7) // 8]
