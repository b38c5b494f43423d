"""Puts the model views, the charts, the curve and the reports together as one view."""

from collections.abc import Mapping, Sequence
from typing import Any

from boundarylab.figure import text
from boundarylab.figure.view import View, in_words
from boundarylab.playground.fitting import warnings
from boundarylab.playground.fitting.tuning import Tuning
from boundarylab.playground.settings import Settings
from boundarylab.playground.view import reports, tooltips
from boundarylab.playground.view.model_scene import Layers
from boundarylab.playground.view.model_view import ModelView

TOOL_HINTS = {
    "move": "Drag a point and watch the boundary follow. Tap one to see its row.",
    "add": "Tap the plot to add a point of the chosen class.",
    "brush": "Drag across the plot to spray points of the chosen class.",
    "relabel": "Tap a point, or sweep across many, to give them the chosen class.",
    "remove": "Tap a point, or sweep across many, to remove them.",
}
PICK_HINT = "Tap a point to see its row."


def compose(
    settings: Settings,
    models: Sequence[ModelView],
    charts: Mapping[str, Layers],
    curve: Tuning | str,
) -> View:
    """`curve` is the cross-validation curve, or what to say in its place."""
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
        plots["curve"] = Layers(chart.scene, chart.keys)
        results["cross_validation"] = curve.results()
    said.append(curve.story() if isinstance(curve, Tuning) else curve)
    readouts = reports.question(data.source) if settings.dataset == "file" else []
    readouts += reports.readouts(models, settings.is_deciding)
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
