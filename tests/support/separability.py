"""Awkward little data sets, and linear programs that say whether they can be separated."""

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog


@st.composite
def awkward_problems(draw, classes=2):
    """X and y, often with repeated points, points in line, and repeated or constant columns."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n, d = draw(st.sampled_from([3, 4, 6, 10, 25, 80])), draw(st.integers(1, 3))
    y = np.concatenate([np.arange(classes), rng.integers(classes, size=n - classes)])
    X = rng.normal(size=(n, d)) + draw(st.sampled_from([0, 1, 4])) * y[:, None]
    if draw(st.booleans()):
        X = X.round()
    extra = draw(st.sampled_from([X[:, :0], X[:, :1], np.full(n, 0.3)]))
    return np.column_stack([X, extra]), y


def _leads(X, y):
    """Rows that turn all the weights into each point's lead over each rival class."""
    ones, units = np.column_stack([X, np.ones(len(X))]), np.eye(y.max() + 1)
    rivals = [(i, k) for i in range(len(y)) for k in range(len(units)) if k != y[i]]
    return np.array([np.kron(units[y[i]] - units[k], ones[i]) for i, k in rivals])


def has_hard_margin(X, y):
    """Whether some weights give every point a lead."""
    A = _leads(X, y)
    return linprog(np.zeros(A.shape[1]), -A, -np.ones(len(A)), bounds=(None, None)).success


def has_no_best_fit(X, y):
    """Whether some weights give one point a lead and put none behind."""
    A = _leads(X, y)
    return -linprog(-A.sum(axis=0), -A, np.zeros(len(A)), bounds=(-1, 1)).fun > 1e-7


def is_in_hull(point, points):
    A = np.vstack([points.T, np.ones(len(points))])
    return linprog(np.zeros(len(points)), A_eq=A, b_eq=[*point, 1]).success
