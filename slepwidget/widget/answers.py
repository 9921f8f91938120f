"""What the browser asks of the kernel: solves that need more eigenvectors, and communities."""

from contextlib import nullcontext

from slepwidget import community
from slepwidget.checks import one_of, whole_number
from slepwidget.errors import InputError, SlepwidgetError
from slepwidget.progress import report_progress_to
from slepwidget.scene import Scene
from slepwidget.scene.frame import compute_frame
from slepwidget.scene.layer_frame import layer_frame
from slepwidget.scene.parts import frame_part
from slepwidget.scene.wire import Message, decode_settings
from slepwidget.spectral.baseline import chance
from slepwidget.spectral.concentration import concentration_table

_WITHOUT_K = ("leiden", "walktrap")
_WITH_K = ("spectral", "kmeans", "fuzzy_cmeans")


def solve(scene: Scene, question: str, details: Message) -> object:
    """A frame, a concentration map, similar nodes or a chance band, for kernel-solver.ts."""
    # Progress is hidden, because a bar would flicker at each step of the knob. The exception is
    # the chance band of a focused lens, which can take minutes.
    is_long = question == "chance" and details["lens"].get("exact") is False
    with nullcontext() if is_long else report_progress_to(lambda task, fraction: None):
        scene = _at_lens(scene, details)
        weights = scene.lens.weights
        if question == "frame":
            drawn = details["axes"], details["colorVector"], details.get("compares", False)
            frame = compute_frame(scene.whole.slepians, *drawn)
            if details.get("follows"):
                frame = layer_frame(frame, scene.slepians)
            return frame_part(frame)["body"]
        if question == "sweep":
            basis = scene.basis
            table = concentration_table(basis, weights)
            cuts = zip(basis.tie_ends, basis.bandwidths.tolist(), strict=True)
            return [{"bandwidth": at, "mu": table[at].to_numpy()[:end]} for end, at in cuts]
        if question == "similar":
            from slepwidget.analysis import select_similar

            return select_similar(scene.slepians).to_numpy()
        if weights.min() == weights.max():
            return None
        band = chance(scene.slepians)
        return {"low": band.low, "high": band.high, "p": band.p_value}


def find_communities(scene: Scene, details: Message) -> tuple[community.Partition, str]:
    """The communities that the toolbar asked for, and the Python that finds them again."""
    # An empty Groups box arrives as None or 0.
    method, k = details["method"], details["k"] or None
    if method in _WITHOUT_K:
        return getattr(community, method)(scene.graph), f"sw.community.{method}(graph)"
    if k is None:
        raise InputError("The Groups box is empty. Type how many groups this method is to find.")
    k, method = whole_number(k, "The number in the Groups box"), one_of(method, "method", _WITH_K)
    try:
        return getattr(community, method)(scene.graph, k), f"sw.community.{method}(graph, {k})"
    except InputError as error:
        raise InputError(in_plain_words(error)) from error


def in_plain_words(error: SlepwidgetError) -> str:
    """A method's error for someone who sets k with a control, and passes no arguments."""
    for advice in error.advice:
        if "k" in advice.arguments:
            return f"{error.cause} Set Groups to {advice.arguments['k']:,} {advice.case}."
    return str(error)


def describe_communities(found: community.Partition) -> tuple[str, ...]:
    """A sentence that gives the result, and then the result's notes."""
    text = f"{found.k:,} group{'s' * (found.k > 1)}"
    if found.m is not None:
        text += f" at m = {found.m:g}"
    if found.modularity is not None:
        score = "signed modularity" if found.is_signed else "modularity"
        text += f", with {score} Q = {found.modularity:z.3f}".replace("-", "−")
    return (f"{text}.", *found.notes)


def _at_lens(scene: Scene, details: Message) -> Scene:
    """The scene at the request's lens, which during a drag may be newer than the kernel's."""
    return scene.changed(**decode_settings(details["lens"], len(scene.graph)))
