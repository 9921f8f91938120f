"""The quick numbering of many texts gives each cell its own text back."""

from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from slepwidget.tables import numbering


@pytest.mark.parametrize("seed", range(5))
def test_texts_are_numbered_exactly(seed, monkeypatch):
    # Without pyarrow this tests the other route. Colab's versions include it.
    storage = "pyarrow" if find_spec("pyarrow") else "python"
    monkeypatch.setattr(numbering, "_FEWEST_CELLS", 1)
    monkeypatch.setattr(numbering, "_BLOCK", 64)
    random = np.random.default_rng(seed)
    # They share their starts, and some are empty or too long to be compared.
    texts = [
        "x" * random.integers(12 * seed + 1) + "".join(random.choice([*"abé中"], size))
        for size in random.integers(4, size=600)
    ]
    cells = pd.Series([*texts, ""] * 3, dtype=pd.StringDtype(storage))
    cells = pd.concat([cells[5:700], cells[:0], cells[333:]], ignore_index=True)
    codes, values = numbering.factorize_cells(cells)
    assert values[codes].tolist() == cells.tolist()
    assert sorted(values) == sorted(set(cells))


@pytest.mark.parametrize("highest", [5, 400, 10**12])
def test_integers_are_numbered_as_they_appear_row_by_row(highest, monkeypatch):
    monkeypatch.setattr(numbering, "_BLOCK", 64)
    columns = np.random.default_rng(0).integers(highest, size=(3, 200))
    codes, values = numbering.factorize_integers(columns)
    assert values.tolist() == [*dict.fromkeys(columns.T.ravel().tolist())]
    assert (values[codes] == columns.T).all()


@pytest.mark.parametrize("start", ["", "é", "x" * 50])
def test_a_repeat_is_found_among_texts_that_start_alike(start):
    labels = pd.Index([f"{start}{number}" for number in range(100)])
    assert numbering.are_distinct(labels)
    assert not numbering.are_distinct(labels.append(labels[7:8]))
    assert numbering.joined_text(labels[3:5].append(labels[:1])) == f"{start}3{start}4{start}0"
