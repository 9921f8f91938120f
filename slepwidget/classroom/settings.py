"""The lab's settings, as traits that are checked when they are set."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Generic, TypeVar

import traitlets
from traitlets.utils.bunch import Bunch

from slepwidget.checks import one_of, real_number, whole_number
from slepwidget.classroom.results import METHODS, WALK_STEPS, Results
from slepwidget.community import Partition
from slepwidget.errors import InputError
from slepwidget.graph.selection import label_positions

ACTIVITIES = {
    "methods": "Compare methods",
    "iterations": "Step through k-means",
    "walk": "Follow a random walk",
    "lens": "Use the lens",
}
FUZZIFIERS = (1.05, 4.0)
MAX_WALK_LENGTH = 10
# In the order in which they are set, since a range can depend on the settings before it.
SETTING_NAMES = ["activity", "method", "m", "steps", "k", "seed", "iteration", "start", "time"]

Value = TypeVar("Value")


class _Setting(traitlets.TraitType, Generic[Value]):
    """A trait with no check of its own. traitlets' Int would refuse NumPy's integers."""

    # traitlets 5.7, which Colab has, cannot be told the type.
    if TYPE_CHECKING:

        def __get__(self, obj: object, cls: object = None) -> Value: ...  # type: ignore[override]


class LabSettings(traitlets.HasTraits):
    """`Lab` says what each setting means."""

    activity = _Setting[str]("methods")
    method = _Setting[str]("kmeans")
    k = _Setting[int](1)
    m = _Setting[float](2.0)
    steps = _Setting[int](4)
    seed = _Setting[int](0)
    iteration = _Setting[int](0)
    time = _Setting[int](0)
    start = _Setting[Hashable]()

    _results: Results

    def _apply_settings(self, settings: Mapping[str, object]) -> None:
        for name in settings:
            one_of(name, "A setting of the lab", SETTING_NAMES)
        results = self._results
        self.start, self.method = results.graph.labels[0], results.sound_method()
        # The fuzzifier begins low enough to tell apart about as many groups as the graph has.
        usual_k = min(results.tree(self.steps).best, len(results.scree.wss))
        self.m = max(results.fuzzy(usual_k, None).m or self.m, FUZZIFIERS[0])
        for name in SETTING_NAMES:
            if name in settings:
                setattr(self, name, settings[name])
            elif name == "k" and self.activity == "iterations":
                self.k = results.scree.elbow or min(2, len(results.scree.wss))
            elif name == "k":
                self.k = results.best_k(self.method, self.m, self.steps)

    def _kmeans_run(self) -> tuple[Partition, ...]:
        return self._results.kmeans_run(self.k, self.seed)

    @traitlets.validate("activity", "method")
    def _check_choice(self, proposal: Bunch) -> str:
        name = proposal.trait.name
        return one_of(proposal.value, name, ACTIVITIES if name == "activity" else METHODS)

    @traitlets.validate("k", "m", "steps", "seed", "iteration", "time")
    def _check_range(self, proposal: Bunch) -> float:
        name, value = proposal.trait.name, proposal.value
        low, high = {
            "k": (1, self._results.k_max),
            "m": FUZZIFIERS,
            "steps": (1, MAX_WALK_LENGTH),
            "seed": (0, 2**32 - 1),
            "iteration": (0, len(self._kmeans_run()) - 1 if name == "iteration" and value else 0),
            "time": (0, WALK_STEPS),
        }[name]
        number = (
            real_number(value, name, above=1)
            if name == "m"
            else whole_number(value, name, int(low))
        )
        if not low <= number <= high:
            raise InputError(f"In this lab {name} runs from {low} to {high}. It was {number}.")
        return number

    @traitlets.validate("start")
    def _check_start(self, proposal: Bunch) -> Hashable:
        graph = self._results.graph
        (position,) = label_positions(graph, [proposal.value])
        return graph.labels.tolist()[position]
