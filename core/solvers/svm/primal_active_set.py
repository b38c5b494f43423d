"""The SVM whose features can be written out, solved for w and b directly.

    minimise  ½‖w‖² + Σᵢ Cᵢ max(0, 1 − yᵢ(w·xᵢ + b))

This objective has one kink for each point, where that point lies exactly on the margin. The method
walks downhill along the kinks. It holds a few points on the margin as *active* constraints, heads
for the lowest place that leaves them there, and activates the point whose kink stops it. When it
can go no lower, each constraint's multiplier is its point's αᵢ / Cᵢ: one outside 0 to 1 is
released, and if there is none, the KKT conditions hold. The steps hardly grow with C or with n,
but they do with the features, so a walk among many starts where smoothing.py leaves off.

It is the active-set method (Nocedal and Wright, Numerical Optimization, section 16.5) with the
long steps of Barrodale and Roberts (1973), "An improved algorithm for discrete l1 linear
approximation", which cross many kinks at once.
"""

import math
from functools import lru_cache

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.solvers.design import Design
from boundarylab.core.solvers.svm.problem import Problem
from boundarylab.core.solvers.svm.smoothing import smooth_start
from boundarylab.core.steps import Steps

STEPS_PER_FEATURE = 200
MANY_FEATURES = 6  # From here on, a walk from zero takes longer than smoothing.py.
PATIENCE = 8  # A warm start that needs more steps than this gives way to smoothing.py too.
INDEPENDENT = 1e-5  # The least distance from an active row to any blend of the others
TOLERANCE = 1e-10  # For margins and multipliers
NEGLIGIBLE = 1e-12  # A rate or multiplier this small, beside ones near 1, is rounding.
NO_FORCE = 1e-13  # So is a step's force this small,
NO_GAP = 1e-14  # and an active point's distance from its margin.
HARMLESS_CHANGE = 1e-7  # How much the multipliers may change when the nudges are taken away.
FAINT, VISIBLE = 1e-9, 1e-4  # Beside slack, rounding hides a faint penalty but not a visible one.
SOME_SLACK = 1e-3
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


class PrimalActiveSet:
    """A θ on the problem's `Objective`, with the points that are active and those inside."""

    def __init__(self, design: Design, problem: Problem, start: Floats | None) -> None:
        self.rows, self.goals, self.penalty = self.objective = problem.objective(design)
        self.varies, self.is_faint = design.varies, self.penalty[:-1].min() < FAINT
        self.max_steps = problem.stopping.max_steps or STEPS_PER_FEATURE * len(self.penalty)
        self.n_steps = 0
        self._start_at(start)

    def solve(self) -> Steps[bool]:
        """Walk to the objective's minimum, and say whether it was reached."""
        if not self.is_faint:  # Otherwise rounding would mislead the short cuts.
            if len(self.varies) >= MANY_FEATURES:
                if self.active and (yield from self._walk(min(PATIENCE, self.max_steps))):
                    return True
                if self.n_steps < self.max_steps:
                    yield from self._start_smoothly()
            elif not self.active and not self.theta.any():
                self._start_by_least_squares()
        return (yield from self._walk(self.max_steps))

    def shares(self) -> Floats:
        """Each point's αᵢ / Cᵢ. A multiplier that only rounding keeps from 0 or 1 is put there."""
        shares = self.inside.astype(float)
        least = NEGLIGIBLE * self._largest_share()
        for point, multiplier in zip(self.active, self.multipliers.tolist(), strict=True):
            shares[point] = (
                1 if multiplier > 1 - TOLERANCE else multiplier if multiplier > least else 0
            )
        return shares

    def _walk(self, max_steps: int) -> Steps[bool]:
        for penalty in self._penalties():
            at_bottom = False
            while not at_bottom:
                if self.n_steps == max_steps:
                    self.multipliers = np.zeros(len(self.active))
                    return False
                self.n_steps += 1
                yield self.n_steps / (self.n_steps + 10 * len(self.theta))
                at_bottom = not (self._descend(penalty) or self._release_one(penalty))
        self._remove_nudges()
        return True

    def _start_at(self, start: Floats | None) -> None:
        """Go to the better of `start` and zero, and activate the points on the margin there."""
        self.theta, self.active = np.zeros(len(self.penalty)), list[int]()
        self.targets = self.goals * _nudged_margins(len(self.goals))
        margins: Floats | float = 0.0
        if start is not None and self._is_better_than_zero(start, there := self.rows @ start):
            on_margin = (np.abs(self.goals - there) < TOLERANCE * self.goals).nonzero()[0]
            active = self._independent(on_margin)
            self.theta, self.active, margins = start.copy(), active.tolist(), there
            self.targets[active] = self.goals[active]
        self.multipliers = np.zeros(len(self.active))
        self.shortfall = self.targets - margins
        self.inside = self.shortfall > 0
        self.inside[self.active] = False

    def _start_smoothly(self) -> Steps[None]:
        """Go to the smoothed minimum, and from there put its ramps' points on the margin."""
        theta, shares, n_steps = yield from smooth_start(
            self.objective, self.max_steps - self.n_steps
        )
        self.n_steps += n_steps
        active = self._independent(((shares > 0) & (shares < 1)).nonzero()[0])
        active_rows = self.rows[active]
        self._start_at(
            theta + np.linalg.lstsq(active_rows, self.goals[active] - active_rows @ theta)[0]
        )

    def _start_by_least_squares(self) -> None:
        """Head for the θ that puts all points nearest the margin, which halves the walk."""
        self.n_steps += 1
        downhill, hessian = self.rows.sum(axis=0), self.rows.T @ self.rows
        hessian.ravel()[:: len(hessian) + 1] += self.penalty
        direction = np.linalg.solve(hessian, downhill)
        self._move(direction, -float(downhill @ direction), float(self.penalty @ direction**2))

    def _is_better_than_zero(self, theta: Floats, margins: Floats) -> bool:
        """Whether the objective is lower, as it is if Σ min(goal, margin) exceeds the penalty."""
        return bool(np.minimum(self.goals, margins).sum() > (self.penalty * theta) @ theta / 2)

    def _independent(self, points: Indices) -> Indices:
        """Some of these points that can all be active: no row is a blend of those before it."""
        active_rows = self.rows[points]
        # The determinant is the product of the squared distances, and quicker to find than each.
        if (
            len(active_rows) <= min(3, len(self.theta))
            and np.linalg.det(active_rows @ active_rows.T) > INDEPENDENT
        ):
            return points
        distances = np.linalg.qr(active_rows.T, mode="raw")[0].diagonal()
        return points[: len(distances)].compress(np.abs(distances) > INDEPENDENT)

    def _penalties(self) -> list[Floats]:
        """With a huge C, ‖w‖² only chooses among the ws of least slack, and rounding would hide it.

        So that choice is made first, under a penalty that can still be seen.
        """
        if not self.is_faint or self.shortfall.max() <= SOME_SLACK:
            return [self.penalty]
        on_w = self.penalty[:-1]
        boost = max(1.0, VISIBLE / on_w[self.varies].max())
        return [np.append(np.maximum(boost * on_w, FAINT), 0.0), self.penalty]

    def _descend(self, penalty: Floats) -> bool:
        """Go as low as the constraints allow along one line, and say whether a kink was met."""
        gradient = penalty * self.theta - self.inside.astype(float) @ self.rows
        if self.active:
            self.newton = _Newton(penalty, self.rows[self.active])
            direction, self.multipliers = self.newton.solve(gradient, np.zeros(len(self.active)))
            if len(self.active) == len(self.theta):  # The constraints leave no way to move.
                return False
            force = penalty * direction
            if np.abs(force).max() < NO_FORCE and self.inside.any():
                return False
            curvature = float(force @ direction)
            slope = -curvature
        else:  # Nothing curves the objective along b, so slide that way until a kink is met.
            direction = np.zeros(len(self.theta))
            direction[-1] = -math.copysign(1, gradient[-1])
            curvature, slope = 0.0, -abs(gradient[-1])
        return self._move(direction, slope, curvature)

    def _move(self, direction: Floats, slope: float, curvature: float) -> bool:
        """Go to the lowest place on this line, and say whether a kink was met."""
        rates = self.rows @ direction
        rates[self.active] = 0
        length, crossed, stop = _line_search(self.shortfall, rates, self.inside, slope, curvature)
        self.theta += length * direction
        self.shortfall = self.targets - self.rows @ self.theta
        self.inside[crossed] ^= True
        if stop is not None:
            self.inside[stop] = False
            self.active.append(stop)
        return stop is not None or len(crossed) > 0

    def _release_one(self, penalty: Floats) -> bool:
        """Release the constraint whose multiplier is furthest outside 0 to 1, if there is one."""
        kkt_violations = np.maximum(-self.multipliers, self.multipliers - 1)
        worst = int(kkt_violations.argmax())
        if kkt_violations[worst] <= TOLERANCE * self._largest_share():
            return False
        goes_inside, gaps = self.multipliers[worst] > 1, np.zeros(len(self.active))
        gaps[worst] = -1 if goes_inside else 1
        direction, _ = self.newton.solve(np.zeros(len(self.theta)), gaps)
        self.inside[self.active.pop(worst)] = goes_inside
        self._move(direction, -kkt_violations[worst], float((penalty * direction) @ direction))
        return True

    def _largest_share(self) -> float:
        return 1.0 if self.inside.any() else float(self.multipliers.max(initial=0))

    def _remove_nudges(self) -> None:
        """Put the active points back on the true margin, if they will go."""
        gaps = self.goals[self.active] - self.newton.active_rows @ self.theta
        if np.abs(gaps).max() > NO_GAP:
            correction, extra = self.newton.solve(np.zeros(len(self.theta)), gaps)
            if np.abs(extra).max() < HARMLESS_CHANGE:
                self.theta, self.multipliers = self.theta + correction, self.multipliers + extra


@lru_cache(maxsize=4)
def _nudged_margins(n: int) -> Floats:
    """Each point's margin, until the end: 1, plus a hair's breadth that differs for each.

    Where many kinks meet (repeated points, grids, w = 0) the walk could otherwise go in circles.
    """
    spread = np.arange(n, dtype=float) ** 2 * GOLDEN_RATIO
    margins: Floats = 1 + TOLERANCE * (spread - np.floor(spread))
    return margins


class _Newton:
    """The conditions for the least objective that holds the active points at given margins."""

    def __init__(self, penalty: Floats, active_rows: Floats) -> None:
        self.active_rows, size = active_rows, len(penalty)
        self.system = np.zeros((size + len(active_rows),) * 2)
        self.system.ravel()[:: len(self.system) + 1][:size] = penalty  # The diagonal.
        self.system[:size, size:] = -active_rows.T
        self.system[size:, :size] = active_rows
        self.inverse = np.linalg.inv(self.system)

    def solve(self, gradient: Floats, gaps: Floats) -> tuple[Floats, Floats]:
        """The step there that moves their margins by `gaps`, and each one's multiplier."""
        wanted = np.concatenate([-gradient, gaps])
        solution = self.inverse @ wanted
        # The two halves can differ by twenty orders of magnitude; refining recovers the smaller.
        solution += self.inverse @ (wanted - self.system @ solution)
        return solution[: len(gradient)], solution[len(gradient) :]


def _line_search(
    shortfall: Floats, rates: Floats, inside: Mask, slope: float, curvature: float
) -> tuple[float, Indices, int | None]:
    """Find the lowest place on a line: how far it is, the kinks before it, and any that it is on.

    A point's shortfall falls at its rate, and the slope jumps by |rate| as its kink is crossed.
    """
    speeds = np.abs(rates)
    moves = speeds > max(NEGLIGIBLE * speeds.max(), NO_FORCE)
    ahead = (moves & (inside == (rates > 0))).nonzero()[0]
    distances = np.maximum(shortfall[ahead] / rates[ahead], 0)
    order = distances.argsort()
    ahead, distances = ahead[order], distances[order]
    slopes = slope + np.concatenate([[0.0], speeds[ahead].cumsum()])

    # Stop at the first kink with an uphill slope behind it, or in the smooth part before that.
    count = int((slopes[1:] + curvature * distances).searchsorted(0.0))
    if count < len(ahead) and slopes[count] + curvature * distances[count] <= 0:
        return float(distances[count]), ahead[:count], int(ahead[count])
    return float(-slopes[count] / curvature) if curvature else 1.0, ahead[:count], None
