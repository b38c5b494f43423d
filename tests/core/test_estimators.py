"""What five kinds of model promise alike."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import base, model_selection, pipeline, preprocessing

import boundarylab as bl
from boundarylab.core.steps import finish

# The network is given few epochs, to save time.
pytestmark = pytest.mark.filterwarnings("ignore:The network was still learning")
MODELS = {
    "logistic": (bl.LogisticRegression(), "C", [1e-4, 10.0]),
    "svm": (bl.SVC(kernel="linear"), "C", [1e-4, 10.0]),
    "knn": (bl.KNeighborsClassifier(1), "n_neighbors", [1, 25]),
    "tree": (bl.DecisionTreeClassifier(), "max_depth", [1, 4]),
    "mlp": (
        bl.MLPClassifier((6,), "tanh", learning_rate_init=0.05, max_iter=60, random_state=0),
        "alpha",
        [1e-4, 100.0],
    ),
}
DATA = bl.make_dataset("clusters", 45, noise=1.5)
X, y = DATA.X, DATA.y


@pytest.fixture(params=MODELS)
def name(request):
    return request.param


@pytest.fixture
def model(name):
    return bl.clone(MODELS[name][0])


@pytest.mark.parametrize("clone", [bl.clone, base.clone])
def test_a_clone_has_the_parameters_and_not_the_fit(model, clone):
    copy = clone(bl.make_pipeline(bl.StandardScaler(), model).fit(X, y))
    assert base.is_classifier(copy)
    assert copy[-1].get_params() == model.get_params()
    with pytest.raises(bl.NotFittedError):
        copy[-1].predict(X)


@pytest.mark.parametrize(
    ("chain", "scaler"),
    [
        (pipeline.Pipeline, preprocessing.StandardScaler),
        (pipeline.Pipeline, bl.StandardScaler),
        (bl.Pipeline, bl.StandardScaler),
    ],
)
def test_grid_search_scores_as_our_own_path_does(name, model, chain, scaler):
    _, parameter, values = MODELS[name]
    steps = chain([("scale", scaler()), ("model", model)])
    grid = {f"model__{parameter}": values}
    search = model_selection.GridSearchCV(steps, grid, cv=3, error_score="raise").fit(X, y)
    ours = bl.make_pipeline(bl.StandardScaler(), model)
    path = bl.validation_path(ours, X, y, parameter, values, cv=3)
    assert_allclose(search.cv_results_["mean_test_score"], 1 - path.mean_error)
    assert search.score(X, y) > 0.8


@pytest.mark.parametrize(
    ("features", "labels", "cause"),
    [
        ([[0], [np.nan]], [0, 1], r"X\[1, 0\] is NaN"),
        ([[0], [np.inf]], [0, 1], r"X\[1, 0\] is inf"),
        ([[0], [1]], [0, 1, 1], "2 rows but y has 3"),
        ([], [], "no rows. Add points"),
        ([[1], [2], [3]], ["A"] * 3, "one class, 'A'. Add a point of another class"),
        ([0, 1], [0, 1], "must be 2-D"),
        ([[], []], [0, 1], "no columns"),
        ([[0], [1, 2]], [0, 1], "all of one length"),
        ([["a"], ["b"]], [0, 1], "real numbers"),
        ([[1j], [2]], [0, 1], "real numbers"),
        ([[0], [1]], ["a", np.nan], r"y\[1\] is missing"),
        ([[0], [1]], ["a", None], r"y\[1\] is missing"),
        ([[0], [1]], np.array(["a", 1], dtype=object), "mixes text and numbers"),
        (np.zeros((101, 1)), np.arange(101) / 7, "101 classes"),
        (np.broadcast_to(0.0, (10**6, 11)), [0, 1], "limited to 10,000,000"),
    ],
)
def test_bad_data_names_its_cause(model, features, labels, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(features, labels)


@pytest.mark.parametrize(
    ("unusable", "cause"),
    [
        (bl.LogisticRegression(C=0), "C must be greater than 0"),
        (bl.SVC(C=-1), "C must be greater than 0"),
        (bl.KNeighborsClassifier(46), "46, but there are only 45"),
        (bl.KNeighborsClassifier(2.5), "whole number"),
        (bl.KNeighborsClassifier(weights="near"), "'uniform', 'distance'"),
        (bl.DecisionTreeClassifier(0), "max_depth must be at least 1"),
        (bl.MLPClassifier((4, 0)), "hidden_layer_sizes must be at least 1"),
        (bl.MLPClassifier((500, 500)), "limited to 20,000 weights"),
        (bl.MLPClassifier(activation="step"), "activation must be one of"),
        (bl.MLPClassifier(learning_rate_init=0), "learning_rate_init must be greater"),
        (bl.make_pipeline(bl.StandardScaler()), "must end with a classifier"),
        (bl.make_pipeline(bl.SVC(), bl.SVC()), "must be a transformer"),
    ],
)
def test_a_bad_parameter_names_its_cause(unusable, cause):
    with pytest.raises(ValueError, match=cause):
        unusable.fit(X, y)


def test_bad_questions_name_their_cause(model):
    with pytest.raises(bl.NotFittedError, match="Call fit first"):
        model.predict(X)
    with pytest.raises(ValueError, match=r"1 features, but .* fitted on 2"):
        model.fit(X, y).predict([[0]])
    with pytest.raises(ValueError, match="cannot take colour"):
        model.set_params(colour="red")


@pytest.mark.parametrize(("low", "high"), [(7, -3), ("oak", "elm"), (True, False), (0.5, 0.25)])
def test_labels_need_not_count_from_zero(name, model, low, high):
    model.fit([[0], [1], [4], [5]], [low, low, high, high])
    near = 1.0 if name == "mlp" else 0.01  # only the network has no reason to split the gap evenly
    assert model.classes_.tolist() == [high, low]
    assert model.predict([[2.5 - near], [2.5 + near]]).tolist() == [low, high]


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9), (1e-9, 1)])
def test_once_standardised_units_and_a_constant_column_do_not_matter(model, scale, offset):
    def widen(rows):
        return np.column_stack((rows, np.full(len(rows), 0.1)))

    chain = bl.make_pipeline(bl.StandardScaler(), model)
    queries = bl.make_dataset("clusters", 60, seed=1, noise=2).X
    expected = chain.fit(widen(X), y).predict(widen(queries))
    chain.fit(widen(X) * scale + offset, y)
    assert_array_equal(chain.predict(widen(queries) * scale + offset), expected)


def test_a_cancelled_fit_changes_nothing_and_a_paused_one_resumes(model):
    chain = bl.make_pipeline(bl.StandardScaler(), model).fit(X, y)
    before = chain.predict(X)
    other = (X[::-1] * 9 + 50, y + 10)
    expected = bl.clone(chain).fit(*other).predict(other[0])
    steps = chain.fit_steps(*other)
    assert all(0 <= next(steps) <= 1 for _ in range(2))
    assert_array_equal(chain.predict(X), before)
    assert_array_equal(finish(steps).predict(other[0]), expected)


def test_a_fit_is_its_own_copy(model):
    points = X.copy()
    expected = model.fit(points, y).predict(X)
    points[:] = 0
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), expected)


@pytest.mark.parametrize("name", ["knn", "tree", "mlp"])
def test_ten_thousand_rows_of_twelve_classes_go_in_many_steps(name, model):
    data = bl.make_dataset("clusters", 10_000, classes=12)
    if name == "mlp":
        model.set_params(max_iter=3)
    progress = [*model.fit_steps(data.X, data.y), *model.predict_steps(data.X)]
    assert len(progress) > 30
    assert 0 <= min(progress) <= max(progress) <= 1
    assert model.score(data.X, data.y) > 0.95


def test_a_repr_shows_what_differs_from_the_defaults():
    assert repr(bl.KNeighborsClassifier(3)) == "KNeighborsClassifier(n_neighbors=3)"
    assert repr(bl.StandardScaler()) == "StandardScaler()"


def test_nothing_heavy_is_imported():
    script = """
import sys, boundarylab as bl
assert "numpy" not in sys.modules
names = [name for name in bl.__all__ if name != "plot"]
assert all(getattr(bl, name).__name__ == name for name in names)
data = bl.make_dataset("moons", 30)
for model in bl.KNeighborsClassifier(), bl.DecisionTreeClassifier(), bl.MLPClassifier(tol=1):
    bl.cross_val_proba(bl.make_pipeline(bl.StandardScaler(), model), data.X, data.y)
heavy = {"panel", "bokeh", "sklearn", "numpy.ma", "numpy.random", "charset_normalizer"}
print(sorted(heavy & set(sys.modules)))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("[]\n", "")
