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

    shuffle = random.permutation(n).astype(np.int32)
    distinct = sources != targets
    ends = shuffle[sources[distinct]], shuffle[targets[distinct]]
    adjacency = sparse.csr_array((np.ones(distinct.sum()), ends), shape=(n, n))
    adjacency = adjacency + adjacency.T
    adjacency.data[:] = 1.0
    community = np.argsort(shuffle) % communities
    return sw.Graph.from_parts(adjacency, pd.DataFrame({"community": pd.Categorical(community)}))
