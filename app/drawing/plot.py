"""Models, points and curves: the lessons' pictures, for a code cell or a notebook."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.validation import check_labels, encode_labels
from boundarylab.drawing import model_plot
from boundarylab.drawing.any_model import Palette
from boundarylab.drawing.model_plot import Limits, check_model, check_table, empty_scene, limited
from boundarylab.drawing.sketch import Color, Sketch, color_index, show
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.curves import Curve, chart
from boundarylab.plots.scene import Axis, Scene


def plot(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    title: str = "",
    xlabel: str | None = None,
    ylabel: str | None = None,
    class_names: Sequence[str] = (),
    xlim: Limits = None,
    ylim: Limits = None,
) -> Sketch:
    """Draw points of one or two features over a fitted model's regions. None draws only points.

    Any object with `predict` will do. `predict_proba` or `decision_function` deepens the shading,
    a two-class `decision_function` adds margins, and `support_vectors_` or `support_` adds rings.
    A pipeline or a search is drawn by the classifier inside it. `class_names` are those of the
    labels 0, 1, 2 and so on.
    """
    wrapped = None if model is None else check_model(model)
    table, names = check_table(X, wrapped)
    labels = check_labels(y, len(table))
    palette = Palette(_classes(model, labels), class_names)
    colors = palette.of(labels.tolist(), "the labels in y")
    scene = empty_scene(table, len(palette.names), names, xlabel, ylabel)
    scene.title, scene.box = str(title), limited(scene.box, xlim, ylim)
    columns = model_plot.DRAFT_COLUMNS if wrapped and Sketch.is_draft() else None
    sketch = model_plot.model_sketch(scene, wrapped, palette, table, colors, columns)
    sketch.show()
    return sketch


def plot_points(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    title: str = "",
    xlabel: str | None = None,
    ylabel: str | None = None,
    class_names: Sequence[str] = (),
    xlim: Limits = None,
    ylim: Limits = None,
) -> Sketch:
    """Draw the rows of X, which has one or two columns; with labels `y`, by their classes."""
    table, names = check_table(X, None)
    if y is not None:
        classes, _ = encode_labels(check_labels(y, len(table)))
        if table.shape[1] == 1 and len(classes) > look.MAX_CLASSES:
            raise ValueError(
                f"y holds each point's class, and here there are {len(classes):,}. To draw b "
                "against a, write plot_points(np.column_stack([a, b]))."
            )
        return plot(
            None, X, y, title=title, xlabel=xlabel, ylabel=ylabel, class_names=class_names,
            xlim=xlim, ylim=ylim,
        )  # fmt: skip
    colors, scene = (
        np.zeros(len(table), dtype=np.intp),
        empty_scene(table, 1, names, xlabel, ylabel),
    )
    scene.title, scene.box = str(title), limited(scene.box, xlim, ylim)
    if table.shape[1] == 1:
        scene.y = None
    model_plot.draw_points(scene, model_plot.places_of(table, colors), colors)
    titles = " and ".join(axis.title for axis in (scene.x, scene.y) if axis)
    return show(scene, [], f"{len(table):,} points of {titles}.")


def plot_curves(
    x: ArrayLike,
    curves: Mapping[Any, ArrayLike],
    *,
    xlabel: str = "",
    ylabel: str = "",
    log_x: bool = False,
    title: str = "",
    ylim: Limits = None,
) -> Sketch:
    """Draw named curves, as in `plot_curves(x, {"train": a, "test": b})`. NaN leaves a gap."""
    if not isinstance(curves, Mapping) or not curves:
        raise ValueError('Give each curve a name, as in plot_curves(x, {"error": values}).')
    named = [Curve(str(name), values) for name, values in curves.items()]
    xlabel, ylabel, fixed = str(xlabel), str(ylabel), limited(Box.centred(1), None, ylim)
    drawn = chart(
        x, named, xlabel=xlabel, ylabel=ylabel, log_x=log_x, title=str(title), aspect=1.6,
        ylim=None if ylim is None else (fixed.bottom, fixed.top),
    )  # fmt: skip
    courses = "; ".join(map(_course, named))
    description = f"Curves of {ylabel or 'y'} against {xlabel or 'x'}: {courses}."
    return show(drawn.scene, drawn.keys, description, log_x=log_x)


def plot_axes(
    xlim: Sequence[float],
    ylim: Sequence[float],
    *,
    title: str = "",
    xlabel: str = "x₁",
    ylabel: str = "x₂",
    aspect: float | None = None,
    xticks: Mapping[float, object] | None = None,
    yticks: Mapping[float, object] | None = None,
    axes: bool = True,
) -> Sketch:
    """An empty plot to draw on. `aspect` is its width over its height.

    `xticks` and `yticks` name places on an axis, as in `{0: "low", 1: "high"}`. With
    `axes=False` the picture has their room too.
    """
    box = limited(Box.centred(1), xlim, ylim, aspect)
    scene = Scene(box, _axis(xlabel, xticks), _axis(ylabel, yticks), str(title))
    if not axes:
        scene.x = scene.y = None
    return show(scene, [], f"A plot of {ylabel} against {xlabel}.")


def plot_bars(
    heights: Mapping[Any, float],
    *,
    title: str = "",
    ylabel: str = "",
    ylim: Limits = None,
    color: Color | None = None,
    aspect: float | None = None,
) -> Sketch:
    """Draw named bars, as in `plot_bars({"A": 0.2, "B": 0.8})`, in the classes' colours."""
    if not isinstance(heights, Mapping) or not 1 <= len(heights) <= look.MAX_CLASSES:
        raise ValueError(f'Name from 1 to {look.MAX_CLASSES} bars, as in plot_bars({{"A": 0.2}}).')
    values = np.array([*heights.values()], dtype=float).reshape(len(heights))
    if not np.isfinite(values).all():
        raise ValueError(f"A bar needs a finite height, and these are {values.tolist()}.")
    around = Box.around([(0, 0), *((0, value) for value in values)], equal=False, pad=0.12)
    box = limited(Box(-0.6, len(values) - 0.4, around.bottom, around.top), None, ylim, aspect)
    names = {float(at): str(name) for at, name in enumerate(heights)}
    scene = Scene(box, Axis("", names), Axis(str(ylabel)) if ylabel else None, str(title))
    decimals = 0 if np.array([*heights.values()]).dtype.kind in "iu" else 2
    texts = [f"{value:z.{decimals}f}".replace("-", "−") for value in values]
    said = ", ".join(map(" ".join, zip(names.values(), texts, strict=True)))
    for at, (top, text) in enumerate(zip(values.clip(box.bottom, box.top), texts, strict=True)):
        corners = [(at - 0.3, 0), (at - 0.3, top), (at + 0.3, top), (at + 0.3, 0)]
        scene.fill(corners, color_index(at if color is None else color), 0.7)
        is_high = top > box.top - 0.12 * box.height
        scene.text((at, max(top, 0)), text, offset=(0, -11 if is_high else 11))
    scene.line([(box.left, 0), (box.right, 0)], look.MUTED, width=1)
    return show(scene, [], f"Bars of {ylabel or title or 'values'}: {said}.")


def _axis(title: str, ticks: Mapping[float, object] | None) -> Axis:
    if ticks is None:
        return Axis(str(title))
    if not isinstance(ticks, Mapping):
        raise TypeError('Give each tick its place and its text, as in {0: "low", 1: "high"}.')
    return Axis(str(title), {float(at): str(text) for at, text in ticks.items()})


def _classes(model: Any, labels: np.ndarray) -> list[Any]:
    """The model's classes come first, so that colours stay put when y lacks some of them."""
    known = np.asarray(getattr(model, "classes_", None))
    return [*(known.tolist() if known.ndim == 1 else []), *encode_labels(labels)[0].tolist()]


def _course(curve: Curve) -> str:
    values = np.asarray(curve.values, dtype=float)
    values = values[np.isfinite(values)]
    if not len(values):
        return f"{curve.name} has no values"
    return (
        f"{curve.name} goes from {values[0]:.3g} to {values[-1]:.3g}, "
        f"lowest {values.min():.3g}, highest {values.max():.3g}"
    )
