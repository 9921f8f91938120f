"""The data of a scene that goes into an exported page. Nothing else is written there."""

import hashlib
import json
import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from pandas.api.types import is_list_like

from slepwidget.checks import column_named
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.card import signs_in_force, sizes
from slepwidget.report.page_layers import PageLayers
from slepwidget.scene import Lens, NamedSelection, Scene, parts
from slepwidget.scene.positions import position_choices
from slepwidget.scene.wire import encode_settings, pack, view_settings
from slepwidget.spectral import Operator
from slepwidget.spectral.basis import Basis, cut_for
from slepwidget.wording import count, quote

# The longest text that a browser can hold is 512 MiB.
_MAX_CHARACTERS = 500_000_000
# Vectors that no lens of the page needs are added up to this many entries. That is the default
# basis of 6,000 nodes, and takes 1 MB in a sparse graph and up to 6 MB in a dense one.
_ENTRIES = 1_200_000
# The knob always goes this many vectors past the page's lenses, if the basis has them.
_SPARE_VECTORS = 20


@dataclass(frozen=True)
class PageData:
    """One explorer as a page holds it.

    Attributes:
        settings: The view's settings, as JSON.
        parts: The JSON of each part, under its hash. Explorers in one document share equal parts.
        contents: A list, shown in the page, of all the data that the file contains.
    """

    settings: str
    parts: dict[str, str]
    contents: dict[str, str]


def page_data(scene: Scene, columns: str | Iterable[str] = (), layers: object = None) -> PageData:
    """The graph, what the view and its tour use, and the extra `columns` and `layers`."""
    scene = scene if scene.is_solved else scene.solved()
    scene.require_vectors()
    included = _included_columns(scene, columns)
    tour = tuple(_without_private_color(named, scene, included) for named in scene.view.tour)
    scene = replace(scene, view=replace(scene.view, tour=tour))
    settings = encode_settings(view_settings(scene.view))
    held = PageLayers.of([scene, *scene.stops()], layers)
    scene = held.sum_scene()
    graph, table = scene.graph, scene.table
    scenes_shown = [scene, *scene.stops()]
    lenses = [shown.lens for shown in scenes_shown]
    operators = {lens.operator for lens in lenses}
    bases = {name: basis for name, basis in scene.bases_shown().items() if name in operators}
    # A named selection with no axes of its own inherits the previous view's, so every operator
    # needs the highest eigenvector that any of the scenes shows.
    highest_shown = max((k for shown in scenes_shown for k in shown.eigenvectors_shown), default=1)
    foci = [
        (focus, served)
        for focus in scene.focused
        if (served := [at for at in lenses if focus.serves(at.weights, at.operator)])
    ]
    focused = [
        parts.focus_part(focus, partial(_vectors_needed, lenses=served), in_page=True)
        for focus, served in foci
    ]
    taken = sum(rung.row_vectors.size for focus, _ in foci for rung in focus.rungs)
    basis_sizes = {
        name: _vectors_needed(
            basis, [at for at in lenses if at.operator == name], highest_shown, _ENTRIES - taken
        )
        for name, basis in bases.items()
    }
    # The μ and the branches rest on the selected rows alone, unless those are most of the rows.
    coarse = ~np.any([lens.weights for lens in lenses], axis=0)
    coarse &= coarse.mean() >= 0.5
    span = scene.bases.get(scene.lens.operator)
    all_parts = [
        parts.frame_part(held.opening_frame()),
        *(parts.column_part(table, name) for name in included),
        parts.positions_part(scene.positions),
        parts.graph_part(graph, public_summary(graph)),
        parts.edges_part(graph),
        parts.catalog_part(table, included, position_choices(table.data[included])),
        *(
            parts.basis_part(bases[name], size, in_page=True, coarse=coarse)
            for name, size in basis_sizes.items()
        ),
        *([parts.bandwidths_part(span)] if span else []),
        *focused,
        *held.all_parts(partial(_vectors_needed, entries=_ENTRIES // max(len(held.names), 1))),
    ]
    texts = {short_hash(text): text for text in map(_script_json, all_parts)}
    if (length := sum(map(len, texts.values()))) > _MAX_CHARACTERS:
        raise InputError(
            f"The page would hold {length / 1e6:,.0f} MB, and a browser opens at most "
            f"{_MAX_CHARACTERS / 1e6:,.0f}. Lower the bandwidth, carry fewer columns, or share "
            "a figure or the saved work instead."
        )
    contents = held.facts() | _contents(graph, included, basis_sizes, len(focused))
    return PageData(_script_json(settings), texts, contents)


def colors_left_behind(scene: Scene) -> dict[str, list[str]]:
    """The columns that a page leaves out unless asked, with the named selections they colour."""
    included, left = _included_columns(scene, ()), defaultdict(list)
    for named in scene.view.tour:
        if (color := named.view.get("color")) in scene.table.data and color not in included:
            left[str(color)].append(named.name)
    return dict(left)


def public_summary(graph: Graph) -> list[str]:
    """The lines of the graph's card that a page may show.

    Only a built-in data set is `public`. Any other card names a file and columns, and quotes rows.
    """
    if graph.origin.public:
        return graph.summary().splitlines()
    lines = [" · ".join(sizes(graph.n_edges, graph.components))]
    if graph.signs is not None:
        lines.append(f"Signs: {signs_in_force(graph.signs, graph.repels)}")
    return [*lines, f"Credit: {graph.origin.credit}"] if graph.origin.credit else lines


def checked_columns(scene: Scene, columns: str | Iterable[str] | None) -> list[str]:
    """The name or names in a user's `columns=`, or an error for one that the scene lacks."""
    if columns is None:
        return []
    names = list(map(str, columns if is_list_like(columns) else [columns]))
    for name in names:
        column_named(name, scene.table.data.columns, "columns")
    return names


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _script_json(value: object) -> str:
    """JSON for a script element. With no "<" in it, no label can end the element."""
    return json.dumps(pack(value), separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def _included_columns(scene: Scene, asked_for: str | Iterable[str]) -> list[str]:
    """The columns in use, those asked for, and all that a built-in data set came with."""
    table = scene.table
    wanted = {*scene.used_columns, *checked_columns(scene, asked_for)}
    # A column with a recipe is computed from the network, so it gives nothing more away.
    colors = {named.view.get("color") for named in scene.view.tour}
    wanted |= {name for name, added in table.added.items() if added.recipe and name in colors}
    if scene.graph.origin.public:
        wanted |= set(table.data.columns) - set(table.added)
    return [name for name in table.data.columns if name in wanted]


def _without_private_color(
    named: NamedSelection, scene: Scene, included: list[str]
) -> NamedSelection:
    """The named selection, with the page's colours if its own come from a column that is left out.

    A user may well keep a selection while a private column happens to give the colours.
    """
    color = named.view.get("color")
    if color in included or color not in scene.table.data:
        return named
    warnings.warn(
        f"The named selection {quote(named.name)} is coloured by {quote(color)}. That column is "
        "left behind, so it takes the page's colours. To carry it, name it in columns=.",
        stacklevel=2,
    )
    return replace(named, view={**named.view, "color": scene.view.color})


def _vectors_needed(
    basis: Basis, lenses: list[Lens], at_least: int = 1, entries: int = _ENTRIES
) -> int:
    """How many vectors to include: those that the lenses need, and spare ones up to `entries`."""
    bandwidth = max([at_least, *(lens.bandwidth for lens in lenses if lens.exact == basis.exact)])
    needed, _ = cut_for(basis, min(bandwidth, int(basis.bandwidths[-1])))
    most = max(needed + _SPARE_VECTORS, entries // len(basis.row_vectors))
    return int(basis.tie_ends[basis.tie_ends <= most].max())


def _contents(
    graph: Graph, columns: list[str], basis_sizes: dict[Operator, int], focused_bases: int
) -> dict[str, str]:
    facts = {"Graph": ", ".join(sizes(graph.n_edges, graph.components))}
    if graph.origin.credit:
        facts["Credit"] = graph.origin.credit
    if focused_bases:
        selections = count(focused_bases, "selection")
        facts["Focused bases"] = f"For {selections}. To focus on any other takes Python"
    vectors = ", ".join(f"{size:,} ({operator})" for operator, size in basis_sizes.items())
    return facts | {
        "Node columns": ", ".join(columns) or "None",
        "Also carried": "The whole network with its weights, even where no edges are drawn; each "
        "node's label, degree and position; and the selections",
        "Eigenvectors": f"{vectors}. The exact bandwidths end there" if vectors else "None",
        "Graph SHA-256": graph.fingerprint,
    }
