import io
import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from slepwidget.errors import ReadError, TooLargeError

A = np.array([[0, 200, 0, 2], [200, 0, 3, 0], [0, 3, 0, 5], [2, 0, 5, 0]])
POINTS = np.arange(12.0).reshape(4, 3)
NAMES = ["a", "bb", "Zürich", "d"]


def saved(write, *arguments, **keywords):
    file = io.BytesIO()
    write(file, *arguments, **keywords)
    return file.getvalue()


FILES = {
    "a.npy": saved(np.save, A.astype(np.uint8)),
    "big-endian.npy": saved(np.save, np.asfortranarray(A.astype(">f4"))),
    "stack-of-one.npy": saved(np.save, A[None]),
    "dense.npz": saved(np.savez_compressed, A, version=2),
    "csr.npz": saved(sparse.save_npz, sparse.csr_array(A)),
    "coo.npz": saved(sparse.save_npz, sparse.coo_matrix(np.triu(A))),
    "dense.mat": saved(savemat, {"A": A, "n": 4, "about": "text"}),
    "version-4.mat": saved(savemat, {"A": A.astype(float)}, format="4"),
    "sparse.mat": saved(savemat, {"A": sparse.csc_array(A.astype(float))}, do_compression=True),
    "struct.mat": saved(savemat, {"Problem": {"A": sparse.csc_array(A * 1.0), "id": 7}}),
    "text.mat": saved(np.savetxt, A),
}


@pytest.mark.parametrize("name", FILES)
def test_every_container_gives_the_matrix(read, name):
    np.testing.assert_array_equal(read(FILES[name], name).adjacency.toarray(), A)


@pytest.mark.parametrize("name", FILES)
def test_a_cut_off_file_is_refused(read, name):
    with pytest.raises(ReadError, match=f"{name}.*cut off"):
        read(FILES[name][:-30] if name != "a.npy" else FILES[name][:-3], name)


@pytest.mark.parametrize("names", [np.array(NAMES, dtype=object), np.array(NAMES)])
def test_other_variables_describe_the_nodes(read, names):
    variables = {"W": A, "Coord": POINTS.T, "labels": names, "Ci": [[1], [1], [2], [2]]}
    nodes = read(saved(savemat, variables), "brain.mat").nodes
    assert nodes.index.tolist() == NAMES
    assert nodes.loc["Zürich", ["Ci", "x", "y", "z"]].tolist() == [2, 6, 7, 8]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("two.mat", saved(savemat, {"sc": A, "fc": 2 * A})),
        ("two.npz", saved(np.savez, sc=A, fc=2 * A)),
    ],
)
def test_several_matrices_need_a_choice(read, name, content):
    with pytest.raises(ReadError, match='variable="sc", or variable="fc"'):
        read(content, name)
    assert read(content, name, variable="fc").adjacency.max() == 400
    with pytest.raises(ReadError, match="no matrix 'x'"):
        read(content, name, variable="x")


def test_an_array_of_edges(read, ties):
    content = saved(np.save, np.array([[1, 2, 2, 5], [2, 3, 4, 1]]))
    with pytest.raises(ReadError, match=r'2 × 4.*layout="edges"'):
        read(content, "edges.npy")
    assert set(ties(read(content, "edges.npy", layout="edges"))) == {"1-2", "2-3", "2-4", "1-5"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.npy", saved(np.save, np.ones((3, 4, 4))), "3 × 4 × 4"),
        ("a.npy", saved(np.save, A * 1j), "complex"),
        ("a.npy", saved(np.save, np.array([{}], dtype=object)), "pickled"),
        ("a.npz", saved(np.savez, np.array([{}], dtype=object)), "pickled"),
        ("a.npy", pickle.dumps(A), "cannot be read"),
        ("a.gpickle", pickle.dumps(A), "never loaded"),
        ("a.mat", b"MATLAB 7.3 MAT-file" + bytes(200), "-v7"),
        ("a.mat", saved(savemat, {"about": "text"}), "no matrix"),
        (
            "a.npz",
            saved(np.savez, format="csr", shape=[2, 2], data=[1], indices=[9], indptr=[0, 1, 1]),
            "damaged",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arrays(read, name, content, message):
    with pytest.raises(ReadError, match=f"^{name}.*{message}"):
        read(content, name)


def test_a_pickled_variable_is_left_out(read):
    graph = read(saved(np.savez, A=A, names=np.array(NAMES, dtype=object)), "a.npz")
    assert graph.n_edges == 4
    assert "pickled 'names'" in " ".join(graph.notes)


def test_declared_sizes_are_refused(read):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    with pytest.raises(TooLargeError, match=r"8,000\.0 GB"):
        read(saved(np.lib.format.write_array_header_1_0, header), "a.npy")
    huge = sparse.coo_array(([1.0], ([0], [1])), shape=(10**9, 10**9))
    with pytest.raises(TooLargeError, match="1,000,000,000 nodes"):
        read(saved(sparse.save_npz, huge), "a.npz")
