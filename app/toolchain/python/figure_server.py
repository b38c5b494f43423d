"""Asks a cell's Python, in a child process, what a lesson's own figure looks like.

The build's Python would not do. It may lack a package, or have other numbers than the page will.
"""

import atexit
import json
import pickle
import secrets
import subprocess
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

from boundarylab.toolchain import downloads
from boundarylab.toolchain.assets import SCRIPTS
from boundarylab.toolchain.python.under_node import cell_python, cell_python_key
from boundarylab.toolchain.tools import cached, digest, program

TIME_LIMIT = 60  # seconds for each answer, of which the first may import a large package
_RUNNER = SCRIPTS / "build" / "draw-figures.js"
_running = ExitStack()


def key_of(code: str, files: Mapping[str, Path]) -> str:
    return digest(code, *(part for pair in files.items() for part in pair))


def ask(code: str, files: Mapping[str, Path], settings: Mapping[str, Any] | None) -> Any:
    """A `View`, the `Plan` if there are no settings, or the words and the line of an error."""
    key, asked = key_of(code, files), "" if settings is None else json.dumps(settings)
    kept = _store() / digest(key, asked)
    if not kept.is_file():
        out = kept.with_name(f".{secrets.token_hex(4)}")
        verdict = _tell(_child(), key=key, code=code, files=files, settings=asked, out=out)
        if verdict != "done":
            stop()
            late = f"This code was still running after {TIME_LIMIT} seconds."
            return late if verdict == "late" else "This code crashed Python.", 0
        out.replace(kept)
    return pickle.loads(kept.read_bytes())


@atexit.register
def stop() -> None:
    _running.close()
    _child.cache_clear()


def _store() -> Path:
    return cached("figures", _python_key(), "Drawing the lessons' own figures", lambda _: None)


@cache
def _python_key() -> str:
    return digest(_RUNNER, cell_python_key())


@cache
def _child() -> "subprocess.Popen[str]":
    archives = _running.enter_context(cell_python())
    child = subprocess.Popen(
        [program("node"), _RUNNER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )
    _running.enter_context(child)  # which closes its input, and so ends it
    job = {"archives": archives, "modules": downloads.node_modules(), "seconds": TIME_LIMIT}
    print(json.dumps(job, default=str), file=child.stdin, flush=True)
    return child


def _tell(child: "subprocess.Popen[str]", **request: object) -> str:
    assert child.stdout
    with suppress(BrokenPipeError):
        print(json.dumps(request, default=str), file=child.stdin, flush=True)
    return child.stdout.readline().strip()
