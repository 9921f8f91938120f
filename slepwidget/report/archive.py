"""Saved work: a zip file of one JSON description and its arrays. Nothing in it is a pickle."""

import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

from slepwidget import __version__
from slepwidget.errors import InputError, ReadError
from slepwidget.memory import require_memory
from slepwidget.progress import progress
from slepwidget.report.atomic import PathLike, replacing
from slepwidget.report.contents import describe, rebuild
from slepwidget.report.endings import require_ending
from slepwidget.report.series import Record
from slepwidget.scene import Scene

FORMAT_VERSION = 2
SUFFIX = ".slep"

_DESCRIPTION = "slepwidget.json"
# Large arrays are mostly eigenvectors, which are slow to compress and hardly shrink.
_MOST_DEFLATED_BYTES = 1_000_000


def write_archive(scene: Scene, path: PathLike) -> None:
    """Write the whole scene. If anything goes wrong, a file that had this name is left whole."""
    require_ending(path, "saved work", (SUFFIX,), b"PK")
    arrays: dict[str, np.ndarray] = {}

    def store(array: np.ndarray) -> str:
        name = f"arrays/{len(arrays)}.npy"
        arrays[name] = array
        return name

    record = {"version": FORMAT_VERSION, "software": f"slepwidget {__version__}"}
    text = json.dumps(record | describe(scene, store), allow_nan=False, separators=(",", ":"))
    total, done = sum(array.nbytes for array in arrays.values()), 0
    with replacing(path) as file, ZipFile(file, "w") as archive, progress("Saving") as report:
        archive.writestr(_member(_DESCRIPTION, ZIP_DEFLATED), text.encode("utf-8"))
        for name, array in arrays.items():
            compression = ZIP_DEFLATED if array.nbytes <= _MOST_DEFLATED_BYTES else ZIP_STORED
            with archive.open(_member(name, compression), "w", force_zip64=True) as member:
                npy.write_array(member, array, allow_pickle=False)
            done += array.nbytes
            report(done / total)


def read_archive(path: PathLike) -> Scene:
    """The scene that `write_archive` wrote."""
    try:
        file = Path(path).expanduser().open("rb")
    except TypeError:
        raise InputError(f"The path names a saved file, not a {type(path).__name__}.") from None
    except OSError as error:
        raise ReadError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    try:
        with file, ZipFile(file) as archive:
            record = _description(archive, path)
            needed = sum(member.file_size for member in archive.infolist())
            require_memory(needed, f"Loading {path}", "Close other work, or use a larger machine.")
            return rebuild(record, lambda name: _array(archive, name))
    except (ReadError, MemoryError):
        raise
    # Damage can surface in zipfile, zlib, json, numpy or pandas, each with errors of its own.
    except Exception as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ReadError(
            f"{path} is damaged, or is not a file from explorer.save() ({cause}). "
            "Use another copy of it. For a network's own file, use sw.read()."
        ) from error


def is_archive(path: PathLike) -> bool:
    """Whether a file is meant as saved work, by its ending or else by what it holds."""
    if Path(path).suffix.lower() == SUFFIX:
        return True
    try:
        with ZipFile(path) as archive:
            return _DESCRIPTION in archive.namelist()
    except (OSError, BadZipFile):
        return False


def _member(name: str, compression: int) -> ZipInfo:
    """A zip entry with a fixed date, so that the same scene gives the same file."""
    member = ZipInfo(name)
    member.compress_type, member.external_attr = compression, 0o644 << 16
    return member


def _description(archive: ZipFile, path: PathLike) -> Record:
    record = json.loads(archive.read(_DESCRIPTION).decode("utf-8"))
    if record["version"] > FORMAT_VERSION:
        raise ReadError(
            f"{path} is in version {record['version']} of the saved format, and slepwidget "
            f"{__version__} reads up to version {FORMAT_VERSION}. Upgrade slepwidget."
        )
    return record


def _array(archive: ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as member:
        array = npy.read_array(member, allow_pickle=False)
        # The checksum is compared only at the member's end.
        if member.read():
            raise ValueError(f"{name} is longer than its header says")
    return array
