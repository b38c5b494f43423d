"""The nearest points of two convex hulls.

    minimise  ‖p − q‖  over p in the hull of one set of points and q in the hull of another

The distance is the width of the widest band between the sets. If it is zero, p lies in both
hulls, which proves that no hyperplane parts them.

The differences p − q form a polytope, and Wolfe (1976), "Finding the nearest point in a
polytope", finds its point nearest the origin. He keeps a few corners, the *corral*; adds the
corner that reaches furthest towards the origin; and drops those that are then of no help.
"""

from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.steps import Steps

STEPS_PER_FEATURE = 100
TOUCHING = 1e-12  # Hulls this close, as a share of the data's extent, count as touching.


class NearestPoints(NamedTuple):
    first_weights: Floats  # p = first_weights @ first
    second_weights: Floats  # q = second_weights @ second
    direction: Floats  # q − p, without the rounding error of subtracting them
    separable: bool


def nearest_points(first: Floats, second: Floats) -> Steps[NearestPoints]:
    """Find the point of each hull that is nearest to the other hull."""
    first, second = first - first[0], second - first[0]
    touching = TOUCHING * max(np.abs(first).max(), np.abs(second).max())
    corral = np.zeros((1, 2), dtype=np.intp)  # Each corner is a row of `first` and one of `second`.
    weights = np.ones(1)
    nearest = second[0] - first[0]
    separable = False

    for _ in range(STEPS_PER_FEATURE * (first.shape[1] + 1)):
        yield 0.0  # There is no telling how many corners are still to come.
        distance = np.linalg.norm(nearest)
        if distance <= touching:
            separable = False
            break
        i, j = (first @ nearest).argmax(), (second @ nearest).argmin()
        clearance = (second[j] - first[i]) @ nearest / distance
        separable = bool(clearance > touching / 2)
        if distance - clearance <= touching / 100:
            break
        corral, weights = np.vstack([corral, (i, j)]), np.append(weights, 0.0)
        while True:  # Each round drops a corner.
            nearest, wanted = _nearest_in_plane(second[corral[:, 1]] - first[corral[:, 0]])
            if wanted.min() >= 0:
                weights = wanted
                break
            # That point is outside the corral: go towards it as far as the corral's edge.
            falling = (wanted < 0).nonzero()[0]
            reach = weights[falling] / (weights[falling] - wanted[falling])
            weights = weights + reach.min() * (wanted - weights)
            keep = np.arange(len(corral)) != falling[reach.argmin()]
            corral, weights = corral[keep], weights[keep]

    return NearestPoints(
        np.bincount(corral[:, 0], weights, len(first)).astype(float),
        np.bincount(corral[:, 1], weights, len(second)).astype(float),
        nearest,
        separable,
    )


def _nearest_in_plane(corners: Floats) -> tuple[Floats, Floats]:
    """The point nearest the origin in the plane through the corners, and its weights on them."""
    edges = (corners[1:] - corners[0]).T
    point, amounts = corners[0], np.zeros(len(corners) - 1)
    for _ in range(2):  # The second pass keeps the direction of a very short result exact.
        along = np.linalg.lstsq(edges, -point)[0]
        point, amounts = point + edges @ along, amounts + along
    return point, np.concatenate([[1 - amounts.sum()], amounts])
