"""Logistic regression, and softmax regression for more than two classes."""

import math
from dataclasses import KW_ONLY, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.activations import softmax
from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.convergence import report_failure
from boundarylab.core.estimator import ProbabilisticClassifier, with_hyperparameters
from boundarylab.core.models.class_weights import ClassWeight, weigh_classes
from boundarylab.core.models.convex import ConvexClassifier, check_cost
from boundarylab.core.solvers.design import Design
from boundarylab.core.solvers.logistic import (
    LogisticProblem,
    logit_basis,
    prediction_errors,
    solve_logistic,
)
from boundarylab.core.solvers.optimality import BALANCE_TOLERANCE, weights_are_optimal
from boundarylab.core.solvers.stopping import with_advice
from boundarylab.core.steps import Steps
from boundarylab.core.validation import check_limit, check_training_data

MAX_ROWS = 200_000
MAX_PROBABILITIES = 2_500_000  # rows × classes
MAX_WEIGHTS = 1_000  # A Newton step solves a system with one unknown for each.
ADVICE = "Standardise the features, or lower C."
SEPARABLE = (
    "Some rows can be told apart without any error, so with no penalty the weights grow for ever "
    "and the fit has no optimum. Use a finite C."
)


@with_hyperparameters
class LogisticRegression(ConvexClassifier, ProbabilisticClassifier):
    """Minimise ½‖W‖² / C + Σ −log p(true class), with each row counted by its class's weight.

    `C=inf` has no penalty, and separable classes then have no optimum: the loss falls for ever as
    ‖W‖ grows. `separable_` is true, `converged_` is false, and the weights are one stop on that
    road.
    """

    C: float = 1.0
    _: KW_ONLY
    class_weight: ClassWeight = None
    max_iter: int | None = None
    tol: float | None = None
    random_state: int | None = None
    warm_start: bool = False

    gives = "logits"
    coef_: Floats = field(init=False)
    intercept_: Floats = field(init=False)

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        return with_advice(self._fit_steps(X, y), ADVICE)

    def _fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        table, classes, codes = check_training_data(X, y)
        C, stopping = check_cost(self.C), self._stopping()
        row_weights = weigh_classes(self.class_weight, classes, codes)[codes]
        (n, n_features), n_classes, who = table.shape, len(classes), "LogisticRegression"
        check_limit(n, MAX_ROWS, "rows", who)
        check_limit(n * n_classes, MAX_PROBABILITIES, "probabilities (rows × classes)", who)
        n_weights = (n_classes - 1) * (n_features + 1)
        check_limit(n_weights, MAX_WEIGHTS, "weights, (classes − 1) × (features + 1)", who)

        table = table.copy()  # The caller may move a point while this fit is paused.
        design = Design(table)
        # Two classes have one row of weights, θ itself. More have a row each.
        to_rows = np.eye(1) if n_classes == 2 else logit_basis(n_classes)
        start = None
        if self._can_start_warm(classes, n_features, C):
            start = to_rows.T @ design.to_theta(self.coef_, self.intercept_)

        def is_optimal(theta: Floats) -> bool:
            coef, intercept = design.to_weights(to_rows @ theta)
            p = _probabilities(table, coef, intercept).T
            errors = prediction_errors(p, codes == np.arange(n_classes)[:, None]) * row_weights
            errors = errors[-len(coef) :]  # Two classes have one row.
            tolerance = stopping.tolerance or BALANCE_TOLERANCE
            return weights_are_optimal(coef / C, -errors, table, tolerance)

        problem = LogisticProblem(design, codes, row_weights, C)
        is_near_enough = is_optimal if stopping.tolerance else None
        solution = yield from solve_logistic(problem, start, stopping.max_steps, is_near_enough)
        coef, intercept = design.to_weights(to_rows @ solution.theta)
        if not np.isfinite(coef.sum() + intercept.sum()):
            raise FloatingPointError
        converged = solution.converged and is_optimal(solution.theta)
        why = SEPARABLE if solution.separable else stopping.failure(solution.n_steps, ADVICE)

        self.failure_ = report_failure("" if converged else why)
        self.coef_, self.intercept_ = coef, intercept
        self.objective_, self.n_iter_ = solution.objective, solution.n_steps
        self.converged_, self.separable_ = converged, solution.separable
        self.classes_ = classes
        self._note_features(X, n_features)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The logits: (rows, classes). For two classes, the second's lead alone: (rows,)."""
        logits = self._check_query(X) @ self.coef_.T + self.intercept_
        return logits[:, 0] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: ArrayLike) -> Floats:
        return _probabilities(self._check_query(X), self.coef_, self.intercept_)

    def predict(self, X: ArrayLike) -> Labels:
        """The class with the largest logit, which is known even where probabilities round alike."""
        logits = self.decision_function(X)
        winners = (logits > 0).astype(np.intp) if logits.ndim == 1 else logits.argmax(axis=1)
        return self.classes_[winners]

    def _can_start_warm(self, classes: Labels, n_features: int, C: float) -> bool:
        # Without a penalty there may be no optimum, and where the fit stops would then depend on
        # where it started.
        return (
            self.warm_start
            and math.isfinite(C)
            and self.__sklearn_is_fitted__()
            and self.n_features_in_ == n_features
            and self.classes_.tolist() == classes.tolist()
        )


def _probabilities(X: Floats, coef: Floats, intercept: Floats) -> Floats:
    logits = X @ coef.T + intercept
    if len(coef) == 1:  # The sigmoid of z is the softmax of (0, z).
        logits = np.array([np.zeros(len(X)), logits[:, 0]]).T
    return softmax(logits)
