"""A histogram, a confusion matrix and a ROC curve, for a code cell or a notebook."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.metrics.classification import check_classes, check_pair, confusion_matrix
from boundarylab.core.metrics.roc import auc, roc_curve
from boundarylab.core.validation import (
    check_features,
    check_integer,
    check_labels,
    check_limit,
    encode_labels,
)
from boundarylab.drawing.sketch import Sketch, show
from boundarylab.plots import legend, look, roc_curves
from boundarylab.plots.box import Box
from boundarylab.plots.names import clipped, told_apart
from boundarylab.plots.scene import Axis, Scene

MAX_BINS = 500
# A matrix is laid out for a phone, where its area is about so many letters wide.
_LETTERS_ACROSS, _LONGEST_ROW_NAME, _MARKER_LETTERS = 34, 10, 3.5
_TICK_LETTERS = 1.2  # A tick's letters are smaller, so more of them fit.
_PALEST, _DEEPEST = 0.05, 0.5  # so that ink can be read on every cell


def plot_histogram(
    values: ArrayLike,
    y: ArrayLike | None = None,
    *,
    bins: int | Sequence[float] = 20,
    title: str = "",
    xlabel: str | None = None,
) -> Sketch:
    """Draw how many values fall in each bin; with labels `y`, for each class. NaN is left out."""
    column = _check_column(values)
    if isinstance(y, int):
        raise ValueError(f"y holds each value's class. For a number of bins, write bins={y}.")
    labels = np.zeros(len(column)) if y is None else check_labels(y, len(column))
    classes, codes = encode_labels(labels)
    check_limit(len(classes), look.MAX_CLASSES, "classes", "A histogram")
    known = ~np.isnan(column)
    edges = _bin_edges(column[known], bins)
    heights = np.array(
        [np.histogram(column[known & (codes == code)], edges)[0] for code in range(len(classes))]
    )
    drawn = int(heights.sum())
    if drawn < len(column):
        title = f"{title} ({drawn:,} of {len(column):,} values)".strip()
    xlabel = str(xlabel or getattr(values, "name", None) or "value")
    scene = _histogram_scene(edges, heights, xlabel=xlabel, title=str(title))

    names = [] if y is None else [str(label) for label in classes.tolist()]
    peaks = [f"from {edges[at]:.3g} to {edges[at + 1]:.3g}" for at in heights.argmax(axis=1)]
    places = [f"for {name} {peak}" for name, peak in zip(names, peaks, strict=False)] or peaks
    description = f"A histogram of {xlabel}: {drawn:,} values. The fullest bin is "
    return show(scene, legend.class_keys(names), description + "; ".join(places) + ".")


def plot_confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    display_labels: Sequence[str] | None = None,
    title: str = "",
) -> Sketch:
    """Draw `confusion_matrix(y_true, y_pred)`. `display_labels` are names for the classes."""
    classes = check_classes(labels, np.concatenate(check_pair(y_true, y_pred)))
    check_limit(len(classes), look.MAX_CLASSES, "classes", "A picture of a confusion matrix")
    names = [str(name) for name in (classes if display_labels is None else display_labels)]
    if len(names) != len(classes):
        raise ValueError(
            f"There are {len(classes)} classes but {len(names)} display_labels. "
            "If a class is absent from these rows, pass labels=model.classes_."
        )
    table = confusion_matrix(y_true, y_pred, labels=classes)
    mistakes = "".join(
        f" {count:,} of {names[row]} predicted as {names[column]}."
        for (row, column), count in np.ndenumerate(table)
        if count and row != column
    )
    description = f"A confusion matrix: {table.trace():,} of {table.sum():,} right.{mistakes}"
    return show(_matrix_scene(table, names, title=str(title)), [], description)


def plot_roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike | Mapping[Any, ArrayLike],
    *,
    pos_label: Any = None,
    title: str = "",
) -> Sketch:
    """Draw the ROC curve of some scores, or of several, as in `{"SVM": a, "tree": b}`.

    Of two classes, the later in sorted order is positive, as in `roc_auc_score`.
    """
    classes = check_classes(None, check_labels(y_true)).tolist()
    if pos_label is None and len(classes) <= 2:
        pos_label = classes[-1]
    named = y_score if isinstance(y_score, Mapping) else {"ROC curve": y_score}
    if not 1 <= len(named) <= len(roc_curves.CURVE_COLORS):
        raise ValueError(f"Give from 1 to {len(roc_curves.CURVE_COLORS)} curves, not {len(named)}.")
    curves = [roc_curve(y_true, each, pos_label=pos_label)[:2] for each in named.values()]
    names = [f"{name}, area {auc(*curve):.3f}" for name, curve in zip(named, curves, strict=True)]
    keys = [roc_curves.curve_key(name, index) for index, name in enumerate(names)]
    scene = roc_curves.roc(curves, title=str(title) or f"Positive class: {pos_label}", aspect=1.25)
    description = f"True against false positive rate for class {pos_label}: {'; '.join(names)}."
    return show(scene, [*keys, roc_curves.CHANCE], description)


def _check_column(values: ArrayLike) -> Floats:
    try:
        column = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError("A histogram needs numbers. To count labels, use np.unique.") from None
    if column.shape[1:] not in ((), (1,)) or column.ndim == 0:
        raise ValueError(
            f"A histogram is of one column, such as X[:, 0], not shape {column.shape}."
        )
    if np.isnan(column).all():
        raise ValueError("There are no values to draw.")
    check_features(np.where(np.isnan(column), 0, column).reshape(-1, 1))
    return column.ravel()


def _bin_edges(values: Floats, bins: int | Sequence[float]) -> Floats:
    if np.ndim(bins) == 0:
        count = check_integer("bins", bins, at_least=1, at_most=MAX_BINS)
        return np.histogram_bin_edges(values, count)
    edges = np.asarray(bins, dtype=np.float64)
    rise = edges.ndim == 1 and np.isfinite(edges).all() and (np.diff(edges) > 0).all()
    if not (rise and 2 <= len(edges) <= MAX_BINS + 1):
        raise ValueError(f"bins must be a number up to {MAX_BINS}, or the bins' edges, rising.")
    return edges


def _histogram_scene(edges: Floats, counts: Indices, *, xlabel: str, title: str) -> Scene:
    """One row of `counts` for each class, drawn over the others and named by its marker."""
    room, top = 0.03 * (edges[-1] - edges[0]), 1.12 * max(1, int(counts.max()))
    box = Box(edges[0] - room, edges[-1] + room, 0, top, aspect=1.6)
    whole = [at for at in Axis().between(0, top)[1] if at == round(at)]
    count_axis = Axis("rows", {at: f"{at:.0f}" for at in whole}) if top < 10 else Axis("rows")
    scene = Scene(box, Axis(xlabel), count_axis, title)
    for color, heights in enumerate(counts):
        outline = np.column_stack([edges.repeat(2), np.concatenate([[0], heights.repeat(2), [0]])])
        scene.fill(outline, color, 0.3)
        scene.line(outline, color, width=1.5)
        if len(counts) > 1:
            peak = heights.argmax()
            scene.points((edges[peak : peak + 2].mean(), heights[peak] + 0.04 * top), [color])
    return scene


def _matrix_scene(counts: Indices, names: Sequence[str], *, title: str) -> Scene:
    """Cell (i, j) is at x = j, y = −i. Each row and column is headed by its class's marker."""
    size = len(names)
    row_names = told_apart(names, _LONGEST_ROW_NAME)
    heading = _MARKER_LETTERS + max(map(len, row_names))
    cell_letters = (_LETTERS_ACROSS - heading) / size
    left, header = -0.5 - heading / cell_letters, 0.1 * size
    box = Box(left, size - 0.5, 0.5 - size - header, 0.5, aspect=1.6 if size <= 4 else 1.1)
    # Where names cut to a column's width would be alike, the markers alone tell columns apart.
    column_names = [clipped(name, max(2, round(_TICK_LETTERS * cell_letters))) for name in names]
    fit = len(set(column_names)) == size
    ticks = {float(column): name for column, name in enumerate(column_names) if fit}
    scene = Scene(box, Axis("predicted class", ticks), Axis("true class", {}), title)

    square = 0.485 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for (row, column), count in np.ndenumerate(counts):
        depth = _PALEST + (_DEEPEST - _PALEST) * count / max(1, counts.max())
        scene.fill(square + np.array([column, -row]), look.ACCENT, round(depth, 3))
        scene.text((column, -row), str(count), look.INK if count else look.MUTED)
    classes, x, y = np.arange(size), left + 0.035 * box.width, box.bottom + header / 2
    for row, name in enumerate(row_names):
        scene.text((x, -row), name, align="left", offset=(11, 0))
    scene.points([(x, -row) for row in range(size)], classes, size=9)
    scene.points([(column, y) for column in range(size)], classes, size=9)
    return scene
