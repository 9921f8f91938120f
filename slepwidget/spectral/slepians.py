"""Slepian vectors: the band-limited signals that are most concentrated in a selection."""

import textwrap
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats
from slepwidget.checks import column_named, whole_number
from slepwidget.errors import InputError
from slepwidget.graph.card import Summary
from slepwidget.graph.frozen import frozen_array
from slepwidget.graph.strengths import signs_fact
from slepwidget.memory import require_memory
from slepwidget.spectral.bandwidth import checked_bandwidth
from slepwidget.spectral.basis import Basis, cut_for, on_all_nodes
from slepwidget.spectral.conventions import signs
from slepwidget.spectral.criteria import (
    CONCENTRATED,
    CRITERIA,
    DEFAULT_CRITERION,
    Band,
    Criterion,
    check_criterion,
)
from slepwidget.spectral.operators import operator_title
from slepwidget.spectral.read_only import ReadOnly
from slepwidget.spectral.warnings import advise

# Asking for the free memory takes longer than computing a few small vectors.
_BYTES_WORTH_CHECKING = 1e8


@dataclass(frozen=True, eq=False, repr=False)
class Slepians(ReadOnly):
    """The Slepian vectors of one selection at one bandwidth. `sw.slepians` makes them.

    With the first W eigenvectors U and the selection's weights S, they are s = U v for
    UᵀSU v = μ v (Van De Ville, "Steering Macro-Scale Network Community Structure by
    Micro-Scale Features").

    Attributes:
        basis: The exact or focused basis, grown if the bandwidth asked for more.
        weights: Each node's weight in the selection.
        criterion: The name of the criterion.
        values: The criterion's own eigenvalues.
        concentrations: Each vector's energy in the selection, sᵀSs.
        leading_mixing: The first columns of `mixing`, at least all with a μ above 0.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9), bandwidth=4)
    >>> slepians.vectors.shape, slepians.shannon_number
    ((32, 4), 1.0)
    """

    basis: Basis
    weights: Floats
    criterion: Criterion
    values: Floats
    concentrations: Floats
    leading_mixing: Floats

    @cached_property
    def mixing(self) -> Floats:
        """size × size. Column k combines the basis's vectors into vector k, up to its sign."""
        return frozen_array(Band(self.basis, self.size).completed(self.leading_mixing))

    def mixing_of(self, columns: Sequence[int]) -> Floats:
        """`mixing[:, columns]`. The vectors with μ = 0 are slow, and are solved only if named."""
        are_leading = all(0 <= column < self.leading_mixing.shape[1] for column in columns)
        return (self.leading_mixing if are_leading else self.mixing)[:, columns]

    @property
    def bandwidth(self) -> int:
        """W, after rounding up to the end of a tie. It is an estimate unless `exact`."""
        return int(self.basis.bandwidths[np.searchsorted(self.basis.tie_ends, self.size)])

    @property
    def size(self) -> int:
        """The number of vectors. It is W if `exact`, and otherwise far fewer."""
        return len(self.values)

    @property
    def exact(self) -> bool:
        """Whether the band is made of eigenvectors, and does not come from a focused basis."""
        return self.basis.exact

    @property
    def shannon_number(self) -> float:
        """K = W·ΣS/N, about how many vectors can be concentrated."""
        return float(self.bandwidth * self.weights.sum() / len(self.weights))

    @property
    def n_concentrated(self) -> int:
        """How many vectors have more than half of their energy in the selection."""
        return int(np.count_nonzero(self.concentrations > CONCENTRATED))

    @property
    def advice(self) -> str | None:
        """One sentence if nothing is concentrated, or the bandwidth does not suit the operator."""
        return advise(self.basis, self.bandwidth, self.weights, self.concentrations)

    @cached_property
    def vectors(self) -> Floats:
        """N × size, orthonormal. Computed on first use; `take` computes only some."""
        return self.take(range(self.size))

    def take(self, columns: Sequence[int]) -> Floats:
        """`vectors[:, columns]`, without computing the other columns."""
        needed = 8 * len(self.weights) * len(columns)
        if needed > _BYTES_WORTH_CHECKING:
            require_memory(needed, "The Slepian vectors", "Ask for a few: to_frame(first=3).")
        vectors = self.basis.row_vectors[:, : self.size] @ self.mixing_of(columns)
        vectors *= signs(vectors)
        return frozen_array(on_all_nodes(self.basis, vectors))

    def to_frame(
        self, first: int | None = None, columns: str | Iterable[Hashable] = ()
    ) -> pd.DataFrame:
        """The vectors as a table by node label.

        Args:
            first: How many of the leading vectors, or None for all.
            columns: The node table's columns to put before them.

        >>> import slepwidget as sw
        >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9))
        >>> list(slepians.to_frame(first=2))
        ['s1', 's2']
        """
        count = self.size
        if first is not None:
            count = min(whole_number(first, "first", least=0), count)
        names = [f"s{k + 1}" for k in range(count)]
        vectors = self.vectors if count == self.size else self.take(range(count))
        table = pd.DataFrame(vectors, columns=names, copy=True)
        return beside_node_columns(self.basis.graph.nodes, columns, table)

    def summary(self) -> Summary:
        """What a methods section needs: the graph, the operator, W, K and each μ."""
        graph, selected = self.basis.graph, np.count_nonzero(self.weights)
        selection = f"{selected:,} of {len(graph):,} nodes"
        if self.weights.sum() != selected:
            selection += f", with weights that sum to {self.weights.sum():.6g}"
        fact = signs_fact(graph)
        lines = [
            f"Graph: {len(graph):,} nodes, {graph.n_edges:,} edges{fact and '; '}{fact}",
            f"Operator: {operator_title(self.basis.graph, self.basis.operator)}",
            f"Basis: {self.basis.describe(self.weights, self.bandwidth)}",
            f"Criterion: {CRITERIA[self.criterion].title}",
            f"Selection: {selection if selected else 'none, so these are the plain eigenvectors'}",
            f"Bandwidth: W {self._equals} {self.bandwidth}",
            f"Shannon number: K {self._equals} {self.shannon_number:.4g}",
            f"Concentrated (μ > ½): {self.n_concentrated}",
            "Concentrations μ: " + _listed(self.concentrations),
        ]
        if self.criterion != DEFAULT_CRITERION:
            lines.append("Eigenvalues: " + ", ".join(f"{value:.4g}" for value in self.values))
        lines = [textwrap.fill(line, 100, subsequent_indent="  ") for line in lines]
        lines += [f"Note: {note}" for note in graph.notes]
        return Summary("\n".join([*lines, advice] if (advice := self.advice) else lines))

    @property
    def _equals(self) -> str:
        return "=" if self.exact else "≈"

    def __repr__(self) -> str:
        criterion = "" if self.criterion == DEFAULT_CRITERION else f", {self.criterion}"
        return (
            f"<Slepians ({self.basis.operator}{criterion}): "
            f"{np.count_nonzero(self.weights):,} of {len(self.weights):,} nodes, "
            f"W {self._equals} {self.bandwidth}, {self.n_concentrated} concentrated, "
            f"K {self._equals} {self.shannon_number:.1f}, μ₁ = {self.concentrations[0]:.3f}>"
        )


def _listed(concentrations: Floats) -> str:
    """To four decimals. A small selection's hundreds of zeros are counted."""
    texts = [f"{mu:.4f}" for mu in concentrations]
    shown = len(np.trim_zeros(concentrations.round(4), "b")) + 1
    rest = (
        [f"and {len(texts) - shown:,} more of 0.0000"] if len(texts) > shown + 1 else texts[shown:]
    )
    return ", ".join([*texts[:shown], *rest])


def solve_weighted(
    basis: Basis,
    weights: Floats,
    bandwidth: int | None = None,
    criterion: Criterion = DEFAULT_CRITERION,
) -> Slepians:
    """The Slepians of weights that `selection_weights` has already checked."""
    check_criterion(criterion, basis.operator)
    weights = weights.copy() if weights.flags.writeable else weights
    if bandwidth is None:
        bandwidth = basis.automatic_bandwidth(weights)
    bandwidth = checked_bandwidth(bandwidth, len(weights))
    basis = basis.covering(bandwidth)
    band = Band(basis, cut_for(basis, bandwidth)[0])
    solution = CRITERIA[criterion].solve(band, weights)
    return Slepians(basis, weights, criterion, *solution)


def check_slepians(slepians: object, *, needs_selection: bool = False) -> None:
    if not isinstance(slepians, Slepians):
        raise InputError(
            f"This takes Slepians, not {type(slepians).__name__}. "
            "Pass explorer.slepians, or sw.slepians(graph, selection)."
        )
    if needs_selection and not slepians.weights.any():
        raise InputError("Nothing is selected. Select some nodes first.")


def beside_node_columns(
    nodes: pd.DataFrame, columns: str | Iterable[Hashable], table: pd.DataFrame
) -> pd.DataFrame:
    """The `columns` of `nodes`, then `table`, row by row. A name in both gets "_node" added."""
    wanted = list(columns) if pd.api.types.is_list_like(columns) else [columns]
    wanted = [column_named(name, nodes.columns, "columns") for name in wanted]
    kept = nodes[wanted].rename(columns={name: f"{name}_node" for name in table.columns})
    table = table.set_axis(nodes.index)
    return pd.concat([kept, table], axis=1) if wanted else table
