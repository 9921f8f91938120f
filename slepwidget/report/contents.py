"""A scene as the description that a saved file holds. docs/saved-format.md gives its fields."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph import Graph, Origin
from slepwidget.graph.frozen import frozen_array
from slepwidget.graph.labels import label_index
from slepwidget.report.series import Get, Held, Put, decode_series, encode_series
from slepwidget.report.values import UnsavableError
from slepwidget.scene import Scene, Stop, View
from slepwidget.scene.positions import Positions, find_positions
from slepwidget.scene.table import Added, Table
from slepwidget.spectral import Eigenbasis
from slepwidget.spectral.criteria import check_criterion
from slepwidget.wording import quote


def describe(scene: Scene, put: Put) -> Held:
    """Everything in the scene, or an error if some of it would not come back as it is."""
    view, positions = scene.view, scene.positions
    tour = [vars(stop) | {"weights": put(stop.weights)} for stop in view.tour]
    return {
        "graph": _describe_graph(scene.graph, put),
        "added": [
            {"name": name, "recipe": added.recipe, "column": _column(name, added.values, put)}
            for name, added in scene.table.added.items()
        ],
        "bases": {
            operator: {
                "values": put(basis.values),
                "vectors": put(basis.vectors),
                "tie_ends": put(basis.tie_ends),
                "can_grow": basis.can_grow,
            }
            for operator, basis in scene.bases.items()
        },
        "positions": {
            "columns": positions.columns,
            "layout": None if positions.columns else put(positions.coordinates),
        },
        "view": vars(view) | {"weights": put(view.weights), "tour": tour},
    }


def rebuild(held: Held, get: Get) -> Scene:
    """The reverse of `describe`. Every part is checked, and nothing is solved or laid out."""
    graph = _rebuild_graph(held["graph"], get)
    added = {
        entry["name"]: Added(
            decode_series(entry["column"], get).set_axis(graph.labels), entry["recipe"]
        )
        for entry in held["added"]
    }
    table = Table(graph, added)
    bases = {name: _rebuild_basis(graph, name, basis, get) for name, basis in held["bases"].items()}

    def focus(entry: Held) -> Held:
        weights, bandwidth = frozen_array(get(entry["weights"])), entry["bandwidth"]
        _require(weights.shape == (len(graph),) and weights.dtype == float, "a selection")
        _require(((weights >= 0) & (weights <= 1)).all(), "a selection")
        _require(bases[entry["operator"]].round_up(bandwidth) == bandwidth, "a bandwidth")
        check_criterion(entry["criterion"], entry["operator"])
        return entry | {"weights": weights}

    settings = focus(held["view"])
    tour = [Stop(**focus(stop)) for stop in settings.pop("tour")]
    # Setting the position would lay the graph out again.
    position = settings.pop("position")
    view = View(
        **{name: settings.pop(name) for name in ("weights", "bandwidth", "repick", "operator")},
        position=tuple(position) if isinstance(position, list) else position,
    )
    scene = Scene(table, bases, _rebuild_positions(table, held["positions"], get), view)
    return scene.changed(**settings, tour=tour)


def _describe_graph(graph: Graph, put: Put) -> Held:
    matrix, nodes = graph.adjacency, graph.nodes
    return {
        "indptr": put(matrix.indptr),
        "indices": put(matrix.indices),
        "weights": put(matrix.data),
        "signs": None if graph.signs is None else put(graph.signs.data),
        "labels": _series("A node's label", nodes.index, put, "Label the nodes with text"),
        "names": _series("A column's name", nodes.columns, put, "Name the columns with text"),
        "levels": _series("A header's name", label_index(nodes.columns.names), put, "Use text"),
        "columns": [_column(name, values, put) for name, values in nodes.items()],
        "notes": graph.notes,
        "origin": asdict(graph.origin),
    }


def _column(name: Any, values: pd.Series, put: Put) -> Held:
    way_out = "Turn the column into text or numbers, as with .astype(str)"
    return _series(f"The column {quote(name)}", values, put, way_out)


def _series(owner: str, values: pd.Series | pd.Index, put: Put, way_out: str) -> Held:
    try:
        flat = values.to_flat_index() if isinstance(values, pd.MultiIndex) else values
        return encode_series(flat, put)
    except (UnsavableError, RecursionError) as error:
        what = "a value that contains itself" if isinstance(error, RecursionError) else error
        raise InputError(
            f"{owner} has {what}, which a saved file cannot hold. {way_out}. Nothing was written."
        ) from None


def _rebuild_graph(held: Held, get: Get) -> Graph:
    labels = label_index(decode_series(held["labels"], get))
    pattern, shape = (get(held["indices"]), get(held["indptr"])), (len(labels), len(labels))
    adjacency, signs = (
        None if name is None else sparse.csr_array((get(name), *pattern), shape)
        for name in (held["weights"], held["signs"])
    )
    columns = [decode_series(column, get) for column in held["columns"]]
    _require(all(len(column) == len(labels) for column in columns), "a column's length")
    nodes = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(labels)), copy=False)
    names, levels = (label_index(decode_series(held[key], get)) for key in ("names", "levels"))
    header = pd.MultiIndex.from_tuples(names) if len(levels) > 1 else names
    nodes.index, nodes.columns = labels, header.set_names(levels.tolist())
    return Graph.from_parts(
        adjacency, nodes, notes=held["notes"], signs=signs, origin=Origin(**held["origin"])
    )


def _rebuild_basis(graph: Graph, operator: str, held: Held, get: Get) -> Eigenbasis:
    # Read-only vectors are taken with no copy.
    arrays = (frozen_array(get(held[name])) for name in ("values", "vectors", "tie_ends"))
    return replace(Eigenbasis.restore(graph, operator, *arrays), can_grow=held["can_grow"])


def _rebuild_positions(table: Table, held: Held, get: Get) -> Positions:
    if held["columns"]:
        return find_positions(table.graph, table.frame, held["columns"])
    layout = frozen_array(get(held["layout"]))
    _require(layout.shape == (len(table.graph), 2) and np.isfinite(layout).all(), "the layout")
    return Positions("plane", layout, ())


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} does not fit the graph")
