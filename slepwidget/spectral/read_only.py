"""Results whose arrays cannot be changed in place, so that caches and views can share them."""

from dataclasses import dataclass, fields

import numpy as np

from slepwidget.graph.frozen import frozen_array


@dataclass(frozen=True, eq=False, repr=False)
class ReadOnly:
    """The base of a dataclass that locks its arrays."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.memmap):
                # Only a view is locked, so that the caller's own memory map stays writeable.
                vars(self)[name] = view = value.view()
                view.flags.writeable = False
            elif isinstance(value, np.ndarray):
                vars(self)[name] = frozen_array(value)

    def __reduce__(self) -> tuple[object, ...]:
        # A copied array is writeable, so a copy is made by the constructor, which locks it.
        return type(self), tuple(getattr(self, field.name) for field in fields(self))
