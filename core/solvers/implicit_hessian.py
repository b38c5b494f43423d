"""Newton's step for softmax regression, from products with a Hessian that is never written out.

The method is conjugate gradients, with a preconditioner: see Nocedal and Wright, Numerical
Optimization, algorithm 5.3 and section 7.1.
"""

from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.distances import product
from boundarylab.core.steps import Steps

# The share of the gradient that a step may leave: far from the optimum, and close to it.
LOOSEST, TIGHTEST = 0.1, 1e-3
RIDGE = 1e-12  # Keeps the rough Hessian invertible where one feature repeats another.


class ImplicitHessian(NamedTuple):
    """Σ s (diag p − ppᵀ) ⊗ xxᵀ, plus the penalty, in the terms of logistic.py."""

    x: Floats  # (features, rows)
    p: Floats  # (classes, rows)
    s: Floats
    basis: Floats
    penalty: Floats
    progress: float  # of the whole fit, to report at each pause

    def times(self, v: Floats) -> Steps[Floats]:
        total, by_class = self.penalty * v, self.basis @ v
        for some in batches(len(self.s), v.size // 8):
            x, p = self.x[:, some], self.p[:, some]
            moves = product(by_class, x)  # of the logits
            changes = p * (moves - (p * moves).sum(axis=0))  # of the probabilities
            total += self.basis.T @ product(changes * self.s[some], x.T)
            yield self.progress
        return total

    def solve(self, b: Floats, objective: float) -> Steps[Floats | None]:
        """A step for which H·step is near b: the nearer, the less there is left to gain."""
        rough_inverse = yield from self._rough_inverse()
        step, residual, direction = np.zeros_like(b), b, b @ rough_inverse
        left = first = float(np.vdot(residual, direction))
        tolerance = min(LOOSEST, max(abs(first / objective) ** 0.25, TIGHTEST))
        for _ in range(b.size // 2):  # By then, writing H out would have been as quick.
            if 0 <= left <= tolerance**2 * first:
                return step
            effect = yield from self.times(direction)
            if (curvature := float(np.vdot(direction, effect))) <= 0 or left < 0:  # by rounding
                break
            length = left / curvature
            step, residual = step + length * direction, residual - length * effect
            downhill = residual @ rough_inverse
            before, left = left, float(np.vdot(residual, downhill))
            direction = downhill + left / before * direction
        return None

    def _rough_inverse(self) -> Steps[Floats]:
        """Of one row of θ's Hessian, were every class to have the average curvature."""
        curvature = self.s * (self.p * (1 - self.p)).sum(axis=0) / self.basis.shape[1]
        rough = np.diag(self.penalty)
        for some in batches(len(self.s), rough.size // 8):
            rough += product(curvature[some] * self.x[:, some], self.x[:, some].T)
            yield self.progress
        sizes = np.sqrt(np.where(rough.diagonal() > 0, rough.diagonal(), 1))
        scale = np.outer(sizes, sizes)
        inverse: Floats = np.linalg.inv(rough / scale + RIDGE * np.eye(len(sizes))) / scale
        return inverse
