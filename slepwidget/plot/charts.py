"""The concentrations as bars, and as a map over all bandwidths."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from slepwidget.plot.typography import (
    FONT_POINTS,
    size_in_pixels,
    text_style,
    text_width,
)
from slepwidget.render.bars import leading_count, slot_count
from slepwidget.render.colors import gradient
from slepwidget.render.picture_text import shannon_text
from slepwidget.scene import Scene
from slepwidget.scene.shared import BARS, EDGES, LABELS, LIGHT
from slepwidget.spectral.bandwidth import last_positive
from slepwidget.spectral.concentration import concentration_map
from slepwidget.spectral.criteria import CONCENTRATED

_CHANCE = "95% of random selections"
_MOST_COLUMNS = 2000
_DASHED = {"color": LIGHT.ink, "lw": 0.8, "dashes": (EDGES["dash"], EDGES["gap"])}


def draw_bars(ax: Axes, scene: Scene) -> None:
    mu, shannon = scene.slepians.concentrations, scene.slepians.shannon_number
    slots = slot_count(leading_count(mu, shannon))
    shown = mu[:slots]
    colors = np.where(shown > CONCENTRATED, LIGHT.concentration[-1], LIGHT.neutral)
    if (
        scene.color_vector
        and scene.color_vector[0] == "s"
        and int(scene.color_vector[1:]) <= len(shown)
    ):
        colors[int(scene.color_vector[1:]) - 1] = LIGHT.ink
    ranks, band = np.arange(1, len(shown) + 1), scene.chance
    ax.axhline(0.5, color=LIGHT.guide, lw=0.6, zorder=0)
    ax.bar(ranks, shown, 0.5 if band else 0.78, color=colors.tolist(), lw=0, zorder=2)
    # Bar k is centred on k, so the first K bars end at K + ½.
    handles: list[Artist] = [ax.axvline(shannon + 0.5, label=shannon_text(shannon))]
    handles[0].set(**_DASHED)
    if band:
        low, high, borders = band.low[:slots], band.high[:slots], np.append(0, ranks) + 0.5
        handles.append(ax.stairs(high, borders, baseline=low, label=_CHANCE, fill=True))
        handles[-1].set(fc=LIGHT.chance, alpha=BARS["chance_opacity"], lw=0)
    ax.set(xlim=(0.3, slots + 0.7), ylim=(0, 1))
    ax.set_yticks([0, 0.5, 1], ["0", "½", "1"])
    style_axes(ax, "Slepian vector k", "Concentration μ")
    _ticks_from_one(ax.xaxis, len(shown), size_in_pixels(ax)[0] / 40)
    _legend_beneath(ax, handles)


def draw_map(ax: Axes, scene: Scene, up_to: int | None) -> None:
    weights = scene.lens.weights
    cuts = concentration_map(scene.basis, weights, up_to)
    widest, share = int(cuts.columns[-1]), weights.mean()
    # A focused basis has a column for each of its cuts, which serves the bandwidths below it.
    drawn = np.linspace(1, widest, widest if scene.basis.exact else min(widest, _MOST_COLUMNS))
    table = cuts.to_numpy()[:, cuts.columns.searchsorted(drawn.round())]
    rows = min(len(table), leading_count(table[:, -1], widest * share))
    image = ax.imshow(
        table[:rows],
        cmap=ListedColormap(gradient(LIGHT.concentration)),
        vmin=0,
        vmax=1,
        origin="lower",
        extent=(0.5, widest + 0.5, 0.5, rows + 0.5),
        aspect="auto",
        interpolation="nearest",
    )
    ends = np.array([0, widest + 0.5])
    handles: list[Artist] = [*ax.plot(ends, ends * share + 0.5, label="Shannon number")]
    handles[0].set(**_DASHED)
    if (bandwidth := scene.lens.bandwidth) <= widest:
        handles.append(
            ax.axvline(bandwidth, color=LIGHT.ink, lw=1, label=scene.lens.bandwidth_text)
        )
    basis = scene.basis.covering(widest)
    if basis.operator == "modularity" and (positive := last_positive(basis)) < widest:
        handles.append(ax.axvspan(positive + 0.5, widest + 0.5, label="eigenvalues ≤ 0"))
        handles[-1].set(fill=False, ec=LIGHT.guide, lw=0, hatch="///")
    ax.set(xlim=(0.5, widest + 0.5), ylim=(0.5, rows + 0.5))
    style_axes(ax, "Bandwidth W", "Slepian vector k")
    _ticks_from_one(ax.xaxis, widest, size_in_pixels(ax)[0] / 50)
    _ticks_from_one(ax.yaxis, rows, size_in_pixels(ax)[1] / 30)
    _legend_beneath(ax, handles)

    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.02, 0, 0.025, 1)))
    bar.set_ticks([0, 0.5, 1], labels=["0", "½", "1"])
    bar.ax.spines[:].set_visible(False)
    bar.ax.tick_params(length=0, pad=2, labelsize=FONT_POINTS, colors=LIGHT.muted)
    bar.ax.set_title("μ", pad=4, **text_style("μ"))


def style_axes(ax: Axes, x_label: str, y_label: str) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set(color=LIGHT.muted, linewidth=0.6)
    ax.tick_params(length=2.5, width=0.6, pad=2, labelsize=FONT_POINTS, colors=LIGHT.muted)
    ax.grid(False)
    ax.set_xlabel(x_label, labelpad=3, **text_style(x_label))
    ax.set_ylabel(y_label, labelpad=3, **text_style(y_label))


def _ticks_from_one(axis: Axis, last: int, most: float) -> None:
    locator = MaxNLocator(max(2, int(most)), steps=[1, 2, 5, 10], integer=True)
    ticks = locator.tick_values(0, last)
    axis.set_ticks([1, *(tick for tick in ticks if max(1, 0.06 * last) < tick <= last)])


def _legend_beneath(ax: Axes, handles: list[Artist]) -> None:
    """The legend goes beneath the chart, where it covers neither the data nor a title."""
    handle_width = 3 * LABELS["font_size"]
    needed = sum(text_width(str(handle.get_label())) + handle_width for handle in handles)
    beneath = ScaledTranslation(0, -25 / 72, ax.figure.dpi_scale_trans)
    ax.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + beneath,
        ncols=len(handles) if needed < size_in_pixels(ax)[0] + handle_width else 1,
        frameon=False,
        fontsize=FONT_POINTS,
        labelcolor=LIGHT.muted,
        borderpad=0,
        borderaxespad=0.2,
        handlelength=1.6,
        handletextpad=0.5,
        columnspacing=1.2,
    )
