"""Row-by-row work on a long table, in pieces short enough to keep a page responsive."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundarylab.core.arrays import Floats
from boundarylab.core.steps import Steps

BATCH_VALUES = 100_000  # A few milliseconds of work in a browser.
FIRST_CHUNK_ROWS = 128
MAX_CHUNK_ROWS = 8192
GROW_BELOW_SECONDS = 0.002


def batches(count: int, values_each: int) -> list[slice]:
    """Slices that cover `count` rows, each of which costs `values_each` values."""
    size = max(1, BATCH_VALUES // max(1, values_each))
    return [slice(start, start + size) for start in range(0, count, size)]


def in_chunks(function: Callable[[Floats], NDArray[Any]], X: Floats) -> Steps[NDArray[Any]]:
    """`function(X)`, some rows at a time. Chunks grow until each takes a few milliseconds."""
    answers = []
    done, size = 0, FIRST_CHUNK_ROWS
    while done < len(X):
        started = perf_counter()
        answers.append(function(X[done : done + size]))
        done += size
        if perf_counter() - started < GROW_BELOW_SECONDS:
            size = min(2 * size, MAX_CHUNK_ROWS)
        yield min(done / len(X), 1.0)
    return np.concatenate(answers)
