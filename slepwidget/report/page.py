"""The explorer as one HTML file that needs no Python and no network."""

import base64
import hashlib
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files

from slepwidget.errors import InputError
from slepwidget.report.atomic import PathLike, replacing
from slepwidget.report.page_data import PageData
from slepwidget.report.statement import contents, method
from slepwidget.scene import Scene
from slepwidget.scene.wire import pack
from slepwidget.wording import quote

# The longest text that a browser can hold is 512 MiB.
_LONGEST_DATA = 500_000_000
_INTRODUCTION = (
    "Draw around nodes to aim the lens at them, and drag the bandwidth to focus it. "
    "In the Slepian view, the branches are the communities among those nodes."
)


def write_page(
    scene: Scene, path: PathLike, *, columns: Iterable[str] = (), title: str | None = None
) -> None:
    """Write `page_html` to a file."""
    page = page_html(scene, columns=columns, title=title)
    with replacing(path) as file:
        file.write(page.encode("utf-8", "replace"))


def page_html(scene: Scene, *, columns: Iterable[str] = (), title: str | None = None) -> str:
    """The scene as a whole live page, with the labels, the columns in use, and `columns`."""
    data = PageData.of(scene, columns)
    script = (files("slepwidget") / "static" / "page.js").read_text(encoding="utf-8")
    origin = scene.graph.origin
    if title is None:
        # Any other graph is named after its file, and that name may be private.
        title = origin.name if origin.public and origin.name else "A network through the lens"
    elif not isinstance(title, str):
        raise InputError(f"title is some text. It was {quote(title)}.")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode("ascii")
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; worker-src blob:; "
        "style-src 'unsafe-inline'; img-src blob: data:; base-uri 'none'; form-action 'none'"
    )
    style = (files("slepwidget.report") / "page.css").read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>
{style}</style>
</head>
<body>
<main>
<h1 class="page-title">{escape(title)}</h1>
<p class="page-lead">{_INTRODUCTION}</p>
<noscript><p>The pictures need JavaScript, which is off.</p></noscript>
{_explorer_element(data)}
<div class="page-notes">
{_section("Method, as this page opens", method(scene))}
{_section("Data in this page", contents(data))}
</div>
</main>
<script>{script}</script>
</body>
</html>
"""


def _explorer_element(data: PageData) -> str:
    contents = {"settings": data.settings(), "parts": list(data.parts())}
    packed = pack(contents)
    # With no "<" in the data, no label can end the script or open a comment.
    text = json.dumps(packed, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    if len(text) > _LONGEST_DATA:
        raise InputError(
            f"The page would hold {len(text) / 1e6:,.0f} MB, and a browser opens at most "
            f"{_LONGEST_DATA / 1e6:,.0f}. Lower the bandwidth, carry fewer columns, or share a "
            "figure or the saved work instead."
        )
    return f'<div data-slepwidget><script type="application/json">{text}</script></div>'


def _section(heading: str, facts: dict[str, str]) -> str:
    rows = "".join(f"<dt>{name}</dt><dd>{escape(fact)}</dd>\n" for name, fact in facts.items())
    return f"<section>\n<h2>{heading}</h2>\n<dl>\n{rows}</dl>\n</section>"
