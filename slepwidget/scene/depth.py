"""When a lens focuses, and the focused bases that a scene keeps."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.graph import Graph
from slepwidget.scene.lens import Lens
from slepwidget.scene.shared import LIMITS
from slepwidget.spectral import Eigenbasis
from slepwidget.spectral.any_depth import choose_basis
from slepwidget.spectral.bandwidth import target_trace
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.sizes import default_size

# A bandwidth that is given gets exact eigenvectors if they have at most this many entries.
_QUICK_ENTRIES = 12_000_000
# Undo goes back through this many bytes of focused bases with no solve.
_RECENT_BYTES = 256e6


class Focus(NamedTuple):
    """A focused basis, and the selection that it serves. That is nearly always its own."""

    weights: Floats
    basis: FocusedBasis

    def serves(self, lens: Lens) -> bool:
        if self.basis.operator != lens.operator:
            return False
        return self.weights is lens.weights or np.array_equal(self.weights, lens.weights)


def is_huge(graph: Graph) -> bool:
    """Whether the global basis takes so long that it is solved only for a view that needs it."""
    return len(graph) > LIMITS["huge_graph"]


def needs_depth(exact: Eigenbasis | None, weights: Floats) -> bool:
    """Whether a basis of the default size cannot resolve the selection. Nothing is solved."""
    if weights.min() == weights.max() or (exact and not exact.can_grow):
        return False
    default = default_size(len(weights))
    if exact and exact.size >= default:
        return not exact.at_default_size().resolves_weights(weights)
    # On average, trace C grows by the mean weight with each eigenvector.
    is_small = target_trace(weights) > default * weights.mean()
    return bool(is_small and not (exact and exact.resolves_weights(weights)))


def deep_basis(
    graph: Graph, lens: Lens, exact: Eigenbasis | None, held: FocusedBasis | None
) -> tuple[Eigenbasis | FocusedBasis, int] | None:
    """The basis and the bandwidth of a lens that goes past the global basis, or else None."""
    weights, wanted = lens.weights, lens.bandwidth
    if lens.exact or (weights.min() == weights.max() and not held):
        return None
    if not wanted:
        if exact and not needs_depth(exact, weights):
            return None
        if held:
            return held, held.checked_bandwidth
        return choose_basis(graph, lens.operator, weights)
    if lens.exact is None and _is_quick(graph, exact, wanted):
        return None
    if not held and lens.exact is False and needs_depth(exact, weights):
        # The view got here from the automatic bandwidth, so this repeats its numbers.
        automatic, _ = choose_basis(graph, lens.operator, weights)
        held = automatic if isinstance(automatic, FocusedBasis) else None
    if held:
        return held.covering(wanted), wanted
    return choose_basis(graph, lens.operator, weights, wanted)


def worth_keeping(focused: Iterable[Focus], lenses: list[Lens]) -> tuple[Focus, ...]:
    """Of focused bases with the newest first, those that the lenses use and a few recent ones."""
    kept, room = [], _RECENT_BYTES
    for at, focus in enumerate(focused):
        room -= focus.basis.row_vectors.nbytes + 2 * focus.weights.nbytes
        is_recent = at < LIMITS["recent_focused_bases"] and room >= 0
        if is_recent or any(map(focus.serves, lenses)):
            kept.append(focus)
    return tuple(kept)


def _is_quick(graph: Graph, exact: Eigenbasis | None, bandwidth: int) -> bool:
    if exact and (bandwidth <= exact.size or not exact.can_grow):
        return True
    return bandwidth <= default_size(len(graph)) or len(graph) * bandwidth <= _QUICK_ENTRIES
