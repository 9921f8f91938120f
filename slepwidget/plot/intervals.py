"""Charts with a row for each edge or node: its interval, or how often it stays in its group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from slepwidget.plot.charts import style_axes
from slepwidget.plot.typography import text_style
from slepwidget.render.coloring import category_colors
from slepwidget.render.picture_text import shortened
from slepwidget.scene.shared import LIGHT

_MOST_NAMED = 60
_LONGEST_NAME = 24
_ROW_INCHES = 0.135


def height_for(n_rows: int) -> float:
    return 0.6 + _ROW_INCHES * n_rows if n_rows <= _MOST_NAMED else 4.0


def draw_edges(ax: Axes, edges: pd.DataFrame, n_edges: int) -> None:
    edges = edges.sort_values("weight", ascending=False, kind="stable")
    rows, is_named = np.arange(len(edges)), len(edges) <= _MOST_NAMED
    colors = np.where(edges["weight"] < 0, LIGHT.negative, LIGHT.accent).tolist()
    width = 3.5 if is_named else 250 / len(edges)
    ax.axvline(0, color=LIGHT.muted, lw=0.6, zorder=1)
    ax.hlines(rows, edges["low"], edges["high"], colors, lw=width, alpha=0.35)
    ax.scatter(edges["weight"], rows, 12 if is_named else 2, colors, linewidths=0, zorder=3)
    pairs = zip(edges["source"], edges["target"], strict=True)
    names = [" – ".join(shortened(str(end), _LONGEST_NAME) for end in pair) for pair in pairs]
    shown = (
        "Edges" if len(edges) == n_edges else f"The {len(edges):,} strongest of {n_edges:,} edges"
    )
    _label(ax, names, "Weight, and the middle 95% of the resamples", shown)


def draw_groups(ax: Axes, nodes: pd.DataFrame, sizes: np.ndarray) -> None:
    nodes = nodes.sort_values(["community", "stability"], ascending=[True, False])
    palette = np.array(category_colors(sizes, LIGHT.categories, LIGHT.neutral))
    rows, colors = np.arange(len(nodes)), palette[nodes["community"] - 1].tolist()
    is_named = len(nodes) <= _MOST_NAMED
    if is_named:
        ax.hlines(rows, 0, nodes["stability"], colors, lw=1, alpha=0.45)
    ax.scatter(nodes["stability"], rows, 18 if is_named else 5, colors, linewidths=0, zorder=3)
    ax.set_xlim(0, 1.03)
    ax.set_xticks(np.linspace(0, 1, 5), ["0", "25%", "50%", "75%", "100%"])
    names = [shortened(str(label), _LONGEST_NAME) for label in nodes.index]
    _label(ax, names, "Resamples in which the node stays with its community", "Nodes, by community")


def _label(ax: Axes, names: Sequence[str], x_label: str, y_label: str) -> None:
    style_axes(ax, x_label, y_label)
    margin = max(0.7, 0.015 * len(names))
    ax.set(ylim=(len(names) - 1 + margin, -margin), yticks=[], axisbelow=True)
    if len(names) <= _MOST_NAMED:
        ax.set_yticks(range(len(names)), names, **text_style("".join(names)))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x", color=LIGHT.guide, lw=0.4)
