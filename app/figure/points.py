"""The bases of figures whose points can be dragged, added and removed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import param

from boundarylab.core.arrays import Floats
from boundarylab.core.datasets import RECIPES, Dataset
from boundarylab.figure import editor
from boundarylab.figure.base import derived
from boundarylab.figure.controls import Button, Control, Segments, Select
from boundarylab.figure.editor import POINT, Point, PointEditor
from boundarylab.figure.memo import Memo
from boundarylab.figure.sample import (
    OwnTable,
    Sample,
    cached_dataset,
    check_names,
    checked_points,
    names_settings,
)
from boundarylab.figure.settings import labels_setting
from boundarylab.figure.widget import SeededWidget, Widget
from boundarylab.plots import look
from boundarylab.plots.box import ASPECT, Box
from boundarylab.plots.labels import name_classes
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene

LARGEST_AS_IT_IS, LEAST_RANGE = 10, 1  # of a teacher's column that needs no standardising


def to_scale(sample: Sample) -> Sample:
    """These figures draw both axes to one scale, and their sliders suit values near 0."""
    X = sample.X
    if abs(X).max() <= LARGEST_AS_IT_IS and np.ptp(X, axis=0).min() >= LEAST_RANGE:
        return sample
    names = [f"{name}, standardised" for name in sample.feature_names]
    return replace(sample, X=((X - X.mean(axis=0)) / X.std(axis=0)).round(6), feature_names=names)


def dataset_choice(*names: str) -> Any:
    """A `dataset` Parameter with these made-up data sets. The first is the default."""
    options = {RECIPES[name].title: name for name in names}
    return param.Selector(objects=options, label="Data", doc="The built-in points to start from.")


class WithPoints(Widget):
    """Keeps the points for a `PointEditor`: those of `source` or, once edited, `points`."""

    points = param.List(
        None, doc="Your own points, as [x, y, class] with classes from 0. Replaces the data set."
    )
    limits = editor.limits_setting()
    class_names, feature_names = names_settings()
    labels = labels_setting()
    tool: Any = param.Selector(
        objects={"Move": "move", "Add": "add", "Remove": "remove"},
        label="Points",
        doc="What a tap does. A drag always moves a point.",
    )
    new_class = param.Integer(
        0, bounds=(0, look.MAX_CLASSES - 1), label="Class to add", doc="The class of added points."
    )

    # A change to one of these draws new points.
    data_settings: ClassVar[frozenset[str]] = frozenset()
    max_points: ClassVar[int] = 2000
    aspect: ClassVar[float] = ASPECT

    @classmethod
    def settings_for(cls, table: OwnTable) -> dict[str, Any]:
        return to_scale(table.sample(2, cls.max_points)).as_settings()

    def prepare(self) -> None:
        self.editor = PointEditor(self, store=self)
        self._rows: Memo[Floats] = Memo()
        self._natural_box: Memo[Box] = Memo()

    def source(self) -> Dataset | Sample:
        """The points before any edit."""
        raise NotImplementedError

    @derived
    def sample(self) -> Sample:
        source = self.source()
        X, y, classes = source.X, source.y, len(source.class_names)
        if (points := self.points) is not None:
            key = points, classes, self.max_points
            rows = self._rows.get(key, lambda: checked_points(*key))
            X, y = rows[:, :2], rows[:, 2].astype(np.intp)
        sample = Sample(X, y, source.class_names, source.feature_names)
        return sample.named(self.class_names, self.feature_names)

    def fit_box(self, X: Floats) -> Box:
        return Box.around(X, aspect=self.aspect)

    def natural_box(self) -> Box:
        return self._natural_box.get(
            (self.source(), self.points), lambda: self.fit_box(self.sample().X)
        )

    @derived
    def box(self) -> Box:
        return self.editor.box()

    def draw_points(self, scene: Scene) -> None:
        sample = self.sample()
        scene.points(sample.X, sample.y)
        scene.handle(POINT, sample.X, "Point")
        if self.labels:
            name_classes(scene, sample.X, sample.y, sample.class_names)

    def class_keys(self) -> list[Key]:
        """The legend's entries for the classes, unless the plot names them."""
        return [] if self.labels else self.sample().keys()

    def point_controls(self) -> list[Control]:
        if self.tool != "add":
            return [Segments("tool")]
        options = {name: index for index, name in enumerate(self.sample().class_names)}
        kind = Segments if len(options) <= 6 else Select
        return [Segments("tool"), kind("new_class", options=options)]

    def picked(self, position: int | None) -> None:
        """The reader tapped or grabbed this point, or nothing."""

    def edited(self, replaced: Mapping[int, Point], added: list[Point]) -> dict[str, Any]:
        points, source = self.points, self.source()
        if points is None:
            points = [[*xy, k] for xy, k in zip(source.X.tolist(), source.y.tolist(), strict=True)]
        points = [*points, *added]
        for position, point in replaced.items():
            points[position] = point
        return {"points": list(filter(None, points))}

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        if names & self.data_settings:
            self.clear("points", "limits", unless=given)
        elif "points" in names:
            self.clear("limits", unless=given)
        check_names(self.class_names, self.feature_names)
        classes = len(self.sample().class_names)  # which also checks the points
        if self.new_class >= classes:
            self.set(new_class=classes - 1)
        super().changed(names, given)


class _MadeUp(SeededWidget):
    """A class apart, so that these settings are listed first."""

    dataset = dataset_choice("blobs")
    n = param.Integer(40, bounds=(12, 2000), label="Points", doc="How many points to make.")


class EditablePoints(WithPoints, _MadeUp):
    """Its points start as a made-up data set.

    A subclass declares `dataset` (see `dataset_choice`), and redeclares `n` for another default.
    """

    data_settings = frozenset({"dataset", "n", "seed"})

    @derived
    def source(self) -> Dataset:
        return cached_dataset(self.dataset, self.n, seed=self.seed)

    def data_controls(self) -> list[Control]:
        return [Select("dataset"), *self.point_controls(), Button(self.resample, "New sample")]
