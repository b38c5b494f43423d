"""What the first lesson's figures show, and what they do in odd states."""

import math
import re

import numpy as np
import pytest

from boundarylab import LogisticRegression, sigmoid
from boundarylab.plots import look
from boundarylab.plots.space import Space
from support.drive import Driver
from support.lessons import saying

WITH_POINTS = ["line", "lift", "compare", "network", "multiclass"]


def play_to_the_end(figure):
    ticks = []
    while figure.state["next"] == "tick":
        figure.send(kind="tick")
        ticks.append(figure.results)
    return ticks


class TestLine:
    def test_p_is_a_half_on_the_line_and_rises_along_w(self):
        line = Driver("line")
        x, y = line.place("turn", 0).tolist()
        assert line.set(new_x=x, new_y=y)["probability"] == pytest.approx(0.5)
        assert line.drag("new", 0, line.place("w"))["probability"] > 0.8

    def test_the_arrow_is_half_of_w_and_looks_perpendicular(self):
        line = Driver("line", angle=33, steepness=3)
        arrow, box = line.place("w") - line.place("shift"), line.view.plots[0].box
        assert arrow == pytest.approx(np.divide(line.results["w"], 2))
        assert arrow @ (line.place("turn", 0) - line.place("turn", 1)) == pytest.approx(0)
        assert box.width / box.height == pytest.approx(box.aspect)

    @pytest.mark.parametrize("end", [0, 1])
    def test_turning_keeps_the_pivot_and_aims_the_line_at_the_pointer(self, end):
        line = Driver("line")
        w = line.results["w"]
        assert line.drag("shift", 0, (1, -0.5))["w"] == pytest.approx(w)
        target = line.place("turn", end) + np.array([0, 0.7])
        turned = line.drag("turn", end, target)
        assert line.place("shift") == pytest.approx((1, -0.5), abs=1e-3)
        assert target @ turned["w"] + turned["b"] == pytest.approx(0, abs=1e-2)
        assert np.dot(w, turned["w"]) > 0  # the classes have not changed sides

    def test_a_longer_w_changes_the_loss_but_no_answer(self):
        line = Driver("line")
        before = line.results
        after = line.drag("w", 0, 1.5 * line.place("w") - 0.5 * line.place("shift"))
        assert np.hypot(*after["w"]) == pytest.approx(3, abs=0.01)
        assert after["errors"] == before["errors"]
        assert abs(after["loss"] - before["loss"]) > 0.1

    def test_the_lessons_target_can_be_reached_and_the_fit_cannot_be_beaten(self):
        line = saying("Get the loss below 0.3").figure()
        assert line.results["loss"] > 0.5
        assert line.results["lowest_loss"] is None
        line.press("fit")
        lowest, best = line.results["lowest_loss"], line.widget.settings()
        assert line.results["loss"] == pytest.approx(lowest)
        assert lowest < 0.29
        assert best["steepness"] < 8  # within the slider's reach
        for name in ("angle", "offset", "steepness"):
            for change in (-0.1, 0.1):
                assert line.set(**best | {name: best[name] + change})["loss"] > lowest

    def test_no_line_does_much_better_than_guessing_on_the_ring(self):
        lowest = Driver("line", dataset="ring", reveal=True).results["lowest_loss"]
        assert 0.68 < lowest <= math.log(2)

    def test_separable_points_have_no_lowest_loss(self):
        line = Driver("line", dataset="blobs")
        line.press("fit")
        assert (line.results["lowest_loss"], line.results["errors"]) == (None, 0)
        assert "no loss is the lowest" in line.view.message

    def test_w_can_be_zero_and_be_pulled_out_again(self):
        line = Driver("line", steepness=0)
        assert line.results["loss"] == pytest.approx(math.log(2))
        assert "no line" in line.view.message
        assert any(line.drag("w", 0, (1, 1))["w"])

    def test_a_line_out_of_sight_is_explained(self):
        assert "left the plot" in Driver("line", angle=90, offset=3).view.message


class TestHyperplane:
    @pytest.mark.parametrize(("features", "shape"), [(1, "point"), (2, "line"), (3, "plane")])
    def test_the_boundary_has_one_dimension_fewer(self, features, shape):
        results = Driver("hyperplane", features=features).results
        assert (results["boundary"], len(results["w"])) == (shape, features)

    @pytest.mark.parametrize("features", [1, 2])
    def test_the_boundary_follows_its_handle(self, features):
        results = Driver("hyperplane", features=features).drag("boundary", 0, (4, 3.5))
        score = np.dot(results["w"], (4, 3.5)[:features]) + results["b"]
        assert score == pytest.approx(0, abs=0.02)

    def test_a_drag_turns_the_view_and_leaves_the_model(self):
        figure = Driver("hyperplane", azimuth=0, elevation=10)
        before = figure.results
        figure.pointer("grab", (0, 0))
        figure.pointer("drop", (1, -0.2))
        assert (figure.widget.azimuth, figure.widget.elevation) == (-45, 19)
        assert figure.results == before | {"slant": figure.results["slant"]}

    def test_seen_along_the_plane_the_classes_are_on_its_two_sides(self):
        figure = Driver("hyperplane")
        figure.press("edge_on")
        scene = figure.view.plots[0]
        sheet, points = scene.fills[-1].xy, scene.marks[0]
        _, spread, (_, across) = np.linalg.svd(sheet - sheet[0])
        assert spread[1] < 1e-3
        assert figure.results["slant"] < 0.1
        assert figure.set(azimuth=figure.widget.azimuth - 180)["slant"] < 0.1
        sides = (points.xy - sheet[0]) @ across > 0
        assert (sides == points.fill).mean() in (0, 1)


class TestSpace:
    X = np.array([(0.5, 0.5, 0.1), (0.5, 0.5, 0.9)])
    LEVEL = np.array([0, 0, 1.0]), -0.5

    @pytest.mark.parametrize(
        ("elevation", "hidden"), [(80, [True, False]), (-80, [False, True]), (5, [False, False])]
    )
    def test_only_points_that_the_sheet_covers_are_hidden(self, elevation, hidden):
        room = Space(np.zeros(3), np.ones(3), 20, elevation)
        assert room.hidden(self.X, *self.LEVEL).tolist() == hidden

    def test_nearer_points_are_larger_and_on_top(self):
        room = Space(np.zeros(3), np.ones(3), 0, -90)
        scene = room.scene("abc", 1)
        room.points(scene, self.X, np.array([0, 1]), np.zeros(2, dtype=bool))
        assert scene.marks[0].fill.tolist() == [1, 0]
        assert scene.marks[0].size[1] > scene.marks[0].size[0]

    def test_from_above_it_is_the_flat_plot(self):
        room = Space(-np.ones(3), np.ones(3), 0, 90)
        assert room.project([(0.3, -0.7, 0.9)])[0] == pytest.approx((0.3, -0.7))


class TestLift:
    def test_the_ring_rises_until_a_plane_parts_it(self):
        lift = Driver("lift")
        assert lift.results["train_error"] > 0.3
        lift.press("rise")
        errors = [tick["errors"] for tick in play_to_the_end(lift)]
        assert errors == sorted(errors, reverse=True)
        assert (errors[0], errors[-1], lift.widget.lift) == (40, 0, 1)

    def test_the_flat_boundary_is_a_circle(self):
        lift = Driver("lift", lift=1)
        (w1, w2, w3), scene = lift.results["w"], lift.view.plots[0]
        path = scene.box.from_unit(scene.lines[0].xy)
        radii = np.hypot(*(path + np.array([w1, w2]) / (2 * w3)).T)
        assert np.nanmax(radii) - np.nanmin(radii) < 0.01

    def test_only_the_product_parts_xor(self):
        lift = Driver("lift", dataset="xor", lift=1)
        assert lift.set(feature="product")["errors"] == 0
        for feature in ("sum_of_squares", "square"):
            assert lift.set(feature=feature)["train_error"] > 0.3

    def test_the_slider_takes_over_from_the_animation(self):
        lift = Driver("lift", playing=True)
        lift.set(lift=0.5)
        assert lift.state["next"] is None


class TestCompare:
    def test_memorising_wins_in_training_and_loses_in_the_test(self):
        results = Driver("compare").set(dataset="overlap", k=1, max_depth=12)
        train, test = results["train_errors"], results["test_errors"]
        assert train["knn"] == train["tree"] == 0 < train["logistic"]
        assert min(test, key=test.get) == "logistic"

    def test_only_the_line_fails_on_the_ring(self):
        test = Driver("compare", dataset="ring").results["test_errors"]
        assert test.pop("logistic") > 0.35
        assert max(test.values()) < 0.15

    def test_a_drag_puts_off_the_network_and_ends_as_a_fresh_fit_would(self):
        compare = Driver("compare")
        before = compare.results
        compare.pointer("drag", (1, -2), "point", 0, plot=2)
        assert compare.results["train_errors"]["mlp"] is None
        compare.pointer("drop", (1, -2), "point", 0, plot=2)
        assert before != compare.results == Driver("compare", points=compare.widget.points).results

    def test_the_test_points_are_not_the_training_points(self):
        compare = Driver("compare")
        train = compare.view.plots[0].marks[0].xy.tolist()
        compare.set(show_test=True)
        test = compare.view.plots[0].marks[0].xy.tolist()
        assert len(test) == 500
        assert not any(point in test for point in train)


class TestNetwork:
    def test_training_makes_features_that_a_line_can_part(self):
        network = Driver("network")
        assert network.results["train_error"] > 0.3
        network.press("play")
        results, sample = play_to_the_end(network)[-1], network.widget.sample()
        assert (results["epoch"], results["errors"]) == (400, 0)
        assert ((np.dot(results["hidden"], results["w"]) + results["b"] > 0) == sample.y).all()
        assert LogisticRegression().fit(sample.X, sample.y).score(sample.X, sample.y) < 0.7

    def test_the_new_points_twin_gives_its_probability(self):
        network = Driver("network", epoch=60)
        results, scene = network.drag("new", 0, (1.2, 0.3)), network.view.plots[1]
        twin = scene.box.from_unit(scene.marks[-1].xy)[0]
        assert sigmoid(twin @ results["w"] + results["b"]) == pytest.approx(results["probability"])

    def test_play_pause_step_and_rewind_follow_one_course(self):
        network = Driver("network")
        network.press("play")
        network.send(kind="tick")
        network.press("play")
        assert network.state["next"] is None
        network.press("step")
        third = network.results
        assert third == Driver("network", epoch=3).results
        assert network.drag("epoch", 0, (100, 0.5), plot=2)["epoch"] == 100
        assert network.set(epoch=3) == third

    def test_an_edit_starts_training_again(self):
        assert Driver("network", epoch=50).drag("point", 0, (2, 2))["epoch"] == 0

    @pytest.mark.parametrize("rate", [10, 1000])
    def test_diverged_training_stops_and_says_so(self, rate):
        network = Driver("network", learning_rate=rate, playing=True)
        assert play_to_the_end(network)[-1]["diverged"]
        assert "diverged" in network.view.message
        assert not network.set(learning_rate=0.01)["diverged"]


class TestSoftmax:
    def test_gaps_become_ratios(self):
        p = Driver("softmax", logits=[5, 0, 4, 4.9]).results["probabilities"]
        assert sum(p) == pytest.approx(1)
        assert np.divide(p[0], p[1:]) == pytest.approx([148, 2.7, 1.1], rel=0.01)

    def test_a_dragged_logit_takes_from_all_the_others(self):
        figure = Driver("softmax")
        before = figure.results["probabilities"]
        after = figure.drag("logit", 1, (3, -1))["probabilities"]
        assert figure.widget.logits == [2, 3, 0.2, -1]
        assert np.greater(after, before).tolist() == [False, True, False, False]

    def test_a_shift_breaks_only_the_plain_formula(self):
        p, figure = Driver("softmax").results["probabilities"], Driver("softmax", shift=700)
        assert not figure.results["overflow"]
        assert figure.set(shift=1000)["overflow"]
        assert figure.results["probabilities"] == pytest.approx(p)
        assert "∞ / ∞" in figure.view.formulas[0]
        assert not figure.set(subtract_max=True)["overflow"]
        assert figure.view.formulas[0].endswith(f"{p[0]:.3f}")

    def test_very_low_logits_underflow(self):
        figure = Driver("softmax", logits=[-1000, -1001])
        assert figure.results["underflow"]
        assert figure.results["probabilities"][0] == pytest.approx(sigmoid(1))

    def test_two_classes_give_the_sigmoid_of_the_gap(self):
        figure = Driver("softmax", true_class=3)
        for _ in range(3):
            figure.press("remove_class")
        assert figure.results["probabilities"] == pytest.approx(sigmoid([1, -1]))
        assert "σ" in figure.view.formulas[1]

    @pytest.mark.parametrize("temperature", [0.5, 1, 4])
    def test_the_gradient_is_the_slope_of_the_loss(self, temperature):
        figure = Driver("softmax", temperature=temperature, true_class=2)
        start, z = figure.results, np.array(figure.widget.logits)
        assert start["loss"] == pytest.approx(-math.log(start["probabilities"][2]))
        losses = [figure.set(logits=(z + step).tolist())["loss"] for step in 1e-6 * np.eye(4)]
        slopes = (np.array(losses) - start["loss"]) / 1e-6
        assert slopes == pytest.approx(start["gradient"], abs=1e-4)

    def test_a_tap_leaves_the_true_class_alone(self):
        figure = saying("Be the training").figure()
        for plot in range(len(figure.view.plots)):
            figure.pointer("tap", (0.5, 0), plot=plot)
        assert figure.widget.true_class == 2

    def test_the_lessons_target_loss_is_within_a_drag(self):
        figure = saying("Be the training").figure()
        figure.drag("logit", 0, (0, 0))
        assert figure.drag("logit", 2, (4, -2))["loss"] < 0.1

    @pytest.mark.parametrize("logits", [[], [1], [0] * 9, [1, "2"], [1, None], [1, 1e200]])
    def test_bad_logits_are_refused(self, logits):
        assert "2 to 8 numbers" in Driver("softmax").refusal(logits=logits)


class TestMulticlass:
    def test_a_pair_ties_all_along_its_line_but_leads_only_on_the_solid_part(self):
        figure = Driver("multiclass", pair=[0, 1])
        scene = figure.view.plots[0]
        picked = [line for line in scene.lines if line.color == look.ACCENT]
        tie, border = (scene.box.from_unit(line.xy) for line in picked[:2])
        leaders = set()
        for x, y in [*tie.tolist(), border.mean(axis=0).tolist()]:
            a, b, c = figure.set(new_x=x, new_y=y)["probabilities"]
            assert a == pytest.approx(b)
            leaders.add(a > c)
        assert a > c
        assert leaders == {True, False}

    def test_among_six_classes_neighbours_share_a_border_and_opposites_do_not(self):
        figure = Driver("multiclass", classes=6)
        assert figure.set(pair=[1, 0])["pair_shares_border"]
        assert not figure.set(pair=[0, 3])["pair_shares_border"]
        assert figure.set(classes=3)["pair_shares_border"] is None

    def test_an_emptied_class_leaves_the_others_their_colours(self):
        figure = Driver("multiclass", points=[[-1, 0, 0], [1, 0, 2]], pair=[0, 1])
        assert (figure.results["classes"], figure.results["errors"]) == ([0, 2], 0)
        assert figure.view.message.endswith("no region: B.")

    def test_coincident_classes_have_no_weights(self):
        figure = Driver("multiclass", points=[[1, 1, k] for k in range(3)])
        assert figure.results["probabilities"] == pytest.approx([1 / 3] * 3)
        assert "Every weight is 0" in figure.view.message

    @pytest.mark.parametrize("pair", [[0], [1, 1], [0, 3], [0, "1"], [[0], 1]])
    def test_a_bad_pair_is_refused(self, pair):
        assert "two different classes" in Driver("multiclass").refusal(pair=pair)


@pytest.mark.parametrize("name", WITH_POINTS)
@pytest.mark.parametrize("points", [[], [[0, 0, 0], [1, 1, 0]]])
def test_without_two_classes_a_figure_says_what_to_add_and_recovers(name, points):
    figure = Driver(name, points=points, tool="add")
    assert "Add" in figure.view.message
    for k in (0, 1):
        figure.set(new_class=k)
        figure.pointer("tap", (0.5, k))
    assert figure.results["n"] == len(points) + 2
    assert figure.view.readouts


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", WITH_POINTS)
@pytest.mark.parametrize(
    "points",
    [
        [[0, 0, 0], [0, 0, 1]],
        [[1, 1, 0], [-1, -1, 0], [1, -1, 1], [-1, 1, 1]],
        [[1e9, 1e9, 0], [1e9 + 1, 1e9, 1]],
    ],
    ids=["coincident", "symmetric", "far"],
)
def test_awkward_points_are_drawn_and_described(name, points):
    busy = {"line": {"reveal": True}, "lift": {"lift": 1}, "network": {"epoch": 20}}
    figure = Driver(name, points=points, **busy.get(name, {}))
    assert figure.results["n"] == len(points)
    assert figure.view.message
    assert not re.search(r"\b(nan|inf)\b", figure.state["markup"], re.IGNORECASE)
