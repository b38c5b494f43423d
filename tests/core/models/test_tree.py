import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import tree

import boundarylab as bl
from boundarylab.core.models.tree import LEAF
from boundarylab.core.numerics.grid import grid_points
from support.problems import problems, seeded

pytestmark = pytest.mark.filterwarnings("error")


def impurity(y, goes_left):
    sides = (y[goes_left], y[~goes_left])
    return sum(
        len(side) - (np.bincount(side) ** 2).sum() / len(side) for side in sides if len(side)
    )


@seeded
@given(problems(rows=(12, 50)), st.booleans())
def test_every_split_is_as_good_as_scikit_learns(problem, with_repeats):
    """Whole trees can differ, because scikit-learn breaks ties at random."""
    X, y, _ = problem
    X = np.round(X * (1 if with_repeats else 1024))  # exact in scikit-learn's float32
    grown = bl.DecisionTreeClassifier().fit(X, y).tree_
    pending = [(0, X, y)]
    while pending:
        node, rows, labels = pending.pop()
        assert_array_equal(grown.counts[node], np.bincount(labels, minlength=y.max() + 1))
        if grown.left[node] == LEAF:
            assert len(set(labels)) == 1 or (rows == rows[0]).all()
            continue
        left = rows[:, grown.feature[node]] <= grown.threshold[node]
        stump = tree.DecisionTreeClassifier(max_depth=1, random_state=0).fit(rows, labels)
        assert impurity(labels, left) == pytest.approx(impurity(labels, stump.apply(rows) == 1))
        pending += [(grown.left[node] + i, rows[s], labels[s]) for i, s in enumerate((left, ~left))]


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_tree_without_ties_is_scikit_learns(depth):
    data, queries = bl.make_dataset("overlap", 1000), bl.make_dataset("ring").X
    ours = bl.DecisionTreeClassifier(depth).fit(data.X, data.y)
    theirs = tree.DecisionTreeClassifier(max_depth=depth, random_state=0).fit(data.X, data.y)
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))
    assert (ours.get_depth(), ours.get_n_leaves()) == (depth, theirs.get_n_leaves())


@seeded
@given(problems())
def test_row_order_and_class_names_do_not_matter(problem):
    X, y, queries = problem
    model = bl.DecisionTreeClassifier(4)
    expected = model.fit(X.round(1), y).predict_proba(queries)
    assert_array_equal(
        model.fit(X.round(1)[::-1], -y[::-1]).predict_proba(queries)[:, ::-1], expected
    )


@seeded
@given(problems(features=(2, 2)))
def test_the_grid_is_exactly_predict_proba(problem):
    X, y, queries = problem
    model = bl.DecisionTreeClassifier().fit(X.round(), y)
    xs, ys = np.round(2 * queries[:30, 0]) / 2, np.arange(8, -8, -0.5)  # unsorted, on thresholds
    expected = model.predict_proba(grid_points(xs, ys)).reshape(len(ys), len(xs), -1)
    assert_array_equal(model.predict_proba_grid(xs, ys), expected)


def test_a_split_that_gains_nothing_is_still_made():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert bl.DecisionTreeClassifier().fit(X, y).score(X, y) == 1


def test_adjacent_floats_are_told_apart():
    low = np.nextafter(1e9, 2e9)
    X = [[low], [np.nextafter(low, 2e9)]]
    assert bl.DecisionTreeClassifier().fit(X, [0, 1]).score(X, [0, 1]) == 1


def test_one_place_with_two_labels_is_a_leaf_of_both():
    model = bl.DecisionTreeClassifier().fit([[-2], [0], [0], [2]], list("--++"))
    assert_array_equal(model.predict_proba([[-2], [0], [2]]), [[0, 1], [0.5, 0.5], [1, 0]])


def test_a_tree_may_be_deeper_than_pythons_stack():
    X, y = np.arange(1100.0)[:, None], np.arange(1100) % 2
    model = bl.DecisionTreeClassifier().fit(X, y)
    assert (model.get_depth(), model.score(X, y)) == (1099, 1)


@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": "balanced"},
        {"class_weight": {0: 0.3, 2: 7}},
        {"criterion": "entropy", "class_weight": {1: 3}},
        {"min_samples_leaf": 120},
        {"min_samples_split": 400},
    ],
)
def test_weights_and_limits_are_scikit_learns(options):
    data = bl.make_dataset("clusters", 1000, noise=4)
    X = np.round(data.X * 1024)
    ours = bl.DecisionTreeClassifier(3, **options).fit(X, data.y)
    theirs = tree.DecisionTreeClassifier(max_depth=3, random_state=0, **options).fit(X, data.y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-12)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_)


def test_a_seed_draws_lots_between_equal_features():
    X, y = [[0, 0], [1, 1]], [0, 1]

    def roots(seeds):
        return [bl.DecisionTreeClassifier(random_state=s).fit(X, y).tree_.feature[0] for s in seeds]

    assert roots([None] * 9) == [0] * 9
    assert roots(range(9)) == roots(range(9))
    assert set(roots(range(9))) == {0, 1}
