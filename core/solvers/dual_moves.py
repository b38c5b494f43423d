"""The two ways to improve the coefficients β of the SVM's dual problem.

SMO moves the best pair of them (Fan, Chen and Lin 2005, "Working set selection using second order
information for training support vector machines"). An active-set step moves many at once, by
Newton's method (Scheinberg 2006, "An efficient implementation of an active set method for SVMs").
"""

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.solvers.kernel_rows import KernelRows
from boundarylab.core.steps import Steps


class Dual:
    """A feasible β with its residuals, and the two ways to improve it."""

    def __init__(
        self, kernel: KernelRows, y: Floats, C: float, start: tuple[Floats, Floats] | None
    ) -> None:
        self.kernel = kernel
        self.lower, self.upper = np.minimum(C * y, 0), np.maximum(C * y, 0)
        self.beta = np.zeros(len(y)) if start is None else start[0].copy()
        self.residuals = y.copy() if start is None else y - start[1]
        self.least_curvature = 1e-13 * (kernel.largest or 1.0)
        self.n_steps = 0

    @property
    def progress(self) -> float:
        return self.n_steps / (self.n_steps + len(self.beta))

    def settled_beta(self) -> Floats:
        """β, with coefficients that only rounding keeps from a bound put on it."""
        hair = 1e-13 * np.abs(self.beta).max()
        beta = np.where(self.beta - self.lower < hair, self.lower, self.beta)
        return np.where(self.upper - beta < hair, self.upper, beta)

    def free(self) -> Indices:
        """The coefficients that are strictly between their bounds."""
        return ((self.lower < self.beta) & (self.beta < self.upper)).nonzero()[0]

    def movable_residuals(self) -> tuple[Floats, Floats]:
        """The residuals of the coefficients that can rise, and of those that can fall."""
        return (
            np.where(self.beta < self.upper, self.residuals, -np.inf),
            np.where(self.beta > self.lower, self.residuals, np.inf),
        )

    def move_pair(self, rising: Floats, falling: Floats) -> None:
        """SMO: raise the most eager coefficient, and lower the partner that gains the most."""
        self.n_steps += 1
        i = int(rising.argmax())
        row = self.kernel.row(i)
        slopes = np.maximum(rising[i] - falling, 0)
        curvatures = np.maximum(row[i] + self.kernel.diagonal - 2 * row, self.least_curvature)
        j = int((slopes * slopes / curvatures).argmax())
        room_up, room_down = self.upper[i] - self.beta[i], self.beta[j] - self.lower[j]
        amount = min(slopes[j] / curvatures[j], room_up, room_down)
        self.beta[i] = self.upper[i] if amount == room_up else self.beta[i] + amount
        self.beta[j] = self.lower[j] if amount == room_down else self.beta[j] - amount
        self.residuals -= amount * (row - self.kernel.row(j))

    def move_together(self, chosen: Indices) -> Steps[bool]:
        """Active set: minimise over these coefficients, leaving behind each that meets a bound.

        Returns whether any moved.
        """
        rows = yield from self.kernel.rows(chosen, self.progress)
        before, residuals = self.beta[chosen], self.residuals[chosen]
        moving, gram = chosen, rows.take(chosen, axis=1)
        while len(moving) > 1:
            self.n_steps += 1 + len(moving) ** 2 // 2000  # About its cost in SMO steps.
            residuals -= residuals[0]
            direction = _newton(gram, residuals, self.least_curvature)
            effect = gram @ direction
            slope, curvature = residuals @ direction, effect @ direction
            if slope <= 0:
                break
            beta = self.beta[moving]
            bounds = np.where(direction > 0, self.upper[moving], self.lower[moving])
            reach = np.abs(bounds - beta) / (np.abs(direction) + 1e-200)
            length = min(reach.min(), slope / curvature if curvature > 0 else np.inf)
            going = reach > length
            self.beta[moving] = np.where(going, beta + length * direction, bounds)
            left = going.nonzero()[0]
            if len(left) == len(moving):
                break
            moving, residuals = moving[left], (residuals - length * effect)[left]
            gram = gram.take(left, axis=0).take(left, axis=1)
            yield self.progress

        changes = self.beta[chosen] - before
        self.residuals -= np.einsum("i,ij->j", changes, rows)  # Without BLAS, quicker than @.
        return bool(changes.any())


def _newton(gram: Floats, residuals: Floats, ridge: float) -> Floats:
    """The change, summing to zero, that makes all the residuals equal.

    Repeated points make the system singular. With the ridge, the step then runs far along the
    flat direction, until a bound stops it.
    """
    size = len(gram)
    system = np.empty((size + 1, size + 1))
    system[:size, :size] = gram
    system[size] = system[:, size] = 1
    system.ravel()[:: size + 2] += ridge
    system[size, size] = 0
    direction: Floats = np.linalg.solve(system, np.concatenate([residuals, [0.0]]))[:size]
    return direction - float(direction.sum()) / size
