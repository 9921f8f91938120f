"""The bases that this process has solved, by graph content and operator."""

from threading import Lock
from weakref import WeakKeyDictionary

from slepwidget.eigensolver.eigenpairs import Request
from slepwidget.spectral.spectrum import Spectrum

# A graph's fingerprint, and an operator.
CacheKey = tuple[str, str]

MOST_BYTES = 1_000_000_000
MOST_ENTRIES = 64

# `_alive` finds every spectrum that is still in use. `_recent` keeps the latest from being freed.
_alive: WeakKeyDictionary[Spectrum, CacheKey] = WeakKeyDictionary()
_recent: list[Spectrum] = []
_lock = Lock()


def recall(key: CacheKey, request: Request) -> Spectrum | None:
    """The answer to `request`, from the smallest spectrum that holds it."""
    with _lock:
        candidates = [spectrum for spectrum, its_key in _alive.items() if its_key == key]
    for spectrum in sorted(candidates, key=lambda spectrum: spectrum.size):
        if (answer := spectrum.cut(request)) is not None:
            return answer
    return None


def remember(key: CacheKey, spectrum: Spectrum) -> None:
    with _lock:
        _alive[spectrum] = key
        if spectrum.vectors.nbytes > MOST_BYTES:
            return
        _recent[:] = [*(other for other in _recent if other is not spectrum), spectrum]
        del _recent[:-MOST_ENTRIES]
        while sum(kept.vectors.nbytes for kept in _recent) > MOST_BYTES:
            del _recent[0]


def forget() -> None:
    """Empty the cache, as a restart would."""
    with _lock:
        _alive.clear()
        _recent.clear()
