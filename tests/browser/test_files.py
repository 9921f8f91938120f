"""People's files open in the explorer with a picture that has a shape."""

import pytest

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView
from tests.io.test_public_files import FIGURES

FILES = {f"networks/{name}": negative for name, negative, *_ in FIGURES}


@pytest.mark.parametrize("name", [*FILES, "mesh/oncapintada.stl"])
def test_both_views_are_filled(page, data_dir, tmp_path, name):
    graph = sw.read(data_dir / name, negative=FILES.get(name))
    view = ExplorerView.exported(page, sw.explore(graph), tmp_path)
    view.says(f"0 of {len(graph):,} nodes")
    assert view.spread(view.network) >= 10
    assert view.spread(view.slepian) >= 10
