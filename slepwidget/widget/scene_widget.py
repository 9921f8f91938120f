"""A widget that holds one Scene, and keeps its traits and the browser in step with it."""

import logging
import time
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from threading import RLock

import traitlets
from IPython.core.getipython import get_ipython

from slepwidget.community import Partition
from slepwidget.errors import SlepwidgetError
from slepwidget.progress import report_progress_to
from slepwidget.report.page_data import colors_left_behind
from slepwidget.scene import Scene
from slepwidget.scene.preview import preview
from slepwidget.scene.view import SETTINGS
from slepwidget.scene.wire import Message, decode_settings
from slepwidget.threads import one_thread
from slepwidget.widget.answers import describe_communities, find_communities, solve
from slepwidget.widget.channel import Channel
from slepwidget.widget.exports import TypedCode, exported_file, graph_expression
from slepwidget.widget.last_picture import LastPicture
from slepwidget.widget.links import Linkable
from slepwidget.widget.live_widget import LiveWidget, view_script
from slepwidget.widget.part_sender import PartSender, is_sent_in_stages
from slepwidget.widget.traits import ALREADY_SET, SceneTrait

# The server limits the rate of messages, so a task reports its progress at most this many times.
_PROGRESS_STEPS = 25
# Python rests this long after a display. On two cores, its work would slow the first paint.
_FIRST_PAINT_SECONDS = 0.1


class SceneWidget(Linkable, LiveWidget):
    """The base of `Explorer`. js/src/wire/connection.ts is its other end."""

    _esm = view_script("widget")
    # The browser sets this after its changes, because marimo reruns cells only for a synced trait.
    _last_change = traitlets.Int().tag(sync=True)
    partition = traitlets.Instance(Partition, allow_none=True, read_only=True)

    def __init__(self, scene: Scene, graph_as_typed: TypedCode | None = None) -> None:
        self._scene, self._graph_as_typed = scene, graph_as_typed
        # Behind a preview. It is solved at the first use of `scene`, while the browser paints.
        self._unsolved: Scene | None = None
        # Some hosts handle the browser's messages on another thread than the cells.
        self._lock = RLock()
        # For each browser tab, the number of its last change.
        self._last_applied: dict[str, int] = {}
        # Shiny cuts a widget off at 400 pixels unless it has a height of its own.
        super().__init__(layout={"height": "fit-content"})
        self._picture = LastPicture(self, self.model_id, "explorer")
        self._channel = Channel(self.send)
        self._parts = PartSender(self._channel.send)
        # The browser loads the view and the graph while Python solves.
        self._parts.send_graph(scene)
        try:
            self._open(scene)
        except BaseException:
            self.close()
            raise
        self.on_msg(self._on_piece)
        _after_this_cell(self._send_the_rest)

    def _open(self, scene: Scene) -> None:
        # Only IPython tells a widget of its display, after which there is time for the rest.
        in_stages = get_ipython() is not None and is_sent_in_stages(scene)
        if in_stages and (first := preview(scene)):
            self._scene, self._unsolved = first, scene
        elif not scene.is_solved:
            self._scene = scene.solved_if_needed()
        # A huge graph's frame takes so long that the network is shown first.
        if in_stages and scene.is_huge:
            self._parts.send_graph(self._scene)
        else:
            self._send_first_frame()

    def _send_first_frame(self) -> None:
        # Idle BLAS threads spin for a moment, and would take cores from the browser as it draws.
        with self._lock, one_thread():
            self._parts.update(self._scene)

    @property
    def scene(self) -> Scene:
        """What is on screen, as a value that later changes leave alone."""
        with self._lock:
            # If the solve is interrupted, the preview stays, and its basis grows on demand.
            if unsolved := self._unsolved:
                self._unsolved, self._scene = None, replace(self._scene, is_preview=False)
                self._scene = unsolved.solved()
            return self._scene

    def update(self, **settings: object) -> None:
        """Change several settings as one step. If any is bad, none changes."""
        self._change(lambda scene: scene.changed(**settings), sets_turn="turn" in settings)

    def _solved_scene(self) -> Scene:
        """The scene with its vectors. This solves a huge graph that is still unsolved."""
        if not self.scene.is_solved:
            self._change(Scene.solved)
        return self.scene

    def _ipython_display_(self) -> None:
        self._picture.display_widget()
        self._send_first_frame()
        if is_sent_in_stages(self._scene):
            time.sleep(_FIRST_PAINT_SECONDS)
        self._picture.display_picture()
        with self._progress_in_view():
            self._send_the_rest()

    def _send_the_rest(self) -> None:
        self._send_first_frame()
        with self._lock:
            self._parts.display(self.scene)

    @traitlets.validate("selection", "bandwidth", "exact", "tour", *SETTINGS)
    def _already_set(self, _: object) -> object:
        return ALREADY_SET

    def _change(self, step: Callable[[Scene], Scene], sets_turn: bool = False) -> None:
        """Replace the scene, then tell the browser, and only then the observers."""
        with self._lock:
            old = self.scene
            with self._progress_in_view():
                new = step(old)
            self._scene = new
            self._picture.mark_outdated()
            if sets_turn:
                self._parts.turn_was_set()
            self._parts.update(new)
        for name, trait in self.traits().items():
            if isinstance(trait, SceneTrait) and trait.differs(old, new):
                values = {"old": trait.value_in(old), "new": trait.value_in(new)}
                self.notify_change(traitlets.Bunch(name=name, owner=self, type="change", **values))

    def _on_piece(self, _widget: object, piece: Message, _buffers: object) -> None:
        """Every request gets a reply, whatever goes wrong."""
        if (request := self._channel.receive(piece, b64decode(piece["base64"]))) is None:
            return
        reply = {"type": "reply", "client": request["client"], "number": request["number"]}
        try:
            self._channel.send(reply | {"answer": self._answer(request, request["details"])})
        except (Exception, KeyboardInterrupt) as error:
            self._channel.send(reply | {"error": _explained(error)})

    def _answer(self, request: Message, details: Message) -> object:
        match request["question"]:
            case "change":
                self._change(partial(self._with_change, request))
            case "versions":
                # The browser asks this whenever it has been idle for a moment.
                self._picture.refresh()
                with self._lock:
                    return self._parts.versions(self.scene)
            case "parts":
                # After a reload, the page holds the last picture from the saved file.
                self._picture.mark_outdated()
                with self._lock:
                    self._parts.update(self.scene, details["keys"])
            case "more":
                self._change(lambda scene: scene.with_longer_basis(details.get("past")))
            case "communities":
                return self._color_by_communities(details)
            case "file":
                with self._progress_in_view():
                    return exported_file(self.scene, **details)
            case "colors_left_behind":
                return list(colors_left_behind(self.scene).items())
            case "graph_expression":
                return graph_expression(self.scene.graph, self._graph_as_typed)
            case question:
                with self._progress_in_view():
                    return solve(self.scene, question, details)
        return None

    def _with_change(self, request: Message, scene: Scene) -> Scene:
        """Apply a request's settings. It repeats unanswered ones, so skip any already applied."""
        details, applied = request["details"], self._last_applied.get(request["client"], 0)
        self._last_applied[request["client"]] = max(applied, details["number"])
        new = {
            name: value
            for name, value in details["settings"].items()
            if details["numbers"][name] > applied
            and (name != "turn" or details["turnsSet"] == self._parts.turns_set)
        }
        return scene.changed(**decode_settings(new, len(scene.graph)))

    def _color_by_communities(self, details: Message) -> tuple[str, ...]:
        with self._progress_in_view():
            partition, recipe = find_communities(self.scene, details)

        def colored(scene: Scene) -> Scene:
            table, name = scene.table.with_style("color", partition, recipe)
            return scene.with_table(table, color=name)

        self._change(colored)
        self.set_trait("partition", partition)
        return describe_communities(partition)

    @contextmanager
    def _progress_in_view(self) -> Iterator[None]:
        last: Message | None = None

        def report(task: str, fraction: float) -> None:
            nonlocal last
            work = {"task": task, "fraction": round(fraction * _PROGRESS_STEPS) / _PROGRESS_STEPS}
            if work != last:
                last = work
                self._channel.send({"type": "work", "work": work})

        try:
            with report_progress_to(report):
                yield
        finally:
            if last:
                self._channel.send({"type": "work", "work": None})


def _explained(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted."
    if isinstance(error, SlepwidgetError):
        return str(error)
    logging.getLogger("slepwidget").error("A request from the view failed.", exc_info=error)
    return f"Python failed with {type(error).__name__}{f': {error}' if str(error) else '.'}"


def _after_this_cell(action: Callable[[], None]) -> None:
    """Run when the cell ends. This serves a widget in a box, which is not told of its display."""
    if shell := get_ipython():

        def once() -> None:
            shell.events.unregister("post_execute", once)
            action()

        shell.events.register("post_execute", once)
