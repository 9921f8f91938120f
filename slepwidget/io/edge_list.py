"""An edge list in a table: one edge a row."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slepwidget.graph.columns import find_endpoints, find_weight, plain_name
from slepwidget.io.cells import MISSING, identifiers, is_number, tidy
from slepwidget.io.dialect import BLANKS
from slepwidget.io.edge_checks import (
    check_first_row,
    check_further_nodes,
    check_guessed_ends,
    check_guessed_weight,
)
from slepwidget.io.edge_header import column_names, has_header, settle_header
from slepwidget.io.edges_or_matrix import konect_kind
from slepwidget.io.headings import column_name, names_both_ends
from slepwidget.io.integers import has_dressed_integers, number_integers
from slepwidget.io.network import Network
from slepwidget.io.options import Column
from slepwidget.io.source import quoted
from slepwidget.io.table import Table


def read_edge_list(table: Table) -> Network:
    header = has_header(table)
    network = _read(table, bool(header))
    if header is None and settle_header(table, network.rows, network.columns):
        return _read(table, header=True)
    if not header and table.options.header is None:
        check_first_row(table, network)
    return network


def _read(table: Table, header: bool) -> Network:
    options, first = table.options, int(header)
    names = column_names(table, header)
    if len(names) < 2:
        raise table.error(
            "it has one column, and an edge needs two nodes. If the columns are separated by "
            'something unusual, pass it, such as sep=":".',
            table.head[0].line,
        )
    source, target, notes = find_endpoints(
        names, _named(options.source, names), _named(options.target, names)
    )
    ends = [names.index(str(source)), names.index(str(target))]
    frame = _frame(table, first, ends, names)
    codes, labels = _number_ends(table, first, frame[ends[0]], frame[ends[1]], names)
    is_given = options.layout or options.source is not None or options.target is not None
    named = frame.set_axis(names, axis=1)
    if not is_given and (notes or not header):
        check_guessed_ends(table, named, str(source), str(target))
    if not is_given and not names_both_ends(names):
        check_further_nodes(table, named, str(source), str(target))
    network = Network(labels, codes[:, 0], codes[:, 1], notes=notes if header else [])

    others = named.drop(columns=[source, target])
    name = _weight_column(table, others, header, network.notes)
    if name is not None:
        network.weights = table.numbers(frame[[names.index(name)]], first)[:, 0]
        network.weight_name = name
        if np.isnan(network.weights).any():
            _refuse_short_rows(table, first, names.index(name) + 1)
    network.directed = _directions(table, others)
    if konect_kind(table) == "bip":
        _separate_modes(network)
    return network


def _named(column: Column | None, names: list[str]) -> Any:
    """A column's name, where the caller gave its position."""
    return names[column] if type(column) is int and 0 <= column < len(names) else column


def _frame(table: Table, first: int, ends: list[int], names: list[str]) -> pd.DataFrame:
    """The rows, with the two ends as integers where that loses nothing, and otherwise as text."""
    cells = [cell for row in table.head[first:] for i, cell in enumerate(row.cells) if i in ends]
    plain = all(re.fullmatch(r"-?\d+", cell) for cell in cells)
    plain = plain and not has_dressed_integers(table.encoded, table.sep)
    # pandas is many times quicker at text when it is left to find the type itself.
    frame = table.frame(first, names=ends)
    wanted = "int64" if plain else "str"
    if any(end in frame and frame[end].dtype != wanted for end in ends):
        frame = table.frame(first, names=ends, text=ends)
    extra = frame.iloc[:, len(names) :].notna().any(axis=1).to_numpy()
    # In a sheet, cells beside the named columns are remarks, and never pieces of a split name.
    if extra.any() and not (table.is_sheet and first):
        line, cells = table.row(first, int(extra.argmax()))
        mark = "space" if table.sep == BLANKS else quoted(table.sep)
        raise table.error(
            f"it has {len(cells)} cells, where the table has {len(names)} columns. "
            f"Put quotes around any name or number that holds a {mark}.",
            line,
        )
    if table.sep == BLANKS and frame.iloc[:, -1].replace("", None).hasnans:
        _refuse_short_rows(table, first, len(names))
    return frame.reindex(columns=range(len(names)))


def _refuse_short_rows(table: Table, first: int, width: int) -> None:
    widths = table.row_widths(first)
    if (short := widths < width).any():
        raise table.error(
            f"it has {widths[short][0]} of the table's {max(width, widths.max())} cells. "
            "Complete or remove it, or is the file cut off?",
            table.row(first, int(short.argmax())).line,
        )


def _number_ends(
    table: Table, first: int, sources: pd.Series, targets: pd.Series, names: list[str]
) -> tuple[NDArray[np.integer], pd.Index]:
    """Each edge's two positions, and the labels in order of first appearance."""
    if sources.dtype.kind == targets.dtype.kind == "i":
        codes, distinct = number_integers(np.column_stack([sources, targets]).ravel())
        return codes.reshape(-1, 2), pd.Index(distinct)
    # Column by column, pandas numbers the texts without making a Python object of each.
    by_column, spellings = pd.factorize(pd.concat([sources, targets]), use_na_sentinel=False)
    codes, order = number_integers(by_column.reshape(2, -1).T.ravel())
    texts = list(map(tidy, spellings[order].astype("str").fillna("").tolist()))

    def line_of(position: int) -> int:
        return table.row(first, int(np.argmax(codes == position)) // 2).line

    for position, text in enumerate(texts):
        if not text:
            end = ("source", "target")[int(np.argmax(codes == position)) % 2]
            message = f"it has no {end}. Complete or remove it, or is the file cut off?"
            raise table.error(message, line_of(position))
        if "\n" in text and table.sep in text:
            raise table.open_quote(line_of(position))
    heading = [names[int(str(column.name))] for column in (sources, targets)]
    if first and all(name in texts for name in heading):
        repeats = (codes.reshape(-1, 2) == [texts.index(name) for name in heading]).all(axis=1)
        if repeats.any() and names_both_ends(heading):
            line = table.row(first, int(repeats.argmax())).line
            raise table.error("it repeats the header. Remove it.", line)
    if (labels := identifiers(texts)).is_unique:
        return codes.reshape(-1, 2), labels
    merged, labels = pd.factorize(labels)
    return merged[codes].reshape(-1, 2), labels


def _weight_column(
    table: Table, others: pd.DataFrame, header: bool, notes: list[str]
) -> str | None:
    wanted = table.options.weight
    if type(wanted) is int:
        wanted = _named(wanted, column_names(table, header))
    if wanted is None and konect_kind(table) and column_name(2) in others:
        others = others[[column_name(2)]]  # the fourth column is the time
    sample = {name: _sample(column) for name, column in others.items()}
    name, weight_notes = find_weight(pd.DataFrame(sample), wanted)
    if name is None and wanted is None and not header and others.shape[1]:
        weight_notes = ["Every edge counts as 1: no column after the first two holds numbers."]
    notes += weight_notes
    if name is not None and wanted is None and weight_notes:
        check_guessed_weight(table, others[name])
    return None if name is None else str(name)


def _sample(column: pd.Series) -> pd.Series:
    """The first cells that are filled, with 1 for each number that is still text."""
    cells = column.head(1000).dropna()
    cells = cells if len(cells) else column.dropna().head(1000)
    if cells.dtype.kind == "O":
        texts = [tidy(str(cell)) for cell in cells]
        filled = [text for text in texts if text not in MISSING]
        # A sum of money is meant as a weight, so it must be refused and not passed over.
        numbers = [1.0 if is_number(text.strip("$€£%")) else text for text in filled]
        return pd.Series(numbers, dtype=object)
    return cells.reset_index(drop=True)


def _directions(table: Table, others: pd.DataFrame) -> bool | NDArray[np.bool_]:
    """Gephi marks each row as Directed or Undirected. Other rows run from source to target."""
    for name in others:
        if plain_name(name) == "type" and others[name].dtype.kind == "O":
            codes, kinds = pd.factorize(others[name])
            undirected = [str(kind).strip().lower() in ("undirected", "mutual") for kind in kinds]
            return ~np.array([*undirected, False])[codes]
    return konect_kind(table) not in ("sym", "bip")


def _separate_modes(network: Network) -> None:
    """KONECT numbers both sides of a two-mode network from 1."""
    labels = pd.Index(network.labels)
    (rows, left), (columns, right) = pd.factorize(network.rows), pd.factorize(network.columns)
    network.labels = pd.Index([f"L{i}" for i in labels[left]] + [f"R{i}" for i in labels[right]])
    network.rows, network.columns = rows, columns + len(left)
    network.attributes = pd.DataFrame({"side": ["left"] * len(left) + ["right"] * len(right)})
    network.notes.append("The network has two sides, so their numbers became L1, … and R1, …")
