"""A scene as the description that a saved file holds. docs/saved-format.md gives its fields."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph import Graph, Origin
from slepwidget.graph.frozen import frozen_array
from slepwidget.graph.layer_table import LayerTable
from slepwidget.report.series import LoadArray, Record, StoreArray, decode_series, encode_series
from slepwidget.report.values import UnsavableError
from slepwidget.scene import Lens, NamedSelection, Scene, View
from slepwidget.scene.frame import Axes, shows_branches, visible_columns
from slepwidget.scene.positions import Positions, find_positions
from slepwidget.scene.view import SETTINGS
from slepwidget.scene.view_table import AddedColumn, ViewTable
from slepwidget.spectral import OPERATORS, Eigenbasis, Operator
from slepwidget.spectral.choose_basis import Focus, LensRequest
from slepwidget.spectral.criteria import check_criterion
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.operators import check_operator
from slepwidget.tables.labels import label_index
from slepwidget.wording import quote

_ORIGIN_FIELDS = ("name", "credit", "weight", "public")
_LAYER_ARRAYS = ("layer", "rows", "columns", "weights")
_BASIS_ARRAYS = ("values", "vectors", "tie_ends")
_FOCUS_FIELDS = ("operator", "automatic", "above", "is_complete")


def describe(scene: Scene, store: StoreArray) -> Record:
    """Everything in the scene, or an error if some of it would not load as it is."""
    view, positions = scene.view, scene.positions
    tour = [
        {
            "name": named.name,
            "caption": named.caption,
            **_describe_lens(named.lens, store),
            "view": dict(named.view),
        }
        for named in view.tour
    ]
    lenses = [scene.lens, *(named.lens for named in view.tour)]
    bases = scene.bases_shown()
    return {
        "graph": _describe_graph(scene.graph, store),
        "added": [
            {
                "name": name,
                "recipe": added.recipe,
                "column": _encode_column(name, added.values, store),
            }
            for name, added in scene.table.added.items()
        ],
        "bases": {name: _describe_basis(basis, store) for name, basis in bases.items()},
        "focused": [
            _describe_focus(focus, store)
            for focus in scene.focused
            if any(focus.serves(lens.weights, lens.operator) for lens in lenses)
        ],
        "positions": {
            "columns": positions.columns,
            "layout": None if positions.columns else store(positions.coordinates),
        },
        "view": {
            **_describe_lens(scene.lens, store),
            "repick": view.request.bandwidth is None and not view.request.exact,
            **{name: getattr(view, name) for name in SETTINGS if SETTINGS[name].saved_since},
            "tour": tour,
        },
    }


def rebuild(record: Record, load: LoadArray) -> Scene:
    """The reverse of `describe`. Every part is checked, and nothing is solved or laid out."""
    graph = _rebuild_graph(record["graph"], load)
    added = {
        entry["name"]: AddedColumn(
            decode_series(entry["column"], load).set_axis(graph.labels), entry["recipe"]
        )
        for entry in record["added"]
    }
    table = ViewTable(graph, added)
    bases = {
        name: _rebuild_basis(graph, name, basis, load) for name, basis in record["bases"].items()
    }
    focused = tuple(_rebuild_focus(graph, entry, load) for entry in record.get("focused", ()))

    saved = record["view"]
    lens = _rebuild_lens(graph, saved, load)
    tour = [
        NamedSelection(
            entry["name"],
            entry["caption"],
            _rebuild_lens(graph, entry, load),
            entry["view"] if record["version"] >= 2 else {},
        )
        for entry in saved["tour"]
    ]
    # Every file has the settings of version 1. A newer setting that it lacks keeps its default.
    settings = {
        name: saved[name]
        for name, setting in SETTINGS.items()
        if setting.saved_since == 1 or (setting.saved_since and name in saved)
    }
    # Passing the position to `changed` would lay the graph out again.
    position = settings.pop("position")
    request = LensRequest(**vars(lens))
    if saved["repick"]:
        request = replace(request, bandwidth=None, exact=False)
    view = replace(
        View.default(request), position=tuple(position) if isinstance(position, list) else position
    )
    scene = Scene(table, bases, _rebuild_positions(table, record["positions"], load), view, focused)
    for each in (lens, *(named.lens for named in tour)):
        _require_basis(scene, each)
    scene = scene.changed(**settings, tour=tour)
    scene = _with_version_1_axes(scene) if record["version"] == 1 else scene
    return _with_planes(scene) if record["version"] <= 2 else scene


def _with_planes(scene: Scene) -> Scene:
    """The scene with its plane named, wherever the branch view has since become the default."""

    def is_changed(at: Scene) -> bool:
        return shows_branches(at.view.axes, at.lens.weights, at.lens.operator, at.lens.criterion)

    def axes_of(at: Scene) -> Axes:
        return (at.frame.x.name, at.frame.y.name) if is_changed(at) else at.view.axes

    stops = scene.stops()
    if not any(map(is_changed, [scene, *stops])):
        return scene
    tour = [
        replace(named, view={**named.view, "axes": axes_of(stop)})
        for named, stop in zip(scene.view.tour, stops, strict=True)
    ]
    return scene.changed(axes=axes_of(scene), slepian_zoom=scene.view.slepian_zoom, tour=tour)


def _with_version_1_axes(scene: Scene) -> Scene:
    """The scene with the axes and the colour that version 1 showed by default under a Laplacian.

    If three or more vectors had μ > ½, the first gave the colour and the next two the axes.
    """
    lens = scene.lens
    selects_all_alike = np.ptp(lens.weights) == 0
    if scene.view.axes or OPERATORS[lens.operator].finds_communities or selects_all_alike:
        return scene
    visible, size = list(visible_columns(scene.slepians)), scene.slepians.size
    # If the band has fewer than three vectors, name some past its end. They are drawn as zeros.
    names = [f"s{column + 1}" for column in [*visible, size, size + 1][:3]]
    first_gives_color = np.count_nonzero(scene.slepians.concentrations[visible] > 0.5) >= 3
    axes = tuple(names[1:] if first_gives_color else names[:2])
    if axes == (scene.frame.x.name, scene.frame.y.name):
        return scene
    color = scene.view.color or (names[0] if first_gives_color else "angle")
    return scene.changed(axes=axes, color=color, slepian_zoom=scene.view.slepian_zoom)


def _describe_lens(lens: Lens, store: StoreArray) -> Record:
    return {
        "weights": store(lens.weights),
        "bandwidth": lens.bandwidth,
        "operator": lens.operator,
        "criterion": lens.criterion,
        "exact": lens.exact,
    }


def _rebuild_lens(graph: Graph, record: Record, load: LoadArray) -> Lens:
    weights = frozen_array(load(record["weights"]))
    _require(weights.shape == (len(graph),) and weights.dtype == float, "a selection")
    _require(((weights >= 0) & (weights <= 1)).all(), "a selection")
    operator = check_operator(record["operator"])
    criterion = check_criterion(record["criterion"], operator)
    return Lens(weights, record["bandwidth"], operator, criterion, record.get("exact", True))


def _require_basis(scene: Scene, lens: Lens) -> None:
    """Check that a saved basis holds the bandwidth. A huge graph with no selection needs none."""
    if not lens.exact:
        serving = [focus for focus in scene.focused if focus.serves(lens.weights, lens.operator)]
        _require(serving and serving[0].rung_for(lens.bandwidth), "a focused basis")
    elif lens.operator in scene.bases or lens.weights.any() or not scene.is_huge:
        rounded = scene.bases[lens.operator].round_up(lens.bandwidth)
        _require(rounded == lens.bandwidth, "a bandwidth")


def _describe_basis(basis: Eigenbasis, store: StoreArray) -> Record:
    arrays = {name: store(getattr(basis, name)) for name in _BASIS_ARRAYS}
    return arrays | {"can_grow": basis.can_grow}


def _rebuild_basis(graph: Graph, operator: Operator, record: Record, load: LoadArray) -> Eigenbasis:
    # `restore` does not copy arrays that are read-only.
    arrays = (frozen_array(load(record[name])) for name in _BASIS_ARRAYS)
    return replace(Eigenbasis.restore(graph, operator, *arrays), can_grow=record["can_grow"])


def _describe_focus(focus: Focus, store: StoreArray) -> Record:
    rungs = [
        {name: store(array) for name, array in rung.to_arrays().items()} for rung in focus.rungs
    ]
    plain = {name: getattr(focus, name) for name in _FOCUS_FIELDS}
    return plain | {"serves": store(focus.weights), "rungs": rungs}


def _rebuild_focus(graph: Graph, record: Record, load: LoadArray) -> Focus:
    def rung(arrays: Record) -> FocusedBasis:
        loaded = {name: load(member) for name, member in arrays.items()}
        return FocusedBasis.restore(graph, record["operator"], loaded)

    weights = frozen_array(load(record["serves"]))
    if "arrays" in record:
        # Version 2 held one basis, which is no rung of today's ladder.
        return Focus.given(rung(record["arrays"]), weights)
    plain = {name: record[name] for name in _FOCUS_FIELDS}
    return Focus(weights, rungs=tuple(map(rung, record["rungs"])), **plain)


def _describe_graph(graph: Graph, store: StoreArray) -> Record:
    matrix, nodes = graph.adjacency, graph.nodes
    return {
        "indptr": store(matrix.indptr),
        "indices": store(matrix.indices),
        "weights": store(matrix.data),
        "signs": None if graph.signs is None else store(graph.signs.data),
        "repels": graph._parts.repels,  # a layer may have negative edges that the sum has not
        "labels": _encode("A node's label", nodes.index, store, "Label the nodes with text"),
        "names": _encode("A column's name", nodes.columns, store, "Name the columns with text"),
        "levels": _encode("A header's name", label_index(nodes.columns.names), store, "Use text"),
        "columns": [_encode_column(name, values, store) for name, values in nodes.items()],
        "notes": graph.notes,
        "origin": {name: getattr(graph.origin, name) for name in _ORIGIN_FIELDS},
        "layers": graph.layers.table and _describe_layers(graph.layers.table, store),
    }


def _describe_layers(table: LayerTable, store: StoreArray) -> Record:
    arrays = {name: store(getattr(table, name)) for name in _LAYER_ARRAYS}
    return {"names": table.names, "ordered": table.ordered, **arrays}


def _rebuild_layers(record: Record, load: LoadArray) -> LayerTable:
    arrays = (load(record[name]) for name in _LAYER_ARRAYS)
    return LayerTable(tuple(record["names"]), bool(record["ordered"]), *arrays)


def _encode_column(name: object, values: pd.Series, store: StoreArray) -> Record:
    way_out = "Turn the column into text or numbers, as with .astype(str)"
    return _encode(f"The column {quote(name)}", values, store, way_out)


def _encode(subject: str, values: pd.Series | pd.Index, store: StoreArray, way_out: str) -> Record:
    """`encode_series`, or an error that begins with `subject` if a value cannot be saved."""
    try:
        flat = values.to_flat_index() if isinstance(values, pd.MultiIndex) else values
        return encode_series(flat, store)
    except (UnsavableError, RecursionError) as error:
        what = "a value that contains itself" if isinstance(error, RecursionError) else error
        raise InputError(
            f"{subject} has {what}, which a saved file cannot hold. {way_out}. Nothing was written."
        ) from None


def _rebuild_graph(record: Record, load: LoadArray) -> Graph:
    labels = label_index(decode_series(record["labels"], load))
    indices, indptr, shape = load(record["indices"]), load(record["indptr"]), (len(labels),) * 2
    adjacency = sparse.csr_array((load(record["weights"]), indices, indptr), shape)
    signs = record["signs"] and sparse.csr_array((load(record["signs"]), indices, indptr), shape)
    columns = [decode_series(column, load) for column in record["columns"]]
    _require(all(len(column) == len(labels) for column in columns), "a column's length")
    nodes = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(labels)), copy=False)
    names, levels = (label_index(decode_series(record[key], load)) for key in ("names", "levels"))
    header = pd.MultiIndex.from_tuples(names) if len(levels) > 1 else names
    nodes.index, nodes.columns = labels, header.set_names(levels.tolist())
    layers = _rebuild_layers(record["layers"], load) if record.get("layers") else None
    return Graph.from_parts(
        adjacency,
        nodes,
        notes=record["notes"],
        signs=signs,
        origin=Origin(**record["origin"]),
        repels=record.get("repels") is True,
        layers=layers,
    )


def _rebuild_positions(table: ViewTable, record: Record, load: LoadArray) -> Positions:
    if record["columns"]:
        return find_positions(table.graph, table.data, record["columns"])
    layout = frozen_array(load(record["layout"]))
    _require(layout.shape == (len(table.graph), 2) and np.isfinite(layout).all(), "the layout")
    return Positions("plane", layout, ())


def _require(condition: object, what: str) -> None:
    """`read_archive` turns this error into one that says that the file is damaged."""
    if not condition:
        raise ValueError(f"{what} does not fit the graph")
