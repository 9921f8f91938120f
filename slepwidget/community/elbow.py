"""The sum of squares of k-means against k (the scree), and the k where it bends (the elbow)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slepwidget.build.measurements import ColumnNames
from slepwidget.build.missing_codes import Missing
from slepwidget.community.k_means import STARTS, best_assignment
from slepwidget.community.points import Points, PointsLike
from slepwidget.progress import progress, report_progress_to

_DEFAULT_K_RANGE = (4, 12)
# At an elbow, the last group lowers log(WSS) this many times as much as the next does. In a
# cloud with no groups the WSS falls as a power of k, and that ratio is at most log 2 / log 1.5.
_BEND = 2


@dataclass(frozen=True, repr=False)
class Scree:
    """The within-cluster sum of squares of k-means for k = 1, 2, …"""

    _sums: tuple[float, ...]

    @property
    def wss(self) -> pd.Series:
        """The sums, by k."""
        return pd.Series(self._sums, pd.RangeIndex(1, len(self._sums) + 1, name="k"), name="wss")

    @property
    def elbow(self) -> int | None:
        """The k at which the curve bends, or None if it has no bend.

        At a bend, the next group lowers log(WSS) by under half of what the last one did. Among
        several, it is the one farthest below the line from the first sum to the last.
        """
        sums = np.array(self._sums)
        below = (np.linspace(sums[0], sums[-1], len(sums)) - sums)[1:-1]
        with np.errstate(divide="ignore"):  # The last sum may be 0.
            drops = -np.diff(np.log(sums))
        bends = (drops[:-1] > _BEND * drops[1:]) & (below > 0)
        return int((below * bends).argmax()) + 2 if bends.any() else None

    def __repr__(self) -> str:
        elbow = "no elbow" if self.elbow is None else f"elbow at {self.elbow}"
        return f"<Scree for k = 1 to {len(self._sums)}: {elbow}>"


def scree(
    data: PointsLike,
    k_max: int | None = None,
    *,
    starts: int = STARTS,
    seed: int = 0,
    missing: Missing = None,
    measurements: ColumnNames = (),
) -> Scree:
    """Run `kmeans` for k = 1 to `k_max`, to see where more groups stop lowering the sum much.

    `k_max` defaults to a third of the points, kept between 4 and 12.

    >>> import slepwidget as sw
    >>> sw.community.scree(sw.datasets.depression())
    <Scree for k = 1 to 11: elbow at 4>
    """
    points = Points.of(data, missing, measurements)
    if k_max is None:
        k_max = min(int(np.clip(round(len(points) / 3), *_DEFAULT_K_RANGE)), points.n_distinct)
    k_max = points.check_k(k_max)
    sums: list[float] = []
    with (
        progress("Scree") as report,
        report_progress_to(lambda _, fraction: report((len(sums) + fraction) / k_max)),
    ):
        for k in range(1, k_max + 1):
            sums.append(points.wss(best_assignment(points, k, starts, seed)))
    return Scree(tuple(sums))
