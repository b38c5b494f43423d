"""The pinned packages that the site is made from, fetched once through npm and pip."""

import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from boundarylab.toolchain.tools import STATIC, BuildError, cached, digest, program, run, say

NPM_PINS = (STATIC / "package.json", STATIC / "package-lock.json")
WHEEL_PINS = STATIC / "wheels.txt"
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64")
PYTHON_VERSION = "3.14"

# What npm and pip say, and its cause. The first that matches counts, since pip also says that it
# found no version when it could not connect.
_CAUSES = {
    "EINTEGRITY|DO NOT MATCH THE HASHES": "a download does not match its pinned hash",
    "CERT": "the registry's certificate was not accepted",
    "ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|ENOTCACHED|Connect|connection broken": (
        "the registry did not answer. Is there a network connection?"
    ),
    "ETARGET|E404|No matching distribution": (
        "the registry does not offer that version. Is it a mirror that lacks it, or needs a login?"
    ),
}
_UNUSED_IN_WHEELS = re.compile(r"/tests/|linux-gnu\.so$|\.(pyi|map|ts)$|^panel/dist/.*/")


def node_modules() -> Path:
    """Pyodide, and what bundles or goes into the scripts."""
    return _npm_install("npm", "--omit=dev")


def dev_node_modules() -> Path:
    """Also the linters, and what tests and benchmarks compare with."""
    return _npm_install("npm-dev", "--include=dev")


def wasm_packages() -> Path:
    """The wheels for Pyodide, unpacked as in site-packages."""

    def make(folder: Path) -> None:
        pins = pins_in(WHEEL_PINS)
        with tempfile.TemporaryDirectory() as scratch:
            for position, pin in enumerate(pins, start=1):
                say(f"  {position}/{len(pins)} {pin.split()[0]}")
                pip_download(pin, Path(scratch))
            for wheel in Path(scratch).glob("*.whl"):
                with zipfile.ZipFile(wheel) as archive:
                    wanted = [n for n in archive.namelist() if not _UNUSED_IN_WHEELS.search(n)]
                    archive.extractall(folder, wanted)

    key = digest(WHEEL_PINS, _UNUSED_IN_WHEELS.pattern)
    return cached("wheels", key, "Downloading wheels with pip", make)


def pins_in(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if not line.startswith("#")]


def pip_download(pin: str, folder: Path, *options: str) -> None:
    (folder / "pin.txt").write_text(pin)
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += [f"--platform={platform}" for platform in PLATFORMS]
    command += [f"--python-version={PYTHON_VERSION}", "--require-hashes", "-r", "pin.txt"]
    _fetch([*command, *options], f"pip could not download {pin.split()[0]}", folder)


def _npm_install(name: str, scope: str) -> Path:
    def make(folder: Path) -> None:
        for pins in NPM_PINS:
            shutil.copy(pins, folder)
        command = [program("npm"), "ci", scope, "--ignore-scripts", "--no-audit", "--no-fund"]
        _fetch(command, "npm could not install the site's packages", folder)

    doing = "Downloading Pyodide and the script libraries with npm"
    return cached(name, digest(NPM_PINS), doing, make) / "node_modules"


def _fetch(command: Sequence[str], failure: str, folder: Path) -> None:
    try:
        run(command, "", cwd=folder)
    except BuildError as error:
        causes = (f": {cause}" for signs, cause in _CAUSES.items() if re.search(signs, str(error)))
        raise BuildError(f"{failure}{next(causes, '')}{error}") from None
