"""Colours as CSS variables, so that the browser follows the notebook's theme by itself."""

from functools import cache
from importlib.resources import files

import numpy as np

from slepwidget.render.coloring import category_colors
from slepwidget.scene.shared import DARK, LIGHT, Theme

INK, MUTED, PAPER, RULE = (f"var(--lab-{name})" for name in ("ink", "muted", "paper", "rule"))
_DARK_PAGE = ':is([data-jp-theme-light="false"], .vscode-dark, .theme-dark, [theme="dark"])'


def group_colors(groups: np.ndarray, count: int = 0, role: str = "fill") -> np.ndarray:
    """The colour for each group number, where 0 is no group. The role "text" is for text on it.

    `count` allows for fuzzy groups that are no node's first choice.
    """
    sizes = np.bincount(groups, minlength=count + 1)[1:]
    palette = [f"var(--lab-{role}-{slot})" for slot in range(len(LIGHT.categories))]
    colors = category_colors(sizes, palette, f"var(--lab-{role}-other)")
    return np.array([MUTED, *colors])


def style_sheet() -> str:
    rules = (files(__package__) / "lab.css").read_text(encoding="utf-8")
    rules += f".sw-lab {{ {_variables(LIGHT)} }} .dark-page .sw-lab {{ {_variables(DARK)} }}"
    return f"<style>{rules.replace('.dark-page', _DARK_PAGE)}</style>"


@cache
def light_color(variable: str) -> str:
    """What one of these CSS variables stands for on a light page."""
    return _colors(LIGHT)[variable.removeprefix("var(--lab-").removesuffix(")")]


def _variables(theme: Theme) -> str:
    return " ".join(f"--lab-{name}: {color};" for name, color in _colors(theme).items())


def _colors(theme: Theme) -> dict[str, str]:
    colors = {"ink": theme.ink, "muted": theme.muted, "accent": theme.accent, "rule": theme.coast}
    for slot, fill in [*enumerate(theme.categories), ("other", theme.neutral)]:
        colors |= {f"fill-{slot}": fill, f"text-{slot}": _legible_on(fill)}
    return colors


def _legible_on(fill: str) -> str:
    """Black or white, whichever has more contrast with the fill's luminance."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(fill[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#ffffff"
