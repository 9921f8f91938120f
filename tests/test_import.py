import subprocess
import sys

import pytest

import slepwidget as sw


def libraries_loaded_by(code):
    """The top-level modules from outside the standard library that `code` adds."""
    script = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    return {name.partition(".")[0] for name in run.stdout.split()} - sys.stdlib_module_names


def test_importing_the_package_loads_no_other_library():
    assert libraries_loaded_by("import slepwidget") == {"slepwidget"}


def test_exploring_loads_no_library_that_it_does_not_use():
    loaded = libraries_loaded_by("import slepwidget as sw; sw.explore(sw.datasets.depression())")
    assert "anywidget" in loaded
    assert not loaded & {"bqplot", "igraph", "matplotlib", "networkx", "pooch", "sklearn"}


@pytest.mark.parametrize("name", sw.__all__)
def test_each_public_name_loads_and_is_documented(name):
    assert getattr(sw, name).__doc__


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="explor"):
        _ = sw.explor
