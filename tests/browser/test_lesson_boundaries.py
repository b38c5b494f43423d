"""The first lesson's claims, tried with a real mouse on the live figures."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect


@pytest.mark.journey
def test_p_is_a_half_on_the_line_and_no_line_beats_the_fit(figure):
    line = figure("line")
    start = line.results["loss"]
    line.drag("shift", 0, to=(0, 0))
    line.drag("w", 0, to=(1.4, 1))
    w, by_hand = line.results["w"], line.results["loss"]
    assert math.atan2(w[1], w[0]) == pytest.approx(math.atan2(1, 1.4), abs=0.05)
    line.drag("new", 0, to=(-1, 1.4))
    assert line.results["probability"] == pytest.approx(0.5, abs=0.05)
    line.toggle("reveal")
    assert line.results["lowest_loss"] < by_hand < start
    line.press("Fit it for me")
    assert line.results["loss"] == pytest.approx(line.results["lowest_loss"])


def test_the_boundary_is_a_point_a_line_and_a_plane_that_turns(figure):
    hyperplane = figure("hyperplane")
    for features, shape in enumerate(["point", "line", "plane"], start=1):
        hyperplane.choose("features", str(features))
        assert (hyperplane.results["boundary"], len(hyperplane.results["w"])) == (shape, features)
    azimuth, picture = hyperplane.settings["azimuth"], hyperplane.pixels()
    hyperplane.sweep((0, 0), (1, 0))
    assert hyperplane.settings["azimuth"] == pytest.approx(azimuth - 45, abs=2)
    assert not np.array_equal(hyperplane.pixels(), picture)


def test_the_lifted_ring_has_no_errors(figure):
    lift = figure("lift")
    assert lift.results["train_error"] > 0.3
    lift.press("Add x₁² + x₂²")
    expect(lift.element.get_by_role("button", name="Take it away")).to_be_visible()
    assert lift.results["errors"] == 0


def test_one_neighbour_is_perfect_in_training_but_the_line_wins_the_test(figure):
    compare = figure("compare")
    compare.choose("dataset", "Overlapping blobs")
    compare.slide("k", 0)
    train, test = compare.results["train_errors"], compare.results["test_errors"]
    assert train["knn"] == 0 < train["logistic"]
    assert min(test, key=test.get) == "logistic"
    compare.drag("point", 0, to=(1.8, 1.2), plot=3)
    assert compare.settings["points"][0] == pytest.approx([1.8, 1.2, 0], abs=0.1)
    # One neighbour memorises the stray point too, and pays for it on the test points.
    assert compare.results["train_errors"]["knn"] == 0
    assert compare.results["test_errors"]["knn"] > test["knn"]


def test_the_network_learns_features_that_a_line_parts(figure):
    network = figure("network")
    assert network.results["train_error"] > 0.3
    network.press("Step")
    assert network.results["epoch"] == 1
    network.press("Play")
    expect(network.element.get_by_text("a straight line parts")).to_be_visible()
    network.press("Pause")
    results = network.results
    assert not network.settings["playing"]
    sides = np.dot(results["hidden"], results["w"]) + results["b"] > 0
    assert sides.tolist() == [False, True] * 50  # the classes take turns


def test_adding_1000_to_the_logits_leaves_the_probabilities_alone(figure):
    softmax = figure("softmax")
    softmax.drag("logit", 1, to=(3, -1))
    before = softmax.results["probabilities"]
    assert before[1] / before[0] == pytest.approx(math.e, rel=0.1)
    softmax.slide("shift", 1)
    assert (softmax.settings["shift"], softmax.results["overflow"]) == (1000, True)
    softmax.toggle("subtract_max")
    assert not softmax.results["overflow"]
    assert softmax.results["probabilities"] == pytest.approx(before)
    softmax.choose("true_class", "fox")
    assert softmax.results["gradient"] == pytest.approx(np.subtract(before, [0, 0, 1, 0]))


def test_a_pair_ties_on_a_line_which_is_a_border_only_where_they_lead(figure):
    multiclass = figure("multiclass")
    w, b = np.array(multiclass.results["w"]), multiclass.results["b"]
    (across, up), bias = w[0] - w[1], b[0] - b[1]
    for x, they_lead in ((-2, True), (3, False)):
        multiclass.drag("new", 0, to=(x, -(across * x + bias) / up))
        first, second, third = multiclass.results["logits"]
        assert first == pytest.approx(second, abs=0.2)
        assert (first > third) == they_lead
    multiclass.choose("classes", "6")
    multiclass.choose("pair", "A and D")
    assert multiclass.results["pair_shares_border"] is False
