"""Where a graph came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Origin:
    """A graph's name, its credit line, and the column that gave its weights.

    `public` is true only while the node table is a built-in data set's own.
    """

    name: str = ""
    credit: str = ""
    weight: str | None = None
    public: bool = False


UNKNOWN = Origin()
