import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import InputError, ReadError
from slepwidget.io import read_nodes

EDGES = "from,to\nNA,007\n007,New York\n"
AGES = {"NA": 30.5, "007": 41, "New York": 52}
CLEAN = "id,age\nNew York,52\nNA,30.5\n007,41\n"
MATRIX = "0,1,0,0\n1,0,2,0\n0,2,0,3\n0,0,3,0\n"

SPELLINGS = {
    "clean": CLEAN,
    "another heading": CLEAN.replace("id", "city"),
    "key second": "age,city\n52,New York\n30.5,NA\n41,007\n",
    "excel": "\ufeffCities;\r\n;\r\n" + CLEAN.replace(",", " ; ").replace(".", ","),
    "comments": "# ages\n" + CLEAN + "\n# end\n",
    "write.csv": '"","name","age"\n"1","New York",52\n"2","NA",30.5\n"3","007",41\n',
    "write.table": '"age"\n"New York" 52\n"NA" 30.5\n"007" 41\n',
    "row names": CLEAN.removeprefix("id"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_joins_by_label(read, save, spelling):
    graph = read(EDGES, nodes=save(SPELLINGS[spelling], "nodes.txt"))
    assert graph.nodes["age"].to_dict() == AGES


def test_a_data_frame_joins_by_label(read):
    graph = read(EDGES, nodes=pd.DataFrame({"age": AGES}).iloc[::-1])
    assert graph.nodes["age"].to_dict() == AGES


def test_without_a_header(read, save):
    graph = read("1 2\n2 3\n3 1\n", nodes=save("3 red\n1 blue\n2 red\n", "nodes.txt"))
    assert graph.nodes["column 2"].to_dict() == {1: "blue", 2: "red", 3: "red"}


def test_extra_and_missing_rows_are_noted(read, save):
    graph = read(EDGES, nodes=save("id,age\nOslo,1\n007,2\n", "nodes.csv"))
    assert graph.nodes["age"].dropna().to_dict() == {"007": 2}
    assert "2 nodes" in " ".join(graph.notes)
    assert "1 row" in " ".join(graph.notes)


def test_row_numbers_do_not_pass_for_numbered_nodes(read, save):
    table = save('"","person","age"\n"1",3,30\n"2",1,10\n"3",2,20\n', "nodes.csv")
    assert read("from,to\n1,2\n2,3\n", nodes=table).nodes["age"].to_dict() == {1: 10, 2: 20, 3: 30}


def test_row_names_are_labels_when_they_are_the_nodes(read, save):
    table = save(",age,group\n0,30,1\n1,10,2\n2,20,1\n", "nodes.csv")
    assert read("from,to\n2,1\n1,0\n", nodes=table).nodes["age"].to_dict() == {0: 30, 1: 10, 2: 20}


def test_positions_and_display_names_get_standard_names(save):
    nodes = read_nodes(save("Id,Label,timeset,Lat,Lng,zip,ok\n1,Oslo,,59.9,10.7,0150,TRUE\n"))
    assert nodes.loc[1].to_dict() == {
        "label": "Oslo",
        "latitude": 59.9,
        "longitude": 10.7,
        "zip": "0150",
        "ok": True,
    }


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        ("V1\nV2\nMT\nFEF\n", ["V1", "V2", "MT", "FEF"]),
        ("area\nV1\nV2\nMT\nFEF\n", ["V1", "V2", "MT", "FEF"]),
        ("Left V1\nRight V1\nLeft MT\nRight MT\n", ["Left V1", "Right V1", "Left MT", "Right MT"]),
        ("1 V1\n2 V2\n3 MT\n4 FEF\n", [1, 2, 3, 4]),
        ("lobe\nback\nback\nside\nfront\n", [0, 1, 2, 3]),
    ],
)
def test_a_bare_matrix_takes_its_labels_from_the_table(read, save, table, labels):
    assert read(MATRIX, nodes=save(table, "nodes.txt")).nodes.index.tolist() == labels


@pytest.mark.parametrize("header", ["", "X,Y,Z\n"])
def test_a_table_of_coordinates(read, save, header):
    table = save(header + "1.5,2,3\n2.5,4,5\n3.5,6,7\n4.5,8,9\n", "nodes.csv")
    assert read(MATRIX, nodes=table).nodes.loc[1].to_dict() == {"x": 2.5, "y": 4, "z": 5}


def test_an_atlas_numbered_from_one_names_a_matrix_numbered_from_zero(read, save):
    atlas = save("id,area\n1,V1\n2,V2\n3,MT\n4,FEF\n", "nodes.csv")
    graph = read("0,1,2,3\n" + MATRIX, nodes=atlas)
    assert graph.nodes["area"].tolist() == ["V1", "V2", "MT", "FEF"]


@pytest.mark.parametrize("table", ["id,age\n2,20\n1,10\n", "who,age\nBob,20\nAnn,10\n"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.net", '*Vertices 2\n1 "Ann"\n2 "Bob"\n*Edges\n1 2\n'),
        (
            "g.json",
            '{"nodes": [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bob"}], "links": [[1, 2]]}',
        ),
    ],
)
def test_a_table_may_use_a_files_numbers_or_its_names(read, save, name, content, table):
    assert read(content, name, nodes=save(table, "nodes.csv")).nodes["age"].tolist() == [10, 20]


@pytest.mark.parametrize(
    ("network", "table", "message"),
    [
        (EDGES, CLEAN + "007,1\n", r"nodes\.csv, line 5: '007' comes twice"),
        (EDGES, CLEAN + "Oslo,1,2\n", r"nodes\.csv, line 5: it has 3 cells"),
        (EDGES, "id,age\nx,1\ny,2\n", "does not match"),
        (MATRIX, CLEAN, "4 rows.*It has 3"),
        (EDGES, "", r"nodes\.csv: the file is empty"),
    ],
)
def test_bad_tables(read, save, network, table, message):
    with pytest.raises(ReadError, match=message):
        read(network, nodes=save(table, "nodes.csv"))


def test_the_key_can_be_named(save):
    path = save("age,city\n52,Oslo\n41,Rome\n")
    assert read_nodes(path, key="city")["age"].to_dict() == {"Oslo": 52, "Rome": 41}
    with pytest.raises(ReadError, match=r"no column 'town'.*'age', 'city'"):
        read_nodes(path, key="town")


def test_an_atlas_gives_names_and_positions(read, save):
    atlas = save("ROI Label,ROI Name,R,A,S\n1,V1,-26,-34,-18\n2,V2,2,3,1\n", "atlas.csv")
    nodes = read("0 1\n1 0\n", nodes=atlas, layout="matrix").nodes
    assert nodes.loc[1].to_dict() == {"label": "V1", "x": -26, "y": -34, "z": -18}


@pytest.mark.parametrize("column", ["name", "Name", "patient_name", "Full name", "surname"])
def test_peoples_names_in_a_node_table_stay_out_of_a_page(read, save, tmp_path, column):
    table = save(f"id,{column}\n1,SECRET a\n2,SECRET b\n3,SECRET c\n", "nodes.csv")
    graph = read("from,to\n1,2\n2,3\n", nodes=table)
    sw.explore(graph).to_html(tmp_path / "page.html")
    assert graph.nodes[column].tolist() == ["SECRET a", "SECRET b", "SECRET c"]
    assert "SECRET" not in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_matrix_takes_labels_in_the_order_given(ties):
    karate = nx.Graph(list(nx.karate_club_graph().edges))
    graph = sw.Graph(nx.to_numpy_array(karate), nodes=list(karate))
    assert list(karate) != sorted(karate)
    assert ties(graph) == ties(sw.Graph(karate))
    assert ties(sw.Graph(graph.adjacency.copy(), nodes=graph.nodes)) == ties(graph)


def test_a_numbered_matrix_is_joined_by_its_numbers():
    matrix = nx.to_pandas_adjacency(nx.path_graph(4))
    for table in (
        pd.DataFrame({"age": [3, 2, 1, 0]}, [3, 2, 1, 0]),
        pd.DataFrame({"user_id": [3, 2, 1, 0], "age": [3, 2, 1, 0]}),
    ):
        graph = sw.Graph(matrix, nodes=table)
        assert graph.nodes["age"].to_dict() == {0: 0, 1: 1, 2: 2, 3: 3}
        assert graph.degrees.tolist() == [1, 2, 2, 1]


@pytest.mark.parametrize(
    ("labels", "key", "ids"),
    [
        (range(1, 6), "person_id", range(1, 9)),
        (range(5), "user_id", [3, 0, 4, 1, 2]),
        (range(5), "who", [3, 0, 4, 1, 2]),
    ],
)
def test_pandas_row_numbers_give_way_to_a_column(labels, key, ids):
    table = pd.DataFrame({key: ids, "age": [10 * i + 0.5 for i in ids]})
    graph = sw.Graph(nx.path_graph(labels), nodes=table)
    assert graph.nodes["age"].to_dict() == {label: 10 * label + 0.5 for label in labels}
    assert f"Joined the node table by its column '{key}'." in graph.notes


@pytest.mark.parametrize("counter", ["No.", "Row", "Rank", "", "X", "id"])
@pytest.mark.parametrize("as_file", [False, True])
def test_the_column_named_like_the_ends_wins(read, save, counter, as_file):
    pupils = np.random.default_rng(0).permutation(30) + 1
    edges = "Pupil ID,Friend ID\n" + "".join(f"{i},{i % 30 + 1}\n" for i in range(1, 31))
    text = f"{counter},Pupil ID,Class\n"
    text += "".join(f"{row},{pupil},{'AB'[pupil % 2]}\n" for row, pupil in enumerate(pupils, 1))
    graph = read(edges, nodes=save(text, "n.csv") if as_file else pd.read_csv(io.StringIO(text)))
    assert graph.nodes["Class"].to_dict() == {pupil: "AB"[pupil % 2] for pupil in range(1, 31)}
    assert "column 'Pupil ID'" in graph.summary()


def test_the_labels_may_be_in_the_last_column(read, save):
    table = save("Name,Department,Employee ID\nAnn,Sales,1002\nBob,Post,1001\n", "nodes.csv")
    graph = read("from,to\n1001,1002\n", nodes=table)
    assert graph.nodes["Name"].to_dict() == {1001: "Bob", 1002: "Ann"}


def test_a_filtered_tables_row_numbers_are_not_taken_for_labels():
    graph = sw.datasets.depression()
    table = pd.DataFrame({"id": range(1, 33), "group": np.repeat([1, 2, 3, 4], 8)})
    some = table[table.id > 1]
    for use in (graph.subgraph, lambda values: graph.with_nodes({"color": values})):
        for values in (some.group == 2, (some.group == 2) & (some.id > 0), table.group == 2):
            with pytest.raises(InputError, match=r"numbered from 0|row numbers.*set_index"):
                use(values)
    own = graph.nodes[graph.nodes["group"] != 4]
    for mask in (some.set_index("id").group == 2, own.group == 2, pd.Series(True, range(9, 17))):
        assert graph.subgraph(mask).labels.tolist() == list(range(9, 17))
    assert graph.with_nodes(some).nodes["group"][9:17].dropna().tolist() == [2] * 7 + [3]


def test_dates_thousands_and_totals(read, save):
    table = save(
        'name,joined,born,left,pay\na,2021-03-04,31/12/1990,01/02/2024,"41,000"\n'
        'b,2020-01-31,01/02/1985,03/04/2024,"9,500"\nTotal,,,,"50,500"\n',
        "nodes.csv",
    )
    for text, options in [("from,to\na,b\n", {}), ("0,1\n1,0\n", {"layout": "matrix"})]:
        graph = read(text, nodes=table, **options)
        assert graph.nodes.loc["b"].to_dict() == {
            "joined": pd.Timestamp(2020, 1, 31),
            "born": pd.Timestamp(1985, 2, 1),
            "left": "03/04/2024",
            "pay": 9500,
        }
        assert "totals in line 4" in graph.summary()


def test_a_brainnet_node_file(read, save):
    table = save("".join(f"{i - 0.5}\t{i * i}\t7.{i}\t1\t2\tArea{i}\n" for i in range(4)), "b.node")
    nodes = read(MATRIX.replace(",", "\t"), "b.edge", nodes=table).nodes
    assert nodes.loc[3, ["x", "y", "z", "label"]].tolist() == [2.5, 9, 7.3, "Area3"]
