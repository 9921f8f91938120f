"""A plain explanation of each term in the lab. js/src/classroom/tooltip.ts shows them."""

import re
from html import escape

_MODULARITY = (
    "Modularity Q is the share of the edges' weight that lies inside the groups, less the share "
    "that chance would put there. 0 is no better than chance, and higher is better."
)
_K = "k is the number of groups that the method is asked for."
_MEMBERSHIP = "How much a node belongs to a group, from 0 to 1. A node's memberships add up to 1."

# Buttons, sliders and chart labels are explained if their text is one of these.
CONTROLS = {
    "Compare methods": "Divide the network in five ways, and see where they agree.",
    "Step through k-means": "Watch k-means improve a random guess, one round at a time.",
    "Follow a random walk": "See how a community traps someone who wanders along the edges.",
    "Use the lens": "Magnify some groups or one node, and see their branches and their ties.",
    "k-means": "Groups the nodes whose rows of the matrix look alike. It suits dense networks.",
    "Fuzzy c-means": "Like k-means, but a node can belong partly to several groups.",
    "WalkTrap": "Starts with every node alone, and merges those whose random walks end alike.",
    "Leiden": "Searches for the groups with the highest Q. It needs no k.",
    "Spectral": "Groups the nodes that have like values in the network's smoothest patterns.",
    "Groups k": _K,
    "Number of groups k": _K,
    "Best k": "Go to the k at which this method's Q is highest.",
    "Fuzzifier m": "How evenly nodes are shared among groups. Near 1, each is wholly in one.",
    "Walk length": "How many steps WalkTrap's walks take. Longer walks see more of the network.",
    "Back": "Undo the last iteration.",
    "Next iteration": "Find each group's centre, and move each node to the nearest centre.",
    "New start": "Deal the nodes into groups at random again.",
    "Start": "The node that the walker sets out from. You can also click one in the network.",
    "Steps taken": "At each step the walker follows one edge at random, favouring heavy ones.",
    "Steps": "How many edges the walker has followed.",
    "Aim at": "The nodes to magnify: most groups, one of them, or a single node from further down.",
    "Nodes, by group": "One bar for each node, in the same order as the matrix.",
}
# These are explained only as a heading or a score.
HEADINGS = {
    "Groups": "The number of groups on screen.",
    "Network": "A dot for each node and a line for each edge. Point at a node to see who it is.",
    "Matrix": "A row and a column for each node. A stronger cell is a heavier edge, and good "
    "groups make solid blocks.",
    "WalkTrap tree": "Each leaf on the right is a node. Going left, WalkTrap merges two groups at "
    "a time. It has the same k axis as the modularity chart.",
    "Scree": "The lowest WSS that k-means finds at each k. A solid dot marks the groups on screen.",
    "The trap": "A community has many edges inside and few that lead out, so a walker stays long.",
    "The walker": "Each bar is the chance that the walker is on that node now.",
}
# These are marked wherever they occur in a sentence.
WORDS = {
    "Q": _MODULARITY,
    "modularity": _MODULARITY,
    "ARI": "The adjusted Rand index compares these groups with the true ones: 1 is the same, and "
    "0 is no better than chance.",
    "WSS": "The within-cluster sum of squares: how far the nodes' rows of the matrix are from "
    "their group's centre, squared and added up. Lower means tighter groups.",
    "elbow": "Where the scree bends: more groups than this lower the WSS only a little.",
    "peak": "The ring marks this method's highest Q, and the solid dot the groups on screen.",
    "centre": "The average of the matrix rows of a group's members.",
    "local optimum": "A grouping that no further iteration improves, though a better one exists.",
    "membership": _MEMBERSHIP,
    "memberships": _MEMBERSHIP,
    "coincide": "Two groups have the same centre, so every node belongs to both equally.",
    "eigenvectors": "Patterns that give each node a number. The first ones are the smoothest: "
    "neighbours get nearly the same number.",
    "Laplacian": "The matrix that measures how much a pattern differs between neighbours.",
    "components": "Parts of the network with no edge between them.",
    "hubs": "Nodes with far more edges than most.",
    "sparse": "Most pairs of nodes have no edge.",
    "random walks": "Paths that follow one edge after another, each chosen at random.",
    "home group": "The group of the node that the walker set out from.",
    "in the long run": "After very many steps, when it no longer matters where the walk began.",
    "lens": "It finds smooth patterns that lie on the nodes it is aimed at, and nodes with "
    "like values in them make a branch. Nodes that have little to do with those gather at the "
    "centre.",
}
TERMS = {term.lower(): text for term, text in (CONTROLS | HEADINGS | WORDS).items()}

_WORD = re.compile(rf"\b({'|'.join(WORDS)})\b", re.IGNORECASE)


def term(text: str) -> str:
    """HTML for one of the `TERMS`, which the pointer and the focus can reach."""
    return f'<span class="lab-term" tabindex="0">{escape(text)}</span>'


def with_terms(text: str) -> str:
    """`text` as HTML, with the `WORDS` in it marked."""
    parts = _WORD.split(text)
    return "".join(term(part) if at % 2 else escape(part) for at, part in enumerate(parts))
