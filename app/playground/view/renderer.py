"""Draws the playground: its fits, then its charts, then its cross-validation curve."""

from collections.abc import Generator, Iterator
from typing import Any, Self

from boundarylab.core.steps import as_part, between
from boundarylab.figure import text
from boundarylab.figure.memo import Memo
from boundarylab.figure.settings import Rejected
from boundarylab.figure.view import Drawing, View, in_words
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import Source
from boundarylab.playground.data.state import WithData
from boundarylab.playground.fitting import tuning
from boundarylab.playground.fitting.decisions import own_threshold
from boundarylab.playground.fitting.tuning import Tuning
from boundarylab.playground.settings import SECOND
from boundarylab.playground.view import model_scene, reports, tooltips
from boundarylab.playground.view.model_view import ModelRenderer, ModelView
from boundarylab.playground.view.threshold_charts import ThresholdCharts
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key
from boundarylab.plots.roc_curves import curve_key
from boundarylab.plots.scene import MAX_POINTS, Scene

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
    def __init__(self, settings: WithData) -> None:
        self._settings = settings
        self._models = (ModelRenderer(settings), ModelRenderer(settings))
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

    def draw(self) -> Drawing:
        settings, self._finished_settings, self.model_views = self._settings, None, []
        data, plane, box = settings.data(), settings.plane(), settings.editor.box()
        specs = settings.specs()
        tags = ("(1) ", "(2) ") if specs[1:] else ("",)
        # The last curve may stand in until the next is ready, if it is of the same thing.
        tuned = tuning.tuned_name(specs[0], settings.tuned)
        subject = (settings.cross_validate, data.source, settings.model, tuned, settings.scoring)
        if subject != self._curve_subject:
            self._curve_subject, self.curve = subject, ""
        if data.source is not self._shown_source:
            self._shown_source = data.source
            if len(data.y) > MAX_POINTS and not settings.draft:
                yield _rows_alone(data, plane, box, settings.selected)
        model_views, share = [], FITS_SHARE if settings.cross_validate else 1
        for index, spec in enumerate(specs):
            steps = self._models[index].steps(spec, tags[index], data, plane, box)
            model_views.append((yield from between(as_part(steps, index, len(specs)), 0, share)))
        self.model_views = model_views
        if settings.cross_validate and not settings.draft:
            self.curve = yield from self._cross_validate(data, tuned)
        self.view, self._finished_settings = self._compose(self.curve), settings.settings()
        return self.view

    def _cross_validate(self, data: Data, name: str) -> Generator[float | View, None, Tuning | str]:
        if not name:
            return "This model has no setting to cross-validate."
        request = tuning.curve_request(self._settings, data, name)
        steps = self._tuning.steps(request, lambda: tuning.tune(request))
        try:
            next(steps)
        except StopIteration as remembered:
            curve: Tuning | str = remembered.value
            return curve
        yield self._compose(self.curve or "Cross-validating…")
        return (yield from between(steps, FITS_SHARE, 1))

    def _compose(self, curve: Tuning | str) -> View:
        """All the parts as one view, with the cross-validation curve or what to say instead."""
        settings, models = self._settings, self.model_views
        data, is_own = models[0].fit.data, settings.dataset == "file"
        picked = data.position(settings.selected)
        said = [data.source.giveaways.get(name, "") for name in data.source.input_names]
        found, measures = [reports.fit_results(model, picked) for model in models], []
        for model, own, prefix in zip(models, found, ("", SECOND), strict=False):
            measures.append(reports.measures(model, own, settings.is_deciding))
            stories = [own["verdict"], own["warning"], *_ignored(settings, model, prefix)]
            if picked is not None and own["picked"]:
                stories.append(tooltips.picked_story(data, picked, own["picked"]))
            said += [model.tag + story for story in stories if story]
        results = reports.data_results(data) | found[0]
        if models[1:]:
            results["second"] = found[1]
        if isinstance(curve, Tuning):
            results["cross_validation"] = curve.results()
        said.append(curve.story() if isinstance(curve, Tuning) else curve)
        plots, keys = self._plots(curve)
        readouts = reports.readouts(models, measures, is_own=is_own)
        titles = " and ".join(model.fit.model.title for model in models)
        classes = text.count(len(data.class_names), "class", "classes")
        leading = "recall" if settings.is_deciding else "error"
        return View(
            list(plots.values()),
            f"{titles}, on {classes}. {in_words(readouts)}".strip(),
            results,
            list(dict.fromkeys(keys)),
            readouts,
            [line for model in models for line in model.formulas],
            " ".join(filter(None, said)) or _hint(settings, models[0]),
            details=[
                *(table for model in models for table in reports.confusion_tables(model)),
                *([reports.comparison(measures)] if models[1:] else []),
                *(table for model in models for table in model.tables),
                *([] if picked is None else [tooltips.picked_table(data, picked, is_own=is_own)]),
                *reports.notes(data, models[0].plane),
            ],
            roles=list(plots),
            leading=f"{reports.PARTS[data.judged_part]} {leading}",
        )

    def _plots(self, curve: Tuning | str) -> tuple[dict[str, Scene], list[Key]]:
        """By their roles in playground.css, and their legend."""
        models = self.model_views
        plots = dict(zip(("model", "second"), (model.scene for model in models), strict=False))
        keys = [key for model in models for key in model.keys]
        if self._settings.is_deciding:
            plots |= self.threshold_charts.draw(models)
            if models[1:]:  # A lone curve needs no entry.
                keys += [curve_key(f"{one.tag}all thresholds", i) for i, one in enumerate(models)]
        if isinstance(curve, Tuning):
            chart = curve.chart(models[0].fit.spec)
            plots["curve"], keys = chart.scene, keys + chart.keys
        return plots, keys


def _rows_alone(data: Data, plane: Plane, box: Box, selected: int | None) -> View:
    """What a large table shows while its first fit is under way."""
    scene, words = model_scene.empty(plane, box), f"Fitting {len(data.train):,} rows…"
    keys, notes = model_scene.draw_rows(scene, data, plane, selected), reports.notes(data, plane)
    return View([scene], words, reports.data_results(data), keys, message=words, details=notes)


def _ignored(settings: WithData, model: ModelView, prefix: str) -> Iterator[str]:
    """The settings that the reader might think this model follows."""
    if not model.fit.model.scale and (settings.decide or settings.threshold is not None):
        yield "This model gives only classes, so it has no threshold and no ROC curve."
    elif settings.threshold is not None and model.threshold is None:
        yield "Its scores are on another scale, so it keeps its own rule."
    weights = getattr(settings, prefix + "class_weight")
    if weights != "none" and "class_weight" not in model.fit.spec:
        yield "This model takes no class weights. Lower its threshold instead."


def _hint(settings: WithData, model: ModelView) -> str:
    if settings.is_deciding and settings.tool == "move":
        name = model.fit.data.short_names[settings.positive]
        if model.threshold is None and own_threshold(model.fit.model, model.fit.data) is None:
            return f"The best score wins. Drag the threshold to call every row above it {name}."
        return f"Drag the threshold. A row whose score is above it is called {name}."
    can_place = model.plane.kind == "whole" and not model.plane.words
    if not can_place and settings.tool not in ("relabel", "remove"):
        return PICK_HINT
    return TOOL_HINTS[settings.tool]
