"""Which two columns of an edge list hold its ends. A rival is another pair that fits as well."""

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
    paired_names,
    usual_ends,
)
from slepwidget.tables.neighbors import could_list_neighbors
from slepwidget.tables.options import Options
from slepwidget.tables.overlap import CHANCE_OVERLAP, Overlap, often_equal
from slepwidget.tables.roles import is_id_name, is_numbering, role_by_name, role_of
from slepwidget.tables.table import Table
from slepwidget.wording import quote

_MOST_COLUMNS_COMPARED = 12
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
        ends = _by_values(table, _node_columns(table, frame, given, options), given, options)
    is_reversed = ends[1] == source or ends[0] == target
    return (ends[1], ends[0]) if is_reversed else ends


def _node_columns(
    table: Table, frame: pd.DataFrame, given: set[Hashable], options: Options
) -> pd.DataFrame:
    """The columns that could hold nodes, by the strictest test that leaves two."""
    filled = [n for n, column in frame.items() if column.notna().any() and not is_weight_name(n)]
    whole = [name for name in filled if name in given or not holds_fractions(frame[name])]
    # The first two columns are judged by name alone, because identifiers can look like times.
    roles = {n: role_by_name(frame[n]) if n in filled[:2] else role_of(frame[n]) for n in whole}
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
    """The columns with paired names, or else the first two. An error if they have a rival."""
    names = list(frame.columns)
    if len(names) == 2:
        return names[0], names[1]
    # A column of 1 to N is taken for row numbers if its name says so, or two others hold words.
    has_two_of_words = sum(holds_words(frame[name]) for name in names) > 1
    counters = {
        n for n in names if is_numbering(frame[n]) and (has_two_of_words or role_of(frame[n]))
    }
    names.sort(key=lambda name: (name not in given, name in counters))
    name_pairs = [pair for pair in paired_names(frame) if given <= {*pair}]
    others = combinations(names[:_MOST_COLUMNS_COMPARED], 2)
    pairs = [*name_pairs, *(pair for pair in others if given <= {*pair})]
    distinct = {name: pd.Index(frame[name].dropna().unique()) for name in set().union(*pairs)}
    overlaps = {pair: Overlap.of(distinct[pair[0]], distinct[pair[1]]) for pair in pairs}
    best = max(name_pairs, key=lambda pair: overlaps[pair].both) if name_pairs else pairs[0]

    def is_rival(pair: Pair) -> bool:
        if name_pairs:
            return _rivals_paired_names(pair, best, overlaps)
        if all(map(is_generated_name, best)):
            return counters.isdisjoint(pair) and _rivals_unnamed(pair, best, overlaps, frame[names])
        if overlaps[pair].both or overlaps[best].both:
            return 2 * overlaps[pair].share > overlaps[best].share and not often_equal(frame, pair)
        # With no values in common, as between two kinds of node, only words and ids are evidence.
        node_like = {n for n in {*pair, *best} - counters if holds_words(frame[n]) or is_id_name(n)}
        return node_like.issuperset(pair) or not node_like.issuperset(best)

    rivals = [pair for pair in overlaps if {*pair} != {*best} and is_rival(pair)]
    # Paired columns hold one kind of node, so in a two-mode table they list a third's neighbours.
    has_neighbor_columns = bool(options.two_mode and name_pairs) or could_list_neighbors(frame)
    may_list_neighbors = has_neighbor_columns and options.layout is None and not given
    if not rivals and not may_list_neighbors:
        return best
    readings = sorted([best, *rivals], key=lambda pair: overlaps[pair].share, reverse=True)
    in_order = [sorted(pair, key=table.position) for pair in readings[:_MOST_SUGGESTED]]
    raise table.error(
        f"more columns than {quote(best[0])} and {quote(best[1])} could hold the nodes.",
        *([NEIGHBORS] if may_list_neighbors else []),
        *[Advice("if those are the ends", source=a, target=b) for a, b in in_order],
    )


def _rivals_paired_names(pair: Pair, best: Pair, overlaps: dict[Pair, Overlap]) -> bool:
    """Whether `pair` is two other columns with over half as many shared values as `best`."""
    # Two pairs with equally many values, such as ids and names, describe the same nodes.
    has_other_nodes = {*pair}.isdisjoint(best) and overlaps[pair].either != overlaps[best].either
    return has_other_nodes and 2 * overlaps[pair].both > overlaps[best].both


def _rivals_unnamed(
    pair: Pair, first_two: Pair, overlaps: dict[Pair, Overlap], frame: pd.DataFrame
) -> bool:
    """With no header, whether `pair` follows row numbers or overlaps far more than `first_two`."""
    overlap, to_beat = overlaps[pair], overlaps[first_two]
    if pair == tuple(frame.columns[1:3]) and len(frame) > 3 and is_numbering(frame[first_two[0]]):
        only_first_two_fit = overlap.share < CHANCE_OVERLAP <= to_beat.share
        is_ruled_out = only_first_two_fit and len(frame) >= _ROWS_TO_TRUST_OVERLAP
        return not is_ruled_out and not often_equal(frame, pair)
    return overlap.share > max(2 * to_beat.share, CHANCE_OVERLAP) and overlap.both > to_beat.both
