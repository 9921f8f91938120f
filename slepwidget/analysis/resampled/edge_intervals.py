"""An interval for each edge's weight."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.analysis.resampled.other_graphs import OtherGraphs, signed
from slepwidget.analysis.resampled.result import COVERAGE, QUANTILE_METHOD, Stability
from slepwidget.arrays import Floats
from slepwidget.graph import Graph
from slepwidget.memory import require_memory
from slepwidget.spectral.operators import require_edges


@dataclass(frozen=True, eq=False, repr=False)
class EdgeStability(Stability):
    """How each edge of `graph` varies over the resamples. Weights keep their signs."""

    graph: Graph
    _edges: sparse.coo_array
    _low: Floats
    _high: Floats
    _presence: Floats
    _redraws_edges: bool

    def to_frame(self) -> pd.DataFrame:
        """The edges, strongest first.

        `low` and `high` bound the middle 95% of its weights, with 0 where it is absent, and
        `presence` is the share of the graphs that have it.
        """
        labels, edges = self.graph.labels, self._edges
        table = pd.DataFrame(
            {
                "source": labels[edges.row].to_flat_index(),
                "target": labels[edges.col].to_flat_index(),
                "weight": edges.data,
                "low": self._low,
                "high": self._high,
                "presence": self._presence,
            }
        )
        return table.sort_values("weight", key=lambda w: -w.abs(), kind="stable", ignore_index=True)

    @property
    def by_node(self) -> pd.Series:
        """The weighted mean `presence` of each node's edges."""
        ends, labels = np.concatenate(self._edges.coords), self.graph.labels
        sums = np.bincount(ends, np.tile(np.abs(self._edges.data) * self._presence, 2), len(labels))
        return (pd.Series(sums, labels, name="edge presence") / self.graph.degrees).clip(upper=1)

    def _methods_text(self, resamples: str) -> str:
        n_nonzero = np.count_nonzero((self._low > 0) | (self._high < 0))
        text = (
            f"Each edge's interval is the middle {COVERAGE:.0%} of its weights in {resamples}. It "
            f"excluded zero for {n_nonzero:,} of the {len(self._low):,} edges, and its median "
            f"width was {np.median(self._high - self._low):.2g}."
        )
        if self._redraws_edges:
            text += " Each edge was one observation, so the intervals cannot tell edges apart."
        return text


def edge_stability(graph: Graph, others: OtherGraphs) -> EdgeStability:
    require_edges(graph)
    edges = sparse.triu(signed(graph), format="coo")
    task = f"Keeping {len(others.items):,} weights for each of {edges.nnz:,} edges"
    # The float64 weights, and their stacked copy.
    require_memory(2 * 8 * edges.nnz * len(others.items), task, "Use fewer resamples.")
    found, run_summary = others.map_weights(lambda other: other[edges.coords])
    weights = np.array(found)
    presence = (weights != 0).mean(axis=0)
    tails = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
    low, high = np.quantile(weights, tails, axis=0, method=QUANTILE_METHOD, overwrite_input=True)
    return EdgeStability(run_summary, graph, edges, low, high, presence, others.redraws_edges)
