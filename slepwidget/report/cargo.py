"""What a page carries of a scene. Whatever is not named here stays behind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from pandas.api.types import is_list_like

from slepwidget.errors import InputError
from slepwidget.graph.card import sizes
from slepwidget.scene import Scene, parts
from slepwidget.scene.positions import position_choices
from slepwidget.scene.wire import WIRE_NAMES, encode_setting
from slepwidget.spectral import Eigenbasis
from slepwidget.wording import count, quote, quote_some


@dataclass(frozen=True, eq=False)
class Cargo:
    """A scene, the node columns that travel with it, and how far each operator's knob goes."""

    scene: Scene
    columns: list[str]
    held: dict[str, int]

    @classmethod
    def of(cls, scene: Scene, columns: str | Iterable[str] = ()) -> "Cargo":
        held = {name: _held(scene.bases[name], w) for name, w in _needs(scene).items()}
        return cls(scene, _carried(scene, columns), held)

    def settings(self) -> dict[str, object]:
        return {name: encode_setting(self.scene.view, name) for name in WIRE_NAMES}

    def parts(self) -> Iterator[parts.Part]:
        scene, table = self.scene, self.scene.table
        yield parts.frame_part(scene.frame)
        for name in self.columns:
            yield parts.column_part(table, name)
        yield parts.positions_part(scene.positions)
        yield parts.graph_part(scene.graph, self._summary())
        yield parts.edges_part(scene.graph)
        yield parts.catalog_part(table, self.columns, position_choices(table.frame[self.columns]))
        for operator, held in self.held.items():
            yield parts.basis_part(scene.bases[operator], held)

    def _summary(self) -> list[str]:
        """A private graph's own summary names its file and columns, and its notes quote rows."""
        graph = self.scene.graph
        if graph.origin.public:
            return graph.summary().splitlines()
        lines = [" · ".join(sizes(graph))]
        if graph.signs is not None:
            lines.append(f"Signs: {count(int((graph.signs.data < 0).sum()) // 2, 'negative edge')}")
        return [*lines, f"Credit: {graph.origin.credit}"] if graph.origin.credit else lines


def known_columns(scene: Scene, asked: Any) -> list[str]:
    """The names in `columns=`, once each, or an error for one that the scene lacks."""
    known = list(scene.table.frame.columns)
    listed_names = () if asked is None else asked if is_list_like(asked) else [asked]
    names = list(dict.fromkeys(map(str, listed_names)))
    for name in names:
        if name not in known:
            close = get_close_matches(name, known, n=1)
            guess = f" Did you mean {close[0]!r}?" if close else ""
            listed = quote_some(known, 12) if known else "none"
            raise InputError(
                f"columns: there is no column {quote(name)}.{guess} There are {listed}."
            )
    return names


def _carried(scene: Scene, asked: str | Iterable[str]) -> list[str]:
    table = scene.table
    known = list(table.frame.columns)
    public = [name for name in known if name not in table.added] * scene.graph.origin.public
    wanted = {*scene.used_columns, *known_columns(scene, asked), *public}
    return [name for name in known if name in wanted]


def _needs(scene: Scene) -> dict[str, int]:
    """How many eigenvectors of each operator the view and its tour show."""
    view = scene.view
    names = [*(view.axes or ()), scene.shade or ""]
    plain = max((int(name[1:]) for name in names if name.startswith("u")), default=1)
    needs: dict[str, int] = {}
    for focus in (scene.stop("On show"), *view.tour):
        needs[focus.operator] = max(needs.get(focus.operator, plain), focus.bandwidth)
    return needs


def _held(basis: Eigenbasis, needed: int) -> int:
    return max(parts.held_columns(basis), basis.round_up(min(needed, basis.size)))
