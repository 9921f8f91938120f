import csv
import io
import unicodedata
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slepwidget as sw
from slepwidget.errors import InputError, ReadError

BODY = "Ann,Bob,1.5\nBob,Zoë,2\nZoë,Ann,3\nDee,Ann,0.25\n"
CLEAN = "source,target,weight\n" + BODY
TIES = {"Ann-Bob": 1.5, "Bob-Zoë": 2, "Ann-Zoë": 3, "Ann-Dee": 0.25}
NUMBERED = "1 2 1.5\n2 3 2\n3 1 3\n4 1 0.25\n"
NUMBERED_TIES = {"1-2": 1.5, "2-3": 2, "1-3": 3, "1-4": 0.25}


def each_line(text, change):
    return "".join(change(i, line) + "\n" for i, line in enumerate(text.splitlines(), 1))


def with_row_names(sep=","):
    def change(i, line):
        source, target, weight = line.split(",")
        return sep.join([f'"{i}"', f'"{source}"', f'"{target}"', weight])

    return each_line(BODY, change)


SPELLINGS = {
    "clean": CLEAN,
    "no header": BODY,
    "other names": "Person,Friend,Calls\n" + BODY,
    "capitals": "SOURCE,Target,WEIGHT\n" + BODY,
    "columns reversed": each_line(CLEAN, lambda _, line: ",".join(line.split(",")[::-1])),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "double spaced": CLEAN.replace("\n", "\r\r\n"),
    "double spaced, no header": BODY.replace("\n", "\n\n"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "blanks": each_line(CLEAN, lambda _, line: "  " + line.replace(",", "   ") + " "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas, no header": BODY.replace(",", ";").replace(".", ","),
    "decimal commas, tabs": BODY.replace(",", "\t").replace(".", ","),
    "decimal commas, blanks": BODY.replace(",", " ").replace(".", ","),
    "decimal commas, quoted": CLEAN.replace("1.5", '"1,5"').replace("0.25", '"0,25"'),
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "padded": CLEAN.replace(",", "  ,  "),
    "padded with tabs": CLEAN.replace(",", ",\t"),
    "no-break spaces": CLEAN.replace("Bob,", "Bob\u00a0,"),
    "decomposed accent": CLEAN.replace("Zoë", unicodedata.normalize("NFD", "Zoë"), 1),
    "empty rows": "\n\n" + CLEAN.replace("Bob,Z", " \n,,\nBob,Z") + ",,\n\n",
    "empty columns": each_line(CLEAN, lambda _, line: f",,{line},,"),
    "title": "Who calls whom\n" + CLEAN,
    "title from excel": "Who calls whom,,\n,,\n" + CLEAN,
    "title with commas": "Calls, by pair, in May\n\n" + CLEAN,
    "title, no header": "Who calls whom\n\n" + BODY,
    "title, other names": "Calls, 2020\n\nPerson,Friend,Calls\n" + BODY,
    "title over blanks": "Who calls whom in May\n" + BODY.replace(",", " "),
    "export details": "Exported,2020-01-05\nRows,4\n" + CLEAN,
    "comments": "# calls, in May\n% a,b,c\n" + CLEAN.replace("Bob,Z", "#later\nBob,Z") + "# end",
    "header as a comment": "# made today\n#weight,source,target\n"
    + each_line(BODY, lambda _, line: "{2},{0},{1}".format(*line.split(","))),
    "comments at line ends": BODY.replace(",", " ").replace("\n", " # seen\n"),
    "gephi": "Source,Target,Weight,Type,Id,Label,timeset\n"
    + each_line(BODY, lambda i, line: f"{line},Undirected,{i},,"),
    "write.csv": '"","from","to","weight"\n' + with_row_names(),
    "write.csv of a matrix": '"","V1","V2","V3"\n' + with_row_names(),
    "write.csv2": '"";"from";"to";"weight"\n' + with_row_names(";").replace(".", ","),
    "write.table": '"from" "to" "weight"\n' + with_row_names(" "),
    "write.table, other names": '"a" "b" "calls"\n' + with_row_names(" "),
    "write.table, no header": with_row_names(" "),
    "pandas": pd.read_csv(io.StringIO(CLEAN)).to_csv(),
    "pandas, no names": pd.read_csv(io.StringIO(BODY), header=None).to_csv(),
    "pandas, no index": pd.read_csv(io.StringIO(BODY), header=None).to_csv(index=False),
    "pandas, levels": "level_0,level_1,0\n" + BODY,
    "pandas, stacked": ",,0\n" + BODY,
    "pandas, melted": "index,variable,value\n" + BODY,
    "an id and a friend": "ID,Friend,Count\n" + BODY,
    "ends among words": "trip,start_station_name,end_station_name,trips\n"
    + each_line(BODY, lambda i, line: f"t{i},{line}"),
    "string": "#node1\tnode2\tcoexpression\n" + BODY.replace(",", "\t"),
    "cytoscape": "SUID,selected,shared interaction,shared name,weight\n"
    + each_line(BODY, lambda i, line: "{},false,pp,{} (pp) {},{}".format(i, *line.split(","))),
    "matlab": "EndNodes_1,EndNodes_2,Weight\n" + BODY,
    "networkx": each_line(
        BODY, lambda _, line: "{} {} {{'kind': 'a, b', 'weight': {}}}".format(*line.split(","))
    ),
    "networkx with numpy": each_line(
        BODY, lambda _, line: "{} {} {{'weight': np.float64({})}}".format(*line.split(","))
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_graph(read, ties, spelling):
    graph = read(SPELLINGS[spelling])
    assert ties(graph) == TIES
    assert graph.nodes.index.tolist() == ["Ann", "Bob", "Zoë", "Dee"]


NUMBERED_SPELLINGS = {
    "blanks": NUMBERED,
    "commas": NUMBERED.replace(" ", ","),
    "snap": "# Directed graph\n# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\tWeight\n"
    + NUMBERED.replace(" ", "\t"),
    "konect": "% sym positive\n% 4 4 4\n" + NUMBERED.replace("\n", " 1041379200 \n"),
    "tabs and spaces": each_line(NUMBERED, lambda _, line: line.replace(" ", "\t", 1)),
    "savetxt": each_line(
        NUMBERED, lambda _, line: " ".join(f"{float(cell):.18e}" for cell in line.split())
    ),
    "floats in one column": each_line(NUMBERED, lambda _, line: line.replace(" ", ".0 ", 1)),
    "pandas, stacked": ",,0\n" + NUMBERED.replace(" ", ","),
    "pandas, melted": "index variable value\n" + NUMBERED,
    "ends among words": "SEATS ORIGIN_AIRPORT_ID DEST_AIRPORT_ID\n"
    + each_line(NUMBERED, lambda _, line: "{2} {0} {1}".format(*line.split())),
    "header": "i j x\n" + NUMBERED,
    "title": "The calls that were made\n" + NUMBERED,
    "commented-out edge": NUMBERED + "#4 2 7\n",
    "write.table": '"V1" "V2" "V3"\n' + each_line(NUMBERED, lambda i, line: f'"{i}" {line}'),
    "write.table, no header": each_line(NUMBERED + "1 1 1", lambda i, line: f'"{i}" {line}'),
    "title that names both ends": "Calls made from one to another\n" + NUMBERED,
}


@pytest.mark.parametrize("spelling", NUMBERED_SPELLINGS)
def test_numbered_nodes_become_integers(read, ties, spelling):
    graph = read(NUMBERED_SPELLINGS[spelling], "edges.txt")
    assert ties(graph) == NUMBERED_TIES
    assert graph.nodes.index.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("header", ["", "source,target\n"])
@pytest.mark.parametrize("closed", [False, True])
def test_names_stay_as_written(read, header, closed):
    names = ["C#", "Java EE", "NA", "null", "007", "7", "Zürich", "東京"]
    pairs = list(pairwise(names))[:: 1 if closed else 2]
    graph = read(header + "".join(f"{a},{b}\n" for a, b in pairs))
    assert graph.nodes.index.tolist() == names


@pytest.mark.parametrize("odd", ["007", "+7", "-0", "7e0", "1E5", "7.10", "True", "9" * 20, "nan"])
def test_one_odd_identifier_far_down_keeps_all_as_text(read, odd):
    graph = read("".join(f"{i},{i + 1}\n" for i in range(100)) + f"{odd},3\n")
    assert graph.nodes.index.tolist() == [*map(str, range(101)), odd]


def test_large_integers_stay_distinct(read):
    graph = read("from,to\n1234567890123456789,1234567890123456788\n1234567890123456789,5\n")
    assert graph.nodes.index.tolist() == [1234567890123456789, 1234567890123456788, 5]


def test_hashtags_are_names(read, ties):
    assert ties(read("#ai,#ml,2\n#ml,data,3\ndata,#ai,1\n")) == {
        "#ai-#ml": 2,
        "#ml-data": 3,
        "#ai-data": 1,
    }


def test_a_row_that_may_be_a_comment_needs_a_choice(read):
    text = CLEAN + "#Eve,Ann,4\n"
    with pytest.raises(ReadError, match=r'line 6.*comment="#".*comment=False'):
        read(text)
    assert len(read(text, comment="#")) == 4
    assert "#Eve" in read(text, comment=False).nodes.index


def test_a_first_row_that_may_be_a_header_needs_a_choice(read):
    text = "Person,Friend\nAnn,Bob\nBob,Cy\n"
    with pytest.raises(ReadError, match=r"line 1.*header=True.*header=False"):
        read(text)
    assert (len(read(text, header=True)), len(read(text, header=False))) == (3, 5)
    assert len(read(text, source="person", target="friend")) == 3


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("Gene A,Gene B\nTP53,MDM2\nMDM2,ATM\n", 3),
        ('"V1","V2"\n"a","b"\n"b","c"\n', 3),
        ("gene1,gene2\ngene2,gene3\n", 3),
        ("n1,n2\nn3,n4\nn4,n5\n", 5),
        ("u,v\nv,w\n", 3),
        ("a,b\nb,c\nc,a\n", 3),
        ("a,b\n", 2),
        ("a,b,weight\na,b,1\nb,c,2\n", 3),
        ("0 1\n1 2\n", 3),
        ("0 1\n1 2\n2 0\n", 3),
        ("person,friend\n1,2\n2,3\n", 3),
        ("Ann Lee,Bob Ray\nBob Ray,Cy\n", 3),
        ('"Lee, A" "Ray, B"\n"Ray, B" "Doe, C"\n', 3),
        ("from\tto\nLee, A\tRay, B\nRay, B\tDoe, C\n", 3),
        ("a,b,road\nc,d,road\nd,e,rail\n", 5),
    ],
)
def test_first_rows_of_unweighted_lists(read, text, nodes):
    assert len(read(text)) == nodes


def test_weights_are_found_or_named(read, ties):
    text = "from,to,calls,texts\na,b,1,5\nb,c,2,6\n"
    with pytest.raises(ReadError, match=r"network\.csv.*calls.*texts.*weight=False"):
        read(text)
    for weight in ("TEXTS", 3):
        graph = read(text, weight=weight)
        assert (ties(graph), graph.origin.weight) == ({"a-b": 5, "b-c": 6}, "texts")
    assert ties(read(text, weight=False)) == {"a-b": 1, "b-c": 1}
    with pytest.raises(ReadError, match=r"mails.*calls"):
        read(text, weight="mails")


def test_extra_columns_without_a_header(read, ties):
    text = "".join(f"{i},{i + 1},{i + 2},1289241911\n" for i in range(7))
    with pytest.raises(ReadError, match='layout="edges"'):
        read(text)
    with pytest.raises(ReadError, match='Pass weight="column 3", or weight=False'):
        read(text, source=0, target=1)
    assert ties(read(text, weight="column 3"))["1-2"] == 3
    assert ties(read(text, source=1, target=2, weight=False))["7-8"] == 1


def test_directions(read, ties):
    text = "Source,Target,Type\na,b,{0}\nb,a,{0}\n"
    assert ties(read(text.format("Directed"))) == {"a-b": 1}
    assert ties(read(text.format("Undirected"))) == {"a-b": 2}


def test_the_two_sides_of_a_konect_network_stay_apart(read, ties):
    graph = read("% bip unweighted\n1 1\n1 2\n2 1\n", "out.members")
    assert ties(graph) == {"L1-R1": 1, "L1-R2": 1, "L2-R1": 1}


@pytest.mark.parametrize(
    ("sep", "cells", "weights"),
    [
        (",", ['"1,234.5"', "2"], [1234.5, 2]),
        (";", ["1.234,5", "2.000"], [1234.5, 2000]),
        (";", ["1\u00a0234,5", "2"], [1234.5, 2]),
        (";", ["1,234", "2"], [1.234, 2]),
        (";", ["1.234", "0.5"], [1.234, 0.5]),
        (",", ["1e-05", "1E3"], [1e-5, 1000]),
    ],
)
def test_spellings_of_numbers(read, sep, cells, weights):
    graph = read(f"from{sep}to{sep}weight\na{sep}b{sep}{cells[0]}\nc{sep}d{sep}{cells[1]}\n")
    assert graph.degrees[::2].tolist() == weights


@pytest.mark.parametrize(("sep", "cell", "as_comma"), [("\t", "1,500", 1.5), (";", "1.500", 1500)])
def test_a_mark_that_may_group_thousands_needs_a_choice(read, sep, cell, as_comma):
    rows = [["from", "to", "weight"], *[["a", f"b{i}", "2"] for i in range(80)], ["c", "d", cell]]
    text = "\n".join(map(sep.join, rows))
    with pytest.raises(ReadError, match=r'line 82.*decimal=","'):
        read(text)
    assert read(text, decimal=",").degrees[-1] == as_comma
    assert read(text, decimal=".").degrees[-1] == 1.5 * 1500 / as_comma


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN"])
def test_a_missing_weight_is_no_edge(read, gap):
    graph = read(CLEAN.replace("0.25", gap))
    assert (len(graph), graph.n_edges) == (4, 3)
    assert "1 missing weight" in " ".join(graph.notes)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_named(read, ties, encoding):
    with pytest.raises(ReadError, match=r"not UTF-8.*encoding="):
        read(CLEAN.encode(encoding))
    assert ties(read(CLEAN.encode(encoding), encoding=encoding)) == TIES


@pytest.mark.parametrize(
    "options",
    [{"header": 0}, {"layout": "list"}, {"sep": "::"}, {"decimal": "'"}, {"encoding": "no"}],
)
def test_bad_arguments(read, options):
    with pytest.raises(InputError, match=next(iter(options))):
        read(CLEAN, **options)


def test_lists_of_neighbours(read, ties, tmp_path):
    graph = read("a b\tbinds\tc\td\nalone\n", "network.sif")
    assert (ties(graph), len(graph)) == ({"a b-c": 1, "a b-d": 1}, 4)
    karate = nx.karate_club_graph()
    nx.write_adjlist(karate, tmp_path / "karate.adjlist")
    assert sw.read(tmp_path / "karate.adjlist").n_edges == 78


NAMES = st.text('ab7 ,;"#é東|.', min_size=1, max_size=5).map(lambda name: f"n{name}m")


@settings(max_examples=40)
@given(
    st.lists(st.tuples(NAMES, NAMES, st.integers(1, 999)), min_size=1, max_size=8),
    st.sampled_from(",;\t "),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, edges, sep, line_end):
    edges = [("first", "second", 0.5), *edges]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=sep, lineterminator=line_end)
        writer.writerows([("source", "target", "weight"), *edges])
    graph = sw.read(path)
    expected = sw.Graph(pd.DataFrame(edges, columns=["source", "target", "weight"]))
    assert graph.nodes.index.tolist() == expected.nodes.index.tolist()
    np.testing.assert_array_equal(graph.adjacency.toarray(), expected.adjacency.toarray())


def test_names_stay_text_where_a_long_stretch_of_them_looks_like_numbers(read):
    graph = read("source,target\nAnn,Bob\n" + "007,7\n" * 600_000 + "True,1.0\n")
    assert graph.nodes.index.tolist() == ["Ann", "Bob", "007", "7", "True", "1.0"]


def test_gephis_undirected_rows_weigh_the_same_in_a_data_frame(read, ties):
    text = "Source,Target,Type,Weight\na,b,Undirected,2\nb,a,Undirected,2\n"
    assert ties(read(text)) == ties(sw.Graph(pd.read_csv(io.StringIO(text)))) == {"a-b": 4}


def test_the_card_names_every_choice(read):
    card = read(
        "year,giver,taker,gifts,line_id\n1990,Ann,Bob,2,7\n1991,Bob,ann,3,8\n1992,Ann.,Cy,1,9\n"
    ).summary()
    assert "The edges' ends are 'giver' and 'taker'." in card
    assert "Weight: gifts" in card
    assert "Left out the edges' 'year', 'line_id'." in card
    assert "separate nodes: 'Ann' and 'ann' and 'Ann.'." in card


def test_a_first_edge_that_pandas_took_for_a_header_is_refused():
    for text in (BODY, "1,2\n2,3\n3,1\n4,1\n"):
        with pytest.raises(InputError, match=r"first edge.*header=None"):
            sw.Graph(pd.read_csv(io.StringIO(text)))


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("g.adjlist", nx.write_adjlist),
        ("g.edgelist", nx.write_edgelist),
        ("g.txt", lambda graph, path: nx.write_edgelist(graph, path, data=False)),
    ],
)
def test_nodes_that_are_tuples(tmp_path, ties, name, write):
    grid = nx.grid_2d_graph(2, 3)
    write(grid, tmp_path / name)
    assert ties(sw.read(tmp_path / name)) == ties(sw.Graph(grid))


def test_a_header_above_dates(read, ties):
    assert ties(
        read("Timestamp,Name,Friend\n2020-01-02 10:00,Ann,Bob\n2020-01-03 11:00,Bob,Cy\n")
    ) == {"Ann-Bob": 1, "Bob-Cy": 1}


def test_the_counts_of_a_groupby(ties):
    calls = pd.DataFrame({"a": list("xxy"), "b": list("yyz")})
    assert ties(sw.Graph(calls.groupby(["a", "b"]).size())) == {"x-y": 2, "y-z": 1}
