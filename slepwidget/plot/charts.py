"""The concentrations as bars, and as a map over all bandwidths."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from slepwidget import analysis
from slepwidget.plot import theme
from slepwidget.plot.labels import FONT_SIZE
from slepwidget.plot.lettering import PIXEL, size_of, style, text_width
from slepwidget.plot.picture import leading_count
from slepwidget.scene import Scene
from slepwidget.spectral.bandwidth import positive_count
from slepwidget.spectral.concentration import concentration_map
from slepwidget.spectral.criteria import CONCENTRATED

_TEXT = FONT_SIZE * PIXEL
_CHANCE = "95% of random selections"
_DASHED: dict[str, Any] = {"color": theme.INK, "lw": 0.8, "dashes": (4, 3)}


def draw_bars(ax: Axes, scene: Scene) -> None:
    mu, shannon, weights = (
        scene.slepians.concentrations,
        scene.slepians.shannon_number,
        scene.lens.weights,
    )
    slots = max(12, leading_count(mu, shannon))
    shown = mu[:slots]
    colors = np.where(shown > CONCENTRATED, theme.CONCENTRATION[-1], theme.NEUTRAL)
    if scene.shade and scene.shade[0] == "s" and int(scene.shade[1:]) <= len(shown):
        colors[int(scene.shade[1:]) - 1] = theme.INK
    ranks, banded = np.arange(1, len(shown) + 1), scene.view.chance and np.ptp(weights) > 0
    ax.axhline(0.5, color=theme.GUIDE, lw=0.6, zorder=0)
    ax.bar(ranks, shown, 0.5 if banded else 0.78, color=colors.tolist(), lw=0, zorder=2)
    # K vectors fill the space up to K + ½.
    handles: list = [ax.axvline(shannon + 0.5, label=f"Shannon number {shannon:.1f}", **_DASHED)]
    if banded:
        band = analysis.chance(scene.slepians)
        low, high, borders = band.low[:slots], band.high[:slots], np.append(0, ranks) + 0.5
        amber: dict[str, Any] = {"fc": theme.CHANCE, "alpha": 0.4, "lw": 0, "fill": True}
        handles.append(ax.stairs(high, borders, baseline=low, label=_CHANCE, **amber))
    ax.set(xlim=(0.3, slots + 0.7), ylim=(0, 1))
    ax.set_yticks([0, 0.5, 1], ["0", "½", "1"])
    _finish(ax, "Slepian vector k", "Concentration μ")
    _count_from_one(ax.xaxis, len(shown), size_of(ax)[0] / 40)
    _key(ax, handles)


def draw_map(ax: Axes, scene: Scene, up_to: int | None) -> None:
    weights = scene.lens.weights
    table = concentration_map(scene.basis, weights, up_to).to_numpy()
    widest, share = len(table), weights.mean()
    rows = min(widest, leading_count(table[:, -1], widest * share))
    image = ax.imshow(
        table[:rows],
        cmap=ListedColormap(theme.ramp(theme.CONCENTRATION)),
        vmin=0,
        vmax=1,
        origin="lower",
        extent=(0.5, widest + 0.5, 0.5, rows + 0.5),
        aspect="auto",
        interpolation="nearest",
    )
    ends = np.array([0, widest + 0.5])
    handles: list = ax.plot(ends, ends * share + 0.5, label="Shannon number", **_DASHED)
    if (bandwidth := scene.lens.bandwidth) <= widest:
        handles.append(ax.axvline(bandwidth, color=theme.INK, lw=1, label=f"W = {bandwidth}"))
    basis = scene.basis.covering(widest)
    if basis.operator == "modularity" and (positive := positive_count(basis)) < widest:
        veil: dict[str, Any] = {"fill": False, "ec": theme.GUIDE, "lw": 0, "hatch": "///"}
        handles.append(ax.axvspan(positive + 0.5, widest + 0.5, label="eigenvalues ≤ 0", **veil))
    ax.set(xlim=(0.5, widest + 0.5), ylim=(0.5, rows + 0.5))
    _finish(ax, "Bandwidth W", "Slepian vector k")
    _count_from_one(ax.xaxis, widest, size_of(ax)[0] / 50)
    _count_from_one(ax.yaxis, rows, size_of(ax)[1] / 30)
    _key(ax, handles)

    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.02, 0, 0.025, 1)))
    bar.set_ticks([0, 0.5, 1], labels=["0", "½", "1"])
    bar.ax.spines[:].set_visible(False)
    bar.ax.tick_params(length=0, pad=2, labelsize=_TEXT, colors=theme.MUTED)
    bar.ax.set_title("μ", pad=4, **style("μ"))


def _finish(ax: Axes, across: str, up: str) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set(color=theme.MUTED, linewidth=0.6)
    ax.tick_params(length=2.5, width=0.6, pad=2, labelsize=_TEXT, colors=theme.MUTED)
    ax.grid(False)
    ax.set_xlabel(across, labelpad=3, **style(across))
    ax.set_ylabel(up, labelpad=3, **style(up))


def _count_from_one(axis: Axis, last: int, room: float) -> None:
    locator = MaxNLocator(max(2, int(room)), steps=[1, 2, 5, 10], integer=True)
    ticks = locator.tick_values(0, last)
    axis.set_ticks([1, *(tick for tick in ticks if max(1, 0.06 * last) < tick <= last)])


def _key(ax: Axes, handles: list) -> None:
    """Beneath the chart, clear of the data and of a title."""
    needed = sum(text_width(handle.get_label()) + 3 * FONT_SIZE for handle in handles)
    beneath = ScaledTranslation(0, -25 / 72, ax.figure.dpi_scale_trans)
    ax.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + beneath,
        ncols=len(handles) if needed < size_of(ax)[0] + 3 * FONT_SIZE else 1,
        frameon=False,
        fontsize=_TEXT,
        labelcolor=theme.MUTED,
        borderpad=0,
        borderaxespad=0.2,
        handlelength=1.6,
        handletextpad=0.5,
        columnspacing=1.2,
    )
