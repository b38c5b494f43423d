"""Random classification problems for property tests, the same ones on every run."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


@st.composite
def problems(draw, features=(1, 4), rows=(12, 120), classes=(2, 5)):
    """X, y and more rows to ask about. Values are continuous, so distances do not tie."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    d, n, k = (draw(st.integers(*bounds)) for bounds in (features, rows, classes))
    y = rng.permutation(np.arange(n) % k)
    X = rng.normal(size=(n, d)) + draw(st.sampled_from([0, 1, 4])) * rng.normal(size=(k, d))[y]
    return X, y, X.mean(axis=0) + 2 * X.std(axis=0) * rng.normal(size=(90, d))


@st.composite
def raw_problems(draw):
    """X and y in everyday units: ages and salaries, flippers and masses, heights and weights."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    units = [((40, 50_000), (12, 12_000)), ((200, 4_000), (14, 800)), ((170, 70), (10, 12))]
    centre, spread = draw(st.sampled_from(units))
    y = np.arange(draw(st.sampled_from([6, 12, 40]))) % 2
    X = rng.normal(size=(len(y), 2)) + draw(st.sampled_from([0, 1, 3])) * y[:, None]
    return (centre + X * spread).round(), y


@st.composite
def wide_problems(draw):
    """X and y with many features, which may be rounded, yes or no, repeated or constant."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n, d = draw(st.integers(12, 120)), draw(st.integers(6, 40))
    y = np.arange(n) % 2
    X = rng.normal(size=(n, d)) + draw(st.sampled_from([0, 0.3, 1])) * y[:, None]
    X = draw(st.sampled_from([X, X.round(), (X > 1).astype(float)]))
    if draw(st.booleans()):
        X[:, 0], X[:, 1] = 7, X[:, 2]
        X = X[rng.integers(n // 2, size=n)]
    return X, y


def finite_differences(function, at, step=1e-6):
    """The gradient of a function of an array, by central differences."""
    nudges = step * np.eye(at.size).reshape(-1, *at.shape)
    slopes = [(function(at + nudge) - function(at - nudge)) / (2 * step) for nudge in nudges]
    return np.reshape(slopes, at.shape + np.shape(slopes[0]))
