"""Folds, cross-validation and the metrics that they report."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics, model_selection, neighbors, pipeline, preprocessing

import boundarylab as bl
from boundarylab.core.selection.cross_validation import validation_path_steps
from support.problems import problems, seeded

label_lists = st.lists(st.sampled_from("abcd"), min_size=8, max_size=60).map(np.array)
OVERLAP = bl.make_dataset("overlap", 60)


@seeded
@given(label_lists, st.integers(2, 5))
def test_unshuffled_folds_are_scikit_learns(y, k):
    y = np.concatenate((y, np.repeat(list("abcd"), k)))
    theirs = model_selection.StratifiedKFold(k).split(y, y)
    for ours, expected in zip(bl.stratified_folds(y, k), theirs, strict=True):
        assert [rows.tolist() for rows in ours] == [rows.tolist() for rows in expected]


@seeded
@given(label_lists, st.integers(2, 8), st.integers(0, 99))
def test_shuffled_folds_share_out_every_class_evenly(y, k, seed):
    tests = [test for _, test in bl.stratified_folds(y, k, seed=seed)]
    assert sorted(np.concatenate(tests)) == list(range(len(y)))
    assert np.ptp([len(test) for test in tests]) <= 1
    assert all(np.ptp([(y[test] == label).sum() for test in tests]) <= 1 for label in set(y))


@seeded
@given(label_lists, st.floats(0, 0.99))
def test_a_split_keeps_every_class_to_train_on(y, fraction):
    train, test = bl.stratified_split(y, fraction)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert set(y[train]) == set(y)
    assert len(test) == min(round(fraction * len(y)), len(y) - len(set(y)))


def test_a_split_is_stratified_and_follows_its_seed():
    y = np.repeat([0, 1, 2], [100, 20, 80])
    first, again, other = (bl.stratified_split(y, 0.25, seed=seed)[1] for seed in (1, 1, 2))
    assert np.bincount(y[first]).tolist() == [25, 5, 20]
    assert first.tolist() == again.tolist() != other.tolist()


@seeded
@given(problems(rows=(30, 80)))
def test_scaling_is_fitted_inside_each_fold_as_in_scikit_learn(problem):
    X, y, _ = problem
    X[0, 0] = 100  # a scaler that saw this row would squash the feature in every fold
    ours = bl.make_pipeline(bl.StandardScaler(), bl.KNeighborsClassifier(3))
    theirs = pipeline.make_pipeline(
        preprocessing.StandardScaler(), neighbors.KNeighborsClassifier(3)
    )
    assert_allclose(
        bl.cross_val_score(ours, X, y, 2), model_selection.cross_val_score(theirs, X, y, cv=2)
    )
    expected = model_selection.cross_val_predict(theirs, X, y, cv=2, method="predict_proba")
    assert_allclose(bl.cross_val_proba(ours, X, y, 2), expected)


@pytest.mark.parametrize("cv", [bl.leave_one_out(7), model_selection.LeaveOneOut(), 7])
def test_a_fold_may_lack_a_class(cv):
    X, y = [[0], [1], [2], [4], [8], [9], [10]], list("AAABCCC")
    model = bl.KNeighborsClassifier(1)
    assert bl.cross_val_score(model, X, y, cv).mean() == pytest.approx(6 / 7)
    assert_array_equal(bl.cross_val_proba(model, X, y, cv), np.eye(3)[[0, 0, 0, 0, 2, 2, 2]])


def test_a_fold_left_with_one_class_predicts_it():
    scores = bl.cross_val_score(
        bl.SVC(C=100), [[0], [1], [2], [9]], list("AAAB"), bl.leave_one_out(4)
    )
    assert scores.tolist() == [1, 1, 1, 0]


@pytest.mark.parametrize("model", [bl.SVC(), bl.SVC(kernel="linear"), bl.LogisticRegression()])
def test_a_warm_path_gives_the_errors_of_cold_fits(model):
    costs = [0.03, 1, 30, 1000]
    path = bl.validation_path(model, OVERLAP.X, OVERLAP.y, "C", costs, cv=3)
    train, held_out = model_selection.validation_curve(
        model, OVERLAP.X, OVERLAP.y, param_name="C", param_range=costs, cv=3
    )
    assert_allclose(path.train_error, 1 - train)
    assert_allclose(path.validation_error, 1 - held_out)
    assert_allclose(path.standard_error, held_out.std(axis=1, ddof=1) / 3**0.5, atol=1e-12)
    assert path.best_value == costs[held_out.mean(axis=1).round(9).argmax()]
    assert path.converged.all()
    assert not hasattr(model, "classes_")


def test_a_path_reports_progress_up_to_the_end():
    steps = validation_path_steps(
        bl.DecisionTreeClassifier(), OVERLAP.X, OVERLAP.y, "max_depth", [1, 3]
    )
    progress = list(steps)
    assert progress == sorted(progress)
    assert (progress[0], progress[-1]) == (0, 1)


@seeded
@given(problems())
def test_metrics_agree_with_scikit_learn(problem):
    X, y, _ = problem
    model = bl.KNeighborsClassifier(3).fit(X[::-1], y)
    predicted, p = model.predict(X), model.predict_proba(X)
    assert bl.accuracy_score(y, predicted) == metrics.accuracy_score(y, predicted)
    assert bl.error_rate(y, predicted) == pytest.approx(metrics.zero_one_loss(y, predicted))
    assert bl.log_loss(y, p) == pytest.approx(metrics.log_loss(y, p))
    for labels in (None, [9, *model.classes_[::-1]]):
        expected = metrics.confusion_matrix(y, predicted, labels=labels)
        assert_array_equal(bl.confusion_matrix(y, predicted, labels=labels), expected)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bl.stratified_folds([0, 1], 3), "3 folds need at least 3 rows"),
        (lambda: bl.stratified_folds([0, 1], 1), "at least 2"),
        (lambda: bl.stratified_folds([0, 1] * 5000, 5000), "limited to 4,000,000"),
        (lambda: bl.leave_one_out(2001), "at most 2,000"),
        (lambda: bl.stratified_split([0, 1], 1), "less than 1"),
        (lambda: bl.cross_val_score(bl.SVC(), OVERLAP.X, OVERLAP.y, "five"), "cv must be"),
        (lambda: bl.cross_val_score(bl.SVC, OVERLAP.X, OVERLAP.y), r"such as SVC\(\)"),
        (lambda: bl.cross_val_proba(bl.SVC(), OVERLAP.X, OVERLAP.y), "no probabilities"),
        (lambda: bl.validation_path(bl.SVC(), OVERLAP.X, OVERLAP.y, "k", [1]), "cannot take k=1"),
        (lambda: bl.accuracy_score([0, 1], [0]), "2 labels but 1 predictions"),
        (lambda: bl.accuracy_score([0, 1], ["0", "1"]), "both be text"),
        (lambda: bl.log_loss([0, 0], [[1, 0], [1, 0]]), "pass labels"),
        (lambda: bl.log_loss([0, 1], [[2, 1], [1, 2]]), "add up to 1"),
        (lambda: bl.confusion_matrix([0, 5], [0, 0], labels=[0, 1]), "5 is not among"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
