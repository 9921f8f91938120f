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
    plotted = {name: v for name, v in NodeStyle(scene).plotted.items() if name not in results}
    results += plotted
    names = [f"{name}_node" if name in ("label", *results) else name for name in nodes]
    rest = np.column_stack([scene.lens.weights, *plotted.values()])
    rows = zip(nodes.itertuples(name=None), vectors, rest, strict=True)
    with replacing(path) as file, progress("Writing the table") as report:
        # The byte order mark of "utf-8-sig" tells Excel that it is UTF-8.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "replace"))
        writer.writerow(["label", *map(_cell, names), *results])
        for done, (cells, values, others) in enumerate(rows):
            writer.writerow([*map(_cell, cells), *values.tolist(), *others.tolist()])
            report(done / len(vectors))


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA_START.match(value) else value
    # For a cell that holds a list, `isna` gives an array.
    return "" if pd.isna(value) is True else value
