"""Whether a hyperplane parts two classes, found from the nearest points of their convex hulls.

    minimise  ‖p − q‖  over p in the hull of one set of points and q in the hull of another

The distance is the width of the widest band between the sets. If it is zero, p lies in both
hulls, which proves that no hyperplane parts them.

The differences q − p form a polytope, and Wolfe (1976), "Finding the nearest point in a
polytope", finds its point nearest the origin. He keeps a few corners, the *corral*; adds the
corner that reaches furthest towards the origin; and drops those that are then of no help.
"""

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.numerics.kernels import Polynomial
from boundarylab.core.solvers.design import Design, tame_features
from boundarylab.core.steps import Steps

STEPS_PER_FEATURE = 100
TOUCHING = 1e-12  # Hulls this close, as a share of the data's extent, count as touching.
TOLERANCE = 1e-14  # How exactly their distance is found, as such a share.
SAME_POINT = 1e-14  # p and q this close, as a share of their own size, differ only by rounding.


class NoHardMargin(Exception):
    """None was found. The argument weighs each class's rows, to make the points p and q."""


def part_classes(design: Design, y: Floats) -> Steps[Floats]:
    """Some θ that leaves no slack. Whether there is one does not depend on the features' units."""
    points = design.rows[:, :-1]
    gap, weights = yield from nearest_points(points, y)
    low, high = (points[y < 0] @ gap).max(), (points[y > 0] @ gap).min()
    if high - low <= TOUCHING * np.linalg.norm(gap):
        raise NoHardMargin(weights)
    theta: Floats = np.append(2 * gap, -(high + low)) / (high - low)
    return theta


def hulls_overlap(kernel: Polynomial, X: Floats, y: Floats) -> Steps[bool]:
    """Whether some point is found to lie in both hulls, among the kernel's features."""
    points = Design(tame_features(kernel, X)).rows[:, :-1]
    _, weights = yield from nearest_points(points, y)
    gap, size = (weights * y) @ points, weights @ np.abs(points)
    return bool(np.abs(gap).max() <= SAME_POINT * size.max())


def nearest_points(points: Floats, y: Floats) -> Steps[tuple[Floats, Floats]]:
    """The shortest q − p, and each row's weight in p (where y < 0) or in q (where y > 0)."""
    first, second = points[y < 0], points[y > 0]
    extent = np.abs(points - points[0]).max()
    corral = np.zeros((1, 2), dtype=np.intp)  # Each corner is a row of `first` and one of `second`.
    gap, weights = second[0] - first[0], np.ones(1)

    for _ in range(STEPS_PER_FEATURE * (first.shape[1] + 1)):
        yield 0.0  # There is no telling how many corners are still to come.
        distance = np.linalg.norm(gap)
        if distance <= TOUCHING * extent:
            break
        i, j = (first @ gap).argmax(), (second @ gap).argmin()
        clearance = (second[j] - first[i]) @ gap / distance
        if distance - clearance <= TOLERANCE * extent:
            break
        corral, weights = np.vstack([corral, (i, j)]), np.append(weights, 0.0)
        while True:  # Each round drops a corner.
            gap, wanted = _nearest_in_plane(second[corral[:, 1]] - first[corral[:, 0]])
            if wanted.min() >= 0:
                weights = wanted
                break
            # That point is outside the corral: go towards it as far as the corral's edge.
            falling = (wanted < 0).nonzero()[0]
            reach = weights[falling] / (weights[falling] - wanted[falling])
            weights = weights + reach.min() * (wanted - weights)
            keep = np.arange(len(corral)) != falling[reach.argmin()]
            corral, weights = corral[keep], weights[keep]

    by_row = np.zeros(len(y))
    by_row[y < 0] = np.bincount(corral[:, 0], weights, len(first))
    by_row[y > 0] = np.bincount(corral[:, 1], weights, len(second))
    return gap, by_row


def _nearest_in_plane(corners: Floats) -> tuple[Floats, Floats]:
    """The point nearest the origin in the plane through the corners, and its weights on them."""
    edges = (corners[1:] - corners[0]).T
    point, amounts = corners[0], np.zeros(len(corners) - 1)
    for _ in range(2):  # The second pass keeps the direction of a very short result exact.
        along = np.linalg.lstsq(edges, -point)[0]
        point, amounts = point + edges @ along, amounts + along
    return point, np.concatenate([[1 - amounts.sum()], amounts])
