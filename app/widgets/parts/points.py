"""Points that the reader can drag, add and remove."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import param

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import RECIPES, Dataset, make_dataset
from boundarylab.plots import look
from boundarylab.plots.axis import Axis
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key, class_keys
from boundarylab.plots.scene import Scene
from boundarylab.widgets.parts.controls import Control, Segments, Select
from boundarylab.widgets.parts.events import Pointer
from boundarylab.widgets.parts.memo import Memo
from boundarylab.widgets.parts.seeded import Seeded
from boundarylab.widgets.parts.settings import Rejected, is_number

POINT = "point"  # the name of the points' handles
LARGEST_COORDINATE = 1e30


@dataclass(frozen=True, eq=False)
class Sample:
    """Labelled points in two features. A class may have no points."""

    X: Floats
    y: Indices
    class_names: Sequence[str]
    feature_names: Sequence[str]

    def keys(self) -> list[Key]:
        return class_keys(self.class_names)

    def scene(self, box: Box, title: str = "") -> Scene:
        return Scene(box, Axis(self.feature_names[0]), Axis(self.feature_names[1]), title)

    def advice(self) -> str:
        """What to add, if there are not two classes to tell apart; otherwise nothing."""
        counts = np.bincount(self.y, minlength=len(self.class_names))
        if np.count_nonzero(counts) >= 2:
            return ""
        if not len(self.y):
            return "There are no points. Add points of two classes."
        present, absent = (self.class_names[int(k)] for k in (counts.argmax(), counts.argmin()))
        return f"Every point is of class {present}. Add a point of class {absent}."


def dataset_choice(*names: str) -> Any:
    """A `dataset` Parameter with these made-up data sets. The first is the default."""
    options = {RECIPES[name].title: name for name in names}
    return param.Selector(objects=options, label="Data", doc="The built-in points to start from.")


def check_points(points: list[Any], classes: int, limit: int) -> None:
    if len(points) > limit:
        raise Rejected(f"This figure takes at most {limit:,} points.")
    for position, point in enumerate(points, start=1):
        if not (
            isinstance(point, list | tuple)
            and len(point) == 3
            and all(is_number(value) and abs(value) < LARGEST_COORDINATE for value in point)
            and point[2] in range(classes)
        ):
            raise Rejected(
                f"Point {position} must be [x, y, class]: two numbers smaller than "
                f"{LARGEST_COORDINATE:g} and a class from 0 to {classes - 1}."
            )


class EditablePoints(Seeded):
    """A widget on a made-up data set, which the first edit turns into the setting `points`.

    A subclass declares `dataset` (see `dataset_choice`), and redeclares `n` for another default.
    """

    dataset = dataset_choice("blobs")
    n = param.Integer(40, bounds=(12, 2000), label="Points", doc="How many points to make.")
    points = param.List(
        None, doc="Your own points, as [x, y, class] with classes from 0. Replaces the data set."
    )
    class_names = param.List(None, doc="Names for the classes, in order.")
    feature_names = param.List(None, doc="Titles for the two axes.")
    tool: Any = param.Selector(
        objects={"Move": "move", "Add": "add", "Remove": "remove"},
        label="Points",
        doc="What a tap does. A drag always moves a point.",
    )
    new_class = param.Integer(
        0, bounds=(0, look.MAX_CLASSES - 1), label="Class to add", doc="The class of added points."
    )

    # A change to one of these draws new points.
    data_settings: ClassVar[frozenset[str]] = frozenset({"dataset", "n", "seed"})
    max_points: ClassVar[int] = 2000

    def prepare(self) -> None:
        self._source: Memo[Dataset] = Memo()
        self._rows: tuple[list[Any] | None, Floats] = None, np.empty((0, 3))
        self._box: Box | None = None
        self._editing = False

    def make_source(self) -> Dataset:
        return make_dataset(self.dataset, self.n, seed=self.seed)

    def source(self) -> Dataset:
        """The data set before any edit."""
        key = tuple(getattr(self, name) for name in sorted(self.data_settings))
        return self._source.get(key, self.make_source)

    def sample(self) -> Sample:
        source = self.source()
        X, y = source.X, source.y
        if self.points is not None:
            if self._rows[0] is not self.points:
                self._rows = self.points, np.array(self.points, dtype=float).reshape(-1, 3)
            X, y = self._rows[1][:, :2], self._rows[1][:, 2].astype(np.intp)
        given = (self.class_names or [])[: len(source.class_names)]
        names = [*given, *source.class_names[len(given) :]]
        return Sample(X, y, names, self.feature_names or source.feature_names)

    def fit_box(self, X: Floats) -> Box:
        return Box.around(X)

    def box(self) -> Box:
        """It holds still while the reader edits."""
        if self._box is None:
            self._box = self.fit_box(self.sample().X)
        return self._box

    def draw_points(self, scene: Scene) -> None:
        sample = self.sample()
        scene.points(sample.X, sample.y)
        scene.handle(POINT, sample.X, "Point")

    def point_controls(self) -> list[Control]:
        if self.tool != "add":
            return [Segments("tool")]
        options = {name: index for index, name in enumerate(self.sample().class_names)}
        kind = Segments if len(options) <= 6 else Select
        return [Segments("tool"), kind("new_class", options=options)]

    def picked(self, item: int | None) -> None:
        """The reader tapped or grabbed this point, or nothing."""

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        if self._editing:
            return
        if names & self.data_settings and "points" not in given:
            self.set(points=None)
        classes = len(self.source().class_names)
        if self.points is not None and names & (self.data_settings | {"points"}):
            check_points(self.points, classes, self.max_points)
        if not all(
            isinstance(n, str) for n in (self.class_names or []) + (self.feature_names or [])
        ):
            raise Rejected("class_names and feature_names must be lists of text.")
        if self.feature_names is not None and len(self.feature_names) != 2:
            raise Rejected("feature_names must have two names, one for each axis.")
        if self.new_class >= classes:
            self.set(new_class=classes - 1)
        if names & (self.data_settings | {"points"}):
            self._box = None

    def pointer(self, event: Pointer) -> None:
        if event.handle is None and event.phase == "tap":
            self._tap_empty_space(event)
        elif event.handle == POINT and event.item < len(self.sample().y):
            if event.phase in ("drag", "drop"):
                label = int(self.sample().y[event.item])
                self._edit(event.item, 1, [[*self._rounded(event), label]])
            elif event.phase == "erase" or (event.phase == "tap" and self.tool == "remove"):
                self._remove(event)
            else:
                self.picked(event.item)

    def _tap_empty_space(self, event: Pointer) -> None:
        count = len(self.sample().y)
        if self.tool != "add":
            self.picked(None)
        elif count >= self.max_points:
            raise Rejected(f"This figure takes at most {self.max_points:,} points.")
        else:
            self._edit(count, 0, [[*self._rounded(event), self.new_class]])

    def _remove(self, event: Pointer) -> None:
        # A second tap, made before the redraw, names a place in the list that has since shifted.
        ends = self.box().to_unit([self.sample().X[event.item], (event.x, event.y)])
        if abs(ends[0] - ends[1]).max() < 0.02:
            self.picked(None)
            self._edit(event.item, 1, [])

    def _rounded(self, event: Pointer) -> tuple[float, float]:
        """To far less than a pixel, which keeps links short."""
        box = self.box()
        across, up = (4 - int(np.floor(np.log10(side))) for side in (box.width, box.height))
        return round(event.x, across), round(event.y, up)

    def _edit(self, start: int, removed: int, added: list[list[float]]) -> None:
        self.box()
        sample = self.sample()
        points = self.points
        if points is None:
            points = [[*xy, k] for xy, k in zip(sample.X.tolist(), sample.y.tolist(), strict=True)]
        self._editing = True
        try:
            self.set(points=[*points[:start], *added, *points[start + removed :]])
        finally:
            self._editing = False
