"""Puts the panels, the charts, the curve and the reports together as one view."""

from collections.abc import Mapping, Sequence
from typing import Any

from boundarylab.figure import text
from boundarylab.figure.view import View, in_words
from boundarylab.playground import remarks, reports, troubles
from boundarylab.playground.drawing import Layers
from boundarylab.playground.panels import Panel
from boundarylab.playground.settings import Settings
from boundarylab.playground.tuning import Tuning

TOOL_HINTS = {
    "move": "Drag a point and watch the boundary follow. Tap one to see its row.",
    "add": "Tap the plot to add a point of the chosen class.",
    "brush": "Drag across the plot to spray points of the chosen class.",
    "relabel": "Tap a point, or sweep across many, to give them the chosen class.",
    "remove": "Tap a point, or sweep across many, to remove them.",
}
PICK_HINT = "Tap a point to see its row."


def compose(
    settings: Settings, panels: Sequence[Panel], charts: Mapping[str, Layers], curve: Tuning | str
) -> View:
    """`curve` is the cross-validation curve, or what to say in its place."""
    data, pair = panels[0].fit.data, settings.pair
    picked = data.position(settings.selected)
    plots = dict(zip(("model", "second"), (panel.layers for panel in panels), strict=False))
    plots |= charts
    found: list[dict[str, Any]] = []
    said = [data.source.giveaways.get(name, "") for name in data.source.input_names]
    for panel in panels:
        doubts = {"verdict": troubles.verdict(panel), "warning": troubles.warning(panel.fit)}
        found.append(reports.fit_results(panel) | {key: why or None for key, why in doubts.items()})
        stories = [*doubts.values(), *_ignored(settings, panel, is_first=panel is panels[0])]
        if picked is not None:
            found[-1]["picked"] = remarks.picked_results(panel, picked, pair)
            stories.append(remarks.picked_story(data, picked, found[-1]["picked"]))
        said += [panel.tag + story for story in stories if story]

    results = reports.data_results(data) | found[0] | ({"second": found[1]} if found[1:] else {})
    if isinstance(curve, Tuning):
        chart = curve.chart(panels[0].fit.spec)
        plots["curve"] = Layers(chart.scene, chart.keys)
        results["cross_validation"] = curve.results()
    said.append(curve.story() if isinstance(curve, Tuning) else curve)
    readouts = reports.question(data.source) if settings.dataset == "file" else []
    readouts += reports.readouts(panels, settings.is_deciding)
    titles = " and ".join(panel.fit.model.title for panel in panels)
    classes = text.count(len(data.class_names), "class", "classes")
    return View(
        [plot.scene for plot in plots.values()],
        f"{titles}, on {classes}. {in_words(readouts)}".strip(),
        results,
        list(dict.fromkeys(key for plot in plots.values() for key in plot.keys)),
        readouts,
        [line for panel in panels for line in panel.written.formulas],
        " ".join(filter(None, said)) or _hint(settings, panels[0]),
        _details(settings, panels),
        roles=list(plots),
    )


def _details(settings: Settings, panels: Sequence[Panel]) -> list[str]:
    data = panels[0].fit.data
    details = [table for panel in panels for table in reports.confusion_tables(panel)]
    if panels[1:]:
        details.append(reports.comparison(panels, settings.is_deciding))
    details += [table for panel in panels for table in panel.written.tables]
    if (picked := data.position(settings.selected)) is not None:
        details.append(remarks.picked_table(data, picked))
    return [*details, *reports.notes(data, panels[0].plane)]


def _ignored(settings: Settings, panel: Panel, *, is_first: bool) -> list[str]:
    """The settings that the reader might think this model follows."""
    said = []
    if settings.threshold is not None and panel.threshold is None:
        said.append("Its scores are on another scale, so it keeps its own rule.")
    weights = getattr(settings, "class_weight" if is_first else "second_class_weight")
    if weights != "none" and "class_weight" not in panel.fit.spec:
        said.append("This model takes no class weights. Lower its threshold instead.")
    return said


def _hint(settings: Settings, panel: Panel) -> str:
    if settings.is_deciding and settings.tool == "move":
        name = panel.fit.data.short_names[settings.positive]
        return f"Drag the threshold. A row whose score is above it is called {name}."
    can_place = panel.plane.kind == "whole" and not panel.plane.words
    if not can_place and settings.tool not in ("relabel", "remove"):
        return PICK_HINT
    return TOOL_HINTS[settings.tool]
