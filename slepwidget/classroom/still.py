"""The lab as a small PNG, for notebooks that are read with no kernel."""

import textwrap
import warnings
from io import BytesIO

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from slepwidget import plot
from slepwidget.classroom.results import METHODS, Results
from slepwidget.classroom.settings import LabSettings
from slepwidget.community import Partition
from slepwidget.plot.typography import text_style

_INCHES, _DPI = (9, 4.7), 100
_LETTERS_PER_LINE = 135
_STYLE = {"font.size": 8}


def still_png(lab: LabSettings, results: Results, partition: Partition, texts: list[str]) -> bytes:
    """`texts` above the figures of the groups on screen."""
    heading = "\n".join(textwrap.fill(text, _LETTERS_PER_LINE) for text in texts)
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # The user asked for the live lab, where the browser has the fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(_INCHES, _DPI)
        figure.text(0.01, 0.98, heading, va="top", **text_style(heading)).set_fontsize(9)
        _draw_groups(figure, lab, results, partition)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    image, file = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3]), BytesIO()
    # A palette makes the file a third of the size.
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "PNG")
    return file.getvalue()


def _draw_groups(figure: Figure, lab: LabSettings, results: Results, partition: Partition) -> None:
    def axes(title: str, left: float, bottom: float, width: float, height: float) -> Axes:
        # The places are fixed, because an automatic layout would draw everything several times.
        figure.text(left, bottom + height + 0.04, title, size=9, weight="bold")
        return figure.add_axes((left, bottom, width, height))

    walking = lab.activity == "walk"
    chances = results.walk(lab.start).iloc[:, lab.time] if walking else None
    title = "Size: the walker's chance" if walking else METHODS[partition.method]
    plot.network(partition, axes(title, 0.01, 0.35, 0.34, 0.47), legend=False, size=chances)
    matrix = plot.matrix(partition, axes("Matrix", 0.39, 0.35, 0.245, 0.47))
    cut = results.partition("walktrap", partition.k, lab.m, lab.steps)
    tree = plot.dendrogram(cut, axes("WalkTrap's groups", 0.72, 0.09, 0.265, 0.73))
    without_names = [matrix.xaxis, matrix.yaxis, tree.yaxis]
    fuzzy = partition.memberships is not None
    scree = axes("", 0.075, 0.09, 0.25 if fuzzy else 0.56, 0.21)
    plot.scree(results.scree, scree).set_ylabel("Sum of squares")
    if fuzzy:
        bars = plot.memberships(partition, axes("", 0.39, 0.09, 0.245, 0.21))
        bars.set_yticks([0, 1])
        # The matrix above has the same order and numbers the groups, so no legend is needed.
        bars.legend([], [], frameon=False)
        without_names.append(bars.xaxis)
    for axis in without_names:
        axis.set_visible(False)
