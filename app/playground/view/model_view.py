"""One model's share of the view. Each stage is remembered, so a change repeats only later ones:

fit  →  backdrop, and the scores of the rows and of the grid  →  decisions at the threshold
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from boundarylab.core.arrays import Floats
from boundarylab.core.pipeline import Pipeline
from boundarylab.core.steps import Steps, between
from boundarylab.drawing import regions
from boundarylab.figure import editor
from boundarylab.figure.memo import Memo
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import Data
from boundarylab.playground.fitting import decisions
from boundarylab.playground.fitting.decisions import Outcome, Ranking
from boundarylab.playground.fitting.fit import FAILURES, Fit, Fitter, positive_last
from boundarylab.playground.settings import Settings
from boundarylab.playground.view import coefficients, model_scene
from boundarylab.playground.view.model_scene import KeyedScene
from boundarylab.plots.box import Box

MOST_ROWS_SCORED_IN_A_DRAG = 500

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Scored:
    """What a fit's scores say of the rows, whatever the threshold."""

    fit: Fit
    ranking: Ranking

    @cached_property
    def measures(self) -> dict[str, dict[str, float]]:
        """By name, then by part."""
        areas = decisions.areas(self.fit.data, self.ranking) if self.fit.model.scale else {}
        return {"log_loss": self.fit.log_losses(), "auc": areas}

    def has_ties(self, threshold: float | None) -> bool:
        """Whether rounding could change a row's class, or its rank by probability."""
        return self._has_tied_ranks or self.ranking.has_close_call(threshold)

    @cached_property
    def _has_tied_ranks(self) -> bool:
        return self.ranking.has_tied_ranks(self.fit.places)


@dataclass(frozen=True, eq=False)
class ModelView:
    """Where there are two, `tag` tells their reports apart."""

    fit: Fit
    plane: Plane
    layers: KeyedScene
    tag: str
    pair: list[int]
    positive: int
    threshold: float | None
    scored: Scored | None  # None without a fit, and while the scores wait for a drag to rest
    formulas: list[str]  # This and the next are empty for a model that is not linear.
    tables: list[str]

    @cached_property
    def outcome(self) -> Outcome | None:
        if self.scored is None:
            return None
        return decisions.decide(self.fit.data, self.scored.ranking, self.threshold)


class GridMemo(Generic[Value]):
    """A `Memo` of work on a grid, in which a fine result also serves as a draft."""

    def __init__(self) -> None:
        self._memo: Memo[Value] = Memo()
        self._fine_key: tuple[object, ...] | None = None

    def steps(
        self, key: tuple[object, ...], draft: bool, make: Callable[[bool], Steps[Value]]
    ) -> Steps[Value]:
        draft = draft and key != self._fine_key
        self._fine_key = None
        value = yield from self._memo.steps((*key, draft), lambda: make(draft))
        self._fine_key = None if draft else key
        return value


class ModelRenderer:
    """Makes the model view of the first model (`index` 0) or of the second."""

    def __init__(self, settings: Settings, index: int) -> None:
        self._settings, self._index = settings, index
        self._fitter = Fitter()
        self._backdrop: GridMemo[KeyedScene] = GridMemo()
        self._score_grid: GridMemo[Floats] = GridMemo()
        self._curves: Memo[Floats] = Memo()
        self._scored: Memo[Scored] = Memo()
        self._formulas: Memo[list[str]] = Memo()
        self._tables: Memo[list[str]] = Memo()

    def steps(self, data: Data, plane: Plane, box: Box) -> Steps[ModelView]:
        settings = self._settings
        spec = settings.specs()[self._index]
        fit = yield from between(self._fitter.fit_steps(spec, data, settings.draft), 0, 0.7)
        try:
            layers = yield from between(self._draw_model(fit, plane, box), 0.7, 0.9)
            if not settings.draft or len(data.y) <= MOST_ROWS_SCORED_IN_A_DRAG:
                yield from between(fit.score_steps(), 0.9, 1)
        except FAILURES as problem:  # numbers too large, away from the rows
            fit, layers = Fit(spec, data, problem=problem), model_scene.empty(plane, box)
        tag = "" if settings.second_model == "none" else f"({self._index + 1}) "
        positive, threshold = settings.positive, settings.threshold_of(spec)
        subject = (fit, settings.pair, positive, tag)
        formulas = self._formulas.get(subject, lambda: coefficients.formulas(*subject))
        tables = self._tables.get(subject, lambda: coefficients.tables(*subject))
        scored = self._score(fit)
        view = ModelView(
            fit, plane, layers, tag, settings.pair, positive, threshold, scored, formulas, tables
        )
        self._finish(view)
        return view

    def _draw_model(self, fit: Fit, plane: Plane, box: Box) -> Steps[KeyedScene]:
        settings, pair = self._settings, self._settings.pair
        steps = self._backdrop.steps(
            (fit, plane, box, pair),
            settings.draft,
            lambda draft: model_scene.backdrop(fit, plane, box, pair, draft),
        )
        layers = (yield from between(steps, 0, 0.6)).copy()
        if fit.pipeline is None:
            return layers
        classes = positive_last(fit.estimator.classes_.tolist(), settings.positive)
        names = [fit.data.short_names[index] for index in classes]
        layers.keys.append(regions.shading_key(fit.estimator.gives, classes, names))
        model, threshold = plane.model_in(fit.pipeline), settings.threshold_of(fit.spec)
        if settings.is_deciding:
            yield from between(self._draw_threshold(layers, fit, plane, model), 0.6, 0.95)
        if (heights := plane.probability_heights) and fit.model.gives_probabilities:
            scoring = self._curves.steps(
                (fit, plane, box), lambda: model_scene.scores_along(model, fit.data, box)
            )
            curves = yield from between(scoring, 0.95, 1)
            names, positive = fit.data.short_names, settings.positive
            model_scene.draw_probabilities(layers, curves, heights, names, positive, threshold)
        return layers

    def _draw_threshold(
        self, layers: KeyedScene, fit: Fit, plane: Plane, model: Pipeline
    ) -> Steps[None]:
        settings, box = self._settings, layers.scene.box
        scoring = self._score_grid.steps(
            (fit, plane, box),
            settings.draft,
            lambda draft: model_scene.score_grid(model, fit.data, box, draft),
        )
        grid = yield from scoring
        threshold = settings.threshold_of(fit.spec)
        if threshold is not None and fit.data.class_sizes[settings.positive]:
            model_scene.draw_threshold(layers, grid[..., settings.positive], threshold)

    def _score(self, fit: Fit) -> Scored | None:
        scores, positive = fit.scores, self._settings.positive
        if scores is None:
            return None
        ranking = Ranking(scores, positive, fit.model.is_svm)
        return self._scored.get((fit, positive), lambda: Scored(fit, ranking))

    def _finish(self, view: ModelView) -> None:
        settings, layers, data = self._settings, view.layers, view.fit.data
        model_scene.draw_rows(layers, data, view.plane, settings.selected)
        if view.plane.kind != "whole" and view.outcome:
            model_scene.draw_mistakes(layers, data, view.plane, view.outcome.predicted)
        titles = (view.tag and view.tag + view.fit.model.title, _caption(view.plane, data))
        layers.scene.title = ": ".join(filter(None, titles))
        layers.scene.background = "paint" if settings.tool in editor.PAINTING else "scroll"
        layers.keys[:] = [
            key._replace(label=view.tag + key.label) if key.kind == "shade" else key
            for key in layers.keys
        ]


def _caption(plane: Plane, data: Data) -> str:
    count = data.source.n_inputs
    return {
        "whole": "",
        "slice": f"A slice through {count} inputs" if count > 1 else "A slice at one value",
        "components": f"Principal components of {count} inputs",
    }[plane.kind]
