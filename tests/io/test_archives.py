import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

import slepwidget as sw
from slepwidget.errors import InputError, ReadError, TooLargeError
from slepwidget.io import expansion, files

EDGES = b"from,to\na,b\nb,c\n"


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def workbook(far_cell=None):
    book = openpyxl.Workbook()
    for row in (["from", "to"], ["a", "b"], ["b", "c"]):
        book.active.append(row)
    if far_cell:
        book.active[far_cell] = "x"
    return saved(book.save)


PATH = np.eye(3, k=1)
PACKED = {
    "e.csv.gz": gzip.compress(EDGES),
    "gzip-by-another-name.csv": gzip.compress(EDGES),
    "unpacked-by-the-browser.csv.gz": EDGES,
    "e.csv.bz2": bz2.compress(EDGES),
    "e.csv.xz": lzma.compress(EDGES),
    "e.zip": zipped({"d/e.csv": EDGES, "__MACOSX/d/._e.csv": "", "readme.html": "Cite us"}),
    "book.zip": zipped({"book.xlsx": workbook()}),
    "book.xlsx.gz": gzip.compress(workbook()),
    "array.zip": zipped({"a.npy": saved(lambda file: np.save(file, PATH))}),
    "a.mat.gz": gzip.compress(saved(lambda file: savemat(file, {"A": PATH}))),
}


@pytest.mark.parametrize("name", PACKED)
def test_packed_files(read, name):
    graph = read(PACKED[name], name)
    np.testing.assert_array_equal(graph.adjacency.toarray(), PATH + PATH.T)
    assert graph.origin.name == name


@pytest.mark.parametrize("name", ["e.csv.gz", "e.csv.bz2", "e.csv.xz", "e.zip"])
def test_a_cut_off_archive_is_refused(read, name):
    with pytest.raises(ReadError, match="cut off"):
        read(PACKED[name][:-10], name)


def test_an_archive_of_several_files_lists_them(read):
    with pytest.raises(ReadError, match=r"'edges.csv', 'nodes.csv'.*Unpack"):
        read(zipped({"edges.csv": EDGES, "nodes.csv": "a"}), "both.zip")


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("e.csv.gz", gzip.compress),
        ("e.zip", lambda data: zipped({"e.csv": data})),
        ("e.xlsx", lambda data: zipped({"xl/workbook.xml": data})),
        ("e.npz", lambda data: zipped({"a.npy": data})),
        ("e.zip", lambda data: zipped({"e.xlsx": zipped({"xl/workbook.xml": data})})),
        ("e.npz.gz", lambda data: gzip.compress(zipped({"a.npy": data}))),
        (
            "e.mat",
            lambda data: saved(
                lambda file: savemat(file, {"s": {"A": np.frombuffer(data)}}, do_compression=True)
            ),
        ),
    ],
)
def test_content_out_of_proportion_to_its_file_is_refused(read, monkeypatch, name, pack):
    monkeypatch.setattr(expansion, "ALLOWANCE", 1_000_000)
    with pytest.raises(TooLargeError, match="unpacks to 2 MB or more"):
        read(pack(bytes(2_000_000)), name)


def test_a_file_above_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(TooLargeError, match="larger than the limit"):
        read(EDGES)


def test_a_sheet_with_one_cell_far_out_is_refused(read):
    with pytest.raises(TooLargeError, match="cells"):
        read(workbook("XFD5000"), "book.xlsx")


def test_paths_that_are_no_file(tmp_path):
    with pytest.raises(ReadError, match=r"absent\.csv.*Check the path"):
        sw.read(tmp_path / "absent.csv")
    with pytest.raises(ReadError, match="folder"):
        sw.read(tmp_path)
    with pytest.raises(InputError, match=r"Graph\(data\)"):
        sw.read(PATH)


@pytest.mark.parametrize(("name", "way_out"), [("a.xls", "xlsx"), ("a.dot", "GraphML")])
def test_formats_that_are_not_read_give_a_way_out(read, name, way_out):
    with pytest.raises(ReadError, match=way_out):
        read("a -- b\nb -- c\n", name)
