"""The data of a scene that goes into an exported page. Nothing else is written there."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pandas.api.types import is_list_like

from slepwidget.checks import column_named
from slepwidget.graph import Graph
from slepwidget.graph.card import sizes
from slepwidget.scene import NamedSelection, Scene, parts
from slepwidget.scene.depth import Focus
from slepwidget.scene.positions import position_choices
from slepwidget.scene.wire import encode_settings, view_settings
from slepwidget.spectral import Operator
from slepwidget.spectral.basis import Basis, cut_for
from slepwidget.wording import count, quote


@dataclass(frozen=True, eq=False)
class PageData:
    """A scene, the node columns to include, and how many vectors of each basis."""

    scene: Scene
    columns: list[str]
    basis_sizes: dict[Operator, int]
    focused: list[tuple[Focus, int]]

    @classmethod
    def of(cls, scene: Scene, columns: str | Iterable[str] = ()) -> "PageData":
        scene = scene if scene.is_solved else scene.solved()
        scene.require_vectors()
        stops = [scene, *scene.stops()]
        needed = _needed_eigenvectors(stops)
        basis_sizes = {name: _basis_size(scene.bases[name], needed[name]) for name in needed}
        included = _included_columns(scene, columns)
        tour = tuple(_colored_within(included, named, scene) for named in scene.view.tour)
        return cls(
            replace(scene, view=replace(scene.view, tour=tour)),
            included,
            basis_sizes,
            _focused(stops),
        )

    def settings(self) -> dict[str, object]:
        return encode_settings(view_settings(self.scene.view))

    def parts(self) -> Iterator[parts.Part]:
        scene, table = self.scene, self.scene.table
        yield parts.frame_part(scene.frame)
        for name in self.columns:
            yield parts.column_part(table, name)
        yield parts.positions_part(scene.positions)
        yield parts.graph_part(scene.graph, public_summary(scene.graph))
        yield parts.edges_part(scene.graph)
        yield parts.catalog_part(table, self.columns, position_choices(table.frame[self.columns]))
        for operator, size in self.basis_sizes.items():
            yield parts.basis_part(scene.bases[operator], size)
        for focus, size in self.focused:
            yield parts.focused_part(focus, size)


def public_summary(graph: Graph) -> list[str]:
    """A private graph's own summary names its file and columns, and its notes quote rows."""
    if graph.origin.public:
        return graph.summary().splitlines()
    lines = [" · ".join(sizes(graph.n_edges, graph.components))]
    if graph.signs is not None:
        lines.append(f"Signs: {count(int((graph.signs.data < 0).sum()) // 2, 'negative edge')}")
    return [*lines, f"Credit: {graph.origin.credit}"] if graph.origin.credit else lines


def known_columns(scene: Scene, asked: str | Iterable[str] | None) -> list[str]:
    """The names in `columns=`, once each, or an error for one that the scene lacks."""
    listed = () if asked is None else asked if is_list_like(asked) else [asked]
    names = list(dict.fromkeys(map(str, listed)))
    for name in names:
        column_named(name, scene.table.frame.columns, "columns")
    return names


def _included_columns(scene: Scene, asked: str | Iterable[str]) -> list[str]:
    table = scene.table
    known = list(table.frame.columns)
    public = [name for name in known if name not in table.added] * scene.graph.origin.public
    wanted = {*scene.used_columns, *known_columns(scene, asked), *public}
    return [name for name in known if name in wanted]


def _colored_within(columns: list[str], named: NamedSelection, scene: Scene) -> NamedSelection:
    """A selection is often kept while a private column gives the colours, so that stays behind."""
    color = named.view.get("color")
    if color in columns or color not in scene.table.frame:
        return named
    warnings.warn(
        f"The named selection {quote(named.name)} is coloured by {quote(color)}. That column is "
        "left behind, so it takes the page's colours. To carry it, name it in columns=.",
        stacklevel=2,
    )
    return replace(named, view={**named.view, "color": scene.view.color})


def _needed_eigenvectors(stops: list[Scene]) -> dict[Operator, int]:
    """How many eigenvectors of each operator the view and its named selections use."""
    needed: dict[Operator, int] = {}
    # A stop that keeps no axes of its own is drawn in those of the stop before it.
    drawn = max((k for stop in stops for k in stop.eigenvectors_shown), default=1)
    for lens in (stop.lens for stop in stops if stop.lens.operator in stops[0].bases):
        bandwidth = lens.bandwidth if lens.exact else 1
        needed[lens.operator] = max(needed.get(lens.operator, drawn), bandwidth)
    return needed


def _focused(stops: list[Scene]) -> list[tuple[Focus, int]]:
    """The focused bases of the view and its named selections. The recent ones stay behind."""
    sized = []
    for focus in stops[0].focused:
        if lenses := [stop.lens for stop in stops if focus.serves(stop.lens)]:
            needed = max(1 if lens.exact else lens.bandwidth for lens in lenses)
            sized.append((focus, _basis_size(focus.basis, needed)))
    return sized


def _basis_size(basis: Basis, bandwidth: int) -> int:
    columns, _ = cut_for(basis, min(bandwidth, int(basis.bandwidths[-1])))
    return max(parts.browser_size(basis), columns)
