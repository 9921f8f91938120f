"""Recognising a table with a node and its neighbours in each row, such as one of nominations."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from slepwidget.tables.cells import holds_fractions, holds_words
from slepwidget.tables.names import twin_names
from slepwidget.tables.overlap import CHANCE_OVERLAP, Overlap, often_equal
from slepwidget.tables.roles import holds_row_numbers, plain_name, role_of

_COLUMNS_LOOKED_AT = 12


def neighbor_columns(frame: pd.DataFrame, owner: Hashable = None) -> list[Hashable]:
    """In lists of neighbours, the column of each row's node and then those of its neighbours."""
    names = [n for n, c in frame.items() if not holds_row_numbers(c) and role_of(c[:0]) != "date"]
    owner = next(iter(names), frame.columns[0]) if owner is None else owner
    after = [name for name in list(frame)[list(frame).index(owner) + 1 :] if name in names]
    # Beside Pick 1 and Pick 2, or beside columns that name the nodes, a class or an age is no pick.
    stems = [re.sub(r"\d+", "#", plain_name(name)) for name in after]
    series = [
        n for n, stem in zip(after, stems, strict=True) if "#" in stem and stems.count(stem) > 1
    ]
    naming = [name for name in after if frame[name].isin(frame[owner].dropna()).any()]
    return [owner, *(series or naming or after)]


def could_list_neighbors(frame: pd.DataFrame) -> bool:
    """Whether each row could be a node and then its neighbours."""
    names = neighbor_columns(frame.iloc[:, :_COLUMNS_LOOKED_AT])
    frame = frame[names] if frame[names[0]].isin([0]).any() else frame[names].replace(0, np.nan)
    owners, *picks = (frame[name].dropna() for name in names)
    if len(picks) < 2 or not (owners.is_unique or holds_words(owners)):
        return False
    if any(map(holds_fractions, picks)) or often_equal(frame, names):
        return False
    # The two columns that would be taken for the ends are compared with the others.
    parts = ([owners], picks) if twin_names(names[1:]) else ([owners, picks[0]], picks[1:])
    known, picked = (pd.Index(pd.concat(part).unique()) for part in parts)
    overlap = Overlap.of(known, picked)
    is_gappy = len(picks[-1]) < len(owners)
    return 2 * overlap.both >= len(picked) and (is_gappy or overlap.share > 2 * CHANCE_OVERLAP)
