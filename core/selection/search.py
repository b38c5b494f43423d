"""Choosing a model's parameters by cross-validating every combination of them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, field
from itertools import product
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats
from boundarylab.core.estimator import Classifier, Wrapper, clone, with_hyperparameters
from boundarylab.core.selection.cross_validation import CrossValidation, Folds
from boundarylab.core.selection.scoring import Scoring, check_scoring
from boundarylab.core.selection.splitters import Split
from boundarylab.core.steps import Steps, as_part
from boundarylab.core.validation import NotFittedError

Grid: TypeAlias = Mapping[str, Iterable[Any]]
MAX_CANDIDATES = 10_000


@with_hyperparameters
class GridSearchCV(Wrapper):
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
        folds = CrossValidation(self.estimator, X, y, self.cv)
        scorer, candidates = check_scoring(self.scoring), _combinations(self.param_grid)
        if not isinstance(self.refit, bool):
            raise ValueError("refit must be True or False. scoring says which candidate is best.")
        models = [clone(self.estimator).set_params(**clone(params)) for params in candidates]
        sides = ("test", "train") if self.return_train_score else ("test",)

        def judge(fitted: Classifier, split: Split) -> Steps[list[float]]:
            return folds.scores(fitted, scorer, split[::-1][: len(sides)])

        n_splits = len(folds.splits)
        scores = np.empty((len(sides), len(models), n_splits))
        for index, model in enumerate(models):
            by_fold = yield from as_part(folds.each_fold(model, judge), index, len(models) + 1)
            scores[:, index] = np.transpose(by_fold)
        results = _tabulate(candidates, dict(zip(sides, scores, strict=True)))
        best = int(results["rank_test_score"].argmin())
        if self.refit:
            fitting = models[best].fit_steps(X, y)
            self.best_estimator_ = yield from as_part(fitting, len(models), len(models) + 1)
            self._note_outcome()
        else:
            vars(self).pop("best_estimator_", None)
        self.cv_results_, self.best_index_, self.best_params_ = results, best, candidates[best]
        self.best_score_, self.n_splits_ = float(results["mean_test_score"][best]), n_splits
        self.classes_ = folds.classes
        self._note_features(X, folds.X.shape[1])
        return self

    @property
    def model(self) -> Classifier:
        """The best model or, until there is one, the model that was given."""
        model: Classifier = vars(self).get("best_estimator_", self.estimator)
        return model

    def model_input(self, X: ArrayLike) -> ArrayLike:
        """X itself, if there is a best model to give it to."""
        self._check_fitted()
        if self.model is self.estimator:
            raise NotFittedError("With refit=False a search keeps no model. Write refit=True.")
        return X

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The best model's score by `scoring`."""
        return check_scoring(self.scoring)(self.model, self.model_input(X), y)


def _combinations(param_grid: Grid | Sequence[Grid]) -> list[dict[str, Any]]:
    """Every candidate's parameters. Names are sorted, and the last one's value changes fastest."""
    grids: Any = param_grid if isinstance(param_grid, list | tuple) else [param_grid]
    if not (grids and all(isinstance(grid, Mapping) for grid in grids)):
        raise ValueError("param_grid must be a dict such as {'C': [1, 10]}, or a list of them.")
    for name, values in (entry for grid in grids for entry in grid.items()):
        if isinstance(values, str) or not isinstance(values, Sequence | np.ndarray):
            raise ValueError(f"Give the values of {name} as a list, as in {name!r}: [{values!r}].")
        if len(values) == 0:
            raise ValueError(f"There are no values of {name} to try.")
    if sum(math.prod(map(len, grid.values())) for grid in grids) > MAX_CANDIDATES:
        raise ValueError(f"A search is limited to {MAX_CANDIDATES:,} combinations of values.")
    choices = ([[(name, value) for value in grid[name]] for name in sorted(grid)] for grid in grids)
    return [dict(chosen) for of_grid in choices for chosen in product(*of_grid)]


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
