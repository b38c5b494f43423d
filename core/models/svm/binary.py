"""One fitted two-class SVM, with everything that the lessons show about it."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices, Labels, Mask
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.kernels import Kernel, Linear, Polynomial
from boundarylab.core.solvers.optimality import (
    margin_violation,
    margins_are_optimal,
    scores_agree,
    weights_are_optimal,
    zero_is_optimal,
)
from boundarylab.core.solvers.svm.problem import Problem
from boundarylab.core.solvers.svm.solve import Solution
from boundarylab.core.solvers.svm.ties import equal_rows, fill_in_order, is_only_answer
from boundarylab.core.steps import Steps
from boundarylab.core.validation import check_features

CASES = ("clear", "on the margin", "inside", "misclassified")
ON_MARGIN = 1e-6  # How near to 1 a point's y·f(x) must be to count as on the margin.
NO_SLACK = 1e-12  # Less than this is rounding.
NO_INTERCEPT = 1e-14  # So is a b nearer to zero than this, as a share of the scores' range.
ABSURD_VIOLATION = 1  # A point that α puts on its margin could then be across the boundary.
HARMLESS_DRIFT = 1e-9  # An error in the solver's scores that is far too small to cross ON_MARGIN.


@dataclass(eq=False)
class NotSeparableError(ValueError):
    """No hard margin was found between two classes.

    `classes` are their labels and `pair` their positions among the sorted classes. `overlap` is
    true if there is proof that none exists, and false if one may, but too narrow to compute.
    With a linear kernel, `point` is where the classes' convex hulls meet, or all but meet.
    """

    classes: tuple[Any, Any]
    pair: tuple[int, int]
    point: Floats | None = None
    overlap: bool = True

    def __str__(self) -> str:
        cause = "they overlap" if self.point is None else "their convex hulls overlap"
        if not self.overlap:
            cause = "with this kernel they are too close to tell apart"
        first, second = self.classes
        return f"No hard margin parts {first!r} from {second!r}: {cause}. Use a finite C."


@dataclass(frozen=True, eq=False)
class BinarySVM:
    """The score f(x) = w·φ(x) + b. Arrays have one entry for each of `rows`."""

    kernel: Kernel
    problem: Problem = field(repr=False)
    X: Floats = field(repr=False)  # The whole training set
    rows: Indices = field(repr=False)  # Positions in the training set
    solution: Solution = field(repr=False)

    @property
    def y(self) -> Floats:
        """−1 for the pair's first class, +1 for its second."""
        return self.problem.y

    @property
    def C(self) -> float:
        return self.problem.C

    @property
    def costs(self) -> Floats:
        """Cᵢ: C times the weight of each point's class."""
        return self.problem.costs

    @cached_property
    def alpha(self) -> Floats:
        """Each point's share in w = Σ αᵢyᵢφ(xᵢ), from 0 to Cᵢ. Equal rows are filled in order."""
        alpha, on_margin = self.solution.alpha.copy(), self._on_margin.nonzero()[0]
        points = self.X.take(self.rows[on_margin], axis=0)
        if len(set(points.sum(axis=1).tolist())) == len(points):  # Equal rows have equal sums.
            return alpha
        for group in equal_rows(points, self.y[on_margin]):
            if len(group) > 1:
                equal = on_margin[group]
                alpha[equal] = fill_in_order(alpha[equal], self.costs[equal[0]])
        return alpha

    @cached_property
    def is_only_answer(self) -> bool:
        """Whether a fit from any other start is sure to find this α too."""
        on = self._on_margin
        points = self.X[self.rows[on]], self.y[on], self.alpha[on], self.costs[on]
        return self._is_exact and is_only_answer(self.kernel, *points)

    @cached_property
    def support_vectors(self) -> Floats:
        """The points with α > 0."""
        return self.X.take(self.rows[self.alpha > 0], axis=0)

    @property
    def w(self) -> Floats | None:
        """The normal to the boundary, if the kernel is linear."""
        return self.solution.weights if isinstance(self.kernel, Linear) else None

    @cached_property
    def b(self) -> float:
        """Far from every point an RBF score is b alone, so rounding must not give b a sign."""
        b, scores = self.solution.b, self.solution.scores
        return b if abs(b) > NO_INTERCEPT or abs(b) > NO_INTERCEPT * np.ptp(scores) else 0.0

    @property
    def flat(self) -> bool:
        """Whether the best w is zero. Every score is then b, and there is no boundary."""
        return self.solution.flat

    @property
    def margin_width(self) -> float:
        """2/‖w‖, the distance from f = −1 to f = +1 among the features φ. Infinite if flat."""
        norm = math.sqrt(self.solution.norm_squared)
        return 2 / norm if norm else math.inf

    @cached_property
    def margins(self) -> Floats:
        """y·f(x): 1 on the margin, and below 0 on the wrong side."""
        return self.y * self.solution.scores

    @cached_property
    def slack(self) -> Floats:
        """ξ = max(0, 1 − y·f(x))."""
        shortfall = 1 - self.margins
        # At the optimum only a point with α = Cᵢ has slack. C would magnify the others' rounding.
        real = (self.alpha == self.costs) if self._is_exact else True
        return np.where(real & (shortfall > NO_SLACK), shortfall, 0.0)

    @cached_property
    def cases(self) -> Labels:
        """Each point's place, as one of `CASES`."""
        wrong = (self.solution.scores > 0) != (self.y > 0)
        return np.take(
            CASES, np.where(wrong, 3, np.where(self._on_margin, 1, 2 * (self.margins < 1)))
        )

    @property
    def _is_exact(self) -> bool:
        """Whether it converged, and not merely to a loose `tol`."""
        return self.solution.converged and (self.problem.stopping.tolerance or 0) <= ON_MARGIN

    @cached_property
    def _on_margin(self) -> Mask:
        free = (self.solution.alpha > 0) & (self.solution.alpha < self.costs) & self._is_exact
        return free | (np.abs(self.margins - 1) <= ON_MARGIN)

    @property
    def margin_term(self) -> float:
        """½‖w‖²"""
        return self.solution.norm_squared / 2

    @property
    def slack_term(self) -> float:
        """Σ Cᵢξᵢ"""
        total = float(self.slack @ self.problem.row_weights)
        return self.C * total if total else 0.0

    @property
    def objective(self) -> float:
        return self.margin_term + self.slack_term

    @property
    def duality_gap(self) -> float:
        """The most by which any other w and b could lower the objective."""
        return max(0.0, self.objective - self.solution.dual_objective)

    @cached_property
    def coefficients(self) -> Floats:
        """αy for each of `support_vectors`."""
        return (self.alpha * self.y)[self.alpha > 0]

    def checked(self) -> Steps[Self]:
        """This machine, converged only if the scores that it really gives are optimal.

        Raises FloatingPointError if they are nowhere near, unless `max_iter` is the cause.
        """
        solution, kernel, points = self.solution, self.kernel, self.X.take(self.rows, axis=0)
        # A kernel's scores cost as much as a cold fit. While the solver's own are known to be
        # close, only those on the margin are in any doubt.
        is_close = solution.dual_state and solution.dual_state.found.drift < HARMLESS_DRIFT
        doubtful = self._on_margin.nonzero()[0] if is_close else np.arange(len(points))
        scores = solution.scores.copy()
        terms = len(self.coefficients if solution.weights is None else solution.weights)
        for some in batches(len(doubtful), terms):
            scores[doubtful[some]] = self._scores(points.take(doubtful[some], axis=0))
            yield 1.0

        alpha, y = solution.alpha, self.y
        optimal = (
            solution.converged
            and scores_agree(scores, solution.scores)
            and margins_are_optimal(y * scores, alpha, self.problem)
        )
        if optimal and solution.weights is not None and isinstance(kernel, Polynomial):
            terms_of_w = (alpha * y)[None], kernel.features(points)
            if self.flat:
                optimal = zero_is_optimal(*terms_of_w)
            else:
                optimal = weights_are_optimal(solution.weights, *terms_of_w)
        if optimal:
            return self
        is_near = margin_violation(y * scores, alpha, self.problem) <= ABSURD_VIOLATION
        if not (is_near or self.problem.stopping.is_cut_short(solution.n_steps)):
            raise FloatingPointError
        return replace(self, solution=solution._replace(scores=scores, converged=False))

    def scores(self, X: ArrayLike) -> Floats:
        """f(x) for each row: positive on the side of the pair's second class."""
        table = check_features(X)
        if table.shape[1] != (expected := self.X.shape[1]):
            raise ValueError(f"X has {table.shape[1]} features, but this SVM has {expected}.")
        return self._scores(table)

    def _scores(self, table: Floats) -> Floats:
        weights = self.solution.weights
        if self.flat:
            return np.full(len(table), self.b)
        if self.w is not None:
            return table @ self.w + self.b
        if weights is not None and isinstance(self.kernel, Polynomial):
            runs = batches(len(table), len(weights))
            return np.concatenate([self.kernel.features(table[s]) @ weights for s in runs]) + self.b
        return self.kernel.sums(table, self.support_vectors, self.coefficients) + self.b

    def scores_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """f at every (x, y), for a machine of two features: (len(ys), len(xs))."""
        weights = self.solution.weights
        if self.flat:
            return np.full((len(ys), len(xs)), self.b)
        if weights is not None and isinstance(self.kernel, Polynomial):
            return self.kernel.weighted_on_grid(xs, ys, weights) + self.b
        return self.kernel.sums_on_grid(xs, ys, self.support_vectors, self.coefficients) + self.b
