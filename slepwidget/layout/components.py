"""The layout of a whole graph: each component is laid out by itself, and then all are packed."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from slepwidget.graph.core import Graph
from slepwidget.layout.forces import separate
from slepwidget.layout.multilevel import multilevel_layout
from slepwidget.layout.packing import pack
from slepwidget.progress import progress

_CACHED_LAYOUTS = 8
# A component of up to this many nodes gets Kamada and Kawai's layout, unless it is one of the four
# largest and has over a tenth of the graph's nodes.
_SMALL_COMPONENT = 60
# The unit of length is the side of the square that one isolated node takes. A component of n nodes
# gets this radius (root mean square) times √n, and up to twice that if it is large.
_RADIUS = 0.33
_MIN_DISTANCE = 0.55
_EDGE_LENGTH = 0.8

_cache: dict[tuple[str, int], np.ndarray] = {}


def force_layout(graph: Graph, *, seed: int = 0) -> np.ndarray:
    """Place the nodes in the plane so that communities show. Returns a read-only N × 2 array.

    Edges pull and all nodes push, after Noack (2009), "Modularity clustering is force-directed
    layout". Small components are set beside the large ones, in a box of about 5:4 that is
    centred on the origin and reaches to ±1. Edges that repel do not pull.

    >>> import numpy as np
    >>> from slepwidget import Graph
    >>> force_layout(Graph(np.ones((4, 4)))).shape
    (4, 2)
    """
    if graph.repels:
        graph = Graph(graph, negative="drop")
    key = (graph.fingerprint, seed)
    # Taking a layout out and putting it back keeps the cache in order of use.
    layout = _cache.pop(key, None)
    if layout is None:
        with progress("Laying out the graph") as report:
            layout = _to_unit_square(_arrange(graph, np.random.default_rng(seed), report))
    _cache[key] = layout
    if len(_cache) > _CACHED_LAYOUTS:
        del _cache[next(iter(_cache))]
    return layout.view()


def _arrange(
    graph: Graph, random: np.random.Generator, report: Callable[[float], None]
) -> np.ndarray:
    """Each node's position, as the complex number x + iy."""
    sizes = np.bincount(graph.components)
    starts = np.cumsum(sizes) - sizes
    # In this order of the nodes, each component is one block on the matrix's diagonal.
    order = np.argsort(graph.components, kind="stable")
    blocks = graph.adjacency[order][:, order] if len(sizes) > 1 else graph.adjacency
    uses_forces = sizes > _SMALL_COMPONENT
    largest = np.argsort(-sizes, kind="stable")[:4]
    uses_forces[largest] |= sizes[largest] > len(graph) / 10

    def report_component(fraction: float) -> None:
        report(float(start + fraction * size) / len(graph))

    points = np.zeros(len(graph), dtype=complex)
    points[starts[sizes == 2] + 1] = _EDGE_LENGTH
    shapes: dict[bytes, np.ndarray] = {}  # by their edges, because many small ones are the same
    for component in np.flatnonzero(sizes > 2):
        start, size = starts[component], sizes[component]
        members = slice(start, start + size)
        if uses_forces[component]:
            block = blocks[members, members] if len(sizes) > 1 else blocks
            if np.diff(block.indptr).max() == 2:  # no node has more than two neighbours
                points[members] = _on_a_circle(block)
            else:
                springs, share = _spring_strengths(block), size / len(graph)
                shape = multilevel_layout(springs, share, random, report_component)
                points[members] = _orient_and_scale(shape)
            continue
        # Slicing a sparse matrix would be too slow for thousands of components.
        offsets = blocks.indptr[start : start + size + 1]
        sources = np.repeat(np.arange(size), np.diff(offsets))
        edges = np.column_stack([sources, blocks.indices[offsets[0] : offsets[-1]] - start])
        if (key := edges.tobytes()) not in shapes:
            shapes[key] = _orient_and_scale(_kamada_kawai(size, edges))
        points[members] = shapes[key]

    placed = np.empty_like(points)
    placed[order] = pack(points, sizes)
    return placed


def _spring_strengths(block: sparse.csr_array) -> sparse.csr_array:
    """The weights over their median, clipped and made logarithmic so that none dominates."""
    typical = np.median(block.data[:: block.nnz // 100_000 + 1])  # of a sample, if there are many
    relative = np.clip(block.data, typical / 20, typical * 1000) / typical
    strengths = np.where(relative > 2, 2 + 2 * np.log(relative / 2), relative)
    return sparse.csr_array(
        (strengths.astype(np.float32), block.indices, block.indptr), shape=block.shape
    )


def _on_a_circle(chain: sparse.csr_array) -> np.ndarray:
    """A ring as a circle, or a path as an arc. The forces would fold a long one."""
    counts = np.diff(chain.indptr)
    along = csgraph.depth_first_order(chain, int(counts.argmin()), return_predecessors=False)
    steps = np.argsort(along) - (len(along) - 1) / 2
    arc = 2 * np.pi if counts.min() == 2 else 1.5 * np.pi
    return 1j * np.exp(-1j * arc * steps / len(along)) * _EDGE_LENGTH * len(along) / arc


def _kamada_kawai(size: int, edges: np.ndarray) -> np.ndarray:
    """Kamada and Kawai's layout, which is quick on a few nodes and draws no random numbers."""
    import igraph

    component = igraph.Graph(size, edges[edges[:, 0] < edges[:, 1]].tolist())
    return np.array(component.layout_kamada_kawai().coords) @ [1, 1j]


def _orient_and_scale(points: np.ndarray) -> np.ndarray:
    """Rotate a component so that it is wide, scale it by its size, and separate close nodes."""
    points = points.astype(complex) - points.mean()
    # Try steps of 5° from the principal axis, on a sample of the nodes.
    rotations = np.exp(1j * (np.arange(36) * np.pi / 36 - np.angle((points**2).sum()) / 2))
    rotated = rotations[:, None] * points[:: len(points) // 5000 + 1]
    extents = np.ptp(rotated.imag, axis=1) + 0.5 * np.ptp(rotated.real, axis=1)
    points *= rotations[extents.argmin()]
    points *= _RADIUS * len(points) ** 0.5 * min(len(points), 2000) ** 0.1 / points.std()
    return separate(points, _MIN_DISTANCE)


def _to_unit_square(points: np.ndarray) -> np.ndarray:
    """The positions as a read-only N × 2 array, centred and scaled to reach ±1."""
    layout = np.column_stack([points.real, points.imag])
    layout -= (layout.min(axis=0) + layout.max(axis=0)) / 2
    layout /= np.abs(layout).max() or 1.0
    layout.flags.writeable = False
    return layout
