"""What the caller said about a file."""

from dataclasses import dataclass
from typing import Literal

from slepwidget.errors import InputError

Column = str | int


@dataclass(frozen=True)
class Options:
    """The arguments of `read` that concern the file. None leaves the matter to the file."""

    weight: Column | bool | None = None
    source: Column | None = None
    target: Column | None = None
    layout: Literal["edges", "matrix"] | None = None
    header: bool | None = None
    sep: str | None = None
    decimal: str | None = None
    comment: str | bool | None = None
    sheet: str | int | None = None
    variable: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.layout not in (None, "edges", "matrix"):
            raise InputError(f'layout is "edges" or "matrix", not {self.layout!r}.')
        # pandas users write header=0 for "the first row", which would read as False.
        if self.header is not None and not isinstance(self.header, bool):
            raise InputError(f"header is True or False, not {self.header!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f'decimal is "." or ",", not {self.decimal!r}.')
        is_character = isinstance(self.sep, str) and len(self.sep) == 1 and self.sep.isascii()
        if self.sep is not None and not is_character:
            raise InputError(
                f'sep is one ASCII character, such as ";", or " " for any run of blanks, '
                f"not {self.sep!r}."
            )
        if self.comment not in (None, False) and not (
            isinstance(self.comment, str) and self.comment
        ):
            raise InputError(f'comment is a marker such as "#", or False, not {self.comment!r}.')

    @property
    def names_columns(self) -> bool:
        """Whether an argument points at a column, which only an edge list has."""
        named_weight = self.weight is not None and not isinstance(self.weight, bool)
        return named_weight or self.source is not None or self.target is not None
