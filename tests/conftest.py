import os
from pathlib import Path

import pytest
from hypothesis import settings

import slepwidget as sw

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def data_dir():
    folder = os.environ.get("SLEPWIDGET_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SLEPWIDGET_DATA does not name the folder of public data")
    return Path(folder)


@pytest.fixture(scope="session")
def airports(data_dir):
    return sw.datasets.airports()
