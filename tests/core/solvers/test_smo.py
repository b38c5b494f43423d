"""The SVM solver that is written to be read, against the fast ones and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import svm

import boundarylab as bl
from boundarylab.core.numerics.kernels import RBF
from boundarylab.core.solvers import smo as module
from boundarylab.core.solvers.smo import choose_pair, intercept, smo, take_step
from support.problems import problems, seeded
from support.separability import awkward_problems


@seeded
@given(awkward_problems(), st.sampled_from(["linear", "poly", "rbf"]), st.sampled_from([0.03, 1]))
def test_it_finds_the_fast_solvers_scores(problem, kernel, C):
    X, y = problem
    fast = bl.SVC(C, kernel=kernel, degree=2, coef0=1).fit(X, y)
    K, signs = fast.kernel_(X, X), 2 * y - 1
    alpha, b = smo(K, signs, C)
    assert ((alpha >= 0) & (alpha <= C)).all()
    assert alpha @ signs == pytest.approx(0, abs=1e-12)
    assert_allclose(K @ (alpha * signs) + b, fast.decision_function(X), atol=1e-4)


@seeded
@given(problems(features=(2, 4), rows=(12, 60), classes=(2, 2)), st.sampled_from([0.1, 1, 10]))
def test_it_finds_scikit_learns_alpha_and_b(problem, C):
    X, y, _ = problem
    K = RBF(1)(X, X)
    alpha, b = smo(K, 2 * y - 1, C)
    theirs = svm.SVC(C=C, kernel="precomputed", tol=1e-10).fit(K, y)
    assert_allclose(alpha[theirs.support_], np.abs(theirs.dual_coef_[0]), atol=1e-3 * C)
    assert b == pytest.approx(theirs.intercept_[0], abs=1e-4)


def test_its_steps_can_be_taken_one_at_a_time_and_each_gains():
    data = bl.make_dataset("overlap", 30)
    K, y, alpha = RBF(1)(data.X, data.X), 2.0 * data.y - 1, np.zeros(30)
    objectives = [0]
    while pair := choose_pair(K, y, 1, alpha):
        before, alpha = alpha, take_step(K, y, 1, alpha, pair)
        assert set(np.flatnonzero(alpha != before)) == set(pair)
        objectives.append(alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2)
    assert (np.diff(objectives) > 0).all()
    assert_allclose([*alpha, intercept(K, y, 1, alpha)], np.append(*smo(K, y, 1)))


def test_a_hard_margin_worked_by_hand():
    alpha, b = smo(np.outer([1, 3, 4], [1, 3, 4]).tolist(), [-1, 1, 1], np.inf)
    assert_allclose([*alpha, b], [0.5, 0.5, 0, -2])


def test_it_gives_up_where_there_is_no_answer(monkeypatch):
    monkeypatch.setattr(module, "MAX_STEPS", 500)
    with pytest.raises(ValueError, match="did not finish in 500 steps"):
        smo(np.ones((2, 2)), [-1, 1], np.inf)


@pytest.mark.parametrize(
    ("K", "y", "C", "cause"),
    [
        (np.eye(2), [0, 1], 1, "−1s and"),
        (np.eye(2), [1, 1], 1, "one of each"),
        (np.eye(2), ["a", "b"], 1, "−1s and"),
        (np.ones((2, 3)), [-1, 1], 1, r"shape \(2, 2\), not \(2, 3\)"),
        ([[1, np.nan], [np.nan, 1]], [-1, 1], 1, "NaN"),
        ([[1, 2], [3, 4]], [-1, 1], 1, "symmetric"),
        (np.eye(2), [-1, 1], 0, "C must be greater than 0"),
    ],
)
def test_bad_input_names_its_cause(K, y, C, cause):
    with pytest.raises(ValueError, match=cause):
        smo(K, y, C)
