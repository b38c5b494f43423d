"""What the playground keeps of a reader's set-up through a change, and what it says it dropped."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from boundarylab.figure.page import links
from boundarylab.playground.settings import plotted
from support.drive import Driver
from support.playground import MODELS

TABLE = "age,dose,ward,score,ill\n" + "".join(
    f"{40 + k * 7 % 23},{k * k % 13},{'abc'[k % 3]},{'' if k == 1 else k % 5},{k % 2}\n"
    for k in range(30)
)
COLUMNS = {"table": TABLE, "x": "age", "y": "dose", "label": "ill"}
AGES, SIZES = ("30-39", "40-49", "50-59"), ("0-4", "5-9")
WORDS = "age,size,cls\n" + "".join(
    f"{AGES[k % 3]},{SIZES[k % 2]},{('no', 'yes')[k % 6 in (1, 2, 5)]}\n" for k in range(36)
)


def said(driver, **settings):
    """The notice that a change brings."""
    return driver.player.respond([{"kind": "set", "settings": settings}])["notice"]


def row_on(driver, line):
    data = driver.widget.data()
    position = data.position(data.source.lines.tolist().index(line))
    if position is None:
        return None
    row = dict(zip(data.source.names, data.X[position].tolist(), strict=True))
    return row | {"class": data.class_names[data.y[position]]}


@pytest.mark.parametrize("label", ["year", "sex"])
def test_a_plotted_column_that_becomes_the_label_is_no_longer_an_input(label):
    driver = Driver("playground", x=label)
    assert f"“{label}”, which is now the label" in said(driver, label=label)
    assert driver.set()["terms"] == ["bill_length_mm", "bill_depth_mm"]
    assert driver.results["train_error"] > 0.1


def test_an_old_link_in_which_the_label_predicted_itself_opens_without_that():
    old = {"x": "year", "label": "year", "y": "body_mass_g", "edits": [[0, 2007, 3000, 1], [1]]}
    driver = Driver("playground")
    fragment = links.fragment_for(old).replace("v=3", "v=2")
    assert driver.send(kind="address", fragment=fragment) == {}
    assert (driver.results["terms"], driver.results["n"]) == (["body_mass_g"], 341)
    assert row_on(driver, 2) == {"body_mass_g": 3000, "class": "2008"}


def test_each_data_set_comes_back_as_it_was_left_even_after_a_reload():
    set_up = {"inputs": ["age", "dose", "ward"], "threshold": 0.3, "positive": 0, "edits": [[3]]}
    driver = Driver("playground", **COLUMNS | set_up)
    file = driver.results
    assert said(driver, dataset="iris") == ""
    assert (driver.widget.threshold, driver.widget.edits) == (None, [])
    iris = driver.set(x="sepal width (cm)", added=[[3, 1, 0]])
    driver.set(dataset="moons")
    reloaded = Driver("playground", **driver.widget.settings())
    assert reloaded.set(dataset="file") == file
    assert set_up.items() <= reloaded.widget.settings().items()
    assert reloaded.set(dataset="iris") == iris


def test_a_threshold_that_waited_is_dropped_if_the_model_has_another_scale():
    driver = Driver("playground", **COLUMNS, threshold=0.3)
    driver.set(dataset="iris", model="svm")
    assert "the threshold" in said(driver, dataset="file")
    assert (driver.widget.threshold, driver.widget.label) == (None, "ill")


def test_edits_stay_on_their_lines_and_columns_as_inputs_and_axes_change():
    driver = Driver("playground", **COLUMNS, edits=[[0], [2, 1], [4, 99, 98, 0]], selected=4)
    for change in (
        {"inputs": ["age", "dose", "score"]},  # which leaves out line 3
        {"x": "score"},
        {"inputs": None},
        {"x": "dose"},
        {"x": "age", "y": "dose"},
    ):
        assert said(driver, **change) == ""
        assert (row_on(driver, 2), row_on(driver, 4)["class"]) == (None, "1")
        moved = row_on(driver, 6)
        assert (moved.get("age", 99), moved["dose"]) == (99, 98)
        assert driver.widget.data().source.lines[driver.widget.selected] == 6
    assert driver.widget.edits == [[0], [2, 1], [4, 99, 98, 0]]


def test_choosing_the_other_axiss_column_swaps_them_and_the_added_points():
    driver = Driver("playground", **COLUMNS, added=[[50, 3, 1]])
    assert said(driver, x="dose") == ""
    assert (plotted(driver.widget), driver.widget.added) == (["dose", "age"], [[3, 50, 1]])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"inputs": ["age", "dose", "ward"]}, "Dropped: 1 added point, as a value for every input"),
        ({"x": "score"}, "1 edit, as the row is left out; 1 added point"),
        ({"label": "ward"}, "1 relabelling, as the classes have changed; 1 added point"),
        ({"table": TABLE + "1,2,a,3,0\n"}, "2 edits, as the rows have changed"),
    ],
)
def test_what_cannot_be_kept_is_named_and_undo_brings_it_back(change, words):
    points = {"edits": [[1], [2, 1]], "added": [[50, 3, 1]]}
    driver = Driver("playground", **COLUMNS | points)
    assert words in said(driver, **change)
    driver.press("undo")
    assert driver.state["notice"] == ""
    assert points.items() <= driver.widget.settings().items()


def test_a_chosen_positive_class_and_inputs_are_named_when_they_go():
    driver = Driver("playground", **COLUMNS)
    assert said(driver, label="ward") == ""
    driver.set(positive=0, inputs=["age", "dose", "score"])
    assert "your choice of the positive class" in said(driver, label="ill")
    driver.set(threshold=0.3, edits=[[1]])
    driver.upload("open_file", "other.csv", WORDS.encode())
    for lost in ("your choice of inputs", "the threshold", "Your edits to points"):
        assert lost in driver.state["notice"]


def test_a_mended_file_with_the_same_columns_keeps_the_set_up():
    driver = Driver("playground", **COLUMNS | {"label": "ward", "x": "score", "threshold": 0.2})
    driver.upload("open_file", "mended.csv", TABLE.replace(",,", ",4,").encode())
    assert (driver.widget.label, driver.widget.x, driver.widget.threshold) == ("ward", "score", 0.2)
    assert driver.results["n"] == 30


def test_made_up_points_keep_their_edits_under_more_noise_but_not_in_a_new_sample():
    driver = Driver("playground", dataset="moons", edits=[[3]], added=[[0, 0, 1]])
    assert (said(driver, noise=2), driver.widget.edits) == ("", [[3]])
    assert "1 edit, as the rows have changed" in said(driver, seed=1)
    assert (driver.widget.edits, driver.widget.added) == ([], [[0, 0, 1]])


@pytest.mark.parametrize("model", MODELS)
def test_a_table_of_text_alone_is_drawn_with_each_row_on_its_own_prediction(model):
    columns = {"x": "age", "y": "size", "label": "cls"}
    driver = Driver("playground", table=WORDS, **columns, model=model, C=100)
    scene, data = driver.view.plots[0], driver.widget.data()
    assert list(scene.x.ticks.values()) == ["30-39", "40-49", "50-59"]
    places = scene.box.from_unit(scene.handles[0].xy)
    assert len(np.unique(places, axis=0)) == 36
    assert driver.results["train_error"] == 0
    for place, (age, _), label in zip(places, data.X, data.y, strict=True):
        tip = driver.widget.hover(0, *place)
        assert f"age = {scene.x.ticks[age]}" in tip
        assert f"Predicted: {data.class_names[label]}" in tip
    assert "not moved or added" in driver.pointer("drag", (1, 1), "point", 0)["rejected"]


def test_text_on_an_axis_is_fitted_as_columns_of_0_and_1():
    driver = Driver("playground", x="island", y="bill_depth_mm")
    data = driver.widget.data()
    X = np.column_stack([data.X[:, 0] == 1, data.X[:, 0] == 2, data.X[:, 1]])
    theirs = LogisticRegression(solver="newton-cg", tol=1e-10).fit(X, data.y)
    assert np.allclose(driver.results["coef"], theirs.coef_, atol=1e-5)
    share = theirs.predict_proba([[1, 0, 18]])[0, 1]
    assert f"P(Chinstrap) = {share:.2f}" in driver.widget.hover(0, 1.3, 18)
