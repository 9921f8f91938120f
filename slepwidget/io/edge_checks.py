"""Checks of what was assumed about an edge list, where its own words did not settle it."""

import re
from itertools import combinations

import numpy as np
import pandas as pd

from slepwidget.graph.columns import plain_name
from slepwidget.io.cells import is_number, is_word, tidy, whole_number
from slepwidget.io.edge_header import header_doubt
from slepwidget.io.headings import names_both_ends
from slepwidget.io.network import Network
from slepwidget.io.source import quoted
from slepwidget.io.table import Table

_SAMPLE = 2000
_THING = re.compile(r"(item|movie|film|product|book|song|artist|event|group|paper|tag)(id)?")
# Seconds since 1970, from 1990 to 2040, and the same in milliseconds.
_TIMESTAMPS = ((6.3e8, 2.2e9), (6.3e11, 2.2e12))


def check_guessed_ends(table: Table, frame: pd.DataFrame, source: str, target: str) -> None:
    """Refuse the first two columns as the nodes if they hold fractions, or others fit better."""
    values = {
        name: {tidy(str(cell)) for cell in column.head(_SAMPLE).dropna()}
        for name, column in frame.items()
        if name in (source, target) or column.dtype.kind == "O"
    }
    ends = values[source] | values[target]
    fractions = [cell for cell in ends if not cell.isdigit() and whole_number(cell) is None]
    if 3 * len(fractions) > len(ends) and all(map(is_number, ends)):
        raise table.source.error(
            "its first two columns hold fractions, so it looks like points, or a matrix that is "
            'not square. If these are the names of nodes, pass layout="edges".'
        )
    _check_leading_counter(table, frame, source, target)
    if values[source] & values[target]:
        kinds = [bool(_THING.fullmatch(plain_name(name))) for name in (source, target)]
        if kinds[0] != kinds[1] and all(map(is_number, ends)):
            raise table.source.error(
                f"{quoted(source)} and {quoted(target)} seem to number two kinds of node, and the "
                "same number would make them one. Put a letter before the numbers of one kind, "
                f"or pass source={quoted(source)}, target={quoted(target)} if they are one kind."
            )
        return
    for one, other in combinations(values, 2):
        if any(map(is_word, values[one] & values[other])):
            raise table.source.error(
                f"the columns {quoted(one)} and {quoted(other)} share names, and the first two do "
                f"not. Say which hold the nodes, such as source={quoted(one)}, "
                f"target={quoted(other)}."
            )


def _check_leading_counter(table: Table, frame: pd.DataFrame, source: str, target: str) -> None:
    """Refuse a rising first column, as row numbers and times are, before two that look alike."""
    names = list(frame.columns)
    following = names[names.index(target) + 1 :][:1]
    columns = [frame[name] for name in (source, target, *following)]
    if not following or len(frame) < 8 or any(column.dtype.kind != "i" for column in columns):
        return
    if not columns[0].is_monotonic_increasing:
        return
    first, second, third = (column.unique() for column in columns)

    def likeness(one: np.ndarray, other: np.ndarray) -> float:
        return len(np.intersect1d(one, other)) / len(np.union1d(one, other))

    ends_alike = likeness(first, second)
    outgrows = len(first) > 1.3 * len(second) or (not ends_alike and len(first) > 3)
    if outgrows and len(third) > 3 and likeness(second, third) > max(ends_alike, 0.2):
        raise table.source.error(
            f"{quoted(source)} may hold row numbers or times. If it does, pass "
            f"source={quoted(target)}, target={quoted(following[0])}. If it holds nodes, pass "
            f"source={quoted(source)}, target={quoted(target)}."
        )


def check_further_nodes(table: Table, frame: pd.DataFrame, source: str, target: str) -> None:
    """Refuse a third column of nodes, as in a list of each person's friends."""
    rows = frame.head(_SAMPLE)
    nodes = {*rows[source], *rows[target]}
    for name, column in rows.drop(columns=[source, target]).items():
        if column.dtype.kind == "O":
            words = column.map(lambda cell: isinstance(cell, str) and is_word(cell))
            further = words & column.isin(nodes) & (column != rows[source])
            if 3 * (further & (column != rows[target])).sum() > words.sum():
                raise table.source.error(
                    f"{quoted(name)} names nodes too. If each row is a node and its neighbours, "
                    "save it with no header and a name that ends in .adjlist. Otherwise say which "
                    f"two hold the ends, such as source={quoted(source)}, target={quoted(target)}."
                )


def check_guessed_weight(table: Table, column: pd.Series) -> None:
    if column.dtype.kind in "if":
        low, high = column.min(), column.max()
        if any(start < low and high < end for start, end in _TIMESTAMPS):
            raise table.source.error(
                f"{quoted(column.name)} looks like times, not weights. Pass weight=False to count "
                f"each edge as 1, or weight={quoted(column.name)} to use it."
            )


def check_first_row(table: Table, network: Network) -> None:
    """Refuse a first row that stands above a header, or gives the counts of nodes and edges."""
    for row in table.head[1:]:
        if all(is_word(cell) for cell in row.cells if cell) and names_both_ends(row.cells):
            raise table.error(
                "it looks like a header. Remove what is above it, or pass header=False.", row.line
            )
    numbers = [whole_number(cell) for cell in table.head[0].cells if cell]
    edges = len(network.rows) - 1
    if len(numbers) in (2, 3) and numbers[-1] == edges > 5 and isinstance(network.labels, pd.Index):
        rest = network.labels[np.union1d(network.rows[1:], network.columns[1:])]
        fits = rest.dtype.kind == "i" and numbers[0] in (rest.max(), rest.max() + 1)
        if fits and (numbers[0] == numbers[1] if len(numbers) == 3 else edges > rest.max() + 1):
            raise header_doubt(table)
