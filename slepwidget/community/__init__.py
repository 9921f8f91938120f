"""Community detection: each method gives a `Partition`, and the scores compare them."""

from slepwidget.community.elbow import Scree, scree
from slepwidget.community.fuzzy_c_means import fuzzy_cmeans
from slepwidget.community.inside_lens import within
from slepwidget.community.k_means import kmeans, kmeans_steps
from slepwidget.community.leiden_algorithm import leiden
from slepwidget.community.partition import MergeTree, Partition
from slepwidget.community.random_walks import random_walk, transition_matrix, walk_distances
from slepwidget.community.scores import adjusted_rand_index, compare, from_labels, modularity
from slepwidget.community.spectral_clustering import bisect, spectral
from slepwidget.community.walk_trap import walktrap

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
