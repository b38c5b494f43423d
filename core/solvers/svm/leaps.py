"""A start for the SVM with any kernel, found by moving many coefficients to their bounds at once.

The terms are those of dual_active_set.py, whose steps each bring one or two coefficients to a
bound. A *leap* is Newton's step on the free coefficients and many newcomers, taken as if there were
no bounds. Each coefficient that overshoots its bound is then put on it, and sits out the next leap.
This is the primal-dual active set method (Hintermüller, Ito and Kunisch). A kernel matrix is all
but singular, so a ridge shortens each leap, as in Levenberg and Marquardt's method. It fades as the
residuals become equal.

A dozen leaps usually sort all but a few coefficients. Nothing ensures that, since a leap can make
the objective worse, so the active-set solver always has the last word.
"""

import math

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.distances import product
from boundarylab.core.solvers.svm.dual_active_set import (
    FEW_FREE,
    HANDOVER,
    MAX_FREE,
    TOLERANCE,
    DualActiveSet,
    newton_step,
)
from boundarylab.core.steps import Steps

MAX_ROWS = 1000  # With more, leaps go astray or grow too large to solve.
MAX_LEAPS = 40
NEWCOMERS, NEWCOMER_SHARE = 30, 0.15  # A leap takes so many, or this share of the points if more.
DAMPING = 1.5  # The ridge, in units of a typical residual over the largest coefficient
FADING = 0.3  # The ridge keeps at least this share of its last value.
FIRST_SIZE = 100  # A guess at the largest coefficient, in units of 1 / a typical k(x, x)
SORTED = 1  # Leaps stop once so few coefficients come to a bound or leave one.
ASTRAY = 20  # If the last one changed more than this, they are all discarded.

# With few rows, all of K at once costs less than some rows for each leap. Gradient steps are then
# cheap, and if C times the largest value of K is small, they soon reach the bounds.
FEW_ROWS, NEAR_BOUNDS = 256, 4
RUN_UP_STEPS, STRIDE, MOMENTUM = 16, 3.2, 0.8


def leap(solver: DualActiveSet) -> Steps[None]:
    """Take the solver to near its optimum, or else leave it where it is."""
    cache, lower, upper = solver.cache, solver.lower, solver.upper
    n = len(solver.y)
    n_newcomers = max(NEWCOMERS, int(NEWCOMER_SHARE * n))
    beta, residuals = yield from _run_up(solver)
    block = ((beta > lower) & (beta < upper)).nonzero()[0]
    if len(block) == 0:
        block = np.arange(0, n, math.ceil(n / n_newcomers))
    residuals = residuals - residuals[block].sum() / len(block)  # The intercept is taken off.
    hoped = residuals  # What they would be, had no bound cut the last leap short.
    size, ridge, n_unsorted = np.abs(beta).max() or _guess_size(solver), 0.0, n
    last_step = min(solver.max_steps, solver.n_steps + MAX_LEAPS + n // 2)  # Big leaps count more.

    for _ in range(MAX_LEAPS):
        if n_unsorted <= SORTED or solver.n_steps >= last_step or not 0 < len(block) <= MAX_FREE:
            break
        rows = yield from cache.rows(block, solver.progress())
        errors = hoped[block]
        typical = math.sqrt(errors @ errors / len(block))
        ridge = max(DAMPING * typical / size, FADING * ridge, solver.least_curvature)
        step, rise = newton_step(rows[:, block], residuals[block], ridge, -beta.sum())
        wanted = beta[block] + step
        beta[block] = allowed = np.minimum(np.maximum(wanted, lower[block]), upper[block])
        hoped = residuals - rise - product(step, rows)
        residuals = hoped + product(wanted - allowed, rows)
        size = np.abs(allowed).max() or size
        solver.count_block_step(len(block))
        yield solver.progress()

        violations = np.where(beta == lower, hoped, -hoped)
        violations[block] = 0
        free, newcomers = block[wanted == allowed], _worst(violations, n_newcomers)
        n_unsorted = len(block) - len(free) + len(newcomers)
        if typical > HANDOVER and len(free) > FEW_FREE:  # Only the ridge may be keeping them free.
            n_unsorted += len(free)
        block = np.concatenate([free, newcomers])

    if n_unsorted <= ASTRAY or solver.n_steps >= solver.max_steps:
        yield from solver.move_near(beta)


def _run_up(solver: DualActiveSet) -> Steps[tuple[Floats, Floats]]:
    """The solver's β and residuals, after some gradient steps if those will save leaps."""
    beta = before = solver.beta.copy()
    cache, y, residuals = solver.cache, solver.y, solver.residuals
    if len(y) > FEW_ROWS:
        return beta, residuals
    K = yield from cache.whole()
    if beta.any() or solver.upper.max() * cache.largest > NEAR_BOUNDS:
        return beta, residuals
    rates = STRIDE / (np.abs(K).sum(axis=0) + solver.least_curvature)
    for _ in range(min(RUN_UP_STEPS, solver.max_steps - solver.n_steps)):
        solver.n_steps += 1
        wanted = beta + rates * residuals + MOMENTUM * (beta - before)
        before, beta = beta, np.minimum(np.maximum(wanted, solver.lower), solver.upper)
        residuals = y - product(beta, K)
    return beta, residuals


def _guess_size(solver: DualActiveSet) -> float:
    median = np.sort(solver.cache.diagonal)[len(solver.y) // 2]
    return float(min(solver.upper.max(), FIRST_SIZE / max(median, solver.least_curvature)))


def _worst(violations: Floats, count: int) -> Indices:
    """Where the violations are, or the worst so many of them."""
    found = (violations > TOLERANCE).nonzero()[0]
    return found if len(found) <= count else found[violations[found].argsort()[-count:]]
