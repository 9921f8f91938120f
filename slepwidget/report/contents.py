"""A scene as the description that a saved file holds. docs/saved-format.md gives its fields."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph import Graph, Origin
from slepwidget.graph.frozen import frozen_array
from slepwidget.report.series import LoadArray, Record, StoreArray, decode_series, encode_series
from slepwidget.report.values import UnsavableError
from slepwidget.scene import Lens, NamedSelection, Scene, View
from slepwidget.scene.depth import Focus, is_huge
from slepwidget.scene.frame import visible_columns
from slepwidget.scene.positions import Positions, find_positions
from slepwidget.scene.view import SETTINGS
from slepwidget.scene.view_table import AddedColumn, NodeTable
from slepwidget.spectral import Eigenbasis, Operator
from slepwidget.spectral.criteria import check_criterion
from slepwidget.spectral.focused import FocusedBasis
from slepwidget.spectral.operators import check_operator
from slepwidget.tables.labels import label_index
from slepwidget.wording import quote

_ORIGIN_FIELDS = ("name", "credit", "weight", "public")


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
    lenses = [view.lens, *(named.lens for named in view.tour)]
    return {
        "graph": _describe_graph(scene.graph, store),
        "added": [
            {"name": name, "recipe": added.recipe, "column": _column(name, added.values, store)}
            for name, added in scene.table.added.items()
        ],
        "bases": {
            operator: {
                "values": store(basis.values),
                "vectors": store(basis.vectors),
                "tie_ends": store(basis.tie_ends),
                "can_grow": basis.can_grow,
            }
            for operator, basis in scene.bases.items()
        },
        "focused": [
            _describe_focus(focus, store)
            for focus in scene.focused
            if any(map(focus.serves, lenses))
        ],
        "positions": {
            "columns": positions.columns,
            "layout": None if positions.columns else store(positions.coordinates),
        },
        "view": {
            **_describe_lens(view.lens, store),
            "repick": view.repick,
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
    table = NodeTable(graph, added)
    bases = {
        name: _rebuild_basis(graph, name, basis, load) for name, basis in record["bases"].items()
    }
    focused = tuple(_rebuild_focus(graph, entry, load) for entry in record.get("focused", ()))

    def rebuild_lens(entry: Record) -> Lens:
        weights, bandwidth = frozen_array(load(entry["weights"])), entry["bandwidth"]
        _require(weights.shape == (len(graph),) and weights.dtype == float, "a selection")
        _require(((weights >= 0) & (weights <= 1)).all(), "a selection")
        operator, exact = check_operator(entry["operator"]), entry.get("exact", True)
        lens = Lens(
            weights, bandwidth, operator, check_criterion(entry["criterion"], operator), exact
        )
        if exact is False:
            serving = [focus.basis for focus in focused if focus.serves(lens)]
            _require(serving and bandwidth <= serving[0].bandwidths[-1], "a focused basis")
        elif operator in bases or weights.any() or not is_huge(graph):
            _require(bases[operator].round_up(bandwidth) == bandwidth, "a bandwidth")
        return lens

    saved = record["view"]
    tour = [
        NamedSelection(
            entry["name"],
            entry["caption"],
            rebuild_lens(entry),
            entry["view"] if record["version"] >= 2 else {},
        )
        for entry in saved["tour"]
    ]
    # A setting that is newer than the file keeps its default.
    settings = {
        name: saved[name]
        for name, declared in SETTINGS.items()
        if declared.saved_since and declared.saved_since <= record["version"]
        if name in saved or declared.saved_since == 1
    }
    # Setting the position would lay the graph out again.
    position = settings.pop("position")
    view = replace(
        View.default(rebuild_lens(saved)),
        repick=saved["repick"],
        position=tuple(position) if isinstance(position, list) else position,
    )
    scene = Scene(table, bases, _rebuild_positions(table, record["positions"], load), view, focused)
    scene = scene.changed(**settings, tour=tour)
    return _with_version_1_axes(scene) if record["version"] == 1 else scene


def _with_version_1_axes(scene: Scene) -> Scene:
    """Name the axes that a Laplacian view had by default, where today's default is another."""
    lens = scene.lens
    if scene.view.axes or lens.operator == "modularity" or np.ptp(lens.weights) == 0:
        return scene
    visible, size = visible_columns(scene.slepians), scene.slepians.size
    names = [f"s{column + 1}" for column in [*visible, size, size + 1][:3]]
    is_coloured = np.count_nonzero(scene.slepians.concentrations[visible] > 0.5) >= 3
    axes = tuple(names[1:] if is_coloured else names[:2])
    if axes == (scene.frame.x.name, scene.frame.y.name):
        return scene
    color = scene.view.color or (names[0] if is_coloured else "angle")
    return scene.changed(axes=axes, color=color, slepian_zoom=scene.view.slepian_zoom)


def _describe_lens(lens: Lens, store: StoreArray) -> Record:
    return {
        "weights": store(lens.weights),
        "bandwidth": lens.bandwidth,
        "operator": lens.operator,
        "criterion": lens.criterion,
        "exact": lens.exact,
    }


def _describe_focus(focus: Focus, store: StoreArray) -> Record:
    arrays = {name: store(array) for name, array in focus.basis.to_arrays().items()}
    return {"operator": focus.basis.operator, "serves": store(focus.weights), "arrays": arrays}


def _rebuild_focus(graph: Graph, record: Record, load: LoadArray) -> Focus:
    arrays = {name: load(member) for name, member in record["arrays"].items()}
    basis = FocusedBasis.restore(graph, record["operator"], arrays)
    return Focus(frozen_array(load(record["serves"])), basis)


def _describe_graph(graph: Graph, store: StoreArray) -> Record:
    matrix, nodes = graph.adjacency, graph.nodes
    return {
        "indptr": store(matrix.indptr),
        "indices": store(matrix.indices),
        "weights": store(matrix.data),
        "signs": None if graph.signs is None else store(graph.signs.data),
        "labels": _series("A node's label", nodes.index, store, "Label the nodes with text"),
        "names": _series("A column's name", nodes.columns, store, "Name the columns with text"),
        "levels": _series("A header's name", label_index(nodes.columns.names), store, "Use text"),
        "columns": [_column(name, values, store) for name, values in nodes.items()],
        "notes": graph.notes,
        "origin": {name: getattr(graph.origin, name) for name in _ORIGIN_FIELDS},
    }


def _column(name: object, values: pd.Series, store: StoreArray) -> Record:
    way_out = "Turn the column into text or numbers, as with .astype(str)"
    return _series(f"The column {quote(name)}", values, store, way_out)


def _series(owner: str, values: pd.Series | pd.Index, store: StoreArray, way_out: str) -> Record:
    try:
        flat = values.to_flat_index() if isinstance(values, pd.MultiIndex) else values
        return encode_series(flat, store)
    except (UnsavableError, RecursionError) as error:
        what = "a value that contains itself" if isinstance(error, RecursionError) else error
        raise InputError(
            f"{owner} has {what}, which a saved file cannot hold. {way_out}. Nothing was written."
        ) from None


def _rebuild_graph(record: Record, load: LoadArray) -> Graph:
    labels = label_index(decode_series(record["labels"], load))
    pattern, shape = (load(record["indices"]), load(record["indptr"])), (len(labels), len(labels))
    adjacency = sparse.csr_array((load(record["weights"]), *pattern), shape)
    signs = record["signs"] and sparse.csr_array((load(record["signs"]), *pattern), shape)
    columns = [decode_series(column, load) for column in record["columns"]]
    _require(all(len(column) == len(labels) for column in columns), "a column's length")
    nodes = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(labels)), copy=False)
    names, levels = (label_index(decode_series(record[key], load)) for key in ("names", "levels"))
    header = pd.MultiIndex.from_tuples(names) if len(levels) > 1 else names
    nodes.index, nodes.columns = labels, header.set_names(levels.tolist())
    return Graph.from_parts(
        adjacency, nodes, notes=record["notes"], signs=signs, origin=Origin(**record["origin"])
    )


def _rebuild_basis(graph: Graph, operator: Operator, record: Record, load: LoadArray) -> Eigenbasis:
    # Read-only vectors are taken with no copy.
    arrays = (frozen_array(load(record[name])) for name in ("values", "vectors", "tie_ends"))
    return replace(Eigenbasis.restore(graph, operator, *arrays), can_grow=record["can_grow"])


def _rebuild_positions(table: NodeTable, record: Record, load: LoadArray) -> Positions:
    if record["columns"]:
        return find_positions(table.graph, table.frame, record["columns"])
    layout = frozen_array(load(record["layout"]))
    _require(layout.shape == (len(table.graph), 2) and np.isfinite(layout).all(), "the layout")
    return Positions("plane", layout, ())


def _require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} does not fit the graph")
