"""Arrays, selections and settings as they travel to and from js/src/wire."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from slepwidget.errors import InputError
from slepwidget.graph.frozen import frozen_array
from slepwidget.scene.lens import CheckedWeights
from slepwidget.scene.view import SETTINGS, View

# The name of each of the view's fields on the wire, where a leading underscore marks it private.
WIRE_NAMES = {
    n: n for n in ("weights", "bandwidth", "operator", "criterion", *SETTINGS, "tour")
} | {"_repick": "repick"}


def pack(value: Any, carry: Callable[[memoryview], Any] = lambda data: data) -> Any:
    """JSON values, with each array as its type and whatever `carry` makes of its bytes."""
    if isinstance(value, np.ndarray):
        flat = np.ascontiguousarray(value, value.dtype.newbyteorder("<")).reshape(-1)
        return {"dtype": value.dtype.name, "bytes": carry(flat.view(np.uint8).data)}
    if isinstance(value, Mapping):
        return {key: pack(item, carry) for key, item in value.items()}
    if isinstance(value, list | tuple):
        # A list of texts can hold a million labels, and needs no walk.
        plain = not value or isinstance(value[0], str)
        return list(value) if plain else [pack(item, carry) for item in value]
    return value


def pack_message(value: Any) -> tuple[Any, list[memoryview]]:
    """`pack` for a custom message, whose bytes travel beside it and are named by their index."""
    buffers: list[memoryview] = []

    def carry(data: memoryview) -> int:
        buffers.append(data)
        return len(buffers) - 1

    return pack(value, carry), buffers


def unpack(value: Any, buffers: Sequence[Any] = ()) -> Any:
    """The reverse of `pack` and `pack_message`."""
    if isinstance(value, list):
        return [unpack(item, buffers) for item in value]
    if not isinstance(value, Mapping):
        return value
    if value.keys() != {"dtype", "bytes"}:
        return {key: unpack(item, buffers) for key, item in value.items()}
    data = buffers[value["bytes"]] if isinstance(value["bytes"], int) else value["bytes"]
    return np.frombuffer(data, np.dtype(value["dtype"]).newbyteorder("<"))


def to_bitmap(weights: np.ndarray) -> dict[str, Any]:
    """A bit for each node, and the weights of those set unless all are 1."""
    selected = weights > 0
    values = weights[selected]
    bits = np.packbits(selected, bitorder="little")
    return {"nodes": len(weights), "bits": bits, "values": None if (values == 1).all() else values}


def from_bitmap(bitmap: Mapping[str, Any], nodes: int) -> CheckedWeights:
    """The reverse of `to_bitmap`."""
    if bitmap["nodes"] != nodes:
        raise InputError("That selection was made on another graph.")
    weights = np.unpackbits(bitmap["bits"], count=nodes, bitorder="little").astype(float)
    if bitmap["values"] is not None:
        weights[weights > 0] = bitmap["values"]
    return CheckedWeights(frozen_array(weights))


def encode_setting(view: View, wire_name: str) -> Any:
    """One of the view's settings, ready to `pack`."""
    if wire_name == "weights":
        return to_bitmap(view.lens.weights)
    if wire_name == "tour":
        return [
            {
                "name": n.name,
                "caption": n.caption,
                **vars(n.lens),
                "weights": to_bitmap(n.lens.weights),
            }
            for n in view.tour
        ]
    return getattr(view.lens if hasattr(view.lens, wire_name) else view, WIRE_NAMES[wire_name])


def decode_settings(unpacked: Mapping[str, Any], nodes: int) -> dict[str, Any]:
    """What the browser changed, as arguments for `Scene.changed`."""
    settings = dict(unpacked)
    if "weights" in settings:
        settings["selection"] = from_bitmap(settings.pop("weights"), nodes)
    if "turn" in settings:
        settings["turn"] = settings["turn"][:2]
    if "tour" in settings:
        settings["tour"] = [decode_settings(stop, nodes) for stop in settings["tour"]]
    return settings
