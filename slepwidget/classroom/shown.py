"""The one result that the lab shows, with what it says about it. The settings alone decide it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from slepwidget.classroom.results import METHODS, Results, membership_matrix
from slepwidget.classroom.settings import LabSettings
from slepwidget.community import MergeTree, Partition
from slepwidget.community.scores import rand_index_of_shared
from slepwidget.graph.selection import label_positions
from slepwidget.wording import count

# A panel's title, and the detail that follows it.
Heading = tuple[str, str]

_METHOD_SUMMARIES = {
    "kmeans": "k-means groups the nodes whose rows of the matrix look alike.",
    "fuzzy_cmeans": "Fuzzy c-means shares nodes among groups. Point at one to see its memberships.",
    "walktrap": "WalkTrap merges groups whose random walks end alike, and never undoes a merge.",
    "leiden": "Leiden moves nodes until modularity stops rising, so it chooses k by itself.",
    "spectral": "Spectral clustering runs k-means on the first k eigenvectors of the Laplacian.",
}


@dataclass(frozen=True, eq=False)
class Walk:
    """A random walk, after `time` steps.

    Attributes:
        group: The home group, in which it began.
        chances: The chance of being on each node, with a column for each step.
        at_home, long_run: The chance of being in the home group at each step, and in the limit.
    """

    time: int
    group: int
    chances: np.ndarray
    at_home: np.ndarray
    long_run: float


@dataclass(frozen=True, eq=False)
class Shown:
    """The header, the caption, the panels, the lens and the still picture are all drawn from this.

    Attributes:
        m, steps: The fuzzifier and the walk length, which decide the curve of Q and the tree.
        notes: The warnings about the groups, which every tab's caption ends with.
        story: What this tab's caption begins with.
        detail: What the network's colours and rings mean.
        ringed: The positions of the nodes to circle.
        last_iteration: That of the k-means run, if one is on screen.
    """

    results: Results
    partition: Partition
    m: float
    steps: int
    notes: tuple[str, ...]
    story: str = ""
    detail: str = ""
    ringed: tuple[int, ...] = ()
    walk: Walk | None = None
    last_iteration: int = 0

    @property
    def caption(self) -> str:
        sentences = " ".join([self.story, *self.notes]).strip()
        return sentences or _METHOD_SUMMARIES[self.partition.method]

    @property
    def scores(self) -> dict[str, str]:
        """k, the modularity Q and, if the true groups are known, the adjusted Rand index."""
        partition, truth = self.partition, self.results.truth
        scores = {"Groups": str(partition.k), "Q": f"{self.modularity:z.3f}"}
        if truth is not None:
            scores["ARI"] = f"{rand_index_of_shared(partition, truth)[0]:z.2f}"
        return {name: value.replace("-", "−") for name, value in scores.items()}

    @property
    def k(self) -> int:
        """The number of groups, counting any fuzzy one that is no node's first choice."""
        return membership_matrix(self.partition).shape[1]

    @property
    def modularity(self) -> float:
        return self.partition.modularity or 0.0

    @property
    def wss(self) -> float:
        return self.results.wss(self.partition)

    @property
    def tree(self) -> MergeTree:
        return self.results.tree(self.steps)

    @property
    def curve(self) -> pd.Series:
        """The method's Q at each k. The first time, this runs the method at every k."""
        return self.results.modularity_curve(self.partition.method, self.m, self.steps)

    @property
    def chances(self) -> np.ndarray | None:
        """The chance that the walker is on each node now."""
        return self.walk.chances[:, self.walk.time] if self.walk else None

    @property
    def order(self) -> np.ndarray:
        """The nodes' positions, sorted by group."""
        return np.argsort(self.partition.labels.to_numpy(), kind="stable")

    @property
    def bars(self) -> tuple[np.ndarray, float]:
        """The bars' heights, with a row for each node in `order`, and the top of their scale."""
        heights = membership_matrix(self.partition)
        if not self.walk:
            return heights[self.order], 1.0
        chances, time = self.walk.chances, self.walk.time
        # Step 0 has a bar of height 1. All later steps share one lower scale.
        return (heights * chances[:, [time]])[self.order], chances[:, min(time, 1) :].max()

    @property
    def headings(self) -> dict[str, Heading]:
        """By the panel's name. That of the modularity chart waits for the curve."""
        is_fuzzy = self.partition.memberships is not None
        method = METHODS[self.partition.method] + ", as pies" * is_fuzzy
        memberships = "Memberships", "in shares" if is_fuzzy else "all or nothing"
        no_elbow = "; no elbow" if self.results.scree.elbow is None else ""
        return {
            "network": ("Network", self.detail or method),
            "matrix": ("Matrix", "sorted by group"),
            "tree": ("WalkTrap tree", f"walks of {count(self.steps, 'step')}"),
            "scree": ("Scree", f"WSS {self.wss:,.6g}{no_elbow}"),
            "trap": ("The trap", "chance of being at home"),
            "bars": ("The walker", "chance of each node") if self.walk else memberships,
        }

    def modularity_heading(self, peak: int) -> Heading:
        found = "Leiden chose" if self.partition.method == "leiden" else "peak at"
        return "Modularity", f"{found} k = {peak}"


def shown_at(lab: LabSettings, results: Results) -> Shown:
    """The result at the lab's settings."""
    results.tree(lab.steps)  # Every activity draws the tree, so it must fail here if at all.
    if lab.activity == "iterations":
        return _iteration(lab, results)
    if lab.activity == "walk":
        return _walk(lab, results)
    partition = results.partition(lab.method, lab.k, lab.m, lab.steps)
    notes = partition.notes
    if lab.method == "walktrap" and partition.k > lab.k:
        notes += (
            f"The graph has {partition.k} components, and WalkTrap only merges groups that "
            f"share an edge, so it stops at k = {partition.k}.",
        )
    return Shown(results, partition, lab.m, lab.steps, notes)


def _iteration(lab: LabSettings, results: Results) -> Shown:
    run, at = results.kmeans_steps(lab.k, seed=lab.seed), lab.iteration
    partition, last = run[at], len(run) - 1
    moved = tuple(np.flatnonzero(partition.labels != run[max(at - 1, 0)].labels).tolist())
    story, notes = "Start: the nodes are dealt into groups at random.", partition.notes
    if at:
        story = f"Iteration {at}: {count(len(moved), 'node')} moved to a nearer centre."
    best = results.wss(results.kmeans(lab.k))
    if at == last and results.wss(partition) > best * (1 + 1e-9):
        stuck = f"yet other starts reach a WSS of {best:,.6g}: this is a local optimum"
        notes = (f"Now nobody moves, {stuck}.", *notes)
    elif at == last:
        story += " Now nobody moves, and the best of many starts is no better."
    detail = "ringed nodes just moved" if at else "random groups"
    shown = Shown(results, partition, lab.m, lab.steps, notes, story, detail, moved)
    return replace(shown, last_iteration=last)


def _walk(lab: LabSettings, results: Results) -> Shown:
    graph, partition, time = results.graph, results.walktrap(lab.steps), lab.time
    (start,) = label_positions(graph, [lab.start]).tolist()
    groups, chances = partition.labels.to_numpy(), results.walk(lab.start).to_numpy()
    is_home = groups == groups[start]
    # In the long run a walker visits the nodes of its component in proportion to degree.
    visits = graph.degrees * (graph.components == graph.components[start])
    long_run = visits[is_home].sum() / visits.sum() if visits.any() else 1.0
    walk = Walk(time, groups[start], chances, chances[is_home].sum(axis=0), long_run)

    name, home = results.names[start], f"its home group (WalkTrap's group {walk.group})"
    story = f"The walker starts at node {name}, in {home}. Take a step, or click a node."
    if time:
        story = (
            f"After {count(time, 'step')} from node {name}, the walker is in {home} "
            f"with chance {walk.at_home[time]:.0%}. In the long run that chance is {long_run:.0%}."
        )
    detail = "stronger colour, likelier walker"
    return Shown(
        results, partition, lab.m, lab.steps, partition.notes, story, detail, (start,), walk
    )
