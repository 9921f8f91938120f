"""Node columns under the names that the view looks for: label, x, y, z, longitude, latitude."""

from collections.abc import Hashable

import pandas as pd

from slepwidget.tables.cells import is_word, typed
from slepwidget.tables.names import plain_name

_AXIS_NAMES = "{0} pos{0} {0}pos position{0} mni{0} {0}mni {0}coord coord{0} {0}coordinate"
# The spellings of each standard name, the best first.
_SPELLINGS = {axis: _AXIS_NAMES.format(axis).split() for axis in "xyz"} | {
    "longitude": ["longitude", "lon", "lng", "long"],
    "latitude": ["latitude", "lat"],
    "label": ["label", "displayname", "roiname", "regionname"],
}
# Display names end up in exported pages, so a column that may name people is never chosen as them.
_NAMES_OF_THINGS = {f"{thing}name" for thing in ("node", "vertex", "cell", "neuron", "gene")}


def is_position_name(name: object) -> bool:
    return any(plain_name(name) in _SPELLINGS[axis] for axis in _SPELLINGS.keys() - {"label"})


def standardized(table: pd.DataFrame) -> pd.DataFrame:
    """Rename positions and display names. Drop empty columns, and positions that never vary."""
    table = table.loc[:, table.notna().any()].copy()
    if {"R", "A", "S"} <= set(table) and not {"x", "y", "z"} & set(table):  # a brain's axes
        table = table.rename(columns={"R": "x", "A": "y", "S": "z"})
    for axes in (["x", "y", "z"], ["longitude", "latitude"]):
        names = {axis: name for axis in axes if (name := _column_for(axis, table)) is not None}
        given = {axis: _numeric(table[name]) for axis, name in names.items()}
        given = {axis: column for axis, column in given.items() if column.dtype.kind in "iuf"}
        if not set(axes[:2]) <= set(given):
            continue
        varies = {axis: column.nunique() > 1 for axis, column in given.items()}
        for axis, column in given.items():
            table[names[axis]] = column.astype(float)
            table = table.rename(columns={names[axis]: axis})
            # Pajek and Gephi write a z for flat drawings, and networkx puts all nodes at (0, 0).
            if len(table) > 1 and not (varies[axis] if axis == "z" else any(varies.values())):
                del table[axis]
    label = _column_for("label", table)
    return table if label is None else table.rename(columns={label: "label"})


def _column_for(standard: str, table: pd.DataFrame) -> Hashable:
    """The column with a standard name, or else with its best spelling, or None."""
    plain = {plain_name(name): name for name in reversed(table.columns)}
    spelled = (plain[spelling] for spelling in _SPELLINGS[standard] if spelling in plain)
    return standard if standard in table else next(spelled, None)


def with_display_names(table: pd.DataFrame, labels: pd.Index) -> pd.DataFrame:
    """Show numbered nodes by a column of distinct names of things, such as `cell_name`."""
    if labels.dtype.kind == "i" and "label" not in table:
        for name, column in table.items():
            if plain_name(name) in _NAMES_OF_THINGS and not column.hasnans:
                texts = column.map(str)
                if texts.is_unique and any(map(is_word, texts.head(100))):
                    return table.assign(label=texts)
    return table


def _numeric(column: pd.Series) -> pd.Series:
    return typed(column.map(str, na_action="ignore")) if column.dtype.kind == "O" else column
