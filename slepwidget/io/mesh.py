"""Triangle meshes. Vertices are nodes, and an edge counts once per face."""

import io
import re

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slepwidget.io.files import InputFile
from slepwidget.tables.edges import Edges
from slepwidget.tables.options import Options

# The vertices' coordinates, and for each face the numbers of its corners.
Mesh = tuple[ArrayLike, ArrayLike]


def read_mesh(file: InputFile, options: Options) -> Edges:
    try:
        from trimesh.geometry import triangulate_quads
    except ImportError:
        raise file.error("meshes need trimesh. Install it with: pip install trimesh") from None

    kind = file.suffix[1:].upper()
    with file.parsing(f"a mesh in {kind}"):
        coordinates, polygons = {"STL": _stl, "OBJ": _obj, "PLY": _ply}[kind](file)
        vertices = np.asarray(coordinates, dtype=np.float64) + 0.0  # -0.0 and 0.0 are one place
        faces = np.asarray(triangulate_quads(polygons), dtype=np.int64)
    if not len(faces):
        raise file.error("it has no faces, so no edges. If it is cut off, export it again.")
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise file.error("a face names a vertex that is not there. Export the mesh again.")

    notes = ["Each side of each triangle adds 1 to the weight of its edge."]
    points = pd.DataFrame(vertices, columns=["x", "y", "z"])
    places = points.groupby(["x", "y", "z"], sort=False, dropna=False).ngroup().to_numpy()
    # STL, and what is converted from it, lists three corners of its own for each triangle.
    if np.bincount(faces.ravel()).max() == 1:
        faces, points = places[faces].astype(np.int64), points.drop_duplicates(ignore_index=True)
    elif repeated := len(points) - int(places.max()) - 1:
        notes.append(f"Vertices at the same place as another were kept apart: {repeated:,}.")
    rows, columns = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    return Edges(points.index, rows, columns, None, False, points, notes, numbered=True)


def _stl(file: InputFile) -> Mesh:
    from trimesh.exchange import stl

    try:
        loaded = stl.load_stl_binary(file.stream())
    except stl.HeaderError:
        if not re.search(rb"endsolid[^\n]*\s*\Z", file.data[-500:], re.IGNORECASE):
            raise ValueError("it ends before its last triangle") from None
        # Only the solid's name can hold other characters, and that is not used.
        text = file.data.decode("ascii", "ignore").replace("\r", "\n")
        loaded = stl.load_stl_ascii(io.BytesIO(text.encode("ascii")))
    solids = loaded["geometry"].values() if "geometry" in loaded else [loaded]
    vertices = np.vstack([np.empty((0, 3)), *(solid["vertices"] for solid in solids)])
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def _obj(file: InputFile) -> Mesh:
    """Read here, because trimesh cuts the surface along its textures and materials."""
    vertices, faces = [], []
    text = file.text().replace("\\\n", " ")
    for number, line in enumerate(text.split("\n"), 1):
        keyword, *cells = line.partition("#")[0].split() or [""]
        if keyword in ("v", "f") and len(cells) < 3:
            raise file.error("it has fewer than 3 values. Is the file cut off?", at=number)
        if keyword == "v":
            vertices.append([float(cell) for cell in cells][:3])
        elif keyword == "f":
            corners = [int(cell.partition("/")[0]) for cell in cells]
            # A negative number counts back from the latest vertex.
            corners = [i - 1 if i >= 0 else len(vertices) + i for i in corners]
            if min(corners) < 0:
                raise file.error("vertices count from 1. Correct the face.", at=number)
            faces.append(corners)
    return vertices, faces


def _ply(file: InputFile) -> Mesh:
    from trimesh.exchange.ply import load_ply

    header, _, body = file.data.partition(b"end_header")
    stream = file.stream()
    if b"format ascii" in header:
        # trimesh stumbles over empty lines, and does not notice missing ones.
        lines = [line for line in file.text().split("\n") if line.strip()]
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
    return loaded.get("vertices", []), [] if faces is None else faces
