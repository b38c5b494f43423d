"""Row-by-row work on a long table, in pieces short enough to keep a page responsive."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundarylab.core.arrays import Floats
from boundarylab.core.steps import Steps

FIRST_CHUNK_ROWS = 128
MAX_CHUNK_ROWS = 8192
GROW_BELOW_SECONDS = 0.002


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
