"""Half a matrix in text, with short rows or without its diagonal, made square again."""

import numpy as np
import pandas as pd

from slepwidget.errors import ReadError
from slepwidget.tables.cells import holds_words
from slepwidget.tables.names import ROW_NAMES
from slepwidget.tables.rows import Rows


def squared_triangle(frame: pd.DataFrame, rows: Rows, headings: list[str]) -> pd.DataFrame | None:
    """The triangle in `frame` as a square matrix with gaps, or None if it holds no triangle."""
    has_header = any(headings[1:])
    n_name_columns = int(headings[0] == ROW_NAMES or holds_words(frame[0]))
    height, width = len(frame), frame.shape[1] - n_name_columns
    if abs(height - width) > 1 or min(height, width) < 3:
        return None
    filled = frame.iloc[:, n_name_columns:].notna().to_numpy()
    counts = filled.sum(axis=1)
    # An upper triangle may be written without the empty cells at the start of its rows.
    has_gaps_only_at_ends = (filled == (np.arange(width) < counts[:, None])).all()
    is_left_aligned = has_gaps_only_at_ends and (np.diff(counts) == -1).all()
    is_lower = not filled[~np.tri(height, width, dtype=bool)].any()
    is_upper = not filled[np.tri(height, width, width - height - 1, dtype=bool)].any()
    if not (is_left_aligned or is_lower or is_upper):
        return None
    cells = frame.iloc[:, n_name_columns:].to_numpy(dtype=object)
    if is_left_aligned:
        cells = np.array([np.roll(row, width - n) for row, n in zip(cells, counts, strict=True)])
    size = max(height, width)
    if not n_name_columns and not has_header and height == width:
        size += _lacks_diagonal(cells.diagonal(), is_lower, rows)
    if n_name_columns and size > height:
        return None  # a row would have no name
    square = np.full((size, size), np.nan, dtype=object)
    if is_lower:
        square[size - height :, :width] = cells
    else:
        square[:height, size - width :] = cells
    names = frame.iloc[:, :n_name_columns]
    whole = pd.concat([names, pd.DataFrame(square).infer_objects()], axis=1)
    return whole.set_axis(range(n_name_columns + size), axis=1)


def _lacks_diagonal(diagonal: np.ndarray, is_lower: bool, rows: Rows) -> bool:
    """Whether a triangle without names was written without the matrix's main diagonal."""
    start = (rows.head[0].line - 1, rows.margin)
    if start == ((1, 0) if is_lower else (0, 1)) and not rows.notes:
        return True  # the file has the empty first row or column of such a triangle
    has_full_rows = len({len(row.cells) for row in rows.head}) == 1 and not any(start)
    is_usual_diagonal = pd.isna(diagonal).all() or {*diagonal} in ({0}, {1}, {np.inf})
    if has_full_rows or is_usual_diagonal:
        return False
    raise ReadError(
        f"{rows.name}: this triangle may be {len(diagonal)} nodes with their diagonal, or "
        f"{len(diagonal) + 1} without it. Put the nodes' names above it, or give it a diagonal of "
        "zeros."
    )
