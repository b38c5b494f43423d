"""The Python that the site ships, as zip archives that unpack into one folder.

base.zip         bytecode of what is used from the standard library, NumPy and contourpy
panel.zip        bytecode of what is used from Panel, Bokeh and their dependencies
boundarylab.zip  bytecode of this package
rest.zip, panel-rest.zip   the source of every other module, fetched only if one is imported
"""

import io
import json
import re
import tempfile
import zipfile
from pathlib import Path

from boundarylab.site import downloads, lazy_imports
from boundarylab.site.tools import (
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

SHARED_WITH_CELLS = ("numpy", "contourpy", "charset_normalizer")
SPARE_INDEX = "spare-modules.json"
_STEPS = Path(__file__).with_name("in_pyodide.py")
_FOREIGN_IMPORT = re.compile(rb"^\s*((?:from|import) (?!boundarylab)[\w.]+)", re.MULTILINE)


def archives() -> Files:
    own = own_files()
    return files_in(_third_party(own)) | files_in(_own(own))


def own_files() -> Files:
    """What the browser needs of this package."""
    build_time = (APP / "site", APP / "cli.py")
    return {
        f"{package}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for package, folder in (("boundarylab", APP), ("boundarylab/core", CORE))
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".csv") and not any(map(path.is_relative_to, build_time))
    }


def standard_library() -> Files:
    with zipfile.ZipFile(downloads.node_modules() / "pyodide" / "python_stdlib.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def zipped(files: Files) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED, 9)
    return buffer.getvalue()


def _own(own: Files) -> Path:
    def make(folder: Path) -> None:
        data = {name: content for name, content in own.items() if not name.endswith(".py")}
        (folder / "boundarylab.zip").write_bytes(zipped(_in_pyodide("own", own) | data))

    key = digest(_STEPS, downloads.NPM_PINS, *own, *own.values())
    return cached("own", key, "Compiling boundarylab", make)


def _third_party(own: Files) -> Path:
    packages = downloads.wasm_packages()

    def make(folder: Path) -> None:
        lazy = _lazy_packages(packages)
        used = _in_pyodide("used", own, packages=packages, lazy=lazy)
        library = standard_library()
        unused = {
            name: content
            for name, content in (library | files_in(packages) | files_in(lazy)).items()
            if name.endswith((".py", ".so")) and name not in used and f"{name}c" not in used
        }

        def is_shared(name: str) -> bool:
            return name.removesuffix("c") in library or name.startswith(SHARED_WITH_CELLS)

        contents: dict[str, Files] = {}
        for files, shared, other in ((used, "base", "panel"), (unused, "rest", "panel-rest")):
            for name, content in files.items():
                contents.setdefault(f"{shared if is_shared(name) else other}.zip", {})[name] = (
                    content
                )
        index = {
            name.partition(".")[0].removesuffix("/__init__").replace("/", "."): (archive, name)
            for archive in ("rest.zip", "panel-rest.zip")
            for name in contents[archive]
        }
        contents["base.zip"][SPARE_INDEX] = json.dumps(index, sort_keys=True).encode()
        write_files(folder, {name: zipped(files) for name, files in contents.items()})

    # A module that the trace lacks is still found, so only a new import calls for a new trace.
    imports = sorted({line for code in own.values() for line in _FOREIGN_IMPORT.findall(code)})
    steps = (Path(__file__), _STEPS, Path(lazy_imports.__file__))
    key = digest(downloads.WHEEL_PINS, downloads.NPM_PINS, steps, *imports)
    return cached("bytecode", key, "Finding the modules in use, and compiling them", make)


def _lazy_packages(packages: Path) -> Path:
    def make(folder: Path) -> None:
        for name in lazy_imports.PACKAGES:
            write_files(folder / name, files_in(packages / name))
            for path in (folder / name).rglob("*.py"):
                package = ".".join(path.parent.relative_to(folder).parts)
                source = lazy_imports.with_lazy_imports(path.read_text(encoding="utf-8"), package)
                path.write_text(source, encoding="utf-8")

    key = digest(downloads.WHEEL_PINS, Path(lazy_imports.__file__))
    return cached("lazy", key, "Making Bokeh's and Panel's imports lazy", make)


def _in_pyodide(step: str, own: Files, **folders: Path) -> Files:
    with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory() as out:
        write_files(Path(source), own)
        job = {
            "pyodide": str(downloads.node_modules() / "pyodide"),
            "mounts": {name: str(path) for name, path in folders.items()}
            | {"source": source, "out": out},
            "script": _STEPS.read_text(encoding="utf-8"),
            "arguments": [step],
        }
        runner = STATIC / "scripts" / "build" / "run-python.js"
        run([program("node"), runner], "Python failed inside Pyodide.", feed=json.dumps(job))
        return files_in(Path(out))
