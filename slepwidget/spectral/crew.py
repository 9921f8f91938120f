"""The threads of one solve."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

# Below this many non-zeros a product takes less time than handing it to a thread.
_WORTH_SHARING = 100_000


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
    blas = _libraries().select(user_api="blas")
    threads = min((library["num_threads"] for library in blas.info()), default=2)
    with blas.limit(limits=1):
        if threads == 1 or nonzeros < _WORTH_SHARING:
            yield Crew()
            return
        pool = ThreadPoolExecutor(threads, thread_name_prefix="slepwidget")
        crew = Crew(pool)
        try:
            yield crew
        finally:
            crew.dismissed = True
            pool.shutdown(cancel_futures=True)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
