"""A file's bytes, unpacked if need be, and the errors that name it."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from slepwidget.errors import Advice, InputError, ReadError, SlepwidgetError, TooLargeError
from slepwidget.io import limits
from slepwidget.memory import require_memory
from slepwidget.wording import quote, quote_some

FilePath = str | os.PathLike[str]

_CHUNK = 1 << 22
_STREAMS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_ARCHIVE_LITTER = re.compile(r"__MACOSX/|(^|/)(\.|readme|licen[sc]e|thumbs\.db)", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Source:
    """The content of a file. `name` is the file's own; `suffix` is that of what it holds."""

    name: str
    suffix: str
    data: bytes

    def __repr__(self) -> str:
        return f"<Source {self.name}, {len(self.data):,} bytes>"

    def error(self, cause: str, where: str = "", *advice: Advice) -> ReadError:
        """An error about this file, at a place such as "line 3"."""
        return ReadError(f"{self.name}{f', {where}' if where else ''}: {cause}", *advice)

    def stream(self) -> io.BytesIO:
        return io.BytesIO(self.data)

    def text(self, encoding: str | None) -> str:
        """The content as text, with every line ending as a line feed."""
        advice = (
            Advice("if Excel on Windows saved it", encoding="cp1252"),
            Advice("if it is Excel's Unicode text", encoding="utf-16"),
        )
        refusal = f"this is not {encoding or 'UTF-8'} text."
        try:
            text = io.TextIOWrapper(self.stream(), encoding=encoding or "utf-8-sig").read()
        except LookupError:
            raise self.error(f"there is no encoding {quote(encoding)}.", "", *advice) from None
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self.error(refusal, f"line {line}", *advice) from None
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self.error(f"it holds a NUL character, so {refusal}", f"line {line}", *advice)
        return text.removeprefix("\ufeff")

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Turn whatever a library raises on a damaged file into an error that names the file."""
        try:
            yield
        except SlepwidgetError:
            raise
        except MemoryError as error:
            raise TooLargeError(f"{self.name}: it asks for more memory than is free.") from error
        except Exception as error:
            detail = " ".join(str(error).split())[:200] or type(error).__name__
            raise self.error(
                f"it cannot be read as {kind} ({detail}). It may be cut off or damaged: "
                "save or download it again."
            ) from error

    def check_nodes(self, count: int) -> None:
        """Refuse a declared number of nodes before anything of that size is made."""
        if count > limits.MAX_NODES:
            raise TooLargeError(
                f"{self.name}: it declares {count:,} nodes, and the limit is "
                f"{limits.MAX_NODES:,}. Check its size line, or save a part of the network."
            )

    def check_unpacked(self, size: int) -> None:
        """Refuse content that grows out of proportion to the file."""
        limit = limits.unpacked_limit(len(self.data))
        if size > limit:
            raise TooLargeError(
                f"{self.name}: it unpacks to more than {limit / 1e6:,.0f} MB, the limit for a "
                "file of its size. If you trust it, unpack it or save it without compression."
            )


def open_source(path: FilePath) -> Source:
    """Load a file, and take what it holds out of gzip, bzip2, xz or a one-file zip."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"Expected the path of a file, not a {type(path).__name__}. "
            "For data that is already loaded, use Graph(data)."
        )
    if "://" in str(path):
        raise ReadError("Only local files are read. Download the file, and pass its path.")
    file = Path(path).expanduser()
    try:
        if file.is_dir():
            raise ReadError(f"{file} is a folder. Pass one of the files in it.")
        size = file.stat().st_size
        if size > limits.MAX_BYTES:
            raise TooLargeError(
                f"{file.name}: it is larger than the limit of {limits.MAX_BYTES / 1e9:g} GB. "
                "Save a part of the network."
            )
        require_memory(4 * size, f"Reading {file.name}", "Save a part of the network.")
        source = Source(file.name, file.suffix.lower(), file.read_bytes())
    except OSError as error:
        raise ReadError(f"Cannot open {file}: {error.strerror}. Check the path.") from error
    source = _out_of_zip(_out_of_stream(source))
    if not source.data or source.data.isspace():
        raise source.error("the file is empty. Save or download it again.")
    return source


def _out_of_stream(source: Source) -> Source:
    for magic, opener in _STREAMS.items():
        if re.match(magic, source.data):
            with source.parsing("an archive"), opener(source.stream()) as stream:
                data = _read_within_limit(source, stream)
            name = re.sub(r"\.(gz|gzip|bz2|xz)$", "", source.name.lower())
            return Source(source.name, PurePosixPath(name).suffix, data)
    return source


def _out_of_zip(source: Source) -> Source:
    if not source.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return source
    with source.parsing("a zip archive or a workbook"), zipfile.ZipFile(source.stream()) as archive:
        # zipfile never gives more than a member's declared size.
        source.check_unpacked(sum(member.file_size for member in archive.infolist()))
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
        if "xl/workbook.xml" in names:
            return Source(source.name, ".xlsx", source.data)
        if names and all(name.endswith(".npy") for name in names):
            return Source(source.name, ".npz", source.data)
        if source.suffix in (".ods", ".xlsb", ".numbers", ".gephi", ".cys"):
            return source
        if "slepwidget.json" in names:
            raise source.error("this is saved work. Open it with sw.load(path).")
        names = [name for name in names if not _ARCHIVE_LITTER.search(name)]
        if len(names) != 1:
            listed = quote_some(names, 8) or "none"
            raise source.error(
                f"a zip archive must hold one file, and this has {len(names)} ({listed}). "
                "Unpack it, and read the network's file."
            )
        with archive.open(names[0]) as stream:
            data = _read_within_limit(source, stream)
    inner = Source(source.name, PurePosixPath(names[0]).suffix.lower(), data)
    if inner.suffix in (".xlsx", ".xlsm", ".npz"):
        with source.parsing("a workbook or an array"), zipfile.ZipFile(inner.stream()) as archive:
            source.check_unpacked(sum(member.file_size for member in archive.infolist()))
    return inner


def _read_within_limit(source: Source, stream: io.BufferedIOBase | IO[bytes]) -> bytes:
    unpacked = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        unpacked.write(chunk)
        source.check_unpacked(unpacked.tell())
    return unpacked.getvalue()
