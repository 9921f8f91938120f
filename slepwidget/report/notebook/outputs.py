"""One output of a cell as HTML."""

import base64
import re
from html import escape
from pathlib import Path

from nbformat import NotebookNode

from slepwidget.report.notebook.prose import markdown_html

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def output_html(output: NotebookNode, folder: Path) -> str:
    """The richest form that it has, or nothing. Warnings and tracebacks name files, and stay."""
    if output.output_type == "stream":
        return _text(output.text) if output.name == "stdout" else ""
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}")
    data = output.data
    if "text/html" in data:
        return data["text/html"]
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return markdown_html(data[kind], folder, {})
    for kind in ("image/svg+xml", "image/png", "image/jpeg", "image/gif"):
        if kind in data:
            is_text = kind == "image/svg+xml"
            encoded = base64.b64encode(data[kind].encode()).decode() if is_text else data[kind]
            width = output.metadata.get(kind, {}).get("width")
            size = f' width="{escape(str(width))}"' if width else ""
            return f'<img alt="Figure"{size} src="data:{kind};base64,{encoded}">'
    return _text(data.get("text/plain", ""))


def _text(text: str) -> str:
    shown = _TERMINAL_CODES.sub("", text).replace("\r", "")
    return f"<pre>{escape(shown)}</pre>" if shown.strip() else ""
