"""Whether a fit is the optimum, judged by what the fitted model computes from the data as given.

A solver works on scaled features and running sums. Rounding can lead it to a wrong answer that
looks right in those terms, so no fit counts as converged until it has passed the checks here.
"""

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.solvers.svm.problem import Problem

MARGIN_TOLERANCE = 1e-3  # As in LIBSVM. A fit is usually a million times nearer than this.
BALANCE_TOLERANCE = 1e-4  # What may be left of terms that should cancel, as a share of their size.
LEAST_TERM = 1e-7  # In that size, no term counts for less than this share of them all.
UNSEEN = 1e-6  # A weight that would move no score by more than this may as well be zero.


def scores_agree(scores: Floats, solvers_scores: Floats) -> bool:
    """Whether the model gives the solver's scores. Coarse ones could hit the margin by luck."""
    errors = np.abs(scores - solvers_scores)
    return bool((errors <= MARGIN_TOLERANCE * (1 + np.abs(scores))).all())


def margin_violation(margins: Floats, alpha: Floats, problem: Problem) -> float:
    """The most by which a point breaks yf(x) ≥ 1 where α < Cᵢ, or yf(x) ≤ 1 where α > 0."""
    too_near, too_far = 1 - margins[alpha < problem.costs], margins[alpha > 0] - 1
    return float(np.concatenate((too_near, too_far)).max(initial=0))


def margins_are_optimal(margins: Floats, alpha: Floats, problem: Problem) -> bool:
    """The SVM's KKT conditions: no `margin_violation`, and Σαy = 0."""
    tolerance = max(MARGIN_TOLERANCE, problem.stopping.tolerance or 0)
    balanced = abs(alpha @ problem.y) <= BALANCE_TOLERANCE * alpha.sum()
    return bool(balanced and margin_violation(margins, alpha, problem) <= tolerance)


def weights_are_optimal(
    weights: Floats, coefficients: Floats, features: Floats, tolerance: float = BALANCE_TOLERANCE
) -> bool:
    """Whether weights = Σ cᵢφ(xᵢ) and Σ cᵢ = 0, which make the gradient zero in w and in b.

    The SVM has w = Σ αᵢyᵢφ(xᵢ). Logistic regression has W / C = Σ (yᵢ − pᵢ)xᵢ, with a row of
    weights and a row of coefficients for each class.
    """
    sizes = np.abs(coefficients).sum(axis=0)
    centred = features - features[sizes.argmax()]  # Far from zero, any w would seem to balance.
    sizes += LEAST_TERM * sizes.sum()
    error_in_w = np.abs(weights - coefficients @ centred)
    error_in_b = np.abs(coefficients.sum(axis=1))
    size_in_w = sizes @ np.abs(centred, out=centred) + np.abs(weights).max(initial=0)
    return bool(
        (error_in_w <= tolerance * size_in_w).all()
        and (error_in_b <= tolerance * sizes.sum()).all()
    )


def zero_is_optimal(coefficients: Floats, features: Floats) -> bool:
    """`weights_are_optimal` for an SVM with w = 0, but for features too small to affect a score."""
    centred = features - features[0]
    matters = np.abs(coefficients[0] @ centred) * np.abs(centred).max(axis=0) > UNSEEN
    return weights_are_optimal(np.zeros(matters.sum()), coefficients, features[:, matters])
