"""Where several α are optimal, the one on show does not depend on earlier settings."""

import pytest

from boundarylab.figure.page.markup import html_of
from support.drive import Driver

TIED = [[0, 3, 0], [2, 0, 1], [0, 1, 0], [3, 2, 1], [2, 0, 0], [2, 3, 1], [1, 3, 0], [0, 1, 1]]


@pytest.mark.parametrize("by_drag", [False, True])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("soft-margin", {"points": TIED}),
        ("kernel", {"points": TIED, "kernel": "linear"}),
        ("playground", {"model": "svm", "x": "body_mass_g"}),
    ],
)
def test_a_settled_view_has_the_support_vectors_of_a_fresh_one(name, settings, by_drag):
    moved, fresh = (Driver(name, C=C, **settings) for C in (1, 10))
    moved.send(kind="set", settings={"C": 10}, draft=by_drag)
    moved.send(kind="redraw")
    assert moved.results["n_support"] == fresh.results["n_support"]
    assert html_of(fresh.widget, moved.view, still=True) == html_of(
        fresh.widget, fresh.view, still=True
    )
