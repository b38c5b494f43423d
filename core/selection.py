"""Cross-validation: judging a model, and choosing a parameter, on rows that it has not seen.

Each fold fits a fresh copy of the model, so a pipeline's scaling never sees the held-out rows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Labels, Mask
from boundarylab.core.estimator import Classifier, ProbabilisticClassifier, clone
from boundarylab.core.folds import Split, stratified_folds
from boundarylab.core.metrics import error_rate
from boundarylab.core.pipeline import final_model
from boundarylab.core.steps import Steps, as_part, finish
from boundarylab.core.validation import check_training_data

Folds: TypeAlias = int | Iterable[Split]  # a number of stratified folds, or the splits themselves


@dataclass(frozen=True, eq=False)
class ValidationPath:
    """Errors along the values of one parameter. Each array is (values, folds)."""

    values: tuple[Any, ...]
    train_error: Floats
    validation_error: Floats
    converged: Mask

    @property
    def mean_error(self) -> Floats:
        """Each value's validation error, averaged over the folds."""
        mean: Floats = self.validation_error.mean(axis=1)
        return mean

    @property
    def standard_error(self) -> Floats:
        """The folds' standard deviation over √folds: a rough uncertainty of `mean_error`."""
        folds = self.validation_error.shape[1]
        spread: Floats = self.validation_error.std(axis=1) / max(folds - 1, 1) ** 0.5
        return spread

    @property
    def best_index(self) -> int:
        """Where `mean_error` is lowest: the first such place, if several tie."""
        return int(self.mean_error.round(12).argmin())

    @property
    def best_value(self) -> Any:
        """The value at `best_index`."""
        return self.values[self.best_index]


def cross_val_score(model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5) -> Floats:
    """The accuracy on each fold of a model that was fitted on the others."""
    return finish(cross_val_score_steps(model, X, y, cv))


def cross_val_score_steps(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5
) -> Steps[Floats]:
    """`cross_val_score` in short pieces."""
    table, labels, _, splits = _prepare(model, X, y, cv)
    scores = np.empty(len(splits))
    for fold, (train, test) in enumerate(splits):
        fitting = _fit(clone(model), table[train], labels[train])
        fitted = yield from as_part(fitting, 2 * fold, 2 * len(splits))
        testing = fitted.predict_steps(table[test])
        predicted = yield from as_part(testing, 2 * fold + 1, 2 * len(splits))
        scores[fold] = (predicted == labels[test]).mean()
    return scores


def cross_val_proba(model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5) -> Floats:
    """Each row's probabilities from the fit that left it out: (rows, all of y's classes)."""
    return finish(cross_val_proba_steps(model, X, y, cv))


def cross_val_proba_steps(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5
) -> Steps[Floats]:
    """`cross_val_proba` in short pieces."""
    if not hasattr(model, "predict_proba_steps"):
        raise ValueError(f"{model!r} gives no probabilities.")
    table, labels, classes, splits = _prepare(model, X, y, cv)
    tested = np.sort(np.concatenate([test for _, test in splits]))
    if not np.array_equal(tested, np.arange(len(table))):
        raise ValueError("The folds must hold out every row exactly once.")
    probabilities = np.zeros((len(table), len(classes)))
    for fold, (train, test) in enumerate(splits):
        fitting = _fit(clone(model), table[train], labels[train])
        fitted: Any = yield from as_part(fitting, 2 * fold, 2 * len(splits))
        testing = fitted.predict_proba_steps(table[test])
        # A class that the fold never saw keeps its column, with probability 0.
        cells = np.ix_(test, np.searchsorted(classes, fitted.classes_))
        probabilities[cells] = yield from as_part(testing, 2 * fold + 1, 2 * len(splits))
    return probabilities


def validation_path(
    model: Classifier,
    X: ArrayLike,
    y: ArrayLike,
    parameter: str,
    values: Iterable[Any],
    cv: Folds = 5,
) -> ValidationPath:
    """Cross-validate at each value of a parameter, such as "C" or "svc__C".

    Within a fold each fit starts from the one before, where that cannot change its answer.
    """
    return finish(validation_path_steps(model, X, y, parameter, values, cv))


def validation_path_steps(
    model: Classifier,
    X: ArrayLike,
    y: ArrayLike,
    parameter: str,
    values: Iterable[Any],
    cv: Folds = 5,
) -> Steps[ValidationPath]:
    """`validation_path` in short pieces."""
    table, labels, _, splits = _prepare(model, X, y, cv)
    values = tuple(values)
    if not values:
        raise ValueError(f"There are no values of {parameter} to try.")
    shape = (len(values), len(splits))
    path = ValidationPath(values, np.empty(shape), np.empty(shape), np.empty(shape, dtype=bool))
    parts = 2 * len(values) * len(splits)
    for fold, (train, test) in enumerate(splits):
        copy = clone(model)
        last = final_model(copy)
        if "warm_start" in last.get_params():
            last.set_params(warm_start=not last.warm_start_changes_result)
        owner = copy if parameter in copy.get_params() else last
        for index, value in enumerate(values):
            owner.set_params(**{parameter: value})
            part = 2 * (fold * len(values) + index)
            fitted = yield from as_part(_fit(copy, table[train], labels[train]), part, parts)
            predicted = yield from as_part(fitted.predict_steps(table), part + 1, parts)
            path.train_error[index, fold] = error_rate(labels[train], predicted[train])
            path.validation_error[index, fold] = error_rate(labels[test], predicted[test])
            path.converged[index, fold] = fitted.converged_
    return path


class _OnlyClass(ProbabilisticClassifier):
    """Stands in for the model in a fold whose training rows are all of one class."""

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        yield 1.0
        self.classes_, self.n_features_in_ = np.asarray(y)[:1], np.shape(X)[1]
        self.converged_ = True
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.ones((np.shape(X)[0], 1))


def _fit(model: Classifier, X: Floats, y: Labels) -> Steps[Classifier]:
    return (_OnlyClass() if (y == y[0]).all() else model).fit_steps(X, y)


def _prepare(
    model: object, X: ArrayLike, y: ArrayLike, cv: Folds
) -> tuple[Floats, Labels, Labels, Sequence[Split]]:
    """The rows, their labels, the classes and the splits."""
    if not isinstance(model, Classifier):
        raise ValueError(f"model must be one of boundarylab's, such as SVC(), not {model!r}.")
    table, classes, codes = check_training_data(X, y)
    labels = classes[codes]
    given: Any = cv
    if isinstance(given, Real):
        given = stratified_folds(labels, cv)  # type: ignore[arg-type]
    elif hasattr(given, "get_n_splits"):  # one of scikit-learn's splitters
        given = given.split(table, labels)
    rows = np.arange(len(table))
    try:
        splits = [(rows[train], rows[test]) for train, test in given]
        usable = len(splits) > 0 and all(len(train) and len(test) for train, test in splits)
    except (TypeError, ValueError, IndexError):
        usable = False
    if not usable:
        raise ValueError(
            "cv must be a number of folds, or pairs of training rows and test rows of X."
        )
    return table, labels, classes, splits
