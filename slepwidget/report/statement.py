"""What a page says about itself: how its picture was made, and what data it holds."""

import numpy as np

from slepwidget import __version__
from slepwidget.graph.card import sizes
from slepwidget.report.page_data import PageData
from slepwidget.scene import Scene
from slepwidget.scene.shared import CRITERION_NAMES
from slepwidget.wording import count

_OPERATOR_DEFINITIONS = {
    "modularity": "Modularity matrix, B = A − ddᵀ/Σd, largest eigenvalues first",
    "laplacian": "Laplacian, L = D − A, smallest eigenvalues first",
    "normalized": "Normalized Laplacian, smallest eigenvalues first",
}
_ESTIMATED = ", an estimate: the basis is focused on the selection. Each μ is exact"


def method(scene: Scene) -> dict[str, str]:
    """The facts that a reader needs to repeat the picture."""
    lens = scene.lens
    selected = np.count_nonzero(lens.weights)
    selection = f"{selected:,} of {count(len(lens.weights), 'node')}"
    if lens.weights.sum() != selected:
        selection += f", with weights that sum to {lens.weights.sum():.6g}"
    return {
        "Vectors": "Graph Slepians (Van De Ville, “Steering Macro-Scale Network Community "
        "Structure by Micro-Scale Features”)",
        "Operator": _OPERATOR_DEFINITIONS[lens.operator],
        "Criterion": CRITERION_NAMES[lens.criterion],
        "Selection": selection if selected else "None, so the vectors are plain eigenvectors",
        "Bandwidth": lens.bandwidth_text + ("" if lens.exact else _ESTIMATED),
        "Software": f"slepwidget {__version__}",
    }


def contents(data: PageData) -> dict[str, str]:
    """Everything about the graph that can be read from the file."""
    graph = data.scene.graph
    facts = {"Graph": ", ".join(sizes(graph.n_edges, graph.components))}
    if graph.origin.credit:
        facts["Credit"] = graph.origin.credit
    vectors = ", ".join(f"{size:,} ({operator})" for operator, size in data.basis_sizes.items())
    eigenvectors = f"{vectors}. The exact bandwidths end there" if vectors else "None"
    if data.focused:
        selections = count(len(data.focused), "selection")
        facts["Focused bases"] = f"For {selections}. To focus on any other takes Python"
    return facts | {
        "Node columns": ", ".join(data.columns) or "None",
        "Also carried": "The whole network with its weights, even where no edges are drawn; each "
        "node's label, degree and position; and the selections",
        "Eigenvectors": eigenvectors,
        "Graph SHA-256": graph.fingerprint,
    }
