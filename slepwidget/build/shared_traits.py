"""The graph that joins people by what they have in common."""

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.build.graph_size import require_room_for_edges
from slepwidget.build.measurements import (
    ColumnNames,
    TableLike,
    as_frame,
    labels_of,
    read_measurements,
)
from slepwidget.build.missing_codes import Missing
from slepwidget.errors import InputError
from slepwidget.graph import Graph, NodeData, Origin, graph_from_edges
from slepwidget.wording import count, quote


def shared(
    table: TableLike,
    *,
    nodes: NodeData | None = None,
    missing: Missing = None,
    measurements: ColumnNames = (),
) -> Graph:
    """Join two rows of a yes-or-no table by the number of columns in which both have a yes.

    With people in the rows and symptoms in the columns of X, the adjacency is XXᵀ without its
    diagonal. Cells are booleans, or 0 and 1; a missing one counts as no. Pass `table.T` to join
    the symptoms.
    `missing` lists the codes that stand for no answer, and `measurements` names columns to use
    although they look like times or identifiers.

    >>> shared([[1, 1, 0], [1, 1, 1], [0, 0, 1]]).adjacency.toarray()
    array([[0., 2., 0.],
           [2., 0., 1.],
           [0., 1., 0.]])
    """
    notes: list[str] = []
    if sparse.issparse(table) and missing is None:
        cells = sparse.csr_array(table, dtype=float).tocoo(copy=True)
        people, traits = pd.RangeIndex(cells.shape[0]), pd.RangeIndex(cells.shape[1])
    else:
        frame = as_frame(table, "a row for each person and a column for each trait")
        values, people, traits, notes, _ = read_measurements(frame, measurements, missing)
        cells = sparse.coo_array(values)
    empty = np.isnan(cells.data)
    cells.data[empty] = 0
    is_yes_or_no = np.isin(cells.data, [0, 1])
    if not is_yes_or_no.all():
        at = is_yes_or_no.argmin()
        # A comparison would turn a code such as 99 into a yes.
        example = "table >= 2" if missing is None else "table.isin([2, 3])"
        raise InputError(
            f"Each cell must be yes or no (True and False, or 1 and 0), and column "
            f"{quote(traits[cells.col[at]])} has {cells.data[at]:g} in row "
            f"{quote(people[cells.row[at]])}. Say what counts as yes, as in shared({example})."
        )
    yeses = cells.tocsr()
    yeses.eliminate_zeros()
    # A person is joined at most to everyone who has one of their traits.
    n_edges = np.minimum(yeses @ yeses.sum(axis=0), len(people)).sum() / 2
    require_room_for_edges(n_edges, "Leave out the commonest columns, or use sw.build.neighbors.")
    counts = sparse.triu(yeses @ yeses.T, k=1)
    if not counts.nnz:
        raise InputError("No two rows have a yes in the same column, so the graph has no edges.")
    notes.append(f"Joined rows by how many of {count(len(traits), 'column')} they share.")
    if empty.any():
        notes.append(f"Counted {count(empty.sum(), 'missing cell')} as no.")
    return graph_from_edges(
        labels_of(people, "The table"),
        counts.row,
        counts.col,
        counts.data,
        directed=False,
        nodes=nodes,
        notes=notes,
        origin=Origin(weight="number shared"),
    )
