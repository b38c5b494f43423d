"""Fits one model to the training rows, from the last fit where that helps, and scores the rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.core import inspection
from boundarylab.core.arrays import Floats
from boundarylab.core.convergence import collect_failures
from boundarylab.core.models.svm.binary import BinarySVM
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.pipeline import Pipeline
from boundarylab.core.preprocessing.scaling import StandardScaler
from boundarylab.core.selection.scoring import answer_steps
from boundarylab.core.steps import Steps
from boundarylab.figure.memo import Memo
from boundarylab.playground import models
from boundarylab.playground.data.rows import Data
from boundarylab.playground.options import Spec

ROWS_SEEN_IN_A_DRAFT = 2_000  # by a network, which then catches up when the drag ends
FAILURES = (ValueError, ArithmeticError, MemoryError)  # that data can cause


@dataclass(eq=False)
class Fit:
    """A fitted pipeline, or else the `problem` that prevented one."""

    spec: Spec
    data: Data
    pipeline: Pipeline | None = None
    problem: Exception | None = None
    is_rough: bool = False  # good enough for a drag, but not what a fresh fit would give
    scores: Floats | None = None  # the rows' `class_scores`, once they have been asked for

    @property
    def model(self) -> models.Model:
        return models.MODELS[self.spec["model"]]

    @property
    def estimator(self) -> Any:
        return self.pipeline.model if self.pipeline else None

    @property
    def is_repeatable(self) -> bool:
        """Whether a fresh fit would give the same. An SVM's α may depend on where it started."""
        return not (self.is_rough or (self.machines and self.estimator.depends_on_start_))

    @cached_property
    def machines(self) -> Mapping[tuple[int, int], BinarySVM]:
        """An SVM's machines, by the data's classes: its own skip any class that has no rows."""
        if not self.pipeline or not self.model.is_svm:
            return {}
        classes = self.estimator.classes_.tolist()
        return {(classes[i], classes[j]): m for (i, j), m in self.estimator.machines_.items()}

    @cached_property
    def equation(self) -> inspection.Equation | None:
        if self.pipeline is None or not self.model.is_linear(self.spec):
            return None
        equation = inspection.linear_equation(self.pipeline, self.data.source.input_names)
        return equation if np.isfinite(equation.coef.sum() + equation.intercept.sum()) else None

    @cached_property
    def term_spreads(self) -> Floats:
        """The standard deviation of each of the equation's terms, over the training rows."""
        assert self.pipeline is not None
        X = self.data.encoded(self.data.training.X)
        terms = inspection.terms_in(inspection.feature_formulas(self.pipeline))
        with np.errstate(over="ignore", invalid="ignore"):
            spreads = [X[:, list(term)].prod(axis=1).std() for term in terms]
        return np.nan_to_num(spreads, posinf=0)

    @cached_property
    def standard_errors(self) -> inspection.StandardErrors | None:
        if self.pipeline is None or self.equation is None:
            return None
        with np.errstate(over="ignore"):
            errors = inspection.standard_errors(self.pipeline, self.data.training.X)
        return errors if errors and np.isfinite(errors.coef + errors.intercept).all() else None

    @cached_property
    def is_collinear(self) -> bool:
        """Whether, on the training rows, a feature is constant or a sum of others."""
        assert self.pipeline is not None
        features = StandardScaler().fit_transform(self.pipeline.model_input(self.data.training.X))
        sizes = np.linalg.eigvalsh(features.T @ features)
        return bool(sizes[0] <= sizes[-1] / inspection.WORST_CONDITION)

    @cached_property
    def places(self) -> Floats:
        """A number for each row, which only rows with the same inputs share."""
        inputs = self.data.inputs
        places: Floats = (inputs * RandomStream(0).uniform(inputs.shape[1])).sum(axis=1)
        return places

    def shown_pair(self, wanted: list[int]) -> tuple[int, int] | None:
        """The pair of classes whose margins are drawn."""
        pair = (min(wanted), max(wanted))
        return pair if pair in self.machines else next(iter(self.machines), None)


def positive_last(classes: Iterable[int], positive: int) -> list[int]:
    """A score of two classes speaks for the second, so the positive one goes there."""
    return sorted(classes, key=lambda index: index == positive)


def class_scores(pipeline: Pipeline, X: Floats, data: Data) -> Steps[Floats]:
    """Each row's score for each of the data's classes, of which the model predicts the largest.

    They are probabilities, or else its `decision_function`: −f and f for two classes.
    """
    gives = pipeline.model.gives
    unseen = -np.inf if gives == "margins" else 0.0  # a class that has no training row
    scores = np.full((len(X), len(data.class_names)), unseen)
    if gives == "margins":
        own = yield from answer_steps(pipeline, "decision_function", X)
        scores[:, pipeline.classes_] = np.outer(own, (-1, 1)) if own.ndim == 1 else own
    elif gives == "classes":
        scores[np.arange(len(X)), (yield from pipeline.predict_steps(X))] = 1
    else:
        scores[:, pipeline.classes_] = yield from pipeline.predict_proba_steps(X)
    return scores


class Fitter:
    """Keeps one model between redraws."""

    def __init__(self) -> None:
        self._pipeline: Memo[Pipeline] = Memo()
        self._last: Fit | None = None

    def fit_steps(self, spec: Spec, data: Data, draft: bool) -> Steps[Fit]:
        last = self._last
        if last and (last.spec != spec or last.data.source is not data.source):
            last = None
        fit = last
        if not fit or fit.data is not data:
            fit = yield from self._attempt(spec, data, follows_drag=draft and last is not None)
        if not (draft or fit.is_repeatable):
            fit = yield from self._attempt(spec, data, cold=True)
        return fit

    def _attempt(self, spec: Spec, data: Data, **start: bool) -> Steps[Fit]:
        self._last = None  # its pipeline is about to change in place
        try:
            _check(spec, data)
            self._last = yield from self._fit(spec, data, **start)
        except FAILURES as problem:
            self._last = Fit(spec, data, problem=problem)
        return self._last

    def _fit(
        self, spec: Spec, data: Data, follows_drag: bool = False, cold: bool = False
    ) -> Steps[Fit]:
        shape = (data.source, *map(spec.get, ("model", "standardize", "features", "class_weight")))
        pipeline = self._pipeline.get(shape, lambda: models.build(spec, data.source.categories))
        estimator, arguments = pipeline.model, models.arguments(spec)
        rough = follows_drag and estimator.warm_start_changes_result
        if estimator.can_start_warm:
            arguments["warm_start"] = rough or not (cold or estimator.warm_start_changes_result)
        if rough:
            arguments["max_iter"] = min(10, max(1, ROWS_SEEN_IN_A_DRAFT // len(data.train)))
        estimator.set_params(**arguments)
        # Each model view tells of its own failure, in the playground's words.
        yield from collect_failures(pipeline.fit_steps(data.training.X, data.training.y))
        return Fit(spec, data, pipeline, is_rough=rough)


def _check(spec: Spec, data: Data) -> None:
    rows = len(data.train)
    if advice := data.training.advice():
        raise ValueError(f"Among the training rows: {advice}" if len(data.test) else advice)
    if data.encoder and not data.encoder.outputs():
        raise ValueError("Every training row has the same inputs. Tick another column.")
    models.check_size(spec, rows)
    if spec.get("k", 0) > rows:
        raise ValueError(
            f"k is {spec['k']:,}, but there are only {rows:,} rows to train on. "
            "Lower k, or add points."
        )
