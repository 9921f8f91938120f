"""A widget whose traits are windows on one Scene, which it keeps in step with the browser."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import anywidget
import numpy as np
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display

from slepwidget.community import Partition
from slepwidget.errors import SlepwidgetError
from slepwidget.progress import report_progress_to
from slepwidget.scene import Scene
from slepwidget.scene.lens import LENS_SETTINGS
from slepwidget.scene.wire import (
    WIRE_NAMES,
    decode_settings,
    encode_setting,
    pack,
    pack_message,
    unpack,
)
from slepwidget.widget.answers import SOLVES, detect
from slepwidget.widget.feed import Feed

_UNCHANGED = object()


class Setting(traitlets.TraitType[Any, Any]):
    """A trait that reads the scene, and that is set by making a new scene or not at all.

    Args:
        field: The field of the view that it shows, if that has another name.
        argument: What `Scene.changed` calls it, likewise.
        read: Gives the value that users see, where that is not the field itself.
    """

    def __init__(
        self,
        field: str | None = None,
        argument: str | None = None,
        read: Callable[[Scene], Any] | None = None,
    ) -> None:
        super().__init__()
        self._field, self._argument, self._read = field, argument, read

    def class_init(self, cls: Any, name: str | None) -> None:
        super().class_init(cls, name)
        if name in WIRE_NAMES:
            self.tag(sync=True, to_json=self._to_json, from_json=lambda *_: _UNCHANGED)

    def _to_json(self, _: Any, widget: "LiveScene") -> Any:
        value = pack(encode_setting(widget.scene.view, str(self.name)))
        return [*value, widget._turns_set] if self.name == "turn" else value

    def stored(self, scene: Scene) -> Any:
        name = self._field or str(self.name)
        return getattr(scene.lens if hasattr(scene.lens, name) else scene.view, name)

    def shown(self, scene: Scene) -> Any:
        return self._read(scene) if self._read else self.stored(scene)

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self.shown(obj.scene)

    def set(self, obj: Any, value: Any) -> None:
        if value is not _UNCHANGED:
            obj.update(**{self._argument or str(self.name): value})


class LiveScene(anywidget.AnyWidget):
    """The plumbing beneath `Explorer`."""

    _esm = (files("slepwidget") / "static" / "widget.js").read_text(encoding="utf-8")
    _repick = Setting("repick")
    partition = traitlets.Instance(Partition, allow_none=True, read_only=True)

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        # The browser turns the picture by itself, and must not undo a turn that Python has set
        # since. So a turn travels with the number of those that its sender knew of.
        self._turns_set = 0
        super().__init__()
        self._feed = Feed(self.send)
        self._feed.begin(scene)
        self.on_msg(self._answer)
        _when_the_cell_ends(lambda: self._feed.show(self._scene))

    @property
    def scene(self) -> Scene:
        """What is on show, as a value that later changes leave alone."""
        return self._scene

    def update(self, **settings: Any) -> None:
        """Change several settings as one step. If any is bad, none changes."""
        with self._progress_in_view():
            scene = self._scene.changed(**settings)
        self._turns_set += "turn" in settings
        self._adopt(scene, ["turn"] if "turn" in settings else [])

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_() or ({}, {})
        display(data, metadata=metadata, raw=True)
        self._feed.show(self._scene)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Take what the user changed in the browser, or refuse it whole and say why there."""
        if "turn" in sync_data and sync_data["turn"][2] != self._turns_set:
            sync_data = {name: value for name, value in sync_data.items() if name != "turn"}
        # For our settings this only sends the echo, which settles whose change came last when
        # the user and a running cell both set one. The browser drops the echoes of a drag's past.
        super().set_state(sync_data)
        ours = {name: value for name, value in sync_data.items() if name in WIRE_NAMES}
        try:
            settings = decode_settings(unpack(ours), len(self._scene.graph))
            if settings.pop("_repick", None) is False:
                settings.setdefault("bandwidth", self._scene.lens.bandwidth)
            with self._progress_in_view():
                scene = self._scene.changed(**settings)
        except (SlepwidgetError, KeyboardInterrupt) as error:
            self.send_state([*ours, "bandwidth"])
            self.send({"type": "refusal", "error": str(error) or "Interrupted."})
            return
        # The lock keeps ipywidgets from sending back what the browser has just said.
        with self._lock_property(**ours):
            self._adopt(scene)

    @traitlets.validate("selection", *WIRE_NAMES)
    def _checked_already(self, _: Any) -> object:
        # `hold_trait_notifications` sets each trait again as it ends, which would flatten weights.
        return _UNCHANGED

    def _adopt(self, scene: Scene, even_if_equal: Sequence[str] = ()) -> None:
        old, self._scene = self._scene, scene
        self._feed.update(scene)
        changes = []
        for name, trait in self.traits().items():
            if isinstance(trait, Setting) and _differ(trait.stored(old), trait.stored(scene)):
                before, after = trait.shown(old), trait.shown(scene)
                if name != "selection" or before != after:
                    changes.append((name, before, after))
        # The browser hears of all the changes at once, and before any observer can take its time.
        news = [
            name
            for name, _, after in changes
            if name in WIRE_NAMES and self._should_send_property(name, after)
        ]
        self.send_state({*news, *even_if_equal})
        for name, before, after in changes:
            self._notify_trait(name, before, after)

    def notify_change(self, change: Any) -> None:
        """Tell the observers. `_adopt` has told the browser of its own settings."""
        if change["name"] in WIRE_NAMES:
            traitlets.HasTraits.notify_change(self, change)
        else:
            super().notify_change(change)

    def _answer(self, _: Any, message: dict[str, Any], buffers: Sequence[Any]) -> None:
        question, answer, error = message["question"], None, None
        details = decode_settings(unpack(message["details"], buffers), len(self.graph))
        lens = {key: details.pop(key) for key in LENS_SETTINGS if key in details}
        try:
            if question == "parts":
                if not details["begun"]:
                    self._feed.begin(self.scene)
                self._feed.show(self.scene)
            elif question == "communities":
                answer = self._color_by_communities(self.scene.changed(**lens), **details)
            else:
                with report_progress_to(lambda task, fraction: None):
                    scene = self.scene.changed(**{"criterion": "concentration"} | lens)
                    answer = SOLVES[question](scene, **details)
        except (SlepwidgetError, KeyboardInterrupt) as refusal:
            error = str(refusal) or "Interrupted."
        packed, sent = pack_message(answer)
        self.send({"type": "reply", "id": message["id"], "answer": packed, "error": error}, sent)

    def _color_by_communities(self, lens: Scene, method: str, k: int) -> tuple[str, ...]:
        with self._progress_in_view():
            partition, recipe = detect(lens, method, k)
        table, name = self.scene.table.with_style("color", partition, recipe)
        self._adopt(self.scene.with_table(table, color=name))
        self.set_trait("partition", partition)
        return partition.notes

    @contextmanager
    def _progress_in_view(self) -> Iterator[None]:
        told: tuple[str, float] | None = None

        def tell(task: str, fraction: float) -> None:
            nonlocal told
            # The kernel's messages are rate-limited, so only whole steps are worth one.
            if told != (step := (task, round(fraction * 25) / 25)):
                told = step
                self.send({"type": "work", "work": {"task": task, "fraction": step[1]}})

        try:
            with report_progress_to(tell):
                yield
        finally:
            if told:
                self.send({"type": "work", "work": None})


def _when_the_cell_ends(action: Callable[[], None]) -> None:
    """A view inside another widget is displayed unannounced, and the next cell may be long."""
    if shell := get_ipython():

        def once() -> None:
            shell.events.unregister("post_execute", once)
            action()

        shell.events.register("post_execute", once)


def _differ(before: Any, after: Any) -> bool:
    # A scene keeps the same array for as long as the selection is equal.
    return before is not after if isinstance(before, np.ndarray) else bool(before != after)
