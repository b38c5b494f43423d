from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_digits, load_iris

import boundarylab as bl
from boundarylab.core.datasets import RECIPES, TABLES

pytestmark = pytest.mark.filterwarnings("error")


def is_separable(data):
    signed = (2 * data.y - 1)[:, None] * np.column_stack((data.X, np.ones(len(data.X))))
    return linprog(np.zeros(3), -signed, -np.ones(len(signed)), bounds=(None, None)).success


@pytest.mark.parametrize("name", RECIPES)
def test_a_seed_fixes_the_points(name):
    first, again, other = (bl.make_dataset(name, 41, seed=seed) for seed in (3, 3, 4))
    assert_array_equal(first.X, again.X)
    assert (first.X != other.X).all()
    assert np.ptp(np.bincount(first.y, minlength=len(first.class_names))) <= 1
    assert_allclose(bl.make_dataset(name, 90, seed=3).X[1:41], first.X[1:])


def test_a_seed_means_the_same_in_every_release():
    assert_allclose(
        bl.make_dataset("moons", 2, seed=7).X,
        [[0.335324, 1.368522], [-0.820844, -0.1916]],
        atol=1e-6,
    )


@pytest.mark.parametrize("name", ["blobs", "outlier", "body"])
def test_the_separable_sets_always_are(name):
    sizes = [2, 7, 40, 200, 2000]
    assert all(is_separable(bl.make_dataset(name, n, seed=s)) for s in range(8) for n in sizes)
    assert not is_separable(bl.make_dataset(name, noise=3))


@pytest.mark.parametrize("seed", range(5))
def test_the_outlier_narrows_the_margin(seed):
    def width(name):
        data = bl.make_dataset(name, 60, seed=seed)
        return 2 / np.linalg.norm(bl.SVC(np.inf, kernel="linear").fit(data.X, data.y).coef_)

    assert width("outlier") < width("blobs") / 3


@pytest.mark.parametrize("classes", range(2, 13))
def test_clusters_are_distinct_and_in_view(classes):
    data = bl.make_dataset("clusters", 600, classes=classes)
    assert len(data.class_names) == classes
    assert (data.true_probabilities(data.X).argmax(axis=1) == data.y).mean() > 0.95
    assert (np.abs(data.X) < 3).mean() > 0.98


@pytest.mark.parametrize("name", RECIPES)
def test_true_probabilities_match_how_often_each_class_is_drawn(name):
    data = bl.make_dataset(name, 12_000, noise=2.5)
    p = data.true_probabilities(data.X)[:, 0]
    for low in np.arange(0, 1, 0.2):
        band = (low <= p) & (p <= low + 0.2)
        tolerance = 4 * np.sqrt((p * (1 - p))[band].sum()) + 1
        assert (data.y[band] == 0).sum() == pytest.approx(p[band].sum(), abs=tolerance)


@pytest.mark.parametrize("name", ["blobs", "ring", "body"])
def test_without_noise_the_class_is_certain(name):
    data = bl.make_dataset(name, 30, noise=0)
    assert_allclose(data.true_probabilities(data.X), np.eye(2)[data.y])
    assert data.true_probabilities([[1e6, -1e6]]).sum() == pytest.approx(1)


def test_the_published_tables_are_whole():
    iris = bl.load_table("iris")
    X, y = iris.xy(iris.numeric_columns, "species")
    published = load_iris()
    assert_array_equal(X, published.data)
    assert_array_equal(y, published.target_names[published.target])
    penguins, about = bl.load_table("penguins"), TABLES["penguins"]
    assert (len(penguins), penguins.guess()) == (344, (list(about.features), about.label))
    with pytest.warns(bl.TableWarning, match="2 rows left out"):
        species = Counter(penguins.xy(about.features, about.label)[1])
    assert species == {"Adelie": 151, "Gentoo": 123, "Chinstrap": 68}


@pytest.mark.parametrize(
    ("name", "load"), [("breast_cancer", load_breast_cancer), ("digits", load_digits)]
)
def test_the_larger_tables_are_those_of_scikit_learn(name, load):
    table, published = bl.load_table(name), load()
    X, y = table.xy(list(published.feature_names), TABLES[name].label)
    assert_array_equal(X, published.data)
    assert_array_equal(y, published.target_names[published.target])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "donut"}, "one of 'blobs'"),
        ({"n": 10**9}, "at most 100,000"),
        ({"n": 2}, "at least 3"),
        ({"noise": -1}, "noise must be at least 0"),
        ({"classes": 13}, "at most 12"),
        ({"seed": 0.5}, "seed must be a whole number"),
    ],
)
def test_bad_arguments_name_their_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        bl.make_dataset(**{"name": "clusters"} | changes)
