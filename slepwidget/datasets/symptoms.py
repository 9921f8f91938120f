"""The hypothetical depression data of a course on community detection."""

from importlib.resources import files

import numpy as np
import pandas as pd
from scipy import sparse

from slepwidget.graph import Graph, Origin

_ORIGIN = Origin(
    name="Depression",
    credit='Hypothetical data from the PSC-190 tutorial "Community Detection"',
    weight="shared symptoms",
    public=True,  # so an exported page may show its card
)


def depression() -> Graph:
    """32 hypothetical people, labelled 1 to 32, joined by the number of symptoms that they share.

    The column `group` gives the four true groups of eight. From the PSC-190 tutorial
    "Community Detection".

    >>> depression()
    <Graph 'Depression': 32 nodes, 160 edges, 1 component>
    """
    with files(__package__).joinpath("shared-symptoms.csv").open(encoding="utf-8") as file:
        counts = sparse.csr_array(np.loadtxt(file, delimiter=","))
    groups = pd.Categorical(np.repeat([1, 2, 3, 4], 8))
    return Graph.from_parts(counts, pd.DataFrame({"group": groups}, range(1, 33)), origin=_ORIGIN)
