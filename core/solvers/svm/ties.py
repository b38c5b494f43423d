"""Where several α are optimal: the rule that picks one, and a test for when it cannot.

Points off the margin have α = 0 or α = Cᵢ. Those on it share the rest of w = Σ αᵢyᵢφ(xᵢ), and can
do so in only one way if their vectors (φ(xᵢ), 1) are linearly independent.
"""

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.numerics.kernels import Kernel

NEGLIGIBLE = 1e-9  # An α this near a bound, as a share of the total, may be there but for rounding.
INDEPENDENT = 1e-9  # The least eigenvalue of independent points' K, as a share of the largest.
VISIBLE = 1e-8  # A solver is sure to notice a change in the margins of this size.
MAX_TESTED = 200  # With more points on the margin than this, testing them would not be cheap.


def equal_rows(X: Floats, y: Floats) -> list[list[int]]:
    """The rows' positions, in groups that have one point and one label."""
    groups: dict[tuple[float, ...], list[int]] = {}
    for position, row in enumerate(np.column_stack([X, y]).tolist()):
        groups.setdefault(tuple(row), []).append(position)
    return list(groups.values())


def fill_in_order(alpha: Floats, C: float) -> Floats:
    """Share out the α of equal rows again: C to each in turn, until it runs out."""
    total = float(alpha.sum())
    left = total - min(C, total) * np.arange(len(alpha))
    return np.select([left >= C * (1 - NEGLIGIBLE), left > total * NEGLIGIBLE], [C, left], 0.0)


def is_only_answer(kernel: Kernel, X: Floats, y: Floats, alpha: Floats, costs: Floats) -> bool:
    """Whether these points, which are those on the margin, can have no other α. False in doubt."""
    if not 0 < len(X) <= MAX_TESTED:
        return len(X) == 0
    groups = equal_rows(X, y)
    means = np.array([alpha[group].mean() for group in groups])
    firsts = [group[0] for group in groups]
    points = X[firsts]
    gram = kernel(points, points)
    eigenvalues = np.linalg.eigvalsh(gram + np.abs(gram).max())
    # Moving an α to its bound, which changes the support vectors, must move the margins too.
    room = min(means.min(), (costs[firsts] - means).min())
    least, largest = eigenvalues[0], eigenvalues[-1]
    return bool(least > INDEPENDENT * largest and least * room > VISIBLE)
