"""Rules that the lab and the figures of a partition share. Only Python has these rules."""

import numpy as np

from slepwidget.graph import Graph
from slepwidget.render.coloring import category_colors
from slepwidget.render.colors import rgb
from slepwidget.scene.shared import Theme

_MATRIX_CELLS = 500


def matrix_image(graph: Graph, groups: np.ndarray, theme: Theme) -> np.ndarray:
    """RGBA cells of the matrix sorted by `groups`, where 0 is no group.

    Opacity follows weight. On a large graph a cell covers several nodes and shows their heaviest
    edge.
    """
    n, cells = len(graph), min(len(graph), _MATRIX_CELLS)
    cell = np.empty(n, dtype=np.intp)
    cell[np.argsort(groups, kind="stable")] = np.arange(n) * cells // n
    image = np.zeros((cells, cells, 4), dtype=np.uint8)
    if graph.n_edges == 0:
        return image
    edges = graph.adjacency.tocoo()
    # Heavier edges are written later, so each cell keeps its heaviest.
    by_weight = np.argsort(edges.data, kind="stable")
    rows, columns, weights = edges.row[by_weight], edges.col[by_weight], edges.data[by_weight]
    palette = category_colors(np.bincount(groups)[1:], theme.categories, theme.neutral)
    channels = np.round([255 * rgb(color) for color in (theme.ink, *palette)])
    colors = channels[np.where(groups[rows] == groups[columns], groups[rows], 0)]
    colors[graph.attraction.data[by_weight] < 0] = np.round(255 * rgb(theme.negative))
    # A few very heavy edges must not make all the others faint.
    strength = np.minimum(weights / np.quantile(weights, 0.98), 1)
    faintest = 0.1 if n <= 150 else 0.45
    opacity = 255 * (faintest + (1 - faintest) * strength)
    image[cell[rows], cell[columns]] = np.column_stack([colors, opacity])
    return image


def group_count_ticks(fewest: int, most: int) -> list[int]:
    """Ticks for a logarithmic axis of numbers of groups."""
    ticks, factor = [fewest], 2 if most / fewest < 100 else 4
    while ticks[-1] * factor <= most:
        ticks.append(ticks[-1] * factor)
    return ticks
