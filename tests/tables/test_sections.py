"""What is not one table under one header is read as what it is, or named."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import InputError, ReadError
from tests.tables.advice import follow, lines

AREAS = ["hip", "amy", "ins", "tha", "put"]
COUNTS = np.array(
    [[0, 9, 0, 2, 0], [9, 0, 4, 0, 0], [0, 4, 0, 7, 1], [2, 0, 7, 0, 3], [0, 0, 1, 3, 0]]
)
ROWS = [[name, *row] for name, row in zip(AREAS, COUNTS, strict=True)]
EDGES, PEOPLE = "a,b\nb,c\nc,a\n", "a,red\nb,red\nc,blue\n"


@pytest.mark.parametrize(
    "rows",
    [
        [["Area", "Tracts", "", "", "", ""], ["name", *AREAS], *ROWS],
        [["", "deep", "deep", "cortex", "deep", "deep"], ["", *AREAS], *ROWS],
        [["name", *AREAS], *ROWS, ["Total", *COUNTS.sum(axis=0)]],
        [[*AREAS, "name"], *([*row[1:], row[0]] for row in ROWS), [*COUNTS.sum(axis=0), "Total"]],
        [
            ["data", "data", *COUNTS.sum(axis=0), ""],
            ["data", "data", *AREAS, ""],
            *([sum(row[1:]), *row, ""] for row in ROWS),
        ],
    ],
    ids=["two headers", "groups of columns", "totals", "totals, names last", "DSI Studio"],
)
@pytest.mark.parametrize("layout", [None, "matrix"])
def test_a_matrix_with_more_rows_than_its_own(read, rows, layout):
    graph = read(lines(rows, "\t"), "m.txt", layout=layout)
    assert graph.labels.tolist() == AREAS
    np.testing.assert_array_equal(graph.adjacency.toarray(), COUNTS)
    assert graph.notes


def test_headings_that_span_the_columns_of_a_list(read, ties):
    text = "Who,,Looks,\nVertex 1,Vertex 2,Colour,Shape\na,b,red,dash\nb,c,blue,dot\n"
    assert ties(read(text)) == {"a-b": 1, "b-c": 1}


@pytest.mark.parametrize("sep", ["\t", ",", " "])
def test_a_header_that_starts_like_a_comment(read, ties, sep):
    rows = [("#No", "Gene", "Effect", "Drug"), (4, "g1", "up", "d1"), (7, "g1", "up", "d2")]
    graph = read("# release 3\n" + lines(rows, sep), source="Gene", target="Drug", weight=False)
    assert ties(graph) == {"d1-g1": 1, "d2-g1": 1}
    assert "Skipped 1 comment line, from '# release 3'" in graph.summary()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"# nodes\n{PEOPLE}# edges\n{EDGES}", "line 5: '# edges' starts a new section"),
        (f"from,to\n{EDGES}[nodes]\n{PEOPLE}", r"line 5: '\[nodes\]' starts a new section"),
        (f"from,to\n{EDGES}name,team\n{PEOPLE}", "line 5: .* list nodes"),
        (f"Q1,Q2\nWho are you?,Who is your friend?\n{EDGES}", "line 2: .* second header"),
        (f"from,to\n{EDGES}\nwho,team\n{PEOPLE}", "line 6: .* list nodes"),
        ("1 Ana\n2 Ben\n3 Cem\n#\n1 2\n2 3\n", "line 1: .* list nodes"),
        ("Q1,Q2\nYour number,A friend's\n1,2\n2,3\n", "line 2: .* second header"),
        ("Q1,Q2,Q3\nYou,A friend,How close\nAna,Ben,3\nBen,Cem,1\n", "line 2: .* second header"),
    ],
)
def test_a_second_table_or_header_is_named(read, text, message):
    with pytest.raises(ReadError, match=message):
        read(text)


def test_edges_in_blocks_are_still_edges(read):
    assert read("from,to\nAna,chess\nBen,chess\n\nAna,choir\nBen,choir\n").n_edges == 4
    assert read("# day 1\n1 2\n2 3\n# day 2\n1 2\n3 4\n").n_edges == 3
    assert read(f"from,to\n{EDGES}Are we there yet?,Lee\nname,calling\n").n_edges == 5
    assert (
        follow(partial(read, "from,to\n1,2\n2,3\nin,out\n"), {"missing_ends": "names"}).n_edges == 3
    )
    text = f"from,to\n{EDGES}# links\nc,d\n"
    assert follow(partial(read, text), {"comment": "#"}).n_edges == 4


@pytest.mark.parametrize("n_rows", [1, 2])
def test_a_surveys_rows_of_questions(n_rows):
    scores = np.random.default_rng(0).integers(1, 6, (40, 3))
    questions = [["I sleep well", "I eat well", "I rest"], ["{QID1}", "{QID2}", "{QID3}"]]
    answers = pd.read_csv(io.StringIO(lines([["Q1", "Q2", "Q3"], *questions[:n_rows], *scores])))
    with pytest.raises(InputError, match=rf"second header.*\.iloc\[{n_rows}:\]"):
        sw.build.correlation(answers)
    graph = sw.build.correlation(answers.iloc[n_rows:])
    np.testing.assert_allclose(graph.adjacency.toarray() + np.eye(3), abs(np.corrcoef(scores.T)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cells.h5ad", b"\x89HDF\r\n\x1a\n\0\0\0", "anndata"),
        ("cells.dat", b"\x89HDF\r\n\x1a\n\0\0\0", "HDF5"),
        ("edges.csv", b"PAR1\x15\x04", "pandas"),
        ("edges.bin", b"\x07\x01\0\0\0\x02", "binary"),
        ("edges.csv", "\n<!DOCTYPE html>\n<html lang=en>", "web page"),
        ("road.txt", "c a road map\np sp 3 2\na 1 2 40\na 2 3 15\n", "DIMACS"),
        ("net.txt", "p edge 3 2\r\ne 1 2\r\ne 2 3\r\n", "DIMACS"),
        ("net.txt", "DL n=3\nformat = edgelist1\ndata:\n1 2\n", "UCINET"),
        ("net.txt", "digraph calls {\n a -> b\n}\n", "DOT"),
    ],
)
def test_another_programs_file_is_named(read, save, name, content, message):
    for attempt in (lambda: read(content, name), lambda: read(EDGES, nodes=save(content, name))):
        with pytest.raises(ReadError, match=message) as caught:
            attempt()
        assert not caught.value.advice
