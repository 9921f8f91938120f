import struct
import sys

import numpy as np
import pytest

from slepwidget.errors import ReadError

pytest.importorskip("trimesh")

# A square cut along its diagonal, which is the side of both triangles.
POINTS = [(0, 0, 0), (1, 0, 0), (1, 1, 0.5), (0, 1, 0)]
FACES = [(0, 1, 2), (0, 2, 3)]
TIES = {"0-1": 1, "1-2": 1, "0-2": 2, "2-3": 1, "0-3": 1}


def lines(layout, rows):
    return "".join(layout.format(*row) + "\n" for row in rows)


def solid(name, faces):
    facets = "".join(
        f"facet normal 0 0 1\nouter loop\n{lines('vertex {} {} {}', [POINTS[i] for i in face])}"
        "endloop\nendfacet\n"
        for face in faces
    )
    return f"solid {name}\n{facets}endsolid {name}\n"


def ply(kind, faces):
    return (
        f"ply\nformat {kind} 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {faces}\nproperty list uchar int vertex_indices\n"
        "end_header\n"
    )


VERTICES = lines("v {} {} {}", POINTS)
PLY_POINTS = lines("{} {} {}", POINTS)
FILES = {
    "text.stl": solid("Würfel", FACES),
    "two-solids.stl": (solid("a", FACES[:1]) + solid("b", FACES[1:])).replace("\n", "\r\n"),
    "binary.stl": b"solid, says the header".ljust(80)
    + struct.pack("<I", 2)
    + b"".join(struct.pack("<12fH", 0, 0, 1, *np.take(POINTS, f, 0).flat, 0) for f in FACES),
    "plain.obj": "\ufeff" + VERTICES + "f 1 2 3\nf 1 3 4\n",
    "textured.obj": "mtllib absent.mtl\n"
    + VERTICES
    + "vt 0 0\nvt 1 1\nvn 0 0 1\nusemtl a\nf 1/1/1 2/1/1 3/1/1\nusemtl b\nf 1/2/1 3/2/1 4/2/1\n",
    "relative.obj": lines("v {} {} {}", POINTS[:3]) + "f -3 -2 -1\nv 0 1 0\nf -4 -2 -1\n",
    "quad.obj": VERTICES + "f 1 2 3 4\n",
    "text.ply": (ply("ascii", 2) + PLY_POINTS + lines("3 {} {} {}", FACES)).replace("\n", "\r\n"),
    "quad.ply": ply("ascii", 1) + PLY_POINTS + "4 0 1 2 3\n",
    "binary.ply": ply("binary_little_endian", 2).encode()
    + np.array(POINTS, "<f4").tobytes()
    + b"".join(struct.pack("<B3i", 3, *face) for face in FACES),
}


@pytest.mark.parametrize("name", FILES)
def test_an_edge_counts_once_per_face(read, ties, name):
    graph = read(FILES[name], name)
    assert ties(graph) == TIES
    np.testing.assert_array_equal(graph.nodes[["x", "y", "z"]], POINTS)


@pytest.mark.parametrize("name", ["text.stl", "binary.stl", "plain.obj", "text.ply", "binary.ply"])
@pytest.mark.parametrize("lost", [4, 20])
def test_a_cut_off_mesh_is_refused(read, name, lost):
    content = FILES[name][: -lost - 12 * (name == "text.stl")]
    with pytest.raises(ReadError, match=f"{name}.*cut off"):
        read(content, name)


def test_a_face_with_an_unknown_vertex(read):
    with pytest.raises(ReadError, match="vertex that is not there"):
        read(ply("ascii", 1) + PLY_POINTS + "3 0 1 9\n", "a.ply")


def test_without_trimesh_the_error_gives_the_install_command(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "trimesh.geometry", None)
    with pytest.raises(ReadError, match="pip install trimesh"):
        read(FILES["text.stl"], "a.stl")
