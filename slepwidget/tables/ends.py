"""Which two columns of an edge list hold its ends, and whether they hold one kind of node."""

import re
from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import holds_fractions, holds_words, is_fraction, share_of
from slepwidget.tables.edges import NEIGHBORS, TWO_MODE, Edges
from slepwidget.tables.names import (
    Pair,
    is_generated_name,
    is_weight_name,
    twin_names,
    usual_ends,
)
from slepwidget.tables.options import Options
from slepwidget.tables.roles import (
    holds_row_numbers,
    is_id_name,
    numbers_rows,
    plain_name,
    role_of,
    words_of,
)
from slepwidget.tables.table import Table
from slepwidget.wording import quote

# A heading with one of these words names a node by its relation to another of the same kind.
_RELATION = re.compile(
    r"friend|partner|neighbo|contact|follow|mentor|peer|nomin|pick|choice|other|colleague|manager"
    r"|coauthor|spouse|opponent|loser|receiver|recipient|taker|buyer|borrower|variable"
)
_MOST_CANDIDATES = 12
_MOST_SUGGESTED = 4
# Below this share of their values in common, two columns overlap by chance.
_CHANCE_OVERLAP = 0.2
# In fewer rows, the lack of an overlap or of self-loops says little.
_TELLING_ROWS = 30


class Overlap(NamedTuple):
    """The distinct values of two columns: how many are in both, and how many in either."""

    both: int
    either: int

    @property
    def share(self) -> float:
        return self.both / max(self.either, 1)


def find_ends(table: Table, options: Options) -> Pair:
    """The source and target columns: as the caller named them, by their names, or by values."""
    source, target = table.column(options.source, "source"), table.column(options.target, "target")
    given = {source, target} - {None}
    if source is not None and target is not None:
        if source == target:
            raise table.error(f"source and target both name {quote(source)}. Name two columns.")
        return source, target
    weight = table.column(options.weight_column, "weight")
    frame = table.frame if weight is None else table.frame.drop(columns=[weight])
    ends = usual_ends(frame.columns)
    if ends is None or not given <= {*ends}:
        ends = _by_values(table, _candidates(table, frame, given, options), given, options)
    return (ends[1], ends[0]) if ends[1] == source or ends[0] == target else ends


def _candidates(
    table: Table, frame: pd.DataFrame, given: set[Hashable], options: Options
) -> pd.DataFrame:
    """The columns that could hold nodes."""
    filled = [n for n, column in frame.items() if column.notna().any() and not is_weight_name(n)]
    whole = [name for name in filled if name in given or not holds_fractions(frame[name])]
    # In the first two columns only a name counts, because identifiers can look like times.
    roles = {n: role_of(frame[n].head(0 if n in filled[:2] else len(frame))) for n in whole}
    likely = [name for name in whole if name in given or roles[name] in (None, "identifier")]
    passable = [n for n in filled if options.layout or share_of(frame[n], is_fraction) < 0.3]
    for names in (likely, whole, passable):
        if len(names) > 1:
            return frame[names]
    if len(filled) > 1:
        raise table.error(
            "its columns hold fractions, so it looks like points or a matrix that is not square. "
            "For points, see sw.build.",
            Advice("if the first two name nodes", layout="edges"),
        )
    raise table.error(
        "it has one column of nodes at most, and an edge needs two. Give the separator with sep "
        "if it is unusual, or name the columns with source and target."
    )


def _by_values(table: Table, frame: pd.DataFrame, given: set[Hashable], options: Options) -> Pair:
    """The likeliest pair of columns, if the values leave it no rival."""
    names = list(frame.columns)
    if len(names) == 2:
        return names[0], names[1]
    twins = [pair for pair in twin_names(names) if given <= {*pair}]
    # A counter is no end while its name, or two columns of names beside it, say what it is.
    worded = sum(holds_words(column) for _, column in frame.items()) > 1
    counters = [n for n in names if numbers_rows(frame[n]) and (worded or role_of(frame[n]))]
    names.sort(key=lambda name: (name not in given, name in counters))
    pairs = [*twins, *(p for p in combinations(names[:_MOST_CANDIDATES], 2) if given <= {*p})]
    distinct = {name: pd.Index(frame[name].dropna().unique()) for pair in pairs for name in pair}
    overlaps = {pair: _overlap(distinct[pair[0]], distinct[pair[1]]) for pair in pairs}
    best = max(twins, key=lambda pair: overlaps[pair].both) if twins else pairs[0]
    usual = overlaps[best]

    def is_rival(pair: Pair) -> bool:
        overlap = overlaps[pair]
        if twins:
            differs = not {*pair} & {*best} and overlap.either != usual.either
            return differs and overlap.both > usual.both / 2
        if all(map(is_generated_name, best)):
            # Without names, the ends come first by convention.
            if {*pair} & {*counters}:
                return False
            if numbers_rows(frame[best[0]]) and pair == tuple(names[1:3]) and len(frame) > 3:
                is_ruled_out = overlap.share < _CHANCE_OVERLAP <= usual.share
                is_ruled_out &= len(frame) >= _TELLING_ROWS
                return not is_ruled_out and not _often_equal(frame, pair)
            is_better = overlap.share > max(2 * usual.share, _CHANCE_OVERLAP)
            return is_better and overlap.both > usual.both
        if overlap.both or usual.both:
            return 2 * overlap.share > usual.share and not _often_equal(frame, pair)
        return all(map(names_things, pair)) or not all(map(names_things, best))

    def names_things(name: Hashable) -> bool:
        return name not in counters and (holds_words(frame[name]) or is_id_name(name))

    rivals = [pair for pair in overlaps if {*pair} != {*best} and is_rival(pair)]
    lists_neighbors = options.layout is None and not given and could_list_neighbors(frame)
    if not rivals and not lists_neighbors:
        return best
    readings = sorted([best, *rivals], key=lambda pair: overlaps[pair].share, reverse=True)
    raise table.error(
        f"more columns than {quote(best[0])} and {quote(best[1])} could hold the nodes.",
        *[NEIGHBORS] * lists_neighbors,
        *[Advice("if those are the ends", source=a, target=b) for a, b in readings][
            :_MOST_SUGGESTED
        ],
    )


def _overlap(one: pd.Index, other: pd.Index) -> Overlap:
    if (one.dtype.kind in "iuf") != (other.dtype.kind in "iuf"):
        one, other = one.astype(str), other.astype(str)
    both = int(one.isin(other).sum())
    return Overlap(both, len(one) + len(other) - both)


def _often_equal(frame: pd.DataFrame, names: Sequence[Hashable]) -> bool:
    """Whether columns agree in too many rows to hold different nodes."""
    cells = frame[list(names)].head(1000).astype(object)
    return bool((cells.nunique(axis=1) < cells.count(axis=1)).sum() > max(1, len(cells) / 3))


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
    """Whether each row could be a node and then its neighbours, as in a table of nominations."""
    names = neighbor_columns(frame.iloc[:, :_MOST_CANDIDATES])
    frame = frame[names] if frame[names[0]].isin([0]).any() else frame[names].replace(0, np.nan)
    owners, *picks = (frame[name].dropna() for name in names)
    if len(picks) < 2 or not (owners.is_unique or holds_words(owners)):
        return False
    if any(map(holds_fractions, picks)) or _often_equal(frame, names):
        return False
    # The two columns that would be taken for the ends are compared with the others.
    parts = ([owners], picks) if twin_names(names[1:]) else ([owners, picks[0]], picks[1:])
    known, picked = (pd.Index(pd.concat(part).unique()) for part in parts)
    overlap = _overlap(known, picked)
    is_gappy = len(picks[-1]) < len(owners)
    return 2 * overlap.both >= len(picked) and (is_gappy or overlap.share > 2 * _CHANCE_OVERLAP)


def require_one_kind(table: Table, ends: Pair, edges: Edges, options: Options) -> None:
    """Ask if the two ends may number two kinds of node, so that user 1 would become film 1."""
    if edges.labels.dtype.kind != "i" or usual_ends(ends) or twin_names(ends):
        return
    size = len(edges.labels)
    left, right = (np.bincount(end, minlength=size) for end in (edges.rows, edges.columns))
    # If the kinds were numbered apart, about this many rows would hold one number twice.
    by_chance = float(left @ right) / len(edges.rows)
    loops = int((edges.rows == edges.columns).sum())
    first, second = map(plain_name, ends)
    is_related = first[:3] == second[:3] or _RELATION.search(f"{first} {second}")
    if not by_chance or (by_chance > 5 and not loops):
        return
    if all(map(is_generated_name, ends)) or len(first + second) < 5:
        fewer, more = sorted(np.count_nonzero(side) for side in (left, right))
        is_nested = more > 0.9 * size >= _TELLING_ROWS and more > 1.25 * fewer
        in_doubt = is_nested and 0 < loops < 3 * by_chance + 3
    else:
        in_doubt = not is_related and (not options.names_ends or loops or is_id_name(ends[0]))
    if in_doubt:
        raise table.error(
            f"{quote(ends[0])} and {quote(ends[1])} may number two kinds of node, and the same "
            "number would make two nodes one.",
            TWO_MODE,
            Advice("if both number the same nodes", two_mode=False),
        )


def kinds_of(ends: Pair) -> tuple[str, str] | None:
    """What the two kinds of node are called: `user` and `movie` for `userId` and `movieId`."""
    first, second = (" ".join(word for word in words_of(end) if word != "id") for end in ends)
    is_named = first and second and first != second and not any(map(is_generated_name, ends))
    return (first, second) if is_named else None
