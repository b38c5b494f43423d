"""The library as a wheel, which goes with a saved notebook so that Jupyter can install it."""

from importlib.metadata import distribution

from boundarylab.site.python.bundle import zipped
from boundarylab.toolchain.tools import APP, CORE, STATIC, source_files


def wheel() -> tuple[str, bytes]:
    """Its file's name and its content. The lessons stay out, since they hold solutions."""
    installed = distribution("boundarylab")
    stem = f"boundarylab-{installed.version}"
    files = {
        f"boundarylab/{prefix}{path.relative_to(folder).as_posix()}": path.read_bytes()
        for prefix, folder in (("", APP), ("core/", CORE), ("static/", STATIC))
        for path in source_files(folder)
        if not path.is_relative_to(STATIC / "lessons")
    }
    about = {
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO") or "",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in about.items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join(f"{name},,\n" for name in [*files, record]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)
