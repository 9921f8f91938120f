"""The seven figures of the paper, reached with the mouse from `sw.explore(graph)` alone."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.explorer_view import ExplorerView, differ


def opened(notebook, data_set):
    cell = f"import slepwidget as sw\nsw.explore(sw.datasets.{data_set}())"
    return ExplorerView(notebook.open([cell]).run(0)).ready()


def turn_knob(view, bandwidth):
    view.page.mouse.click(*view.knob_at(bandwidth))
    view.says(f"W = {bandwidth} ")


def mapped_share(view):
    """How much of the concentration map is blue, once it has filled in."""
    canvas = view.root.locator(".sw-track canvas")
    for _ in range(100):
        pixels = view.picture(canvas).astype(int)
        if share := np.mean(pixels[..., 2] - pixels[..., 0] > 40):
            return share
    return 0


def test_the_swiss_roll(notebook):
    view = opened(notebook, "swiss_roll")
    view.picker("Operator").select_option("normalized")
    expect(view.picker("First axis")).to_have_value("s2")

    # Figure 1 A: eigenvectors on the roll.
    view.picker("Colour").select_option("u2")
    expect(view.legend).to_contain_text("u₂")
    eigenvector = view.picture(view.network)

    # Figures 1 B to D and 4: the patch's Slepian vectors, their combined view and the map.
    view.picker("Colour").select_option("patch")
    view.press("True")
    view.says("concentrated")
    turn_knob(view, 44)
    view.says("8 concentrated (μ > ½) · Shannon number 7.")
    view.press("Colour by s1")
    expect(view.legend).to_contain_text("s₁")
    expect(view.picker("Second axis")).to_have_value("s3")
    first = view.picture(view.network)
    assert differ(eigenvector, first)
    assert mapped_share(view) > 0.1
    turn_knob(view, 130)
    assert differ(first, view.picture(view.network))


def test_the_airports(notebook, airports):
    view = opened(notebook, "airports")
    # Figures 2 A and B.
    assert {"ATL", "BCN", "XIY"} <= view.named_in_slepian_view()

    # Figure 5.
    view.picker("First axis").select_option("u3")
    view.picker("Second axis").select_option("u4")
    view.picture(view.slepian)
    assert {"u₃", "u₄"} <= view.named_in_slepian_view()
    view.press("Default")

    # Figures 2 C and D, and 6 A.
    view.picker("Colour").select_option("continent")
    view.press("Europe")
    view.says("663 of 3,281 nodes · W = 19 ")
    view.press("Plane")
    turn_knob(view, 80)
    by_continent = view.picture(view.network)
    view.picker("Colour").select_option("angle")
    assert differ(by_continent, view.picture(view.network))
    assert {"OSL", "PMI", "CTA"} <= view.named_in_slepian_view()
    assert mapped_share(view) > 0.1

    # Figures 2 E and F, 6 B and 7.
    view.picker("Colour").select_option("continent")
    view.press("Africa")
    view.has_selected(288)
    for bandwidth, names in [(20, {"CDG", "BRU"}), (80, {"ABJ", "NBO", "JNB"})]:
        turn_knob(view, bandwidth)
        view.picture(view.slepian)
        assert names <= view.named_in_slepian_view()

    # Figures 3 and 6 C.
    view.search("istanbul")
    view.has_selected(1)
    turn_knob(view, 30)
    view.says("μ₁ = 0.185")
    view.picture(view.slepian)
    assert {"IST", "SAW"} <= view.named_in_slepian_view()
