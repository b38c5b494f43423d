"""Training a network by Adam (Kingma and Ba, 2015), one pass over the rows at a time."""

import math
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.models.network.layers import Layers
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import Steps

BATCH_ROWS = 200
MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8
PATIENCE = 10  # epochs
# Training has diverged if the loss is this many times its first value…
EXPLODED = 100.0  # …even once,
WORSENED = 1.05  # …or for PATIENCE epochs running.


class Adam(NamedTuple):
    """Parameters, with running means of their gradient and of its square."""

    parameters: Floats
    mean: Floats
    square: Floats
    updates: int = 0

    def after(self, gradient: Floats, learning_rate: float) -> "Adam":
        """Step downhill. Each parameter moves by about `learning_rate` at most."""
        updates = self.updates + 1
        mean = MEAN_DECAY * self.mean + (1 - MEAN_DECAY) * gradient
        square = SQUARE_DECAY * self.square + (1 - SQUARE_DECAY) * gradient**2
        # Both means began at 0, and this undoes their early pull towards it.
        correction = math.sqrt(1 - SQUARE_DECAY**updates) / (1 - MEAN_DECAY**updates)
        step = learning_rate * correction * mean / (np.sqrt(square) + EPSILON)
        return Adam(self.parameters - step, mean, square, updates)


class Training:
    """A network part of the way through training. Its parameters are always finite."""

    def __init__(
        self, layers: Layers, parameters: Floats, X: Floats, codes: Indices, stream: RandomStream
    ) -> None:
        self.layers, self.X, self.codes, self.stream = layers, X.copy(), codes, stream
        self.adam = Adam(parameters, np.zeros_like(parameters), np.zeros_like(parameters))
        self.losses: list[float] = []  # before training, then after each epoch
        self.diverged = False

    def begin(self, alpha: float) -> Steps[None]:
        """Measure the loss before any training."""
        self.losses.append((yield from self._loss(self.adam.parameters, alpha)))

    def epoch(self, learning_rate: float, alpha: float) -> Steps[None]:
        """Learn from every row once. An epoch that blows the loss up is undone."""
        adam, n = self.adam, len(self.X)
        order = self.stream.permutation(n) if n > BATCH_ROWS else np.arange(n)
        try:
            for start in range(0, n, BATCH_ROWS):
                rows = order[start : start + BATCH_ROWS]
                with np.errstate(over="ignore", invalid="ignore"):
                    slope = self.layers.gradient(
                        adam.parameters, self.X[rows], self.codes[rows], alpha
                    )
                    adam = adam.after(slope, learning_rate)
                yield start / n
            loss = yield from self._loss(adam.parameters, alpha)
        except OverflowError:
            loss = math.inf
        # A warm start may begin near 0, so allow at least the loss of guessing.
        first = max(self.losses[0], math.log(max(self.layers.sizes[-1], 2)))
        if loss <= EXPLODED * first:
            self.adam = adam
            self.losses.append(loss)
            self.diverged = min(self.losses[-PATIENCE - 1 :]) > WORSENED * first
        else:
            self.diverged = True

    def has_settled(self, tolerance: float) -> bool:
        """Whether no recent epoch has beaten the best before it by `tolerance`."""
        if self.diverged or len(self.losses) <= PATIENCE + 1:
            return False
        gains = np.minimum.accumulate(self.losses[:-1]) - self.losses[1:]
        return bool(gains[-PATIENCE - 1 :].max() <= tolerance)

    def _loss(self, parameters: Floats, alpha: float) -> Steps[float]:
        total = 0.0
        for start in range(0, len(self.X), BATCH_ROWS):
            X, codes = self.X[start : start + BATCH_ROWS], self.codes[start : start + BATCH_ROWS]
            with np.errstate(over="ignore", invalid="ignore"):
                total += len(X) * self.layers.loss(parameters, X, codes, alpha)
            yield 1.0
        return total / len(self.X)
