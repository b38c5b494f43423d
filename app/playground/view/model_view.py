"""One model's share of the view. Each stage is remembered, so a change repeats only later ones:

fit  →  backdrop, and the scores of the rows and of the grid  →  decisions at the threshold
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.steps import Steps, between
from boundarylab.drawing import regions
from boundarylab.figure import editor
from boundarylab.figure.memo import Memo, Value, remembered
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import Data
from boundarylab.playground.fitting.decisions import Ranking, Tally, tally
from boundarylab.playground.fitting.fit import FAILURES, Fit, Fitter, class_scores, positive_last
from boundarylab.playground.options import Spec
from boundarylab.playground.settings import Settings
from boundarylab.playground.view import coefficients, model_scene
from boundarylab.playground.view.model_scene import Backdrop, scores_along
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene

MOST_ROWS_SCORED_IN_A_DRAG = 500


@dataclass(frozen=True, eq=False)
class ModelView:
    """Where there are two, `tag` tells their reports apart."""

    fit: Fit
    pair: list[int]
    positive: int
    tag: str
    threshold: float | None
    plane: Plane
    scene: Scene
    keys: list[Key]
    ranking: Ranking | None  # None without a fit, and while the scores wait for a drag to rest
    formulas: list[str]  # This and the next are empty for a model that is not linear.
    tables: list[str]

    @cached_property
    def predicted(self) -> Indices | None:
        return self.ranking.predicted(self.threshold) if self.ranking else None

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        """For each of the data's parts, once the rows are scored."""
        data, predicted = self.fit.data, self.predicted
        return {
            part: tally(data.y[rows], predicted[rows], len(data.class_names), self.positive)
            for part, rows in data.parts.items()
            if predicted is not None
        }


class GridMemo(Generic[Value]):
    """Remembers `make(*arguments, draft)`, of which a fine result also serves as a draft."""

    def __init__(self, make: Callable[..., Steps[Value]]) -> None:
        self._make, self._memo = make, Memo[Value]()
        self._fine: tuple[object, ...] = ()  # the arguments of a fine result

    def steps(self, *arguments: object, draft: bool) -> Steps[Value]:
        draft, self._fine = draft and arguments != self._fine, ()
        key = (*arguments, draft)
        value = yield from self._memo.steps(key, lambda: self._make(*key))
        self._fine = () if draft else arguments
        return value


class ModelRenderer:
    """Makes the model view of the first model, or of the second."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._fitter = settings, Fitter()
        self._backdrop = GridMemo(model_scene.backdrop)
        self._score_grid = GridMemo(model_scene.score_grid)
        self._curves: Memo[Floats] = Memo()
        self._ranking: Memo[Ranking] = Memo()
        self._written = remembered(coefficients.written)

    def steps(self, spec: Spec, tag: str, data: Data, plane: Plane, box: Box) -> Steps[ModelView]:
        settings = self._settings
        fit = yield from between(self._fitter.fit_steps(spec, data, settings.draft), 0, 0.7)
        try:
            scene, keys = yield from between(self._draw_model(fit, plane, box, tag), 0.7, 0.9)
            ranking = yield from between(self._rank(fit), 0.9, 1)
        except FAILURES as problem:  # numbers too large, away from the rows
            fit, ranking = Fit(spec, data, problem=problem), None
            scene, keys = model_scene.empty(plane, box), []
        subject = (fit, settings.pair, settings.positive, tag)
        threshold, written = settings.threshold_of(spec), self._written(*subject)
        view = ModelView(*subject, threshold, plane, scene, keys, ranking, *written)
        self._draw_rows(view)
        return view

    def _rank(self, fit: Fit) -> Steps[Ranking | None]:
        data, positive = fit.data, self._settings.positive
        can_wait = self._settings.draft and len(data.y) > MOST_ROWS_SCORED_IN_A_DRAG
        if fit.pipeline and fit.scores is None and not can_wait:
            fit.scores = yield from class_scores(fit.pipeline, data.inputs, data)
        if (scores := fit.scores) is None:
            return None
        return self._ranking.get((fit, positive), lambda: Ranking(fit, scores, positive))

    def _draw_model(self, fit: Fit, plane: Plane, box: Box, tag: str) -> Steps[Backdrop]:
        settings, names = self._settings, fit.data.short_names
        positive, threshold = settings.positive, settings.threshold_of(fit.spec)
        drawing = self._backdrop.steps(fit, plane, box, settings.pair, draft=settings.draft)
        scene, keys = yield from between(drawing, 0, 0.6)
        scene, keys = scene.copy(), keys.copy()
        if fit.pipeline is None:
            return scene, keys
        classes = positive_last(fit.estimator.classes_.tolist(), positive)
        shading = regions.shading_key(fit.estimator.gives, classes, [names[k] for k in classes])
        keys.append(shading._replace(label=tag + shading.label))
        if settings.is_deciding:  # The grid is then ready for the threshold's first move.
            scoring = self._score_grid.steps(fit, plane, box, draft=settings.draft)
            grid = yield from between(scoring, 0.6, 0.95)
            if threshold is not None and fit.data.class_sizes[positive]:
                keys[:1] = model_scene.draw_threshold(scene, grid[..., positive], threshold)
        if (heights := plane.probability_heights) and fit.model.gives_probabilities:
            scoring = self._curves.steps((fit, plane, box), lambda: scores_along(fit, plane, box))
            curves = yield from between(scoring, 0.95, 1)
            model_scene.draw_probabilities(scene, curves, heights, names, positive, threshold)
        return scene, keys

    def _draw_rows(self, view: ModelView) -> None:
        scene, plane, data = view.scene, view.plane, view.fit.data
        view.keys[:0] = model_scene.draw_rows(scene, data, plane, self._settings.selected)
        if plane.kind != "whole" and view.predicted is not None:
            wrong = view.predicted[data.drawn] != data.y[data.drawn]
            regions.mark_mistakes(scene.in_front(), plane.places[data.drawn], wrong)
            view.keys.append(regions.MISTAKE)
        titles = (view.tag and view.tag + view.fit.model.title, _caption(plane, data))
        scene.title = ": ".join(filter(None, titles))
        scene.background = "paint" if self._settings.tool in editor.PAINTING else "scroll"


def _caption(plane: Plane, data: Data) -> str:
    count = data.source.n_inputs
    return {
        "whole": "",
        "slice": f"A slice through {count} inputs" if count > 1 else "A slice at one value",
        "components": f"Principal components of {count} inputs",
    }[plane.kind]
