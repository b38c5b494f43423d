"""Changes of variables that make a linear model indifferent to its features' units."""

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.numerics.kernels import Polynomial
from boundarylab.core.validation import MAX_MAGNITUDE

ROUNDING = 1e-13  # A sum this small, as a share of its terms, has too few digits left to use.


class Design:
    """The features, centred and scaled to at most 1, beside a column of ones.

    The problem stays the same: `rows @ theta` is `X @ w + b`, and `penalty` measures w in the
    original units. Only the rounding errors change.
    """

    def __init__(self, X: Floats) -> None:
        # The centre is the median: one far outlier would drag the mean away from all the rest.
        ranks = [0, len(X) // 2, -1]
        low, centre, high = np.partition(X.T, ranks)[:, ranks].T
        reach = np.maximum(high - centre, centre - low)
        self.varies = reach > 1 / MAX_MAGNITUDE
        self.centre: Floats = centre
        self.scale: Floats = np.where(self.varies, reach, 1.0)
        self.rows = np.empty((len(X), X.shape[1] + 1), order="F")  # Long columns are the quicker.
        features = np.subtract(X, centre, out=self.rows[:, :-1])  # In place, since X may be large.
        features /= self.scale
        self.rows[:, -1] = 1

    def penalty(self, C: float) -> Floats:
        """The p for which Σ pⱼθⱼ² = ‖w‖² / C. It holds a constant feature's weight at zero."""
        return np.concatenate([np.where(self.varies, 1 / C / self.scale**2, 1.0), [0.0]])

    def to_theta(self, w: Floats, b: Floats | float) -> Floats:
        """Convert one model, or one for each row of `w`."""
        offset = np.asarray(b + w @ self.centre)
        return np.concatenate(
            [np.where(self.varies, w * self.scale, 0), offset[..., None]], axis=-1
        )

    def to_weights(self, theta: Floats) -> tuple[Floats, Floats]:
        """The inverse of `to_theta`."""
        w = theta[..., :-1] / self.scale
        return w, theta[..., -1] - w @ self.centre


def tame_features(kernel: Polynomial, X: Floats) -> Floats:
    """Features that give the same polynomials as the kernel's own, with less rounding.

    Any units will do, and any origin too if coef0 brings in the lower powers.
    """
    if kernel.coef0 > 0 or kernel.degree == 1:
        X = X - Design(X).centre
    reach = np.abs(X).max(axis=0)
    return Polynomial(1, kernel.degree, min(kernel.coef0, 1)).features(
        X / np.where(reach, reach, 1)
    )


def independent_axes(X: Floats) -> Floats:
    """Perpendicular unit vectors, as columns, along which the rows of X vary independently.

    Far from zero, x⁶ and x⁷ rise and fall almost as one, and scaling each does not part them.
    Turning the axes does, and leaves ‖w‖ as it was. This is Stewart's QLP decomposition: unlike
    an SVD, it keeps the digits of columns that are tiny beside the rest. Axes along which only
    rounding varies are left out.
    """
    centred = X - X.mean(axis=0)
    largest_first = np.argsort(-np.abs(centred).max(axis=0))
    triangle = np.asarray(np.linalg.qr(centred[:, largest_first], mode="r"))
    axes: Floats = np.linalg.qr(triangle.T).Q[largest_first.argsort()]
    varies = np.ptp(X @ axes, axis=0) > ROUNDING * (np.abs(X) @ np.abs(axes)).max(axis=0)
    return axes[:, varies] if varies.any() else axes
