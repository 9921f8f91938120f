"""The threads that share the work of one solve."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from threading import RLock
from typing import TypeVar

from slepwidget.threads import thread_pools

Job = TypeVar("Job")
Result = TypeVar("Result")

# With fewer non-zeros, a product takes less time than handing it to a thread.
_FEWEST_NONZEROS_FOR_THREADS = 100_000
# BLAS's thread limit is global, so two overlapping solves could leave it at 1 for good.
_one_solve_at_a_time = RLock()


class Workers:
    """Runs independent jobs in parallel. The results do not depend on the number of threads."""

    def __init__(self, pool: ThreadPoolExecutor | None) -> None:
        self._pool = pool
        self.cancelled = False

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
        return list(map(work, jobs) if self._pool is None else self._pool.map(work, jobs))

    def raise_if_cancelled(self) -> None:
        """End the calling job if the solve was interrupted."""
        if self.cancelled:
            raise CancelledError


@contextmanager
def worker_pool(nonzeros: int) -> Iterator[Workers]:
    """As many workers as BLAS had threads. Meanwhile BLAS is limited to one thread.

    SciPy's sparse products use one core each, and BLAS's idle threads would keep the others busy.
    """
    with _one_solve_at_a_time:
        blas = thread_pools().select(user_api="blas")
        threads = min((each["num_threads"] for each in blas.info()), default=_apple_threads())
        is_shared = threads > 1 and nonzeros >= _FEWEST_NONZEROS_FOR_THREADS
        pool = ThreadPoolExecutor(threads, thread_name_prefix="slepwidget") if is_shared else None
        workers = Workers(pool)
        with blas.limit(limits=1):
            try:
                yield workers
            finally:
                workers.cancelled = True
                if pool is not None:
                    pool.shutdown(cancel_futures=True)


def _apple_threads() -> int:
    """threadpoolctl cannot see Apple's Accelerate, which takes every core unless it is limited."""
    limit = os.environ.get("VECLIB_MAXIMUM_THREADS", "")
    return int(limit) if limit.isdecimal() else os.cpu_count() or 1
