"""Headless Chromium that talks to this machine alone, and pages that tolerate no error."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from playwright.sync_api import Browser, ConsoleMessage, Error, Page, expect, sync_playwright

# Waits end as soon as their condition holds, so a long limit costs only a failing test.
PATIENCE_MS = 60_000

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_SHELL = "chromium-headless-shell"
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
)
_errors: WeakKeyDictionary[Page, list[str]] = WeakKeyDictionary()


class BrowserUnavailableError(RuntimeError):
    """No Chromium could be started."""


@contextmanager
def chromium(*, webgl: bool = False, headless_shell: bool = False) -> Iterator[Browser]:
    """The Chromium on PATH, or else Playwright's own. `webgl` is drawn in software.

    `headless_shell` prefers the build that has no browser window around the page. The engine is
    the same, and a new page takes about half the CPU time.
    """
    flags = [*_FLAGS, *["--enable-unsafe-swiftshader"] * webgl]
    names = (_SHELL, *_NAMES) if headless_shell else (*_NAMES, _SHELL)
    path = next(filter(None, map(shutil.which, names)), None)
    expect.set_options(timeout=PATIENCE_MS / 3)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=flags)
        except Error as error:
            raise BrowserUnavailableError(
                "Chromium did not start; install it, or run `playwright install chromium`. "
                + error.message.splitlines()[0]
            ) from error
        with browser:
            yield browser


@contextmanager
def open_page(
    browser: Browser,
    *,
    dark: bool = False,
    narrow: bool = False,
    touch: bool = False,
    reduced_motion: bool = False,
    scale: float = 1,
    size: tuple[int, int] | None = None,
) -> Iterator[Page]:
    """A page in a profile of its own. Leaving the block fails if the page logged an error.

    The window is 1400 × 1000, or 716 wide if `narrow`, which leaves a JupyterLab output
    600. `size` gives any other. `scale` is the device pixel ratio.
    """
    width, height = size or (716 if narrow else 1400, 1000)
    with browser.new_context(
        viewport={"width": width, "height": height},
        color_scheme="dark" if dark else "light",
        has_touch=touch,
        reduced_motion="reduce" if reduced_motion else "no-preference",
        device_scale_factor=scale,
        locale="en-US",
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        errors = _errors[page] = []

        def on_console(message: ConsoleMessage) -> None:
            if message.type == "error" and not _is_hosts_own(message):
                errors.append(f"{message.text} ({message.location['url']})")

        page.on("console", on_console)
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.on("crash", lambda _: errors.append("The page crashed"))
        yield page
        raise_page_errors(page)


def page_errors(page: Page) -> list[str]:
    """The errors so far. A test that provokes one on purpose checks this list and clears it."""
    if not page.is_closed():
        # A round trip delivers the events that are still on their way.
        page.evaluate("0")
    return _errors[page]


def forget_errors(page: Page, *expected: str) -> None:
    """Drop the errors that hold one of these texts."""
    errors = page_errors(page)
    errors[:] = [error for error in errors if not any(text in error for text in expected)]


def raise_page_errors(page: Page) -> None:
    """Fail with the errors so far, and forget them."""
    errors = page_errors(page)
    if errors:
        text = "\n".join(errors)
        errors.clear()
        raise AssertionError(f"The browser reported errors:\n{text}")


def _is_hosts_own(message: ConsoleMessage) -> bool:
    return message.location["url"].endswith("/favicon.ico")
