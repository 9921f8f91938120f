"""A notebook's cells joined into one page, which carries the view and each part once."""

import re
from dataclasses import dataclass
from html import unescape
from pathlib import Path

from nbformat import NotebookNode

from slepwidget.report import markup
from slepwidget.report.atomic import replacing
from slepwidget.report.markup import PackedExplorer
from slepwidget.report.notebook.displays import EXPLORER
from slepwidget.report.notebook.outputs import output_html
from slepwidget.report.notebook.prose import code_colors, code_html, markdown_html
from slepwidget.report.notebook.run import read_notebook, run_for_report
from slepwidget.wording import quote

_OUTSIDE_FILE = re.compile(r"""<(?:img|script|iframe)\b[^>]*?\ssrc=["'](?!data:)([^"']+)""")


@dataclass(frozen=True)
class Report:
    """The page, how many live explorers it has, and what its author should be told."""

    html: str
    explorers: int
    notes: list[str]


def write_report(path: Path, output: Path, *, title: str | None, code: bool) -> Report:
    """Run the notebook in its own folder, and write its report."""
    notebook, folder = read_notebook(path), path.absolute().parent
    run_for_report(notebook, folder)
    report = render(notebook, folder, title=title, code=code)
    with replacing(output) as file:
        file.write(report.html.encode("utf-8", "replace"))
    return report


def render(notebook: NotebookNode, folder: Path, *, title: str | None, code: bool) -> Report:
    """The report of a notebook that has been run. Its code names files, so it needs `code`."""
    explorers: list[PackedExplorer] = []
    blocks, notes = [], []
    for number, cell in enumerate(notebook.cells, start=1):
        tags = {tag.replace("_", "-") for tag in cell.metadata.get("tags", ())}
        if "remove-cell" in tags:
            continue
        shown = []
        if cell.cell_type == "markdown":
            shown.append(markdown_html(cell.source, folder, cell.get("attachments", {})))
        elif cell.cell_type == "code" and code and cell.source and "remove-input" not in tags:
            shown.append(f'<pre class="source"><code>{code_html(cell.source)}</code></pre>')
        for output in () if "remove-output" in tags else cell.get("outputs", ()):
            if packed := output.get("data", {}).get(EXPLORER):
                explorers.append(PackedExplorer(**packed))
                shown.append(explorers[-1].element(len(explorers)))
            elif html := output_html(output, folder):
                shown.append(f'<div class="output">{html}</div>')
            elif output.get("name") == "stderr" and output.text.strip():
                notes.append(f"Cell {number} warned: {output.text.strip()}")
        notes += (
            f"Cell {number} needs {quote(address)}, which the report cannot carry or fetch."
            for address in _OUTSIDE_FILE.findall("".join(shown))
        )
        blocks += shown

    body = "\n".join(["<main>", *blocks, _data_sections(explorers), "</main>", _scripts(explorers)])
    style = markup.assets("page.css", "notebook/report.css") + code_colors()
    # Other libraries' outputs may have scripts of their own.
    scripts = "'unsafe-inline' 'unsafe-eval'"
    html = markup.document(title or _first_heading(blocks), body, style=style, scripts=scripts)
    return Report(html, len(explorers), notes)


def _first_heading(blocks: list[str]) -> str:
    heading = re.search(r"<h1\b[^>]*>(.*?)</h1>", "".join(blocks), re.DOTALL)
    return unescape(re.sub(r"<[^>]*>", "", heading[1])) if heading else "Report"


def _data_sections(explorers: list[PackedExplorer]) -> str:
    """What each explorer carries. Those that carry the same share a section."""
    numbers: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for number, explorer in enumerate(explorers, start=1):
        numbers.setdefault(tuple(explorer.contents.items()), []).append(str(number))
    sections = (
        markup.facts_section(
            "Data in this report"
            if len(numbers) == 1
            else f"Data in explorer{'s' * (len(users) > 1)} {', '.join(users)}",
            dict(facts),
        )
        for facts, users in numbers.items()
    )
    return f'<div class="page-notes">{"".join(sections)}</div>' if explorers else ""


def _scripts(explorers: list[PackedExplorer]) -> str:
    parts = {key: text for explorer in explorers for key, text in explorer.parts.items()}
    view = f"{markup.part_elements(parts)}\n<script>{markup.view_script()}</script>\n"
    return f"{view if explorers else ''}<script>{markup.assets('notebook/print.js')}</script>"
