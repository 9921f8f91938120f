"""`graph.layers`: a graph's layers by name, each made into a graph when it is first asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import TypeVar

from slepwidget.errors import InputError
from slepwidget.graph.layer_table import LayerTable
from slepwidget.tables.layer_column import layer_name
from slepwidget.wording import count, quote, quote_some

# Always a `Graph`, whose file imports this one.
Layer = TypeVar("Layer")

# Enough to step through a month of days without building one twice. Each has a row for every node.
_KEPT_GRAPHS = 32
_MOST_LISTED = 12


class UnknownLayerError(InputError, KeyError):
    """No layer has that name."""


class Layers(Mapping[str, Layer]):
    """A read-only mapping from each layer's name to a `Graph` on all the nodes.

    A node that is absent from a layer is isolated there. Names are text, and a number or a date
    finds the layer of that name. A graph without layers has an empty mapping.

    Attributes:
        table: The edges of all the layers, or None.

    >>> import slepwidget as sw
    >>> edges = [{"from": "a", "to": "b", "day": 2}, {"from": "b", "to": "c", "day": 1}]
    >>> graph = sw.Graph(edges, layers="day")
    >>> graph.layers
    <Layers, in order: '1', '2'>
    >>> graph.layers[2].degrees.tolist()
    [1.0, 1.0, 0.0]
    """

    def __init__(self, table: LayerTable | None, build: Callable[..., Layer]) -> None:
        self.table = table
        self._positions = {name: at for at, name in enumerate(table.names if table else ())}
        self._build = lru_cache(_KEPT_GRAPHS)(partial(build, table))

    @property
    def ordered(self) -> bool:
        """Whether the layers follow one another, as days do and kinds of tie do not."""
        return self.table is not None and self.table.ordered

    def chosen(self, names: object) -> tuple[str, ...]:
        """One name or several as a tuple of names, in the layers' order and without repeats."""
        is_many = isinstance(names, Iterable) and names not in self and not isinstance(names, str)
        wanted = list(names) if is_many and isinstance(names, Iterable) else [names]
        if not wanted:
            raise InputError("No layer was chosen. Name at least one.")
        for name in wanted:
            if name not in self:
                raise UnknownLayerError(
                    f"There is no layer {quote(name)}. The layers are "
                    f"{quote_some(self, _MOST_LISTED)}."
                    if self
                    else "This graph has no layers. Pass layers= to sw.Graph or sw.read, or join "
                    "several graphs with sw.build.layers."
                )
        return tuple(sorted({*map(self._name, wanted)}, key=self._positions.__getitem__))

    def sum(self, names: object) -> Layer:
        """The graph that is the sum of some layers. The latest few are kept, and come at once.

        Args:
            names: One layer's name, or several in any order.
        """
        return self._build(tuple(self._positions[name] for name in self.chosen(names)))

    def _name(self, name: object) -> str:
        return name if isinstance(name, str) and name in self._positions else layer_name(name)

    def __getitem__(self, name: object) -> Layer:
        return self.sum([name])

    def __contains__(self, name: object) -> bool:
        return self._name(name) in self._positions

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)

    def __repr__(self) -> str:
        order = ", in order" if self.ordered else ""
        return f"<Layers{order}: {quote_some(self, _MOST_LISTED) or count(0, 'layer')}>"
