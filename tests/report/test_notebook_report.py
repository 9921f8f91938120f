"""What a notebook's report holds, read from its text. tests/browser/test_report.py opens one."""

import asyncio
import base64
import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, redirect_stderr
from types import SimpleNamespace

import jupyter_core.utils
import nbformat
import pytest
from matplotlib.figure import Figure
from nbclient.util import run_sync
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from slepwidget import cli
from slepwidget.report.markup import VIEW_SCRIPT, package_text
from slepwidget.report.notebook.document import build_report
from slepwidget.report.notebook.run import client_for

# All that must stay behind is called SECRET.
FILES = {
    "SECRET-edges.csv": "source,target,SECRET_calls\na,b,2\nb,c,2\na,c,1\nc,d,1\nd,e,3\ne,e,1\n",
    "SECRET-nodes.csv": "id,ward,SECRET_name,age\n"
    + "".join(f"{node},{'AB'[k % 2]},SECRET,{k}\n" for k, node in enumerate("abcde")),
}
CELLS = (
    """import warnings, ipywidgets as widgets, slepwidget as sw
graph = sw.read("SECRET-edges.csv", nodes="SECRET-nodes.csv", weight="SECRET_calls")
warnings.warn("SECRET warning")
graph""",
    'explorer = sw.explore(graph, ["a", "b"], 2, color="ward")\nexplorer',
    'explorer.bandwidth = 3\nexplorer.embed(columns=["age"])',
    """caught = widgets.Output()
with caught:
    print("\\x1b[31m<caught>")
widgets.HBox([widgets.Dropdown(options=graph.nodes.columns), explorer, caught])""",
    r"""other = sw.explore(graph)
texts = [widgets.Label("<i> is $x_1$"), widgets.HTMLMath(r"<b>Bold</b> \(y_2\)", description="So")]
hidden = widgets.HTML("SECRET", layout={"display": "none"})
tabs = widgets.Tab([widgets.VBox([*texts, hidden]), widgets.IntSlider(description="Dose")])
tabs.set_title(0, "A & B")
tabs""",
    'widgets.dlink((explorer, "selection"), (other, "selection"));',
    'display({"application/vnd.plotly.v1+json": {}}, raw=True)',
)


def report(folder, cells):
    notebook = new_notebook(cells=cells, metadata={"authors": [{"name": "SECRET"}]})
    notebook.metadata.kernelspec = {"name": "gone", "display_name": "SECRET", "language": "python"}
    nbformat.write(notebook, path := folder / "SECRET.ipynb")
    with redirect_stderr(io.StringIO()) as said:
        return cli.main(["report", str(path), "-o", str(folder / "out.html")]), said.getvalue()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("SECRET-folder")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    old = [new_output("stream", text="SECRET, from an earlier run")]
    cells = [
        new_markdown_cell("Calls <!-- SECRET -->"),
        *map(new_code_cell, CELLS),
        new_code_cell("graph.nodes", metadata={"tags": ["remove-output"]}),
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
        new_code_cell("print(7)", metadata={"tags": ["skip-execution"]}, outputs=old),
    ]
    code, said = report(folder, cells)
    assert code == 0, said
    return (folder / "out.html").read_text(encoding="utf-8"), said


def test_no_more_travels_than_in_a_page(written):
    html, said = written
    assert "SECRET" not in html
    assert "5 nodes · 5 edges" in html
    assert re.findall("<dt>Node columns</dt><dd>(.*)</dd>", html) == ["ward", "ward, age"]
    assert re.search("Cell 2 warned: .*SECRET warning", said)


def test_the_view_and_the_basis_are_carried_once(written):
    html, _ = written
    assert html.count(" data-slepwidget=") == 3
    assert html.count(package_text(VIEW_SCRIPT)) == html.count('{"kind":"basis"') == 1


def test_widgets_keep_their_text_and_the_command_lists_the_rest(written):
    html, said = written
    texts = r"<h4>A &amp; B</h4>.*&lt;i&gt; is <math.*<mi>x</mi>.*So <b>Bold</b> <math.*<mi>y</mi>"
    assert re.search(texts, html, re.DOTALL)
    assert re.findall(r"Note: (Cell [3-9].*)", said) == [
        "Cell 5 has widgets that need Python, and are left out: Dropdown.",
        "Cell 6 has widgets that need Python, and are left out: IntSlider 'Dose'.",
        "Cell 7 links or observes an explorer. In the report each explorer moves alone.",
        "Cell 8 displays application/vnd.plotly.v1+json, which a report cannot show.",
    ]


@pytest.mark.parametrize(
    ("title", "headings"), [(None, ["Own"]), ("Own", ["Own"]), ("<A>", ["&lt;A&gt;", "Own"])]
)
def test_a_title_is_a_heading(tmp_path, title, headings):
    notebook = new_notebook(cells=[new_markdown_cell("# Own")])
    html = build_report(notebook, tmp_path, title=title, code=False).html
    assert re.findall("<h1.*?>(.*)</h1>", html) == headings


def test_what_a_plotting_call_returns_is_left_out(tmp_path):
    ax = Figure().subplots()
    returned = [ax, ax.plot([1]), ax.set_title("A"), ax.hist([1]), [ax, ax], ax.imshow([[1]])]
    outputs = [
        new_output("execute_result", {"text/plain": repr(each)}) for each in [*returned, 0.5]
    ]
    notebook = new_notebook(cells=[new_code_cell("", outputs=outputs)])
    html = build_report(notebook, tmp_path, title=None, code=False).html
    assert re.findall("<pre>(.*?)</pre>", html, re.DOTALL) == ["0.5"]


def test_text_is_shown_as_text(written):
    assert "<pre>&lt;caught&gt;\n</pre>" in written[0]
    assert "<pre>ZeroDivisionError: division by zero</pre>" in written[0]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{}['key']", "KeyError: 'key'"),
        ("import os; os._exit(1)", "Python died"),
        ("import ipywidgets\nipywidgets.interact(lambda x: 1 / x, x=0);", "ZeroDivisionError"),
    ],
)
def test_a_failing_cell_is_named_and_nothing_is_written(tmp_path, source, cause):
    (tmp_path / "out.html").write_text("older", encoding="utf-8")
    code, said = report(tmp_path, [new_markdown_cell("Hello"), new_code_cell(source)])
    assert code == 1
    assert re.search(f"error: Cell 2 of the notebook, which begins .* failed with {cause}", said)
    assert (tmp_path / "out.html").read_text(encoding="utf-8") == "older"


def test_control_c_stops_the_run_with_no_traceback(tmp_path):
    source = "import os, time; os.kill(os.getppid(), 2); time.sleep(100)"
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), tmp_path / "a.ipynb")
    command = [sys.executable, "-m", "slepwidget", "report", "a.ipynb", "-o", "a.html"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=90)
    assert (ended.returncode, ended.stderr.splitlines()[-1]) == (130, "slepwidget: stopped.")
    assert "Traceback" not in ended.stderr
    assert not (tmp_path / "a.html").exists()


@pytest.mark.parametrize("text", ["", "a,b\n1,2", "[]", '{"nbformat": 4}', '{"nbformat": 99}'])
def test_a_file_that_is_no_notebook(tmp_path, capsys, text):
    (tmp_path / "a.ipynb").write_text(text, encoding="utf-8")
    assert cli.main(["report", str(tmp_path / "a.ipynb"), "-o", str(tmp_path / "a.html")]) == 1
    assert "is not a Jupyter notebook" in capsys.readouterr().err


@pytest.mark.parametrize("latex", [r"\lVert x \rVert_2", r"\lvert x \rvert^2"])
def test_the_bars_of_a_norm_do_not_stretch(tmp_path, latex):
    notebook = new_notebook(cells=[new_markdown_cell(f"${latex}$")])
    made = build_report(notebook, tmp_path, title=None, code=False)
    assert made.html.count('stretchy="false"') == 2


def test_prose_brings_its_pictures_and_mathematics(tmp_path):
    (tmp_path / "my map.png").write_bytes(b"map")
    words = (
        "# A & *B*\n[Next](next.ipynb#Top), $a_i$, $x^{$, ![](my%20map.png) "
        "![](attachment:pasted.png) <img src='https://example.org/far.png'>"
    )
    cell = new_markdown_cell(words, attachments={"pasted.png": {"image/png": "AAAA"}})
    notebook = new_notebook(cells=[cell, new_code_cell("x = '<b>'")])
    made = build_report(notebook, tmp_path, title=None, code=True)
    for expected in (
        "<title>A &amp; B</title>",
        '<a href="next.html#Top">',
        "<msub><mi>a</mi><mi>i</mi></msub>",
        f'src="data:image/png;base64,{base64.b64encode(b"map").decode()}"',
        'src="data:image/png;base64,AAAA"',
        "&lt;b&gt;",
    ):
        assert expected in made.html
    (note,) = made.notes
    assert "Cell 1 needs 'https://example.org/far.png'" in note


def test_on_windows_the_notebook_runs_on_a_loop_that_pyzmq_accepts(tmp_path, monkeypatch):
    selector_loop = asyncio.SelectorEventLoop()
    policy = SimpleNamespace(new_event_loop=lambda: selector_loop)
    monkeypatch.setattr(asyncio, "WindowsSelectorEventLoopPolicy", lambda: policy, raising=False)
    monkeypatch.setattr(
        jupyter_core.utils, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"})
    )

    async def running_loop():
        return asyncio.get_running_loop()

    def loop_of_a_run():
        client_for(new_notebook(), tmp_path)
        return run_sync(running_loop)()

    # A new thread has no loop yet, as the command has none.
    with ThreadPoolExecutor(1) as thread, closing(selector_loop):
        assert thread.submit(loop_of_a_run).result() is selector_loop
