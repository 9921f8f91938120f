"""The picture that a saved notebook shows in place of a widget.

It is an output of its own beneath the widget, and is replaced as the widget changes.
js/src/wire/presence.ts hides it for as long as the live view is there.
"""

import asyncio
import time

import ipywidgets
from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# The first rule hides JupyterLab's "model not found", which is a widget output with no element in
# it. Each :has() looks only at children, because looking deeper slows every frame of the page.
# The caption appears late, because in a running notebook the live view soon replaces the picture.
_STYLE = """\
.jp-OutputArea-child:has(+ * > * > .sw-last-picture):not(:has(> .jp-OutputArea-output > *)) {
  display: none}
.sw-last-picture img {max-width: 100%}
.sw-last-picture p {animation: sw-caption-waits 0s 1s backwards}
@keyframes sw-caption-waits {from {visibility: hidden}}"""
# Drawing delays the user's next cell, so it waits this many times as long as it last took. With
# the view's own wait, a drawing of up to 0.15 s is in a notebook that is saved a second later.
_PAUSE_FACTOR = 3


class LastPicture:
    """The picture of a widget whose `_repr_mimebundle_` has an "image/png".

    `key` is the name under which the live view hides it, and `noun` what the caption calls it.
    """

    def __init__(self, widget: ipywidgets.DOMWidget, key: str, noun: str) -> None:
        self._widget, self._key, self._noun = widget, key, noun
        self._display_ids: list[str] = []
        self._outdated = False
        self._draw_seconds = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def display_widget(self) -> None:
        """Display the widget alone, so that the browser can paint it while Python draws."""
        # The widget's repr goes in the picture's output, which is kept up to date.
        display({WIDGET_VIEW: self._widget.get_view_spec(), "text/plain": ""}, raw=True)

    def display_picture(self) -> None:
        # A display that reused an id would replace the pictures of earlier cells.
        self._display_ids.append(f"{self._key}-{len(self._display_ids)}")
        display(self._draw(), raw=True, display_id=self._display_ids[-1])

    def mark_outdated(self) -> None:
        """Note that the widget has changed, and put off any drawing until the next `refresh`."""
        self._outdated = True
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def refresh(self) -> None:
        """Replace an outdated picture soon.

        Only a live view asks for this, so in a notebook that runs with no browser each display
        keeps the picture of its own moment.
        """
        if not self._display_ids or not self._outdated or self._timer:
            return
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            self._replace()
        else:
            self._timer = loop.call_later(_PAUSE_FACTOR * self._draw_seconds, self._replace)

    def _replace(self) -> None:
        self._timer, self._outdated = None, False
        if self._widget.comm is not None:
            bundle = self._draw()
            for display_id in self._display_ids:
                display(bundle, raw=True, display_id=display_id, update=True)

    def _draw(self) -> dict[str, str]:
        start = time.thread_time()
        bundle = self._widget._repr_mimebundle_()
        png = (bundle[0] if isinstance(bundle, tuple) else bundle)["image/png"]
        self._draw_seconds = time.thread_time() - start
        html = (
            f'<div class="sw-last-picture sw-picture-{self._key}"><style>{_STYLE}</style>'
            f'<img alt="A picture of the {self._noun}" src="data:image/png;base64,{png}">'
            f"<p><em>This is the last picture of the {self._noun}. Run the cell to use it. "
            "If it stays a picture, the page has not loaded anywidget: allow its script if you "
            "are asked, and reload the page.</em></p>"
            "</div>"
        )
        # The plain image is for hosts that show no HTML, such as an export to PDF.
        return {"text/html": html, "image/png": png, "text/plain": repr(self._widget)}
