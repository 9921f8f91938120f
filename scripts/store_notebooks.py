"""`make notebooks`: run the tutorials, and store each with its still figures.

python scripts/store_notebooks.py [NOTEBOOK ...]
"""

import io
import sys
from base64 import b64decode, b64encode
from pathlib import Path

import nbformat
import numpy as np
import tutorials
from nbformat import NotebookNode
from PIL import Image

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
                _shrink(output)
    text = nbformat.writes(notebook) + "\n"
    path.write_text(text, encoding="utf-8", newline="\n")
    print(f"{path.name}: {len(text) / 1000:,.0f} kB")


def _shrink(output: NotebookNode) -> None:
    """With a palette, a figure takes about a third of the room."""
    image = Image.open(io.BytesIO(b64decode(output.data["image/png"]))).convert("RGB")
    small = image.quantize(method=Image.Quantize.MAXCOVERAGE)
    # That method keeps rare colours but tints large areas, so each entry takes its pixels' mean.
    entries, channels = np.asarray(small).ravel(), np.asarray(image).reshape(-1, 3).T
    means = [np.bincount(entries, channel) / np.bincount(entries).clip(1) for channel in channels]
    small.putpalette(np.column_stack(means).round().astype(np.uint8).tobytes())
    file = io.BytesIO()
    small.save(file, "png", optimize=True)
    output.data["image/png"] = b64encode(file.getvalue()).decode("ascii")


if __name__ == "__main__":
    for path in tutorials.paths(sys.argv[1:]):
        store(path)
