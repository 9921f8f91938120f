"""The parts of a scene that are sent to the browser, as js/src/wire/parts.ts describes them."""

from collections.abc import Callable, Iterable
from typing import cast

import numpy as np
import pandas as pd

from slepwidget.community.branches import Branches
from slepwidget.graph import Graph
from slepwidget.graph.strengths import edge_strengths, heavy_ties, signs_fact
from slepwidget.scene.columns import is_numeric, read_column
from slepwidget.scene.frame import Frame, NamedVector, starts_with_camps
from slepwidget.scene.literals import as_literal
from slepwidget.scene.opaque_codes import are_opaque_codes
from slepwidget.scene.page_vectors import is_symmetric, page_vectors
from slepwidget.scene.positions import Positions, coastlines
from slepwidget.scene.shared import LIMITS
from slepwidget.scene.view import Choice
from slepwidget.scene.view_table import ViewTable
from slepwidget.scene.wire import on_grid, to_bitmap
from slepwidget.spectral import Eigenbasis, sizes
from slepwidget.spectral.bandwidth import last_positive, positive_count
from slepwidget.spectral.basis import Basis
from slepwidget.spectral.choose_basis import Focus
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.operators import OPERATORS, null_count
from slepwidget.spectral.repeat import newly_absent
from slepwidget.spectral.warnings import (
    FAR_DOWN,
    LIGHT_WEIGHTS,
    ONE_NODE,
    PAST_POSITIVE_FOCUSED,
    UNCONCENTRATED,
    only_components,
    past_positive,
)

Part = dict[str, object]

# Up to this many cells of the node table are sent at once. Other columns go when first used.
_DESCRIPTIVE_CELLS = 3_000_000
# float32 splits the ties of symmetric graphs, so a basis goes as float64 up to this size, and for
# a small graph at any size.
_FLOAT64_BYTES = 16e6
# The browser gets at most this much of a basis. Python solves for the bandwidths past it.
BROWSER_BYTES = 2**26
# Before any zoom, this is a fiftieth of a pixel or less.
_COORDINATE_STEP = 2**-14


def has_numbered_nodes(graph: Graph) -> bool:
    """Whether the labels are whole numbers that the browser can hold exactly."""
    index = graph.labels
    return index.dtype.kind in "iu" and max(abs(int(index.min())), int(index.max())) < 2**53


def graph_part(graph: Graph, summary: Iterable[str]) -> Part:
    """The nodes. `summary` is the lines that the view shows under "This graph"."""
    index, whole = graph.labels, has_numbered_nodes(graph)
    is_uniform = whole or pd.api.types.infer_dtype(index) == "string"
    body = {
        "nodes": len(graph),
        "summary": list(summary),
        "labels": index.to_numpy(float) if whole else [str(label) for label in index.tolist()],
        "literals": None if is_uniform else [as_literal(label) for label in index.tolist()],
        "named": "label" in graph.nodes,
        "opaqueCodes": are_opaque_codes(index),
        "credit": graph.origin.credit,
        **_edge_facts(graph),
        "defaultSize": sizes.default_size(len(graph)),
        "alwaysExact": sizes.always_exact(len(graph)),
    }
    return {"kind": "graph", "body": body}


def edges_part(graph: Graph) -> Part:
    edges = edge_strengths(graph)
    starts, targets = edges.indptr.astype(np.int32), edges.indices.astype(np.int32, copy=False)
    body = {"starts": starts, "targets": targets, "strengths": edges.data, "repels": graph.repels}
    return {"kind": "edges", "body": body}


def _edge_facts(graph: Graph) -> Part:
    return {
        "signs": signs_fact(graph),
        "repels": graph.repels,
        "heavyTies": heavy_ties(graph),
        "degrees": graph.degrees,
        "components": graph.components,
    }


def layer_list_part(
    graph: Graph, names: Iterable[str], held: Iterable[Choice], is_whole: bool = True
) -> Part:
    """The layers that the view offers, and the choices of them whose parts it is to keep."""
    body = {"names": [*names], "ordered": graph.layers.ordered, "isWhole": is_whole}
    return {"kind": "layerList", "body": body | {"held": [*held]}}


def layer_part(graph: Graph, names: Choice) -> Part:
    """The sum of some of the graph's layers."""
    layer = graph.layers.sum(names)
    body = {"facts": _edge_facts(layer), "edges": edges_part(layer)["body"], "layers": names}
    return {"kind": "layer", "body": body | {"newlyAbsent": newly_absent(graph, layer)}}


def of_layers(part: Part, names: Choice) -> Part:
    """A basis or a focus, marked as that of some layers."""
    return part | {"body": cast("Part", part["body"]) | {"layers": names}}


def _coordinates(values: np.ndarray) -> object:
    """Places within ±2. A huge graph's are rounded, since sending them takes most of the wait."""
    if len(values) > LIMITS["huge_graph"]:
        return on_grid(values, _COORDINATE_STEP)
    return values.astype(np.float32)


def positions_part(positions: Positions) -> Part:
    points, is_map = positions.coordinates, positions.kind == "map"
    if not is_map:
        # Survey coordinates lie so far from zero that float32 would lose their differences.
        points = points - np.nanmin(points, axis=0)
        points = points / (np.nanmax(points) or 1.0)
    # A layout is spread over the whole range that rounding allows. The user's own are not rounded.
    axes = [
        axis.astype(np.float32) if positions.columns else _coordinates(3.99 * (axis - 0.5))
        for axis in points.T
    ]
    rings = coastlines() if is_map else ()
    body = {
        "kind": positions.kind,
        "axes": axes,
        "land": np.concatenate([np.empty((0, 2)), *rings], dtype=np.float32),
        "ringSizes": [ring.size for ring in rings],
        "columns": positions.columns,
    }
    return {"kind": "positions", "body": body}


def descriptive_columns(table: ViewTable) -> list[str]:
    """The columns that the browser gets unasked, for tooltips, search and the branches' names."""
    return list(table.data.columns[: _DESCRIPTIVE_CELLS // len(table.graph)])


def catalog_part(
    table: ViewTable, names: Iterable[str], positions: Iterable[tuple[str, ...]]
) -> Part:
    """The columns, and the sets of position columns, that the view's menus offer."""
    columns = [
        {"name": name, "title": table.title(name), "numeric": is_numeric(table.data[name])}
        for name in names
    ]
    return {"kind": "catalog", "body": {"columns": columns, "positions": list(positions)}}


def column_part(table: ViewTable, name: str) -> Part:
    values, added = table.data[name], table.added.get(name)
    distinct = values.cat.categories if isinstance(values.dtype, pd.CategoricalDtype) else values
    is_graph_text = (
        not added and name in table.graph.nodes and pd.api.types.infer_dtype(distinct) == "string"
    )
    origin = {
        "comparable": is_graph_text,
        "added": bool(added),
        "recipe": added and added.recipe,
        "position": list(table.data).index(name),
    }
    names = {"name": name, "title": table.title(name), "membership": table.membership(name)}
    return {"kind": "column", "body": names | vars(read_column(values)) | origin}


def browser_size(basis: Basis) -> int:
    """How many vectors the browser gets: those that fit its memory, in whole ties."""
    fitting = basis.tie_ends[basis.tie_ends * 4 * len(basis.row_vectors) <= BROWSER_BYTES]
    return int(fitting.max(initial=0))


def bandwidths_part(basis: Eigenbasis, is_preview: bool = False) -> Part:
    """The bandwidths that the knob spans for every selection. They come before the vectors."""
    ends = basis.tie_ends.tolist()
    if is_preview:
        # The knob would jump when the default basis arrives.
        ends += range(basis.size + 1, sizes.default_size(len(basis.graph)) + 1)
    return {"kind": "bandwidths", "body": {"operator": basis.operator, "ends": ends}}


def basis_part(
    basis: Eigenbasis, size: int, *, in_page: bool = False, coarse: np.ndarray | bool = False
) -> Part:
    """The global basis, with its first `size` vectors. `size` must not split a tie.

    A page rounds them, and may round them further at the nodes that are marked `coarse`.
    """
    energies = basis.default_energies
    extra = {
        "autoLimit": basis.automatic_limit(),
        "canGrow": basis.can_grow,
        "energies": None if energies is None else energies.astype(np.float32),
        "focus": None,
    }
    return {"kind": "basis", "body": _basis_body(basis, size, in_page, coarse) | extra}


def focus_part(
    focus: Focus, size_of: Callable[[Basis], int] = browser_size, *, in_page: bool = False
) -> Part:
    """A selection's focused bases, each with as many vectors as `size_of` says."""
    body = {
        "weights": to_bitmap(focus.weights),
        "operator": focus.operator,
        "automatic": focus.automatic,
        "above": focus.above,
        "isComplete": focus.is_complete,
        "rungs": [_rung_body(rung, size_of(rung), in_page) for rung in focus.rungs],
    }
    return {"kind": "focus", "body": body}


def _rung_body(basis: FocusedBasis, size: int, in_page: bool) -> Part:
    """Its vectors have only the rows that are not zero."""
    bandwidths = basis.bandwidths[basis.tie_ends <= size].tolist()
    focus = {"rows": basis.rows.astype(np.int32), "bandwidths": bandwidths}
    return _basis_body(basis, size, in_page) | {"autoLimit": size, "focus": focus}


def _basis_body(basis: Basis, size: int, in_page: bool, coarse: np.ndarray | bool = False) -> Part:
    precise = sizes.is_small(len(basis.graph)) or basis.row_vectors.nbytes <= _FLOAT64_BYTES
    vectors = basis.row_vectors[:, :size].astype(np.float64 if precise else np.float32, copy=False)
    positive, components = positive_count(basis), null_count(basis.graph, basis.operator)
    has_negative = OPERATORS[basis.operator].largest_first and positive < basis.size
    return {
        "operator": basis.operator,
        "values": basis.values[:size],
        "vectors": page_vectors(basis, vectors, coarse) if in_page else vectors,
        "isRounded": not precise or (in_page and not is_symmetric(basis)),
        "startsWithCamps": starts_with_camps(basis),
        "tieEnds": basis.tie_ends[basis.tie_ends <= size].tolist(),
        "kernelEnds": basis.bandwidths.tolist(),
        "lastPositive": last_positive(basis) if has_negative else None,
        "componentVectors": components if components > 1 else 0,
        "advice": {
            "onlyComponents": only_components(components),
            "pastPositive": past_positive(positive) if basis.exact else PAST_POSITIVE_FOCUSED,
            "oneNode": ONE_NODE,
            "unconcentrated": UNCONCENTRATED,
            "lightWeights": LIGHT_WEIGHTS,
            "farDown": FAR_DOWN,
        },
    }


def _branches_body(branches: Branches) -> Part:
    arrays = {name: getattr(branches, name).astype(np.int8) for name in ("branch", "second")}
    arrays |= {name: getattr(branches, name).astype(np.float32) for name in ("lean", "reach")}
    places = {"x": _coordinates(branches.x), "y": _coordinates(branches.y)}
    return {"count": branches.count, "fitsPlane": branches.fits_plane, **arrays, **places}


def frame_part(frame: Frame) -> Part:
    def axis(named: NamedVector) -> dict[str, object]:
        # The branch view draws neither, and zeros take no room.
        return vars(named) | ({"values": np.zeros_like(named.values)} if frame.is_radial else {})

    body = {
        "bandwidth": frame.bandwidth,
        "exact": frame.exact,
        "concentrations": frame.concentrations,
        "shannonNumber": frame.shannon_number,
        "x": axis(frame.x),
        "y": axis(frame.y),
        "colorVector": frame.color_vector and vars(frame.color_vector),
        "unstableAxes": frame.unstable_axes,
        "branches": frame.branches and _branches_body(frame.branches),
        "whole": frame.whole and frame_part(frame.whole)["body"],
        "before": frame.before and frame_part(frame.before)["body"],
    }
    return {"kind": "frame", "body": body}
