"""Stability: how much a result changes when it is computed again on other graphs."""

from __future__ import annotations

from slepwidget.analysis.resampled.edge_intervals import EdgeStability, edge_stability
from slepwidget.analysis.resampled.group_agreement import GroupStability, group_stability
from slepwidget.analysis.resampled.other_graphs import Others, given_graphs, redrawn_graphs
from slepwidget.analysis.resampled.result import Stability
from slepwidget.analysis.resampled.view_spread import ViewStability, view_stability
from slepwidget.community import Partition
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph, GraphLike, as_graph
from slepwidget.scene import Scene, open_scene
from slepwidget.scene.frame import Axes
from slepwidget.scene.sources import HasScene
from slepwidget.spectral import Slepians
from slepwidget.tables.options import Negative

__all__ = ["EdgeStability", "GroupStability", "Stability", "ViewStability", "stability"]


def stability(
    result: HasScene | Slepians | Partition | GraphLike,
    resamples: Others | None = None,
    *,
    draws: int | None = None,
    seed: int = 0,
    counts: bool = False,
    negative: Negative | None = None,
    axes: Axes = None,
) -> Stability:
    """How a graph's edges, a partition's groups or a Slepian view vary over other graphs.

    Args:
        result: An explorer stands for the picture on screen, and Slepians for the one that an
            explorer of them opens on. A partition is found again by its own method, and groups
            from `from_labels` by Leiden.
        resamples: Graphs on the same nodes: those of `sw.build.bootstrap`, or a study's subjects
            as a list or a stack of matrices. Matrices without labels follow the graph's order.
            With none, the graph's own edges are redrawn.
        draws: How many times they are redrawn, 200 by default.
        seed: Decides those draws.
        counts: Whether a weight counts independent events, such as messages. Otherwise each edge
            is one observation.
        negative: How the resamples' negative weights are read, as in `sw.Graph`.
        axes: Other axes for the picture, as for an explorer.

    The result has `to_frame()` and `methods()`, `sw.plot.stability` draws it, and it can be an
    explorer's `color` or `size`.

    >>> import slepwidget as sw
    >>> groups = sw.community.leiden(sw.datasets.depression())
    >>> sw.analysis.stability(groups, draws=20, counts=True).to_frame().loc[1].tolist()
    [1.0, 1.0]
    """
    scene = None
    if isinstance(getattr(result, "scene", result), Scene | Slepians):
        scene = open_scene(result, {"axes": axes} if axes is not None else {}, place=False)
    elif axes is not None:
        raise InputError("Only an explorer or Slepians have axes.", Advice(axes=None))
    graph = scene.slepians.basis.graph if scene else _graph_behind(result)
    if resamples is None:
        # Under a Laplacian, each isolated node would use up one of the band's W eigenvectors.
        uses_lens = bool(scene) or (isinstance(result, Partition) and result.method == "within")
        others = redrawn_graphs(graph, draws, seed, counts, keep_edges=uses_lens)
    elif draws is not None or counts:
        raise InputError("draws= and counts= redraw the graph's own edges. Pass them or resamples.")
    else:
        others = given_graphs(graph, resamples, negative)
    if scene:
        return view_stability(scene, others)
    if isinstance(result, Partition):
        return group_stability(result, others)
    return edge_stability(graph, others)


def _graph_behind(result: Partition | GraphLike) -> Graph:
    if not isinstance(result, Partition):
        return as_graph(result)
    if result.graph is None:
        raise InputError(
            "That partition divides a table of points, and has no graph to resample. "
            "Find the groups in sw.build.neighbors(points)."
        )
    return result.whole or result.graph
