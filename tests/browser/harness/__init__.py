"""Real Chromium and real JupyterLab, for the tests and for plain scripts.

From the project's root folder:

    from tests.browser.harness import chromium, jupyterlab, open_page

    with chromium() as browser, jupyterlab() as lab, open_page(browser, dark=True) as page:
        with lab.notebook(page) as notebook:
            notebook.open(["import ipywidgets; slider = ipywidgets.IntSlider(7); slider"])
            notebook.run(0)
            notebook.output(0).screenshot(path="slider.png")
            print(notebook.evaluate("print(slider.value)"))
"""

from tests.browser.harness.browser import (
    BrowserUnavailableError,
    chromium,
    forget_errors,
    open_page,
    page_errors,
    raise_page_errors,
)
from tests.browser.harness.notebook import CellError, Notebook
from tests.browser.harness.server import JupyterLab, free_port, jupyterlab, serving

__all__ = [
    "BrowserUnavailableError",
    "CellError",
    "JupyterLab",
    "Notebook",
    "chromium",
    "forget_errors",
    "free_port",
    "jupyterlab",
    "open_page",
    "page_errors",
    "raise_page_errors",
    "serving",
]
