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


@pytest.fixture(scope="session")
def lab_page(browser, lab):
    """The page of every `notebook`. Loading JupyterLab costs more than most tests do."""
    with harness.open_page(browser) as page:
        yield page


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
def notebook(request, lab, lab_page):
    """A notebook with a new kernel, in `notebook.page`. Begin with `notebook.open([source])`.

    An error in the page fails the test.
    """
    size, failures = lab_page.viewport_size, request.session.testsfailed
    with lab.notebook(lab_page, stay_loaded=True) as opened:
        yield opened
        if request.session.testsfailed > failures:
            # A test that stopped halfway may have left anything in the page.
            lab_page.goto("about:blank")
    lab_page.set_viewport_size(size)
    lab_page.emulate_media(color_scheme="light")
    lab_page.mouse.move(0, 0)
    harness.raise_page_errors(lab_page)
