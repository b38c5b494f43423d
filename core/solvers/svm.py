"""The two-class SVM, for labels y of ±1.

    minimise  ½‖w‖² + C Σ ξᵢ   subject to   yᵢ(w·φ(xᵢ) + b) ≥ 1 − ξᵢ  and  ξᵢ ≥ 0

(Cortes and Vapnik 1995, "Support-vector networks"). C = ∞ allows no slack ξ: a hard margin.
If the features φ are few enough to write out, the primal solver finds w. Otherwise the dual
solver finds the α of w = Σ αᵢyᵢφ(xᵢ), through the kernel alone.
"""

import math
from dataclasses import dataclass

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.kernels import Kernel, Linear, Polynomial
from boundarylab.core.solvers.design import Design
from boundarylab.core.solvers.hulls import nearest_points
from boundarylab.core.solvers.kernel_rows import KernelRows
from boundarylab.core.solvers.svm_dual import solve_dual
from boundarylab.core.solvers.svm_primal import solve_primal
from boundarylab.core.solvers.warm_start import DualState, carry_over, save_state
from boundarylab.core.steps import Steps

MAX_WRITTEN_FEATURES = 150
FLAT = 1e-8  # Scores that vary by less than this over the training points make no boundary.
NARROWEST = 1e-5  # The dual solver's least hard margin, as a share of the longest φ(x).


class HullsOverlap(Exception):
    """There is no hard margin. `point` lies in both classes' hulls, if the kernel is linear."""

    def __init__(self, point: Floats) -> None:
        self.point = point


@dataclass(frozen=True)
class Solution:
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


def has_few_features(kernel: Kernel, n_inputs: int) -> bool:
    """Whether the kernel's features are written out for the primal solver."""
    return (
        isinstance(kernel, Polynomial) and kernel.count_features(n_inputs) <= MAX_WRITTEN_FEATURES
    )


def solve_svm(
    kernel: Kernel, X: Floats, y: Floats, C: float, previous: Solution | None = None
) -> Steps[Solution]:
    """Solve, starting from the solution of a similar problem where that helps."""
    if isinstance(kernel, Polynomial) and has_few_features(kernel, X.shape[1]):
        return _with_features(kernel.features(X), y, C, previous)
    return _with_kernel(kernel, X, y, C, previous)


def _with_features(
    features: Floats, y: Floats, C: float, previous: Solution | None
) -> Steps[Solution]:
    design = Design(features)
    centred = design.rows[:, :-1] * design.scale
    yield 0.0
    start = None
    if previous and previous.weights is not None and len(previous.weights) == features.shape[1]:
        start = design.to_theta(previous.weights, previous.b)
    if math.isinf(C):
        # A hard margin has Σα = ‖w‖², so no α reaches the ‖w‖² of any w that parts the classes.
        # With that as its C, the soft margin *is* the hard one.
        start = yield from _part_classes(design, features, y)
        C = float((design.to_weights(start)[0] ** 2).sum())

    w, alpha, n_steps, converged = yield from solve_primal(design, y, C, start)
    scores, dual_w = centred @ w, (alpha * y) @ centred
    flat = _is_flat(scores, alpha.sum() * (design.scale**2 @ design.varies))
    if flat:
        w, scores = np.zeros_like(w), np.zeros_like(scores)
    b = best_intercept(scores, y)
    return Solution(
        alpha=alpha,
        weights=w,
        b=b - float(w @ design.centre),
        scores=scores + b,
        norm_squared=float(w @ w),
        dual_objective=float(alpha.sum() - dual_w @ dual_w / 2),
        flat=flat,
        n_steps=n_steps,
        converged=converged,
    )


def _part_classes(design: Design, features: Floats, y: Floats) -> Steps[Floats]:
    """Some θ that leaves no slack. Whether there is one does not depend on the features' units."""
    negatives, positives = design.rows[y < 0, :-1], design.rows[y > 0, :-1]
    nearest = yield from nearest_points(negatives, positives)
    if not nearest.separable:
        raise HullsOverlap(nearest.first_weights @ features[y < 0])
    low, high = (negatives @ nearest.direction).max(), (positives @ nearest.direction).min()
    theta: Floats = np.append(2 * nearest.direction, -(high + low)) / (high - low)
    return theta


def _with_kernel(
    kernel: Kernel, X: Floats, y: Floats, C: float, previous: Solution | None
) -> Steps[Solution]:
    linear = isinstance(kernel, Linear)
    centre = X.mean(axis=0) if linear else np.zeros(X.shape[1])
    points = X - centre
    matrix = KernelRows(kernel, points)
    enough = math.inf
    if math.isinf(C):
        # A hard margin of width m has the objective 2 / m², and no α is above that.
        C = enough = 2 / (NARROWEST**2 * (matrix.largest or 1.0))
    start = None
    if previous and previous.dual_state:
        start = yield from carry_over(previous.dual_state, matrix, y, C)

    beta, scores, n_steps, converged = yield from solve_dual(matrix, y, C, start, enough)
    alpha, norm_squared = np.abs(beta), max(0.0, float(beta @ scores))
    dual_objective = float(alpha.sum() - norm_squared / 2)
    if dual_objective >= enough:
        raise HullsOverlap(alpha @ X / alpha.sum())
    state = save_state(matrix, y, C, beta, scores)
    flat = _is_flat(scores, alpha.sum() * matrix.largest)
    if flat:
        beta, scores, norm_squared = np.zeros_like(beta), np.zeros_like(scores), 0.0
    b = best_intercept(scores, y)
    w = beta @ points if linear else None
    return Solution(
        alpha=alpha,
        weights=w,
        b=b if w is None else b - float(w @ centre),
        scores=scores + b,
        norm_squared=norm_squared,
        dual_objective=dual_objective,
        flat=flat,
        n_steps=n_steps,
        converged=converged,
        dual_state=state,
    )


def _is_flat(scores: Floats, largest_possible: float) -> bool:
    """Whether w = 0. A tiny C gives tiny scores too, but those are not terms that cancelled."""
    return bool(scores.max() - scores.min() <= FLAT * min(1.0, largest_possible))


def best_intercept(scores: Floats, y: Floats) -> float:
    """The b that leaves the least slack, or the middle of the interval of those that do.

    Point i is on the margin when b = yᵢ − scoreᵢ. The total slack's slope in b starts at minus the
    number of positives, and rises by one at each of those places.
    """
    count = int((y > 0).sum())
    # Shrinking y along with tiny scores keeps the order, and keeps them from being rounded away.
    places = y * min(1.0, float(scores.max() - scores.min()) or 1.0) - scores
    ends = places.argpartition((count - 1, count))[count - 1 : count + 1]
    return float(y[ends].sum() - scores[ends].sum()) / 2
