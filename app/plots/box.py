"""The part of the plane that a plot shows."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats

ASPECT = 4 / 3


@dataclass(frozen=True)
class Box:
    """A rectangle in data units, drawn `aspect` times as wide as it is high."""

    left: float
    right: float
    bottom: float
    top: float
    aspect: float = ASPECT

    @classmethod
    def centred(cls, height: float, aspect: float = ASPECT) -> Self:
        """A box about the origin, with one scale on both axes."""
        return cls(-height * aspect / 2, height * aspect / 2, -height / 2, height / 2, aspect)

    @classmethod
    def around(
        cls, points: ArrayLike, *, equal: bool = True, pad: float = 0.08, aspect: float = ASPECT
    ) -> Self:
        """A box that holds the points. With `equal`, both axes have one scale."""
        xy = np.asarray(points, dtype=float).reshape(-1, 2)
        if not len(xy):
            return cls.centred(6, aspect)
        low, high = xy.min(axis=0), xy.max(axis=0)
        middle, size = (low + high) / 2, (high - low) * (1 + 2 * pad)
        if equal:
            size = max(size[0] / aspect, size[1]) * np.array([aspect, 1])
        if not size.all():
            distance = abs(middle).max() if equal else abs(middle)
            around_one_point = np.maximum(2.0, distance * 1e-3) * np.array([aspect, 1])
            size = np.where(size > 0, size, around_one_point)
        (left, bottom), (right, top) = (middle - size / 2).tolist(), (middle + size / 2).tolist()
        return cls(left, right, bottom, top, aspect)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def has_one_scale(self) -> bool:
        return math.isclose(self.width, self.height * self.aspect, rel_tol=1e-6)

    def moved_to(self, left: float, right: float, bottom: float, top: float) -> Self:
        """A box of this shape with these limits, widened if it must be to keep one scale."""
        box = type(self)(left, right, bottom, top, self.aspect)
        if self.has_one_scale and not box.has_one_scale:
            return self.around([(left, bottom), (right, top)], pad=0, aspect=self.aspect)
        return box

    def to_unit(self, points: ArrayLike) -> Floats:
        """Points as fractions of the box, (n, 2), from its bottom left corner."""
        corner, size = self._corner_and_size
        fractions: Floats = (np.asarray(points, dtype=float).reshape(-1, 2) - corner) / size
        return fractions

    def from_unit(self, fractions: ArrayLike) -> Floats:
        """The inverse of `to_unit`."""
        corner, size = self._corner_and_size
        points: Floats = np.asarray(fractions, dtype=float).reshape(-1, 2) * size + corner
        return points

    @cached_property
    def _corner_and_size(self) -> tuple[Floats, Floats]:
        return np.array([self.left, self.bottom], float), np.array([self.width, self.height], float)

    def grid(self, columns: int) -> tuple[Floats, Floats]:
        """The x and y values of a grid of square cells that reaches every edge."""
        rows = max(2, round(columns / self.aspect))
        return evenly(self.left, self.right, columns), evenly(self.bottom, self.top, rows)


@lru_cache(maxsize=32)
def evenly(low: float, high: float, count: int) -> Floats:
    """`np.linspace`, shared and so read-only: a drag asks for the same ones again and again."""
    values = np.linspace(low, high, count)
    values.flags.writeable = False
    return values
