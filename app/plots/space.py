"""Three features in a flat scene: an orthographic view of a box, from any side.

A scene has no depth, so depth is hinted at: nearer points are larger and drawn last, and those
that lie behind the plane are paler.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.numerics.geometry import clip_hyperplane
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene, point_size

PLANE = Key("plane (points behind it are pale)", "fill", look.ACCENT)
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], dtype=float)
_WALLS = {
    (axis, side): np.insert(_SQUARE, axis, side, axis=1) for axis in range(3) for side in (-1, 1)
}
_RULINGS = np.linspace(-1, 1, 7)[1:-1]


@dataclass(frozen=True, eq=False)
class Space:
    """The box from `low` to `high`, drawn as a cube. Angles are in degrees.

    At an azimuth of 0 the first feature runs to the right; an elevation of 90 looks straight down.
    """

    low: Floats
    high: Floats
    azimuth: float
    elevation: float

    def scene(self, names: Sequence[str], aspect: float, title: str = "") -> Scene:
        """An empty room: a floor, the two far walls and the names of the axes."""
        scene = Scene(Box.centred(3.6, aspect), None, None, title, background="turn")
        near = np.where(self._camera[2] >= 0, 1.0, -1.0)
        for axis, side in enumerate((-near[0], -near[1], -1)):
            wall = self._flat(_WALLS[axis, side])
            scene.fill(wall, look.MUTED, 0.08 if axis == 2 else 0.03)
            scene.line(wall, look.MUTED, width=1, alpha=0.45)
        scene.line(self._flat(_TILES), look.MUTED, width=1, alpha=0.16)
        tops = self._flat(np.array([(x, y, 1.16) for x, y in product((-1, 1), repeat=2)]))
        edges = self._flat(np.array([(0, 1.25 * near[1], -1.1), (1.25 * near[0], 0, -1.1)]))
        places = [*edges, tops[tops[:, 0].argmin()]]
        for name, place, towards_eye in zip(names, places, self._camera[2], strict=True):
            if abs(towards_eye) < 0.98:  # an axis seen end on has no length to name
                scene.text(place, name)
        return scene

    def project(self, points: ArrayLike) -> Floats:
        """Where points (n, 3) are in the scene. Rows of NaN stay so."""
        return self._flat(self._in_cube(points))

    def holds(self, points: ArrayLike) -> Mask:
        inside: Mask = np.asarray((abs(self._in_cube(points)) <= 1).all(axis=1))
        return inside

    def plane(self, scene: Scene, w: Floats, b: float) -> None:
        """The part of wᵀx + b = 0 that is in the box, as a ruled sheet of glass."""
        corners = self._in_cube(clip_hyperplane(w, b, self.low, self.high))
        if len(corners) < 3:
            return
        outline = np.vstack([corners, corners[:1]])
        scene.fill(self._flat(corners), look.ACCENT, 0.17)
        for axis in abs(w * (self.high - self.low)).argsort()[:2]:
            scene.line(self._flat(_rulings(outline, axis)), look.ACCENT, width=1, alpha=0.22)
        scene.line(self._flat(outline), look.ACCENT, width=1.6)

    def hidden(self, X: Floats, w: Floats, b: float) -> Mask:
        """Which points the plane's sheet covers, as seen from the eye."""
        to_eye = self._camera[2] * (self.high - self.low)
        approach = float(w @ to_eye)
        if approach == 0:
            return np.zeros(len(X), dtype=bool)
        way = -(X @ w + b) / approach
        return (way > 0) & self.holds(X + way[:, None] * to_eye)

    def points(self, scene: Scene, X: Floats, classes: Indices, hidden: Mask) -> None:
        nearness = self._in_cube(X) @ self._camera[2]
        order = np.lexsort((nearness, ~hidden))
        sizes = point_size(len(X)) * (0.95 + 0.2 * nearness.clip(-2, 2))
        alphas = np.where(hidden, 0.45, 1)
        scene.points(self.project(X[order]), classes[order], size=sizes[order], alpha=alphas[order])

    def slant(self, w: Floats) -> float:
        """The angle, in degrees, between the line of sight and a plane with these weights."""
        normal = w * (self.high - self.low)
        return math.degrees(math.asin(min(1, abs(self._camera[2] @ normal) / math.hypot(*normal))))

    def edge_on(self, w: Floats) -> float:
        """The nearest azimuth at which, from an elevation of 0, the plane looks like a line."""
        across, away, _ = w * (self.high - self.low)
        turn = float(np.degrees(np.arctan2(away, across))) - self.azimuth
        return self.azimuth + (turn + 90) % 180 - 90

    @cached_property
    def _camera(self) -> Floats:
        """Unit vectors: to the right of the picture, up it, and towards the eye."""
        angles = np.radians([self.azimuth, self.elevation])
        (cos_a, cos_e), (sin_a, sin_e) = np.cos(angles), np.sin(angles)
        return np.array(
            [
                (cos_a, sin_a, 0),
                (-sin_a * sin_e, cos_a * sin_e, cos_e),
                (sin_a * cos_e, -cos_a * cos_e, sin_e),
            ]
        )

    def _in_cube(self, points: ArrayLike) -> Floats:
        rows = np.asarray(points, dtype=float).reshape(-1, 3)
        in_cube: Floats = 2 * (rows - self.low) / (self.high - self.low) - 1
        return in_cube

    def _flat(self, in_cube: Floats) -> Floats:
        return in_cube @ self._camera[:2].T


def _rulings(outline: Floats, axis: int) -> Floats:
    """Segments across a closed convex outline, on each of which one coordinate is constant."""
    beyond = outline[:, axis] - _RULINGS[:, None]
    ruling, edge = ((beyond[:, :-1] < 0) != (beyond[:, 1:] < 0)).nonzero()
    share = beyond[ruling, edge] / (beyond[ruling, edge] - beyond[ruling, edge + 1])
    ends = outline[edge] + share[:, None] * (outline[edge + 1] - outline[edge])
    path = np.full((len(ends) // 2, 3, 3), np.nan)
    path[:, :2] = ends.reshape(-1, 2, 3)
    return path.reshape(-1, 3)


_TILES = np.vstack([_rulings(_WALLS[2, -1], axis) for axis in (0, 1)])  # on the floor
