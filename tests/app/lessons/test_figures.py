"""sigmoid, descent, solver, losses and decision, against scikit-learn and the definitions."""

import math

import numpy as np
import pytest
from sklearn import metrics, svm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from boundarylab import load_table, make_dataset
from boundarylab.core.solvers import smo
from boundarylab.widgets import losses
from boundarylab.widgets.decision import tumours
from boundarylab.widgets.sigmoid import birds
from support.drive import Driver

UNPENALISED = {"C": 1e12, "tol": 1e-12, "solver": "newton-cholesky"}


class TestSigmoid:
    def test_the_fit_is_scikit_learns(self):
        figure, x, y = Driver("sigmoid"), birds().X, birds().y
        figure.press("fit")
        peer, results = LogisticRegression(**UNPENALISED).fit(x, y), figure.results
        assert (results["w"], results["b"]) == pytest.approx((*peer.coef_[0], *peer.intercept_))
        assert results["loss"] == pytest.approx(metrics.log_loss(y, peer.predict_proba(x)))
        assert math.log(results["likelihood"]) == pytest.approx(-146 * results["loss"])

    @pytest.mark.parametrize(
        ("axis", "height", "name"),
        [("probability", 0.8, "probability"), ("odds", 4, "odds"), ("log-odds", 2, "score")],
    )
    def test_the_curve_passes_through_the_dragged_knob(self, axis, height, name):
        figure = Driver("sigmoid", axis=axis, new_x=42)
        figure.drag("midpoint", 0, (39, height))
        assert figure.drag("weight", 0, (42, height))[name] == pytest.approx(height, rel=0.01)
        assert figure.place("new") == pytest.approx((42, height), rel=0.01)


class TestDescent:
    @pytest.mark.parametrize("seed", range(5))
    def test_the_lowest_loss_is_scikit_learns(self, seed):
        data = make_dataset("overlap", 60, noise=1.5, seed=seed)
        X = (data.X - data.X.mean(axis=0)) / data.X.std(axis=0)
        peer = LogisticRegression(fit_intercept=False, **UNPENALISED).fit(X, data.y)
        results = Driver("descent", seed=seed, steps=60, learning_rate=4).results
        lowest = metrics.log_loss(data.y, peer.predict_proba(X))
        assert results["lowest_loss"] == pytest.approx(lowest)
        assert results["w"] == pytest.approx(peer.coef_[0], abs=0.02)

    def test_a_step_goes_against_the_measured_slope(self):
        figure = Driver("descent", w1=1, w2=-1, learning_rate=0.5)
        start = figure.results
        nudged = [
            Driver("descent", w1=1 + a, w2=b - 1).results["loss"] for a, b in 1e-6 * np.eye(2)
        ]
        slope = (np.array(nudged) - start["loss"]) / 1e-6
        figure.press("step")
        assert figure.results["w"] == pytest.approx([1, -1] - 0.5 * slope, abs=1e-5)

    def test_playing_stops_at_the_last_step(self):
        figure = Driver("descent", steps=58)
        figure.press("play")
        while figure.state["next"] == "tick":
            figure.send(kind="tick")
        assert (figure.widget.steps, figure.widget.playing) == (60, False)


class TestSolver:
    @pytest.mark.parametrize("seed", range(8))
    def test_the_best_objective_stays_in_a_gap_that_closes(self, seed):
        figure = Driver("solver", seed=seed)
        X, y = figure.widget.sample().X, 2 * figure.widget.sample().y - 1
        peer = svm.SVC(kernel="linear", tol=1e-9).fit(X, y)
        best = (peer.coef_**2).sum() / 2 + np.maximum(0, 1 - y * peer.decision_function(X)).sum()
        while not (before := figure.results)["converged"]:
            figure.press("step")
            after = figure.results
            changed = np.flatnonzero(np.subtract(after["alpha"], before["alpha"]))
            assert set(changed) == set(before["pair"])
            assert before["dual_objective"] < after["dual_objective"] <= best + 1e-6
            assert after["objective"] >= best - 1e-6
        assert before["gap"] < 0.01
        assert before["w"] == pytest.approx(peer.coef_[0], abs=0.01)

    def test_it_takes_the_steps_of_smo_py(self, monkeypatch):
        taken, take_step = [], smo.take_step
        monkeypatch.setattr(smo, "take_step", lambda *a: taken.append(a[-1]) or take_step(*a))
        figure = Driver("solver")
        figure.press("finish")
        assert len(taken) == figure.results["steps_taken"] > 10

    def test_step_back_from_beyond_the_end_takes_back_a_real_step(self):
        figure = Driver("solver", steps=400)
        last = figure.results["steps_taken"]
        figure.press("step_back")
        assert figure.results["steps_taken"] == last - 1

    def test_one_class_says_what_to_add(self):
        figure = Driver("solver", points=[[0, 0, 0]])
        assert "Add a point" in figure.view.message
        assert "Add a point" in figure.press("step")["rejected"]


class TestLosses:
    @pytest.mark.parametrize("stray", [(-3, 0), (1, 0), (30, 0)])
    def test_both_fits_are_scikit_learns(self, stray):
        results = Driver(
            "losses", direction=180 * (stray[0] < 0), distance=abs(stray[0]), C=2
        ).results
        data = make_dataset("overlap", losses.POINTS + losses.TEST_POINTS)
        X, y = np.vstack([data.X[: losses.POINTS], stray]), [*data.y[: losses.POINTS], 0]
        peers = {
            "hinge": svm.SVC(C=2, kernel="linear", tol=1e-9),
            "log": LogisticRegression(**UNPENALISED | {"C": 2}),
        }
        for name, peer in peers.items():
            assert results[name]["w"] == pytest.approx(peer.fit(X, y).coef_[0], abs=1e-3)
            tested = peer.score(data.X[losses.POINTS :], data.y[losses.POINTS :])
            assert results[name]["test_error"] == pytest.approx(1 - tested, abs=0.002)

    def test_only_the_hinge_charges_nothing(self):
        results = Driver("losses").drag("stray", 0, (-4, -4))
        assert results["hinge"]["loss"] == 0 < results["log"]["loss"]

    def test_a_far_stray_is_not_drawn_in_a_false_place(self):
        scene = Driver("losses", distance=50).view.plots[0]
        assert "stray, 50 away" in [label.text for label in scene.labels]


class TestDecision:
    def test_its_rows_are_those_that_the_lessons_code_trains_on(self):
        X, labels = load_table("breast_cancer").xy(["mean radius", "mean texture"], "diagnosis")
        train, _ = train_test_split(np.arange(569), stratify=labels == "malignant", random_state=0)
        assert np.array_equal(tumours().X, X[np.sort(train)])

    @pytest.mark.parametrize("prevalence", [None, 0.02])
    @pytest.mark.parametrize("threshold", [0.03, 0.5, 0.9])
    def test_every_number_is_scikit_learns(self, threshold, prevalence):
        X, y = tumours().X, tumours().y
        share = prevalence or y.mean()
        weight = {"sample_weight": np.where(y, share / y.mean(), (1 - share) / (1 - y.mean()))}
        p = LogisticRegression(**UNPENALISED).fit(X, y).predict_proba(X)[:, 1]
        positive = p * share / y.mean()  # by Bayes' rule
        called = positive / (positive + (1 - p) * (1 - share) / (1 - y.mean())) > threshold
        results = Driver("decision", threshold=threshold, prevalence=prevalence).results
        for name in ("accuracy", "precision", "recall"):
            peer = getattr(metrics, f"{name}_score")
            assert results[name] == pytest.approx(peer(y, called, **weight))
        counts = metrics.confusion_matrix(y, called, normalize="all", **weight)
        assert results["confusion"] == pytest.approx(1000 * counts)
        assert results["auc"] == pytest.approx(metrics.roc_auc_score(y, p))

    @pytest.mark.parametrize(
        ("handle", "plot", "to"),
        [
            ("boundary", 0, (12, 20)),
            ("score", 1, (-3, 0)),
            ("roc", 3, (0.4, 1)),
            ("precision", 4, (1, 0.6)),
        ],
    )
    def test_any_knob_moves_them_all(self, handle, plot, to):
        figure = Driver("decision")
        results = figure.drag(handle, 0, to, plot)
        assert figure.widget.threshold < 0.3
        on_roc = results["false_positive_rate"], results["recall"]
        assert figure.place("roc", plot=3) == pytest.approx(on_roc)
        on_other = results["recall"], results["precision"]
        assert figure.place("precision", plot=4) == pytest.approx(on_other)

    @pytest.mark.parametrize("costs", [(1, 1), (4, 1), (9, 1), (1, 3)])
    def test_the_costs_threshold_is_nearly_the_cheapest(self, costs):
        figure = Driver("decision", miss_cost=costs[0], alarm_cost=costs[1], threshold=1)
        assert figure.results["precision"] is None
        figure.press("follow_costs")
        assert 1 <= figure.results["cost"] / figure.results["lowest_cost"] < 1.2
