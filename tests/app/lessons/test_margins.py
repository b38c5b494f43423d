"""What the figures of the lesson on margins show, and the odd states that a reader can reach."""

from collections import Counter

import numpy as np
import pytest
from sklearn import svm
from sklearn.model_selection import cross_val_score

from boundarylab import make_dataset
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import finish
from boundarylab.figure import view
from boundarylab.figure.view import View
from boundarylab.plots import look
from boundarylab.widgets import cross_validation, quiz, variance
from support.drive import Driver

ONE_PLACE_TWO_LABELS = [[-2, 0, 0], [0, 0, 0], [0, 0, 1], [2, 0, 1]]
NO_LINE_HELPS = [[0, 0, 0], [1, 1, 0], [0, 1, 1], [1, 0, 1]]


def interim_views(figure, monkeypatch):
    monkeypatch.setattr(view, "SECONDS_APART", 0)
    figure.widget.resample()
    steps = list(figure.widget.draw())
    progress = [step for step in steps if not isinstance(step, View)]
    assert 0 <= min(progress) < 0.2 < 0.8 < max(progress) <= 1
    return [step for step in steps if isinstance(step, View)]


class TestThreshold:
    def test_the_best_is_halfway_between_the_closest_points(self):
        figure = Driver("threshold")
        assert figure.drag("point", 0, (1.5, 0))["threshold"] == pytest.approx(5)
        moved = figure.drag("point", 4, (4, 0))
        assert (moved["threshold"], moved["margin"]) == pytest.approx((5.5, 1.5))

    @pytest.mark.parametrize(
        ("guess", "margin"), [(3.5, 0.5), (5, 2), (6, 1), (3, None), (8, None)]
    )
    def test_a_guess_has_the_distance_to_its_nearest_point(self, guess, margin):
        results = Driver("threshold").drag("guess", 0, (guess, -1))
        assert results["guess_margin"] == pytest.approx(margin)

    def test_an_outlier_narrows_a_hard_margin_and_barely_moves_a_soft_one(self):
        figure = Driver("threshold", outlier=True)
        assert figure.results["margin"] == pytest.approx(0.3)
        assert figure.set(margin="soft")["threshold"] == pytest.approx(5, abs=0.5)

    def test_an_outlier_among_the_others_leaves_only_the_soft_margin(self):
        figure = Driver("threshold", outlier=True)
        assert figure.drag("outlier", 0, (8, 0))["threshold"] is None
        assert "no hard margin" in figure.view.message
        assert figure.set(margin="soft")["misclassified"] == 1

    def test_the_classes_may_change_sides(self):
        results = Driver("threshold", points=[[2, 1], [8, 0]], guess=4).results
        assert [results[k] for k in ("threshold", "guess_margin")] == pytest.approx([5, 2])

    def test_w_of_zero(self):
        figure = Driver("threshold", points=[[1, 0], [2, 1], [3, 0]], margin="soft")
        assert figure.results["threshold"] is None
        assert "no boundary" in figure.view.message

    @pytest.mark.parametrize("point", [[1], [1, 2], [11, 0], ["1", 0], 3, [True, 0]])
    def test_a_bad_point_is_named(self, point):
        assert "Point 2" in Driver("threshold").refusal(points=[[1, 0], point])


class TestMargin:
    def test_the_widest_band_is_scikit_learns(self):
        figure = Driver("margin", reveal=True)
        sample = figure.widget.sample()
        peer = svm.SVC(kernel="linear", C=1e6, tol=1e-9).fit(sample.X, sample.y)
        assert figure.results["w"] == pytest.approx(peer.coef_[0], rel=1e-3)
        assert figure.results["support"] == sorted(peer.support_)
        assert figure.results["margin_width"] == pytest.approx(2 / np.hypot(*figure.results["w"]))

    def test_a_hand_placed_band_can_approach_the_widest_but_not_beat_it(self):
        figure = Driver("margin")
        sample, shares = figure.widget.sample(), []
        for angle in range(0, 70, 8):
            for shift in np.linspace(-0.3, 0.3, 13).tolist():
                results = figure.set(angle=angle, shift=shift)
                if results["w"]:
                    leads = (sample.X @ results["w"] + results["b"]) * (2 * sample.y - 1)
                    assert leads.min() == pytest.approx(1)
                    shares.append(results["share_of_widest"])
        assert 0.95 < max(shares) <= 1

    def test_the_knobs_follow_the_pointer(self):
        figure = Driver("margin", angle=0)
        figure.drag("shift", 0, figure.place("shift") + np.array([2, 0]))
        middle = figure.view.plots[0].box.from_unit((0.5, 0.5))[0]
        assert figure.place("shift") == pytest.approx(middle + np.array([2, 0]), abs=0.02)
        figure.drag("turn", 0, middle + np.array([-5, 5]))
        across, up = figure.place("turn") - middle
        assert -across == pytest.approx(up, abs=0.05)
        assert up > 0

    def test_a_line_that_fails_has_no_margin(self):
        figure = Driver("margin", shift=1)
        assert figure.results["margin"] is figure.results["new_class"] is None
        assert "wrong side" in figure.view.message

    def test_only_support_vectors_matter(self):
        figure = Driver("margin", reveal=True)
        before = figure.results
        runner = next(i for i in range(0, 24, 2) if i not in before["support"])
        assert figure.drag("point", runner, (52, 180))["w"] == pytest.approx(before["w"])
        inside = figure.drag("point", runner, (68, 174))
        assert runner in inside["support"]
        assert inside["margin"] < before["margin"]

    def test_the_sign_of_f_classifies(self):
        figure = Driver("margin", reveal=True)
        assert "f(68, 174)" in figure.view.formulas[-1].striptags()
        results = figure.drag("new", 0, (80, 180))
        assert results["new_score"] == pytest.approx(np.dot(results["w"], (80, 180)) + results["b"])
        assert results["new_class"] == "rower"

    def test_the_new_point_comes_along_to_other_units(self):
        figure = Driver("margin", new_x=70, new_y=170)
        figure.set(dataset="blobs")
        assert abs(figure.widget.new_point.place).max() < 3

    @pytest.mark.parametrize("settings", [{"dataset": "overlap"}, {"points": ONE_PLACE_TWO_LABELS}])
    def test_overlapping_hulls_are_drawn(self, settings):
        figure = Driver("margin", **settings)
        assert not figure.results["separable"]
        assert [fill.color for fill in figure.view.plots[0].fills] == [0, 1]
        assert "No hard margin" in figure.view.message


class TestSoftMargin:
    def test_a_higher_cost_narrows_the_band_and_uses_less_slack(self):
        figure = Driver("soft-margin")
        path = [figure.set(C=C) for C in (0.01, 0.1, 1, 10)]
        assert (np.diff([results["margin_width"] for results in path]) < 0).all()
        assert (np.diff([sum(results["slack"]) for results in path]) < 0).all()

    def test_every_case_is_there_to_find_and_matches_the_table(self):
        figure, seen = Driver("soft-margin"), set()
        for item in range(40):
            figure.pointer("tap", figure.place("point", item), "point", item)
            case = figure.results["case"]
            alpha, slack = figure.results["alpha"][item], figure.results["slack"][item]
            assert {
                "clear": alpha == slack == 0,
                "on the margin": slack == 0 and 0 <= alpha <= 1,
                "inside": alpha == 1 and 0 < slack < 1,
                "misclassified": alpha == 1 and slack >= 1,
            }[case]
            seen.add(case)
        assert len(seen) == 4

    def test_one_place_with_two_labels(self):
        results = Driver("soft-margin", points=ONE_PLACE_TWO_LABELS).results
        assert (results["margin_term"], results["slack_term"]) == pytest.approx((0.125, 2))

    def test_w_of_zero(self):
        figure = Driver("soft-margin", points=NO_LINE_HELPS, selected=0)
        assert figure.results["margin_width"] is None
        assert "no boundary" in figure.view.message


class TestVariance:
    def test_true_error_agrees_with_a_large_sample(self):
        X, y = variance.SOURCE.sample(100_000, RandomStream(0))
        for line in (variance.BEST, np.array([0.8, 0.6, 0.5])):
            counted = np.mean((X @ line[:2] + line[2] > 0) != y)
            assert variance.true_error(line) == pytest.approx(counted, abs=0.004)

    def test_the_best_line_is_where_the_classes_are_equally_likely(self):
        on_line = np.outer([-2, 0.5, 3], [-variance.BEST[1], variance.BEST[0]])
        assert variance.SOURCE.probabilities(on_line) == pytest.approx(0.5)

    @pytest.mark.parametrize("seed", range(4))
    def test_softening_trades_variance_for_bias(self, seed):
        figure = Driver("variance", seed=seed, samples=60)
        hard, soft = figure.results["hard"], figure.results["soft"]
        assert hard["bias"] < hard["variance"]
        assert soft["variance"] < hard["variance"]
        assert hard["bias"] < soft["bias"] < figure.set(C=0.01)["soft"]["bias"]

    def test_tapping_a_line_shows_its_sample(self):
        figure = Driver("variance", samples=8)
        soft = figure.view.plots[1]
        ends = soft.box.from_unit(soft.lines[0].xy[3 * 5 : 3 * 5 + 2])
        figure.pointer("tap", 0.65 * ends[0] + 0.35 * ends[1], plot=1)
        assert figure.widget.shown == 6
        figure.set(samples=2)
        assert figure.widget.shown == 2

    def test_no_sample_has_a_hard_margin(self):
        figure = Driver("variance", n=400, samples=3)
        assert (figure.results["no_hard_margin"], figure.results["hard"]) == (3, None)
        assert "No sample" in figure.view.message

    def test_lines_appear_as_they_are_fitted(self, monkeypatch):
        views = interim_views(Driver("variance", samples=6), monkeypatch)
        assert [view.results["samples"] for view in views] == [1, 2, 3, 4, 5, 6]


class TestCrossValidation:
    @pytest.mark.parametrize("C", [1, 2.5, 300])
    def test_the_folds_errors_are_scikit_learns(self, C):
        figure = Driver("cross-validation", C=C)
        X, y, splits = cross_validation.points_and_folds(figure.widget.seed, figure.widget.noise)
        peer = svm.SVC(C=C, gamma=cross_validation.GAMMA, tol=1e-9)
        assert figure.results["fold_errors"] == pytest.approx(
            1 - cross_val_score(peer, X, y, cv=splits)
        )

    @pytest.mark.parametrize("seed", range(4))
    def test_it_chooses_better_than_training_error(self, seed):
        figure = Driver("cross-validation", seed=seed)
        path = figure.results
        figure.press("open_test_set")
        by_training = figure.set(C=path["costs"][np.argmin(path["train_curve"])])
        assert figure.set(C=path["best_C"])["test_error"] < by_training["test_error"]

    def test_the_curve_picks_a_cost_and_the_fit_does_not(self):
        figure = Driver("cross-validation")
        figure.pointer("tap", (1.1, 10))
        figure.pointer("tap", (0, 0), plot=1)
        assert figure.widget.C == 10
        figure.drag("C", 0, (-2.2, 10))
        assert figure.widget.C == 0.01

    def test_the_test_set_is_sealed_opened_spoilt_and_sealed_again(self):
        figure = Driver("cross-validation", C=1)
        assert figure.results["test_error"] is None
        figure.press("open_test_set")
        assert 0 < figure.results["test_error"] < 0.2
        figure.set(C=3)
        assert "no longer a fair estimate" in figure.view.message
        assert not figure.results["test_is_fair"]
        figure.press("reset")
        assert figure.results["test_error"] is not None
        figure.press("resample")
        assert figure.results["test_error"] is None

    def test_a_fold_rings_its_mistakes(self):
        figure = Driver("cross-validation", fold=4)
        rings = figure.view.plots[1].marks[-1].xy
        assert len(rings) == figure.results["fold_errors"][3] * 16 > 0

    def test_the_curve_grows_fold_by_fold(self, monkeypatch):
        views = interim_views(Driver("cross-validation", fold=5), monkeypatch)
        assert [len(view.results["fold_errors"]) for view in views] == [1, 2, 3, 4]


class TestKernel:
    def test_the_ring_needs_degree_two(self):
        figure = Driver("kernel", dataset="ring", kernel="poly", degree=1)
        assert figure.results["train_error"] > 0.2
        assert figure.set(degree=2)["train_error"] == 0

    def test_a_large_gamma_overfits(self):
        figure = Driver("kernel")
        usual, islands = figure.results, figure.set(gamma=100)
        assert islands["train_error"] == 0
        assert islands["test_error"] > usual["test_error"] + 0.03

    @pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
    def test_the_new_points_score_is_scikit_learns(self, kernel):
        figure = Driver("kernel", kernel=kernel, new_x=0.4, new_y=-0.3)
        data = make_dataset("moons", 80)
        peer = svm.SVC(C=10, kernel=kernel, gamma=0.5, coef0=1, tol=1e-9).fit(data.X, data.y)
        wanted = peer.decision_function([[0.4, -0.3]])[0]
        assert figure.results["new_score"] == pytest.approx(wanted, abs=1e-3)

    @pytest.mark.parametrize("degree", [1, 2, 5])
    def test_the_kernel_equals_the_features_written_out(self, degree):
        formulas = Driver("kernel", kernel="poly", degree=degree).view.formulas
        assert formulas[0].split(" = ")[-1] == formulas[1].split(" = ")[-1]

    def test_edited_points_have_no_test_error(self):
        figure = Driver("kernel")
        assert figure.drag("point", 0, (0, 0))["test_error"] is None
        assert "test" in figure.view.message

    def test_powers_that_overflow(self):
        figure = Driver("kernel", kernel="poly", degree=10, points=[[1e29, 0, 0], [0, 1, 1]])
        assert "too large" in figure.view.message


class TestQuiz:
    def test_the_verdict_holds_on_other_points_over_many_seeds(self):
        """Every question is marked again by scikit-learn, on points that the quiz never drew."""
        verdicts = Counter()
        for seed in range(60):
            question = finish(quiz.pose(seed))
            verdicts[question.verdict] += 1
            dataset = question.kind.dataset.replace("outlier", "blobs")
            fresh = make_dataset(dataset, 4000, noise=question.kind.noise, seed=seed)
            peers = {
                "maximal": svm.SVC(kernel="linear", C=1e5, max_iter=10**6),
                "soft": svm.SVC(kernel="linear", C=quiz.COST),
                "kernel": svm.SVC(C=quiz.COST, gamma=quiz.GAMMA),
            }
            errors = {
                name: 1 - peer.fit(question.X, question.y).score(fresh.X @ question.turn, fresh.y)
                for name, peer in peers.items()
                if name in question.models
            }
            bar = min(errors.values()) + quiz.TOLERANCE
            assert next(name for name in errors if errors[name] <= bar) == question.verdict, seed
        assert len(verdicts) == 3
        assert min(verdicts.values()) >= 12

    def test_nothing_is_given_away_before_the_answer(self):
        figure = Driver("quiz")
        assert figure.results["verdict"] is figure.results["errors"] is None
        assert len(figure.view.plots) == 1

    def test_the_first_answer_counts_and_the_score_is_kept(self):
        figure = Driver("quiz")
        figure.press("choose", "maximal")
        figure.press("choose", "kernel")
        assert (figure.results["verdict"], figure.results["correct"]) == ("kernel", False)
        assert figure.results["errors"]["maximal"] is None
        figure.press("next_question")
        figure.press("choose", "maximal")
        assert figure.results["score"] == {"right": 1, "wrong": 1}
        figure.press("next_question")
        figure.press("next_question")
        assert figure.results["score"] == {"right": 1, "wrong": 1}


@pytest.mark.parametrize("name", ["threshold", "margin", "soft-margin", "kernel"])
def test_an_emptied_class_says_what_to_add(name):
    figure = Driver(name, points=[])
    assert "Add points" in figure.view.message
    figure.set(points=[[1, 0] if name == "threshold" else [1, 1, 0]])
    assert "Add a point" in figure.view.message


@pytest.mark.parametrize(("height", "shown"), [(170, True), (135, False)])
def test_a_new_point_beyond_the_plot_is_not_drawn_in_a_false_place(height, shown):
    (scene,) = Driver("margin", reveal=True, new_x=90, new_y=height).view.plots
    assert any((marks.shape == look.DIAMOND).any() for marks in scene.marks) == shown
    assert any("off the plot" in label.text for label in scene.labels) != shown
