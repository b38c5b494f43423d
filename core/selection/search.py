"""Choosing a model's parameters by cross-validating every combination of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, field
from functools import wraps
from itertools import chain, islice, product
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.estimator import Classifier, clone, with_hyperparameters
from boundarylab.core.selection.cross_validation import Folds, fit_fold, prepare_folds
from boundarylab.core.selection.scoring import Scoring, check_scoring, score_steps
from boundarylab.core.steps import Steps, as_part
from boundarylab.core.validation import NotFittedError

Grid: TypeAlias = Mapping[str, Iterable[Any]]
MAX_CANDIDATES = 10_000


@with_hyperparameters
class GridSearchCV(Classifier):
    """Tries each combination in `param_grid`, and then fits the best on all the rows.

    Of those that tie, the first is best. After `fit` it predicts as `best_estimator_` does.
    """

    estimator: Classifier
    param_grid: Grid | Sequence[Grid]
    _: KW_ONLY
    scoring: Scoring = None
    refit: bool = True
    cv: Folds = None
    return_train_score: bool = False

    best_estimator_: Classifier = field(init=False)
    best_params_: dict[str, Any] = field(init=False)
    best_score_: float = field(init=False)
    best_index_: int = field(init=False)
    cv_results_: dict[str, Any] = field(init=False)

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Steps[Self]:
        """Cross-validate every candidate on the same folds."""
        table, labels, classes, splits = prepare_folds(self.estimator, X, y, self.cv)
        scorer, candidates = check_scoring(self.scoring), _combinations(self.param_grid)
        if not isinstance(self.refit, bool):
            raise ValueError("refit must be True or False. scoring says which candidate is best.")
        models = [clone(self.estimator).set_params(**clone(params)) for params in candidates]
        sides = ("test", "train") if self.return_train_score else ("test",)
        scores = {side: np.empty((len(models), len(splits))) for side in sides}

        def try_on_fold(index: int, fold: int) -> Steps[None]:
            train, test = splits[fold]
            fitting = fit_fold(clone(models[index]), table[train], labels[train])
            fitted = yield from as_part(fitting, 0, len(sides) + 1)
            for part, side in enumerate(sides, start=1):
                rows = test if side == "test" else train
                scoring = score_steps(scorer, fitted, table[rows], labels[rows])
                scores[side][index, fold] = yield from as_part(scoring, part, len(sides) + 1)

        n_fits = len(models) * len(splits) + 1
        for done, (index, fold) in enumerate(np.ndindex(len(models), len(splits))):
            yield from as_part(try_on_fold(index, fold), done, n_fits)
        results = _tabulate(candidates, scores)
        best = int(results["rank_test_score"].argmin())
        if self.refit:
            fitting = models[best].fit_steps(X, y)
            self.best_estimator_ = yield from as_part(fitting, n_fits - 1, n_fits)
            self.converged_, self.failure_ = models[best].converged_, models[best].failure_
        else:
            vars(self).pop("best_estimator_", None)
        self.cv_results_, self.best_index_, self.best_params_ = results, best, candidates[best]
        self.best_score_, self.n_splits_ = float(results["mean_test_score"][best]), len(splits)
        self.classes_ = classes
        self._note_features(X, table.shape[1])
        return self

    @property
    def methods(self) -> tuple[str, ...]:
        """Those of the best model, or before a fit, of the one given."""
        return self._model.methods

    def predict(self, X: ArrayLike) -> Labels:
        """The best model's class for each row."""
        return self._best().predict(X)

    # It has each of these only if the best model has.
    predict_proba = property(lambda self: self._of_best("predict_proba"))
    predict_proba_steps = property(lambda self: self._of_best("predict_proba_steps"))
    decision_function = property(lambda self: self._of_best("decision_function"))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The best model's score by `scoring`."""
        return check_scoring(self.scoring)(self._best(), X, y)

    @property
    def _model(self) -> Classifier:
        model: Classifier = vars(self).get("best_estimator_", self.estimator)
        return model

    def _best(self) -> Classifier:
        self._check_fitted()
        if self._model is self.estimator:
            raise NotFittedError("With refit=False a search keeps no model. Write refit=True.")
        return self._model

    def _of_best(self, name: str) -> Callable[[ArrayLike], Any]:
        @wraps(getattr(self._model, name))  # an AttributeError, if the model has no such method
        def method(X: ArrayLike) -> Any:
            return getattr(self._best(), name)(X)

        return method


def _combinations(param_grid: Grid | Sequence[Grid]) -> list[dict[str, Any]]:
    """Every candidate's parameters. Names are sorted, and the last one's value changes fastest."""
    grids = param_grid if isinstance(param_grid, list | tuple) else [param_grid]
    if not (grids and all(isinstance(grid, Mapping) for grid in grids)):
        raise ValueError("param_grid must be a dict such as {'C': [1, 10]}, or a list of them.")
    every = chain.from_iterable(map(_combinations_of_one, grids))
    candidates = list(islice(every, MAX_CANDIDATES + 1))
    if len(candidates) > MAX_CANDIDATES:
        raise ValueError(f"A search is limited to {MAX_CANDIDATES:,} combinations of values.")
    return candidates


def _combinations_of_one(grid: Any) -> Iterator[dict[str, Any]]:
    names = sorted(grid)
    for name, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Sequence | np.ndarray):
            raise ValueError(f"Give the values of {name} as a list, as in {name!r}: [{values!r}].")
        if len(values) == 0:
            raise ValueError(f"There are no values of {name} to try.")
    for values in product(*(grid[name] for name in names)):
        yield dict(zip(names, values, strict=True))


def _tabulate(candidates: list[dict[str, Any]], scores: dict[str, Floats]) -> dict[str, Any]:
    """`cv_results_`: columns with one entry a candidate."""
    columns: dict[str, Any] = {}
    for name in dict.fromkeys(name for params in candidates for name in params):
        columns[f"param_{name}"] = np.fromiter((params.get(name) for params in candidates), object)
    columns["params"] = candidates
    for side, by_fold in scores.items():
        columns |= {f"split{fold}_{side}_score": each for fold, each in enumerate(by_fold.T)}
        columns[f"mean_{side}_score"] = by_fold.mean(axis=1)
        columns[f"std_{side}_score"] = by_fold.std(axis=1)
    losses = -columns["mean_test_score"]
    columns["rank_test_score"] = 1 + np.sort(losses).searchsorted(losses)  # NaN sorts last
    return columns
