"""Names for the array types, and a way to work through a large array in batches."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def batches(length: int, size: int) -> Iterator[slice]:
    """Slices that together cover `length` items, each of `size` items but at least one."""
    size = max(size, 1)
    return (slice(first, first + size) for first in range(0, length, size))
