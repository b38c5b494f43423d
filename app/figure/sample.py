"""Labelled points in a plane: as arrays, and as the lists that settings hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Any, Protocol

import numpy as np
import param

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
    """Labelled points, as a rule in two features. A class may have no points."""

    X: Floats
    y: Indices
    class_names: Sequence[str]
    feature_names: Sequence[str]
    drawn: Indices | None = None  # which of the points are on the plot, if not all are

    def named(self, classes: list[str] | None, features: list[str] | None) -> "Sample":
        """With whatever names are given in place of its own."""
        given = (classes or [])[: len(self.class_names)]
        names = [*given, *self.class_names[len(given) :]]
        return replace(self, class_names=names, feature_names=features or self.feature_names)

    def as_settings(self) -> dict[str, Any]:
        return {
            "points": [[*x, k] for x, k in zip(self.X.tolist(), self.y.tolist(), strict=True)],
            "class_names": list(self.class_names),
            "feature_names": list(self.feature_names),
        }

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


class OwnTable(Protocol):
    """A teacher's table, which the build reads. It raises `Rejected` if it is not as asked."""

    name: str
    label: str
    columns: Sequence[str]  # These and the classes are known once the rows have been asked for.
    classes: Sequence[str]  # as they are written, with the positive one of two last

    def sample(self, features: int, most_rows: int, classes: tuple[int, int] = (2, 2)) -> Sample:
        """So many columns of numbers, with a number of classes within these bounds."""

    def as_csv(self, most_rows: int) -> tuple[str, dict[str, str]]:
        """Any columns, text too, and each one's type."""


def names_settings() -> tuple[Any, Any]:
    """The Parameters `class_names` and `feature_names`."""
    return (
        param.List(None, doc="Names for the classes, in order."),
        param.List(None, doc="A title for each feature's axis."),
    )


def check_names(classes: list[Any] | None, features: list[Any] | None, axes: int = 2) -> None:
    if not all(isinstance(name, str) for name in (classes or []) + (features or [])):
        raise Rejected("class_names and feature_names must be lists of text.")
    if features is not None and len(features) != axes:
        amount = "two names, one for each axis" if axes == 2 else "one name"
        raise Rejected(f"feature_names must have {amount}.")


def checked_points(points: list[Any], classes: int, limit: int, features: int = 2) -> Floats:
    """A list of [x, y, class], or with one feature of [x, class], as an array."""
    if len(points) > limit:
        raise Rejected(f"This figure takes at most {limit:,} points.")
    if (rows := _as_rows(points, classes, features)) is None:
        wrong = next(
            i for i, point in enumerate(points) if _as_rows([point], classes, features) is None
        )
        form = "[x, y, class]: two numbers" if features == 2 else "[x, class]: a number"
        raise Rejected(
            f"Point {wrong + 1} must be {form} smaller than "
            f"{LARGEST_COORDINATE:g} and a class from 0 to {classes - 1}."
        )
    return rows


def _as_rows(points: list[Any], classes: int, features: int) -> Floats | None:
    """This runs at every move of a drag, so it has no loop in Python over the points."""
    try:
        values = list(chain.from_iterable(points))
        rows = np.array(values, dtype=float).reshape(-1, features + 1)
    except (TypeError, ValueError, OverflowError):
        return None
    kinds, labels = set(map(type, values)), rows[:, -1]
    sound = (
        set(map(len, points)) <= {features + 1}
        and all(issubclass(kind, int | float) and kind is not bool for kind in kinds)
        and (abs(rows) < LARGEST_COORDINATE).all()
        and (labels == labels.round().clip(0, classes - 1)).all()
    )
    return rows if sound else None
