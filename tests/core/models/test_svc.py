"""The SVC against scikit-learn, and on inputs whose answers are known."""

import pickle

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm

import boundarylab as bl
from boundarylab.core.numerics.grid import grid_points
from support.problems import problems, seeded


def laplace(A, B):
    return np.exp(-np.abs(A[:, None] - B).sum(axis=2))


KERNELS = [
    {"kernel": "linear"},
    {"kernel": "rbf"},
    {"kernel": "rbf", "gamma": "auto"},
    {"kernel": "poly", "degree": 2, "coef0": 1.5},
    {"kernel": "poly"},
    {"kernel": laplace},
]


def column(*values):
    return np.array(values, dtype=float)[:, None]


def linear(X, y, C=1.0):
    return bl.SVC(C, kernel="linear").fit(X, y)


@seeded
@given(problems(), st.sampled_from(KERNELS), st.sampled_from([0.03, 1, 10]))
def test_scores_are_scikit_learns(problem, kernel, C):
    X, y, _ = problem
    ours = bl.SVC(C, **kernel).fit(X, y)
    theirs = svm.SVC(C=C, tol=1e-10, decision_function_shape="ovo", **kernel).fit(X, y)
    sign = 1 if len(ours.classes_) == 2 else -1
    expected = sign * theirs.decision_function(X).reshape(len(X), -1)
    # LIBSVM keeps its kernel values in single precision.
    assert_allclose(ours.pair_scores(X), expected, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("classes", [2, 4])
def test_attributes_are_laid_out_as_scikit_learns(kernel, classes):
    data = bl.make_dataset("clusters", 80, classes=classes, noise=3)
    ours = bl.SVC(kernel=kernel).fit(data.X, data.y)
    theirs = svm.SVC(kernel=kernel, tol=1e-10, break_ties=True).fit(data.X, data.y)
    assert hasattr(ours, "coef_") == (kernel == "linear")
    for name in "support_", "n_support_", "support_vectors_", "dual_coef_", "intercept_", "coef_":
        assert_allclose(getattr(ours, name, 0), getattr(theirs, name, 0), atol=1e-3, err_msg=name)
    assert_allclose(ours.decision_function(data.X), theirs.decision_function(data.X), atol=1e-4)
    assert_array_equal(ours.predict(data.X), theirs.predict(data.X))


@seeded
@given(problems(), st.sampled_from(KERNELS))
def test_row_order_and_class_names_do_not_matter(problem, kernel):
    X, y, queries = problem
    order = np.random.default_rng(0).permutation(len(y))
    first = bl.SVC(**kernel).fit(X, y)
    second = bl.SVC(**kernel).fit(X[order], -y[order])
    last = len(first.classes_) - 1
    for (i, j), machine in first.machines_.items():
        mirrored = second.machines_[last - j, last - i]
        assert mirrored.objective == pytest.approx(machine.objective, rel=1e-8)
        assert_allclose(-mirrored.scores(queries), machine.scores(queries), rtol=1e-6, atol=1e-6)
    assume(np.abs(first.pair_scores(queries)).min() > 1e-6)
    assert_array_equal(-second.predict(queries), first.predict(queries))


@pytest.mark.parametrize("kernel", [*KERNELS, {"kernel": "poly", "coef0": -0.1}])
def test_the_grid_and_each_machine_agree_with_pair_scores(kernel):
    data = bl.make_dataset("clusters", 60, classes=3, noise=2)
    model = bl.SVC(**kernel).fit(data.X, data.y)
    xs, ys = np.linspace(-3, 3, 7), np.linspace(-2, 4, 5)
    points, grid = grid_points(xs, ys), model.pair_scores_grid(xs, ys)
    expected = model.pair_scores(points)
    assert_allclose(grid, expected.reshape(5, 7, 3), atol=1e-10)
    assert_allclose(model.machines_[1, 2].scores(points), expected[:, 2], atol=1e-10)
    assert_allclose(model.class_scores(grid).reshape(-1, 3), model.decision_function(points))


def test_large_raw_values_do_not_stall_it():
    model = linear(column(*range(10_000, 70_000, 10_000)), list("AABABB"), C=1000)
    assert model.converged_
    assert_allclose([model.coef_[0, 0], model.intercept_[0]], [1 / 15_000, -7 / 3], rtol=1e-13)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize(("kernel", "C"), [("linear", 3), ("linear", np.inf), ("rbf", 3)])
def test_units_offsets_and_a_constant_column_cost_no_precision(scale, offset, kernel, C):
    data = bl.make_dataset("blobs" if np.isinf(C) else "overlap", 40)
    expected = bl.SVC(C, kernel=kernel, gamma=1).fit(data.X, data.y).decision_function(data.X)
    X = np.column_stack([(data.X + offset) * scale, np.full(40, 0.1)])
    cost = C / scale**2 if kernel == "linear" else C
    model = bl.SVC(cost, kernel=kernel, gamma=1 / scale**2).fit(X, data.y)
    assert_allclose(model.decision_function(X), expected, atol=1e-5 if offset else 1e-9)


def test_tiny_values_still_place_the_border():
    model = linear(1e-9 * column(0, 1, 4, 5), list("AABB"))
    assert model.predict(1e-9 * column(2.49, 2.51)).tolist() == ["A", "B"]


@pytest.mark.parametrize("scale", [1, 100])
def test_the_default_gamma_follows_the_units(scale):
    model = bl.SVC().fit(scale * column(0, 1, 3, 4), list("AABB"))
    assert model.kernel_.gamma == pytest.approx(0.4 / scale**2)
    assert model.decision_function([[2.5 * scale]]) == pytest.approx(0.59318, abs=5e-6)


def test_it_gives_scores_and_no_probability_to_disagree_with_them():
    model = linear(column(0, 9), list("AB"))
    assert model.predict([[9]]) == "B"
    assert model.decision_function([[9]]) == pytest.approx(1)
    assert not hasattr(model, "predict_proba")


def test_tied_votes_go_to_the_summed_scores():
    model = linear([[0, 0], [4, 0], [6, 1], [4, 5], [2, 5], [0, 2]], list("AABBCC"), C=10_000)
    assert model.decision_function([[3.5, 2.5]]).round().tolist() == [[1, 1, 1]]
    assert model.predict([[3.5, 2.5]]) == "C"


def test_one_place_with_two_labels():
    X, y = column(-2, 0, 0, 2), [-1, -1, 1, 1]
    machine = linear(X, y).machines_[0, 1]
    assert_allclose([*machine.w, machine.b, machine.objective], [0.5, 0, 2.125], atol=1e-14)
    for kernel in "linear", "poly", "rbf":
        with pytest.raises(bl.NotSeparableError, match="parts -1 from 1"):
            bl.SVC(np.inf, kernel=kernel).fit(X, y)


def test_each_point_has_its_case():
    X = column(-3, -1, -1, -1, 0.5, 0.5, 1, 1, 1, 3)
    machine = linear(X, list("AAAAABBBBB"), C=2).machines_[0, 1]
    on = ["on the margin"] * 3
    assert machine.cases.tolist() == ["clear", *on, "misclassified", "inside", *on, "clear"]
    assert_allclose(machine.slack, [0, 0, 0, 0, 1.5, 0.5, 0, 0, 0, 0])
    assert_allclose([machine.margin_width, machine.margin_term, machine.slack_term], [2, 0.5, 4])


@pytest.mark.parametrize("kernel", ["linear", lambda A, B: A @ B.T])
@pytest.mark.parametrize(
    ("X", "y", "b"),
    [
        (column(-1, 0.1, 1), [0, 1, 0], -1),
        ([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1], 0),
        (column(7, 7, 7), [0, 1, 1], 1),
    ],
)
def test_w_of_zero_means_no_boundary(kernel, X, y, b):
    model = bl.SVC(kernel=kernel).fit(X, y)
    machine = model.machines_[0, 1]
    assert (machine.flat, machine.margin_width, model.converged_) == (True, np.inf, True)
    assert set(model.decision_function(np.multiply(X, 1e6))) == {b}


def test_the_error_names_the_pair_that_overlaps():
    with pytest.raises(bl.NotSeparableError, match="'elm' from 'oak'") as caught:
        linear(column(0, 4, 6, 5), ["ash", "elm", "elm", "oak"], C=np.inf)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.classes, error.pair, error.point.tolist()) == (("elm", "oak"), (1, 2), [5])


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"C": np.nan}, "C must be a number"),
        ({"C": 1e300}, "C must be from"),
        ({"kernel": "sigmoid"}, "kernel must be one of"),
        ({"gamma": 0}, "gamma must be greater than 0"),
        ({"gamma": "wide"}, "gamma must be one of"),
        ({"kernel": "poly", "degree": 2.5}, "degree must be a whole number"),
        ({"kernel": "poly", "degree": 20, "gamma": 1e30}, "Standardise"),
        ({"kernel": lambda A, B: 1.0}, r"shape \(2, 2\), not \(\)"),
        ({"kernel": lambda A, B: A @ B.T * np.nan}, "NaN"),
    ],
)
def test_a_bad_parameter_names_its_cause(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        bl.SVC(**parameters).fit(column(1, 2), [0, 1])


@pytest.mark.parametrize(
    ("kernel", "n", "classes", "limit"),
    [
        ("rbf", 20_001, 2, "20,000"),
        ("linear", 200_001, 2, "200,000"),
        ("linear", 50_000, 99, "2,5"),
    ],
)
def test_too_much_data_is_refused_before_any_work(kernel, n, classes, limit):
    with pytest.raises(ValueError, match=f"limited to {limit}"):
        next(bl.SVC(kernel=kernel).fit_steps(np.zeros((n, 1)), np.arange(n) % classes))
