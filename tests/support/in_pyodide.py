"""Running the project's Python in Pyodide under Node."""

import json
import subprocess
from pathlib import Path

from boundarylab.toolchain import downloads

ROOT = Path(__file__).resolve().parents[2]
PRELUDE = """
import json, sys
sys.dont_write_bytecode = True
sys.path[:0] = ["/source", "/tests", "/packages"]
import boundarylab
boundarylab.__path__.append("/root-of-project")
"""


def evaluate(imports, expression, *, data):
    """The expression's value, which must be plain data. The folder `data` is at /data."""
    job = {
        "nodeModules": str(downloads.node_modules()),
        "mounts": {
            "/source/boundarylab": str(ROOT / "app"),
            "/root-of-project": str(ROOT),  # for core/
            "/tests": str(ROOT / "tests"),
            "/packages": str(downloads.wasm_packages()),
            "/data": str(data),
        },
        "code": f"{PRELUDE}\n{imports}\njson.dumps({expression})",
    }
    script = Path(__file__).with_suffix(".mjs")
    done = subprocess.run(
        ["node", script, json.dumps(job)], capture_output=True, text=True, timeout=600
    )
    if done.returncode:
        raise RuntimeError(f"Pyodide failed:\n{done.stderr[-3000:]}")
    return json.loads(done.stdout.splitlines()[-1])
