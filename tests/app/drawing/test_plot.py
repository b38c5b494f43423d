import re
import subprocess
import sys
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sklearn import compose, decomposition, feature_selection, model_selection, pipeline, svm
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.utils import all_estimators

import boundarylab as bl
from boundarylab.drawing import any_model, plot, regions
from boundarylab.plots import look

DATA = bl.make_dataset("overlap", 60)
X, Y = DATA.X, DATA.y


@pytest.fixture
def draw():
    """`plot`, giving the scene and the legend's labels."""
    return lambda *given, **named: parts(plot.plot(*given, **named))


def parts(picture):
    return picture.scene, [key.label for key in picture.keys]


def vertices(scene, dash=look.SOLID):
    xy = np.vstack([line.xy for line in scene.lines if line.dash == dash])
    return scene.box.from_unit(xy[~np.isnan(xy[:, 0])])


def test_class_names_keep_their_colours_though_a_class_has_no_points(draw):
    _, labels = draw(bl.SVC().fit(X, 2 * Y), X, 2 * Y, class_names=["z", "b", "a"])
    assert labels[:3] == ["z", "b", "a"]


class Diagonal:
    def predict(self, X):
        return ["up" if b > a else "down" for a, b in X]


@pytest.mark.parametrize(
    "model",
    [
        bl.SVC(kernel="linear"),
        bl.SVC(),
        bl.make_pipeline(bl.StandardScaler(), bl.SVC(kernel="linear")),
        bl.make_pipeline(bl.PolynomialFeatures(2), bl.SVC(kernel="linear")),
        svm.SVC(),
    ],
    ids=repr,
)
def test_an_svm_has_its_boundary_margins_and_support_vectors(model, draw):
    model.fit(X, np.take(["no", "yes"], Y))
    scene, keys = draw(model, X, np.take(["no", "yes"], Y))
    assert abs(model.decision_function(vertices(scene))).max() < 0.02
    assert abs(abs(model.decision_function(vertices(scene, look.DASHED))) - 1).max() < 0.02
    support = (model[-1] if isinstance(model, bl.Pipeline) else model).support_
    np.testing.assert_allclose(scene.box.from_unit(scene.marks[1].xy), X[np.sort(support)])
    assert keys[:5] == ["no", "yes", "boundary", "margin, f = ±1", "support vector"]


@pytest.mark.parametrize(
    "kind",
    [bl.SVC, bl.LogisticRegression, bl.KNeighborsClassifier, bl.DecisionTreeClassifier, svm.SVC],
)
@pytest.mark.parametrize("features", [1, 2])
def test_the_shading_is_the_colour_of_the_predicted_class(kind, features, draw):
    data = bl.make_dataset("clusters", 90)
    table, labels = data.X[:, :features], np.take([7, -2, 30], data.y)
    model = kind().fit(table, labels)
    scene, keys = draw(model, table[labels != -2], labels[labels != -2])
    assert keys[:3] == ["-2", "7", "30"]
    assert set(scene.marks[0].fill) == {1, 2}
    nodes = np.dstack(np.meshgrid(*scene.box.grid(scene.image.shape[1]))).reshape(-1, 2)
    wanted = np.searchsorted(model.classes_, model.predict(nodes[:, :features]))
    rgb = np.array([list(bytes.fromhex(color[1:])) for color in look.CLASS_COLORS])
    assert (scene.image[..., :3].reshape(-1, 3) == rgb[wanted]).all(axis=1).mean() > 0.995


def rings(scene):
    return scene.box.from_unit(scene.marks[1].xy)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("as_frame", [False, True])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda last: pipeline.make_pipeline(StandardScaler(), "passthrough", last),
        lambda last: pipeline.make_pipeline(decomposition.PCA(svd_solver="full"), last),
        lambda last: model_selection.GridSearchCV(last, {"C": [1, 3]}),
        lambda last: model_selection.GridSearchCV(
            pipeline.make_pipeline(StandardScaler().set_output(transform="pandas"), last), {}
        ),
        lambda last: bl.GridSearchCV(bl.make_pipeline(bl.StandardScaler(), bl.SVC()), {}),
        lambda last: bl.make_pipeline(bl.StandardScaler(), bl.GridSearchCV(bl.SVC(), {})),
    ],
)
@pytest.mark.parametrize("kind", [svm.SVC, bl.SVC])
def test_an_svm_is_found_inside_a_pipeline_or_a_search(kind, wrap, as_frame, draw):
    table = pd.DataFrame(X, columns=["age", "pay"]) if as_frame else X
    model = wrap(kind()).fit(table, Y)
    scene, keys = draw(model, table, pd.Series(Y))
    assert (scene.x.title, scene.y.title) == (("age", "pay") if as_frame else ("x₁", "x₂"))
    on_or_inside = (2 * Y - 1) * model.decision_function(table) < 1.002
    np.testing.assert_allclose(rings(scene), X[on_or_inside])
    assert "margin, f = ±1" in keys


FRAME = pd.DataFrame({"name": "Ann", "age": X[:, 0], "id": np.arange(60), "pay": X[:, 1]})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("table", "picked"),
    [
        (FRAME[["age", "pay"]], ["pay", "age"]),
        (FRAME, ["age", "pay"]),
        (FRAME[["name", "age", "pay", "id"]], slice("age", "pay")),
        (FRAME, [False, True, False, True]),
        (FRAME.to_numpy()[:, 1:].astype(float), [0, 2]),
    ],
)
def test_a_pipeline_that_picks_columns_is_drawn_on_those(table, picked, draw):
    picker = compose.make_column_transformer((StandardScaler(), picked))
    model = pipeline.make_pipeline(picker, svm.SVC()).fit(table, Y)
    scene, _ = draw(model, table, Y)
    assert scene.y.title == ("pay" if hasattr(table, "columns") else "x₂")
    np.testing.assert_allclose(rings(scene), X[np.sort(model[-1].support_)])
    same = pipeline.make_pipeline(StandardScaler(), svm.SVC()).fit(X, Y)
    assert abs(same.decision_function(vertices(scene))).max() < 0.02


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [LogisticRegression, bl.LogisticRegression])
def test_frames_and_arrays_may_be_mixed(kind, draw):
    named, plain = kind().fit(FRAME[["age", "pay"]], Y), kind().fit(X, Y)
    for model, table in [(named, X), (named, FRAME.iloc[:, ::-1]), (plain, FRAME[["age", "pay"]])]:
        scene, _ = draw(model, table, Y)
        assert (scene.x.title, scene.y.title) == ("age", "pay")
        assert abs(plain.decision_function(vertices(scene))).max() < 0.02
    assert draw(kind().fit(FRAME[["age"]], Y), FRAME["age"], Y)[0].x.title == "age"
    with pytest.raises(ValueError, match="fitted on 'pay', and X has no such column"):
        draw(named, FRAME[["age", "id"]], Y)


@pytest.mark.parametrize(
    "model",
    [
        svm.SVC(decision_function_shape="ovo"),
        svm.SVC(),
        pipeline.make_pipeline("passthrough", bl.SVC()),
    ],
    ids=repr,
)
@pytest.mark.parametrize("classes", [3, 4])
def test_an_svm_of_many_classes_is_shaded_as_ours_is(model, classes, draw, monkeypatch):
    monkeypatch.setattr(regions, "FINE_COLUMNS", any_model.COLUMNS)
    data = bl.make_dataset("clusters", 90, classes=classes)
    ours, theirs = (draw(m.fit(data.X, data.y), data.X, data.y)[0] for m in (bl.SVC(), model))
    np.testing.assert_allclose(theirs.image[..., 3], ours.image[..., 3].astype(int), atol=1)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_other_classifiers_are_drawn(draw):
    inner = {"estimator": LogisticRegression()}
    needs = {"RadiusNeighborsClassifier": {"radius": 99}, "SelfTrainingClassifier": inner}
    kinds = [*all_estimators("classifier"), ("RFE", partial(feature_selection.RFE, **inner))]
    drawn = 0
    for name, kind in kinds:
        try:
            model = kind(**needs.get(name, {}))
        except TypeError:  # It wraps a model of the user's choice.
            continue
        if name != "CategoricalNB":  # It has no answer between or beyond its categories.
            drawn += 1
            _, keys = draw(model.fit(X + 9, Y), X + 9, Y)
            assert keys[:3] == ["0", "1", "boundary"]
            assert ("support vector" in keys) == (name in ("SVC", "NuSVC"))
    assert drawn > 25


def test_a_sign_of_zero_on_the_border_is_not_a_class(draw):
    square = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])
    for w in ([1, 0], [0, 1], [1, 1]):
        model = SimpleNamespace(predict=lambda X, w=w: np.sign((X @ w).round(9)))
        assert draw(model, square, [-1, 1, -1, 1])[1][:3] == ["-1", "1", "boundary"]
    untrained = SimpleNamespace(predict=lambda X: np.sign(X @ [0, 0]))
    assert draw(untrained, square, [-1, 1, -1, 1])[1][:3] == ["-1", "1", "0.0"]


def test_points_need_no_labels():
    scene, keys = parts(bl.plot_points(FRAME[["age", "pay"]]))
    np.testing.assert_allclose(scene.box.from_unit(scene.marks[0].xy), X)
    assert (scene.x.title, keys) == ("age", [])
    assert parts(bl.plot_points(X, Y))[1] == ["0", "1"]
    assert bl.plot_points([1, 2, 3]).scene.y is None
    with pytest.raises(ValueError, match=r"column_stack\(\[a, b\]\)"):
        bl.plot_points(X[:, 0], X[:, 1])


def test_predict_alone_is_enough(draw):
    scene, keys = draw(Diagonal(), X, Diagonal().predict(X))
    assert abs(np.diff(vertices(scene))).max() < scene.box.width / 1000
    assert keys == ["down", "up", "boundary", "shading: predicted class"]


def test_a_subclass_is_drawn_by_its_own_predict(draw):
    class Upright(bl.LogisticRegression):
        def predict(self, X):
            return (np.asarray(X)[:, 0] > 0.5).astype(int)

    scene, _ = draw(Upright().fit(X, Y), X, Y)
    assert abs(vertices(scene)[:, 0] - 0.5).max() < 0.01


def test_a_learners_svm_gets_margins_and_rings(draw):
    model = SimpleNamespace(
        predict=lambda X: X[:, 0] > 0, decision_function=lambda X: 2 * X[:, 0], support_=[3, 5]
    )
    scene, keys = draw(model, X, Y)
    np.testing.assert_allclose(abs(vertices(scene, look.DASHED)[:, 0]), 0.5)
    np.testing.assert_allclose(scene.box.from_unit(scene.marks[1].xy), X[[3, 5]])
    assert keys[:3] == ["0", "1", "boundary"]


def test_one_feature_may_be_a_plain_list(draw):
    model = bl.SVC(kernel="linear", C=np.inf).fit([[0], [1], [3], [5]], list("aabb"))
    scene, _ = draw(model, [0, 1, 3, 5], list("aabb"))
    np.testing.assert_allclose(vertices(scene)[:, 0], 2, atol=0.01)
    assert set(vertices(scene, look.DASHED)[:, 0].round(6)) == {1, 3}


def test_axes_share_a_scale_unless_that_would_flatten_the_data(draw):
    box = draw(None, X, Y)[0].box
    assert box.width / box.height == pytest.approx(box.aspect)
    assert np.ptp(draw(None, X * [1000, 1], Y)[0].marks[0].xy[:, 1]) > 0.8


def test_many_points_are_sampled_fairly_and_the_title_says_so(draw):
    scene, _ = draw(None, np.random.default_rng(0).normal(size=(8000, 2)), np.arange(8000) % 4)
    assert scene.title == "(2,000 of 8,000 points)"
    assert np.bincount(scene.marks[0].fill).min() > 450


@pytest.mark.parametrize(
    ("model", "table", "labels", "words"),
    [
        (None, np.ones((60, 3)), Y, "one or two features, but X has 3"),
        (None, X, Y[1:], "60 rows but y has 59"),
        (None, X, np.arange(60), "12 classes apart"),
        (bl.SVC(), X, Y, "not fitted"),
        (bl.SVC().fit(X[:, :1], Y), X, Y, "was fitted on 1"),
        (bl.SVC, X, Y, "SVC().fit(X, y)"),
        (X, X, Y, "predict method"),
        (SimpleNamespace(predict=lambda X: None), X, Y, "returned None"),
        (SimpleNamespace(predict=lambda X: X), X, Y, "one label for each row"),
        (SimpleNamespace(predict=lambda X: X[:, 0]), X, Y, "scores or measurements"),
        (SimpleNamespace(predict=lambda X: X[:, 0] * np.nan), X, Y, "NaN"),
    ],
)
def test_what_cannot_be_drawn_says_why(model, table, labels, words):
    with pytest.raises((ValueError, TypeError), match=re.escape(words)):
        bl.plot(model, table, labels)


def test_names_stay_text():
    name = '"><script>'
    for picture in (
        bl.plot(None, X, np.take([name, "b"], Y), title=name, xlabel=name),
        bl.plot_curves([1, 2], {name: [1, 2]}, title=name, ylabel=name),
        bl.plot_points(pd.DataFrame({name: [1, 2]})),
        bl.plot_histogram([1, 2], [name, "b"], xlabel=name),
        bl.plot_confusion_matrix([name, "b"], ["b", "b"]),
        bl.plot_roc_curve([name, "!"], {name: [1, 2]}),
    ):
        assert "<script>" not in picture._repr_html_()
        assert "&lt;script&gt;" in picture.html


def test_curves_are_described_in_words():
    picture = bl.plot_curves([1, 10, 100], {"test": [3, 1, 2]}, xlabel="C", log_x=True)
    assert picture.description.endswith("against C: test goes from 3 to 2, lowest 1, highest 3.")
    with pytest.raises(ValueError, match="Give each curve a name"):
        bl.plot_curves([1, 2], [1, 2])


def test_a_notebook_shows_a_plot_at_once_and_only_once(monkeypatch):
    shell = Mock(execution_count=1)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    picture = bl.plot(None, X, Y)
    picture._ipython_display_()
    ((bundle,),) = [call.args for call in shell.display_pub.publish.call_args_list]
    assert picture.html in bundle["text/html"]
    assert ".legend" in bundle["text/html"]
    shell.execution_count = 2
    picture._ipython_display_()
    assert shell.display_pub.publish.call_count == 2


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("drawing.plot", {"panel", "bokeh", "param", "markupsafe"}), ("cell.runner", {"numpy"})],
)
def test_only_what_is_needed_is_imported(module, unwanted):
    code = f"import sys, boundarylab.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not unwanted & set(loaded)
