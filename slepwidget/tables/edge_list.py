"""Tables that list edges: one edge a row, or a node and its neighbours in each row."""

import re
from collections.abc import Collection, Hashable, Sequence

import numpy as np
import pandas as pd

from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import MISSING, are_integers
from slepwidget.tables.edges import Edges
from slepwidget.tables.ends import find_ends
from slepwidget.tables.labels import label_index, texts_with
from slepwidget.tables.names import names_totals, plain_name
from slepwidget.tables.neighbors import owner_column, pick_columns
from slepwidget.tables.numbering import are_distinct, factorize_cells, factorize_integers
from slepwidget.tables.options import Options
from slepwidget.tables.sections import refuse_other_tables
from slepwidget.tables.table import Table
from slepwidget.tables.two_mode import require_one_kind, split_kinds
from slepwidget.tables.weights import add_weights
from slepwidget.wording import count, quote, quote_some

# Excel shows a number of 12 digits or more as 1.23457E+11, and saves it so. Floats hold 15 digits.
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+(1[1-9]|[2-9]\d)|\d\.\d+e\+(1[6-9]|[2-9]\d)")
# A survey has a few short codes for nobody, such as −8 and −9. More negative numbers are ids.
_MOST_CODES = 2


def edge_list(table: Table, options: Options) -> Edges:
    """One edge a row. Nodes are in order of first appearance."""
    ends = find_ends(table, options)
    codes, labels = _number_nodes(table, ends)
    if gaps := _gap_words(table, codes, labels, options):
        codes, labels = _number_nodes(table, ends, gaps)
    if (codes < 0).any():
        codes = _complete_rows(table, codes, labels, options)
    edges = Edges(labels, codes[:, 0], codes[:, 1], end_names=ends)
    refuse_other_tables(table, edges, options)
    if not options.has_named_ends and options.missing_ends != "names":
        _refuse_joined_names(table, labels, Advice("if it is one", source=ends[0], target=ends[1]))
    if table.headings or (table.from_text and table.frame.shape[1] > 2):
        edges.notes.append(f"The edges' ends are {quote(ends[0])} and {quote(ends[1])}.")
    if options.two_mode is None:
        require_one_kind(table, ends, edges, options)
    directions = _directions(table.frame.drop(columns=list(ends)))
    if directions is not None:
        edges.directed = directions.to_numpy()
    add_weights(edges, table, options, ends, None if directions is None else directions.name)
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
    # A word such as NA is a pick only if it has a row of its own.
    gaps = {*labels[labels.isin(MISSING)]} - {*labels[codes[codes[:, 0] >= 0, 0]]}
    if gaps and options.missing_ends != "names":
        codes, labels = _number_nodes(table, [owner, *picks], gaps)
        table.notes.append(f"Took {quote_some(sorted(gaps))} as no pick.")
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


def _number_nodes(
    table: Table, names: Sequence[Hashable], gaps: Collection[Hashable] = ()
) -> tuple[np.ndarray, pd.Index]:
    """Each cell's position among the labels, or −1 if it is empty or in `gaps`; and the labels."""
    columns = [table.written(name) for name in names]
    if all(column.dtype == np.int64 for column in columns) and len(table.frame) and not gaps:
        codes, integers = factorize_integers([column.to_numpy() for column in columns])
        return codes, pd.Index(integers)
    try:
        # Column by column, pandas numbers the texts without making a Python object of each.
        by_column, cells = factorize_cells(pd.concat(_of_one_type(columns), ignore_index=True))
    except TypeError as error:
        raise InputError(f"Node labels are single values such as text ({error}).") from None
    if not len(cells):
        raise table.error("it has no edges.")
    # Number them again row by row. Adding 1 makes 0 the code of an empty cell.
    by_column += 1
    by_column = by_column.reshape(len(names), -1)
    codes, order = factorize_integers(by_column, out=by_column)
    is_node, cells = order > 0, cells[order[order > 0] - 1]
    _refuse_rounded_ids(table, cells)
    labels = table.labels(cells)
    empty = [""] if table.from_text or table.headings else []  # in a list of tuples, it is a name
    if (is_gap := labels.isna() | labels.isin([*empty, *gaps])).any():
        # Without its gaps, a column of text may turn out to hold integers.
        is_node[is_node], labels = ~is_gap, table.labels(cells[~is_gap])
    if not is_node.all() or not are_distinct(labels):
        # Padded spellings of one name become one node, and an empty cell gets −1.
        positions = np.full(len(order), -1)
        positions[is_node], merged = labels.factorize()
        codes, labels = positions[codes], label_index(merged)
    return codes, labels


def _of_one_type(columns: list[pd.Series]) -> list[pd.Series]:
    """All as text if a text column and a numeric one share a number, so that "7" is node 7."""
    numeric = [column.dropna() for column in columns if column.dtype.kind in "iuf"]
    texts = (column for column in columns if column.dtype.kind == "O")
    if any(pd.to_numeric(t, errors="coerce").isin(n).any() for t in texts for n in numeric):
        return [c.convert_dtypes().astype(object).map(str, na_action="ignore") for c in columns]
    return columns


def _refuse_rounded_ids(table: Table, cells: pd.Index) -> None:
    """Refuse long ids that have lost their last digits, which would make several nodes one."""
    floats = cells[np.abs(cells) >= 2**53].map(float).map(repr) if cells.dtype.kind == "f" else []
    texts = texts_with(cells, "+")
    if rounded := next(filter(_ROUNDED.fullmatch, map(str.strip, [*floats, *texts])), None):
        raise table.error(
            f"the id {rounded} has lost its last digits, so different nodes may have become one. "
            "Go back to the original, and load its ids as text, in Excel or in pandas."
        )


def _gap_words(
    table: Table, codes: np.ndarray, labels: pd.Index, options: Options
) -> list[Hashable]:
    """The labels such as NA or −99 that stand for nobody, and would join all who have no tie."""
    is_gap = labels < 0 if labels.dtype.kind == "i" else labels.isin(MISSING)
    found = np.flatnonzero(is_gap)
    if labels.dtype.kind == "i" and (len(found) > _MOST_CODES or labels[found].min() < -9999):
        return []
    words = labels[found].tolist()
    if not words or options.missing_ends is not None:
        return words if options.missing_ends == "drop" else []
    # A word joins nothing if no column has it twice. It is a name then, unless it is unlike the
    # others: a target among numbers, or bare among quoted names, as R writes a gap.
    counts, others = (codes[:, :, None] == found).sum(axis=0), labels.delete(found)[:100]
    is_among_numbers = not counts[0].any() and are_integers(others)
    is_bare = (
        len(others)
        and all(map(table.is_quoted, others[:3]))
        and not all(map(table.is_quoted, words))
    )
    if counts.max() == 1 and not (is_among_numbers or is_bare):
        table.notes.append(f"Took {quote_some(words)} as a name, and not as a missing end.")
        return []
    raise table.error(
        f"{quote_some(words)} may stand for nobody, or be the name of a node.",
        Advice("if it stands for nobody", missing_ends="drop"),
        Advice("if it is a name", missing_ends="names"),
        row=table.frame.index[int(np.isin(codes, found).any(axis=1).argmax())],
    )


def _complete_rows(
    table: Table, codes: np.ndarray, labels: pd.Index, options: Options
) -> np.ndarray:
    """The codes of the rows with both ends. The table is cut down to those rows too."""
    is_complete = np.all(codes >= 0, axis=1)
    is_partial = ~is_complete & (
        np.any(codes >= 0, axis=1) | table.frame.notna().any(axis=1).to_numpy()
    )
    for row in np.flatnonzero(is_partial)[[0, -1]] if is_partial.any() else []:
        is_total = codes[row, 0] >= 0 and names_totals(labels[codes[row, 0]])
        if is_total or options.missing_ends != "drop":
            raise table.error(
                f"it has no {'source' if codes[row, 0] < 0 else 'target'}. Complete or remove it.",
                *([] if is_total else [Advice("if such a row is no edge", missing_ends="drop")]),
                row=table.frame.index[row],
            )
    if n_partial := int(is_partial.sum()):
        table.notes.append(f"Took {count(n_partial, 'row')} with a missing end as no edge.")
    if not is_complete.any():
        raise table.error("it has no edges.")
    table.frame = table.frame.loc[is_complete]
    return codes[is_complete]


def _refuse_joined_names(table: Table, labels: pd.Index, advice: Advice) -> None:
    """Refuse a cell such as "Bob; Cy" whose parts are nodes too."""
    for text in texts_with(labels, ";,"):
        parts = [part.strip() for part in re.split("[;,]", text)]
        # A comma also stands in names such as "Lee, Ann", so it needs more than half the parts.
        if 2 * sum(part in labels for part in parts) >= len(parts) + ("," in text):
            cause = f"{quote(text)} seems to name several nodes. Give each its own row or cell."
            raise table.error(cause, advice)


def _directions(others: pd.DataFrame) -> pd.Series | None:
    """Whether each edge is directed, if a Type column says so, as in Gephi."""
    for name, column in others.items():
        if plain_name(name) == "type" and column.dtype.kind == "O":
            codes, found = pd.factorize(column)
            kinds = pd.Index([str(kind).strip().lower() for kind in found])
            undirected = kinds.isin(["undirected", "mutual"])
            if undirected.any() or "directed" in kinds:
                return pd.Series(~np.append(undirected, False)[codes], name=name)
    return None
