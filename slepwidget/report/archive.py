"""Saved work: a zip file of one JSON description and its arrays. Nothing in it is a pickle."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

from slepwidget import __version__
from slepwidget.errors import ReadError
from slepwidget.io.expansion import ALLOWANCE, TEXT_COST, Expansion
from slepwidget.progress import progress
from slepwidget.report.description import describe, rebuild
from slepwidget.report.writing import PathLike, as_path, replacing, require_ending
from slepwidget.scene import Scene

FORMAT_VERSION = 3
SUFFIX = ".slep"

_DESCRIPTION = "slepwidget.json"
# Large arrays are mostly eigenvectors, which are slow to compress and hardly shrink.
_MAX_COMPRESSED_BYTES = 1_000_000
# rw-r--r--, in the bits where a zip entry keeps its Unix mode.
_PERMISSIONS = 0o644 << 16


def write_archive(scene: Scene, path: PathLike) -> None:
    """Write the whole scene. If anything goes wrong, a file that had this name is left whole."""
    require_ending(path, "saved work", (SUFFIX,), first_bytes=b"PK")
    arrays: dict[str, np.ndarray] = {}

    def store(array: np.ndarray) -> str:
        name = f"arrays/{len(arrays)}.npy"
        arrays[name] = array
        return name

    header = {"version": FORMAT_VERSION, "software": f"slepwidget {__version__}"}
    text = json.dumps(header | describe(scene, store), allow_nan=False, separators=(",", ":"))
    total, done = sum(array.nbytes for array in arrays.values()), 0
    packed = sum(array.nbytes for array in arrays.values() if array.nbytes <= _MAX_COMPRESSED_BYTES)
    # Compressed, a large file might pass the limit on expansion, and then not load.
    is_small = TEXT_COST * len(text) + packed < ALLOWANCE / 2
    with replacing(path) as file, ZipFile(file, "w") as archive, progress("Saving") as report:
        archive.writestr(_zip_entry(_DESCRIPTION, compress=is_small), text)
        for name, array in arrays.items():
            entry = _zip_entry(name, compress=is_small and array.nbytes <= _MAX_COMPRESSED_BYTES)
            with archive.open(entry, "w", force_zip64=True) as member:
                npy.write_array(member, array, allow_pickle=False)
            done += array.nbytes
            report(done / total)


def read_archive(path: PathLike) -> Scene:
    try:
        file = as_path(path).open("rb")
    except OSError as error:
        raise ReadError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    try:
        with file, ZipFile(file) as archive:
            expansion = Expansion(str(path), os.fstat(file.fileno()).st_size)
            expansion.check_zip(archive)
            record = json.loads(archive.read(_DESCRIPTION))
            if record["version"] > FORMAT_VERSION:
                raise ReadError(
                    f"{path} is in version {record['version']} of the saved format, and slepwidget "
                    f"{__version__} reads up to version {FORMAT_VERSION}. Upgrade slepwidget."
                )
            return rebuild(record, _array_reader(archive, expansion))
    except (ReadError, MemoryError):
        raise
    # Damage can surface in zipfile, zlib, json, numpy or pandas, each with errors of its own.
    except Exception as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ReadError(
            f"{path} is damaged, or is not a file from explorer.save() ({cause}). "
            "Use another copy of it. For a network's own file, use sw.read()."
        ) from error


def is_archive(path: Path) -> bool:
    """Whether a file is meant as saved work, by its ending or else by what it holds."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with ZipFile(path) as archive:
            return _DESCRIPTION in archive.namelist()
    except (OSError, BadZipFile):
        return False


def _zip_entry(name: str, *, compress: bool) -> ZipInfo:
    """An entry with a fixed date, so that the same scene gives the same file."""
    entry = ZipInfo(name)
    entry.compress_type = ZIP_DEFLATED if compress else ZIP_STORED
    entry.external_attr = _PERMISSIONS
    return entry


def _array_reader(archive: ZipFile, expansion: Expansion) -> Callable[[str], np.ndarray]:
    total = 0  # a description may name one array many times

    def read(name: str) -> np.ndarray:
        nonlocal total
        size = archive.getinfo(name).file_size
        expansion.check(total := total + size)
        with archive.open(name) as member:
            array = expansion.read_array(member, size)
            # The checksum is compared only at the member's end.
            if array is None or member.read():
                raise ValueError(f"{name} is pickled, or longer than its header says")
        return array

    return read
