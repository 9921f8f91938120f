"""The command line: its files, its one-line errors and its exit codes."""

import csv
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest

import slepwidget as sw
from slepwidget import cli
from slepwidget.spectral import Criterion, Operator

EDGES = "from,to,weight\na,b,2\nb,c,2\na,c,2\nc,=1+1,1\n=1+1,007,2\n007,7,2\n7,=1+1,2\n"
NODES = (
    "id,side,age,ill,name\na,left,30,TRUE,SECRET\nb,left,,FALSE,SECRET\nc,left,45.5,TRUE,SECRET\n"
    "=1+1,right,30,FALSE,SECRET\n007,right,7,FALSE,@SECRET\n7,right,8,FALSE,SECRET\n"
)
BRANCH = ["branch", "branch_name"]
REPORT = "report edges.csv --nodes nodes.csv"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


@pytest.fixture
def run(sandbox, capsys):
    write("edges.csv", EDGES)
    write("nodes.csv", NODES)

    def run(line, code=0):
        try:
            ended = cli.main(shlex.split(line))
        except SystemExit as stop:
            ended = stop.code
        said = capsys.readouterr()
        assert ended == code, said.err
        return said.out if code == 0 else said.err.splitlines()[-1]

    return run


def test_the_airports_by_name_give_the_reference_numbers(run, airports):
    said = run("report airports --select continent=Africa --bandwidth 80 -o out.csv")
    assert "288 of 3,281 nodes · W = 80 · 6 concentrated" in said
    table = pd.read_csv("out.csv", index_col="label", keep_default_na=False)
    assert list(table) == [*(f"s{k}" for k in range(1, 81)), "weight", "x", "y", *BRANCH]
    branches = sw.community.within(sw.slepians(airports, table["weight"].to_numpy(), 80))
    inside = table[table["weight"] > 0]
    assert inside["branch"].astype(int).tolist() == branches.labels.tolist()
    assert (
        inside["branch_name"].tolist() == branches.labels.map(branches.describe()["name"]).tolist()
    )
    assert set(table["branch"][table["weight"] == 0]) == {""}
    assert table.index.tolist() == airports.nodes.index.tolist()
    energies = table["weight"] @ table[["s1", "s2"]] ** 2
    assert energies.tolist() == pytest.approx([0.985270, 0.969116], abs=1e-6)


def test_a_page_carries_only_the_columns_in_use_or_asked_for(run):
    run(f"{REPORT} --select side=left --color side --columns age --title 'A & B' -o out.html")
    page = Path("out.html").read_text(encoding="utf-8")
    assert "<dd>side, age</dd>" in page
    assert "<title>A &amp; B</title>" in page
    assert "SECRET" not in page
    run(f"{REPORT} --label name -o out.html")
    assert "SECRET" in Path("out.html").read_text(encoding="utf-8")


def test_formulas_in_a_table_stay_text(run):
    run(f"{REPORT} --select a --bandwidth 2 --columns name age -o out.csv")
    rows = list(csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[0] == ["label", "name", "age", "s1", "s2", "weight", "x", "y", *BRANCH]
    assert [row[0] for row in rows[1:]] == ["a", "b", "c", "'=1+1", "007", "7"]
    assert (rows[5][1], rows[2][2]) == ("'@SECRET", "")
    assert np.linalg.norm([float(row[3]) for row in rows[1:]]) == pytest.approx(1)


def test_a_table_has_the_names_and_the_colours(run):
    run(f"{REPORT} --label name --color side --columns age side --bandwidth 1 -o out.csv")
    assert list(pd.read_csv("out.csv"))[:6] == ["label", "name", "side", "age", "s1", "weight"]


def test_a_notebook_without_the_extra_says_what_to_install(run, monkeypatch):
    monkeypatch.setattr(cli, "find_spec", lambda name: name != "nbclient")
    assert re.search("extra `report`.*pip install.*nbclient", run("report a.ipynb -o o.html", 1))


@pytest.mark.parametrize(
    ("name", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_figures(run, name, start):
    run(f"report edges.csv -o out.{name}")
    assert Path(f"out.{name}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("flags", "labels"),
    [
        ("--select side=left", ["a", "b", "c"]),
        ("--select age=30", ["a", "=1+1"]),
        ("--select ill=true --select 7", ["a", "c", "7"]),
        ("--select 007 --select =1+1", ["=1+1", "007"]),
    ],
)
def test_selecting(run, flags, labels):
    run(f"{REPORT} {flags} -o out.slep")
    assert sw.load("out.slep").selection == labels


def test_a_node_is_selected_by_the_name_that_is_drawn(run):
    write("nodes.csv", "id,Name\na,Ann\nb,a\nc,x=y\n")
    run(f"{REPORT} --select Ann --select x=y --label Name -o out.slep")
    assert sw.load("out.slep").selection == ["a", "c"]
    # Saved work has its names, and a label comes before a name.
    run("report out.slep --select a --select x=y -o again.slep")
    assert sw.load("again.slep").selection == ["a", "c"]
    refusal = run(f"{REPORT} --select Anne --label Name -o out.csv", 1)
    assert "no node has the label or name 'Anne'. Try 'Ann'" in refusal


def test_a_page_says_which_colours_it_leaves_behind(run, capsys):
    graph = sw.read("edges.csv", nodes="nodes.csv")
    sw.explore(graph, tour=[{"name": "Old", "selection": ["a"], "color": "age"}]).save("a.slep")
    assert cli.main(["report", "a.slep", "-o", "a.html"]) == 0
    assert re.search("Note: The named selection 'Old' .*'age'.* --columns", capsys.readouterr().err)


def test_saved_work_is_written_described_and_reported_on(run):
    view = "--operator laplacian --criterion local --axes s2 u3 --position age age --size age"
    run(f"{REPORT} --select side=left {view} -o out.slep")
    explorer = sw.load("out.slep")
    assert (explorer.criterion, explorer.axes, explorer.size) == ("local", ("s2", "u3"), "age")
    assert explorer.position == ("age", "age")
    assert "View: 3 of 6 nodes" in run("info out.slep")
    assert re.search("1 of 6 nodes.*laplacian", run("report out.slep --select a -o out.html"))


def test_info_passes_the_readers_options_on(run):
    assert "6 nodes · 7 edges · 1 component\nWeight: weight, 1 to 2" in run("info edges.csv")
    assert "Weight: all 1" in run("info edges.csv --unweighted")
    assert "32 nodes · 160 edges" in run("info depression")
    Path("odd.txt").write_text("! hi\n1,5:ü:b\n2:b:c\n3:x:y\n", encoding="cp1252")
    flags = "--sep : --decimal , --comment ! --encoding cp1252 --no-header --layout edges"
    said = run(
        f"info odd.txt {flags} --source '#1' --target '#2' --weight '#0' --largest-component"
    )
    assert "3 nodes · 2 edges" in said
    assert "1.5 to 2" in said
    write("keyed.csv", "code,who\n1,a\n2,b\n")
    assert "Node columns: code" in run("info edges.csv --nodes keyed.csv --key who")


@pytest.mark.parametrize("name", ["book.xlsx", "book.xlsm", "BOOK.XLSX"])
def test_the_key_of_a_workbooks_own_node_sheet(run, name):
    with pd.ExcelWriter("made.xlsx") as book:
        pd.read_csv("edges.csv").head(3).to_excel(book, sheet_name="edges", index=False)
        nodes = pd.DataFrame({"code": [1, 2], "who": ["a", "b"]})
        nodes.to_excel(book, sheet_name="nodes", index=False)
    Path("made.xlsx").rename(name)
    assert "Node columns: code" in run(f"info {name} --key who")


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        (b"from,to,weight\na,b,-1\nb,c,2\n", "--negative absolute"),
        (b"from,to,calls,call count\na,b,1,4\nb,c,2,5\n", "--unweighted"),
        (b"from,to,calls made,texts sent\na,b,1,4\nb,c,2,5\n", "--weight 'calls made'"),
        (b"userId,movieId\n1,1\n1,2\n2,1\n", "--two-mode"),
        (b"userId,movieId\n1,1\n1,2\n2,1\n", "--no-two-mode"),
        (b"name,pick1,pick2\nAnn,Bob,Cy\nBob,Ann,Cy\n", "--layout neighbors"),
        ("from,to\nZürich,Bern\n".encode("cp1252"), "--encoding cp1252"),
    ],
)
def test_the_way_out_is_a_flag_that_works(run, content, flag):
    Path("doubt.csv").write_bytes(content)
    error = run("info doubt.csv", 1)
    assert flag in error
    assert "=" not in error
    assert " edge" in run(f"info doubt.csv {flag}")


@pytest.mark.parametrize(
    ("line", "code", "advice"),
    [
        ("info airport", 1, "There is no file airport. The data sets are airports"),
        ("info depression --nodes nodes.csv", 1, "--nodes is for a network's file"),
        ("info depression --unweighted", 1, "--unweighted is for a network's file"),
        ("info depression --no-header", 1, "--no-header is for a network's file"),
        (f"{REPORT} --select side=lft -o o.html", 1, "no node has the side 'lft'. Try 'left'."),
        (f"{REPORT} --select sid=left -o o.html", 1, "no column 'sid'. Did you mean 'side'?"),
        ("report edges.csv --select side=left -o o.html", 1, "node table with --nodes."),
        (f"{REPORT} --select z -o o.html", 1, "no node has the label 'z'"),
        (f"{REPORT} --bandwidth 7 -o o.html", 1, "at most 6, the number of nodes. It was 7."),
        (f"{REPORT} --color sid -o o.html", 1, "Did you mean 'side'?"),
        *(
            (f"{REPORT} --bandwidth 2 --color s5 -o o.{ending}", 1, "no vector s5 at W = 2")
            for ending in ("html", "png", "csv", "slep")
        ),
        (f"{REPORT} --code -o o.html", 1, "--code is for a notebook"),
        ("report a.ipynb -o o.html", 1, "Cannot read a.ipynb"),
        ("report a.ipynb -o o.pdf", 1, "End -o in .html"),
        ("report a.ipynb --color side -o o.html", 1, "--color is for a network's file"),
        (f"{REPORT} --title A -o o.png", 1, "--title is for a page"),
        (f"{REPORT} -o nowhere/o.html", 1, "There is no folder nowhere"),
        (f"{REPORT} -o edges.csv", 1, "one of the inputs"),
        (f"{REPORT} -o ./nodes.csv", 1, "one of the inputs"),
        (f"{REPORT} -o o.jpg", 2, "ends in none of .html"),
        (REPORT, 2, "required: -o"),
        ("", 2, "See slepwidget --help"),
    ],
)
def test_an_error_is_one_line_and_touches_no_file(run, line, code, advice):
    error = run(line, code)
    assert error.startswith("slepwidget: error: ")
    assert advice in error
    assert not re.search("None|Partition", error)
    files = {path.name: path.read_text(encoding="utf-8") for path in Path().iterdir()}
    assert files == {"edges.csv": EDGES, "nodes.csv": NODES}


def test_progress_and_notes_go_to_standard_error(run, monkeypatch, capsys):
    monkeypatch.setattr("slepwidget.progress._SECONDS_BEFORE_BAR", 0)
    write("loop.csv", f"{EDGES}a,a,1\n")
    assert cli.main(["report", "loop.csv", "-o", "out.csv"]) == 0
    said = capsys.readouterr()
    assert re.search("Note: .*self-loop.*Writing the table +0%", said.err, re.DOTALL)
    assert re.fullmatch("Wrote out.csv: .*\n", said.out)


def test_control_c_is_no_traceback(run, monkeypatch):
    def stop(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("slepwidget.io.read", stop)
    assert run("info edges.csv", 130) == "slepwidget: stopped."


@pytest.mark.parametrize("home", ["site/slepwidget/tutorials", "site/notebooks"])
def test_tutorials_are_copied_and_a_students_work_is_kept(run, monkeypatch, home):
    Path(home).mkdir(parents=True)
    for name in (*cli.TUTORIALS, "my-thesis", f"{cli.TUTORIALS[0]}-Copy1"):
        write(f"{home}/{name}.ipynb", "fresh")
    monkeypatch.setattr(cli, "__file__", "site/slepwidget/cli.py")
    assert run("tutorials my/course").count("Copied") == len(cli.TUTORIALS)
    first, second, *_ = copies = sorted(Path("my/course").iterdir())
    assert tuple(path.stem for path in copies) == cli.TUTORIALS
    write(first, "my answers")
    second.unlink()
    assert f"Kept your {first}" in run("tutorials my/course")
    texts = [path.read_text(encoding="utf-8") for path in copies[:3]]
    assert texts == ["my answers", "fresh", "fresh"]


def test_the_command_that_opens_the_tutorials_needs_no_path(run):
    *command, folder = shlex.split(run("tutorials 'my course'").split("Open them with: ")[1])
    assert folder == "my course"
    subprocess.run([*command, "--version"], env={"PATH": ""}, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("column", "typed"),
    [
        ("calls", "calls"),
        ("calls made", '"calls made"'),
        ("R&D", '"R&D"'),
        ("a>b", '"a>b"'),
        ("it's", '''"it's"'''),
        ('5" disks', '"5"" disks"'),
        ("in out\\", '"in out\\\\"'),
    ],
)
def test_advice_is_quoted_for_the_windows_command_prompt(monkeypatch, column, typed):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        spelled = cli._as_flag("weight", column)
    assert spelled == f"--weight {typed}"


def test_python_dash_m_writes_utf_8_under_any_locale(sandbox):
    ended = subprocess.run(
        [sys.executable, "-m", "slepwidget", "info", "東京.csv"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert ended.returncode == 1
    [line] = ended.stderr.decode("utf-8").splitlines()
    assert line.startswith("slepwidget: error: There is no file 東京.csv.")


def test_the_help_lists_every_operator_and_criterion_without_loading_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "slepwidget", "report", "--help"]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    for flag, names in (("--operator", get_args(Operator)), ("--criterion", get_args(Criterion))):
        assert f"{flag} {{{','.join(names)}}}" in ended.stdout
    assert "argparse" in ended.stderr
    assert "numpy" not in ended.stderr
