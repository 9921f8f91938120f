"""Matrices as numpy, scipy and MATLAB save them. Nothing is unpickled."""

import math
import re
import struct
import zipfile
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.arrays import batches
from slepwidget.errors import Advice
from slepwidget.graph.inputs import edges_of_array
from slepwidget.io.files import InputFile
from slepwidget.tables.attributes import standardized
from slepwidget.tables.cells import parse_labels
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote, quote_some

_POSITIONS = re.compile(r"coor|xy|pos|loc|centroid|cog|mni", re.IGNORECASE)
_NAMES = re.compile(r"label|name|node|region|roi", re.IGNORECASE)
_PICKLED = (
    "it holds pickled Python objects, which are never loaded. Save an array of numbers, or a "
    "sparse matrix with scipy.sparse.save_npz."
)
_MAT_HEADER_BYTES = 128
_MAT_COMPRESSED = 15  # the type code of a compressed variable
_CHUNK_BYTES = 1 << 14
_LARGEST_CELL_ARRAY = 1000  # a larger one is ignored, unless it holds only text
_MOST_NODE_COLUMNS = 10  # a wider variable is not taken as node columns

# A file's dense and sparse arrays, by name.
Variables = dict[str, Any]


def read_npy(file: InputFile, options: Options) -> Edges:
    with file.parsing("a numpy array"):
        array = file.expansion.read_array(file.stream(), len(file.data))
    if array is None:
        raise file.error(_PICKLED)
    return _edges_of_variables(file, options, {"array": array})


def read_npz(file: InputFile, options: Options) -> Edges:
    with file.parsing("a numpy archive"), zipfile.ZipFile(file.stream()) as archive:
        arrays = {
            member.filename.removesuffix(".npy"): file.expansion.read_array(
                archive.open(member), member.file_size
            )
            for member in archive.infolist()
        }
        variables: Variables = {name: a for name, a in arrays.items() if a is not None}
        if {"format", "shape", "data"} <= set(variables):  # as scipy.sparse.save_npz writes it
            file.check_nodes(int(variables["shape"].max()))
            variables = {"matrix": sparse.load_npz(file.stream())}
    if not variables:
        raise file.error(_PICKLED)
    network = _edges_of_variables(file, options, variables)
    if pickled := [name for name, array in arrays.items() if array is None]:
        network.notes.append(f"Left out the pickled {quote_some(pickled)}.")
    return network


def read_mat(file: InputFile, options: Options) -> Edges:
    from scipy.io import loadmat, whosmat

    if file.data.startswith((b"MATLAB 7.3", b"\x89HDF", b"# Created by Octave")):
        raise file.error(
            "this kind of MAT file (version 7.3, or Octave's text) is not read. "
            "Save it again with save(filename, '-v7')."
        )
    with file.parsing("a MATLAB file"):
        _check_compressed_variables(file)
        stream: Any = file.stream()  # SciPy's stubs allow only a path
        for _, shape, kind in whosmat(stream):
            file.check_nodes(max(shape, default=0))
            if kind not in ("sparse", "logical"):
                file.expansion.check(math.prod(shape) * (8 if kind in ("cell", "struct") else 1))
        loaded = {
            name: v
            for name, v in loadmat(stream, spmatrix=False).items()
            if not name.startswith("__")
        }
        variables = _flattened(loaded)
    return _edges_of_variables(file, options, variables)


def _check_compressed_variables(file: InputFile) -> None:
    """Measure what the variables unpack to, which a MAT file does not declare."""
    # The header ends with two letters whose order gives the byte order.
    order = {b"IM": "<", b"MI": ">"}.get(file.data[_MAT_HEADER_BYTES - 2 : _MAT_HEADER_BYTES])
    end, total = _MAT_HEADER_BYTES, 0
    while order and end + 8 <= len(file.data):
        kind, size = struct.unpack_from(order + "II", file.data, end)
        start, end = end + 8, end + 8 + size
        if kind == _MAT_COMPRESSED:
            packed, inflater = file.data[start:end], zlib.decompressobj()
            for chunk in batches(len(packed), _CHUNK_BYTES):
                total += len(inflater.decompress(packed[chunk]))
                file.expansion.check(total)


def _flattened(variables: Variables, prefix: str = "") -> Variables:
    """MATLAB's variables with structs (`Problem.A`) and cell arrays (`C{1}`) flattened."""
    flat: Variables = {}
    for name, value in variables.items():
        if sparse.issparse(value):
            flat[prefix + name] = value
        elif not isinstance(value, np.ndarray):
            continue
        elif value.dtype.names and value.size == 1:
            fields = {field: value[field].item() for field in value.dtype.names}
            flat |= _flattened(fields, f"{prefix}{name}.")
        elif value.dtype != object:
            flat[prefix + name] = value
        elif all(isinstance(cell, np.ndarray) and cell.dtype.kind == "U" for cell in value.flat):
            flat[prefix + name] = np.array(["".join(cell.ravel()) for cell in value.flat])
        elif value.size <= _LARGEST_CELL_ARRAY:
            cells = {f"{name}{{{i}}}": cell for i, cell in enumerate(value.ravel(order="F"), 1)}
            flat |= _flattened(cells, prefix)
    return flat


def _matrix_name(file: InputFile, options: Options, variables: Variables) -> str:
    """The variable that was asked for, or the only one whose shape fits, or else the largest."""
    shapes = {name: value.shape for name, value in variables.items() if value.dtype.kind in "biufc"}
    if options.layout == "edges":
        fitting = [name for name, shape in shapes.items() if {2, 3} & set(shape) and all(shape)]
    else:
        fitting = [name for name, shape in shapes.items() if _is_square(shape)]
    advice = [Advice(variable=name) for name in (fitting or list(shapes))[:12]]
    if options.variable is not None:
        if options.variable not in list(shapes):
            raise file.error(f"it has no matrix {quote(options.variable)}.", *advice)
        return options.variable
    if len(fitting) > 1:
        raise file.error("it holds several matrices.", *advice)
    sizes = {name: math.prod(shapes[name]) for name in fitting or shapes}
    if max(sizes.values(), default=0) <= 1:
        raise file.error(
            "it holds no matrix of numbers (tables and graph objects are not read). "
            "Save the adjacency matrix itself."
        )
    return max(sizes, key=sizes.__getitem__)


def _edges_of_variables(file: InputFile, options: Options, variables: Variables) -> Edges:
    """The edges in the matrix, with the other variables that describe its nodes."""
    name = _matrix_name(file, options, variables)
    matrix = variables.pop(name)
    if matrix.dtype.kind == "c":
        raise file.error("its values are complex. Save their absolute values or real parts.")
    if matrix.ndim > 2 and matrix.squeeze().ndim > 2:
        shape = " × ".join(f"{length:,}" for length in matrix.shape)
        raise file.error(f"{quote(name)} is {shape}. Save one matrix, such as the stack's mean.")
    file.check_nodes(max(matrix.shape))
    with file.parsing("a matrix"):
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
        network = edges_of_array(matrix if sparse.issparse(matrix) else matrix.squeeze(), options)
    if not network.numbered:
        return network
    if variables:
        network.notes.append(f"Took the variable {quote(name)} as the matrix.")
    return _with_node_variables(network, variables)


def _is_square(shape: tuple[int, ...]) -> bool:
    sides = [length for length in shape if length != 1]
    return len(sides) == 2 and sides[0] == sides[1] > 0


def _with_node_variables(network: Edges, variables: Variables) -> Edges:
    """Take the variables that have an entry for each node as columns, positions and labels."""
    size = len(network.labels)
    columns, positions, used = {}, {}, set()
    for name, value in variables.items():
        if sparse.issparse(value) or value.dtype.kind not in "biufUS":
            continue
        value = value.squeeze()
        if value.shape == (size,):
            columns[name] = value.astype(str) if value.dtype.kind == "S" else value
            used.add(name)
        elif value.dtype.kind in "iuf" and value.ndim == 2 and size in value.shape:
            value = value if len(value) == size else value.T
            if value.shape[1] in (2, 3) and _POSITIONS.search(name):
                positions[name] = value
            elif value.shape[1] <= min(size - 1, _MOST_NODE_COLUMNS):
                columns |= {f"{name} {i}": column for i, column in enumerate(value.T, 1)}
                used.add(name)
    if positions:
        name = next(iter(positions))
        columns |= dict(zip("xyz", positions[name].T, strict=False))
        network.notes.append(f"Took the variable {quote(name)} as the nodes' positions.")
        used.add(name)
    if left_out := [name for name in variables if name not in used]:
        network.notes.append(f"Left out the variables {quote_some(left_out, 12)}.")
    texts = [name for name, c in columns.items() if c.dtype.kind == "U" and _NAMES.search(name)]
    if texts:
        columns["label"] = np.char.strip(columns.pop(texts[0]))
        if (names := parse_labels(columns["label"].tolist())).is_unique:
            network = replace(network, labels=names, numbered=False)
    # pandas needs the byte order of this machine.
    native = {name: c.astype(c.dtype.newbyteorder("=")) for name, c in columns.items()}
    return replace(network, attributes=standardized(pd.DataFrame(native, index=range(size))))
