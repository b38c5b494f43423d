import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.spatial import ConvexHull

from boundarylab.core.numerics import geometry
from support.problems import problems, seeded

SQUARE = [[0, 0], [2, 0], [2, 2], [0, 2]]


def area(polygon):
    x, y = polygon.T[:2]
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def test_projections():
    X, w, b = [[3, 4], [0, 0]], [6, 8], -10
    assert_allclose(geometry.project(X, w, b), [[0.6, 0.8]] * 2)
    with pytest.raises(ValueError, match="w is zero"):
        geometry.project(X, [0, 0], b)


@pytest.mark.parametrize(
    ("w", "b", "expected"),
    [
        ([2], -1, [[0.5]]),
        ([1, 0], -1, [[1, 0], [1, 2]]),
        ([1, -1], 0, [[0, 0], [2, 2]]),
        ([0, 1], 0, [[0, 0], [2, 0]]),
        ([1, 1], 0, [[0, 0]]),
        ([1, 1], 1, []),
        ([0, 0], 0, []),
        ([1, 1, 1], -1, [[0, 0, 1], [0, 1, 0], [1, 0, 0]]),
    ],
)
def test_a_hyperplane_is_cut_to_the_box(w, b, expected):
    assert sorted(geometry.clip_hyperplane(w, b, [0] * len(w), [2] * len(w)).tolist()) == expected


def test_a_plane_through_a_cube_is_a_polygon_in_order():
    hexagon = geometry.clip_hyperplane([1, 1, 1], 0, [-1] * 3, [1] * 3)
    assert_allclose(np.linalg.norm(hexagon - np.roll(hexagon, 1, axis=0), axis=1), [2**0.5] * 6)


@pytest.mark.parametrize(("b", "expected"), [(1, 4), (-1, 3.5), (-2, 2), (-4, 0), (-5, 0)])
def test_a_polygon_is_cut_by_a_line(b, expected):
    assert area(geometry.clip_polygon(SQUARE, [1, 1], b)) == expected


@seeded
@given(problems(features=(2, 2)))
def test_a_hull_is_scipys(problem):
    hull, expected = geometry.convex_hull(problem[0]), ConvexHull(problem[0])
    assert len(hull) == len(expected.vertices)
    assert area(hull) == pytest.approx(expected.volume)


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([], []),
        ([[1, 1], [1, 1]], [[1, 1]]),
        ([[1, 1], [0, 0], [2, 2]], [[0, 0], [2, 2]]),
        ([[1, 0], [1, 1], *SQUARE], SQUARE),
    ],
)
def test_a_hull_has_no_needless_corners(points, expected):
    assert geometry.convex_hull(points).tolist() == expected
