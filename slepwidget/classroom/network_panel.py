"""The network, coloured by group."""

from collections.abc import Callable

import traitlets

from slepwidget.classroom.network_layout import NetworkLayout, fading
from slepwidget.classroom.panel import Panel
from slepwidget.classroom.shown import Shown
from slepwidget.classroom.terms import TERMS
from slepwidget.classroom.theme import group_variables
from slepwidget.widget.live_widget import LiveWidget, view_script


class NetworkView(LiveWidget):
    """Draws the network, and shows the node or the term under the pointer in any panel.

    js/src/classroom/model.ts says what the traits hold.
    """

    _esm = view_script("lab")
    drawing = traitlets.Dict().tag(sync=True)
    grouping = traitlets.Dict().tag(sync=True)
    terms = traitlets.Dict(TERMS).tag(sync=True)


class NetworkPanel(Panel):
    def __init__(self, layout: NetworkLayout, on_click: Callable[[int], None]) -> None:
        drawing = {
            "names": layout.names,
            "places": layout.places.round(4).tolist(),
            "diameter": layout.diameter,
            "aspect": layout.aspect,
            "named": layout.named,
            "tags": layout.tags,
            "fontSize": layout.font_size,
            "edges": [edges._asdict() | {"ends": edges.ends.tolist()} for edges in layout.edges],
        }
        self.view, self._omitted = NetworkView(drawing=drawing), layout.omitted
        self.view.on_msg(lambda _, message, __: on_click(message["clicked"]))
        super().__init__("network", self.view)

    def set_title(self, title: str, detail: str) -> None:
        super().set_title(title, detail + self._omitted)

    def show(self, shown: Shown) -> None:
        partition, chances = shown.partition, shown.chances
        (opacities, inks), memberships = fading(shown), partition.memberships
        self.view.grouping = {
            "groups": (partition.labels - 1).tolist(),
            "fills": group_variables(partition),
            "inks": inks.tolist(),
            "memberships": None if memberships is None else memberships.round(5).values.tolist(),
            "chances": None if chances is None else chances.tolist(),
            "opacities": opacities.tolist(),
            "ringed": shown.ringed,
            "sorted": shown.order.tolist(),
            "leaves": shown.tree.leaf_order().tolist(),
        }
