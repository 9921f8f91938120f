"""The choices that decide the Slepian vectors. js/src/state/lens.ts has the same types."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from slepwidget.errors import InputError
from slepwidget.spectral import Criterion, Operator
from slepwidget.wording import quote

# The arguments of `Scene.changed` that change the lens.
LENS_SETTINGS = ("selection", "bandwidth", "operator", "criterion", "exact")


@dataclass(frozen=True, eq=False)
class CheckedWeights:
    """A selection that is already checked and in node order, so never mistaken for labels."""

    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Lens:
    """A selection, as a read-only weight for each node, and the band in which to concentrate it.

    This is what a `LensRequest` was solved to: W ends a tie, and `exact` says whether the band is
    made of eigenvectors. Asking for these settings gives the same lens again.
    """

    weights: np.ndarray
    bandwidth: int
    operator: Operator
    criterion: Criterion
    exact: bool

    def settings(self) -> dict[str, object]:
        """The arguments with which `Scene.changed` goes to this lens."""
        rest = {name: getattr(self, name) for name in LENS_SETTINGS[1:]}
        return {"selection": CheckedWeights(self.weights), **rest}

    @property
    def bandwidth_text(self) -> str:
        """Such as W = 20, or W ≈ 1,250 for an estimate."""
        return f"W ≈ {self.bandwidth:,}" if not self.exact else f"W = {self.bandwidth}"


@dataclass(frozen=True, eq=False)
class NamedSelection:
    """A lens that the user has kept. The tour is a sequence of these.

    `view` holds some or all of the `KEPT_SETTINGS`. Recalling it changes only those.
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
        """The arguments with which `Scene.changed` goes to this lens and its view."""
        return {**self.lens.settings(), **self.view, "stop": self.name}
