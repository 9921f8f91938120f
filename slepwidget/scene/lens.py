"""The four choices that decide the Slepian vectors. js/src/state/lens.ts has the same types."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from slepwidget.errors import InputError
from slepwidget.spectral import Criterion, Operator
from slepwidget.wording import quote

# The arguments of `Scene.changed` that change the lens.
LENS_SETTINGS = ("selection", "bandwidth", "operator", "criterion")


@dataclass(frozen=True, eq=False)
class CheckedWeights:
    """A selection that is already checked and in node order, so never mistaken for labels."""

    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Lens:
    """A selection, as a read-only weight for each node, and the band in which to concentrate it."""

    weights: np.ndarray
    bandwidth: int
    operator: Operator
    criterion: Criterion

    def settings(self) -> dict[str, object]:
        """The arguments with which `Scene.changed` goes to this lens."""
        values = CheckedWeights(self.weights), self.bandwidth, self.operator, self.criterion
        return dict(zip(LENS_SETTINGS, values, strict=True))


@dataclass(frozen=True, eq=False)
class NamedSelection:
    """A lens that the user has kept. The tour is a sequence of these.

    `view` holds some or all of the `KEPT_SETTINGS`. Going to it leaves the others alone.
    """

    name: str
    caption: str
    lens: Lens
    view: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.strip() and isinstance(self.caption, str)):
            raise InputError(
                "A selection's name and caption are text, "
                f"not {quote(self.name)} and {quote(self.caption)}."
            )

    def settings(self) -> dict[str, object]:
        """The arguments with which `Scene.changed` goes to this picture."""
        return {**self.lens.settings(), **self.view}
