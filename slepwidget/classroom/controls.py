"""The lab's buttons and sliders, each tied to a trait of the lab."""

from collections.abc import Callable

import ipywidgets as widgets
from traitlets import Bool, Float, Int, Unicode, Union, link

from slepwidget.classroom.results import MAX_TIME, METHODS, Results
from slepwidget.classroom.settings import (
    ACTIVITIES,
    FUZZIFIER_RANGE,
    FUZZIFIER_STEP,
    MAX_WALK_LENGTH,
    LabSettings,
)
from slepwidget.widget.live_widget import LiveWidget, view_script


class Slider(LiveWidget):
    """The browser's own slider, which sends a value only when the user moves it.

    The sliders of ipywidgets in Colab round their value down when drawn, and send that back.
    """

    _esm = view_script("slider")
    description = Unicode().tag(sync=True)
    value = Union([Int(), Float()]).tag(sync=True)
    min = Float().tag(sync=True)
    max = Float().tag(sync=True)
    step = Float().tag(sync=True)
    disabled = Bool().tag(sync=True)


class Controls:
    """`tabs` chooses the activity, and `bar` holds the controls that the activity uses."""

    def __init__(self, lab: LabSettings, results: Results, picker: widgets.Dropdown) -> None:
        self._lab = lab
        self.tabs = self._choice("activity", ACTIVITIES).add_class("lab-tabs")
        method = self._choice("method", METHODS).add_class("lab-methods")
        self._k = self._slider("k", "Groups k", 1, results.k_max)
        self._best = _button(
            "Best k", lambda: setattr(lab, "k", results.best_k(lab.method, lab.m, lab.steps))
        )
        m = self._slider("m", "Fuzzifier m", *FUZZIFIER_RANGE, step=FUZZIFIER_STEP)
        steps = self._slider("steps", "Walk length", 1, MAX_WALK_LENGTH)
        self._slider_for_method = {"fuzzy_cmeans": m, "walktrap": steps}

        self._back = _button("Back", lambda: self._advance(-1))
        self._next = _button("Next iteration", lambda: self._advance(1)).add_class("lab-primary")
        restart = _button("New start", lambda: setattr(lab, "seed", lab.seed + 1))
        self._last_iteration = 0

        labels = results.graph.labels.tolist()
        nodes = [(results.names[node], labels[node]) for node in results.by_name]
        start = widgets.Dropdown(options=nodes, description="Start")
        link((lab, "start"), (start, "value"))
        time = self._slider("time", "Steps taken", 0, MAX_TIME)
        play = widgets.Play(max=MAX_TIME, interval=700, show_repeat=False)
        # Colab would never make a jslink, as nothing that is displayed refers to it.
        link((lab, "time"), (play, "value"))

        self._controls_for_activity = {
            "methods": [method, self._k, self._best],
            "lens": [method, self._k, self._best, picker],
            "iterations": [self._k, self._back, self._next, restart],
            "walk": [start, time, play],
        }
        children = [method, self._k, self._best, m, steps, picker, self._back, self._next, restart]
        self.bar = widgets.Box([*children, start, time, play]).add_class("lab-controls")

    def show(self, last_iteration: int) -> None:
        lab, self._last_iteration = self._lab, last_iteration
        has_method = lab.activity in ("methods", "lens")
        option = self._slider_for_method.get(lab.method) if has_method else None
        shown = [*self._controls_for_activity[lab.activity], option]
        for control in self.bar.children:
            control.layout.display = None if control in shown else "none"
        self._k.disabled = self._best.disabled = has_method and lab.method == "leiden"
        self._back.disabled = lab.iteration == 0
        self._next.disabled = lab.iteration >= last_iteration

    def _advance(self, by: int) -> None:
        # Quick clicks can arrive before the browser learns that the button is disabled.
        self._lab.iteration = min(max(self._lab.iteration + by, 0), self._last_iteration)

    def _choice(self, trait: str, names: dict[str, str]) -> widgets.ToggleButtons:
        buttons = widgets.ToggleButtons(options=[(name, value) for value, name in names.items()])
        link((self._lab, trait), (buttons, "value"))
        return buttons

    def _slider(self, trait: str, name: str, low: float, high: float, step: float = 1) -> Slider:
        classes = ["widget-inline-hbox", "widget-hslider", f"lab-{trait}"]
        slider = Slider(description=name, min=low, max=high, step=step, _dom_classes=classes)
        link((self._lab, trait), (slider, "value"))
        return slider


def _button(name: str, action: Callable[[], None]) -> widgets.Button:
    button = widgets.Button(description=name)
    button.on_click(lambda _: action())
    return button
