"""The charts of a threshold: the first model's scores, and each model's two curves."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from boundarylab.core.metrics.roc import precision_recall_curve, roc_curve
from boundarylab.figure import text
from boundarylab.figure.memo import Memo
from boundarylab.playground.fitting import decisions
from boundarylab.playground.view.model_scene import KeyedScene
from boundarylab.playground.view.model_view import ModelView
from boundarylab.plots import look, roc_curves
from boundarylab.plots.names import LONGEST_HEADING, told_apart

THRESHOLD = "threshold"  # the name of its handle
ROWS = {"train": "training rows", "test": "test rows"}
_OUTLIERS = 0.01  # the share of a model's scores that may lie beyond its histogram

Span = tuple[float, float]


class ThresholdCharts:
    """Keeps the curves, so that a new threshold only moves the marks on them."""

    def __init__(self) -> None:
        self._charts: Memo[tuple[Span, list[KeyedScene]]] = Memo()
        self.span = (0.0, 1.0)  # of the scores last drawn

    def draw(self, views: Sequence[ModelView]) -> dict[str, KeyedScene]:
        """The charts, by their roles in playground.css."""
        key = tuple((view.fit, view.positive, view.scored) for view in views)
        self.span, charts = self._charts.get(key, lambda: _charts(views))
        histogram, roc, precision_recall = (chart.copy() for chart in charts)
        _mark_threshold(histogram, views[0], self.span)
        for view, color in zip(views, roc_curves.CURVE_COLORS, strict=False):
            if view.outcome is None:
                continue
            tally = view.outcome.tallies[view.fit.data.judged_part]
            for layers, x, y in (
                (roc, tally.false_positive_rate, tally.recall),
                (precision_recall, tally.recall, tally.precision),
            ):
                if x is not None and y is not None:
                    layers.scene.in_front().markers((x, y), color, size=12)
        return {"scores": histogram, "roc": roc, "precision": precision_recall}


def _charts(views: Sequence[ModelView]) -> tuple[Span, list[KeyedScene]]:
    data, positive = views[0].fit.data, views[0].positive
    part = data.judged_part
    ranked = [
        decisions.against_the_rest(data, view.scored.ranking, part)
        if view.scored and view.fit.model.scale
        else None
        for view in views
    ]
    nothing = (np.empty(0), np.empty(0))
    rates = [roc_curve(*pair)[:2] if pair else nothing for pair in ranked]
    trades = [precision_recall_curve(*pair)[1::-1] if pair else nothing for pair in ranked]
    prevalence = np.count_nonzero(data.y[data.parts[part]] == positive) / (
        len(data.parts[part]) or 1
    )
    # A lone curve needs no entry in the legend, and guessing is named where it is drawn.
    keys = [roc_curves.curve_key(f"{view.tag}all thresholds", i) for i, view in enumerate(views)]
    roc = roc_curves.roc(rates, title="ROC")
    roc.text((0.42, 0.42), roc_curves.CHANCE.label, look.MUTED, align="left", offset=(4, -8))
    span = _span(views[0])
    return span, [
        _histogram(views[0], span),
        KeyedScene(roc, keys if views[1:] else []),
        KeyedScene(roc_curves.precision_recall(trades, prevalence, title="Precision–recall"), []),
    ]


def _span(view: ModelView) -> Span:
    if not view.fit.model.gives_margins:
        return 0, 1
    if len(view.fit.machines) > 1:
        return -0.5, len(view.fit.estimator.classes_) - 0.5  # nearly its count of votes
    if view.scored is None or not view.fit.data.class_sizes[view.positive]:
        return -2, 2
    reach = max(2, math.ceil(np.quantile(abs(view.scored.ranking.scores), 1 - _OUTLIERS)))
    return -float(reach), float(reach)


def _histogram(view: ModelView, span: Span) -> KeyedScene:
    data, positive = view.fit.data, view.positive
    names, rows = told_apart(data.class_names, LONGEST_HEADING), data.parts[data.judged_part]
    above = below = np.empty(0)
    if view.scored:
        own, is_positive = view.scored.ranking.scores[rows], data.y[rows] == positive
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
    return KeyedScene(scene, [])


def _mark_threshold(layers: KeyedScene, view: ModelView, span: Span) -> None:
    scene, fit, threshold = layers.scene.in_front(), view.fit, view.threshold
    if threshold is None:
        threshold = decisions.own_threshold(fit.model, fit.data)
    at = sum(span) / 2 if threshold is None else float(np.clip(threshold, *span))
    if threshold is not None:
        scene.line([(at, scene.box.bottom), (at, scene.box.top)])
        if axis := layers.scene.x:
            layers.scene.x = replace(axis, title=f"{axis.title}: threshold {text.fixed(threshold)}")
    scene.knobs(THRESHOLD, (at, 0), "Threshold")
