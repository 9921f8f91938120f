"""Long work: its progress, and its refusal when it cannot fit in memory."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path

import psutil
from tqdm import tqdm

from slepwidget.errors import TooLargeError

Listener = Callable[[str, float], None]

_QUIET_SECONDS = 3.0
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def progress(task: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the fraction done. Quick work shows nothing."""
    listener = _listener.get()
    if listener is not None:
        listener(task, 0.0)
        yield _rising(partial(listener, task))
        return
    layout = "{desc} {percentage:3.0f}% {bar:24} {elapsed}"
    # A notebook shows the error stream in red, and keeps an empty red box once the bar has gone.
    stream = sys.stdout if type(sys.stdout).__module__.startswith("ipykernel") else sys.stderr
    # With miniters=0 the clock runs on while the fraction stands still.
    with tqdm(
        desc=task,
        file=stream,
        total=1.0,
        delay=_QUIET_SECONDS,
        miniters=0,
        leave=False,
        bar_format=layout,
    ) as bar:
        yield _rising(lambda fraction: bar.update(fraction - bar.n))


def _rising(show: Callable[[float], object]) -> Callable[[float], None]:
    """Work may find that it has further to go than it thought. What is shown never steps back."""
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


def available_memory() -> int:
    """Bytes that can be allocated now without swapping, or passing a container's limit."""
    available = int(psutil.virtual_memory().available)
    # On a JupyterHub the machine has plenty, and a kernel that passes its own limit is killed.
    with suppress(OSError, ValueError):
        limit = int(_CONTAINER_LIMIT.read_text(encoding="utf-8"))
        available = min(available, max(limit - psutil.Process().memory_info().rss, 0))
    return available


def require_memory(needed: float, task: str, way_out: str) -> None:
    """Refuse `task` if its `needed` bytes are more than the machine has free."""
    available = available_memory()
    if needed > available:
        raise TooLargeError(
            f"{task} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and {available / 1e9:,.1f} GB is free. {way_out}"
        )
