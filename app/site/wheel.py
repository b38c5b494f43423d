"""The library as a wheel, which goes with a saved notebook so that Jupyter can install it."""

from importlib.metadata import distribution

from boundarylab.toolchain.python.bundle import zipped
from boundarylab.toolchain.tools import APP, CORE, STATIC, source_files


def wheel() -> tuple[str, bytes]:
    """Its name, less `.whl`, and its content. The lessons stay out, as they hold solutions."""
    installed = distribution("boundarylab")
    stem = f"boundarylab-{installed.version}"
    files = {
        f"boundarylab/{prefix}{path.relative_to(folder).as_posix()}": path.read_bytes()
        for prefix, folder in (("", APP), ("core/", CORE), ("static/", STATIC))
        for path in source_files(folder)
        if not path.is_relative_to(STATIC / "lessons") and path.name != "eslint.config.js"
    }
    needs = sorted(each for each in installed.requires or [] if "extra ==" not in each)
    fields = ["Metadata-Version: 2.1", "Name: boundarylab", f"Version: {installed.version}"]
    fields += [f"Requires-Dist: {each}" for each in needs]
    about = {
        "METADATA": "\n".join([*fields, ""]),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in about.items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join(f"{name},,\n" for name in sorted([*files, record])).encode()
    return f"{stem}-py3-none-any", zipped(files)
