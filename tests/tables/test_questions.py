"""Where two readings fit, the error asks, and its advice leads to the right graph."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import InputError, ReadError
from tests.tables.advice import follow, lines


def ones(*pairs):
    return dict.fromkeys(pairs, 1)


PAIRS = [(a, b) for a in range(501, 505) for b in range(a + 1, 505)]
RATINGS = "userId,movieId,rating\n1,1,5\n1,2,3\n2,1,4\n"
TWO_MODE, NEIGHBORS, UNWEIGHTED = {"two_mode": True}, {"layout": "neighbors"}, {"weight": False}
SECOND_AND_THIRD = {"source": "column 2", "target": "column 3"}

# The text, the answers to its questions, and its edges.
WITH_HEADER = {
    "ratings": (
        RATINGS,
        [TWO_MODE],
        {"movie 1-user 1": 5, "movie 2-user 1": 3, "movie 1-user 2": 4},
    ),
    "one kind after all": (RATINGS, [{"two_mode": False}], {"1-2": 7}),
    "enrolments": (
        "student,course\n1,2\n2,1\n2,3\n",
        [TWO_MODE],
        ones("course 2-student 1", "course 1-student 2", "course 3-student 2"),
    ),
    "people by clubs": (
        ",Chess,Choir,Crew\nana,1,0,1\nben,1,1,0\ncy,0,0,1\ndee,1,0,0\n",
        [TWO_MODE],
        ones("Chess-ana", "Crew-ana", "Chess-ben", "Choir-ben", "Crew-cy", "Chess-dee"),
    ),
    "as many people as clubs": (
        "name,Chess,Choir\nana,1,1\nben,0,2\n",
        [TWO_MODE],
        {"Chess-ana": 1, "Choir-ana": 1, "Choir-ben": 2},
    ),
    "numbered people by clubs": (
        "id,Chess,Choir\n1,1,0\n2,1,1\n3,0,1\n",
        [TWO_MODE],
        ones("1-Chess", "2-Chess", "2-Choir", "3-Choir"),
    ),
    "counts of visits": (
        "plant,bee,fly\nsage,3,0\nmint,2,7\nrose,0,4\n",
        [TWO_MODE],
        {"bee-sage": 3, "bee-mint": 2, "fly-mint": 7, "fly-rose": 4},
    ),
    "nominations by number": (
        "id,Pick1,Pick2,Pick3\n1,2,3,4\n2,3,,\n3,5,6,\n4,,,\n5,6,7,\n6,,,\n7,1,,\n",
        [NEIGHBORS],
        ones("1-2", "1-3", "1-4", "2-3", "3-5", "3-6", "5-6", "5-7", "1-7"),
    ),
    "two nominations each": (
        "pupil,friend1,friend2\n11,12,13\n12,13,14\n13,14,15\n14,15,11\n15,11,12\n",
        [NEIGHBORS],
        ones(*(f"{a}-{b}" for a in range(11, 16) for b in range(a + 1, 16))),
    ),
    "nominations by name": (
        "No.,Name,First,Second\n1,Ann,Bob,Cy\n2,Bob,Ann,\n3,Cy,Dee,Bob\n4,Eve,,\n",
        [NEIGHBORS],
        {"Ann-Bob": 2, "Ann-Cy": 1, "Cy-Dee": 1, "Bob-Cy": 1},
    ),
    "nominations from a form": (
        "Timestamp,Name,Class,Friend 1,Friend 2,Friend 3\n2020-01-01,Ann,A,Bob,Cy,\n"
        "2020-01-02,Bob,A,Ann,Di,Cy\n2020-01-03,Cy,B,Di,,\n2020-01-03,Di,B,Ann,,\n",
        [NEIGHBORS],
        {"Ann-Bob": 2} | ones("Ann-Cy", "Bob-Di", "Bob-Cy", "Cy-Di", "Ann-Di"),
    ),
    "nominations padded with zeros": (
        "id,grade,p1,p2,p3\n1,2,2,3,0\n2,2,4,0,0\n3,1,4,5,6\n4,1,5,0,0\n5,2,1,2,0\n6,1,1,0,0\n",
        [NEIGHBORS],
        ones("1-2", "1-3", "2-4", "3-4", "3-5", "3-6", "4-5", "1-5", "2-5", "1-6"),
    ),
    **{
        f"clubs marked {yes}": (
            f"name,Chess,Choir\nana,{yes},{no}\nben,{yes},{yes}\ncy,{no},{yes}\n",
            [TWO_MODE],
            ones("Chess-ana", "Chess-ben", "Choir-ben", "Choir-cy"),
        )
        for yes, no in [("x", ""), ("Yes", "No")]
    },
    "nominations beside an id": (
        "ID,Name,Friend 1,Friend 2\n1,Ann,Bob,Cy\n2,Bob,Di,Cy\n3,Cy,Di,\n4,Di,Ann,\n",
        [NEIGHBORS],
        ones("Ann-Bob", "Ann-Cy", "Bob-Di", "Bob-Cy", "Cy-Di", "Ann-Di"),
    ),
    "likes and dislikes": (
        "Name,Like 1,Like 2,Dislike 1,Dislike 2\n"
        "Ann,Bob,Cy,Di,\nBob,Cy,,Di,Ann\nCy,Di,,Ann,\nDi,,,Bob,\n",
        [NEIGHBORS, {"target": "Like 1"}],
        ones("Ann-Bob", "Ann-Cy", "Bob-Cy", "Cy-Di"),
    ),
    "a chart of who reports to whom": (
        "employee_id,name,manager_id\n1,Ann,\n2,Bob,1\n3,Cy,1\n4,Di,2\n5,Ed,2\n",
        [
            {"source": "employee_id", "target": "manager_id"},
            {"missing_ends": "drop"},
        ],
        ones("1-2", "1-3", "2-4", "2-5"),
    ),
    "clubs beside an id and an age": (
        "ID,Student,Age,Chess,Drama\n101,Ann,12,1,0\n102,Bob,13,1,1\n103,Cy,12,0,1\n",
        [TWO_MODE],
        ones("Ann-Chess", "Bob-Chess", "Bob-Drama", "Cy-Drama"),
    ),
    **{
        f"pairs marked {yes}": (
            f"from,to,friend\na,b,{yes}\nb,c,{no}\nc,a,{yes}\n",
            [{"weight": "friend"}],
            ones("a-b", "a-c"),
        )
        for yes, no in [("TRUE", "FALSE"), ("yes", "no")]
    },
    "a name with a comma after all": (
        'from,to\nParis,France\n"Paris, France",Rome\n',
        [{"source": "from", "target": "to"}],
        ones("France-Paris", "Paris, France-Rome"),
    ),
    "shares": ("from,to,share\na,b,12%\n", [UNWEIGHTED], ones("a-b")),
    "evidence channels": (
        "node1,node2,neighborhood,coexpression,combined_score\nA,B,0,0.2,0.9\nB,C,0.05,0,0.5\n",
        [{"weight": "combined_score"}],
        {"A-B": 0.9, "B-C": 0.5},
    ),
    "a crop before the traders": (
        "crop,seller,buyer,tons\nrye,a,b,1\nrye,b,c,1\n",
        [{"source": "seller", "target": "buyer"}],
        ones("a-b", "b-c"),
    ),
    "twin names that are no nodes": (
        "person,friend,wave1,wave2\n11,12,1,2\n12,13,2,1\n13,14,1,1\n14,11,2,2\n",
        [{"source": "person", "target": "friend"}, {"weight": "wave1"}],
        {"11-12": 1, "12-13": 2, "13-14": 1, "11-14": 2},
    ),
    "negative": ("from,to,weight\na,b,-2\nb,c,1\n", [{"negative": "drop"}], {"b-c": 1}),
    "three by three": (
        "a,b,calls\n1,2,5\n2,3,6\n3,1,7\n",
        [{"layout": "edges"}],
        {"1-2": 5, "2-3": 6, "1-3": 7},
    ),
    **{
        name: (f"from,to,{name}\na,b,{value}\nb,c,{value + 1}\n", [UNWEIGHTED], ones("a-b", "b-c"))
        for name, value in [
            ("created", 5),
            ("unix_time", 5),
            ("dist_km", 5),
            ("wave", 1),
            ("travel_time", 5),
            ("sent", 1_600_000_000),
            ("when", 20240131),
        ]
    },
    "a time after all": ("from,to,talk_time\na,b,5\n", [{"weight": "talk_time"}], {"a-b": 5}),
}

WITHOUT_HEADER = {
    "contacts": (
        lines([(100 + 20 * t, a, b, "X", "Y") for t, (a, b) in enumerate(PAIRS * 2)], "\t"),
        [SECOND_AND_THIRD],
        {f"{a}-{b}": 2 for a, b in PAIRS},
    ),
    "a few numbered rows": (
        "1 10 20\n2 20 30\n3 30 10\n4 10 40\n",
        [SECOND_AND_THIRD],
        ones("10-20", "20-30", "10-30", "10-40"),
    ),
    "the kind of link in the middle": (
        "11\tbinds\t12\n12\tblocks\t13\n13\tbinds\t11\n",
        [{"source": "column 1", "target": "column 3"}],
        ones("11-12", "12-13", "11-13"),
    ),
    "padded neighbours": (
        "1,2,3\n2,4,\n3,4,5\n4,6,\n5,6,2\n6,5,\n",
        [NEIGHBORS],
        {"5-6": 2} | ones("1-2", "1-3", "2-4", "3-4", "3-5", "4-6", "2-5"),
    ),
    "ragged neighbours": (
        "a b c\nb d\nc d e f\nd e\n",
        [NEIGHBORS],
        ones("a-b", "a-c", "b-d", "c-d", "c-e", "c-f", "d-e"),
    ),
    "ratings with their times": (
        "7 1 5 881250949\n7 2 3 891717742\n8 1 4 878887116\n8 7 1 880606923\n9 7 2 886397596\n",
        [TWO_MODE, {"layout": "edges"}, {"weight": "column 3"}],
        {"L7-R1": 5, "L7-R2": 3, "L8-R1": 4, "L8-R7": 1, "L9-R7": 2},
    ),
    "a star in LGL": ("# a\nb 2\nc 3\n", [NEIGHBORS], {"a-b": 2, "a-c": 3}),
    "a comment like LGL": ("# edges\nb 2\nc 2\n", [{"comment": "#"}], ones("2-b", "2-c")),
    "years above two kinds": (
        "land,2019,2020,2021\nPeru,1,0,2\nChad,0,3,0\n",
        [{"header": True}, TWO_MODE],
        {"2019-Peru": 1, "2021-Peru": 2, "2020-Chad": 3},
    ),
}


@pytest.mark.parametrize("name", [*WITH_HEADER, *WITHOUT_HEADER])
def test_advice_for_a_file_gives_the_right_graph(save, ties, name):
    text, answers, expected = (WITH_HEADER | WITHOUT_HEADER)[name]
    path = save(text, "table.txt")
    assert ties(follow(partial(sw.read, path), *answers)) == expected


@pytest.mark.parametrize("name", WITH_HEADER)
def test_its_data_frame_gets_the_same_questions(ties, name):
    text, answers, expected = WITH_HEADER[name]
    frame = pd.read_csv(io.StringIO(text))
    assert ties(follow(partial(sw.Graph, frame), *answers)) == expected


def test_no_column_is_suggested_for_coming_first(read):
    with pytest.raises(ReadError) as caught:
        read(WITH_HEADER["evidence channels"][0])
    assert [a.arguments for a in caught.value.advice] == [{"weight": "combined_score"}, UNWEIGHTED]


def test_two_kinds_are_a_node_column(read):
    graph = read(RATINGS, two_mode=True, nodes=pd.DataFrame({"movieId": [2, 1], "year": [2, 1]}))
    assert graph.nodes["year"].dropna().to_dict() == {"movie 1": 1, "movie 2": 2}
    assert graph.nodes["side"].to_dict() == {
        "user 1": "user",
        "user 2": "user",
        "movie 1": "movie",
        "movie 2": "movie",
    }


def test_two_kinds_numbered_apart_need_no_names(read):
    random = np.random.default_rng(0)
    rows = {(random.integers(1, 31), random.integers(1, 61)) for _ in range(400)}
    graph = follow(partial(read, lines(sorted(rows))), TWO_MODE)
    assert (len(graph), graph.n_edges) == (89, len(rows))


def test_arrays_of_two_kinds_and_of_edges(ties):
    array = np.array([[1, 0, 2], [0, 3, 0], [4, 0, 0], [0, 0, 5]])
    graph = follow(partial(sw.Graph, array), TWO_MODE)
    assert ties(graph) == {"L0-R0": 1, "L0-R2": 2, "L1-R1": 3, "L2-R0": 4, "L3-R2": 5}
    pairs = np.array([[7, 8], [8, 9], [9, 5]])
    graph = follow(partial(sw.Graph, pairs), {"layout": "edges"})
    assert ties(graph) == ones("7-8", "8-9", "5-9")


def test_a_matrix_market_file_of_two_kinds(read, ties):
    text = "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 1 4\n2 3 5\n"
    graph = follow(partial(read, text, "m.mtx"), TWO_MODE)
    assert ties(graph) == {"L1-R1": 4, "L2-R3": 5}


def test_a_few_tuples_are_edges_or_ask(ties):
    assert ties(sw.Graph([(0, 1), (1, 2)])) == ones("0-1", "1-2")
    triangle = [(0, 1, 2.5), (1, 2, 1.0), (2, 0, 3.0)]
    graph = follow(partial(sw.Graph, triangle), {"layout": "edges"})
    assert ties(graph) == {"0-1": 2.5, "1-2": 1, "0-2": 3}


@pytest.mark.parametrize(
    ("order", "expected"), [("ids", {"V1-V2": 1, "MT-V2": 2}), ("rows", {"V1-V2": 1, "MT-V1": 2})]
)
def test_ids_out_of_order_beside_a_bare_matrix(read, save, ties, order, expected):
    atlas = save("id,area\n2,V2\n1,V1\n3,MT\n4,FEF\n", "atlas.csv")
    matrix = "0,1,0,0\n1,0,2,0\n0,2,0,0\n0,0,0,0\n"
    graph = follow(partial(read, matrix, nodes=atlas), {"node_order": order})
    assert ties(sw.Graph(graph.adjacency, nodes=graph.nodes["area"].tolist())) == expected


def test_two_columns_of_ids_that_disagree(read, save):
    text = "staff_id,badge_id,age\n1,2,10\n2,3,20\n3,1,30\n"
    for nodes in (save(text, "nodes.csv"), pd.read_csv(io.StringIO(text))):
        make = partial(read, "from,to\n1,2\n2,3\n", nodes=nodes)
        assert follow(make, {"key": "badge_id"}).nodes["age"].to_dict() == {1: 30, 2: 10, 3: 20}


@pytest.mark.parametrize(
    ("encodings", "answers"),
    [
        (("utf-8", "cp1252"), [{"nodes_encoding": "cp1252"}]),
        (("cp1252", "utf-8"), [{"encoding": "cp1252", "nodes_encoding": "utf-8"}]),
        (("cp1252", "cp1252"), [{"encoding": "cp1252"}]),
    ],
)
def test_an_encoding_is_only_for_the_file_that_needs_it(read, save, encodings, answers):
    edges = "from,to\nMüller,Roth\n".encode(encodings[0])
    nodes = save("name,age\nRoth,1\nMüller,2\n".encode(encodings[1]), "nodes.csv")
    graph = follow(partial(read, edges, nodes=nodes), *answers)
    assert graph.nodes["age"].to_dict() == {"Müller": 2, "Roth": 1}


@pytest.mark.parametrize("more", [False, True])
def test_edges_and_people_in_one_workbook(tmp_path, more):
    path = tmp_path / "office.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"From": ["a"], "To": ["b"]}).to_excel(book, sheet_name="Emails", index=False)
        for name in ["People", "Leavers"][: 1 + more]:
            people = pd.DataFrame({"Name": ["b", "a"], "Sheet": name})
            people.to_excel(book, sheet_name=name, index=False)
    answers = [{"sheet": "Emails"}, {"nodes_sheet": "People"}][: 1 + more]
    graph = follow(partial(sw.read, path, nodes=path), *answers)
    assert graph.nodes["Sheet"].tolist() == ["People", "People"]


def test_ranks_are_no_strengths(read):
    with pytest.raises(ReadError, match="weaker tie"):
        read("from,to,rank\na,b,1\na,c,2\nb,a,1\n")


def test_clubs_in_numbered_columns(read, ties):
    text = "Student,Club 1,Club 2\nAnn,Chess,Drama\nBob,Chess,Band\nCy,Band,\n"
    graph = follow(partial(read, text, two_mode=True), NEIGHBORS)
    assert ties(graph) == ones("Ann-Chess", "Ann-Drama", "Bob-Chess", "Band-Bob", "Band-Cy")


def test_a_column_of_places_is_not_taken_for_the_labels(read, save):
    roster = save("No.,name,seat\n1,Ann,3\n2,Bob,1\n3,Cy,2\n", "roster.csv")
    graph = follow(partial(read, "from,to\n1,2\n2,3\n", nodes=roster), {"key": "No."})
    assert graph.nodes["name"].tolist() == ["Ann", "Bob", "Cy"]
    scores = pd.DataFrame({"score": [10, 20, 30], "place": [3, 1, 2]})
    with pytest.raises(InputError, match="may be a ranking"):
        graph.with_nodes(scores)
    assert graph.with_nodes(scores.set_axis([1, 2, 3])).nodes["score"].tolist() == [10, 20, 30]


def test_row_numbers_left_by_dropna_are_not_matched_to_ids():
    points = pd.DataFrame({"v": [np.nan, 1.5, 2.2, 9.1]}).dropna()
    people = pd.DataFrame({"id": [1, 2, 3, 4], "who": list("ABCD")})
    with pytest.raises(InputError, match="index, if you give it a name"):
        sw.build.neighbors(points, k=1, nodes=people)
    for table in (people.rename_axis("row"), people[["who"]]):
        assert sw.build.neighbors(points, k=1, nodes=table).nodes["who"].tolist() == list("BCD")
