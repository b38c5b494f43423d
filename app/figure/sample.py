"""Labelled points in a plane: as arrays, and as the lists that settings hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import make_dataset
from boundarylab.figure.settings import Rejected
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key, class_keys
from boundarylab.plots.scene import Axis, Scene

LARGEST_COORDINATE = 1e30

# Its arrays are read-only, so redraws and figures can share them.
cached_dataset = lru_cache(maxsize=32)(make_dataset)


@dataclass(frozen=True, eq=False)
class Sample:
    """Labelled points in two features. A class may have no points."""

    X: Floats
    y: Indices
    class_names: Sequence[str]
    feature_names: Sequence[str]
    drawn: Indices | None = None  # which of the points are on the plot, if not all are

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


def checked_points(points: list[Any], classes: int, limit: int) -> Floats:
    """A list of [x, y, class] as an array of three columns."""
    if len(points) > limit:
        raise Rejected(f"This figure takes at most {limit:,} points.")
    if (rows := _as_rows(points, classes)) is None:
        wrong = next(i for i, point in enumerate(points) if _as_rows([point], classes) is None)
        raise Rejected(
            f"Point {wrong + 1} must be [x, y, class]: two numbers smaller than "
            f"{LARGEST_COORDINATE:g} and a class from 0 to {classes - 1}."
        )
    return rows


def _as_rows(points: list[Any], classes: int) -> Floats | None:
    """This runs at every move of a drag, so it has no loop in Python over the points."""
    try:
        values = list(chain.from_iterable(points))
        rows = np.array(values, dtype=float).reshape(-1, 3)
    except (TypeError, ValueError, OverflowError):
        return None
    kinds, labels = set(map(type, values)), rows[:, 2]
    sound = (
        set(map(len, points)) <= {3}
        and all(issubclass(kind, int | float) and kind is not bool for kind in kinds)
        and (abs(rows) < LARGEST_COORDINATE).all()
        and (labels == labels.round().clip(0, classes - 1)).all()
    )
    return rows if sound else None
