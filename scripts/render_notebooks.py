"""`make reports`: the tutorials as HTML that reads offline, with the explorers live.

python scripts/render_notebooks.py [--to FOLDER] [NOTEBOOK ...]
"""

import argparse
import re
from collections.abc import Collection
from html import escape
from pathlib import Path

import tutorials
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_HERE = Path(__file__).resolve().parent
_PAGE = "text/x-slepwidget-page"
# In this kernel an explorer shows itself as its exported page.
_PRELUDE = f"""
def _show_explorers_as_pages():
    from slepwidget import Explorer
    from slepwidget.report.page import page_html

    get_ipython().display_formatter.ipython_display_formatter.for_type(
        Explorer, lambda explorer: display({{{_PAGE!r}: page_html(explorer.scene)}}, raw=True)
    )

_show_explorers_as_pages()
"""
# The tutorial's own words stand in for the page's heading and notes.
_BARE = """<style>
body { padding: 0; background: none; }
.page-title, .page-lead, .page-notes { display: none; }
</style>"""
_FIT_FRAMES = """
function fit(frame) {
  const { body } = frame.contentDocument;
  new ResizeObserver(() => { frame.style.height = `${body.offsetHeight + 2}px`; }).observe(body);
}"""


def render(notebook: NotebookNode, name: str, others: Collection[str]) -> str:
    """One executed notebook as a page. Of the other tutorials, it links to `others`."""
    markdown = MarkdownIt("commonmark", {"highlight": lambda code, *_: _colored(code)})
    markdown.enable("table").use(dollarmath_plugin, double_inline=True, renderer=_mathml)
    parts = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            parts.append(_relinked(markdown.render(cell.source), others))
        elif cell.cell_type == "code":
            parts.append(f'<pre class="source"><code>{_colored(cell.source)}</code></pre>')
            parts += (f'<div class="output">{html}</div>' for html in map(_output, cell.outputs))
    title = notebook.cells[0].source.splitlines()[0].lstrip("# ")
    body = "\n".join(parts)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>
{(_HERE / "report.css").read_text(encoding="utf-8")}
@media (prefers-color-scheme: light) {{ {_code_colors("default")} }}
@media (prefers-color-scheme: dark) {{ {_code_colors("github-dark")} }}
</style>
<script>{_FIT_FRAMES}</script>
</head>
<body>
<p class="aside">The explorers on this page are live, and other widgets are still pictures. To run
or change the code, open {escape(name)} in JupyterLab.</p>
<main>
{body}
</main>
</body>
</html>
"""


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    if _PAGE in data:
        page = escape(data[_PAGE].replace("</head>", f"{_BARE}</head>", 1))
        return (
            f'<iframe title="Explorer" onload="fit(this)" allowfullscreen srcdoc="{page}"></iframe>'
        )
    if "image/png" in data:
        return f'<img alt="Figure" src="data:image/png;base64,{data["image/png"]}">'
    if "text/html" in data:
        return data["text/html"]
    return f"<pre>{escape(output.get('text') or data['text/plain'])}</pre>"


def _mathml(latex: str, options: dict[str, bool]) -> str:
    """Browsers draw MathML themselves, with no script to fetch."""
    return convert(latex, display="block" if options["display_mode"] else "inline")


def _colored(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


def _code_colors(style: str) -> str:
    return "\n".join(HtmlFormatter(style=style).get_token_style_defs("pre code"))


def _relinked(html: str, others: Collection[str]) -> str:
    def link(match: re.Match[str]) -> str:
        name, text = match.groups()
        return f'<a href="{name}.html">{text}</a>' if name in others else text

    return re.sub(r'<a href="([\w-]+)\.ipynb">(.*?)</a>', link, html)


def main() -> None:
    parser = argparse.ArgumentParser(description="Render the tutorials to HTML.")
    parser.add_argument("notebooks", nargs="*", help="by default, every tutorial")
    parser.add_argument("--to", type=Path, default=_HERE.parent / "reports", metavar="FOLDER")
    arguments = parser.parse_args()
    arguments.to.mkdir(parents=True, exist_ok=True)

    executed = {}
    for path in tutorials.paths(arguments.notebooks):
        print(f"Running {path.name}", flush=True)
        try:
            executed[path] = tutorials.run(tutorials.read(path), _PRELUDE)
        except CellExecutionError as error:
            if error.ename != "DataUnavailableError":
                raise
            print(f"Left out {path.name}. {error.evalue}")
    present = {path.stem for path in [*executed, *arguments.to.glob("*.html")]}
    for path, notebook in executed.items():
        tutorials.keep_stills(notebook)
        report = arguments.to / f"{path.stem}.html"
        report.write_text(render(notebook, path.name, present), encoding="utf-8")
        print(f"Wrote {report}")


if __name__ == "__main__":
    main()
