"""Remembers the last result, so that a redraw repeats only the work whose inputs changed."""

from collections.abc import Callable
from typing import Generic, TypeVar, TypeVarTuple

import numpy as np

from boundarylab.core.convergence import collect_failures, report_failure
from boundarylab.core.steps import Steps

Value = TypeVar("Value")
Arguments = TypeVarTuple("Arguments")


class Memo(Generic[Value]):
    """A key is a tuple of plain values and arrays. A remembered fit that failed says so again."""

    def __init__(self) -> None:
        self._last: tuple[list[object], Value] | None = None
        self._failures: list[str] = []

    def get(self, key: tuple[object, ...], make: Callable[[], Value]) -> Value:
        frozen = _frozen(key)
        if self._last is None or self._last[0] != frozen:
            self._last = frozen, make()
        return self._last[1]

    def steps(self, key: tuple[object, ...], make: Callable[[], Steps[Value]]) -> Steps[Value]:
        frozen = _frozen(key)
        if self._last is None or self._last[0] != frozen:
            # Work that is dropped half way may already have changed the old value in place.
            self._last = None
            value, self._failures = yield from collect_failures(make())
            self._last = frozen, value
        for why in self._failures:
            report_failure(why)
        return self._last[1]


def remembered(make: Callable[[*Arguments], Value]) -> Callable[[*Arguments], Value]:
    """`make`, with a `Memo` of its own whose key is the arguments."""
    memo: Memo[Value] = Memo()
    return lambda *arguments: memo.get(arguments, lambda: make(*arguments))


def _frozen(key: tuple[object, ...]) -> list[object]:
    return [(part.shape, part.tobytes()) if isinstance(part, np.ndarray) else part for part in key]
