"""A fit is right, or says that it did not converge, or is refused in plain words."""

import pickle
from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial.legendre import legvander2d
from numpy.testing import assert_allclose
from scipy.linalg import orth

import boundarylab as bl
from boundarylab.core.models import logistic
from boundarylab.core.models.svm import svc
from boundarylab.core.solvers.svm import dual_active_set, primal_active_set
from support.problems import raw_problems, seeded
from support.separability import awkward_problems, has_hard_margin

# Many of these fits fail on purpose. test_failed_fits.py holds them to their warnings.
pytestmark = pytest.mark.filterwarnings("error", "ignore::boundarylab.ConvergenceWarning")
thorough = settings(seeded, max_examples=150)


def polynomials(X, degree):
    """An orthonormal basis of the polynomials of two features, which loses no digits."""
    x, y = (2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1).T
    low_enough = np.add.outer(range(degree + 1), range(degree + 1)).ravel() <= degree
    return orth(legvander2d(x, y, [degree, degree])[:, low_enough])


def assert_kkt(model, X, y):
    margins, alpha = (2 * y - 1) * model.decision_function(X), model.machines_[0, 1].alpha
    costs = model.C * np.array([(model.class_weight or {}).get(label, 1) for label in y])
    assert (margins[alpha < costs] >= 1 - 1e-3).all()
    assert (margins[alpha > 0] <= 1 + 1e-3).all()


@settings(seeded, max_examples=300)
@given(
    raw_problems(),
    st.integers(2, 10),
    st.sampled_from([1e-3, 1, "scale"]),
    st.sampled_from([1, 100, np.inf]),
    st.sampled_from([None, None, {1: 5}, {0: 0.01, 1: 30}]),
)
def test_a_polynomial_on_raw_units_is_right_or_says_so(problem, degree, gamma, C, weights):
    X, y = problem
    model = bl.SVC(C, kernel="poly", degree=degree, gamma=gamma, coef0=1, class_weight=weights)
    try:
        model.fit(X, y)
    except bl.NotSeparableError as error:
        refusal = error
    else:
        assert model.converged_ or degree > 6
        if model.converged_:
            assert_kkt(model, X, y)
        return
    assert refusal.overlap != has_hard_margin(polynomials(X, degree), y)


@pytest.mark.parametrize("degree", [7, 10])
def test_six_salaries_have_a_hard_margin(degree):
    X = [(56, 60000), (32, 54700), (33, 55300), (15, 61400), (37, 30500), (37, 60100)]
    y = np.arange(6) % 2
    model = bl.SVC(np.inf, kernel="poly", degree=degree, gamma=0.001, coef0=1).fit(X, y)
    assert (model.converged_, model.score(X, y)) == (True, 1)
    assert_kkt(model, X, y)


def exact_fit(X, y, alpha, degree):
    """α and the margins in long decimals, given only which α are 0, which are 1 and which free."""
    whole = X.astype(int).astype(object)
    K, y = (whole @ whole.T + 1) ** degree, y.astype(object)
    free, beta = (alpha > 0) & (alpha < 1), np.where(alpha == 1, y, 0)
    ones = np.ones(free.sum(), dtype=object)
    on_margin = np.column_stack([K[free][:, free], ones, (y - K @ beta)[free]])
    system = np.vstack([on_margin, [*ones, 0, -beta.sum()]]) * Decimal(1)
    for i in range(len(system)):  # Gauss-Jordan elimination
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    beta[free], b = system[:-1, -1], system[-1, -1]
    return (beta * y).astype(float), (y * (K @ beta + b)).astype(float)


def test_raw_penguins_are_fitted_for_as_long_as_the_digits_last():
    with pytest.warns(bl.TableWarning):
        X, names = bl.load_table("penguins").xy(["flipper_length_mm", "body_mass_g"], "species")
    X, y = X[names != "Gentoo"], (names[names != "Gentoo"] == "Chinstrap").astype(int)
    model = bl.SVC(kernel="poly", degree=7, gamma=1, coef0=1).fit(X, y)
    assert model.converged_
    with localcontext(prec=200):
        alpha, margins = exact_fit(X, 2 * y - 1, model.machines_[0, 1].alpha, degree=7)
    assert ((alpha >= 0) & (alpha <= 1)).all()
    assert margins[alpha < 1].min() >= 1 >= margins[alpha > 0].max()
    assert_allclose((2 * y - 1) * model.decision_function(X), margins, rtol=1e-4, atol=1e-3)
    assert not model.set_params(degree=10).fit(X, y).converged_


@pytest.mark.parametrize(("degree", "converges"), [(7, True), (10, False)])
def test_three_kinds_of_raw_penguin_get_a_fit_and_the_truth_about_it(degree, converges):
    with pytest.warns(bl.TableWarning):
        X, y = bl.load_table("penguins").xy(["flipper_length_mm", "body_mass_g"], "species")
    model = bl.SVC(kernel="poly", degree=degree, gamma=1, coef0=1).fit(X, y)
    assert model.score(X, y) > 0.8
    assert model.converged_ == converges


def test_a_curve_that_rounding_erased_is_not_passed_off_as_a_line():
    X, y = 1e9 + np.arange(6.0)[:, None], [0, 0, 1, 1, 0, 0]
    assert not bl.SVC(kernel="poly", degree=2, gamma=1, coef0=1).fit(X, y).converged_


@pytest.mark.parametrize("model", [bl.SVC(kernel="linear"), bl.LogisticRegression()])
def test_weights_that_predict_cannot_use_have_not_converged(model):
    data = bl.make_dataset("overlap", 60)
    assert model.fit(data.X + 1e9, data.y).converged_
    assert not model.fit(data.X + 1e15, data.y).converged_


@pytest.mark.parametrize(
    ("kernel", "module", "tolerance"),
    [("linear", primal_active_set, "TOLERANCE"), ("rbf", dual_active_set, "LOOSEST_TOLERANCE")],
)
def test_a_solver_that_stops_too_soon_is_caught(kernel, module, tolerance, monkeypatch):
    data = bl.make_dataset("overlap", 60)
    monkeypatch.setattr(module, "TOLERANCE", 0.5)
    monkeypatch.setattr(module, tolerance, 0.9)
    assert not bl.SVC(kernel=kernel).fit(data.X, data.y).converged_


def test_an_svm_solvers_scores_are_not_taken_on_trust(monkeypatch):
    def wrong_b(*problem, solve=svc.solve_svm):
        solution = yield from solve(*problem)
        return solution._replace(b=solution.b + 0.1)

    monkeypatch.setattr(svc, "solve_svm", wrong_b)
    data = bl.make_dataset("overlap", 60)
    assert not bl.SVC().fit(data.X, data.y).converged_


@pytest.mark.parametrize("classes", [2, 3])
def test_the_logistic_solver_is_not_taken_on_trust(classes, monkeypatch):
    def too_long(*problem, solve=logistic.solve_logistic):
        solution = yield from solve(*problem)
        return solution._replace(theta=1.01 * solution.theta)

    monkeypatch.setattr(logistic, "solve_logistic", too_long)
    data = bl.make_dataset("clusters", 60, classes=classes, noise=3)
    assert not bl.LogisticRegression().fit(data.X, data.y).converged_


@thorough
@given(
    awkward_problems(),
    st.sampled_from([bl.LogisticRegression(), bl.SVC(kernel="linear"), bl.SVC(kernel="poly")]),
    st.sampled_from([1e-30, 1, 1e30, np.inf]),
    st.lists(st.sampled_from([1e-200, 1e-90, 1, 1e20, 1e90]), min_size=4, max_size=4),
)
def test_no_numpy_error_escapes(problem, model, C, units):
    X, y = problem[0] * units[: problem[0].shape[1]], problem[1]
    try:
        scores = bl.clone(model).set_params(C=C).fit(X, y).decision_function(X)
    except ValueError as error:
        advice = str(error)
    else:
        assert np.isfinite(scores).all()
        return
    assert "Standardise the features" in advice or "Use a finite C" in advice


def test_a_singular_system_becomes_advice_and_leaves_the_model_as_it_was(monkeypatch):
    data = bl.make_dataset("overlap", 60)
    model = bl.SVC(kernel="linear").fit(data.X, data.y)
    before = model.decision_function(data.X)
    monkeypatch.setattr(np.linalg, "inv", lambda system: np.linalg.solve(0 * system, system))
    with pytest.raises(ValueError, match=r"too unlike in size.* Standardise"):
        model.fit(2 * data.X, data.y)
    assert_allclose(model.decision_function(data.X), before)


def test_a_paused_fit_leaves_numpys_error_settings_alone():
    data, before = bl.make_dataset("overlap", 60), np.geterr()
    assert all(np.geterr() == before for _ in bl.SVC().fit_steps(data.X, data.y))


SPIRALS = bl.make_dataset("spirals", 200)


@pytest.mark.parametrize(
    ("X", "y", "parameters", "overlap"),
    [
        (SPIRALS.X, SPIRALS.y, {"gamma": 0.01}, False),
        (SPIRALS.X, SPIRALS.y, {"kernel": "linear"}, True),
        (SPIRALS.X + 1000, SPIRALS.y, {"kernel": "poly", "degree": 2, "coef0": 1}, True),
        ([[0], [1], [1]], [0, 0, 1], {}, True),  # one place with two labels
        ([[0], [1], [1e14]], [0, 1, 1], {"kernel": "linear"}, False),
    ],
)
def test_overlap_is_told_from_too_close(X, y, parameters, overlap):
    with pytest.raises(bl.NotSeparableError) as caught:
        bl.SVC(np.inf, **parameters).fit(X, y)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.overlap is overlap
    assert ("overlap" in str(error), "too close to tell" in str(error)) == (overlap, not overlap)
