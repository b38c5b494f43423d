"""The Python that the site ships, as archives that unpack into one folder.

base.bin         bytecode of what is used from the standard library, NumPy and contourpy
param.bin        the same from Param and MarkupSafe: with these, a figure can answer in SVG
panel.bin        the same from Panel, Bokeh and their other dependencies
boundarylab.bin  bytecode of this package
rest.zip, panel-rest.zip   the source of every other module, fetched only if one is imported
openpyxl.zip, digits.zip, …   a package or a table that few need, fetched when first used
"""

import io
import json
import re
import tempfile
import zipfile
import zlib
from pathlib import Path

from boundarylab.core.datasets import TABLES
from boundarylab.site.python import lazy_imports, patches
from boundarylab.toolchain import downloads
from boundarylab.toolchain.tools import (
    APP,
    CORE,
    STATIC,
    Files,
    cached,
    digest,
    files_in,
    program,
    run,
    write_files,
)

SHARED_WITH_CELLS = ("lazy_loader", "numpy", "contourpy")
BEFORE_PANEL = ("param/", "markupsafe/")
# Archives of their own, and how the paths of their files begin.
ON_DEMAND = {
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


def packed(files: Files) -> bytes:
    """A plain zip, compressed as a whole: it is smaller, and a browser inflates it natively.

    Not as gzip, which some hosts recognise and mark for the browser to undo.
    """
    return zlib.compress(zipped(files, zipfile.ZIP_STORED), 9)


def _set_aside(files: Files) -> tuple[dict[str, Files], Files]:
    """The archives of `ON_DEMAND` that these files fill, and the files that are left."""
    spares = {
        archive: taken
        for archive, starts in ON_DEMAND.items()
        if (taken := {name: files[name] for name in files if name.startswith(starts)})
    }
    aside = {name for taken in spares.values() for name in taken}
    return spares, {name: content for name, content in files.items() if name not in aside}


def _own(own: Files) -> Path:
    def make(folder: Path) -> None:
        data = {name: content for name, content in own.items() if not name.endswith(".py")}
        spares, data = _set_aside(data)
        (folder / "boundarylab.bin").write_bytes(packed(_in_pyodide("own", own) | data))
        write_files(folder, {name: zipped(files) for name, files in spares.items()})

    key = digest(Path(__file__), _STEPS, downloads.NPM_PINS, *own, *own.values())
    return cached("own", key, "Compiling boundarylab", make)


def _third_party(own: Files) -> Path:
    def make(folder: Path) -> None:
        library = standard_library()
        library |= patches.with_patches(library)
        packages = _quick_packages()
        used = _in_pyodide("used", own, packages, library)
        unused = {
            name: content
            for name, content in (library | packages).items()
            if name.endswith((".py", ".so")) and name not in used and f"{name}c" not in used
        }

        def split(files: Files) -> tuple[Files, Files]:
            """What cells need too, and the rest."""
            shared = {
                name: content
                for name, content in files.items()
                if name.removesuffix("c") in library or name.startswith(SHARED_WITH_CELLS)
            }
            return shared, {name: files[name] for name in files if name not in shared}

        spares, left = _set_aside(used | unused)
        base, panel = split({name: used[name] for name in used if name in left})
        rest = split({name: unused[name] for name in unused if name in left})
        spares["rest.zip"], spares["panel-rest.zip"] = rest
        index = {
            name.partition(".")[0].removesuffix("/__init__").replace("/", "."): (archive, name)
            for archive, files in (spares | _set_aside(own)[0]).items()
            for name in files
        }
        base[SPARE_INDEX] = json.dumps(index, sort_keys=True).encode()
        param = {name: panel.pop(name) for name in list(panel) if name.startswith(BEFORE_PANEL)}
        for name, files in (("base", base), ("param", param), ("panel", panel)):
            (folder / f"{name}.bin").write_bytes(packed(files))
        write_files(folder, {name: zipped(files) for name, files in spares.items()})

    # A module that the trace lacks is still found, so only a new import calls for a new trace.
    imports = sorted({line for code in own.values() for line in _FOREIGN_IMPORT.findall(code)})
    steps = (Path(__file__), _STEPS, Path(lazy_imports.__file__), Path(patches.__file__))
    key = digest(downloads.WHEEL_PINS, downloads.NPM_PINS, steps, *imports, *ON_DEMAND)
    return cached("bytecode", key, "Finding the modules in use, and compiling them", make)


def _quick_packages() -> Files:
    """The wheels' files, rewritten to start quickly."""
    files = files_in(downloads.wasm_packages())
    files |= patches.with_patches(files)
    for name, source in files.items():
        if name.endswith(".py") and name.partition("/")[0] in lazy_imports.PACKAGES:
            package = name.rpartition("/")[0].replace("/", ".")
            files[name] = lazy_imports.with_lazy_imports(source.decode(), package).encode()
    return files


def _in_pyodide(
    step: str, own: Files, packages: Files | None = None, library: Files | None = None
) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        mounts = {name: Path(scratch, name) for name in ("source", "packages", "out")}
        for folder in mounts.values():
            folder.mkdir()
        write_files(mounts["source"], own)
        write_files(mounts["packages"], packages or {})
        if library:
            Path(scratch, "library.zip").write_bytes(zipped(library, zipfile.ZIP_STORED))
        job = {
            "pyodide": str(downloads.node_modules() / "pyodide"),
            "options": {"stdLibURL": str(Path(scratch, "library.zip"))} if library else {},
            # Columns serve only to underline a traceback's source, which is not shipped.
            "env": {"PYTHONNODEBUGRANGES": "1"},
            "mounts": {name: str(folder) for name, folder in mounts.items()},
            "script": _STEPS.read_text(encoding="utf-8"),
            "arguments": [step],
        }
        runner = STATIC / "scripts" / "build" / "run-python.js"
        run([program("node"), runner], "Python failed inside Pyodide.", feed=json.dumps(job))
        return files_in(mounts["out"])
