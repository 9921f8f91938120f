"""GraphML, GEXF, GML, Pajek, Matrix Market and JSON, as libraries and programs write them."""

import gzip
import json
from functools import partial

import igraph
import networkx as nx
import pytest

import slepwidget as sw
from slepwidget.errors import ReadError, TooLargeError
from tests.tables.advice import follow

NAMES = ["C#", "Java EE", "NA", "null", "007", "7", "Zürich", "東京"]
EDGES = [(NAMES[i], NAMES[i + 1], weight) for i, weight in enumerate([1.5, 2, 1e-5, 4, 5, 1e20])]
TIES = {"-".join(sorted([u, v])): weight for u, v, weight in EDGES}


def by_networkx(write):
    graph = nx.Graph()
    graph.add_nodes_from(NAMES)
    graph.add_weighted_edges_from((u, v, float(weight)) for u, v, weight in EDGES)
    return lambda path: write(graph, path)


def by_igraph(kind):
    graph = igraph.Graph(len(NAMES), vertex_attrs={"name": NAMES})
    graph.add_edges([edge[:2] for edge in EDGES], {"weight": [edge[2] for edge in EDGES]})
    return lambda path: graph.write(str(path), format=kind)


def as_json(data):
    return lambda graph, path: path.write_text(json.dumps(data(graph)), encoding="utf-8")


WRITERS = {
    "networkx.graphml": by_networkx(nx.write_graphml),
    "networkx.gexf": by_networkx(nx.write_gexf),
    "networkx.gml": by_networkx(nx.write_gml),
    "networkx.net": by_networkx(nx.write_pajek),
    "networkx.json": by_networkx(as_json(nx.node_link_data)),
    "networkx.cyjs": by_networkx(as_json(nx.cytoscape_data)),
    "igraph.graphml": by_igraph("graphml"),
    "igraph.gml": by_igraph("gml"),
    "igraph.net": by_igraph("pajek"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_what_the_libraries_write_comes_back(tmp_path, read, ties, name):
    WRITERS[name](tmp_path / name)
    data = (tmp_path / name).read_bytes().replace(b"\r\n", b"\n")
    for content, saved_as in [
        (data, name),
        (b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"), name.upper()),
        (data.replace(b"\n", b"\r"), "no-suffix"),
        (gzip.compress(data), name + ".gz"),
    ]:
        graph = read(content, saved_as)
        assert ties(graph) == TIES
        assert graph.nodes.index.tolist() == NAMES
        assert graph.origin.weight == "weight"
        assert "x" not in graph.nodes


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith(".net")])
def test_a_cut_off_file_is_refused(tmp_path, read, name):
    WRITERS[name](tmp_path / name)
    with pytest.raises(ReadError, match=f"{name}.*cut off"):
        read((tmp_path / name).read_bytes()[:-40], name)


def graphml(body, keys="", default="undirected"):
    return f'<graphml>{keys}<graph edgedefault="{default}">{body}</graph></graphml>'


WEIGHT_KEY = '<key id="w" for="edge" attr.name="weight" attr.type="double">{}</key>'


def test_graphml_default_weight(read):
    body = """<node id="a"/><node id="b"/><node id="c"/>
        <edge source="a" target="b"/><edge source="b" target="c"><data key="w">1</data></edge>"""
    graph = read(graphml(body, WEIGHT_KEY.format("<default>2.5</default>")), "g.graphml")
    assert graph.adjacency.sum() / 2 == 3.5


def test_graphml_nested_graphs_shared_ids_and_mixed_directions(read, ties):
    body = """<node id="g"><graph edgedefault="directed"><node id="a"/><node id="b"/>
        <edge source="a" target="b"/><edge source="b" target="a"/></graph></node>
        <edge id="e" source="g" target="a"/><edge id="e" source="g" target="a"/>"""
    assert ties(read(graphml(body), "g.graphml")) == {"a-b": 1, "a-g": 2}


def test_graphml_from_yed(read):
    node = """<node id="n{}"><data key="d"><y:ShapeNode><y:Geometry x="{}" y="5.5"/>
        <y:NodeLabel>{}<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node>"""
    content = f"""<graphml xmlns="http://graphml.graphdrawing.org/xmlns"
        xmlns:y="http://www.yworks.com/xml/graphml"><key for="node" id="d" yfiles.type="graphics"/>
        <graph edgedefault="directed">{node.format(0, 1, "Ann")}{node.format(1, 2, "Bob")}
        <edge source="n0" target="n1"/></graph></graphml>"""
    nodes = read(content, "g.graphml").nodes
    assert nodes.loc["Bob", ["x", "y", "label"]].tolist() == [2, -5.5, "Bob"]


def test_graphml_attributes_keep_their_types(tmp_path):
    graph = nx.Graph([("a", "b")])
    graph.nodes["a"].update(age=3, zip="01234", code="12", member=True, lon=8.5, lat=47.4)
    graph.nodes["b"].update(age=4, zip="99999", code="13", member=False, lon=2.4, lat=48.9)
    nx.write_graphml(graph, tmp_path / "g.graphml")
    assert sw.read(tmp_path / "g.graphml").nodes.loc["a"].to_dict() == {
        "age": 3,
        "zip": "01234",
        "code": "12",
        "member": True,
        "longitude": 8.5,
        "latitude": 47.4,
    }


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_xml_declares_its_encoding(read, encoding):
    content = f'<?xml version="1.0" encoding="{encoding}"?>'
    content += graphml('<edge source="Zürich" target="b"/>')
    assert read(content.encode(encoding), "g.graphml").nodes.index[0] == "Zürich"


@pytest.mark.parametrize("definition", ['"text"', 'SYSTEM "neighbour.txt"'])
def test_xml_entities_are_refused(read, save, definition):
    save("text", "neighbour.txt")
    content = f"<!DOCTYPE graphml [<!ENTITY name {definition}>]>" + graphml("<desc>&name;</desc>")
    with pytest.raises(ReadError, match="entities"):
        read(content, "g.graphml")


GEXF = """<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz">
<graph defaultedgetype="directed">
<attributes class="node"><attribute id="0" title="group" type="integer"><default>9</default>
</attribute><attribute id="1" title="tags" type="liststring"/></attributes>
<nodes>
<node id="1" label="Ann"><viz:position x="1" y="2" z="0"/>
<attvalues><attvalue for="0" value="4"/><attvalue for="1" value="[a, b]"/></attvalues></node>
<node id="2" label="Ann"><viz:position x="3" y="4" z="0"/></node><node id="3"/>
</nodes>
<edges><edge source="1" target="2" weight="2.5" type="mutual"/>
<edge source="2" target="3" type="undirected"/></edges></graph></gexf>"""


def test_gexf_from_gephi(read, ties):
    graph = read(GEXF, "g.gexf")
    assert ties(graph) == {"1-2": 2.5, "2-3": 1}
    assert graph.nodes["group"].tolist() == [4, 9, 9]
    assert graph.nodes.loc[2, ["label", "x", "y"]].tolist() == ["Ann", 3, 4]
    assert "z" not in graph.nodes


def test_gml_from_yed_with_repeated_edges(read, ties):
    content = """Creator "yFiles"\n# a "comment\ngraph [ directed 0 label "graph [ x"
        node [ id 5 label "Zürich &amp; #1" graphics [ x 1.0 y 2e+3 ] ]
        node [ id 7 graphics [ x 3.0 y 4.0 ] LabelGraphics [ text "two\nlines" ] ]
        edge [ source 5 target 7 value 1e-05 ] edge [ source 7 target 5 value 2 ] ]"""
    graph = read(content, "g.gml")
    assert ties(graph) == {"Zürich & #1-two lines": 2.00001}
    assert graph.nodes[["id", "y"]].to_numpy().tolist() == [[5, -2000], [7, -4]]


def test_pajek_with_two_lists_of_arcs(read, ties):
    content = '*Vertices 3\n*Arcs :1 "likes"\n1 2 2\n*Arcs :2 "knows"\n2 3\n1 2 1 c Blue\n'
    assert ties(read(content, "g.net")) == {"1-2": 3, "2-3": 1}


def test_pajek_project(read, ties):
    content = """% made by hand\n*Network club\n*vertices 4
        1 "Ann Lee" 0.1 0.2 0.5 ic Red\n 3 "Cy" 0.3 0.4 0.5\n\n*Edgeslist\n1 2 3
        *Matrix\n0 0 0 0\n0 0 7 0\n0 7 0 0\n0 0 0 0\n*Partition side\n*Vertices 4\n1\n1\n2\n2"""
    graph = read(content, "g.paj")
    assert ties(graph) == {"1-2": 1, "1-3": 1, "2-3": 7}
    assert graph.nodes.loc[3].to_dict() == {"label": "Cy", "x": 0.3, "y": -0.4, "side": 2}


def test_pajek_two_mode_matrix(read, ties):
    assert ties(read("*Vertices 3 1\n*Matrix\n4 5\n", "g.net")) == {"1-2": 4, "1-3": 5}


BANNER = "%%MatrixMarket matrix coordinate {}\n% a comment\n"


@pytest.mark.parametrize(
    "content",
    [
        BANNER.format("real symmetric") + "4 4 2\n2 1 1.5\n3 2 2\n",
        BANNER.format("real symmetric") + "4 4 2\n2 1 +1.5\n+3 2 +0.2e+1\n",
        BANNER.format("real general") + "4 4 4\n2 1 1.5\n1 2 1.5\n3 2 2\n2 3 2",
        BANNER.format("integer symmetric") + "\n 4  4  2 \n2 1 1.5\n\n3 2 2\n\n",
        BANNER.format("pattern symmetric")[1:] + "4 4 2\n2 1 1.5\n3 2 2\n",
        "\ufeff" + (BANNER.format("Real Symmetric") + "4 4 2\n2 1 1.5\n3 2 2").replace("\n", "\r"),
        "%%MatrixMarket matrix array real symmetric\n4 4\n"
        + "\n".join(["0", "1.5", "0", "0", "0", "2", "0", "0", "0", "0"]),
    ],
)
def test_matrix_market(read, ties, content):
    graph = read(content, "g.mtx")
    assert (ties(graph), len(graph)) == ({"1-2": 1.5, "2-3": 2}, 4)


@pytest.mark.parametrize(
    "document",
    [
        {
            "nodes": [{"name": "a"}, {"name": "b"}],
            "links": [{"source": 0, "target": 1, "value": 2}],
        },
        {"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 1, "target": 0, "value": 2}]},
        {
            "nodes": [{"name": "a"}, {"name": "b"}],
            "links": [{"source": "a", "target": "b", "n": 2}],
        },
        {"nodes": ["a", "b"], "edges": [["a", "b", 2]]},
        {"edges": [{"From": "a", "To": "b", "value": "2"}]},
        [{"source": "a", "target": "b", "weight": 2}],
        {
            "nodes": [{"id": "a", "index": 0, "vx": 1}, {"id": "b", "index": 1, "vx": 2}],
            "links": [{"source": {"id": "a"}, "target": {"id": "b"}, "index": 0, "value": 2}],
        },
        {
            "nodes": [{"key": "a", "attributes": {}}, {"key": "b"}],
            "edges": [{"key": "e", "source": "a", "target": "b", "attributes": {"weight": 2}}],
        },
        {
            "elements": [
                {"data": {"id": "a"}},
                {"data": {"id": "b"}},
                {"data": {"id": "e", "source": "a", "target": "b", "SUID": 71, "calls": 2}},
            ]
        },
        {"graph": {"nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", "target": "b", "w": 2}]}},
    ],
)
def test_kinds_of_node_link_json(read, ties, document):
    assert ties(read(json.dumps(document), "g.json")) == {"a-b": 2}


def test_json_identifiers_come_before_positions(read, ties):
    nodes = [{"id": 2, "pos": [0, 1]}, {"id": 0, "pos": [2, 3]}, {"id": 1, "pos": [4, 5]}]
    graph = read(json.dumps({"nodes": nodes, "links": [{"source": 0, "target": 1}]}), "g.json")
    assert ties(graph) == {"0-1": 1}
    assert graph.nodes.loc[0].to_dict() == {"x": 2, "y": 3}


HEAVY = '<edge source="a" target="b"><data key="w">heavy</data></edge>'
TWICE = '<node id="a"/><node id="a"><data key="k">x</data></node><edge source="a" target="b"/>'
CHANGING = (
    '<attvalue for="weight" value="1" start="1"/><attvalue for="weight" value="2" start="2"/>'
)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.graphml", graphml(HEAVY, WEIGHT_KEY.format("")), "edge 'a'–'b': 'heavy' is not"),
        ("g.graphml", graphml('<node id="a"/>'), "no edges"),
        ("g.graphml", graphml(TWICE, '<key id="k"/>'), "node 2: its id 'a' is taken"),
        ("g.graphml", graphml('<edge source="a"/>'), "edge 1: it lacks"),
        ("g.graphml", graphml("<hyperedge/>"), "hyperedges"),
        ("g.graphml", "<graphml><graph/><graph/></graphml>", "2 graphs"),
        ("g.xml", "<svg/>", "neither GraphML nor GEXF"),
        ("g.gexf", GEXF.replace("2.5", "heavy"), "edge 1–2: 'heavy' is not"),
        (
            "g.gexf",
            GEXF.replace(
                '"undirected"/>', f'"undirected"><attvalues>{CHANGING}</attvalues></edge>'
            ),
            "changes over time",
        ),
        ("g.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "undefined target 2"),
        ("g.net", "*Vertices 2\n*Edges\n1 3\n", "line 3: '3' is not"),
        ("g.net", "*Vertices 2\n*Edges\n1 2 heavy\n", "edge 1–2: 'heavy' is not"),
        ("g.net", "*Vertices 2\n*Edges\n1 2\n2", "line 4.*cut off"),
        ("g.net", "*Vertices 2\n*Matrix\n0 1\n1", "3 cells"),
        ("g.net", '*Vertices 2\n1 "a"\n', "no edges"),
        ("g.net", "*Vertices 2\n*Edges\n1 2\n*Vertices 2\n", "several networks.*variable="),
        ("g.mtx", BANNER.format("real general") + "3 3 3\n1 2 1\n2 3 1\n", "cut off"),
        ("g.mtx", BANNER.format("real general") + "3 3 2\n1 2 1\n2 3 1,5\n", "line 5"),
        ("g.mtx", BANNER.format("real general") + "3 3 2\n1 2 1\n2 3 heavy\n", "line 5"),
        ("g.mtx", BANNER.format("real general") + "3 3 2\n1 2 1\n0 3 1\n", "Line 5"),
        ("g.mtx", BANNER.format("pattern general") + "3 3 2\n1 2\n2 3 7\n", "line 5"),
        ("g.mtx", BANNER.format("real general") + "3 4 1\n1 2 1\n", "3 × 4"),
        ("g.mtx", BANNER.format("real general") + "3 3 9000000000\n1 2 1\n", "more entries"),
        ("g.json", '{"nodes": [], "links": []}', "no edges"),
        ("g.json", "[[0, 1], [1, 0]]", "node-link"),
        ("g.json", '{"links": [{"source": "a"}]}', "source and target"),
        (
            "g.json",
            '{"links": [{"source": "a", "target": "b"}, {"source": "a"}]}',
            "link 2: it has no",
        ),
        ("g.json", '{"links": [{"source": 1, "target": 2, "a": 1, "b": 2}]}', "weight="),
    ],
)
def test_bad_files(read, name, content, message):
    with pytest.raises(ReadError, match=f"^{name}.*{message}"):
        read(content, name)


@pytest.mark.parametrize(
    "content",
    [
        "*Vertices 1000000000\n*Edges\n1 2\n",
        BANNER.format("pattern general") + "1000000000 1000000000 1\n1 2\n",
    ],
)
def test_a_billion_declared_nodes_are_refused(read, content):
    with pytest.raises(TooLargeError, match="1,000,000,000 nodes"):
        read(content, "network.txt")


def test_json_names_lose_their_padding(read, ties):
    links = '[{"source": " a ", "target": "b"}, {"source": "c", "target": "a"}]'
    assert ties(read(links, "links.json")) == {"a-b": 1, "a-c": 1}


@pytest.mark.parametrize("name", ["g.lgl", "g.txt"])
def test_lgl(tmp_path, ties, name):
    edges = [("a", "b", 2), ("b", "c", 3), ("a", "c", 0.5)]
    igraph.Graph.TupleList(edges, weights=True).write_lgl(str(tmp_path / name))
    assert ties(sw.read(tmp_path / name)) == {"a-b": 2, "b-c": 3, "a-c": 0.5}


def test_pajek_with_a_title_relations_and_coded_labels(read, ties):
    content = (
        'Our class\n\n*Vertices 3\n1 "&#34;Al&#34;"\n2 "R&D"\n3 "Cy"\n'
        '*Arcs :1 "likes"\n1 2\n*Arcs :2 "dislikes"\n2 3\n1: 1 3 2\n'
    )
    assert ties(read(content, "g.net").layers["dislikes"]) == {"Cy-R&D": 1}
    assert ties(read(content, "g.net", weight="likes")) == {'"Al"-R&D': 1, '"Al"-Cy': 2}
    assert ties(read(content, "g.net", weight="dislikes")) == {"Cy-R&D": 1}


def gexf(nodes, edges):
    return f"<gexf><graph><nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"


def attvalues(name, *values):
    listed = "".join(f'<attvalue for="{name}" value="{value}"/>' for value in values)
    return f"<attvalues>{listed}</attvalues>"


@pytest.mark.parametrize(
    ("edge", "weight", "other", "its_value"),
    [
        ('cardinal="7">', 1, "cardinal", 7),
        ('weight="2">' + attvalues("calls", 7), 2, "calls", 7),
        ('weight="7">' + attvalues("weight", 2), 2, "weight of the edge", 7),
    ],
)
def test_gexf_names_the_numbers_that_it_leaves_out(read, ties, edge, weight, other, its_value):
    content = gexf("", f'<edge source="a" target="b" {edge}</edge>')
    graph = read(content, "g.gexf")
    assert ties(graph) == {"a-b": weight}
    assert f"Left out the edges' '{other}'" in graph.summary()
    assert ties(read(content, "g.gexf", weight=other)) == {"a-b": its_value}


def test_gexf_that_changes_over_time(read):
    nodes = (
        f'<node id="a" start="1" end="2">{attvalues("room", "A")}</node>'
        f'<node id="a" start="3" end="4">{attvalues("room", "B")}</node>'
        f'<node id="b">{attvalues("mood", "low", "high")}</node>'
    )
    graph = read(gexf(nodes, '<edge source="a" target="b"/>'), "g.gexf")
    assert (graph.nodes.at["a", "room"], graph.nodes.at["b", "mood"]) == ("B", "high")
    assert "changes over time: 'mood', 'room'" in graph.summary()


def test_matrix_market_without_its_size_line(read):
    with pytest.raises(ReadError, match="no size line"):
        read(BANNER.format("pattern symmetric") + "%4 4 3\n3 1\n4 2\n4 3\n", "g.mtx")


LINK = {"source": "north", "target": "south"}
SCREEN = {"north": 10, "south": 90}


@pytest.mark.parametrize(
    "document",
    [
        {
            "elements": [
                *({"data": {"id": n}, "position": {"x": y, "y": y}} for n, y in SCREEN.items()),
                {"data": LINK},
            ]
        },
        {"nodes": [{"id": n, "x": y, "y": y, "vy": 0} for n, y in SCREEN.items()], "links": [LINK]},
        {
            "nodes": [{"id": n, "x": y, "y": y} for n, y in SCREEN.items()],
            "edges": [{"from": "north", "to": "south"}],
        },
        {"nodes": [{"id": n, "x": y, "y": -y} for n, y in SCREEN.items()], "links": [LINK]},
        {"nodes": {n: {"x": y, "y": y, "vy": 0} for n, y in SCREEN.items()}, "links": [LINK]},
        [*({"id": n, "x": y, "y": y, "px": y, "py": y} for n, y in SCREEN.items()), LINK],
        {
            "nodes": [{"id": n, "x": y, "y": -y, "position": "goal"} for n, y in SCREEN.items()],
            "links": [LINK],
        },
    ],
    ids=["cytoscape", "d3", "vis.js", "networkx", "d3 by id", "d3 in one list", "other position"],
)
def test_north_is_up(read, document):
    assert read(json.dumps(document), "g.json").nodes["y"].to_dict() == {"north": -10, "south": -90}


def test_json_attributes_never_replace_the_structure(read, ties):
    document = {
        "nodes": [{"key": key, "attributes": {"id": f"old {key}"}} for key in "ab"],
        "edges": [{"source": "a", "target": "b", "attributes": {"source": "census", "weight": 3}}],
    }
    graph = read(json.dumps(document), "g.json")
    assert ties(graph) == {"a-b": 3}
    assert graph.nodes["id"].to_dict() == {"a": "old a", "b": "old b"}


def test_networkx_attributes_with_the_names_of_a_drawings(read):
    network = nx.path_graph("ab")
    attributes = {
        n: {"index": i, "selected": not i, "x": i, "y": i + 4} for i, n in enumerate("ab")
    }
    nx.set_node_attributes(network, attributes)
    graph = read(json.dumps(nx.node_link_data(network)), "g.json")
    assert graph.nodes.to_dict("index") == attributes


def test_cytoscape_json_of_nodes_that_are_tuples(read):
    graph = read(json.dumps(nx.cytoscape_data(nx.grid_2d_graph(2, 3))), "g.cyjs")
    assert sorted(graph.degrees) == [2, 2, 2, 2, 3, 3]


def test_any_json_list_of_links_is_a_table(read, ties):
    network = {
        "items": [{"id": 4, "label": "wu"}, {"id": 6, "label": "ng"}, {"id": 9, "label": "li"}],
        "links": [{"source_id": 6, "target_id": 4, "strength": 1.5}],
        "clusters": [{"cluster": 1}],
    }
    graph = read(json.dumps({"network": network}), "map.json")
    assert ties(graph) == {"4-6": 1.5}
    assert graph.nodes["label"].to_dict() == {4: "wu", 6: "ng", 9: "li"}
    assert "Left out the lists 'clusters'" in graph.summary()
    ratings = [{"user": 1, "film": 1, "rating": 4}, {"user": 2, "film": 1, "rating": 5}]
    graph = follow(partial(read, json.dumps(ratings), "r.json"), {"two_mode": True})
    assert ties(graph) == {"film 1-user 1": 4, "film 1-user 2": 5}
    both = json.dumps({"links": [["a", "b"]], "edges": [["b", "c"]]})
    assert ties(follow(partial(read, both, "g.json"), {"variable": "edges"})) == {"b-c": 1}


def test_a_file_that_lists_its_nodes_has_edges_among_them(read):
    content = graphml('<node id="a"/><node id="b"/><edge source="n0" target="n1"/>')
    with pytest.raises(ReadError, match="none of those is among its nodes"):
        read(content, "g.graphml")


def test_a_node_that_is_listed_twice_alike(read):
    nodes = '<node id="a" label="Ana"/>' * 2 + '<node id="b" label="Ben"/>'
    graph = read(gexf(nodes, '<edge source="a" target="b"/>'), "g.gexf")
    assert graph.nodes["label"].tolist() == ["Ana", "Ben"]


AB = '<edge source="a" target="b"/>'


@pytest.mark.parametrize(
    "content",
    [
        graphml(f'<node id="g"><graph><node id="a"/></graph></node><node id="b"/>{AB}'),
        gexf('<node id="g"/><node id="a" pid="g"/><node id="b"/>', AB),
        gexf('<node id="0" label="g"><nodes><node id="a"/></nodes></node><node id="b"/>', AB),
    ],
)
def test_groups_of_nodes_become_a_column(read, content):
    graph = read(content, "g.xml")
    assert graph.nodes["parent"].fillna("").to_dict() == {"a": "g", "b": ""}
    assert "'parent' names the group" in graph.summary()


@pytest.mark.parametrize("times", [("9", "10", "11"), ("2019-05-01", "2020-01-01", "2020-06-01")])
def test_the_latest_value_need_not_be_the_last(read, times):
    early, middle, late = times
    values = (
        f'<attvalue for="room" value="new" start="{middle}"/>'
        f'<attvalue for="room" value="old" start="{early}" end="{middle}"/>'
    )
    nodes = (
        f'<node id="a"><attvalues>{values}</attvalues></node>'
        f'<node id="b" start="{middle}" end="{late}">{attvalues("room", "new")}</node>'
        f'<node id="b" start="{early}" end="{middle}">{attvalues("room", "old")}</node>'
    )
    assert read(gexf(nodes, AB), "g.gexf").nodes["room"].tolist() == ["new", "new"]


def test_the_encodings_of_gml_and_xml(read):
    gml = 'graph [ node [ id 1 label "Åre" ] node [ id 2 label "b" ] edge [ source 1 target 2 ] ]'
    graph = follow(partial(read, gml.encode("latin-1"), "g.gml"), {"encoding": "latin-1"})
    assert graph.labels[0] == "Åre"
    xml = '<?xml version="1.0" encoding="Shift_JIS"?>' + graphml(AB.replace('"a"', '"京都"'))
    assert read(xml.encode("shift_jis"), "g.graphml").labels[0] == "京都"


def test_a_pajek_project_in_any_order(read, ties):
    content = (
        "*Partition role\n*Vertices 3\n2\n1\n2\n*Vector other\n*Vertices 1\n0.5\n"
        "*Network spring\n*Vertices 3\n*Edges\n1 2\n*Network autumn\n*Vertices 3\n*Arcs\n2 3 4\n"
    )
    graph = follow(partial(read, content, "p.paj"), {"variable": "autumn"})
    assert ties(graph) == {"2-3": 4}
    assert graph.nodes["role"].tolist() == [2, 1, 2]
    assert "Left out the project's 'spring', 'other'" in graph.summary()


MULTINET = """#TYPE multiplex
#LAYERS
chat,UNDIRECTED
help,UNDIRECTED
#ACTOR ATTRIBUTES
floor,NUMERIC
-- a comment
#ACTORS
ana,1
ben,2
dov,2
#NODE ATTRIBUTES
chat,hours,NUMERIC
#EDGES
ana,ben,chat
ben,ana,chat
ana,ben,help
ben,cem,help
"""


@pytest.mark.parametrize("name", ["g.mpx", "g.txt"])
def test_multinet(read, ties, name):
    graph = read(MULTINET, name)
    assert ties(graph) == {"ana-ben": 2, "ben-cem": 1}
    assert graph.nodes["floor"].dropna().to_dict() == {"ana": 1, "ben": 2, "dov": 2}
    assert ties(graph.layers["help"]) == {"ana-ben": 1, "ben-cem": 1}
    assert "Layers: 2: chat, help" in graph.summary()
    assert "sections '#NODE ATTRIBUTES'" in graph.summary()
    assert ties(read(MULTINET, name, weight="chat")) == {"ana-ben": 1}


def test_multinet_with_a_layer_for_each_end(read, ties):
    content = (
        "#VERSION\n3.0\n#TYPE\nmultilayer\n#EDGE ATTRIBUTES\nx,x,weight,NUMERIC\n"
        "#EDGES\nana,x,ben,x,4\nben,x,cem,y\n"
    )
    assert ties(read(content, "g.mpx")) == {"ana-ben": 4, "ben-cem": 1}


def test_a_json_link_without_a_weight_counts_and_one_with_nan_does_not(read, ties):
    links = [["a", "b", 2], ["b", "c"], ["c", "d", float("nan")]]
    assert ties(read(json.dumps({"links": links}), "g.json")) == {"a-b": 2, "b-c": 1}
