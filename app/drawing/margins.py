"""What is particular to an SVM: its margins, support vectors and overlapping hulls."""

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.geometry import convex_hull
from boundarylab.plots import look
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene, joined, point_size
from boundarylab.plots.shading import contour

HULL_KEYS = (Key("convex hull", "fill", 0), Key("inside both hulls", "marker", look.INK, look.STAR))
SLACK = Key("slack ξ", "line", look.ACCENT)
NO_BOUNDARY = "There is no boundary: the best w is 0, since no border would pay for its slack."


def straight_margins(scene: Scene, w: ArrayLike, b: float, color: int = look.INK) -> None:
    """The lines wᵀx + b = ±1, and the band between them."""
    scene.fill(scene.band(w, b), color, 0.05)
    _dashed(scene, joined([scene.level_line(w, b, side) for side in (-1, 1)]), color)


def curved_margins(scene: Scene, scores: Floats) -> None:
    """The curves f = ±1, from one pair's scores on `box.grid`."""
    xs, ys = scene.box.grid(scores.shape[1])
    _dashed(scene, joined([contour(xs, ys, scores, side) for side in (-1, 1)]), look.INK)


def support_rings(scene: Scene, vectors: ArrayLike, among: int) -> None:
    """Ring the support vectors, which are `among` so many points."""
    size = point_size(among)
    scene.markers(vectors, look.INK, size=size * 1.5 + 3, hollow=True, width=size / 8, alpha=0.8)


def overlapping_hulls(
    scene: Scene, X: Floats, y: Indices, pair: tuple[int, int], shared: Floats | None
) -> None:
    """The proof that no hard margin exists: two classes' hulls, and a point that is in both."""
    _hulls(scene, X, y, pair)
    if shared is not None:
        scene.markers(shared, look.INK, shape=look.STAR, size=17)


def hulls_apart(scene: Scene, X: Floats, y: Indices, alpha: Floats) -> None:
    """Two classes' hulls, and the shortest way between them. A hard margin's αs give its ends."""
    _hulls(scene, X, y, (0, 1))
    ends = [np.average(X[y == k], axis=0, weights=alpha[y == k]) for k in (0, 1)]
    scene.line(ends, look.ACCENT, width=3.5)


def _hulls(scene: Scene, X: Floats, y: Indices, pair: tuple[int, int]) -> None:
    for index in pair:
        hull = convex_hull(X[y == index])
        scene.fill(hull, index, 0.16)
        scene.line(np.vstack([hull, hull[:1]]), index, width=1.5)


def _dashed(scene: Scene, path: Floats, color: int) -> None:
    scene.line(path, color, width=1.3, dash=look.DASHED, alpha=0.8)
