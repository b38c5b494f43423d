"""The cost C, which weighs errors against ½‖w‖² in both the SVM and logistic regression."""

import math

from boundarylab.core.validation import check_number

MIN_COST, MAX_COST = 1e-30, 1e30


def check_cost(C: object) -> float:
    """Return C as a float, if it is infinite or in the range that the solvers can work in."""
    cost = check_number("C", C, above=0, allow_inf=True)
    if not (MIN_COST <= cost <= MAX_COST or math.isinf(cost)):
        raise ValueError(f"C must be from {MIN_COST:g} to {MAX_COST:g}, or inf, not {cost:g}.")
    return cost
