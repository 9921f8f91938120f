"""Showing the progress of long work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from tqdm import tqdm

Listener = Callable[[str, float], None]  # takes the task and the fraction done

_SECONDS_BEFORE_BAR = 3.0
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def progress(task: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the fraction done. Quick work shows nothing."""
    listener = _listener.get()
    if listener is not None:
        listener(task, 0.0)
        yield _never_decreasing(partial(listener, task))
        return
    # A notebook shows the error stream in red, and keeps an empty red box once the bar has gone.
    stream = sys.stdout if type(sys.stdout).__module__.startswith("ipykernel") else sys.stderr
    # With miniters=0 the elapsed time is redrawn even if the fraction has not changed.
    with tqdm(
        desc=task,
        file=stream,
        total=1.0,
        delay=_SECONDS_BEFORE_BAR,
        miniters=0,
        leave=False,
        bar_format="{desc} {percentage:3.0f}% {bar:24} {elapsed}",
    ) as bar:
        yield _never_decreasing(lambda fraction: bar.update(fraction - bar.n))


def _never_decreasing(show: Callable[[float], object]) -> Callable[[float], None]:
    """Wrap `show` to get the highest fraction so far, as an estimate of the work may grow."""
    highest = 0.0

    def report(fraction: float) -> None:
        nonlocal highest
        highest = min(max(highest, float(fraction)), 1.0)
        show(highest)

    return report


@contextmanager
def report_progress_to(listener: Listener) -> Iterator[None]:
    """Send the progress of the work inside to `listener` in place of a text bar."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
