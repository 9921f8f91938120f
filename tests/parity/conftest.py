import base64
import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from slepwidget.scene.frame import starts_with_camps
from slepwidget.scene.parts import _basis_body
from slepwidget.scene.wire import pack

JS = Path(__file__).parents[2] / "js"
DEFAULTS = {
    "kind": "frame",
    "bandwidth": None,
    "criterion": "concentration",
    "axes": None,
    "colorVector": "automatic",
}


def encode(array):
    return {"dtype": array.dtype.name, "data": base64.b64encode(array.tobytes()).decode()}


def decode(value):
    if "dtype" not in value:
        return value
    return np.frombuffer(base64.b64decode(value["data"]), value["dtype"])


def focus_of(basis):
    return {
        "rows": basis.rows.astype(np.int32),
        "bandwidths": basis.bandwidths.tolist(),
    }


@pytest.fixture(scope="session")
def node_program(tmp_path_factory):
    """Starts the parity.ts of a folder of js/tests, and gives a function from a job to its answer.

    One process serves all the jobs, because Node is slow until it has compiled the hot code.
    """
    node = shutil.which("node")
    esbuild = shutil.which("esbuild", path=JS / "node_modules" / ".bin")
    if not node or not esbuild:
        pytest.skip("Node and the packages in js/ are needed to run the browser's code")

    def start(folder):
        script = tmp_path_factory.mktemp(folder) / "parity.cjs"
        options = ["--bundle", "--platform=node", "--log-level=error", f"--outfile={script}"]
        subprocess.run([esbuild, JS / "tests" / folder / "parity.ts", *options], check=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        process = processes.enter_context(subprocess.Popen([node, script], **pipes))

        def run(job):
            print(job, file=process.stdin, flush=True)
            answer = process.stdout.readline()
            assert answer, "Node stopped. Its error is in the captured stderr."
            return json.loads(answer, object_hook=decode)

        return run

    with ExitStack() as processes:
        yield start


@pytest.fixture(scope="session")
def browser_solver(node_program):
    """A function that puts requests to the browser's solver, running under Node."""
    run = node_program("solver")

    def ask(basis, selections, requests, dtype=np.float64, **options):
        """With the `dtype` "page", the vectors go as a page holds them."""
        if dtype == "page":
            body = _basis_body(basis, basis.size, in_page=True, **options)
            vectors, is_rounded = json.dumps(pack(body["vectors"])), body["isRounded"]
        else:
            vectors, is_rounded = basis.row_vectors.astype(dtype), dtype == np.float32
        job = {
            "basis": {
                "operator": basis.operator,
                "nodes": len(basis.graph),
                "values": basis.values,
                "vectors": vectors,
                "isRounded": is_rounded,
                "tieEnds": basis.tie_ends.tolist(),
                "startsWithCamps": starts_with_camps(basis),
                "autoLimit": basis.automatic_limit() if basis.exact else basis.size,
                "focus": None if basis.exact else focus_of(basis),
                "degrees": basis.graph.degrees,
                "components": basis.graph.components,
            },
            "selections": selections,
            "requests": [DEFAULTS | request for request in requests],
        }
        return run(json.dumps(job, default=encode))

    return ask
