"""A user's table as labelled rows of numbers, for the builders and for k-means."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from slepwidget.build.missing_codes import Missing, blank_codes
from slepwidget.checks import column_named
from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import CellError, parse_numbers
from slepwidget.tables.labels import has_row_numbers, label_index, require_distinct
from slepwidget.tables.roles import is_id_name, is_numbering, plain_name, role_of
from slepwidget.wording import count, quote, quote_some

Table: TypeAlias = (
    pd.DataFrame | ArrayLike | sparse.sparray | sparse.spmatrix | Mapping[Hashable, ArrayLike]
)
ColumnNames: TypeAlias = Hashable | Iterable[Hashable]

# The peak memory for each edge while a Graph is assembled.
BYTES_PER_EDGE = 120
# In a shorter table, real measurements can be 1 to N by chance.
_FEWEST_NUMBERED_ROWS = 20


class Measurements(NamedTuple):
    """The numbers of a table, with NaN where one is missing, and notes on how they were read."""

    values: np.ndarray
    rows: pd.Index
    columns: pd.Index
    notes: list[str]
    coded: np.ndarray  # True for each cell that held a missing-answer code


def as_frame(table: Any, what: str) -> pd.DataFrame:
    """A DataFrame, array or nested list as a DataFrame. `what` says what it should hold."""
    try:
        frame = pd.DataFrame(table.toarray() if hasattr(table, "toarray") else table)
    except (TypeError, ValueError):
        frame = pd.DataFrame()
    if frame.empty or not (isinstance(table, Mapping | list | tuple) or hasattr(table, "shape")):
        raise InputError(f"Pass a DataFrame or a two-dimensional array with {what}.")
    return frame


def read_measurements(
    frame: pd.DataFrame, measurements: ColumnNames = (), missing: Missing = None
) -> Measurements:
    """The table's numbers, without its identifiers and its missing-answer codes.

    A column that seems to be no measurement raises an error, unless `measurements` names it.
    """
    confirmed = _named_columns(frame, measurements)
    frame, notes = index_by_identifier(frame, confirmed)
    _refuse_other_roles(frame, confirmed)
    given = numbers_of(frame)
    values = blank_codes(given, frame.columns, missing)
    coded = np.isnan(values) & ~np.isnan(given)
    if coded.any():
        codes = ", ".join(f"{code:.10g}" for code in np.unique(given[coded]))
        notes.append(f"Took {codes} as a missing answer in {count(coded.sum(), 'cell')}.")
    return Measurements(values, frame.index, frame.columns, notes, coded)


def complete_rows(table: Measurements) -> tuple[np.ndarray, list[str]]:
    """A mask of the rows with no missing-answer code, and a note if there are others.

    A distance needs every coordinate, so an empty cell in one of those rows is an error.
    """
    kept = np.count_nonzero(table.coded, axis=1) == 0
    empty = np.isnan(table.values) & kept[:, None]
    if empty.any():
        row, column = np.argwhere(empty)[0]
        raise InputError(
            f"Point {quote(table.rows[row])} has no value in column "
            f"{quote(table.columns[column])}. Fill in the missing values, or drop such rows with "
            ".dropna()."
        )
    if not kept.any():
        raise InputError("Every row has a missing answer. Leave out the emptiest columns.")
    note = f"Left out {count((~kept).sum(), 'row')} with a missing answer."
    return kept, [] if kept.all() else [note]


def _named_columns(frame: pd.DataFrame, names: ColumnNames) -> list[Hashable]:
    listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return [column_named(name, frame.columns, "measurements") for name in listed]


def index_by_identifier(
    frame: pd.DataFrame, measurements: ColumnNames = ()
) -> tuple[pd.DataFrame, list[str]]:
    """The table without the columns that identify its rows, one of which becomes its index."""
    confirmed = _named_columns(frame, measurements)
    names = [
        name for name, column in frame.items() if name not in confirmed and _identifies(column)
    ]
    # R calls a column of row numbers X, but beside a Y it is a coordinate.
    names = [name for name in names if name != "X" or "Y" not in frame.columns]
    if not names:
        return frame, []
    if len(names) == frame.shape[1]:
        raise InputError(
            f"The table has only identifiers: {quote_some(names)}.",
            Advice("if they are measurements", measurements=[*confirmed, *names]),
        )
    require_distinct(label_index(names), "The table's header")
    best = min(
        names, key=lambda name: (not is_id_name(name), frame[name].dtype.kind != "O", str(name))
    )
    notes = [f"Took {quote_some(names)} as identifying the rows, and not as a measurement."]
    if is_id_name(best) or (frame.index.dtype.kind in "iu" and frame.index.name is None):
        frame = frame.set_index(frame[best])
    return frame.drop(columns=names), notes


def _identifies(column: pd.Series) -> bool:
    if plain_name(column.name) == "rank":  # it may be a measurement, so it is asked about
        return False
    # pandas calls the unnamed first column of a CSV file "Unnamed: 0".
    if role_of(column) != "identifier" and plain_name(column.name) != "unnamed0":
        return False
    return column.is_unique and not (column.dtype.kind == "f" and (column % 1 > 0).any())


def _refuse_other_roles(frame: pd.DataFrame, confirmed: list[Hashable]) -> None:
    """Ask about times, repeating identifiers and row numbers. A length is a usual measurement."""
    columns = [column for _, column in frame.items()]
    numbered = [_runs_through_row_numbers(column) for column in columns]
    doubts = {}
    for column, is_numbered in zip(columns, numbered, strict=True):
        if column.name in confirmed or plain_name(column.name) in ("x", "y", "z"):
            continue
        role = role_of(column)
        if role in ("date", "time") and not _is_yes_or_no(column):
            doubts[column.name] = "holds times"
        elif role == "identifier" and not _is_yes_or_no(column):
            doubts[column.name] = "identifies the rows"
        elif is_numbered and not all(numbered):  # if all are, they are ranks
            doubts[column.name] = "numbers the rows"
    if not doubts:
        return
    names = list(doubts)
    found = ", and ".join(f"{quote(name)} {doubts[name]}" for name in names[:3])
    cause = (
        f"It seems that the column {found}. Leave out what is no measurement, with "
        f".drop(columns={names!r})."
    )
    if any(column.dtype.kind not in "iuf" for column in columns if column.name in doubts):
        raise InputError(cause)
    raise InputError(cause, Advice("to analyse it too", measurements=[*confirmed, *names]))


def _is_yes_or_no(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf" and bool(column.dropna().isin([0, 1]).all())


def _runs_through_row_numbers(column: pd.Series) -> bool:
    """Whether the values are consecutive whole numbers, in any order."""
    is_long = column.dtype.kind in "iuf" and len(column) >= _FEWEST_NUMBERED_ROWS
    return is_long and is_numbering((column - column.min()).convert_dtypes())


def numbers_of(frame: pd.DataFrame) -> np.ndarray:
    """The cells as float64, with NaN where one is missing. Text and infinity are errors."""
    columns = []
    for name, column in frame.items():
        try:
            is_numeric = column.dtype.kind in "biuf"
            columns.append(
                column.to_numpy(float, na_value=np.nan) if is_numeric else parse_numbers(column)
            )
        except CellError as error:
            raise InputError(
                f"The column {quote(name)}, row {quote(frame.index[error.position])}: {error} If "
                "the column is text, code it as numbers, make it the index, or leave it out with "
                f".drop(columns=[{quote(name)}])."
            ) from None
        if np.isinf(columns[-1]).any():
            row = frame.index[np.isinf(columns[-1]).argmax()]
            raise InputError(f"The column {quote(name)} is infinite in row {quote(row)}. Mend it.")
    return np.column_stack(columns)


def labels_of(index: pd.Index, owner: str) -> pd.Index | int:
    """The labels on one side of a table, or their number if pandas only numbered them."""
    if has_row_numbers(index):
        return len(index)
    labels = label_index(index)
    require_distinct(labels, owner)
    return labels.rename(index.name)


def order_by_name(columns: pd.Index) -> np.ndarray:
    """An order of the columns that makes sums round alike however the table was arranged."""
    return np.argsort([str(name) for name in columns], kind="stable")


def row_keys(values: np.ndarray) -> np.ndarray:
    """One sortable key for each row, which is equal for equal rows."""
    # Adding 0 turns −0 into 0, and NaN too has more than one pattern of bits.
    cells = np.ascontiguousarray(np.where(np.isnan(values), np.inf, values + 0.0))
    return cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()
