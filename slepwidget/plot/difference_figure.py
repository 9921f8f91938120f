"""The figure of a test of two groups."""

from matplotlib.axes import Axes

from slepwidget.analysis import Difference
from slepwidget.analysis.resampled.group_difference import LEVEL
from slepwidget.checks import whole_number
from slepwidget.errors import InputError
from slepwidget.plot.stability_figures import axes_with_rows, edge_names
from slepwidget.plot.styling import text_style
from slepwidget.render.picture_text import shortened
from slepwidget.scene.shared import LIGHT

# As many as `axes_with_rows` names.
_MOST_EDGES = 60


def difference(result: Difference, ax: Axes | None = None, *, top: int = 20) -> Axes:
    """The edges that differ most between two groups, each with its corrected p.

    Args:
        result: A result of `sw.analysis.difference`. The title gives its overall p.
        ax: The axes to draw in. By default, those of a new figure.
        top: How many edges, up to 60. Those with a p of 0.05 or less are drawn in bold.

    >>> import numpy as np, slepwidget as sw
    >>> men, women = np.random.default_rng(0).normal(size=(2, 50, 5))
    >>> ax = sw.plot.difference(sw.analysis.difference(men, women, sw.build.correlation, draws=19))
    """
    if not isinstance(result, Difference):
        raise InputError(
            f"This draws a result of sw.analysis.difference, not {type(result).__name__}."
        )
    table = result.to_frame()
    edges = table.head(whole_number(top, "top", most=_MOST_EDGES))
    rows, differs = range(len(edges)), edges["p_value"] <= LEVEL
    shown = f"The {len(edges):,} of {len(table):,} edges that differ most"
    shown = shown if len(edges) < len(table) else "Edges"
    ax = axes_with_rows(ax, edge_names(edges), "Weight", shown, extra_inches=0.35)
    first, second = (edges[name] for name in result.names)
    colors = [LIGHT.ink if is_clear else LIGHT.guide for is_clear in differs]
    ax.axvline(0, color=LIGHT.muted, lw=0.6, zorder=1)
    ax.hlines(rows, first, second, colors, lw=1.6)
    # A ring and a dot, so that the groups can be told apart in grey too.
    ring = ax.scatter(first, rows, 16, "white", edgecolors=LIGHT.muted, linewidths=1, zorder=3)
    dot = ax.scatter(second, rows, 18, LIGHT.accent, linewidths=0, zorder=3)
    for row, p_value, is_clear in zip(rows, edges["p_value"], differs, strict=True):
        _write_beside(
            ax,
            row,
            f"{p_value:.{3 if p_value < 0.1 else 2}f}" if p_value >= 0.001 else "< 0.001",
            is_clear,
        )
    ax.annotate("p, corrected", (1, 1), (6, 4), "axes fraction", "offset points", **text_style(""))
    names = [shortened(name, 24) for name in result.names]
    legend = ax.legend(
        [ring, dot],
        ["", ""],
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=2,
        frameon=False,
        borderaxespad=0,
        handletextpad=0,
        columnspacing=0.8,
        prop=text_style("")["fontproperties"],
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **text_style(name))
    title = f"Overall p = {result.p_value:.2g}, from {result.n_used:,} random splits"
    ax.set_title(title, loc="left", pad=18, **text_style(title))
    return ax


def _write_beside(ax: Axes, row: int, text: str, is_bold: bool) -> None:
    style = text_style(text, LIGHT.ink if is_bold else LIGHT.muted)
    style["fontproperties"].set_weight("bold" if is_bold else "normal")
    ax.annotate(
        text,
        (1, row),
        (6, 0),
        ax.get_yaxis_transform(),
        "offset points",
        va="center_baseline",
        **style,
    )
