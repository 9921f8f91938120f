"""How "Copy as Python" names the graph in a user's notebook."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from slepwidget.widget.exports import graph_expression


@pytest.fixture
def shell(sandbox):
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_cell("import networkx as nx, slepwidget as sw\ngraph = sw.Graph(nx.path_graph(3))")
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("items = sw.Graph(nx.path_graph(5)); e = _e = sw.explore(items)", "items"),
        ("e = _e = sw.explore(nx.path_graph(5)); later = e.graph", "nx.path_graph(5)"),
        ("def show(): return sw.explore(nx.path_graph(5))\ne = _e = show()", "e.graph"),
        ("G = nx.path_graph(5); explorer = _e = sw.explore(G)", "G"),
        ("basis = sw.eigenbasis(nx.path_graph(5)); _e = sw.explore(basis)", "basis.graph"),
        ("\n\n_e = sw.explore(\n  graph=nx.path_graph(5)\n)", "nx.path_graph(5)"),
        ("é = nx.path_graph(5); _e = sw.explore(é, [0])", "é"),
        ("G = nx.path_graph(5); _e = sw.explore(G); G = nx.path_graph(4)", None),
        ("def show(graph): return sw.explore(graph)\n_e = show(nx.path_graph(5))", None),
        ("sw.explore(graph).save('a.slep'); e = _e = sw.load('a.slep')", "sw.load('a.slep').graph"),
    ],
)
def test_the_graph_is_named_as_the_notebook_knows_it(shell, cell, expected):
    shell.run_cell(cell).raise_error()
    explorer = shell.user_ns["_e"]
    assert graph_expression(explorer.graph, explorer._graph_as_typed) == expected
