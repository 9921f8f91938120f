import pytest
from scipy import sparse

import slepwidget as sw


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given, and return the path."""

    def write(content, name="network.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
        return path

    return write


@pytest.fixture
def read(save):
    return lambda content, name="network.csv", **options: sw.read(save(content, name), **options)


@pytest.fixture(scope="session")
def ties():
    """A graph's edges as {"a-b": weight}, with the two ends in alphabetical order."""

    def listed(graph):
        labels = [str(label) for label in graph.nodes.index]
        cells = sparse.triu(graph.adjacency).tocoo()
        return {
            "-".join(sorted([labels[row], labels[column]])): weight
            for row, column, weight in zip(cells.row, cells.col, cells.data.tolist(), strict=True)
        }

    return listed
