"""The lab's settings, as traits that are checked when they are set."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

import traitlets
from traitlets.utils.bunch import Bunch

from slepwidget.checks import one_of, real_number, whole_number
from slepwidget.classroom.results import MAX_TIME, METHODS, Results
from slepwidget.graph.selection import label_positions

ACTIVITIES = {
    "methods": "Compare methods",
    "iterations": "Step through k-means",
    "walk": "Follow a random walk",
    "lens": "Use the lens",
}
FUZZIFIER_STEP = 0.05
FUZZIFIER_RANGE = (1.05, 4.0)
MAX_WALK_LENGTH = 10  # Of WalkTrap's walks.
# In the order in which they are set, since a range can depend on the settings before it.
SETTING_NAMES = ["activity", "method", "m", "steps", "k", "seed", "iteration", "start", "time"]

Value = TypeVar("Value")


class _AnyValue(traitlets.TraitType, Generic[Value]):
    """A trait with no check of its own. traitlets' Int would refuse NumPy's integers."""

    # TraitType is not generic in traitlets 5.7, which Colab has, so the type is declared here.
    if TYPE_CHECKING:

        def __get__(self, obj: object, cls: object = None) -> Value: ...  # type: ignore[override]


class LabSettings(traitlets.HasTraits):
    """`Lab` says what each setting means."""

    activity = _AnyValue[str]("methods")
    method = _AnyValue[str]("kmeans")
    k = _AnyValue[int](1)
    m = _AnyValue[float](2.0)
    steps = _AnyValue[int](4)
    seed = _AnyValue[int](0)
    iteration = _AnyValue[int](0)
    time = _AnyValue[int](0)
    start = _AnyValue[Hashable]()

    _results: Results

    def _apply_settings(self, settings: Mapping[str, object]) -> None:
        for name in settings:
            one_of(name, "A setting of the lab", SETTING_NAMES)
        results = self._results
        self.start, self.method = results.graph.labels[0], results.first_method()
        # m starts at the value that fuzzy c-means chooses for the likely number of groups.
        likely_k = min(results.tree(self.steps).best, len(results.scree.wss))
        self.m = max(results.fuzzy(likely_k, None).m or self.m, FUZZIFIER_RANGE[0])
        for name in SETTING_NAMES:
            if name in settings:
                setattr(self, name, settings[name])
            elif name == "k" and self.activity == "iterations":
                self.k = results.scree.elbow or likely_k
            elif name == "k":
                self.k = results.best_k(self.method, self.m, self.steps)

    @traitlets.validate("activity", "method", "k", "m", "steps", "seed", "time")
    def _check_setting(self, proposal: Bunch) -> object:
        checks: dict[str, Callable[[object, str], object]] = {
            "activity": partial(one_of, options=ACTIVITIES),
            "method": partial(one_of, options=METHODS),
            "k": partial(whole_number, most=self._results.k_max),
            "m": partial(real_number, least=FUZZIFIER_RANGE[0], most=FUZZIFIER_RANGE[1]),
            "steps": partial(whole_number, most=MAX_WALK_LENGTH),
            "seed": partial(whole_number, least=0, most=2**32 - 1),
            "time": partial(whole_number, least=0, most=MAX_TIME),
        }
        return checks[proposal.trait.name](proposal.value, proposal.trait.name)

    @traitlets.validate("iteration")
    def _check_iteration(self, proposal: Bunch) -> int:
        # Going back to 0 must work even at a k for which k-means fails.
        last = len(self._results.kmeans_steps(self.k, seed=self.seed)) - 1 if proposal.value else 0
        return whole_number(proposal.value, "iteration", 0, last)

    @traitlets.validate("start")
    def _check_start(self, proposal: Bunch) -> Hashable:
        graph = self._results.graph
        (position,) = label_positions(graph, [proposal.value])
        return graph.labels.tolist()[position]


def fuzzifiers_beside(m: float) -> list[float]:
    """The values one step up and one step down on the slider, rounded as the browser sends them."""
    low, high = FUZZIFIER_RANGE
    beside = (round(m + step, 2) for step in (FUZZIFIER_STEP, -FUZZIFIER_STEP))
    return [value for value in beside if low <= value <= high]
