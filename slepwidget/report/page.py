"""The explorer as one HTML file that needs no Python and no network."""

import base64
import hashlib
from collections.abc import Iterable
from html import escape

from slepwidget.errors import InputError
from slepwidget.report import markup
from slepwidget.report.atomic import PathLike, replacing
from slepwidget.report.endings import require_ending
from slepwidget.report.page_data import PageData
from slepwidget.report.statement import method
from slepwidget.scene import Scene
from slepwidget.wording import quote

_INTRODUCTION = (
    "Draw around nodes to aim the lens at them, and drag the bandwidth to focus it. "
    "In the Slepian view, the branches are the communities among those nodes."
)


def write_page(
    scene: Scene, path: PathLike, *, columns: Iterable[str] = (), title: str | None = None
) -> None:
    """Write `page_html` to a file."""
    require_ending(path, "a web page", (".html", ".htm"), b"<!doctype html>")
    page = page_html(scene, columns=columns, title=title)
    with replacing(path) as file:
        file.write(page.encode("utf-8", "replace"))


def page_html(scene: Scene, *, columns: Iterable[str] = (), title: str | None = None) -> str:
    """The scene as a whole live page, with the labels, the columns in use, and `columns`."""
    origin = scene.graph.origin
    if title is None:
        # Any other graph is named after its file, and that name may be private.
        title = origin.name if origin.public and origin.name else "A network through the lens"
    elif not isinstance(title, str):
        raise InputError(f"title is some text. It was {quote(title)}.")
    explorer, script = markup.PackedExplorer.of(PageData.of(scene, columns)), markup.view_script()
    body = f"""<main>
<h1 class="page-title">{escape(title)}</h1>
<p class="page-lead">{_INTRODUCTION}</p>
<noscript><p>The pictures need JavaScript, which is off.</p></noscript>
{explorer.element(1)}
<div class="page-notes">
{markup.facts_section("Method, as this page opens", method(scene))}
{markup.facts_section("Data in this page", explorer.contents)}
</div>
</main>
{markup.part_elements(explorer.parts)}
<script>{script}</script>"""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode("ascii")
    style = markup.assets("page.css")
    return markup.document(title, body, style=style, scripts=f"'sha256-{digest}'")
