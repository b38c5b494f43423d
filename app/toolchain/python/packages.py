"""The scientific packages, as archives that are fetched only for code that imports them.

package-NAME.bin          bytecode of the modules in common use, the others' source, and data
package-NAME-source.bin   the source of the first kind, for `inspect.getsource`
package-support.bin       what several share, and bytecode for the standard library and NumPy

static/scripts/worker/needs.js says which code needs which.
"""

import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from boundarylab.toolchain import downloads
from boundarylab.toolchain.packages import wheels
from boundarylab.toolchain.python import bundle, late_scipy, patches
from boundarylab.toolchain.tools import Files, cached, digest, files_in, write_files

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

        def archive_of(name: str) -> str:
            owner = next((key for key in CONTENTS if name.startswith(CONTENTS[key])), "support")
            kind = "-source" if f"{name}c" in bytecode else ""
            return f"package-{owner}{kind}.bin"

        contents = bundle.grouped(files | bytecode, archive_of)
        with ThreadPoolExecutor() as pool:
            # The highest level would take several times as long to save one per cent.
            packed = pool.map(lambda each: bundle.packed(each, level=6), contents.values())
            write_files(folder, dict(zip(contents, packed, strict=True)))

    key = digest(_bytecode(source).name, Path(__file__))
    folder = cached("packages", key, "Packing the scientific packages", make)
    return {path.name: path for path in sorted(folder.iterdir())}


def _from_figures(packages: tuple[str, ...]) -> Files:
    return {
        f"{package}/{name}": content
        for package in packages
        for name, content in files_in(downloads.wasm_packages() / package).items()
    }


def _files(source: Path) -> Files:
    files = _from_figures(_BORROWED)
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
        installed = _files(source) | _from_figures(_IN_EVERY_CELL)
        write_files(folder, bundle.in_pyodide(_TRACE, {"lib/python3.14/site-packages": installed}))

    pyodide = downloads.node_modules() / "pyodide"
    pins = downloads.pins_in(downloads.WHEEL_PINS)
    ours = [pin for pin in pins if pin.startswith(_IN_EVERY_CELL + _BORROWED)]
    steps = (_TRACE, Path(late_scipy.__file__), repr(patches.PATCHES["asyncio"]))
    key = digest(source.name, pyodide / "package.json", *steps, *ours)
    return cached("package-bytecode", key, "Compiling the scientific packages", make)
