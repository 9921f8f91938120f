"""The explorer as HTML that needs no Python and no network: a page, or a notebook's output."""

import base64
import hashlib
from collections.abc import Iterable
from html import escape

import numpy as np

from slepwidget import __version__
from slepwidget.errors import InputError
from slepwidget.render.picture_text import layers_title
from slepwidget.report import markup
from slepwidget.report.page_data import page_data
from slepwidget.report.writing import PathLike, replacing, require_ending
from slepwidget.scene import Scene
from slepwidget.scene.shared import CRITERION_NAMES
from slepwidget.spectral import OPERATORS
from slepwidget.spectral.operators import operator_title
from slepwidget.wording import count, quote

_INTRODUCTION = (
    "Draw around nodes to aim the lens at them, and drag the bandwidth to focus it. "
    "In the Slepian view, the branches are the communities among those nodes."
)
_ESTIMATED = ", an estimate: the result is approximate, from a basis focused on the selection"


def write_page(
    scene: Scene,
    path: PathLike,
    *,
    columns: Iterable[str] = (),
    layers: object = None,
    title: str | None = None,
) -> None:
    require_ending(path, "a web page", (".html", ".htm"), first_bytes=b"<!doctype html>")
    page = page_html(scene, columns=columns, layers=layers, title=title)
    with replacing(path) as file:
        file.write(page.encode("utf-8", "replace"))


def page_html(
    scene: Scene, *, columns: Iterable[str] = (), layers: object = None, title: str | None = None
) -> str:
    """The scene as a whole live page, with the labels, the columns in use, and `columns`."""
    origin = scene.graph.origin
    if title is None:
        # Any other graph is named after its file, and that name may be private.
        title = origin.name if origin.public and origin.name else "A network through the lens"
    elif not isinstance(title, str):
        raise InputError(f"title is some text. It was {quote(title)}.")
    data = page_data(scene, columns, layers)
    body = f"""<main>
<h1 class="page-title">{escape(title)}</h1>
<p class="page-lead">{_INTRODUCTION}</p>
<noscript><p>The pictures need JavaScript, which is off.</p></noscript>
{markup.explorer_element(data, number=1)}
<div class="page-notes">
{markup.facts_section("Method, as this page opens", _method_facts(scene))}
{markup.facts_section("Data in this page", data.contents)}
</div>
</main>
{markup.script_elements([data])}"""
    # The browser runs only the script that has this hash.
    digest = hashlib.sha256(markup.package_text(markup.VIEW_SCRIPT).encode()).digest()
    script_hash = f"'sha256-{base64.b64encode(digest).decode()}'"
    return markup.whole_page(title, body, allowed_scripts=script_hash)


class EmbeddedExplorer:
    """What `Explorer.embed` displays: a notebook output that stays live in a static document."""

    def __init__(self, scene: Scene, columns: Iterable[str] = (), layers: object = None) -> None:
        self._scene = scene
        self.data = page_data(scene, columns, layers)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from slepwidget.raster.still_picture import still_png

        # The picture shows where scripts do not run, and in formats with no HTML.
        png = base64.b64encode(still_png(self._scene)).decode("ascii")
        picture = (
            '<img alt="A picture of the explorer" style="max-width:100%" '
            f'src="data:image/png;base64,{png}">'
        )
        explorer = markup.explorer_element(self.data, fallback=picture)
        html = f"<div>\n{explorer}\n{markup.script_elements([self.data])}\n</div>"
        return {"text/html": html, "image/png": png}

    def __repr__(self) -> str:
        return repr(self._scene).replace("Scene", "Explorer", 1)


def _method_facts(scene: Scene) -> dict[str, str]:
    """The facts that a reader needs to repeat the picture."""
    graph, lens = scene.graph_on_show, scene.lens
    selected = np.count_nonzero(lens.weights)
    selection = f"{selected:,} of {count(len(lens.weights), 'node')}"
    if lens.weights.sum() != selected:
        selection += f", with weights that sum to {lens.weights.sum():.6g}"
    operator = OPERATORS[lens.operator]
    first = "largest" if operator.largest_first else "smallest"
    title = operator_title(graph, lens.operator)
    formula = operator.signed_formula if graph.repels else operator.formula
    return {
        "Vectors": "Graph Slepians (Van De Ville, “Steering Macro-Scale Network Community "
        "Structure by Micro-Scale Features”)",
        "Operator": f"The {title}, {formula}, {first} eigenvalues first",
        "Criterion": CRITERION_NAMES[lens.criterion],
        "Selection": selection if selected else "None, so the vectors are plain eigenvectors",
        "Bandwidth": lens.bandwidth_text + ("" if lens.exact else _ESTIMATED),
        **({"Layers": layers_title(scene)} if scene.sides else {}),
        "Software": f"slepwidget {__version__}",
    }
