import pytest

from slepwidget.errors import InputError


def lines(rows, sep=","):
    return "".join(sep.join(map(str, row)) + "\n" for row in rows)


def follow(make, *answers):
    """The result of taking each answer in turn, each from the advice of an error."""
    given = {}
    for answer in answers:
        with pytest.raises(InputError) as caught:
            make(**given)
        assert answer in [advice.arguments for advice in caught.value.advice], caught.value
        given |= answer
    return make(**given)
