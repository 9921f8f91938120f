"""Debian's Firefox and WebKit, which Playwright cannot drive, behind one small interface.

Firefox speaks WebDriver BiDi itself, and WebKitWebDriver speaks classic WebDriver.
"""

import base64
import json
import time
from contextlib import closing, contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import websocket

from tests.browser.harness.server import free_port, serving

PATIENCE_SECONDS = 120


def eventually(read, what):
    """The first true value that `read` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := read()):
        assert time.monotonic() < deadline, f"Never happened: {what}"
        time.sleep(0.2)
    return value


class Driver:
    """Subclasses have `go(url)`, `run(expression)`, `perform(actions)` and `screenshot()`."""

    def __init__(self, downloads):
        self.downloads = downloads

    def wait_for(self, expression):
        return eventually(lambda: self.run(expression), expression)

    def drag(self, path):
        """A real mouse, pressed at the first point and released at the last."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in path)
        press, release = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        moves = [move | {"duration": 40} for move in rest]
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        self.perform([mouse | {"actions": [first, press, *moves, release]}])

    def downloaded(self, name):
        """The bytes of a download that has been started."""
        path = self.downloads / name

        def is_complete():
            return path.exists() and path.stat().st_size and [*self.downloads.iterdir()] == [path]

        eventually(is_complete, f"the download of {name}")
        content = path.read_bytes()
        path.unlink()
        return content


class Firefox(Driver):
    def __init__(self, socket, downloads):
        super().__init__(downloads)
        self._socket, self._count = socket, 0
        self._call("session.new", capabilities={})
        self._tab = {"context": self._call("browsingContext.getTree")["contexts"][0]["context"]}
        size = {"width": 1400, "height": 1000}
        self._call("browsingContext.setViewport", **self._tab, viewport=size)

    def go(self, url):
        self._call("browsingContext.navigate", **self._tab, url=url, wait="complete")

    def run(self, expression):
        code = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        answer = self._call("script.evaluate", expression=code, target=self._tab, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def perform(self, actions):
        self._call("input.performActions", **self._tab, actions=actions)

    def screenshot(self):
        answer = self._call("browsingContext.captureScreenshot", **self._tab)
        return base64.b64decode(answer["data"])

    def _call(self, method, **params):
        self._count += 1
        self._socket.send(json.dumps({"id": self._count, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv())).get("id") != self._count:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]


class WebKit(Driver):
    def __init__(self, url, downloads):
        super().__init__(downloads)
        self._url = f"{url}/session"
        self._url += "/" + self._call("", capabilities={})["sessionId"]
        self._call("/timeouts", script=1000 * PATIENCE_SECONDS)
        # Each download adds a line above the page.
        self._call("/window/rect", x=0, y=0, width=1400, height=1500)

    def go(self, url):
        self._call("/url", url=url)

    def run(self, expression):
        return self._call("/execute/sync", script=f"return ({expression})", args=[])

    def perform(self, actions):
        self._call("/actions", actions=actions)

    def screenshot(self):
        return base64.b64decode(self._call("/screenshot", method="GET"))

    def _call(self, route, method="POST", **body):
        data = json.dumps(body).encode() if method == "POST" else None
        request = Request(self._url + route, data, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as reply:
            return json.load(reply)["value"]


@contextmanager
def firefox(home, downloads):
    preferences = {
        "browser.download.dir": str(downloads),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
        "browser.download.viewableInternally.enabledTypes": "",
        # It then reaches only the test's own server, which goes by its number.
        "network.dns.disabled": True,
        "network.proxy.type": 0,
    }
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (home / "user.js").write_text("".join(lines), encoding="utf-8")
    port = free_port()
    command = ["firefox-esr", "--headless", "--no-remote", "--profile", str(home)]
    command += ["--remote-debugging-port", str(port), "about:blank"]
    with serving(command, port, cwd=home, env={"HOME": str(home)}):
        options = {"suppress_origin": True, "http_no_proxy": ["127.0.0.1"]}
        address = f"ws://127.0.0.1:{port}/session"
        with closing(websocket.create_connection(address, PATIENCE_SECONDS, **options)) as socket:
            yield Firefox(socket, downloads)


@contextmanager
def webkit(home, downloads):
    (home / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{downloads}"\n', encoding="utf-8")
    port = free_port()
    command = ["WebKitWebDriver", f"--port={port}"]
    variables = dict.fromkeys(["HOME", "XDG_CONFIG_HOME"], str(home))
    with serving(command, port, cwd=home, env=variables) as url:
        yield WebKit(url, downloads)
