"""Comparing the names of columns, and the names that people give to ends and weights."""

import re
from collections.abc import Hashable, Iterable

Pair = tuple[Hashable, Hashable]

# What a column of row names is called if it has no heading.
ROW_NAMES = "index"

# Names for the source and the target that can only be headings, and never nodes.
_SURE_END_NAMES = [
    *[("source", other) for other in ("target", "destination", "dest")],
    *[("src", other) for other in ("dst", "dest", "tgt", "trg")],
    *[("origin", other) for other in ("destination", "dest")],
    *[("sender", other) for other in ("receiver", "recipient")],
    ("from", "to"),
    ("ego", "alter"),
    ("exporter", "importer"),
]
# These are usual headings too, but nodes may have such names.
_POSSIBLE_END_NAMES = [
    *[(f"{stem}{a}", f"{stem}{b}") for stem in ("node", "vertex", "id") for a, b in ("12", "ab")],
    *[("row", other) for other in ("col", "column")],
    ("pre", "post"),
    ("parent", "child"),
    ("head", "tail"),
    ("u", "v"),
    ("i", "j"),
]
_WEIGHTS = re.compile(
    r"(edge)?weights?|w|wt|value|count|n|nbr|strength|freq(uency)?|score|similarity|correlation"
    r"|rating"
)
_GENERATED = re.compile(r"(column|col|unnamed|level|endnodes|var|v|x)?\d+")


def plain_name(name: object) -> str:
    """A column's name without case, spaces or punctuation: `Node 1` is `node1`."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def words_of(name: object) -> tuple[str, ...]:
    """The words in a column's name: `userId` and `User ID` are both `user`, `id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return tuple(re.findall(r"[^\W_]+", spaced.casefold()))


def kind_of_node(name: object) -> str:
    """What a column's name says that it identifies: `movie` for `movieId`."""
    return " ".join(word for word in words_of(name) if word != "id")


def is_weight_name(name: object) -> bool:
    return bool(_WEIGHTS.fullmatch(plain_name(name)))


def names_totals(name: object) -> bool:
    return bool(re.fullmatch(r"sum|(grand)?totals?", plain_name(name)))


def is_generated_name(name: object) -> bool:
    """Whether a program made the name up, as in `0`, `V1`, `level_0` or `column 1`."""
    return bool(_GENERATED.fullmatch(plain_name(name)))


def is_counting(texts: list[str], starts: tuple[int, ...] = (0, 1)) -> bool:
    """Whether the texts are consecutive integers, from one of `starts`."""
    return any(texts == [str(start + i) for i in range(len(texts))] for start in starts)


def usual_ends(names: Iterable[Hashable], *, sure: bool = False) -> Pair | None:
    """The source and target columns, if they have usual names.

    With `sure`, names that nodes may also have, such as `u` and `v`, do not count.

    >>> usual_ends(["Weight", "To", "From"])
    ('From', 'To')
    """
    by_plain = {plain_name(name): name for name in names}
    for suffix in ("", "id", "node", "nodeid", "name", "label"):
        for source, target in _SURE_END_NAMES if sure else _SURE_END_NAMES + _POSSIBLE_END_NAMES:
            if source + suffix in by_plain and target + suffix in by_plain:
                return by_plain[source + suffix], by_plain[target + suffix]
    return None


def paired_names(names: Iterable[Hashable]) -> list[Pair]:
    """Pairs of names that differ only in a word for the end. `Q1, Q2, Q3` is no pair.

    >>> paired_names(["Neuron 1", "Neuron 2", "start station", "end station", "Nbr"])
    [('Neuron 1', 'Neuron 2'), ('start station', 'end station')]
    """
    by_words = {_words_and_numbers(name): name for name in names if not is_generated_name(name)}
    pairs = []
    for words, name in by_words.items():
        partners = [
            tuple(second if word == first else word for word in words)
            for first, second in [*_SURE_END_NAMES, ("start", "end")]
            if first in words
        ]
        stem = words[:-1]
        for first, second, third in ("123", "abc"):
            if stem and words[-1] == first and (*stem, third) not in by_words:
                partners.append((*stem, second))
        pairs += [(name, by_words[partner]) for partner in partners if partner in by_words]
    return pairs


def _words_and_numbers(name: object) -> tuple[str, ...]:
    """`gene1` as `gene`, `1`."""
    return tuple(re.sub(r"(?<=\D)(?=\d)", " ", " ".join(words_of(name))).split())


def is_edge_header(cells: list[str]) -> bool:
    """Whether a row is surely the header of an edge list."""
    if usual_ends(cells, sure=True):
        return True
    # Nodes are often called u and v, or gene1 and gene2, so those count only beside a weight.
    ends = usual_ends(cells) or next(iter(paired_names(cells)), None)
    return ends is not None and names_a_weight(cell for cell in cells if cell not in ends)


def names_a_weight(names: Iterable[Hashable]) -> bool:
    """Whether a name can only be a weight's. `w` and `n` may be nodes too."""
    return any(is_weight_name(name) and len(str(name)) > 1 for name in names)
