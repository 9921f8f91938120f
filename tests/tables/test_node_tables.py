import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.errors import ReadError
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
    with pytest.raises(ReadError, match="no column 'town'.*'age', 'city'"):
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
