"""What a page says about itself: how its picture was made, and what data it holds."""

import numpy as np

from slepwidget import __version__
from slepwidget.graph.card import sizes
from slepwidget.report.cargo import Cargo
from slepwidget.scene import Scene
from slepwidget.wording import count

_OPERATORS = {
    "modularity": "Modularity matrix, B = A − ddᵀ/Σd, largest eigenvalues first",
    "laplacian": "Laplacian, L = D − A, smallest eigenvalues first",
    "normalized": "Normalized Laplacian, smallest eigenvalues first",
}
_CRITERIA = {
    "concentration": "Energy concentration in the selection",
    "local": "Local modes of the selection",
    "distance": "Embedded distance",
}


def method(scene: Scene) -> dict[str, str]:
    """The facts that a reader needs to repeat the picture."""
    view = scene.view
    selected = np.count_nonzero(view.weights)
    selection = f"{selected:,} of {count(len(view.weights), 'node')}"
    if view.weights.sum() != selected:
        selection += f", with weights that sum to {view.weights.sum():.6g}"
    return {
        "Vectors": "Graph Slepians (Van De Ville, “Steering Macro-Scale Network Community "
        "Structure by Micro-Scale Features”)",
        "Operator": _OPERATORS[view.operator],
        "Criterion": _CRITERIA[view.criterion],
        "Selection": selection if selected else "None, so the vectors are plain eigenvectors",
        "Bandwidth": f"W = {view.bandwidth}",
        "Software": f"slepwidget {__version__}",
    }


def contents(cargo: Cargo) -> dict[str, str]:
    """Everything about the graph that can be read from the file."""
    graph = cargo.scene.graph
    facts = {"Graph": ", ".join(sizes(graph))}
    if graph.origin.credit:
        facts["Credit"] = graph.origin.credit
    vectors = ", ".join(f"{held:,} ({operator})" for operator, held in cargo.held.items())
    return facts | {
        "Node columns": ", ".join(cargo.columns) or "None",
        "Also carried": "Each node's label, degree and position, the edges with rounded weights, "
        "and the selections",
        "Eigenvectors": f"{vectors}. The bandwidth ends there",
        "Graph SHA-256": graph.fingerprint,
    }
