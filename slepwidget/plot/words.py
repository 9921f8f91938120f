"""The text in a picture, as js/src/state/names.ts and js/src/views/status.ts write it."""

import re

import numpy as np
import pandas as pd

from slepwidget.scene import Scene
from slepwidget.scene.columns import is_numeric
from slepwidget.scene.frame import NamedVector

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Neither XML nor a font can hold these.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_CRITERIA = {"local": ["local modes"], "distance": ["embedded distance"]}


def subscripted(name: str) -> str:
    return name.translate(_SUBSCRIPTS)


def shortened(text: str, length: int) -> str:
    """A user's text on one line of at most `length` letters."""
    return _UNWRITABLE.sub(" ", text if len(text) <= length else f"{text[: length - 1]}…")


def number_text(value: float, digits: int = 5) -> str:
    if float(value).is_integer() and abs(value) < 1e15:
        text = str(int(value))
    elif 1e-4 <= abs(value) < 1e9:
        text = np.format_float_positional(value, digits, fractional=False, trim="-")
    else:
        text = f"{value:.2e}"
    return text.replace("-", "−")


def node_names(scene: Scene, nodes: np.ndarray) -> list[str]:
    """What the nodes are called: their value in the label column, else their label."""
    frame = scene.table.frame
    names = [str(label) for label in frame.index[nodes].tolist()]
    if scene.view.label is not None:
        values = frame[scene.view.label].iloc[nodes]
        numeric = is_numeric(values)
        for at, (value, known) in enumerate(zip(values.tolist(), pd.notna(values), strict=True)):
            if known and (not numeric or np.isfinite(float(value))):
                names[at] = number_text(float(value)) if numeric else str(value)
    return [shortened(name, 22) for name in names]


def axis_name(scene: Scene, vector: NamedVector) -> str:
    energy = f"  μ = {vector.concentration:.3f}" if scene.lens.weights.any() else ""
    return subscripted(vector.name) + energy


def status_line(scene: Scene) -> str:
    """The line under the explorer, and the operator."""
    view, slepians = scene.lens, scene.slepians
    selected, total = np.count_nonzero(view.weights), view.weights.sum()
    weighted = "" if total == selected else f", weighted (Σ = {total:.1f})"
    facts = [f"{selected:,} of {len(view.weights):,} nodes{weighted}", f"W = {view.bandwidth}"]
    if selected:
        shannon = slepians.shannon_number
        facts += [
            f"{slepians.n_concentrated} concentrated (μ > ½)",
            f"Shannon number {shannon:{'.1g' if shannon < 0.095 else '.1f'}}",
            f"μ₁ = {slepians.concentrations[0]:.3f}",
            *_CRITERIA.get(view.criterion, []),
        ]
    else:
        facts.append("the global view")
    return " · ".join([*facts, view.operator])
