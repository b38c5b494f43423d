"""What the playground draws for one input, and for a threshold."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from boundarylab.plots import look, roc_curves
from support.drive import Driver

RANDOM = np.random.default_rng(0)
BALANCE = RANDOM.normal(800, 500, 400).round()
DEFAULTS = RANDOM.random(400) < 1 / (1 + np.exp(8 - BALANCE / 200))
TABLE = "balance,default\n" + "".join(
    f"{balance},{'Yes' if defaults else 'No'}\n"
    for balance, defaults in zip(BALANCE, DEFAULTS, strict=True)
)


def on_the_axis(scene, fractions):
    """Places on the plot, as a reader reads them off its two axes."""
    x, height = scene.box.from_unit(fractions).T
    ticks = {label: at for at, label in scene.y.ticks.items()}
    return x, (height - ticks["0"]) / (ticks["1"] - ticks["0"])


@pytest.mark.parametrize("limits", [None, [-900, 2600, -0.39, 0.39]])
@pytest.mark.parametrize("positive", [0, 1])
def test_one_input_has_its_probability_curve_between_its_rows(limits, positive):
    driver = Driver("playground", table=TABLE, label="default", penalty=False)
    driver.set(positive=positive, limits=limits)
    scene, name = driver.view.plots[0], driver.results["classes"][positive]
    assert scene.y.title == f"probability of {name}"
    (curve,) = [line for line in scene.lines if line.color == look.ACCENT]
    x, drawn = on_the_axis(scene, curve.xy)
    is_positive = np.equal(DEFAULTS, name == "Yes")
    theirs = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12)
    theirs.fit(BALANCE[:, None], is_positive)
    assert drawn == pytest.approx(theirs.predict_proba(x[:, None])[:, 1], abs=1e-4)
    rows = scene.handles[0].xy
    assert on_the_axis(scene, rows)[1] == pytest.approx(is_positive.astype(float), abs=0.1)
    assert (abs(rows[:, 1] - 0.5) < 0.5).all()


def test_many_classes_have_a_curve_each_and_a_score_has_none():
    driver = Driver("playground", y="")
    scene = driver.view.plots[0]
    curves = [on_the_axis(scene, line.xy)[1] for line in scene.lines if line.color in (0, 1, 2)]
    assert len(curves) == 3
    assert sum(curves) == pytest.approx(1)
    assert (on_the_axis(scene, scene.handles[0].xy)[1] < 0).all()
    driver.set(model="svm")
    assert driver.view.plots[0].y is None


def test_recall_and_precision_come_first_under_a_threshold():
    driver = Driver("playground", test_fraction=0.3)
    assert driver.view.leading == "Test error" in [each.label for each in driver.view.readouts]
    found = driver.set(threshold=0.2)
    assert driver.view.leading == "Test recall"
    assert [each[:2] for each in driver.view.readouts[:2]] == [
        (f"Test {name}", f"{found[f'test_{name}']:.1%}") for name in ("recall", "precision")
    ]
    driver.set(second_model="tree")
    assert {"Test recall (1)", "Test precision (2)"} <= {
        each.label for each in driver.view.readouts[:4]
    }


def test_a_rare_class_that_is_spread_out_is_as_tall_as_the_common_one():
    rare, common = np.linspace(0, 0.999, 40), np.append(np.zeros(9999), 0.9)
    scene = roc_curves.histograms(rare, common, (0, 1))
    above, below = (scene.box.from_unit(fill.xy)[:, 1] for fill in scene.fills)
    assert above.max() == pytest.approx(-below.min())
    assert (scene.y.ticks[1], scene.y.ticks[-1]) == ("2%", "100%")
    assert np.count_nonzero(below < -0.03) == 4  # the corners of two bars, one of a single row
