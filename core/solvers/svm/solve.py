"""The two-class SVM, for labels y of ±1.

    minimise  ½‖w‖² + Σ Cᵢξᵢ   subject to   yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ  and  ξᵢ ≥ 0

(Cortes and Vapnik 1995, "Support-vector networks"). Cᵢ is C times the weight of the point's
class, and C = ∞ allows no slack ξ: a hard margin.
If the features φ are few enough to write out, the primal solver finds w. Otherwise the dual
solver finds the α of w = Σ αᵢyᵢφ(xᵢ), through the kernel alone.
"""

import math
from dataclasses import replace
from typing import NamedTuple, TypeGuard, cast

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.numerics.kernels import Kernel, Linear, Polynomial
from boundarylab.core.solvers.design import ROUNDING, Design, independent_axes, tame_features
from boundarylab.core.solvers.optimality import MARGIN_TOLERANCE
from boundarylab.core.solvers.svm import leaps
from boundarylab.core.solvers.svm.cache import KernelCache
from boundarylab.core.solvers.svm.dual_active_set import MAX_FREE, DualActiveSet
from boundarylab.core.solvers.svm.hard_margin import NoHardMargin, hulls_overlap, part_classes
from boundarylab.core.solvers.svm.primal_active_set import FAINT, PrimalActiveSet
from boundarylab.core.solvers.svm.problem import Problem
from boundarylab.core.solvers.svm.smoothing import smooth_start
from boundarylab.core.solvers.svm.warm_start import (
    Coefficients,
    DualState,
    carry_over,
    rounding,
    save_state,
)
from boundarylab.core.steps import Steps

MAX_WRITTEN_FEATURES = 150
FLAT = 1e-8  # Scores that vary by less than this over the training points make no boundary.
NARROWEST = 1e-5  # The dual solver's least hard margin, as a share of the longest φ(x).
LEVEL = 1e-9  # A slope this small, as a share of the lightest point's weight, is rounding.
PATIENCE = 8  # After so many steps, the dual solver's warm start was not so near after all.
MOST_DRIFT = 1000  # How many times a cold fit's rounding a warm one may inherit.


class Solution(NamedTuple):
    alpha: Floats
    weights: Floats | None  # w, if it can be written out
    b: float
    scores: Floats  # w·φ(x) + b at each training point
    norm_squared: float  # ‖w‖²
    dual_objective: float  # Σα − ½‖Σ αᵢyᵢφ(xᵢ)‖²: no w and b can have a lower objective
    flat: bool
    n_steps: int
    converged: bool
    dual_state: DualState | None = None


def solve_svm(
    kernel: Kernel, X: Floats, problem: Problem, previous: Solution | None = None
) -> Steps[Solution]:
    """Solve, starting from the solution of a similar problem where that helps."""
    if not _can_write_out(kernel, X):
        return _solve_dual(kernel, X, problem, previous.dual_state if previous else None)
    features = kernel.features(X)
    start = None
    if previous and previous.weights is not None and len(previous.weights) == features.shape[1]:
        start = previous.weights, previous.b
    # Under a faint penalty, w is free to use tiny differences between one power and the next.
    largest_safe = (FAINT * problem.costs.max()) ** -0.5
    if not isinstance(kernel, Linear) and np.abs(features).max() > largest_safe:
        return _solve_on_turned_axes(kernel, X, problem, start)
    return _solve_primal(features, problem, start)


def prove_overlap(kernel: Kernel, X: Floats, y: Floats) -> Steps[bool]:
    """Whether it is certain that no hard margin exists, however narrow."""
    if _can_write_out(kernel, X) and (yield from hulls_overlap(kernel, X, y)):
        return True
    # No kernel parts a point from itself, though the RBF kernel parts any other two.
    return not set(map(tuple, X[y < 0].tolist())).isdisjoint(map(tuple, X[y > 0].tolist()))


def _can_write_out(kernel: Kernel, X: Floats) -> TypeGuard[Polynomial]:
    return (
        isinstance(kernel, Polynomial) and kernel.count_features(X.shape[1]) <= MAX_WRITTEN_FEATURES
    )


def _solve_on_turned_axes(
    kernel: Polynomial, X: Floats, problem: Problem, start: tuple[Floats, float] | None
) -> Steps[Solution]:
    """The primal solver, on axes along which the features vary independently."""
    features = kernel.features(X)
    axes = independent_axes(features)
    start = (start[0] @ axes, start[1]) if start else None
    solution = yield from _solve_primal(features @ axes, problem, start)

    # An axis that rounding erased may have been needed, and no later check could see that.
    largest_effect = solution.alpha.sum() * (ROUNDING * np.abs(features).max()) ** 2
    erased = largest_effect > MARGIN_TOLERANCE and (
        axes.shape[1] < independent_axes(tame_features(kernel, X)).shape[1]
    )
    weights = axes @ cast(Floats, solution.weights)
    return solution._replace(weights=weights, converged=solution.converged and not erased)


def _solve_primal(
    features: Floats, problem: Problem, start: tuple[Floats, float] | None
) -> Steps[Solution]:
    """Find w and b among written-out features, from the w and b of `start`."""
    design, y = Design(features), problem.y
    yield 0.0
    theta = design.to_theta(*start) if start else None
    if math.isinf(problem.C):
        # A hard margin has Σα = ‖w‖², so no α reaches the ‖w‖² of any w that parts the classes.
        # With that as its C, the soft margin *is* the hard one.
        theta = yield from part_classes(design, y)
        problem = replace(problem, C=float((design.to_weights(theta)[0] ** 2).sum()))

    solver = PrimalActiveSet(design, problem, theta)
    converged = yield from solver.solve()
    w, alpha = solver.theta[:-1] / design.scale, problem.costs * solver.shares()
    centred = features - design.centre
    scores, dual_w = centred @ w, (alpha * y) @ centred
    total = float(alpha.sum())
    flat = _is_flat(scores, total * (design.scale**2 @ design.varies))
    if flat:
        w, scores = np.zeros_like(w), np.zeros_like(scores)
    b = best_intercept(scores, y, problem.row_weights)
    return Solution(
        alpha=alpha,
        weights=w,
        b=b - float(w @ design.centre),
        scores=scores + b,
        norm_squared=float(w @ w),
        dual_objective=total - float(dual_w @ dual_w) / 2,
        flat=flat,
        n_steps=solver.n_steps,
        converged=converged,
    )


def _solve_dual(
    kernel: Kernel, X: Floats, problem: Problem, previous: DualState | None
) -> Steps[Solution]:
    """Find β = αy through the kernel alone, from what a previous fit left."""
    linear = isinstance(kernel, Linear)  # Only then can the points be centred, to save digits.
    centre = X.mean(axis=0) if linear else np.zeros(X.shape[1])
    cache = KernelCache(kernel, X - centre if linear else X)
    y, bounded, ceiling = problem.y, problem, math.inf
    if math.isinf(problem.C):
        # A hard margin of width m has the objective 2 / m², and no α is above that. So the
        # narrowest margin that can be computed gives both a C, and an objective to give up at.
        ceiling = 2 / (NARROWEST**2 * (cache.largest or 1.0))
        bounded = replace(problem, C=ceiling)
    start = (yield from carry_over(previous, cache, bounded)) if previous else None

    solver = DualActiveSet(cache, bounded, (start.beta, start.scores) if start else None)
    converged = start is not None and (yield from solver.solve(ceiling, PATIENCE))
    if not converged:
        yield from _take_short_cut(solver, bounded)
        converged = yield from solver.solve(ceiling)
    beta, scores, dual_objective = solver.settled_beta(), y - solver.residuals, solver.objective()
    alpha, own_drift = np.abs(beta), rounding(cache, beta)
    drift = max(own_drift, start.drift) if start else own_drift
    if drift > MOST_DRIFT * own_drift:  # The scores still hold the rounding of a far larger β.
        return (yield from _solve_dual(kernel, X, problem, None))
    if dual_objective >= ceiling:
        raise NoHardMargin(2 * alpha / alpha.sum())
    state = save_state(cache, bounded, Coefficients(beta, scores, drift))
    flat = _is_flat(scores, alpha.sum() * cache.largest)
    if flat:
        beta, scores = np.zeros_like(beta), np.zeros_like(scores)
    b = best_intercept(scores, y, problem.row_weights)
    w = beta @ cache.X if linear else None
    return Solution(
        alpha=alpha,
        weights=w,
        b=b if w is None else b - float(w @ centre),
        scores=scores + b,
        norm_squared=max(0.0, float(beta @ scores)),
        dual_objective=dual_objective,
        flat=flat,
        n_steps=min(solver.n_steps, solver.max_steps),
        converged=converged,
        dual_state=state,
    )


def _take_short_cut(solver: DualActiveSet, problem: Problem) -> Steps[None]:
    """Bring the dual solver near its optimum, if there is a quicker way than its own steps."""
    X, steps_left = solver.cache.X, solver.max_steps - solver.n_steps
    if steps_left <= 0:
        return
    if isinstance(solver.cache.kernel, Linear) and X.shape[1] <= min(MAX_FREE, len(X) // 2):
        objective = problem.objective(Design(X))
        if objective.penalty[:-1].min() >= FAINT:
            _, shares, n_steps = yield from smooth_start(objective, steps_left)
            solver.n_steps += n_steps
            yield from solver.move_near(problem.y * problem.costs * shares)
    elif len(X) <= leaps.MAX_ROWS:
        yield from leaps.leap(solver)


def _is_flat(scores: Floats, largest_possible: float) -> bool:
    """Whether w = 0. A tiny C gives tiny scores too, but those are not terms that cancelled."""
    return bool(scores.max() - scores.min() <= FLAT * min(1.0, largest_possible))


def best_intercept(scores: Floats, y: Floats, row_weights: Floats) -> float:
    """The b that leaves the least weighted slack, or the middle of the interval of those that do.

    Point i is on the margin when b = yᵢ − scoreᵢ. The total slack's slope in b starts at minus the
    positives' weight, and rises by a point's weight at each of those places.
    """
    # Shrinking y along with tiny scores keeps the order, and keeps them from being rounded away.
    places = y * min(1.0, float(scores.max() - scores.min()) or 1.0) - scores
    lightest = row_weights.min()
    if lightest == row_weights.max():  # Counting finds the level stretch, with no need to sort.
        count = np.count_nonzero(y > 0)
        low, high = places.argpartition((count - 1, count))[count - 1 : count + 1]
    else:
        order = places.argsort()
        positive, weights = y[order] > 0, row_weights[order]
        # Weights are one to a class, and counting its points keeps rounding from adding up.
        slopes = (~positive).cumsum() * weights[~positive][0]
        slopes -= (positive.sum() - positive.cumsum()) * weights[positive][0]
        low, high = order[slopes.searchsorted([-LEVEL * lightest, LEVEL * lightest])]
    return float((y[low] + y[high]) - (scores[low] + scores[high])) / 2
