"""A magnifying glass on a network's community structure: graph Slepians in Jupyter."""

import gc
import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from slepwidget import analysis, build, community, datasets, errors, plot
    from slepwidget.classroom import lab
    from slepwidget.errors import SlepwidgetError
    from slepwidget.graph import Graph
    from slepwidget.io import read
    from slepwidget.spectral import Eigenbasis, Slepians, eigenbasis
    from slepwidget.spectral.choose_basis import slepians
    from slepwidget.widget.explorer import Explorer, explore, load

__all__ = [
    "Eigenbasis",
    "Explorer",
    "Graph",
    "Slepians",
    "SlepwidgetError",
    "analysis",
    "build",
    "community",
    "datasets",
    "eigenbasis",
    "errors",
    "explore",
    "lab",
    "load",
    "plot",
    "read",
    "slepians",
]

# Names load on first use, which keeps `import slepwidget` free of the heavy libraries.
_MODULE_OF = {
    "Eigenbasis": "spectral",
    "Explorer": "widget.explorer",
    "Graph": "graph",
    "Slepians": "spectral",
    "SlepwidgetError": "errors",
    "eigenbasis": "spectral",
    "explore": "widget.explorer",
    "lab": "classroom",
    "load": "widget.explorer",
    "read": "io",
    "slepians": "spectral.choose_basis",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _imported(f"{__name__}.{_MODULE_OF.get(name, name)}")
    return getattr(module, name) if name in _MODULE_OF else module


def _imported(name: str) -> ModuleType:
    """The garbage collector would take a fifth of the time to import pandas, and find little."""
    if name in sys.modules or not gc.isenabled() or gc.get_freeze_count():
        return import_module(name)
    gc.disable()
    try:
        return import_module(name)
    finally:
        # This moves the new objects to the oldest generation, without a pass over them.
        gc.freeze()
        gc.unfreeze()
        gc.enable()


def __dir__() -> list[str]:
    return list(__all__)
