"""Bases that were slow to solve, kept between runs. An entry holds no node labels.

Nothing that goes wrong here is an error: the basis is solved again.
"""

import os
import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import platformdirs

from slepwidget.eigensolver.eigenpairs import LargeTie, Request
from slepwidget.spectral.memory_cache import CacheKey
from slepwidget.spectral.spectrum import Spectrum

MOST_BYTES = 4_000_000_000
# A basis is stored if it took this long to solve, which a user notices. Storing is far quicker.
SLOW_SECONDS = 0.2

# Increase this when the solver's results or the entry's layout change.
_FORMAT = 2
_ABANDONED_SECONDS = 3600
_NPY_HEADER_BYTES = 128


def folder() -> Path:
    root = os.environ.get("SLEPWIDGET_CACHE") or platformdirs.user_cache_dir("slepwidget")
    return Path(root).expanduser() / "bases"


def recall(key: CacheKey, request: Request) -> Spectrum | None:
    """The answer to `request`, if an intact entry holds it."""
    for path in _latest_first(f"{_stem(key)}-*.npz"):
        # A damaged archive fails in many ways. Its checksums catch damage that still parses.
        with suppress(Exception):
            if (answer := _read(path, key, request)) is not None:
                with suppress(OSError):
                    os.utime(path)
                return answer
    return None


def remember(key: CacheKey, spectrum: Spectrum) -> None:
    """Add an entry in one step, so that another process sees all of it or none."""
    with suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        if spectrum.vectors.nbytes > min(MOST_BYTES, shutil.disk_usage(folder()).free / 2):
            return
        handle, temporary = tempfile.mkstemp(prefix="basis-", suffix=".part", dir=folder())
        try:
            with os.fdopen(handle, "wb") as file:
                np.savez(
                    file,
                    name=_stem(key),
                    values=spectrum.values,
                    tie_ends=spectrum.tie_ends,
                    counts=[spectrum.count, spectrum.repeatable],
                    blocked_by=astuple(spectrum.blocked_by) if spectrum.blocked_by else (),
                    vectors=spectrum.vectors,
                )
            Path(temporary).replace(folder() / f"{_stem(key)}-{spectrum.count}.npz")
        finally:
            Path(temporary).unlink(missing_ok=True)
        _trim()


def _stem(key: CacheKey) -> str:
    fingerprint, operator = key
    return f"basis-{_FORMAT}-{fingerprint}-{operator}"


def _read(path: Path, key: CacheKey, request: Request) -> Spectrum | None:
    with path.open("rb") as file, np.load(file) as entry:
        count, repeatable = entry["counts"].tolist()
        tie = entry["blocked_by"].tolist()
        blocked_by = LargeTie(tie[0], int(tie[1]), int(tie[2])) if tie else None
        without_vectors = Spectrum(
            entry["values"], np.empty(0), entry["tie_ends"], count, repeatable, blocked_by
        )
        if entry["name"] != _stem(key) or not without_vectors.answers(request):
            return None
        spectrum = replace(without_vectors, vectors=entry["vectors"])
        # A damaged header could end the reading early, before the checksum is compared.
        written = entry.zip.getinfo("vectors.npy").file_size - _NPY_HEADER_BYTES
        if spectrum.vectors.shape[1] != spectrum.size or spectrum.vectors.nbytes != written:
            return None
    return spectrum.cut(request)


def _latest_first(pattern: str) -> list[Path]:
    """The matching files, most recently used first. Another process may delete any meanwhile."""
    dated = []
    with suppress(OSError):
        for path in folder().glob(pattern):
            with suppress(OSError):
                dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def _trim() -> None:
    """Delete the entries that exceed the size limit, and files left by an interrupted write."""
    total = 0
    for path in _latest_first("basis-*.npz"):
        with suppress(OSError):
            total += path.stat().st_size
            if total > MOST_BYTES:
                path.unlink()
    for path in _latest_first("basis-*.part"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()
