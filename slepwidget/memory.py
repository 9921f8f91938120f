"""Refusing work that cannot fit in memory."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from slepwidget.errors import Advice, TooLargeError

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
# By controller ("" in cgroup v2, "memory" in v1): its folder, and the file that holds the limit.
_CGROUP_LIMITS = {"": ("", "memory.max"), "memory": ("memory", "memory.limit_in_bytes")}


def available_memory() -> int:
    """Bytes that can be allocated now without swapping or exceeding this process's limits."""
    process = psutil.Process()
    used = process.memory_info()
    # On a JupyterHub the machine has plenty, but a kernel that exceeds its limit is killed.
    room = [psutil.virtual_memory().available, *(limit - used.rss for limit in _container_limits())]
    if psutil.LINUX:
        # These are `ulimit -v` and `ulimit -d`, which count memory that is only reserved.
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                room.append(limit - taken)
    return max(int(min(room)), 0)


def _container_limits() -> Iterator[int]:
    """JupyterHub's limit, and those of this process's control groups and of all above them."""
    with suppress(KeyError, ValueError):
        if (limit := int(os.environ["MEM_LIMIT"])) > 0:
            yield limit
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text(encoding="utf-8").splitlines():
            _, controllers, path = line.split(":", 2)
            group = PurePosixPath(path.lstrip("/"))
            for controller in _CGROUP_LIMITS.keys() & controllers.split(","):
                root, name = _CGROUP_LIMITS[controller]
                for folder in (group, *group.parents):
                    with suppress(OSError, ValueError):
                        yield int((_CGROUPS / root / folder / name).read_text(encoding="utf-8"))


def require_memory(needed: float, task: str, way_out: str | Advice) -> None:
    """Refuse `task` if its `needed` bytes are more than the machine has free."""
    available = available_memory()
    if needed <= available:
        return
    cause = (
        f"{task} needs about {needed / 1e9:,.1f} GB of memory, "
        f"and {available / 1e9:,.1f} GB is free."
    )
    if isinstance(way_out, Advice):
        raise TooLargeError(cause, way_out)
    raise TooLargeError(f"{cause} {way_out}")
