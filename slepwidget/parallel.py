"""Work in other processes, which use the other cores and which Ctrl+C can end at once."""

import math
import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import threadpool_limits

from slepwidget.arrays import batches
from slepwidget.progress import progress, report_progress_to

Item = TypeVar("Item")
Result = TypeVar("Result")

# Starting the processes takes a second or two, so shorter work stays in this one.
_MIN_SECONDS_FOR_PROCESSES = 5.0
_SECONDS_PER_BATCH = 1.0
_SECONDS_BETWEEN_REPORTS = 0.2


def map_on_cores(
    function: Callable[[Item], Result], items: Sequence[Item], task: str
) -> list[Result]:
    """`function` of each item, in order. If the first calls are slow, other processes do the rest.

    Each call has one thread, so the results do not depend on the number of cores.
    """
    from joblib import Parallel, cpu_count, delayed

    cores, results = cpu_count() if _can_start_processes() else 1, list[Result]()
    with progress(task) as report:
        seconds_each = math.inf
        with _one_thread_no_progress():
            for item in items:
                started = time.perf_counter()
                results.append(function(item))
                report(len(results) / len(items))
                # Go by the quickest call: the first also pays for imports, and any may be held up.
                seconds_each = min(seconds_each, time.perf_counter() - started)
                left = seconds_each * (len(items) - len(results))
                if cores > 1 and len(results) > 1 and left > _MIN_SECONDS_FOR_PROCESSES:
                    break
            else:
                return results
        rest, size = items[len(results) :], int(_SECONDS_PER_BATCH / seconds_each)
        # Without max_nbytes=None, joblib would write large input arrays to temporary files.
        pool = Parallel(cores, return_as="generator", batch_size=1, max_nbytes=None)
        jobs = (delayed(_map_batch)(function, rest[some]) for some in batches(len(rest), size))
        for done in pool(jobs):
            results += done
            report(len(results) / len(items))
    return results


def _can_start_processes() -> bool:
    """A worker of `multiprocessing.Pool` is a daemon, and Python allows those no children."""
    return not multiprocessing.current_process().daemon


@contextmanager
def _one_thread_no_progress() -> Iterator[None]:
    """Limit BLAS to one thread, and hide the progress of the calls inside."""
    with threadpool_limits(1), report_progress_to(lambda task, fraction: None):
        yield


def _map_batch(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    with _one_thread_no_progress():
        return [function(item) for item in items]


def call_in_process(function: Callable[[], Result], task: str, seconds: float) -> Result:
    """Run compiled code where Ctrl+C can kill it. The progress bar reaches 74% after `seconds`."""
    from joblib.externals.loky import ProcessPoolExecutor

    if not _can_start_processes():
        return function()
    pool, started = ProcessPoolExecutor(1), time.perf_counter()
    try:
        future = pool.submit(function)
        with progress(task) as report:
            while wait([future], _SECONDS_BETWEEN_REPORTS).not_done:
                report(0.99 * (1 - 0.25 ** ((time.perf_counter() - started) / seconds)))
        return future.result()
    finally:
        pool.shutdown(kill_workers=True)
