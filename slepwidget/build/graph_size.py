"""Refusing to build a graph that would not fit in memory."""

from slepwidget.memory import require_memory

_BYTES_PER_EDGE = 120  # at the peak, while a Graph is assembled


def require_room_for_edges(n_edges: float, way_out: str) -> None:
    require_memory(n_edges * _BYTES_PER_EDGE, f"A graph of about {n_edges:,.0f} edges", way_out)
