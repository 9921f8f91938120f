"""Which columns of a table hold the source, the target, the weight and the node's label."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from slepwidget.errors import InputError
from slepwidget.wording import quote, quote_some

# Names are compared in the form that `plain_name` gives them.
ENDPOINT_NAMES = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("source", "destination"),
    ("source", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("ego", "alter"),
    ("exporter", "importer"),
    ("pre", "post"),
    ("parent", "child"),
    ("head", "tail"),
    ("row", "col"),
    ("row", "column"),
    ("u", "v"),
    ("i", "j"),
)
WEIGHT_NAMES = frozenset(
    {"weight", "weights", "edgeweight", "w", "wt", "value", "count", "n", "nbr", "strength"}
    | {"freq", "frequency", "score", "similarity", "correlation"}
)
KEY_NAMES = ("id", "node", "nodeid", "vertex", "vertexid", "nodes", "ids")

_PLAINLY_WEIGHT = ("weight", "weights", "edgeweight")
_ROW_NUMBER = re.compile(r"|id|edgeid|index|unnamed\d+")
_NEVER_WEIGHT = re.compile(
    r"|id|edgeid|key|index|unnamed\d+|name|label|type|kind|class|category|group|layer|colou?r"
    r"|sign|directed|time|timestamp|timeset|date|datetime|year|month|day|start|end"
    r"|networkxkey|nxmultiedgekey"
)
_LENGTH = re.compile(r"dist|.*distance.*|length.*|cost|km|miles|fdr|(adj)?[pq](val(ue)?)?(adj)?")
_SIDES = (*ENDPOINT_NAMES[:12], ("start", "end"))
_NAMING_WORDS = ("id", "name", "code", "label")
_MOST_LISTED = 20
_SAMPLE = 1000


def plain_name(name: Any) -> str:
    """A column's name without case, spaces or punctuation: `Node 1` is `node1`."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def is_weight_name(name: Any) -> bool:
    """Whether a name can only be a weight's. `w` and `n` may be nodes too."""
    return len(plain := plain_name(name)) > 1 and plain in WEIGHT_NAMES


def named_column(names: Sequence[Hashable], wanted: Hashable, argument: str) -> Hashable:
    """The column that the user named with `argument=`, in any letter case."""
    if wanted in names:
        return names[names.index(wanted)]
    alike = [name for name in names if plain_name(name) == plain_name(wanted)]
    if len(alike) == 1:
        return alike[0]
    choices = f"Choose from {quote_some(names, _MOST_LISTED)}." if names else "There are none."
    raise InputError(f"{argument}={quote(wanted)} is not a column of the edges. {choices}")


def usual_endpoints(names: Iterable[Hashable]) -> tuple[Hashable, Hashable] | None:
    """The source and target columns if they go by usual names, else None.

    >>> usual_endpoints(["Weight", "To", "From"])
    ('From', 'To')
    >>> usual_endpoints(["Neuron 1", "Neuron 2", "Nbr"])
    ('Neuron 1', 'Neuron 2')
    """
    by_plain = {plain_name(name): name for name in reversed(list(names))}
    for suffix in ("", "id", "node", "nodeid", "name", "label"):
        for source, target in ENDPOINT_NAMES:
            if source + suffix in by_plain and target + suffix in by_plain:
                return by_plain[source + suffix], by_plain[target + suffix]
    # `node1, node2` and `gene A, gene B` are pairs; `V1, V2, V3` is only a numbering.
    for plain, name in reversed(by_plain.items()):
        for first, second, third in ("123", "abc"):
            stem = plain.removesuffix(first)
            if stem not in ("", plain) and stem + second in by_plain:
                if stem + third in by_plain:
                    return None
                return name, by_plain[stem + second]
    return None


def worded_endpoints(names: Iterable[Hashable]) -> tuple[Hashable, Hashable] | None:
    """Two columns that name one kind of thing on either side, else None.

    >>> worded_endpoints(["start time", "end time", "start station id", "end station id"])
    ('start station id', 'end station id')
    """
    by_words = {_words(name): name for name in names}
    for position, (words, name) in enumerate(by_words.items()):
        leads = position == 0 and not any(map(_NEVER_WEIGHT.fullmatch, words[1:] or words))
        if leads or (words and words[-1] in _NAMING_WORDS):
            for source, target in _SIDES:
                other = tuple(target if word == source else word for word in words)
                if other != words and other in by_words:
                    return name, by_words[other]
    return None


def _words(name: Any) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return tuple(re.findall(r"[^\W_]+", spaced.casefold()))


def find_endpoints(
    names: Iterable[Hashable], source: Hashable = None, target: Hashable = None
) -> tuple[Hashable, Hashable, list[str]]:
    """The source and target columns, and notes: as named, else as usual, else the first two."""
    names = list(names)
    given = [
        None if wanted is None else named_column(names, wanted, argument)
        for argument, wanted in (("source", source), ("target", target))
    ]
    if given[0] is not None and given[0] == given[1]:
        raise InputError(f"source= and target= both name {quote(given[0])}. Name two columns.")
    usual = usual_endpoints(names)
    pair = usual or worded_endpoints(names)
    if pair and not set(given) <= {None, *pair}:
        usual = pair = None
    free = [name for name in pair or names if name not in given]
    unweighted = [name for name in free if not is_weight_name(name)]
    others = [name for name in unweighted if not _ROW_NUMBER.fullmatch(plain_name(name))]
    if len(others) < given.count(None) and unweighted != free:
        others = unweighted  # in `id, friend, count`, the id is a node's
    if len(others) < given.count(None):
        raise InputError(
            f"An edge list needs a source and a target column, and this one has "
            f"{quote_some(names) or 'none'}. Name them with source= and target=."
        )
    notes = []
    first, second = (others.pop(0) if name is None else name for name in given)
    if None in given and not usual:
        notes.append(f"Took the columns {quote(first)} and {quote(second)} as the edges' ends.")
    return first, second, notes


def find_weight(edges: pd.DataFrame, weight: Hashable = None) -> tuple[Hashable, list[str]]:
    """The weight among the columns of `edges` (without source and target), or None; and notes.

    `weight` is the user's argument: a name, False for no weights, or None to look for one.
    A column called "weight" wins. Otherwise there must be a single numeric column that is not
    an identifier, a category or a date.

    >>> find_weight(pd.DataFrame({"Type": ["road"], "Count": [3]}))
    ('Count', [])
    """
    names = list(edges.columns)
    if weight is False:
        return None, []
    if weight is not None and weight is not True:
        if not isinstance(weight, Hashable):
            raise InputError("weight= takes the name of a column, or False for no weights.")
        return named_column(names, weight, "weight"), []
    filled = [name for name in names if edges[name].notna().any()]
    if plainly := [name for name in filled if plain_name(name) in _PLAINLY_WEIGHT]:
        numeric = plainly
    else:
        numeric = [n for n in filled if plain_name(n) in WEIGHT_NAMES or _is_numeric(edges[n])]
    choices = [name for name in numeric if not _NEVER_WEIGHT.fullmatch(plain_name(name))]
    if all(_words(name)[-1:] == ("id",) for name in choices):
        choices = []
    if len(choices) > 1:
        raise InputError(
            f"Several columns could be the weight: {quote_some(choices, _MOST_LISTED)}. Pass one, "
            f"such as weight={quote(choices[0])}, or weight=False to count each edge as 1."
        )
    if not choices:
        unused = f"Every edge counts as 1: {quote_some(numeric)} did not look like a weight."
        return None, [f"{unused} Name one with weight=."] if numeric else []
    name = choices[0]
    if _LENGTH.fullmatch(plain_name(name)):
        raise InputError(
            f"The only numeric column is {quote(name)}, where more seems to mean a weaker tie, "
            f"but a weight is a strength. Pass weight=False to count each edge as 1, or "
            f"weight={quote(name)} to use it as it is."
        )
    if plain_name(name) in WEIGHT_NAMES:
        return name, []
    return name, [
        f"Took {quote(name)}, the only numeric column, as the weight. Pass weight=False if it "
        "is not."
    ]


def _is_numeric(column: pd.Series) -> bool:
    """Whether a column is mostly numbers, so that one stray word does not hide a weight."""
    if column.dtype.kind != "O":
        return column.dtype.kind in "iuf"
    sample = column.dropna().head(_SAMPLE).astype(str)
    return bool(pd.to_numeric(sample, errors="coerce").notna().mean() >= 0.5)


def as_numbers(column: pd.Series, what: str) -> np.ndarray:
    """A column as float64, with NaN for missing cells. A word is an error that gives its row."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    if column.dtype.kind != "O":
        raise InputError(f"{what} must hold real numbers, not {column.dtype}.")
    cells = column.astype(object)
    numbers = pd.to_numeric(cells, errors="coerce")
    if numbers.dtype.kind == "c":
        raise InputError(f"{what} must hold real numbers, not complex ones.")
    unread = cells[numbers.isna() & cells.notna()]
    words = unread[unread.astype(str).str.strip() != ""]
    if len(words):
        raise InputError(
            f"{what} has {quote(words.iloc[0])} in row {quote(words.index[0])}, which is not a "
            "number. Correct it, or leave the cell empty."
        )
    return numbers.to_numpy(dtype=float, na_value=np.nan)
