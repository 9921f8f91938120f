"""What the browser asks of the kernel: solves past its own columns, and communities."""

from collections.abc import Callable
from typing import Any

from slepwidget import analysis, community
from slepwidget.scene import Scene
from slepwidget.scene.frame import compute_frame
from slepwidget.scene.parts import frame_part
from slepwidget.spectral.concentration import concentration_map

_WITHOUT_K = ("leiden", "walktrap")
_WITH_K = ("spectral", "kmeans", "fuzzy_cmeans")


def _frame(scene: Scene, axes: list[str] | None, shade: str | None) -> Any:
    return frame_part(compute_frame(scene.slepians, axes, shade))["body"]


def _sweep(scene: Scene) -> Any:
    table = concentration_map(scene.basis, scene.lens.weights).to_numpy()
    return [table[:end, end - 1] for end in scene.basis.tie_ends]


def _chance(scene: Scene) -> Any:
    weights = scene.lens.weights
    if weights.min() == weights.max():
        return None
    band = analysis.chance(scene.slepians)
    return {"low": band.low, "high": band.high}


SOLVES: dict[str, Callable[..., Any]] = {"frame": _frame, "sweep": _sweep, "chance": _chance}


def detect(scene: Scene, method: str, k: int) -> tuple[community.Partition, str]:
    """The communities that the toolbar asked for, and the Python that finds them again."""
    if method in _WITHOUT_K:
        return getattr(community, method)(scene.graph), f"sw.community.{method}(graph)"
    if method in _WITH_K:
        return getattr(community, method)(scene.graph, k), f"sw.community.{method}(graph, {k})"
    return community.within(scene.slepians, k), f"sw.community.within({_lens_code(scene)}, {k})"


def _lens_code(scene: Scene) -> str:
    view, index = scene.lens, scene.graph.labels
    nodes = view.weights.nonzero()[0]
    literal = index.inferred_type in ("integer", "string")
    code = (
        repr(index[nodes].tolist()) if literal else f"sw.Graph(graph).nodes.index[{nodes.tolist()}]"
    )
    if (view.weights[nodes] < 1).any():
        code = f"dict(zip({code}, {view.weights[nodes].tolist()}))"
    basis = f"sw.eigenbasis(graph, {view.operator!r})"
    return f"{basis}.slepians({code}, {view.bandwidth}, {view.criterion!r})"
