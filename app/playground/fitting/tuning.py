"""The cross-validation curve of one of the first model's settings."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.convergence import collect_failures
from boundarylab.core.metrics.roc import roc_auc_score
from boundarylab.core.models.svm.svc import NotSeparableError
from boundarylab.core.selection.cross_validation import (
    TIE_DECIMALS,
    ValidationPath,
    validation_path_steps,
)
from boundarylab.core.selection.scoring import Scoring, make_scorer
from boundarylab.core.steps import Steps
from boundarylab.figure import text
from boundarylab.playground import models
from boundarylab.playground.data.rows import Data
from boundarylab.playground.fitting import warnings
from boundarylab.playground.fitting.decisions import tied_on_margins
from boundarylab.playground.fitting.fit import FAILURES
from boundarylab.playground.options import Option, Spec
from boundarylab.playground.settings import Settings
from boundarylab.plots import curves, look
from boundarylab.plots.legend import Key

_LOG_AXIS_FROM = 50  # the largest value over the smallest
_LEAST_RANGE = 0.05  # of the axis, so that a trifling difference looks trifling
_FARTHEST = 1e27  # that a variance may be from 1, as a factor, and still set γ


class Measure(NamedTuple):
    """A score as a reader knows it: offset + sign × score."""

    name: str
    best: str
    offset: float
    sign: int
    form: str

    def of(self, scores: Floats) -> Floats:
        return self.offset + self.sign * scores


MEASURES = {
    "accuracy": Measure("error", "lowest", 1, -1, "{:.1%}"),
    "roc_auc": Measure("AUC", "highest", 0, 1, "{:.3f}"),
    "neg_log_loss": Measure("log loss", "lowest", 0, -1, "{:.3f}"),
}


class CurveRequest(NamedTuple):
    """All that a curve depends on."""

    spec: Spec
    data: Data
    name: str  # of the setting that varies
    option: Option
    folds: int
    scoring: str
    positive: int | None  # for the AUC


@dataclass(frozen=True, eq=False)
class Tuning:
    request: CurveRequest
    path: ValidationPath

    def best_settings(self) -> dict[str, Any]:
        return {self.request.name: self.path.best_value, **self.request.option.needs}

    def results(self) -> dict[str, Any]:
        path = self.path
        return {
            "setting": self.request.name,
            "values": path.values,
            "error": path.mean_error,
            "standard_error": path.standard_error,
            "scoring": self.request.scoring,
            "score": path.mean_score,
            "score_standard_error": path.score_standard_error,
            "best": path.best_value,
        }

    def story(self) -> str:
        path, measure = self.path, MEASURES[self.request.scoring]
        mean = float(measure.of(path.mean_score)[path.best_index])
        best = measure.form.format(round(mean, TIE_DECIMALS))
        story = (
            f"Cross-validation's {measure.best} {measure.name} is {best}, "
            f"at {self.request.name} = {text.short(path.best_value)}."
        )
        if failed := int((~path.converged).sum()):
            story += f" Of its {path.converged.size} fits, {failed} did not converge."
        return story

    def chart(self, spec: Spec) -> curves.Chart:
        path, request, measure = self.path, self.request, MEASURES[self.request.scoring]
        means = measure.of(path.mean_score)
        best_mean = float(means[path.best_index])
        lines = [
            curves.Curve("validation", means, path.score_standard_error, "± standard error"),
            curves.Curve("training", measure.of(path.train_score.mean(axis=1))),
        ]
        chart = curves.chart(
            path.values,
            lines,
            xlabel=request.option.parameter.label,
            ylabel=measure.name,
            log_x=max(path.values) >= _LOG_AXIS_FROM * min(path.values),
            y_range=(best_mean, best_mean - measure.sign * _LEAST_RANGE),
            title=f"{request.folds}-fold cross-validation",
        )
        best = (chart.place(path.best_value), best_mean)
        chart.scene.markers(best, look.ACCENT, shape=look.STAR, size=12)
        chart.keys.append(Key(measure.best, "marker", look.ACCENT, look.STAR))
        present = automatic_gamma(spec, request.data) if request.name == "gamma" else None
        if (value := spec[request.name] or present) and request.option.applies(spec):
            chart.rule(value, dash=look.DOTTED)
            chart.keys.append(Key("in use", "line", dash=look.DOTTED))
        return chart


def tunable(spec: Spec) -> dict[str, Option]:
    return {
        name: option
        for name, option in models.options_of(spec["model"]).items()
        if option.tuning and option.applies({**spec, **option.needs})
    }


def tuned_name(spec: Spec, wanted: str) -> str:
    """Empty for a model that has nothing to tune."""
    return wanted if wanted in tunable(spec) else next(iter(tunable(spec)), "")


def curve_request(settings: Settings, data: Data, name: str) -> CurveRequest:
    spec = settings.spec()
    option = tunable(spec)[name]
    others = {**spec, **option.needs, name: option.parameter.default}  # Its own value has no say.
    positive = settings.positive if settings.scoring == "roc_auc" else None
    return CurveRequest(others, data, name, option, settings.folds, settings.scoring, positive)


def automatic_gamma(spec: Spec, data: Data) -> float:
    """What gamma="scale" comes to on the training rows."""
    key = (spec["standardize"], spec["features"])
    if key not in data.automatic_gammas:
        X, variance = data.training.X, 1.0
        with suppress(ValueError):  # The fit will say what is wrong with the data.
            for step in models.transformers(spec, data.source.categories):
                X = step.fit_transform(X)
            variance = X.shape[1] * float(X.var()) if X.size else 1.0
        data.automatic_gammas[key] = 1 / variance if 1 / _FARTHEST < variance < _FARTHEST else 1.0
    return data.automatic_gammas[key]


def gamma_decade(spec: Spec, data: Data) -> float:
    """The power of ten around which γ is worth trying, which depends on the data's units."""
    return float(10.0 ** round(math.log10(automatic_gamma(spec, data))))


def _values_to_try(request: CurveRequest) -> list[float]:
    spec, data, name, option, folds = request[:5]
    if name == "gamma":
        decade = gamma_decade(spec, data)
        return [float(f"{value * decade:.2g}") for value in option.tuning]
    fewest_rows = len(data.train) - math.ceil(len(data.train) / folds)
    return [value for value in option.tuning if name != "k" or value <= fewest_rows]


def tune(request: CurveRequest) -> Steps[Tuning | str]:
    """The curve, or why there is none."""
    rows = request.data.training
    if rows.advice():
        return ""  # the fit has said so already
    try:
        models.check_size(request.spec, len(rows.y))
        model = models.build(request.spec, request.data.source.categories)
        argument, values = request.option.argument or request.name, _values_to_try(request)
        steps = validation_path_steps(
            model, rows.X, rows.y, argument, values, request.folds, scoring=_scorer(request)
        )
        path, _ = yield from collect_failures(steps)  # The story counts them.
    except NotSeparableError:
        return "There is no cross-validation curve, since some of its fits have no hard margin."
    except FAILURES as problem:
        return f"There is no cross-validation curve. {warnings.in_words(problem)}"
    return Tuning(request, path)


def _scorer(request: CurveRequest) -> Scoring:
    model, positive = models.MODELS[request.spec["model"]], request.positive
    if request.scoring == "neg_log_loss" and not model.gives_probabilities:
        raise ValueError("This model gives no probabilities, so it has no log loss. Judge by AUC.")
    if positive is None:
        return None if request.scoring == "accuracy" else request.scoring
    sizes = request.data.class_sizes
    if min(sizes[positive], sizes.sum() - sizes[positive]) < request.folds:
        raise ValueError("For an AUC, every fold needs a row of the positive class and another.")

    def area(y: Labels, scores: Floats, labels: Labels) -> float:
        """Of two classes, `scores` is the second's alone."""
        scores = tied_on_margins(scores) if model.is_svm else scores
        if scores.ndim == 1:
            return float(roc_auc_score(y == positive, scores if positive == labels[1] else -scores))
        return float(roc_auc_score(y == positive, scores[:, labels.searchsorted(positive)]))

    method = "decision_function" if model.gives_margins else "predict_proba"
    return make_scorer(area, response_method=method)
