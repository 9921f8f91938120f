"""An IPython extension for a report's kernel: widgets display a form that works without Python."""

from html import escape

import ipywidgets
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from slepwidget.graph import Graph
from slepwidget.report.page import EmbeddedExplorer
from slepwidget.report.page_data import public_summary
from slepwidget.scene import Scene

# The media types of two outputs that only a report reads. The first holds a `PageData`. The second
# names an `ipywidgets.Output`, whose contents are known only once the run has ended.
EXPLORER = "application/vnd.slepwidget.explorer+json"
OUTPUT_WIDGET = "application/vnd.slepwidget.output-widget+json"


def load_ipython_extension(shell: InteractiveShell) -> None:
    formatter = shell.display_formatter.ipython_display_formatter  # type: ignore[union-attr]
    formatter.for_type(EmbeddedExplorer, _display_explorer)
    formatter.for_type(ipywidgets.Widget, _display_widget)
    formatter.for_type(Graph, _display_graph)


def _display_explorer(explorer: EmbeddedExplorer) -> None:
    display({EXPLORER: vars(explorer.data)}, raw=True)


def _display_widget(widget: ipywidgets.Widget) -> None:
    """Display what a widget and its children show, without their controls.

    A control would do nothing in a report, and its options may name private columns.
    """
    if isinstance(widget, ipywidgets.interactive) and ipywidgets.__version__.startswith("7."):
        # ipywidgets 7 first runs an `interactive` in its own display hook, which is bypassed here.
        widget.update()
    if isinstance(scene := getattr(widget, "scene", None), Scene):
        _display_explorer(EmbeddedExplorer(scene))
    elif isinstance(widget, ipywidgets.Output):
        display({OUTPUT_WIDGET: {"model": widget.model_id}}, raw=True)
    elif isinstance(widget, ipywidgets.HTML):
        display({"text/html": widget.value}, raw=True)
    elif picture := _still_picture(widget):
        display({"image/png": picture}, raw=True)
    else:
        for child in getattr(widget, "children", ()):
            _display_widget(child)


def _still_picture(widget: ipywidgets.Widget) -> str | None:
    """The widget's own PNG in base64, if it has one. The bundle may come paired with metadata."""
    bundle = widget._repr_mimebundle_() if hasattr(widget, "_repr_mimebundle_") else None
    return (bundle[0] if isinstance(bundle, tuple) else bundle or {}).get("image/png")


def _display_graph(graph: Graph) -> None:
    """The card of a user's own graph names its file and columns, so show only what a page would."""
    lines = "\n".join(public_summary(graph))
    html = graph._repr_html_() if graph.origin.public else f"<pre>{escape(lines)}</pre>"
    display({"text/html": html}, raw=True)
