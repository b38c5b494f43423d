"""How a fit says that it did not converge: a warning in a program, and words in a figure."""

import sys
import warnings
from collections.abc import Generator
from contextvars import ContextVar, copy_context
from typing import TypeVar

from boundarylab.core.steps import Result
from boundarylab.core.validation import also_scikit_learns

Progress = TypeVar("Progress")

_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class ConvergenceWarning(UserWarning):
    """A fit ended before it had reached an optimum."""


def report_failure(why: str) -> str:
    """Warn, unless `collect_failures` is listening or `why` is empty. Returns `why`."""
    if not why:
        return why
    if (collected := _collected.get()) is None:
        warnings.warn(why, also_scikit_learns(ConvergenceWarning), stacklevel=_callers_level())
    elif why not in collected:
        collected.append(why)
    return why


def collect_failures(
    steps: Generator[Progress, None, Result],
) -> Generator[Progress, None, tuple[Result, list[str]]]:
    """Do the work, and return what its fits would have warned of, for the caller to show."""
    failures: list[str] = []
    context = copy_context()  # Other work is still warned while this is paused.
    context.run(_collected.set, failures)
    while True:
        try:
            progress = context.run(next, steps)
        except StopIteration as end:
            return end.value, failures
        yield progress


def _callers_level() -> int:
    """The `stacklevel` of the line that called this library."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("boundarylab."):
        frame, level = frame.f_back, level + 1
    return level
