"""Triangle meshes, read by trimesh. Vertices are nodes, and an edge counts once per face."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slepwidget.io.files import Source
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options

Mesh = tuple[NDArray[Any], NDArray[Any]]


def read_mesh(source: Source, options: Options) -> Edges:
    try:
        from trimesh.geometry import triangulate_quads
    except ImportError:
        raise source.error("meshes need trimesh. Install it with: pip install trimesh") from None

    kind = source.suffix[1:].upper()
    with source.parsing(f"a mesh in {kind}"):
        vertices, polygons = {"STL": _stl, "OBJ": _obj, "PLY": _ply}[kind](source, options)
        faces = np.asarray(triangulate_quads(polygons), dtype=np.int64)
    if not len(faces):
        raise source.error("it has no faces, so no edges. If it is cut off, export it again.")
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise source.error("a face names a vertex that is not there. Export the mesh again.")

    notes = ["Each side of each triangle adds 1 to the weight of its edge."]
    vertices = np.asarray(vertices, dtype=np.float64) + 0.0  # -0.0 and 0.0 are one place
    points = pd.DataFrame(vertices, columns=["x", "y", "z"])
    places = points.groupby(["x", "y", "z"], sort=False, dropna=False).ngroup().to_numpy()
    # STL, and what is converted from it, lists three corners of its own for each triangle.
    if np.bincount(faces.ravel()).max() == 1:
        faces, points = places[faces].astype(np.int64), points.drop_duplicates(ignore_index=True)
    elif repeated := len(points) - int(places.max()) - 1:
        notes.append(f"Vertices at the same place as another were kept apart: {repeated:,}.")
    rows, columns = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    return Edges(points.index, rows, columns, None, False, points, notes, numbered=True)


def _stl(source: Source, options: Options) -> Mesh:
    from trimesh.exchange import stl

    try:
        loaded = stl.load_stl_binary(source.stream())
    except stl.HeaderError:
        if not re.search(rb"endsolid[^\n]*\s*\Z", source.data[-500:], re.IGNORECASE):
            raise ValueError("it ends before its last triangle") from None
        # Only the solid's name can hold other characters, and that is not used.
        text = source.data.decode("ascii", "ignore").replace("\r", "\n")
        loaded = stl.load_stl_ascii(io.BytesIO(text.encode("ascii")))
    solids = loaded["geometry"].values() if "geometry" in loaded else [loaded]
    vertices = np.vstack([np.empty((0, 3)), *(solid["vertices"] for solid in solids)])
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def _obj(source: Source, options: Options) -> Mesh:
    """Give trimesh the bare geometry, or it cuts the surface along textures and materials."""
    from trimesh.exchange.obj import load_obj

    vertices, faces = [], []
    text = source.text(options.encoding).replace("\\\n", " ")
    for number, line in enumerate(text.split("\n"), 1):
        keyword, *cells = line.partition("#")[0].split() or [""]
        if keyword in ("v", "f") and len(cells) < 3:
            raise source.error("it has fewer than 3 values. Is the file cut off?", f"line {number}")
        if keyword == "v":
            vertices.append("v {} {} {}".format(*map(float, cells)))
        elif keyword == "f":
            corners = [int(cell.partition("/")[0]) for cell in cells]
            # A negative number counts back from the latest vertex.
            corners = [i if i >= 0 else len(vertices) + 1 + i for i in corners]
            if min(corners) < 1:
                raise source.error("vertices count from 1. Correct the face.", f"line {number}")
            faces.append("f " + " ".join(map(str, corners)))
    if not faces:
        return np.empty((0, 3)), np.empty((0, 3))
    loaded = load_obj(io.StringIO("\n".join(vertices + faces)), maintain_order=True)
    (mesh,) = loaded["geometry"].values()
    return mesh["vertices"], mesh["faces"]


def _ply(source: Source, options: Options) -> Mesh:
    from trimesh.exchange.ply import load_ply

    header, _, body = source.data.partition(b"end_header")
    stream = source.stream()
    if b"format ascii" in header:
        lines = [line for line in source.text(options.encoding).split("\n") if line.strip()]
        stream = io.BytesIO("\n".join(lines).encode("utf-8"))
        declared = sum(map(int, re.findall(rb"(?:\n|\r)element\s+\S+\s+(\d+)", header)))
        found = sum(bool(line.strip()) for line in body.splitlines())
        if found != declared:
            raise ValueError(f"it declares {declared:,} vertices and faces, and has {found:,}")
    loaded = load_ply(stream, fix_texture=False, skip_materials=True)
    faces = loaded.get("faces")
    declared_faces = re.search(rb"element\s+face\s+(\d+)", header)
    if faces is not None and declared_faces and len(faces) < int(declared_faces[1]):
        raise ValueError("a face has fewer than three corners")
    return loaded.get("vertices", np.empty((0, 3))), np.empty((0, 3)) if faces is None else faces
