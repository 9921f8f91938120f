import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import InputError, ReadError

A = np.array(
    [[0, 1.5, 0, 2, 4], [1.5, 0, 3, 0, 0], [0, 3, 0, 5, 0], [2, 0, 5, 0, 6], [4, 0, 0, 6, 0]]
)
NAMES = ["Ann", "Bob B", "NA", "Dee", "2b"]
FRAME = pd.DataFrame(A, NAMES, NAMES)
NUMBERS = [1, 2, 3, 4, 5]
BARE = [0, 1, 2, 3, 4]
LOWER = np.tri(5, dtype=bool)


def text(rows, sep=","):
    return "".join(sep.join(map(str, row)) + "\n" for row in rows)


def bare(frame, **options):
    return pd.DataFrame(frame).to_csv(header=False, index=False, **options)


def named(rows, names=NAMES):
    return [[f'"{name}"', *row] for name, row in zip(names, rows, strict=True)]


QUOTED = [f'"{name}"' for name in NAMES]
SPELLINGS = {
    "bare": (text(A), BARE),
    "matlab": (text([[f"{x:16.7e}" for x in row] for row in A], ""), BARE),
    "decimal commas": (bare(A, sep=";", decimal=","), BARE),
    "trailing separators": (text(A).replace("\n", ",\n"), BARE),
    "title and comment": ("# 5 nodes\nFriendships,,,,\n\n" + text(A), BARE),
    "count above": ("5\n" + text(A, " "), BARE),
    "empty diagonal": (bare(FRAME.mask(np.eye(5) > 0)), BARE),
    "infinite diagonal": (bare(FRAME.mask(np.eye(5) > 0, np.inf)), BARE),
    "dashes on the diagonal": (FRAME.mask(np.eye(5) > 0).to_csv(na_rep="—"), NAMES),
    "empty for zero": (FRAME.where(FRAME > 0).to_csv(), NAMES),
    "both names": (FRAME.to_csv(), NAMES),
    "named corner": (FRAME.to_csv(index_label="from/to"), NAMES),
    "gephi": (FRAME.to_csv(sep=";"), NAMES),
    "column names": (FRAME.to_csv(index=False), NAMES),
    "row names": (FRAME.to_csv(header=False), NAMES),
    "columns in another order": (FRAME.iloc[:, ::-1].to_csv(), NAMES),
    "row numbers": (FRAME.reset_index(drop=True).to_csv(), NAMES),
    "column numbers": (pd.DataFrame(A, NAMES).to_csv(), NAMES),
    "pandas": (pd.DataFrame(A).to_csv(), BARE),
    "pandas, no index": (pd.DataFrame(A).to_csv(index=False), BARE),
    "numbered": (pd.DataFrame(A, NUMBERS, NUMBERS).to_csv(), NUMBERS),
    "numbered with a corner": (pd.DataFrame(A, NUMBERS, NUMBERS).to_csv(index_label="id"), NUMBERS),
    "write.table": (text([QUOTED, *named(A)], " "), NAMES),
    "write.table, numbered": (text([NUMBERS, *named(A, NUMBERS)], " "), NUMBERS),
    "write.csv": (text([['""', *(f'"V{i}"' for i in NUMBERS)], *named(A, NUMBERS)]), NUMBERS),
    "r's column names": (text([["", "Ann", "Bob.B", "NA", "Dee", "X2b"], *named(A)]), NAMES),
    "upper, zeros": (text(np.triu(A)), BARE),
    "upper, empty": (bare(FRAME.where(LOWER.T)), BARE),
    "lower, empty": (bare(FRAME.where(LOWER)), BARE),
    "lower, NA": (bare(FRAME.where(~LOWER.T), na_rep="NA"), BARE),
    "strictly upper": (bare(FRAME.where(~LOWER)), BARE),
    "strictly lower": (bare(FRAME.where(~LOWER.T)), BARE),
    "strictly upper, named": (FRAME.where(~LOWER).to_csv(), NAMES),
    "strictly lower, named": (FRAME.where(~LOWER.T).to_csv(), NAMES),
    "strictly upper, column names": (FRAME.where(~LOWER).to_csv(index=False), NAMES),
    "strictly lower, column names": (FRAME.where(~LOWER.T).to_csv(index=False), NAMES),
    "lower, short rows": (text([row[: i + 1] for i, row in enumerate(A)], " "), BARE),
    "upper, short rows": (text([row[i:] for i, row in enumerate(A)], " "), BARE),
    "lower, short named rows": (text(named([row[: i + 1] for i, row in enumerate(A)])), NAMES),
    "strictly lower, short named rows": (text(named([row[:i] for i, row in enumerate(A)])), NAMES),
    "strictly upper, short rows": (text([QUOTED, *(A[i, i + 1 :] for i in range(4))]), NAMES),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_matrix(read, spelling):
    content, labels = SPELLINGS[spelling]
    graph = read(content)
    np.testing.assert_array_equal(graph.adjacency.toarray(), A)
    assert graph.nodes.index.tolist() == labels


@pytest.mark.parametrize("keep", ["all", "lower", "upper", "short rows", "strictly lower"])
@pytest.mark.parametrize("labelled", [False, True])
def test_matrices_longer_than_the_sampled_rows(read, keep, labelled):
    upper = np.triu(np.random.default_rng(0).integers(0, 9, (70, 70)), 1)
    names = [f"r{i}" for i in range(70)]
    lower = np.tri(70, k=-1 if keep == "strictly lower" else 0, dtype=bool)
    mask = {"all": lower | True, "upper": lower.T}.get(keep, lower)
    content = pd.DataFrame(upper + upper.T, names, names).where(mask)
    content = content.to_csv(header=labelled, index=labelled)
    if keep == "short rows":
        content = "\n".join(line.rstrip(",") for line in content.splitlines())
    np.testing.assert_array_equal(read(content).adjacency.toarray(), upper + upper.T)


@pytest.mark.parametrize(
    "names", [["a", "b"], ["A", "B", "C"], ["node1", "node2"], ["u", "v", "w"], [1, 2, 3], [9, 4]]
)
def test_small_labelled_matrices(read, names):
    size = len(names)
    graph = read(pd.DataFrame(np.triu(np.ones((size, size)), 1), names, names).to_csv())
    assert (graph.nodes.index.tolist(), graph.n_edges) == (names, size * (size - 1) // 2)


def test_logical_values(read):
    graph = read(bare(A > 0).upper())
    np.testing.assert_array_equal(graph.adjacency.toarray(), A > 0)


def test_a_small_block_of_numbers_needs_a_choice(read, ties):
    block = "0,1,2\n1,0,3\n2,3,0\n"
    with pytest.raises(ReadError, match=r'3 × 3.*layout="edges".*layout="matrix"'):
        read(block)
    assert ties(read(block, layout="matrix")) == {"0-1": 1, "0-2": 2, "1-2": 3}
    assert ties(read(block, layout="edges")) == {"0-1": 5}
    assert ties(read("A,B,C\n" + block)) == {"A-B": 1, "A-C": 2, "B-C": 3}
    assert ties(read("from,to,n\n" + block)) == {"0-1": 5}


def test_node_numbers_with_a_zero_in_the_corner_need_a_choice(read):
    content = text([[0, *NUMBERS], *([i, *row] for i, row in zip(NUMBERS, A, strict=True))])
    with pytest.raises(ReadError, match="header=True"):
        read(content)
    np.testing.assert_array_equal(read(content, header=True).adjacency.toarray(), A)
    assert len(read(content, header=False)) == 6


def test_weights_can_be_ignored_and_not_named(read):
    np.testing.assert_array_equal(read(text(A), weight=False).adjacency.toarray(), A > 0)
    with pytest.raises(ReadError, match="no column 'w'"):
        read(text(A), weight="w", layout="matrix")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text(A[:4]), "4 rows and 5 columns"),
        (text(A[:, :4]), "5 rows and 4 columns"),
        (FRAME.iloc[:4].to_csv(), "4 rows and 5 columns"),
        (FRAME.iloc[:4].to_csv(index_label="name"), "4 rows and 5 columns"),
        (FRAME.iloc[:, :3].to_csv(), "5 rows and 3 columns"),
        (FRAME.iloc[:3, :2].to_csv(index_label="name"), "3 rows and 2 columns"),
        (text(A)[:-9], "line 5: it has 3 of the table's 5"),
        (text(A).replace("3.0", "x", 1), "line 2, column 3: 'x' is not a number"),
        (text(A).replace("1.5", "x", 1), "line 1, column 2: 'x' is not a number"),
        (FRAME.rename(index={"Dee": "Di"}).to_csv(), "line 5: .* row 'Di' .* column 'Dee'"),
        (pd.DataFrame(A[:3, :3], list("abc"), list("xyz")).to_csv(), "names differ"),
        (pd.DataFrame(A, NUMBERS, BARE).to_csv(), "names differ"),
        (FRAME.to_csv().replace("Dee", "Ann"), "repeats 1 label: 'Ann'"),
        (text(np.zeros((4, 4))), "no edges"),
        (text([row[:i] for i, row in enumerate(A) if i]), "4 nodes with their diagonal, or 5"),
    ],
)
def test_bad_matrices(read, content, message):
    with pytest.raises(ReadError, match=rf"^network\.csv.*{message}"):
        read(content)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


EDGES = [["From", "To", "Count"], ["007", 7, 1.5], [7, "NA", "2"]]


@pytest.mark.parametrize(
    "rows",
    [
        A.tolist(),
        [["Friendships"], [], [None, None, *NAMES]]
        + [[None, name, *row] for name, row in zip(NAMES, A.tolist(), strict=True)],
        np.where(LOWER, None, A).tolist(),
        np.where(LOWER.T, None, A).tolist(),
        np.where(LOWER, A, None).tolist(),
    ],
)
def test_matrices_in_a_workbook(read, rows):
    graph = read(workbook(matrix=rows), "book.xlsx")
    np.testing.assert_array_equal(graph.adjacency.toarray(), A)


def test_sheets(read, ties):
    expected = {"007-7": 1.5, "7-NA": 2}
    assert ties(read(workbook(May=[["Calls"], [], *EDGES, []]), "book.xlsx")) == expected
    book = workbook(May=EDGES, June=EDGES[:2])
    with pytest.raises(ReadError, match='sheet="May", or sheet="June"'):
        read(book, "book.xlsx")
    assert ties(read(book, "book.xlsx", sheet="May")) == expected
    with pytest.raises(ReadError, match="no sheet 'July'"):
        read(book, "book.xlsx", sheet="July")
    graph = read(workbook(Nodes=[["id", "age"], ["NA", 30], [7, 40]], Edges=EDGES), "book.xlsx")
    assert graph.nodes["age"].dropna().to_dict() == {"7": 40, "NA": 30}


def test_a_repeated_row_in_a_sheet_of_nodes(read):
    people = [["Vertex", "Size"], ["NA", 3], [7, 4], [7, 4]]
    assert read(workbook(Edges=EDGES, Vertices=people), "book.xlsx").nodes.loc["7", "Size"] == 4
    book = workbook(Edges=EDGES, Vertices=[*people, [7, 5]])
    with pytest.raises(ReadError, match=r"comes twice.*nodes_sheet=False"):
        read(book, "book.xlsx")
    assert "Left out the sheets 'Vertices'" in read(book, "book.xlsx", nodes_sheet=False).summary()


def test_errors_in_a_workbook_give_the_row(read):
    with pytest.raises(ReadError, match=r"book\.xlsx, row 5, column 3: 'many'"):
        read(workbook(May=[*EDGES, [], ["a", "b", "many"]]), "book.xlsx")
    with pytest.raises(ReadError, match="cut off"):
        read(workbook(May=EDGES)[:-300], "book.xlsx")


@pytest.mark.parametrize("names", ["index", "header"])
def test_unordered_node_numbers_on_one_side(read, names):
    labels = [907, 12, 455, 31, 8]
    matrix = np.abs(np.subtract.outer(range(5), range(5)))
    text = pd.DataFrame(matrix, labels, labels).to_csv(
        **{"index": False, "header": False, names: True}
    )
    graph = read(text)
    assert graph.nodes.index.tolist() == labels
    np.testing.assert_array_equal(graph.adjacency.toarray(), matrix)


@pytest.mark.parametrize("sides", ["row", "column", "row and column"])
def test_totals_are_no_node(read, ties, sides):
    table = FRAME.assign(Total=FRAME.sum(axis=1)) if "column" in sides else FRAME.copy()
    if "row" in sides:
        table.loc["Total"] = table.sum()
    graph = read(table.to_csv())
    assert ties(graph) == ties(read(FRAME.to_csv()))
    assert "totals" in graph.summary()


def test_one_gap_takes_its_mirror_cell_and_doubles_nothing(read):
    gappy = A.copy()
    gappy[0, 1] = np.nan
    cells = [(i, j, gappy[i, j]) for i, j in zip(*A.nonzero(), strict=True)]
    for graph in (sw.Graph(gappy), read(bare(gappy)), sw.Graph(cells)):
        order = graph.labels.argsort()
        np.testing.assert_array_equal(graph.adjacency.toarray()[order][:, order], A)


def test_gaps_that_stand_for_zeros_are_zeros():
    directed = np.array([[0, 1, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]], dtype=float)
    gappy = np.where(directed, directed, np.nan)
    np.testing.assert_array_equal(sw.Graph(gappy).adjacency.toarray(), directed + directed.T)


def test_a_header_in_capitals_and_significance_stars(read):
    starred = FRAME.astype(str).replace({"1.5": "1.5**", "3.0": "3.0*"}).rename(columns=str.upper)
    for graph in (read(starred.to_csv()), sw.Graph(starred)):
        np.testing.assert_array_equal(graph.adjacency.toarray(), A)
        assert graph.labels.tolist() == NAMES


def test_names_in_the_last_column(read):
    graph = read(FRAME.assign(name=NAMES).to_csv(index=False).replace("NA", "Na"))
    np.testing.assert_array_equal(graph.adjacency.toarray(), A)


def test_a_first_row_that_pandas_took_for_a_header_is_refused():
    with pytest.raises(InputError, match=r"first row.*header=None"):
        sw.Graph(pd.read_csv(io.StringIO(text(A))))


@pytest.mark.parametrize(
    "text",
    [
        "No.,Name,1,2,3\n1,Ann,0,1,2\n2,Bob,1,0,3\n3,Cy,2,3,0\n",
        "Name,Gender,Ann,Bob,Cy\nAnn,f,0,1,2\nBob,m,1,0,3\nCy,m,2,3,0\n",
    ],
)
def test_a_column_that_describes_the_rows_is_left_out(read, text):
    for graph in (read(text, header=True), sw.Graph(pd.read_csv(io.StringIO(text)))):
        assert graph.adjacency.toarray().tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]
        assert "Left out the columns" in graph.summary()
