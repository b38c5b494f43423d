"""`class_weight`, `max_iter` and `tol` on the SVM and logistic regression."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model, svm

import boundarylab as bl
from support.problems import problems, seeded

pytestmark = pytest.mark.filterwarnings("error")
DATA = bl.make_dataset("clusters", 150, noise=3)
X, y = DATA.X, DATA.y
CONVEX = [bl.LogisticRegression(), bl.SVC(), bl.SVC(kernel="linear"), bl.SVC(kernel="poly")]
each_model = pytest.mark.parametrize("model", CONVEX, ids=repr)


def objective(model):
    if isinstance(model, bl.SVC):
        return sum(machine.objective for machine in model.machines_.values())
    return model.objective_


@seeded
@given(problems(), st.sampled_from(["balanced", {0: 0.2, 1: 9}]))
def test_weighted_fits_are_scikit_learns(problem, weights):
    X, y, queries = problem
    y[:4] = 0  # or the classes would be balanced already
    theirs = linear_model.LogisticRegression(class_weight=weights, solver="newton-cg", tol=1e-9)
    ours = bl.LogisticRegression(class_weight=weights).fit(X, y)
    assert ours.converged_
    assert_allclose(ours.predict_proba(queries), theirs.fit(X, y).predict_proba(queries), atol=1e-5)
    for kernel in ("linear", "rbf"):
        theirs = svm.SVC(kernel=kernel, class_weight=weights, tol=1e-5).fit(X, y > 0)
        ours = bl.SVC(kernel=kernel, class_weight=weights).fit(X, y > 0)
        differences = ours.decision_function(X) - theirs.decision_function(X)
        assert np.ptp(differences) < 2e-3
        # A whole interval of b may be optimal, so theirs need only be no better.
        machine = ours.machines_[0, 1]
        slack = np.maximum(0, 1 - machine.margins + machine.y * differences.mean())
        assert machine.slack_term <= slack @ machine.costs + 1e-6


@each_model
@pytest.mark.parametrize("C", [1e-3, 10])
def test_a_weight_of_three_is_three_copies_of_each_row(model, C):
    model = bl.clone(model).set_params(C=C, **({"gamma": 0.2} if isinstance(model, bl.SVC) else {}))
    rows = np.repeat(np.arange(len(y)), np.where(y == 1, 3, 1))
    copied = bl.clone(model).fit(X[rows], y[rows])
    model.set_params(class_weight={1: 3}).fit(X, y)
    assert model.converged_
    assert objective(model) == pytest.approx(objective(copied))
    assert_allclose(model.decision_function(X), copied.decision_function(X), atol=1e-6)


def test_weights_change_neither_a_hard_margin_nor_what_is_separable():
    blobs, weights = bl.make_dataset("blobs"), {0: 1e-6, 1: 1e-3}
    hard = bl.SVC(np.inf, kernel="linear")
    expected = bl.clone(hard).fit(blobs.X, blobs.y).coef_
    assert_allclose(hard.set_params(class_weight=weights).fit(blobs.X, blobs.y).coef_, expected)
    free = bl.LogisticRegression(np.inf, class_weight=weights, tol=0.01)
    with pytest.warns(bl.ConvergenceWarning, match="no optimum"):
        assert free.fit(blobs.X, blobs.y).separable_
    assert free.fit(X, y).converged_


@each_model
@pytest.mark.parametrize("steps", [1, 2])
def test_max_iter_stops_a_fit_and_says_so(model, steps):
    with pytest.warns(UserWarning, match=f"stopped at max_iter={steps}"):
        short = bl.clone(model).set_params(max_iter=steps).fit(X, y)
    assert not short.converged_
    assert np.max(short.n_iter_) == steps
    assert len(short.predict(X)) == len(X)
    assert objective(short) > objective(bl.clone(model).set_params(max_iter=10_000).fit(X, y))


@pytest.mark.parametrize("model", CONVEX[:2], ids=repr)
def test_a_loose_tol_takes_fewer_steps(model):
    exact, loose = bl.clone(model).fit(X, y), bl.clone(model).set_params(tol=0.1).fit(X, y)
    assert loose.converged_
    assert np.sum(loose.n_iter_) < np.sum(exact.n_iter_)
    assert objective(exact) < objective(loose) < 1.1 * objective(exact)


def test_the_duality_gap_owns_up_to_a_loose_tol():
    exact, loose = (bl.SVC(tol=tol).fit(X, y > 0).machines_[0, 1] for tol in (None, 0.3))
    assert loose.duality_gap >= loose.objective - exact.objective > 0


def test_a_path_starts_cold_when_fits_stop_short():
    model, costs = bl.LogisticRegression(tol=0.3), [1, 1.5]
    path = bl.validation_path(model, X, y, "C", costs, scoring="neg_log_loss")
    cold = bl.cross_val_score(model.set_params(C=1.5), X, y, scoring="neg_log_loss")
    assert_allclose(path.validation_score[1], cold)


@pytest.mark.parametrize("make", [bl.LogisticRegression, bl.SVC])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"class_weight": "auto"}, "'balanced' or a dict such as {2: 5}"),
        ({"class_weight": {"1": 2}}, r"names '1', but the classes are \[0, 1, 2\]"),
        ({"class_weight": {1: 0}}, "leave its rows out"),
        ({"max_iter": 0}, "max_iter must be at least 1"),
        ({"tol": 1}, "tol must be less than 1"),
        ({"random_state": "42"}, "random_state must be a whole number"),
    ],
)
def test_a_bad_argument_names_its_cause(make, options, cause):
    with pytest.raises(ValueError, match=cause):
        make(**options).fit(X, y)
