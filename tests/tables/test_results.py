"""Values outrank headings, and an implausible result is a question."""

from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget.cli import main
from slepwidget.errors import InputError, ReadError
from tests.tables.advice import follow, lines

NAMES = ["Ana", "Ben", "Cem", "Dov", "Eli", "Fay"]
RING = lines([("from", "to"), *((i, i % 6 + 1) for i in range(1, 7))])
PAIRS = [(NAMES[i % 6], NAMES[(i + 1 + i // 6) % 6]) for i in range(12)]
TIES = {"-".join(sorted(pair)): 1 for pair in PAIRS}
DROP = {"missing_ends": "drop"}


def table(**columns):
    return pd.DataFrame({name.replace("_", " "): values for name, values in columns.items()})


@pytest.mark.parametrize(
    ("people", "key"),
    [
        (table(**{"No.": range(1, 7)}, Name=NAMES, Partner_ID=[2, 1, 4, 3, 6, 5]), "No."),
        (table(Code=range(1, 7), Name=NAMES, Mentor_ID=[3, 4, None, 5, 6, 2]), "Code"),
        (table(ID=[2, 3, 1, 5, 6, 4], Badge=range(1, 7), Name=NAMES).sort_values("ID"), "Badge"),
    ],
)
@pytest.mark.parametrize("as_file", [False, True])
def test_a_column_that_names_other_rows_is_not_joined_unasked(read, save, people, key, as_file):
    nodes = save(people.convert_dtypes().to_csv(index=False), "n.csv") if as_file else people
    graph = follow(partial(read, RING, nodes=nodes), {"key": key})
    assert graph.nodes["Name"].tolist() == NAMES


def test_an_end_that_names_another_person_is_no_key(read):
    people = table(**{"No.": range(1, 7)}, Name=NAMES, Buddy_ID=[2, 1, 4, 3, 6, 5])
    make = partial(read, RING.replace("from,to", "Pupil ID,Buddy ID"), nodes=people, two_mode=False)
    assert follow(make, {"key": "No."}).nodes["Name"].tolist() == NAMES
    with pytest.raises(ReadError, match="partner"):
        make(nodes=people.drop(columns="No."))


def test_a_join_by_row_number_is_on_the_card():
    graph = sw.Graph(nx.path_graph(6), nodes=table(Name=NAMES))
    assert graph.nodes["Name"].tolist() == NAMES
    assert "by its row numbers" in graph.summary()


@pytest.mark.parametrize("key", [None, "#"])
def test_a_first_column_called_hash(read, save, key):
    people = save(lines([("#", "Name"), *enumerate(NAMES, 1)]), "n.csv")
    assert read(RING, nodes=people, key=key).nodes["Name"].tolist() == NAMES


def test_a_row_that_is_listed_twice_alike_counts_once(read, save):
    people = save(lines([("id", "Name"), *enumerate(NAMES, 1), (2, "Ben")]), "n.csv")
    graph = read(RING, nodes=people)
    assert graph.nodes["Name"].tolist() == NAMES
    assert "1 repeated row" in graph.summary()


@pytest.mark.parametrize(
    "spell", ["{0:%Y/%m/%d}", "{0.day} {0:%b %Y}", '"{0:%B} {0.day}, {0:%Y}"', "{0:%m/%d/%Y %H:%M}"]
)
def test_dates_with_one_reading(read, save, spell):
    dates = list(pd.date_range("2021-02-03", periods=6, freq="40D"))
    people = save(lines([("id", "seen"), *enumerate(map(spell.format, dates), 1)]), "n.csv")
    assert read(RING, nodes=people).nodes["seen"].tolist() == dates


def test_dates_with_two_readings_are_on_the_card(read, save):
    graph = read(RING, nodes=save("id,seen\n1,01/02/2024\n", "n.csv"))
    assert "Kept 'seen' as text" in graph.summary()


def test_constant_columns_with_paired_names_are_no_ends(read, ties):
    header = [
        "#Record",
        "Symbol Partner A",
        "Symbol Partner B",
        "Taxon Partner A",
        "Taxon Partner B",
    ]
    rows = [(90 + 3 * i, *pair, 9606, 9606) for i, pair in enumerate(PAIRS)]
    assert ties(read(lines([header, *rows], "\t"), weight=False)) == TIES


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        (("from", "to"), lambda i: (1990 + i, 1994 + i)),
        (("from", "to"), lambda i: (f"2020-01-{i + 10}", f"2021-01-{i + 10}")),
        (("start page", "end page"), lambda i: (10 * i + 1, 10 * i + 11)),
        (("layer 1", "layer 2"), lambda i: (i % 2, i // 6)),
        (("source", "target"), lambda i: ("survey", "xyz"[i % 3])),
        (("dose 1", "dose 2"), lambda i: (i, (i + 1) % 12)),
    ],
)
def test_a_pair_that_counts_something_else_is_not_taken_unasked(read, ties, headings, cells):
    text = lines([("giver", "taker", *headings), *((*p, *cells(i)) for i, p in enumerate(PAIRS))])
    with pytest.raises(ReadError) as caught:
        read(text)
    assert {"source": "giver", "target": "taker"} in [a.arguments for a in caught.value.advice]
    assert ties(read(text, source="giver", target="taker", weight=False)) == TIES


def test_a_few_teams_are_not_passed_over_for_their_scores(read):
    games = [(NAMES[i % 3], NAMES[(i + 1) % 3], i % 8, (i + 3) % 8) for i in range(24)]
    with pytest.raises(ReadError, match='source="team1", target="team2"'):
        read(lines([("team1", "team2", "score1", "score2"), *games]))


def test_a_questionnaire_is_sent_to_the_builders(read):
    random = np.random.default_rng(2)
    answers = pd.DataFrame(random.integers(1, 8, (50, 5))).add_prefix("How sure, topic ")
    answers.insert(0, "Site", random.choice(["north", "south"], 50))
    answers.insert(1, "Shift", random.choice(["day", "night"], 50))
    with pytest.raises(ReadError, match=r"sw\.build") as caught:
        read(answers.to_csv(index=False))
    assert not any("source" in advice.arguments for advice in caught.value.advice)


def test_an_answer_is_no_time_whatever_the_question():
    random = np.random.default_rng(4)
    scores = random.integers(1, 4, (120, 3)) + random.integers(0, 3, (120, 1))
    items = ["Free time", "Last year went well", "I often lose my ID"]
    graph = sw.build.correlation(pd.DataFrame(scores, columns=items))
    np.testing.assert_allclose(graph.adjacency.toarray() + np.eye(3), np.corrcoef(scores.T))
    with pytest.raises(InputError, match="'time point' holds times"):
        sw.build.correlation(table(a=scores[:, 0], b=scores[:, 1], time_point=[1, 2, 3] * 40))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("from,to\na,b\nb,c\nd,NA\ne,NA\n", list("abcde")),
        ('"from","to"\n"a","b"\n"b","c"\n"d",NA\n', list("abcd")),
        ("from,to\n1,2\n2,3\n4,NA\n", [1, 2, 3, 4]),
        ("ego,alter\n1,2\n2,3\n4,-99\n5,-99\n", [1, 2, 3, 4, 5]),
        ("from,to,weight\n1,2,1\n2,3,1\n4,,\n,5,\n", [1, 2, 3, 4, 5]),
    ],
)
def test_a_missing_end_is_no_hub(read, text, labels):
    graph = follow(partial(read, text), DROP)
    assert (graph.labels.tolist(), graph.n_edges) == (labels, 2)


def test_an_empty_name_is_no_hub_and_namibia_is_a_node(read, ties):
    frame = pd.DataFrame({"from": list("abcd"), "to": ["b", "c", "", " "]})
    assert ties(follow(partial(sw.Graph, frame), DROP)) == {"a-b": 1, "b-c": 1}
    trade = follow(partial(read, "from,to\nZA,NA\nBW,NA\n"), {"missing_ends": "names"})
    assert ties(trade) == {"NA-ZA": 1, "BW-NA": 1}


def test_na_is_no_pick(read, ties):
    graph = read("id,first,second\n1,2,NA\n2,3,NA\n3,NA,NA\n", layout="neighbors")
    assert (graph.labels.tolist(), ties(graph)) == ([1, 2, 3], {"1-2": 1, "2-3": 1})


@pytest.mark.parametrize("rounded", ["4.56789E+15", "4.56789E+11", "4,56789E+18"])
def test_ids_that_a_spreadsheet_rounded_are_refused(read, rounded):
    with pytest.raises(ReadError, match=r"56789E\+1. has lost its last digits"):
        read(f"from;to\n{rounded};12\n12;34\n")


def test_ids_too_long_for_a_float_are_refused():
    with pytest.raises(InputError, match="lost its last digits"):
        sw.Graph(pd.DataFrame({"from": [2.0**60, 5], "to": [5, 6]}))


@pytest.mark.parametrize(("size", "dimensions"), [(8, 2), (30, 1), (30, 50), (300, 3)])
def test_distances_are_no_strengths(size, dimensions):
    random = np.random.default_rng(size)
    points = random.normal(size=(size, dimensions)) + 3 * random.integers(2, size=(size, 1))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    graph = follow(partial(sw.Graph, distances), {"weight": True})
    np.testing.assert_allclose(graph.adjacency.toarray(), distances)
    kernel = np.exp(-((distances / np.median(distances)) ** 2))
    for strengths in (kernel, 1 / (1 + distances), random.random(distances.shape), distances**0):
        assert len(sw.Graph(strengths * (1 - np.eye(size)))) == size


def test_a_crosstab_has_the_nodes_of_its_rows_and_of_its_columns(read, ties):
    calls = pd.DataFrame({"caller": list("ppqrsx"), "called": list("qrtspp")})
    crossed = pd.crosstab(calls["caller"], calls["called"])
    assert ties(sw.Graph(crossed)) == ties(sw.Graph(calls))
    means = calls.assign(w=1).pivot_table("w", "caller", "called", margins=True)
    assert ties(sw.Graph(means)) == ties(sw.Graph(calls))
    with pytest.raises(ReadError, match=r"no row for 't'.*reindex"):
        read(crossed.drop(index="x").to_csv())


def test_a_column_of_layers_is_summed_with_a_note(read, ties):
    text = "from,to,layer,place\na,b,work,x\na,b,lunch,y\nb,c,work,x\n"
    assert ties(read(text)) == {"a-b": 2, "b-c": 1}
    assert "Added up the layers 'work', 'lunch'" in read(text).summary()
    assert "Left out the edges' 'place'" in read(text).summary()
    assert ties(read(text, weight="lunch")) == {"a-b": 1}


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("from,to\na,b\nc,NA\nd,NA\n", "--missing-ends drop"),
        (lines(1.5 * abs(np.subtract.outer(range(8), range(8)))), "--weighted"),
    ],
)
def test_the_command_line_has_a_flag_for_the_advice(save, capsys, text, flags):
    command = ["info", str(save(text))]
    assert main(command) == 1
    assert flags in capsys.readouterr().err
    assert main([*command, *flags.split()]) == 0
