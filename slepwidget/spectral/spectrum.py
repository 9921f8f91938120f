"""The numbers of a basis without its graph, which is what the caches hold."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from slepwidget.arrays import Floats, Ints, batches
from slepwidget.eigensolver.eigenpairs import ROUNDING, LargeTie, tie_ends, tie_spans
from slepwidget.graph.frozen import frozen_array
from slepwidget.spectral.conventions import settle_by_node_order, signs

# If eigenvalues differ by this share of the norm, every solve gives the same eigenvectors.
_CLEAR_GAP = 1e-7
_ENTRIES_AT_ONCE = 2**20


@dataclass(frozen=True)
class Request:
    """`count` vectors and the rest of their last tie. Past `most` vectors, the tie is dropped."""

    count: int
    most: int


@dataclass(frozen=True, eq=False)
class Spectrum:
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

    def __post_init__(self) -> None:
        for name in ("values", "vectors", "tie_ends"):
            object.__setattr__(self, name, _frozen(getattr(self, name)))

    def __reduce__(self) -> tuple[object, ...]:
        # A copied array is writeable, so a copy is made by the constructor, which locks it.
        return Spectrum, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def size(self) -> int:
        return len(self.values)

    def size_for(self, request: Request) -> int | None:
        """How many of these columns a fresh solve of `request` would give, if it would."""
        if request.count > self.size:
            if self.blocked_by is None or self.size + self.blocked_by.at_least <= request.most:
                return None
            size = self.size
        else:
            ends = np.append(0, self.tie_ends)
            last = int(np.searchsorted(ends, request.count))
            size = int(ends[last] if ends[last] <= request.most else ends[last - 1])
        return size if size <= self.repeatable or request.count == self.count else None

    def cut(self, request: Request) -> Spectrum | None:
        """What a fresh solve of `request` would give, if this holds it."""
        size = self.size_for(request)
        if size is None or size == self.size:
            return None if size is None else self
        ends, blocked_by = self.tie_ends[self.tie_ends <= size], None
        if size < request.count:
            members = int(self.tie_ends[len(ends)]) - size
            blocked_by = LargeTie(float(self.values[size]), members, members)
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
    return values * scale + 0.0, ends


def repeatable_columns(values: Floats, ends: Ints) -> int:
    """The columns before the first pair of eigenvalues that is neither clearly tied nor apart."""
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


def _frozen(array: np.ndarray) -> np.ndarray:
    """A read-only view. The caller's own memory map stays writeable."""
    if isinstance(array, np.memmap):
        array = array.view()
        array.flags.writeable = False
        return array
    return frozen_array(array)
