"""For a box of ordinary widgets: a last picture, and a notice when the kernel has gone."""

from importlib.resources import files
from uuid import uuid4

import anywidget
import ipywidgets
import traitlets

from slepwidget.widget.last_picture import LastPicture


class Presence(anywidget.AnyWidget):
    """Put it among the children of `box`. It takes no room while the kernel is there.

    The box displays itself through `picture`, and calls `changed` at each change.
    """

    _esm = (files("slepwidget") / "static" / "presence.js").read_text(encoding="utf-8")
    _comm_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, box: ipywidgets.DOMWidget, noun: str) -> None:
        comm_id = uuid4().hex
        super().__init__(model_id=comm_id, _comm_id=comm_id)
        self.picture = LastPicture(box, comm_id, noun)
        # The view's only message says that there has been no change for a moment.
        self.on_msg(lambda *_: self.picture.refresh())

    def changed(self) -> None:
        self.picture.mark_outdated()
        self.send({})
