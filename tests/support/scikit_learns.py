"""Other releases of scikit-learn than the one in .venv, each installed once into the cache."""

import os
import shutil
import sys

from boundarylab.toolchain.tools import BuildError, cached, digest, run

RELEASES = ("1.5.2", "1.6.1", "1.7.2", "1.8.0", "1.10.0")
NEEDS_PYTHON_3_12 = "1.10.0"


def scikit_learn(release):
    """A Python, and the environment in which it imports this release."""
    has_own_python = release == NEEDS_PYTHON_3_12
    python = str(newer_python() if has_own_python else sys.executable)
    wanted = f"scikit-learn=={release}"

    def make(folder):
        install = [sys.executable, "-m", "pip", f"--python={python}", "install", wanted]
        # The others run on this Python's NumPy and SciPy.
        options = [f"--target={folder}", "--no-compile", *["--no-deps"] * (not has_own_python)]
        run([*install, *options], f"pip could not install {wanted}.")

    version = run([python, "-VV"], f"{python} does not run.")
    folder = cached("scikit-learn", digest(wanted, version), f"Installing {wanted}", make)
    paths = [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
    return python, os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def oldest_scikit_learn():
    return scikit_learn(RELEASES[0])


def newer_python():
    if sys.version_info >= (3, 12):
        return sys.executable
    if micromamba := shutil.which("micromamba"):

        def make(folder):
            create = [micromamba, "create", "--yes", "--channel=conda-forge", "python=3.13"]
            run([*create, f"--prefix={folder / 'env'}"], "micromamba could not install Python.")

        return cached("python", "3.13", "Installing Python 3.13", make) / "env/bin/python"
    raise BuildError(
        f"scikit-learn {NEEDS_PYTHON_3_12} needs Python 3.12 or newer. "
        "Make .venv with one, or put micromamba on PATH to fetch one."
    )
