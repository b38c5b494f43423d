"""Gradient descent: steps downhill on the loss, beside the boundary that they move."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import param

from boundarylab.core.activations import sigmoid
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import make_dataset
from boundarylab.core.numerics.grid import grid_points
from boundarylab.drawing import regions
from boundarylab.figure.controls import Button, Control, Row, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import Memo
from boundarylab.figure.settings import omissions
from boundarylab.figure.text import count, fixed, maths, short
from boundarylab.figure.view import Readout, View, in_words
from boundarylab.figure.widget import SeededWidget, action
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.labels import name_classes
from boundarylab.plots.scene import Axis, Scene, joined
from boundarylab.plots.shading import contour

POINTS, NOISE, LAST_STEP = 60, 1.5, 60
REACH = 4.0  # of each weight, on the map
MAP = Box.centred(2 * REACH, aspect=1)
HEIGHTS = (0.01, 0.05, 0.15, 0.35, 0.7, 1.3, 2.3, 4, 7, 12)  # of the contours, above the lowest
ARRIVED = HEIGHTS[0]
NEWTON_STEPS = 20
PULL_LENGTH = 0.35  # of a point's pull as drawn, in units of (y − p) x


class LossSurface(NamedTuple):
    """The loss of every pair of weights on one sample. The intercept stays at 0."""

    X: Floats
    y: Indices

    def loss(self, w: Floats) -> Floats:
        """For weights (..., 2)."""
        losses: Floats = np.logaddexp(0, (1 - 2 * self.y) * (w @ self.X.T)).mean(axis=-1)
        return losses

    def misses(self, w: Floats) -> Floats:
        """p − y, for each point."""
        return sigmoid(self.X @ w) - self.y

    def gradient(self, w: Floats) -> Floats:
        return self.misses(w) @ self.X / len(self.y)

    def bottom(self) -> Floats:
        """By Newton's method. `LogisticRegression` would also move the intercept."""
        w = np.zeros(2)
        for _ in range(NEWTON_STEPS):
            p = sigmoid(self.X @ w)
            w = w - np.linalg.solve(self.X.T * (p * (1 - p)) @ self.X / len(p), self.gradient(w))
        return w


class LossMap(NamedTuple):
    valley: LossSurface
    bottom: Floats
    contours: Floats


class Descent(SeededWidget):
    title = "Gradient descent"
    summary = "Step downhill on the loss, take too large a step, and put a feature out of scale."
    plot_count = 2
    reset_by = (("playing", "steps"),)

    w1 = param.Number(-2.5, bounds=(-REACH, REACH), doc="The first weight, before any step.")
    w2 = param.Number(-2, bounds=(-REACH, REACH), doc="The second weight, before any step.")
    steps = param.Integer(0, bounds=(0, LAST_STEP), label="Steps", doc="How many steps to take.")
    learning_rate = param.Number(
        1, bounds=(1e-4, 100), softbounds=(0.01, 100), label="Learning rate η",
        doc="What the gradient is multiplied by to make a step.",
    )  # fmt: skip
    stretch = param.Number(
        1, bounds=(1, 10), step=0.1, label="Multiply x₂ by",
        doc="A factor on the second feature, as if it were measured in smaller units.",
    )  # fmt: skip
    playing = param.Boolean(False, doc="Whether steps are being taken by themselves.")
    omit = omissions("gradient", "pulls")

    def prepare(self) -> None:
        self._trail: Memo[list[Floats]] = Memo()

    def controls(self) -> list[Control]:
        return [
            Row(
                Button(
                    self.step, "Step", primary=True, enabled=self.steps < LAST_STEP, repeats=True
                ),
                Button(self.play, "Pause" if self.playing else "Play"),
            ),
            Slider("steps"),
            Slider("learning_rate", log=True),
            Slider("stretch"),
            Button(self.resample, "New sample"),
        ]

    @action
    def step(self) -> None:
        """Take one step against the gradient."""
        self.set(steps=min(LAST_STEP, self.steps + 1))

    @action
    def play(self) -> None:
        """Start or stop stepping. After the last step, start over."""
        self.set(playing=not self.playing, steps=self.steps % LAST_STEP)

    def tick(self) -> None:
        if self.playing:
            steps = min(LAST_STEP, self.steps + 1)
            self.set(steps=steps, playing=steps < LAST_STEP)

    def pointer(self, event: Pointer) -> None:
        if event.plot == 1 and event.phase in ("tap", "drag", "drop"):
            w1, w2 = np.clip([event.x, event.y], -REACH, REACH).round(2).tolist()
            self.set(w1=w1, w2=w2)

    def draw(self) -> View:
        chart = _survey(self.seed, self.stretch)
        valley, start, rate = chart.valley, np.array([self.w1, self.w2], float), self.learning_rate
        trail = self._trail.get((self.seed, self.stretch, start, rate), lambda: [start])
        while len(trail) <= self.steps:
            trail.append(trail[-1] - rate * valley.gradient(trail[-1]))
        path = np.array(trail[: self.steps + 1])
        w, gradient, losses = path[-1], valley.gradient(path[-1]), valley.loss(path)
        lowest = float(valley.loss(chart.bottom))
        rises = int((np.diff(losses) > 1e-9).sum())
        excess = round(round(float(losses[-1]), 3) - round(lowest, 3), 3)  # so that they add up
        readouts = [
            Readout("Loss", fixed(losses[-1], 3), "loss"),
            Readout("Lowest", fixed(lowest, 3), "lowest_loss"),
            Readout("Above it", fixed(excess, 3), "excess_loss"),
        ]
        readouts += [Readout("Steps", str(self.steps))] * self.draws("gradient")
        message = self._message(excess, rises)
        return View(
            [self._points_scene(valley, w), self._map_scene(chart, path, gradient)],
            f"The weights are {fixed(w[0])} and {fixed(w[1])}. {in_words(readouts)}{message}",
            results={
                "w": w,
                "gradient": gradient,
                "loss": losses[-1],
                "losses": losses,
                "lowest_loss": lowest,
                "excess_loss": losses[-1] - lowest,
                "rises": rises,
            },
            readouts=readouts,
            formulas=[
                maths(
                    "next *w* = {} − {} × {}", _pair(w), short(self.learning_rate), _pair(gradient)
                )
            ],
            message=message,
            playing=self.playing,
        )

    def _points_scene(self, valley: LossSurface, w: Floats) -> Scene:
        box = Box(-3, 3, -3 * self.stretch, 3 * self.stretch, aspect=1)
        scene = Scene(box, title="The points")
        regions.shade_linear(scene, w, 0, draft=self.draft or self.playing)
        if self.draws("pulls"):
            tips = valley.X - PULL_LENGTH * valley.misses(w)[:, None] * valley.X
            scene.line(joined(np.stack([valley.X, tips], axis=1)), look.ACCENT, width=1.6)
        scene.points(valley.X, valley.y, size=7)
        name_classes(scene, valley.X, valley.y, "AB")
        return scene

    def _map_scene(self, chart: LossMap, path: Floats, gradient: Floats) -> Scene:
        scene = Scene(MAP, Axis("w₁"), Axis("w₂"), "The loss")
        scene.line(chart.contours, look.MUTED, width=1, alpha=0.6)
        scene.markers(chart.bottom, look.INK, shape=look.PLUS, size=9)
        scene.text(chart.bottom, "lowest", offset=(0, 14))
        scene.line(path, look.ACCENT, width=1.6)
        scene.markers(path[1:], look.ACCENT, size=5.5)
        if self.draws("gradient"):
            scene.arrow(path[-1], path[-1] - self.learning_rate * gradient, look.ACCENT)
        scene.knobs("start", path[0], "The starting weights", look.ACCENT)
        return scene

    def _message(self, excess: float, rises: int) -> str:
        if excess < ARRIVED:
            return f"The loss is less than {ARRIVED} above the lowest. The pulls nearly cancel."
        if rises:
            return f"{count(rises, 'step')} went past the valley's floor and raised the loss."
        if not self.steps:
            return "Drag the knob to choose where to start. Then take a step."
        return "Every step has lowered the loss. Steps shrink as the ground flattens."


@lru_cache(maxsize=4)
def _survey(seed: int, stretch: float) -> LossMap:
    data = make_dataset("overlap", POINTS, noise=NOISE, seed=seed)
    standardised = (data.X - data.X.mean(axis=0)) / data.X.std(axis=0)
    valley = LossSurface(standardised * (1, stretch), data.y)
    bottom, across = valley.bottom(), np.linspace(-REACH, REACH, 33)
    up = REACH * np.linspace(-1, 1, 61) ** 3  # close where a stretched valley is narrow
    losses = valley.loss(grid_points(across, up)).reshape(len(up), -1) - valley.loss(bottom)
    # The root of a bowl is a cone, which a coarse grid follows well.
    roots = np.sqrt(np.maximum(losses, 0))
    rings = [contour(across, up, roots, math.sqrt(height)) for height in HEIGHTS]
    return LossMap(valley, bottom, joined(rings))


def _pair(values: Floats) -> str:
    return f"({fixed(values[0])}, {fixed(values[1])})"
