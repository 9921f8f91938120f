"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from slepwidget.errors import InputError, WriteError

PathLike = str | os.PathLike[str]

_WAYS_OUT = {
    errno.ENOENT: "Make its folder first.",
    errno.ENOSPC: "Make room, or choose another disk. Any older file is whole.",
}


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once it is complete and on the disk."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The path is the name of a file to write, not a {type(path).__name__}.")
    # Follow a symbolic link and write to its target, as `open` does.
    target = Path(path).expanduser().resolve()
    draft = target.parent / f".slepwidget-{secrets.token_hex(6)}.part"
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
        way_out = _WAYS_OUT.get(error.errno or 0, "Choose another place.")
        raise WriteError(f"Cannot write {path}: {error.strerror or error}. {way_out}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
