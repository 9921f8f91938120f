"""The pieces of HTML that pages, reports and embedded explorers share.

js/src/page.ts reads them. Each part is stored once in the document, keyed by the hash of its text,
and an explorer's element lists the hashes of its parts.
"""

from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files

from slepwidget.report.page_data import PageData, short_hash

VIEW_SCRIPT = "static/page.js"


def explorer_element(data: PageData, number: int | None = None, fallback: str = "") -> str:
    """Where an explorer appears. The HTML in `fallback` shows until the script runs.

    If it has a `number` among the page's explorers, its settings are kept in the page's URL.
    """
    hashes = " ".join(data.parts)
    # With this hash, the settings in a URL are ignored by a page with other data or settings.
    key = f"view{number}-{short_hash(hashes + data.settings)[:6]}"
    address = f' data-address="{key}"' if number else ""
    # The classes keep MathJax from reading users' labels as TeX.
    return (
        f'<div class="mathjax_ignore tex2jax_ignore" data-slepwidget="{hashes}"{address}>'
        f'<script type="application/json">{data.settings}</script>{fallback}</div>'
    )


def script_elements(explorers: Iterable[PageData]) -> str:
    """Each part once, and then the view's code. They go after the explorers' elements."""
    parts = {key: text for explorer in explorers for key, text in explorer.parts.items()}
    elements = [
        f'<script type="application/json" data-slepwidget-part="{key}">{text}</script>'
        for key, text in parts.items()
    ]
    return "\n".join([*elements, f"<script>{package_text(VIEW_SCRIPT)}</script>"])


def package_text(path: str) -> str:
    """A file that is installed with the package, such as "report/page.css"."""
    return (files("slepwidget") / path).read_text(encoding="utf-8")


def whole_page(title: str, body: str, *, allowed_scripts: str, more_style: str = "") -> str:
    """An HTML document whose Content Security Policy blocks fetching anything."""
    policy = (
        f"default-src 'none'; script-src {allowed_scripts}; worker-src blob:; "
        "style-src 'unsafe-inline'; img-src blob: data:; media-src data:; font-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>
{package_text("report/page.css")}{more_style}</style>
</head>
<body>
{body}
</body>
</html>
"""


def facts_section(heading: str, facts: Mapping[str, str]) -> str:
    rows = "".join(f"<dt>{name}</dt><dd>{escape(fact)}</dd>\n" for name, fact in facts.items())
    return f"<section>\n<h2>{heading}</h2>\n<dl>\n{rows}</dl>\n</section>"
