"""A notebook's cells joined into one page, with one copy of the view's code and of each part."""

import re
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path

from nbformat import NotebookNode

from slepwidget.report import markup
from slepwidget.report.notebook.cell_html import (
    code_colors,
    code_html,
    lost_forms,
    markdown_html,
    output_html,
)
from slepwidget.report.notebook.displays import EXPLORER, NOTE
from slepwidget.report.notebook.run import read_notebook, run_for_report
from slepwidget.report.page_data import PageData
from slepwidget.report.writing import replacing
from slepwidget.wording import quote

# The address of a picture, script or frame that is not inside the page.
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
    report = build_report(notebook, folder, title=title, code=code)
    with replacing(output) as file:
        file.write(report.html.encode("utf-8", "replace"))
    return report


def build_report(notebook: NotebookNode, folder: Path, *, title: str | None, code: bool) -> Report:
    """The report of a notebook that has been run. `code` says whether to show the cells' code."""
    explorers: list[PageData] = []
    blocks, notes = [], []
    for number, cell in enumerate(notebook.cells, start=1):
        tags = {tag.replace("_", "-") for tag in cell.metadata.get("tags", ())}
        outputs = []
        for output in cell.get("outputs", ()):
            if note := output.get("data", {}).get(NOTE):
                notes.append(f"Cell {number} {note['text']}")
            else:
                outputs.append(output)
        if "remove-cell" in tags:
            continue
        shown = []
        if cell.cell_type == "markdown":
            shown.append(markdown_html(cell.source, folder, cell.get("attachments", {})))
        elif cell.cell_type == "code" and code and cell.source and "remove-input" not in tags:
            shown.append(f'<pre class="source"><code>{code_html(cell.source)}</code></pre>')
        elif cell.cell_type == "raw" and cell.source.strip():
            notes.append(f"Cell {number} is a raw cell, and is left out.")
        for output in () if "remove-output" in tags else outputs:
            if fields := output.get("data", {}).get(EXPLORER):
                explorers.append(PageData(**fields))
                shown.append(markup.explorer_element(explorers[-1], number=len(explorers)))
                continue
            if kinds := lost_forms(output):
                notes.append(f"Cell {number} displays {kinds[0]}, which a report cannot show.")
            if html := output_html(output, folder):
                shown.append(f'<div class="output">{html}</div>')
            elif output.get("name") == "stderr" and output.text.strip():
                notes.append(f"Cell {number} warned: {output.text.strip()}")
        notes += (
            f"Cell {number} needs {quote(address)}, which the report cannot carry or fetch."
            for address in _OUTSIDE_FILE.findall("".join(shown))
        )
        blocks += shown

    if title and title != _first_heading("".join(blocks)):
        blocks.insert(0, f"<h1>{escape(title)}</h1>")
    main = "\n".join(["<main>", *blocks, _data_sections(explorers), "</main>"])
    view = markup.script_elements(explorers) if explorers else ""
    html = markup.whole_page(
        title or _first_heading(main) or "Report",
        f"{main}\n{view}\n<script>{markup.package_text('report/notebook/print.js')}</script>",
        # Other libraries' outputs may have scripts of their own.
        allowed_scripts="'unsafe-inline' 'unsafe-eval'",
        more_style=markup.package_text("report/notebook/report.css") + code_colors(),
    )
    return Report(html, len(explorers), list(dict.fromkeys(notes)))


def _first_heading(html: str) -> str:
    heading = re.search(r"<h1\b[^>]*>(.*?)</h1>", html, re.DOTALL)
    return unescape(re.sub(r"<[^>]*>", "", heading[1])) if heading else ""


def _data_sections(explorers: list[PageData]) -> str:
    """The list of each explorer's data. Explorers with the same data share one."""
    numbers_by_facts: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for number, explorer in enumerate(explorers, start=1):
        numbers_by_facts.setdefault(tuple(explorer.contents.items()), []).append(str(number))
    sections = ""
    for facts, numbers in numbers_by_facts.items():
        noun = "explorers" if len(numbers) > 1 else "explorer"
        place = "this report" if len(numbers_by_facts) == 1 else f"{noun} {', '.join(numbers)}"
        sections += markup.facts_section(f"Data in {place}", dict(facts))
    return f'<div class="page-notes">{sections}</div>' if sections else ""
