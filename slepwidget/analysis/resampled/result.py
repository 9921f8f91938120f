"""What the three kinds of stability and the test of a difference have in common."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

import pandas as pd

from slepwidget.graph.card import Summary

COVERAGE = 0.95  # of the intervals and ellipses
# Its p-quantile of n values has rank p(n + 1), so a new value falls below it with probability p.
QUANTILE_METHOD: Final = "weibull"


class RunSummary(NamedTuple):
    """The resamples in words, how many gave a result, and the rest by their error's message."""

    description: str
    n_used: int
    failures: Mapping[str, int]


@dataclass(frozen=True, eq=False, repr=False)
class Resampled(ABC):
    """A result of many resamples. It keeps neither them nor the data behind them."""

    _summary: RunSummary

    @property
    def n_used(self) -> int:
        """How many of the resamples gave a result."""
        return self._summary.n_used

    @property
    def failures(self) -> dict[str, int]:
        """How many gave none, here or in `bootstrap`, by the error's message."""
        return dict(self._summary.failures)

    @property
    def n_failed(self) -> int:
        return sum(self._summary.failures.values())

    @abstractmethod
    def to_frame(self) -> pd.DataFrame: ...

    @abstractmethod
    def _methods_text(self, resamples: str) -> str:
        """The text of `methods`. `resamples` is a phrase such as "20 graphs on the same nodes"."""

    def methods(self) -> Summary:
        """What was done and found, for a methods section."""
        text = self._methods_text(self._summary.description)
        if self.n_failed:
            total = self.n_failed + self.n_used
            text += f" Of the {total:,}, {self.n_failed:,} gave no result and were left out."
        return Summary(text)

    def __repr__(self) -> str:
        return textwrap.fill(self.methods(), 88, break_on_hyphens=False)


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Resampled):
    """The result of `stability`."""

    @property
    @abstractmethod
    def by_node(self) -> pd.Series:
        """One number for each node, which is what colours or sizes an explorer."""
