"""Rearranging a table gives the same graph or an error, and never another graph."""

from collections import Counter
from contextlib import suppress
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import InputError

SEEDS = range(24)
HEADINGS = [
    ("source", "target", "weight"),
    ("From", "To", "calls"),
    ("Neuron 1", "Neuron 2", "synapses"),
    ("giver", "taker", "gifts"),
    ("Pupil ID", "Friend ID", "visits"),
    ("caller", "callee", "count"),
]
COUNTERS = ["No.", "Row", "index", "id", "Unnamed: 0", "X", "line"]
NAMINGS = [int, lambda n: n + 1, lambda n: 1000 + 7 * n, "n{}".format, "Dr. Ö {}".format]


def random_network(random):
    """Labels, and weights by pair of labels."""
    size = int(random.choice([6, 9, 15, 40]))
    labels = list(map(NAMINGS[random.integers(len(NAMINGS))], random.permutation(size).tolist()))
    pairs = [(a, b) for a, b in combinations(labels, 2) if random.random() < 3 / size]
    pairs = sorted({*pairs, *pairwise(labels)}, key=str)
    scale = random.choice([1, 0.25])
    return labels, {
        pair[:: random.choice([1, -1])]: scale * random.integers(1, 9) for pair in pairs
    }


def rearranged(frame, random):
    """With row numbers perhaps, and with its rows and its columns perhaps shuffled."""
    frame = frame.convert_dtypes().astype(object).infer_objects()
    if random.random() < 0.5:
        name = random.choice([name for name in COUNTERS if name not in frame])
        frame.insert(0, str(name), np.arange(len(frame)) + random.integers(2))
    for axis in (0, 1):
        frame = (
            frame.sample(frac=1, axis=axis, random_state=random) if random.random() < 0.6 else frame
        )
    return frame


def outcome(make, *arguments, **options):
    with suppress(InputError):
        return make(*arguments, **options)


def by_text(weights):
    return {"-".join(sorted(map(str, pair))): weight for pair, weight in weights.items()}


def three_ways(frame, path):
    frame.to_csv(path, index=False)
    return [outcome(sw.Graph, frame), outcome(sw.read, path), outcome(sw.Graph, pd.read_csv(path))]


def test_edge_lists(tmp_path, ties):
    n_read = Counter()
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        _, weights = random_network(random)
        headings = HEADINGS[seed % len(HEADINGS)]
        frame = pd.DataFrame([(*pair, w) for pair, w in weights.items()], columns=headings)
        graphs = three_ways(rearranged(frame, random), tmp_path / "edges.csv")
        assert len({graph is None for graph in graphs}) == 1, seed
        assert all(ties(graph) == by_text(weights) for graph in filter(None, graphs)), seed
        n_read[graphs[0] is not None] += 1
    assert n_read[True] > 2 * n_read[False]


def test_labelled_matrices(tmp_path, ties):
    for seed in SEEDS:
        random = np.random.default_rng([1, seed])
        labels, weights = random_network(random)
        cells = [[weights.get((a, b), weights.get((b, a), 0)) for b in labels] for a in labels]
        matrix = pd.DataFrame(cells, labels, labels, dtype=float)
        shuffled = matrix.sample(frac=1, random_state=random).sample(
            frac=1, axis=1, random_state=random
        )
        framed = shuffled.rename_axis("name").reset_index()
        for graph in [sw.Graph(shuffled), *three_ways(framed, tmp_path / "matrix.csv")]:
            assert ties(graph) == by_text(weights), seed
        for graph in filter(None, three_ways(rearranged(framed, random), tmp_path / "matrix.csv")):
            assert ties(graph) == by_text(weights), seed


@pytest.mark.parametrize("key", ["id", "Pupil ID", "person_id", "pupil"])
def test_node_tables(tmp_path, key):
    n_joined = 0
    for seed in SEEDS[::2]:
        random = np.random.default_rng([2, seed])
        labels, weights = random_network(random)
        edges = pd.DataFrame(list(weights), columns=["source", "target"])
        edges.to_csv(tmp_path / "edges.csv", index=False)
        table = pd.DataFrame({key: labels, "mark": random.random(len(labels)).round(6)})
        table["form"] = random.integers(1, 4, len(labels))
        expected = dict(zip(labels, table["mark"], strict=True))
        table = rearranged(table, random)
        if key == "pupil":  # beside a name that says nothing, a column called id holds the labels
            table = table.drop(columns="id", errors="ignore")
        table.to_csv(tmp_path / "nodes.csv", index=False)
        graphs = [
            outcome(sw.Graph, edges, nodes=table),
            outcome(sw.read, tmp_path / "edges.csv", tmp_path / "nodes.csv"),
        ]
        assert all(graph.nodes["mark"].to_dict() == expected for graph in filter(None, graphs)), (
            seed
        )
        n_joined += all(graphs)
    assert n_joined > 0.7 * len(SEEDS[::2])
