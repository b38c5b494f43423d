"""A start for the SVM with many features, found by rounding off its kinks.

primal_active_set.py activates one point a step, so it takes several steps a feature. Here a point's
*share* αᵢ / Cᵢ does not jump from 0 to 1 at its kink, but climbs a ramp. The objective is then
smooth, and one Newton step moves any number of points on and off their ramps. At the bottom, each
ramp is shifted to give its present share exactly on the margin, and all are made steeper. Soon the
points that stay on their ramps are those that belong on the margin.

It is the augmented Lagrangian method (Nocedal and Wright, Numerical Optimization, section 17.3).
"""

from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.batches import batches
from boundarylab.core.numerics.distances import product
from boundarylab.core.solvers.svm.problem import Objective
from boundarylab.core.steps import Steps

USUAL_STEPS, MAX_STEPS = 30, 150
FIRST_STEEPNESS, STEEPENING = 2.0, 2.0
FIRST_STIFFNESS = 100  # At first, a ramp adds at most this many times the penalty's curvature.
STEEPEST = 1e8  # Beyond this, a ramp would magnify the margins' rounding too much.
RIDGE = 1e-12  # Keeps the Hessian invertible where features repeat.

# A step has all but reached the bottom if it is this long, and changes few of the points on ramps.
LONG_STEP, FEW, FEW_SHARE = 0.3, 2, 0.1


class Estimate(NamedTuple):
    theta: Floats
    shares: Floats
    n_steps: int


def smooth_start(objective: Objective, max_steps: int) -> Steps[Estimate]:
    """θ and the shares, near their optimum."""
    rows, goals, penalty = objective
    size = len(penalty)
    stiffness = float(np.vecdot(rows.T, rows.T)[:-1] @ (1 / penalty[:-1])) / len(goals)
    steepness = FIRST_STIFFNESS / max(stiffness, FIRST_STIFFNESS / FIRST_STEEPNESS)
    theta, heights = np.zeros(size), steepness * goals  # A share is a height, cut off at 0 and 1.
    shares = _cut_off(heights)
    on_ramp, at_last_bottom = shares == heights, np.zeros(0, dtype=bool)

    for n_steps in range(1, min(max_steps, MAX_STEPS) + 1):
        progress = n_steps / (n_steps + USUAL_STEPS)
        gradient = penalty * theta - product(shares, rows)
        hessian = steepness * (yield from _curvature(rows, on_ramp.nonzero()[0], progress))
        hessian.ravel()[:: size + 1] += penalty
        direction = np.asarray(np.linalg.solve(hessian, -gradient), dtype=float)
        falls = steepness * product(direction, rows.T)
        slope, curvature = float(gradient @ direction), float(penalty @ direction**2)
        length = _line_search(heights, shares, falls, steepness * slope, steepness * curvature)
        theta += length * direction
        heights -= length * falls
        shares = _cut_off(heights)
        before, on_ramp = on_ramp, shares == heights
        yield progress

        n_changed, n_on = int((before != on_ramp).sum()), int(on_ramp.sum())
        surplus = max(0, n_on - size)  # No more points than θ has entries can be active.
        few = min(FEW, FEW_SHARE * n_on) + FEW_SHARE * surplus
        if n_changed == 0 or (n_changed <= few and length > LONG_STEP):
            if steepness > STEEPEST or (surplus == 0 and np.array_equal(on_ramp, at_last_bottom)):
                break
            at_last_bottom = on_ramp
            steepness *= STEEPENING
            heights = shares + steepness * (goals - product(theta, rows.T))
            shares = _cut_off(heights)
            on_ramp = shares == heights
    return Estimate(theta, shares, n_steps)


def _cut_off(heights: Floats) -> Floats:
    return np.minimum(np.maximum(heights, 0.0), 1.0)


def _curvature(rows: Floats, on_ramp: Indices, progress: float) -> Steps[Floats]:
    """Σ row·rowᵀ over these points. With none, b is given some, and the line search corrects it."""
    total = RIDGE * np.eye(rows.shape[1])
    if len(on_ramp) == 0:
        total[-1, -1] = 1
    for some in batches(len(on_ramp), total.size // 32):
        chosen = rows[on_ramp[some]]
        total += product(chosen.T, chosen)
        yield progress
    return total


def _line_search(
    heights: Floats, shares: Floats, falls: Floats, slope: float, curvature: float
) -> float:
    """How much of the step, from 0 to 1, leads to the lowest place on its line.

    The slope rises steadily, and faster by fall² for as long as a point is on its ramp.
    """
    last = _cut_off(heights - falls)
    moving = (shares != last).nonzero()[0]
    heights, falls = heights[moving], falls[moving]
    enters, leaves = (heights - shares[moving]) / falls, (heights - last[moving]) / falls
    places = np.concatenate([[0.0, 1.0], enters, leaves])
    bends = np.concatenate([[curvature, 0.0], falls**2, -(falls**2)])
    order = places.argsort()
    places, bends = places[order], bends[order]
    slopes = slope + places * bends.cumsum() - (places * bends).cumsum()
    return float(np.interp(0.0, slopes, places))
