"""Checks that the analyses share."""

from slepwidget.errors import InputError
from slepwidget.spectral import Slepians


def check_slepians(slepians: object, *, needs_selection: bool = False) -> None:
    if not isinstance(slepians, Slepians):
        raise InputError(
            f"This takes Slepians, not {type(slepians).__name__}. "
            "Pass explorer.slepians, or sw.slepians(graph, selection)."
        )
    if needs_selection and not slepians.weights.any():
        raise InputError("Nothing is selected. Select some nodes first.")
