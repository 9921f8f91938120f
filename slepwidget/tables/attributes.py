"""Node columns under the names that the view looks for: label, x, y, z, longitude, latitude."""

import pandas as pd

from slepwidget.tables.cells import is_word, typed
from slepwidget.tables.roles import plain_name

_AFFIXES: tuple[str, ...] = ("{}", "pos{}", "{}pos", "position{}", "mni{}", "{}mni")
_AFFIXES += ("{}coord", "coord{}", "{}coordinate")
_SPELLINGS = {axis: [affix.format(axis) for affix in _AFFIXES] for axis in "xyz"} | {
    "longitude": ["longitude", "lon", "lng", "long"],
    "latitude": ["latitude", "lat"],
    "label": ["label", "displayname", "roiname", "regionname"],
}
# What is on show travels in an exported page, so a column that may name people is never guessed.
_NAMES_OF_THINGS = {f"{thing}name" for thing in ("node", "vertex", "cell", "neuron", "gene")}


def is_position_name(name: object) -> bool:
    return any(plain_name(name) in _SPELLINGS[axis] for axis in _SPELLINGS.keys() - {"label"})


def standardized(table: pd.DataFrame) -> pd.DataFrame:
    """Rename positions and display names, and drop the ones that only fill a required field."""
    table = table.loc[:, table.notna().any()].copy()
    if {"R", "A", "S"} <= set(table) and not {"x", "y", "z"} & set(table):  # brain atlases
        table = table.rename(columns={"R": "x", "A": "y", "S": "z"})
    plain = {plain_name(name): name for name in reversed(table.columns)}
    found = {
        standard: standard if standard in table else plain[spelling]
        for standard, spellings in _SPELLINGS.items()
        for spelling in reversed(spellings)
        if spelling in plain
    }
    for axes in (["x", "y", "z"], ["longitude", "latitude"]):
        given = {axis: _numeric(table[found[axis]]) for axis in axes if axis in found}
        given = {axis: column for axis, column in given.items() if column.dtype.kind in "iuf"}
        if not set(axes[:2]) <= set(given):
            continue
        varies = {axis: column.nunique() > 1 for axis, column in given.items()}
        for axis, column in given.items():
            table[found[axis]] = column.astype(float)
            table = table.rename(columns={found[axis]: axis})
            # Pajek and Gephi write a z for flat drawings, and networkx puts all nodes at (0, 0).
            if len(table) > 1 and not (varies[axis] if axis == "z" else any(varies.values())):
                del table[axis]
    if "label" in found:
        return table.rename(columns={found["label"]: "label"})
    return table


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
