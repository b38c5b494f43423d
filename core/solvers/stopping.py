"""Why a solver stops short of the exact optimum: `max_iter`, `tol`, or arithmetic that fails."""

from contextvars import copy_context
from typing import NamedTuple

import numpy as np

from boundarylab.core.steps import Result, Steps


class Stopping(NamedTuple):
    """Each is None unless it was asked for, and the solver then uses its own."""

    max_steps: int | None = None
    tolerance: float | None = None

    def is_cut_short(self, n_steps: int) -> bool:
        return self.max_steps is not None and n_steps >= self.max_steps

    def failure(self, n_steps: int, advice: str) -> str:
        """Why a fit that took so many steps has not converged."""
        if self.is_cut_short(n_steps):
            return (
                f"The fit stopped at max_iter={self.max_steps}, before it had converged. "
                "Raise max_iter, or leave it out."
            )
        return f"The fit did not converge, so this is not the best model of its kind. {advice}"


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
