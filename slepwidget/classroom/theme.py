"""Colours as CSS variables, so that the browser follows the notebook's theme by itself."""

from functools import cache
from importlib.resources import files

from slepwidget.plot import theme as print_theme
from slepwidget.scene import shared

INK, MUTED, PAPER, RULE = (f"var(--lab-{name})" for name in ("ink", "muted", "paper", "rule"))
LIGHT, DARK = list(shared.LIGHT.categories), list(shared.DARK.categories)
_DARK_PAGE = ':is([data-jp-theme-light="false"], .vscode-dark, .theme-dark, [theme="dark"])'


def colour(group: int) -> str:
    """A group's colour; 0 is no group."""
    return f"var(--lab-group-{(group - 1) % len(LIGHT)})" if group else MUTED


def colour_on(group: int) -> str:
    """The colour of text on a group's colour."""
    return f"var(--lab-on-{(group - 1) % len(LIGHT)})"


@cache
def on_paper(variable: str) -> str:
    """What one of these colours is on a white page."""
    values = {
        INK: print_theme.INK,
        MUTED: print_theme.MUTED,
        PAPER: print_theme.PAPER,
        RULE: print_theme.COAST,
    }
    for group, fill in enumerate(LIGHT, 1):
        values |= {colour(group): fill, colour_on(group): _legible_on(fill)}
    return values[variable]


def style_sheet() -> str:
    rules = (files(__package__) / "lab.css").read_text(encoding="utf-8")
    rules += f".sw-lab {{ {_variables(LIGHT)} }} .dark-page .sw-lab {{ {_variables(DARK)} }}"
    return f"<style>{rules.replace('.dark-page', _DARK_PAGE)}</style>"


def _variables(palette: list[str]) -> str:
    return " ".join(
        f"--lab-group-{number}: {fill}; --lab-on-{number}: {_legible_on(fill)};"
        for number, fill in enumerate(palette)
    )


def _legible_on(fill: str) -> str:
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(fill[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#ffffff"
