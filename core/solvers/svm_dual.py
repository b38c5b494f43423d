"""The SVM with any kernel, solved for one coefficient βᵢ = yᵢαᵢ a point.

    minimise  ½ βᵀKβ − yᵀβ   subject to   Σ βᵢ = 0  and  0 ≤ yᵢβᵢ ≤ C

(Boser, Guyon and Vapnik 1992, "A training algorithm for optimal margin classifiers"). A point's
*residual* yᵢ − (Kβ)ᵢ is the intercept that would put it on the margin. β is optimal when no
coefficient that can rise has a larger residual than one that can fall.

Two kinds of step lead there. SMO is cheap and quickly gets close, but then crawls, and leaves
too many coefficients *free*, strictly between their bounds. An active-set step on the free ones
costs more, but sends the needless ones to their bounds and puts the rest exactly in place.
So SMO leads while the solution is rough, and active-set steps tidy up after it and finish.
"""

import math
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.solvers.dual_moves import Dual
from boundarylab.core.solvers.kernel_rows import KernelRows
from boundarylab.core.steps import Steps

TOLERANCE = 1e-9
ROUGH = 0.05  # SMO leads until the KKT conditions hold to within this.
NEWCOMERS = 4  # How many coefficients an active-set step takes off their bounds.

# An active-set step costs the cube of its size. With more free coefficients than MAX_FREE, SMO
# has to finish, helped by steps on one neighbourhood at a time, and less can be asked of it.
MAX_FREE = 400
NEIGHBOURHOOD = 100
SMO_TOLERANCE = 1e-5

BASE_STEPS, STEPS_PER_ROW = 100_000, 10


class DualSolution(NamedTuple):
    beta: Floats
    scores: Floats  # Kβ
    n_steps: int
    converged: bool


def solve_dual(
    kernel: KernelRows,
    y: Floats,
    C: float,
    start: tuple[Floats, Floats] | None = None,
    enough: float = math.inf,
) -> Steps[DualSolution]:
    """Solve for labels `y` of ±1, from zero or from a feasible `start` of β and Kβ.

    It gives up on proving that the SVM's objective is above `enough`.
    """
    dual = Dual(kernel, y, C, start)
    rough = start is None
    tidy_size = pair_steps = 0  # How many the last active-set step left free, and SMO's steps since
    while True:
        rising, falling = dual.movable_residuals()
        violation = float(rising.max() - falling.min())
        free = (rising == falling).nonzero()[0]
        crowded = len(free) > MAX_FREE
        # Residuals are sums of large terms that cancel, so rounding limits what can be asked.
        rounding = 2e-16 * kernel.largest * float(dual.beta @ y)
        tolerance = (SMO_TOLERANCE if crowded else TOLERANCE) + rounding
        hopeless = enough < math.inf and dual.beta @ (y + dual.residuals) / 2 > enough
        out_of_steps = dual.n_steps >= BASE_STEPS + STEPS_PER_ROW * len(y)
        if violation <= tolerance or hopeless or out_of_steps:
            converged = violation <= tolerance < 1e-3
            return DualSolution(dual.settled_beta(), y - dual.residuals, dual.n_steps, converged)
        yield dual.progress

        rough = rough and violation > ROUGH
        untidy = len(free) > max(40, 1.3 * tidy_size) or pair_steps > 100 + tidy_size**2 / 100
        moved = False
        if crowded and pair_steps >= NEIGHBOURHOOD:
            moved = yield from dual.move_together(_worst_neighbourhood(dual, free))
            pair_steps = 0
        elif not crowded and len(free) and (untidy or not rough):
            newcomers = _newcomers(free, rising, falling, tolerance)
            moved = yield from dual.move_together(np.concatenate([free, newcomers]))
            tidy_size, pair_steps = len(dual.free()) if rough else len(free), 0
        if not moved:
            dual.move_pair(rising, falling)
            pair_steps += 1


def _newcomers(free: Indices, rising: Floats, falling: Floats, tolerance: float) -> Indices:
    """The coefficients at a bound that would most like to leave it."""
    low, high = rising[free].min(), rising[free].max()
    urge = np.maximum(rising - high, low - falling)  # The intercept lies between these two.
    eager: Indices = (urge > tolerance / 4).nonzero()[0]
    keenest: Indices = urge[eager].argsort()[-NEWCOMERS:]
    return eager[keenest]


def _worst_neighbourhood(dual: Dual, free: Indices) -> Indices:
    """The free point that is furthest from the margin, with those most similar to it."""
    residuals = dual.residuals[free]
    worst = int(free[np.abs(residuals - residuals.mean()).argmax()])
    return free[dual.kernel.row(worst)[free].argsort()[-NEIGHBOURHOOD:]]
