"""An IPython extension for a report's kernel: widgets display a form that works without Python."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape

import ipywidgets
import traitlets
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from slepwidget.graph import Graph
from slepwidget.report.page import EmbeddedExplorer
from slepwidget.report.page_data import public_summary
from slepwidget.scene import Scene
from slepwidget.wording import quote

# The media types of outputs that only a report reads. The first holds a `PageData`. The second
# names an `ipywidgets.Output`, whose contents are known only once the run has ended. The third
# tells the author of something that the report cannot keep.
EXPLORER = "application/vnd.slepwidget.explorer+json"
OUTPUT_WIDGET = "application/vnd.slepwidget.output-widget+json"
NOTE = "application/vnd.slepwidget.note+json"
# The media type of a widget's text, which is HTML with TeX between the usual marks.
HTML_WITH_MATH = "application/vnd.slepwidget.html-with-math"

# The explorers that have been displayed, and that nothing observes so far.
_unlinked: set[ipywidgets.Widget] = set()


def load_ipython_extension(shell: InteractiveShell) -> None:
    formatter = shell.display_formatter.ipython_display_formatter  # type: ignore[union-attr]
    formatter.for_type(EmbeddedExplorer, _display_explorer)
    formatter.for_type(ipywidgets.Widget, _display_widget)
    formatter.for_type(Graph, _display_graph)
    # A link is often made after the display, or in a later cell.
    shell.events.register("post_execute", _note_links)


def _display_explorer(explorer: EmbeddedExplorer) -> None:
    display({EXPLORER: vars(explorer.data)}, raw=True)


def _display_widget(widget: ipywidgets.Widget) -> None:
    """Display what a widget and its children show, without their controls.

    A control would do nothing in a report, and its options may name private columns.
    """
    if left_out := list(_display_parts(widget)):
        _note(f"has widgets that need Python, and are left out: {', '.join(left_out)}.")


def _display_parts(widget: ipywidgets.Widget) -> Iterator[str]:
    """Display what can be shown, and yield the name of each widget that cannot."""
    layout = getattr(widget, "layout", None)
    if isinstance(layout, ipywidgets.Layout) and (
        layout.display == "none" or layout.visibility == "hidden"
    ):
        return
    if isinstance(widget, ipywidgets.interactive) and ipywidgets.__version__.startswith("7."):
        # ipywidgets 7 first runs an `interactive` in its own display hook, which is bypassed here.
        widget.update()
    if isinstance(scene := getattr(widget, "scene", None), Scene):
        _display_explorer(EmbeddedExplorer(scene))
        _unlinked.add(widget)
    elif isinstance(widget, ipywidgets.Output):
        display({OUTPUT_WIDGET: {"model": widget.model_id}}, raw=True)
    elif isinstance(widget, ipywidgets.HTML | ipywidgets.HTMLMath | ipywidgets.Label):
        text = escape(widget.value) if isinstance(widget, ipywidgets.Label) else widget.value
        kind = "text/html" if isinstance(widget, ipywidgets.HTML) else HTML_WITH_MATH
        display({kind: f"{escape(widget.description)} {text}".strip()}, raw=True)
    elif isinstance(widget, ipywidgets.Image) and widget.format != "url":
        source = f"data:image/{widget.format};base64,{b64encode(widget.value).decode()}"
        display({"text/html": f'<img alt="Figure" src="{escape(source)}">'}, raw=True)
    elif picture := _still_picture(widget):
        display({"image/png": picture}, raw=True)
        _note(f"has a {type(widget).__name__}, which is a still picture in the report.")
    elif isinstance(widget, ipywidgets.Box):
        for at, child in enumerate(widget.children):
            # Tabs and folds follow each other, each under its title.
            if hasattr(widget, "get_title") and (title := widget.get_title(at)):
                display({"text/html": f"<h4>{escape(title)}</h4>"}, raw=True)
            yield from _display_parts(child)
    else:
        description = getattr(widget, "description", "")
        yield type(widget).__name__ + (f" {quote(description)}" if description else "")


def _note(text: str) -> None:
    """`text` follows the words "Cell 3"."""
    display({NOTE: {"text": text}}, raw=True)


def _note_links() -> None:
    linked = set(filter(_is_observed, _unlinked))
    if linked:
        _note("links or observes an explorer. In the report each explorer moves alone.")
    _unlinked.difference_update(linked)


def _is_observed(explorer: ipywidgets.Widget) -> bool:
    """Whether a link or a function follows any of its settings. traitlets has no public list."""
    own = ipywidgets.DOMWidget.class_trait_names()
    return any(
        not isinstance(handler, traitlets.EventHandler)
        for name, by_type in explorer._trait_notifiers.items()
        if name not in own
        for handlers in by_type.values()
        for handler in handlers
    )


def _still_picture(widget: ipywidgets.Widget) -> str | None:
    """The widget's own PNG in base64, if it has one. The bundle may come paired with metadata."""
    bundle = widget._repr_mimebundle_() if hasattr(widget, "_repr_mimebundle_") else None
    return (bundle[0] if isinstance(bundle, tuple) else bundle or {}).get("image/png")


def _display_graph(graph: Graph) -> None:
    """The card of a user's own graph names its file and columns, so show only what a page would."""
    lines = "\n".join(public_summary(graph))
    html = graph._repr_html_() if graph.origin.public else f"<pre>{escape(lines)}</pre>"
    display({"text/html": html}, raw=True)
