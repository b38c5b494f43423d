"""Runs exercises as a cell would: in Pyodide, with the site's own archives, in a child process.

The build's Python would not do. It may be of another version, and have packages that a cell lacks.
"""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from boundarylab.toolchain.assets import node_job
from boundarylab.toolchain.python.under_node import cell_python, cell_python_key
from boundarylab.toolchain.tools import STATIC, cache_root, digest, say

TIME_LIMIT = 20  # seconds for each run
_SCRIPT = Path(__file__).with_name("in_cell.py")
_RUNNER = STATIC / "scripts" / "build" / "try-cells.js"


class Step(NamedTuple):
    """A cell of a session."""

    code: str
    may_fail: bool
    files: tuple[tuple[str, Path], ...]


class Trial(NamedTuple):
    code: str | None  # With none, the check is only read.
    check: str
    files: tuple[tuple[str, Path], ...] = ()  # the name that code opens, and where the file is
    session: tuple[Step, ...] = ()  # its cells, down to this one. `files` has all of theirs.


class Result(NamedTuple):
    # "passed", "failed", "error", "ended" (with no check), "late", "crashed", or "blocked" (by a
    # cell above)
    verdict: str
    text: str = ""
    line: int = 0  # of the code that it is about, from 1
    advice: str = ""
    calls: Sequence[tuple[str, int]] = ()  # each function that a check calls and lacks, and where


def results(trials: Sequence[Trial]) -> dict[Trial, Result]:
    """Only those are run that no earlier build has run."""
    if not trials:
        return {}
    store = cache_root() / "trials"
    store.mkdir(parents=True, exist_ok=True)
    python = digest(_SCRIPT, _RUNNER, cell_python_key(), str(TIME_LIMIT))
    kept = {trial: store / _key(trial, python) for trial in trials}
    waiting = [trial for trial, path in kept.items() if not path.is_file()]
    if waiting:
        say("Trying the exercises…")
    while waiting:
        lines = _run(waiting)
        found = dict(zip(waiting, lines, strict=False))
        last = waiting[len(lines) - 1].session
        if last and json.loads(lines[-1])["verdict"] in ("late", "crashed"):
            below = (trial for trial in waiting if trial.session[:-1][: len(last)] == last)
            found |= dict.fromkeys(below, json.dumps({"verdict": "blocked"}))
        for trial, line in found.items():
            unfinished = store / f".{secrets.token_hex(4)}"
            unfinished.write_text(line, encoding="utf-8")
            unfinished.replace(kept[trial])
        waiting = [trial for trial in waiting if trial not in found]
    return {trial: Result(**json.loads(path.read_text("utf-8"))) for trial, path in kept.items()}


def _key(trial: Trial, python: str) -> str:
    files = (part for pair in trial.files for part in pair)
    return digest(python, repr(trial.code), trial.check, repr(trial.session), *files)


def _run(trials: Sequence[Trial]) -> list[str]:
    """A result for each trial, up to the first that Python did not survive."""
    with cell_python() as archives:
        printed = node_job(
            _RUNNER.name,
            "The exercises could not be tried.",
            archives=archives,
            script=_SCRIPT.read_text(encoding="utf-8"),
            seconds=TIME_LIMIT,
            trials=[trial._asdict() | {"files": dict(trial.files)} for trial in trials],
        )
    return printed.splitlines() or [json.dumps({"verdict": "crashed"})]
