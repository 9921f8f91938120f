"""Install the package as a user would, and run its main job outside the checkout with no Node.

    .venv/bin/python scripts/check_install.py wheel sdist git

The wheel and the sdist are built from the work tree. The git URL gives the last commit.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--quiet"]
# All that PATH holds. Some of git's commands are shell scripts.
GIT_AND_ITS_TOOLS = ("git", "basename", "sed", "uname")

MAIN_JOB = """
import shutil, sys
from pathlib import Path

import slepwidget as sw
from slepwidget.scene.positions import coastlines

assert shutil.which("node") is None
assert Path(sw.__file__).resolve().is_relative_to(Path(sys.prefix).resolve()), sw.__file__

graph = sw.datasets.depression()
chosen = list(graph.nodes.index[:6])
explorer = sw.explore(graph, selection=chosen, bandwidth=5)
assert explorer.selection == chosen
assert len(explorer.slepians.to_frame()) == len(graph)
assert 0 < explorer.slepians.concentrations[0] <= 1
explorer.to_html("report.html")
assert "Slepian view" in Path("report.html").read_text(encoding="utf-8")
assert coastlines()
"""


def requirement(route: str, folder: Path) -> str:
    if route == "git":
        return f"git+{ROOT.as_uri()}"
    return str(next(folder.glob("*.whl" if route == "wheel" else "*.tar.gz")))


def check(route: str, folder: Path, environment: Path) -> None:
    tools, work = folder / "tools", folder / "work"
    tools.mkdir(parents=True)
    work.mkdir()
    for tool in GIT_AND_ITS_TOOLS:
        (tools / tool).symlink_to(shutil.which(tool) or sys.exit(f"{tool} is not on PATH."))
    variables = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYTHONPATH", "SLEPWIDGET_DATA", "VIRTUAL_ENV")
    }
    variables["PATH"] = f"{environment / 'bin'}{os.pathsep}{tools}"
    variables["SLEPWIDGET_CACHE"] = str(folder / "cache")

    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=work, env=variables, check=True)

    if route != "git":
        run(*UV, "build", f"--{route}", "--out-dir", folder, ROOT)
    # With --exact, the environment keeps only what this route's package asks for.
    run(*UV, "pip", "install", "--exact", "--python", environment, requirement(route, folder))
    (work / "main_job.py").write_text(MAIN_JOB, encoding="utf-8")
    run("python", "main_job.py")
    run("slepwidget", "tutorials", "tutorials")
    copied = sorted(path.name for path in (work / "tutorials").glob("*.ipynb"))
    tracked = subprocess.check_output(["git", "ls-files", "*.ipynb"], cwd=ROOT / "notebooks")
    expected = tracked.decode().split()
    if not copied or copied != expected:
        sys.exit(f"{route}: `slepwidget tutorials` copied {copied}, and not {expected}.")
    run(*UV, "pip", "uninstall", "--python", environment, "slepwidget")
    if left := list(environment.glob("lib/*/site-packages/slepwidget*")):
        sys.exit(f"{route}: uninstalling left {left} behind.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("routes", nargs="+", choices=["wheel", "sdist", "git"])
    routes = parser.parse_args().routes
    with TemporaryDirectory(prefix="slepwidget-install-") as folder:
        # The routes share the dependencies, whose bytecode takes longer to make than all the rest.
        environment = Path(folder, "environment")
        subprocess.run([*UV, "venv", "--python", sys.executable, environment], check=True)
        for route in routes:
            check(route, Path(folder, route), environment)
            print(f"{route}: installed, and the main job ran")


if __name__ == "__main__":
    main()
