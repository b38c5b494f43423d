import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss

import boundarylab as bl
from support.problems import finite_differences, seeded

pytestmark = pytest.mark.filterwarnings("error")
logit_tables = arrays(float, (4, 3), elements=st.floats(-8, 8))
CLASSES = [0, 2, 1, 2]


def test_extreme_logits():
    assert_allclose(bl.softmax([800, 801, 802]), [0.090031, 0.244728, 0.665241], atol=1e-6)
    assert_array_equal(bl.softmax([np.inf, 3, -2]), [1, 0, 0])
    assert_array_equal(bl.softmax([np.inf, -np.inf, np.inf]), [0.5, 0, 0.5])
    assert_array_equal(bl.softmax([1.7e308, -1.7e308]), [1, 0])
    assert_array_equal(bl.sigmoid([-np.inf, -800, 0, 800, np.inf]), [0, 0, 0.5, 1, 1])
    assert bl.sigmoid(-700) == pytest.approx(np.exp(-700), rel=1e-12, abs=0)
    assert bl.cross_entropy([0, 2000], 0) == 2000
    assert bl.cross_entropy([np.inf, 0], 0) == 0


@seeded
@given(logit_tables, st.floats(-1000, 1000))
def test_softmax_follows_its_definition_whatever_the_shift(z, shift):
    expected = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
    assert_allclose(bl.softmax(z + shift), expected, rtol=1e-9)
    assert_allclose(bl.softmax(z.T, axis=0), expected.T)
    assert_allclose(bl.softmax(z[:, :2])[:, 1], bl.sigmoid(z[:, 1] - z[:, 0]))
    assert bl.cross_entropy(z, CLASSES) == pytest.approx(log_loss(CLASSES, expected))


@seeded
@given(logit_tables)
def test_gradients_match_finite_differences(z):
    slopes = finite_differences(lambda at: bl.cross_entropy(at, CLASSES), z)
    assert_allclose(bl.cross_entropy_gradient(z, CLASSES), slopes, atol=1e-7)
    assert_allclose(bl.softmax_jacobian(z[0]), finite_differences(bl.softmax, z[0]), atol=1e-7)
    slopes = finite_differences(lambda at: bl.sigmoid(at).sum(), z)
    assert_allclose(bl.sigmoid_gradient(z), slopes, atol=1e-7)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bl.softmax([1, np.nan]), "NaN"),
        (lambda: bl.softmax([]), "list of logits"),
        (lambda: bl.softmax([-np.inf, -np.inf]), "Every logit"),
        (lambda: bl.cross_entropy([1, 2], 2), "0 to 1"),
        (lambda: bl.cross_entropy([1, 2], -1), "0 to 1"),
        (lambda: bl.cross_entropy([[1, 2]], [0, 1]), "one class for each row"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
