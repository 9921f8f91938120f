"""Matrices as numpy, scipy and MATLAB save them. Nothing is unpickled."""

import math
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.errors import Advice, TooLargeError
from slepwidget.graph.inputs import edges_of_array
from slepwidget.io import limits
from slepwidget.io.files import Source
from slepwidget.tables.attributes import standardized
from slepwidget.tables.cells import identifiers
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options
from slepwidget.wording import quote, quote_some

_POSITIONS = re.compile(r"coor|xy|pos|loc|centroid|cog|mni", re.IGNORECASE)
_NAMES = re.compile(r"label|name|node|region|roi", re.IGNORECASE)


def read_npy(source: Source, options: Options) -> Edges:
    return _network(source, options, {"array": _load_array(source, source.stream())})


def _load_array(source: Source, stream: Any) -> Any:
    with source.parsing("a numpy array"):
        major, _ = np.lib.format.read_magic(stream)
        headers = {1: np.lib.format.read_array_header_1_0}
        shape, _, dtype = headers.get(major, np.lib.format.read_array_header_2_0)(stream)
        if dtype.hasobject:
            raise source.error(
                "it holds pickled Python objects, which are never loaded. Save an array of "
                "numbers, or a sparse matrix with scipy.sparse.save_npz."
            )
        declared = math.prod(shape) * max(dtype.itemsize, 1)
        if declared > limits.unpacked_limit(len(source.data)):
            raise TooLargeError(
                f"{source.name}: it declares an array of {declared / 1e9:,.1f} GB, far more than "
                "it holds. Save it again."
            )
        stream.seek(0)
        return np.lib.format.read_array(stream, allow_pickle=False)


def read_npz(source: Source, options: Options) -> Edges:
    variables, pickled = {}, []
    with source.parsing("a numpy archive"), zipfile.ZipFile(source.stream()) as archive:
        for member in archive.namelist():
            with archive.open(member) as stream:
                if b"'|O'" in stream.read(128) and len(archive.namelist()) > 1:
                    pickled.append(member.removesuffix(".npy"))
                    continue
                stream.seek(0)
                variables[member.removesuffix(".npy")] = _load_array(source, stream)
        if {"format", "shape", "data"} <= set(variables):
            source.check_nodes(int(variables["shape"].max()))
            variables = {"matrix": sparse.load_npz(source.stream())}
    network = _network(source, options, variables)
    if pickled:
        network.notes.append(f"Left out the pickled {quote_some(pickled)}.")
    return network


def read_mat(source: Source, options: Options) -> Edges:
    from scipy.io import loadmat, whosmat

    if source.data.startswith((b"MATLAB 7.3", b"\x89HDF", b"# Created by Octave")):
        raise source.error(
            "this kind of MAT file (version 7.3, or Octave's text) is not read. "
            "Save it again with save(filename, '-v7')."
        )
    with source.parsing("a MATLAB file"):
        _check_compressed_variables(source)
        stream: Any = source.stream()  # SciPy's stubs allow only a path
        for _, shape, kind in whosmat(stream):
            source.check_nodes(max(shape, default=0))
            if kind not in ("sparse", "logical"):
                source.check_unpacked(math.prod(shape) * (8 if kind in ("cell", "struct") else 1))
        loaded = loadmat(stream)
        variables = dict(_fields({k: v for k, v in loaded.items() if not k.startswith("__")}))
    return _network(source, options, variables)


def _check_compressed_variables(source: Source) -> None:
    """Measure what the variables unpack to, which a MAT file does not declare."""
    order = {b"IM": "<", b"MI": ">"}.get(source.data[126:128])
    start, total = 128, 0
    while order and start + 8 <= len(source.data):
        kind, size = struct.unpack_from(order + "II", source.data, start)
        start += 8
        if kind == 15:
            inflater = zlib.decompressobj()
            for at in range(start, start + size, 1 << 14):
                total += len(
                    inflater.decompress(source.data[at : min(at + (1 << 14), start + size)])
                )
                source.check_unpacked(total)
        start += size


def _fields(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Variables with structs opened (`Problem.A`), and cell arrays of text as arrays of text."""
    for name, value in variables.items():
        if sparse.issparse(value):
            yield prefix + name, value
        elif not isinstance(value, np.ndarray):
            continue
        elif value.dtype.names and value.size == 1:
            fields = {field: value[field].item() for field in value.dtype.names}
            yield from _fields(fields, f"{prefix}{name}.")
        elif value.dtype != object:
            yield prefix + name, value
        elif all(isinstance(c, np.ndarray) and c.dtype.kind == "U" for c in value.flat):
            yield prefix + name, np.array(["".join(cell.ravel()) for cell in value.flat])
        elif value.size <= 1000:
            cells = {f"{name}{{{i}}}": cell for i, cell in enumerate(value.ravel(order="F"), 1)}
            yield from _fields(cells, prefix)


def _network(source: Source, options: Options, variables: dict[str, Any]) -> Edges:
    """The one square matrix among the variables, with the others that describe its nodes."""
    numeric = [name for name, value in variables.items() if value.dtype.kind in "biufc"]
    sizable = [name for name in numeric if math.prod(variables[name].shape) > 1]
    if options.layout == "edges":
        fitting = [name for name in sizable if {2, 3} & set(variables[name].shape)]
    else:
        fitting = [name for name in sizable if _is_square(variables[name])]
    name = options.variable
    advice = [Advice(variable=each) for each in (fitting or numeric)[:12]]
    if name is not None and name not in numeric:
        raise source.error(f"it has no matrix {quote(name)}.", "", *advice)
    if name is None and len(fitting) > 1:
        raise source.error("it holds several matrices.", "", *advice)
    if name is None and not sizable:
        raise source.error(
            "it holds no matrix of numbers (tables and graph objects are not read). "
            "Save the adjacency matrix itself."
        )
    name = name or (fitting or sorted(sizable, key=lambda n: -math.prod(variables[n].shape)))[0]
    matrix = variables.pop(name)
    if matrix.dtype.kind == "c":
        raise source.error("its values are complex. Save their absolute values or real parts.")
    if matrix.ndim > 2 and matrix.squeeze().ndim > 2:
        shape = " × ".join(f"{length:,}" for length in matrix.shape)
        raise source.error(f"{quote(name)} is {shape}. Save one matrix, such as the stack's mean.")
    source.check_nodes(max(matrix.shape))
    with source.parsing("a matrix"):
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
        network = edges_of_array(matrix if sparse.issparse(matrix) else matrix.squeeze(), options)
    if not network.numbered:
        return network
    if variables:
        network.notes.append(f"Took the variable {quote(name)} as the matrix.")
    return _with_node_variables(network, variables)


def _is_square(array: Any) -> bool:
    shape = [length for length in array.shape if length != 1]
    return len(shape) == 2 and shape[0] == shape[1]


def _with_node_variables(network: Edges, variables: dict[str, Any]) -> Edges:
    size = len(network.labels)
    columns, points = {}, {}
    for name, value in variables.items():
        if sparse.issparse(value) or value.dtype.kind not in "biufUS":
            continue
        value = value.squeeze()
        if value.shape == (size,):
            columns[name] = value.astype(str) if value.dtype.kind == "S" else value
        elif value.dtype.kind in "iuf" and value.ndim == 2 and size in value.shape:
            value = value if len(value) == size else value.T
            if value.shape[1] in (2, 3) and _POSITIONS.search(name):
                points[name] = value
            elif value.shape[1] < min(size, 11):
                columns |= {f"{name} {i}": column for i, column in enumerate(value.T, 1)}
    for name, value in list(points.items())[:1]:
        columns |= dict(zip("xyz", value.T, strict=False))
        network.notes.append(f"Took the variable {quote(name)} as the nodes' positions.")
    texts = [name for name, column in columns.items() if column.dtype.kind == "U"]
    for name in [name for name in texts if _NAMES.search(name)][:1]:
        columns["label"] = np.char.strip(columns.pop(name))
        if (names := identifiers(columns["label"].tolist())).is_unique:
            network = replace(network, labels=names, numbered=False)
    native = {name: c.astype(c.dtype.newbyteorder("=")) for name, c in columns.items()}
    return replace(network, attributes=standardized(pd.DataFrame(native, index=range(size))))
