#!/usr/bin/env python3
"""Prepares .venv, then runs a command in it.

python3 build.py serve [--port N] [--no-browser] [--lessons DIR] [--no-solutions]
python3 build.py build [--out DIR] [--lessons DIR] [--no-solutions]
python3 build.py test [pytest's arguments]
python3 build.py bench [names]
python3 build.py lint
python3 build.py pictures
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def has_pip() -> bool:
    """A .venv that failed half way has a Python, and no pip."""
    trial = [str(PYTHON), "-c", "import pip"]
    return PYTHON.exists() and subprocess.call(trial, stderr=subprocess.DEVNULL) == 0


def prepare(extras: str) -> None:
    """Install the project, unless that was done for this pyproject.toml."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    if stamp.is_file() and stamp.read_text() in (wanted + extras, wanted + "[dev]"):
        return
    print(
        "Installing Python packages into .venv, which takes a minute or two…",
        file=sys.stderr,
        flush=True,
    )
    if not has_pip() and subprocess.call([sys.executable, "-m", "venv", ENVIRONMENT]):
        sys.exit(
            "Python could not make .venv with pip in it. "
            "On Debian or Ubuntu, install python3-venv and run this again."
        )
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    install.append("--no-compile")  # Most of what is installed is never imported.
    if subprocess.call([*install, "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("pip could not install the project. Its message above gives the cause.")
    stamp.write_text(wanted + extras)


def main(command: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Boundary Lab needs Python 3.11 or newer.")
    if command in ("serve", "build"):
        prepare("")
        return subprocess.call([PYTHON.with_name("boundarylab"), command, *arguments])
    if command in ("test", "bench", "lint", "pictures"):
        prepare("[dev]")
        return subprocess.call([PYTHON, ROOT / "tests" / "run.py", command, *arguments], cwd=ROOT)
    print(__doc__)
    return 0 if command in ("-h", "--help") else 2


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
