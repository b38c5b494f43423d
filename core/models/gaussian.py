"""Classes as Gaussian clouds. By Bayes' rule, p(class | x) ∝ prior × the cloud's density at x.

The three models differ only in the clouds' covariance: one for all classes (LDA), one for each
(QDA), or one for each with no correlations (naive Bayes). All are maximum-likelihood estimates,
which divide by the number of rows. See Hastie, Tibshirani and Friedman, The Elements of
Statistical Learning, sections 4.3 and 6.6.3.
"""

from abc import abstractmethod
from dataclasses import KW_ONLY, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.activations import log_softmax, softmax
from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.estimator import ProbabilisticClassifier, with_hyperparameters
from boundarylab.core.validation import check_limit, check_number, check_training_data

MAX_FEATURES = 1_000  # for a covariance matrix
FLAT = 1e-8  # With standardised features, a direction with less variance than this has none.
NO_SPREAD = (
    "No feature varies within a class, so there is no spread to fit. Add points that differ."
)


class FlatClassError(ValueError):
    """A class has no spread in some direction, so it has no density. `label` is that class."""

    def __init__(self, message: str, label: Any = None) -> None:
        super().__init__(message)
        self.label = label


class GaussianClassifier(ProbabilisticClassifier):
    priors: ArrayLike | None
    priors_: Floats  # (classes,)
    means_: Floats  # (classes, features)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, classes, codes = check_training_data(X, y)
        priors = _check_priors(self.priors, np.bincount(codes) / len(codes))
        clouds = [table[codes == code] for code in range(len(classes))]
        # Measured from one row, so that a constant feature has no spread, even from rounding.
        means = np.array([rows[0] + (rows - rows[0]).mean(axis=0) for rows in clouds])
        offsets = [rows - mean for rows, mean in zip(clouds, means, strict=True)]
        self._fit_spread(offsets, means, priors, classes)
        self.classes_, self.priors_, self.means_ = classes, priors, means
        self._note_features(X, table.shape[1])
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._logits(self._check_query(X)))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return log_softmax(self._logits(self._check_query(X)))

    @abstractmethod
    def _fit_spread(
        self, offsets: list[Floats], means: Floats, priors: Floats, classes: Labels
    ) -> None:
        """Learn the covariance from each class's rows, less their mean."""

    @abstractmethod
    def _logits(self, X: Floats) -> Floats:
        """log(prior × density), up to a term that all classes share: (rows, classes)."""


class DiscriminantAnalysis(GaussianClassifier):
    gives = "logits"

    def decision_function(self, X: ArrayLike) -> Floats:
        """Each class's logit, or with two classes the log-odds of the second."""
        logits = self._logits(self._check_query(X))
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else logits


@with_hyperparameters
class LinearDiscriminantAnalysis(DiscriminantAnalysis):
    """The clouds share a covariance Σ, so the terms in x² cancel and the borders are flat:

        logit of class k = μₖᵀΣ⁻¹x − ½ μₖᵀΣ⁻¹μₖ + log priorₖ

    A direction in which no class varies is left out, and `rank_` counts the others.
    """

    _: KW_ONLY
    priors: ArrayLike | None = None

    coef_: Floats = field(init=False)
    intercept_: Floats = field(init=False)

    def _fit_spread(
        self, offsets: list[Floats], means: Floats, priors: Floats, classes: Labels
    ) -> None:
        covariance = _covariance(np.vstack(offsets))
        whiten = _whitening(covariance)
        if not whiten.size:
            raise ValueError(NO_SPREAD)
        centre = priors @ means  # as the origin, which keeps the terms small
        centres = (means - centre) @ whiten
        coef = centres @ whiten.T
        intercept = _log(priors) - (centres**2).sum(axis=1) / 2 - coef @ centre
        if len(classes) == 2:  # one row, for the log-odds
            coef, intercept = np.diff(coef, axis=0), np.diff(intercept)
        self.covariance_, self.rank_ = covariance, whiten.shape[1]
        self.coef_, self.intercept_ = coef, intercept

    def _logits(self, X: Floats) -> Floats:
        scores: Floats = X @ self.coef_.T + self.intercept_
        return np.hstack([np.zeros_like(scores), scores]) if len(self.coef_) == 1 else scores


@with_hyperparameters
class QuadraticDiscriminantAnalysis(DiscriminantAnalysis):
    """Each cloud has its own covariance Σₖ, so the borders are curved:

        logit of class k = −½ (x − μₖ)ᵀΣₖ⁻¹(x − μₖ) − ½ log det Σₖ + log priorₖ

    `reg_param`, r, makes each cloud rounder: Σₖ becomes (1 − r) Σₖ + r I.
    """

    _: KW_ONLY
    priors: ArrayLike | None = None
    reg_param: float = 0.0

    def _fit_spread(
        self, offsets: list[Floats], means: Floats, priors: Floats, classes: Labels
    ) -> None:
        r, n_features = check_number("reg_param", self.reg_param, at_least=0), means.shape[1]
        if r > 1:
            raise ValueError(f"reg_param must be at most 1, not {r:g}.")
        covariances = [(1 - r) * _covariance(rows) + r * np.eye(n_features) for rows in offsets]
        whitenings = [_whitening(covariance) for covariance in covariances]
        for label, rows, whiten in zip(classes.tolist(), offsets, whitenings, strict=True):
            if whiten.shape[1] < n_features:
                cause = "in it, a feature is constant or a sum of others"
                if len(rows) <= n_features:
                    cause = f"it needs {n_features + 1} rows or more, and has {len(rows)}"
                text = f"The covariance of class {label!r} is singular: {cause}. Raise reg_param."
                raise FlatClassError(text, label)
        self.covariance_, self._whitenings = np.array(covariances), whitenings

    def _logits(self, X: Floats) -> Floats:
        log_densities = [
            np.linalg.slogdet(whiten)[1] - (((X - mean) @ whiten) ** 2).sum(axis=1) / 2
            for mean, whiten in zip(self.means_, self._whitenings, strict=True)
        ]
        logits: Floats = np.column_stack(log_densities) + _log(self.priors_)
        return logits


@with_hyperparameters
class GaussianNB(GaussianClassifier):
    """Within a class the features are taken as independent, so each cloud lies along the axes:

        logit of class k = −½ Σⱼ [(xⱼ − μₖⱼ)² / σₖⱼ² + log σₖⱼ²] + log priorₖ

    So that none is 0, every variance gains `var_smoothing` times that of the widest feature.
    """

    _: KW_ONLY
    priors: ArrayLike | None = None
    var_smoothing: float = 1e-9

    def _fit_spread(
        self, offsets: list[Floats], means: Floats, priors: Floats, classes: Labels
    ) -> None:
        smoothing = check_number("var_smoothing", self.var_smoothing, at_least=0)
        everything = np.vstack(
            [rows + at for rows, at in zip(offsets, means - means[0], strict=True)]
        )
        epsilon = smoothing * everything.var(axis=0).max()
        variances = np.array([(rows**2).mean(axis=0) for rows in offsets]) + epsilon
        if not variances.all():
            raise ValueError(
                NO_SPREAD if smoothing else "A feature is constant in a class. Raise var_smoothing."
            )
        self.var_, self.epsilon_ = variances, epsilon
        self.theta_, self.class_prior_ = means, priors  # scikit-learn's names

    def _logits(self, X: Floats) -> Floats:
        log_densities = [
            -((X - mean) ** 2 / variances + np.log(variances)).sum(axis=1) / 2
            for mean, variances in zip(self.means_, self.var_, strict=True)
        ]
        logits: Floats = np.column_stack(log_densities) + _log(self.priors_)
        return logits


def _covariance(offsets: Floats) -> Floats:
    check_limit(offsets.shape[1], MAX_FEATURES, "features", "Discriminant analysis")
    return offsets.T @ offsets / len(offsets)


def _whitening(covariance: Floats) -> Floats:
    """W, with W Wᵀ = Σ⁻¹, which makes the cloud round. It has no column for a flat direction."""
    spreads = np.sqrt(covariance.diagonal())
    spreads[spreads == 0] = 1
    variances, axes = np.linalg.eigh(covariance / np.outer(spreads, spreads))
    kept = variances > FLAT
    whiten: Floats = axes[:, kept] / np.sqrt(variances[kept]) / spreads[:, None]
    return whiten


def _log(priors: Floats) -> Floats:
    with np.errstate(divide="ignore"):  # A prior of 0 rules its class out.
        return np.log(priors)


def _check_priors(given: ArrayLike | None, shares: Floats) -> Floats:
    if given is None:
        return shares
    if np.shape(given) != shares.shape:
        raise ValueError(f"priors must list {len(shares)} numbers, one for each class in order.")
    priors = np.array(
        [check_number("A prior", each, at_least=0) for each in np.ravel(given).tolist()]
    )
    if abs(priors.sum() - 1) > 1e-5:
        raise ValueError(f"priors must add up to 1, not {priors.sum():g}.")
    return priors
