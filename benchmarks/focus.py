"""A small selection's Slepians in a large graph, and the modularity basis of long thin graphs.

`python -m benchmarks.focus` prints Markdown tables. Give other numbers of nodes as arguments.

Each selection is one planted group of 200 nodes. The first one in a graph also builds the operator
and counts its eigenvalues, so it has a column of its own. Every job runs in a fresh process, whose
peak memory includes the graph.
"""

import multiprocessing
import os
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import slepwidget as sw
from benchmarks.eigensolver import best_seconds, solving_seconds
from benchmarks.graphs import nested_groups, path, roads
from benchmarks.scale import PEAK_UNIT
from slepwidget.progress import report_progress_to

SIZES = (100_000, 1_000_000)
SELECTIONS = 6

Result = TypeVar("Result")


def focusing(nodes: int) -> tuple[list[float], float, int]:
    """The seconds for each selection, the mean ARI with its four parts, and the peak bytes."""
    graph = nested_groups(nodes)
    table, seconds, scores = graph.nodes, [], []
    for group in range(SELECTIONS):
        inside = (table["group"] == group).to_numpy()
        start = time.perf_counter()
        slepians = sw.slepians(graph, inside)
        slepians.take([0, 1])
        seconds.append(time.perf_counter() - start)
        parts = sw.community.within(slepians, 4)
        scores.append(sw.community.adjusted_rand_index(parts, table["part"][inside]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * PEAK_UNIT
    return seconds, statistics.mean(scores), peak


def with_hubs() -> tuple[float, float, int]:
    """The mean seconds for Facebook's communities of 80 to 300, for planted ones, and how many."""
    real = sw.read(Path(os.environ["SLEPWIDGET_DATA"]) / "networks/musae-facebook-edges.csv.gz")
    labels, planted = sw.community.leiden(real).labels, nested_groups(len(real) // 200 * 200)
    sizes = labels.value_counts()
    groups = sizes.index[sizes.between(80, 300)]

    def mean_seconds(graph: sw.Graph, selections: list[object]) -> float:
        start = time.perf_counter()
        for selection in selections:
            sw.slepians(graph, selection).take([0, 1])
        return (time.perf_counter() - start) / len(selections)

    return (
        mean_seconds(real, [labels == group for group in groups]),
        mean_seconds(planted, [planted.nodes["group"] == group for group in range(len(groups))]),
        len(groups),
    )


def default_basis(nodes: int) -> float:
    return best_seconds(partial(sw.eigenbasis, nested_groups(nodes)), 1)


def twenty_vectors(build: Callable[[int], sw.Graph]) -> list[float]:
    return [solving_seconds(build(nodes), "modularity", 20) for nodes in (5_000, 40_000)]


def _quietly(job: Callable[[], Result]) -> Result:
    with tempfile.TemporaryDirectory() as cache, report_progress_to(lambda task, fraction: None):
        os.environ["SLEPWIDGET_CACHE"] = cache
        return job()


def in_fresh_process(job: Callable[[], Result]) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(_quietly, job).result()


def main(sizes: Sequence[int] = SIZES) -> None:
    real, planted, count = in_fresh_process(with_hubs)
    print(f"| {count} communities | Facebook | Planted, as large | Ratio |\n|---|--:|--:|--:|")
    print(f"| To the Slepians, mean | {real:.2f} s | {planted:.2f} s | {real / planted:.1f}× |\n")
    print("| Nodes | First selection | A new one, mean | Peak | ARI | Default basis | Speed-up |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for nodes in sizes:
        (first, *later), ari, peak = in_fresh_process(partial(focusing, nodes))
        ours, basis = statistics.mean(later), in_fresh_process(partial(default_basis, nodes))
        print(
            f"| {nodes:,} | {first:.2f} s | {ours:.2f} s | {peak / 1e9:.2f} GB | {ari:.2f} "
            f"| {basis:.0f} s | {basis / ours:.0f}× |",
            flush=True,
        )
    print("\n| 20 modularity vectors | 5,000 nodes | 40,000 nodes | Growth |")
    print("|---|--:|--:|--:|")
    for name, build in {"A path": path, "A grid of roads": roads}.items():
        small, large = in_fresh_process(partial(twenty_vectors, build))
        print(f"| {name} | {small:.2f} s | {large:.2f} s | {large / small:.0f}× |", flush=True)


if __name__ == "__main__":
    main(tuple(map(int, sys.argv[1:])) or SIZES)
