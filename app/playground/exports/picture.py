"""The view as a picture that says all that it shows, since it will be seen without the page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from boundarylab.figure import text
from boundarylab.figure.view import View
from boundarylab.playground import models
from boundarylab.playground.view import reports
from boundarylab.playground.view.model_view import ModelView
from boundarylab.plots.slide import slide


def as_svg(view: View, shown: Sequence[ModelView], held: Mapping[int, float | str]) -> str:
    """`held` are the slice's values of the inputs that are not plotted."""
    first, data = shown[0], shown[0].fit.data
    plots = [replace(scene, title=scene.title or first.fit.model.title) for scene in view.plots]
    notes = [f"{model.tag}{models.describe(model.fit.spec)}." for model in shown]
    if len(view.plots) > len(shown) or first.threshold is not None:
        rule = "" if first.threshold is None else f", above {text.short(first.threshold, 6)}"
        notes.append(f"Positive: {data.short_names[first.positive]}{rule}.")
    notes.append("; ".join(f"{each.label}: {each.value}" for each in view.readouts))
    if first.plane.kind == "slice":
        values = (
            f"{data.source.names[at]} = {value if isinstance(value, str) else text.short(value, 4)}"
            for at, value in held.items()
        )
        notes.append(f"The slice has {', '.join(values)}.")
    return slide(plots, view.legend, [*notes, *reports.note_lines(data, first.plane)])
