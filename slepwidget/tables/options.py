"""What the caller said about a table or a file."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from slepwidget.checks import one_of, real_number
from slepwidget.errors import InputError
from slepwidget.wording import quote

Layout = Literal["edges", "matrix", "neighbors"]
Negative = Literal["repel", "absolute", "drop"]
MissingEnds = Literal["drop", "names"]
NodeOrder = Literal["rows", "ids"]
PeriodName = Literal["minute", "hour", "day", "week", "month", "year"]
Period: TypeAlias = PeriodName | float

_CHOICES: dict[str, tuple[object, ...]] = {
    "layout": get_args(Layout),
    "negative": get_args(Negative),
    "missing_ends": get_args(MissingEnds),
    "node_order": get_args(NodeOrder),
    "decimal": (".", ","),
    "two_mode": (True, False),
}


@dataclass(frozen=True)
class Options:
    """The arguments of `read` and `Graph`. None leaves the matter to the data."""

    weight: Hashable = None
    source: Hashable = None
    target: Hashable = None
    negative: Negative | None = None
    layout: Layout | None = None
    two_mode: bool | None = None
    key: Hashable = None
    missing_ends: MissingEnds | None = None
    node_order: NodeOrder | None = None
    header: bool | None = None
    sep: str | None = None
    decimal: str | None = None
    comment: str | bool | None = None
    sheet: str | int | None = None
    variable: str | None = None
    layers: Hashable = None
    period: Period | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) is not None:
                one_of(getattr(self, name), name, choices)
        if not isinstance(self.weight, Hashable):
            raise InputError("weight takes the name of a column, or False for no weights.")
        if not isinstance(self.layers, Hashable):
            raise InputError("layers takes the name of a column. For graphs, see sw.build.layers.")
        if isinstance(self.period, str):
            one_of(self.period, "period, unless it is a number,", get_args(PeriodName))
        elif self.period is not None:
            real_number(self.period, 'period, unless it is a word such as "day",', above=0)
        if self.period is not None and not self.wants_layers:
            raise InputError("A period cuts a column of times. Name that column with layers.")
        # pandas users write header=0 for "the first row", which would read as False.
        if not isinstance(self.header, bool | None):
            raise InputError(f"header is True or False, not {quote(self.header)}.")
        is_character = isinstance(self.sep, str) and len(self.sep) == 1 and self.sep.isascii()
        if self.sep is not None and not is_character:
            raise InputError(
                f"sep is one ASCII character, such as ';', or ' ' for any run of blanks, "
                f"not {quote(self.sep)}."
            )
        is_marker = isinstance(self.comment, str) and self.comment
        if self.comment not in (None, False) and not is_marker:
            raise InputError(f"comment is a marker such as '#', or False, not {self.comment!r}.")

    @property
    def weight_column(self) -> Hashable:
        """The name or position that `weight` gives, or None."""
        return None if isinstance(self.weight, bool) else self.weight

    @property
    def layer_column(self) -> Hashable:
        """The name or position that `layers` gives, or None."""
        return None if isinstance(self.layers, bool) else self.layers

    @property
    def wants_layers(self) -> bool:
        return self.layers is not None and self.layers is not False

    @property
    def has_named_ends(self) -> bool:
        return self.source is not None or self.target is not None
