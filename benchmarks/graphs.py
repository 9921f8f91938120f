"""Seeded graphs of any size for the benchmarks."""

import numpy as np
import pandas as pd
from scipy import sparse

import slepwidget as sw

EDGES_PER_NODE = 6
SHARE_INSIDE = 0.8


def planted(n: int, communities: int = 50, seed: int = 0) -> sw.Graph:
    """`n` nodes in planted communities of about equal size, with about six edges a node.

    Four edges in five stay inside a community. The column `community` holds the truth. Members are
    scattered over the node order, as they are in real data, so no solver gains from the numbering.
    """
    random = np.random.default_rng(seed)
    communities = max(1, min(communities, n // 20))
    sources = random.integers(n, size=EDGES_PER_NODE * n)
    # Node i is in community i mod `communities` until the shuffle below.
    own = sources % communities
    members = (n - own + communities - 1) // communities
    inside = own + communities * random.integers(members)
    anywhere = random.integers(n, size=len(sources))
    targets = np.where(random.random(len(sources)) < SHARE_INSIDE, inside, anywhere)

    adjacency, original = _shuffled(sources, targets, n, random)
    community = original % communities
    return sw.Graph.from_parts(adjacency, pd.DataFrame({"community": pd.Categorical(community)}))


def nested_groups(n: int, seed: int = 0) -> sw.Graph:
    """`n` nodes in groups of 200, each of four parts of 50. The columns are `group` and `part`.

    The mean degree is 7 within a part, 2.5 more within a group, and 2.5 more at large.
    """
    random = np.random.default_rng(seed)
    sources, targets = [], []
    for size, degree in ((50, 7.0), (200, 2.5), (n, 2.5)):
        sources.append(random.integers(n, size=round(n * degree / 2)))
        targets.append(sources[-1] // size * size + random.integers(size, size=len(sources[-1])))
    adjacency, original = _shuffled(np.concatenate(sources), np.concatenate(targets), n, random)
    nodes = pd.DataFrame({"group": original // 200, "part": original // 50})
    return sw.Graph.from_parts(adjacency, nodes)


def path(n: int) -> sw.Graph:
    return sw.Graph(sparse.diags_array([np.ones(n - 1)] * 2, offsets=[-1, 1], format="csr"))


def roads(n: int, seed: int = 0) -> sw.Graph:
    """About `n` nodes: a square grid of junctions, with 10 nodes along each road between two."""
    side = round((n / 21) ** 0.5)
    junctions = np.arange(side**2).reshape(side, side)
    starts = np.append(junctions[:-1], junctions[:, :-1])
    ends = np.append(junctions[1:], junctions[:, 1:])
    along = side**2 + np.arange(10 * len(starts)).reshape(-1, 10)
    chains = np.column_stack([starts, along, ends])
    random = np.random.default_rng(seed)
    edges = chains[:, :-1].ravel(), chains[:, 1:].ravel()
    return sw.Graph(_shuffled(*edges, side**2 + along.size, random)[0])


def _shuffled(
    sources: np.ndarray, targets: np.ndarray, n: int, random: np.random.Generator
) -> tuple[sparse.csr_array, np.ndarray]:
    """The adjacency of these edges with the nodes in random order, and each node's old number."""
    shuffle = random.permutation(n).astype(np.int32)
    distinct = sources != targets
    ends = shuffle[sources[distinct]], shuffle[targets[distinct]]
    adjacency = sparse.csr_array((np.ones(distinct.sum()), ends), shape=(n, n))
    adjacency = adjacency + adjacency.T
    adjacency.data[:] = 1.0
    return adjacency, np.argsort(shuffle)
