"""Charts of named curves."""

import numpy as np
import pytest

from boundarylab.plots.curves import Curve, chart


def test_curves_differ_in_more_than_colour():
    keys = chart([1, 2], [Curve(name, [0, 1]) for name in "abcd"]).keys
    assert len({key.dash for key in keys}) == len({key.shape for key in keys}) == 4


def test_a_log_axis_is_labelled_and_ruled_in_the_given_values():
    drawn = chart([0.01, 1, 100], [Curve("error", [3, 1, 2])], log_x=True)
    assert list(drawn.scene.x.ticks.values()) == ["0.01", "0.1", "1", "10", "100"]
    assert drawn.rule(10) == 1
    assert drawn.rule(1e9) == 2


def test_the_spread_is_in_sight():
    box = chart([1, 2], [Curve("error", [1, 2], [3, 3])]).scene.box
    assert box.bottom < -2 < 5 < box.top


@pytest.mark.parametrize("values", [[0, 0], [np.nan, np.inf], [0.3, 0.1 + 0.2]])
def test_level_or_missing_values_still_get_a_box(values):
    assert chart([5, 5], [Curve("error", values)]).scene.box.height > 0.1


@pytest.mark.parametrize(
    ("x", "cause"), [([], "one or more"), ([0, 1], "above 0"), ([1, 2, 3], "'error' needs")]
)
def test_bad_input_names_its_cause(x, cause):
    with pytest.raises(ValueError, match=cause):
        chart(x, [Curve("error", [1, 2])], log_x=True)
