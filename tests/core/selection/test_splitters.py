"""Splits and searches give scikit-learn's rows and results."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection

import boundarylab as bl
from support.problems import seeded

label_lists = st.lists(st.sampled_from("abcd"), min_size=10, max_size=60).map(
    lambda labels: [*labels, *"dcba" * 5]
)
seeds = st.integers(0, 2**32 - 1)
DATA = bl.make_dataset("clusters", 60, noise=3)
X, y = DATA.X, DATA.y


@seeded
@given(
    label_lists,
    st.sampled_from([(None, None), (0.7, None), (None, 0.3), (0.5, 0.2), (9, 7), (None, 12)]),
    st.sampled_from(["shuffled", "stratified", "in order"]),
    seeds,
)
def test_a_split_has_scikit_learns_rows(labels, sizes, how, seed):
    options = {
        "train_size": sizes[0],
        "test_size": sizes[1],
        "shuffle": how != "in order",
        "stratify": labels if how == "stratified" else None,
        "random_state": seed,
    }
    arrays = list(range(len(labels))), labels
    expected = model_selection.train_test_split(*arrays, **options)
    assert bl.train_test_split(*arrays, **options) == expected


@seeded
@given(label_lists, st.integers(2, 5), st.none() | seeds)
def test_folds_have_scikit_learns_rows(labels, k, seed):
    for name in ("KFold", "StratifiedKFold"):
        ours, theirs = (
            getattr(each, name)(k, shuffle=seed is not None, random_state=seed)
            for each in (bl, model_selection)
        )
        assert repr(ours) == repr(theirs)
        for pair in zip(ours.split(labels, labels), theirs.split(labels, labels), strict=True):
            assert_array_equal(*map(np.concatenate, pair))


def test_with_no_seed_numpys_own_governs_and_a_generator_moves_on():
    found = []
    for each in (bl, model_selection):
        np.random.seed(3)
        sources = [None, None, *[np.random.RandomState(1)] * 2]
        found.append([each.train_test_split(list(range(9)), random_state=s) for s in sources])
    assert found[0] == found[1]


def test_a_data_frame_is_split_by_position():
    frame = pd.DataFrame({"a": range(8)}, index=range(8)[::-1])
    ours = bl.train_test_split(frame, frame["a"], random_state=0)
    theirs = model_selection.train_test_split(frame, frame["a"], random_state=0)
    assert all(part.equals(expected) for part, expected in zip(ours, theirs, strict=True))


@pytest.mark.parametrize("method", ["predict", "predict_proba", "decision_function"])
def test_held_out_answers_are_scikit_learns(method):
    options = {"cv": bl.KFold(3, shuffle=True, random_state=0), "method": method}
    expected = model_selection.cross_val_predict(bl.LogisticRegression(), X, y, **options)
    assert_allclose(bl.cross_val_predict(bl.LogisticRegression(), X, y, **options), expected)


def test_a_search_has_scikit_learns_results():
    model = bl.Pipeline([("scale", bl.StandardScaler()), ("model", bl.SVC())])
    grids = [
        {"model__kernel": ["rbf", "linear"], "model__C": np.array([0.01, 1])},
        {"model": [bl.KNeighborsClassifier()], "model__n_neighbors": range(7, 9)},
    ]
    options = {"cv": 3, "scoring": "f1_macro", "return_train_score": True}
    ours = bl.GridSearchCV(model, grids, **options).fit(X, y)
    theirs = model_selection.GridSearchCV(model, grids, **options).fit(X, y)
    assert set(ours.cv_results_) == {name for name in theirs.cv_results_ if "time" not in name}
    for name, column in ours.cv_results_.items():
        if name.endswith("score"):
            assert_allclose(column, theirs.cv_results_[name], atol=1e-15)
    assert repr(ours.cv_results_["params"]) == repr(theirs.cv_results_["params"])
    assert (ours.best_index_, ours.best_score_) == (theirs.best_index_, theirs.best_score_)
    assert ours.score(X, y) == pytest.approx(theirs.score(X, y))
    assert grids[1]["model"][0].n_neighbors == 5
    assert not hasattr(model, "classes_")


def test_a_search_can_itself_be_cross_validated():
    grid, options = {"C": [0.001, 1]}, {"cv": 2, "scoring": "roc_auc_ovr"}
    ours, theirs = (
        each.cross_val_score(each.GridSearchCV(bl.LogisticRegression(), grid), X, y, **options)
        for each in (bl, model_selection)
    )
    assert_allclose(ours, theirs)
    assert not hasattr(bl.GridSearchCV(bl.SVC(), grid), "predict_proba")


def search(grid, **options):
    return bl.GridSearchCV(bl.SVC(), grid, **options).fit(X, y)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bl.train_test_split(X, y[1:]), r"These have \[60, 59\]"),
        (lambda: bl.train_test_split(X, y, 0.2), "test_size=0.2"),
        (lambda: bl.train_test_split(X, test_size=20.0), "between 0 and 1"),
        (lambda: bl.train_test_split(X, test_size=60), "into 0 to train on"),
        (lambda: bl.train_test_split(X, train_size=0.8, test_size=0.3), "60 rows cannot"),
        (lambda: bl.train_test_split(X, stratify=y, shuffle=False), "needs shuffle=True"),
        (lambda: bl.train_test_split(X, stratify=[0] * 59 + [1]), "rarest class has 1"),
        (lambda: bl.train_test_split(X, random_state=-1), "at least 0"),
        (lambda: bl.KFold(random_state=0), "also write shuffle=True"),
        (lambda: bl.KFold(61).split(X), "61 folds need"),
        (lambda: bl.KFold().split(X, y, y), "cannot take groups"),
        (lambda: bl.StratifiedKFold().split(X), r"split\(X, y\)"),
        (lambda: search({"C": 1}), r"'C': \[1\]"),
        (lambda: search({"C": []}), "no values of C"),
        (lambda: search([1, 10]), "must be a dict"),
        (lambda: search({"c": [1]}), "cannot take c=1. It has: C"),
        (lambda: search(dict.fromkeys("abcdefghij", range(10))), "limited to 10,000"),
        (lambda: search({"C": [1]}, refit=False).predict(X), "Write refit=True"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
