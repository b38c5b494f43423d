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
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.solvers.design import Design
from boundarylab.core.steps import Steps

STEPS_PER_FEATURE = 200
TOLERANCE = 1e-10
FAINT = 1e-9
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
    theta, pinned = _choose_start(rows, penalty, start)

    targets = _nudged_margins(n).copy()
    targets[pinned] = 1
    shortfall = targets - rows @ theta
    inside = shortfall > 0
    inside[pinned] = False

    # With a huge C, ‖w‖² only chooses among the ws of least slack, and rounding would hide it.
    # So that choice is made first, under a penalty that can still be seen.
    true_penalty = penalty
    if penalty[:-1].min() < FAINT and shortfall.max() > 1e-3:
        boost = max(1.0, 1e5 * FAINT / penalty[:-1][design.varies].max())
        penalty = np.append(np.maximum(boost * penalty[:-1], FAINT), 0.0)

    for n_steps in range(1, STEPS_PER_FEATURE * size):
        yield n_steps / (n_steps + 10 * size)
        gradient = penalty * theta - inside.astype(float) @ rows
        if pinned:
            newton = _Newton(penalty, rows[pinned])
            direction, pulls = newton.solve(gradient, np.zeros(len(pinned)))
            force = penalty * direction
            if np.abs(force).max() < 1e-13 and inside.any():  # Only the gradient's rounding.
                direction[:] = 0
            curvature = float(force @ direction)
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
        rounding = TOLERANCE * (1 if inside.any() else pulls.max())
        if excess[worst] > rounding:
            inside[pinned.pop(worst)] = pulls[worst] > 1
        elif penalty is not true_penalty:
            penalty = true_penalty
        else:
            gaps = 1 - newton.pins @ theta
            if np.abs(gaps).max() > 1e-14:  # Put the pins back on the true margin, if they will go.
                correction, extra = newton.solve(np.zeros(size), gaps)
                if np.abs(extra).max() < 1e-7:
                    theta, pulls = theta + correction, pulls + extra
            shares = inside.astype(float)
            # A pull that only rounding keeps from 0 or 1 must not pass for one in between.
            shares[pinned] = np.where(pulls > 1 - TOLERANCE, 1, pulls * (pulls > rounding / 100))
            return PrimalSolution(design.to_weights(theta)[0], C * shares, n_steps, True)
    return PrimalSolution(design.to_weights(theta)[0], C * inside.astype(float), n_steps, False)


@lru_cache(maxsize=4)
def _nudged_margins(n: int) -> Floats:
    """Each point's margin, until the end: 1, plus a hair's breadth that differs for each.

    Where many creases meet (repeated points, grids, w = 0) the walk could otherwise go in circles.
    """
    spread = np.arange(n, dtype=float) ** 2 * _GOLDEN_RATIO
    margins: Floats = 1 + TOLERANCE * (spread - np.floor(spread))
    return margins


def _choose_start(rows: Floats, penalty: Floats, start: Floats | None) -> tuple[Floats, list[int]]:
    """The better of `start` and zero, and its points on the margin if they can all be pinned."""
    n, size = rows.shape
    if start is not None:
        shortfall = 1 - rows @ start
        if (penalty * start) @ start / 2 + np.maximum(shortfall, 0).sum() < n:
            pinned = (np.abs(shortfall) < TOLERANCE).nonzero()[0]
            pins = rows[pinned]
            can_pin = 0 < len(pins) <= size and np.linalg.eigvalsh(pins @ pins.T)[0] > 1e-12
            return start.copy(), pinned.tolist() if can_pin else []
    return np.zeros(size), []


class _Newton:
    """The conditions for the lowest place on the bowl that holds the pins at given margins."""

    def __init__(self, penalty: Floats, pins: Floats) -> None:
        self.pins, size = pins, len(penalty)
        self.system = np.zeros((size + len(pins),) * 2)
        self.system.ravel()[:: len(self.system) + 1][:size] = penalty  # The diagonal.
        self.system[:size, size:] = -pins.T
        self.system[size:, :size] = pins
        self.inverse = np.linalg.inv(self.system)

    def solve(self, gradient: Floats, gaps: Floats) -> tuple[Floats, Floats]:
        """The step there that moves the pins' margins by `gaps`, and each pin's α / C."""
        wanted = np.concatenate([-gradient, gaps])
        solution = self.inverse @ wanted
        # The two halves can differ by twenty orders of magnitude; refining recovers the smaller.
        solution += self.inverse @ (wanted - self.system @ solution)
        return solution[: len(gradient)], solution[len(gradient) :]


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
