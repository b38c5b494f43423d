"""What `explore` does at each move: fit a copy of each model to the points, and draw it."""

import inspect
import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.convergence import report_failure
from boundarylab.drawing import any_model
from boundarylab.drawing.any_model import Palette, Wrapped
from boundarylab.drawing.model_plot import model_sketch
from boundarylab.drawing.sketch import Sketch
from boundarylab.figure.editor import POINT
from boundarylab.figure.text import percent
from boundarylab.live.ranges import UNKNOWN, optional_arguments
from boundarylab.live.widgets import PointsFigure
from boundarylab.plots.scene import Axis

Annotate = Callable[[Sketch, Any, Any, Any], Mapping[str, Any] | None]

DRAFT_SECONDS = 0.012  # for shading all the plots, during a drag
DRAFT_COLUMNS = (16, 24, 32, 48)


class Share(float):
    """A fraction that is shown as a percentage."""

    def __str__(self) -> str:
        return percent(self)


class Explorer:
    def __init__(
        self,
        models: Mapping[str, Any],
        classes: np.ndarray,
        frame_columns: list[str] | None,
        annotate: Annotate | None,
    ) -> None:
        """`models` are by their titles. With `frame_columns`, they are fitted on a data frame."""
        self._models, self._classes = deepcopy(models), classes
        self._frame_columns, self._annotate = frame_columns, annotate
        self._columns = DRAFT_COLUMNS[0]

    def __call__(self, figure: PointsFigure, values: dict[str, Any]) -> dict[str, Any]:
        sample, box, in_rows = figure.sample(), figure.box(), figure.plan.in_rows
        table, draft = sample.X[:, : 2 - in_rows], Sketch.is_draft()
        found, errors, drawing = {}, [], 0.0

        def sketch_of(title: str, model: Any) -> Sketch:
            scene = sample.scene(box, title)
            scene.y = Axis(sample.feature_names[1], {}) if in_rows else scene.y
            scene.handle(POINT, sample.X, "Point")
            palette = Palette(self._classes.tolist(), sample.class_names)
            wrapped = None if model is None else Wrapped(model)
            columns = self._columns if draft else None
            return model_sketch(scene, wrapped, palette, table, sample.y, columns)

        for title, original in self._models.items():
            sketch = None
            try:
                if not sample.advice():
                    model = self._fitted(original, values, table, sample.y)
                    started = perf_counter()
                    sketch = sketch_of(title, model)
                    drawing += perf_counter() - started
                    sketch.show()  # before any plots that `annotate` makes
                    found[title] = self._results(sketch, model, table, sample.y)
            except Exception as error:  # The other models are still worth seeing.
                errors.append(error)
            (sketch or sketch_of(title, None)).show()
        if errors:
            raise errors[0]
        if not draft and drawing:  # A learner's `predict` may be a slow loop.
            affordable = any_model.COLUMNS * (DRAFT_SECONDS / drawing) ** 0.5
            self._columns = max([DRAFT_COLUMNS[0], *(n for n in DRAFT_COLUMNS if n <= affordable)])
        if len(found) <= 1:
            return {"n": len(table), **next(iter(found.values()), {"train_error": None})}
        names = dict.fromkeys(name for own in found.values() for name in own)
        by_model = {name: {title: own.get(name) for title, own in found.items()} for name in names}
        return {"n": len(table), **by_model}

    def _fitted(self, original: Any, values: dict[str, Any], table: Floats, y: Indices) -> Any:
        model = deepcopy(original)
        for name, value in values.items():
            if keys := _parameter_keys(model, name):
                model.set_params(**dict.fromkeys(keys, value))
            elif hasattr(model, name):
                setattr(model, name, value)
        for name, value in values.items():
            for holder, attribute, function in _functions_taking(model, name):
                if inspect.isfunction(function) or isinstance(function, partial):
                    setattr(holder, attribute, partial(function, **{name: value}))
                else:
                    setattr(function, name, value)
        model.fit(self._as_given(table), self._classes[y])
        return model

    def _results(self, sketch: Sketch, model: Any, table: Floats, y: Indices) -> dict[str, Any]:
        labels = self._classes[y]
        answers = np.ravel(model.predict(self._as_given(table)))
        wrong, known = answers != labels, self._classes.tolist()
        # A 0 among labels of ±1 is only np.sign's answer on the border.
        if odd := set(answers[wrong].tolist()) - {*known, *[0] * (known == [-1, 1])}:
            names = ", ".join(map(repr, known))
            report_failure(f"predict gives {min(odd, key=str)!r}, but the labels in y are {names}.")
        more = self._annotate and self._annotate(sketch, model, self._as_given(table), labels)
        return {"train_error": Share(wrong.mean()), **(more if isinstance(more, Mapping) else {})}

    def _as_given(self, table: Floats) -> Any:
        if self._frame_columns is None:
            return table.copy()
        return sys.modules["pandas"].DataFrame(table.copy(), columns=self._frame_columns)


def own_value(model: Any, name: str) -> Any:
    """What the model has by this name, or UNKNOWN."""
    for *_, function in _functions_taking(model, name):
        return _defaults(function)[name]
    keys = _parameter_keys(model, name)
    return model.get_params()[keys[0]] if keys else getattr(model, name, UNKNOWN)


def _functions_taking(model: Any, name: str) -> list[tuple[Any, str, Any]]:
    """Those that the classifier holds, such as its kernel, each after its holder and attribute."""
    holder = Wrapped(model).last
    held = getattr(holder, "__dict__", {}).items()
    return [(holder, attribute, each) for attribute, each in held if name in _defaults(each)]


def _defaults(function: Any) -> dict[str, Any]:
    """A function's optional arguments, or the attributes of an object that can be called."""
    if inspect.isfunction(function) or isinstance(function, partial):
        return optional_arguments(function)
    is_object = callable(function) and not inspect.isclass(function)
    return getattr(function, "__dict__", {}) if is_object else {}


def _parameter_keys(model: Any, name: str) -> list[str]:
    """For `set_params`. A pipeline's `svc__C` goes by `C` too."""
    has_both = hasattr(model, "get_params") and hasattr(model, "set_params")
    keys = list(model.get_params()) if has_both else []
    return [name] if name in keys else [key for key in keys if key.endswith(f"__{name}")]
