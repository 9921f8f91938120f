"""What `ipywidgets.link` needs in order to keep an explorer and another widget in agreement."""

from collections.abc import Callable
from typing import Any

import traitlets
from traitlets import Bunch

from slepwidget.errors import SlepwidgetError

Observer = Callable[[Bunch], object]


class Linkable(traitlets.HasTraits):
    """Wraps the observers that a link registers, and leaves all others as they are."""

    def setup_instance(self, /, *args: object, **kwargs: object) -> None:
        self._link_observers: dict[Observer, _LinkObserver] = {}
        super().setup_instance(*args, **kwargs)

    def observe(self, handler: Observer, names: Any = traitlets.All, type: Any = "change") -> None:
        if isinstance(link := getattr(handler, "__self__", None), traitlets.link):
            self._link_observers[handler] = _LinkObserver(link, handler, self)
        super().observe(self._link_observers.get(handler, handler), names, type)

    def unobserve(
        self, handler: Observer, names: Any = traitlets.All, type: Any = "change"
    ) -> None:
        if wrapped := self._link_observers.pop(handler, None):
            wrapped.stop()
        super().unobserve(wrapped or handler, names, type)


class _LinkObserver:
    """Passes the explorer's value to the other end of a link, through the link's own observer."""

    def __init__(self, link: traitlets.link, observer: Observer, explorer: Linkable) -> None:
        self._link, self._observer, self._explorer = link, observer, explorer
        ends = sorted([link.source, link.target], key=lambda end: end[0] is not explorer)
        (_, self._name), (self._other, self._other_name) = ends
        if self._name == "bandwidth":
            # An observer of all types of change runs after the link's own.
            self._other.observe(self._send_back, self._other_name, traitlets.All)
            self._send_back()

    def __call__(self, change: Bunch) -> None:
        try:
            self._observer(change)
        except ValueError as error:
            # After passing the value on, a link compares it with !=, which raises for a Series.
            if self._name != "weights" or isinstance(error, SlepwidgetError):
                raise

    def stop(self) -> None:
        if self._name == "bandwidth":
            self._other.unobserve(self._send_back, self._other_name, traitlets.All)

    def _send_back(self, _: object = None) -> None:
        """Give the other widget the bandwidth as the explorer has rounded it."""
        self._observer(Bunch(name=self._name, new=getattr(self._explorer, self._name)))
