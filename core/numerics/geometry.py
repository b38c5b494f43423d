"""What figures need to know about hyperplanes w·x + b = 0, boxes and convex hulls.

A box is given by its `low` and `high` corners.
"""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats


def project(X: ArrayLike, w: ArrayLike, b: float) -> Floats:
    """The point of the hyperplane that is nearest to each row."""
    points, normal = np.asarray(X, dtype=np.float64), np.asarray(w, dtype=np.float64)
    if not normal.any():
        raise ValueError("w is zero, so there is no hyperplane.")
    feet: Floats = points - (points @ normal + b)[..., None] * normal / (normal @ normal)
    return feet


def clip_hyperplane(w: ArrayLike, b: float, low: ArrayLike, high: ArrayLike) -> Floats:
    """The corners of the part of the hyperplane that is in a box of 1, 2 or 3 dimensions.

    They are a point, the ends of a segment, or a polygon in order. There are none if the
    hyperplane misses the box, or if w is zero.
    """
    normal, start = np.asarray(w, dtype=np.float64), np.asarray(low, dtype=np.float64)
    sides = np.asarray(high, dtype=np.float64) - start
    if not normal.any():
        return np.empty((0, len(normal)))
    # Work in the unit box, where all axes are alike.
    corners = np.array(list(product((0.0, 1.0), repeat=len(normal))))
    scores = (start + corners * sides) @ normal + b
    is_edge = np.abs(corners[:, None] - corners).sum(axis=2) == 1
    below, above = (is_edge & (scores[:, None] < 0) & (scores > 0)).nonzero()
    shares = scores[below] / (scores[below] - scores[above])
    cuts = corners[below] + shares[:, None] * (corners[above] - corners[below])
    points = np.concatenate([corners[scores == 0], cuts])
    if len(points) > 3:  # Seen along the axis nearest to w, a polygon keeps its order.
        flat = np.delete(points - points.mean(axis=0), np.abs(normal * sides).argmax(), axis=1)
        points = points[np.arctan2(flat[:, 1], flat[:, 0]).argsort()]
    clipped: Floats = start + points * sides
    return clipped


def clip_polygon(polygon: ArrayLike, w: ArrayLike, b: float) -> Floats:
    """The part of a convex polygon where w·x + b ≥ 0. Two cuts of a box give a margin's band."""
    normal = np.asarray(w, dtype=np.float64)
    corners = np.asarray(polygon, dtype=np.float64).reshape(-1, len(normal))
    scores = corners @ normal + b
    kept = []
    for here in range(len(corners)):
        last = here - 1
        if min(scores[last], scores[here]) < 0 < max(scores[last], scores[here]):
            share = scores[last] / (scores[last] - scores[here])
            kept.append(corners[last] + share * (corners[here] - corners[last]))
        if scores[here] >= 0:
            kept.append(corners[here])
    return np.array(kept).reshape(-1, len(normal))


def convex_hull(points: ArrayLike) -> Floats:
    """The corners of the convex hull of 2-D points, anticlockwise (Andrew's monotone chain)."""
    rows = np.asarray(points, dtype=np.float64).reshape(-1, 2).tolist()
    ordered = sorted({(x, y) for x, y in rows})
    if len(ordered) > 2:
        ordered = _left_turns(ordered)[:-1] + _left_turns(ordered[::-1])[:-1]
    return np.array(ordered).reshape(-1, 2)


def _left_turns(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """The path from the first point to the last that turns only left, with all on its left."""
    path: list[tuple[float, float]] = []
    for x, y in points:
        while len(path) > 1:
            (x0, y0), (x1, y1) = path[-2:]
            if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):
                break
            path.pop()
        path.append((x, y))
    return path
