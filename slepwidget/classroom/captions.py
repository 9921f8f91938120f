"""What the lab says about the picture on screen."""

from collections.abc import Sequence

import ipywidgets as widgets
import pandas as pd

from slepwidget.classroom.terms import term, with_terms
from slepwidget.community import Partition
from slepwidget.community.scores import rand_index_of_shared
from slepwidget.wording import count

_METHOD_SUMMARIES = {
    "kmeans": "k-means groups the nodes whose rows of the matrix look alike.",
    "fuzzy_cmeans": "Fuzzy c-means shares nodes among groups. Point at one to see its memberships.",
    "walktrap": "WalkTrap merges groups whose random walks end alike, and never undoes a merge.",
    "leiden": "Leiden moves nodes until modularity stops rising, so it chooses k by itself.",
    "spectral": "Spectral clustering runs k-means on the first k eigenvectors of the Laplacian.",
}


class Scores(widgets.HTML):
    """k, the modularity Q and the adjusted Rand index. `text` has them without markup."""

    text = ""

    def show(self, partition: Partition, truth: pd.Series | None) -> None:
        items = {"Groups": str(partition.k), "Q": _with_minus_sign(partition.modularity or 0.0, 3)}
        if truth is not None:
            items["ARI"] = _with_minus_sign(rand_index_of_shared(partition, truth)[0], 2)
        self.text = "  ·  ".join(f"{name} {value}" for name, value in items.items())
        cells = " ".join(
            f"<span>{term(name)} <b>{value}</b></span>" for name, value in items.items()
        )
        self.value = f'<div role="status">{cells}</div>'


class Caption(widgets.HTML):
    """A sentence or two on what is happening. `text` has them without markup."""

    text = ""

    def say(self, text: str, warning: bool = False) -> None:
        self.text = text
        self.value = f'<p class="{"lab-warning" * warning}">{with_terms(text)}</p>'

    def about_method(self, partition: Partition, k: int) -> None:
        if partition.method == "walktrap" and partition.k > k:
            self.say(
                f"The graph has {partition.k} components, and WalkTrap only merges groups that "
                f"share an edge, so it stops at k = {partition.k}.",
                warning=True,
            )
        elif partition.notes:
            self.say(" ".join(partition.notes), warning=True)
        else:
            self.say(_METHOD_SUMMARIES[partition.method])

    def about_iteration(self, run: Sequence[Partition], at: int, moved: int, best: float) -> None:
        """`best` is the lowest within-cluster sum of squares (WSS) that any start reaches."""
        if at == 0:
            text = "Start: the nodes are dealt into groups at random."
        else:
            text = f"Iteration {at}: {count(moved, 'node')} moved to a nearer centre."
        if at < len(run) - 1:
            self.say(text)
        elif (run[-1].wss or 0.0) > best * (1 + 1e-9):
            stuck = f"yet other starts reach a WSS of {best:,.6g}: this is a local optimum"
            self.say(f"{text} Now nobody moves, {stuck}.", warning=True)
        else:
            self.say(f"{text} Now nobody moves, and the best of many starts is no better.")

    def about_walk(self, name: str, group: int, time: int, at_home: float, long_run: float) -> None:
        home = f"its home group (WalkTrap's group {group})"
        if time == 0:
            self.say(f"The walker starts at node {name}, in {home}. Take a step, or click a node.")
        else:
            self.say(
                f"After {count(time, 'step')} from node {name}, the walker is in {home} "
                f"with chance {at_home:.0%}. In the long run that chance is {long_run:.0%}."
            )


def _with_minus_sign(value: float, digits: int) -> str:
    return f"{value:z.{digits}f}".replace("-", "−")
