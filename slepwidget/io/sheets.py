"""Excel workbooks: a sheet becomes comma-separated text, and is then read like any table."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from slepwidget.errors import Advice
from slepwidget.io.files import InputFile
from slepwidget.tables.titles import trimmed
from slepwidget.wording import quote

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.worksheet.worksheet import Worksheet

SUFFIXES = (".xlsx", ".xlsm")

_MAX_CELLS = 50_000_000
_EDGE_SHEETS = {"edges", "edge", "links", "edgelist", "edge list", "ties", "connections"}
_NODE_SHEETS = {"nodes", "node", "vertices", "nodelist", "node list", "elements"}


def network_sheets(
    file: InputFile, sheet: str | int | None
) -> tuple[str, str, str | None, list[str]]:
    """The name and the text of the network's sheet, any sheet of nodes, and all the others."""
    with _workbook(file) as book:
        filled = _filled_sheets(file, book)
        node_sheets = [name for name in filled if name.strip().lower() in _NODE_SHEETS]
        others = [name for name in filled if name not in node_sheets[:1]] or filled
        name = _choose(file, book, others, _EDGE_SHEETS, sheet)
        has_nodes = len(node_sheets) == 1 and node_sheets != [name]
        rest = [other for other in filled if other != name]
        return name, _text(file, book[name]), node_sheets[0] if has_nodes else None, rest


def node_sheet(file: InputFile, sheet: str | int | None, sheet_to_skip: str | None = None) -> str:
    """The text of the sheet that holds a node table. `sheet_to_skip` is the network's."""
    with _workbook(file) as book:
        others = [name for name in _filled_sheets(file, book) if name != sheet_to_skip]
        return _text(file, book[_choose(file, book, others, _NODE_SHEETS, sheet)])


@contextmanager
def _workbook(file: InputFile) -> Iterator["Workbook"]:
    import openpyxl

    # openpyxl parses with defusedxml when that is installed. It warns of styles that it drops.
    with file.parsing("an Excel workbook"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        book = openpyxl.load_workbook(
            file.stream(), read_only=True, data_only=True, keep_links=False
        )
        with closing(book):
            yield book


def _choose(
    file: InputFile, book: "Workbook", filled: list[str], usual: set[str], sheet: str | int | None
) -> str:
    """The `sheet` asked for, or else the only filled one, or the only one with a `usual` name."""
    names = [worksheet.title for worksheet in book.worksheets]
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        return names[sheet]
    if sheet in names:
        return str(sheet)
    if sheet is not None:
        raise file.error(f"it has no sheet {quote(sheet)}.", *(Advice(sheet=n) for n in names))
    if not filled:
        raise file.error("every sheet is empty. Save the workbook again.")
    name, *others = [name for name in filled if name.strip().lower() in usual] or filled
    if others:
        raise file.error("it has several sheets.", *(Advice(sheet=n) for n in filled))
    return name


def _filled_sheets(file: InputFile, book: "Workbook") -> list[str]:
    return [
        sheet.title
        for sheet in book.worksheets
        if sheet.sheet_state == "visible" and any(any(row) for row in _rows(file, sheet))
    ]


def _rows(file: InputFile, sheet: "Worksheet") -> Iterator[list[str]]:
    # The size that a sheet declares is often wrong, and rows beyond it would be lost.
    sheet.reset_dimensions()
    cells = 0
    for row in sheet.iter_rows(values_only=True):
        cells += max(len(row), 10)  # even an empty row takes time and memory
        _check_cells(file, sheet, cells)
        # A line break inside a cell would put line numbers out of step with row numbers.
        yield ["" if cell is None else " ".join(str(cell).splitlines()) for cell in row]


def _check_cells(file: InputFile, sheet: "Worksheet", cells: int) -> None:
    if cells > _MAX_CELLS:
        raise file.too_large(
            f"sheet {quote(sheet.title)} spans more than {_MAX_CELLS:,} cells. "
            "Clear any stray cells, or save it as CSV."
        )


def _text(file: InputFile, sheet: "Worksheet") -> str:
    rows = list(_rows(file, sheet))
    # Unlike a line of text, a row that ends early is whole: its last cells are empty.
    width = max((len(trimmed(row)) for row in rows), default=0)
    _check_cells(file, sheet, width * len(rows))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows((row + [""] * width)[:width] if any(row) else [] for row in rows)
    return text.getvalue()
