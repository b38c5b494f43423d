"""The charts of a threshold: the first model's scores, and each model's two curves."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from boundarylab.core.arrays import Mask
from boundarylab.core.metrics.roc import precision_recall_curve, roc_curve
from boundarylab.figure import text
from boundarylab.figure.memo import Memo
from boundarylab.playground.fitting import decisions
from boundarylab.playground.view.model_view import ModelView
from boundarylab.plots import look, roc_curves
from boundarylab.plots.names import told_apart
from boundarylab.plots.scene import Scene

ROWS = {"train": "training rows", "test": "test rows"}
_OUTLIERS = 0.01  # the share of a model's scores that may lie beyond its histogram

Span = tuple[float, float]


class ThresholdCharts:
    """Keeps the curves, so that a new threshold only moves the marks on them."""

    def __init__(self) -> None:
        self._charts: Memo[tuple[Span, list[Scene]]] = Memo()
        self.span = (0.0, 1.0)  # of the scores last drawn
        self.rest = 0.5  # where the handle waits until a threshold is chosen

    def draw(self, views: Sequence[ModelView]) -> dict[str, Scene]:
        """The charts, by their roles in playground.css."""
        key = tuple((view.fit, view.positive, view.ranking) for view in views)
        self.span, charts = self._charts.get(key, lambda: _charts(views))
        histogram, roc, precision_recall = (chart.copy() for chart in charts)
        threshold, fit = views[0].threshold, views[0].fit
        if threshold is None:
            threshold = decisions.own_threshold(fit.model, fit.data)
        if threshold is None:
            self.rest = _rest(views[0], self.span)
        _mark_threshold(histogram, threshold, self.span, self.rest)
        for view, color in zip(views, roc_curves.CURVE_COLORS, strict=False):
            if tally := view.tallies.get(view.fit.data.judged_part):
                for scene, x, y in (
                    (roc, tally.false_positive_rate, tally.recall),
                    (precision_recall, tally.recall, tally.precision),
                ):
                    if x is not None and y is not None:
                        scene.in_front().markers((x, y), color, size=12)
        return {"scores": histogram, "roc": roc, "precision": precision_recall}


def _charts(views: Sequence[ModelView]) -> tuple[Span, list[Scene]]:
    data, span = views[0].fit.data, _span(views[0])
    is_positive = data.y[data.parts[data.judged_part]] == views[0].positive
    ranked = [view.ranking and view.ranking.against_the_rest(data.judged_part) for view in views]
    nothing = (np.empty(0), np.empty(0))
    roc = roc_curves.roc(
        [roc_curve(*pair)[:2] if pair else nothing for pair in ranked], title="ROC"
    )
    roc.text((0.42, 0.42), roc_curves.CHANCE.label, look.MUTED, align="left", offset=(4, -8))
    trades = [precision_recall_curve(*pair)[1::-1] if pair else nothing for pair in ranked]
    prevalence = np.count_nonzero(is_positive) / (len(is_positive) or 1)
    precision_recall = roc_curves.precision_recall(trades, prevalence, title="Precision–recall")
    return span, [_histogram(views[0], is_positive, span), roc, precision_recall]


def _span(view: ModelView) -> Span:
    if not view.fit.model.gives_margins:
        return 0, 1
    if len(view.fit.machines) > 1:
        return -0.5, len(view.fit.estimator.classes_) - 0.5  # nearly its count of votes
    if view.ranking is None or not view.fit.data.class_sizes[view.positive]:
        return -2, 2
    reach = max(2, math.ceil(np.quantile(abs(view.ranking.scores), 1 - _OUTLIERS)))
    return -float(reach), float(reach)


def _histogram(view: ModelView, is_positive: Mask, span: Span) -> Scene:
    data, positive = view.fit.data, view.positive
    names = told_apart(data.class_names)
    above = below = np.empty(0)
    if view.ranking:
        own = view.ranking.scores[data.parts[data.judged_part]]
        above, below = own[is_positive], own[~is_positive]
    other, others = (
        (1 - positive, names[1 - positive]) if len(names) == 2 else (look.MUTED, "others")
    )
    scene = roc_curves.histograms(
        above,
        below,
        span,
        colors=(positive, other),
        xlabel=f"{view.fit.model.scale} of {names[positive]}",
        title=f"{view.tag}Scores of the {ROWS[data.judged_part]}",
    )
    box = scene.box
    scene.text((box.left, box.top), f"truly {names[positive]}", align="left", offset=(5, -10))
    scene.text((box.right, box.bottom), f"truly {others}", align="right", offset=(-5, 10))
    scene.background = "paint"  # so that a drag from anywhere on it moves the threshold
    return scene


def _rest(view: ModelView, span: Span) -> float:
    """The threshold that calls as many rows positive as the model's own rule does."""
    if not view.ranking:
        return sum(span) / 2
    scores = np.sort(view.ranking.scores)
    others = np.count_nonzero(view.ranking.predicted(None) != view.positive)
    return round(float(scores[max(others - 1, 0) : others + 1].mean()), 2)


def _mark_threshold(histogram: Scene, threshold: float | None, span: Span, rest: float) -> None:
    scene = histogram.in_front()
    at = float(np.clip(rest if threshold is None else threshold, *span))
    if threshold is not None:
        scene.line([(at, scene.box.bottom), (at, scene.box.top)])
        if axis := histogram.x:
            histogram.x = replace(axis, title=f"{axis.title}: threshold {text.fixed(threshold)}")
    scene.knobs("threshold", (at, 0), "Threshold")
