"""A fully connected network as plain mathematics: forward pass, loss and backpropagation.

loss = mean cross-entropy + α / (2 · rows) · Σ weights²      (biases are not penalised)
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from boundarylab.core.activations import log_softmax, softmax
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.randomness import RandomStream


class Activation(NamedTuple):
    """A unit's output, and its slope in terms of that output."""

    output: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


ACTIVATIONS = {
    "relu": Activation(lambda z: np.maximum(z, 0.0), np.sign),
    "tanh": Activation(np.tanh, lambda a: 1 - a * a),
    "logistic": Activation(lambda z: 0.5 + 0.5 * np.tanh(z / 2), lambda a: a * (1 - a)),
    "identity": Activation(lambda z: z, np.ones_like),
}


@dataclass(frozen=True)
class Layers:
    """A network's shape. Its weights and biases are kept apart, in one flat array."""

    sizes: tuple[int, ...]  # the inputs, each hidden layer's units, the outputs
    activation: str

    @property
    def n_parameters(self) -> int:
        """The number of weights and biases."""
        return sum((inputs + 1) * units for inputs, units in pairwise(self.sizes))

    def unpack(self, parameters: Floats) -> list[tuple[Floats, Floats]]:
        """Views of each layer's weights (inputs, units) and biases (units,)."""
        views, start = [], 0
        for inputs, units in pairwise(self.sizes):
            block = parameters[start : start + (inputs + 1) * units].reshape(inputs + 1, units)
            views.append((block[:-1], block[-1]))
            start += block.size
        return views

    def random_parameters(self, stream: RandomStream) -> Floats:
        """Glorot and Bengio's (2010) start, which keeps signals of one size from layer to layer."""
        gain = 2 if self.activation == "logistic" else 6
        blocks = [
            (gain / (inputs + units)) ** 0.5 * (2 * stream.uniform((inputs + 1) * units) - 1)
            for inputs, units in pairwise(self.sizes)
        ]
        return np.concatenate(blocks)

    def forward(self, parameters: Floats, X: Floats) -> list[Floats]:
        """X, then each hidden layer's outputs, then the logits (rows, classes)."""
        *hidden, (weights, biases) = self.unpack(parameters)
        signals = [X]
        for w, b in hidden:
            signals.append(ACTIVATIONS[self.activation].output(signals[-1] @ w + b))
        logits = signals[-1] @ weights + biases
        if not np.isfinite(logits).all():
            raise OverflowError("The network's scores are too large to compute. Standardise X.")
        if self.sizes[-1] == 1:  # two classes need one score z: softmax(0, z) is the sigmoid
            logits = np.concatenate((np.zeros_like(logits), logits), axis=1)
        return [*signals, logits]

    def loss(self, parameters: Floats, X: Floats, codes: Indices, alpha: float) -> float:
        """The loss on these rows."""
        logs = log_softmax(self.forward(parameters, X)[-1])
        penalty = alpha / 2 * sum((weights**2).sum() for weights, _ in self.unpack(parameters))
        return float((penalty - logs[np.arange(len(X)), codes].sum()) / len(X))

    def gradient(self, parameters: Floats, X: Floats, codes: Indices, alpha: float) -> Floats:
        """The gradient of `loss`, by the chain rule from the last layer back to the first."""
        *signals, logits = self.forward(parameters, X)
        error = softmax(logits)
        error[np.arange(len(X)), codes] -= 1  # p − y
        error = error[:, -self.sizes[-1] :]
        gradient = np.empty_like(parameters)
        layers = zip(signals, self.unpack(parameters), self.unpack(gradient), strict=True)
        for inputs, (weights, _), (by_weight, by_bias) in reversed(list(layers)):
            by_weight[:] = inputs.T @ error + alpha * weights
            by_bias[:] = error.sum(axis=0)
            if inputs is not X:
                error = (error @ weights.T) * ACTIVATIONS[self.activation].slope(inputs)
        return gradient / len(X)
