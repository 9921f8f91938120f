"""The edges of all of a graph's layers in one table, and the sum of any of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from slepwidget.graph.rule import opposed_note


class LayerTable(NamedTuple):
    """Each edge once for each layer that has it, with its lower node in `rows`.

    Attributes:
        names: The layers' names, in order.
        ordered: Whether that order means something, as that of days does.
        layer: Each edge's position in `names`. It never falls.
        rows, columns: Each edge's nodes.
        weights: Each edge's weight, with its sign.
    """

    names: tuple[str, ...]
    ordered: bool
    layer: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        ordered: bool,
        layer: np.ndarray,
        ends: tuple[np.ndarray, np.ndarray],
        weights: np.ndarray,
    ) -> "LayerTable":
        """From edges in any order, with either end first."""
        rows, columns = np.minimum(*ends).astype(np.int32), np.maximum(*ends).astype(np.int32)
        layer = layer.astype(np.int16)  # NumPy sorts so short a type in linear time
        table = cls(tuple(names), ordered, layer, rows, columns, weights)
        return table.where(np.argsort(layer, kind="stable"))

    def where(self, kept: np.ndarray) -> "LayerTable":
        """Only the edges in a mask or a list of positions. Every layer stays, even if empty."""
        return LayerTable(self.names, self.ordered, *(array[kept] for array in self[2:]))

    def among(self, kept: np.ndarray) -> "LayerTable":
        """The edges among the nodes in the mask `kept`, which are numbered afresh."""
        table = self.where(kept[self.rows] & kept[self.columns])
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        return table._replace(rows=numbers[table.rows], columns=numbers[table.columns])

    def only(self, layers: Sequence[int]) -> "LayerTable":
        """The edges of the layers at these rising positions."""
        starts = np.searchsorted(self.layer, np.arange(len(self.names) + 1, dtype=np.int16))
        return self.where(np.concatenate([np.arange(starts[at], starts[at + 1]) for at in layers]))

    def summed(self, size: int) -> tuple[sparse.csr_array, sparse.csr_array | None]:
        """The adjacency of the sum, and its signs if any are negative. Opposed weights offset."""
        upper = sparse.csr_array((self.weights, (self.rows, self.columns)), shape=(size, size))
        total = upper + upper.T
        return abs(total), total.sign().astype(np.int8) if (total.data < 0).any() else None

    def offset_notes(self, size: int) -> list[str]:
        """A note, if some pairs are positive in one layer and negative in another."""
        if not (is_negative := self.weights < 0).any():
            return []
        pairs = self.rows.astype(np.int64) * size + self.columns
        opposed = len(np.intersect1d(pairs[is_negative], pairs[~is_negative]))
        return [opposed_note(opposed, "in different layers")] if opposed else []
