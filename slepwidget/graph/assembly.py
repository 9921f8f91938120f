"""What a graph holds, and how that is assembled from edges and a node table."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import Advice, InputError
from slepwidget.graph.alignment import align, with_index_name
from slepwidget.graph.layer_table import LayerTable
from slepwidget.graph.rule import apply_rule
from slepwidget.tables.edges import UNWEIGHTED, Edges
from slepwidget.tables.frames import in_pandas
from slepwidget.tables.labels import has_row_numbers, label_index, require_distinct
from slepwidget.tables.layer_column import MOST_LAYERS
from slepwidget.tables.look_alikes import near_duplicates
from slepwidget.tables.node_table import node_columns
from slepwidget.tables.numbering import factorize_integers
from slepwidget.tables.options import Negative, Options
from slepwidget.tables.table import Table
from slepwidget.tables.weights import refuse_distances
from slepwidget.wording import quote, quote_some

# A table, one column, a dict of columns, or only the labels.
NodeData: TypeAlias = pd.DataFrame | pd.Series | Mapping[Any, object] | Iterable[Hashable]

_MOST_LOOK_ALIKES = 5


@dataclass(frozen=True)
class Origin:
    """A graph's name, its credit line, and the column that gave its weights.

    `public` marks a built-in data set with no node table added, whose card a page may show.
    """

    name: str = ""
    credit: str = ""
    weight: str | None = None
    public: bool = False


UNKNOWN_ORIGIN = Origin()


class GraphParts(NamedTuple):
    """What a `Graph` holds. Its properties of the same names say what each is."""

    adjacency: sparse.csr_array
    nodes: pd.DataFrame
    notes: tuple[str, ...]
    signs: sparse.csr_array | None
    origin: Origin
    repels: bool = False
    layers: LayerTable | None = None


def assemble(
    edges: Edges, table: NodeData | Table | None, options: Options, origin: Origin
) -> GraphParts:
    """Apply the adjacency rule to `edges`, and join the user's node `table`."""
    edges = _of_layers(edges, options)
    if options.weight_column is not None and edges.weight_name is None:
        raise InputError(
            f"These edges have no column {quote(options.weight)}. Leave weight out.", UNWEIGHTED
        )
    if options.weight is False and edges.weights is not None and not edges.signed:
        # Each edge counts as 1, and a missing weight is still no edge. `negative` needs the signs.
        ones = np.where((edges.weights < 0) & bool(options.negative), -1.0, 1.0)
        edges = replace(edges, weights=np.where(np.isnan(edges.weights), np.nan, ones))
    require_distinct(edges.labels, "The graph")
    nodes = pd.DataFrame(index=edges.labels) if edges.attributes is None else edges.attributes
    nodes = nodes.set_axis(with_index_name(edges.labels))
    table_notes: list[str] = []
    if table is not None:
        nodes, table_notes = joined(nodes, table, options, edges.numbered, edges.end_names)
    negative = options.negative
    if edges.layers is None:
        layers, (adjacency, signs, rule_notes) = None, apply_rule(edges, nodes.index, negative)
    else:
        layers, rule_notes = _layer_table(edges, edges.layers, nodes.index, negative)
        adjacency, signs = layers.summed(len(nodes))
        rule_notes += layers.offset_notes(len(nodes))
    if options.weight is None and signs is None:
        refuse_distances(edges, adjacency)
    notes = [*edges.notes, *rule_notes, *table_notes]
    if groups := near_duplicates(nodes.index):
        notes.append(_look_alike_note(groups))
    origin = replace(origin, weight=edges.weight_name or origin.weight)
    return GraphParts(adjacency, nodes, tuple(notes), signs, origin, negative == "repel", layers)


def _layer_table(
    edges: Edges, layers: pd.Series, labels: pd.Index, negative: Negative | None
) -> tuple[LayerTable, list[str]]:
    """The rule applied once, to a graph with a copy of each node in each layer that it is in.

    So all layers are made symmetric alike, even one that is symmetric by chance.
    """
    offsets = layers.cat.codes.to_numpy(np.int64) * len(labels)
    both = np.concatenate([offsets + edges.rows, offsets + edges.columns])
    ends, copies = factorize_integers([both])
    layer, node = np.divmod(copies, len(labels))
    apart = replace(edges, rows=ends[: len(offsets), 0], columns=ends[len(offsets) :, 0])
    adjacency, signs, notes = apply_rule(apart, labels[node], negative)
    upper = sparse.triu(adjacency if signs is None else adjacency * signs, format="coo")
    names, ordered = layers.cat.categories.tolist(), bool(layers.cat.ordered)
    pairs = node[upper.row], node[upper.col]
    return LayerTable.of(names, ordered, layer[upper.row], pairs, upper.data), notes


def _of_layers(edges: Edges, options: Options) -> Edges:
    """The edges of the layer that was asked for, or all. They have `layers` if those are kept."""
    if edges.layers is None:
        if options.wants_layers:
            raise InputError(
                "These edges have no column of layers. In an edge list, give its name as layers. "
                "To make layers of several graphs, use sw.build.layers."
            )
        return edges
    if edges.layer is None:
        names = edges.layers.cat.categories
        are_several = options.layers is None and len(names) > 1
        if options.wants_layers or (are_several and edges.declares_layers):
            if len(names) > MOST_LAYERS:
                cause = f"There are {len(names):,} layers, and {MOST_LAYERS:,} is the most."
                raise InputError(cause, Advice("to add them up", layers=False))
            return edges
        way = Advice("to keep them apart", layers=edges.layers.name)
        notes = [f"Added up the layers {quote_some(names, 12)}. Pass {way}."] if are_several else []
        return replace(edges, layers=None, notes=[*edges.notes, *notes])
    kept = (edges.layers == edges.layer).to_numpy(bool, na_value=False)
    return replace(
        edges,
        rows=edges.rows[kept],
        columns=edges.columns[kept],
        weights=None if edges.weights is None else edges.weights[kept],
        directed=np.broadcast_to(edges.directed, kept.shape)[kept],
        layers=None,
        weight_name=edges.layer,
    )


def _look_alike_note(groups: list[list[str]]) -> str:
    listed = "; ".join(" and ".join(map(quote, group[:3])) for group in groups[:_MOST_LOOK_ALIKES])
    if len(groups) > _MOST_LOOK_ALIKES:
        listed += f", and {len(groups) - _MOST_LOOK_ALIKES:,} more"
    return f"Labels that look alike are separate nodes: {listed}."


def joined(
    nodes: pd.DataFrame,
    data: NodeData | Table,
    options: Options,
    numbered: bool = False,
    end_names: Sequence[object] = (),
) -> tuple[pd.DataFrame, list[str]]:
    """`nodes` with the columns of `data`, and notes on the join.

    `numbered` nodes have no labels of their own, and may take the table's. `end_names` are the
    edge list's source and target columns, which help to find the table's column of labels.
    """
    notes: list[str] = []
    data = data if isinstance(data, Table) else in_pandas(data)
    if isinstance(data, pd.Series):
        name = "value" if data.name is None else data.name
        data = data.to_frame(name) if numbered else {name: data}
    if isinstance(data, Mapping) and not isinstance(data, Set):  # networkx's nodes are both
        columns = {
            name: align(nodes.index, values, f"The column {quote(name)}")
            for name, values in data.items()
        }
    else:
        table = data if isinstance(data, Table) else Table(_as_frame(data), "The node table")
        added = node_columns(table, nodes, options, numbered, end_names)
        if not (added.index.equals(nodes.index) or has_row_numbers(added.index)):
            nodes = nodes.set_axis(with_index_name(added.index))
        columns, notes = dict(added.items()), table.notes
    if replaced := [name for name in columns if name in nodes.columns]:
        notes.append(f"The node table replaced the earlier {quote_some(replaced)}.")
    # The columns are in node order already, so pandas is kept from matching their labels again.
    rows = pd.RangeIndex(len(nodes))
    columns = {name: each.set_axis(rows) for name, each in (dict(nodes.items()) | columns).items()}
    return pd.DataFrame(columns, rows, label_index(columns)).set_axis(nodes.index), notes


def _as_frame(data: object) -> pd.DataFrame:
    """A DataFrame as it is, or a list of labels as a table without columns."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, Iterable) and not isinstance(data, str | bytes | set | frozenset):
        return pd.DataFrame(index=label_index(data).rename("label"))
    raise InputError(
        f"A node table is a DataFrame, not a {type(data).__name__}. "
        "For a table in a file, use sw.read(edges, nodes=path)."
    )
