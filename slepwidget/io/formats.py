"""Which reader a file goes to: by its first bytes, by its ending, or by how its text starts."""

import codecs
import re
from collections.abc import Callable

from slepwidget.io import array_files, lists, sheets
from slepwidget.io.files import InputFile
from slepwidget.io.gml import read_gml
from slepwidget.io.matrix_market import read_matrix_market
from slepwidget.io.mesh import read_mesh
from slepwidget.io.multinet import read_multinet
from slepwidget.io.node_link import read_node_link
from slepwidget.io.pajek import read_pajek
from slepwidget.io.xml_formats import read_xml
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options

Reader = Callable[[InputFile, Options], Edges]

_BY_MAGIC: dict[bytes, Reader] = {
    b"\x93NUMPY": array_files.read_npy,
    b"MATLAB 5.0": array_files.read_mat,
}
_COMMENTS = r"(?:\s*+[#%].*+)*+\s*+"  # any number of lines that start with # or %
_BY_TEXT_START: dict[str, Reader] = {
    r"\s*(<\?xml|<graphml|<gexf|<!DOCTYPE (graphml|gexf))": read_xml,
    r"\s*%*[ \t]*MatrixMarket": read_matrix_market,
    _COMMENTS + r"\*(vertices|network)\b|(.*\n){1,20}?\s*\*vertices[ \t]+\d": read_pajek,
    _COMMENTS + r"((creator|version)\s.*\s*)*graph\s*\[": read_gml,
    r'\s*(\[\s*)?\{\s*"': read_node_link,
    r"(\s*+--.*+)*+\s*#(type\s+multi\w+|actor attributes|actors|layers) *\n": read_multinet,
    _COMMENTS + r".+[ \t,;]\{('.*)?\}[ \t]*(\n|$)": lists.read_attribute_list,
}
_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys([".graphml", ".gexf", ".xml"], read_xml),
    **dict.fromkeys([".json", ".cyjs"], read_node_link),
    **dict.fromkeys([".stl", ".obj", ".ply"], read_mesh),
    **dict.fromkeys([".sif", ".adjlist"], lists.read_neighbour_lists),
    ".gml": read_gml,
    ".lgl": lists.read_lgl,
    ".mpx": read_multinet,
    ".mtx": read_matrix_market,
    ".npy": array_files.read_npy,
    ".npz": array_files.read_npz,
}
_WITH_PANDAS = "Load it with pandas, and pass that to sw.Graph."
_AS_GRAPHML = "Export it as GraphML."
_NOT_READ = {
    ".pkl .pickle .gpickle": "Pickles can run code, so they are never loaded. Save it as GraphML.",
    ".xls .xlsb .ods .numbers": "Save it as .xlsx or CSV.",
    ".rds .rdata .rda": "In R, save it with write.csv, or igraph's write_graph as GraphML.",
    ".dot .gv .gdf .dl .vna .tgf .tlp .xgmml .cx .cx2 .gephi .cys": _AS_GRAPHML,
    ".parquet .feather .arrow .sav .dta .sas7bdat": _WITH_PANDAS,
    ".h5ad .loom": "Load it with anndata, and pass that to sw.Graph.",
    ".tar .tgz .7z .rar": "Unpack it, and read the network's file.",
}
# How the files of other programs start, whatever their ending.
_NOT_TABLES = {
    rb"\x89HDF": "an HDF5 file. Load it with anndata, pandas or h5py, and pass that to sw.Graph.",
    rb"PAR1\x15|ARROW1\0|\$FL[23]@|<stata_dta>|SQLite format": f"a binary table. {_WITH_PANDAS}",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted workbook. Save it as .xlsx or CSV.",
    rb"(?i)\s*<(!doctype )?html": "a web page. Download the raw file, and not the page about it.",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with git lfs pull.",
    rb"(?:c\b.*+\s++)*+p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+\s+[acen][ \t]": (
        "in the DIMACS format. Keep only its lines of edges, without their first letter."
    ),
    rb"(?i)\s*dl[\s,]+n[rm]?\s*=": f"in UCINET's DL format. {_AS_GRAPHML}",
    rb"(?i)\s*(nodedef>|\*node data)": f"in the GDF or VNA format. {_AS_GRAPHML}",
    rb"(?i)\s*(strict\s+)?(di)?graph\b[^\n,;\[{]*\s*\{[^'}]": f"in the DOT format. {_AS_GRAPHML}",
    # Not even UTF-16 has three zero bytes in a row.
    rb"(?s)(?!\xff\xfe\0\0).{0,1000}?\0\0\0": "binary. Export it as CSV or GraphML.",
}
# The LGL format: lines of "# node", each above lines of a neighbour and perhaps a weight.
_LGL = re.compile(r"(?:# \S++[ \t]*+\n\s*+(?:[^#\s,;]++(?:[ \t]++[-+.\de]++)?[ \t]*+\n++)*+)++")
_OPENING_BYTES = 20_000


def refuse_other_formats(file: InputFile) -> None:
    """Name a file that would otherwise be taken for a table, and say what to do with it."""
    for suffixes, advice in _NOT_READ.items():
        if file.suffix in suffixes.split():
            raise file.error(f"{file.suffix} files are not read. {advice}")
    if file.suffix not in sheets.SUFFIXES and "32" not in (file.encoding or ""):
        start = file.data[:_OPENING_BYTES].removeprefix(codecs.BOM_UTF8).replace(b"\r", b"\n")
        for pattern, what in _NOT_TABLES.items():
            if re.match(pattern, start):
                raise file.error(f"it is not read, because it is {what}")


def find_reader(file: InputFile, options: Options) -> Reader | None:
    """The reader for the file's format, or None for a text table or a workbook."""
    for magic, reader in _BY_MAGIC.items():
        if file.data.startswith(magic):
            return reader
    if file.suffix in sheets.SUFFIXES:
        return None
    start = file.data[:_OPENING_BYTES]
    # Other programs than MATLAB give the name .mat to a matrix in plain text.
    if file.suffix == ".mat" and (b"\0" in start or start.startswith((b"MATLAB", b"# Created"))):
        return array_files.read_mat
    if file.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[file.suffix]
    refuse_other_formats(file)
    try:
        opening = start.decode(file.encoding or "utf-8", "ignore")
    except LookupError:
        return None  # reading the text says what is wrong
    opening = opening.removeprefix("\ufeff").replace("\r", "\n")
    for pattern, reader in _BY_TEXT_START.items():
        if re.match(pattern, opening, re.IGNORECASE):
            return reader
    is_lgl = options.comment is None and _LGL.fullmatch(opening[: opening.rfind("\n") + 1])
    # An edge list of integers below one comment, such as "# edges", also matches `_LGL`.
    is_comment = opening.count("#") == 1 and re.match(r"# \D\S*\s+\d", opening)
    return lists.read_lgl if is_lgl and not is_comment else None
