"""A fit in numbers: results for `get()`, readouts and the confusion matrix."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from boundarylab.core.selection.cross_validation import TIE_DECIMALS
from boundarylab.figure import text
from boundarylab.figure.view import Readout
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import Source
from boundarylab.playground.view.model_view import ModelView
from boundarylab.plots.names import LONGEST_HEADING, clipped, told_apart

PARTS = {"train": "Training", "test": "Test"}
_TRADED = ("recall", "precision")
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


def fit_results(view: ModelView) -> dict[str, Any]:
    fit = view.fit
    results: dict[str, Any] = {"converged": bool(fit.pipeline and fit.pipeline.converged_)}
    tallies = view.outcome.tallies if view.outcome else {}
    measures = view.scored.measures if view.scored else {}
    for part in PARTS:
        for name in ("error", "confusion", "precision", "recall"):
            results[f"{part}_{name}"] = getattr(tallies.get(part), name, None)
        for name in ("log_loss", "auc"):
            results[f"{part}_{name}"] = measures.get(name, {}).get(part)
    if fit.machines:
        results["n_support"] = len(fit.estimator.support_)
    if fit.equation:
        results |= vars(fit.equation)
    errors = fit.standard_errors
    return results | {
        "std_error": errors.coef if errors else None,
        "intercept_std_error": errors.intercept if errors else None,
    }


def question(source: Source) -> list[Readout]:
    """What is predicted from what, since in the reader's own table both begin as guesses."""
    possible = len({*source.table.feature_columns} - {source.label}) if source.table else 0
    return [
        Readout("Predicting", clipped(source.label, LONGEST_HEADING)),
        Readout("Inputs", f"{source.n_inputs} of {max(possible, source.n_inputs)}"),
    ]


def trade_off(views: Sequence[ModelView]) -> list[Readout]:
    """What a threshold gains and loses, for each model."""
    return [each for name in _TRADED for each in _of_each_model(views, name, is_deciding=True)]


def readouts(views: Sequence[ModelView], is_deciding: bool) -> list[Readout]:
    """One model's other measures, or the errors of two; and the error to beat."""
    data = views[0].fit.data
    own = [] if views[1:] else _measures(views[0], is_deciding)
    others = [each for each in own if not each.label.endswith(("error", *_TRADED))]
    guessing = data.guessing_errors.get(data.judged_part)
    baseline = Readout("Error by guessing", "–" if guessing is None else text.percent(guessing))
    return [_row_count(data), *_of_each_model(views, "error", is_deciding), baseline, *others]


def _of_each_model(views: Sequence[ModelView], measure: str, is_deciding: bool) -> list[Readout]:
    return [
        Readout(f"{label} {view.tag}".strip(), value, f"{path}{name}")
        for view, path in zip(views, ("", "second."), strict=False)
        for label, value, name in _measures(view, is_deciding)
        if label.endswith(measure)
    ]


def comparison(views: Sequence[ModelView], is_deciding: bool) -> str:
    columns = [{m.label: m.value for m in _measures(view, is_deciding)} for view in views]
    labels = dict.fromkeys(label for column in columns for label in column)
    rows = [[label, *(column.get(label, "–") for column in columns)] for label in labels]
    return text.table("Side by side", ["model", "(1)", "(2)"], rows)


def confusion_tables(view: ModelView) -> list[str]:
    """Like the readouts, they keep their places while a score is still to come."""
    if view.fit.pipeline is None:
        return []
    names = told_apart(view.fit.data.class_names)
    tables: list[str] = []
    for part in view.fit.data.parts:
        cells = [["…"] * len(names)] * len(names)
        if view.outcome:
            counts = view.outcome.tallies[part].confusion.tolist()
            cells = [[f"{n:,}" for n in row] for row in counts]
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


def _measures(view: ModelView, is_deciding: bool) -> list[Readout]:
    """They keep their places while a score is still to come."""
    fit, data = view.fit, view.fit.data
    found, missing = fit_results(view), "…" if fit.pipeline and not view.scored else "–"
    rows = [(f"{PARTS[part]} error", f"{part}_error", "{:.1%}") for part in data.parts]
    if is_deciding:
        part = data.judged_part
        rows += [
            (f"{PARTS[part]} precision", f"{part}_precision", "{:.1%}"),
            (f"{PARTS[part]} recall", f"{part}_recall", "{:.1%}"),
            (f"{PARTS[part]} AUC", f"{part}_auc", "{:.3f}"),
        ]
    if fit.model.gives_probabilities:
        rows += [(f"{PARTS[part]} log loss", f"{part}_log_loss", "{:.3f}") for part in data.parts]
    elif fit.model.is_svm:
        scope = ", all pairs" if len(data.class_names) > 2 else ""
        rows.append((f"Support vectors{scope}", "n_support", "{:,}"))
    # An AUC of 0.7125 must not show the rounding error of its sum, as 0.712 or else 0.713.
    known = {
        name: round(found[name], TIE_DECIMALS) for _, name, _ in rows if found.get(name) is not None
    }
    return [
        Readout(label, form.format(known[name]) if name in known else missing, name)
        for label, name, form in rows
    ]
