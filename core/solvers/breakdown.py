"""Turning a breakdown of the arithmetic into advice."""

from contextvars import copy_context

import numpy as np

from boundarylab.core.steps import Result, Steps


def with_advice(steps: Steps[Result], advice: str) -> Steps[Result]:
    """Do the work, but stop with a ValueError at the first overflow, NaN or singular system.

    WebAssembly does not flag those, so work also raises FloatingPointError at an absurd result.
    """
    # NumPy's settings belong to a context, so other code keeps its own while this work is paused.
    strict = copy_context()
    strict.run(np.seterr, all="raise", under="ignore")
    done = 0.0
    while True:
        try:
            done = max(done, strict.run(next, steps))  # A solver may start again; progress may not.
        except StopIteration as end:
            result: Result = end.value
            return result
        except (FloatingPointError, OverflowError, np.linalg.LinAlgError):
            cause = "The numbers in this fit are too large, or too unlike in size, to compute with."
            raise ValueError(f"{cause} {advice}") from None
        yield done
