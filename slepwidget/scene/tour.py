"""Checking the entries of a tour, and solving those that are given as dicts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from slepwidget.errors import InputError
from slepwidget.scene.lens import LENS_SETTINGS, NamedSelection
from slepwidget.scene.shared import KEPT_SETTINGS
from slepwidget.scene.view import checked_values
from slepwidget.wording import quote

if TYPE_CHECKING:
    from slepwidget.scene.scene import Scene

_TOUR_OPTIONS = ("caption", *LENS_SETTINGS[1:], *KEPT_SETTINGS)
_TOUR_FORM = (
    'The tour is a list of dicts such as {"name": "Africa", "selection": labels}, each '
    f"with any of {', '.join(_TOUR_OPTIONS)}."
)


def with_tour(scene: Scene, entries: object) -> Scene:
    if isinstance(entries, str | Mapping) or not isinstance(entries, Iterable):
        raise InputError(_TOUR_FORM)
    tour, colors = {}, frozenset[str]()
    for entry in entries:
        scene, named = _with_entry(scene, entry)
        if named.name in tour:
            raise InputError(f"Two selections are named {named.name!r}. Rename one.")
        tour[named.name] = named
        # Add it now, so that later entries keep its focused basis and its colour's column.
        scene = scene.with_view(tour=(*scene.view.tour, named))
        if isinstance(color := named.view.get("color"), str):
            colors |= {color}
            scene = replace(scene, table=scene.table.reserving(scene.table.reserved | colors))
    scene = replace(scene, table=scene.table.reserving(colors))
    return scene.with_view(tour=tuple(tour.values()))


def _with_entry(scene: Scene, entry: object) -> tuple[Scene, NamedSelection]:
    """The scene with the bases and columns that a tour's entry needs, and the checked entry."""
    if isinstance(entry, Mapping) and entry.keys() - _TOUR_OPTIONS == {"name", "selection"}:
        kept = {name: entry[name] for name in KEPT_SETTINGS if name in entry}
        lens = {name: entry[name] for name in LENS_SETTINGS if name in entry}
        at_entry = scene.checked({"bandwidth": None, "exact": False, **lens, **kept}).solved()
        # The entry's scene may have dropped the focus on screen. `solved` drops the spare ones.
        scene = replace(scene, bases=at_entry.bases, focused=(*at_entry.focused, *scene.focused))
        entry = NamedSelection(entry["name"], entry.get("caption", ""), at_entry.lens, kept)
    if not isinstance(entry, NamedSelection):
        raise InputError(f"{_TOUR_FORM} One was {quote(entry)}.")
    table, view = checked_values(scene.table, entry.view)
    if not scene.graph.layers:
        view = {name: view[name] for name in view if name not in ("layers", "against")}
    return replace(scene, table=table), replace(entry, view=view)
