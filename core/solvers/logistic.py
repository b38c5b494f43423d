"""Logistic and softmax regression.

    minimise  ½‖W‖² / C − Σᵢ log pᵢ(yᵢ)   where   pᵢ = softmax(W xᵢ + b)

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
from itertools import combinations
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.batches import batches
from boundarylab.core.solvers.design import Design
from boundarylab.core.steps import Steps

MAX_STEPS = 200
MAX_HALVINGS = 40
SMALL_GAIN, NEGLIGIBLE_GAIN = 1e-3, 1e-8
LOOK_AHEAD = 60  # steps
IDLE_STEPS = 3  # More long steps than this in a row, all for nothing, also show separable data.


class LogisticSolution(NamedTuple):
    theta: Floats
    objective: float
    n_steps: int
    converged: bool
    separable: bool


def solve_logistic(
    design: Design, codes: Indices, n_classes: int, C: float, start: Floats | None = None
) -> Steps[LogisticSolution]:
    """Find θ, from `start` if that is better than zero. The logits are `logit_basis(K) @ θ @ x`."""
    problem = _Problem(design, codes, n_classes, C)
    here = yield from problem.evaluate(np.zeros((n_classes - 1, design.rows.shape[1])))
    if start is not None:
        warm = yield from problem.evaluate(start)
        here = warm if warm.objective < here.objective else here

    idle_steps = 0
    for n_steps in range(1, MAX_STEPS + 1):
        problem.progress = n_steps / (n_steps + 4)
        step, gain = yield from problem.newton(here)
        negligible = gain <= (NEGLIGIBLE_GAIN if math.isinf(C) else 1e-13 * here.objective)

        if math.isinf(C) and gain < SMALL_GAIN and problem.largest_move(step) > 0.5:
            # A long step for little gain. Is this a road that falls for ever, or does a far
            # outlier only make it look so, until its probability has all but reached 1?
            far = yield from problem.evaluate(here.theta + LOOK_AHEAD * step)
            falls = far.objective <= here.objective
            more_to_gain = falls and (yield from problem.newton(far))[1] > NEGLIGIBLE_GAIN
            idle_steps = idle_steps + 1 if negligible else 0
            if not more_to_gain and (falls or idle_steps > IDLE_STEPS):
                return LogisticSolution(here.theta, here.objective, n_steps, False, separable=True)
            if idle_steps > IDLE_STEPS:
                here = far
                continue
        elif negligible:
            theta, objective = here.theta + step, here.objective - gain / 2
            return LogisticSolution(theta, objective, n_steps, converged=True, separable=False)

        for halvings in range(MAX_HALVINGS):
            there = yield from problem.evaluate(here.theta + step / 2**halvings)
            if negligible or there.objective <= here.objective - 1e-4 * gain / 2**halvings:
                here = there
                break
        else:
            break
    return LogisticSolution(here.theta, here.objective, n_steps, converged=False, separable=False)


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


class _Point(NamedTuple):
    theta: Floats
    objective: float
    probabilities: Floats  # (classes, rows)


class _Problem:
    """The objective and its derivatives, summed over a batch of rows at a time."""

    def __init__(self, design: Design, codes: Indices, n_classes: int, C: float) -> None:
        self.columns, self.penalty = design.rows.T, design.penalty(C)
        self.is_true = codes == np.arange(n_classes)[:, None]
        self.basis = logit_basis(n_classes)
        self.first, self.second = np.array(list(combinations(range(n_classes), 2))).T
        self.progress = 0.0

    def evaluate(self, theta: Floats) -> Steps[_Point]:
        objective = float((self.penalty * theta * theta).sum() / 2)
        probabilities = np.empty(self.is_true.shape)
        for some in batches(self.columns.shape[1], len(self.basis) + theta.size):
            logits = self.basis @ theta @ self.columns[:, some]
            logits -= logits.max(axis=0)
            weights = np.exp(logits)
            probabilities[:, some] = weights / weights.sum(axis=0)
            # log Σ exp is log(1 + the rest), and log1p keeps a tiny rest from being rounded away.
            leads = logits == 0
            rest = (weights * ~leads).sum(axis=0) + (leads.sum(axis=0) - 1)
            objective += float(np.log1p(rest).sum() - (logits * self.is_true[:, some]).sum())
            yield self.progress
        return _Point(theta, objective, probabilities)

    def newton(self, at: _Point) -> Steps[tuple[Floats, float]]:
        """The step that solves H·step = −g, and its gain −g·step: twice the fall it promises."""
        gradient, hessian = yield from self.derivatives(at)
        by_feature = hessian.diagonal().reshape(gradient.shape).sum(axis=0)
        scale = np.tile(np.sqrt(by_feature) + 1e-150, len(gradient))
        # The ridge keeps a feature that repeats another from making H singular.
        system = hessian / scale / scale[:, None] + 1e-14 * np.eye(len(scale))
        step = np.linalg.solve(system, -gradient.ravel() / scale) / scale
        return step.reshape(gradient.shape), float(-gradient.ravel() @ step)

    def derivatives(self, at: _Point) -> Steps[tuple[Floats, Floats]]:
        """The gradient Σ (p − y) xᵀ, and the Hessian Σ (diag p − ppᵀ) ⊗ xxᵀ.

        diag p − ppᵀ is the sum, over pairs of classes, of pₖpₗ(eₖ − eₗ)(eₖ − eₗ)ᵀ. Written so,
        nothing cancels as a probability nears 1.
        """
        size, n = self.columns.shape
        gradient = self.penalty * at.theta
        by_pair = np.zeros((len(self.first), size, size))
        for some in batches(n, by_pair.size // 8):
            x, p, is_true = self.columns[:, some], at.probabilities[:, some], self.is_true[:, some]
            wrong = p * ~is_true
            gradient += self.basis.T @ ((wrong - is_true * wrong.sum(axis=0)) @ x.T)
            by_pair += ((p[self.first] * p[self.second])[:, None] * x) @ x.T
            yield self.progress

        blocks = np.zeros((len(self.basis), len(self.basis), size, size))
        blocks[self.first, self.second] = blocks[self.second, self.first] = -by_pair
        blocks[np.diag_indices(len(blocks))] = -blocks.sum(axis=1)
        hessian = (self.basis.T @ blocks.transpose(2, 3, 0, 1) @ self.basis).transpose(2, 0, 3, 1)
        penalties = np.diag(np.tile(self.penalty, len(gradient)))
        return gradient, hessian.reshape(penalties.shape) + penalties

    def largest_move(self, step: Floats) -> float:
        """The most that the step changes the difference between two logits of one row."""
        moves = self.basis @ step @ self.columns
        return float((moves.max(axis=0) - moves.min(axis=0)).max())
