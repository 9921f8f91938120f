"""Markdown, mathematics and code as HTML that needs no script and no other file."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from functools import cache
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# The pictures that were pasted into a cell: for each name, base64 text by media type.
Attachments = Mapping[str, Mapping[str, str]]

_IMAGE_SOURCE = re.compile(r"""(<img\b[^>]*?\ssrc=)(["'])(.*?)\2""", re.IGNORECASE)


def markdown_html(text: str, folder: Path, attachments: Attachments) -> str:
    """Its pictures are carried inside it, and a link to a notebook leads to that one's report."""
    # A comment is not on show in the notebook, so it does not travel.
    html = re.sub(r"<!--.*?-->", "", _markdown().render(text), flags=re.DOTALL)
    html = re.sub(r'(<a href="[^":]*)\.ipynb(?=["#])', r"\1.html", html)

    def inlined(match: re.Match[str]) -> str:
        address = _data_address(unquote(unescape(match[3])), folder, attachments)
        return f'{match[1]}"{address}"' if address else match[0]

    return _IMAGE_SOURCE.sub(inlined, html)


def code_html(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


def code_colors() -> str:
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs("pre code"))
        for style in ("default", "github-dark")
    )
    return (
        f"@media print, (prefers-color-scheme: light) {{ {light} }}\n"
        f"@media screen and (prefers-color-scheme: dark) {{ {dark} }}\n"
    )


@cache
def _markdown() -> MarkdownIt:
    def fenced(code: str, language: str, _: str) -> str:
        return code_html(code) if language in ("python", "py") else escape(code)

    markdown = MarkdownIt("commonmark", {"highlight": fenced}).enable(["table", "strikethrough"])
    # As in Jupyter, a link to a heading is its text with hyphens for blanks.
    markdown.use(anchors_plugin, max_level=6, slug_func=lambda title: title.replace(" ", "-"))
    markdown.use(amsmath_plugin, renderer=lambda latex: _mathml(latex, {"display_mode": True}))
    return markdown.use(dollarmath_plugin, double_inline=True, renderer=_mathml)


def _mathml(latex: str, options: Mapping[str, bool]) -> str:
    """Browsers draw MathML themselves. What cannot be converted is shown as it was typed."""
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    # latex2mathml's errors have no common base.
    except Exception:
        return f"<code>{escape(latex)}</code>"


def _data_address(source: str, folder: Path, attachments: Attachments) -> str | None:
    if pasted := attachments.get(source.removeprefix("attachment:")):
        kind, data = next(iter(pasted.items()))
        return f"data:{kind};base64,{data}"
    kind = mimetypes.guess_type(source)[0] or ""
    if source.startswith("data:") or not kind.startswith("image/"):
        return None
    if not (folder / source).is_file():
        return None
    return f"data:{kind};base64,{base64.b64encode((folder / source).read_bytes()).decode('ascii')}"
