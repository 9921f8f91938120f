"""A table of nodes in a file."""

from dataclasses import replace

import pandas as pd

from slepwidget.graph.columns import KEY_NAMES, plain_name
from slepwidget.io import sheets
from slepwidget.io.attributes import standardized, with_display_names
from slepwidget.io.cells import (
    MISSING,
    attribute,
    identifiers,
    is_number,
    is_word,
    tidy,
    whole_number,
)
from slepwidget.io.dialect import BLANKS
from slepwidget.io.edge_header import distinct
from slepwidget.io.headings import column_name, trimmed
from slepwidget.io.network import Network
from slepwidget.io.options import Options
from slepwidget.io.source import FilePath, Source, choices, open_source, quoted
from slepwidget.io.table import Table

_NAME_COLUMNS = ("name", "sharedname", "label", "names", "labels", "region", "roi", "key")
_POSITION_COLUMNS = {"x", "y", "z", "lat", "lon", "lng", "long", "latitude", "longitude"}
_NO_SEPARATOR = "\x1f"


def read_nodes(
    path: FilePath,
    *,
    key: str | int | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    comment: str | bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a node table from text or a workbook, indexed by the nodes' labels.

    The labels are in the column `key`: by default one called `id` or `node`, or else the first.
    Positions are renamed to `x`, `y`, `z` or `longitude`, `latitude`, and display names to
    `label`. The other arguments are those of `read`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "nodes.csv")
    ...     _ = path.write_text("Id;Age\\n007;31,5\\n7;45\\n", encoding="utf-8")
    ...     read_nodes(path)["Age"].to_dict()
    {'007': 31.5, '7': 45.0}
    """
    options = Options(
        header=header, sep=sep, decimal=decimal, comment=comment, sheet=sheet, encoding=encoding
    )
    return node_file(path, options, None, key)


def node_file(
    path: FilePath, options: Options, network: Network | None, key: str | int | None = None
) -> pd.DataFrame:
    source = open_source(path)
    if source.suffix in sheets.SUFFIXES:
        text = sheets.node_sheet(source, options.sheet)
    else:
        text = source.text(options.encoding)
    return node_table(source, text, options, network, key)


def node_table(
    source: Source,
    text: str,
    options: Options,
    network: Network | None,
    key: str | int | None = None,
) -> pd.DataFrame:
    """The table in `text`. The network's own labels help to find its header and its key."""
    known = _known_names(network)
    table = Table(source, text, options, _is_heading)
    if table.sep == BLANKS and options.sep is None and _is_one_column(table, known):
        table = Table(source, text, replace(options, sep=_NO_SEPARATOR), _is_heading)
    header = _has_header(table, network, known) if options.header is None else options.header
    width = max(len(row.cells) for row in table.head)
    frame = table.frame(int(header), text=range(width)).fillna("").map(tidy)
    frame = frame.iloc[:, : max(i + 1 for i in frame if (frame[i] != "").any() or i == 0)]
    frame.columns = pd.Index(_names(table, frame, header))

    name = _key_column(table, frame, key, network, known)
    labels = None if name is None else _labels(table, frame.pop(name), header)
    nodes = pd.DataFrame(
        {n: attribute(cells, table.decimal, table.doubts_points) for n, cells in frame.items()},
        index=frame.index,
    )
    are_points = nodes.shape[1] in (2, 3) and all(dtype.kind in "if" for dtype in nodes.dtypes)
    if not header and name is None and are_points:
        nodes.columns = pd.Index(list("xyz"[: nodes.shape[1]]))
    nodes = standardized(nodes)
    if labels is None:
        return nodes
    return with_display_names(nodes, labels).set_axis(labels.rename(name))


def _known_names(network: Network | None) -> set[str]:
    if network is None or isinstance(network.labels, int):
        return set()
    known = set(map(str, network.labels.tolist()))
    for name in ("id", "label"):
        if network.attributes is not None and name in network.attributes:
            known |= set(map(str, network.attributes[name].dropna().tolist()))
    return known


def _is_heading(cells: list[str]) -> bool:
    return any(plain_name(cell) in (*KEY_NAMES, *_NAME_COLUMNS) for cell in cells) and all(
        not is_number(cell) for cell in cells
    )


def _is_one_column(table: Table, known: set[str]) -> bool:
    """Whether the blanks are inside names, such as New York, and not between columns."""
    rows = [row.cells for row in table.head]
    if any(" ".join(row) in known for row in rows if len(row) > 1):
        return True
    if len({len(row) for row in rows[1:]}) > 1 or len(rows[0]) < len(rows[-1]) - 1:
        return True
    starts = [row[0] for row in rows[1:]]
    if set(starts) & known or '"' in table.text[:1000]:
        return False
    repeats = len(set(starts)) < len(starts) and not all(map(is_number, starts))
    return repeats or table.source.suffix in (".csv", ".tsv") or not any(map(is_number, rows[-1]))


def _has_header(table: Table, network: Network | None, known: set[str]) -> bool:
    first, *body = (trimmed(row.cells) for row in table.head)
    if _is_heading(first) or not first[0] or not body:
        return _is_heading(first) or bool(body)
    columns = [
        [row[i] for row in body if i < len(row) and row[i] not in MISSING]
        for i in range(len(first))
    ]
    over_numbers = [
        is_word(cell)
        for cell, column in zip(first, columns, strict=True)
        if column and all(map(is_number, column))
    ]
    if first[0] in known or (over_numbers and not any(over_numbers) and not known):
        return False
    if over_numbers:
        return any(over_numbers)
    if any(cell in column for cell, column in zip(first, columns, strict=True)):
        return False
    if network is not None and (isinstance(network.labels, int) or network.numbered):
        return table.count_rows(network.size + 1) != network.size
    return not set(first) & known


def _names(table: Table, frame: pd.DataFrame, header: bool) -> list[str]:
    names = trimmed(table.head[0].cells) if header else []
    width = frame.shape[1]
    if header and width > len(names):
        is_short = all(len(row.cells) == len(names) + 1 for row in table.head[1:])
        if not is_short or width > len(names) + 1:
            line = table.row(1, int((frame.iloc[:, -1] != "").to_numpy().argmax())).line
            raise table.error(
                f"it has more cells than the header's {len(names)}. "
                "Name every column, and put quotes around text that holds the separator.",
                line,
            )
        names = ["", *names]  # R leaves out the heading above its row names
    padded = (names + [""] * width)[:width]
    return distinct([name or column_name(i) for i, name in enumerate(padded)])


def _key_column(
    table: Table,
    frame: pd.DataFrame,
    key: str | int | None,
    network: Network | None,
    known: set[str],
) -> str | None:
    """The column of labels, or None for a table that only follows a matrix's order."""
    names = list(frame.columns)
    if key is not None:
        if isinstance(key, int) and 0 <= key < len(names):
            return names[key]
        if key not in names:
            raise table.source.error(
                f"it has no column {quoted(key)}. Pass {choices('key', names)}."
            )
        return str(key)
    has_header = table.head[0].cells[1:2] == names[1:2]
    counts = frame[names[0]].tolist() in [list(map(str, range(s, s + len(frame)))) for s in (0, 1)]
    if has_header and names[0] == column_name(0) and counts and len(names) > 1:
        # The row numbers that R and pandas add come last, or they would pass for numbered nodes.
        unique = [
            name for name in names[1:2] if frame[name].is_unique and _could_label(frame[name])
        ]
        names = unique + names
    usual = [name for word in KEY_NAMES for name in names if plain_name(name) == word]
    if known:
        texts = [name for name in names if any(map(is_word, frame[name].head(20)))]
        named = [name for name in names if plain_name(name) in _NAME_COLUMNS]
        candidates = [*usual, *named, *names[: 2 if names[0] != frame.columns[0] else 1], *texts]
        matches = {
            n: len(known & set(map(str, identifiers(frame[n].unique())))) for n in candidates
        }
        best = max(matches, key=matches.__getitem__)
        if matches[best] and (len(names) > 1 or frame[best].is_unique):
            return next((name for name in usual if matches[name]), best)
    if usual:
        return usual[0]
    in_order = network is None or isinstance(network.labels, int) or network.numbered
    first = frame[names[0]]
    if in_order and not (
        _could_label(first) and (first.is_unique or (network is None and len(names) > 1))
    ):
        return None
    return names[0]


def _could_label(column: pd.Series) -> bool:
    fractions = all(map(is_number, column)) and not all(
        cell.isdigit() or whole_number(cell) is not None for cell in column
    )
    return not fractions and plain_name(column.name) not in _POSITION_COLUMNS


def _labels(table: Table, cells: pd.Series, header: bool) -> pd.Index:
    labels = identifiers(cells)
    faulty = labels.duplicated() | (cells == "").to_numpy()
    if faulty.any():
        row = int(faulty.argmax())
        fault = f"{quoted(cells.iloc[row])} comes twice" if cells.iloc[row] else "there is no label"
        raise table.error(
            f"{fault} in the column {quoted(cells.name)}. Give each node one row, or name the "
            'column of labels with slepwidget.io.read_nodes(path, key="...").',
            table.row(int(header), row).line,
        )
    return labels
