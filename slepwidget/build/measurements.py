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
from slepwidget.tables.cells import CellError, is_number, parse_numbers
from slepwidget.tables.frames import in_pandas
from slepwidget.tables.labels import has_row_numbers, is_numbering, label_index, require_distinct
from slepwidget.tables.names import plain_name, words_of
from slepwidget.tables.roles import is_id_name, is_rating, role_of
from slepwidget.tables.sections import refuse_second_header
from slepwidget.tables.table import Table
from slepwidget.wording import count, quote, quote_some

TableLike: TypeAlias = (
    pd.DataFrame | ArrayLike | sparse.sparray | sparse.spmatrix | Mapping[Hashable, ArrayLike]
)
ColumnNames: TypeAlias = Hashable | Iterable[Hashable]

# In a shorter table, real measurements can be 1 to N by chance.
_FEWEST_NUMBERED_ROWS = 20
# The results of `role_of` that suggest a column is no measurement, and the error's words for each.
_DOUBTFUL_ROLES = {
    "date": "holds times",
    "time": "holds times",
    "identifier": "identifies the rows",
}


class Measurements(NamedTuple):
    """The numbers of a table, with NaN where one is missing, and notes on how they were read."""

    values: np.ndarray
    rows: pd.Index
    columns: pd.Index
    notes: list[str]
    has_missing_code: np.ndarray  # for each row, whether it held a code such as 99


def as_frame(table: Any, what: str) -> pd.DataFrame:
    """A DataFrame, array or nested list as a DataFrame. `what` says what it should hold."""
    table = in_pandas(table)
    try:
        frame = pd.DataFrame(table.toarray() if hasattr(table, "toarray") else table)
    except (TypeError, ValueError):
        frame = pd.DataFrame()
    if frame.empty or not (isinstance(table, Mapping | list | tuple) or hasattr(table, "shape")):
        raise InputError(f"Pass a DataFrame or a two-dimensional array with {what}.")
    refuse_second_header(Table(frame.set_axis(range(frame.shape[1]), axis=1)))
    return frame


def read_measurements(
    frame: pd.DataFrame, measurements: ColumnNames, missing: Missing
) -> Measurements:
    """The table's numbers, without its identifiers and its missing-answer codes.

    A column that seems to be no measurement raises an error, unless `measurements` names it.
    """
    confirmed = _named_columns(frame, measurements)
    frame, notes = index_by_identifier(frame, confirmed)
    _refuse_doubtful_columns(frame, confirmed)
    given = numbers_of(frame)
    scales = (tuple(c.cat.categories) for _, c in frame.items() if _has_worded_levels(c))
    notes += [f"Counted {quote_some(s, 12)} as 1 to {len(s)}." for s in dict.fromkeys(scales)]
    values = blank_codes(given, frame.columns, missing)
    is_code = np.isnan(values) & ~np.isnan(given)
    if is_code.any():
        codes = ", ".join(f"{code:.10g}" for code in np.unique(given[is_code]))
        notes.append(f"Took {codes} as a missing answer in {count(is_code.sum(), 'cell')}.")
    return Measurements(values, frame.index, frame.columns, notes, np.any(is_code, axis=1))


def read_points(frame: pd.DataFrame, measurements: ColumnNames, missing: Missing) -> Measurements:
    """`read_measurements` for distances, which need every coordinate.

    The caller drops the rows with a missing-answer code. An empty cell in another row is an error.
    """
    table = read_measurements(frame, measurements, missing)
    is_empty = np.isnan(table.values) & ~table.has_missing_code[:, None]
    if is_empty.any():
        row, column = np.argwhere(is_empty)[0]
        raise InputError(
            f"Point {quote(table.rows[row])} has no value in column "
            f"{quote(table.columns[column])}. Fill in the missing values, or drop such rows with "
            ".dropna()."
        )
    if table.has_missing_code.all():
        raise InputError("Every row has a missing answer. Leave out the emptiest columns.")
    if n_dropped := table.has_missing_code.sum():
        table.notes.append(f"Left out {count(n_dropped, 'row')} with a missing answer.")
    return table


def _named_columns(frame: pd.DataFrame, names: ColumnNames) -> list[Hashable]:
    listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return [column_named(name, frame.columns, "measurements") for name in listed]


def index_by_identifier(
    frame: pd.DataFrame, measurements: ColumnNames
) -> tuple[pd.DataFrame, list[str]]:
    """The table without the columns that identify its rows, and a note if it had some.

    One of them becomes the index, if it is named like an id or the index only numbers the rows.
    """
    confirmed = _named_columns(frame, measurements)
    names = [name for name, column in frame.items() if _identifies(column, frame.columns)]
    names = [name for name in names if name not in confirmed]
    if not names:
        return frame, []
    if len(names) == frame.shape[1]:
        raise InputError(
            f"The table has only identifiers: {quote_some(names)}.",
            Advice("if they are measurements", measurements=[*confirmed, *names]),
        )
    require_distinct(label_index(names), "The table's header")
    # The best labels are in a column named like an id, and then in one of text.
    best = min(
        names, key=lambda name: (not is_id_name(name), frame[name].dtype.kind != "O", str(name))
    )
    if is_id_name(best) or (frame.index.dtype.kind in "iu" and frame.index.name is None):
        frame = frame.set_index(frame[best])
    note = f"Took {quote_some(names)} as identifying the rows, and not as a measurement."
    return frame.drop(columns=names), [note]


def _identifies(column: pd.Series, header: pd.Index) -> bool:
    """Whether a column so clearly identifies the rows that the user need not confirm it."""
    # A rank may be a measurement. R calls its row numbers X, but beside a Y that is a coordinate.
    if plain_name(column.name) == "rank" or (column.name == "X" and "Y" in header):
        return False
    # pandas calls the unnamed first column of a CSV file "Unnamed: 0".
    if role_of(column) != "identifier" and plain_name(column.name) != "unnamed0":
        return False
    has_fractions = column.dtype.kind == "f" and (column % 1 > 0).any()
    return column.is_unique and not has_fractions


def _refuse_doubtful_columns(frame: pd.DataFrame, confirmed: list[Hashable]) -> None:
    """Refuse unconfirmed columns of times, of identifiers that repeat, or of row numbers."""
    columns = [column for _, column in frame.items()]
    is_table_of_ranks = all(map(_is_consecutive, columns))
    doubts = {}
    for column in columns:
        if column.name in confirmed or plain_name(column.name) in ("x", "y", "z"):
            continue
        if (role := role_of(column) or "") in _DOUBTFUL_ROLES and not _holds_answers(column, role):
            doubts[column.name] = _DOUBTFUL_ROLES[role]
        elif _is_consecutive(column) and not is_table_of_ranks:
            doubts[column.name] = "numbers the rows"
    if names := list(doubts):
        found = ", and ".join(f"{quote(name)} {doubts[name]}" for name in names[:3])
        are_numbers = all(dtype.kind in "iuf" for dtype in frame[names].dtypes)
        advice = Advice("to analyse it too", measurements=[*confirmed, *names])
        raise InputError(
            f"It seems that the column {found}. Leave out what is no measurement, with "
            f".drop(columns={names!r}).",
            *([advice] if are_numbers else []),
        )


def _holds_answers(column: pd.Series, role: str) -> bool:
    """Whether the values outrank the word that suggests `role`, as in "I have a hard time"."""
    is_yes_or_no = column.dtype.kind in "biuf" and column.dropna().isin([0, 1]).all()
    # A short heading such as `wave` or `test site id` is a name, and no question.
    is_question = len(words_of(column.name)) > (3 if role == "identifier" else 1)
    is_answer = is_question and (_has_worded_levels(column) or is_rating(column))
    return bool(is_yes_or_no or is_answer)


def _is_consecutive(column: pd.Series) -> bool:
    """Whether the values are many consecutive whole numbers, in any order."""
    if column.dtype.kind not in "iuf" or len(column) < _FEWEST_NUMBERED_ROWS:
        return False
    return is_numbering((column - column.min()).convert_dtypes())


def numbers_of(frame: pd.DataFrame) -> np.ndarray:
    """The cells as float64, with NaN where one is missing. Text and infinity are errors.

    Ordered categories such as Never, Sometimes, Often count as 1, 2, 3.
    """
    return np.column_stack([_column_numbers(column) for _, column in frame.items()])


def _has_worded_levels(column: pd.Series) -> bool:
    is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and bool(column.cat.ordered)
    return is_ordered and not all(is_number(str(level)) for level in column.cat.categories)


def _column_numbers(column: pd.Series) -> np.ndarray:
    if _has_worded_levels(column):
        return np.where(column.isna(), np.nan, column.cat.codes + 1.0)
    name, is_numeric = quote(column.name), column.dtype.kind in "biuf"
    try:
        values = column.to_numpy(float, na_value=np.nan) if is_numeric else parse_numbers(column)
    except CellError as error:
        raise InputError(
            f"The column {name}, row {quote(column.index[error.position])}: {error} If the column "
            "is text, code it as numbers, make it the index, or leave it out with "
            f".drop(columns=[{name}])."
        ) from None
    if np.isinf(values).any():
        row = column.index[np.isinf(values).argmax()]
        raise InputError(f"The column {name} is infinite in row {quote(row)}. Mend it.")
    return values


def labels_of(index: pd.Index, owner: str) -> pd.Index | int:
    """A table's index or header as node labels, or its length if pandas only numbered it."""
    if has_row_numbers(index):
        return len(index)
    labels = label_index(index)
    require_distinct(labels, owner)
    return labels.rename(index.name)
