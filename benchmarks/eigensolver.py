"""The eigensolver beside SciPy's `eigsh`, Slepians beside plain NumPy, the disk cache, the import.

`python -m benchmarks.eigensolver` prints a Markdown table.

`eigsh` gets its quickest settings. Its tolerance is loosened to 1e-8, and its number of Lanczos
vectors (`ncv`) and of BLAS threads are searched. Our times include the check that no eigenvalue
was missed, which `eigsh` does not make. The two must agree on the eigenvalues.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh, splu
from threadpoolctl import threadpool_limits

import slepwidget as sw
from benchmarks.graphs import planted
from slepwidget.progress import report_progress_to
from slepwidget.spectral import disk_cache, memory_cache

TOLERANCE = 1e-8
SHIFT = -1e-6
# Lanczos vectors for each eigenvector wanted. SciPy's default is 2.
ROOMS = (1.25, 1.5, 1.75, 2.0, 2.5, 3.0)

Row = tuple[str, str, str, str, str]
Peer = Callable[[int], np.ndarray]


def best_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def after_restart(graph: sw.Graph, operator: str, size: int) -> sw.Eigenbasis:
    memory_cache.forget()
    return sw.eigenbasis(graph, operator, size)


def solving_seconds(graph: sw.Graph, operator: str, size: int) -> float:
    with patch.object(disk_cache, "SLOW_SECONDS", np.inf):
        return best_seconds(partial(after_restart, graph, operator, size), 3)


def at_its_best(peer: Peer, expected: np.ndarray) -> tuple[float, str]:
    """The peer's least time and its settings: down the slope from the default `ncv`."""
    times: dict[tuple[int, int | None], float] = {}

    def run(place: int, threads: int | None) -> float:
        with threadpool_limits(threads):
            start = time.perf_counter()
            values = peer(round(ROOMS[place] * len(expected)) + 1)
            times[place, threads] = time.perf_counter() - start
        np.testing.assert_allclose(np.sort(values), np.sort(expected), rtol=1e-7, atol=1e-10)
        return times[place, threads]

    default = ROOMS.index(2.0)
    threads = min((None, 1), key=partial(run, default))
    for places in (range(default - 1, -1, -1), range(default + 1, len(ROOMS))):
        for place in places:
            if run(place, threads) > 1.05 * min(times.values()):
                break
    place, threads = min(times, key=times.__getitem__)
    ncv = round(ROOMS[place] * len(expected)) + 1
    return times[place, threads], f"`ncv={ncv}`" + (", one thread" if threads else "")


def row(work: str, against: str, theirs: float, ours: float) -> Row:
    def shown(seconds: float) -> str:
        return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"

    return work, against, shown(theirs), shown(ours), f"{theirs / ours:.1f}×"


def modularity_rows(nodes: int, size: int = 100) -> Iterator[Row]:
    graph = planted(nodes)
    adjacency, spike = graph.adjacency.copy(), graph.degrees / np.sqrt(graph.degrees.sum())
    matrix = LinearOperator(
        adjacency.shape, lambda x: adjacency @ x - spike * (spike @ x), dtype=float
    )
    ours = solving_seconds(graph, "modularity", size)
    theirs, settings = at_its_best(
        lambda ncv: eigsh(matrix, size, which="LA", ncv=ncv, tol=TOLERANCE)[0],
        sw.eigenbasis(graph, size=size).values,
    )
    work = f"Modularity basis, {size} vectors, {nodes:,} nodes"
    yield row(work, f"`eigsh`, {settings}", theirs, ours)

    with patch.object(disk_cache, "SLOW_SECONDS", 0):
        after_restart(graph, "modularity", size)
    # An equal graph that has computed nothing yet, not even its fingerprint.
    loads = [partial(after_restart, planted(nodes), "modularity", size) for _ in range(3)]
    loading = min(best_seconds(load, 1) for load in loads)
    yield row("The same after a restart", "solving it", ours, loading)


def roll_rows(nodes: int = 22_000, size: int = 130) -> Iterator[Row]:
    graph = sw.datasets.swiss_roll(nodes)
    scale, identity = sparse.diags_array(graph.degrees**-0.5), sparse.eye_array(nodes)
    matrix = sparse.csc_array(identity - scale @ graph.adjacency @ scale)

    def shift_invert(ncv: int, inverse: LinearOperator | None = None) -> np.ndarray:
        return eigsh(matrix, size, sigma=SHIFT, ncv=ncv, tol=TOLERANCE, OPinv=inverse)[0]

    def with_symmetric_lu(ncv: int) -> np.ndarray:
        factors = splu(
            sparse.csc_array(matrix - SHIFT * identity),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )
        return shift_invert(ncv, LinearOperator(matrix.shape, factors.solve, dtype=float))

    ours = solving_seconds(graph, "normalized", size)
    expected = sw.eigenbasis(graph, "normalized", size).values
    theirs, settings = at_its_best(shift_invert, expected)
    work = f"Normalized basis, {size} vectors, Swiss roll of {nodes:,}"
    yield row(work, f"`eigsh` with shift-invert, {settings}", theirs, ours)
    theirs, settings = at_its_best(with_symmetric_lu, expected)
    yield row("The same", f"`eigsh` on a hand-tuned `splu`, {settings}", theirs, ours)


def slepian_row(bandwidth: int = 100) -> Row:
    graph = sw.datasets.airports()
    basis, africa = sw.eigenbasis(graph), graph.nodes["continent"] == "Africa"
    band, mask = basis.vectors[:, :bandwidth], africa.to_numpy()

    def by_the_formula() -> np.ndarray:
        inside = band[mask]
        return band @ np.linalg.eigh(inside.T @ inside)[1][:, ::-1]

    theirs = best_seconds(by_the_formula, 200)
    ours = best_seconds(lambda: basis.slepians(africa, bandwidth).vectors, 200)
    return row(f"Slepians from a basis, airports, W = {bandwidth}", "plain NumPy", theirs, ours)


def import_row() -> Row:
    def seconds(module: str) -> float:
        code = f"from time import perf_counter as t; s = t(); import {module}; print(t() - s)"
        return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))

    return row("`import slepwidget`", "`import numpy`", seconds("numpy"), seconds("slepwidget"))


def rows() -> Iterator[Row]:
    yield from modularity_rows(20_000)
    yield from modularity_rows(100_000)
    yield from roll_rows()
    yield slepian_row()
    yield import_row()


def main() -> None:
    print("| Work | Against | Its time | slepwidget | Speed-up |")
    print("|---|---|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, SLEPWIDGET_CACHE=cache),
        report_progress_to(lambda task, fraction: None),
    ):
        for cells in rows():
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
