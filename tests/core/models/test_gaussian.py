"""LDA, QDA and naive Bayes, beside scikit-learn's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import discriminant_analysis, naive_bayes

import boundarylab as bl

LDA, QDA, NB = bl.LinearDiscriminantAnalysis, bl.QuadraticDiscriminantAnalysis, bl.GaussianNB
THEIRS = {
    LDA: discriminant_analysis.LinearDiscriminantAnalysis,
    QDA: discriminant_analysis.QuadraticDiscriminantAnalysis,
    NB: naive_bayes.GaussianNB,
}
IRIS = bl.load_iris(return_X_y=True)
X, y = IRIS[0][20:], IRIS[1][20:]  # so that the classes differ in size
each_model = pytest.mark.parametrize("kind", THEIRS)


def assert_agree(ours, theirs, X):
    assert_array_equal(ours.predict(X), theirs.predict(X))
    for name in ("predict_proba", "decision_function"):
        assert hasattr(ours, name) == hasattr(theirs, name)
        if hasattr(theirs, name):
            assert_allclose(getattr(ours, name)(X), getattr(theirs, name)(X), 1e-6, 1e-7)
    for name in ("means_", "priors_", "coef_", "intercept_", "theta_", "var_", "class_prior_"):
        if hasattr(theirs, name):
            assert_allclose(getattr(ours, name), getattr(theirs, name), 1e-6, 1e-7, err_msg=name)


@each_model
@pytest.mark.parametrize(
    ("rows", "priors"),
    [(y >= 0, None), (y >= 0, [0.7, 0.1, 0.2]), (y != 1, None), (y > 0, [0.9, 0.1])],
)
@pytest.mark.parametrize("columns", [[1], [0, 1, 2, 3]])
def test_the_results_are_scikit_learns(kind, rows, priors, columns):
    data = X[rows][:, columns], y[rows]
    ours, theirs = (each(priors=priors).fit(*data) for each in (kind, THEIRS[kind]))
    assert_agree(ours, theirs, np.vstack([data[0], 1.5 * data[0]]))


@pytest.mark.parametrize(
    ("kind", "arguments", "load"),
    [
        (LDA, {}, bl.load_breast_cancer),
        (NB, {}, bl.load_breast_cancer),
        (LDA, {}, bl.load_digits),  # some of whose pixels are always blank
        (NB, {"var_smoothing": 0.01}, bl.load_digits),
        (QDA, {"reg_param": 0.1}, bl.load_digits),
    ],
)
def test_so_are_those_on_wide_tables(kind, arguments, load):
    data = load(return_X_y=True)
    assert_agree(*(each(**arguments).fit(*data) for each in (kind, THEIRS[kind])), data[0])


@pytest.mark.parametrize("kind", [LDA, QDA])
def test_units_do_not_matter(kind):
    other = X * [1e-9, 1e9, 1, 1] + [0, 0, 1e4, 0]
    expected = kind().fit(X, y).predict_proba(X)
    assert_allclose(kind().fit(other, y).predict_proba(other), expected, atol=1e-8)


@pytest.mark.parametrize("extra", [np.full(len(X), 0.1), X[:, 0] - 2 * X[:, 1]])
def test_a_constant_or_a_sum_is_left_out_by_lda_and_named_by_qda(extra):
    wider = np.column_stack([X, extra])
    model = LDA().fit(wider, y)
    assert model.rank_ == 4
    assert_allclose(model.predict_proba(wider), LDA().fit(X, y).predict_proba(X), atol=1e-9)
    with pytest.raises(ValueError, match=r"class 0 is singular.*constant or a sum.*reg_param"):
        QDA().fit(wider, y)


def test_a_class_of_one_row():
    rows, labels = np.vstack([X, [9, 9, 9, 9]]), [*y, 3]
    for model in (LDA(), NB(), QDA(reg_param=0.1)):
        assert model.fit(rows, labels).predict(rows[-1:]).tolist() == [3]
    model = QDA().fit(X, y)
    with pytest.raises(
        ValueError, match=r"class 3 is singular: it needs 5 rows or more, and has 1"
    ):
        model.fit(rows, labels)
    assert_array_equal(model.predict_proba(X), QDA().fit(X, y).predict_proba(X))


@each_model
def test_a_prior_of_nothing_rules_a_class_out(kind):
    assert set(kind(priors=[0, 0.5, 0.5]).fit(X, y).predict(X)) == {1, 2}
    assert set(kind(priors=[0, 1]).fit(X, y > 0).predict(X)) == {True}


@each_model
def test_bad_input_names_its_cause(kind):
    for priors, cause in [
        ([0.5, 0.5], "3 numbers"),
        ([0.5, 0.2, 0.2], "add up to 1, not 0.9"),
        ([-1, 1, 1], "at least 0"),
        (["a", "b", "c"], "must be a number"),
    ]:
        with pytest.raises(ValueError, match=cause):
            kind(priors=priors).fit(X, y)
    with pytest.raises(ValueError, match=r"no spread|singular"):
        kind().fit(np.full((6, 1), 0.1), [0, 1] * 3)
