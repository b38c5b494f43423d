"""Kernels: k(a, b) is the dot product of a and b in some space of features."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.distances import Distances, product
from boundarylab.core.numerics.grid import grid_points
from boundarylab.core.validation import MAX_MAGNITUDE

BLOCK = 64  # A diagonal is read from squares of this many rows.


class Kernel(ABC):
    @abstractmethod
    def __call__(self, A: Floats, B: Floats) -> Floats:
        """k(a, b) for each row of A and each row of B: (len(A), len(B))."""

    def against(self, B: Floats) -> Callable[[Floats], Floats]:
        """The kernel as a function of A alone, which does any work on B only once."""
        return partial(self, B=B)

    def diagonal(self, X: Floats) -> Floats:
        """k(x, x) for each row."""
        blocks = (X[start : start + BLOCK] for start in range(0, len(X), BLOCK))
        return np.concatenate([self(block, block).diagonal() for block in blocks])

    def sums(self, X: Floats, points: Floats, coefficients: Floats) -> Floats:
        """Σᵢ coefficientsᵢ k(pointsᵢ, x) for each row x of X."""
        values, runs = self.against(points), batches(len(X), row_cost(points))
        return np.concatenate([values(X[some]) @ coefficients for some in runs])

    def sums_on_grid(self, xs: Floats, ys: Floats, points: Floats, coefficients: Floats) -> Floats:
        """`sums` at every (x, y): (len(ys), len(xs))."""
        return self.sums(grid_points(xs, ys), points, coefficients).reshape(len(ys), len(xs))


@dataclass(frozen=True)
class RBF(Kernel):
    """k(a, b) = exp(−γ‖a − b‖²)"""

    gamma: float

    def __call__(self, A: Floats, B: Floats) -> Floats:
        return self._values(Distances(B), A)

    def against(self, B: Floats) -> Callable[[Floats], Floats]:
        return partial(self._values, Distances(B))

    def _values(self, distances: Distances, A: Floats) -> Floats:
        exponents = distances.squared(A)
        exponents *= -self.gamma
        values: Floats = np.exp(exponents, out=exponents)
        return values

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X))

    def sums_on_grid(self, xs: Floats, ys: Floats, points: Floats, coefficients: Floats) -> Floats:
        # The kernel is a factor for x times a factor for y, so a grid is one matrix product.
        across, up = self(xs[:, None], points[:, :1]), self(ys[:, None], points[:, 1:])
        return (up * coefficients) @ across.T


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(a, b) = (γ a·b + coef0)^degree. Its features are products of the given ones."""

    gamma: float
    degree: int
    coef0: float

    def __call__(self, A: Floats, B: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return _check_size((self.gamma * product(A, B.T) + self.coef0) ** self.degree)

    def count_features(self, n_inputs: int) -> float:
        """How many columns `features` has: infinite if coef0 < 0, where there is no such map."""
        if self.coef0 < 0:
            return math.inf
        if self.coef0 == 0:
            return math.comb(n_inputs + self.degree - 1, self.degree)
        return math.comb(n_inputs + self.degree, self.degree) - 1

    def features(self, X: Floats) -> Floats:
        """φ(x) for each row, where φ(a)·φ(b) = k(a, b) − coef0^degree.

        The constant feature is left out: an SVM's intercept does its job at no cost.
        """
        exponents, factors = self._terms(X.shape[1])
        products = np.repeat(factors[:, None], len(X), axis=1)
        with np.errstate(over="ignore", invalid="ignore"):
            for column, powers in zip(X.T, exponents.T, strict=True):
                products *= self._powers(column)[powers]
        return _check_size(products.T)

    def weighted_on_grid(self, xs: Floats, ys: Floats, weights: Floats) -> Floats:
        """weights·φ((x, y)) at every (x, y): (len(ys), len(xs))."""
        exponents, factors = self._terms(2)
        table = np.zeros((self.degree + 1, self.degree + 1))
        table[exponents[:, 1], exponents[:, 0]] = weights * factors
        return self._powers(ys).T @ (table @ self._powers(xs))

    def _powers(self, values: Floats) -> Floats:
        """(√γ · value)ᵏ, with a row for each k from 0 to the degree."""
        return np.vander(math.sqrt(self.gamma) * values, self.degree + 1, increasing=True).T

    def _terms(self, n_inputs: int) -> tuple[Indices, Floats]:
        """Each feature's power of each input, and the number that it is multiplied by."""
        exponents, counts = _expand(n_inputs + 1 if self.coef0 else n_inputs, self.degree)
        if self.coef0 == 0:
            return exponents, np.sqrt(counts)
        # coef0 acts as one more input, and the last term is that input alone.
        return exponents[:-1, :-1], np.sqrt(counts * self.coef0 ** exponents[:, -1])[:-1]


@dataclass(frozen=True)
class Linear(Polynomial):
    """k(a, b) = a·b"""

    gamma: float = 1.0
    degree: int = 1
    coef0: float = 0.0

    def features(self, X: Floats) -> Floats:
        return X


@dataclass(frozen=True)
class Custom(Kernel):
    """A function of two tables that returns their table of kernel values."""

    function: Callable[[Floats, Floats], ArrayLike]

    def __call__(self, A: Floats, B: Floats) -> Floats:
        if len(A) == 0 or len(B) == 0:
            return np.zeros((len(A), len(B)))
        with np.errstate(all="ignore"):  # Only the values that it returns matter.
            values = np.asarray(self.function(A, B), dtype=np.float64)
        if values.shape != (len(A), len(B)):
            raise ValueError(
                "kernel(A, B) must return one value for each row of A and each row of B: "
                f"shape {(len(A), len(B))}, not {values.shape}."
            )
        return _check_size(values)


def row_cost(points: Floats) -> int:
    """The work in a kernel's values between one point and these, as `batches` counts it."""
    return len(points) + points.size // 16


@cache
def _expand(n_terms: int, degree: int) -> tuple[Indices, Floats]:
    """Multiply out (t₁ + … + tₙ)^degree: each product's powers, and how often it occurs."""
    products = combinations_with_replacement(range(n_terms), degree)
    exponents = [[factors.count(term) for term in range(n_terms)] for factors in products]
    counts = [math.factorial(degree) / math.prod(map(math.factorial, row)) for row in exponents]
    return np.array(exponents, dtype=np.intp), np.array(counts)


def _check_size(values: Floats) -> Floats:
    if not (np.abs(values) <= MAX_MAGNITUDE).all():
        raise ValueError(
            f"The kernel gave a value that is NaN or beyond ±{MAX_MAGNITUDE:g}. "
            "Standardise the features, or lower gamma or the degree."
        )
    return values
