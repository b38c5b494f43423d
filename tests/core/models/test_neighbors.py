import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neighbors

import boundarylab as bl
from boundarylab.core.models import neighbors as search
from boundarylab.core.numerics.grid import grid_points
from support.problems import problems, seeded

pytestmark = pytest.mark.filterwarnings("error")
weightings = st.sampled_from(["uniform", "distance"])


def by_brute_force(X, y, queries, k):
    nearest = ((queries[:, None] - X) ** 2).sum(axis=2).argsort(axis=1, kind="stable")[:, :k]
    return np.eye(y.max() + 1)[y[nearest]].sum(axis=1) / k


@seeded
@given(problems(features=(1, 8), rows=(12, 400)), st.integers(1, 12), weightings)
def test_agrees_with_scikit_learn(problem, k, weights):
    X, y, queries = problem
    queries = np.concatenate((queries, X[:7]))
    ours = bl.KNeighborsClassifier(k, weights=weights).fit(X, y)
    theirs = neighbors.KNeighborsClassifier(k, weights=weights, algorithm="kd_tree").fit(X, y)
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), atol=1e-12)
    assert_array_equal(ours.predict(queries), theirs.predict(queries))


@seeded
@given(problems(), weightings)
def test_row_order_and_class_names_do_not_matter(problem, weights):
    X, y, queries = problem
    model = bl.KNeighborsClassifier(weights=weights)
    expected = model.fit(X, y).predict_proba(queries)
    assert_allclose(model.fit(X[::-1], -y[::-1]).predict_proba(queries)[:, ::-1], expected)


@seeded
@given(
    problems(features=(2, 2)),
    st.integers(1, 12),
    st.sampled_from([1, 0.1, 1e-9, 1e9]),
    st.sampled_from([0, 1e9]),
)
def test_pruning_is_exact_even_among_ties(problem, k, scale, offset):
    X, y, _ = problem
    X = (X.round() + offset) * scale
    xs, ys = ((np.arange(-n, n) / 2 + offset) * scale for n in (13, 9))
    queries = grid_points(xs, ys)
    model = bl.KNeighborsClassifier(k).fit(X, y)
    expected = by_brute_force(X, y, queries, k)
    assert_array_equal(model.predict_proba(queries), expected)
    assert_array_equal(model.predict_proba_grid(xs, ys).reshape(expected.shape), expected)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (7, 1), (33, 18), (90, 60)])
def test_the_grid_is_exactly_predict_proba(weights, columns, rows):
    data = bl.make_dataset("clusters", 900, classes=12, noise=2)
    model = bl.KNeighborsClassifier(15, weights=weights).fit(data.X, data.y)
    xs, ys = np.linspace(-4, 4, columns), np.linspace(3, -3, rows)
    expected = model.predict_proba(grid_points(xs, ys)).reshape(rows, columns, 12)
    assert_array_equal(model.predict_proba_grid(xs, ys), expected)


def test_most_distances_are_never_measured(monkeypatch):
    sizes, measure = [], search._squared_distances

    def counted(*arguments):
        squared = measure(*arguments)
        sizes.append(squared.size)
        return squared

    monkeypatch.setattr(search, "_squared_distances", counted)
    data = bl.make_dataset("overlap", 10_000)
    bl.KNeighborsClassifier().fit(data.X, data.y).predict(data.X)
    assert 0 < sum(sizes) < 10_000**2 / 15
    assert max(sizes) <= search.BATCH_SIZE


def test_each_point_may_be_its_own_class():
    X, y = np.arange(11.0)[:, None], list("abcdefghijk")
    assert_array_equal(bl.KNeighborsClassifier(1).fit(X, y).predict_proba(X + 0.2), np.eye(11))


def test_ties_go_to_the_earlier_row_and_then_the_first_class():
    X, y = [[1], [-1]], ["b", "a"]
    assert bl.KNeighborsClassifier(1).fit(X, y).predict([[0]]) == "b"
    assert bl.KNeighborsClassifier(2).fit(X, y).predict([[0]]) == "a"
