"""Whether a lens uses the global basis or a focused one, and which focused bases a scene keeps.

The global basis is the graph's leading eigenvectors. A selection that is too small for them gets a
focused basis, which approximates a much wider band near the selection.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.graph import Graph
from slepwidget.scene.lens import UNPICKED, Lens
from slepwidget.scene.shared import LIMITS
from slepwidget.spectral import Eigenbasis, eigenbasis
from slepwidget.spectral.any_depth import choose_basis
from slepwidget.spectral.bandwidth import expected_bandwidth
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.sizes import default_size

# A bandwidth that the user gives is solved exactly if nodes × W is at most this.
_QUICK_ENTRIES = 12_000_000
# Recent focused bases are kept up to this size, so that Undo needs no solve.
_RECENT_BYTES = 256e6


class Focus(NamedTuple):
    """A focused basis, and the selection for which it is shown."""

    weights: Floats
    basis: FocusedBasis

    def serves(self, lens: Lens) -> bool:
        if self.basis.operator != lens.operator:
            return False
        return self.weights is lens.weights or np.array_equal(self.weights, lens.weights)


def is_huge(graph: Graph) -> bool:
    """Whether the global basis takes so long that it is solved only for a view that needs it."""
    return len(graph) > LIMITS["huge_graph"]


def is_too_small(weights: Floats, global_basis: Eigenbasis | None) -> bool:
    """Whether a global basis of the default size cannot resolve the selection. Solves nothing."""
    if weights.min() == weights.max() or (global_basis and not global_basis.can_grow):
        return False
    default = default_size(len(weights))
    if global_basis and global_basis.size >= default:
        return not global_basis.at_default_size().resolves_weights(weights)
    is_small = expected_bandwidth(weights) > default
    return bool(is_small and not (global_basis and global_basis.resolves_weights(weights)))


def needs_new_bandwidth(old: Lens, weights: Floats, global_basis: Eigenbasis | None) -> bool:
    """Whether the old or the new selection is so small that one bandwidth cannot suit both."""
    is_wide = old.bandwidth > default_size(len(weights))
    was_small = is_wide and is_too_small(old.weights, global_basis)
    return was_small or is_too_small(weights, global_basis)


def basis_for(
    graph: Graph, lens: Lens, global_basis: Eigenbasis | None, focused: FocusedBasis | None
) -> tuple[Eigenbasis | FocusedBasis, int]:
    """The basis and the bandwidth that show a lens. It reuses a given basis where it can."""
    basis: Eigenbasis | FocusedBasis | None = None
    bandwidth = lens.bandwidth
    if _may_focus(graph, lens, global_basis, focused):
        basis, bandwidth = _focused_if_possible(graph, lens, global_basis, focused)
    if isinstance(basis, FocusedBasis):
        return basis, bandwidth
    basis = global_basis or basis or eigenbasis(graph, lens.operator)
    bandwidth = bandwidth or basis.automatic_bandwidth(lens.weights)
    return basis.covering(bandwidth), bandwidth


def worth_keeping(focused: Iterable[Focus], lenses: list[Lens]) -> tuple[Focus, ...]:
    """The focused bases that the lenses use, and a few recent ones. `focused` is newest first."""
    kept, room = [], _RECENT_BYTES
    for at, focus in enumerate(focused):
        room -= focus.basis.row_vectors.nbytes + 2 * focus.weights.nbytes
        is_recent = at < LIMITS["recent_focused_bases"] and room >= 0
        if is_recent or any(map(focus.serves, lenses)):
            kept.append(focus)
    return tuple(kept)


def _may_focus(
    graph: Graph, lens: Lens, global_basis: Eigenbasis | None, focused: FocusedBasis | None
) -> bool:
    if lens.exact or (lens.weights.min() == lens.weights.max() and not focused):
        return False
    if lens.bandwidth == UNPICKED:
        return not global_basis or is_too_small(lens.weights, global_basis)
    return lens.exact is False or not _is_quick(graph, global_basis, lens.bandwidth)


def _is_quick(graph: Graph, global_basis: Eigenbasis | None, bandwidth: int) -> bool:
    """Whether this many exact eigenvectors are at hand, or cheap to solve."""
    if global_basis and (bandwidth <= global_basis.size or not global_basis.can_grow):
        return True
    return bandwidth <= default_size(len(graph)) or len(graph) * bandwidth <= _QUICK_ENTRIES


def _focused_if_possible(
    graph: Graph, lens: Lens, global_basis: Eigenbasis | None, focused: FocusedBasis | None
) -> tuple[Eigenbasis | FocusedBasis, int]:
    solve = partial(choose_basis, graph, lens.operator, lens.weights)
    if lens.bandwidth == UNPICKED:
        return (focused, focused.checked_bandwidth) if focused else solve()
    if not focused and lens.exact is False and is_too_small(lens.weights, global_basis):
        # The explorer solves at the automatic bandwidth first, and extends that basis. The same
        # order here gives the same numbers.
        automatic, _ = solve()
        focused = automatic if isinstance(automatic, FocusedBasis) else None
    return (focused.covering(lens.bandwidth), lens.bandwidth) if focused else solve(lens.bandwidth)
