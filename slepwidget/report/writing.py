"""Writing a file whole or not at all, and never over a file of another kind."""

import errno
import mimetypes
import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from slepwidget.errors import InputError, WriteError, way_out_of

PathLike = str | os.PathLike[str]

_WAYS_OUT = {
    errno.ENOENT: "Make its folder first.",
    errno.ENOSPC: "Make room, or choose another disk. Any older file is whole.",
}

# The formats that networks, tables and notebooks come in, where `mimetypes` lacks them.
_DATA_ENDINGS = (
    ".adjlist .cyjs .cys .dat .docx .dta .edge .edgelist .edges .gephi .gexf .gml .graphml .gz "
    ".h5ad .ipynb .lgl .mat .md .mtx .net .node .npy .npz .ods .parquet .pkl .ply .pptx .rds .sav "
    ".sif .slep .stl .xlsm .xlsx"
)

# A draft is named after its machine and its process, so that a later save can tell if it is in use.
_MACHINE = zlib.crc32(platform.node().encode())
# In a shared folder, another machine's draft is abandoned if it has not grown for a day.
_ABANDONED_SECONDS = 24 * 3600


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The path is the name of a file, not a {type(path).__name__}.")
    return Path(path).expanduser()


def require_ending(path: PathLike, kind: str, endings: tuple[str, ...], first_bytes: bytes) -> None:
    """Refuse a name that does not suit this `kind` of file, such as "a web page".

    An unknown ending is allowed, unless the file exists and does not begin with `first_bytes`.
    """
    target = as_path(path)
    ending, way_out = target.suffix.lower(), f"End the name in {endings[0]}."
    if ending in endings:
        return
    standard_endings = mimetypes.MimeTypes().types_map[True]
    if ending in standard_endings or ending in _DATA_ENDINGS.split():
        raise InputError(f"{ending} is another format's ending, and this is {kind}. {way_out}")
    # `replacing` explains a path that cannot be opened.
    with suppress(OSError):
        if target.is_file():
            with target.open("rb") as file:
                if file.read(len(first_bytes)) not in (first_bytes, b""):
                    raise InputError(f"{path} is not {kind}, and would be lost. {way_out}")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once it is complete and on the disk."""
    # Follow a symbolic link and write to its target, as `open` does.
    target = as_path(path).resolve()
    _remove_abandoned_drafts(target.parent)
    draft = target.parent / f".slepwidget-{_MACHINE}-{os.getpid()}-{secrets.token_hex(6)}.part"
    try:
        if target.exists():
            if not target.is_file():
                raise OSError("it is a folder or a device")
            # Renaming would replace even a read-only file, so check that it can be written.
            target.open("r+b").close()
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        way_out = _WAYS_OUT.get(error.errno or 0, way_out_of(error, "Choose another place."))
        raise WriteError(f"Cannot write {path}: {error.strerror or error}. {way_out}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    """Remove what saves that were killed left in `folder`."""
    with suppress(OSError):
        for draft in folder.glob(".slepwidget-*.part"):
            own = re.match(rf"\.slepwidget-{_MACHINE}-(\d{{1,9}})-", draft.name)
            with suppress(OSError):
                is_old = time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS
                if is_old or (own and not psutil.pid_exists(int(own[1]))):
                    draft.unlink()
