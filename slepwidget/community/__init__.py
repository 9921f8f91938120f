"""Community detection: each method gives a `Partition`, and the scores compare them."""

from slepwidget.community.c_means import fuzzy_cmeans
from slepwidget.community.eigenvectors import bisect, spectral, within
from slepwidget.community.elbow import Scree, scree
from slepwidget.community.k_means import kmeans, kmeans_steps
from slepwidget.community.leiden_search import leiden
from slepwidget.community.merge_tree import MergeTree
from slepwidget.community.partition import Partition
from slepwidget.community.scores import adjusted_rand_index, compare, from_labels, modularity
from slepwidget.community.walk_trap import walktrap
from slepwidget.community.walks import random_walk, transition_matrix, walk_distances

__all__ = [
    "MergeTree",
    "Partition",
    "Scree",
    "adjusted_rand_index",
    "bisect",
    "compare",
    "from_labels",
    "fuzzy_cmeans",
    "kmeans",
    "kmeans_steps",
    "leiden",
    "modularity",
    "random_walk",
    "scree",
    "spectral",
    "transition_matrix",
    "walk_distances",
    "walktrap",
    "within",
]
