import pytest

import slepwidget as sw


@pytest.fixture(scope="session")
def depression():
    return sw.datasets.depression()


@pytest.fixture(scope="session")
def football(data_dir):
    return sw.read(data_dir / "networks" / "football.gml")
