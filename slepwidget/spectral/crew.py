"""The threads of one solve."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

# Below this many non-zeros a product takes less time than handing it to a thread.
_WORTH_SHARING = 100_000
# BLAS's limit is global: two solves that overlapped could leave it at one for good.
_one_solve_at_a_time = RLock()


class Crew:
    """Runs independent jobs side by side. The results do not depend on how many threads it has."""

    def __init__(self, pool: ThreadPoolExecutor | None = None) -> None:
        self._pool = pool
        self.dismissed = False

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
        return list(map(work, jobs) if self._pool is None else self._pool.map(work, jobs))

    def checkpoint(self) -> None:
        """End the calling job if the solve was interrupted."""
        if self.dismissed:
            raise CancelledError


@contextmanager
def hire(nonzeros: int) -> Iterator[Crew]:
    """A crew with as many threads as BLAS had, while BLAS is held to one.

    SciPy's sparse products use one core each, and BLAS's idle threads would spin on the others.
    """
    with _one_solve_at_a_time:
        blas = _libraries().select(user_api="blas")
        threads = min((library["num_threads"] for library in blas.info()), default=2)
        is_shared = threads > 1 and nonzeros >= _WORTH_SHARING
        pool = ThreadPoolExecutor(threads, thread_name_prefix="slepwidget") if is_shared else None
        crew = Crew(pool)
        with blas.limit(limits=1):
            try:
                yield crew
            finally:
                crew.dismissed = True
                if pool is not None:
                    pool.shutdown(cancel_futures=True)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
