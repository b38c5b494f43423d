"""The two public calls. `from boundarylab import *` loads this module, so Param comes late."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.spelling import did_you_mean
from boundarylab.core.validation import check_labels, column_names, encode_labels
from boundarylab.drawing import model_plot
from boundarylab.drawing.any_model import Palette
from boundarylab.drawing.model_plot import Limits
from boundarylab.live.ranges import UNKNOWN, Control, optional_arguments, read_control
from boundarylab.plots.pyplot import show_open_figures
from boundarylab.plots.scene import MAX_POINTS

if TYPE_CHECKING:
    from boundarylab.live.explorer import Annotate
    from boundarylab.live.program import Work
    from boundarylab.live.widgets import LiveFigure

MAX_MODELS = 6


def explore(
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
    annotate: "Annotate | None" = None,
    **controls: Any,
) -> "LiveFigure":
    """A figure whose points can be dragged, added and removed, with the model fitted as they move.

    `model` is any object with `fit` and `predict`, or a dict of them by name. A copy is fitted.
    Each control, such as `C=Log(0.01, 100)`, sets that parameter or attribute of the models.
    `annotate(picture, model, X, y)` may draw more on each plot, and return a dict of results.
    """
    from boundarylab.figure.sample import Sample
    from boundarylab.live.explorer import Explorer, own_value

    several = isinstance(model, Mapping)
    models = {str(name): own for name, own in model.items()} if several else {str(title): model}
    _check_models(models)
    table, names = _check_points(X, len(models))
    labels = check_labels(y, len(table))
    palette = Palette(encode_labels(labels)[0].tolist(), class_names)
    if len(palette.names) < 2:
        raise ValueError("explore needs points of two classes or more, and y has only one.")
    colors = palette.of(labels.tolist(), "the labels in y")
    scene = model_plot.empty_scene(table, len(palette.names), names, xlabel, ylabel)
    axes = [axis.title for axis in (scene.x, scene.y) if axis]
    sample = Sample(model_plot.places_of(table, colors).copy(), colors, palette.names, axes)

    read = {}
    for name, written in controls.items():
        found = (own_value(each, name) for each in models.values())
        owned = [value for value in found if value is not UNKNOWN]
        if not owned:
            known = [key for each in models.values() for key in getattr(each, "__dict__", ())]
            advice = f" Set self.{name} in __init__, or give a kernel the argument {name}=1.0."
            raise TypeError(
                f"No model here has a parameter or an attribute called {name}."
                + (did_you_mean(name, known) or advice)
            )
        read[name] = read_control(name, written, owned[0])
    classes = np.array(
        list(palette.colors), dtype=None if labels.dtype.kind == "U" else labels.dtype
    )
    is_frame = type(X).__module__.startswith("pandas") and column_names(X) is not None
    return _figure(
        Explorer(models, classes, names if is_frame else None, annotate),
        read,
        str(title),
        str(title) * several,
        sample=sample,
        box=model_plot.limited(scene.box, xlim, ylim),
        in_rows=table.shape[1] == 1,
    )


def interact(function: Callable[..., object] | None = None, /, **controls: Any) -> Any:
    """Give a function's arguments controls, and show what it prints and plots as they change.

    Write `@interact(scale=(0.2, 5.0))` above it. If it returns a dict, those are the figure's
    results. The first paragraph of its docstring is said under the plots. A slow one may `yield`
    now and then, to show what it has so far and let a newer input take its place.
    """
    if function is None:
        return partial(interact, **controls)
    if not callable(function):
        raise TypeError("Name each control, as in @interact(scale=(0.2, 5.0)).")
    signature, called = inspect.signature(function), getattr(function, "__name__", "figure")
    defaults = optional_arguments(function)
    controls = controls or defaults
    try:
        signature.bind(**controls)
    except TypeError as error:
        raise TypeError(f"The controls do not fit {called}{signature}: {error}.") from None
    read = {n: read_control(n, own, defaults.get(n, UNKNOWN)) for n, own in controls.items()}
    words = inspect.getdoc(function) if inspect.isfunction(function) else ""
    hint = " ".join((words or "").partition("\n\n")[0].split())
    title = called.replace("_", " ").strip("<> ").capitalize()
    return _figure(lambda _, values: function(**values), read, title, hint)


def _figure(
    work: "Work", controls: dict[str, Control], title: str, hint: str, **points: Any
) -> "LiveFigure":
    from boundarylab.figure.widget import keep_results
    from boundarylab.live.program import Program
    from boundarylab.live.widgets import Plan, figure_class

    plan = Plan(title, {name: control.range for name, control in controls.items()}, **points)
    labels = {"n": "Points", "train_error": "Training error"} if points else {}
    figure = figure_class(plan, Program(work, controls, hint, labels))()
    show_open_figures()  # These belong to the code before it.
    keep_results(figure)
    figure.present()
    return figure


def _check_models(models: Mapping[str, Any]) -> None:
    if not 1 <= len(models) <= MAX_MODELS:
        raise ValueError(f"explore shows from 1 to {MAX_MODELS} models, and not {len(models)}.")
    for model in models.values():
        if isinstance(model, type):
            raise TypeError(f"explore needs a model and not its class: write {model.__name__}().")
        for method in ("fit", "predict"):
            if not callable(getattr(model, method, None)):
                raise TypeError(
                    "explore(model, X, y) needs a model with fit and predict, and this "
                    f"{type(model).__name__} has no {method}."
                )


def _check_points(X: Any, models: int) -> tuple[np.ndarray, list[str]]:
    if len(shape := np.shape(X)) == 2 and shape[1] > 2:
        advice = "Give it a row for each point, as in X.T." if shape[0] <= 2 else ""
        advice = advice or "Give it two columns, such as X[:, :2]."
        raise ValueError(f"explore draws one or two features, but X has {shape[1]}. {advice}")
    table, names = model_plot.check_table(X, None)
    if len(table) > (most := 2 * MAX_POINTS // max(models, 2)):
        under = f" under {models} models" * (models > 2)
        raise ValueError(
            f"explore takes up to {most:,} points{under}, and X has {len(table):,}. Give it fewer."
        )
    return table, names
