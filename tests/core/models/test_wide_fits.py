"""The short cuts for many features change the time taken, and never the answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neighbors, svm

import boundarylab as bl
from boundarylab.core.numerics import distances
from boundarylab.core.numerics.distances import Distances
from boundarylab.core.solvers.svm import leaps
from support.optimality import assert_optimal
from support.problems import seeded, wide_problems

pytestmark = pytest.mark.filterwarnings("error")
thorough = settings(seeded, max_examples=100)
kernels = st.sampled_from(["linear", "rbf"])
costs = st.sampled_from([1e-3, 1, 100])


def digits(*labels):
    X, y = bl.load_digits(return_X_y=True)
    wanted = np.isin(y, labels)
    return bl.StandardScaler().fit_transform(X)[wanted], y[wanted]


def noisy(n, d):
    rng = np.random.default_rng(0)
    y = np.arange(n) % 2
    return rng.normal(size=(n, d)) + 2 * y[:, None] / d**0.5, y


@pytest.mark.parametrize("shape", [(20,), (3, 20), (2, 3, 20), (0, 20)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_product_is_the_same_without_blas(shape, order, monkeypatch):
    rng = np.random.default_rng(0)
    A, B = rng.normal(size=shape), rng.normal(size=(20, 30)).copy(order)
    monkeypatch.setattr(distances, "HAS_BLAS", False)
    assert_allclose(distances.product(A, B), A @ B, rtol=0, atol=1e-13)


@thorough
@given(wide_problems(), st.sampled_from([0, 1e9]), st.sampled_from([0, 1e3, 1e9]))
def test_distances_keep_their_digits_far_from_zero_and_from_the_centre(problem, offset, apart):
    X, y = problem
    X = X + offset + apart * y[:, None]
    expected = ((X[:, None] - X) ** 2).sum(axis=2)
    distances = Distances(X)
    assert distances.relative_error < 1e-12
    assert_allclose(distances.squared(X), expected, rtol=distances.relative_error, atol=0)


@thorough
@given(
    wide_problems(),
    st.integers(1, 12),
    st.sampled_from(["uniform", "distance"]),
    st.sampled_from([1, 0.1, 1e-160, 1e80]),
    st.sampled_from([0, 1e9]),
)
def test_a_scan_finds_the_neighbours_that_tiles_do_even_among_ties(
    problem, k, weights, scale, offset
):
    X, y = problem
    X, queries = (X + offset) * scale, (np.vstack([X[:9], X[:9].round() + 0.5]) + offset) * scale
    model = bl.KNeighborsClassifier(k, weights=weights)
    scanned = model.fit(X, y).predict_proba(queries)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("boundarylab.core.models.neighbors._tiles_help", lambda *shape: True)
        assert_array_equal(scanned, model.fit(X, y).predict_proba(queries))


def test_digits_are_classified_as_scikit_learn_does():
    X, y = digits(1, 3, 8)
    for ours, theirs in [
        (bl.SVC(kernel="linear"), svm.SVC(kernel="linear", tol=1e-8, break_ties=True)),
        (bl.SVC(), svm.SVC(tol=1e-8, break_ties=True)),
    ]:
        scores = [model.fit(X, y).decision_function(X) for model in (ours, theirs)]
        assert_allclose(*scores, atol=1e-4)
        assert_array_equal(ours.support_, theirs.support_)
    ours, theirs = bl.KNeighborsClassifier(), neighbors.KNeighborsClassifier()
    assert_array_equal(*(model.fit(X, y).predict_proba(X) for model in (ours, theirs)))


@thorough
@given(wide_problems(), kernels, costs, costs, st.sampled_from([None, {0: 0.1, 1: 5}]))
def test_a_wide_svm_is_optimal_and_the_same_from_warm(problem, kernel, C, next_C, weights):
    X, y = problem
    warm = bl.SVC(C, kernel=kernel, class_weight=weights, warm_start=True)
    assert_optimal(warm.fit(X, y), X)
    X[0] += 0.5
    assert_optimal(warm.set_params(C=next_C).fit(X, y), X)
    cold = bl.clone(warm).fit(X, y)
    assert_allclose(warm.decision_function(X), cold.decision_function(X), rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(("d", "most_steps"), [(30, 60), (150, 100), (151, 200)])
def test_a_linear_svm_does_not_take_steps_for_each_feature(d, most_steps):
    X, y = noisy(1000, d)
    model = bl.SVC(kernel="linear").fit(X, y)
    assert_optimal(model, X)
    assert model.n_iter_[0] < most_steps


@pytest.mark.parametrize("kernel", ["rbf", "poly"])  # The polynomial's values differ a millionfold.
def test_leaps_save_steps(kernel, monkeypatch):
    X, y = digits(2, 3)
    quick = bl.SVC(kernel=kernel).fit(X, y)
    monkeypatch.setattr(leaps, "MAX_ROWS", 0)
    slow = bl.clone(quick).fit(X, y)
    assert quick.n_iter_[0] < slow.n_iter_[0]
    assert_allclose(quick.decision_function(X), slow.decision_function(X), rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize(("damping", "fading"), [(1e-9, 0), (1e9, 1)])
def test_leaps_that_go_astray_cost_only_time(damping, fading, monkeypatch):
    data = bl.make_dataset("overlap", 200)
    monkeypatch.setattr(leaps, "DAMPING", damping)
    monkeypatch.setattr(leaps, "FADING", fading)
    assert_optimal(bl.SVC(100).fit(data.X, data.y), data.X)


@pytest.mark.parametrize(("kernel", "d"), [("linear", 30), ("linear", 160), ("rbf", 30)])
@pytest.mark.parametrize("steps", [1, 5])
def test_max_iter_stops_a_short_cut_and_the_gap_is_still_a_bound(kernel, d, steps):
    X, y = noisy(400, d)
    best = bl.SVC(kernel=kernel).fit(X, y).machines_[0, 1].objective
    with pytest.warns(UserWarning, match=f"stopped at max_iter={steps}"):
        machine = bl.SVC(kernel=kernel, max_iter=steps).fit(X, y).machines_[0, 1]
    assert machine.solution.n_steps == steps
    assert machine.objective - machine.duality_gap <= best < machine.objective
