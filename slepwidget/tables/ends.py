"""Which two columns of an edge list hold its ends.

Names suggest a pair, and its values must bear that out. A rival is another pair that fits as well.
"""

from collections.abc import Hashable
from functools import cache, partial
from itertools import combinations

import pandas as pd

from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import holds_fractions, holds_words, is_fraction, share_of
from slepwidget.tables.edges import NEIGHBORS
from slepwidget.tables.labels import is_numbering
from slepwidget.tables.layer_column import names_a_layer
from slepwidget.tables.names import (
    Pair,
    is_generated_name,
    is_weight_name,
    paired_names,
    plain_name,
    usual_ends,
    words_of,
)
from slepwidget.tables.neighbors import could_list_neighbors
from slepwidget.tables.options import Options
from slepwidget.tables.overlap import CHANCE_OVERLAP, Overlap, often_equal
from slepwidget.tables.roles import has_few_values, holds_dates, is_id_name, role_by_name, role_of
from slepwidget.tables.table import Table
from slepwidget.wording import quote

_MOST_COLUMNS_COMPARED = 12
_MOST_SUGGESTED = 4
# In fewer rows, the lack of an overlap says little.
_ROWS_TO_TRUST_OVERLAP = 30
# So many rows, spread over the table, show whether a pair is plausible.
_SAMPLE_ROWS = 1000
# A table with so many columns of a few values each may be a questionnaire.
_FEWEST_ITEMS = 4


def find_ends(table: Table, options: Options) -> Pair:
    """The source and target columns: as the caller named them, by their names, or by values."""
    source, target = table.column(options.source, "source"), table.column(options.target, "target")
    given = {source, target} - {None}
    if source is not None and target is not None:
        if source == target:
            raise table.error(f"source and target both name {quote(source)}. Name two columns.")
        return source, target
    is_layer = isinstance(options.weight, str) and names_a_layer(table, options)
    weight = None if is_layer else table.column(options.weight_column, "weight")
    layers = table.column(options.layer_column, "layers")
    # A usual end stays one, so that naming it as the layers is an error and not another graph.
    is_end = layers is not None and layers in (usual_ends(table.frame.columns) or ())
    taken = {weight, None if is_end else layers} - {None}
    frame = table.frame.drop(columns=list(taken))
    ends = usual_ends(frame.columns)
    if ends is None or not given <= {*ends}:
        ends = _by_values(table, _node_columns(table, frame, given, options), given, options)
    elif frame.shape[1] > 3 and not given:
        _refuse_second_usual_pair(table, frame, ends)
        if not _is_plausible(frame, ends):
            _by_values(table, _node_columns(table, frame, {*ends}, options), given, options, ends)
    is_reversed = ends[1] == source or ends[0] == target
    return (ends[1], ends[0]) if is_reversed else ends


def _is_plausible(frame: pd.DataFrame, pair: Pair) -> bool:
    """Whether two columns could be ends: not mostly loops, near-constant, dates or pages."""
    sample = frame[list(pair)].iloc[:: len(frame) // _SAMPLE_ROWS + 1].dropna()
    first, second = (sample[name] for name in pair)
    are_equal = first.to_numpy(object) == second.to_numpy(object)
    if 2 * are_equal.sum() > len(sample):
        return False
    # Kinds of node and layers have up to about five values, each repeated often.
    n_values = len({*first, *second})
    is_constant = any(end.value_counts().max() >= max(0.9 * len(end), 5) for end in (first, second))
    if is_constant or 4 * n_values <= min(len(sample), 20):
        return False
    are_numbers = first.dtype.kind in "iuf" and second.dtype.kind in "iuf"
    is_span = are_numbers and "start" in words_of(pair[0]) and (first <= second).all()
    return not (is_span or (holds_dates(first) and holds_dates(second)))


def _have_same_edges(frame: pd.DataFrame, *pairs: Pair) -> bool:
    """Whether two pairs name the same nodes row by row, as ids and names do."""
    cells = (frame[list(pair)].head(_SAMPLE_ROWS).to_numpy(object).ravel() for pair in pairs)
    first, second = (pd.factorize(each)[0] for each in cells)  # numbered as they first appear
    return bool((first == second).all())


def _refuse_second_usual_pair(table: Table, frame: pd.DataFrame, ends: Pair) -> None:
    """Ask if `from` and `to` stand beside `source` and `target`, and hold other nodes."""
    other = usual_ends(name for name in frame if name not in ends)
    # `source_name` describes the same nodes as `source`.
    if other is None or plain_name(other[0])[:2] == plain_name(ends[0])[:2]:
        return
    if not (_have_same_edges(frame, ends, other) or all(holds_dates(frame[n]) for n in other)):
        readings = [ends, other] if _is_plausible(frame, ends) else [other, ends]
        raise _which_ends_error(table, ends, readings)


def _which_ends_error(
    table: Table,
    best: Pair,
    readings: list[Pair],
    may_list_neighbors: bool = False,
    n_items: int = 0,
) -> InputError:
    """`n_items` counts the columns that may hold a questionnaire's answers."""
    cause = f"more columns than {quote(best[0])} and {quote(best[1])} could hold the nodes."
    if n_items:
        cause += (
            f" {n_items:,} columns repeat a few values each. If those are answers, build a graph "
            "from them with sw.build. If each row is an edge, name its source and target."
        )
    in_order = [sorted(pair, key=table.position) for pair in readings]
    return table.error(
        cause,
        *([NEIGHBORS] if may_list_neighbors else []),
        *[Advice("if those are the ends", source=a, target=b) for a, b in in_order],
    )


def _node_columns(
    table: Table, frame: pd.DataFrame, given: set[Hashable], options: Options
) -> pd.DataFrame:
    """The columns that could hold nodes, by the strictest test that leaves two."""
    filled = [n for n, column in frame.items() if column.notna().any() and not is_weight_name(n)]
    filled = [name for name in filled if all(map(pd.api.types.is_hashable, frame[name].head(20)))]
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
    sep = " If the separator is unusual, give it with sep." if table.from_text else ""
    raise table.error(
        "it has one column of nodes at most, and an edge needs two. Complete it, or name the "
        f"columns with source and target.{sep}"
    )


def _by_values(
    table: Table,
    frame: pd.DataFrame,
    given: set[Hashable],
    options: Options,
    usual: Pair | None = None,
) -> Pair:
    """The `usual` pair, one with paired names, or the first two. An error if they have a rival."""
    names = list(frame.columns)
    if len(names) == 2:
        return names[0], names[1]
    # A column of 1 to N is taken for row numbers if its name says so, or two others hold words.
    has_two_of_words = sum(holds_words(frame[name]) for name in names) > 1
    counters = {
        n for n in names if is_numbering(frame[n]) and (has_two_of_words or role_of(frame[n]))
    }
    names.sort(key=lambda name: (name not in given, name in counters))
    name_pairs = [usual] if usual else [pair for pair in paired_names(frame) if given <= {*pair}]
    others = combinations(names[:_MOST_COLUMNS_COMPARED], 2)
    pairs = [*name_pairs, *(pair for pair in others if given <= {*pair})]
    distinct = {name: pd.Index(frame[name].dropna().unique()) for name in set().union(*pairs)}
    overlaps = {pair: Overlap.of(distinct[pair[0]], distinct[pair[1]]) for pair in pairs}
    is_plausible = cache(partial(_is_plausible, frame))
    best = max(name_pairs or pairs[:1], key=lambda pair: overlaps[pair].either)
    best = max(filter(is_plausible, name_pairs), key=lambda pair: overlaps[pair].both, default=best)
    worded = {name for name in distinct if holds_words(frame[name])} - counters

    def is_rival(pair: Pair) -> bool:
        if not is_plausible(best):
            return ({*pair}.isdisjoint(best) or not name_pairs) and is_plausible(pair)
        if name_pairs:
            if not {*pair}.isdisjoint(best) or often_equal(frame, pair):
                return False
            # The numbers in `score 1` and `score 2` need not be nodes, if other columns could be.
            may_be_amounts = worded.isdisjoint(best) and not is_id_name(best[0])
            is_alike = pair in name_pairs or 2 * overlaps[pair].share > overlaps[best].share
            could_be = worded.issuperset(pair) or (is_alike and is_plausible(pair))
            fits = 2 * overlaps[pair].both > overlaps[best].both or (may_be_amounts and could_be)
            return fits and not _have_same_edges(frame, best, pair)
        if all(map(is_generated_name, best)):
            return counters.isdisjoint(pair) and _rivals_unnamed(pair, best, overlaps, frame[names])
        if overlaps[pair].both or overlaps[best].both:
            return 2 * overlaps[pair].share > overlaps[best].share and not often_equal(frame, pair)
        # With no values in common, as between two kinds of node, only words and ids are evidence.
        node_like = worded | {*filter(is_id_name, {*pair, *best} - counters)}
        return node_like.issuperset(pair) or not node_like.issuperset(best)

    rivals = [p for p in overlaps if {*p} != {*best} and is_rival(p)]
    # In `Student, Club 1, Club 2` the paired columns hold one kind of node, so if there are two
    # kinds, they list the first column's neighbours.
    has_neighbor_columns = bool(options.two_mode and name_pairs) or could_list_neighbors(frame)
    may_list_neighbors = has_neighbor_columns and options.layout is None and not given
    items = {name for name in names if has_few_values(frame[name])}
    shares_nodes = overlaps[best].both and items.isdisjoint(best)
    is_list = given or options.layout or options.weight_column is not None
    if (
        len(items) < _FEWEST_ITEMS
        or is_list
        or (is_plausible(best) and (name_pairs or shares_nodes))
    ):
        items = set()
    if not (rivals or may_list_neighbors or items):
        return best

    def promise(pair: Pair) -> tuple[bool, bool, float]:
        return is_plausible(pair), pair in name_pairs, overlaps[pair].share

    suggested = sorted(filter(items.isdisjoint, rivals), key=promise, reverse=True)
    suggested = [*filter(items.isdisjoint, [best]), *suggested][:_MOST_SUGGESTED]
    readings = sorted(suggested, key=promise, reverse=True)
    raise _which_ends_error(table, best, readings, may_list_neighbors, len(items))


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
