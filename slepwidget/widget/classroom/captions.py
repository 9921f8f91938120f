"""What the lab says about the picture on screen."""

from collections.abc import Sequence
from html import escape

from slepwidget.community import Partition

_IDEAS = {
    "kmeans": "k-means groups the nodes whose rows of the matrix look alike.",
    "fuzzy_cmeans": "Fuzzy c-means shares nodes among groups, more evenly as m grows.",
    "walktrap": "WalkTrap merges groups whose random walks end alike, and never undoes a merge.",
    "leiden": "Leiden moves nodes until modularity stops rising, so it chooses k by itself.",
    "spectral": "Spectral clustering runs k-means on the first k eigenvectors of the Laplacian.",
}


def scores(partition: Partition, agreement: float | None) -> str:
    items = {"Groups": str(partition.k), "Q": _signed(partition.modularity or 0.0, 3)}
    if agreement is not None:
        items["ARI"] = _signed(agreement, 2)
    cells = " ".join(f"<span>{name} <b>{value}</b></span>" for name, value in items.items())
    return f'<div role="status">{cells}</div>'


def paragraph(text: str, warning: bool = False) -> str:
    return f'<p class="{"lab-warning" * warning}">{escape(text)}</p>'


def about_method(partition: Partition, k: int) -> str:
    if partition.method == "walktrap" and partition.k > k:
        return paragraph(
            f"The graph has {partition.k} components, and WalkTrap only merges groups that share "
            f"an edge, so it stops at k = {partition.k}.",
            warning=True,
        )
    return paragraph(" ".join(partition.notes) or _IDEAS[partition.method], bool(partition.notes))


def about_iteration(run: Sequence[Partition], iteration: int, moved: int, least: float) -> str:
    if iteration == 0:
        text = "Start: the nodes are dealt into groups at random."
    else:
        text = f"Iteration {iteration}: {moved} node{'s' * (moved > 1)} moved to a nearer centre."
    if iteration < len(run) - 1:
        return paragraph(text)
    if (run[-1].wss or 0.0) > least * (1 + 1e-9):
        stuck = f"Now nobody moves, yet other starts reach {least:,.6g}: this is a local optimum."
        return paragraph(f"{text} {stuck}", warning=True)
    return paragraph(f"{text} Now nobody moves, and the best of many starts is no better.")


def about_walk(name: str, time: int, at_home: float, limit: float) -> str:
    if time == 0:
        return paragraph(f"The walker starts at node {name}. Take a step, or click another node.")
    return paragraph(
        f"After {time} step{'s' * (time > 1)} from node {name}, the walker is in its home "
        f"group with chance {at_home:.0%}. In the long run that chance is {limit:.0%}."
    )


def _signed(value: float, digits: int) -> str:
    return f"{value:z.{digits}f}".replace("-", "−")
