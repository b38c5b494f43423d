"""What must hold of an SVM's solution, with no other SVM to compare with."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import boundarylab as bl
from boundarylab.core.numerics.kernels import Polynomial
from boundarylab.core.solvers.svm import cache, dual_active_set, primal_active_set
from boundarylab.core.solvers.svm.hard_margin import nearest_points
from boundarylab.core.steps import finish
from support.optimality import assert_optimal
from support.problems import seeded
from support.separability import awkward_problems, has_hard_margin, is_in_hull

thorough = settings(seeded, max_examples=150)
kernels = st.sampled_from(["linear", "poly", "rbf"])
costs = st.sampled_from([1e-3, 0.1, 1, 100, 1e4])
class_weights = st.sampled_from(["balanced", {0: 3}, {0: 0.1, 1: 0.7}, {0: 0.01, 1: 30}])
edits = st.lists(st.sampled_from(["move", "add", "remove", "relabel", "C", "gamma"]), min_size=1)


@thorough
@given(awkward_problems(), kernels, costs)
def test_a_fit_is_optimal(problem, kernel, C):
    X, y = problem
    assert_optimal(bl.SVC(C, kernel=kernel, coef0=1).fit(X, y), X)


@thorough
@given(awkward_problems(), kernels, costs, class_weights, costs)
def test_a_weighted_fit_is_optimal_from_cold_and_from_warm(problem, kernel, C, weights, next_C):
    X, y = problem
    model = bl.SVC(C, kernel=kernel, coef0=1, class_weight=weights, warm_start=True)
    assert_optimal(model.fit(X, y), X)
    assert_optimal(model.set_params(C=next_C).fit(X, y), X)
    X, y = np.vstack([X, X[:1] + 0.5]), np.append(y, 1)
    assert_optimal(model.fit(X, y), X)


@thorough
@given(awkward_problems(), st.sampled_from([1, 1e-9, 1e9]))
def test_a_hard_margin_has_a_certificate_either_way(problem, scale):
    X, y = problem
    model = bl.SVC(np.inf, kernel="linear")
    if has_hard_margin(X, y):
        assert_optimal(model.fit(X * scale, y), X * scale)
        gap, _ = finish(nearest_points(X, 2 * y - 1))
        assert model.machines_[0, 1].margin_width == pytest.approx(np.linalg.norm(gap) * scale)
    else:
        with pytest.raises(bl.NotSeparableError) as caught:
            model.fit(X * scale, y)
        assert caught.value.overlap
        assert all(is_in_hull(caught.value.point / scale, X[y == label]) for label in (0, 1))


@pytest.mark.parametrize("gap", [1e-4, 1e-9])
def test_a_narrow_hard_margin_has_its_true_width(gap):
    turn = np.array([[0.6, 0.8], [-0.8, 0.6]])
    X = np.array([[0, -1], [0, 1], [-1, 0], [gap, 0.3], [1, 1], [1, -2]]) @ turn
    machine = bl.SVC(np.inf, kernel="linear").fit(X, [0, 0, 0, 1, 1, 1]).machines_[0, 1]
    assert machine.margin_width == pytest.approx(gap, rel=1e-5)
    assert machine.slack_term == 0


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_a_kernel_gives_a_ring_a_hard_margin(kernel):
    data = bl.make_dataset("ring", 80, noise=0.3)
    assert_optimal(bl.SVC(np.inf, kernel=kernel, degree=2).fit(data.X, data.y), data.X)


@seeded
@given(awkward_problems(), st.sampled_from([0, 0.5]), st.integers(1, 4))
def test_polynomial_features_give_the_kernel(problem, coef0, degree):
    X, kernel = problem[0], Polynomial(0.3, degree, coef0)
    features = kernel.features(X)
    assert features.shape[1] == kernel.count_features(X.shape[1])
    assert_allclose(features @ features.T + coef0**degree, kernel(X, X), atol=1e-9)


def edit(kind, X, y, model, rng):
    X, y, row = X.copy(), y.copy(), rng.integers(2, len(y) + 1)
    if kind == "add" or row == len(y):
        return np.insert(X, row, X[0] * rng.normal(), axis=0), np.insert(y, row, rng.integers(2))
    if kind == "remove":
        return np.delete(X, row, axis=0), np.delete(y, row)
    if kind == "move":
        X[row] += rng.normal(size=X.shape[1]) / 3
    elif kind == "relabel":
        y[row] = 1 - y[row]
    else:
        model.set_params(**{kind: rng.choice([0.03, 0.3, 3])})
    return X, y


@thorough
@given(awkward_problems(), kernels, costs, edits)
def test_a_warm_start_reaches_the_cold_answer(problem, kernel, C, edits):
    (X, y), rng = problem, np.random.default_rng(0)
    warm = bl.SVC(C, kernel=kernel, gamma=0.3, degree=2, coef0=1, warm_start=True).fit(X, y)
    for kind in edits[:5]:
        X, y = edit(kind, X, y, warm, rng)
        ours, cold = (model.fit(X, y).machines_[0, 1] for model in (warm, bl.clone(warm)))
        assert_optimal(warm, X)
        assert ours.objective == pytest.approx(cold.objective, rel=1e-7)
        assert_allclose(ours.scores(X), cold.scores(X), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("kind", ["move", "add", "remove", "C"])
def test_a_warm_start_saves_steps(kernel, kind):
    data, rng = bl.make_dataset("overlap", 300), np.random.default_rng(0)
    warm = bl.SVC(kernel=kernel, gamma=1, warm_start=True).fit(data.X, data.y)
    X, y, steps = data.X, data.y, np.zeros(2)
    for _ in range(10):
        if kind == "C":
            warm.C *= 1.2
        else:
            X, y = edit(kind, X, y, warm, rng)
        steps += [model.fit(X, y).n_iter_[0] for model in (warm, bl.clone(warm))]
    assert steps[0] < steps[1] / 3


@pytest.mark.parametrize("costs", [(1, np.inf), (1, 1e12), (1e-20, 1), (1e4, np.inf, 1)])
def test_a_warm_start_across_a_leap_of_c_keeps_every_digit(costs):
    data = bl.make_dataset("moons", 100)
    warm = bl.SVC(gamma=1, warm_start=True)
    for C in costs:
        ours, cold = (m.set_params(C=C).fit(data.X, data.y) for m in (warm, bl.clone(warm)))
        assert_allclose(ours.pair_scores(data.X), cold.pair_scores(data.X), rtol=0, atol=1e-11)


def test_a_wide_margin_inherits_no_rounding_from_a_narrow_one():
    X, y = np.array([[-1], [0], [1e-4], [1]]), [0, 0, 1, 1]
    warm = bl.SVC(np.inf, gamma=1, warm_start=True).fit(X, y)
    for gap in 1e-3, 1e-2, 1e-1, 0.5:
        X[2] = gap
        warm.fit(X, y)
    assert_allclose(warm.pair_scores(X), bl.clone(warm).fit(X, y).pair_scores(X), 0, 1e-11)


def outcome(model, X, y):
    try:
        return model.fit(X, y).machines_[0, 1]
    except bl.NotSeparableError as error:
        return "overlap" if error.overlap else "too close"


@thorough
@given(awkward_problems(), kernels, costs, edits, st.none() | class_weights)
def test_a_warm_start_into_a_hard_margin_reaches_the_cold_answer(
    problem, kernel, C, edits, weights
):
    (X, y), rng = problem, np.random.default_rng(0)
    warm = bl.SVC(C, kernel=kernel, gamma=0.3, degree=2, coef0=1, warm_start=True)
    warm.set_params(class_weight=weights).fit(X, y)
    for kind in edits[:3]:
        ours, cold = (outcome(m.set_params(C=np.inf), X, y) for m in (warm, bl.clone(warm)))
        if isinstance(cold, str):
            assert ours == cold
        else:
            tolerance = 1e-8 + 1e-14 * cold.alpha.sum()  # A narrow margin has huge terms.
            assert warm.converged_
            assert_allclose(ours.scores(X), cold.scores(X), rtol=100 * tolerance, atol=tolerance)
        X, y = edit(kind, X, y, warm, rng)


def test_a_warm_start_survives_a_change_of_everything():
    model = bl.SVC(warm_start=True)
    rng = np.random.default_rng(0)
    for kernel, C, d, classes in [
        ("rbf", 1, 2, 2),
        ("rbf", np.inf, 3, 3),
        ("linear", 1, 3, 2),
        ("poly", 1, 3, 4),
        ("rbf", 1e3, 1, 2),
    ]:
        X = rng.normal(size=(24, d))
        assert_optimal(model.set_params(kernel=kernel, C=C).fit(X, np.arange(24) % classes), X)


def test_a_huge_c_still_picks_the_shortest_of_the_ws_with_least_slack():
    # Every w from 2/3 to 2, in units of 1e9, leaves a total slack of 2.
    X = 1e9 * np.array([[-1.5], [0], [0], [1.5], [-4], [4]])
    model = bl.SVC(1000, kernel="linear").fit(X, [0, 0, 1, 1, 0, 1])
    assert model.coef_[0, 0] == pytest.approx(2 / 3e9, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("n", "d", "parameters", "tolerance"),
    [
        (100_000, 2, {"kernel": "linear"}, 1e-6),
        (10_000, 2, {"kernel": "poly", "coef0": 1}, 1e-6),
        (5_000, 2, {"C": 10}, 1e-6),
        (1_000, 10, {"C": 10}, 1e-4),  # more free vectors than one active-set step takes
        (120, 400, {"kernel": "linear"}, 1e-6),  # too many features for the primal solver
        (300, 12, {"kernel": "poly"}, 1e-6),
    ],
)
def test_large_problems_are_solved_in_steps_and_in_little_memory(n, d, parameters, tolerance):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n)
    X = rng.normal(size=(n, d)) + y[:, None] * (3 if n > 2000 else 1) / d**0.5
    model = bl.SVC(**parameters)
    tracemalloc.start()
    progress = list(model.fit_steps(X, y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 120e6
    assert len(progress) > 10
    assert progress == sorted(progress)
    assert_optimal(model, X, tolerance)


def test_a_kernel_matrix_that_outgrows_its_store_gives_the_same_optimum(monkeypatch):
    data = bl.make_dataset("overlap", 2000, noise=2)
    monkeypatch.setattr(cache, "CACHE_VALUES", 0)
    model = bl.SVC().fit(data.X, data.y)
    assert len(model.support_) > cache.FEWEST_ROWS
    assert_optimal(model, data.X)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_solver_out_of_steps_says_so_and_its_gap_is_still_a_bound(kernel, monkeypatch):
    data = bl.make_dataset("overlap", 100)
    best = bl.SVC(kernel=kernel).fit(data.X, data.y).machines_[0, 1].objective
    monkeypatch.setattr(primal_active_set, "STEPS_PER_FEATURE", 1)
    monkeypatch.setattr(dual_active_set, "BASE_STEPS", 5)
    monkeypatch.setattr(dual_active_set, "STEPS_PER_ROW", 0)
    if kernel == "rbf":  # Five steps leave support vectors across the boundary, which is no answer.
        with pytest.raises(ValueError, match="Standardise"):
            bl.SVC(kernel=kernel).fit(data.X, data.y)
    with pytest.warns(bl.ConvergenceWarning):
        model = bl.SVC(kernel=kernel, max_iter=5 if kernel == "rbf" else -1).fit(data.X, data.y)
    machine = model.machines_[0, 1]
    assert not model.converged_
    assert machine.objective - machine.duality_gap <= best < machine.objective
    assert np.isfinite(model.decision_function(data.X)).all()


def assert_same_alpha(model, other):
    assert model.support_.tolist() == other.support_.tolist()
    for ours, theirs in zip(model.machines_.values(), other.machines_.values(), strict=True):
        assert_allclose(ours.alpha, theirs.alpha, atol=1e-8 + 1e-6 * theirs.alpha.max())
        assert ((ours.alpha == ours.C) == (theirs.alpha == theirs.C)).all()


@thorough
@given(awkward_problems(), kernels, costs, edits)
def test_a_warm_start_finds_the_cold_alpha_or_says_that_it_may_not(problem, kernel, C, edits):
    (X, y), rng = problem, np.random.default_rng(0)
    warm = bl.SVC(C, kernel=kernel, gamma=0.3, degree=2, coef0=1, warm_start=True).fit(X, y)
    for kind in edits[:5]:
        X, y = edit(kind, X, y, warm, rng)
        cold = bl.clone(warm).fit(X, y)
        assert not cold.depends_on_start_
        if not warm.fit(X, y).depends_on_start_:
            assert_same_alpha(warm, cold)


@pytest.mark.parametrize("columns", [[0, 1], [2, 3]])
def test_dragging_c_over_iris_ends_with_the_cold_support_vectors(columns):
    iris = bl.load_table("iris")
    X, y = iris.xy([iris.columns[column] for column in columns], "species")
    warm = bl.SVC(gamma=1, warm_start=True)
    for C in np.geomspace(1, 320, 12):
        warm.set_params(C=C).fit(X, y)
        assert_same_alpha(warm, bl.clone(warm).fit(X, y))
    assert not warm.depends_on_start_


@pytest.mark.parametrize("kernel", ["linear", lambda A, B: A @ B.T])
@pytest.mark.parametrize(("C", "filled"), [(0.2, [0.2, 0.2, 0.1]), (np.inf, [0.5, 0, 0])])
def test_equal_rows_are_filled_in_order(kernel, C, filled):
    model = bl.SVC(C, kernel=kernel).fit([[-1], [1]] * 3, [0, 1] * 3)
    assert_allclose(model.machines_[0, 1].alpha, np.repeat(filled, 2))


@pytest.mark.parametrize(
    ("X", "y", "depends"),
    [
        ([[0, 0], [0, 2], [2, 1], [3, 1]], "AABB", False),
        ([[0, 0], [0, 2], [2, 1], [2, 1]], "AABB", False),  # equal rows have their rule
        ([[0, 0], [0, 2], [2, 0], [2, 2]], "AABB", True),  # four on the margin, in a plane
        ([[0, 0], [1, 0], [2, 0], [3, 0], [4, 0]], "AABAA", True),  # flat
    ],
)
def test_what_depends_on_the_start(X, y, depends):
    model = bl.SVC(10, kernel="linear", warm_start=True).fit(X, list(y))
    assert model.fit(X, list(y)).depends_on_start_ == depends
