"""Colours as CSS variables, so that the browser follows the host's theme by itself."""

from functools import cache
from importlib.resources import files

import numpy as np

from slepwidget.classroom.results import membership_matrix
from slepwidget.community import Partition
from slepwidget.render.coloring import category_colors
from slepwidget.scene.shared import DARK, LIGHT, Theme

INK, MUTED, PAPER, RULE = (f"var(--lab-{name})" for name in ("ink", "muted", "paper", "rule"))


def group_variables(partition: Partition, role: str = "fill") -> list[str]:
    """Each group's colour, as in the explorer. The role "text" gives a colour for text on it."""
    sizes = np.bincount(partition.labels - 1, minlength=membership_matrix(partition).shape[1])
    palette = [f"var(--lab-{role}-{slot})" for slot in range(len(LIGHT.categories))]
    return category_colors(sizes, palette, f"var(--lab-{role}-other)")


def style_sheet() -> str:
    rules = (files(__package__) / "lab.css").read_text(encoding="utf-8")
    for selector, theme in ((".sw-lab", LIGHT), (".sw-lab[data-theme=dark]", DARK)):
        variables = " ".join(f"--lab-{name}: {color};" for name, color in _colors(theme).items())
        rules += f"{selector} {{ {variables} }}"
    return f"<style>{rules}</style>"


@cache
def light_color(variable: str) -> str:
    """What one of these CSS variables stands for on a light page."""
    return _colors(LIGHT)[variable.removeprefix("var(--lab-").removesuffix(")")]


def _colors(theme: Theme) -> dict[str, str]:
    colors = {name: getattr(theme, name) for name in ("paper", "ink", "muted", "accent")}
    colors["rule"] = theme.coast
    for slot, fill in [*enumerate(theme.categories), ("other", theme.neutral)]:
        colors |= {f"fill-{slot}": fill, f"text-{slot}": _legible_on(fill)}
    return colors


def _legible_on(fill: str) -> str:
    """Black or white, whichever has more contrast with the fill's luminance."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(fill[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#ffffff"
