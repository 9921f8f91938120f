"""Who moves between two layers, seen through one lens."""

import textwrap
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slepwidget.arrays import Floats
from slepwidget.community.branches import Branches, find_branches, follow_branches
from slepwidget.community.branches.groups import unit
from slepwidget.errors import InputError
from slepwidget.graph import Graph, Selection
from slepwidget.graph.card import Summary
from slepwidget.spectral import Slepians
from slepwidget.spectral.alignment import aligned
from slepwidget.spectral.choose_basis import slepians
from slepwidget.spectral.operators import DEFAULT_OPERATOR, Operator
from slepwidget.spectral.repeat import absent_vectors, in_layer
from slepwidget.wording import count, quote_some

_MOST_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class Movers:
    """The selected nodes in two choices of layers. `movers` makes it.

    Attributes:
        slepians: The lens on the sum of all layers. `sw.community.within` gives its branches.
        sides: The names of the layers before, and of those after.
    """

    slepians: Slepians
    sides: tuple[tuple[str, ...], tuple[str, ...]]
    _table: pd.DataFrame

    @property
    def changed(self) -> pd.Index:
        """The labels of the nodes that changed branch, from the farthest move down."""
        return self._table.index[self._table["changed"]]

    @property
    def by_node(self) -> pd.Series:
        """Each node's `move`, which is what colours or sizes an explorer."""
        return self._table["move"].reindex(self.slepians.basis.graph.labels)

    def to_frame(self) -> pd.DataFrame:
        """The selected nodes by label: first those that `changed` branch, each kind by `move`.

        `before` and `after` are branches, numbered as by `sw.community.within(slepians)`. `move` is
        the angle in degrees between the node's two rows of the aligned Slepian vectors, where two
        clear branches are about 90 apart. A node with no edge on one side has no branch there, and
        no move.
        """
        return self._table.copy()

    def methods(self) -> Summary:
        """What was done and found, for a methods section."""
        before, after = (quote_some(side, 12) for side in self.sides)
        lens, present = self.slepians, int(self._table["move"].count())
        return Summary(
            f"The Slepian vectors (W {'=' if lens.exact else '≈'} {lens.bandwidth:,}) were "
            f"computed in {before} and in {after}, and aligned to those of the sum of all layers "
            "by an orthogonal Procrustes rotation. Each node was assigned to one of the sum's "
            f"branches. Of the {count(present, 'selected node')} with edges on both sides, "
            f"{len(self.changed):,} changed branch. One pair of networks cannot tell a move from "
            "noise, so this is a description and not a test."
        )

    def __repr__(self) -> str:
        table = self._table.head(_MOST_SHOWN).to_string(float_format="{:.0f}".format)
        return f"{textwrap.fill(self.methods(), 88, break_on_hyphens=False)}\n\n{table}"


def movers(
    graph: Graph,
    selection: Selection,
    before: object,
    after: object,
    *,
    bandwidth: int | None = None,
    operator: Operator = DEFAULT_OPERATOR,
) -> Movers:
    """Which selected nodes change branch between two layers, and how far each moves.

    The sum of all layers gives the bandwidth and the branches. Each side is solved on its own
    graph, and rotated onto the sum's concentrated vectors. One pair of networks cannot tell a move
    from noise: for a test, see `difference`.

    Args:
        graph: A graph with layers.
        selection: The nodes to follow, as for `sw.slepians`. None follows all.
        before, after: Each is one layer's name, or several, which are added up.
        bandwidth, operator: As for `sw.slepians`, on the sum.

    >>> import networkx as nx, slepwidget as sw
    >>> spring = nx.ring_of_cliques(3, 8)
    >>> autumn = nx.relabel_nodes(spring, {5: 20, 20: 5})
    >>> graph = sw.build.layers({"spring": spring, "autumn": autumn})
    >>> sorted(sw.analysis.movers(graph, None, "spring", "autumn").changed)
    [5, 20]
    """
    if not isinstance(graph, Graph):
        raise InputError(f"This takes a Graph with layers, not {type(graph).__name__}.")
    sides = graph.layers.chosen(before), graph.layers.chosen(after)
    for side in sides:
        if not graph.layers.sum(side).n_edges:
            raise InputError(f"There are no edges in {quote_some(side)}. Choose another layer.")
    selection = np.ones(len(graph), bool) if selection is None else selection
    lens = slepians(graph, selection, bandwidth, operator)
    if not lens.weights.any():
        raise InputError("Nothing is selected. Select some nodes, or pass None for all.")
    branches, selected = find_branches(lens), lens.weights > 0
    # A plane at the least, even where fewer than two vectors are concentrated.
    size = min(max(lens.n_concentrated, branches.count, 2), lens.size)
    points = _along_branches(lens.take(range(size)), branches, selected)
    directions, numbers = [], []
    for side in sides:
        layer = in_layer(lens, graph.layers.sum(side))
        fewest = size + int(absent_vectors(layer.basis.graph, operator)[selected].sum())
        # A row's length mostly says how busy the node was, and its direction with whom.
        directions.append(unit(aligned(layer, points, fewest)[selected]))
        numbers.append(follow_branches(branches, layer).branch[selected] + 1)
    is_present = (numbers[0] > 0) & (numbers[1] > 0)
    chords = np.linalg.norm(directions[1] - directions[0], axis=1)
    move = np.degrees(2 * np.arcsin(np.minimum(chords / 2, 1)))
    table = pd.DataFrame(
        {
            "before": pd.arrays.IntegerArray(numbers[0], numbers[0] == 0),
            "after": pd.arrays.IntegerArray(numbers[1], numbers[1] == 0),
            "move": np.where(is_present, move, np.nan),
            "changed": is_present & (numbers[0] != numbers[1]),
        },
        graph.labels[selected],
    )
    return Movers(lens, sides, table.sort_values(["changed", "move"], ascending=False))


def _along_branches(vectors: Floats, branches: Branches, selected: np.ndarray) -> Floats:
    """The combinations of the vectors that tell the branches apart. The others are mostly noise."""
    if branches.count == 1:
        return vectors
    rays = [vectors[selected & (branches.branch == b)].sum(axis=0) for b in range(branches.count)]
    return vectors @ np.linalg.svd(np.array(rays), full_matrices=False)[2].T
