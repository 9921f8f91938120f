"""`make notebooks`: run the tutorials, and store each with its still figures.

python scripts/store_notebooks.py [NOTEBOOK ...]
"""

import sys
from base64 import b64decode, b64encode
from pathlib import Path

import nbformat
import tutorials

from slepwidget.plot.page_figure import with_palette

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def store(path: Path) -> None:
    notebook = tutorials.run(tutorials.read(path))
    tutorials.keep_stills(notebook)
    notebook.update(metadata=_METADATA, nbformat_minor=5)
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number}"
        for output in cell.get("outputs", ()):
            if "image/png" in output.get("data", ()):
                small = with_palette(b64decode(output.data["image/png"]))
                output.data["image/png"] = b64encode(small).decode("ascii")
    text = nbformat.writes(notebook) + "\n"
    path.write_text(text, encoding="utf-8", newline="\n")
    print(f"{path.name}: {len(text) / 1000:,.0f} kB")


if __name__ == "__main__":
    for path in tutorials.paths(sys.argv[1:]):
        store(path)
