"""A scene's vectors as CSV, in the form that the toolbar's "Download table" gives."""

import csv
import io
import re
from collections.abc import Iterable

import pandas as pd

from slepwidget.progress import progress
from slepwidget.report.atomic import PathLike, replacing
from slepwidget.report.page_data import known_columns
from slepwidget.scene import Scene

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def write_table(scene: Scene, path: PathLike, *, columns: Iterable[str] = ()) -> None:
    """The label, node columns, each Slepian vector and the selection weight.

    The node columns are those that give the names and the colours, and `columns`.
    """
    frame, vectors = scene.table.frame, scene.slepians.vectors
    shown = [name for name in (scene.view.label, scene.view.color) if name in frame]
    nodes = frame[list(dict.fromkeys([*shown, *known_columns(scene, columns)]))]
    own = ["label", *(f"s{k + 1}" for k in range(vectors.shape[1])), "weight"]
    names = [f"{name}_node" if name in own else name for name in nodes]
    rows = zip(nodes.itertuples(name=None), vectors, scene.lens.weights.tolist(), strict=True)
    with replacing(path) as file, progress("Writing the table") as report:
        # The byte order mark tells Excel that it is UTF-8.
        text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
        writer = csv.writer(text)
        writer.writerow([own[0], *map(_cell, names), *own[1:]])
        for at, (cells, values, weight) in enumerate(rows):
            writer.writerow([*map(_cell, cells), *values.tolist(), weight])
            report(at / len(vectors))
        text.detach()


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if pd.isna(value) is True else value
