"""Cross-validation: judging a model, and choosing a parameter, on rows that it has not seen.

Each fold fits a fresh copy of the model, so a pipeline's scaling never sees the held-out rows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arguments import explains_arguments
from boundarylab.core.arrays import Floats, Labels, Mask
from boundarylab.core.estimator import METHODS, Classifier, ProbabilisticClassifier, clone
from boundarylab.core.pipeline import final_model
from boundarylab.core.selection.scoring import (
    ScoreFunction,
    Scoring,
    answer_steps,
    check_scoring,
    choose_method,
    score_steps,
)
from boundarylab.core.selection.splitters import Split, stratified_folds
from boundarylab.core.steps import Steps, as_part, between, finish
from boundarylab.core.validation import check_choice, check_training_data


@runtime_checkable
class Splitter(Protocol):
    """Such as `KFold`, ours or scikit-learn's."""

    def split(self, X: Any, y: Any) -> Iterable[Split]: ...

    def get_n_splits(self, X: Any, y: Any) -> int: ...


Folds: TypeAlias = int | Splitter | Iterable[Split] | None  # a number means stratified folds
DEFAULT_FOLDS = 5
TIE_DECIMALS = 12  # means that agree this far differ only by rounding


@dataclass(frozen=True, eq=False)
class ValidationPath:
    """Errors and scores along the values of one parameter. Each array is (values, folds).

    An error is always the fraction of rows that are misclassified. A score is what `scoring` names.
    """

    values: tuple[Any, ...]
    train_error: Floats
    validation_error: Floats
    train_score: Floats
    validation_score: Floats
    converged: Mask

    @property
    def mean_error(self) -> Floats:
        """Each value's validation error, averaged over the folds."""
        mean: Floats = self.validation_error.mean(axis=1)
        return mean

    @property
    def standard_error(self) -> Floats:
        """The folds' standard deviation over √folds: a rough uncertainty of `mean_error`."""
        return _standard_error(self.validation_error)

    @property
    def mean_score(self) -> Floats:
        """Each value's validation score, averaged over the folds."""
        mean: Floats = self.validation_score.mean(axis=1)
        return mean

    @property
    def score_standard_error(self) -> Floats:
        """A rough uncertainty of `mean_score`."""
        return _standard_error(self.validation_score)

    @property
    def best_index(self) -> int:
        """Where `mean_score` is highest: the first such place, if several tie."""
        return int(self.mean_score.round(TIE_DECIMALS).argmax())

    @property
    def best_value(self) -> Any:
        """The value at `best_index`."""
        return self.values[self.best_index]


@explains_arguments
def cross_val_score(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5, *, scoring: Scoring = None
) -> Floats:
    """The score on each fold of a model that was fitted on the others: by default, its accuracy."""
    return finish(cross_val_score_steps(model, X, y, cv, scoring=scoring))


def cross_val_score_steps(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5, *, scoring: Scoring = None
) -> Steps[Floats]:
    """`cross_val_score` in short pieces."""
    scorer = check_scoring(scoring)
    table, labels, _, splits = prepare_folds(model, X, y, cv)
    scores = np.empty(len(splits))
    for fold, (train, test) in enumerate(splits):
        fitting = fit_fold(clone(model), table[train], labels[train])
        fitted = yield from as_part(fitting, 2 * fold, 2 * len(splits))
        testing = score_steps(scorer, fitted, table[test], labels[test])
        scores[fold] = yield from as_part(testing, 2 * fold + 1, 2 * len(splits))
    return scores


@explains_arguments
def cross_val_proba(model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5) -> Floats:
    """Each row's probabilities from the fit that left it out: (rows, all of y's classes)."""
    return finish(cross_val_proba_steps(model, X, y, cv))


def cross_val_proba_steps(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5
) -> Steps[Floats]:
    """`cross_val_proba` in short pieces."""
    return cross_val_predict_steps(model, X, y, cv, method="predict_proba")


@explains_arguments
def cross_val_predict(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5, *, method: str = "predict"
) -> Labels:
    """Each row's answer from the fit that left it out."""
    return finish(cross_val_predict_steps(model, X, y, cv, method=method))


def cross_val_predict_steps(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5, *, method: str = "predict"
) -> Steps[Labels]:
    """`cross_val_predict` in short pieces."""
    table, labels, classes, splits = prepare_folds(model, X, y, cv)
    choose_method(model, [check_choice("method", method, METHODS["logits"])])
    tested = np.concatenate([test for _, test in splits])
    if not np.array_equal(np.sort(tested), np.arange(len(table))):
        raise ValueError("The folds must hold out every row exactly once.")
    by_fold = []
    for fold, (train, test) in enumerate(splits):
        fitting = fit_fold(clone(model), table[train], labels[train])
        fitted = yield from as_part(fitting, 2 * fold, 2 * len(splits))
        if method == "decision_function" and len(fitted.classes_) < len(classes):
            raise ValueError("A fold lacks a class, so its scores are unlike the other folds'.")
        testing = answer_steps(fitted, method, table[test])
        answers = yield from as_part(testing, 2 * fold + 1, 2 * len(splits))
        if method == "predict_proba":  # A class that the fold never saw has probability 0.
            seen, answers = answers, np.zeros((len(test), len(classes)))
            answers[:, np.searchsorted(classes, fitted.classes_)] = seen
        by_fold.append(answers)
    in_row_order: Labels = np.concatenate(by_fold)[tested.argsort()]
    return in_row_order


@explains_arguments
def validation_path(
    model: Classifier,
    X: ArrayLike,
    y: ArrayLike,
    parameter: str,
    values: Iterable[Any],
    cv: Folds = 5,
    *,
    scoring: Scoring = None,
) -> ValidationPath:
    """Cross-validate at each value of a parameter, such as "C" or "svc__C".

    Within a fold each fit starts from the one before, where that cannot change its answer.
    """
    return finish(validation_path_steps(model, X, y, parameter, values, cv, scoring=scoring))


def validation_path_steps(
    model: Classifier,
    X: ArrayLike,
    y: ArrayLike,
    parameter: str,
    values: Iterable[Any],
    cv: Folds = 5,
    *,
    scoring: Scoring = None,
) -> Steps[ValidationPath]:
    """`validation_path` in short pieces."""
    scorer = check_scoring(scoring)
    table, labels, _, splits = prepare_folds(model, X, y, cv)
    values = tuple(values)
    if not values:
        raise ValueError(f"There are no values of {parameter} to try.")
    # The first axis is the training rows, then the held-out ones.
    errors, scores = np.empty((2, 2, len(values), len(splits)))
    converged = np.empty((len(values), len(splits)), dtype=bool)
    for fold, split in enumerate(splits):
        copy = clone(model)
        last = final_model(copy)
        owner = copy if parameter in copy.get_params() else last
        for index, value in enumerate(values):
            owner.set_params(**{parameter: value})
            if last.can_start_warm:
                last.set_params(warm_start=not last.warm_start_changes_result)
            trial = _fit_and_judge(copy, table, labels, split, scorer)
            outcome = yield from as_part(trial, fold * len(values) + index, converged.size)
            errors[:, index, fold], scores[:, index, fold], converged[index, fold] = outcome
    return ValidationPath(values, errors[0], errors[1], scores[0], scores[1], converged)


def _fit_and_judge(
    model: Classifier, X: Floats, y: Labels, split: Split, scorer: ScoreFunction
) -> Steps[tuple[list[float], list[float], bool]]:
    """The errors and the scores on both sides of the split, and whether the fit converged."""
    train, _ = split
    fitted = yield from between(fit_fold(model, X[train], y[train]), 0, 0.5)
    predicted = yield from between(fitted.predict_steps(X), 0.5, 0.75)
    errors, scores = [], []
    for side, rows in enumerate(split):
        errors.append(float((predicted[rows] != y[rows]).mean()))
        scoring = score_steps(scorer, fitted, X[rows], y[rows], predicted[rows])
        scores.append((yield from between(as_part(scoring, side, 2), 0.75, 1)))
    yield 1.0
    return errors, scores, fitted.converged_


def _standard_error(by_fold: Floats) -> Floats:
    spread: Floats = by_fold.std(axis=1) / max(by_fold.shape[1] - 1, 1) ** 0.5
    return spread


class _OnlyClass(ProbabilisticClassifier):
    """Stands in for the model in a fold whose training rows are all of one class."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.classes_, self.n_features_in_ = np.asarray(y)[:1], np.shape(X)[1]
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.ones((np.shape(X)[0], 1))


def fit_fold(model: Classifier, X: Floats, y: Labels) -> Steps[Classifier]:
    """Fit the model on a fold's training rows, even if they are all of one class."""
    return (_OnlyClass() if (y == y[0]).all() else model).fit_steps(X, y)


def prepare_folds(
    model: object, X: ArrayLike, y: ArrayLike, cv: Folds
) -> tuple[Floats, Labels, Labels, Sequence[Split]]:
    """The rows, their labels, the classes and the splits."""
    if not isinstance(model, Classifier):
        raise ValueError(f"model must be one of boundarylab's, such as SVC(), not {model!r}.")
    table, classes, codes = check_training_data(X, y)
    labels = classes[codes]
    given: Any = DEFAULT_FOLDS if cv is None else cv
    if isinstance(given, Splitter):
        given = given.split(table, labels)
    elif not isinstance(given, Iterable):
        given = stratified_folds(labels, given)
    rows = np.arange(len(table))
    try:
        splits = [(rows[train], rows[test]) for train, test in given]
        usable = len(splits) > 0 and all(len(train) and len(test) for train, test in splits)
    except (TypeError, ValueError, IndexError):
        usable = False
    if not usable:
        raise ValueError(
            "cv must be a number of folds, a splitter such as KFold(5), "
            "or pairs of training rows and test rows of X."
        )
    return table, labels, classes, splits
