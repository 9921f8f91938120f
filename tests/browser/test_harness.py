"""The other browser tests are only as good as these tools."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import CellError, open_page


def test_a_slider_and_its_kernel_follow_each_other(notebook):
    page = notebook.page
    page.emulate_media(color_scheme="dark")
    notebook.open(
        [
            "import ipywidgets; slider = ipywidgets.IntSlider(7); slider",
            "import pathlib, time\nwhile not pathlib.Path('go').exists(): time.sleep(0.01)",
            "1 / 0",
        ]
    )
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    slider = notebook.run(0).get_by_role("slider")
    slider.press("ArrowRight")
    notebook.wait_until("slider.value == 8")
    assert notebook.evaluate("slider.value = 30; print('Zürich')") == "Zürich"
    expect(slider).to_have_attribute("aria-valuenow", "30.0")
    expect(slider).to_be_focused()

    notebook.start(1)
    (notebook.folder / "go").touch()
    notebook.wait(1)
    with pytest.raises(CellError, match="ZeroDivisionError"):
        notebook.run(2)
    with pytest.raises(CellError, match="NameError"):
        notebook.evaluate("unknown")

    notebook.theme("light")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "true")
    expect(notebook.run(0).get_by_role("slider")).to_have_attribute("aria-valuenow", "7.0")


@pytest.mark.parametrize("script", ["console.error('broken')", "throw new Error('broken')"])
def test_an_error_in_the_page_fails(browser, script):
    with pytest.raises(AssertionError, match="broken"), open_page(browser) as page:
        page.set_content(f"<script>{script}</script>")


@pytest.mark.screen(dark=True, narrow=True, touch=True, reduced_motion=True, scale=2)
def test_the_screen_mark_reaches_the_page(page):
    seen = page.evaluate(
        """[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0,
            matchMedia("(prefers-reduced-motion: reduce)").matches,
            matchMedia("(prefers-color-scheme: dark)").matches]"""
    )
    assert seen == [716, 2, True, True, True]
