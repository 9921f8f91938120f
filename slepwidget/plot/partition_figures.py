"""Figures of a partition: its matrix, scree, memberships and merge tree."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from slepwidget.community import MergeTree, Partition, Scree
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.strengths import signs_fact
from slepwidget.plot.styling import new_axes
from slepwidget.raster.fonts import families_for
from slepwidget.render.coloring import category_colors
from slepwidget.render.groups import group_count_ticks, matrix_image
from slepwidget.scene.shared import LIGHT

_MOST_NAMED_NODES = 40
_LEGEND_ROWS = 12


def matrix(result: Partition | Graph, ax: Axes | None = None) -> Axes:
    """The adjacency matrix, sorted by group if `result` is a Partition.

    Darker cells are heavier edges. Edges inside a group take its colour, and the rest are grey.
    Edges that repel are red.

    >>> import slepwidget as sw
    >>> ax = sw.plot.matrix(sw.community.walktrap(sw.datasets.depression()))
    """
    graph = result.graph if isinstance(result, Partition) else result
    if not isinstance(graph, Graph):
        raise InputError("matrix draws a Graph, or a Partition of one.")
    groups = (
        result.labels.to_numpy() if isinstance(result, Partition) else np.zeros(len(graph), int)
    )
    ax, n = _axes(ax, (4.8, 4.8)), len(graph)
    image = matrix_image(graph, groups, LIGHT)
    ax.imshow(image, extent=(-0.5, n - 0.5, n - 0.5, -0.5), interpolation="none")
    names = graph.labels[np.argsort(groups, kind="stable")]
    _name_nodes(ax.xaxis, names)
    _name_nodes(ax.yaxis, names)
    if n > _MOST_NAMED_NODES // 2:
        ax.tick_params("x", labelrotation=90)
    if fact := signs_fact(graph):
        ax.set_xlabel(fact.capitalize() + ", and are red" * graph.repels, color=LIGHT.muted, size=8)
    ax.spines[:].set(visible=True, color=LIGHT.muted)
    if isinstance(result, Partition):
        sizes = result.sizes.to_numpy()
        for color, size, end in zip(category_colors(sizes), sizes, sizes.cumsum(), strict=True):
            corner = (end - size - 0.5,) * 2
            ax.add_patch(Rectangle(corner, size, size, fill=False, ec=color, lw=1.2))
        _name_groups(ax, result)
    return ax


def scree(result: Scree, ax: Axes | None = None) -> Axes:
    """The within-cluster sum of squares against k, with the elbow marked.

    >>> import slepwidget as sw
    >>> ax = sw.plot.scree(sw.community.scree(sw.datasets.depression(), 6))
    """
    if not isinstance(result, Scree):
        raise InputError("scree draws the result of sw.community.scree(graph).")
    ax, sums = _axes(ax, (5.2, 3.4)), result.wss
    ax.plot(sums.index, sums.to_numpy(), "o-", color=LIGHT.ink, ms=4, lw=1.4)
    if result.elbow is not None:
        _ring(ax, result.elbow, sums[result.elbow], f"elbow: k = {result.elbow}", (9, 9))
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    ax.set(xlabel="Number of groups k", ylabel="WSS", ylim=(0, None))
    return ax


def memberships(result: Partition, ax: Axes | None = None) -> Axes:
    """One stacked bar per node, of its fuzzy membership in each cluster, sorted by group.

    >>> import slepwidget as sw
    >>> ax = sw.plot.memberships(sw.community.fuzzy_cmeans(sw.datasets.depression(), 4))
    """
    if not isinstance(result, Partition) or result.memberships is None:
        raise InputError("memberships draws the result of sw.community.fuzzy_cmeans(graph, k).")
    ax, n = _axes(ax, (7.2, 2.8)), len(result)
    shares = result.memberships.iloc[np.argsort(result.labels.to_numpy(), kind="stable")]
    borders, below = np.arange(n + 1) - 0.5, np.zeros(n)
    # A cluster that is no node's first choice has no group, and its column comes last.
    sizes = np.bincount(result.labels, minlength=shares.shape[1] + 1)[1:]
    for color, (group, column) in zip(category_colors(sizes), shares.items(), strict=True):
        above = below + column.to_numpy()
        ax.stairs(above, borders, baseline=below, fill=True, fc=color, label=str(group))
        below = above
    if n <= 2 * _MOST_NAMED_NODES:
        ax.vlines(borders, 0, 1, color="white", lw=1)
    ax.set(xlim=(-0.5, n - 0.5), ylim=(0, 1), ylabel="Membership")
    _name_nodes(ax.xaxis, shares.index)
    if shares.shape[1] <= 2 * _LEGEND_ROWS:
        ax.legend(
            ncols=1 + (shares.shape[1] > _LEGEND_ROWS),
            title="Group",
            loc="center left",
            bbox_to_anchor=(1, 0.5),
            frameon=False,
            reverse=True,
        )
    return ax


def dendrogram(result: Partition | MergeTree, ax: Axes | None = None) -> Axes:
    """WalkTrap's merges, right to left, above the modularity of each level. A line marks the cut.

    >>> import slepwidget as sw
    >>> ax = sw.plot.dendrogram(sw.community.walktrap(sw.datasets.depression()))
    """
    if isinstance(result, MergeTree):
        result = result.cut(result.best)
    if not isinstance(result, Partition) or result.tree is None:
        raise InputError("dendrogram draws the result of sw.community.walktrap(graph).")
    ax, tree, n = _axes(ax, (6.0, 6.0)), result.tree, len(result)
    levels, places, branch_groups = tree.branches(result.labels.to_numpy())
    palette = [LIGHT.muted, *category_colors(result.sizes.to_numpy())]
    colors = [palette[group] for group in branch_groups]
    lines = list(np.stack([levels, places], axis=2))
    ax.add_collection(LineCollection(lines, colors=colors, lw=1.4 if n <= 150 else 0.6))
    # The lowest quarter of the axes is kept for the modularity curve.
    ax.set(xscale="log", xlim=(tree.fewest * 0.88, n + 0.5), ylim=(1.4 * n, -0.5 - 0.01 * n))
    _name_nodes(ax.yaxis, tree.graph.labels[tree.leaf_order()])
    ax.yaxis.tick_right()
    ax.yaxis.set_label_position("right")
    ax.xaxis.set_visible(False)
    ax.spines[:].set_visible(False)

    curve, scores = ax.inset_axes((0, 0, 1, 0.25), sharex=ax), tree.modularity
    curve.spines[["top", "right"]].set_visible(False)
    curve.plot(scores.index, scores.to_numpy(), color=LIGHT.ink, lw=1.4)
    label = f"k = {result.k:,}, Q = {scores[result.k]:.3f}"
    _ring(curve, result.k, scores[result.k], label, (9, 6))
    ticks = group_count_ticks(tree.fewest, n)
    curve.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    curve.minorticks_off()
    curve.margins(y=0.25)
    curve.set(xlabel="Number of groups k", ylabel="Modularity Q")
    for part in (ax, curve):
        part.axvline(result.k, color=LIGHT.muted, lw=0.9, ls="--", zorder=0)
    return ax


def _axes(ax: Axes | None, inches: tuple[float, float]) -> Axes:
    ax = ax or new_axes(inches, least_dpi=0)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _ring(ax: Axes, x: float, y: float, text: str, offset: tuple[int, int]) -> None:
    """Ring a point of a curve, and write the text `offset` points from it."""
    ax.plot(x, y, "o", ms=10, mfc="none", mec=LIGHT.ink, mew=1.3)
    ax.annotate(text, (x, y), offset, textcoords="offset points", color=LIGHT.ink)


def _name_nodes(axis: Axis, labels: pd.Index) -> None:
    if len(labels) > _MOST_NAMED_NODES:
        axis.set_ticks([])
        axis.set_label_text(f"{len(labels):,} nodes")
        return
    names = [str(label) for label in labels]
    vertical = axis is axis.axes.xaxis and max(map(len, names)) > 2
    font = {"size": 7, "family": families_for("".join(names)), "parse_math": False}
    axis.set_ticks(range(len(names)), names, minor=False, rotation=90 * vertical, **font)
    axis.set_tick_params(length=0)


def _name_groups(ax: Axes, partition: Partition) -> None:
    """Number the blocks that are wide enough, so that the figure can be read without colour."""
    sizes = partition.sizes
    middles = (sizes.cumsum() - sizes / 2 - 0.5)[sizes >= len(partition) / 25]
    top = ax.secondary_xaxis("top")
    top.set_xticks(middles.to_numpy(), [str(group) for group in middles.index], weight="bold")
    top.tick_params(length=0)
    top.spines[:].set_visible(False)
