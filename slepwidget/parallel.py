"""Work in other processes, which use the other cores and which Ctrl+C can end at once."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import threadpool_limits

from slepwidget.progress import progress, report_progress_to

Item = TypeVar("Item")
Result = TypeVar("Result")

# Starting the processes takes a second or two, so shorter work stays in this one.
_SECONDS_WORTH_SHARING = 5.0
_SECONDS_A_BATCH = 1.0
_SECONDS_BETWEEN_REPORTS = 0.2


def map_on_cores(
    function: Callable[[Item], Result], items: Sequence[Item], task: str
) -> list[Result]:
    """`function` of each item, in order. Each call has one thread, so the cores change nothing."""
    from joblib import Parallel, cpu_count, delayed

    cores, results = cpu_count(), list[Result]()
    with progress(task) as report:
        seconds_each = 0.0
        with _one_quiet_thread():
            for item in items:
                started = time.perf_counter()
                results.append(function(item))
                report(len(results) / len(items))
                # The first call also pays for imports, and any call may be held up.
                seconds = time.perf_counter() - started
                seconds_each = min(seconds_each, seconds) if len(results) > 1 else seconds
                left = seconds_each * (len(items) - len(results))
                if cores > 1 and len(results) > 1 and left > _SECONDS_WORTH_SHARING:
                    break
            else:
                return results
        size = max(1, int(_SECONDS_A_BATCH / seconds_each))
        batches = [items[start : start + size] for start in range(len(results), len(items), size)]
        # Without max_nbytes=None, joblib would write large arrays of answers to temporary files.
        pool = Parallel(cores, return_as="generator", batch_size=1, max_nbytes=None)
        for done in pool(delayed(_all)(function, batch) for batch in batches):
            results += done
            report(len(results) / len(items))
    return results


@contextmanager
def _one_quiet_thread() -> Iterator[None]:
    with threadpool_limits(1), report_progress_to(lambda task, fraction: None):
        yield


def _all(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    with _one_quiet_thread():
        return [function(item) for item in items]


def call_in_process(function: Callable[[], Result], task: str, seconds: float) -> Result:
    """Run compiled code that neither reports nor stops. `seconds` is a guess, to pace the bar."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool, started = ProcessPoolExecutor(1), time.perf_counter()
    try:
        future = pool.submit(function)
        with progress(task) as report:
            while wait([future], _SECONDS_BETWEEN_REPORTS).not_done:
                report(0.99 * (1 - 0.25 ** ((time.perf_counter() - started) / seconds)))
        return future.result()
    finally:
        pool.shutdown(kill_workers=True)
