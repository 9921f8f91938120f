"""The one limit on what a file may expand to, for networks and for saved work."""

import math
from dataclasses import dataclass
from typing import IO
from zipfile import ZipFile

import numpy as np

from slepwidget.errors import TooLargeError
from slepwidget.memory import require_memory

# Any file may expand to this many bytes of memory, which takes a second or two to fill.
ALLOWANCE = 500_000_000
# Beyond that it may unpack to this multiple of its size. Real tables shrink 3 to 20 times.
RATIO = 50
# Parsed text takes up to about this many bytes of memory for each of its own.
TEXT_COST = 20

_BINARY_ENDINGS = (".npy", ".npz", ".mat", ".stl", ".ply", ".xlsx", ".xlsm", ".png", ".jpeg")


@dataclass(frozen=True)
class Expansion:
    """The limit for the file `name`, which takes `size` bytes on disk."""

    name: str
    size: int

    def check(self, unpacked: int, member: str = ".npy") -> None:
        """Refuse `unpacked` bytes of the kind that the name `member` has, if they are too many."""
        self._check(unpacked, unpacked * _cost(member))

    def check_zip(self, archive: ZipFile) -> None:
        """Refuse an archive by the sizes that it declares, which zipfile never exceeds."""
        members = archive.infolist()
        memory = sum(member.file_size * _cost(member.filename) for member in members)
        self._check(sum(member.file_size for member in members), memory)

    def _check(self, unpacked: int, memory: int) -> None:
        if memory > ALLOWANCE and unpacked > RATIO * self.size:
            raise TooLargeError(
                f"{self.name}: it unpacks to {unpacked / 1e6:,.0f} MB or more, over {RATIO} times "
                "its size. If you trust it, unpack it, or pack it again without compression."
            )
        if memory > ALLOWANCE:
            way_out = "Close other work, or use a larger machine."
            require_memory(unpacked, f"Unpacking {self.name}", way_out)

    def read_array(self, stream: IO[bytes], size: int) -> np.ndarray | None:
        """The array in `size` bytes of the .npy format, or None if it is pickled."""
        npy = np.lib.format
        major, _ = npy.read_magic(stream)
        read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            return None
        # numpy makes room for what the header declares before it reads any of it.
        if (declared := math.prod(shape) * max(dtype.itemsize, 1)) > max(size, ALLOWANCE):
            raise TooLargeError(
                f"{self.name}: it declares an array of {declared / 1e9:,.1f} GB, far more than it "
                "holds. Save it again, or use another copy."
            )
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)


def _cost(name: str) -> int:
    return 1 if name.lower().endswith(_BINARY_ENDINGS) else TEXT_COST
