"""The concentrations as bars, and as a map over all bandwidths."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from slepwidget.errors import Advice, InputError
from slepwidget.plot.styling import (
    FONT_POINTS,
    new_axes,
    printed_width,
    size_in_pixels,
    style_axes,
    text_style,
)
from slepwidget.render.bars import leading_count, slot_count
from slepwidget.render.colors import gradient
from slepwidget.render.picture_text import shannon_text
from slepwidget.scene import Scene, SceneSource, open_scene
from slepwidget.scene.shared import BARS, EDGES, LABELS, LIGHT
from slepwidget.spectral import OPERATORS
from slepwidget.spectral.bandwidth import last_positive
from slepwidget.spectral.concentration import concentration_table
from slepwidget.spectral.criteria import CONCENTRATED

_CHANCE_LABEL = "95% of random selections"
_MOST_COLUMNS = 2000
_DASHED = {"color": LIGHT.ink, "lw": 0.8, "dashes": (EDGES["dash"], EDGES["gap"])}


def concentrations(source: SceneSource, ax: Axes | None = None, **settings: object) -> Axes:
    """The leading μ as bars, with the Shannon number. `chance=` toggles the chance band.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9))
    >>> ax = sw.plot.concentrations(slepians, chance=True)
    """
    scene = _scene_with_selection(source, settings)
    return draw_bars(ax or new_axes((4.4, 2.7)), scene)


def concentration_map(
    source: SceneSource, ax: Axes | None = None, *, up_to: int | None = None, **settings: object
) -> Axes:
    """μ by rank k and bandwidth W, with the Shannon line (Figs. 4 A and 6 of Van De Ville 2016).

    It reaches the bandwidth `up_to`, or else the end of the basis.

    >>> import slepwidget as sw
    >>> slepians = sw.eigenbasis(sw.datasets.depression()).slepians(range(1, 9))
    >>> ax = sw.plot.concentration_map(slepians, up_to=20)
    """
    scene = _scene_with_selection(source, settings)
    return draw_map(ax or new_axes((4.6, 3.1)), scene, up_to)


def _scene_with_selection(source: SceneSource, settings: dict[str, object]) -> Scene:
    scene = open_scene(source, settings, place=False)
    if not scene.lens.weights.any():
        raise InputError(
            "Nothing is selected, so every concentration is 0.",
            Advice("or another selection", selection=scene.graph.labels[:2].tolist()),
        )
    return scene


def draw_bars(ax: Axes, scene: Scene) -> Axes:
    mu, shannon = scene.frame.concentrations, scene.frame.shannon_number
    slots = slot_count(leading_count(mu, shannon))
    shown = mu[:slots]
    colors = np.where(shown > CONCENTRATED, LIGHT.concentration[-1], LIGHT.neutral)
    ranks, band = np.arange(1, len(shown) + 1), scene.chance
    # The bar of the vector that colours the nodes is black.
    colors[[f"s{rank}" == scene.color_vector for rank in ranks]] = LIGHT.ink
    ax.axhline(0.5, color=LIGHT.guide, lw=0.6, zorder=0)
    ax.bar(ranks, shown, 0.5 if band else 0.78, color=colors.tolist(), lw=0, zorder=2)
    # Bar k is centred on k, so the first K bars end at K + ½.
    handles: list[Artist] = [ax.axvline(shannon + 0.5, label=shannon_text(shannon))]
    handles[0].set(**_DASHED)
    if band:
        borders = np.append(0, ranks) + 0.5
        area = ax.stairs(band.high[:slots], borders, baseline=band.low[:slots], fill=True)
        area.set(fc=LIGHT.chance, alpha=BARS["chance_opacity"], lw=0, label=_CHANCE_LABEL)
        handles.append(area)
    ax.set(xlim=(0.3, slots + 0.7), ylim=(0, 1))
    ax.set_yticks([0, 0.5, 1], ["0", "½", "1"])
    style_axes(ax, "Slepian vector k", "Concentration μ")
    _ticks_from_one(ax.xaxis, len(shown), size_in_pixels(ax)[0] / 40)
    _legend_beneath(ax, handles)
    return ax


def draw_map(ax: Axes, scene: Scene, up_to: int | None = None) -> Axes:
    lens = scene.lens
    sweep = concentration_table(scene.basis, lens.weights, up_to)
    widest, share = int(sweep.columns[-1]), lens.weights.mean()
    # A focused basis has columns only at its cuts, so each bandwidth shows the next cut up.
    drawn = np.linspace(1, widest, widest if scene.basis.exact else min(widest, _MOST_COLUMNS))
    table = sweep.to_numpy()[:, sweep.columns.searchsorted(drawn.round())]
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
    if lens.bandwidth <= widest:
        handles.append(ax.axvline(lens.bandwidth, color=LIGHT.ink, lw=1, label=lens.bandwidth_text))
    basis = scene.basis.covering(widest)
    if OPERATORS[basis.operator].largest_first and (positive := last_positive(basis)) < widest:
        area = ax.axvspan(positive + 0.5, widest + 0.5, label="eigenvalues ≤ 0")
        area.set(fill=False, ec=LIGHT.guide, lw=0, hatch="///")
        handles.append(area)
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
    return ax


def _ticks_from_one(axis: Axis, last: int, most: float) -> None:
    """A tick at 1, and up to `most` at round numbers that are not too close to it."""
    locator = MaxNLocator(max(2, int(most)), steps=[1, 2, 5, 10], integer=True)
    ticks = locator.tick_values(0, last)
    axis.set_ticks([1, *(tick for tick in ticks if max(1, 0.06 * last) < tick <= last)])


def _legend_beneath(ax: Axes, handles: list[Artist]) -> None:
    """The legend goes beneath the chart, where it covers neither the data nor a title."""
    handle_width = 3 * LABELS["font_size"]
    needed = sum(printed_width(str(handle.get_label())) + handle_width for handle in handles)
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
