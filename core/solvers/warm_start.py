"""Turn the dual solution of one SVM into a feasible start for a slightly different one."""

from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.kernels import Custom, Kernel, batches
from boundarylab.core.steps import Steps


class DualState(NamedTuple):
    kernel: Kernel
    X: Floats
    y: Floats
    C: float
    beta: Floats
    scores: Floats  # Kβ


def carry_over(
    old: DualState, kernel: Kernel, X: Floats, y: Floats, C: float
) -> Steps[tuple[Floats, Floats] | None]:
    """Return β and Kβ for the new problem, or None if the old one is too unlike it to help."""
    if old.X.shape[1] != X.shape[1]:
        return None
    before, after = _match_rows(old, X, y)
    if len(after) < 0.8 * len(y):
        return None

    # Coefficients at the bound follow C. If there are none, C had no effect, and they all stay.
    largest = float(np.abs(old.beta).max())
    bound = old.C if largest == old.C else max(largest, C)
    beta = np.zeros(len(y))
    beta[after] = old.beta[before] if bound == C else old.beta[before] / bound * C
    _balance(beta, C)

    # Where a point stayed, its score changes only by the terms that came, went or changed.
    stayed = (old.X[before] == X[after]).all(axis=1)
    before, after = before[stayed], after[stayed]
    old_changes, new_changes = old.beta / bound * C if bound != C else old.beta.copy(), beta.copy()
    same = old_changes[before] == beta[after]
    old_changes[before[same]] = new_changes[after[same]] = 0
    points = np.concatenate([old.X[old_changes != 0], X[new_changes != 0]])
    changes = np.concatenate([-old_changes[old_changes != 0], new_changes[new_changes != 0]])

    scores = np.zeros(len(y))
    stale = np.ones(len(y), dtype=bool)
    # A function that looks the same may have been given new values to work with.
    same_kernel = kernel == old.kernel and not isinstance(kernel, Custom)
    if same_kernel and np.abs(changes).sum() < np.abs(beta).sum():
        scores = yield from _sums(kernel, points, changes, X)
        scores[after] += old.scores[before] * (C / bound)
        stale[after] = False
    support = beta != 0
    scores[stale] = yield from _sums(kernel, X[support], beta[support], X[stale])
    return beta, scores


def _match_rows(old: DualState, X: Floats, y: Floats) -> tuple[Indices, Indices]:
    """Guess which old rows are which new ones. A wrong guess costs only time."""
    if len(y) == len(old.y):
        kept = (y == old.y).nonzero()[0]
        return kept, kept
    # Rows were added or removed in one place: match those before it, and those after it.
    shared = np.arange(min(len(y), len(old.y)))
    differs: Mask = (old.X[shared] != X[shared]).any(axis=1)
    shifted = np.logical_or.accumulate(differs)
    before = shared + shifted * (len(old.y) - len(shared))
    after = shared + shifted * (len(y) - len(shared))
    kept = (old.y[before] == y[after]).nonzero()[0]
    return before[kept], after[kept]


def _balance(beta: Floats, C: float) -> None:
    """Make Σβ zero again, by shrinking the smallest coefficients on the heavier side."""
    excess = float(beta.sum())
    if abs(excess) <= 1e-14 * min(C, np.abs(beta).max()) * len(beta) ** 0.5:
        return
    heavy = (beta * excess > 0).nonzero()[0]
    heavy = heavy[np.abs(beta[heavy]).argsort()]
    sizes = np.abs(beta[heavy])
    beta[heavy] = np.sign(excess) * np.clip(sizes.cumsum() - abs(excess), 0, sizes)


def _sums(kernel: Kernel, points: Floats, coefficients: Floats, X: Floats) -> Steps[Floats]:
    total = np.zeros(len(X))
    for some in batches(len(points), len(X)):
        total += coefficients[some] @ kernel(points[some], X)
        yield 0.0
    return total
