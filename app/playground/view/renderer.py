"""Draws the playground: its fits, then its charts, then its cross-validation curve."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any, Self

from boundarylab.core.steps import as_part, between
from boundarylab.figure import text
from boundarylab.figure.memo import Memo
from boundarylab.figure.settings import Rejected
from boundarylab.figure.view import Drawing, View, in_words
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import MAX_DRAWN, Data
from boundarylab.playground.data.sources import Source
from boundarylab.playground.fitting import tuning, warnings
from boundarylab.playground.fitting.tuning import CurveRequest, Tuning
from boundarylab.playground.settings import Settings
from boundarylab.playground.view import model_scene, reports, tooltips
from boundarylab.playground.view.model_scene import KeyedScene
from boundarylab.playground.view.model_view import ModelRenderer, ModelView
from boundarylab.playground.view.threshold_charts import ThresholdCharts
from boundarylab.plots.box import Box

FITS_SHARE = 0.1  # of the progress, when cross-validation follows them
TOOL_HINTS = {
    "move": "Drag a point and watch the boundary follow. Tap one to see its row.",
    "add": "Tap the plot to add a point of the chosen class.",
    "brush": "Drag across the plot to spray points of the chosen class.",
    "relabel": "Tap a point, or sweep across many, to give them the chosen class.",
    "remove": "Tap a point, or sweep across many, to remove them.",
}
PICK_HINT = "Tap a point to see its row."


class Renderer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._models = (ModelRenderer(settings, 0), ModelRenderer(settings, 1))
        self._tuning: Memo[Tuning | str] = Memo()
        self._shown_source: Source | None = None
        self.curve: Tuning | str = ""  # or what to say in its place
        self._curve_subject: tuple[object, ...] = ()
        self._finished_settings: dict[str, Any] | None = None
        self.threshold_charts = ThresholdCharts()
        self.model_views: list[ModelView] = []  # none while their fits are under way

    def finished(self) -> Self:
        """Itself, if its `view`, `model_views` and `curve` are those of the present settings."""
        if self._finished_settings != self._settings.settings():
            raise Rejected("The fit is not finished. Let it end, and try again.")
        return self

    def draw(self, data: Data, plane: Plane, box: Box) -> Drawing:
        settings, self._finished_settings, self.model_views = self._settings, None, []
        specs = settings.specs()
        tuned = tuning.tuned_name(specs[0], settings.tuned)
        # The last curve may stand in until the next is ready, if it is of the same thing.
        subject = (settings.cross_validate, data.source, settings.model, tuned, settings.scoring)
        if subject != self._curve_subject:
            self._curve_subject, self.curve = subject, ""
        if data.source is not self._shown_source:
            self._shown_source = data.source
            if len(data.y) > MAX_DRAWN and not settings.draft:
                yield self._rows_alone(data, plane, box)
        model_views, share = [], FITS_SHARE if settings.cross_validate else 1
        for index, model in enumerate(self._models[: len(specs)]):
            steps = as_part(model.steps(data, plane, box), index, len(specs))
            model_views.append((yield from between(steps, 0, share)))
        self.model_views = model_views
        if settings.cross_validate and not settings.draft:
            yield from self._cross_validate(data, tuned)
        self.view, self._finished_settings = self._compose(self.curve), settings.settings()
        return self.view

    def _compose(self, curve: Tuning | str) -> View:
        charts = self.threshold_charts.draw(self.model_views) if self._settings.is_deciding else {}
        return compose(self._settings, self.model_views, charts, curve)

    def _cross_validate(self, data: Data, name: str) -> Generator[float | View, None, None]:
        settings = self._settings
        if not name:
            self.curve = "This model has no setting to cross-validate."
            return
        positive = settings.positive if settings.scoring == "roc_auc" else None
        spec = tuning.others(settings.spec(), name)
        request = CurveRequest(spec, data, name, settings.folds, settings.scoring, positive)
        steps = self._tuning.steps(request, lambda: tuning.tune(request))
        try:
            next(steps)
        except StopIteration as remembered:
            self.curve = remembered.value
            return
        yield self._compose(self.curve or "Cross-validating…")
        self.curve = yield from between(steps, FITS_SHARE, 1)

    def _rows_alone(self, data: Data, plane: Plane, box: Box) -> View:
        """What a large table shows while its first fit is under way."""
        layers = model_scene.empty(plane, box)
        model_scene.draw_rows(layers, data, plane, self._settings.selected)
        words = f"Fitting {len(data.train):,} rows…"
        results, notes = reports.data_results(data), reports.notes(data, plane)
        return View([layers.scene], words, results, layers.keys, message=words, details=notes)


def compose(
    settings: Settings,
    models: Sequence[ModelView],
    charts: Mapping[str, KeyedScene],
    curve: Tuning | str,
) -> View:
    """All the parts as one view. `curve` is that of cross-validation, or what to say instead."""
    data, pair = models[0].fit.data, settings.pair
    picked = data.position(settings.selected)
    plots = dict(zip(("model", "second"), (model.layers for model in models), strict=False))
    plots |= charts
    found: list[dict[str, Any]] = []
    said = [data.source.giveaways.get(name, "") for name in data.source.input_names]
    for model in models:
        doubts = {
            "verdict": warnings.verdict(model.fit, model.outcome, model.threshold),
            "warning": warnings.warning(model.fit),
        }
        found.append(reports.fit_results(model) | {key: why or None for key, why in doubts.items()})
        stories = [*doubts.values(), *_ignored(settings, model, is_first=model is models[0])]
        if picked is not None:
            found[-1]["picked"] = tooltips.picked_results(model, picked, pair)
            stories.append(tooltips.picked_story(data, picked, found[-1]["picked"]))
        said += [model.tag + story for story in stories if story]

    results = reports.data_results(data) | found[0] | ({"second": found[1]} if found[1:] else {})
    if isinstance(curve, Tuning):
        chart = curve.chart(models[0].fit.spec)
        plots["curve"] = KeyedScene(chart.scene, chart.keys)
        results["cross_validation"] = curve.results()
    said.append(curve.story() if isinstance(curve, Tuning) else curve)
    readouts = reports.trade_off(models) if settings.is_deciding else []
    readouts += reports.question(data.source) if settings.dataset == "file" else []
    readouts += reports.readouts(models, settings.is_deciding)
    measure = "recall" if settings.is_deciding else "error"
    titles = " and ".join(model.fit.model.title for model in models)
    classes = text.count(len(data.class_names), "class", "classes")
    return View(
        [plot.scene for plot in plots.values()],
        f"{titles}, on {classes}. {in_words(readouts)}".strip(),
        results,
        list(dict.fromkeys(key for plot in plots.values() for key in plot.keys)),
        readouts,
        [line for model in models for line in model.formulas],
        " ".join(filter(None, said)) or _hint(settings, models[0]),
        _details(settings, models),
        roles=list(plots),
        leading=f"{reports.PARTS[data.judged_part]} {measure}",
    )


def _details(settings: Settings, models: Sequence[ModelView]) -> list[str]:
    data = models[0].fit.data
    details = [table for model in models for table in reports.confusion_tables(model)]
    if models[1:]:
        details.append(reports.comparison(models, settings.is_deciding))
    details += [table for model in models for table in model.tables]
    if (picked := data.position(settings.selected)) is not None:
        details.append(tooltips.picked_table(data, picked, is_own=settings.dataset == "file"))
    return [*details, *reports.notes(data, models[0].plane)]


def _ignored(settings: Settings, model: ModelView, *, is_first: bool) -> list[str]:
    """The settings that the reader might think this model follows."""
    said = []
    if not model.fit.model.scale and (settings.decide or settings.threshold is not None):
        said.append("This model gives only classes, so it has no threshold and no ROC curve.")
    elif settings.threshold is not None and model.threshold is None:
        said.append("Its scores are on another scale, so it keeps its own rule.")
    weights = getattr(settings, "class_weight" if is_first else "second_class_weight")
    if weights != "none" and "class_weight" not in model.fit.spec:
        said.append("This model takes no class weights. Lower its threshold instead.")
    return said


def _hint(settings: Settings, model: ModelView) -> str:
    if settings.is_deciding and settings.tool == "move":
        name = model.fit.data.short_names[settings.positive]
        return f"Drag the threshold. A row whose score is above it is called {name}."
    can_place = model.plane.kind == "whole" and not model.plane.words
    if not can_place and settings.tool not in ("relabel", "remove"):
        return PICK_HINT
    return TOOL_HINTS[settings.tool]
