"""What is searched for in blocks is found wherever a block ends."""

import pytest

import slepwidget as sw
from slepwidget.errors import ReadError
from slepwidget.tables import scan

ABOVE, BELOW = "from,to\n1,2\n2,3\n", "3,4\n4,1\n4,2\n"


@pytest.fixture(params=range(1, 8))
def read_around(request, monkeypatch, tmp_path):
    monkeypatch.setattr(scan, "_BLOCK", request.param)

    def read(lines):
        (tmp_path / "edges.csv").write_text(ABOVE + lines + BELOW, encoding="utf-8")
        return sw.read(tmp_path / "edges.csv")

    return read


def test_a_comment_and_a_padded_number(read_around):
    graph = read_around("# 中, é\n4,01\n")
    assert graph.labels.tolist() == ["1", "2", "3", "4", "01"]
    assert "Skipped 1 comment line, from '# 中, é'." in graph.notes


def test_a_section_title(read_around):
    with pytest.raises(ReadError, match="line 4: 'Edges' starts a new section"):
        read_around("Edges\n\n\n")


def test_a_list_of_nodes_below_an_empty_line(read_around):
    with pytest.raises(ReadError, match="line 5: the rows from here seem to list nodes"):
        read_around("\n1,70\n2,70\n3,80\n4,80\n\n")
