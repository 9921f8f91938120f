"""Recognising a table with a node and its neighbours in each row, as in a survey of friends.

The row's own node is its owner, and the neighbours that it lists are its picks.
"""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from slepwidget.tables.cells import holds_fractions, holds_words
from slepwidget.tables.names import is_generated_name, paired_names, plain_name
from slepwidget.tables.overlap import CHANCE_OVERLAP, Overlap, often_equal
from slepwidget.tables.roles import is_row_counter, role_by_name

_COLUMNS_LOOKED_AT = 12


def owner_column(frame: pd.DataFrame) -> Hashable:
    """The column of each row's own node: the one whose values the later columns name most."""
    names = _usable(frame)[:_COLUMNS_LOOKED_AT] or list(frame)
    if is_generated_name(names[0]):
        return names[0]

    def times_picked(name: Hashable) -> int:
        later = frame[names[names.index(name) + 1 :]]
        return int(later.isin(frame[name].dropna().tolist()).to_numpy().sum())

    distinct = [name for name in names[1:] if frame[name].dropna().is_unique]
    return max([names[0], *distinct], key=times_picked)


def pick_columns(frame: pd.DataFrame, owner: Hashable) -> list[list[Hashable]]:
    """The sets of columns that could hold an owner's picks, such as `Like 1` and `Like 2`."""
    after = _usable(frame.iloc[:, [*frame].index(owner) + 1 :])
    by_stem: dict[str, list[Hashable]] = {}
    for name in after:
        by_stem.setdefault(re.sub(r"\d+", "#", plain_name(name)), []).append(name)
    numbered = [names for names in by_stem.values() if len(names) > 1]
    with_owners = [name for name in after if frame[name].isin(frame[owner].dropna()).any()]
    numbered_with_owners = [names for names in numbered if {*names} & {*with_owners}]
    return numbered_with_owners or numbered or [with_owners or after]


def _usable(frame: pd.DataFrame) -> list[Hashable]:
    """The columns other than the row numbers and dates that a survey form adds."""
    return [n for n, c in frame.items() if not is_row_counter(c) and role_by_name(c) != "date"]


def could_list_neighbors(frame: pd.DataFrame) -> bool:
    """Whether each row could be a node and then its neighbours."""
    frame = frame.iloc[:, :_COLUMNS_LOOKED_AT]
    owner = owner_column(frame)
    names = [owner, *pick_columns(frame, owner)[0]]
    # A 0 fills the place of a missing pick, unless some node is numbered 0.
    frame = frame[names] if frame[owner].isin([0]).any() else frame[names].replace(0, np.nan)
    owners, *picks = (frame[name].dropna() for name in names)
    if len(picks) < 2 or not (owners.is_unique or holds_words(owners)):
        return False
    if any(map(holds_fractions, picks)) or often_equal(frame, names):
        return False
    # Test whether the picks name known nodes. Unless their columns have paired names, the first
    # counts as known, because it would also hold nodes if this were an edge list.
    parts = ([owners], picks) if paired_names(names[1:]) else ([owners, picks[0]], picks[1:])
    known, picked = (pd.Index(pd.concat(part).unique()) for part in parts)
    overlap = Overlap.of(known, picked)
    are_mostly_known = 2 * overlap.both >= len(picked)
    # Small integer weights also match node numbers, but they have no gaps and match few nodes.
    has_gaps = len(picks[-1]) < len(owners)
    return are_mostly_known and (has_gaps or overlap.share > 2 * CHANCE_OVERLAP)
