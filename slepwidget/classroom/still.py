"""The lab as a small PNG, for notebooks that are read with no kernel."""

import textwrap
import warnings
from io import BytesIO

from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image

from slepwidget import plot
from slepwidget.classroom.results import METHODS, Results
from slepwidget.classroom.settings import LabSettings
from slepwidget.community import Partition
from slepwidget.plot.typography import text_style

_INCHES, _DPI = (9, 4.8), 100
_LETTERS_PER_LINE = 135
_STYLE = {"font.size": 8, "axes.titlelocation": "left", "axes.titleweight": "bold"}


def still_png(lab: LabSettings, results: Results, partition: Partition, texts: list[str]) -> bytes:
    """`texts` above the figures of the groups on screen."""
    file = BytesIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # The user asked for the live lab, where the browser has the fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        still_figure(lab, results, partition, texts).savefig(file, format="png")
    image, file = Image.open(file).convert("RGB"), BytesIO()
    # A palette makes the file a third of the size.
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "PNG")
    return file.getvalue()


def still_figure(
    lab: LabSettings, results: Results, partition: Partition, texts: list[str]
) -> Figure:
    figure = Figure(_INCHES, _DPI, layout="constrained")
    heading = "\n".join(textwrap.fill(text, _LETTERS_PER_LINE) for text in texts)
    figure.suptitle(heading, x=0.006, ha="left", **text_style(heading)).set_fontsize(9)
    fuzzy = partition.memberships is not None
    lower_middle = "Memberships" if fuzzy else "Scree"
    axes = figure.subplot_mosaic(
        [["Network", "Matrix", "tree"], ["Scree", lower_middle, "tree"]],
        height_ratios=[5, 2],
        width_ratios=[6, 5, 5],
    )
    for name, ax in axes.items():
        ax.set_title(name)

    plot.matrix(partition, axes["Matrix"])
    plot.scree(results.scree, axes["Scree"]).set_ylabel("Sum of squares")
    if fuzzy:
        plot.memberships(partition, axes["Memberships"]).set_xticks([])
    cut = results.partition("walktrap", partition.k, lab.m, lab.steps)
    plot.dendrogram(cut, axes["tree"]).set_title("WalkTrap's own groups")
    walking = lab.activity == "walk"
    chances = results.walk(lab.start).iloc[:, lab.time] if walking else None
    detail = "larger where the walker is likelier" if walking else METHODS[partition.method]
    axes["Network"].set_title(f"Network: {detail}")
    # The network is fitted to its axes, so it is drawn once the layout has sized them.
    axes["Network"].set(xticks=[], yticks=[])
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    plot.network(partition, axes["Network"], legend=False, size=chances)
    return figure
