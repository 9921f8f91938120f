"""Recognising a table with a node and its neighbours in each row, such as one of nominations."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from slepwidget.tables.cells import holds_fractions, holds_words
from slepwidget.tables.names import is_generated_name, twin_names
from slepwidget.tables.overlap import CHANCE_OVERLAP, Overlap, often_equal
from slepwidget.tables.roles import is_row_counter, plain_name, role_by_name

_COLUMNS_LOOKED_AT = 12


def owner_column(frame: pd.DataFrame) -> Hashable:
    """The column of each row's own node: the one whose values the later columns name most."""
    names = _usable(frame)[:_COLUMNS_LOOKED_AT] or list(frame)
    if is_generated_name(names[0]):
        return names[0]

    def times_named(at: int) -> int:
        return int(frame[names[at + 1 :]].isin(frame[names[at]].dropna().tolist()).sum().sum())

    distinct = [at for at, name in enumerate(names) if not at or frame[name].dropna().is_unique]
    return names[max(distinct, key=times_named)]


def pick_columns(frame: pd.DataFrame, owner: Hashable) -> list[list[Hashable]]:
    """The sets of columns that could hold an owner's picks, such as `Like 1` and `Like 2`."""
    after = _usable(frame.iloc[:, [*frame].index(owner) + 1 :])
    by_stem: dict[str, list[Hashable]] = {}
    for name in after:
        by_stem.setdefault(re.sub(r"\d+", "#", plain_name(name)), []).append(name)
    series = [names for names in by_stem.values() if len(names) > 1]
    with_owners = [name for name in after if frame[name].isin(frame[owner].dropna()).any()]
    return [s for s in series if {*s} & {*with_owners}] or series or [with_owners or after]


def _usable(frame: pd.DataFrame) -> list[Hashable]:
    return [n for n, c in frame.items() if not is_row_counter(c) and role_by_name(c) != "date"]


def could_list_neighbors(frame: pd.DataFrame) -> bool:
    """Whether each row could be a node and then its neighbours."""
    frame = frame.iloc[:, :_COLUMNS_LOOKED_AT]
    owner = owner_column(frame)
    names = [owner, *pick_columns(frame, owner)[0]]
    frame = frame[names] if frame[owner].isin([0]).any() else frame[names].replace(0, np.nan)
    owners, *picks = (frame[name].dropna() for name in names)
    if len(picks) < 2 or not (owners.is_unique or holds_words(owners)):
        return False
    if any(map(holds_fractions, picks)) or often_equal(frame, names):
        return False
    # The two columns that would be taken for the ends are compared with the others.
    parts = ([owners], picks) if twin_names(names[1:]) else ([owners, picks[0]], picks[1:])
    known, picked = (pd.Index(pd.concat(part).unique()) for part in parts)
    overlap = Overlap.of(known, picked)
    has_gaps = len(picks[-1]) < len(owners)
    return 2 * overlap.both >= len(picked) and (has_gaps or overlap.share > 2 * CHANCE_OVERLAP)
