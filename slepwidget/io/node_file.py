"""A table of nodes in a file."""

from dataclasses import replace

import pandas as pd

from slepwidget.io import sheets
from slepwidget.io.files import FilePath, InputFile, open_file
from slepwidget.io.formats import refuse_other_formats
from slepwidget.tables.cells import is_number
from slepwidget.tables.dialect import BLANKS
from slepwidget.tables.edges import Edges
from slepwidget.tables.header import has_header
from slepwidget.tables.names import plain_name
from slepwidget.tables.node_table import KEY_NAMES, labelled
from slepwidget.tables.options import Options
from slepwidget.tables.rows import Rows
from slepwidget.tables.text import TextTable

_NAME_COLUMNS = ("name", "sharedname", "label", "names", "labels", "region", "roi", "key")
_BRAINNET_COLUMNS = ["x", "y", "z", "color", "size", "label"]  # of BrainNet Viewer's .node files
_NO_SEPARATOR = "\x1f"  # a control character that no table holds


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
        key=key, header=header, sep=sep, decimal=decimal, comment=comment, sheet=sheet
    )
    return labelled(node_file(open_file(path, encoding), options), options)


def node_file(
    file: InputFile, options: Options, edges: Edges | None = None, edge_sheet: str | None = None
) -> TextTable:
    """The table in a file, with its cells as text. The labels of `edges` help find its header."""
    refuse_other_formats(file)
    is_sheet = file.suffix in sheets.SUFFIXES
    text = sheets.node_sheet(file, options.sheet, edge_sheet) if is_sheet else file.text()
    known = _known_names(edges)
    if options.comment is None and edges is not None and "#" in text:
        # A line that starts with # is a comment, unless a node's name starts with #.
        options = replace(options, comment=False if any(n[:1] == "#" for n in known) else "#")
    with file.parsing("a table"):
        rows = Rows(text, file.name, options, _is_node_table_header, is_sheet)
        if rows.sep == BLANKS and options.sep != BLANKS and _is_one_column(rows, file, known):
            rows = Rows(text, file.name, replace(options, sep=_NO_SEPARATOR), _is_node_table_header)
        starts_with_node = options.header is None and rows.sample[0][0] in known
        starts_with_node &= not rows.has_marked_header
        header = _is_node_table_header(rows.sample[0]) if starts_with_node else has_header(rows)
        if header is None and edges is not None and edges.numbered:
            # Without a header, there is one row for each node.
            header = rows.count(len(edges.labels) + 1) != len(edges.labels)
        elif header is None:
            header = not known.intersection(rows.sample[0])
        table = TextTable(rows, header, as_text=True)
    if file.suffix == ".node" and not header and table.frame.shape[1] in (5, 6):
        table.frame.columns = pd.Index(_BRAINNET_COLUMNS[: table.frame.shape[1]])
        table.frame = table.frame.mask(table.frame == "-")
        table.index = table.index.rename("row")  # its names may repeat, so they are no labels
    return table


def _known_names(edges: Edges | None) -> set[str]:
    """Every label, id and display name by which the table could refer to a node."""
    if edges is None or edges.numbered:
        return set()
    table = pd.DataFrame(edges.attributes).filter(["id", "label"])
    return set(map(str, [*edges.labels.tolist(), *table.to_numpy(object).ravel()]))


def _is_node_table_header(cells: list[str]) -> bool:
    """Whether a row has a usual name for the column of labels, and no number."""
    names = map(plain_name, cells)
    is_usual = any(KEY_NAMES.fullmatch(name) or name in _NAME_COLUMNS for name in names)
    return is_usual and not any(map(is_number, cells))


def _is_one_column(rows: Rows, file: InputFile, known: set[str]) -> bool:
    """Whether the blanks are inside names, such as New York, and not between columns."""
    first, *body = sample = rows.sample
    if any(" ".join(row) in known for row in sample if len(row) > 1):
        return True
    if len({len(row) for row in body}) > 1 or len(first) < len(sample[-1]) - 1:
        return True
    starts = [row[0] for row in body]
    if set(starts) & known or '"' in rows.text[:1000]:
        return False
    repeats = len(set(starts)) < len(starts) and not all(map(is_number, starts))
    return repeats or file.suffix in (".csv", ".tsv") or not any(map(is_number, sample[-1]))
