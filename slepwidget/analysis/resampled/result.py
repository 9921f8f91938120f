"""What the three kinds of stability have in common."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

import pandas as pd

from slepwidget.graph.card import Summary

LEVEL = 0.95
# It takes number p(n + 1) of n sorted values, so a new value falls below that with probability p.
QUANTILE_METHOD: Final = "weibull"


class Trials(NamedTuple):
    """The other graphs, in words, and how many of them gave a result."""

    description: str
    n_used: int
    failures: Mapping[str, int]


@dataclass(frozen=True, eq=False, repr=False)
class Stability(ABC):
    """The result of `stability`. It keeps neither the other graphs nor any answers."""

    _trials: Trials

    @property
    def n_used(self) -> int:
        """How many of the other graphs gave a result."""
        return self._trials.n_used

    @property
    def failures(self) -> dict[str, int]:
        """How many gave none, here or in `bootstrap`, by the error's message."""
        return dict(self._trials.failures)

    @property
    def n_failed(self) -> int:
        return sum(self._trials.failures.values())

    @property
    @abstractmethod
    def by_node(self) -> pd.Series:
        """One number for each node, which is what colours or sizes an explorer."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame: ...

    @abstractmethod
    def _sentences(self, over: str) -> str:
        """The text of `methods`. `over` describes the other graphs."""

    def methods(self) -> Summary:
        """What was done and found, for a methods section."""
        text = self._sentences(self._trials.description)
        if self.n_failed:
            total = self.n_failed + self.n_used
            text += f" Of the {total:,}, {self.n_failed:,} gave no result and were left out."
        return Summary(text)

    def __repr__(self) -> str:
        return textwrap.fill(self.methods(), 88, break_on_hyphens=False)
