"""Graphs from resamples of a table's rows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, cast, overload

import numpy as np
import pandas as pd

from slepwidget.build.correlation_matrix import Answers, read_answers
from slepwidget.build.item_graphs import correlation, glasso
from slepwidget.build.measurements import TableLike, as_frame, index_by_identifier
from slepwidget.build.square_tables import given_correlations
from slepwidget.checks import whole_number
from slepwidget.errors import Advice, InputError, SlepwidgetError
from slepwidget.graph import Graph, as_graph
from slepwidget.memory import require_memory
from slepwidget.parallel import map_on_cores
from slepwidget.wording import count, quote_some

Result = TypeVar("Result")

_BYTES_PER_STORED_EDGE = 48


@dataclass(frozen=True, eq=False, repr=False)
class Resamples(Sequence[Graph]):
    """A sequence of graphs on the same nodes. `bootstrap` makes it. The table is not kept.

    Attributes:
        n_rows: The number of rows that each resample drew.
        failures: How many resamples gave no graph, by the error's message.
    """

    _graphs: tuple[Graph, ...]
    n_rows: int
    failures: Mapping[str, int]

    @overload
    def __getitem__(self, index: int) -> Graph: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Graph]: ...
    def __getitem__(self, index: int | slice) -> Graph | Sequence[Graph]:
        return self._graphs[index]

    def __len__(self) -> int:
        return len(self._graphs)

    @property
    def n_failed(self) -> int:
        return sum(self.failures.values())

    def __repr__(self) -> str:
        graphs = f"{count(len(self), 'graph')} from {self.n_rows:,} rows"
        return f"<Resamples: {graphs}; {self.n_failed:,} failed>"


def bootstrap(
    answers: TableLike,
    builder: Callable[..., Graph],
    *,
    draws: int = 500,
    seed: int = 0,
    **options: object,
) -> Resamples:
    """A graph for each of `draws` resamples of the rows, drawn with replacement.

    `builder` is `glasso`, `correlation`, or your own function from a DataFrame to a graph of its
    columns. It gets the `options`. A resample that it refuses is counted in `n_failed`. The rows
    must be independent, as people are and the samples of a time series are not.

    >>> chain = np.random.default_rng(0).normal(size=(200, 4)).cumsum(axis=1)
    >>> bootstrap(chain, glasso, draws=20, gamma=0.25)
    <Resamples: 20 graphs from 200 rows; 0 failed>
    """
    draws, seed = whole_number(draws, "draws"), whole_number(seed, "seed", least=0)
    frame = _answers_for(builder, answers)
    # A mistake in the table or the options shows here, and not as hundreds of failed resamples.
    whole = as_graph(builder(frame, **options))
    cases = Cases.of(frame, builder, options)
    cases.require_same_nodes(whole)
    needed = draws * whole.n_edges * _BYTES_PER_STORED_EDGE
    require_memory(needed, f"Keeping {draws:,} graphs", "Pass fewer draws.")

    def build(number: int) -> Graph:
        return cases.graph_of(draw_generator(seed, number).integers(len(cases), size=len(cases)))

    graphs, failures = attempt_all(build, range(draws), "Bootstrap")
    return Resamples(tuple(graphs), len(cases), dict(failures.most_common()))


def _answers_for(builder: object, answers: TableLike) -> pd.DataFrame:
    if not callable(builder):
        raise InputError("The builder is a function, such as sw.build.glasso, without brackets.")
    return as_frame(answers, "a row for each person and a column for each item")


@dataclass(frozen=True, eq=False)
class Cases:
    """A table's rows, and the builder that makes a graph of any of them."""

    table: Answers | pd.DataFrame
    builder: Callable[..., Graph]
    options: dict

    @classmethod
    def of(cls, answers: TableLike, builder: Callable[..., Graph], options: dict) -> "Cases":
        """The table loses its identifiers, which would be refused once a row repeats."""
        frame, measurements = _answers_for(builder, answers), options.get("measurements", ())
        labelled, _ = index_by_identifier(frame, measurements)
        if given_correlations(labelled, options.get("layout")) is not None:
            raise InputError(
                "This is a correlation matrix, and resampling needs the answers behind it.",
                Advice("if each row is a person", layout="answers"),
            )
        if builder is correlation or builder is glasso:
            # Read once: it is slow, and in a resample a rare answer can look like a code.
            return cls(read_answers(frame, options.get("missing"), measurements), builder, options)
        return cls(labelled, builder, options)

    def __len__(self) -> int:
        return len(self.table.values)

    @property
    def items(self) -> pd.Index:
        return self.table.items if isinstance(self.table, Answers) else self.table.columns

    @property
    def numbers(self) -> pd.DataFrame:
        """The answers as floats, with ordered categories as their codes. Words are missing."""
        if isinstance(self.table, Answers):
            return pd.DataFrame(self.table.values, columns=self.items)
        columns = {
            name: column.cat.codes.where(column.notna())
            if getattr(column.dtype, "ordered", False)
            else pd.to_numeric(column, errors="coerce")
            for name, column in self.table.items()
        }
        return pd.DataFrame(columns, dtype=float)

    def standardized(self) -> "Cases":
        """Each item with mean 0 and, unless it is constant, variance 1."""
        frame = self.numbers
        scores = (frame - frame.mean()) / frame.std().where(lambda deviation: deviation > 0, 1)
        if isinstance(self.table, Answers):
            return replace(self, table=self.table._replace(values=scores.to_numpy()))
        return replace(self, table=scores)

    def followed_by(self, other: "Cases") -> "Cases":
        """The rows of both, with the columns matched by name."""
        if odd := self.items.symmetric_difference(other.items, sort=False).tolist():
            raise InputError(f"Only one table has {quote_some(odd)}. Give both the same columns.")
        if isinstance(self.table, Answers):
            values = other.table.values[:, other.items.get_indexer(self.items)]
            table = self.table._replace(values=np.vstack([self.table.values, values]))
            return replace(self, table=table)
        return replace(self, table=pd.concat([self.table, cast(pd.DataFrame, other.table)]))

    def graph_of(self, rows: np.ndarray) -> Graph:
        if isinstance(self.table, Answers):
            return self.builder(self.table._replace(values=self.table.values[rows]), **self.options)
        return as_graph(self.builder(self.table.iloc[rows].reset_index(drop=True), **self.options))

    def graph(self) -> Graph:
        return self.graph_of(np.arange(len(self)))

    def require_same_nodes(self, whole: Graph) -> None:
        """Refuse a builder whose nodes are the rows. `whole` is its graph of all of them."""
        if len(whole) == len(self) != len(self.items):
            raise InputError(
                "This builder makes a node of each row, so a resample of the rows has other nodes. "
                "Use sw.analysis.stability without resamples, which redraws the graph's edges."
            )


def draw_generator(seed: int, number: int) -> np.random.Generator:
    """The random numbers of one draw, which are the same in whichever process makes it."""
    return np.random.default_rng([seed, number])


def attempt_all(
    function: Callable[..., Result], items: Sequence[object], task: str
) -> tuple[list[Result], Counter[str]]:
    """The results of `function` on the items where it succeeds, and a count of each error."""

    def attempt(item: object) -> Result | str:
        try:
            return function(item)
        except MemoryError:  # this is a fault of the machine, and not of the resample
            raise
        except (SlepwidgetError, np.linalg.LinAlgError) as error:
            return str(error)

    outcomes = map_on_cores(attempt, items, task)
    failures = Counter(outcome for outcome in outcomes if isinstance(outcome, str))
    results = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    if not results:
        commonest, _ = failures.most_common(1)[0]
        raise InputError(f"All {len(items):,} resamples failed, most with: {commonest}")
    return results, failures
