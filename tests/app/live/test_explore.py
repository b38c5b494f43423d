"""`explore`, driven as a page drives it."""

import gc
import weakref
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn import svm
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from boundarylab import SVC, Log, LogisticRegression, explore, make_dataset, plot
from boundarylab.figure.page.player import Player, to_json
from boundarylab.figure.settings import Rejected

DATA = make_dataset("blobs", 40)
X, y = DATA.X, DATA.y


class Centroids:
    def __init__(self, shift=0.0):
        self.shift, self.fits = shift, 0

    def fit(self, X, y):
        self.fits += 1
        assert self.fits == 1
        self.labels = np.unique(y)
        self.means = np.array([X[y == k].mean(axis=0) for k in self.labels]) + self.shift
        X[:] = 0  # which must harm nobody

    def predict(self, X):
        return self.labels[((X[:, None] - self.means) ** 2).sum(axis=2).argmin(axis=1)]


def played(figure):
    player = Player(figure)
    player.still = True
    player.respond([{"kind": "redraw"}])
    return player


def point(player, phase, at, item=None, plot=0):
    (u, v), handle = player.view.plots[plot].box.to_unit(at)[0], None if item is None else "point"
    request = {"kind": "pointer", "phase": phase, "plot": plot, "u": u, "v": v, "handle": handle}
    return player.respond([request | {"item": item or 0, "draft": phase == "drag"}])


@pytest.mark.parametrize("labels", [y, 2 * y - 1, np.array(["no", "yes"])[y], y == 1])
def test_a_copy_is_fitted_to_the_points_as_they_move(labels):
    model = Centroids()
    player = played(explore(model, X, labels))
    assert player.view.results == {"n": 40, "train_error": 0}
    box, moved = player.view.plots[0].box, int(y.argmin())
    there = X[y == 1].mean(axis=0)
    assert point(player, "drag", there, moved)["results"]["train_error"] == 1 / 40
    assert "2.5%" in point(player, "drop", there, moved)["markup"]
    assert player.view.plots[0].box == box
    assert player.respond([{"kind": "action", "name": "undo"}])["results"]["train_error"] == 0
    assert model.fits == 0


def test_points_are_added_and_removed_and_one_class_is_not_fitted():
    player = played(explore(Centroids(), X, y, class_names=["cat", "dog"]))
    player.figure.set(tool="add", new_class=1)
    assert point(player, "tap", X.mean(axis=0))["results"]["n"] == 41
    assert point(player, "erase", X[3], 3)["results"]["n"] == 40
    state = player.respond([{"kind": "set", "settings": {"points": [[0, 0, 0], [1, 1, 0]]}}])
    assert state["results"] == {"n": 2, "train_error": None}
    assert player.view.message == "Every point is of class cat. Add a point of class dog."


@pytest.mark.parametrize("kind", [SVC, svm.SVC])
def test_it_draws_what_plot_draws(kind):
    figure = explore(kind(kernel="linear", C=3), X, y, C=Log(0.01, 100))
    assert figure.C == 3
    figure.set(C=0.05)
    view, still = played(figure).view, plot(kind(kernel="linear", C=0.05).fit(X, y), X, y)
    assert view.legend == still.keys
    assert {"margin, f = ±1", "support vector"} < {key.label for key in view.legend}
    np.testing.assert_array_equal(view.plots[0].image, still.scene.image)
    np.testing.assert_array_equal(view.plots[0].marks[-1].xy, still.scene.marks[-1].xy)
    assert still.description in view.description


def test_a_class_keeps_its_colour_when_another_has_no_points():
    points = [[-1, 0, 1], [-1, 1, 1], [1, 0, 2], [1, 1, 2]]
    images = []
    for model in (LogisticRegression(), Centroids()):
        figure = explore(model, [[-1, 0], [0, 0], [1, 1]], ["a", "b", "c"])
        figure.set(points=points)
        images.append(played(figure).view.plots[0].image[0, [0, -1], :3])
    np.testing.assert_array_equal(*images)


def test_models_share_the_points_and_each_takes_the_controls_that_it_has():
    frame = pd.DataFrame(X, columns=["a", "b"])
    by_name = make_column_transformer((StandardScaler(), ["a", "b"]))
    models = {"ours": SVC(C=2), "theirs": make_pipeline(by_name, svm.SVC()), "plain": SVC()}
    seen = []
    figure = explore(
        models, frame, y, C=Log(0.01, 100),
        annotate=lambda picture, model, X, y: seen.append(model) or {"rows": len(X)},
    )  # fmt: skip
    figure.set(C=10)
    player = played(figure)
    assert [seen[-3].C, seen[-2][-1].C] == [10, 10]
    assert [scene.title for scene in player.view.plots] == list(models)
    assert player.view.plots[0].x.title == "a"
    results = point(player, "erase", X[0], 0, plot=1)["results"]
    assert results["rows"] == dict.fromkeys(models, 39)
    assert results["train_error"].keys() == models.keys()


def test_a_plot_that_annotate_makes_follows_the_one_with_the_points():
    def squared(picture, model, X, y):
        plot(None, X**2, y, title="squared")

    data = make_dataset("ring", 20)
    figure = explore(SVC(), data.X, data.y, title="given", annotate=squared)
    assert [scene.title for scene in figure.draw().plots] == ["given", "squared"]


class Bump:
    def __init__(self):
        self.gamma = 2.0

    def __call__(self, A, B):
        return bump(A, B, self.gamma)


def bump(A, B, gamma=2.0):
    return np.exp(-gamma * ((A[:, None] - B) ** 2).sum(axis=2))


@pytest.mark.parametrize("kernel", [bump, Bump()])
@pytest.mark.parametrize("kind", [SVC, lambda kernel: make_pipeline(svm.SVC(kernel=kernel))])
def test_a_control_reaches_a_kernel_of_ones_own(kernel, kind):
    def score(picture, model, X, y):
        return {"score": model.decision_function(X[:1] + 0.2)[0]}

    figure = explore(kind(kernel=kernel), X, y, gamma=Log(0.1, 10), annotate=score)
    assert figure.gamma == 2
    figure.set(gamma=10)
    wanted = SVC(gamma=10).fit(X, y).decision_function(X[:1] + 0.2)[0]
    assert played(figure).view.results["score"] == pytest.approx(wanted, abs=0.01)


def test_answers_that_are_no_labels_are_pointed_out():
    signs = SimpleNamespace(fit=lambda X, y: None, predict=lambda X: np.sign(X[:, 0]))
    said = played(explore(signs, X, y)).view.message
    assert said == "predict gives -1.0, but the labels in y are 0, 1."
    player = played(explore(signs, [[-1, 0], [0, 0], [1, 1]], [-1, 1, 1]))
    assert player.view.message.startswith("Drag a point")
    player.respond([{"kind": "set", "settings": {"tool": "remove"}}])
    assert player.view.message == "Tap a point to remove it."


def test_one_feature_keeps_each_class_in_its_row():
    player = played(explore(Centroids(), [0, 1, 4, 5], ["a", "a", "b", "b"]))
    assert point(player, "drop", (4.5, 0.8), 0)["settings"]["points"][0] == [4.5, 0, 0]


def test_a_model_that_fails_leaves_its_points_and_the_others():
    class Brittle(Centroids):
        def predict(self, X):
            return super().predict(X) * (1 // (self.shift < 1))

    player = played(explore({"brittle": Brittle(), "SVM": SVC()}, X, y, shift=(0.0, 2.0)))
    state = player.respond([{"kind": "set", "settings": {"shift": 1}}])
    assert "(1 // (self.shift &lt; 1))”: ZeroDivisionError" in state["markup"]
    assert state["fault"]["file"] == __file__
    assert [scene.image is None for scene in player.view.plots] == [True, False]
    assert all(state["handles"])
    to_json(state)
    assert player.respond([{"kind": "set", "settings": {"shift": 0.5}}])["fault"] is None


def test_a_fit_that_does_not_converge_says_so_each_time():
    player = played(explore(LogisticRegression(max_iter=1), X, y))
    said = player.view.message
    assert "converge" in said
    player.respond([{"kind": "set", "settings": {"tool": "add"}}])
    assert player.view.message == said


@pytest.mark.parametrize(
    ("arguments", "controls", "words"),
    [
        ((Centroids, X, y), {}, r"write Centroids\(\)"),
        ((object(), X, y), {}, "has no fit"),
        ((Centroids(), X, y), {"shfit": (0, 1)}, "Did you mean.*shift"),
        ((Centroids(), np.hstack([X, X]), y), {}, "X has 4"),
        ((Centroids(), np.zeros((2001, 2)), np.arange(2001) % 2), {}, "up to 2,000"),
        ((Centroids(), X.T, y), {}, r"as in X\.T"),
        ((Centroids(), X, 0 * y), {}, "two classes"),
        ((Centroids(), X, y), {"xlim": (3, 1)}, r"xlim must be \(low, high\)"),
    ],
)
def test_a_wrong_call_is_refused(arguments, controls, words):
    with pytest.raises((TypeError, ValueError), match=words):
        explore(*arguments, **controls)


def test_a_value_out_of_range_is_refused():
    with pytest.raises(Rejected, match="shift must be a number from 0 to 2"):
        explore(Centroids(), X, y, shift=(0.0, 2.0)).set(shift=3)


def test_nothing_keeps_a_figure_that_was_dropped():
    kind = weakref.ref(type(played(explore(Centroids(), X, y, shift=(0, 1))).figure))
    gc.collect()
    assert kind() is None


def test_results_follow_set_though_the_figure_is_not_shown():
    moons = make_dataset("moons", 60)
    figure = explore(SVC(), moons.X, moons.y, kernel=["rbf", "linear"])
    figure.set(kernel="linear")
    right = svm.SVC(kernel="linear").fit(moons.X, moons.y).score(moons.X, moons.y)
    assert figure.results["train_error"] == pytest.approx(1 - right)
