"""How far columns hold the same values, as two columns of nodes do."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import pandas as pd

# Below this share of their values in common, the overlap of two columns is put down to chance.
CHANCE_OVERLAP = 0.2


class Overlap(NamedTuple):
    """The distinct values of two columns: how many are in both, and how many in either."""

    both: int
    either: int

    @classmethod
    def of(cls, one: pd.Index, other: pd.Index) -> "Overlap":
        if (one.dtype.kind in "iuf") != (other.dtype.kind in "iuf"):
            one, other = one.astype(str), other.astype(str)
        both = int(one.isin(other).sum())
        return cls(both, len(one) + len(other) - both)

    @property
    def share(self) -> float:
        return self.both / max(self.either, 1)


def often_equal(frame: pd.DataFrame, names: Sequence[Hashable]) -> bool:
    """Whether columns agree in too many rows to hold different nodes."""
    cells = frame[list(names)].head(1000).astype(object)
    return bool((cells.nunique(axis=1) < cells.count(axis=1)).sum() > max(1, len(cells) / 3))
