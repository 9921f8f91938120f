"""A graph whose groups are too small for a global basis."""

import numpy as np
import pandas as pd
from scipy import sparse

import slepwidget as sw


def nested_groups(nodes):
    """Parts of 10 nodes within groups of 40, in node order. Each group has a square of its own."""
    random, node = np.random.default_rng(0), np.arange(nodes)
    sizes = [10] * 5 + [40, nodes]
    targets = np.concatenate(
        [node // size * size + random.integers(size, size=nodes) for size in sizes]
    )
    sources = np.tile(node, len(sizes))
    apart = sources != targets
    matrix = sparse.csr_array(
        (np.ones(apart.sum()), (sources[apart], targets[apart])), (nodes,) * 2
    )
    y, x = np.divmod(node // 40, round(np.sqrt(nodes / 40))) + 0.6 * random.random((2, nodes))
    table = {"x": x, "y": y, "group": [f"group {k}." for k in node // 40]}
    return sw.Graph((matrix + matrix.T > 0).astype(float), nodes=pd.DataFrame(table))
