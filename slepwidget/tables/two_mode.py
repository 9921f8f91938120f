"""Whether the two ends of an edge list hold one kind of node or two."""

import re

import numpy as np
import pandas as pd

from slepwidget.errors import Advice
from slepwidget.tables.edges import TWO_MODE, Edges, with_two_modes
from slepwidget.tables.names import (
    Pair,
    is_generated_name,
    kind_of_node,
    paired_names,
    plain_name,
    usual_ends,
)
from slepwidget.tables.options import Options
from slepwidget.tables.roles import is_id_name
from slepwidget.tables.table import Table
from slepwidget.wording import quote

# A heading with one of these words names a node by its relation to another of the same kind.
_RELATION = re.compile(
    r"friend|partner|neighbo|follow|mentor|peer|nomin|pick|other|colleague|coauthor|spouse|cited"
    r"|manager|supervis|boss|opponent|loser|receiver|recipient|taker|seller.*buyer|buyer.*seller|variable"
)
# A heading that starts with one of these words names what people choose or join.
_THING = re.compile(r"item|movie|film|product|book|song|event|group|club|course|page|project|tag")
_FEWEST_NODES = 30


def require_one_kind(table: Table, ends: Pair, edges: Edges, options: Options) -> None:
    """Refuse ends that may number two kinds of node, as user 1 and film 1 would be merged."""
    if edges.labels.dtype.kind != "i" or usual_ends(ends) or paired_names(ends):
        return
    size = len(edges.labels)
    left, right = (np.bincount(end, minlength=size) for end in (edges.rows, edges.columns))
    # If each kind had its own numbering, about this many rows would hold one number twice.
    expected_loops = float(left @ right) / len(edges.rows)
    loops = int((edges.rows == edges.columns).sum())
    if not expected_loops or (expected_loops > 5 and not loops):
        return  # the ends share no number, or avoid loops as only nodes of one kind do
    first, second = map(plain_name, ends)
    have_short_names = len(first + second) < 5
    if have_short_names or all(map(is_generated_name, ends)):
        # With no names to go by, suspect two kinds if one column has nearly all the numbers, and
        # the other clearly fewer.
        fewer, more = sorted(map(np.count_nonzero, (left, right)))
        is_nested = more > 0.9 * size >= _FEWEST_NODES and more > 1.25 * fewer
        in_doubt = is_nested and 0 < loops < 3 * expected_loops + 3  # more loops are real ones
    else:
        # A caller who named the ends gets the error only if there are loops or an id column.
        is_trusted = options.has_named_ends and not loops and not is_id_name(ends[0])
        in_doubt = not (is_trusted or _headings_suggest_one_kind(first, second))
    if in_doubt:
        raise table.error(
            f"{quote(ends[0])} and {quote(ends[1])} may number two kinds of node, and the same "
            "number would make two nodes one.",
            TWO_MODE,
            Advice("if both number the same nodes", two_mode=False),
        )


def _headings_suggest_one_kind(first: str, second: str) -> bool:
    """Whether two headings are like `caller, callee` or `pupil, friend`, not `user, item`."""
    are_related = first[:4] == second[:4] or bool(_RELATION.search(f"{first} {second}"))
    return are_related and bool(_THING.match(first)) == bool(_THING.match(second))


def split_kinds(edges: Edges, ends: Pair) -> Edges:
    """The edges with their sources and their targets as separate nodes."""
    (edges.rows, left), (edges.columns, right) = map(pd.factorize, (edges.rows, edges.columns))
    first, second = kinds = kind_of_node(ends[0]), kind_of_node(ends[1])
    is_named = all(kinds) and first != second and not any(map(is_generated_name, ends))
    sources, targets = edges.labels[left], edges.labels[right]
    return with_two_modes(edges, sources, targets, kinds if is_named else None)
