"""A permutation test of whether two groups have the same network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.analysis.resampled.other_graphs import (
    Others,
    given_graphs,
    listed_graphs,
    signed,
    signed_in_order,
)
from slepwidget.analysis.resampled.result import Resampled, RunSummary
from slepwidget.arrays import Floats, Ints
from slepwidget.build.measurements import TableLike
from slepwidget.build.resampling import Cases, Resamples, attempt_all, draw_generator
from slepwidget.checks import whole_number
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph, Selection
from slepwidget.graph.frozen import frozen_array
from slepwidget.graph.selection import selection_weights
from slepwidget.memory import require_memory
from slepwidget.wording import count, quote

#: The corrected p at or below which an edge is reported as different.
LEVEL = 0.05
# Statistics this close are equal. The same split, summed in another order, must count as a tie.
_EQUAL = 1e-9
# Graphs this close are the same but for the tolerance of the lasso's solver.
_SAME_GRAPH = 1e-3
# With means up to this many deviations apart, p keeps its level. At 0.75, 7% of p fall below 0.05.
_LARGEST_SHIFT = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Difference(Resampled):
    """The result of `difference`. It keeps neither group's data.

    Attributes:
        names: The two groups' names.
        p_value: The share of all splits, the real one included, that differ at least as much.
        statistic: How much the real groups differ: the largest difference in any edge.
        samples: The same for each random split.
    """

    names: tuple[str, str]
    p_value: float
    statistic: float
    samples: Floats
    _edges: pd.DataFrame
    _sizes: str
    _description: str

    def to_frame(self) -> pd.DataFrame:
        """Each edge that either group has, from the clearest difference down.

        It has the signed weight in each group, their `difference` (the second minus the first), and
        a `p_value` that is already corrected for the number of edges.
        """
        return self._edges.copy()

    def _methods_text(self, resamples: str) -> str:
        differing = int((self._edges["p_value"] <= LEVEL).sum())
        return (
            f"The networks of {self._sizes} were compared by a permutation test with {resamples}."
            f"{self._description} Overall, by the largest difference in any edge, "
            f"p = {self.p_value:.2g}. Of the {count(len(self._edges), 'edge')}, "
            f"{differing or 'none'} differed at p ≤ {LEVEL}. Each was held against the largest "
            "difference in each split, which controls the family-wise error rate."
        )


class _Groups(NamedTuple):
    """The members of both groups, numbered from 0 with the first group's first.

    Attributes:
        graph: A graph on the nodes that are compared.
        weights_of: From the numbers of some members to their network's upper triangle.
        scale: What each edge's difference is multiplied by, or None for 1.
        description: Sentences for `methods`, each after a space.
    """

    graph: Graph
    sizes: tuple[int, int]
    weights_of: Callable[[Ints], sparse.csr_array]
    scale: sparse.csr_array | None
    description: str


def difference(
    first: TableLike | Others,
    second: TableLike | Others,
    builder: Callable[..., Graph] | None = None,
    *,
    selection: Selection = None,
    names: tuple[str, str] = ("first", "second"),
    draws: int = 999,
    seed: int = 0,
    **options: Any,
) -> Difference:
    """Test whether two independent groups have the same network, overall and edge by edge.

    The people are split again at random into groups of the same sizes, `draws` times. Overall, the
    groups differ by the largest difference in any edge. Each edge is held against that largest
    difference in each split, which corrects for their number, so the overall p is the smallest of
    the edges'. Weights keep their signs. Nobody may be in both groups.

    Args:
        first, second: With a `builder`, two tables of answers with the same columns. Without one,
            two lists or stacks of subjects' graphs, as for `stability`. Their means are compared,
            and each edge counts in units of its standard deviation over all subjects.
        builder: `sw.build.glasso`, `sw.build.correlation`, or your own, as for `bootstrap`.
            Items are standardised within each group, where that does not change its network.
        selection: Test only the edges among these nodes. Choose them before seeing the groups.
        names: What the table, the text and the figure call the groups.
        draws: The number of random splits. The smallest possible p is 1 / (draws + 1).
        seed: The same seed gives the same splits.
        **options: For the builder. For graphs, only `negative`, as in `sw.Graph`.

    >>> import slepwidget as sw
    >>> noise = np.random.default_rng(0).normal(size=(2, 100, 4))
    >>> difference(noise[0], noise[1].cumsum(axis=1), sw.build.correlation, draws=99).p_value
    0.01
    """
    draws, seed = whole_number(draws, "draws"), whole_number(seed, "seed", least=0)
    taken = {"source", "target", "difference", "p_value"}
    if (
        not isinstance(names, tuple | list)
        or not len(names) == len({*map(str, names)} - taken) == 2
    ):
        raise InputError(f'names are two different words, such as ("men", "women"), not {names!r}.')
    names = str(names[0]), str(names[1])
    if builder is None:
        groups = _of_graphs(first, second, options)
    else:
        groups = _of_answers(first, second, builder, options)
    graph, (size, other_size), weights_of, scale, description = groups
    kept = np.ones(len(graph), bool)
    if selection is not None:
        kept = selection_weights(graph, selection) > 0
        description += f" Only the edges among {count(int(kept.sum()), 'selected node')} counted."

    def compared(members: Ints) -> tuple[sparse.csr_array, ...]:
        """Each group's weights among the kept nodes, and the sizes of their differences."""
        one, other = (weights_of(np.sort(part)) for part in np.split(members, [size]))
        gaps = abs(other - one) if scale is None else abs(other - one) * scale
        return tuple(each if kept.all() else each[kept][:, kept] for each in (one, other, gaps))

    def largest_gap(number: int) -> float:
        members = draw_generator(seed, number).permutation(size + other_size)
        return float(compared(members)[2].data.max(initial=0))

    one, other, gaps = compared(np.arange(size + other_size))
    rows, columns = (abs(one) + abs(other)).nonzero()
    if not len(rows):
        where = "" if selection is None else " among the selected nodes"
        raise InputError(f"Neither group has an edge{where}, so there is nothing to compare.")
    found, failures = attempt_all(largest_gap, range(draws), "Permutation test")
    samples = frozen_array(np.array(found))
    labels, statistic = graph.labels[kept], float(gaps.data.max(initial=0))
    edges = pd.DataFrame(
        {
            "source": labels[rows],
            "target": labels[columns],
            names[0]: one[rows, columns],
            names[1]: other[rows, columns],
            "difference": (other - one)[rows, columns],
            "p_value": _p_values(gaps[rows, columns], samples),
        }
    )
    edges = edges.iloc[np.argsort(-gaps[rows, columns], kind="stable")].reset_index(drop=True)
    summary = RunSummary(f"{draws:,} random splits", len(found), dict(failures.most_common()))
    sizes = f"{names[0]} (n = {size:,}) and {names[1]} (n = {other_size:,})"
    p_value = float(_p_values(np.array(statistic), samples))
    return Difference(summary, names, p_value, statistic, samples, edges, sizes, description)


def _p_values(observed: Floats, samples: Floats) -> Floats:
    """The real split counts as one of the samples, so that p is never too small."""
    smaller = np.searchsorted(np.sort(samples), observed * (1 - _EQUAL))
    return (1 + len(samples) - smaller) / (1 + len(samples))


def _of_answers(
    first: Any, second: Any, builder: Callable[..., Graph], options: dict[str, Any]
) -> _Groups:
    one, other = (Cases.of(table, builder, options) for table in (first, second))
    cases = one.followed_by(other)
    whole = cases.graph()
    cases.require_same_nodes(whole)
    # If one group scores higher on all items, mixing the groups makes every correlation stronger
    # and steadier, and then the real split stands out although its networks are the same.
    weight = f", with weights of {whole.origin.weight}" if whole.origin.weight else ""
    description = f" Both were built again in each split{weight}."
    if any(note.startswith("Polychoric") for note in whole.notes):
        _require_alike_means(one.numbers, other.numbers)  # two groups' scores share no levels
    elif _ignores_scale(one) and _ignores_scale(other):
        cases = one.standardized().followed_by(other.standardized())
        description += " Each item was first standardised within its group."

    def weights_of(rows: Ints) -> sparse.csr_array:
        weights = signed_in_order(whole, cases.graph_of(rows), None, "A group's graph")
        return sparse.triu(weights, format="csr")

    return _Groups(whole, (len(one), len(other)), weights_of, None, description)


def _ignores_scale(cases: Cases) -> bool:
    """Whether standardising the items leaves the graph as it is, as it does a correlation."""
    raw = signed(cases.graph())
    try:
        scaled = signed(cases.standardized().graph())
    except ValueError:  # the builder needs the answers as they were given
        return False
    return raw.shape == scaled.shape and abs(raw - scaled).sum() <= _SAME_GRAPH * abs(raw).sum()


def _require_alike_means(one: pd.DataFrame, other: pd.DataFrame) -> None:
    gaps = (one.mean() - other.mean()).abs() / np.sqrt((one.var() + other.var()) / 2)
    by_chance = 3 * np.sqrt(1 / len(one) + 1 / len(other))  # three standard errors
    if gaps.max() > max(_LARGEST_SHIFT, by_chance):
        raise InputError(
            f"The groups' means of {quote(gaps.idxmax())} are {gaps.max():.1f} standard deviations "
            "apart. With polychoric correlations, that would pass for a difference of networks.",
            Advice("to correlate ranks, where the means are taken out", method="spearman"),
        )


def _of_graphs(first: Any, second: Any, options: dict[str, Any]) -> _Groups:
    negative = options.pop("negative", None)
    if options:
        raise InputError(f"{next(iter(options))}= is for a builder, and none was given.")
    if any(isinstance(group, Resamples) for group in (first, second)):
        raise InputError(
            "Resamples are not independent subjects, and any two sets would seem to differ. Pass "
            "the two tables of answers and the builder."
        )
    if any(isinstance(group, Graph) or getattr(group, "ndim", 0) == 2 for group in (first, second)):
        raise InputError(
            "For two tables of answers, pass a builder too, such as sw.build.glasso. Otherwise "
            "each group is a list of its subjects' graphs. One pair of networks allows no test: "
            "sw.analysis.movers describes it."
        )
    first = listed_graphs(first, None, "first group's subjects")
    graph = Graph(first[0], negative=negative)
    groups = [
        given_graphs(graph, group, negative, f"{which} group's subjects").items
        for which, group in (("first", first), ("second", second))
    ]
    subjects = [sparse.triu(weights, format="csr") for group in groups for weights in group]
    union = sum(map(abs, subjects[1:]), abs(subjects[0]))
    task = f"Keeping {union.nnz:,} edges for each of {len(subjects):,} subjects"
    # The table, and the copy that its standard deviation takes.
    require_memory(2 * 8 * union.nnz * len(subjects), task, "Threshold the graphs.")
    cells = union.nonzero()
    table = np.array([subject[cells] for subject in subjects])

    def on_edges(values: Floats) -> sparse.csr_array:
        return sparse.csr_array((values, union.indices, union.indptr), union.shape)

    def weights_of(members: Ints) -> sparse.csr_array:
        return on_edges(np.bincount(members, minlength=len(table)) @ table / len(members))

    # Over all subjects, the deviation is the same in every split. It ranks splits as Student's t.
    deviations = table.std(axis=0)
    varies = deviations > _EQUAL * np.abs(table[0])
    scale = on_edges(1 / np.where(varies, deviations, np.inf))
    description = " A group's network was its mean, with each edge standardised over all subjects."
    return _Groups(graph, (len(groups[0]), len(groups[1])), weights_of, scale, description)
