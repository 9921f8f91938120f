"""The graph: an undirected weighted network with a table of its nodes."""

import copy
import hashlib
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NoReturn, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from slepwidget.errors import InputError
from slepwidget.graph import card, derive
from slepwidget.graph.assembly import UNKNOWN_ORIGIN, GraphParts, NodeData, Origin, assemble
from slepwidget.graph.frozen import NodeTable, freeze_index, freeze_matrix, frozen_array
from slepwidget.graph.inputs import GraphData, edges_of
from slepwidget.graph.layer_table import LayerTable
from slepwidget.graph.layers import Layers
from slepwidget.graph.libraries import as_networkx
from slepwidget.graph.selection import Selection, selection_weights
from slepwidget.tables.edges import Edges
from slepwidget.tables.labels import label_index
from slepwidget.tables.names import ROW_NAMES
from slepwidget.tables.options import Layout, MissingEnds, Negative, Options, Period

if TYPE_CHECKING:
    import networkx

GraphLike: TypeAlias = "Graph | GraphData"


class Graph:
    """An immutable, undirected, weighted network with a table of its nodes.

    `data` is a networkx or igraph graph, a square matrix (numpy, scipy.sparse, nested lists), a
    DataFrame (an edge list or a labelled matrix), a list of edge tuples, AnnData, or another Graph.
    Repeated edges are summed into a matrix M and self-loops dropped; the adjacency is M if M is
    symmetric, else M + Mᵀ. Each choice and each change is recorded in `notes`. Data that can be
    read in two ways raises an `InputError` with the argument to pass.

    Args:
        data: The network, in any of those forms. A data frame may be from any library.
        nodes: A data frame, joined by label. A matrix without labels takes its labels, row by row.
        weight: The edges' column of weights, by name or position, or the name of one layer. False
            counts each edge as 1, and True confirms that weights which look like distances are not.
        negative: For negative weights, or a column `sign`: "repel" if they push nodes apart, as
            enmity does; "absolute" if they tie nodes, as a reversed item is tied to its scale; or
            "drop". Given a Graph, it changes that graph's choice.
        source, target: The edges' two columns of nodes, by name or position.
        layout: Whether a table holds "edges", a "matrix", or in each row a node and "neighbors".
        two_mode: True if sources and targets, or rows and columns, are two kinds of node.
        key: The node table's column of labels.
        missing_ends: "drop" if an empty end, or one such as NA, stands for nobody. The row's other
            end stays a node. "names" if every end is a node's name, whatever it looks like.
        layers: The edges' column that gives each its layer, by name or position. The graph is then
            the sum of `graph.layers`. True takes the layers that the data names, and False none.
        period: Cuts the times in that column into layers: "minute", "hour", "day", "week", "month"
            or "year", where numbers count seconds; or a number, in the column's own unit.

    >>> edges = pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"], "weight": [2, 1]})
    >>> graph = Graph(edges)
    >>> graph
    <Graph: 3 nodes, 2 edges, 1 component>
    >>> graph.degrees.tolist()
    [2.0, 3.0, 1.0]
    """

    _parts: GraphParts

    def __init__(
        self,
        data: GraphLike,
        *,
        nodes: NodeData | None = None,
        weight: Hashable = None,
        negative: Negative | None = None,
        source: Hashable = None,
        target: Hashable = None,
        layout: Layout | None = None,
        two_mode: bool | None = None,
        key: Hashable = None,
        missing_ends: MissingEnds | None = None,
        layers: Hashable = None,
        period: Period | None = None,
    ) -> None:
        options = Options(
            weight,
            source,
            target,
            negative,
            layout,
            two_mode,
            key,
            missing_ends,
            layers=layers,
            period=period,
        )
        if not isinstance(data, Graph):
            self._keep_frozen(assemble(edges_of(data, options), nodes, options, UNKNOWN_ORIGIN))
            return
        if options.has_named_ends or options.weight_column is not None or options.wants_layers:
            raise InputError(
                "A Graph has no edge columns for source, target, weight or layers to name."
            )
        parts = data._parts._replace(layers=None) if layers is False else data._parts
        parts = derive.with_negative(parts, negative)
        parts = derive.binary(parts) if weight is False else parts
        self._keep_frozen(parts if nodes is None else derive.with_nodes(parts, nodes, options))

    @classmethod
    def from_parts(
        cls,
        adjacency: sparse.csr_array,
        nodes: pd.DataFrame,
        *,
        notes: Iterable[str] = (),
        signs: sparse.csr_array | None = None,
        origin: Origin = UNKNOWN_ORIGIN,
        repels: bool = False,
        layers: LayerTable | None = None,
    ) -> "Graph":
        """A graph from a matrix that already obeys the adjacency rule, and its nodes in order."""
        parts = GraphParts(adjacency, nodes, tuple(notes), signs, origin, repels, layers)
        return cls._of(derive.checked(parts))

    @classmethod
    def _of(cls, parts: GraphParts) -> "Graph":
        """A graph of parts that need no checking."""
        graph = cls.__new__(cls)
        graph._keep_frozen(parts)
        return graph

    def _keep_frozen(self, parts: GraphParts) -> None:
        freeze_matrix(parts.adjacency)
        freeze_index(parts.nodes.index)
        freeze_index(parts.nodes.columns)
        if parts.signs is not None:
            freeze_matrix(parts.signs)
        for array in parts.layers[2:] if parts.layers else ():
            frozen_array(array)
        vars(self)["_parts"] = parts  # `__setattr__` would refuse

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            f"A Graph is immutable, so {name} cannot be changed. Make a new one with with_nodes(), "
            "subgraph(), threshold() or sw.Graph()."
        )

    def __reduce__(self) -> tuple[object, ...]:
        return self._of, (self._parts,)

    @property
    def adjacency(self) -> sparse.csr_array:
        """The weights' sizes: a read-only, symmetric float64 CSR array with a zero diagonal."""
        # A shallow copy, so that a caller's `resize` cannot change the graph's own matrix.
        return copy.copy(self._parts.adjacency)

    @property
    def nodes(self) -> pd.DataFrame:
        """A copy of the node table, indexed by label, in the matrix's order.

        `graph.nodes["z"] = values` would change only that copy, so it is an error. To add or
        replace a column, make a new graph:

        >>> graph = Graph([[0, 1], [1, 0]])
        >>> graph = graph.with_nodes({"z": [3, 3]})
        >>> graph.nodes["z"].tolist()
        [3, 3]
        """
        return NodeTable(self._parts.nodes.copy())

    @property
    def labels(self) -> pd.Index:
        """The nodes' labels, which index `nodes`."""
        return self._parts.nodes.index.view()

    @property
    def signs(self) -> sparse.csr_array | None:
        """±1 for each entry of `adjacency` if any weight was negative, else None."""
        return None if self._parts.signs is None else copy.copy(self._parts.signs)

    @cached_property
    def layers(self) -> Layers["Graph"]:
        """The layers by name, each a graph on the same nodes. This graph is their sum.

        `layers.sum(names)` adds up some of them, and `layers.ordered` says if they have an order.
        """
        return Layers(self._parts.layers, self._sum_of)

    def _sum_of(self, layers: LayerTable, positions: tuple[int, ...]) -> "Graph":
        if len(positions) == len(layers.names) > 1:
            return self
        return self._of(derive.of_layers(self._parts, layers, positions))

    @property
    def repels(self) -> bool:
        """Whether there are negative edges, and they repel: the graph has `negative="repel"`."""
        return self._parts.repels and self._parts.signs is not None

    @property
    def attraction(self) -> sparse.csr_array:
        """The weights as they are analysed: `adjacency`, times `signs` if the graph `repels`."""
        matrix = self.adjacency
        matrix.data = self._analysed_weights
        return matrix

    @cached_property
    def _analysed_weights(self) -> np.ndarray:
        sizes, signs = self._parts.adjacency.data, self._parts.signs
        return frozen_array(sizes * signs.data) if self.repels and signs is not None else sizes

    @property
    def notes(self) -> tuple[str, ...]:
        """Each choice and change made in reading or deriving the graph, one sentence each."""
        return self._parts.notes

    @property
    def origin(self) -> Origin:
        """The graph's name, credit and weight column."""
        return self._parts.origin

    @property
    def n_edges(self) -> int:
        """The number of pairs of nodes that are joined."""
        return int(self._parts.adjacency.nnz // 2)

    @cached_property
    def degrees(self) -> np.ndarray:
        """The total weight of each node's edges."""
        return frozen_array(self._parts.adjacency @ np.ones(len(self)))

    @cached_property
    def components(self) -> np.ndarray:
        """Each node's connected component, numbered from 0 in order of first node."""
        from scipy.sparse.csgraph import connected_components

        # On a symmetric matrix the strong components are the components, and need no transpose.
        _, found = connected_components(self.adjacency, connection="strong")
        return frozen_array(pd.factorize(found)[0].astype(np.int32))

    @cached_property
    def n_components(self) -> int:
        """The number of connected components; an isolated node is one."""
        return int(self.components.max(initial=-1)) + 1

    @cached_property
    def camps(self) -> np.ndarray:
        """±1 for each node, such that just the edges that repel join the two camps.

        It is 0 throughout a component that has no such split, and so is not balanced.
        """
        from scipy.sparse.csgraph import connected_components

        if not self.repels:
            return frozen_array(np.ones(len(self), np.int8))
        # Each node has a copy in each camp. A component is balanced if no path joins the two.
        same, other = self.attraction > 0, self.attraction < 0
        copies = sparse.block_array([[same, other], [other, same]], format="csr")
        first, second = connected_components(copies, connection="strong")[1].reshape(2, -1)
        return frozen_array(np.sign(second - first).astype(np.int8))

    @cached_property
    def fingerprint(self) -> str:
        """The SHA-256 of `attraction` alone, in hex."""
        matrix = self.attraction
        digest = hashlib.sha256(len(self).to_bytes(8, "little"))
        for array in (matrix.indptr, matrix.indices, matrix.data):
            digest.update(np.ascontiguousarray(array, dtype=array.dtype.newbyteorder("<")).data)
        return digest.hexdigest()

    def with_nodes(self, table: NodeData, *, key: Hashable = None) -> "Graph":
        """The same network with more node columns: a DataFrame, a Series, or a dict of columns.

        >>> Graph([[0, 1], [1, 0]]).with_nodes({"age": [31, 45]}).nodes["age"].tolist()
        [31, 45]
        """
        return self._of(derive.with_nodes(self._parts, table, Options(key=key)))

    def subgraph(self, selection: Selection) -> "Graph":
        """The selected nodes, in this graph's order, and the edges among them."""
        kept = selection_weights(self, selection) > 0
        return self._of(derive.restricted(self._parts, kept, "the selection"))

    def largest_component(self) -> "Graph":
        """The connected component with the most nodes; of equals, the first."""
        kept = self.components == np.bincount(self.components).argmax()
        return self._of(derive.restricted(self._parts, kept, "the largest component"))

    def threshold(self, weight: float | None = None, *, density: float | None = None) -> "Graph":
        """Keep the edges of at least `weight`, or the strongest `density` of all pairs of nodes.

        All nodes stay. Edges of equal weight stay or go together, so that the result does not
        depend on the order of the nodes. It can therefore be denser than was asked. With layers,
        the sum decides, and a pair stays or goes in all of them.

        >>> Graph([[0, 3, 1], [3, 0, 2], [1, 2, 0]]).threshold(weight=2).n_edges
        2
        """
        return self._of(derive.thresholded(self._parts, weight, density))

    def binary(self) -> "Graph":
        """The same edges, each with weight 1. With layers, 1 in each, and the sum counts them."""
        return self._of(derive.binary(self._parts))

    def reweight(self, scale: Literal["log", "sqrt"] = "log") -> "Graph":
        """The same edges with less uneven weights, so that a few heavy ones do not dominate.

        The weights keep their order and their signs. Their unit does not change the picture. With
        layers, each layer's weights change, and the graph stays their sum.

        Args:
            scale: "log" for log₂(1 + w / the median weight), or the milder "sqrt" for √w.

        >>> Graph([[0, 1, 3], [1, 0, 21], [3, 21, 0]]).reweight("log").adjacency.max().item()
        3.0
        """
        return self._of(derive.reweighted(self._parts, scale))

    def to_networkx(self) -> "networkx.Graph":
        """A `networkx.Graph` with the node columns as attributes, and `weight` on the edges."""
        return as_networkx(self.adjacency, self.signs, self._parts.nodes)

    def summary(self) -> str:
        """What was read, as plain text with one fact a line."""
        return card.as_text(self._parts, self.components)

    def __len__(self) -> int:
        return len(self._parts.nodes)

    def __repr__(self) -> str:
        name = f" {self.origin.name!r}" if self.origin.name else ""
        return f"<Graph{name}: {', '.join(card.sizes(self.n_edges, self.components))}>"

    def _repr_html_(self) -> str:
        return card.as_html(self._parts, self.components)


def as_graph(data: GraphLike) -> Graph:
    return data if isinstance(data, Graph) else Graph(data)


def refuse_repelling(graph: Graph, cause: str, way_out: str = "") -> None:
    """For work that cannot use signs. `cause` says why, and `way_out` names work that can."""
    if graph.repels:
        leave = f"Use {way_out}, or leave" if way_out else "Leave"
        raise InputError(
            f"This graph's negative edges repel, and {cause}. {leave} them out with "
            'sw.Graph(graph, negative="drop").'
        )


def graph_from_edges(
    labels: Iterable[object] | int,
    rows: ArrayLike,
    columns: ArrayLike,
    weights: ArrayLike | None,
    *,
    directed: bool,
    attributes: pd.DataFrame | None = None,
    nodes: NodeData | None = None,
    negative: Negative | None = None,
    notes: Iterable[str] = (),
    origin: Origin = UNKNOWN_ORIGIN,
) -> Graph:
    """Apply the adjacency rule to the edges from `labels[rows]` to `labels[columns]`.

    `labels` may be the number of nodes, which then take their labels from `nodes`, in order.
    `attributes` are the source's own node columns, and `nodes` is the user's table.

    >>> graph_from_edges("abc", [0, 1], [1, 2], None, directed=False)
    <Graph: 3 nodes, 2 edges, 1 component>
    """
    edges = Edges(
        label_index(labels if isinstance(labels, Iterable) else range(labels)),
        np.asarray(rows),
        np.asarray(columns),
        None if weights is None else np.asarray(weights, dtype=float),
        directed,
        attributes,
        list(notes),
        numbered=not isinstance(labels, Iterable),
    )
    if isinstance(labels, pd.Index) and labels.name is None and labels.dtype.kind == "i":
        edges.end_names = (ROW_NAMES,)  # they may be what is left of a table's row numbers
    return Graph._of(assemble(edges, nodes, Options(weight=True, negative=negative), origin))
