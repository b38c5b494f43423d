"""Putting features on one scale."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.coding import coded, coding_of
from boundarylab.core.estimator import Transformer
from boundarylab.core.numerics.polynomials import ONE, Polynomial, weighted_sum
from boundarylab.core.validation import check_features

ROUND_OFF = 2 * np.finfo(np.float64).eps


class StandardScaler(Transformer):
    """z = (x − mean) / standard deviation, for each feature. One that never varies becomes 0."""

    mean_: Floats
    var_: Floats
    scale_: Floats

    def __init__(self) -> None:
        """There is nothing to choose."""

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn each feature's mean and standard deviation."""
        table = check_features(X)
        # Measured from the first row, a large offset costs the sums no precision.
        shifted = table - table[0]
        self.mean_ = table[0] + shifted.mean(axis=0)
        self.var_ = shifted.var(axis=0)
        deviation = np.sqrt(self.var_)
        self.scale_ = np.where(deviation > ROUND_OFF * np.abs(self.mean_), deviation, 1.0)
        self._note_features(X, table.shape[1])
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """From the data's units to standard ones."""
        return coded((self._check_query(X) - self.mean_) / self.scale_, coding_of(X))

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """From standard units to the data's."""
        return self._check_query(X) * self.scale_ + self.mean_

    def expand(self, inputs: Sequence[Polynomial]) -> list[Polynomial]:
        """Each z as a formula."""
        return [
            weighted_sum([(1 / scale, x), (-mean / scale, ONE)])
            for x, mean, scale in zip(inputs, self.mean_, self.scale_, strict=True)
        ]

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Labels:
        """The features keep their names."""
        return np.array(self._input_names(input_features), dtype=object)
