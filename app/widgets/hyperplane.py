"""One linear rule on one, two and three features: a point, a line, a plane."""

from typing import Any

import numpy as np
import param

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.numerics.geometry import project
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.drawing import regions
from boundarylab.figure.camera import Camera, camera_settings
from boundarylab.figure.controls import Button, Control, Segments, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import remembered
from boundarylab.figure.text import count, fixed, linear, maths
from boundarylab.figure.view import Readout, View
from boundarylab.figure.widget import SeededWidget, action
from boundarylab.plots import legend, look
from boundarylab.plots.box import ASPECT, Box
from boundarylab.plots.scene import Axis, Scene, joined
from boundarylab.plots.space import PLANE, Space
from boundarylab.widgets import mistakes

POINTS, SIDE, MAX_SHIFT = 44, 6.0, 2.5
MIDDLE = np.full(3, SIDE / 2)
APART = np.array([0.58, 0.46, 0.67])  # the direction in which the classes differ
BOX = Box(-1, SIDE + 1, 0, SIDE)
NAMES = ("x₁", "x₂", "x₃")
SHAPES = ("point", "line", "plane")
STORIES = (
    "On a line of one feature, the boundary is a single point. Drag it along.",
    "In a plane of two features, the boundary is a line. Drag its handle to shift it.",
    "In a space of three features, the boundary is a plane. Drag to turn the view.",
)


class Hyperplane(SeededWidget):
    title = "Point, line, plane"
    summary = (
        "Give a linear rule one, two or three features, and see its boundary gain a dimension."
    )

    features: Any = param.Selector(
        default=3, objects={"1": 1, "2": 2, "3": 3}, label="Features",
        doc="How many of the three features the model sees.",
    )  # fmt: skip
    shift = param.Number(
        0, bounds=(-MAX_SHIFT, MAX_SHIFT), step=0.05, label="Shift the boundary",
        doc="How far the boundary is moved from the fitted one, in the direction of w.",
    )  # fmt: skip
    azimuth, elevation = camera_settings()

    def prepare(self) -> None:
        self.camera, self._fitted = Camera(self), remembered(_fit)

    def controls(self) -> list[Control]:
        turning = [self.camera.controls(), Button(self.edge_on, "Look along the plane")]
        return [
            Segments("features"),
            Slider("shift"),
            *(turning if self.features == 3 else []),
            Button(self.resample, "New sample"),
        ]

    @action
    def edge_on(self) -> None:
        """Turn the 3-D view until the plane looks like a line."""
        self.set(features=3)
        self.camera.look_from(self._room().edge_on(self._fitted(self.seed, self.features)[2]), 0)

    def pointer(self, event: Pointer) -> None:
        if self.features == 3:
            self.camera.turn(event)
        elif event.handle and event.phase in ("drag", "drop"):
            _, _, w, b = self._fitted(self.seed, self.features)
            distance = float((w @ (event.x, event.y)[: self.features] + b) / np.linalg.norm(w))
            self.set(shift=round(min(MAX_SHIFT, max(-MAX_SHIFT, distance)), 2))

    def draw(self) -> View:
        X, y, w, b = self._fitted(self.seed, self.features)
        b -= self.shift * float(np.linalg.norm(w))
        wrong, dimension = (X @ w + b > 0) != y, self.features - 1
        scene = (_on_a_line, _in_a_plane, self._in_space)[dimension](X, y, w, b)
        keys = (
            [legend.Key("boundary", "marker"), legend.PROBABILITY],
            [legend.BOUNDARY, legend.PROBABILITY],
            [PLANE],
        )[dimension]
        terms = [maths(f"*x*{name[1]}") for name in NAMES[: self.features]]
        return View(
            [scene],
            f"With {count(self.features, 'feature')}, the boundary is a {SHAPES[dimension]}, which "
            f"has {count(dimension, 'dimension')}. {mistakes.sentence(wrong)}",
            results=mistakes.results(wrong)
            | {"w": w, "b": b, "boundary": SHAPES[dimension], "boundary_dimension": dimension}
            | {"slant": self._room().slant(w) if self.features == 3 else None},
            legend=[*legend.class_keys("AB"), *keys],
            readouts=[
                Readout("Feature space", f"{self.features}-D"),
                Readout("Boundary", f"{dimension}-D {SHAPES[dimension]}"),
                mistakes.readout(wrong),
            ],
            formulas=[maths("{} = 0", linear(w, terms, b, decimals=2))],
            message=STORIES[dimension],
        )

    def _room(self) -> Space:
        return self.camera.space(np.zeros(3), np.full(3, SIDE))

    def _in_space(self, X: Floats, y: Indices, w: Floats, b: float) -> Scene:
        room = self._room()
        scene, feet = room.scene(NAMES, ASPECT), project(X, w, b)
        room.plane(scene, w, b)
        hidden = room.hidden(X, w, b)
        stems = np.stack([room.project(X), room.project(feet)], axis=1)
        for k in (0, 1):
            for behind, alpha in ((True, 0.18), (False, 0.5)):
                chosen = (y == k) & (hidden == behind) & room.holds(feet)
                scene.line(joined(stems[chosen]), k, width=1, alpha=alpha)
        room.points(scene, X, y, hidden)
        return scene


def _fit(seed: int, features: int) -> tuple[Floats, Indices, Floats, float]:
    """X, y, w and b. The points are one even cloud, cut into halves that are then pulled apart."""
    cloud = 0.8 * SIDE * (RandomStream(seed).uniform(POINTS, 3) - 0.5)
    y = (cloud @ APART).argsort().argsort() * 2 // POINTS
    X = (MIDDLE + cloud + np.outer(1.2 * (y - 0.5), APART))[:, :features]
    model = LogisticRegression().fit(X, y)
    return X, y, model.coef_[0], float(model.intercept_[0])


def _on_a_line(X: Floats, y: Indices, w: Floats, b: float) -> Scene:
    scene, level = Scene(BOX, y=Axis("", {})), SIDE / 2
    regions.shade_linear(scene, (w[0], 0), b)
    # One feature has no up and down, so keep only a ribbon of the shading, and no upright line.
    scene.lines.clear()
    if scene.image is not None:
        heights = np.linspace(BOX.bottom, BOX.top, len(scene.image))
        scene.image[abs(heights - level) > 0.5] = 0
    scene.line([(BOX.left, level), (BOX.right, level)], look.MUTED, width=1)
    scene.points(np.insert(X, 1, level, axis=1), y, alpha=0.8)
    scene.knobs("boundary", (-b / w[0], level), "Boundary")
    scene.text((-b / w[0], level + 0.5), f"x₁ = {fixed(-b / w[0])}", offset=(0, 12))
    return scene


def _in_a_plane(X: Floats, y: Indices, w: Floats, b: float) -> Scene:
    scene = Scene(BOX)
    regions.shade_linear(scene, w, b)
    scene.points(X, y)
    scene.knobs("boundary", project(MIDDLE[:2], w, b), "Boundary")
    return scene
