"""A scene's vectors as CSV, in the form that the toolbar's "Download table" gives."""

import codecs
import csv
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from slepwidget.progress import progress
from slepwidget.render.node_style import NodeStyle
from slepwidget.report.page_data import checked_columns
from slepwidget.report.writing import PathLike, replacing
from slepwidget.scene import Scene

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")


def write_table(scene: Scene, path: PathLike, *, columns: Iterable[str] = ()) -> None:
    """The label, node columns, each Slepian vector, the selection weight, and what else is plotted.

    The node columns are those that give the names and the colours, and `columns`.
    """
    frame, vectors = scene.table.data, scene.slepians.vectors
    shown = [name for name in (scene.view.label, scene.view.color) if name in frame]
    nodes = frame[list(dict.fromkeys([*shown, *checked_columns(scene, columns)]))]
    results = [*(f"s{k + 1}" for k in range(vectors.shape[1])), "weight"]
    style = NodeStyle(scene)
    plotted = {name: v for name, v in style.plotted.items() if name not in results}
    branches = _branches(style)
    results += [*plotted, *branches]
    names = [f"{name}_node" if name in ("label", *results) else name for name in nodes]
    rest = np.column_stack([scene.lens.weights, *plotted.values()])
    rows = zip(nodes.itertuples(name=None), vectors, rest, branches.to_numpy(), strict=True)
    with replacing(path) as file, progress("Writing the table") as report:
        # The byte order mark of "utf-8-sig" tells Excel that it is UTF-8.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "replace"))
        writer.writerow(["label", *map(_cell, names), *results])
        for done, (cells, values, others, branch) in enumerate(rows):
            numbers = [*values.tolist(), *others.tolist()]
            writer.writerow([*map(_cell, cells), *numbers, *map(_cell, branch)])
            report(done / len(vectors))


def _branches(style: NodeStyle) -> pd.DataFrame:
    """The number and the name of each selected node's branch, if the picture has branches."""
    table = style.branch_numbers
    for column in list(table):
        table[f"{column}_name"] = table[column].map(style.branch_list["name"])
    return table.astype(object)


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA_START.match(value) else value
    # For a cell that holds a list, `isna` gives an array.
    return "" if pd.isna(value) is True else value
