import numpy as np
import pytest
from numpy.testing import assert_allclose

import slepwidget as sw
from slepwidget.errors import InputError

WEIGHTS = np.array([[0, 1, -9], [1, 0, 63], [-9, 63, 0]])


@pytest.mark.parametrize(
    ("scale", "expected"), [("log", [np.log2(10 / 9), 1, 3]), ("sqrt", [1, 3, 63**0.5])]
)
def test_reweight_keeps_the_signs_and_ignores_the_unit(scale, expected):
    graph, in_hours = (sw.Graph(WEIGHTS / unit, negative="absolute") for unit in (1, 3600))
    weights, other = (one.reweight(scale).adjacency.toarray() for one in (graph, in_hours))
    assert_allclose(weights[np.triu_indices(3, 1)], expected)
    assert_allclose(other / other.max(), weights / weights.max())
    assert (graph.reweight(scale).signs != graph.signs).nnz == 0
    assert graph.reweight(scale).notes[-1].startswith("Replaced each weight")


def test_an_unknown_scale_names_the_known_ones():
    with pytest.raises(InputError, match="sqrt"):
        sw.Graph(abs(WEIGHTS)).reweight("rank")
