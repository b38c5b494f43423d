"""The scientific packages, as archives that are fetched only for code that imports them.

package-NAME.bin          bytecode of the modules in common use, the others' source, and data
package-NAME-source.bin   the source of the first kind, for `inspect.getsource`
package-support.bin       what several share, and bytecode for the standard library and NumPy

static/scripts/worker/needs.js says which code needs which.
"""

import json
import re
import shutil
import tempfile
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from boundarylab.site.python import bundle, late_scipy, patches
from boundarylab.toolchain import downloads
from boundarylab.toolchain.packages import wheels
from boundarylab.toolchain.tools import (
    STATIC,
    Files,
    cached,
    digest,
    files_in,
    program,
    run,
    write_files,
)

# How the paths of each archive's files begin. All others are in "support".
CONTENTS = {
    "scipy": ("scipy",),
    "sklearn": ("sklearn", "scikit_learn"),
    "pandas": ("pandas", "pytz", "jinja2", "markupsafe"),
    "matplotlib": (
        "matplotlib",
        "mpl_toolkits",
        "pylab",
        "PIL",
        "pillow",
        "fontTools",
        "fonttools",
    ),
    "seaborn": ("seaborn",),
}
# Among the figures' wheels: what a cell has anyway, and what it has only with these packages.
_IN_EVERY_CELL = ("numpy", "contourpy")
_BORROWED = ("packaging", "jinja2", "markupsafe")
_UNUSED = re.compile(
    r"/(tests|__pycache__)/|\.data/|/RECORD$|\.(pyi|pyx|pxd|pxi|tp|h|hpp|c|cpp|a|build)$"
)
_IN_SKLEARN = re.compile(r"sklearn/.*\.py$")
_TRACE = Path(__file__).with_name("trace_packages.py")


def archives() -> dict[str, Path]:
    """By name. There are none if the build has no source for the wheels."""
    if (source := wheels()) is None:
        return {}

    def make(folder: Path) -> None:
        files, bytecode = _files(source), files_in(_bytecode(source))
        contents: dict[str, Files] = {}
        for name, content in (files | bytecode).items():
            owner = next((key for key in CONTENTS if name.startswith(CONTENTS[key])), "support")
            kind = "-source" if f"{name}c" in bytecode else ""
            contents.setdefault(f"package-{owner}{kind}.bin", {})[name] = content
        with ThreadPoolExecutor() as pool:
            packed = pool.map(_packed, contents.values())
            write_files(folder, dict(zip(contents, packed, strict=True)))

    key = digest(_bytecode(source).name, Path(__file__))
    folder = cached("packages", key, "Packing the scientific packages", make)
    return {path.name: path for path in sorted(folder.iterdir())}


def _packed(files: Files) -> bytes:
    """As `bundle.packed`, whose level would take several times as long to save one per cent."""
    return zlib.compress(bundle.zipped(files, zipfile.ZIP_STORED), 6)


def _files(source: Path) -> Files:
    files = {
        f"{package}/{name}": content
        for package in _BORROWED
        for name, content in files_in(downloads.wasm_packages() / package).items()
    }
    for wheel in sorted(source.glob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            files |= {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    return {
        name: late_scipy.with_late_scipy(content) if _IN_SKLEARN.match(name) else content
        for name, content in files.items()
        if not _UNUSED.search(name)
    }


def _bytecode(source: Path) -> Path:
    """The slow step. None of the site's own Python goes into it, so an edit seldom repeats it."""

    def make(folder: Path) -> None:
        library = bundle.standard_library()
        library |= patches.with_patches(library)
        with tempfile.TemporaryDirectory() as scratch:
            installed, stdlib = Path(scratch, "installed"), Path(scratch, "library.zip")
            write_files(installed, _files(source))
            for package in _IN_EVERY_CELL:
                shutil.copytree(downloads.wasm_packages() / package, installed / package)
            stdlib.write_bytes(bundle.zipped(library, zipfile.ZIP_STORED))
            job = {
                "pyodide": str(pyodide),
                "options": {"stdLibURL": str(stdlib)},
                "env": {"PYTHONNODEBUGRANGES": "1"},
                "mounts": {"lib/python3.14/site-packages": str(installed), "out": str(folder)},
                "script": _TRACE.read_text(encoding="utf-8"),
                "arguments": [],
            }
            runner = STATIC / "scripts" / "build" / "run-python.js"
            run([program("node"), runner], "Python failed inside Pyodide.", feed=json.dumps(job))

    pyodide = downloads.node_modules() / "pyodide"
    pins = downloads.pins_in(downloads.WHEEL_PINS)
    ours = [pin for pin in pins if pin.startswith(_IN_EVERY_CELL + _BORROWED)]
    steps = (_TRACE, Path(late_scipy.__file__), repr(patches.PATCHES["asyncio"]))
    key = digest(source.name, pyodide / "package.json", *steps, *ours)
    return cached("package-bytecode", key, "Compiling the scientific packages", make)
