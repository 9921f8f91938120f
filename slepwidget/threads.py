"""The thread pools of NumPy, SciPy and scikit-learn."""

import sys
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

# Each of these brings a pool of its own.
_LIBRARIES = ("scipy.linalg", "sklearn.cluster")


def thread_pools() -> ThreadpoolController:
    """The pools of the libraries that are loaded. Finding them is slow, so they are kept."""
    return _pools(tuple(name in sys.modules for name in _LIBRARIES))


def one_thread() -> AbstractContextManager[object]:
    """A block in which they all use one thread, so that rounding errors are the same anywhere."""
    return thread_pools().limit(limits=1)


@cache
def _pools(_loaded: tuple[bool, ...]) -> ThreadpoolController:
    return ThreadpoolController()
