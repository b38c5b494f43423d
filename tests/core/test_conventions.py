"""Our estimators beside scikit-learn's: its checks, its old version, and its other arguments."""

import json
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import datasets, exceptions
from sklearn.utils.estimator_checks import check_estimator

import boundarylab as bl
from boundarylab.core.arguments import HONOURED_BY, NAMESAKES

MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "models.md").read_text("utf-8")
X, y = bl.load_iris(return_X_y=True)
FRAME = pd.DataFrame(X, columns=list("abcd"))

# Each estimator, and exactly the checks that it fails.
EXCEPTIONS = {
    bl.LogisticRegression(): set(),
    bl.SVC(): set(),
    bl.SVC(kernel="linear"): set(),
    bl.KNeighborsClassifier(): set(),
    bl.LinearDiscriminantAnalysis(): set(),
    bl.QuadraticDiscriminantAnalysis(reg_param=0.01): set(),
    bl.GaussianNB(): set(),
    bl.DecisionTreeClassifier(): {"check_class_weight_classifiers"},
    bl.MLPClassifier((8,), learning_rate_init=0.05, max_iter=30): set(),
    bl.GridSearchCV(bl.LogisticRegression(), {"C": [1]}, cv=2): set(),
    bl.make_pipeline(bl.StandardScaler(), bl.LogisticRegression()): {
        "check_estimators_overwrite_params"
    },
    bl.StandardScaler(): {"check_estimator_sparse_array", "check_estimator_sparse_matrix"},
    bl.PolynomialFeatures(): set(),
    bl.FeatureMap(): set(),
    bl.DummyEncoder(): set(),
}
each_estimator = pytest.mark.parametrize("estimator", EXCEPTIONS, ids=repr)


@pytest.mark.filterwarnings("ignore", "always:A column-vector")
@each_estimator
def test_scikit_learns_checks_pass_but_for_those_that_the_manual_explains(estimator):
    results = check_estimator(estimator, on_fail=None)
    failed = {each["check_name"] for each in results if each["status"] == "failed"}
    assert sum(each["status"] == "passed" for each in results) > 40
    assert failed == EXCEPTIONS[estimator]
    assert [name for name in failed if f"`{name}`" not in MANUAL] == []


@each_estimator
def test_a_fit_keeps_the_columns_names_until_the_next(estimator):
    fitted = bl.clone(estimator).fit(FRAME, y)
    ask = getattr(fitted, "transform", None) or fitted.predict
    assert fitted.feature_names_in_.tolist() == list("abcd")
    assert_array_equal(ask(FRAME), ask(X))
    with pytest.raises(ValueError, match="in the same order"):
        ask(FRAME[list("bacd")])
    assert not hasattr(fitted.fit(X, y), "feature_names_in_")


def test_the_names_reach_made_features_and_the_equation():
    model = bl.make_pipeline(bl.FeatureMap("products"), bl.LogisticRegression())
    model.fit(FRAME[["a", "b"]], y)
    assert model[0].get_feature_names_out().tolist() == ["a", "b", "a·b"]
    assert bl.linear_equation(model).terms == ("a", "b", "a·b")
    assert model.fit(X[:, :2], y)[0].get_feature_names_out()[0] == "x₁"


def test_not_being_fitted_is_both_libraries_error_and_can_cross_processes():
    with pytest.raises(exceptions.NotFittedError) as caught:
        bl.SVC().predict(X)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), bl.NotFittedError)


SEARCHES = """
import json, boundarylab as bl
from sklearn import model_selection, pipeline, preprocessing
X, y = bl.load_iris(return_X_y=True)
ours = bl.make_pipeline(bl.StandardScaler(), bl.LogisticRegression())
theirs = pipeline.make_pipeline(preprocessing.StandardScaler(), bl.KNeighborsClassifier())
scores = [
    model_selection.GridSearchCV(model, grid, error_score="raise", **options).fit(X, y).best_score_
    for model, grid, options in [
        (bl.SVC(), {"C": [0.1, 1]}, {}),
        (ours, {"logisticregression__C": [1]}, {"scoring": "neg_log_loss"}),
        (theirs, {"kneighborsclassifier__n_neighbors": [5]}, {"scoring": "roc_auc_ovr"}),
        (bl.DecisionTreeClassifier(), {"max_depth": [2]}, {"cv": bl.StratifiedKFold(3)}),
        (bl.MLPClassifier(4, max_iter=5, random_state=0), {"alpha": [1]}, {}),
    ]
]
print(json.dumps(scores))
"""


@pytest.mark.thorough
def test_searches_score_alike_under_scikit_learn_1_5(old_sklearn, capsys):
    old = subprocess.check_output([sys.executable, "-c", SEARCHES], env=old_sklearn)
    exec(SEARCHES, {})
    scores = json.loads(capsys.readouterr().out)
    assert json.loads(old) == pytest.approx(scores)
    assert scores[0] == pytest.approx(145 / 150)


@pytest.mark.parametrize("name", ["load_iris", "load_breast_cancer", "load_digits"])
def test_a_loader_gives_scikit_learns_numbers(name):
    ours, theirs = getattr(bl, name)(), getattr(datasets, name)()
    for key in ("data", "target", "feature_names", "target_names"):
        assert_array_equal(getattr(ours, key), theirs[key])


@pytest.mark.parametrize("owner", [owner for owner in HONOURED_BY if owner[0].isupper()])
def test_an_argument_with_no_choice_passes_only_at_its_own_value(owner):
    make = getattr(bl, owner)
    for name, values in HONOURED_BY[owner].items():
        for given in ({name: value} for value in values):
            assert make(**given).set_params(**given).get_params() == make().get_params()
        for give in (make, make().set_params):
            with pytest.raises(ValueError, match=f"{owner} cannot take {name}='other'"):
                give(**{name: "other"})


def test_each_namesake_is_where_it_is_said_to_be():
    for module, names in NAMESAKES.items():
        theirs = import_module(f"sklearn.{module}").__all__
        assert set(names.split()) == set(bl.__all__) & set(theirs)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bl.SVC(probability=True), "probability=True.*from sklearn.svm import SVC$"),
        (lambda: bl.LogisticRegression(penalty=None), "sklearn.linear_model import Logistic"),
        (lambda: bl.GridSearchCV(bl.SVC(), {}, n_jobs=4), "n_jobs=4.*import GridSearchCV"),
        (lambda: bl.cross_val_score(bl.SVC(), X, y, verbose=2), "cannot take verbose=2"),
        (lambda: bl.SVC().fit(X, y, sample_weight=np.ones(150)), "^SVC.fit cannot.*import SVC"),
        (lambda: bl.KNeighborsClassifier(k=3), "k=3. It has: n_neighbors, weights"),
        (lambda: bl.load_iris(as_frame=True), "from sklearn.datasets import load_iris"),
        (lambda: bl.confusion_matrix(y, y, normalize=True), "sklearn.metrics import confusion"),
        (lambda: bl.StratifiedKFold().split(X, y, y), "import StratifiedKFold"),
        (lambda: bl.FeatureMap(degree=2), r"It has: \w+\.$"),
    ],
)
def test_a_refusal_says_what_to_write_and_is_still_a_type_error(call, cause):
    with pytest.raises(TypeError, match=cause):
        call()


def test_scikit_learns_names_for_our_arguments_work():
    expected = bl.cross_val_score(bl.SVC(), X, y)
    assert_array_equal(bl.cross_val_score(estimator=bl.SVC(), X=X, y=y, cv=None), expected)
