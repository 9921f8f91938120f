"""The tables and numbers that the builders take, checked."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph.columns import as_numbers, plain_name
from slepwidget.graph.labels import label_index, require_distinct
from slepwidget.graph.table import has_row_numbers
from slepwidget.wording import quote

# The peak while the adjacency rule runs.
BYTES_PER_EDGE = 120
_IDENTIFIER = re.compile(r"id|unnamed0|(participant|subject|respondent|node|vertex)(id)?|personid")


def as_frame(table: Any, what: str) -> pd.DataFrame:
    """A DataFrame, array or nested list as a DataFrame. `what` says what it should hold."""
    if sparse.issparse(table):
        table = table.toarray()
    try:
        frame = pd.DataFrame(table)
    except (TypeError, ValueError):
        frame = pd.DataFrame()
    if frame.empty or not (isinstance(table, Mapping | list | tuple) or hasattr(table, "shape")):
        raise InputError(f"Pass a DataFrame or a two-dimensional array with {what}.")
    return frame


def identifier_column(frame: pd.DataFrame) -> Hashable:
    """The column, such as `id`, that names the rows and would pass for a measurement; or None."""
    for name, column in frame.items():
        # reset_index() leaves such a column, but an index can be a measurement too.
        is_old_index = name == "index" and column.dtype.kind in "iu" and column.is_unique
        if is_old_index or _IDENTIFIER.fullmatch(plain_name(name)):
            return name
    return None


def with_labels(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with its identifiers as its index."""
    while (name := identifier_column(frame)) is not None:
        frame = frame.set_index(name)
    return frame


def numbers_of(frame: pd.DataFrame) -> np.ndarray:
    """The cells as float64, with NaN where one is missing. Text and infinity are errors."""
    columns = []
    for name, column in frame.items():
        try:
            columns.append(as_numbers(column, f"The column {quote(name)}"))
        except InputError as error:
            raise InputError(
                f"{error} If the column is text, code it as numbers, make it the index, or leave "
                f"it out with .drop(columns=[{quote(name)}])."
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
    return labels
