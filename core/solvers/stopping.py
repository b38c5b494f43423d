"""`max_iter` and `tol`: permission for a solver to stop short of the exact optimum."""

from typing import NamedTuple

from boundarylab.core.validation import check_integer, check_number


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


def check_stopping(max_iter: int | None, tol: float | None) -> Stopping:
    """Return the two parameters, if they are in range. scikit-learn writes no max_iter as −1."""
    max_steps = None if max_iter in (None, -1) else check_integer("max_iter", max_iter, at_least=1)
    if tol is not None and check_number("tol", tol, above=0) >= 1:
        raise ValueError(f"tol must be less than 1, not {tol:g}.")
    return Stopping(max_steps, tol)
