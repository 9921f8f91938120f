"""A page says what it makes of negative edges, and solves as Python does."""

import pytest

import slepwidget as sw
from tests.browser.explorer_view import ExplorerView


@pytest.mark.parametrize(
    ("negative", "fact"), [("repel", "edges repel"), ("absolute", "edges count as positive")]
)
def test_a_page_says_which_choice_is_in_force(page, data_dir, tmp_path, negative, fact):
    graph = sw.read(data_dir / "networks" / "tribes.csv", negative=negative)
    explorer = sw.explore(graph, range(1, 9), bandwidth=2, operator="laplacian")
    view = ExplorerView.exported(page, explorer, tmp_path)
    view.says(f"μ₁ = {explorer.slepians.concentrations[0]:.3f}")
    view.says(fact)
    assert ("The signed Laplacian" in page.content()) == graph.repels
    assert f'sw.Graph(graph, negative="{negative}")' in view.python_code()
