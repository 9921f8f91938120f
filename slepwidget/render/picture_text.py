"""The texts in a picture."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd

from slepwidget.graph.strengths import signs_fact
from slepwidget.render.compression import is_empty
from slepwidget.scene import Scene
from slepwidget.scene.columns import is_numeric
from slepwidget.scene.frame import NamedVector
from slepwidget.scene.shared import CRITERION_NAMES, DEFAULTS, TEXT_LENGTHS
from slepwidget.scene.view import Choice
from slepwidget.spectral.criteria import CONCENTRATED
from slepwidget.wording import count

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_LAYERS_NAMED = 3
# XML cannot hold these characters, and fonts have no glyphs for them.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Label(NamedTuple):
    """A text placed by the middle of its left side, in pixels. It is grey unless `emphasised`.

    The name of a `branch` is bold.
    """

    text: str
    x: float
    y: float
    width: float
    emphasised: bool = False
    branch: int | None = None


def subscripted(name: str) -> str:
    return name.translate(_SUBSCRIPTS)


def shortened(text: str, length: int) -> str:
    """A user's text on one line of at most `length` characters."""
    return _UNWRITABLE.sub(" ", text if len(text) <= length else f"{text[: length - 1]}…")


def format_number(value: float, digits: int = 5) -> str:
    """`value` to `digits` significant digits. Halves round up, as they do in the browser."""
    if float(value).is_integer() and abs(value) < 1e15:
        text = str(int(value))
    elif 1e-4 <= abs(value) < 1e9:
        text = f"{Context(digits, ROUND_HALF_UP).create_decimal(value).normalize():f}"
    else:
        text = f"{Context(3, ROUND_HALF_UP).create_decimal(value):.2e}"
    return text.replace("-", "−")


def fixed(value: float, decimals: int) -> str:
    """`value` with this many decimals. Halves round up, as they do in the browser."""
    return str(Decimal(float(value)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))


def display_names(scene: Scene, nodes: np.ndarray) -> list[str]:
    """What the nodes are called: their value in the label column, else their label."""
    frame = scene.table.data
    names = [str(label) for label in frame.index[nodes].tolist()]
    if scene.view.label is not None and scene.view.label in frame:
        values = frame[scene.view.label].iloc[nodes]
        numeric = is_numeric(values)
        for at, (value, known) in enumerate(zip(values.tolist(), pd.notna(values), strict=True)):
            if known and (not numeric or np.isfinite(float(value))):
                names[at] = format_number(float(value)) if numeric else str(value)
    return names


def axis_name(scene: Scene, vector: NamedVector, is_compressed: bool) -> str:
    suffix = f"  μ = {fixed(vector.concentration, 3)}" if scene.lens.weights.any() else ""
    note = " (empty)" if is_empty(scene.frame, vector) else " (compressed)" * is_compressed
    return subscripted(vector.name) + note + suffix


def shannon_text(number: float) -> str:
    """One decimal, or for a small number one significant digit, so that it is not 0.0."""
    digits = format_number(float(number), 1) if number < 0.095 else fixed(number, 1)
    return f"Shannon number {digits}"


def status_line(scene: Scene) -> str:
    """The line under the explorer, followed by the operator."""
    lens = scene.lens
    if not scene.is_solved:
        return f"0 of {len(lens.weights):,} nodes · {lens.operator}"
    mu = scene.frame.concentrations
    selected, total = np.count_nonzero(lens.weights), lens.weights.sum()
    weighted = "" if total == selected else f", weighted (Σ = {fixed(total, 1)})"
    facts = [f"{selected:,} of {len(lens.weights):,} nodes{weighted}", lens.bandwidth_text]
    if not selected:
        return " · ".join([*facts, "the global view", lens.operator])
    facts += [
        f"{np.count_nonzero(mu > CONCENTRATED)} concentrated (μ > ½)",
        shannon_text(scene.frame.shannon_number),
        f"μ₁ = {fixed(mu[0], 3)}",
    ]
    if branches := scene.frame.branches:
        facts.append("one branch" if branches.count == 1 else f"{branches.count} branches")
    if lens.criterion != DEFAULTS["criterion"]:
        facts.append(CRITERION_NAMES[lens.criterion].lower())
    return " · ".join([*facts, lens.operator])


def layers_title(scene: Scene) -> str:
    """Such as "day 1 against day 0", or nothing for the sum alone."""
    return " against ".join(map(_layer_names, scene.sides))


def _layer_names(layers: Choice | None) -> str:
    names = [shortened(name, TEXT_LENGTHS["category"]) for name in layers or ["all layers"]]
    if len(names) <= _MOST_LAYERS_NAMED:
        return " + ".join(names)
    return f"{names[0]} + … + {names[-1]} ({len(names):,} layers)"


def legend_notes(scene: Scene) -> list[str]:
    """What a figure must say of its signs and its layers."""
    graph = scene.graph_on_show
    notes = [signs_fact(graph).capitalize()]
    if scene.sides:
        absent = np.count_nonzero(graph.degrees == 0)
        notes.append(f"{layers_title(scene)}: {count(graph.n_edges, 'edge')}")
        notes.append(f"Empty rings: {absent:,} absent" if absent and scene.view.layers else "")
    if scene.view.against and scene.is_solved and scene.frame.branches:
        moved = len(scene.frame.movers(scene.lens.weights))
        notes.append(f"{moved:,} changed branch (one pair cannot tell a move from noise)")
    return [*filter(None, notes)]
