import base64
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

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
        "automatic": basis.checked_bandwidth,
    }


@pytest.fixture(scope="session")
def node_command(tmp_path_factory):
    """A function from a folder of js/tests to the command that runs its parity.ts under Node."""
    node = shutil.which("node")
    esbuild = shutil.which("esbuild", path=JS / "node_modules" / ".bin")
    if not node or not esbuild:
        pytest.skip("Node and the packages in js/ are needed to run the browser's code")

    def command(folder):
        script = tmp_path_factory.mktemp(folder) / "parity.cjs"
        options = ["--bundle", "--platform=node", "--log-level=error", f"--outfile={script}"]
        subprocess.run([esbuild, JS / "tests" / folder / "parity.ts", *options], check=True)
        return [node, script]

    return command


@pytest.fixture(scope="session")
def browser_solver(node_command):
    """A function that puts requests to the browser's solver, running under Node."""
    command = node_command("solver")

    def ask(basis, selections, requests, dtype=np.float64):
        job = {
            "basis": {
                "operator": basis.operator,
                "nodes": len(basis.graph),
                "values": basis.values,
                "vectors": basis.row_vectors.astype(dtype),
                "tieEnds": basis.tie_ends.tolist(),
                "autoLimit": basis.automatic_limit() if basis.exact else basis.size,
                "focus": None if basis.exact else focus_of(basis),
                "degrees": basis.graph.degrees,
                "components": basis.graph.components,
            },
            "selections": selections,
            "requests": [DEFAULTS | request for request in requests],
        }
        text = json.dumps(job, default=encode)
        run = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
        assert run.returncode == 0, run.stderr
        return [json.loads(line, object_hook=decode) for line in run.stdout.splitlines()]

    return ask
