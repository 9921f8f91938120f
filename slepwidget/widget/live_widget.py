"""The base of the widgets whose views are made by js/src/wire/live-widget.ts."""

from importlib.resources import files
from uuid import uuid4

import anywidget
import traitlets


def view_script(name: str) -> str:
    """The built module of the entry point js/src/`name`.ts."""
    return (files("slepwidget") / "static" / f"{name}.js").read_text(encoding="utf-8")


class LiveWidget(anywidget.AnyWidget):
    """A widget whose view knows its id, which anywidget's model does not tell."""

    _comm_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: object) -> None:
        comm_id = uuid4().hex
        super().__init__(model_id=comm_id, _comm_id=comm_id, **traits)
