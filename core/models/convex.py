"""What the SVM and logistic regression share: one convex problem, with errors at the cost C."""

import math

from boundarylab.core.estimator import Classifier
from boundarylab.core.solvers.stopping import Stopping
from boundarylab.core.validation import check_integer, check_number

MIN_COST, MAX_COST = 1e-30, 1e30


def check_cost(C: object) -> float:
    """Return C as a float, if it is infinite or in the range that the solvers can work in."""
    cost = check_number("C", C, above=0, allow_inf=True)
    if not (MIN_COST <= cost <= MAX_COST or math.isinf(cost)):
        raise ValueError(f"C must be from {MIN_COST:g} to {MAX_COST:g}, or inf, not {cost:g}.")
    return cost


class ConvexClassifier(Classifier):
    """A model with one best answer, which its solver finds unless it is told to stop short."""

    can_start_warm = True
    max_iter: int | None
    tol: float | None
    random_state: int | None  # Nothing is random, so every seed gives the one answer.

    @property
    def warm_start_changes_result(self) -> bool:
        """Where a solver stops short depends on where it started."""
        return self._stopping() != Stopping()

    def _stopping(self) -> Stopping:
        if self.random_state is not None:
            check_integer("random_state", self.random_state, at_least=0)
        if self.tol is not None and check_number("tol", self.tol, above=0) >= 1:
            raise ValueError(f"tol must be less than 1, not {self.tol:g}.")
        if self.max_iter in (None, -1):  # scikit-learn writes no limit as −1.
            return Stopping(None, self.tol)
        return Stopping(check_integer("max_iter", self.max_iter, at_least=1), self.tol)
