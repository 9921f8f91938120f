"""Solving one matrix by the cheapest route: dense, an inverse or polynomial filters."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import linalg

from slepwidget.errors import ConvergenceError
from slepwidget.memory import available_memory
from slepwidget.spectral.crew import Crew, hire
from slepwidget.spectral.filters import Inverse
from slepwidget.spectral.lanczos import capacity
from slepwidget.spectral.layers import LayeredInverse, layers_of
from slepwidget.spectral.operators import Matrix
from slepwidget.spectral.search import CLEARANCE, DenseIsFaster, Found, Search, just_below
from slepwidget.spectral.strategy import ByInverse, ByPolynomial, Strategy
from slepwidget.spectral.ties import Ints, LargeTie, tie_ends

_ALWAYS_DENSE = 600
# A dense solve cannot be interrupted, and at this order it takes about a minute.
_LARGEST_DENSE_FALLBACK = 8000
_DENSE_BYTES_PER_ENTRY = 32
_LU_BYTES_PER_ENTRY = 24
_LEAST_FILL = 6
_MOST_LAYER_BYTES = 1_000_000_000

# Rough seconds on one core. Only their ratios matter, and only to speed.
_DENSE_SECONDS = 1.3e-10  # × order³
_PRODUCT_SECONDS = 1.2e-9  # × non-zeros
_SOLVE_SECONDS = 3e-9  # × non-zeros of the factors
_CALL_SECONDS = 1.5e-5
_FACTOR_SECONDS = 2e-10  # × separator³
_LAYER_SECONDS = 3e-10  # × Σ layer²
_LAYER_FACTOR_SECONDS = 1e-10  # × Σ layer³


def lowest(matrix: Matrix, count: int, most: int, report: Callable[[float], None]) -> Found:
    """The `count` lowest eigenpairs and the rest of their last tie, unless it runs past `most`."""
    order = len(matrix)
    count = min(count, order)
    if _is_dense(order, count):
        return _dense(matrix, count, most)
    has_fallback = (
        order <= _LARGEST_DENSE_FALLBACK and _DENSE_BYTES_PER_ENTRY * order**2 < available_memory()
    )
    try:
        return _iterative(matrix, count, most, has_fallback, report)
    except DenseIsFaster:
        pass
    except ConvergenceError:
        if not has_fallback:
            raise
    return _dense(matrix, count, most)


def working_bytes(order: int, count: int) -> int:
    """The most memory that `lowest` takes for its vectors."""
    if _is_dense(order, count):
        return _DENSE_BYTES_PER_ENTRY * order**2
    with_guards = count + count // 20 + 4
    return 8 * order * (capacity(with_guards, 2) + with_guards + 20)


def _is_dense(order: int, count: int) -> bool:
    return order <= max(_ALWAYS_DENSE, count * (7 if order <= _LARGEST_DENSE_FALLBACK else 4))


def _dense(matrix: Matrix, count: int, most: int) -> Found:
    array = matrix.dense()
    values, vectors = linalg.eigh(array, driver="evd", check_finite=False)
    # The first clear gap bounds the last tie, and so the residuals that are needed.
    bound = count + int(np.argmax(np.append(np.diff(values[count - 1 :]), 1.0) > CLEARANCE))
    vectors = vectors[:, :bound]
    images = array @ vectors if matrix.entries.nnz > array.size / 20 else matrix @ vectors
    images -= vectors * values[:bound]
    residuals = np.sqrt(np.einsum("ij,ij->j", images, images))

    ends = np.append(0, tie_ends(values[:bound], residuals))
    last = int(np.searchsorted(ends, count))
    size, blocked_by = int(ends[last]), None
    if size > most:
        size, members = int(ends[last - 1]), int(ends[last] - ends[last - 1])
        blocked_by = LargeTie(float(values[size]), members, members)
    beyond = just_below(values, size) if size < len(values) else math.inf
    return Found(values[:size], residuals[:size], vectors[:, :size].T.copy(), beyond, blocked_by)


def _iterative(
    matrix: Matrix, count: int, most: int, has_fallback: bool, report: Callable[[float], None]
) -> Found:
    with hire(matrix.entries.nnz) as crew:
        strategy = _strategy(matrix, count, has_fallback, crew)
        found = Search(matrix, count, most, has_fallback, crew).run(strategy, report)
        if found.blocked_by is not None:
            found = replace(found, blocked_by=_counted_exactly(matrix, found.blocked_by))
    return found


def _strategy(matrix: Matrix, count: int, has_fallback: bool, crew: Crew) -> Strategy:
    """The filter that promises the shortest search. Each cost is in seconds a Lanczos step."""
    order, nonzeros, steps = len(matrix), matrix.entries.nnz, capacity(count, 2)
    product = _PRODUCT_SECONDS * nonzeros + _CALL_SECONDS
    by_dense = _DENSE_SECONDS * order**3 / steps if has_fallback else math.inf
    lu_at_best = lu_at_worst = by_layers = math.inf
    if matrix.null is not None:
        layers = layers_of(matrix)
        lu_at_best, lu_at_worst = _lu_seconds(matrix, layers, steps)
        by_layers = _layer_seconds(layers, steps)

    # The survey takes a few times as many steps as the polynomial will have degrees.
    patience = 6 * min(by_dense, lu_at_worst) / product
    polynomial, by_polynomial = None, math.inf
    try:
        polynomial = ByPolynomial(matrix, count, crew, patience)
        by_polynomial = polynomial.full_degree * product
    except ConvergenceError:
        if min(by_dense, lu_at_best) == math.inf:
            raise
    if matrix.null is not None and by_layers < min(by_dense, by_polynomial, lu_at_best):
        with suppress(np.linalg.LinAlgError):
            return ByInverse(LayeredInverse(matrix, matrix.null, layers))
    if lu_at_best < min(by_dense, by_polynomial):
        inverse = Inverse(matrix)
        if _SOLVE_SECONDS * inverse.fill < min(by_dense, by_polynomial):
            return ByInverse(inverse)
    if polynomial is None or by_dense < by_polynomial:
        raise DenseIsFaster
    return polynomial


def _lu_seconds(matrix: Matrix, layers: Ints, steps: int) -> tuple[float, float]:
    """The cost of a step by sparse LU, with the least fill-in and with the most.

    Factorising ends with a dense block on the nodes that split the graph. A layer splits it, and so
    does one node on each of its cycles.
    """
    nonzeros = matrix.entries.nnz
    cycles = (nonzeros - len(matrix)) // 2 - len(matrix) + 1
    separator = min(int(np.bincount(layers).max()), max(cycles, 1))
    fill = separator**2 + _LEAST_FILL * nonzeros
    if _LU_BYTES_PER_ENTRY * fill > available_memory() / 2 or fill >= 2**30:
        return math.inf, math.inf
    factoring = _FACTOR_SECONDS * separator**3 / steps
    return factoring + _SOLVE_SECONDS * _LEAST_FILL * nonzeros, factoring + _SOLVE_SECONDS * fill


def _layer_seconds(layers: Ints, steps: int) -> float:
    """The cost of a step by `LayeredInverse`."""
    sizes = np.bincount(layers).astype(float)
    if 8 * (sizes**2).sum() > min(_MOST_LAYER_BYTES, available_memory() / 4):
        return math.inf
    factoring = _LAYER_FACTOR_SECONDS * (sizes**3).sum() / steps
    return float(factoring + _LAYER_SECONDS * (sizes**2).sum() + _CALL_SECONDS * len(sizes))


def _counted_exactly(matrix: Matrix, tie: LargeTie) -> LargeTie:
    """Where nearly every eigenvalue is in the tie, as in a star, count the few that are not."""
    order = len(matrix)
    others = np.empty((min(400, 20_000_000 // order), order))
    if tie.about + (tie.about - tie.at_least) < order - len(others):
        return tie
    random = np.random.default_rng(2)
    for rank in range(len(others)):
        vector = random.standard_normal(order)
        vector = matrix @ vector - tie.value * vector
        for _ in range(2):
            vector -= (others[:rank] @ vector) @ others[:rank]
        if (norm := np.linalg.norm(vector)) < 1e-10:
            return LargeTie(tie.value, order - rank, order - rank)
        others[rank] = vector / norm
    return tie
