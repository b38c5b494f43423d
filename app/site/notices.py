"""The licence notices of everything that the site bundles."""

import json
import re
import zipfile
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from boundarylab.core.datasets import TABLES
from boundarylab.toolchain import downloads, packages
from boundarylab.toolchain.tools import STATIC

_LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")
_CC_BY = "The terms of CC BY 4.0 are at https://creativecommons.org/licenses/by/4.0/."
_BUILD_ONLY = re.compile(
    r"esbuild|@types/|/ws$|commander"
    r"|subset-font|fontverter|harfbuzz|woff2|pako|argparse|p-limit|yocto"  # cut the typeface down
)


def notices() -> str:
    # A clone's own egg-info folder is found too, and has no licence in it.
    found = (each.read_text("licenses/LICENSE") for each in distributions(name="boundarylab"))
    own = next(filter(None, found), "MIT")
    sections = [
        ("Boundary Lab", own),
        ("Data", "\n\n".join([*(table.credit for table in TABLES.values()), _CC_BY])),
        # Pyodide's npm package has no licence file, so its notices are kept with our source.
        ("Pyodide and CPython", (STATIC / "pyodide-notice.txt").read_text(encoding="utf-8")),
        *_wheels(),
        *_scientific_wheels(),
        *_npm_packages(),
    ]
    return "\n\n".join(
        f"{title}\n{'=' * len(title)}\n\n{text.strip()}\n" for title, text in sections
    )


def _wheels() -> Iterator[tuple[str, str]]:
    folder = downloads.wasm_packages()
    for wheel in sorted(distributions(path=[str(folder)]), key=lambda found: found.name.lower()):
        files = [folder / file for file in wheel.files or [] if ".dist-info" in file.parts[0]]
        named = wheel.metadata.get_all("License-Expression") or wheel.metadata.get_all("License")
        yield f"{wheel.name} {wheel.version}", _texts(files) or f"Licence: {', '.join(named or [])}"


def _scientific_wheels() -> Iterator[tuple[str, str]]:
    """With the notices of the fonts and the libraries that they hold."""
    folder = packages.wheels()
    for wheel in sorted(folder.glob("*.whl")) if folder else ():
        with zipfile.ZipFile(wheel) as archive:
            names = [
                name for name in archive.namelist() if _LICENCE_FILE.match(name.split("/")[-1])
            ]
            texts = [f"{name}:\n\n{archive.read(name).decode(errors='replace')}" for name in names]
        name, version, *_ = wheel.name.split("-")
        yield f"{name.replace('_', '-')} {version}", "\n\n".join(texts)


def _npm_packages() -> Iterator[tuple[str, str]]:
    lock = json.loads((STATIC / "package-lock.json").read_text(encoding="utf-8"))
    for path, package in lock["packages"].items():
        if path and not package.get("dev") and not _BUILD_ONLY.search(path):
            files = list((downloads.node_modules().parent / path).iterdir())
            title = f"{path.removeprefix('node_modules/')} {package['version']}"
            yield title, _texts(files) or f"Licence: {package['license']}"


def _texts(files: list[Path]) -> str:
    licences = sorted(path for path in files if _LICENCE_FILE.search(path.name))
    return "\n\n".join(path.read_text(encoding="utf-8", errors="replace") for path in licences)
