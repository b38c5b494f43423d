"""The site's own Python, for the steps of the build that run a teacher's code."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boundarylab.toolchain.assets import SCRIPTS
from boundarylab.toolchain.python import bundle, packages
from boundarylab.toolchain.tools import digest, write_files

_SOURCES = (
    *("build/cell-python.js", "build/linker.js"),
    *("worker/folders.js", "worker/library.js", "worker/needs.js"),
)


def cell_python_key() -> str:
    """It changes whenever that Python does."""
    folders = (path.parent.name for path in packages.archives().values())
    return digest([SCRIPTS / name for name in _SOURCES], *bundle.archives().values(), *folders)


@contextmanager
def cell_python() -> Iterator[dict[str, Path]]:
    """The `archives` of a job whose script calls scripts/build/cell-python.js."""
    with tempfile.TemporaryDirectory() as scratch:
        # The empty one stands in for Pyodide's own standard library.
        write_files(Path(scratch), bundle.archives() | {"empty.zip": bundle.zipped({})})
        yield {path.name: path for path in Path(scratch).iterdir()} | packages.archives()
