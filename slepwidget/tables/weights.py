"""Which of the edges' columns is the weight, for tables, graph files and graph libraries alike."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import Advice, InputError
from slepwidget.tables.cells import LOGICAL, MISSING, YES_OR_NO, is_number, share_of
from slepwidget.tables.edges import UNWEIGHTED, Edges
from slepwidget.tables.labels import is_numbering
from slepwidget.tables.layer_column import (
    layer_column,
    layer_name,
    layers_in,
    names_a_layer,
    way_to_layers,
)
from slepwidget.tables.names import is_generated_name, is_weight_name, plain_name, words_of
from slepwidget.tables.options import Options
from slepwidget.tables.roles import holds_dates, role_of
from slepwidget.tables.table import Table
from slepwidget.wording import quote, quote_some

_CATEGORY = re.compile(
    r"name|label|type|kind|class|category|group|layer\d?|relation|colou?r|sign|directed|selected"
)
_SIGN_WORDS = dict.fromkeys(["+", "pos", "positive"], 1) | dict.fromkeys(
    ["-", "−", "neg", "negative"], -1
)
_MOST_LISTED = 12
# With fewer distinct values, weights may be sorted or run from 1 to N by chance.
_FEWEST_DISTINCT = 8
# With fewer nodes, strengths can look like distances by chance. More add nothing to the test.
_FEWEST_POINTS, _MOST_POINTS = 6, 40


def add_weights(
    edges: Edges, table: Table, options: Options, ends: tuple[Hashable, ...], used: Hashable = None
) -> None:
    """Give `edges` the weights, signs and layers in `table`, and note the columns left out.

    `used` names a column that the caller has read already.
    """
    others = table.frame.drop(columns=list(ends))
    layers = layer_column(table, options)
    if layers in ends and options.layer_column is not None:
        raise table.error(f"{quote(layers)} holds nodes, so it cannot give the layers too.")
    if layers is not None and layers in others:
        edges.layers, others = layers_in(table, layers, options), others.drop(columns=[layers])
    numeric = [name for name, column in others.items() if _holds_amounts(column)]
    if names_a_layer(table, options) and (isinstance(options.weight, str) or not ends):
        edges.layer = layer_name(options.weight)
    name = None if edges.layer else table.column(options.weight_column, "weight")
    if name is None and options.weight is not False:
        name = _find_weight(table, others[numeric])
        # A table may mark some of its pairs as no edges. A graph file, with no `ends`, cannot.
        if name is None and ends:
            _refuse_yes_or_no_columns(table, others)
        if name is not None and not is_weight_name(name):
            edges.notes.append(f"Took {quote(name)}, the only numeric column, as the weight.")
    if name is not None:
        try:
            edges.weights, edges.weight_name = table.numbers(table.frame[[name]])[:, 0], str(name)
        except InputError as error:
            raise type(error)(error.cause, *(error.advice or [UNWEIGHTED])) from None
        if np.isnan(edges.weights).any():
            table.require_cells(table.position(name) + 1)
    left_out = [n for n, c in others.items() if n not in (name, used) and c.notna().any()]
    signing = [n for n in left_out if plain_name(n) == "sign"]
    if options.weight is False and options.negative:
        signing += filter(is_weight_name, left_out)
    for sign in signing:
        signs = _signs_in(table, sign, numeric)
        if (signs < 0).any() or (signs == 1).all():
            if np.isnan(signs).any() and not is_weight_name(sign):
                raise table.error(
                    f"its column {quote(sign)} gives no sign for {np.isnan(signs).sum():,} of "
                    f"the {len(signs):,} edges. Write 1 or -1 for each."
                )
            _add_signs(edges, signs, options)
            left_out.remove(sign)
            break
    if left_out:
        start = "Every edge counts as 1. " if name is None and {*numeric} & {*left_out} else ""
        edges.notes.append(f"{start}Left out the edges' {quote_some(left_out, _MOST_LISTED)}.")
    if options.layers is None and layers is None and (way := way_to_layers(others[left_out])):
        edges.notes.append(f"Added up over {quote(way.arguments['layers'])}. Pass {way}.")


def _refuse_yes_or_no_columns(table: Table, others: pd.DataFrame) -> None:
    if flags := [name for name, column in others.items() if _holds_yes_or_no(column)]:
        raise table.error(
            f"its yes-or-no column {quote(flags[0])} may say which pairs are tied.",
            *[Advice("to keep the rows with a yes", weight=flag) for flag in flags],
            UNWEIGHTED,
        )


def _holds_yes_or_no(column: pd.Series) -> bool:
    if column.dtype.kind not in "bO" or _CATEGORY.fullmatch(plain_name(column.name)):
        return False
    is_yes_or_no = share_of(column, lambda text: text.lower() in LOGICAL | YES_OR_NO) == 1
    return is_yes_or_no and column.nunique(dropna=False) > 1


def _holds_amounts(column: pd.Series) -> bool:
    """Whether a column holds numbers, or holds anything under the name of a weight."""
    if column.dtype.kind != "O":
        fits = column.dtype.kind in "iuf" or is_weight_name(column.name)
        return fits and bool(column.notna().any())
    if is_weight_name(column.name):
        return share_of(column, lambda text: text not in MISSING) > 0
    # A column such as $5 or 5% counts, so that it gives an error and is not silently ignored.
    return share_of(column, lambda text: is_number(text.strip("$€£%"))) >= 0.5


def _find_weight(table: Table, numeric: pd.DataFrame) -> Hashable:
    """The column called weight, or else the only one that could be a strength, or None."""
    roles = {
        name: None if is_weight_name(name) else role_of(column)
        for name, column in numeric.items()
        if not _CATEGORY.fullmatch(plain_name(name))
    }
    first = next(iter(table.frame.columns), None)
    if first in roles and is_generated_name(first) and _looks_serial(numeric[first], fewest=2):
        roles[first] = "identifier"  # a list without names starts with its row numbers or times
    named = [name for name in roles if re.fullmatch("(edge)?weights?", plain_name(name))]
    choices = named or [name for name in roles if roles[name] not in ("identifier", "date")]
    if not choices:
        return None
    if len(choices) > 1:
        strengths = [
            name for name in choices if roles[name] is None and not holds_dates(numeric[name])
        ]
        likely = [name for name in strengths if any(map(is_weight_name, words_of(name)[-1:]))]
        raise table.error(
            f"several columns could be the weight: {quote_some(choices, _MOST_LISTED)}.",
            *[Advice(weight=name) for name in (likely or strengths)[:_MOST_LISTED]],
            UNWEIGHTED,
        )
    [name] = choices
    if roles[name] == "distance":
        doubt = "more seems to mean a weaker tie"
    elif roles[name] == "time" or (not is_weight_name(name) and _looks_serial(numeric[name])):
        doubt = "the name or the values suggest times or row numbers"
    else:
        return name
    raise table.error(
        f"its only numeric column is {quote(name)}, where {doubt}, but a weight is a strength.",
        UNWEIGHTED,
        Advice("to use it as it is", weight=name),
        *filter(None, [way_to_layers(numeric[[name]])]),
    )


def _looks_serial(column: pd.Series, fewest: int = _FEWEST_DISTINCT) -> bool:
    """Whether integers number the rows, or are in rising order as the times of a log are."""
    has_enough_integers = column.dtype.kind in "iu" and column.nunique() >= fewest
    return has_enough_integers and (column.is_monotonic_increasing or is_numbering(column))


def _signs_in(table: Table, name: Hashable, numeric: list[Hashable]) -> np.ndarray:
    """A column's numbers, or ±1 for its words. Any other cell is NaN."""
    if name in numeric:
        return table.numbers(table.frame[[name]])[:, 0]
    return table.frame[name].astype(str).str.strip().str.lower().map(_SIGN_WORDS).to_numpy(float)


def _add_signs(edges: Edges, signs: np.ndarray, options: Options) -> None:
    """Sign each row's weight. With no weights, the column's own numbers serve."""
    if edges.weights is None:
        edges.weights = np.sign(signs) if options.weight is False else signs
    else:
        edges.weights = np.where(edges.weights < 0, edges.weights, edges.weights * np.sign(signs))
    edges.signed = True


def refuse_distances(edges: Edges, adjacency: sparse.csr_array) -> None:
    """Refuse weights on nearly all pairs that behave as distances, where more is further."""
    size = adjacency.shape[0]
    if size < _FEWEST_POINTS or adjacency.nnz < 0.9 * size * (size - 1) or edges.weights is None:
        return
    if np.nan_to_num(edges.weights[edges.rows == edges.columns]).any():
        return  # no point is far from itself
    some = np.linspace(0, size - 1, min(size, _MOST_POINTS)).astype(int)
    direct = adjacency[some][:, some].toarray()
    direct /= direct.max() or 1
    pairs, is_other = np.triu_indices(len(some), 1), ~np.eye(len(some), dtype=bool)
    # For each pair i, j and each third node k: can a detour be shorter, and does k see them alike?
    to_first, to_second = direct[pairs[0]], direct[pairs[1]]
    is_third = is_other[pairs[0]] & is_other[pairs[1]]
    has_shortcut = (to_first + to_second < 0.99 * direct[pairs][:, None])[is_third]
    unlikeness = (np.abs(to_first - to_second) * is_third).sum(axis=1)
    if has_shortcut.mean() > 0.05 or not (np.ptp(unlikeness) > 1e-9 and np.ptp(direct[pairs])):
        return
    # Nodes with a strong tie have alike ties to others, and nodes that are far apart have not.
    if np.corrcoef(direct[pairs], unlikeness)[0, 1] > 0.5:
        raise InputError(
            "The weights look like distances, but a weight is a strength: more means closer. Turn "
            "distances d into strengths, as with np.exp(-(d / np.median(d)) ** 2).",
            Advice("if they are strengths already", weight=True),
        )
