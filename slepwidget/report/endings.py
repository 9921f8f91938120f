"""Refusing a file name that belongs to another format, or to a file that would be lost."""

import mimetypes
from contextlib import suppress
from pathlib import Path

from slepwidget.errors import InputError
from slepwidget.report.atomic import PathLike

# The formats that networks, tables and notebooks come in, where Python's own list lacks them.
_DATA_ENDINGS = (
    ".adjlist .cyjs .cys .dat .docx .dta .edge .edgelist .edges .gephi .gexf .gml .graphml .gz "
    ".h5ad .ipynb .lgl .mat .md .mtx .net .node .npy .npz .ods .parquet .pkl .ply .pptx .rds .sav "
    ".sif .slep .stl .xlsm .xlsx"
)


def require_ending(path: PathLike, kind: str, endings: tuple[str, ...], start: bytes) -> None:
    """`kind` of file goes by `endings`, and its bytes begin with `start`.

    An ending of no known format is allowed, unless it names a file of another kind.
    """
    # `replacing` explains a path of the wrong type, or one that cannot be opened.
    with suppress(TypeError, OSError):
        target = Path(path).expanduser()
        ending, way_out = target.suffix.lower(), f"End the name in {endings[0]}."
        if ending in endings:
            return
        if ending in {*mimetypes.MimeTypes().types_map[True], *_DATA_ENDINGS.split()}:
            raise InputError(f"{ending} is another format's ending, and this is {kind}. {way_out}")
        if target.is_file():
            with target.open("rb") as file:
                if file.read(len(start)) not in (start, b""):
                    raise InputError(f"{path} is not {kind}, and would be lost. {way_out}")
