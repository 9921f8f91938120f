"""For a box of ordinary widgets: a last picture, the host's theme, a notice of a lost kernel."""

import ipywidgets

from slepwidget.widget.last_picture import LastPicture
from slepwidget.widget.live_widget import LiveWidget, view_script


class Presence(LiveWidget):
    """Put it among the children of `box`. It takes no room while the kernel is there.

    The box displays itself through `picture`, and calls `changed` at each change. It gets the
    attribute `data-theme`, "light" or "dark", if it and this child inherit the host's text colour.
    """

    _esm = view_script("presence")

    def __init__(self, box: ipywidgets.DOMWidget, noun: str) -> None:
        super().__init__(_dom_classes=["sw-presence"])
        self.picture = LastPicture(box, self.model_id, noun)
        # The view's only message says that there has been no change for a moment.
        self.on_msg(lambda *_: self.picture.refresh())

    def changed(self) -> None:
        self.picture.mark_outdated()
        self.send({})
