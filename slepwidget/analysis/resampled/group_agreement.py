"""How often each node stays with its community."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slepwidget.analysis.resampled.other_graphs import OtherGraphs
from slepwidget.analysis.resampled.result import Stability
from slepwidget.arrays import Floats, Ints
from slepwidget.community import Partition, leiden

_METHOD_NAMES = {
    "bisect": "spectral bisection",
    "fuzzy_cmeans": "fuzzy c-means",
    "kmeans": "k-means",
    "leiden": "the Leiden algorithm",
    "spectral": "spectral clustering",
    "walktrap": "WalkTrap",
    "within": "the branches of the selection",
}


@dataclass(frozen=True, eq=False, repr=False)
class GroupStability(Stability):
    """How the groups of `partition` vary over the resamples.

    Attributes:
        exact: The share of the graphs that gave exactly the same groups.
    """

    partition: Partition
    exact: float
    _shares: Floats

    @property
    def by_node(self) -> pd.Series:
        """The share of the graphs in which each node stayed with its community."""
        return pd.Series(self._shares, self.partition.labels.index, name="stability", copy=True)

    def to_frame(self) -> pd.DataFrame:
        """By node label: its `stability`, from 0 to 1, and its `community`."""
        return self.by_node.to_frame().assign(community=self.partition.labels.to_numpy())

    def _methods_text(self, resamples: str) -> str:
        method = self.partition.method if self.partition.repeat else "leiden"
        shares = self.by_node
        lowest = "" if shares.min() == 1 else f" (lowest: {shares.idxmin()}, {shares.min():.0%})"
        return (
            f"Communities were found by {_METHOD_NAMES.get(method, method)} in each of {resamples},"
            f" and were exactly the same {self.partition.k:,} in {self.exact:.0%}. A node stayed "
            "with its community if its new group matched that with a Jaccard index above 0.5. "
            f"On average nodes stayed in {shares.mean():.0%}{lowest}."
        )


def overlaps(old: Ints, new: Ints) -> tuple[np.ndarray, bool]:
    """Which nodes stayed with their group, and whether the groups are all the same."""
    pairs = pd.factorize(old * (new.max() + 1) + new)[0]
    # For each node, the number of nodes in both its old and its new group, and in either.
    both = np.bincount(pairs)[pairs]
    either = np.bincount(old)[old] + np.bincount(new)[new] - both
    # A group can have a Jaccard index above ½ with only one other, so no matching is needed.
    return 2 * both > either, bool((both == either).all())


def group_stability(partition: Partition, others: OtherGraphs) -> GroupStability:
    old, method = partition.labels.to_numpy(), partition.repeat or leiden
    found, run_summary = others.map(lambda graph: overlaps(old, method(graph).labels.to_numpy()))
    stayed, is_same = zip(*found, strict=True)
    return GroupStability(run_summary, partition, float(np.mean(is_same)), np.mean(stayed, axis=0))
