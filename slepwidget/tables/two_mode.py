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
    plain_name,
    twin_names,
    usual_ends,
)
from slepwidget.tables.options import Options
from slepwidget.tables.roles import is_id_name
from slepwidget.tables.table import Table
from slepwidget.wording import quote

# A heading with one of these words names a node by its relation to another of the same kind.
_RELATION = re.compile(
    r"friend|partner|neighbo|follow|mentor|peer|nomin|pick|other|colleague|coauthor|spouse|cited"
    r"|opponent|loser|receiver|recipient|taker|seller.*buyer|buyer.*seller|variable"
)
# A heading that starts with one of these words names what people choose or join.
_THING = re.compile(r"item|movie|film|product|book|song|event|group|club|course|page|project|tag")
_FEWEST_NODES = 30


def require_one_kind(table: Table, ends: Pair, edges: Edges, options: Options) -> None:
    """Ask if the two ends may number two kinds of node, so that user 1 would become film 1."""
    if edges.labels.dtype.kind != "i" or usual_ends(ends) or twin_names(ends):
        return
    size = len(edges.labels)
    left, right = (np.bincount(end, minlength=size) for end in (edges.rows, edges.columns))
    # If the kinds were numbered apart, about this many rows would hold one number twice.
    by_chance = float(left @ right) / len(edges.rows)
    loops = int((edges.rows == edges.columns).sum())
    if not by_chance or (by_chance > 5 and not loops):
        return  # the ends share no number, or avoid loops as only nodes of one kind do
    first, second = map(plain_name, ends)
    are_letters = len(first + second) < 5
    if are_letters or all(map(is_generated_name, ends)):
        # With no names to go by, one column's numbers must lie well inside the other's.
        fewer, more = sorted(map(np.count_nonzero, (left, right)))
        is_nested = more > 0.9 * size >= _FEWEST_NODES and more > 1.25 * fewer
        in_doubt = is_nested and 0 < loops < 3 * by_chance + 3  # more loops are real ones
    else:
        # A caller who named the ends is asked only if there is a further sign.
        is_trusted = options.names_ends and not loops and not is_id_name(ends[0])
        in_doubt = not (is_trusted or _name_one_kind(first, second))
    if in_doubt:
        raise table.error(
            f"{quote(ends[0])} and {quote(ends[1])} may number two kinds of node, and the same "
            "number would make two nodes one.",
            TWO_MODE,
            Advice("if both number the same nodes", two_mode=False),
        )


def _name_one_kind(first: str, second: str) -> bool:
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
