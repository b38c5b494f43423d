import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neural_network

import boundarylab as bl
from boundarylab.core.models.network.layers import ACTIVATIONS, Layers
from boundarylab.core.numerics.randomness import RandomStream
from support.problems import finite_differences, problems, seeded

# Many of these fits fail on purpose. test_failed_fits.py holds them to their warnings.
pytestmark = pytest.mark.filterwarnings("error", "ignore::boundarylab.ConvergenceWarning")
activations = st.sampled_from(list(ACTIVATIONS))
MOONS = bl.make_dataset("moons")


def small(**changes):
    return bl.MLPClassifier((8, 3), "tanh", learning_rate_init=0.03, random_state=0).set_params(
        **changes
    )


@seeded
@given(problems(rows=(12, 20)), activations, st.sampled_from([(), (3,), (3, 2)]))
def test_backpropagation_matches_finite_differences(problem, activation, hidden):
    X, y, _ = problem
    layers = Layers((X.shape[1], *hidden, 1 if y.max() == 1 else y.max() + 1), activation)
    at = layers.random_parameters(RandomStream(0))
    slopes = finite_differences(lambda p: layers.loss(p, X, y, 0.7), at)
    assert_allclose(layers.gradient(at, X, y, 0.7), slopes, atol=1e-6)


@seeded
@given(problems(), activations)
def test_from_the_same_weights_it_trains_as_scikit_learn_does(problem, activation):
    X, y, queries = problem
    shared = {"activation": activation, "alpha": 0.3, "learning_rate_init": 0.01}
    ours = bl.MLPClassifier((5, 4), random_state=1, **shared).start(X, y)
    theirs = neural_network.MLPClassifier((5, 4), **shared).partial_fit(X, y, classes=ours.classes_)
    del theirs._optimizer  # forget the step that made its arrays
    for target, source in zip(
        theirs.coefs_ + theirs.intercepts_, ours.coefs_ + ours.intercepts_, strict=True
    ):
        target[:] = source
    for _ in range(6):
        theirs.partial_fit(X, y)
    ours.step(6)
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), atol=1e-8)
    assert_allclose(ours.loss_curve_[:-1], theirs.loss_curve_[2:], rtol=1e-6)


def test_stepping_is_fitting():
    data = bl.make_dataset("moons", 450)  # several shuffled batches an epoch
    fitted = small(max_iter=8).fit(data.X, data.y)
    stepped = small().start(data.X, data.y)
    assert (stepped.n_iter_, stepped.loss_curve_) == (0, [])
    assert stepped.step(8).loss_curve_ == fitted.loss_curve_
    assert not fitted.converged_


def test_it_learns_a_curved_border_and_settles():
    model = small(max_iter=2000).fit(MOONS.X, MOONS.y)
    assert model.converged_
    assert model.n_iter_ < 2000
    assert model.score(MOONS.X, MOONS.y) > 0.98


def test_the_output_is_logistic_regression_on_the_last_hidden_layer():
    model = small(max_iter=20).fit(MOONS.X, MOONS.y)
    first, last = model.hidden_layers(MOONS.X)
    assert (first.shape, last.shape) == ((200, 8), (200, 3))
    scores = last @ model.coefs_[-1][:, 0] + model.intercepts_[-1]
    assert_allclose(model.decision_function(MOONS.X), scores)
    assert_allclose(model.predict_proba(MOONS.X)[:, 1], bl.sigmoid(scores))


def test_row_order_does_not_matter_within_one_batch():
    expected = small(max_iter=20).fit(MOONS.X, MOONS.y).loss_curve_
    assert_allclose(small(max_iter=20).fit(MOONS.X[::-1], MOONS.y[::-1]).loss_curve_, expected)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("rate", [1e3, 1e150, 1e308])
@pytest.mark.parametrize("alpha", [0, 1e-4])
def test_too_large_a_step_is_reported_and_never_gives_nan(activation, rate, alpha):
    model = small(activation=activation, learning_rate_init=rate, alpha=alpha).fit(MOONS.X, MOONS.y)
    assert model.diverged_
    assert not model.converged_
    assert np.isfinite([model.loss_, *model.loss_curve_]).all()
    before = model.predict_proba(MOONS.X)
    assert np.isfinite(before).all()
    assert_array_equal(model.step().predict_proba(MOONS.X), before)


def test_a_loss_that_stays_above_its_start_has_diverged():
    model = small(learning_rate_init=10).fit(MOONS.X, MOONS.y)
    assert model.diverged_
    assert min(model.loss_curve_[-10:]) > np.log(2)


def test_a_warm_start_keeps_the_weights_while_they_still_suit():
    model = small(warm_start=True).fit(MOONS.X, MOONS.y)
    assert model.start(MOONS.X + 0.01, MOONS.y).loss_ < 0.1
    assert model.start(MOONS.X, np.arange(200) % 3).predict_proba(MOONS.X).shape == (200, 3)
