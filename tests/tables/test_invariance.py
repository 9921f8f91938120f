"""A table that is rearranged or added to gives the same graph or an error, and never another."""

import json
from collections import Counter
from contextlib import suppress
from itertools import combinations, pairwise

import networkx as nx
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


ADDED_HEADINGS = [
    *[("source", "target"), ("from", "to"), ("start", "end"), ("start page", "end page")],
    *[("layer 1", "layer 2"), ("Taxon A", "Taxon B"), ("id", "key"), ("Partner ID", "rank")],
    *[("index", "selected"), ("note", "type"), ("score1", "score2"), ("name", "label")],
]


def added_columns(random, labels, size):
    """Two more columns, with headings that suggest a role, and values of any kind."""
    kinds = [
        lambda: np.full(size, 9606),
        lambda: np.full(size, "survey"),
        lambda: random.integers(1, 4, size),
        lambda: random.integers(0, 12, size),
        lambda: random.permutation(size) + 1,
        lambda: np.sort(random.integers(1990, 2020, size)),
        lambda: random.random(size).round(3),
        lambda: random.choice(["red", "green", "blue"], size),
        lambda: np.resize(random.permutation(labels), size),
    ]
    make = kinds[random.integers(len(kinds))]
    return {name: make().tolist() for name in ADDED_HEADINGS[random.integers(len(ADDED_HEADINGS))]}


def with_columns(frame, columns, random):
    frame = frame.copy()
    for name, values in columns.items():
        if name.lower() not in map(str.lower, frame):
            frame.insert(int(random.integers(frame.shape[1] + 1)), name, values)
    return frame


@pytest.mark.parametrize("headings", HEADINGS)
def test_an_added_column_never_changes_the_edges(tmp_path, ties, headings):
    n_read = 0
    for seed in SEEDS:
        random = np.random.default_rng([3, seed, HEADINGS.index(headings)])
        labels, weights = random_network(random)
        frame = pd.DataFrame([(*pair, w) for pair, w in weights.items()], columns=headings)
        added = added_columns(random, labels, len(frame))
        # Varied columns with the usual names are the ends by any reading, unless others have such.
        if {*added} & {"source", "from"} and headings not in HEADINGS[:2]:
            added = {name: ["survey"] * len(frame) for name in added}
        frame = with_columns(frame, added, random)
        frame.to_csv(tmp_path / "edges.csv", index=False)
        for graph in filter(
            None,
            [
                outcome(sw.read, tmp_path / "edges.csv"),
                outcome(sw.Graph, frame, weight=headings[2]),
            ],
        ):
            assert ties(graph) == by_text(weights), frame
            n_read += 1
    assert n_read > len(SEEDS) / 4


@pytest.mark.parametrize("key", ["id", "No.", "Code", "Pupil ID"])
def test_an_added_column_never_changes_the_join(key):
    n_joined = 0
    for seed in SEEDS:
        random = np.random.default_rng([4, seed, len(key)])
        labels, weights = random_network(random)
        table = pd.DataFrame({key: sorted(labels), "mark": random.random(len(labels))})
        added = added_columns(random, labels, len(labels))
        # A column called id that holds the labels, in another order, is the key by any reading.
        table = with_columns(
            table, {n: v for n, v in added.items() if n not in ("id", "key")}, random
        )
        if graph := outcome(sw.Graph, list(weights), nodes=table):
            assert graph.nodes["mark"].to_dict() == table.set_index(key)["mark"].to_dict(), table
            n_joined += 1
    assert n_joined > len(SEEDS) / 2


def as_graphology(network):
    nodes = [{"key": node, "attributes": values} for node, values in network.nodes(data=True)]
    edges = [{"source": a, "target": b, "attributes": v} for a, b, v in network.edges(data=True)]
    return {"nodes": nodes, "edges": edges}


@pytest.mark.parametrize("as_json", [as_graphology, nx.node_link_data, nx.cytoscape_data])
def test_an_added_attribute_never_changes_the_graph(read, ties, as_json):
    for seed in SEEDS:
        random = np.random.default_rng([5, seed])
        labels, weights = random_network(random)
        network = nx.Graph((*pair, {"weight": float(w)}) for pair, w in weights.items())
        for items in (network.nodes, network.edges):
            for name, values in added_columns(random, labels, len(items)).items():
                # networkx itself overwrites the structure with attributes of these names.
                if as_json is as_graphology or name not in ("id", "source", "target"):
                    for item, value in zip(items, values, strict=True):
                        items[item][name] = value
        if graph := outcome(read, json.dumps(as_json(network)), "g.json"):
            assert (len(graph), ties(graph)) == (len(labels), by_text(weights)), seed
        assert graph or as_json is nx.cytoscape_data, seed


@pytest.mark.parametrize(
    "title", ["", "#\n", "# staff\n", "[nodes]\n", "\nid,team\n", "\nwho,age\n"]
)
def test_an_added_section_never_changes_the_graph(read, ties, title):
    for seed in SEEDS[::2]:
        random = np.random.default_rng([6, seed])
        labels, weights = random_network(random)
        edges = "".join(f"{a},{b}\n" for a, b in weights)
        nodes = "".join(f"{label},{random.choice(['red', 'blue'])}\n" for label in labels)
        for text in (f"from,to\n{edges}\n{title}{nodes}", f"{title}{nodes}\n# ties made\n{edges}"):
            if graph := outcome(read, text):
                assert ties(graph) == dict.fromkeys(by_text(weights), 1), text
