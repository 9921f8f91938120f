"""How far each node moves in the Slepian view."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slepwidget.analysis.alignment import aligned
from slepwidget.analysis.resampled.other_graphs import OtherGraphs
from slepwidget.analysis.resampled.result import COVERAGE, QUANTILE_METHOD, Stability
from slepwidget.arrays import Floats
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.memory import require_memory
from slepwidget.spectral import Slepians
from slepwidget.spectral.repeat import SlepianProblem


@dataclass(frozen=True, eq=False, repr=False)
class ViewStability(Stability):
    """How the view of two vectors of `slepians` varies over the resamples.

    Attributes:
        axes: The names of the two vectors.
        points: N × 2, the nodes' places in them.
        regions: N × 2 × 2. The ellipse (x − p)ᵀR⁻¹(x − p) ≤ 1 around a node's place p holds 95% of
            its places in the resamples, once each is rotated to match this view.
    """

    slepians: Slepians
    axes: tuple[str, str]
    points: Floats
    regions: Floats
    _spread: Floats

    @property
    def by_node(self) -> pd.Series:
        """Each node's root-mean-square move, divided by the selection's root-mean-square radius."""
        return pd.Series(self._spread, self.slepians.basis.graph.labels, name="spread", copy=True)

    def to_frame(self) -> pd.DataFrame:
        """By node label: its `spread`, and its place in the view."""
        return self.by_node.to_frame().assign(**dict(zip(self.axes, self.points.T, strict=True)))

    def _methods_text(self, resamples: str) -> str:
        moved, whose = self.by_node, ""
        if self.slepians.weights.any():
            moved, whose = moved[self.slepians.weights > 0], "selected "
        bandwidth = f"W {'=' if self.slepians.exact else '≈'} {self.slepians.bandwidth:,}"
        return (
            f"The Slepian vectors ({bandwidth}) were computed in each of {resamples}, and the "
            f"leading ones were aligned to {' and '.join(self.axes)} by an orthogonal "
            f"Procrustes rotation. The median {whose}node moved by {moved.median():.0%} of the "
            f"{whose}nodes' distance from the centre, both as root mean squares (most: "
            f"{moved.idxmax()}, {moved.max():.0%}). "
            f"Ellipses hold {COVERAGE:.0%} of a node's places."
        )


def view_stability(slepians: Slepians, others: OtherGraphs, axes: tuple[str, str]) -> ViewStability:
    names = [f"s{k + 1}" for k in range(slepians.size)]
    is_pair = isinstance(axes, tuple | list) and len(axes) == 2 and axes[0] != axes[1]
    if not is_pair or not all(name in names for name in axes):
        raise InputError(
            f"The axes are two different vectors from 's1' to {names[-1]!r}, not {axes!r}. A wider "
            "bandwidth has more."
        )
    columns = [names.index(name) for name in axes]
    points, problem = slepians.take(columns), SlepianProblem.of(slepians)
    fewest_vectors = max(max(columns) + 1, slepians.n_concentrated)
    task = f"Keeping {len(others.items):,} places for each of {len(points):,} nodes"
    # The moves, their stacked copy, and two products of the same size.
    require_memory(4 * points.nbytes * len(others.items), task, "Use fewer resamples.")

    def moves_in(graph: Graph) -> Floats:
        return aligned(problem.solve(graph), points, fewest_vectors) - points

    found, run_summary = others.map(moves_in)
    moves = np.stack(found, axis=1)  # by node, then graph, then axis
    moments = moves.mT @ moves / len(found)
    squared_mahalanobis = (moves @ np.linalg.pinv(moments, hermitian=True) * moves).sum(axis=2)
    scales = np.quantile(squared_mahalanobis, COVERAGE, axis=1, method=QUANTILE_METHOD)
    squared_radii = np.square(points).sum(axis=1)
    selection_mean = slepians.weights @ squared_radii / (slepians.weights.sum() or 1)
    spread = np.sqrt(np.trace(moments, axis1=1, axis2=2) / (selection_mean or squared_radii.mean()))
    regions = moments * scales[:, None, None]
    return ViewStability(run_summary, slepians, (axes[0], axes[1]), points, regions, spread)
