"""EBICglasso of the 25 bfi items, against R's qgraph, in processor time on one core.

`python -m benchmarks.lasso` prints a Markdown table. It reads `networks/bfi.csv` in the folder
`SLEPWIDGET_DATA`, and compares with qgraph if `Rscript` is on the PATH.
"""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import slepwidget as sw
from slepwidget.build.graphical_lasso import best_precision

ROUNDS, CALLS = 5, 10
WORK = (
    "The lasso, from the correlations",
    "One resample, from answers to graph",
    "The same, polychoric",
)
R_PROGRAM = """
suppressMessages(library(qgraph))
arguments <- commandArgs(TRUE)
answers <- read.csv(arguments[1], row.names = 1)[, 1:25]
S <- cor(answers, use = "pairwise")
drawn <- function() answers[sample(nrow(answers), replace = TRUE), ]
seconds <- function(work, rounds, calls) min(replicate(rounds, {
  sum(system.time(for (i in 1:calls) suppressWarnings(suppressMessages(work())))[1:2]) / calls
}))
rounds <- as.integer(arguments[2]); calls <- as.integer(arguments[3]); set.seed(0)
cat(seconds(function() EBICglasso(S, 2800), rounds, calls),
    seconds(function() EBICglasso(cor(drawn(), use = "pairwise"), 2800), rounds, calls),
    seconds(function() EBICglasso(cor_auto(drawn(), verbose = FALSE), 2800), 2, 1),
    suppressWarnings(EBICglasso(S, 2800)))
"""


def seconds(work: Callable[[], object]) -> float:
    """The least processor time of a round, for each of its calls."""
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times) / CALLS


def ours(answers: pd.DataFrame) -> list[float]:
    correlations = answers.corr().to_numpy()

    def resampling(method: str) -> float:
        # Three times the calls, so that reading the table once counts for little.
        options = {"draws": 3 * CALLS, "method": method, "n": 2800}
        return seconds(lambda: sw.build.bootstrap(answers, sw.build.glasso, **options)) / 3

    with threadpool_limits(1):
        lasso = seconds(lambda: [best_precision(correlations, 2800, 0.5) for _ in range(CALLS)])
        return [lasso, resampling("pearson"), resampling("polychoric")]


def theirs(path: Path) -> np.ndarray | None:
    """qgraph's three times and then its weights, or None without R or qgraph."""
    if not (rscript := shutil.which("Rscript")):
        return None
    command = [rscript, "-", str(path), str(ROUNDS), str(CALLS)]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run(command, input=R_PROGRAM, capture_output=True, text=True, env=one_thread)
    if run.returncode:
        print(run.stderr)
        return None
    return np.array(run.stdout.split(), dtype=float)


def main() -> None:
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # the time of other processes would go uncounted
    path = Path(os.environ.get("SLEPWIDGET_DATA", ""), "networks", "bfi.csv")
    if not path.is_file():
        print("Skipped: SLEPWIDGET_DATA names no folder with networks/bfi.csv.")
        return
    answers = pd.read_csv(path, index_col=0).iloc[:, :25]
    times, qgraph = ours(answers), theirs(path)
    print("| Work | slepwidget | qgraph | Speed-up |\n|---|--:|--:|--:|")
    for row, (work, own) in enumerate(zip(WORK, times, strict=True)):
        other = (
            "skipped |"
            if qgraph is None
            else f"{1e3 * qgraph[row]:,.0f} ms | {qgraph[row] / own:.1f}×"
        )
        print(f"| {work} | {1e3 * own:.1f} ms | {other} |")
    if qgraph is None:
        print("\nSkipped qgraph: it needs Rscript on the PATH, with that package.")
        return
    graph = sw.build.glasso(answers, n=2800)
    gap = np.abs((graph.adjacency * graph.signs).toarray().ravel() - qgraph[len(WORK) :]).max()
    print(f"\nThe weights differ by at most {gap:.0e}.")


if __name__ == "__main__":
    main()
