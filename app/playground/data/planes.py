"""The plane that a plot shows of a model's inputs: all of them, a slice, or their components.

Each is a flat sheet, origin + x · across + y · up, among the inputs after text has become 0/1
columns. So one piece of code draws any model in any of them. Along an axis of text each value has
a band of its own, in which its rows are scattered so that they can be told apart.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats
from boundarylab.core.estimator import Transformer
from boundarylab.core.pipeline import Pipeline
from boundarylab.core.preprocessing.components import principal_components
from boundarylab.core.preprocessing.encoding import DummyEncoder
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import Axes, Source
from boundarylab.plots.box import Box

SCATTER = 0.6  # of a band's width
_EVEN_STEPS = (0.7548777, 0.5698403)  # whose multiples fill a square evenly
_TOO_SMALL_TO_PLOT = 1e-100


class Embedding(Transformer):
    """Takes a place on the plot to the encoded inputs that it stands for.

    For an axis of text, `bands` has what each of its values adds to the origin.
    """

    def __init__(self, origin: Floats, directions: Floats, bands: Mapping[int, Floats]) -> None:
        self.origin, self.directions, self.bands = origin, directions, bands
        self.n_features_in_ = 2

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        return self

    def transform(self, X: ArrayLike) -> Floats:
        places = self._check_query(X)
        inputs: Floats = self.origin + places @ self.directions
        for axis, steps in self.bands.items():
            inputs += steps.take(places[:, axis].round().astype(np.intp), axis=0, mode="clip")
        return inputs


@dataclass(frozen=True, eq=False)
class Plane:
    kind: Literal["whole", "slice", "components"]  # a whole plane leaves no input out
    places: Floats  # of the rows
    box: Box
    titles: tuple[str, ...]  # of the axes; with only one, each class gets a height of its own
    embedding: Embedding | None  # None where a place is the inputs themselves
    words: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # along each axis of text
    probability_heights: tuple[float, float] | None = None  # of 0 and 1, if they are plotted

    def value_at(self, axis: int, place: float) -> float | str:
        words = self.words.get(axis)
        return words[min(max(round(place), 0), len(words) - 1)] if words else place

    def model_in(self, pipeline: Pipeline) -> Pipeline:
        """A fitted pipeline, as a model of places on the plot."""
        if self.embedding is None:
            return pipeline
        later = [step for step in pipeline.steps if not isinstance(step[1], DummyEncoder)]
        seen = Pipeline([("embedding", self.embedding), *later])
        seen.classes_, seen.n_features_in_ = pipeline.classes_, 2
        return seen


def slice_through(data: Data, axes: Axes, held: Mapping[str, Any], source_box: Box) -> Plane:
    """Along the plotted columns, with every other input at its `held` or its typical value."""
    source, words = data.source, _words(data.source, axes)
    is_plain = (axes, source.n_inputs, words) == ((0, 1), 2, {})
    places = _places(data, axes)
    # The source's own box serves if all rows fit, so that edits seldom move it.
    fits = (abs(source_box.to_unit(places) - 0.5) <= 0.501).all()
    return Plane(
        "slice" if source.unplotted(axes) else "whole",
        places,
        source_box if fits else _box_around(source, axes, places),
        tuple(source.names[column] for column in axes),
        None if is_plain else _embedding(data, axes, held),
        words,
    )


def stacked(plane: Plane, data: Data, upright: Sequence[float], positive: int | None) -> Plane:
    """A plane of one axis, with each class at a height of its own between the `upright` limits.

    With a `positive` class, the height is also a probability. Two classes then lie just beyond
    0 and 1, and more than two lie beneath 0.
    """
    count, (bottom, top) = len(data.class_names), upright
    scatter = (data.ids * _EVEN_STEPS[1]) % 1
    if positive is None:
        ends, shares = None, 1 - (data.y + 1) / (count + 1)
    elif count <= 2:
        ends, shares = (0.1, 0.9), 0.5 + np.where(data.y == positive, 1, -1) * (0.41 + scatter / 16)
    else:
        lane = min(0.06, 0.36 / count)
        ends = (lane * count + 0.04, 0.95)
        shares = 0.02 + lane * (count - data.y - 0.75 + scatter / 2)
    low, high = (bottom + (top - bottom) * end for end in ends or (0, 1))
    places = np.column_stack([plane.places[:, 0], bottom + (top - bottom) * shares])
    return replace(plane, places=places, probability_heights=(low, high) if ends else None)


def _embedding(data: Data, axes: Axes, held: Mapping[str, Any]) -> Embedding:
    source, words = data.source, _words(data.source, axes)
    start = np.zeros((1, source.n_inputs))
    for column, value in held_values(data, axes, held).items():
        start[0, column] = (
            source.categories[column].index(value) if isinstance(value, str) else value
        )

    def steps(column: int, values: Sequence[int]) -> Floats:
        along = np.zeros((len(values), source.n_inputs))
        along[:, column : column + 1] = np.c_[values]  # of no effect for a column that is no input
        return data.encoded(along) - data.encoded(np.zeros_like(along))

    directions = [steps(column, [axis not in words]) for axis, column in enumerate(axes)]
    bands = {axis: steps(axes[axis], range(len(own))) for axis, own in words.items()}
    return Embedding(data.encoded(start)[0], np.vstack([*directions, steps(0, [0])])[:2], bands)


def of_components(data: Data) -> Plane | None:
    """Through the training rows' mean. None if there are not two columns to mix, or no rows."""
    known = data.encoded(data.known)
    if known.shape[1] < 2 or not len(data.y):
        return None
    found = principal_components(known)
    places = found.project(data.encoded(data.inputs))
    titles = tuple(
        f"component {number} ({share:.0%} of variance)"
        for number, share in enumerate(found.variance_shares, start=1)
    )
    embedding = Embedding(found.scaler.mean_, found.directions * found.scaler.scale_, {})
    return Plane("components", places, Box.around(places[data.drawn]), titles, embedding)


def held_values(data: Data, axes: Axes, held: Mapping[str, Any]) -> dict[int, float | str]:
    """The value in the slice of each input that is not plotted, by its column."""
    names = data.source.names
    return {at: held.get(names[at], data.typical[at]) for at in data.source.unplotted(axes)}


def box_of(source: Source, axes: Axes) -> Box:
    """The box that suits the rows before any edit."""
    places = np.zeros((len(source.y), 2))
    places[:, : len(axes)] = source.X[:, axes]
    return _box_around(source, axes, places)


def _words(source: Source, axes: Axes) -> dict[int, tuple[str, ...]]:
    return {axis: source.categories[at] for axis, at in enumerate(axes) if at in source.categories}


def _places(data: Data, axes: Axes) -> Floats:
    places = data.X.take(axes, axis=1)
    for axis in _words(data.source, axes):
        places[:, axis] += SCATTER * ((data.ids * _EVEN_STEPS[axis] + 0.5) % 1 - 0.5)
    if len(axes) == 2:
        return places
    return np.column_stack([places, np.zeros(len(places))])  # for `stacked` to raise


def _box_around(source: Source, axes: Axes, places: Floats) -> Box:
    """Made-up points have one unit on both axes. A table's columns need not."""
    visible = np.where(abs(places) < _TOO_SMALL_TO_PLOT, 0, places)
    box = Box.around(visible, equal=source.table is None)
    if len(axes) == 1:
        box = replace(box, bottom=-1, top=1)
    for axis, words in _words(source, axes).items():
        low, high = ("left", "right") if axis == 0 else ("bottom", "top")
        box = replace(box, **{low: -0.5, high: len(words) - 0.5})
    return box
