"""Turn the dual solution of one SVM into a feasible start for a slightly different one."""

from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.kernels import Custom, Kernel, row_cost
from boundarylab.core.solvers.svm.cache import KernelCache
from boundarylab.core.solvers.svm.dual_active_set import EPSILON
from boundarylab.core.solvers.svm.problem import Problem, balance
from boundarylab.core.steps import Steps

KEPT_VALUES = 250_000  # 2 MB of the kernel matrix stay with a fitted machine.
LEAST_SHARED = 0.8  # With a smaller share of its rows in the old problem, a fit starts cold.
MOST_GROWTH = 100  # So does one whose α would have to grow by more than this factor.


class Coefficients(NamedTuple):
    beta: Floats
    scores: Floats  # Kβ, kept up to date by adding each change
    drift: float  # About how far rounding has taken the scores from Kβ


class DualState(NamedTuple):
    kernel: Kernel
    X: Floats
    problem: Problem
    found: Coefficients
    free_rows: tuple[Indices, Floats]  # The rows of K that the next fit is sure to need


def rounding(cache: KernelCache, beta: Floats) -> float:
    """About the error in y − Kβ, if it is computed afresh."""
    return EPSILON * (1 + cache.largest * float(np.abs(beta).sum()))


def save_state(cache: KernelCache, problem: Problem, found: Coefficients) -> DualState:
    free = ((found.beta != 0) & (found.beta * problem.y < problem.costs)).nonzero()[0]
    free_rows = cache.known(free[: KEPT_VALUES // len(cache.X)])
    return DualState(cache.kernel, cache.X, problem, found, free_rows)


def carry_over(old: DualState, cache: KernelCache, problem: Problem) -> Steps[Coefficients | None]:
    """A start for the new problem, or None if the old one is too unlike it to help."""
    kernel, X, y = cache.kernel, cache.X, problem.y
    if old.X.shape[1] != X.shape[1]:
        return None
    before, after = _match_rows(old, X, y)
    found = _change_cost(old, problem.C)
    if found is None or len(after) < LEAST_SHARED * len(y):
        return None
    if (old.problem.row_weights[before] != problem.row_weights[after]).any():
        return None
    beta = np.zeros(len(y))
    beta[after] = found.beta[before]
    balance(beta)

    # Kβ gains a term for each new row and loses one for each old row. If a point stayed where it
    # was, those two are one term, which is usually zero.
    stayed = (old.X.T.take(before, axis=1) == X.T.take(after, axis=1)).all(axis=0)
    before, after = before[stayed], after[stayed]
    changes = np.concatenate([-found.beta, beta])
    changes[len(old.X) + after] -= found.beta[before]
    changes[before] = 0
    # A custom function that looks the same may have been given new values to work with.
    same_kernel = kernel == old.kernel and not isinstance(kernel, Custom)
    if not same_kernel or np.abs(changes).sum() >= np.abs(beta).sum():
        return Coefficients(beta, (yield from _sums(cache, X, beta)), rounding(cache, beta))

    scores = yield from _sums(cache, np.concatenate([old.X, X]), changes)
    scores[after] += found.scores[before]
    in_place = np.zeros(len(y), dtype=bool)
    in_place[after] = True
    moved = (~in_place).nonzero()[0]

    # Likewise, a row of K changes only where points moved.
    indices, values = old.free_rows if len(y) == len(old.X) else (moved[:0], np.empty((0, len(y))))
    reusable = in_place[indices].nonzero()[0]
    indices, values = indices[reusable], values.take(reusable, axis=0)
    for some in batches(len(moved), row_cost(X)):
        rows = cache.against_all(X.take(moved[some], axis=0))
        scores[moved[some]], values[:, moved[some]] = rows @ beta, rows[:, indices].T
        yield 0.0
    cache.keep(indices, values)
    return Coefficients(beta, scores, max(found.drift, rounding(cache, beta)))


def _match_rows(old: DualState, X: Floats, y: Floats) -> tuple[Indices, Indices]:
    """Guess which old rows are which new ones. A wrong guess costs only time."""
    if len(y) == len(old.X):
        kept = (y == old.problem.y).nonzero()[0]
        return kept, kept
    # Rows were added or removed in one place: match those before it, and those after it.
    shared = np.arange(min(len(y), len(old.X)))
    shifted = np.logical_or.accumulate((old.X[shared] != X[shared]).any(axis=1))
    before = np.where(shifted, shared + len(old.X) - len(shared), shared)
    after = np.where(shifted, shared + len(y) - len(shared), shared)
    kept = (old.problem.y[before] == y[after]).nonzero()[0]
    return before[kept], after[kept]


def _change_cost(old: DualState, C: float) -> Coefficients | None:
    """Scale β so that coefficients at the bound follow it. If C never binds, β stays."""
    if old.problem.C == C:
        return old.found
    beta, scores, drift = old.found
    shares = beta / old.problem.costs  # Exactly ±1 at a bound.
    fullest = float(np.abs(shares).max())
    binds_at = fullest * old.problem.C
    if binds_at < min(old.problem.C, C):
        return old.found
    growth = C / binds_at
    if growth > MOST_GROWTH:
        return None
    beta = shares / fullest * (C * old.problem.row_weights)
    return Coefficients(beta, scores * growth, drift * growth)


def _sums(cache: KernelCache, points: Floats, coefficients: Floats) -> Steps[Floats]:
    """Σᵢ coefficientsᵢ k(pointsᵢ, x) for each training point x, skipping the zeros."""
    used = coefficients.nonzero()[0]
    total = np.zeros(len(cache.X))
    for some in batches(len(used), row_cost(cache.X)):
        total += coefficients[used[some]] @ cache.against_all(points.take(used[some], axis=0))
        yield 0.0
    return total
