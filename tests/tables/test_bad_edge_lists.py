import pytest

from slepwidget.errors import ReadError

BODY = "Ann,Bob,1.5\nBob,Zoë,2\nZoë,Ann,3\nDee,Ann,0.25\n"
CLEAN = "source,target,weight\n" + BODY
LONG = "".join(f"n{i},n{i + 1},1\n" for i in range(100))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("# only a comment\n", "no rows"),
        ("source,target,weight\n", "no edges"),
        ("source,target\na,a\n", "no edges"),
        ("a\nb\nc\n", "one column"),
        (CLEAN.replace(",3", ",heavy"), "line 4, column 3: 'heavy' is not a number"),
        ("# note\n\n" + LONG + "\n#note\nx,y,#DIV/0!\n", "line 105, column 3: '#DIV/0!'"),
        (BODY.replace("1.5", "heavy"), "line 1, column 3: 'heavy'"),
        (CLEAN.replace(",3", ",inf"), "infinite.*Zoë"),
        ("source,target\n1\n2\n", "line 2: it has no target"),
        (CLEAN + "Eve", "line 6: it has no target"),
        (CLEAN + "Eve,An", "line 6: it has 2 of"),
        (CLEAN + "Total,,6.75\n", "line 6: it has no target"),
        (CLEAN + '"Eve,Ann,1\nAnn,Fay,1\n', "line 6: a quote"),
        (CLEAN + '"Eve,Ann,1\nFay",Ann,1\n', "line 6: a quote"),
        (CLEAN.replace("1.5", "1,5"), "line 2: it has 4 cells"),
        ("from,to,weight\na,b,1,5\nb,c,2,5\n", "3 names.*4 cells"),
        ("from,to,weight\n" + LONG + "Lee, A,x,1\n", "line 102: it has 4 cells"),
        ("from to\na b\nNew York b\n", "line 3: it has 3 cells"),
        ("New York Boston 3\nOslo Rome 2\nRome Bern 1\nBern Oslo 4\n", "3 of the table's 4 cells"),
        ("from,to\na,b\nfrom,to\nb,c\n", "line 3: it repeats the header"),
        ("Ann,Bob\nsource,target\nc,d\nd,Ann\n", "line 2: 'source', 'target' seem to head"),
        ("0.1,0.2\n0.3,0.4\n0.5,0.7\n", "fractions"),
        ("crop,seller,buyer,tons\nrye,a,b,2\nrye,b,c,3\n", 'source="seller", target="buyer"'),
        ("country,partner,2019\nPeru,Chad,5\nChad,Fiji,7\n", "header=True"),
        ("x,y\n0.1,0.2\n0.3,0.4\n0.5,0.7\n", "fractions"),
        ("a,likes,b\nb,likes,c\nc,knows,a\n", 'target="column 3"'),
        ("".join(f"{i} {i + 1} 108204096{i}\n" for i in range(5)), "times.*weight=False"),
        ("4 6\n1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n", "header=True"),
        ("9 150\n\n" + "".join(f"{i % 9} {i % 4}\n\n" for i in range(150)), "header=True"),
        (",Ann,Bob,Cy\n", "no edges"),
        (
            "".join(f"{i},{i % 5},{(i + 2) % 5}\n" for i in range(12)),
            'source="column 2", target="column 3"',
        ),
        (
            "".join(f"{900 + i // 2} {i % 7} {i % 5}\n" for i in range(12)),
            'source="column 2", target="column 3"',
        ),
        ("name,friend1,friend2\nAnn,Bob,Cy\nBob,Ann,Cy\nCy,Bob,Ann\n", 'layout="neighbors"'),
        ("a;b;c\nb;c;d\nc;d;a\n", 'layout="neighbors"'),
        ("user,item,rating\n1,1,5\n1,2,3\n2,1,4\n3,2,1\n", "two kinds of node"),
        ("1 2 1 2001\n1 3 1 2002\n2 3 4 2003\n3 4 1 2004\n", '4 × 4.*layout="edges"'),
        ("from,to,amount\na,b,$5\nb,c,$7\n", r"line 2, column 3: '\$5'"),
        ("from,to,p.adj\na,b,0.01\n", "weaker tie"),
        ("shared name,shared interaction\na to b,pp\n", "line 2.*GraphML"),
        ("a b {'weight': 1}\nb c {'wei", "line 2.*cut off"),
        ("a b {'weight': print(1)}\n", "is not a number"),
    ],
)
def test_bad_input_names_the_file_the_place_and_the_cause(read, text, message):
    with pytest.raises(ReadError, match=rf"^network\.csv.*{message}"):
        read(text)


def test_a_multiline_adjacency_list_is_refused(read):
    with pytest.raises(ReadError, match=r"line 2.*multiline"):
        read("a 1\nb {'weight': 2}\nb 0\n", "network.adjlist")


def test_lists_that_only_resemble_bad_ones(read, ties):
    ring = read("".join(f"{i},{(i + 1) % 12},{i % 5 + 1}\n" for i in range(12)))
    assert (ring.n_edges, ties(ring)["4-5"]) == (12, 5)
    games = read("team1,team2,winner\nAvon,Bath,Avon\nBath,Cork,Cork\n")
    assert ties(games) == {"Avon-Bath": 1, "Bath-Cork": 1}
    assert ties(read("from,to,line_id\na,b,7\n")) == {"a-b": 1}
    assert ties(read("a;b;c\nb;c\n;;\n", "gephi.adjlist")) == {"a-b": 1, "a-c": 1, "b-c": 1}
