"""Which two columns of an edge list hold its ends."""

from collections.abc import Hashable
from itertools import combinations

import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.cells import holds_fractions, holds_words, is_fraction, share_of
from slepwidget.tables.edges import NEIGHBORS
from slepwidget.tables.names import (
    Pair,
    is_generated_name,
    is_weight_name,
    twin_names,
    usual_ends,
)
from slepwidget.tables.neighbors import could_list_neighbors
from slepwidget.tables.options import Options
from slepwidget.tables.overlap import CHANCE_OVERLAP, Overlap, often_equal
from slepwidget.tables.roles import (
    is_id_name,
    is_numbering,
    role_by_name,
    role_of,
)
from slepwidget.tables.table import Table
from slepwidget.wording import quote

_MOST_CANDIDATES = 12
_MOST_SUGGESTED = 4
# In fewer rows, the lack of an overlap says little.
_ROWS_TO_TRUST_OVERLAP = 30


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
    roles = {n: (role_by_name if n in filled[:2] else role_of)(frame[n]) for n in whole}
    likely = [name for name in whole if name in given or roles[name] in (None, "identifier")]
    mostly_whole = [n for n in filled if options.layout or share_of(frame[n], is_fraction) < 0.3]
    for names in (likely, whole, mostly_whole):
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
    # A column of 1 to N goes last if its name says that it counts, or two others hold words.
    has_two_of_words = sum(holds_words(column) for _, column in frame.items()) > 1
    counters = [
        n for n in names if is_numbering(frame[n]) and (has_two_of_words or role_of(frame[n]))
    ]
    names.sort(key=lambda name: (name not in given, name in counters))
    pairs = [*twins, *(p for p in combinations(names[:_MOST_CANDIDATES], 2) if given <= {*p})]
    distinct = {name: pd.Index(frame[name].dropna().unique()) for pair in pairs for name in pair}
    overlaps = {pair: Overlap.of(distinct[pair[0]], distinct[pair[1]]) for pair in pairs}
    best = max(twins, key=lambda pair: overlaps[pair].both) if twins else pairs[0]
    best_overlap = overlaps[best]

    def is_rival(pair: Pair) -> bool:
        overlap = overlaps[pair]
        if twins:
            # Twin names give way only to two other columns that share about as many values.
            differs = not {*pair} & {*best} and overlap.either != best_overlap.either
            return differs and overlap.both > best_overlap.both / 2
        if all(map(is_generated_name, best)):
            # Without names, the ends come first by convention.
            if {*pair} & {*counters}:
                return False
            if is_numbering(frame[best[0]]) and pair == tuple(names[1:3]) and len(frame) > 3:
                is_ruled_out = overlap.share < CHANCE_OVERLAP <= best_overlap.share
                is_ruled_out &= len(frame) >= _ROWS_TO_TRUST_OVERLAP
                return not is_ruled_out and not often_equal(frame, pair)
            is_better = overlap.share > max(2 * best_overlap.share, CHANCE_OVERLAP)
            return is_better and overlap.both > best_overlap.both
        if overlap.both or best_overlap.both:
            return 2 * overlap.share > best_overlap.share and not often_equal(frame, pair)
        return all(map(names_things, pair)) or not all(map(names_things, best))

    def names_things(name: Hashable) -> bool:
        return name not in counters and (holds_words(frame[name]) or is_id_name(name))

    rivals = [pair for pair in overlaps if {*pair} != {*best} and is_rival(pair)]
    # Twin names hold one kind of node, so in a two-mode table they are a third column's picks.
    lists_neighbors = bool(options.two_mode and twins) or could_list_neighbors(frame)
    lists_neighbors &= options.layout is None and not given
    if not rivals and not lists_neighbors:
        return best
    readings = sorted([best, *rivals], key=lambda pair: overlaps[pair].share, reverse=True)
    in_order = [sorted(pair, key=table.position) for pair in readings[:_MOST_SUGGESTED]]
    raise table.error(
        f"more columns than {quote(best[0])} and {quote(best[1])} could hold the nodes.",
        *[NEIGHBORS] * lists_neighbors,
        *[Advice("if those are the ends", source=a, target=b) for a, b in in_order],
    )
