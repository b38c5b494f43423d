"""Names written on a plot, beside what they name, in place of a legend."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.geometry import clip_hyperplane
from boundarylab.plots import look
from boundarylab.plots.scene import Align, Scene

# In fractions of the plot.
_PLACES = np.array([(u, v) for v in np.linspace(0.06, 0.94, 12) for u in np.linspace(0.1, 0.9, 11)])
_ROOM = np.array([0.15, 0.08])  # that a name takes, each way from its middle
_INSET = 0.05
_MOST_POINTS = 100  # that a name keeps clear of, since this runs at every move of a drag


def name_classes(scene: Scene, X: Floats, y: Indices, names: Sequence[str]) -> None:
    """Each name goes in free space: near its class, and away from the others."""
    points, classes = scene.box.to_unit(X[:_MOST_POINTS]), y[:_MOST_POINTS]
    if not len(points):
        return
    gaps = _gaps(points)
    clearance, nearest = gaps.min(axis=1), classes[gaps.argmin(axis=1)]
    for k in sorted(set(classes.tolist())):
        middle = points[classes == k].mean(axis=0)
        wanted = middle + 0.5 * (middle - points.mean(axis=0))
        cost = np.hypot(*(_PLACES - wanted).T) + 2 * np.maximum(0, 1 - clearance)
        # A ring and its centre have one middle, and no name may sit among the other's points.
        place = _PLACES[(cost + 2 * (nearest != k)).argmin()]
        clearance = np.minimum(clearance, _gaps(place[None])[:, 0])
        scene.text(scene.box.from_unit(place), names[k], k)


def _gaps(points: Floats) -> Floats:
    """From each place to each point, in units of a name's room: (places, points)."""
    across, up = (abs((_PLACES[:, [axis]] - points[:, axis]) / _ROOM[axis]) for axis in (0, 1))
    gaps: Floats = np.maximum(across, up)
    return gaps


def name_line(
    scene: Scene, w: ArrayLike, b: float, text: str, color: int = look.INK, *, low: bool = False
) -> None:
    """Name the line wᵀx + b = 0 at its upper end, or at its `low` one."""
    inside = scene.box.from_unit([(_INSET, _INSET), (1 - _INSET, 1 - _INSET)])
    ends = clip_hyperplane(w, b, *inside)
    if not len(ends):
        return
    ends = ends[np.argsort(ends[:, 1] if low else -ends[:, 1])]
    (u, v), (other_u, other_v) = scene.box.to_unit(ends[[0, -1]]).tolist()
    leftwards = u > 0.65 or (u > 0.35 and other_u > u)  # on the side that the line leans from
    align: Align = "right" if leftwards else "left"
    runs_under_it = leftwards == (other_u < u) and abs(other_u - u) > abs(other_v - v)
    lift = runs_under_it * (10 if v >= other_v else -10)
    scene.text(ends[0], text, color, align=align, offset=(-9 if leftwards else 9, lift))
