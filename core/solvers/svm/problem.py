"""What an SVM solver is asked."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.solvers.design import Design
from boundarylab.core.solvers.stopping import Stopping

BALANCED = 1e-15  # A Σβ this small, as a share of Σ|β|, is only rounding.


@dataclass(frozen=True, eq=False)
class Problem:
    y: Floats  # ±1
    C: float
    row_weights: Floats  # All 1 unless classes are weighted, and always for a hard margin.
    stopping: Stopping

    @cached_property
    def costs(self) -> Floats:
        """Cᵢ: the cost of each row's slack, which is also the bound on its α."""
        return self.C * self.row_weights

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The least and the most that each βᵢ = yᵢαᵢ may be."""
        far = self.y * self.costs
        return np.minimum(far, 0.0), np.maximum(far, 0.0)

    def objective(self, design: Design) -> "Objective":
        C = float(self.costs.max())
        goals = self.costs / C
        return Objective(design.rows * (self.y * goals)[:, None], goals, design.penalty(C))


class Objective(NamedTuple):
    """The objective / C, at a θ of the design: ½ Σ penalty·θ² + Σ max(0, goal − row·θ).

    C is the largest Cᵢ. A point's goal is Cᵢ / C, and its row is multiplied by the same, so its
    kink stays on the margin and only becomes less steep.
    """

    rows: Floats
    goals: Floats
    penalty: Floats


def balance(beta: Floats) -> None:
    """Make Σβ zero again, by shrinking the smallest coefficients on the heavier side."""
    excess = float(beta.sum())
    if abs(excess) <= BALANCED * np.abs(beta).sum():
        return
    heavy = (beta * excess > 0).nonzero()[0]
    heavy = heavy[np.abs(beta[heavy]).argsort()]
    sizes = np.abs(beta[heavy])
    beta[heavy] = np.sign(excess) * np.clip(sizes.cumsum() - abs(excess), 0, sizes)
