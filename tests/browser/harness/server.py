"""A real JupyterLab on loopback, apart from the user's own settings and servers."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp

import psutil
from playwright.sync_api import Page

from tests.browser.harness.notebook import Notebook

_START_SECONDS = 120
_SERVER_OPTIONS = {
    "ServerApp": {
        "ip": "127.0.0.1",
        "allow_root": True,
        "terminals_enabled": False,
        # A server whose test run was killed ends by itself.
        "shutdown_no_activity_timeout": 3600,
    },
    "LabApp": {
        "open_browser": False,
        "expose_app_in_browser": True,
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "extension_manager": "readonly",
    },
    "JupyterNotebookApp": {"expose_app_in_browser": True},
    "LanguageServerManager": {"autodetect": False},
}
# Parts that cost a second at each page load, and that no widget meets.
_PAGE_OPTIONS = {
    "buildAvailable": False,
    "disabledExtensions": {
        "@jupyterlab/debugger-extension": True,
        "@jupyterlab/notebook-extension:export": True,
        "@voila-dashboards/jupyterlab-preview": True,
    },
}
_USER_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "extensionmanager-extension/plugin": {"enabled": False},
    # Cells out of sight stay in the page, where a locator can find them.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@dataclass(frozen=True)
class JupyterLab:
    """A running server. It also serves Notebook 7 at /notebooks/ and Voilà at /voila/render/."""

    url: str
    token: str
    root: Path

    @contextmanager
    def notebook(self, page: Page, *, stay_loaded: bool = False) -> Iterator[Notebook]:
        """A notebook to `open` in `page`, in an empty folder. Its kernel ends with the block.

        With `stay_loaded`, the page's next notebook opens without loading JupyterLab again,
        unless this one leaves something behind.
        """
        folder = Path(mkdtemp(prefix="n", dir=self.root))
        notebook, stays = Notebook(page, self.url, self.token, folder), False
        try:
            yield notebook
            stays = stay_loaded and notebook.close()
        finally:
            # Leave first, or JupyterLab would complain of losing its kernel.
            if not stays and not page.is_closed():
                page.goto("about:blank")
            self._end_sessions(page, folder)

    def _end_sessions(self, page: Page, folder: Path) -> None:
        headers = {"Authorization": f"token {self.token}"}
        for session in page.request.get(f"{self.url}/api/sessions", headers=headers).json():
            if session["path"].startswith(f"{folder.name}/"):
                page.request.delete(f"{self.url}/api/sessions/{session['id']}", headers=headers)


@contextmanager
def jupyterlab() -> Iterator[JupyterLab]:
    """Start JupyterLab from this Python. Its kernels inherit the environment."""
    with TemporaryDirectory(prefix="slepwidget-lab-", ignore_cleanup_errors=True) as temporary:
        home = Path(temporary)
        folders = {
            "IPYTHONDIR": home / "ipython",
            "JUPYTER_CONFIG_DIR": home / "config",
            "JUPYTER_DATA_DIR": home / "data",
            "JUPYTER_RUNTIME_DIR": home / "runtime",
            "JUPYTERLAB_SETTINGS_DIR": home / "settings",
            "JUPYTERLAB_WORKSPACES_DIR": home / "workspaces",
        }
        _write_json(home / "config" / "jupyter_server_config.json", _SERVER_OPTIONS)
        _write_json(home / "config/labconfig/page_config.json", _PAGE_OPTIONS)
        for plugin, settings in _USER_SETTINGS.items():
            _write_json(home / "settings/@jupyterlab" / f"{plugin}.jupyterlab-settings", settings)
        root = home / "notebooks"
        root.mkdir()
        token = secrets.token_hex(16)
        variables = {name: str(path) for name, path in folders.items()} | {"JUPYTER_TOKEN": token}
        command = [sys.executable, "-m", "jupyterlab", f"--port={free_port()}"]
        command.append(f"--ServerApp.extra_static_paths={root}")  # For the stand-in hosts.

        def find_port() -> int | None:
            # The server moves to another port if it lost the race for the first.
            for file in (home / "runtime").glob("jpserver-*.json"):
                with suppress(json.JSONDecodeError):
                    return json.loads(file.read_text(encoding="utf-8"))["port"]
            return None

        with serving(command, find_port, cwd=root, env=variables) as url:
            yield JupyterLab(url, token, root)


@contextmanager
def serving(
    command: Sequence[str],
    port: int | Callable[[], int | None],
    *,
    cwd: Path,
    env: Mapping[str, str] | None = None,
) -> Iterator[str]:
    """Run a server, yield its address once it listens, and end it and its children after."""
    with TemporaryFile() as log:
        process = psutil.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _listens(found := port() if callable(port) else port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    output = log.read().decode("utf-8", errors="replace")
                    raise RuntimeError(f"{' '.join(command)} did not start:\n{output}")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{found}"
        finally:
            _end(process)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _listens(port: int | None) -> bool:
    with socket.socket() as probe:
        return port is not None and probe.connect_ex(("127.0.0.1", port)) == 0


def _end(process: psutil.Popen) -> None:
    if process.poll() is not None:
        return
    family = [process, *process.children(recursive=True)]
    process.terminate()
    psutil.wait_procs([process], timeout=10)
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


def _write_json(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")
