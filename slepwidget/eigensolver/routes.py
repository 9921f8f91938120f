"""Solving one matrix by the cheapest route: dense, shift-invert or Chebyshev filtering."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph

from slepwidget.eigensolver.deflation import (
    DENSE_FROM_ONE_IN,
    DeflatedSolver,
    DenseIsFaster,
    with_extras,
)
from slepwidget.eigensolver.eigenpairs import (
    MAX_TIE_GAP,
    Eigenpairs,
    LargeTie,
    Request,
    just_below,
    tie_ends,
)
from slepwidget.eigensolver.lanczos import max_basis_size
from slepwidget.eigensolver.schedule import ChebyshevSchedule, FilterSchedule, ShiftInvertSchedule
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix, deflated
from slepwidget.eigensolver.workers import Workers, worker_pool
from slepwidget.errors import ConvergenceError
from slepwidget.memory import available_memory

# "iterative" picks "shift-invert" or "chebyshev". Only "cheapest" falls back on a dense solve.
Route = Literal["cheapest", "iterative", "shift-invert", "chebyshev"]

_ORDER_TOO_SMALL_TO_ITERATE = 60
_DENSE_IS_CHEAPEST_UP_TO_ORDER = 600
# A dense solve cannot be interrupted, and at this order it takes about a minute.
_LARGEST_DENSE_FALLBACK = 8000
_DENSE_BYTES_PER_ENTRY = 32
_LU_BYTES_PER_ENTRY = 24
# The LU factors have at least this many times the non-zeros of the matrix.
_LEAST_FILL = 6

# Rough seconds on one core. Only their ratios matter, and only to speed.
_DENSE_SECONDS = 1.3e-10  # × order³
_PRODUCT_SECONDS = 1.2e-9  # × non-zeros
_LU_SOLVE_SECONDS = 3e-9  # × non-zeros of the factors
_LU_FACTOR_SECONDS = 2e-10  # × `_separator_size`³
_CALL_SECONDS = 1.5e-5
# A `ShiftInvertSchedule` whose shift moves takes about this many factorisations and extra solves.
_MOVING_FACTORISATIONS = 4
_MOVING_SOLVES = 400

# The most vectors that `_counted_exactly` holds, and the most entries in them.
_MOST_RANK = 400
_MOST_RANK_ENTRIES = 20_000_000


def smallest_eigenpairs(
    matrix: SymmetricMatrix, request: Request, report: Callable[[float], None], route: Route
) -> Eigenpairs:
    """Solve `request`, and call `report` with the fraction done."""
    order = len(matrix)
    request = replace(request, count=min(request.count, order))
    if _is_dense(order, request.count, route):
        return _dense(matrix, request)
    has_fallback = (
        route == "cheapest"
        and order <= _LARGEST_DENSE_FALLBACK
        and _DENSE_BYTES_PER_ENTRY * order**2 < available_memory()
    )
    try:
        with worker_pool(matrix.entries.nnz) as workers:
            schedule = _schedule(matrix, request.count, route, has_fallback, workers)
            pairs = DeflatedSolver(matrix, request, schedule, has_fallback, workers).solve(report)
            if pairs.blocked_by is not None:
                pairs = replace(pairs, blocked_by=_counted_exactly(matrix, pairs.blocked_by))
            return pairs
    except DenseIsFaster:
        pass
    except ConvergenceError:
        if not has_fallback:
            raise
    return _dense(matrix, request)


def working_bytes(order: int, count: int) -> int:
    """The most memory that `smallest_eigenpairs` takes for its vectors."""
    if _is_dense(order, count, "cheapest"):
        return _DENSE_BYTES_PER_ENTRY * order**2
    results, temporaries = with_extras(count), 20
    return 8 * order * (max_basis_size(results) + results + temporaries)


def _is_dense(order: int, count: int, route: Route) -> bool:
    if route == "cheapest" and order <= _LARGEST_DENSE_FALLBACK:
        return order <= max(_DENSE_IS_CHEAPEST_UP_TO_ORDER, DENSE_FROM_ONE_IN * count)
    return order <= max(_ORDER_TOO_SMALL_TO_ITERATE, 4 * count)


def _dense(matrix: SymmetricMatrix, request: Request) -> Eigenpairs:
    array, count = matrix.dense(), request.count
    values, vectors = linalg.eigh(array, driver="evd", check_finite=False)
    # The last tie ends at the first wide gap or before it, so later residuals are not needed.
    bound = count + int(np.argmax(np.append(np.diff(values[count - 1 :]), 1.0) > MAX_TIE_GAP))
    vectors = vectors[:, :bound]
    is_sparse = matrix.entries.nnz <= array.size / 20
    errors = matrix @ vectors if is_sparse else array @ vectors
    errors -= vectors * values[:bound]
    residuals = np.sqrt(np.einsum("ij,ij->j", errors, errors))

    size, blocked_by = request.cut(values, tie_ends(values[:bound], residuals))
    level = just_below(values, size) if size < len(values) else math.inf
    rows = vectors[:, :size].T.copy()
    return Eigenpairs(values[:size], residuals[:size], rows, level, blocked_by)


def _schedule(
    matrix: SymmetricMatrix, count: int, route: Route, has_fallback: bool, workers: Workers
) -> FilterSchedule:
    """The filters of the named route, or of the one whose Lanczos step should cost least."""
    if route == "shift-invert":
        return ShiftInvertSchedule(matrix, count)
    if route == "chebyshev":
        return ChebyshevSchedule(matrix, count, workers)

    steps = max_basis_size(count)
    product_cost = _PRODUCT_SECONDS * matrix.entries.nnz + _CALL_SECONDS
    dense_cost = _DENSE_SECONDS * len(matrix) ** 3 / steps if has_fallback else math.inf
    least_lu_cost, most_lu_cost = _lu_costs(matrix, steps)
    # Estimating the density takes a few Lanczos steps for each degree of the polynomial. If it
    # takes more than `most_steps`, the degree is so high that another route is cheaper.
    most_steps = 6 * min(dense_cost, most_lu_cost) / product_cost
    chebyshev, chebyshev_cost = None, math.inf
    try:
        chebyshev = ChebyshevSchedule(matrix, count, workers, most_steps)
        chebyshev_cost = chebyshev.full_degree * product_cost
    except ConvergenceError:
        if min(dense_cost, least_lu_cost) == math.inf:
            raise
    if least_lu_cost < min(dense_cost, chebyshev_cost):
        schedule = ShiftInvertSchedule(matrix, count)
        # Now that the matrix is factorised, the fill-in is known.
        _, solves = _lu_work(matrix, steps)
        lu_cost = _LU_SOLVE_SECONDS * schedule.inverse.factor_nonzeros * solves
        if lu_cost < min(dense_cost, chebyshev_cost):
            return schedule
    if chebyshev is None or dense_cost < chebyshev_cost:
        raise DenseIsFaster
    return chebyshev


def _lu_work(matrix: SymmetricMatrix, steps: int) -> tuple[int, float]:
    """The factorisations in all, and the solves for each Lanczos step."""
    if matrix.null_vector is not None:
        return 1, 1.0
    return _MOVING_FACTORISATIONS, 1 + _MOVING_SOLVES / steps


def _lu_costs(matrix: SymmetricMatrix, steps: int) -> tuple[float, float]:
    """The seconds of a Lanczos step by sparse LU, with the least fill-in and with the most."""
    separator = _separator_size(matrix)
    least_fill = _LEAST_FILL * matrix.entries.nnz
    most_fill = least_fill + separator**2
    # SuperLU's indices have 32 bits.
    if _LU_BYTES_PER_ENTRY * most_fill > available_memory() / 2 or most_fill >= 2**30:
        return math.inf, math.inf
    factorisations, solves = _lu_work(matrix, steps)
    factoring = factorisations * _LU_FACTOR_SECONDS * separator**3 / steps
    solving = solves * _LU_SOLVE_SECONDS
    return factoring + solving * least_fill, factoring + solving * most_fill


def _separator_size(matrix: SymmetricMatrix) -> int:
    """The size of a vertex separator of the sparsity pattern, on which LU factors become dense.

    It is the smaller of two: the widest breadth-first layer, and a vertex from each basis cycle.
    """
    entries, order = matrix.entries, len(matrix)
    pattern = sparse.csr_array(
        (np.ones(entries.nnz), entries.indices, entries.indptr), entries.shape
    )
    n_components, components = csgraph.connected_components(pattern, connection="strong")
    layers = np.zeros(order)
    for _ in range(2):
        # The second search starts from the farthest vertex that the first found in each component.
        ranked = np.lexsort((layers, components))
        starts = ranked[np.cumsum(np.bincount(components)) - 1]
        layers = csgraph.dijkstra(pattern, indices=starts, unweighted=True, min_only=True)
    widest = np.unique(components * float(order) + layers, return_counts=True)[1].max()
    edges = (entries.nnz - np.count_nonzero(entries.diagonal())) // 2
    cycles = int(edges - order + n_components)
    return min(int(widest), max(cycles, 1))


def _counted_exactly(matrix: SymmetricMatrix, tie: LargeTie) -> LargeTie:
    """The tie with its exact size, if it holds nearly every eigenvalue, as in a star graph.

    The rank of M − λI is then small, and random products with it reveal that rank.
    """
    order = len(matrix)
    image = np.empty((min(_MOST_RANK, _MOST_RANK_ENTRIES // order), order))
    at_most = tie.about + (tie.about - tie.at_least)
    if at_most < order - len(image):
        return tie
    random = np.random.default_rng(2)
    for rank in range(len(image)):
        vector = random.standard_normal(order)
        vector = matrix @ vector - tie.value * vector
        vector = deflated(deflated(vector, image[:rank]), image[:rank])
        if (norm := np.linalg.norm(vector)) < 1e-10:  # Only rounding is left.
            return LargeTie(tie.value, order - rank, order - rank)
        image[rank] = vector / norm
    return tie
