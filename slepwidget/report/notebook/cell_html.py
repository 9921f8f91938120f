"""A cell's Markdown, mathematics, code and outputs as HTML that needs no other file."""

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
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from slepwidget.report.notebook.displays import HTML_WITH_MATH

# The pictures that were pasted into a cell: for each name, base64 text by media type.
Attachments = Mapping[str, Mapping[str, str]]

_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
_FORMS = ("text/html", HTML_WITH_MATH, "text/markdown", "text/latex", *_PICTURES)
_TEX = re.compile(r"\$\$(.+?)\$\$|\\\[(.+?)\\\]|\$(.+?)\$|\\\((.+?)\\\)", re.DOTALL)
# Texts that mean nothing to a reader: what a call to matplotlib returns, such as "<Axes: >", and
# the stand-in for a display that has no plain form.
_MERE_OBJECT = re.compile(
    r"<Axes\w*:|<matplotlib\.|<seaborn\.|Container object of \d|^Text\(\S+, |^<IPython\.\S+ object>"
)
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_IMAGE_SOURCE = re.compile(
    r"""(?P<start><img\b[^>]*?\ssrc=)(["'])(?P<source>.*?)\2""", re.IGNORECASE
)


def markdown_html(text: str, folder: Path, attachments: Attachments) -> str:
    """HTML that holds its own pictures. A link to "next.ipynb" becomes one to "next.html"."""
    # Jupyter hides an HTML comment, so its author may not expect it to be shared.
    html = re.sub(r"<!--.*?-->", "", _markdown().render(text), flags=re.DOTALL)
    html = re.sub(r'(<a href="[^":]*)\.ipynb(?=["#])', r"\1.html", html)

    def inlined(match: re.Match[str]) -> str:
        url = _data_url(unquote(unescape(match["source"])), folder, attachments)
        return f'{match["start"]}"{url}"' if url else match[0]

    return _IMAGE_SOURCE.sub(inlined, html)


def output_html(output: NotebookNode, folder: Path) -> str:
    """The output's richest form. Warnings and tracebacks are left out, because they name files."""
    if output.output_type == "stream":
        return _preformatted(output.text) if output.name == "stdout" else ""
    if output.output_type == "error":
        return _preformatted(f"{output.ename}: {output.evalue}")
    data = output.data
    if "text/html" in data:
        return data["text/html"]
    if HTML_WITH_MATH in data:
        return _TEX.sub(_tex_as_mathml, data[HTML_WITH_MATH])
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return markdown_html(data[kind], folder, {})
    for kind in _PICTURES:
        if kind in data:
            # A notebook holds an SVG as text, and any other picture in base64.
            is_text = kind == "image/svg+xml"
            encoded = base64.b64encode(data[kind].encode()).decode() if is_text else data[kind]
            width = output.metadata.get(kind, {}).get("width")
            size = f' width="{escape(str(width))}"' if width else ""
            return f'<img alt="Figure"{size} src="data:{kind};base64,{encoded}">'
    text = data.get("text/plain", "")
    return "" if _MERE_OBJECT.search(text) else _preformatted(text)


def lost_forms(output: NotebookNode) -> list[str]:
    """The media types of a rich output of which `output_html` can show at most the plain text."""
    kinds = [kind for kind in output.get("data", ()) if kind != "text/plain"]
    return [] if any(kind in _FORMS for kind in kinds) else kinds


def code_html(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


def code_colors() -> str:
    """The CSS that colours `code_html`, for light and dark screens and for paper."""
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs("pre code"))
        for style in ("default", "github-dark")
    )
    return (
        f"@media print, (prefers-color-scheme: light) {{ {light} }}\n"
        f"@media screen and (prefers-color-scheme: dark) {{ {dark} }}\n"
    )


def _preformatted(text: str) -> str:
    shown = _TERMINAL_CODES.sub("", text).replace("\r", "")
    return f"<pre>{escape(shown)}</pre>" if shown.strip() else ""


@cache
def _markdown() -> MarkdownIt:
    def code_block(code: str, language: str, _: str) -> str:
        return code_html(code) if language in ("python", "py") else escape(code)

    markdown = MarkdownIt("commonmark", {"highlight": code_block}).enable(
        ["table", "strikethrough"]
    )
    # As in Jupyter, a link to a heading is its text with hyphens for blanks.
    markdown.use(anchors_plugin, max_level=6, slug_func=lambda title: title.replace(" ", "-"))
    markdown.use(amsmath_plugin, renderer=lambda latex: _mathml(latex, {"display_mode": True}))
    return markdown.use(dollarmath_plugin, double_inline=True, renderer=_mathml)


def _mathml(latex: str, options: Mapping[str, bool]) -> str:
    """Browsers draw MathML themselves. What cannot be converted is shown as it was typed."""
    # latex2mathml lets \lVert and \lvert grow as tall as the formula, but not their short forms.
    short = re.sub(r"\\[lr]vert", "|", re.sub(r"\\[lr]Vert", r"\\|", latex))
    try:
        return convert(short, display="block" if options["display_mode"] else "inline")
    # latex2mathml's errors have no common base.
    except Exception:
        return f"<code>{escape(latex)}</code>"


def _tex_as_mathml(match: re.Match[str]) -> str:
    latex = unescape(next(filter(None, match.groups())))
    return _mathml(latex, {"display_mode": bool(match[1] or match[2])})


def _data_url(source: str, folder: Path, attachments: Attachments) -> str | None:
    """A URL that holds the picture itself, if that was pasted into the cell or is a local file."""
    if pasted := attachments.get(source.removeprefix("attachment:")):
        kind, data = next(iter(pasted.items()))
        return f"data:{kind};base64,{data}"
    kind, file = mimetypes.guess_type(source)[0] or "", folder / source
    if source.startswith("data:") or not kind.startswith("image/") or not file.is_file():
        return None
    return f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
