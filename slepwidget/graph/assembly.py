"""What a graph holds, assembled from edges and a node table."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph.alignment import align, marked
from slepwidget.graph.origin import Origin
from slepwidget.graph.rule import apply_rule
from slepwidget.tables.edges import UNWEIGHTED, Edges
from slepwidget.tables.labels import has_row_numbers, label_index, near_duplicates, require_distinct
from slepwidget.tables.node_table import node_columns
from slepwidget.tables.options import Options
from slepwidget.tables.table import Table
from slepwidget.wording import quote, quote_some

# A table, one column, a dict of columns, or only the labels.
NodeData: TypeAlias = pd.DataFrame | pd.Series | Mapping[Any, object] | Iterable[Hashable]


class Parts(NamedTuple):
    adjacency: sparse.csr_array
    nodes: pd.DataFrame
    notes: tuple[str, ...]
    signs: sparse.csr_array | None
    origin: Origin


def assemble(
    edges: Edges, table: NodeData | Table | None, options: Options, origin: Origin
) -> Parts:
    """Apply the adjacency rule and join the node table."""
    if options.weight_column is not None and edges.weight_name is None:
        raise InputError(
            f"These edges have no column {quote(options.weight)}. Leave weight out.", UNWEIGHTED
        )
    if options.weight is False and edges.weights is not None and not edges.signed:
        edges = replace(edges, weights=np.where(np.isnan(edges.weights), np.nan, 1.0))
    require_distinct(edges.labels, "The graph")
    nodes = pd.DataFrame(index=edges.labels) if edges.attributes is None else edges.attributes
    nodes = nodes.set_axis(marked(edges.labels))
    table_notes: list[str] = []
    if table is not None:
        nodes, table_notes = with_table(nodes, table, options, edges.numbered, edges.end_names)
    negative = options.negative or ("absolute" if edges.signed else None)
    adjacency, signs, rule_notes = apply_rule(edges, nodes.index, negative)
    notes = [*edges.notes, *rule_notes, *table_notes]
    if alike := near_duplicates(nodes.index):
        listed = "; ".join(" and ".join(map(quote, group[:3])) for group in alike[:5])
        more = f", and {len(alike) - 5:,} more" * (len(alike) > 5)
        notes.append(f"Labels that look alike are separate nodes: {listed}{more}.")
    origin = replace(origin, weight=edges.weight_name or origin.weight)
    return Parts(adjacency, nodes, tuple(notes), signs, origin)


def with_table(
    nodes: pd.DataFrame,
    data: NodeData | Table,
    options: Options,
    numbered: bool = False,
    end_names: Sequence[object] = (),
) -> tuple[pd.DataFrame, list[str]]:
    """`nodes` with the columns of a table, and notes. `numbered` nodes may take its labels."""
    notes: list[str] = []
    if isinstance(data, pd.Series) and not numbered:
        data = {"value" if data.name is None else data.name: data}
    if isinstance(data, Mapping) and not isinstance(data, Set):  # networkx's nodes are both
        columns = {n: align(nodes.index, v, f"The column {quote(n)}") for n, v in data.items()}
    else:
        table = data if isinstance(data, Table) else Table(_as_frame(data), "The node table")
        added = node_columns(table, nodes, options, numbered, end_names)
        if not (added.index.equals(nodes.index) or has_row_numbers(added.index)):
            nodes = nodes.set_axis(marked(added.index))
        columns, notes = dict(added.items()), table.notes
    if replaced := [name for name in columns if name in nodes.columns]:
        notes.append(f"The node table replaced the earlier {quote_some(replaced)}.")
    rows = pd.RangeIndex(len(nodes))
    series = {name: each.set_axis(rows) for name, each in (dict(nodes.items()) | columns).items()}
    return pd.DataFrame(series, rows, label_index(series)).set_axis(nodes.index), notes


def _as_frame(data: object) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):
        return data.to_frame("value" if data.name is None else data.name)
    if isinstance(data, Iterable) and not isinstance(data, str | bytes | set | frozenset):
        return pd.DataFrame(index=label_index(data).rename("label"))
    raise InputError(
        f"A node table is a DataFrame, not a {type(data).__name__}. "
        "For a table in a file, use sw.read(edges, nodes=path)."
    )
