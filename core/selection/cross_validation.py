"""Cross-validation: judging a model, and choosing a parameter, on rows that it has not seen.

Each fold fits a fresh copy of the model, so a pipeline's scaling never sees the held-out rows.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arguments import explains_arguments
from boundarylab.core.arrays import Floats, Indices, Labels, Mask
from boundarylab.core.estimator import Classifier, ProbabilisticClassifier, clone
from boundarylab.core.pipeline import final_model
from boundarylab.core.selection.scoring import (
    METHODS,
    ScoreFunction,
    Scoring,
    answer_steps,
    check_scoring,
    choose_method,
    score_steps,
)
from boundarylab.core.selection.splitters import Split, stratified_folds
from boundarylab.core.steps import Result, Steps, as_part, at_once, between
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


class CrossValidation:
    """The rows `X`, their labels `y`, and the `splits` of them on which a model is judged."""

    def __init__(self, model: object, X: ArrayLike, y: ArrayLike, cv: Folds) -> None:
        if not isinstance(model, Classifier):
            raise ValueError(f"model must be one of boundarylab's, such as SVC(), not {model!r}.")
        self.X, self.classes, codes = check_training_data(X, y)
        self.y = self.classes[codes]
        self.splits = _splits(DEFAULT_FOLDS if cv is None else cv, self.X, self.y)

    def fit(self, model: Classifier, train: Indices) -> Steps[Classifier]:
        """Fit the model on these rows, even if they are all of one class."""
        y = self.y[train]
        return (_OnlyClass() if (y == y[0]).all() else model).fit_steps(self.X[train], y)

    def each_fold(
        self, model: Classifier, judge: Callable[[Classifier, Split], Steps[Result]]
    ) -> Steps[list[Result]]:
        """What `judge` makes of a fresh copy of the model, fitted on each fold in turn."""
        verdicts, n_parts = [], 2 * len(self.splits)
        for fold, split in enumerate(self.splits):
            fitted = yield from as_part(self.fit(clone(model), split[0]), 2 * fold, n_parts)
            verdicts.append((yield from as_part(judge(fitted, split), 2 * fold + 1, n_parts)))
        return verdicts

    def scores(
        self,
        fitted: Classifier,
        scorer: ScoreFunction,
        parts: Sequence[Indices],
        predicted: Labels | None = None,
    ) -> Steps[list[float]]:
        """The score on each of these sets of rows. `predicted` may give every row's class."""
        found = []
        for index, rows in enumerate(parts):
            known = None if predicted is None else predicted[rows]
            scoring = score_steps(scorer, fitted, self.X[rows], self.y[rows], known)
            found.append((yield from as_part(scoring, index, len(parts))))
        return found


def cross_val_score_steps(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5, *, scoring: Scoring = None
) -> Steps[Floats]:
    """The score on each fold of a model that was fitted on the others: by default, its accuracy."""
    scorer, folds = check_scoring(scoring), CrossValidation(model, X, y, cv)
    scores = folds.each_fold(model, lambda fitted, split: folds.scores(fitted, scorer, split[1:]))
    return np.ravel((yield from scores))


def cross_val_proba_steps(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5
) -> Steps[Floats]:
    """Each row's probabilities from the fit that left it out: (rows, all of y's classes)."""
    return cross_val_predict_steps(model, X, y, cv, method="predict_proba")


def cross_val_predict_steps(
    model: Classifier, X: ArrayLike, y: ArrayLike, cv: Folds = 5, *, method: str = "predict"
) -> Steps[Labels]:
    """Each row's answer from the fit that left it out."""
    folds = CrossValidation(model, X, y, cv)
    choose_method(model, [check_choice("method", method, METHODS)])
    tested = np.concatenate([test for _, test in folds.splits])
    if not np.array_equal(np.sort(tested), np.arange(len(folds.X))):
        raise ValueError("The folds must hold out every row exactly once.")

    def answer(fitted: Classifier, split: Split) -> Steps[Labels]:
        if method == "decision_function" and len(fitted.classes_) < len(folds.classes):
            raise ValueError("A fold lacks a class, so its scores are unlike the other folds'.")
        answers: Labels = yield from answer_steps(fitted, method, folds.X[split[1]])
        if method == "predict_proba":  # A class that the fold never saw has probability 0.
            seen, answers = answers, np.zeros((len(answers), len(folds.classes)))
            answers[:, np.searchsorted(folds.classes, fitted.classes_)] = seen
        return answers

    by_fold = yield from folds.each_fold(model, answer)
    in_row_order: Labels = np.concatenate(by_fold)[tested.argsort()]
    return in_row_order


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
    """Cross-validate at each value of a parameter, such as "C" or "svc__C".

    Within a fold each fit starts from the one before, where that cannot change its answer.
    """
    scorer, folds = check_scoring(scoring), CrossValidation(model, X, y, cv)
    values = tuple(values)
    if not values:
        raise ValueError(f"There are no values of {parameter} to try.")

    def trial(copy: Classifier, split: Split) -> Steps[tuple[list[float], list[float], bool]]:
        fitted = yield from between(folds.fit(copy, split[0]), 0, 0.5)
        predicted = yield from between(fitted.predict_steps(folds.X), 0.5, 0.75)
        scores = yield from between(folds.scores(fitted, scorer, split, predicted), 0.75, 1)
        yield 1.0
        return [(predicted != folds.y)[rows].mean() for rows in split], scores, fitted.converged_

    # The first axis is the training rows, then the held-out ones.
    errors, scores = np.empty((2, 2, len(values), len(folds.splits)))
    converged = np.empty((len(values), len(folds.splits)), dtype=bool)
    for fold, split in enumerate(folds.splits):
        copy = clone(model)
        last = final_model(copy)
        owner = copy if parameter in copy.get_params() else last
        for index, value in enumerate(values):
            owner.set_params(**{parameter: value})
            if last.can_start_warm:
                last.set_params(warm_start=not last.warm_start_changes_result)
            done = fold * len(values) + index
            outcome = yield from as_part(trial(copy, split), done, converged.size)
            errors[:, index, fold], scores[:, index, fold], converged[index, fold] = outcome
    return ValidationPath(values, errors[0], errors[1], scores[0], scores[1], converged)


cross_val_score = explains_arguments(at_once(cross_val_score_steps))
cross_val_proba = explains_arguments(at_once(cross_val_proba_steps))
cross_val_predict = explains_arguments(at_once(cross_val_predict_steps))
validation_path = explains_arguments(at_once(validation_path_steps))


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


def _splits(given: Any, X: Floats, y: Labels) -> list[Split]:
    if isinstance(given, Splitter):
        given = given.split(X, y)
    elif not isinstance(given, Iterable):
        given = stratified_folds(y, given)
    rows = np.arange(len(X))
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
    return splits
