"""The world's airports and the routes between them, from OpenFlights."""

from importlib.resources import files

import numpy as np
import pandas as pd

from slepwidget.datasets.download import Download
from slepwidget.graph import Graph, Origin, graph_from_edges

FILES = Download(
    "openflights",
    "https://raw.githubusercontent.com/jpatokal/openflights/"
    "225455bb237db6b1ac76ec032c641fe5213b9bd2/data/",
    {
        "airports.dat": "93189c11240ac1e96e73fe99cf6d0b713014321d52e31f27a68e5a354a369465",
        "routes.dat": "05dcbd3086141b0730ab1c1393391849616e4902dafd4f3f5ffed16e28e3c9f8",
    },
)
_ORIGIN = Origin(
    name="Airports",
    credit="OpenFlights (openflights.org), Open Database License; continents are model-labelled",
    weight="routes",
    public=True,  # so an exported page may show its card
)
_COLUMNS = {0: "id", 1: "name", 2: "city", 3: "country", 4: "iata", 6: "latitude", 7: "longitude"}


def airports() -> Graph:
    """3,281 airports, labelled by IATA code and joined by the number of routes between them.

    The columns are `name`, `city`, `country`, `continent`, `latitude` and `longitude`. The two
    OpenFlights files (3 MB, Open Database License) are read from `$SLEPWIDGET_DATA/openflights/`
    if they are there, and are otherwise downloaded once into the user's cache folder.
    """
    places = _read("airports.dat", _COLUMNS).set_index("id")
    routes = _read("routes.dat", {3: "source", 5: "target"}, missing=(r"\N",))
    ends = np.array([places.index.get_indexer(pd.Index(routes[end])) for end in routes])
    ends = ends[:, (ends >= 0).all(axis=0)]
    is_served = np.bincount(ends.ravel(), minlength=len(places)) > 0
    places, (sources, targets) = places[is_served], (np.cumsum(is_served) - 1)[ends]
    with files(__package__).joinpath("continents.csv").open(encoding="utf-8") as file:
        continents = pd.read_csv(file, index_col="country", na_filter=False)["continent"]
    attributes = places.drop(columns="iata")
    attributes.insert(3, "continent", places["country"].map(continents))
    return graph_from_edges(
        places["iata"],
        sources,
        targets,
        None,
        directed=True,
        attributes=attributes,
        origin=_ORIGIN,
    )


def _read(name: str, columns: dict[int, str], missing: tuple[str, ...] = ()) -> pd.DataFrame:
    table = pd.read_csv(
        FILES.fetch(name),
        header=None,
        usecols=list(columns),
        # By default NAN, the code of Nadi's airport, would count as missing.
        keep_default_na=False,
        na_values=missing,
        encoding="utf-8",
    )
    return table.rename(columns=columns)
