"""`build.py test`, `bench`, `lint` and `pictures`, with the set-up that each needs."""

import operator
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from boundarylab.site.builder import built_site
from boundarylab.toolchain import downloads
from boundarylab.toolchain.tools import BuildError, program
from support.browsers import install_browsers
from support.programs import PACKAGES

ROOT = Path(__file__).resolve().parents[1]
NOT_SOURCE = shutil.ignore_patterns("node_modules", "__pycache__")


def test(*arguments):
    """With no arguments, the quick tests. With `-m thorough`, all the others."""
    arguments = arguments or ("-m", "not thorough")
    is_quick = arguments == ("-m", "not thorough")
    browsers = partial(install_browsers, ["chromium-headless-shell"] if is_quick else PACKAGES)
    # One waits for the network while another computes.
    with ThreadPoolExecutor() as pool:
        list(pool.map(operator.call, (browsers, downloads.dev_node_modules, built_site)))
    # Tests of one file share a page, so a file stays on one worker. conftest.py orders the files.
    parallel = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder", "--durations=10"]
    environment = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "pytest", *parallel * (arguments[0] == "-m"), *arguments]
    return subprocess.call(command, env=os.environ | environment)


def bench(*names):
    from benchmarks.report import run_benchmarks

    install_browsers(["chromium-headless-shell"])
    return run_benchmarks(names)


def pictures():
    from pictures import take_pictures

    install_browsers(["chromium-headless-shell"])
    take_pictures()


def lint():
    """Runs on a copy laid out as it is imported, since mypy cannot follow `package-dir`."""
    modules = downloads.dev_node_modules()
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(scratch, "boundarylab")
        shutil.copytree(ROOT / "app", package, ignore=NOT_SOURCE)
        for name in ("core", "static"):
            shutil.copytree(ROOT / name, package / name, ignore=NOT_SOURCE)
        static = package / "static"
        (static / "node_modules").symlink_to(modules, target_is_directory=True)
        shutil.copytree(ROOT / "tests", static / "tests", ignore=shutil.ignore_patterns("*.py"))
        python, node = [sys.executable, "-m"], program("node")
        mypy = ["mypy", f"--config-file={ROOT}/pyproject.toml", f"--cache-dir={ROOT}/.mypy_cache"]
        checks = {
            "ruff": ([*python, "ruff", "check", "."], ROOT),
            "ruff format": ([*python, "ruff", "format", "--check", "."], ROOT),
            "mypy": ([*python, *mypy, "boundarylab", ROOT / "build.py"], scratch),
            "eslint": ([node, modules / "eslint/bin/eslint.js", "scripts", "tests"], static),
            "prettier": (
                [node, modules / "prettier/bin/prettier.cjs", "-c", "scripts", "styles"],
                static,
            ),
            "tsc": ([node, modules / "typescript/bin/tsc", "--project", "."], static),
        }
        failed = [name for name, (call, cwd) in checks.items() if subprocess.call(call, cwd=cwd)]
    print(f"Failed: {', '.join(failed)}" if failed else f"Passed: {', '.join(checks)}")
    return len(failed)


if __name__ == "__main__":
    os.environ["BOUNDARYLAB_PACKAGES"] = "pip"  # as in conftest.py
    try:
        commands = {"test": test, "bench": bench, "lint": lint, "pictures": pictures}
        sys.exit(commands[sys.argv[1]](*sys.argv[2:]))
    except BuildError as error:
        sys.exit(str(error))
