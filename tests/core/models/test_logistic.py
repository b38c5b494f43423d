"""Logistic and softmax regression."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model

import boundarylab as bl
from boundarylab.core.solvers import logistic
from boundarylab.core.solvers.design import Design
from boundarylab.core.steps import finish
from support.problems import finite_differences, problems, seeded
from support.separability import awkward_problems, has_no_best_fit

costs = st.sampled_from([1e-3, 1, 100])


@seeded
@given(problems(), costs)
def test_the_fit_is_scikit_learns(problem, C):
    X, y, queries = problem
    ours = bl.LogisticRegression(C).fit(X, y)
    theirs = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert (ours.converged_, ours.separable_) == (True, False)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-6)
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), atol=1e-6)
    assert (ours.predict(queries) == theirs.predict(queries)).all()
    loss = bl.log_loss(y, ours.predict_proba(X)) * len(y)
    assert ours.objective_ == pytest.approx(loss + (ours.coef_**2).sum() / (2 * C))


@seeded
@given(problems(rows=(12, 30)), costs)
def test_derivatives_match_finite_differences(problem, C):
    X, y, _ = problem
    task = logistic.LogisticProblem(Design(X), y, 1 + y / 2, C)
    theta = np.random.default_rng(0).normal(size=(y.max(), X.shape[1] + 1))

    def derivatives(at):
        return finish(task.derivatives(finish(task.evaluate(at))))

    gradient, hessian = derivatives(theta)
    slopes = finite_differences(lambda at: finish(task.evaluate(at)).objective, theta)
    bends = finite_differences(lambda at: derivatives(at)[0], theta)
    assert_allclose(gradient, slopes, rtol=1e-5, atol=1e-5)
    assert_allclose(hessian, bends.reshape(hessian.shape), rtol=1e-5, atol=1e-5)


@settings(seeded, max_examples=200)
@given(awkward_problems() | awkward_problems(classes=3), st.sampled_from([1, 1e-9, 1e9]))
def test_separability_agrees_with_a_linear_program(problem, scale):
    X, y = problem
    model = bl.LogisticRegression(np.inf).fit(X * scale, y)
    assert model.separable_ == has_no_best_fit(X, y)
    assert model.converged_ != model.separable_
    assert np.isfinite(model.decision_function(X * scale)).all()


@pytest.mark.parametrize(
    ("x", "y", "separable"),
    [
        ([0, 1, 4, 5], "AABB", True),
        ([-2, 0, 0, 2], "AABB", True),  # on the border, but none beyond it
        ([-2, 1e-4, 0, 2], "AABB", False),
        ([-2, -1e-6, 0, 2], "AABB", True),
        ([0, 1, 2, 3, 9], "ABABC", True),  # one class of three
        ([0, 1, 2, 3, 1e6], "ABABB", False),  # a far point's probability rounds to 1
    ],
)
def test_what_counts_as_separable(x, y, separable):
    X = np.reshape(x, (-1, 1))
    assert bl.LogisticRegression(np.inf).fit(X, list(y)).separable_ == separable
    assert bl.LogisticRegression(1e6).fit(X, list(y)).converged_


@seeded
@given(problems(), costs)
def test_row_order_class_names_and_a_warm_start_do_not_matter(problem, C):
    X, y, queries = problem
    expected = bl.LogisticRegression(C).fit(X, y).predict_proba(queries)
    warm = bl.LogisticRegression(3 * C, warm_start=True).fit(X[1:] + 0.1, -y[1:])
    warm.set_params(C=C).fit(X[::-1], -y[::-1])
    assert_allclose(warm.predict_proba(queries)[:, ::-1], expected, atol=1e-9)


@pytest.mark.parametrize("classes", [2, 4])
def test_a_warm_start_saves_steps(classes):
    data = bl.make_dataset("clusters", 200, classes=classes)
    model = bl.LogisticRegression(warm_start=True)
    cold = model.fit(data.X, data.y).n_iter_
    moved = data.X.copy()
    moved[0] += 0.05
    assert model.fit(moved, data.y).n_iter_ <= cold / 2


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("C", [1, np.inf])
def test_units_offsets_and_a_constant_column_cost_no_precision(scale, offset, C):
    data = bl.make_dataset("overlap", 60)
    expected = bl.LogisticRegression(C).fit(data.X, data.y).decision_function(data.X)
    X = np.column_stack([(data.X + offset) * scale, np.full(60, 0.1)])
    model = bl.LogisticRegression(C / scale**2).fit(X, data.y)
    assert model.coef_[0, 2] == 0
    assert_allclose(model.decision_function(X), expected, atol=1e-5 if offset else 1e-10)


def test_a_hundred_thousand_rows_of_twelve_classes_go_in_many_steps():
    data = bl.make_dataset("clusters", 100_000, classes=12, noise=2)
    model = bl.LogisticRegression()
    assert len(list(model.fit_steps(data.X, data.y))) > 100
    errors = model.predict_proba(data.X) - np.eye(12)[data.y]
    assert_allclose(errors.T @ data.X, -model.coef_, atol=1e-6)


def test_running_out_of_steps_is_reported(monkeypatch):
    monkeypatch.setattr(logistic, "MAX_STEPS", 2)
    data = bl.make_dataset("overlap", 60)
    assert not bl.LogisticRegression().fit(data.X, data.y).converged_


@pytest.mark.parametrize(
    ("n", "d", "classes", "what"),
    [(200_001, 1, 2, "rows"), (50_000, 1, 99, "probabilities"), (20, 200, 10, "weights")],
)
def test_too_much_data_is_refused_before_any_work(n, d, classes, what):
    with pytest.raises(ValueError, match=f"limited to .* {what}"):
        next(bl.LogisticRegression().fit_steps(np.zeros((n, d)), np.arange(n) % classes))


@pytest.mark.parametrize("far", [1e4, 1e7, 999_999_999, 4e10, 2e11, 1e12])
@pytest.mark.parametrize(
    "model", [bl.LogisticRegression(), bl.LogisticRegression(np.inf), bl.SVC(kernel="linear")]
)
def test_a_far_point_on_its_own_side_changes_nothing(model, far):
    X, y = [[0], [1], [2], [3]], list("ABAB")
    expected = model.fit(X, y).decision_function(X)
    assert model.fit([*X, [far]], [*y, "B"]).converged_
    assert_allclose(model.decision_function(X), expected, atol=1e-8)


@pytest.mark.parametrize("C", [0.01, 1, 1e4])
@pytest.mark.parametrize("class_weight", [None, {0: 30}])
def test_many_weights_reach_the_same_optimum_without_a_hessian(monkeypatch, C, class_weight):
    X, y = (part[:400] for part in bl.load_digits(return_X_y=True))
    X = np.column_stack([X, X[:, 20], 1e6 + 1e3 * X[:, 30]])  # a repeat, and other units
    model = bl.LogisticRegression(C=C, class_weight=class_weight)
    with monkeypatch.context() as patch:
        patch.setattr("boundarylab.core.solvers.logistic.LogisticProblem.derivatives", None)
        quick, converged = model.fit(X, y).predict_proba(X), model.converged_
    monkeypatch.setattr("boundarylab.core.solvers.logistic.MANY_WEIGHTS", np.inf)
    assert converged
    assert quick == pytest.approx(model.fit(X, y).predict_proba(X), abs=1e-7)
