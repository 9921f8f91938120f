"""A graph's card: a summary of its size, weights and notes, as text or as HTML for a notebook."""

from collections.abc import Sequence
from html import escape

import numpy as np
from scipy import sparse

from slepwidget.graph.assembly import GraphParts
from slepwidget.wording import count

_MOST_LISTED = 12
# Colours come from the page's own text, so the card suits any theme.
_CARD_STYLE = (
    "display:inline-block;box-sizing:border-box;max-width:min(100%,44em);padding:.8em 1.1em;"
    "border:1px solid #8885;border-radius:8px;font:13px/1.5 system-ui,sans-serif;"
    "text-align:left;overflow-wrap:anywhere"
)
_BULLET_STYLE = "display:list-item;list-style:disc;margin-left:1.2em"


class Summary(str):
    """Plain text, one fact a line, which a notebook shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def sizes(n_edges: int, components: np.ndarray) -> list[str]:
    """Such as ["4 nodes", "3 edges", "1 component"]. `components` holds each node's component."""
    n_nodes, n_components = len(components), components.max(initial=-1) + 1
    return [count(n_nodes, "node"), count(n_edges, "edge"), count(n_components, "component")]


def signs_in_force(signs: sparse.csr_array, repels: bool) -> str:
    """Such as "29 negative edges, taken to repel"."""
    edges = count(int((signs.data < 0).sum()) // 2, "negative edge")
    return f"{edges}, taken {'to repel' if repels else 'as positive'}"


def _number(value: float) -> str:
    """Four significant digits, or all the digits of a whole part that has more."""
    return f"{value:,.0f}" if 1000 <= value < 1e15 else f"{value:.4g}"


def _facts(parts: GraphParts, components: np.ndarray) -> dict[str, str]:
    """The lines below the sizes, by heading, such as {"Weight": "calls, 1 to 5, total 11"}."""
    facts = {}
    weights = parts.adjacency.data
    if len(weights):
        low, high = weights.min(), weights.max()
        span = f"{_number(low)} to {_number(high)}, total {_number(weights.sum() / 2)}"
        span = span if low < high else f"all {_number(low)}"
        facts["Weight"] = span if parts.origin.weight is None else f"{parts.origin.weight}, {span}"
    if parts.signs is not None:
        facts["Signs"] = signs_in_force(parts.signs, parts.repels)
    if parts.layers is not None:
        order = ", in order" if parts.layers.ordered else ""
        facts["Layers"] = f"{len(parts.layers.names):,}{order}: {_listed(parts.layers.names)}"
    if components.any():
        members = np.bincount(components)
        facts["Components"] = f"the largest has {count(members.max(), 'node')}"
        if isolated := int((members == 1).sum()):
            facts["Components"] += f"; {count(isolated, 'isolated node')}"
    if names := [str(name) for name in parts.nodes.columns]:
        facts["Node columns"] = _listed(names)
    return facts


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def as_text(parts: GraphParts, components: np.ndarray) -> Summary:
    lines = [parts.origin.name, " · ".join(sizes(parts.adjacency.nnz // 2, components))]
    lines += [f"{name}: {fact}" for name, fact in _facts(parts, components).items()]
    lines += [f"Note: {note}" for note in parts.notes]
    lines += [parts.origin.credit and f"Credit: {parts.origin.credit}"]
    # A line break in the user's text must not start a line of the card.
    return Summary("\n".join(" ".join(line.split()) for line in lines if line))


def as_html(parts: GraphParts, components: np.ndarray) -> str:
    """The card as HTML, with every piece of the user's text escaped."""
    counts = "".join(
        f'<span style="white-space:nowrap"><b style="font-size:1.4em;font-weight:600">{number}</b>'
        f" {noun}</span>"
        for number, noun in map(str.split, sizes(parts.adjacency.nnz // 2, components))
    )
    facts = {name: escape(fact) for name, fact in _facts(parts, components).items()}
    facts["Notes"] = "".join(
        f'<div style="{_BULLET_STYLE}">{escape(note)}</div>' for note in parts.notes
    )
    facts["Credit"] = escape(parts.origin.credit)
    rows = "".join(
        f'<div style="opacity:.7;white-space:nowrap">{name}</div><div>{fact}</div>'
        for name, fact in facts.items()
        if fact
    )
    # The two classes keep MathJax from typesetting a name that holds dollar signs.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="{_CARD_STYLE}">'
        f'<div style="font-weight:600">{escape(parts.origin.name or "Graph")}</div>'
        f'<div style="display:flex;flex-wrap:wrap;gap:0 1.5em;margin:.1em 0 .5em">{counts}</div>'
        f'<div style="display:grid;grid-template-columns:auto 1fr;gap:.15em 1.2em">{rows}</div>'
        "</div>"
    )
