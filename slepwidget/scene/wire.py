"""Arrays, selections and settings in the form that js/src/wire reads and writes."""

import base64
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from slepwidget.errors import InputError
from slepwidget.graph.frozen import frozen_array
from slepwidget.scene.lens import CheckedWeights, NamedSelection
from slepwidget.scene.view import SETTINGS, View

# A JSON object whose values may also be arrays.
Message = dict[str, Any]

# From this length an array goes without its zeros, or in a narrower type, if that loses nothing.
_LONG_ARRAY = 1000


def by_significance(array: np.ndarray) -> np.ndarray:
    """A row of the entries' lowest bytes, a row of the next, and so on. Rows deflate well."""
    return array.view(np.uint8).reshape(-1, array.itemsize).T


def _as_text(array: np.ndarray) -> str:
    deflated = zlib.compress(by_significance(array).tobytes(), 4, wbits=-15)
    return base64.b64encode(deflated).decode("ascii")


def on_grid(values: np.ndarray, step: float) -> Message:
    """Coordinates as whole numbers of steps, which `pack` stores in fewer bytes."""
    return {"steps": np.rint(values / step).astype(np.float32), "step": step}


def _narrowest(array: np.ndarray) -> np.ndarray:
    """Whole numbers, such as degrees or codes, in the fewest bytes that hold them."""
    for dtype in map(np.dtype, ("i1", "<i2", "<i4")):
        if dtype.itemsize < array.itemsize:
            with np.errstate(invalid="ignore"):
                narrow = array.astype(dtype)
            if np.array_equal(narrow, array):
                return narrow
    return array


def pack(value: object, store: Callable[[np.ndarray], object] = _as_text) -> object:
    """JSON values, with each array as its type and whatever `store` returns for it, flat."""
    if isinstance(value, np.ndarray):
        flat = np.ascontiguousarray(value, value.dtype.newbyteorder("<")).reshape(-1)
        is_long = value.ndim == 1 and len(flat) >= _LONG_ARRAY
        if is_long and flat.dtype.kind == "f" and np.count_nonzero(flat) < len(flat) / 4:
            at = np.flatnonzero(flat).astype(np.int32)
            return pack({"length": len(flat), "at": at, "nonzero": flat[at]}, store)
        narrow = _narrowest(flat) if is_long else flat
        stored = {} if narrow is flat else {"stored": narrow.dtype.name}
        return {"dtype": value.dtype.name, "bytes": store(narrow), **stored}
    if isinstance(value, Mapping):
        return {key: pack(item, store) for key, item in value.items()}
    if isinstance(value, list | tuple):
        # A list of strings can hold a million labels, so it is not searched for arrays.
        texts = not value or isinstance(value[0], str)
        return list(value) if texts else [pack(item, store) for item in value]
    return value


def to_bitmap(weights: np.ndarray) -> Message:
    """A bit for each node that says if it is selected, and the weights unless all are 1."""
    selected = weights > 0
    values = weights[selected]
    bits = np.packbits(selected, bitorder="little")
    return {"nodes": len(weights), "bits": bits, "values": None if (values == 1).all() else values}


def from_bitmap(bitmap: Message, nodes: int) -> CheckedWeights:
    """The reverse of `to_bitmap`."""
    if bitmap["nodes"] != nodes:
        raise InputError("That selection was made on another graph.")
    weights = np.unpackbits(bitmap["bits"], count=nodes, bitorder="little").astype(float)
    if bitmap["values"] is not None:
        weights[weights > 0] = bitmap["values"]
    return CheckedWeights(frozen_array(weights))


def view_settings(view: View) -> dict[str, object]:
    """Every setting of a view as it is stored, under the name that the browser has for it."""
    settings = {name: getattr(view, name) for name in (*SETTINGS, "tour")}
    return vars(view.request) | settings


def encode_settings(settings: Mapping[str, Any]) -> Message:
    """Some or all of the `view_settings`, ready to `pack`."""
    encoded = dict(settings)
    if "weights" in settings:
        encoded["weights"] = to_bitmap(settings["weights"])
    if "tour" in settings:
        encoded["tour"] = [_encode_named(named) for named in settings["tour"]]
    return encoded


def decode_settings(encoded: Message, nodes: int) -> dict[str, object]:
    """Settings from the browser, as arguments for `Scene.changed`."""
    settings = dict(encoded)
    if "weights" in settings:
        settings["selection"] = from_bitmap(settings.pop("weights"), nodes)
    if "tour" in settings:
        settings["tour"] = [_decode_named(named, nodes) for named in settings["tour"]]
    return settings


def _encode_named(named: NamedSelection) -> Message:
    return vars(named) | {"lens": encode_settings(vars(named.lens))}


def _decode_named(encoded: Message, nodes: int) -> Message:
    rest = dict(encoded)
    return decode_settings(rest.pop("lens"), nodes) | rest.pop("view") | rest
