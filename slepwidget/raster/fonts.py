"""Finds an installed font for the letters that matplotlib's own lacks, such as 東京."""

from functools import cache, lru_cache

from matplotlib import font_manager, ft2font

DEFAULT_FAMILY = "DejaVu Sans"


def families_for(text: str) -> list[str]:
    """Font families that between them hold the text's letters, as far as any does."""
    found = (_family_with(letter) for letter in text if not letter.isascii())
    return list(dict.fromkeys([DEFAULT_FAMILY, *filter(None, found)]))


def font_file(family: str) -> str:
    return font_manager.findfont(font_manager.FontProperties(family=[family]))


@lru_cache(maxsize=10_000)
def _family_with(letter: str) -> str | None:
    return next((name for name in _families() if ord(letter) in _letters(name)), None)


@cache
def _families() -> list[str]:
    """The families with a regular face: matplotlib's own, then the sans-serif, then the rest."""
    names = {
        entry.name
        for entry in font_manager.fontManager.ttflist
        # The font Last Resort has only placeholders, and emoji fonts have only bitmaps.
        if entry.style == "normal" and entry.weight == 400
        if not any(word in entry.name for word in ("Last Resort", "LastResort", "Color Emoji"))
    }
    return sorted(names, key=lambda name: (name != DEFAULT_FAMILY, "Sans" not in name, name))


@cache
def _letters(family: str) -> frozenset[int]:
    try:
        return frozenset(ft2font.FT2Font(font_file(family)).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()
