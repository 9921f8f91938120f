"""What was read: a graph's short account of itself, as text and as a notebook card."""

from html import escape
from typing import Protocol

import numpy as np

from slepwidget.graph.assembly import Parts
from slepwidget.wording import count

_MOST_COLUMNS = 12
# Colours come from the page's own text, so the card suits any theme.
_FRAME = (
    "display:inline-block;box-sizing:border-box;max-width:min(100%,44em);padding:.8em 1.1em;"
    "border:1px solid #8885;border-radius:8px;font:13px/1.5 system-ui,sans-serif;"
    "text-align:left;overflow-wrap:anywhere"
)
_BULLET = "display:list-item;list-style:disc;margin-left:1.2em"


class Summary(str):
    """Plain text, one fact a line, which a notebook shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


class Described(Protocol):
    """What the card reads from a graph."""

    _parts: Parts

    @property
    def components(self) -> np.ndarray: ...


def sizes(graph: Described) -> list[str]:
    """The counts of nodes, edges and components."""
    return [
        count(len(graph.components), "node"),
        count(graph._parts.adjacency.nnz // 2, "edge"),
        count(graph.components.max(initial=-1) + 1, "component"),
    ]


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e15 else f"{value:.4g}"


def _facts(graph: Described) -> dict[str, str]:
    facts = {}
    weights = graph._parts.adjacency.data
    if len(weights):
        low, high = weights.min(), weights.max()
        span = f"{_number(low)} to {_number(high)}" if low < high else f"all {_number(low)}"
        if graph._parts.origin.weight is not None:
            span = f"{graph._parts.origin.weight}, {span}"
        facts["Weight"] = span + (f", total {_number(weights.sum() / 2)}" if low < high else "")
    if graph._parts.signs is not None:
        facts["Signs"] = count(int((graph._parts.signs.data < 0).sum()) // 2, "negative edge")
    if graph.components.any():
        members = np.bincount(graph.components)
        facts["Components"] = f"the largest has {count(members.max(), 'node')}"
        if isolated := int((members == 1).sum()):
            facts["Components"] += f"; {count(isolated, 'isolated node')}"
    if names := [str(name) for name in graph._parts.nodes.columns]:
        more = len(names) - _MOST_COLUMNS
        listed = ", ".join(names[:_MOST_COLUMNS])
        facts["Node columns"] = listed + (f" and {more:,} more" if more > 0 else "")
    return facts


def as_text(graph: Described) -> Summary:
    """The card as lines of plain text."""
    lines = [graph._parts.origin.name, " · ".join(sizes(graph))]
    lines += [f"{name}: {fact}" for name, fact in _facts(graph).items()]
    lines += [f"Note: {note}" for note in graph._parts.notes]
    lines += [graph._parts.origin.credit and f"Credit: {graph._parts.origin.credit}"]
    return Summary("\n".join(" ".join(line.split()) for line in lines if line))


def as_html(graph: Described) -> str:
    """The card as HTML, with every piece of the user's text escaped."""
    figures = "".join(
        f'<span style="white-space:nowrap"><b style="font-size:1.4em;font-weight:600">{number}</b>'
        f" {noun}</span>"
        for number, noun in map(str.split, sizes(graph))
    )
    facts = {name: escape(fact) for name, fact in _facts(graph).items()}
    facts["Notes"] = "".join(
        f'<div style="{_BULLET}">{escape(note)}</div>' for note in graph._parts.notes
    )
    facts["Credit"] = escape(graph._parts.origin.credit)
    rows = "".join(
        f'<div style="opacity:.7;white-space:nowrap">{name}</div><div>{fact}</div>'
        for name, fact in facts.items()
        if fact
    )
    # The two classes keep MathJax from typesetting a name that holds dollar signs.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="{_FRAME}">'
        f'<div style="font-weight:600">{escape(graph._parts.origin.name or "Graph")}</div>'
        f'<div style="display:flex;flex-wrap:wrap;gap:0 1.5em;margin:.1em 0 .5em">{figures}</div>'
        f'<div style="display:grid;grid-template-columns:auto 1fr;gap:.15em 1.2em">{rows}</div>'
        "</div>"
    )
