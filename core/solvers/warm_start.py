"""Turn the dual solution of one SVM into a feasible start for a slightly different one."""

from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.batches import batches
from boundarylab.core.kernels import Custom, Kernel
from boundarylab.core.solvers.kernel_rows import KernelRows, SomeRows
from boundarylab.core.steps import Steps

KEPT_VALUES = 250_000  # 2 MB of the kernel matrix stay with a fitted machine.


class DualState(NamedTuple):
    kernel: Kernel
    X: Floats
    y: Floats
    C: float
    beta: Floats
    scores: Floats  # Kβ
    free_rows: SomeRows  # The rows of K that the next fit is sure to need


def save_state(matrix: KernelRows, y: Floats, C: float, beta: Floats, scores: Floats) -> DualState:
    free = ((beta != 0) & (beta * y < C)).nonzero()[0]
    rows = matrix.known(free[: KEPT_VALUES // len(y)])
    return DualState(matrix.kernel, matrix.X, y, C, beta, scores, rows)


def carry_over(
    old: DualState, matrix: KernelRows, y: Floats, C: float
) -> Steps[tuple[Floats, Floats] | None]:
    """Return β and Kβ for the new problem, or None if the old one is too unlike it to help."""
    kernel, X = matrix.kernel, matrix.X
    if old.X.shape[1] != X.shape[1]:
        return None
    before, after = _match_rows(old, X, y)
    if len(after) < 0.8 * len(y):
        return None
    if C != old.C:
        old = _change_cost(old, C)
    beta = np.zeros(len(y))
    beta[after] = old.beta[before]
    _balance(beta)

    # A custom function that looks the same may have been given new values to work with.
    if kernel != old.kernel or isinstance(kernel, Custom):
        return beta, (yield from _sums(kernel, X, beta, X))
    stayed = (old.X.T[:, before] == X.T[:, after]).all(axis=0)
    before, after = before[stayed], after[stayed]
    changes = np.concatenate([-old.beta, beta])
    changes[len(old.y) + after] -= old.beta[before]
    changes[before] = 0
    if np.abs(changes).sum() >= np.abs(beta).sum():
        return beta, (yield from _sums(kernel, X, beta, X))

    # Where a point stayed, its score changes only by the terms that came, went or changed.
    scores = yield from _sums(kernel, np.concatenate([old.X, X]), changes, X)
    scores[after] += old.scores[before]
    moved = np.ones(len(y), dtype=bool)
    moved[after] = False
    scores[moved] = yield from _sums(kernel, X, beta, X[moved])

    if len(y) == len(old.y):  # Likewise, a row of K changes only where points moved.
        usable = ~moved[old.free_rows.indices]
        indices, values = old.free_rows.indices[usable], old.free_rows.values[usable]
        values[:, moved] = kernel(X[indices], X[moved])
        matrix.keep(indices, values)
    return beta, scores


def _match_rows(old: DualState, X: Floats, y: Floats) -> tuple[Indices, Indices]:
    """Guess which old rows are which new ones. A wrong guess costs only time."""
    if len(y) == len(old.y):
        kept = (y == old.y).nonzero()[0]
        return kept, kept
    # Rows were added or removed in one place: match those before it, and those after it.
    shared = np.arange(min(len(y), len(old.y)))
    shifted = np.logical_or.accumulate((old.X[shared] != X[shared]).any(axis=1))
    before = shared + shifted * (len(old.y) - len(shared))
    after = shared + shifted * (len(y) - len(shared))
    kept = (old.y[before] == y[after]).nonzero()[0]
    return before[kept], after[kept]


def _change_cost(old: DualState, C: float) -> DualState:
    """Scale β so that coefficients at the bound follow it. If C never binds, β stays."""
    largest = float(np.abs(old.beta).max())
    if largest < min(old.C, C):
        return old
    return old._replace(beta=old.beta / largest * C, scores=old.scores / largest * C)


def _balance(beta: Floats) -> None:
    """Make Σβ zero again, by shrinking the smallest coefficients on the heavier side."""
    excess = float(beta.sum())
    if abs(excess) <= 1e-15 * np.abs(beta).sum():
        return
    heavy = (beta * excess > 0).nonzero()[0]
    heavy = heavy[np.abs(beta[heavy]).argsort()]
    sizes = np.abs(beta[heavy])
    beta[heavy] = np.sign(excess) * np.clip(sizes.cumsum() - abs(excess), 0, sizes)


def _sums(kernel: Kernel, points: Floats, coefficients: Floats, X: Floats) -> Steps[Floats]:
    """Σᵢ coefficientsᵢ k(pointsᵢ, x) for each row x of X, skipping the zeros."""
    used = coefficients.nonzero()[0]
    total = np.zeros(len(X))
    for some in batches(len(used), X.size // 2):
        total += coefficients[used[some]] @ kernel(points[used[some]], X)
        yield 0.0
    return total
