"""The numbers of a basis without its graph, which is what the caches hold."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from slepwidget.arrays import Floats, Ints, batches
from slepwidget.eigensolver.eigenpairs import ROUNDING, LargeTie, Request, tie_ends, tie_spans
from slepwidget.spectral.conventions import settle_by_node_order, signs
from slepwidget.spectral.read_only import ReadOnly

# If eigenvalues differ by this share of the norm, every solve gives the same eigenvectors.
_CLEAR_GAP = 1e-7
_ENTRIES_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Spectrum(ReadOnly):
    """Leading eigenpairs that end with a whole tie, solved for a request of `count` vectors.

    The first `repeatable` columns are the same whichever size is solved for. If the request met
    a tie too large to hold, the columns stop before it and it is `blocked_by`.
    """

    values: Floats
    vectors: Floats
    tie_ends: Ints
    count: int
    repeatable: int
    blocked_by: LargeTie | None = None

    @property
    def size(self) -> int:
        return len(self.values)

    def answers(self, request: Request) -> bool:
        """Whether a fresh solve of `request` would give just the leading columns of this."""
        if request.count <= self.size:
            size, _ = request.cut(self.values, self.tie_ends)
        elif self.blocked_by and self.size + self.blocked_by.at_least > request.most:
            size = self.size
        else:
            return False
        return size <= self.repeatable or request.count == self.count

    def cut(self, request: Request) -> Spectrum | None:
        """What a fresh solve of `request` would give, if this holds it."""
        return self.leading(request) if self.answers(request) else None

    def leading(self, request: Request) -> Spectrum:
        """The leading columns that `request` asks for, or all if it asks for more."""
        if request.count > self.size:
            return self
        size, blocked_by = request.cut(self.values, self.tie_ends)
        if size == self.size:
            return self
        ends = self.tie_ends[self.tie_ends <= size]
        vectors = self.vectors[:, :size]
        if not isinstance(vectors, np.memmap):
            vectors = vectors.copy()
        repeatable = min(size, self.repeatable)
        return Spectrum(self.values[:size], vectors, ends, request.count, repeatable, blocked_by)


def operator_eigenvalues(values: Floats, residuals: Floats, scale: float) -> tuple[Floats, Ints]:
    """The operator's own eigenvalues, equal within each tie and exact at zero, and the tie ends."""
    ends = tie_ends(values, residuals)
    values = values.copy()
    for span in tie_spans(ends):
        is_zero = (np.abs(values[span]) <= residuals[span] + ROUNDING).any()
        values[span] = 0.0 if is_zero else values[span].mean()
    return values * scale + 0.0, ends  # Adding zero turns −0.0 into 0.0.


def repeatable_columns(values: Floats, ends: Ints) -> int:
    """How many columns come before the first gap that is neither clearly a tie nor clearly not."""
    gaps = np.diff(values)
    doubtful = np.flatnonzero((gaps > ROUNDING / 2) & (gaps < _CLEAR_GAP))
    return int(ends[ends <= doubtful[0]].max(initial=0)) if len(doubtful) else len(values)


def apply_conventions(vectors: Floats, ends: Ints) -> None:
    """Settle each tie by node order and give each column its sign, in place."""
    for span in tie_spans(ends):
        if (members := span.stop - span.start) > 1:
            rotation = settle_by_node_order(vectors[:, span])
            for some in batches(len(vectors), _ENTRIES_AT_ONCE // members):
                vectors[some, span] = vectors[some, span] @ rotation
    vectors *= signs(vectors)
