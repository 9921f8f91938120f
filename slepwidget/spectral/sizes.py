"""How many vectors a basis gets, and fetching them from a cache or from the solver."""

import math
import time

import numpy as np

from slepwidget.eigensolver.eigenpairs import LargeTie, Request
from slepwidget.errors import InputError, TooLargeError
from slepwidget.graph import Graph
from slepwidget.spectral import disk_cache, memory_cache
from slepwidget.spectral.operators import Operator
from slepwidget.spectral.solve import solve_spectrum
from slepwidget.spectral.spectrum import Spectrum

#: Up to this many nodes every eigenvector is affordable: a few seconds, and 134 MB.
SMALL_GRAPH = 4096

# It resolves a selection of 2.5% of the nodes, and the browser solves it in a knob step.
_DEFAULT_SIZE = 200
# Past this many nodes the default is halved, so that a million nodes open on an ordinary laptop.
_MANY_NODES = 500_000

# Limits on the extra vectors that a basis takes to reach the end of a tie.
_MOST_EXTRA_VECTORS = 4000
_MOST_EXTRA_ENTRIES = 50_000_000
_EXTRA_VECTORS_ALWAYS_ALLOWED = 100
# The limit is lower for a size that the user did not choose, so that the view stays quick.
_MOST_EXTRA_BY_DEFAULT = 800
# A large graph's basis grows to a multiple of this, so that each step of a knob needs no solve.
_GROWTH_STEP = 50


class TieTooLargeError(InputError, TooLargeError):
    """A size or bandwidth falls in a tie with too many members to hold."""


def of_size(graph: Graph, operator: Operator, size: int, cache: bool = True) -> Spectrum:
    """At least `size` vectors, or an error if they end in a tie too large to hold."""
    request = Request(size, size + _most_extra_vectors(len(graph)))
    spectrum = (_cached if cache else solve_spectrum)(graph, operator, request)
    if spectrum.blocked_by is not None and spectrum.size < size:
        raise _tie_error(graph, operator, spectrum.size, spectrum.blocked_by)
    return spectrum


def of_default_size(graph: Graph, operator: Operator) -> Spectrum:
    """The default size, or the last usable one before a very large tie."""
    spectrum = _cached(graph, operator, default_request(len(graph)))
    return spectrum if spectrum.size else of_size(graph, operator, default_size(len(graph)))


def for_first_picture(graph: Graph, operator: Operator, size: int) -> Spectrum | None:
    """Only `size` vectors, if that is much quicker than getting the default size."""
    nodes = len(graph)
    if 2 * size > default_size(nodes) or _recalled(graph, operator, default_request(nodes)):
        return None
    spectrum = _cached(graph, operator, _automatic_request(nodes, size))
    return spectrum if spectrum.size >= size else None


def with_headroom(graph: Graph, operator: Operator, size: int) -> Spectrum:
    """At least `size` vectors, and some more. In a small graph, the default size doubles."""
    roomy = math.ceil(size / _GROWTH_STEP) * _GROWTH_STEP
    if is_small(len(graph)) and size > _DEFAULT_SIZE:
        roomy = _DEFAULT_SIZE * 2 ** math.ceil(math.log2(size / _DEFAULT_SIZE))
    spectrum = _cached(graph, operator, _automatic_request(len(graph), roomy))
    return spectrum if spectrum.size >= size else of_size(graph, operator, size)


def is_small(nodes: int) -> bool:
    return nodes <= SMALL_GRAPH


def always_exact(nodes: int) -> int:
    """The W up to which every selection gets eigenvectors, and at which their automatic W stops."""
    return nodes if is_small(nodes) else default_size(nodes)


def default_size(nodes: int) -> int:
    """It ignores free memory, so that every machine picks the same W."""
    return min(nodes, _DEFAULT_SIZE) if nodes <= _MANY_NODES else _DEFAULT_SIZE // 2


def default_request(nodes: int) -> Request:
    return _automatic_request(nodes, default_size(nodes))


def _automatic_request(nodes: int, size: int) -> Request:
    count = min(nodes, size)
    return Request(count, count + min(_MOST_EXTRA_BY_DEFAULT, _most_extra_vectors(nodes)))


def _most_extra_vectors(nodes: int) -> int:
    """How many vectors may be added to finish a tie. Like `default_size`, it ignores memory."""
    fitting = max(_EXTRA_VECTORS_ALWAYS_ALLOWED, _MOST_EXTRA_ENTRIES // nodes)
    return min(_MOST_EXTRA_VECTORS, fitting)


def _recalled(graph: Graph, operator: Operator, request: Request) -> Spectrum | None:
    key = graph.fingerprint, operator
    if spectrum := memory_cache.recall(key, request) or disk_cache.recall(key, request):
        memory_cache.remember(key, spectrum)
    return spectrum


def _cached(graph: Graph, operator: Operator, request: Request) -> Spectrum:
    if spectrum := _recalled(graph, operator, request):
        return spectrum
    key, nodes, started = (graph.fingerprint, operator), len(graph), time.perf_counter()
    if is_small(nodes) and _DEFAULT_SIZE < request.count < nodes:
        # One dense solve serves every size, and takes less time than two or three growing ones.
        spectrum = _cached(graph, operator, Request(nodes, nodes)).leading(request)
    else:
        spectrum = solve_spectrum(graph, operator, request)
        if time.perf_counter() - started >= disk_cache.SLOW_SECONDS:
            disk_cache.remember(key, spectrum)
    memory_cache.remember(key, spectrum)
    return spectrum


def _tie_error(graph: Graph, operator: Operator, usable: int, tie: LargeTie) -> TieTooLargeError:
    members = f"{tie.about:,}"
    if tie.at_least != tie.about:
        two_digits = round(tie.about, 2 - len(str(tie.about)))
        members = f"about {two_digits:,}"
    message = (
        f"The {operator} operator has a tie of {members} eigenvalues equal to {tie.value:.6g}. "
        "A bandwidth cannot cut through a tie, and this one is too large to hold. "
        + (f"The last usable bandwidth is W = {usable:,}." if usable else "No bandwidth is usable.")
    )
    outside = len(graph) - int(np.bincount(graph.components).max())
    # Without the nodes outside the largest component, the tie may be small enough to hold.
    if outside and outside + _most_extra_vectors(len(graph)) >= tie.at_least:
        message += (
            f" The tie comes from the graph's {graph.n_components:,} components: "
            "try graph.largest_component()."
        )
    return TieTooLargeError(message)
