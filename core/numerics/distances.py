"""Quick matrix products, and squared distances that keep their digits however far from zero."""

import sys

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.numerics.batches import batches

HAS_BLAS = sys.platform != "emscripten"
LONG = 16  # einsum gains only if its inner loop is at least this long.
MANY_FEATURES = 6  # From here on, a matrix product is quicker than a pass for each feature.
SAMPLE = 16
MOST_CANCELLED = 16  # A difference may be this many times smaller than its terms: one digit lost.


def product(A: Floats, B: Floats) -> Floats:
    """A @ B, for a table B. In a browser NumPy has no BLAS, and einsum takes about half as long."""
    inner_loop = len(B) if B.flags.f_contiguous else B.shape[1]
    if HAS_BLAS or inner_loop < LONG:
        return A @ B
    result: Floats = np.einsum("...k,kj->...j", A, B)
    return result


class Distances:
    """‖a − b‖² from any points a to these points b."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self.is_wide = points.shape[1] >= MANY_FEATURES and len(points) > 0
        if self.is_wide:
            # The median of a few points is quick to find, and no far outlier can drag it away.
            sample = np.sort(points[:: len(points) // SAMPLE + 1], axis=0)
            self._centre = sample[len(sample) // 2]
            centred = points - self._centre
            self._norms = np.vecdot(centred, centred)
            self._columns = np.multiply(centred.T, -2, order="C")

    def squared(self, A: Floats) -> Floats:
        """(len(A), len(points)), each within `relative_error` of its true value."""
        if not self.is_wide:
            return self._by_subtraction(A)
        # ‖a‖² + ‖b‖² − 2a·b cancels where a and b are far nearer to each other than to the centre.
        centred = A - self._centre
        terms = np.vecdot(centred, centred)[:, None] + self._norms
        squared = product(centred, self._columns)
        squared += terms
        terms /= MOST_CANCELLED
        cancelled = (squared < terms).ravel().nonzero()[0]
        for some in batches(len(cancelled), A.shape[1]):
            rows, columns = np.divmod(cancelled[some], len(self.points))
            gaps = A[rows] - self.points[columns]
            squared[rows, columns] = np.vecdot(gaps, gaps)
        return squared

    @property
    def relative_error(self) -> float:
        """A bound: a sum of n products is out by at most n roundings of its terms' size."""
        return 2 * MOST_CANCELLED * (int(self.points.shape[1]) + 4) * sys.float_info.epsilon

    def _by_subtraction(self, A: Floats) -> Floats:
        squared = np.square(A[:, :1] - self.points[:, 0])
        for feature in range(1, A.shape[1]):
            gaps = A[:, feature, None] - self.points[:, feature]
            squared += np.square(gaps, out=gaps)
        return squared
