"""Runs exercises as a cell would: in Pyodide, with the site's own archives."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from boundarylab.toolchain.python.under_node import CellPython, cell_python_key
from boundarylab.toolchain.tools import cache_root, digest, say, write_whole

TIME_LIMIT = 20  # seconds for each run
_SCRIPT = Path(__file__).with_name("in_cell.py")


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
    python = digest(_SCRIPT, cell_python_key(), str(TIME_LIMIT))
    kept = {trial: store / _key(trial, python) for trial in trials}
    waiting = [trial for trial, path in kept.items() if not path.is_file()]
    if waiting:
        say("Trying the exercises…")
        for trial, result in zip(waiting, _run(waiting), strict=True):
            write_whole(kept[trial], result.encode())
    return {trial: Result(**json.loads(path.read_text("utf-8"))) for trial, path in kept.items()}


def _key(trial: Trial, python: str) -> str:
    files = (part for pair in trial.files for part in pair)
    return digest(python, repr(trial.code), trial.check, repr(trial.session), *files)


def _run(trials: Sequence[Trial]) -> Iterator[str]:
    """Each one's result, as JSON."""
    stuck: list[tuple[Step, ...]] = []  # sessions, down to a cell that Python did not survive
    with closing(CellPython(_SCRIPT.read_text(encoding="utf-8"))) as python:
        for number, (code, check, files, session) in enumerate(trials):
            codes = [] if code is None else [*(step.code for step in session), code, check]
            job = json.dumps([code, check, session], default=str)
            is_blocked = any(session[:-1][: len(above)] == above for above in stuck)
            outcome, result = "blocked" if is_blocked else "done", ""
            while outcome == "done" and not result:
                outcome, result = python.ask(
                    str(number), job, codes=codes, files=dict(files), seconds=TIME_LIMIT
                )
            if session and outcome != "done":
                stuck.append(session)
            yield result if outcome == "done" else json.dumps({"verdict": outcome})
