"""Communities among the selected nodes: the branches, as a `Partition`."""

from functools import partial

import numpy as np

from slepwidget.checks import whole_number
from slepwidget.community.branches import find_branches
from slepwidget.community.partition import Partition
from slepwidget.errors import Advice, InputError
from slepwidget.graph import Graph
from slepwidget.spectral import Slepians
from slepwidget.spectral.repeat import SlepianProblem
from slepwidget.spectral.slepians import check_slepians
from slepwidget.wording import count

# Joining the groups compares each pair of them, which takes seconds at this number.
_MOST_GROUPS = 200


def within(slepians: Slepians, k: int | None = None, *, seed: int = 0) -> Partition:
    """The branches of the selection, as the branch view draws them.

    The selected nodes' rows of the band lie along rays, and a wider band has more of them. Rays
    are joined unless the edges among their nodes part them more than chance would, so a selection
    with no groups has one branch. The result covers the selected nodes only, and its modularity Q
    is that of their subgraph. Its `describe()` says what each branch is.

    Args:
        slepians: The lens. Its criterion makes no difference.
        k: The number of groups, whether or not the edges bear them out. By default, all that do.
        seed: Accepted as by the other methods. Nothing here is random.

    >>> import slepwidget as sw
    >>> basis = sw.eigenbasis(sw.datasets.depression())
    >>> sw.community.within(basis.slepians(range(1, 17), bandwidth=4)).sizes.tolist()
    [8, 8]
    """
    check_slepians(slepians, needs_selection=True)
    graph, selected = slepians.basis.graph, slepians.weights > 0
    if k is not None:
        k, size = whole_number(k, "k"), int(np.count_nonzero(selected))
        if k > (most := min(size, _MOST_GROUPS)):
            raise InputError(
                f"k can be at most {most} for {count(size, 'selected node')}. It was {k:,}.",
                Advice("or less", k=most),
            )
    branches, subgraph = find_branches(slepians, k), graph.subgraph(selected)
    return Partition(
        "within",
        subgraph.labels,
        branches.branch[selected] + 1,
        subgraph,
        repeat=partial(_within_again, SlepianProblem.of(slepians), k),
        whole=graph,
        _branches=branches,
    )


def _within_again(problem: SlepianProblem, k: int | None, graph: Graph) -> Partition:
    return within(problem.solve(graph), k)
