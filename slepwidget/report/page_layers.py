"""The layers that a page holds: those that its author chose, and nothing of the others.

A basis gives its graph away. So unless the page shows the sum of all layers, its own sum is of the
chosen ones, and of the full sum it holds only the picture to which its views are fitted.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from slepwidget.arrays import Floats
from slepwidget.errors import InputError
from slepwidget.scene import Lens, Scene, parts
from slepwidget.scene.frame import AUTOMATIC, Frame, NamedVector
from slepwidget.scene.view import Choice
from slepwidget.scene.wire import to_bitmap
from slepwidget.spectral import Eigenbasis, Operator
from slepwidget.spectral.basis import Basis
from slepwidget.spectral.choose_basis import Focus
from slepwidget.wording import count, quote_some

# How many of a basis's vectors a page holds for these lenses.
SizeOf = Callable[[Basis, list[Lens]], int]

# The sum's places are rounded to this share of the farthest, which is about a pixel. Exact vectors
# are equations for the edges of the other layers.
_PIXEL = 1 / 128


@dataclass(frozen=True)
class PageLayers:
    """`names` are the layers that the page holds, and `views` its own scene and its tour's."""

    views: list[Scene]
    names: Choice

    @classmethod
    def of(cls, views: list[Scene], asked_for: object) -> "PageLayers":
        """The layers on show in any view, and those asked for. True asks for all."""
        graph = views[0].graph
        names = [name for view in views for side in view.sides for name in side or ()]
        if asked_for is True or (asked_for is None and graph.origin.public and not names):
            names += graph.layers
        elif asked_for is not None and asked_for is not False:
            names += graph.layers.chosen(asked_for)
        return cls(views, graph.layers.chosen(names) if names else ())

    @property
    def holds_sum(self) -> bool:
        """Whether the sum of all layers is on show, or follows from the layers that are."""
        is_shown = any(view.view.layers is None for view in self.views)
        return is_shown or len(self.names) == len(self.views[0].graph.layers)

    def sum_scene(self) -> Scene:
        """The opening view and its tour, on the sum that the page holds."""
        scene = self.views[0]
        tour = tuple(
            replace(named, view={**named.view, "layers": None, "against": None})
            for named in scene.view.tour
        )
        scene = replace(scene, view=replace(scene.view, layers=None, against=None, tour=tour))
        if self.holds_sum:
            return scene
        graph = scene.graph.layers.sum(self.names)
        if not graph.n_edges:
            raise InputError(
                f"There are no edges in {quote_some(self.names)}, so the page would be empty. "
                "Show another layer, or name one in layers=."
            )
        table = replace(scene.table, graph=graph)
        return Scene(table, {}, scene.positions, scene.view).solved().with_stops_solved()

    def opening_frame(self) -> Frame:
        frame = self.views[0].frame
        if self.holds_sum:
            return frame
        whole = _as_drawn(self.views[0])
        before = frame.before and replace(frame.before, color_vector=None)
        return replace(frame, whole=whole, before=before, color_vector=whole.color_vector)

    def all_parts(self, size_of: SizeOf) -> Iterator[parts.Part]:
        """Each layer, and each sum of layers that a view shows, with the bases that they need."""
        if not self.names:
            return
        graph = self.views[0].graph
        shown = [side for view in self.views for side in view.sides if side]
        choices = list(dict.fromkeys([*((name,) for name in self.names), *shown]))
        is_whole = not self.holds_sum or len(self.names) == len(graph.layers)
        yield parts.layer_list_part(graph, self.names, choices, is_whole)
        for choice in choices:
            yield parts.layer_part(graph, choice)
            yield from (
                parts.of_layers(part, choice) for part in self._basis_parts(choice, size_of)
            )
        for view in () if self.holds_sum else self.views:
            yield _held_frame_part(view)

    def facts(self) -> dict[str, str]:
        """What the page says that it holds of a graph with layers."""
        if not (layers := self.views[0].graph.layers):
            return {}
        listed = ", ".join(self.names)
        if not self.names:
            text = f"Only the sum of {count(len(layers), 'layer')}"
        elif len(self.names) == len(layers):
            text = f"All: {listed}"
        elif self.holds_sum:
            text = f"{listed}; and the sum of all {len(layers):,}, which a view shows"
        else:
            text = (
                f"Only {listed}. The list of nodes, the layout, and the branches and colours of "
                "the page's own views come from a sum with other layers, whose edges are not here. "
                "At other settings, the branches are those of the layers that are"
            )
        return {"Layers": text}

    def _basis_parts(self, choice: Choice, size_of: SizeOf) -> Iterator[parts.Part]:
        longest: dict[Operator, Eigenbasis] = {}
        focused: dict[tuple[bytes, Operator], Focus] = {}
        lenses = []
        for view in self.views:
            at = view.changed(layers=choice, against=None)
            if not (answer := at.layer_answers.get(choice)):
                continue
            basis, operator = answer.basis, at.lens.operator
            widest = max([answer.bandwidth, *at.eigenvectors_shown])
            lenses.append(replace(at.lens, bandwidth=widest, exact=basis.exact))
            if isinstance(basis, Eigenbasis):
                known = longest.get(operator, basis)
                longest[operator] = max(known, basis, key=lambda each: each.size)
            elif focus := answer.focus:
                key = focus.weights.tobytes(), operator
                focused[key] = max(focused.get(key, focus), focus, key=lambda each: each.widest)
        for basis in longest.values():
            yield parts.basis_part(basis, size_of(basis, lenses), in_page=True)
        for focus in focused.values():
            yield parts.focus_part(focus, lambda rung: size_of(rung, lenses), in_page=True)


def _held_frame_part(view: Scene) -> parts.Part:
    lens, settings = view.lens, view.view
    body = {
        "weights": to_bitmap(lens.weights),
        "isAutomatic": settings.request.bandwidth is None,
        "operator": lens.operator,
        "criterion": lens.criterion,
        "axes": settings.axes,
        "colorVector": AUTOMATIC if settings.color is None else view.color_vector,
        "compares": settings.against is not None,
        "frame": parts.frame_part(_as_drawn(view))["body"],
    }
    return {"kind": "heldFrame", "body": body}


def _as_drawn(view: Scene) -> Frame:
    """The sum's frame with no more than the page draws of it: branches, directions and colours."""
    whole, selected = view.frame.whole or view.frame, view.lens.weights > 0

    def rounded(values: np.ndarray, is_drawn: bool) -> Floats:
        step = _PIXEL * np.abs(values).max()
        return np.round(values / step) * step if is_drawn and step else np.zeros_like(values)

    def vector(named: NamedVector, is_drawn: bool) -> NamedVector:
        return NamedVector(named.name, rounded(named.values, is_drawn).astype(np.float32), 0.0)

    if branches := whole.branches:
        is_by_angle = whole.is_radial and view.view.color == "angle"
        branches = replace(
            branches,
            branch=np.where(selected | is_by_angle, branches.branch, -1),
            second=np.where(is_by_angle, branches.second, -1),
            lean=np.zeros(len(selected)),
            # The node at a branch's tip may give it its name.
            reach=(selected & np.isclose(branches.reach, 1, rtol=0)).astype(float),
            x=rounded(branches.x, is_by_angle),
            y=rounded(branches.y, is_by_angle),
        )
    return replace(
        whole,
        concentrations=np.zeros_like(whole.concentrations),
        x=vector(whole.x, not whole.is_radial),
        y=vector(whole.y, not whole.is_radial),
        color_vector=whole.color_vector and vector(whole.color_vector, True),
        unstable_axes=False,
        branches=branches,
    )
