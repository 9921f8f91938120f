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
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO

from slepwidget.errors import (
    Advice,
    InputError,
    ReadError,
    SlepwidgetError,
    TooLargeError,
    way_out_of,
)
from slepwidget.io.expansion import Expansion
from slepwidget.memory import require_memory
from slepwidget.wording import quote, quote_some

FilePath = str | os.PathLike[str]

# These limits stop a small file from asking for a great deal of memory.
MAX_NODES = 20_000_000
MAX_BYTES = 8_000_000_000

_CHUNK_BYTES = 1 << 22
_DECOMPRESSORS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
# Members of a zip archive that come with the data and are not part of it.
_EXTRA_FILES = re.compile(r"__MACOSX/|(^|/)(\.|readme|licen[sc]e|thumbs\.db)", re.IGNORECASE)


@dataclass(frozen=True)
class InputFile:
    """The content of a file. For a.csv.gz, `name` is "a.csv.gz" and `suffix` is ".csv"."""

    name: str
    suffix: str
    data: bytes = field(repr=False)
    encoding: str | None
    expansion: Expansion

    def error(self, cause: str, *advice: Advice, at: int = 0, unit: str = "line") -> ReadError:
        """An error about this file, or about its line (or other `unit`) with the number `at`."""
        place = f", {unit} {at:,}" if at else ""
        return ReadError(f"{self.name}{place}: {cause}", *advice)

    def too_large(self, cause: str) -> TooLargeError:
        return TooLargeError(f"{self.name}: {cause}")

    def stream(self) -> io.BytesIO:
        return io.BytesIO(self.data)

    def text(self, *advice: Advice) -> str:
        """The content as text, with every line ending as a line feed.

        `advice` names the format's own encoding, for an error to suggest before the usual ones.
        """
        advice += (
            Advice("if it is Western European text from Windows", encoding="cp1252"),
            Advice("if it was saved as Unicode text", encoding="utf-16"),
        )
        refusal = f"this is not {self.encoding or 'UTF-8'} text."
        try:
            text = io.TextIOWrapper(self.stream(), encoding=self.encoding or "utf-8-sig").read()
        except LookupError:
            raise self.error(f"there is no encoding {quote(self.encoding)}.", *advice) from None
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self.error(refusal, *advice, at=line) from None
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self.error(f"it holds a NUL character, so {refusal}", *advice, at=line)
        return text.removeprefix("\ufeff")

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Turn whatever a library raises on a damaged file into an error that names the file."""
        try:
            yield
        except SlepwidgetError:
            raise
        except MemoryError as error:
            raise self.too_large("it asks for more memory than is free.") from error
        except Exception as error:
            detail = " ".join(str(error).split())[:200] or type(error).__name__
            raise self.error(
                f"it cannot be read as {kind} ({detail}). It may be cut off or damaged: "
                "save or download it again."
            ) from error

    def check_nodes(self, count: int) -> None:
        """Refuse a declared number of nodes before anything of that size is made."""
        if count > MAX_NODES:
            raise self.too_large(
                f"it declares {count:,} nodes, and the limit is {MAX_NODES:,}. "
                "Check its size line, or save a part of the network."
            )


def open_file(path: FilePath, encoding: str | None) -> InputFile:
    """Load a file, and take what it holds out of gzip, bzip2, xz or a one-file zip."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"Expected the path of a file, not a {type(path).__name__}. "
            "For data that is already loaded, use Graph(data)."
        )
    if "://" in str(path):
        raise ReadError("Only local files are read. Download the file, and pass its path.")
    path, way_out = Path(path).expanduser(), "Save a part of the network."
    try:
        if path.is_dir():
            raise ReadError(f"{path} is a folder. Pass one of the files in it.")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise TooLargeError(
                f"{path.name}: it is larger than the limit of {MAX_BYTES / 1e9:g} GB. {way_out}"
            )
        require_memory(4 * size, f"Reading {path.name}", way_out)  # the bytes, and copies as text
        data = path.read_bytes()
    except OSError as error:
        advice = way_out_of(error, "Check the path.")
        raise ReadError(f"Cannot open {path}: {error.strerror}. {advice}") from error
    file = InputFile(path.name, path.suffix.lower(), data, encoding, Expansion(path.name, size))
    file = _unzipped(_decompressed(file))
    if not file.data or file.data.isspace():
        raise file.error("the file is empty. Save or download it again.")
    return file


def _decompressed(file: InputFile) -> InputFile:
    for magic, opener in _DECOMPRESSORS.items():
        if re.match(magic, file.data):
            with file.parsing("an archive"), opener(file.stream()) as stream:
                return _unpacked(file, re.sub(r"(?i)\.(gz|gzip|bz2|xz)$", "", file.name), stream)
    return file


def _unzipped(file: InputFile) -> InputFile:
    """The one file in a zip archive. Formats that are zip archives themselves stay whole."""
    if not file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return file
    with file.parsing("a zip archive or a workbook"), zipfile.ZipFile(file.stream()) as archive:
        file.expansion.check_zip(archive)
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
        if "xl/workbook.xml" in names:
            return replace(file, suffix=".xlsx")
        if names and all(name.endswith(".npy") for name in names):
            return replace(file, suffix=".npz")
        if file.suffix in (".ods", ".xlsb", ".numbers", ".gephi", ".cys"):
            return file  # `find_reader` says how to save these
        if "slepwidget.json" in names:
            raise file.error("this is saved work. Open it with sw.load(path).")
        names = [name for name in names if not _EXTRA_FILES.search(name)]
        if len(names) != 1:
            raise file.error(
                f"a zip archive must hold one file, and this has {len(names)} "
                f"({quote_some(names, 8) or 'none'}). Unpack it, and read the network's file."
            )
        with archive.open(names[0]) as stream:
            inner = _unpacked(file, names[0], stream)
    if inner.suffix in (".xlsx", ".xlsm", ".npz"):  # an archive inside the archive
        with file.parsing("a workbook or an array"), zipfile.ZipFile(inner.stream()) as archive:
            file.expansion.check_zip(archive)
    return inner


def _unpacked(file: InputFile, name: str, stream: io.BufferedIOBase | IO[bytes]) -> InputFile:
    """The file `name` inside `file`. It is read in chunks, so as to stop at the limit."""
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK_BYTES):
        content.write(chunk)
        file.expansion.check(content.tell(), name)
    return replace(file, suffix=PurePosixPath(name).suffix.lower(), data=content.getvalue())
