"""Tables that list edges: one edge a row, or a node and its neighbours in each row."""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import parse_integer
from slepwidget.tables.edges import Edges
from slepwidget.tables.ends import find_ends
from slepwidget.tables.integers import factorize_integers
from slepwidget.tables.labels import label_index, texts_among
from slepwidget.tables.names import Pair, names_a_weight, plain_name, usual_ends
from slepwidget.tables.neighbors import owner_column, pick_columns
from slepwidget.tables.options import Options
from slepwidget.tables.table import LOST_ROW, Table
from slepwidget.tables.two_mode import require_one_kind, split_kinds
from slepwidget.tables.weights import add_weights
from slepwidget.wording import quote, quote_some


def edge_list(table: Table, options: Options) -> Edges:
    """One edge a row. Nodes are in order of first appearance."""
    ends = find_ends(table, options)
    codes, labels = _number_nodes(table, ends)
    if (codes < 0).any():  # rows with nothing in them are left out
        is_filled = (codes >= 0).any(axis=1) | table.frame.notna().any(axis=1).to_numpy()
        codes, table.frame = codes[is_filled], table.frame[is_filled]
    if (codes < 0).any():
        raise _missing_end_error(table, codes, ends, options)
    edges = Edges(labels, codes[:, 0], codes[:, 1], end_names=ends)
    _refuse_misplaced_header(table, edges)
    if not options.has_named_ends:
        _refuse_joined_names(table, labels, Advice("if it is one", source=ends[0], target=ends[1]))
    if table.headings or (table.from_text and table.frame.shape[1] > 2):
        edges.notes.append(f"The edges' ends are {quote(ends[0])} and {quote(ends[1])}.")
    if options.two_mode is None:
        require_one_kind(table, ends, edges, options)
    add_weights(edges, table, options, ends)
    edges.directed = _directions(table.frame.drop(columns=list(ends)))
    return split_kinds(edges, ends) if options.two_mode else edges


def neighbor_list(table: Table, options: Options) -> Edges:
    """A node and its neighbours in each row. `target` names any one column of the neighbours."""
    owner, target = table.column(options.source, "source"), table.column(options.target, "target")
    owner = owner_column(table.frame) if owner is None else owner
    choices = pick_columns(table.frame, owner)
    if target is None and len(choices) > 1:
        advice = [Advice(f"for {quote_some(names, 3)}", target=names[0]) for names in choices]
        raise table.error("several sets of columns could hold the neighbours.", *advice)
    picks = next((names for names in choices if target is None or target in names), [target])
    codes, labels = _number_nodes(table, [owner, *picks])
    counts_from_one = labels.dtype.kind == "i" and labels[codes[codes[:, 0] >= 0, 0]].min() > 0
    if counts_from_one and (labels <= 0).any():  # then 0 and codes such as −9 mean "nobody"
        positions = np.where(labels > 0, np.cumsum(labels > 0) - 1, -1)
        codes, labels = np.append(positions, -1)[codes], labels[labels > 0]
    if options.source is None:
        _refuse_joined_names(table, labels, Advice("if it is one", source=owner))
    rows, columns = np.nonzero(codes[:, 1:] >= 0)
    if len(ownerless := rows[codes[rows, 0] < 0]):
        raise table.error("it has neighbours and no node. Complete or remove it.", row=ownerless[0])
    edges = Edges(labels, codes[rows, 0], codes[rows, columns + 1], end_names=(owner,))
    edges.notes.append(f"Joined each {quote(owner)} to those in {quote_some(picks, 12)}.")
    if options.two_mode:
        return split_kinds(edges, (owner, ""))
    if outside := np.setdiff1d(edges.columns, codes[:, 0]).tolist():
        edges.notes.append(f"Picked, but with no row of their own: {quote_some(labels[outside])}.")
    return edges


def _number_nodes(table: Table, names: Sequence[Hashable]) -> tuple[np.ndarray, pd.Index]:
    """Each cell's position among the labels, or −1 if it is empty; and the labels."""
    columns = [table.written(name) for name in names]
    if all(column.dtype == np.int64 for column in columns) and len(table.frame):
        codes, integers = factorize_integers(np.column_stack(columns).ravel())
        return codes.reshape(-1, len(names)), pd.Index(integers)
    try:
        # Column by column, pandas numbers the texts without making a Python object of each.
        by_column, cells = pd.factorize(pd.concat(_of_one_type(columns), ignore_index=True))
    except TypeError as error:
        raise InputError(f"Node labels are single values such as text ({error}).") from None
    if not len(cells):
        raise table.error("it has no edges.")
    # Number them again row by row. Adding 1 makes 0 the code of an empty cell.
    codes, order = factorize_integers(by_column.reshape(len(names), -1).T.ravel() + 1)
    labels = table.labels(cells[order[order > 0] - 1])
    if len(labels) < len(order) or labels.hasnans or not labels.is_unique:
        # Padded spellings of one name become one node, and an empty cell gets −1.
        positions = np.full(len(order), -1)
        positions[order > 0], merged = labels.factorize()
        codes, labels = positions[codes], label_index(merged)
    return codes.reshape(-1, len(names)), labels


def _of_one_type(columns: list[pd.Series]) -> list[pd.Series]:
    """All as text if a text column and a numeric one share a number, so that "7" is node 7."""
    numeric = [column.dropna() for column in columns if column.dtype.kind in "iuf"]
    texts = (column for column in columns if column.dtype.kind == "O")
    if any(pd.to_numeric(t, errors="coerce").isin(n).any() for t in texts for n in numeric):
        return [c.convert_dtypes().astype(object).map(str, na_action="ignore") for c in columns]
    return columns


def _missing_end_error(table: Table, codes: np.ndarray, ends: Pair, options: Options) -> InputError:
    row, side = np.argwhere(codes < 0)[0]
    # In a chart of who reports to whom, the person at the top has no target.
    may_be_isolated = side == 1 and options.has_named_ends and not names_a_weight(table.frame)
    alone = Advice(
        "if it is a node with no edge", layout="neighbors", source=ends[0], target=ends[1]
    )
    cause = f"it has no {('source', 'target')[side]}. Complete or remove it."
    return table.error(cause, *([alone] if may_be_isolated else []), row=table.frame.index[row])


def _refuse_misplaced_header(table: Table, edges: Edges) -> None:
    """Refuse a header among the edges, and an edge that was taken for the header."""
    ends, labels = edges.end_names, edges.labels
    if usual_ends(ends, sure=True):
        source, target = (labels.isin([name]) for name in ends)
        if source.any() and (repeats := source[edges.rows] & target[edges.columns]).any():
            row = table.frame.index[repeats.argmax()]
            raise table.error("it repeats the header. Remove it.", row=row)
    elif not table.from_text and isinstance(ends[0], str) and not usual_ends(ends):
        names = [parse_integer(str(name)) for name in ends] if labels.dtype.kind == "i" else ends
        if labels.isin([name for name in names if name is not None]).any():
            cause = f"its columns' names, {quote_some(ends)}, are nodes, so its first edge"
            raise table.error(f"{cause} {LOST_ROW}")


def _refuse_joined_names(table: Table, labels: pd.Index, advice: Advice) -> None:
    """Refuse a cell such as "Bob; Cy" whose parts are nodes too."""
    for text in [text for text in texts_among(labels) if ";" in text or "," in text]:
        parts = [part.strip() for part in re.split("[;,]", text)]
        # A comma also stands in names such as "Lee, Ann", so it needs more than half the parts.
        if 2 * sum(part in labels for part in parts) >= len(parts) + ("," in text):
            cause = f"{quote(text)} seems to name several nodes. Give each its own row or cell."
            raise table.error(cause, advice)


def _directions(others: pd.DataFrame) -> bool | np.ndarray:
    """Whether each edge is directed: yes, unless a Type column, as in Gephi, says otherwise."""
    for name, column in others.items():
        if plain_name(name) == "type" and column.dtype.kind == "O":
            codes, kinds = pd.factorize(column)
            undirected = [str(kind).strip().lower() in ("undirected", "mutual") for kind in kinds]
            return ~np.array([*undirected, False])[codes]
    return True
