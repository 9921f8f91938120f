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
