"""A magnifying glass on a network's community structure: graph Slepians in Jupyter."""

from importlib import import_module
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
    if name in _MODULE_OF:
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
