"""A change of variables that makes a linear model indifferent to its features' units."""

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.validation import MAX_MAGNITUDE


class Design:
    """The features, centred and scaled to at most 1, beside a column of ones.

    The problem stays the same: `rows @ theta` is `X @ w + b`, and `penalty` measures w in the
    original units. Only the rounding errors change.
    """

    def __init__(self, X: Floats) -> None:
        columns = np.array(X.T, order="C")  # Sums along a contiguous axis are far quicker.
        low, high = columns.min(axis=1), columns.max(axis=1)
        self.varies = high - low > 1 / MAX_MAGNITUDE
        # The median, because one far outlier would drag the mean away from all the other points.
        self.centre: Floats = np.partition(columns, len(X) // 2, axis=1)[:, len(X) // 2].copy()
        self.scale = np.where(self.varies, np.maximum(high - self.centre, self.centre - low), 1.0)
        scaled = (columns - self.centre[:, None]) / self.scale[:, None]
        self.rows: Floats = np.concatenate([scaled, np.ones((1, len(X)))]).T

    def penalty(self, C: float) -> Floats:
        """The p for which Σ pⱼθⱼ² = ‖w‖² / C. It holds a constant feature's weight at zero."""
        return np.append(np.where(self.varies, 1 / (C * self.scale**2), 1.0), 0.0)

    def to_theta(self, w: Floats, b: Floats | float) -> Floats:
        """Convert one model, or one for each row of `w`."""
        offset = np.asarray(b + w @ self.centre)
        return np.concatenate([w * self.scale * self.varies, offset[..., None]], axis=-1)

    def to_weights(self, theta: Floats) -> tuple[Floats, Floats]:
        """The inverse of `to_theta`."""
        w = theta[..., :-1] / self.scale
        return w, theta[..., -1] - w @ self.centre
