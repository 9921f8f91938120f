"""A first picture that does not wait for a basis of the default size."""

from dataclasses import replace

from slepwidget.scene.scene import Scene
from slepwidget.spectral import Eigenbasis, sizes
from slepwidget.spectral.bandwidth import WITHOUT_SELECTION


def preview(scene: Scene) -> Scene | None:
    """An unsolved scene's picture from only the eigenvectors in its band, if that is quicker."""
    asked = scene.view.request
    bandwidth = asked.bandwidth or (0 if asked.weights.any() else WITHOUT_SELECTION)
    has_basis = asked.operator in scene.bases or scene.focus
    if has_basis or not bandwidth or scene.eigenvectors_shown or not scene.is_worth_solving:
        return None
    if not (spectrum := sizes.for_first_picture(scene.graph, asked.operator, bandwidth)):
        return None
    bases = {**scene.bases, asked.operator: Eigenbasis(scene.graph, asked.operator, spectrum)}
    return replace(scene, bases=bases, is_preview=True).solved()
