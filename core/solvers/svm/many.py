"""Many small linear SVMs at once, in array operations whose number does not grow with theirs.

A point has the share a = α/C and the room 1 − a; and its margin y·f(x) is 1 + excess − slack. At
the optimum, share × excess = room × slack = 0. An interior-point method takes Newton steps towards
both being a small μ instead, and lets μ fall (Nocedal and Wright, Numerical Optimization, section
16.6). Unlike an active-set method it has no cases, so every problem can take the same step.
"""

from contextlib import suppress

import numpy as np

from boundarylab.core.arrays import Floats, Mask
from boundarylab.core.steps import Steps

MAX_STEPS = 40
LEAST_MU, TOLERANCE = 1e-13, 1e-8
TO_THE_EDGE = 0.995  # How much of the way to a bound one step may go
SIDES = np.array([1.0, -1.0])[:, None, None]


def solve_many(X: Floats, y: Floats, C: float) -> Steps[tuple[Floats, Mask]]:
    """For tables (problems, rows, features) that share their ±1 labels: each one's (w, b).

    Only those marked true have met the optimality conditions. The rest need `solve_svm`.
    """
    rows = np.concatenate([X, np.ones((*X.shape[:2], 1))], axis=2) * y[:, None]
    columns = np.ascontiguousarray(rows.mT)
    penalty = np.append(np.full(X.shape[2], 1 / C), 0)
    theta, curvature = np.zeros((len(X), len(penalty))), np.diag(penalty)
    shares, gaps = np.full((2, *X.shape[:2]), 0.5), np.ones((2, *X.shape[:2]))  # of each side
    cut = np.full((len(X), 1), 0.5)
    with suppress(np.linalg.LinAlgError):
        for n_steps in range(MAX_STEPS):
            mu = np.vecdot(shares, gaps).sum(axis=0)[:, None] / (2 * len(y))
            if mu.max() < 10 * LEAST_MU:
                break
            pull, stiffness = np.maximum(cut * mu, LEAST_MU) / shares, gaps / shares
            ease = 1 / (stiffness[0] + stiffness[1])
            short = 1 + pull[0] - pull[1] - _times(rows, theta)
            force = _times(columns, shares[0] + ease * short) - penalty * theta
            hessian = (columns * ease[:, None]) @ rows + curvature
            step = np.linalg.solve(hessian, force[..., None])[..., 0]
            of_shares = SIDES * (ease * (short - _times(rows, step)))
            of_gaps = pull - gaps - stiffness * of_shares
            fall = -np.minimum(of_shares / shares, of_gaps / gaps).min(axis=(0, 2))[:, None]
            length = TO_THE_EDGE / np.maximum(fall, TO_THE_EDGE)
            theta += length * step
            shares += length * of_shares
            gaps += length * of_gaps
            cut = np.maximum((1 - length) ** 2, 0.02)  # μ falls faster after a long step.
            yield n_steps / MAX_STEPS

    w, excess = theta[:, :-1], _times(rows, theta) - 1
    too_far, too_near = np.minimum(shares[0] * max(C, 1), excess), np.minimum(shares[1], -excess)
    imbalance = abs(_times(columns, shares[0]) - penalty * theta).max(axis=1)
    solved = np.maximum(too_far, too_near).max(axis=1) < TOLERANCE
    solved &= imbalance < TOLERANCE * abs(w).max(axis=1) / C
    # As `best_intercept`: where a whole interval of b is optimal, its middle.
    places, count = np.sort(y - _times(X, w)), np.count_nonzero(y > 0)
    theta[:, -1] = places[:, count - 1 : count + 1].mean(axis=1)
    return theta, solved


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[..., None])[..., 0]
