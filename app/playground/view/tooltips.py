"""What is said of one place or one row: what is under the mouse, and the picked row."""

from typing import Any

import numpy as np
from markupsafe import Markup

from boundarylab.core.arrays import Floats
from boundarylab.core.pipeline import Pipeline
from boundarylab.core.steps import finish
from boundarylab.figure import text
from boundarylab.playground.data.rows import Data
from boundarylab.playground.fitting.decisions import Ranking
from boundarylab.playground.fitting.fit import class_scores, positive_last
from boundarylab.playground.view.model_view import ModelView
from boundarylab.plots.names import clipped, told_apart

MOST_CELLS_SHOWN = 30
MOST_PROBABILITIES_SHOWN = 3


def prediction(view: ModelView, x: float, y: float) -> str:
    """What the model says of one place, a fact on each line."""
    fit, place = view.fit, np.array([[x, y]])
    names = fit.data.short_names
    values = (view.plane.value_at(axis, at) for axis, at in enumerate((x, y)))
    lines = [
        f"{clipped(name)} = {clipped(value) if isinstance(value, str) else text.short(value, 4)}"
        for name, value in zip(view.plane.titles, values, strict=False)
    ]
    if fit.pipeline is None:
        return "\n".join(lines)
    model = view.plane.model_in(fit.pipeline)
    predicted, scores = _decision(view, model, place)
    lines.append(f"Predicted: {names[predicted]}")
    if shown := fit.shown_pair(view.pair):
        score = fit.machines[shown].scores(model.model_input(place))[0]
        score *= -1 if shown[0] == view.positive else 1
        order = positive_last(shown, view.positive)
        first, second = (told_apart(fit.data.class_names)[index] for index in order)
        lines.append(f"Score of {second} over {first}: {text.number(score)}")
    elif fit.model.gives_margins:
        lines.append(f"Score of {names[predicted]}: {text.number(scores[predicted])}")
    elif fit.model.gives_probabilities:
        # The positive class, and then the likeliest.
        listed = sorted(model.classes_.tolist(), key=lambda k: (k != view.positive, -scores[k]))
        lines += [
            f"P({names[index]}) = {text.fixed(scores[index])}"
            for index in listed[:MOST_PROBABILITIES_SHOWN]
        ]
    return "\n".join(lines)


def picked_results(view: ModelView, position: int) -> dict[str, Any]:
    """The picked row's prediction and, if it trains the SVM of this pair, its α and slack."""
    fit, data = view.fit, view.fit.data
    if fit.pipeline is None:
        return {}
    if view.predicted is not None:
        predicted = int(view.predicted[position])
    else:
        predicted, _ = _decision(view, fit.pipeline, data.inputs[[position]])
    found: dict[str, Any] = {"predicted": data.class_names[predicted]}
    own = [both for both in fit.machines if data.y[position] in both]
    if own and not data.is_test[position]:
        shown = fit.shown_pair(view.pair)
        both = shown if shown is not None and shown in own else own[0]
        machine = fit.machines[both]
        place = machine.rows.searchsorted(data.train.searchsorted(position))
        found |= {
            "pair": both,
            "alpha": float(machine.alpha[place]),
            "slack": float(machine.slack[place]),
            "case": str(machine.cases[place]),
        }
    return found


def picked_story(data: Data, position: int, found: dict[str, Any]) -> str:
    """`picked_results` as a sentence or two."""
    role = "test" if data.is_test[position] else "training"
    story = (
        f"This {role} row is {data.class_names[data.y[position]]}, "
        f"and is predicted as {found['predicted']}."
    )
    if "alpha" in found:
        story += (
            f" For {data.pair_name(found['pair'])} it has α = {text.short(found['alpha'])} "
            f"and slack ξ = {text.short(found['slack'])} ({found['case']})."
        )
    return story


def picked_table(data: Data, position: int, *, is_own: bool) -> str:
    """The row as the model sees it, then the rest of its cells in the file."""
    source, row = data.source, int(data.ids[position])
    digits = 15 if source.table else 5
    cells = {source.label: data.class_names[data.y[position]]}
    for column, name in enumerate(source.names):
        value = source.decoded(column, data.X[position, column])
        cells[name] = value if isinstance(value, str) else f"{value:.{digits}g}"
    caption = "An added point" if row >= len(source.y) else f"Row {row + 1:,}"
    if source.table and source.lines is not None and row < len(source.y):
        line = int(source.lines[row])
        caption = f"Line {line:,} of the file"
        cells |= {name: cell for name, cell in source.table.row(line).items() if name not in cells}
    rows = [[clipped(name), clipped(cell)] for name, cell in cells.items()]
    if len(rows) > MOST_CELLS_SHOWN:
        rows[MOST_CELLS_SHOWN:] = [[f"and {len(rows) - MOST_CELLS_SHOWN:,} more", ""]]
    table = text.table(caption, ["column", "value"], rows)
    return Markup('<div class="own-row">{}</div>').format(table) if is_own else table


def _decision(view: ModelView, model: Pipeline, row: Floats) -> tuple[int, Floats]:
    """The class that one row is given, and its score for each class."""
    scores = finish(class_scores(model, row, view.fit.data))
    return int(Ranking(view.fit, scores, view.positive).predicted(view.threshold)[0]), scores[0]
