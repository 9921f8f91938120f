"""Reading an edge list, against `pandas.read_csv` alone on the same file.

`python -m benchmarks.reading` prints a Markdown table. Give other numbers of edges as arguments.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from slepwidget.io import read

SIZES = (1_000_000, 10_000_000)
EDGES_PER_NODE = 10
REPEATS = 5


def write_edges(path: Path, edges: int, names: bool) -> None:
    """Random weighted edges, between numbered or named nodes."""
    rng = np.random.default_rng(0)
    labels = np.arange(edges // EDGES_PER_NODE)
    if names:
        labels = np.array([f"node{i}" for i in labels], dtype=object)
    columns = {end: rng.choice(labels, edges) for end in ("source", "target")}
    pd.DataFrame(columns | {"weight": rng.integers(1, 10_000, edges) / 100}).to_csv(
        path, index=False
    )


def best_seconds(reader: Callable[[Path], object], path: Path) -> float:
    """The least processor time, which other work on the machine disturbs less than the clock."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        reader(path)
        times.append(time.process_time() - start)
    return min(times)


def rows(sizes: Sequence[int]) -> Iterator[str]:
    yield "| Edges | Nodes are | File | `pandas.read_csv` | `sw.read` | Ratio |"
    yield "|--:|---|--:|--:|--:|--:|"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        for edges in sizes:
            for names in (False, True):
                write_edges(path, edges, names)
                alone = best_seconds(pd.read_csv, path)
                whole = best_seconds(read, path)
                yield (
                    f"| {edges:,} | {'names' if names else 'integers'} "
                    f"| {path.stat().st_size / 1e6:.0f} MB | {alone:.2f} s | {whole:.2f} s "
                    f"| {whole / alone:.1f}× |"
                )


def main(sizes: Sequence[int] = SIZES) -> None:
    for row in rows(sizes):
        print(row, flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or SIZES)
