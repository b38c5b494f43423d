"""The site's typeface, Inter, cut down to the letters and weights in use."""

import json
from pathlib import Path

from boundarylab.toolchain import downloads
from boundarylab.toolchain.tools import STATIC, Files, cached, digest, files_in, program, run

SCRIPT = STATIC / "scripts" / "build" / "subset.js"


def typeface() -> Files:
    def make(folder: Path) -> None:
        job = json.dumps({"modules": str(downloads.node_modules()), "out": str(folder)})
        run([program("node"), str(SCRIPT)], "The typeface could not be cut down.", feed=job)

    key = digest(SCRIPT, downloads.NPM_PINS)
    return files_in(cached("typeface", key, "Cutting down the typeface", make))
