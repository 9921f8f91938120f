"""Two weeks of face-to-face contacts in an office building, from SocioPatterns."""

import pandas as pd

from slepwidget.datasets.download import Download
from slepwidget.graph import Graph, Origin

_CONTACTS, _DEPARTMENTS = "workplace_InVS15_tij.dat.gz", "workplace_InVS15_metadata.txt"
FILES = Download(
    "networks",
    "https://raw.githubusercontent.com/SocioPatterns/sociopatterns/"
    "c92d75db116825459a0428811422a9ce39acdc1e/assets/data/",
    {
        _CONTACTS: "339eb090d506d750f38a2c1ac6aca76c00c55b462f9dea325933d8b7bc260871",
        _DEPARTMENTS: "e78d9f582975d28f1d151dbb77d7f4479de143d29c372c95c83941d41d0d8b45",
    },
)
_ORIGIN = Origin(
    name="Workplace",
    credit="SocioPatterns (CC0); Génois and Barrat, EPJ Data Science 7, 11 (2018)",
    weight="contacts",
    public=True,  # so an exported page may show its card
)


def workplace() -> Graph:
    """217 people in an office building, joined by the number of their face-to-face contacts.

    The layers are ten working days, "day 0" to "day 4" and "day 7" to "day 11", and the one column
    is `department`. The two SocioPatterns files (0.2 MB, CC0) are read from
    `$SLEPWIDGET_DATA/networks/` if they are there, and are otherwise downloaded once into the
    user's cache folder.
    """
    contacts = pd.read_csv(FILES.fetch(_CONTACTS), sep=" ", names=["time", "source", "target"])
    people = pd.read_csv(FILES.fetch(_DEPARTMENTS), sep="\t", names=["id", "department"])
    graph = Graph(contacts, layers="time", period="day")
    nodes = people.set_index("id").loc[graph.labels]
    return Graph.from_parts(graph.adjacency, nodes, origin=_ORIGIN, layers=graph.layers.table)
