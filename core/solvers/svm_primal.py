"""The SVM whose features can be written out, solved for w and b directly.

    minimise  ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(w·xᵢ + b))

This is a bowl with one crease for each point, where that point lies exactly on the margin. The
method walks downhill along the creases. It keeps a few points *pinned* to the margin, heads for
the lowest place that leaves them there, and pins the point whose crease stops it. When it can go
no lower, the pull on each pin is that point's α: a pin with α < 0 or α > C is released, and if
there is none, the KKT conditions hold. The number of steps hardly depends on C or on n.

It is the active-set method (Nocedal and Wright, Numerical Optimization, section 16.5) with the
long steps of Barrodale and Roberts (1973), "An improved algorithm for discrete l1 linear
approximation", which cross many creases at once.
"""

import math
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.solvers.design import Design
from boundarylab.core.steps import Steps

STEPS_PER_FEATURE = 200
TOLERANCE = 1e-10
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


class PrimalSolution(NamedTuple):
    w: Floats
    alpha: Floats
    n_steps: int
    converged: bool


def solve_primal(
    design: Design, y: Floats, C: float, start: Floats | None = None
) -> Steps[PrimalSolution]:
    """Solve for labels `y` of ±1, from `start` (a θ of the design) if that is better than zero."""
    # Divided by C, the objective is ½ Σ penalty·θ² + Σ max(0, 1 − rows @ θ).
    rows = design.rows * y[:, None]
    penalty = design.penalty(C)
    n, size = rows.shape
    theta = np.zeros(size)
    if start is not None and (penalty * start) @ start / 2 + (1 - rows @ start).clip(0).sum() < n:
        theta = start.copy()

    # Where many creases meet (repeated points, grids, w = 0) the walk could go in circles, so
    # each point's margin is moved by a different hair's breadth until the end.
    spread = np.arange(n) ** 2.0 * _GOLDEN_RATIO
    targets = 1 + TOLERANCE * (spread - np.floor(spread))
    shortfall = targets - rows @ theta
    inside = shortfall > 0
    pinned: list[int] = []
    converged = False

    for n_steps in range(1, STEPS_PER_FEATURE * size):
        yield n_steps / (n_steps + 10 * size)
        gradient = penalty * theta - inside.astype(float) @ rows
        if pinned:
            direction, pulls = _newton(penalty, rows[pinned], gradient, np.zeros(len(pinned)))
            curvature = float((penalty * direction) @ direction)
            slope = -curvature
        else:  # Nothing curves the bowl along b, so slide that way until a crease is met.
            direction = np.zeros(size)
            direction[-1] = -math.copysign(1, gradient[-1])
            curvature, slope = 0.0, -abs(gradient[-1])

        if len(pinned) < size:
            rates = rows @ direction
            rates[pinned] = 0
            length, crossed, stopper = _line_search(shortfall, rates, inside, slope, curvature)
            theta += length * direction
            shortfall = targets - rows @ theta
            inside[crossed] ^= True
            if stopper is not None:
                inside[stopper] = False
                pinned.append(stopper)
            if stopper is not None or len(crossed):
                continue

        excess = np.maximum(-pulls, pulls - 1)
        worst = int(excess.argmax())
        if excess[worst] <= TOLERANCE * (1 if inside.any() else pulls.max()):
            converged = True
            break
        inside[pinned.pop(worst)] = pulls[worst] > 1

    shares = inside.astype(float)
    if converged:
        correction, extra = _newton(penalty, rows[pinned], np.zeros(size), 1 - rows[pinned] @ theta)
        if np.abs(extra).max() < 1e-7:  # Put the pins back on the true margin, if they will go.
            theta, pulls = theta + correction, pulls + extra
        shares[pinned] = np.clip(pulls, 0, 1)
    return PrimalSolution(design.to_weights(theta)[0], C * shares, n_steps, converged)


def _newton(penalty: Floats, pins: Floats, gradient: Floats, gaps: Floats) -> tuple[Floats, Floats]:
    """The step to the lowest place where the pins have moved by `gaps`, and each one's α / C."""
    size = len(penalty)
    system = np.zeros((size + len(pins),) * 2)
    system[:size, :size] = np.diag(penalty)
    system[:size, size:] = -pins.T
    system[size:, :size] = pins
    wanted = np.concatenate([-gradient, gaps])
    solution = np.linalg.solve(system, wanted)
    # The two halves can differ by twenty orders of magnitude; refining recovers the smaller.
    solution += np.linalg.solve(system, wanted - system @ solution)
    return solution[:size], solution[size:]


def _line_search(
    shortfall: Floats, rates: Floats, inside: Mask, slope: float, curvature: float
) -> tuple[float, Indices, int | None]:
    """Find the lowest place on a line: how far it is, the creases before it, and any that it is on.

    A point's shortfall falls at its rate, and the slope jumps by |rate| as its crease is crossed.
    """
    speeds = np.abs(rates)
    moves = speeds > 1e-12 * max(speeds.max(), 0.1)
    ahead = (moves & (inside == (rates > 0))).nonzero()[0]
    distances = np.maximum(shortfall[ahead] / rates[ahead], 0)
    order = distances.argsort()
    ahead, distances = ahead[order], distances[order]
    slopes = slope + np.concatenate([[0.0], speeds[ahead].cumsum()])

    # Stop at the first crease with an uphill slope behind it, or in the smooth part before that.
    count = int((slopes[1:] + curvature * distances).searchsorted(0.0))
    if count < len(ahead) and slopes[count] + curvature * distances[count] <= 0:
        return float(distances[count]), ahead[:count], int(ahead[count])
    return float(-slopes[count] / curvature) if curvature else 1.0, ahead[:count], None
