"""Models, points and curves: the lessons' pictures, for a code cell or a notebook."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.estimator import Classifier
from boundarylab.core.models.svm.svc import SVC
from boundarylab.core.pipeline import final_model
from boundarylab.core.steps import finish
from boundarylab.core.validation import check_features, check_labels, column_names, encode_labels
from boundarylab.drawing import any_model, margins, regions
from boundarylab.drawing.any_model import Palette, Wrapped
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.curves import Curve, chart
from boundarylab.plots.html import show
from boundarylab.plots.legend import Key
from boundarylab.plots.names import clipped
from boundarylab.plots.picture import Picture
from boundarylab.plots.scene import Axis, Scene

MAX_POINTS = 2000
# Features whose ranges differ by more than this each get their own scale.
_MOST_STRETCH = 5


def plot(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    title: str = "",
    xlabel: str | None = None,
    ylabel: str | None = None,
    class_names: Sequence[str] = (),
) -> Picture:
    """Draw points of one or two features over a fitted model's regions. None draws only points.

    Any object with `predict` will do. `predict_proba` or `decision_function` deepens the shading,
    a two-class `decision_function` adds margins, and `support_vectors_` or `support_` adds rings.
    A pipeline or a search is drawn by the classifier inside it. `class_names` are those of the
    labels 0, 1, 2 and so on.
    """
    wrapped = None if model is None else _check_model(model)
    table, names = _check_table(X, wrapped)
    labels = check_labels(y, len(table))
    palette = Palette(class_names)
    palette.of(_classes(model, labels), "the labels in y")
    colors = palette.of(labels.tolist(), "the labels in y")
    scene, places = _layout(table, colors, len(palette.names), _titles(names, xlabel, ylabel))
    scene.title = str(title)

    keys = _shade(scene, wrapped, palette, table) if wrapped else []
    drawn = _draw_points(scene, places, colors)
    support = wrapped.support(table) if wrapped else np.zeros(len(table), dtype=bool)
    if support[drawn].any():
        margins.support_rings(scene, places[drawn][support[drawn]], len(drawn))
        keys.insert(-1, legend.SUPPORT_VECTOR)

    description = f"{len(table):,} points; classes {', '.join(palette.names)}."
    if model is not None:
        description += f" The regions and boundary of {type(model).__name__}."
    if support.any():
        description += f" Support vectors: {support.sum():,}."
    if failure := getattr(wrapped and wrapped.last, "failure_", ""):
        scene.title = f"{scene.title} (the fit did not converge)".strip()
        description += f" {failure}"
    return show(scene, [*legend.class_keys(palette.names), *keys], description)


def plot_points(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    title: str = "",
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> Picture:
    """Draw the rows of X, which has one or two columns; with labels `y`, by their classes."""
    table, names = _check_table(X, None)
    if y is not None:
        classes, _ = encode_labels(check_labels(y, len(table)))
        if table.shape[1] == 1 and len(classes) > look.MAX_CLASSES:
            raise ValueError(
                f"y holds each point's class, and here there are {len(classes):,}. To draw b "
                "against a, write plot_points(np.column_stack([a, b]))."
            )
        return plot(None, X, y, title=title, xlabel=xlabel, ylabel=ylabel)
    colors, (across, up) = np.zeros(len(table), dtype=np.intp), _titles(names, xlabel, ylabel)
    scene, places = _layout(table, colors, 1, (across, up))
    scene.title = str(title)
    if table.shape[1] == 1:
        scene.y = None
    _draw_points(scene, places, colors)
    return show(scene, [], f"{len(table):,} points of {' and '.join([across, up][: len(names)])}.")


def plot_curves(
    x: ArrayLike,
    curves: Mapping[Any, ArrayLike],
    *,
    xlabel: str = "",
    ylabel: str = "",
    log_x: bool = False,
    title: str = "",
) -> Picture:
    """Draw named curves, as in `plot_curves(x, {"train": a, "test": b})`. NaN leaves a gap."""
    if not isinstance(curves, Mapping) or not curves:
        raise ValueError('Give each curve a name, as in plot_curves(x, {"error": values}).')
    named = [Curve(str(name), values) for name, values in curves.items()]
    xlabel, ylabel = str(xlabel), str(ylabel)
    drawn = chart(x, named, xlabel=xlabel, ylabel=ylabel, log_x=log_x, title=str(title), aspect=1.6)
    courses = "; ".join(map(_course, named))
    description = f"Curves of {ylabel or 'y'} against {xlabel or 'x'}: {courses}."
    return show(drawn.scene, drawn.keys, description)


def _check_model(model: Any) -> Wrapped:
    if isinstance(model, type):
        raise TypeError(f"plot needs a fitted model, such as {model.__name__}().fit(X, y).")
    if not hasattr(model, "predict"):
        raise TypeError(
            f"plot(model, X, y) needs a model with a predict method, not {type(model).__name__}."
        )
    return Wrapped(model)


def _check_table(X: Any, model: Wrapped | None) -> tuple[Floats, list[str]]:
    """The features to draw, which are those that the model reads, and their names."""
    given, wanted = column_names(X), model.names_read if model else None
    if given is not None and wanted is not None:
        if missing := [name for name in wanted if name not in given]:
            raise ValueError(f"The model was fitted on {missing[0]!r}, and X has no such column.")
        X = X[wanted]
    elif model and model.columns is not None and np.shape(X)[1:] > model.columns.shape:
        X = np.asarray(X)[:, model.columns]
    table = check_features(np.reshape(np.asarray(X), (-1, 1)) if np.ndim(X) == 1 else X)
    if table.shape[1] > 2:
        raise ValueError(
            f"plot draws one or two features, but X has {table.shape[1]}. Fit a model on two "
            "columns, such as X[:, :2]. If the others are made from those two, let the model "
            "make them: make_pipeline(PolynomialFeatures(2), model)."
        )
    unnamed = ["x₁", "x₂"] if table.shape[1] == 2 else [str(getattr(X, "name", None) or "x")]
    names = wanted or (unnamed if given is None else given.tolist())
    return table, names if len(names) == table.shape[1] else unnamed


def _titles(names: list[str], xlabel: str | None, ylabel: str | None) -> tuple[str, str]:
    across, up, *_ = *map(clipped, names), "class"
    return str(xlabel or across), str(ylabel or up)


def _is_ours(model: Any) -> bool:
    """A subclass is not: it may have changed `predict`, which our quick drawing does not call."""
    return isinstance(model, Classifier) and all(
        type(part).__module__.startswith("boundarylab.") for part in (model, final_model(model))
    )


def _classes(model: Any, labels: np.ndarray) -> list[Any]:
    """The model's classes come first, so that colours stay put when y lacks some of them."""
    known = np.asarray(getattr(model, "classes_", None))
    return [*(known.tolist() if known.ndim == 1 else []), *encode_labels(labels)[0].tolist()]


def _layout(
    table: Floats, colors: Indices, n_classes: int, titles: tuple[str, str]
) -> tuple[Scene, Floats]:
    """The empty plot, and each point's place in it. With one feature, each class gets a row."""
    across, up = titles
    if table.shape[1] == 2:
        narrow, wide = sorted(np.ptp(table, axis=0))
        box = Box.around(table, equal=wide <= _MOST_STRETCH * narrow)
        return Scene(box, Axis(across), Axis(up)), table
    places = np.column_stack([table, colors])
    span = Box.around(places, equal=False)
    box = Box(span.left, span.right, -0.7, n_classes - 0.3, aspect=2.4)
    rows = Axis(up, {})  # The legend names them, and has room to.
    return Scene(box, Axis(across), rows), places


def _shade(scene: Scene, wrapped: Wrapped, palette: Palette, table: Floats) -> list[Key]:
    """Draw the model, and return its entries for the legend, the shading's last."""
    model = wrapped.model
    if isinstance(model, Classifier):
        model.predict(table[:1])  # It says so if it is not fitted, or was on other features.
    while _is_ours(model) and hasattr(model, "best_estimator_"):
        model = model.best_estimator_
    if table.shape[1] == 1 or not _is_ours(model) or final_model(model) is not wrapped.last:
        return any_model.shade(scene, wrapped, palette, table.shape[1])
    looks = np.arange(len(model.classes_))
    if isinstance(wrapped.last, SVC) and len(looks) == 2:
        scores = finish(regions.pair_scores(model, *scene.box.grid(regions.FINE_COLUMNS)))
        finish(regions.shade_votes(scene, model, scores, looks, draft=False))
        margins.curved_margins(scene, scores[..., 0])
        return [legend.BOUNDARY, legend.MARGIN, legend.SCORE]
    return [legend.BOUNDARY, finish(regions.shade(scene, model, looks=looks))]


def _draw_points(scene: Scene, places: Floats, colors: Indices) -> Indices:
    """Return the rows that were drawn. If they are only a sample, the title says so."""
    drawn = _sample(len(places))
    scene.points(places[drawn], colors[drawn])
    if len(drawn) < len(places):
        scene.title = f"{scene.title} ({len(drawn):,} of {len(places):,} points)".strip()
    return drawn


def _sample(count: int) -> Indices:
    """The rows to draw. Steps of the golden ratio fall in with no pattern in the rows' order."""
    if count <= MAX_POINTS:
        return np.arange(count)
    return np.sort(np.argsort(np.arange(count) * 0.6180339887498949 % 1)[:MAX_POINTS])


def _course(curve: Curve) -> str:
    values = np.asarray(curve.values, dtype=float)
    values = values[np.isfinite(values)]
    if not len(values):
        return f"{curve.name} has no values"
    return (
        f"{curve.name} goes from {values[0]:.3g} to {values[-1]:.3g}, "
        f"lowest {values.min():.3g}, highest {values.max():.3g}"
    )
