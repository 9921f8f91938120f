"""Results whose arrays cannot be changed in place, so that caches and views can share them."""

from dataclasses import dataclass, fields

import numpy as np

from slepwidget.graph.frozen import frozen_array


@dataclass(frozen=True, eq=False, repr=False)
class ReadOnly:
    """A base for dataclasses, which makes their array fields read-only."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.memmap):
                # The flag is set on a view, so that the caller's memory map stays writeable.
                vars(self)[name] = view = value.view()
                view.flags.writeable = False
            elif isinstance(value, np.ndarray):
                vars(self)[name] = frozen_array(value)

    def __reduce__(self) -> tuple[object, ...]:
        # Unpickled or copied arrays are writeable, so they go through the constructor again.
        return type(self), tuple(getattr(self, field.name) for field in fields(self))
