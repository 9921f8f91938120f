"""Graphs with planted groups."""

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


def school(seed):
    """Contacts in ten classes of 24, two to a grade. A few pairs meet hundreds of times."""
    random, classes = np.random.default_rng(seed), np.arange(240) // 24
    closeness = (classes[:, None] == classes) * 1 + (classes[:, None] // 2 == classes // 2)
    meet = random.random(closeness.shape) < np.array([0.18, 0.55, 0.95])[closeness]
    activity = random.lognormal(0, 0.35, 240)
    times = np.array([1.5, 3, 11])[closeness] * np.outer(activity, activity)
    weights = np.triu(meet * np.ceil(times * random.lognormal(0, 1.15, meet.shape)), 1)
    table = {"class": classes + 1, "gender": random.choice(["F", "M"], 240)}
    return sw.Graph(weights + weights.T, nodes=pd.DataFrame(table))


def camps(size, groups, degree, flipped=0.1, seed=0):
    """Random edges, positive inside a group and negative between, so only the signs tell."""
    random, truth = np.random.default_rng(seed), np.arange(size) * groups // size
    rows, columns = np.unique(
        np.sort(random.integers(size, size=(size * degree // 2, 2))), axis=0
    ).T
    signs = np.where((truth[rows] == truth[columns]) ^ (random.random(len(rows)) < flipped), 1, -1)
    weights = signs * random.uniform(0.5, 1.5, len(rows)) * (rows != columns)
    upper = sparse.csr_array((weights, (rows, columns)), (size, size))
    return upper + upper.T, truth


def two_layers_with_movers(seed):
    """Eight groups of 50 in two layers, and the 12 nodes of the first four that change group."""
    random, before = np.random.default_rng(seed), np.arange(400) // 50
    after, moved = before.copy(), random.choice(200, 12, replace=False)
    after[moved] = (before[moved] + random.integers(1, 4, 12)) % 4
    layers = {}
    for name, groups in ("before", before), ("after", after):
        ties = np.triu(
            random.random((400, 400)) < np.where(groups[:, None] == groups, 0.3, 0.02), 1
        )
        layers[name] = sparse.csr_array(ties + ties.T)
    return sw.build.layers(layers), moved


def weeks(nodes=120):
    """Five ordered layers over six groups. Each week, three more nodes go over to another group.

    Nodes 7, 8, 30 and 100 are absent from week 2, and week 5 has no edges.
    """
    random, layers = np.random.default_rng(0), {}
    size, groups = nodes // 6, np.arange(nodes) * 6 // nodes
    table = pd.DataFrame({"group": np.array(list("ABCDEF"))[groups]})
    for week in range(1, 6):
        groups[week + size * np.arange(3)] = 1, 2, 0
        chances = np.where(groups == groups[:, None], 10 / size, 1.5 / nodes) * (week < 5)
        upper = np.triu(random.random((nodes, nodes)) < chances, 1).astype(float)
        if week == 2:
            upper[[7, 8, 30, 100]] = upper[:, [7, 8, 30, 100]] = 0
        # A layer cannot be made empty, so each has an edge to one more node, which is dropped.
        upper = np.pad(upper, (0, 1))
        upper[0, nodes] = 1
        layers[f"week {week}"] = upper + upper.T
    return sw.build.layers(layers, ordered=True).subgraph(range(nodes)).with_nodes(table)
