"""As test_claims.py, for the lessons on margins, tuning and kernels, and the solver's appendix."""

import math

import numpy as np
import pytest

from boundarylab import SVC, make_dataset
from boundarylab.figure.text import read
from boundarylab.plots import look
from support.lessons import body, saying

GREEN = 2


def paths(scene, **style):
    """In the data's units."""
    chosen = [line for line in scene.lines if style.items() <= line._asdict().items()]
    return [scene.box.from_unit(line.xy) for line in chosen]


def shown(figure):
    return {each.label: read(each.value) for each in figure.view.readouts}


class TestMargins:
    @pytest.mark.parametrize("phrase", ["slope 2", "slope ½"])
    def test_both_plots_have_the_edges_one_over_the_length_from_a_boundary_that_stays(self, phrase):
        step = saying("Slope times distance is always 1")
        figure, across = step.figure(), np.array([0.6, 0.8])
        figure.set(**step.phrase(phrase))
        M, (plane, cut) = 1 / figure.widget.length, figure.view.plots
        assert figure.results["M = 1/‖w‖"] == M == {"slope 2": 0.5, "slope ½": 2}[phrase]
        edges = np.array(paths(plane, dash=look.DASHED)) @ across
        assert edges == pytest.approx(np.array([[-M, -M], [M, M]]))
        assert np.nanmax(abs(paths(plane)[0] @ across)) < 1e-9
        for scene in (plane, cut):
            assert math.dist(*paths(scene, color=GREEN)[0]) == pytest.approx(M)
        assert np.interp(M, *paths(cut, color=look.ACCENT)[0].T) == pytest.approx(1)

    def test_the_shortest_w_is_the_hard_margins(self):
        figure = saying("That point scores exactly 1, and it is 1/2 from the boundary").answered()
        plane = figure.view.plots[0]
        A, B = (plane.box.from_unit(m.xy) for m in plane.marks if len(m.xy) == 6)
        assert abs(np.vstack([A, B]) @ (0.6, 0.8)).min() == pytest.approx(0.5)
        assert figure.set(length=1.9)["inside"] == 1
        (w,) = SVC(np.inf, kernel="linear").fit(np.vstack([A, B]), [0] * 6 + [1] * 6).coef_
        length = math.hypot(*w)
        assert saying(f"has length {length:.2f}, and its margin is {1 / length:.1f}")

    def test_show_me_moves_one_runner_and_names_the_star(self):
        step = saying("the star marks a place that is in both")
        before, after = step.figure().widget.sample(), step.answered()
        assert (abs(after.widget.sample().X - before.X).max(axis=1) > 0.06).sum() == 1
        assert "in both hulls" in [label.text for label in after.view.plots[0].labels]

    def test_the_width_is_twice_the_margin_as_shown(self):
        numbers = shown(saying("This lesson follows that one idea").figure())
        assert numbers["Band width 2M"] == 2 * numbers["Margin M"]

    def test_a_stroke_is_as_many_margins_long_as_its_slack(self):
        figure = saying(r"Each stroke is \xi margins long").figure()
        (strokes,) = paths(figure.view.plots[0], color=look.ACCENT)
        slack = np.array(figure.results["slack"])
        lengths = np.hypot(*(strokes[::3] - strokes[1::3]).T)
        assert lengths == pytest.approx(slack[slack > 0] * figure.results["margin_width"] / 2)


class TestTuning:
    def weights(self, figure):
        chart = figure.view.plots[1]
        return chart.box.from_unit(chart.marks[-1].xy)[:, 1]

    def test_a_small_cost_pales_the_shading_and_hardly_turns_the_line(self):
        step, figure = saying("The line hardly moves"), saying("is called regularisation").figure()
        turns, depths = [], []
        for phrase in ("small", "large"):
            figure.set(**step.phrase(phrase))
            turns.append(np.angle(complex(*self.weights(figure)), deg=True))
            depths.append(figure.view.plots[0].image[..., 3].mean())
        assert abs(turns[0] - turns[1]) < 20
        assert depths[0] < depths[1] / 3

    def test_twenty_weights_get_every_point_right_and_then_shrink_to_a_tenth(self):
        figure = saying("That makes 20 weights").figure()
        free, held = self.weights(figure), self.weights(saying("about a tenth of what").answered())
        assert (len(free), figure.results["training_error"]) == (20, "0.0%")
        assert abs(held).max() / abs(free).max() == pytest.approx(0.1, abs=0.02)
        assert read(figure.set(C=0.63)["test_error"]) >= 0.1  # where the note says "too stiff"


class TestKernels:
    def test_the_band_is_straight_among_the_twins_of_the_same_support_vectors(self):
        plots = saying("Both plots have the same support vectors").figure().view.plots
        rings, twins = (scene.box.from_unit(scene.marks[-1].xy) for scene in plots)
        assert twins == pytest.approx(rings**2)
        borders = (paths(scene)[0] for scene in plots)
        curved, straight = (
            np.linalg.svd(np.diff(xy[~np.isnan(xy[:, 0])], axis=0))[1][1] for xy in borders
        )
        assert straight < 1e-6 < 0.1 < curved

    def test_the_shortcut(self):
        x, other = np.array([1, 2]), np.array([3, 1])
        twins = [(a * a, 2**0.5 * a * b, b * b) for a, b in (x, other)]
        assert np.dot(*twins) == pytest.approx((x @ other) ** 2) == 25
        assert body("kernels").count("<td>25</td>") == 2
        assert math.comb(100 + 3, 4) // 10**6 == 4
        assert "over four million products of four" in body("kernels")

    def test_the_thick_curve_is_the_sum_of_the_bumps_and_crosses_zero_twice(self):
        (scene,) = saying("It crosses 0 twice").figure().view.plots
        bumps, (total,) = paths(scene, color=0) + paths(scene, color=1), paths(scene, width=3)
        assert total[:, 1] == pytest.approx(sum(bump[:, 1] for bump in bumps))
        assert np.count_nonzero(np.diff(total[:, 1] > 0)) == 2

    @pytest.mark.parametrize(
        ("words", "count"), [("Only the support vectors keep a bump", 6), ("only memorised", 9)]
    )
    def test_the_support_vectors_have_bumps_and_scores_of_one(self, words, count):
        figure = saying(words).figure()
        (scene,) = figure.view.plots
        (rings,) = [scene.box.from_unit(m.xy) for m in scene.marks if len(m.xy) > 1]
        assert len(rings) == len(scene.fills) == count
        for x in rings[[0, -1], 0].tolist():
            assert abs(read(figure.set(new=[x, 0])["score"])) == 1

    def test_each_vote_has_a_line_and_the_thickest_goes_to_the_point_that_is_named(self):
        figure = saying("Each line is a vote on it").figure()
        (scene,), data = figure.view.plots, make_dataset("moons", 80)
        model = SVC(C=1, gamma=1).fit(data.X, data.y)
        alpha, vectors = abs(model.dual_coef_[0]), model.support_vectors_
        sizes = alpha * np.exp(-((vectors - figure.widget.new_point.place) ** 2).sum(axis=1))
        lines = sorted((k for k in scene.lines if k.color < 2), key=lambda line: line.width)
        ends = scene.box.from_unit([line.xy[1] for line in lines])
        assert ends == pytest.approx(vectors[sizes.argsort()])
        (named,) = [label[:2] for label in scene.labels if label.text == "x′"]
        assert named == pytest.approx(lines[-1].xy[1])

    def test_the_good_squares_run_along_a_diagonal(self):
        figure = saying("Neither: they run along a diagonal").answered()
        errors = np.reshape([int(label.text) for label in figure.view.plots[0].labels], (5, 5))
        assert figure.results["cross_validation"] == f"{errors.min()}%"
        assert errors.argmin(axis=1).tolist() == [2, 2, 2, 1, 1]  # γ falls as C grows
        islands = figure.set(**saying("with no training error at all").phrase("Narrow ones"))
        assert islands["training_error"] == "0%"


class TestSolver:
    @pytest.mark.parametrize(("words", "C"), [("at the same w", 1), ("The hinge itself", 0.25)])
    def test_the_highest_bound_is_at_the_real_solvers_strength(self, words, C):
        figure = saying(words).answered()
        machine = SVC(C, kernel="linear").fit([[-1], [1]], [0, 1]).machines_[0, 1]
        assert machine.alpha == pytest.approx(figure.widget.alpha)
        assert figure.results["lower_bound"] == pytest.approx(machine.objective)
        scene = figure.view.plots[1]
        for dot in scene.marks:
            assert scene.box.from_unit(dot.xy)[0] == pytest.approx([*machine.w, machine.objective])

    def test_a_line_above_the_hinge_gives_no_bound(self):
        assert (
            saying("Raise the bound to the objective again").figure().set(alpha=0.5)["lower_bound"]
            is None
        )

    def test_the_gap_is_the_difference_as_shown(self):
        numbers = shown(saying("How does it know when to stop?").figure())
        assert numbers["Gap"] == pytest.approx(numbers["Objective"] - numbers["Lower bound"])
