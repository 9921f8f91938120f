import math

import numpy as np
import pytest

from slepwidget.checks import real_number, true_or_false, whole_number
from slepwidget.errors import InputError


def test_values_come_back_as_python_types():
    found = [whole_number(4.0, "k", most=4), real_number(np.int8(0), "gamma", least=0, most=0)]
    found.append(true_or_false(np.True_, "exact"))
    assert list(map(repr, found)) == ["4", "0.0", "True"]


@pytest.mark.parametrize(
    ("check", "value", "bounds", "expected"),
    [
        (whole_number, True, {}, "a whole number of at least 1"),
        (whole_number, 2.5, {"least": 0}, "a whole number of at least 0"),
        (whole_number, 1001, {"most": 1000}, "a whole number from 1 to 1,000"),
        (real_number, 0, {"above": 0}, "a number above 0"),
        (real_number, 1, {"above": -1, "below": 1}, "a number above -1 and below 1"),
        (real_number, math.inf, {"least": 0}, "a number of at least 0"),
        (real_number, math.nan, {}, "a number"),
        (real_number, "1", {}, "a number"),
        (true_or_false, 0, {}, "True or False"),
    ],
)
def test_a_refusal_gives_the_bounds_and_the_value(check, value, bounds, expected):
    with pytest.raises(InputError) as error:
        check(value, "x", **bounds)
    assert str(error.value) == f"x must be {expected}, not {value!r}."
