"""The SVM with any kernel, solved for one coefficient βᵢ = yᵢαᵢ a point.

    minimise  ½ βᵀKβ − yᵀβ   subject to   Σ βᵢ = 0  and  0 ≤ yᵢβᵢ ≤ Cᵢ

A point's *residual* yᵢ − (Kβ)ᵢ is the intercept that would put it on the margin. β is optimal
when no coefficient that can rise has a larger residual than one that can fall.

Two kinds of step lead there. A *pair step* is SMO's (Fan, Chen and Lin 2005, "Working set
selection using second order information"). It is cheap and soon gets close, but then crawls, and
leaves too many coefficients *free*, strictly between their bounds. A *block step* is Newton's, on
all the free ones (Scheinberg 2006, "An efficient implementation of an active set method for
SVMs"). It costs more, but sends needless ones to their bounds and puts the rest exactly in place.
Up to a thousand points, leaps.py usually does the pair steps' work sooner.
"""

import math

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.distances import product
from boundarylab.core.solvers.svm.cache import KernelCache
from boundarylab.core.solvers.svm.problem import Problem, balance
from boundarylab.core.steps import Steps

BASE_STEPS, STEPS_PER_ROW = 100_000, 10
BLOCK_VALUES_PER_STEP = 2000  # A block step counts as one more step for so many values of K.
TOLERANCE = 1e-9  # The KKT violation that may remain, beyond rounding.
LOOSEST_TOLERANCE = 1e-3  # If rounding is worse than this, the fit has not converged.
EPSILON = 2e-16  # The relative error of one rounding
NEGLIGIBLE = 1e-13  # The relative error that many roundings add up to
NEVER_ZERO = 1e-200  # Added to a divisor

# From zero, it takes pair steps until the violation is below HANDOVER, and block steps after that.
# Before it, a block step prunes the free coefficients if they multiply or the pair steps crawl.
HANDOVER = 0.05
FEW_FREE, FREE_GROWTH, PATIENCE = 40, 1.3, 100
NEWCOMERS = 4  # How many coefficients a block step takes off their bounds.

# A block step costs the cube of its size. With more free coefficients than MAX_FREE, pair steps
# have to finish, helped by one neighbourhood's block at a time, and less can be asked of them.
MAX_FREE, NEIGHBOURHOOD, PAIR_TOLERANCE = 400, 100, 1e-5


class DualActiveSet:
    """A feasible β with its residuals: zero at first, or a `start` of β and Kβ."""

    def __init__(
        self, cache: KernelCache, problem: Problem, start: tuple[Floats, Floats] | None
    ) -> None:
        y = problem.y
        self.cache, self.y, self.asked_tolerance = cache, y, problem.stopping.tolerance
        self.max_steps = problem.stopping.max_steps or BASE_STEPS + STEPS_PER_ROW * len(y)
        self.lower, self.upper = problem.bounds
        self.beta = np.zeros(len(y)) if start is None else start[0].copy()
        self.residuals = y.copy() if start is None else y - start[1]
        self.least_curvature = NEGLIGIBLE * (cache.largest or 1.0)
        self.near_optimum = start is not None
        self.n_steps = 0
        self.free_after_block = self.pairs_since_block = 0

    def solve(self, ceiling: float, patience: float = math.inf) -> Steps[bool]:
        """Improve β, and say whether it became optimal.

        Give up if `objective` passes `ceiling`, or the number of steps passes `patience`.
        """
        last_step = min(patience, self.max_steps)
        while True:
            rising = np.where(self.beta < self.upper, self.residuals, -np.inf)
            falling = np.where(self.beta > self.lower, self.residuals, np.inf)
            free = (rising == falling).nonzero()[0]  # These can both rise and fall.
            kkt_violation = float(rising.max() - falling.min())
            # Residuals are sums of large terms that cancel, so rounding limits what can be asked.
            rounding = EPSILON * self.cache.largest * float(self.beta @ self.y)
            usual_tolerance = TOLERANCE if len(free) <= MAX_FREE else PAIR_TOLERANCE
            tolerance = rounding + (self.asked_tolerance or usual_tolerance)
            if kkt_violation <= tolerance:
                return rounding < LOOSEST_TOLERANCE
            hopeless = ceiling < math.inf and self.objective() > ceiling
            if hopeless or self.n_steps >= last_step:
                return False
            yield self.progress()

            self.near_optimum |= kkt_violation <= HANDOVER
            moved = False
            if self._block_is_due(len(free)):
                block = self._choose_block(free, rising, falling, tolerance)
                moved = yield from self._block_step(block, last_step)
            if not moved:
                self._pair_step(rising, falling)

    def objective(self) -> float:
        """Σα − ½ βᵀKβ, which rises to the SVM's own objective."""
        return float(self.beta @ (self.y + self.residuals)) / 2

    def progress(self) -> float:
        return self.n_steps / (self.n_steps + len(self.y))

    def move_near(self, beta: Floats) -> Steps[None]:
        """Go to a β that seems near the optimum, made to sum to zero, if it raises `objective`."""
        balance(beta)
        residuals = self.y - (yield from self.cache.times(beta, self.progress()))
        if beta @ (self.y + residuals) / 2 > self.objective():
            self.beta, self.residuals, self.near_optimum = beta, residuals, True

    def count_block_step(self, size: int) -> None:
        self.n_steps += 1 + size**2 // BLOCK_VALUES_PER_STEP

    def settled_beta(self) -> Floats:
        """β, with coefficients that only rounding keeps from a bound put on it."""
        hair = NEGLIGIBLE * np.abs(self.beta).max()
        beta = np.where(self.beta - self.lower < hair, self.lower, self.beta)
        return np.where(self.upper - beta < hair, self.upper, beta)

    def _block_is_due(self, n_free: int) -> bool:
        if n_free > MAX_FREE:
            return self.pairs_since_block >= NEIGHBOURHOOD
        multiplied = n_free > max(FEW_FREE, FREE_GROWTH * self.free_after_block)
        crawling = self.pairs_since_block > PATIENCE + self.free_after_block**2 / PATIENCE
        return n_free > 0 and (self.near_optimum or multiplied or crawling)

    def _choose_block(
        self, free: Indices, rising: Floats, falling: Floats, tolerance: float
    ) -> Indices:
        """The free coefficients, and the few at a bound that most violate the KKT conditions."""
        residuals = self.residuals[free]
        if len(free) > MAX_FREE:  # Take only the worst one, and the points most like it.
            worst = int(free[np.abs(residuals - residuals.mean()).argmax()])
            return free[self.cache.row(worst)[free].argsort()[-NEIGHBOURHOOD:]]
        violations = np.maximum(rising - residuals.max(), residuals.min() - falling)
        violators = (violations > tolerance / 4).nonzero()[0]  # Two may add up to the tolerance.
        return np.concatenate([free, violators[violations[violators].argsort()[-NEWCOMERS:]]])

    def _pair_step(self, rising: Floats, falling: Floats) -> None:
        """Raise the coefficient of largest residual, and lower the partner that gains the most."""
        self.n_steps += 1
        self.pairs_since_block += 1
        i = int(rising.argmax())
        row = self.cache.row(i)
        slopes = np.maximum(rising[i] - falling, 0)
        curvatures = np.maximum(row[i] + self.cache.diagonal - 2 * row, self.least_curvature)
        j = int((slopes * slopes / curvatures).argmax())
        room_up, room_down = self.upper[i] - self.beta[i], self.beta[j] - self.lower[j]
        amount = min(slopes[j] / curvatures[j], room_up, room_down)
        self.beta[i] = self.upper[i] if amount == room_up else self.beta[i] + amount
        self.beta[j] = self.lower[j] if amount == room_down else self.beta[j] - amount
        self.residuals -= amount * (row - self.cache.row(j))

    def _block_step(self, block: Indices, last_step: float) -> Steps[bool]:
        """Minimise over the block, leaving behind each that meets a bound. Say if any moved."""
        rows = yield from self.cache.rows(block, self.progress())
        before, residuals = self.beta[block], self.residuals[block]
        moving, gram = block, rows[:, block]
        while len(moving) > 1 and self.n_steps < last_step:
            self.count_block_step(len(moving))
            residuals -= residuals[0]  # Only their differences matter, and those keep more digits.
            direction, _ = newton_step(gram, residuals, self.least_curvature)
            direction -= float(direction.sum()) / len(moving)  # Rounding must not upset Σβ.
            effect = gram @ direction
            slope, curvature = residuals @ direction, effect @ direction
            if slope <= 0:
                break
            beta = self.beta[moving]
            bounds = np.where(direction > 0, self.upper[moving], self.lower[moving])
            reach = np.abs(bounds - beta) / (np.abs(direction) + NEVER_ZERO)
            length = min(reach.min(), slope / curvature if curvature > 0 else np.inf)
            still_free = reach > length
            self.beta[moving] = np.where(still_free, beta + length * direction, bounds)
            left = still_free.nonzero()[0]
            if len(left) == len(moving):
                break
            moving, residuals = moving[left], (residuals - length * effect)[left]
            gram = gram[left][:, left]
            yield self.progress()

        self.free_after_block, self.pairs_since_block = len(moving), 0
        changes = self.beta[block] - before
        self.residuals -= product(changes, rows)
        return bool(changes.any())


def newton_step(
    gram: Floats, residuals: Floats, ridge: float, total: float = 0.0
) -> tuple[Floats, float]:
    """The change, summing to `total`, that makes all the residuals equal; and their new value.

    Repeated points make the system singular. With the ridge, the step then runs far along the
    flat direction, until a bound stops it.
    """
    size = len(gram)
    system = np.empty((size + 1, size + 1))
    system[:size, :size] = gram
    system[size] = system[:, size] = 1
    system.ravel()[:: size + 2] += ridge
    system[size, size] = 0
    solution = np.linalg.solve(system, np.concatenate([residuals, [total]]))
    return solution[:size], float(solution[size])
