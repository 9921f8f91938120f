"""Signals on the nodes, in terms of Slepian vectors."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slepwidget.arrays import Floats, Ints
from slepwidget.build.measurements import index_by_identifier
from slepwidget.checks import column_named, whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph
from slepwidget.graph.alignment import align
from slepwidget.spectral import Slepians
from slepwidget.spectral.basis import entries_at
from slepwidget.spectral.criteria import CONCENTRATED
from slepwidget.spectral.slepians import check_slepians
from slepwidget.tables.frames import in_pandas
from slepwidget.tables.labels import label_index

Signals: TypeAlias = pd.Series | pd.DataFrame
SignalsLike: TypeAlias = Signals | Mapping[Hashable, float] | ArrayLike | str

# A unit vector with a smaller norm on the selection has only rounding errors there.
_NEGLIGIBLE_NORM = 1e-8


def project(slepians: Slepians, signals: SignalsLike, first: int | None = None) -> Signals:
    """The coefficients cₖ = sₖᵀf of signals f on the `first` Slepian vectors, or on all.

    One signal is a Series or dict by label, an array in node order, or the name of a column of
    the node table; it gives a Series indexed `s1`, `s2`, …. Many are a DataFrame or an
    array with the nodes as its rows or, as in time × region, as its columns. They give a DataFrame
    with the vectors where the nodes were.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9), bandwidth=3)
    >>> sw.analysis.project(slepians, 2 * slepians.vectors[:, 1]).round(6).abs().to_dict()
    {'s1': 0.0, 's2': 2.0, 's3': 0.0}
    """
    check_slepians(slepians)
    given, transposed = _by_node(slepians.basis.graph, signals)
    values = _numbers(given, "signal")
    _require_finite(
        given.index,
        values,
        "Fill them in, or see filter_inside, which needs a value only in the selection.",
    )
    names = _vector_names(slepians, first)
    return _same_type_as(given, slepians.take(range(len(names))).T @ values, names, transposed)


def reconstruct(slepians: Slepians, coefficients: SignalsLike) -> Signals:
    """The signals Σₖ cₖ sₖ, by node label.

    `coefficients` is what `project` gives, any of its rows, or an array that starts from s₁.
    With all W of them this is the band-limited part of the signal.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9), bandwidth=3)
    >>> signal = sw.analysis.reconstruct(slepians, {"s2": 3.0})
    >>> bool(np.allclose(signal, 3 * slepians.vectors[:, 1]))
    True
    """
    check_slepians(slepians)
    if isinstance(coefficients, Mapping):
        coefficients = pd.Series(coefficients)
    elif not isinstance(coefficients, Signals):
        coefficients = _as_pandas(coefficients, "coefficients").rename(index=lambda k: f"s{k + 1}")
    names = _vector_names(slepians)
    if transposed := _has_labels_in_header(coefficients, names):
        coefficients = coefficients.T
    if unknown := [name for name in coefficients.index if name not in names]:
        raise InputError(
            f"There is no vector {unknown[0]!r}. At this bandwidth the coefficients are "
            f"'s1' to 's{slepians.size}'."
        )
    values = _numbers(coefficients, "coefficient")
    _require_finite(coefficients.index, values, "Leave those rows out, or set them to 0.")
    vectors = slepians.take(names.get_indexer(coefficients.index).tolist())
    return _same_type_as(coefficients, vectors @ values, slepians.basis.graph.labels, transposed)


def filter_inside(
    slepians: Slepians,
    signals: SignalsLike,
    first: int | None = None,
    *,
    gains: ArrayLike | None = None,
) -> Signals:
    """Signals that are smoothed inside the selection, and left as they are outside.

    Inside, a signal f becomes its least-squares fit, over the selection alone, by a constant and
    the vectors with μ > ½, or the `first` few. So its mean there stays as it was. `gains` has a
    factor for each vector from s₁ on, which scales what that vector adds to the earlier ones' fit.
    Values outside play no part, and may be missing.
    A node of weight w gets w parts of the result and 1 − w of f. Signals are given as to `project`.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9), bandwidth=3)
    >>> noise = np.random.default_rng(0).normal(size=32)
    >>> filtered = sw.analysis.filter_inside(slepians, noise)
    >>> bool(filtered.iloc[:8].std() < noise[:8].std()), bool(filtered.iloc[8:].eq(noise[8:]).all())
    (True, True)
    """
    check_slepians(slepians, needs_selection=True)
    columns, factors = _filter_gains(slepians, first, gains)
    given, transposed = _by_node(slepians.basis.graph, signals)
    values = _numbers(given, "signal")
    inside = np.flatnonzero(slepians.weights > 0)
    _require_finite(
        given.index[inside], values[inside], "Fill them in, or leave them out of the selection."
    )
    weights = slepians.weights[inside, None]
    # Weighted least squares is plain least squares on rows times the roots of their weights.
    roots = np.sqrt(weights / weights.max())
    # The fit does not depend on the vectors' signs, so only the selection's rows are needed.
    vectors = entries_at(slepians.basis, inside, slepians.size) @ slepians.mixing_of(
        columns.tolist()
    )
    directions = _orthonormal_in_order(np.column_stack([roots, roots * vectors]))
    fit = (directions * np.append(1, factors)) @ (directions.T @ (roots * values[inside])) / roots
    values[inside] = weights * fit + (1 - weights) * values[inside]
    return _same_type_as(given, values, given.index, transposed)


def _orthonormal_in_order(columns: Floats) -> Floats:
    """Gram-Schmidt. A column that adds nothing to those before it becomes zero."""
    found = np.zeros(columns.shape, order="F")
    for number, column in enumerate(columns.T):
        for _ in range(2):  # the second pass removes the rounding errors of the first
            column = column - found[:, :number] @ (column @ found[:, :number])
        if (length := np.linalg.norm(column)) > _NEGLIGIBLE_NORM:
            found[:, number] = column / length
    return found


def _filter_gains(
    slepians: Slepians, first: int | None, gains: ArrayLike | None
) -> tuple[Ints, Floats]:
    """The columns that a filter keeps, and the gain of each."""
    if gains is None and first is None:
        columns = np.flatnonzero(slepians.concentrations > CONCENTRATED)
        if not len(columns):
            raise InputError(
                f"No vector is concentrated at W = {slepians.bandwidth}, so the filter would keep "
                "nothing. Raise the bandwidth, or say how many vectors to keep.",
                Advice("to keep only the first one", first=1),
            )
        return columns, np.ones(len(columns))
    if gains is None:
        gains = np.ones(len(_vector_names(slepians, first)))
    elif first is not None:
        raise InputError("Pass first= or gains=, not both: there is one vector for each gain.")
    factors = _numbers(_as_pandas(gains, "gains"), "gain")
    is_list = factors.shape[1] == 1 and np.isfinite(factors).all()
    if not (is_list and 1 <= len(factors) <= slepians.size):
        raise InputError(f"gains= is a list of 1 to {slepians.size} numbers, from s1 on.")
    return np.arange(len(factors)), factors[:, 0]


def _vector_names(slepians: Slepians, first: int | None = None) -> pd.Index:
    names = pd.Index([f"s{k + 1}" for k in range(slepians.size)], name="vector")
    return names if first is None else names[: whole_number(first, "first")]


def _by_node(graph: Graph, signals: SignalsLike) -> tuple[Signals, bool]:
    """The signals with a row for each node, and whether they came with a column for each."""
    labels, nodes, signals = graph.labels, graph.nodes, in_pandas(signals)
    if isinstance(signals, str):
        return nodes[column_named(signals, nodes.columns, "signals")], False
    if isinstance(signals, Mapping):
        return align(labels, signals, "The signal"), False
    if not isinstance(signals, Signals):
        table = _as_pandas(signals, "signals")
        transposed = len(table) != len(labels) and table.shape[1:] == (len(labels),)
        if not transposed and len(table) != len(labels):
            raise InputError(
                f"The signals have {len(table):,} rows, and the graph has {len(labels):,} nodes. "
                "Give one row, or one column, for each node."
            )
        return (table.T if transposed else table).set_axis(labels), transposed
    if transposed := _has_labels_in_header(signals, labels):
        frame = pd.DataFrame(signals)
        node_columns = frame.columns[label_index(frame.columns).isin(labels)]
        signals = index_by_identifier(frame, node_columns)[0][node_columns].T
    # Aligning the row numbers aligns any number of signals at once.
    rows = align(labels, pd.Series(np.arange(len(signals)), signals.index), "The signal")
    aligned = signals.reset_index(drop=True).reindex(rows.fillna(-1).to_numpy(int))
    return aligned.set_axis(labels), transposed


def _has_labels_in_header(table: Signals, labels: pd.Index) -> bool:
    """Whether a table's header matches the labels better than its rows do, by the Jaccard index."""

    def match(side: pd.Index) -> float:
        shared = np.count_nonzero(label_index(side).isin(labels))
        return float(shared / (len(side) + len(labels) - shared))

    return isinstance(table, pd.DataFrame) and match(table.columns) > match(table.index)


def _as_pandas(values: Any, what: str) -> Signals:
    try:
        return pd.Series(values) if np.ndim(values) == 1 else pd.DataFrame(values)
    except ValueError as error:
        raise InputError(f"The {what} must be one column of numbers, or a table.") from error


def _numbers(table: Signals, what: str) -> Floats:
    """A copy with one column for each signal."""
    frame = pd.DataFrame(table).infer_objects()
    for name, kind in frame.dtypes.items():
        if not pd.api.types.is_numeric_dtype(kind) or pd.api.types.is_complex_dtype(kind):
            raise InputError(f"The {what} {name!r} holds {kind} values. It must hold real numbers.")
    return frame.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)


def _require_finite(index: pd.Index, values: Floats, way_out: str) -> None:
    bad = index[np.flatnonzero(~np.isfinite(values).all(axis=1))]
    if len(bad):
        raise InputError(
            f"Values are missing or infinite in {len(bad):,} of {len(index):,} rows, "
            f"such as {bad[:3].tolist()}. {way_out}"
        )


def _same_type_as(given: Signals, values: Floats, index: pd.Index, transposed: bool) -> Signals:
    if isinstance(given, pd.Series):
        return pd.Series(values[:, 0], index=index, name=given.name)
    table = pd.DataFrame(values, index=index, columns=given.columns)
    return table.T if transposed else table
