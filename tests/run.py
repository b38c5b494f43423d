"""The checks behind `build.py test`, `bench` and `lint`, with the set-up that each needs."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from boundarylab.site import downloads
from boundarylab.site.builder import built_site
from boundarylab.site.tools import BuildError, program
from support.browsers import install_chromium, install_from_debian

ROOT = Path(__file__).resolve().parents[1]
NOT_SOURCE = shutil.ignore_patterns("node_modules", "__pycache__")


def test(*arguments):
    install_chromium()
    if not (shutil.which("firefox-esr") or shutil.which("firefox")):
        install_from_debian("firefox-esr")
    downloads.dev_node_modules()
    built_site()
    # Tests of one file share a page, so a file stays on one worker.
    parallel = [] if arguments else ["--numprocesses=2", "--dist=loadfile", "--durations=10"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.call([sys.executable, "-m", "pytest", *parallel, *arguments], env=environment)


def bench(*names):
    from benchmarks.report import run_benchmarks

    install_chromium()
    return run_benchmarks(names)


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
    try:
        sys.exit({"test": test, "bench": bench, "lint": lint}[sys.argv[1]](*sys.argv[2:]))
    except BuildError as error:
        sys.exit(str(error))
