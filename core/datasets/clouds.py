"""Classes as clouds of points: a known process, so that the true probabilities are known too."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.activations import softmax
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.batches import in_chunks
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import finish
from boundarylab.core.validation import check_features

GOLDEN_RATIO = (1 + 5**0.5) / 2
SMALLEST_SPREAD = 1e-9  # with no noise at all, the nearest centre takes all the probability


@dataclass(frozen=True, eq=False)
class Clouds:
    """Equally likely classes. A point is one of its class's centres plus Gaussian noise."""

    centres: Floats  # (classes, centres a class, 2); many in a row make a curve
    spread: float  # the noise's standard deviation
    reach: float = np.inf  # the noise is cut off at this many standard deviations
    correlation: float = 0.0

    def sample(self, n: int, stream: RandomStream) -> tuple[Floats, Indices]:
        """Draw n points, the classes in turn. A larger n adds points and moves none."""
        classes, centres, _ = self.centres.shape
        turn, y = np.divmod(np.arange(n), classes)
        # Golden-ratio strides from a random start visit the centres evenly, leaving no gaps.
        along = (stream.uniform(classes)[y] + turn * GOLDEN_RATIO) % 1
        # Box and Muller's method, with the radius drawn from within the reach.
        u, v = stream.uniform(n, 2).T
        radius = np.sqrt(-2 * np.log1p(u * np.expm1(-(self.reach**2) / 2)))
        noise = (radius[:, None] * on_circle(2 * np.pi * v)) @ self._shear()
        return self.centres[y, (along * centres).astype(np.intp)] + self.spread * noise, y

    def probabilities(self, X: ArrayLike) -> Floats:
        """P(class | x) by Bayes' rule: (rows, classes)."""
        points = check_features(X)
        if points.shape[1] != 2:
            raise ValueError(f"X has {points.shape[1]} features, but this data set has 2.")
        return finish(in_chunks(self._posterior, points))

    def _posterior(self, points: Floats) -> Floats:
        whiten = np.linalg.inv(self._shear()) / max(self.spread, SMALLEST_SPREAD)
        here, centres = points @ whiten, self.centres.reshape(-1, 2) @ whiten
        squared = (here[:, :1] - centres[:, 0]) ** 2 + (here[:, 1:] - centres[:, 1]) ** 2
        # Where no cloud reaches, no point can fall; the uncut clouds decide there.
        beyond = squared > self.reach**2
        squared[beyond & ~beyond.all(axis=1, keepdims=True)] = np.inf
        by_centre = softmax(-squared / 2).reshape(len(points), len(self.centres), -1)
        by_class: Floats = by_centre.sum(axis=2)
        return by_class

    def _shear(self) -> Floats:
        """The matrix that turns independent noise into correlated noise."""
        return np.array([[1, self.correlation], [0, (1 - self.correlation**2) ** 0.5]])


def on_circle(angles: Floats) -> Floats:
    """The points of the unit circle at these angles: (angles, 2)."""
    return np.column_stack((np.cos(angles), np.sin(angles)))
