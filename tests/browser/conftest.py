from contextlib import ExitStack

import pytest

import slepwidget as sw
from tests.browser import harness
from tests.browser.explorer_view import ExplorerView


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            started = stack.enter_context(harness.chromium(headless_shell=True))
        except harness.BrowserUnavailableError as error:
            pytest.skip(str(error))
        yield started


@pytest.fixture(scope="session")
def lab(browser):
    with harness.jupyterlab() as server:
        yield server


@pytest.fixture
def new_page(browser):
    """Open pages with `open_page`'s options. An error in any of them fails the test."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(harness.open_page(browser, **options))


@pytest.fixture
def page(request, new_page):
    """A page, set up by a mark such as `@pytest.mark.screen(dark=True, narrow=True)`."""
    mark = request.node.get_closest_marker("screen")
    return new_page(**(mark.kwargs if mark else {}))


@pytest.fixture
def show(page, tmp_path):
    """Open `sw.explore(...)` as an exported page."""
    return lambda *args, **view: ExplorerView.exported(page, sw.explore(*args, **view), tmp_path)


@pytest.fixture
def notebook(lab, page):
    """A notebook in JupyterLab in `page`. Begin with `notebook.open([source, ...])`."""
    with lab.notebook(page) as opened:
        yield opened
