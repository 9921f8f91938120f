"""Time and peak memory as the graph grows, on planted communities with six edges a node.

`python -m benchmarks.scale` prints a Markdown table. Give other numbers of nodes as arguments.

Each figure comes from a fresh process, whose peak includes Python, the libraries and the graph.
The `sw.explore` rows are all that the kernel does to display an explorer, with the layout. The
first solves no basis above 50,000 nodes. The last loads the basis of the row before, or solves it
if that was too quick to be cached.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pandas as pd
from scipy import sparse

import slepwidget as sw
from benchmarks.graphs import planted
from slepwidget.layout import force_layout
from slepwidget.progress import report_progress_to

SIZES = (10_000, 100_000, 1_000_000)
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


def from_edge_list(graph: sw.Graph) -> Callable[[], object]:
    edges = sparse.triu(graph.adjacency, format="coo")
    return partial(sw.Graph, pd.DataFrame({"source": edges.row, "target": edges.col}))


def explore(graph: sw.Graph) -> Callable[[], object]:
    return lambda: sw.explore(sw.eigenbasis(graph, size=100))._repr_mimebundle_()


# Each makes the call to time. They run in this order, and share a disk cache.
JOBS: dict[str, Callable[[sw.Graph], Callable[[], object]]] = {
    "`sw.Graph` from an edge list": from_edge_list,
    "Layout": lambda graph: partial(force_layout, graph),
    "`sw.explore` on the graph": lambda graph: lambda: sw.explore(graph)._repr_mimebundle_(),
    "Modularity basis, 100 vectors": lambda graph: partial(sw.eigenbasis, graph, size=100),
    "`sw.explore` on it, after a restart": explore,
}


def _run(job: str, nodes: int, cache: str) -> tuple[float, int]:
    os.environ["SLEPWIDGET_CACHE"] = cache
    work = JOBS[job](planted(nodes))
    start = time.perf_counter()
    with report_progress_to(lambda task, fraction: None):
        work()
    seconds = time.perf_counter() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * PEAK_UNIT


def measure(job: str, nodes: int, cache: str) -> tuple[float, int]:
    """Seconds and peak bytes of one job, with its disk cache in the folder `cache`."""
    # A child of this process would start with this process's peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(_run, job, nodes, cache).result()


def main(sizes: Sequence[int] = SIZES) -> None:
    print("| Work | " + " | ".join(f"{nodes:,} nodes" for nodes in sizes) + " |")
    print("|---|" + "--:|" * len(sizes))
    with tempfile.TemporaryDirectory() as cache:
        for job in JOBS:
            figures = [measure(job, nodes, cache) for nodes in sizes]
            cells = [f"{seconds:.2f} s, {peak / 1e9:.2f} GB" for seconds, peak in figures]
            print(f"| {job} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(tuple(map(int, sys.argv[1:])) or SIZES)
