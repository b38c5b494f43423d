"""Logistic and softmax regression.

    minimise  ½‖W‖² / C − Σᵢ sᵢ log pᵢ(yᵢ)   where   pᵢ = softmax(W xᵢ + b)

and sᵢ is the weight of the row's class.

The objective is smooth and convex, so Newton's method, with its step halved until the objective
falls, needs only a handful of steps (Hastie, Tibshirani and Friedman, The Elements of Statistical
Learning, section 4.4.1).

With C = ∞ there is no optimum if some change of W helps a point and harms none: the classes are
*separable*, even if only one class is, or some points lie on the border (Albert and Anderson
1984, "On the existence of maximum likelihood estimates in logistic regression models"). Newton's
step tells the cases apart. Near an optimum it shrinks to nothing. On separable data it always
moves some difference of logits by at least 1, however little there is left to gain.
"""

import math
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.distances import product
from boundarylab.core.solvers.design import Design
from boundarylab.core.solvers.implicit_hessian import ImplicitHessian
from boundarylab.core.steps import Steps

MAX_STEPS, MAX_HALVINGS = 200, 40
TOLERANCE = 1e-13  # A step's gain is negligible below this share of the objective,
NEGLIGIBLE_GAIN = 1e-8  # or below this with C = ∞, where the objective may tend to zero.
SUFFICIENT_FALL = 1e-4  # The share of its gain that a step must deliver (Armijo's rule).
RIDGE = 1e-14  # Keeps a feature that repeats another from making the Hessian singular.
NEVER_ZERO = 1e-150  # Added to a divisor

# The Hessian of many classes and features takes far longer to write out than to multiply by.
MANY_CLASSES, MANY_WEIGHTS = 4, 150

# A step that moves a logit far, for a small gain, may be on a road that falls for ever.
LONG_MOVE, SMALL_GAIN = 0.5, 1e-3
LOOK_AHEAD = 60  # How many such steps ahead to look.
IDLE_STEPS = 3  # More of them than this in a row, all for nothing, also show separable data.


class LogisticSolution(NamedTuple):
    theta: Floats
    objective: float
    n_steps: int
    converged: bool = False
    separable: bool = False


def solve_logistic(
    problem: "LogisticProblem",
    start: Floats | None = None,
    max_steps: int | None = None,
    is_near_enough: Callable[[Floats], bool] | None = None,
) -> Steps[LogisticSolution]:
    """Find θ, from `start` if that is better than zero. The logits are `logit_basis(K) @ θ @ x`.

    `is_near_enough` may accept a θ short of the optimum, as `tol` does.
    """
    here = yield from problem.evaluate(np.zeros((len(problem.basis) - 1, len(problem.columns))))
    if start is not None:
        warm = yield from problem.evaluate(start)
        here = warm if warm.objective < here.objective else here

    idle_steps = 0  # steps in a row that went a long way and gained nothing
    for n_steps in range(1, (max_steps or MAX_STEPS) + 1):
        problem.progress = n_steps / (n_steps + 4)
        step, gain = yield from problem.newton(here)
        negligible = problem.is_negligible(gain, here)
        near_enough = is_near_enough is not None and is_near_enough(here.theta)

        if (near_enough or gain < problem.small_gain) and problem.may_fall_for_ever(here, step):
            # A far outlier looks the same until its probability is all but 1, so look past that.
            far = yield from problem.evaluate(here.theta + LOOK_AHEAD * step)
            idle_steps = idle_steps + 1 if negligible else 0
            if far.objective > here.objective:
                separable = idle_steps > IDLE_STEPS
            else:
                _, gain_from_there = yield from problem.newton(far)
                separable = problem.is_negligible(gain_from_there, far)
            if separable:
                return LogisticSolution(here.theta, here.objective, n_steps, separable=True)
            if idle_steps > IDLE_STEPS:
                here = far
                continue
        elif negligible:
            theta, objective = here.theta + step, here.objective - gain / 2
            return LogisticSolution(theta, objective, n_steps, converged=True)
        elif near_enough:
            return LogisticSolution(here.theta, here.objective, n_steps, converged=True)

        for length in (0.5**halvings for halvings in range(MAX_HALVINGS)):
            there = yield from problem.evaluate(here.theta + length * step)
            if negligible or there.objective <= here.objective - SUFFICIENT_FALL * length * gain:
                here = there
                break
        else:  # No step, however short, goes downhill.
            break
    return LogisticSolution(here.theta, here.objective, n_steps)


def logit_basis(n_classes: int) -> Floats:
    """(K, K − 1): adding one number to every logit changes nothing, so K − 1 rows of θ suffice.

    Two classes have the logits ∓z/2, for p = sigmoid(z). For more, the columns are orthonormal
    and sum to zero, so that ‖θ‖ = ‖W‖ and no class is special.
    """
    if n_classes == 2:
        return np.array([[-0.5], [0.5]])
    sizes = np.arange(1, n_classes)
    contrasts = np.triu(np.ones((n_classes, n_classes - 1))) - np.eye(n_classes)[:, 1:] * sizes
    basis: Floats = contrasts / np.sqrt(sizes * (sizes + 1))
    return basis


def prediction_errors(p: Floats, is_true: Mask) -> Floats:
    """p − y: (classes, rows). The true class's is minus the sum of the rest, to keep its digits."""
    return np.where(is_true, -np.where(is_true, 0, p).sum(axis=0), p)


class _Point(NamedTuple):
    theta: Floats
    objective: float
    probabilities: Floats  # (classes, rows)


class LogisticProblem:
    """The objective and its derivatives, summed over a batch of rows at a time."""

    def __init__(self, design: Design, codes: Indices, row_weights: Floats, C: float) -> None:
        n_classes = int(codes.max()) + 1
        self.row_weights, self.C = row_weights, C
        self.columns, self.penalty = design.rows.T, design.penalty(C)
        self.is_true = codes == np.arange(n_classes)[:, None]
        self.basis = logit_basis(n_classes)
        self.first, self.second = np.array(list(combinations(range(n_classes), 2))).T
        self.progress = 0.0
        self.lightest = float(row_weights.min())  # Gains are measured in such a row's loss.
        self.small_gain = SMALL_GAIN * self.lightest

    def evaluate(self, theta: Floats) -> Steps[_Point]:
        objective = float((self.penalty * theta * theta).sum() / 2)
        probabilities = np.empty(self.is_true.shape)
        for some in batches(self.columns.shape[1], len(self.basis) + theta.size):
            logits = product(self.basis @ theta, self.columns[:, some])
            is_true = self.is_true[:, some]
            logits -= logits.max(axis=0)
            odds = np.exp(logits)  # against the leading class
            probabilities[:, some] = odds / odds.sum(axis=0)
            own = np.where(is_true, logits, 0).sum(axis=0)
            # This is log Σ odds − own, in which log1p keeps tiny odds from being rounded away.
            losses = np.log1p(np.where(is_true, 0, odds).sum(axis=0) + np.expm1(own)) - own
            objective += float(losses @ self.row_weights[some])
            yield self.progress
        return _Point(theta, objective, probabilities)

    def newton(self, at: _Point) -> Steps[tuple[Floats, float]]:
        """The step that solves H·step = −g, and its gain −g·step: twice the fall it promises."""
        is_large = len(self.basis) >= MANY_CLASSES and at.theta.size >= MANY_WEIGHTS
        if is_large and math.isfinite(self.C) and (found := (yield from self._quick_newton(at))):
            return found
        gradient, hessian = yield from self.derivatives(at)
        # Scale each feature's curvature to 1, so that one ridge suits them all.
        by_feature = hessian.diagonal().reshape(gradient.shape).sum(axis=0)
        scale = np.concatenate([np.sqrt(by_feature) + NEVER_ZERO] * len(gradient))
        system = hessian / scale / scale[:, None]
        system.flat[:: len(scale) + 1] += RIDGE
        step = np.linalg.solve(system, -gradient.ravel() / scale) / scale
        return step.reshape(gradient.shape), float(-gradient.ravel() @ step)

    def derivatives(self, at: _Point) -> Steps[tuple[Floats, Floats]]:
        """The gradient Σ s (p − y) xᵀ, and the Hessian Σ s (diag p − ppᵀ) ⊗ xxᵀ.

        diag p − ppᵀ is the sum, over pairs of classes, of pₖpₗ(eₖ − eₗ)(eₖ − eₗ)ᵀ. Written so,
        nothing cancels as a probability nears 1.
        """
        size, n = self.columns.shape
        gradient = self.penalty * at.theta
        by_pair = np.zeros((len(self.first), size, size))
        for some in batches(n, by_pair.size // 8):
            x, p, is_true = self.columns[:, some], at.probabilities[:, some], self.is_true[:, some]
            weighted_p = p * self.row_weights[some]
            gradient += self.basis.T @ (prediction_errors(weighted_p, is_true) @ x.T)
            by_pair += product((weighted_p[self.first] * p[self.second])[:, None] * x, x.T)
            yield self.progress
        if len(by_pair) == 1:  # With two classes, θ is the difference of the logits.
            return gradient, by_pair[0] + np.diag(self.penalty)

        # The Hessian in the K logits, one block for each two classes, and then in θ's K − 1 rows.
        blocks, each = np.zeros((len(self.basis),) * 2 + (size, size)), np.arange(len(self.basis))
        blocks[self.first, self.second] = blocks[self.second, self.first] = -by_pair
        blocks[each, each] = -blocks.sum(axis=1)
        hessian = (self.basis.T @ blocks.transpose(2, 3, 0, 1) @ self.basis).transpose(2, 0, 3, 1)
        hessian = hessian.reshape(gradient.size, -1)
        hessian.flat[:: gradient.size + 1] += np.concatenate([self.penalty] * len(gradient))
        return gradient, hessian

    def is_negligible(self, gain: float, at: _Point) -> bool:
        if math.isinf(self.C):
            return gain <= NEGLIGIBLE_GAIN * self.lightest
        return gain <= TOLERANCE * at.objective

    def may_fall_for_ever(self, at: _Point, step: Floats) -> bool:
        return math.isinf(self.C) and self._largest_move(at, step) > LONG_MOVE

    def _quick_newton(self, at: _Point) -> Steps[tuple[Floats, float] | None]:
        """`newton`, without writing the Hessian out. None if that proves no quicker."""
        x, p, s = self.columns, at.probabilities, self.row_weights
        errors = self.basis.T @ prediction_errors(p * s, self.is_true)
        gradient = self.penalty * at.theta + product(errors, x.T)
        hessian = ImplicitHessian(x, p, s, self.basis, self.penalty, self.progress)
        step = yield from hessian.solve(-gradient, at.objective)
        return None if step is None else (step, -float(np.vdot(gradient, step)))

    def _largest_move(self, at: _Point, step: Floats) -> float:
        """The most that the step changes the difference between two logits of one row.

        A class of probability exactly 0 is left out. It had no say in the step, and at a far
        outlier its logit moves a long way for a mere rounding error.
        """
        moves, counts = self.basis @ step @ self.columns, at.probabilities > 0
        highest = np.where(counts, moves, -np.inf).max(axis=0)
        lowest = np.where(counts, moves, np.inf).min(axis=0)
        return float((highest - lowest).max())
