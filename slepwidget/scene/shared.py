"""The values in shared.json, which js/src/shared.ts reads for the browser."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Theme:
    """Colours as "#rrggbb". `categories` is a palette, and the other tuples are gradients."""

    paper: str
    ink: str
    muted: str
    guide: str
    land: str
    coast: str
    edge: str
    negative: str
    accent: str
    neutral: str
    missing: str
    chance: str
    categories: tuple[str, ...]
    sequential: tuple[str, ...]
    diverging: tuple[str, ...]
    angle: tuple[str, ...]
    concentration: tuple[str, ...]


def _with_tuples(entries: dict[str, object]) -> dict[str, object]:
    return {key: tuple(item) if isinstance(item, list) else item for key, item in entries.items()}


_SHARED = json.loads((files(__package__) / "shared.json").read_bytes(), object_hook=_with_tuples)

DEFAULTS: Mapping[str, Any] = _SHARED["defaults"]
# The settings that a named selection keeps beside its lens.
KEPT_SETTINGS: tuple[str, ...] = _SHARED["kept_settings"]
CRITERION_NAMES: Mapping[str, str] = {
    key: each["name"] for key, each in _SHARED["criteria"].items()
}
TOOL_NAMES: Mapping[str, str] = _SHARED["tools"]
VIEWPOINTS: Mapping[str, tuple[float, float]] = _SHARED["viewpoints"]
ZOOM: Mapping[str, float] = _SHARED["zoom"]
CHANCE: Mapping[str, float] = _SHARED["chance"]
LIGHT, DARK = Theme(**_SHARED["themes"]["light"]), Theme(**_SHARED["themes"]["dark"])

# Drawing constants. render/ and js/src/render use them in files of the same names.
LIMITS: Mapping[str, int] = _SHARED["limits"]
GRAPH_SIZES: Mapping[str, Mapping[str, float]] = _SHARED["graph_sizes"]
LABEL_DENSITY: Mapping[str, Mapping[str, float]] = _SHARED["label_density"]
TEXT_LENGTHS: Mapping[str, int] = _SHARED["text_lengths"]
BARS: Mapping[str, float] = _SHARED["bars"]
BRANCHES: Mapping[str, float] = _SHARED["branches"]
CAMERA: Mapping[str, float] = _SHARED["camera"]
COMPRESSION: Mapping[str, float] = _SHARED["compression"]
CLOSE_UP: Mapping[str, float] = _SHARED["close_up"]
COLORING: Mapping[str, float] = _SHARED["coloring"]
EDGES: Mapping[str, float] = _SHARED["edges"]
GUIDES: Mapping[str, float] = _SHARED["guides"]
LABELS: Mapping[str, float] = _SHARED["labels"]
NODES: Mapping[str, float] = _SHARED["nodes"]
RADIUS: Mapping[str, float] = _SHARED["radius"]
TRAILS: Mapping[str, float] = _SHARED["trails"]
UNPLACED: Mapping[str, float] = _SHARED["unplaced"]


def for_graph_size(nodes: int) -> Mapping[str, float]:
    """The constants that differ between small, medium and large graphs."""
    if nodes <= LIMITS["small_graph"]:
        return GRAPH_SIZES["small"]
    return GRAPH_SIZES["medium" if nodes <= LIMITS["medium_graph"] else "large"]
