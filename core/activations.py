"""From scores to probabilities to a loss, with gradients, and without overflow."""

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Mask


def sigmoid(z: ArrayLike) -> Floats:
    """1 / (1 + e⁻ᶻ), for each z."""
    scores = _check_scores(z)
    small = np.exp(-np.abs(scores))  # at most 1, so it cannot overflow
    probability: Floats = np.where(scores >= 0, 1.0, small) / (1.0 + small)
    return probability


def sigmoid_gradient(z: ArrayLike) -> Floats:
    """The sigmoid's slope: σ(z) σ(−z)."""
    scores = _check_scores(z)
    return sigmoid(scores) * sigmoid(-scores)


def softmax(logits: ArrayLike, axis: int = -1) -> Floats:
    """pₖ = exp(zₖ) / Σⱼ exp(zⱼ) along an axis. Logits of +inf share all the probability."""
    weights = np.exp(_subtract_maximum(logits, axis))
    probabilities: Floats = weights / weights.sum(axis=axis, keepdims=True)
    return probabilities


def log_softmax(logits: ArrayLike, axis: int = -1) -> Floats:
    """log pₖ = zₖ − log Σⱼ exp(zⱼ), which stays exact where pₖ itself rounds to 0."""
    shifted = _subtract_maximum(logits, axis)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True))
    return logs


def softmax_jacobian(logits: ArrayLike) -> Floats:
    """∂pᵢ/∂zⱼ = pᵢ (δᵢⱼ − pⱼ): (..., K, K) for logits (..., K)."""
    p = softmax(logits)
    return p[..., :, None] * (np.eye(p.shape[-1]) - p[..., None, :])


def cross_entropy(logits: ArrayLike, y: ArrayLike) -> float:
    """−log p of the true class, where p = softmax(logits); the mean, if there are many rows.

    Logits are (K,) or (rows, K). y gives each true class by its position, 0 to K − 1.
    """
    logs = log_softmax(logits)
    return float(0.0 - logs[_one_hot(y, logs.shape)].mean())


def cross_entropy_gradient(logits: ArrayLike, y: ArrayLike) -> Floats:
    """The gradient of `cross_entropy` with respect to the logits: (p − y) / rows, y one-hot."""
    p = softmax(logits)
    rows = p.size // p.shape[-1]
    gradient: Floats = (p - _one_hot(y, p.shape)) / rows
    return gradient


def _check_scores(z: ArrayLike) -> Floats:
    scores = np.asarray(z, dtype=np.float64)
    if np.isnan(scores).any():
        raise ValueError("A score is NaN, so it has no probability.")
    return scores


def _subtract_maximum(logits: ArrayLike, axis: int) -> Floats:
    """A shift changes no probability, and after this one no exponent is above 0."""
    scores = _check_scores(logits)
    if scores.ndim == 0 or scores.size == 0:
        raise ValueError("Softmax needs a list of logits, one for each class.")
    top = scores.max(axis=axis, keepdims=True)
    if (top == -np.inf).any():
        raise ValueError("Every logit is −inf, so no class can have any probability.")
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(scores == top, 0.0, scores - top)  # inf − inf counts as 0


def _one_hot(y: ArrayLike, shape: tuple[int, ...]) -> Mask:
    positions = np.asarray(y)
    if positions.shape != shape[:-1]:
        raise ValueError(
            f"y must give one class for each row of logits: shape {shape[:-1]}, "
            f"not {positions.shape}."
        )
    if positions.dtype.kind in "biuf":
        is_true_class: Mask = positions[..., None] == np.arange(shape[-1])
        if is_true_class.any(axis=-1).all():
            return is_true_class
    raise ValueError(f"y must give each true class by its position, 0 to {shape[-1] - 1}.")
