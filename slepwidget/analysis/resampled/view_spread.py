"""How far each node moves in the picture on screen, and how often each branch comes back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slepwidget.analysis.resampled.group_agreement import overlaps
from slepwidget.analysis.resampled.other_graphs import OtherGraphs
from slepwidget.analysis.resampled.result import COVERAGE, QUANTILE_METHOD, Stability
from slepwidget.arrays import Floats
from slepwidget.community.branches import find_branches, follow_branches
from slepwidget.errors import InputError
from slepwidget.graph import Graph
from slepwidget.graph.categories import categories_of
from slepwidget.memory import require_memory
from slepwidget.render.branch_view import arranged
from slepwidget.render.node_style import NodeStyle
from slepwidget.scene import Scene
from slepwidget.scene.frame import BRANCH_VIEW
from slepwidget.spectral import Eigenbasis, Slepians
from slepwidget.spectral.alignment import aligned
from slepwidget.spectral.criteria import CRITERIA, DEFAULT_CRITERION
from slepwidget.spectral.operators import operator_title
from slepwidget.spectral.repeat import SlepianProblem
from slepwidget.wording import quote, quote_some

# The places of another graph's nodes in the picture, before it is turned.
Placer = Callable[[Slepians], Floats]


@dataclass(frozen=True, eq=False, repr=False)
class ViewStability(Stability):
    """How the Slepian view of `scene` varies over the resamples.

    Attributes:
        points: N × 2, the nodes' places on screen: `x` and `y` of `explorer.to_frame()`.
        regions: N × 2 × 2. The ellipse (x − p)ᵀR⁻¹(x − p) ≤ 1 around a node's place p holds 95% of
            its places in the resamples, once each is matched to this view.
        branches: In the branch view, each branch's `name` and `size`, and the share of the graphs
            in which it `comes_back`. Otherwise None.
    """

    scene: Scene
    points: Floats
    regions: Floats
    branches: pd.DataFrame | None
    _spread: Floats

    @property
    def slepians(self) -> Slepians:
        return self.scene.slepians

    @property
    def axes(self) -> tuple[str, str] | str:
        """The names of the two vectors, or "branches" if the nodes lie round a circle."""
        frame = self.scene.frame
        return BRANCH_VIEW if frame.is_radial else (frame.x.name, frame.y.name)

    @property
    def by_node(self) -> pd.Series:
        """Each node's root-mean-square move, divided by the selection's root-mean-square radius."""
        return pd.Series(self._spread, self.scene.graph.labels, name="spread", copy=True)

    def to_frame(self) -> pd.DataFrame:
        """By node label: its `spread`, and the columns of `explorer.to_frame()`."""
        return self.by_node.to_frame().assign(**NodeStyle(self.scene).plotted).astype(float)

    def _methods_text(self, resamples: str) -> str:
        lens, moved, whose = self.scene.lens, self.by_node, ""
        if lens.weights.any():
            moved, whose = moved[lens.weights > 0], "selected "
        settings = [operator_title(self.scene.graph, lens.operator), lens.bandwidth_text]
        if lens.criterion != DEFAULT_CRITERION:
            settings.append(CRITERIA[lens.criterion].title)
        matched = (
            "the nodes were placed among the original branches"
            if self.axes == BRANCH_VIEW
            else f"aligned to {' and '.join(self.axes)} by an orthogonal Procrustes rotation"
        )
        text = (
            f"The Slepian vectors ({', '.join(settings)}) for {_selection_text(self.scene)} were "
            f"computed in each of {resamples}, and {matched}. The median {whose}node moved by "
            f"{moved.median():.0%} of the {whose}nodes' distance from the centre, both as root "
            f"mean squares (most: {moved.idxmax()}, {moved.max():.0%}). "
            f"Ellipses hold {COVERAGE:.0%} of a node's places."
        )
        if self.branches is None:
            return text
        shares = zip(self.branches["name"], self.branches["comes_back"], strict=True)
        return (
            f"{text} Branches were also found afresh in each, and one came back if a new one "
            "matched it with a Jaccard index above 0.5: "
            f"{'; '.join(f'{name} in {share:.0%}' for name, share in shares)}."
        )


def view_stability(scene: Scene, others: OtherGraphs) -> ViewStability:
    if scene.sides:
        raise InputError(
            "This picture is fitted to the sum of all layers, which a resample of some lacks. "
            "Pass explorer.slepians for the layers on show, or set layers and against to None."
        )
    style, slepians, branches = NodeStyle(scene), scene.slepians, scene.frame.branches
    place = _among_branches(style) if scene.frame.is_radial else _in_plane(scene)
    problem, selected = SlepianProblem.of(slepians), slepians.weights > 0
    # Moves count from where the same rule puts this graph, so an identical one has none.
    start, directions, points = place(slepians), style.directions, style.turned
    task = f"Keeping {len(others.items):,} places for each of {len(points):,} nodes"
    # The moves, their stacked copy, and two products of the same size.
    require_memory(4 * start.nbytes * len(others.items), task, "Use fewer resamples.")

    def compare(graph: Graph) -> tuple[Floats, np.ndarray]:
        """The nodes' moves, and whether each branch is there again."""
        other, is_back = problem.solve(graph), np.zeros(0, bool)
        if branches:
            old = branches.branch[selected]
            stayed, _ = overlaps(old, find_branches(other).branch[selected])
            is_back = np.bincount(old, stayed) > 0
        return (place(other) - start) @ directions, is_back

    found, run_summary = others.map(compare)
    each_move, each_back = zip(*found, strict=True)
    moves = np.stack(each_move, axis=1)  # by node, then graph, then axis
    moments = moves.mT @ moves / len(found)
    squared_mahalanobis = (moves @ np.linalg.pinv(moments, hermitian=True) * moves).sum(axis=2)
    scales = np.quantile(squared_mahalanobis, COVERAGE, axis=1, method=QUANTILE_METHOD)
    squared_radii = np.square(points).sum(axis=1)
    selection_mean = slepians.weights @ squared_radii / (slepians.weights.sum() or 1)
    spread = np.sqrt(np.trace(moments, axis1=1, axis2=2) / (selection_mean or squared_radii.mean()))
    table = None
    if branches:
        table = style.branch_list[["name", "size"]].assign(comes_back=np.mean(each_back, axis=0))
    return ViewStability(run_summary, scene, points, moments * scales[:, None, None], table, spread)


def _among_branches(style: NodeStyle) -> Placer:
    branches, arrangement = style.scene.frame.branches, style.arrangement
    assert branches and arrangement
    return lambda other: arranged(follow_branches(branches, other), arrangement.places)


def _in_plane(scene: Scene) -> Placer:
    """Slepian vectors and eigenvectors are each fitted to the axes of their own kind."""
    scene.require_vectors()
    x, y, slepians = scene.frame.x, scene.frame.y, scene.slepians
    numbers = np.array([int(axis.name[1:]) for axis in (x, y)])
    is_slepian = np.array([axis.name[0] == "s" for axis in (x, y)])
    last_slepian, last_plain = (numbers[is_slepian == kind].max(initial=0) for kind in (1, 0))
    if x.name == y.name or last_slepian > slepians.size:
        raise InputError(
            f"The axes are two different vectors from 's1' to 's{slepians.size}', not "
            f"{(x.name, y.name)}. A wider bandwidth has more."
        )
    points = np.column_stack([x.values, y.values]).astype(float)
    fewest = max(last_slepian, slepians.n_concentrated)

    def place(other: Slepians) -> Floats:
        places = np.empty_like(points)
        if last_slepian:
            places[:, is_slepian] = aligned(other, points[:, is_slepian], fewest)
        if last_plain:
            assert isinstance(other.basis, Eigenbasis)
            plain = other.basis.covering(last_plain).slepians(None, last_plain)
            places[:, ~is_slepian] = aligned(plain, points[:, ~is_slepian], last_plain)
        return places

    return place


def _selection_text(scene: Scene) -> str:
    """Its size, and the name that it was kept under, the value that it is, or its first labels."""
    weights, graph = scene.lens.weights, scene.graph
    if not (selected := weights > 0).any():
        return "no selection"
    names = [quote(at.name) for at in scene.view.tour if np.array_equal(at.lens.weights, weights)]
    for column, values in graph.nodes.items():
        if np.count_nonzero(selected) > 1 and (categories := categories_of(values)):
            texts, codes = categories
            if (code := codes[selected][0]) >= 0 and np.array_equal(codes == code, selected):
                names.append(f"{column} = {texts[code]}")
    kind = "a selection" if (weights == selected).all() else "a weighted selection"
    name = names[0] if names else quote_some(graph.labels[selected], 8)
    return f"{kind} of {np.count_nonzero(selected):,} of the {len(graph):,} nodes ({name})"
