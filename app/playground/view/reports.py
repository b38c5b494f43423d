"""A fit in numbers: results for `get()`, readouts and the confusion matrix."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from markupsafe import Markup

from boundarylab.core.selection.cross_validation import TIE_DECIMALS
from boundarylab.figure import text
from boundarylab.figure.view import Readout
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import Source
from boundarylab.playground.fitting.warnings import verdict, warning
from boundarylab.playground.view.model_view import ModelView
from boundarylab.playground.view.tooltips import picked_results
from boundarylab.plots.names import LONGEST_HEADING, clipped, told_apart

PARTS = {"train": "Training", "test": "Test"}
_OF_A_PART = ("error", "confusion", "precision", "recall", "log_loss", "auc")
PLANE_NOTES = {
    "slice": "The shading holds the other inputs still, while each row has values of its own.",
    "components": "The shading is of the plane in which the standardised inputs vary most, and "
    "the rows lie above and below it.",
}
MISTAKE_NOTE = "So a point can lie on another colour and still be right. Real mistakes are marked."


def data_results(data: Data) -> dict[str, Any]:
    table = data.source.table
    return {
        "n": len(data.y),
        "n_train": len(data.train),
        "n_test": len(data.test),
        "n_drawn": len(data.drawn),
        "n_left_out": len(table) - len(data.source.y) if table else 0,
        "classes": data.class_names,
        "baseline_error": data.guessing_errors.get("train"),
    }


def fit_results(view: ModelView, picked: int | None) -> dict[str, Any]:
    fit, errors = view.fit, view.fit.standard_errors
    results: dict[str, Any] = {"converged": bool(fit.pipeline and fit.pipeline.converged_)}
    for part, name in product(PARTS, _OF_A_PART):
        results[f"{part}_{name}"] = getattr(view.tallies.get(part), name, None)
    if view.ranking:
        results |= view.ranking.measures
    if fit.machines:
        results["n_support"] = len(fit.estimator.support_)
    if fit.equation:
        results |= vars(fit.equation)
    if picked is not None:
        results["picked"] = picked_results(view, picked)
    return results | {
        "std_error": errors and errors.coef,
        "intercept_std_error": errors and errors.intercept,
        "verdict": verdict(fit, view.tallies.get(fit.data.judged_part), view.threshold) or None,
        "warning": warning(fit) or None,
    }


def measures(view: ModelView, results: dict[str, Any], is_deciding: bool) -> list[Readout]:
    """The results that are shown. They keep their places while a score is still to come."""
    fit, data, judged = view.fit, view.fit.data, view.fit.data.judged_part

    def readout(label: str, name: str, form: str) -> Readout:
        if (value := results.get(name)) is None:
            return Readout(label, "…" if fit.pipeline and not view.ranking else "–", name)
        # An AUC of 0.7125 must not show the rounding error of its sum, as 0.712 or else 0.713.
        return Readout(label, format(round(value, TIE_DECIMALS), form), name)

    shown = [(part, "error", ".1%") for part in data.parts]
    if is_deciding:
        shown += [(judged, "precision", ".1%"), (judged, "recall", ".1%"), (judged, "AUC", ".3f")]
    if fit.model.gives_probabilities:
        shown += [(part, "log loss", ".3f") for part in data.parts]
    found = [
        readout(f"{PARTS[part]} {name}", f"{part}_{name.lower().replace(' ', '_')}", form)
        for part, name, form in shown
    ]
    scope = ", all pairs" if len(data.class_names) > 2 else ""
    return found + [readout(f"Support vectors{scope}", "n_support", ",")] * fit.model.is_svm


def readouts(
    views: Sequence[ModelView], shown: list[list[Readout]], *, is_own: bool
) -> list[Readout]:
    """Of each model's `measures`: what a threshold trades, and its errors. Of a lone one's, all."""

    def of_each_model(*endings: str) -> list[Readout]:
        return [
            Readout(f"{label} {view.tag}".strip(), value, path + name)
            for view, own, path in zip(views, shown, ("", "second."), strict=False)
            for label, value, name in own
            if name.endswith(endings)
        ]

    data = views[0].fit.data
    guessing = data.guessing_errors.get(data.judged_part)
    return [
        *of_each_model("recall"),
        *of_each_model("precision"),
        *(_question(data.source) if is_own else []),
        _row_count(data),
        *of_each_model("error"),
        Readout("Error by guessing", "–" if guessing is None else text.percent(guessing)),
        *([] if views[1:] else of_each_model("auc", "log_loss", "n_support")),
    ]


def comparison(shown: list[list[Readout]]) -> str:
    """Two models' `measures`."""
    columns = [{each.label: each.value for each in own} for own in shown]
    rows = [[label, *(own.get(label, "–") for own in columns)] for label in columns[0] | columns[1]]
    return text.table("Side by side", ["model", "(1)", "(2)"], rows)


def confusion_tables(view: ModelView) -> list[str]:
    """Like the readouts, they keep their places while a score is still to come."""
    if view.fit.pipeline is None:
        return []
    names = told_apart(view.fit.data.class_names)
    tables: list[str] = []
    for part in view.fit.data.parts:
        cells = [["…"] * len(names)] * len(names)
        if tally := view.tallies.get(part):
            cells = [[f"{n:,}" for n in row] for row in tally.confusion.tolist()]
        rows = [[name, *row] for name, row in zip(names, cells, strict=True)]
        caption = f"{view.tag}{PARTS[part]} confusion matrix"
        tables.append(text.table(caption, ["true ↓ predicted →", *names], rows))
    return tables


def note_lines(data: Data, plane: Plane) -> list[str]:
    """What the reader should know of the rows: how and which are shown, and whose they are."""
    lines = [f"{PLANE_NOTES[plane.kind]} {MISTAKE_NOTE}"] if plane.kind in PLANE_NOTES else []
    if len(data.drawn) < len(data.y):
        lines.append(
            f"The plot shows a sample of {len(data.drawn):,} of the {len(data.y):,} rows. "
            "The fit and every number use them all."
        )
    return [*lines, *data.source.notes]


def notes(data: Data, plane: Plane) -> list[str]:
    lines = note_lines(data, plane)
    return [Markup('<p class="note wide">{}</p>').format(" ".join(lines))] if lines else []


def _row_count(data: Data) -> Readout:
    counts, asides = data_results(data), []
    if counts["n_left_out"]:
        asides.append(f"{counts['n_left_out']:,} left out")
    if counts["n_drawn"] < counts["n"]:
        asides.append(f"{counts['n_drawn']:,} drawn")
    return Readout(f"Rows ({', '.join(asides)})" if asides else "Rows", f"{counts['n']:,}")


def _question(source: Source) -> list[Readout]:
    """What is predicted from what, since in the reader's own table both begin as guesses."""
    possible = len({*source.table.feature_columns} - {source.label}) if source.table else 0
    return [
        Readout("Predicting", clipped(source.label, LONGEST_HEADING)),
        Readout("Inputs", f"{source.n_inputs} of {max(possible, source.n_inputs)}"),
    ]
