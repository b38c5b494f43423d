"""The Python that the site ships, as archives that unpack into one folder.

base.bin         bytecode of what is used from the standard library, NumPy and contourpy
param.bin        the same from Param and MarkupSafe: with these, a figure can answer in SVG
panel.bin        the same from Panel, Bokeh and their other dependencies
boundarylab.bin  bytecode of this package, but for the parts that only some pages need
app-cell.bin, app-playground.bin, app-widgets.bin   those parts
rest.zip, panel-rest.zip   the source of every other module, fetched only if one is imported
openpyxl.zip, digits.zip, …   a package or a table that few need, fetched when first used
"""

import io
import json
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from boundarylab.core.datasets import TABLES
from boundarylab.toolchain import downloads
from boundarylab.toolchain.assets import node_job
from boundarylab.toolchain.python import lazy_imports, patches
from boundarylab.toolchain.tools import (
    APP,
    CORE,
    STATIC,
    Files,
    cached,
    digest,
    files_in,
    write_files,
)

SHARED_WITH_CELLS = ("lazy_loader", "numpy", "contourpy")
BEFORE_PANEL = ("param/", "markupsafe/")
# Files that go to an archive by how their paths begin. The first that fits counts.
SET_APART = {
    "boundarylab.bin": (
        "boundarylab/cell/__init__.",
        "boundarylab/cell/link.",
        "boundarylab/widgets/__init__.",
        "boundarylab/widgets/catalog.",
    ),
    "app-cell.bin": ("boundarylab/cell/", "boundarylab/live/"),
    "app-playground.bin": ("boundarylab/playground/",),
    "app-widgets.bin": ("boundarylab/widgets/",),
    "openpyxl.zip": ("openpyxl/", "et_xmlfile/"),
    "charset_normalizer.zip": ("charset_normalizer/",),
} | {
    f"{name}.zip": (f"boundarylab/core/datasets/{name}.csv",)
    for name, table in TABLES.items()
    if table.on_demand
}
SPARE_INDEX = "spare-modules.json"
_STEPS = Path(__file__).with_name("in_pyodide.py")
_FOREIGN_IMPORT = re.compile(rb"^\s*((?:from|import) (?!boundarylab)[\w.]+)", re.MULTILINE)


def archives() -> Files:
    own = own_files()
    return files_in(_third_party(own)) | files_in(_own(own))


def own_files() -> Files:
    """What the browser needs of this package."""
    build_time = [STATIC, *(APP / name for name in ("toolchain", "lessons", "site", "cli.py"))]
    return {
        f"{package}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for package, folder in (("boundarylab", APP), ("boundarylab/core", CORE))
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".pyi", ".csv") and not any(map(path.is_relative_to, build_time))
    }


def standard_library() -> Files:
    with zipfile.ZipFile(downloads.node_modules() / "pyodide" / "python_stdlib.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], method, 9)
    return buffer.getvalue()


def packed(files: Files, level: int = 9) -> bytes:
    """A plain zip, compressed as a whole: it is smaller, and a browser inflates it natively.

    Not as gzip, which some hosts recognise and mark for the browser to undo.
    """
    return zlib.compress(zipped(files, zipfile.ZIP_STORED), level)


def grouped(files: Files, archive_of: Callable[[str], str]) -> dict[str, Files]:
    groups: dict[str, Files] = {}
    for name, content in files.items():
        groups.setdefault(archive_of(name), {})[name] = content
    return groups


def in_pyodide(script: Path, mounts: dict[str, Files], *arguments: str) -> Files:
    """Run a script with these folders and our standard library, and give what it wrote to /out."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(scratch, name) for name in (*mounts, "out")}
        for name, folder in folders.items():
            folder.mkdir(parents=True)
            write_files(folder, mounts.get(name, {}))
        library = Path(scratch, "library.zip")
        library.write_bytes(zipped(_quick_library(), zipfile.ZIP_STORED))
        job = {"library": library, "mounts": folders, "arguments": arguments}
        node_job("run-python.js", "Python failed inside Pyodide.", script=script, **job)
        return files_in(folders["out"])


def _set_apart(name: str, otherwise: str = "boundarylab.bin") -> str:
    return next((key for key, starts in SET_APART.items() if name.startswith(starts)), otherwise)


def _write(folder: Path, groups: dict[str, Files]) -> None:
    for name, files in groups.items():
        (folder / name).write_bytes(packed(files) if name.endswith(".bin") else zipped(files))


def _own(own: Files) -> Path:
    def make(folder: Path) -> None:
        data = {name: content for name, content in own.items() if not name.endswith(".py")}
        _write(folder, grouped(in_pyodide(_STEPS, {"source": own}, "own") | data, _set_apart))

    key = digest(Path(__file__), _STEPS, downloads.NPM_PINS, *own, *own.values())
    return cached("own", key, "Compiling boundarylab", make)


def _third_party(own: Files) -> Path:
    def make(folder: Path) -> None:
        library, packages = _quick_library(), _quick_packages()
        used = in_pyodide(_STEPS, {"source": own, "packages": packages}, "used")
        unused = {
            name: content
            for name, content in (library | packages).items()
            if name.endswith((".py", ".so")) and name not in used and f"{name}c" not in used
        }

        def usual_archive(name: str) -> str:
            if name.removesuffix("c") in library or name.startswith(SHARED_WITH_CELLS):
                return "base.bin" if name in used else "rest.zip"
            if name in used:
                return "param.bin" if name.startswith(BEFORE_PANEL) else "panel.bin"
            return "panel-rest.zip"

        groups = grouped(used | unused, lambda name: _set_apart(name, usual_archive(name)))
        index = {
            name.partition(".")[0].removesuffix("/__init__").replace("/", "."): (archive, name)
            for archive, files in (groups | grouped(own, _set_apart)).items()
            if archive.endswith(".zip")
            for name in files
        }
        groups["base.bin"][SPARE_INDEX] = json.dumps(index, sort_keys=True).encode()
        _write(folder, groups)

    # A module that the trace lacks is still found, so only a new import calls for a new trace.
    imports = sorted({line for code in own.values() for line in _FOREIGN_IMPORT.findall(code)})
    steps = (Path(__file__), _STEPS, Path(lazy_imports.__file__), Path(patches.__file__))
    key = digest(downloads.WHEEL_PINS, downloads.NPM_PINS, steps, *imports, *SET_APART)
    return cached("bytecode", key, "Finding the modules in use, and compiling them", make)


def _quick_library() -> Files:
    library = standard_library()
    return library | patches.with_patches(library)


def _quick_packages() -> Files:
    """The wheels' files, rewritten to start quickly."""
    files = files_in(downloads.wasm_packages())
    files |= patches.with_patches(files)
    for name, source in files.items():
        if name.endswith(".py") and name.partition("/")[0] in lazy_imports.PACKAGES:
            package = name.rpartition("/")[0].replace("/", ".")
            files[name] = lazy_imports.with_lazy_imports(source.decode(), package).encode()
    return files
