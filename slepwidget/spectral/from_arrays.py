"""Eigenpairs that were solved elsewhere: checking them, and making signs and ties canonical."""

import tempfile

import numpy as np
from numpy.typing import ArrayLike

from slepwidget.arrays import Floats, Ints, batches
from slepwidget.eigensolver import completeness
from slepwidget.eigensolver.eigenpairs import MAX_TIE_GAP, ROUNDING, tie_spans
from slepwidget.eigensolver.symmetric_matrix import SymmetricMatrix
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.progress import progress
from slepwidget.spectral.basis import rises_within
from slepwidget.spectral.conventions import settle_by_node_order, signs
from slepwidget.spectral.operators import OPERATORS, Operator, operator_matrix
from slepwidget.spectral.spectrum import Spectrum, apply_conventions, operator_eigenvalues

# The errors allowed in residuals and orthonormality. A saved basis is only checked for damage.
_TOLERANCE = 1e-8
_RESTORE_TOLERANCE = 1e-5
_ENTRIES_AT_ONCE = 2**23


def checked_spectrum(
    graph: Graph, operator: Operator, values: ArrayLike, vectors: ArrayLike
) -> Spectrum:
    """The spectrum that the arrays hold, or an error that says what is wrong with them."""
    given_values, given = _checked_shapes(graph, values, vectors)
    matrix, scale = operator_matrix(graph, operator)
    scaled = given_values / scale
    is_row_major_map = isinstance(given, np.memmap) and given.flags.c_contiguous
    own = given.view() if is_row_major_map and given.dtype == np.float64 else _copy(given)
    with progress("Checking the basis") as report:
        _require_orthonormal(own)
        report(0.1)
        residuals = _checked_residuals(matrix, scaled, own, operator)
        _require_order(scaled, residuals, operator)
        report(0.3)
        own_values, ends = operator_eigenvalues(scaled, residuals, scale)
        _require_complete(matrix, scaled, residuals, np.asarray(own).T, ends)
        report(0.9)
        if not _follows_conventions(own, ends):
            own = _copy(own) if np.may_share_memory(own, given) else own
            apply_conventions(own, ends)
    return Spectrum(own_values, own, ends, len(scaled), len(scaled))


def restored_spectrum(
    graph: Graph, operator: Operator, values: ArrayLike, vectors: ArrayLike, tie_ends: ArrayLike
) -> Spectrum:
    """The saved numbers, unchanged. One random combination of the vectors is checked."""
    own_values, given = _checked_shapes(graph, values, vectors)
    own = np.array(given, np.float64, order="C", copy=True if given.flags.writeable else None)
    ends, size = np.array(tie_ends), len(own_values)
    if not rises_within(ends, 1, size) or ends[-1] != size:
        raise InputError(f"The saved basis is damaged: its tie ends must rise to its size, {size}.")

    matrix, scale = operator_matrix(graph, operator)
    scaled = own_values / scale
    mix = np.random.default_rng(0).choice([-1.0, 1.0], size) / np.sqrt(size)
    mixed = own @ mix
    residual = np.linalg.norm(matrix @ mixed - own @ (mix * scaled))
    lost_orthogonality = np.linalg.norm(mixed @ own - mix)
    disorder = -np.diff(scaled).min(initial=0)
    if not all(error <= _RESTORE_TOLERANCE for error in (residual, lost_orthogonality, disorder)):
        raise InputError(f"The saved basis is damaged, or is not this graph's {operator} basis.")
    return Spectrum(own_values, own, ends.astype(np.int64), size, size)


def _checked_shapes(
    graph: Graph, values: ArrayLike, vectors: ArrayLike
) -> tuple[Floats, np.ndarray]:
    values = np.asarray(values)
    vectors = vectors if isinstance(vectors, np.memmap) else np.asarray(vectors)
    if values.dtype.kind not in "fiu" or vectors.dtype.kind not in "fiu":
        raise InputError(
            f"The values and vectors must be real numbers, not {values.dtype} and {vectors.dtype}."
        )
    if values.ndim != 1 or not len(values):
        raise InputError(f"The values must be a list of eigenvalues, not of shape {values.shape}.")
    if vectors.shape != (expected := (len(graph), len(values))):
        hint = " Pass vectors.T." if vectors.shape[::-1] == expected else ""
        raise InputError(
            f"The vectors need a row for each node and a column for each value: shape {expected}, "
            f"not {vectors.shape}.{hint}"
        )
    if not np.isfinite(values).all():
        raise InputError("The values hold NaN or infinity.")
    return values.astype(np.float64), vectors


def _copy(vectors: np.ndarray) -> Floats:
    """A row-major copy. A memory map is copied to an anonymous temporary file."""
    if not isinstance(vectors, np.memmap):
        return np.array(vectors, np.float64, order="C")
    with tempfile.TemporaryFile() as file:
        # A full disk makes a write raise an error, whereas filling a memory map would crash.
        for some in batches(len(vectors), _ENTRIES_AT_ONCE // vectors.shape[1]):
            file.write(np.ascontiguousarray(vectors[some], np.float64).data)
        file.flush()
        return np.memmap(file, np.float64, "r+", shape=vectors.shape)


def _require_orthonormal(vectors: Floats) -> None:
    with np.errstate(all="ignore"):
        error = np.abs(vectors.T @ vectors - np.eye(vectors.shape[1])).max()
    if not np.isfinite(error):
        raise InputError("The vectors hold NaN or infinity.")
    if error > _TOLERANCE:
        raise InputError(
            f"The vectors are not orthonormal: UᵀU is {error:.1g} away from the identity, and "
            f"{_TOLERANCE:g} is allowed. Solve the symmetric problem, and keep it in float64."
        )


def _checked_residuals(
    matrix: SymmetricMatrix, values: Floats, vectors: Floats, operator: Operator
) -> Floats:
    residuals = np.empty(len(values))
    for some in batches(len(values), _ENTRIES_AT_ONCE // len(vectors)):
        block = np.ascontiguousarray(vectors[:, some])
        residuals[some] = np.linalg.norm(matrix @ block - block * values[some], axis=0)
    if residuals[worst := int(np.argmax(residuals))] > _TOLERANCE:
        raise InputError(
            f"Column {worst} is not an eigenvector of this graph's {operator} operator with the "
            f"value given: its residual is {residuals[worst]:.1g} of the norm, and {_TOLERANCE:g} "
            "is allowed. Check the operator, that the rows follow graph.nodes, and the tolerance."
        )
    return residuals


def _require_order(values: Floats, residuals: Floats, operator: Operator) -> None:
    if (np.diff(values) < -(residuals[:-1] + residuals[1:] + ROUNDING)).any():
        first, minus = ("largest", "-") if OPERATORS[operator].largest_first else ("smallest", "")
        raise InputError(
            f"The values must be in order, {first} first. With order = np.argsort({minus}values), "
            "pass values[order] and vectors[:, order]."
        )


def _require_complete(
    matrix: SymmetricMatrix, values: Floats, residuals: Floats, rows: Floats, ends: Ints
) -> None:
    """Refuse vectors that miss an eigenvalue, either before their last tie or within it."""
    last = tie_spans(ends)[-1]
    is_dense = len(matrix) <= completeness.LARGEST_DENSE_CHECK
    margin = 2 * residuals[last].max() + (ROUNDING if is_dense else MAX_TIE_GAP)
    if completeness.is_complete_below(matrix, values, rows, values[last].max() + margin):
        return
    if not completeness.is_complete_below(matrix, values, rows, values[last].min() - margin):
        raise InputError(
            "These are not the leading eigenvectors: at least one that comes before the last is "
            "missing. Solvers that follow a single vector, such as eigsh, drop members of a tie."
        )
    way_out = f", or keep only the first {last.start:,}" if last.start else ""
    raise InputError(
        f"The vectors end inside a tie: the last eigenvalue has more eigenvectors than the "
        f"{last.stop - last.start:,} given. Solve for more{way_out}."
    )


def _follows_conventions(vectors: Floats, ends: Ints) -> bool:
    """Whether `apply_conventions` would change nothing, so that a memory map needs no copy."""
    ties = (vectors[:, span] for span in tie_spans(ends) if span.stop - span.start > 1)
    rotations = (settle_by_node_order(tie) for tie in ties)
    return bool((signs(vectors) > 0).all()) and all(
        np.allclose(np.abs(rotation), np.eye(len(rotation)), rtol=0, atol=1e-10)
        for rotation in rotations
    )
