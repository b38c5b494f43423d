"""Scaling, feature maps, pipelines, and the equation that comes back out of them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing

import boundarylab as bl
from boundarylab.core.inspection import Equation
from boundarylab.core.numerics.grid import grid_points
from support.problems import problems, seeded

BODY = bl.make_dataset("body", 60, noise=2)


@seeded
@given(problems(), st.integers(1, 4), st.booleans())
def test_transformers_agree_with_scikit_learn(problem, degree, bias):
    X, _, queries = problem
    scaler = bl.StandardScaler().fit(X)
    assert_allclose(
        scaler.transform(queries), preprocessing.StandardScaler().fit(X).transform(queries)
    )
    assert_allclose(scaler.inverse_transform(scaler.transform(queries)), queries)
    ours = bl.PolynomialFeatures(degree, include_bias=bias)
    theirs = preprocessing.PolynomialFeatures(degree, include_bias=bias)
    assert_allclose(ours.fit_transform(X), theirs.fit_transform(X))


@pytest.mark.parametrize("scale", [2.0**-30, 1, 2.0**30])
def test_scaling_loses_nothing_to_an_offset(scale):
    steps = np.tile([[-1.0], [1.0]], (50_000, 1))
    assert_array_equal(bl.StandardScaler().fit_transform((steps + 1e9) * scale), steps)


def test_a_column_that_varies_only_by_rounding_stays_at_zero():
    X = [[0.1, 0.3, 0], [0.1, 0.1 + 0.2, 0], [0.1, 0.3, 0]]
    assert_allclose(bl.StandardScaler().fit_transform(X), 0, atol=1e-15)


def test_terms_have_readable_names():
    made = bl.FeatureMap(["squares", "products", "sum_of_squares"])
    assert made.fit_transform([[2, 3]]).tolist() == [[2, 3, 4, 9, 6, 13]]
    assert list(made.get_feature_names_out()) == ["x₁", "x₂", "x₁²", "x₂²", "x₁·x₂", "x₁² + x₂²"]
    assert made.get_feature_names_out(["mass (g)", "age"])[-1] == "(mass (g))² + age²"


@pytest.mark.parametrize(
    ("made", "X", "cause"),
    [
        (bl.PolynomialFeatures(10), np.ones((2, 500)), "limit of 1,000 features"),
        (bl.PolynomialFeatures(10), [[1e40]], "Standardise"),
        (bl.FeatureMap("cubes"), [[1]], "'squares'"),
    ],
)
def test_a_map_refuses_what_it_cannot_make(made, X, cause):
    with pytest.raises(ValueError, match=cause):
        made.fit_transform(X)


def test_the_sum_of_squares_lets_a_line_part_a_ring():
    ring = bl.make_dataset("ring")
    lifted = bl.make_pipeline(bl.FeatureMap("sum_of_squares"), bl.LogisticRegression())
    assert lifted.fit(ring.X, ring.y).score(ring.X, ring.y) == 1
    assert bl.LogisticRegression().fit(ring.X, ring.y).score(ring.X, ring.y) < 0.7


@pytest.mark.parametrize("model", [bl.LogisticRegression(), bl.SVC(kernel="linear")])
@pytest.mark.parametrize(
    "steps",
    [
        [],
        [bl.StandardScaler()],
        [bl.FeatureMap(), bl.StandardScaler()],
        [bl.StandardScaler(), bl.FeatureMap("sum_of_squares")],
        [bl.StandardScaler(), bl.PolynomialFeatures(2), bl.StandardScaler()],
    ],
)
def test_the_equation_gives_the_models_scores_from_raw_values(steps, model):
    chain = bl.clone(bl.make_pipeline(*steps, model)).fit(BODY.X, BODY.y)
    equation = bl.linear_equation(chain, ["w", "h"])
    w, h = BODY.X.T
    values = {"w": w, "h": h, "w²": w * w, "w·h": w * h, "h²": h * h}
    scores = equation.coef[0] @ [values[term] for term in equation.terms] + equation.intercept[0]
    assert_allclose(scores, chain.decision_function(BODY.X), atol=1e-8)


def test_an_equation_reads_as_algebra():
    equation = Equation(("a", "b²"), np.array([[-1.5, 2], [1 / 3, -4]]), np.array([-3, 0]))
    assert str(equation) == "−1.5·a + 2·b² − 3\n0.3333·a − 4·b² + 0"


def test_a_curved_model_has_no_linear_equation():
    with pytest.raises(ValueError, match="not linear"):
        bl.linear_equation(bl.SVC().fit(BODY.X, BODY.y))


@pytest.mark.parametrize("step", [bl.StandardScaler(), bl.FeatureMap()])
@pytest.mark.parametrize(
    ("model", "method"),
    [
        (bl.KNeighborsClassifier(), "predict_proba"),
        (bl.LogisticRegression(), "predict_proba"),
        (bl.LogisticRegression(), "decision_function"),
        (bl.SVC(), "pair_scores"),
    ],
)
def test_a_pipelines_grid_is_in_the_datas_units(step, model, method):
    chain = bl.clone(bl.make_pipeline(step, model)).fit(BODY.X, BODY.y)
    xs, ys = np.linspace(40, 100, 9), np.linspace(150, 200, 5)
    expected = getattr(chain.model, method)(chain.model_input(grid_points(xs, ys)))
    answers = getattr(chain, f"{method}_grid")(xs, ys)
    assert_allclose(answers, expected.reshape(5, 9, *expected.shape[1:]), atol=1e-10)


def test_a_pipeline_has_only_its_models_methods():
    assert not hasattr(bl.make_pipeline(bl.SVC()), "predict_proba")
    assert not hasattr(bl.make_pipeline(bl.DecisionTreeClassifier()), "decision_function")


def test_parameters_and_warm_starts_reach_the_model():
    chain = bl.make_pipeline(bl.StandardScaler(), bl.SVC())
    chain.set_params(svc__warm_start=True, svc=bl.SVC(C=30))
    assert chain.get_params()["svc__C"] == 30
    cold_steps = chain.fit(BODY.X, BODY.y)["svc"].n_iter_[0]
    assert chain.fit(BODY.X, BODY.y)["svc"].n_iter_[0] < cold_steps
