"""Refusing work that cannot fit in memory."""

from contextlib import suppress
from pathlib import Path

import psutil

from slepwidget.errors import TooLargeError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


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
