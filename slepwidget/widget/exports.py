"""What the Export menu asks of the kernel: a file to download, or the graph's name in Python."""

import ast
import inspect
import linecache
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from IPython.core.getipython import get_ipython

from slepwidget.community import Partition
from slepwidget.graph import Graph
from slepwidget.scene import Scene
from slepwidget.spectral import Eigenbasis, Slepians


@dataclass(frozen=True)
class TypedCode:
    """Code as the user typed it in a cell, and the `id` of each of its variables at that time."""

    text: str
    variables: dict[str, int]

    @classmethod
    def of(cls, code: ast.expr, attributes: str) -> "TypedCode":
        names = {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}
        return cls(ast.unparse(code) + attributes, _identities(names))

    def is_current(self) -> bool:
        return _identities(self.variables) == self.variables


def exported_file(
    scene: Scene, ending: str, columns: Iterable[str] = (), layers: object = None
) -> np.ndarray:
    """The bytes of the saved work ("slep"), or of the live page ("html") with these extras."""
    from slepwidget.report.archive import write_archive
    from slepwidget.report.page import write_page

    writers: dict[str, Callable[[Scene, Path], None]]
    writers = {"html": partial(write_page, columns=columns, layers=layers), "slep": write_archive}
    with TemporaryDirectory(prefix="slepwidget-") as folder, warnings.catch_warnings():
        # The menu has asked about each such column.
        warnings.filterwarnings("ignore", "The named selection .* is left behind")
        writers[ending](scene, path := Path(folder) / f"export.{ending}")
        return np.fromfile(path, np.uint8)


def graph_expression(graph: Graph, as_typed: TypedCode | None) -> str | None:
    """Python that gives the graph in the user's notebook: `as_typed`, or else by a variable.

    The copied code replaces the line that made the explorer. What was typed there is sure to work
    in that place, while a variable may have come from the explorer itself.
    """
    if as_typed and as_typed.is_current():
        return as_typed.text
    found = [
        name + attributes
        for name, value in list(_variables().items())
        # IPython's own, such as `_5`, change from run to run.
        if not name.startswith("_")
        for attributes, held in _graphs_in(value).items()
        if held is graph
    ]
    return min(found, key=lambda code: code.count("."), default=None)


def _variables() -> Mapping[str, object]:
    return shell.user_ns if (shell := get_ipython()) else {}


def _identities(names: Iterable[str]) -> dict[str, int]:
    return {name: id(_variables().get(name)) for name in names}


def _graphs_in(value: object) -> dict[str, object]:
    """The graph that a value holds, under the attributes that lead to it."""
    if isinstance(value, Slepians):
        return {".basis.graph": value.basis.graph}
    if isinstance(value, Eigenbasis | Partition):
        return {".graph": value.graph}
    scene = inspect.getattr_static(value, "_scene", None)
    return {".graph": scene.graph} if isinstance(scene, Scene) else {"": value}


def call_as_typed() -> ast.Call | None:
    """The syntax of the call to this function's caller, if a notebook's cell made it directly."""
    frame = inspect.currentframe()
    cell = frame and frame.f_back and frame.f_back.f_back
    if not cell or cell.f_locals is not _variables():
        return None
    # `inspect.getframeinfo` would search every loaded module first. An instruction has two bytes.
    end = list(cell.f_code.co_positions())[cell.f_lasti // 2][1::2]
    source = "".join(linecache.getlines(cell.f_code.co_filename))
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return None
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and (call.end_lineno, call.end_col_offset) == end:
            return call
    return None


def typed_graph(call: ast.Call | None, source: object) -> TypedCode | None:
    """The graph of `explore(source)`, as the `call` spelled it."""
    if call is None:
        return None
    given = [*call.args, *(each.value for each in call.keywords if each.arg == "graph")]
    if not given or isinstance(given[0], ast.Starred):
        return None
    return TypedCode.of(given[0], next(iter(_graphs_in(source))))
