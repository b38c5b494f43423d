"""An SVM and logistic regression on one data set. They differ in one curve: the loss."""

import cmath
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import param

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.models.svm.svc import SVC
from boundarylab.core.steps import as_part
from boundarylab.figure.controls import Button, Control, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.sample import cached_dataset
from boundarylab.figure.settings import cost_setting, omissions
from boundarylab.figure.text import count, fixed, maths, percent
from boundarylab.figure.view import Drawing, Readout, View, in_words
from boundarylab.figure.widget import SeededWidget
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.labels import name_classes, name_line
from boundarylab.plots.scene import Align, Axis, Scene

POINTS, TEST_POINTS, FURTHEST = 30, 2000, 100
PLANE = Box.centred(11, aspect=1)
CURVES = Box(-4, 4, -0.45, 5.2, aspect=1)
LEADS = np.linspace(CURVES.left, CURVES.right, 65)


class Method(NamedTuple):
    """It minimises ½‖w‖² + C Σ loss(y f(x))."""

    title: str
    loss: Callable[[Floats], Floats]
    color: int


METHODS = {
    "hinge": Method("SVM", lambda lead: np.maximum(0, 1 - lead), look.INK),
    "log": Method("logistic", lambda lead: np.logaddexp(0, -lead), look.ACCENT),
}


class Optimum(NamedTuple):
    w: Floats
    b: float
    lead: float  # y f(x) at the stray point
    loss: float  # that the stray point is charged
    test_error: float


class Losses(SeededWidget):
    title = "Hinge loss and log loss"
    summary = "Fit an SVM and logistic regression to the same points, and drag one far away."
    plot_count = 2

    C = cost_setting(1.0, slider=(0.01, 100))
    direction = param.Number(
        135, bounds=(-180, 180), doc="Where the stray point, of class A, lies: degrees from x₁."
    )
    distance = param.Number(
        2, bounds=(0, FURTHEST), softbounds=(0, 30), step=0.1, label="Stray's distance",
        doc="How far the stray point is from the middle of the plot.",
    )  # fmt: skip
    omit = omissions("hinge", "log", "errors")

    def prepare(self) -> None:
        self._svm = SVC(kernel="linear", warm_start=True)
        self._logistic = LogisticRegression(warm_start=True)

    def controls(self) -> list[Control]:
        return [Slider("distance"), Slider("C", log=True), Button(self.resample, "New sample")]

    def pointer(self, event: Pointer) -> None:
        if event.plot == 0 and event.phase in ("tap", "drag", "drop"):
            distance, turn = cmath.polar(complex(event.x, event.y))
            self.set(direction=round(math.degrees(turn), 1), distance=round(distance, 2))

    def draw(self) -> Drawing:
        data = cached_dataset("overlap", POINTS + TEST_POINTS, seed=self.seed)
        turn = math.radians(self.direction)
        stray = self.distance * np.array([math.cos(turn), math.sin(turn)])
        X, y = np.vstack([data.X[:POINTS], stray]), np.append(data.y[:POINTS], 0)
        self._svm.C = self._logistic.C = self.C
        svm = yield from as_part(self._svm.fit_steps(X, y), 0, 2)
        logistic = yield from as_part(self._logistic.fit_steps(X, y), 1, 2)
        fits = {}
        for name, w, b in (
            ("hinge", svm.coef_[0], float(svm.intercept_[0])),
            ("log", logistic.coef_[0], float(logistic.intercept_[0])),
        ):
            lead = -(stray @ w + b)
            wrong = (data.X[POINTS:] @ w + b > 0) != data.y[POINTS:]
            fits[name] = Optimum(w, b, float(lead), float(METHODS[name].loss(lead)), wrong.mean())

        shown = {name: fit for name, fit in fits.items() if self.draws(name)}
        readouts = [
            Readout(f"Stray's {name} loss", fixed(fit.loss), f"{name}.loss")
            for name, fit in shown.items()
        ]
        for name, fit in shown.items() if self.draws("errors") else ():
            label = f"Test error, {METHODS[name].title}"
            readouts.append(Readout(label, percent(fit.test_error), f"{name}.test_error"))
        message = _message(fits["hinge"].lead)
        return View(
            [_plane(X, y, shown), _curves(shown)],
            f"{count(len(y), 'point')}, beside each loss against y f(x). "
            + in_words(readouts)
            + message,
            results={name: fit._asdict() for name, fit in fits.items()},
            readouts=readouts,
            formulas=[maths("both minimise ½‖*w*‖² + *C* Σ loss(*y* *f*(*x*))")],
            message=message,
        )


def _plane(X: Floats, y: Indices, fits: dict[str, Optimum]) -> Scene:
    scene = Scene(PLANE, title="The points")
    for name, fit in fits.items():
        title, _, color = METHODS[name]
        scene.line(scene.level_line(fit.w, fit.b), color)
        name_line(scene, fit.w, fit.b, title, color, low=name == "log")
    scene.points(X[:-1], y[:-1], size=7)
    name_classes(scene, X[:-1], y[:-1], "AB")
    # Beyond the plot, the stray point's handle waits at the edge, in its direction.
    beyond = float(abs(X[-1]).max()) / PLANE.right
    place = X[-1] * 0.95 / beyond if beyond > 1 else X[-1]
    scene.markers(place, look.INK, size=28, alpha=0.14)
    if beyond <= 1:
        scene.points(place, [0], size=11)
    words = f"stray, {np.hypot(*X[-1]):.0f} away" if beyond > 1 else "stray"
    side: Align = "right" if place[0] > 0.6 * PLANE.right else "left"
    across, up = -10 if side == "right" else 10, -18 if place[1] > 0.8 * PLANE.top else 18
    scene.text(place, words, align=side, offset=(across, up))
    scene.handle("stray", place, "Stray point")
    return scene


def _curves(fits: dict[str, Optimum]) -> Scene:
    scene = Scene(CURVES, Axis("y f(x)"), Axis("loss"), "What a point is charged")
    scene.fill([(CURVES.left, -1), (0, -1), (0, 6), (CURVES.left, 6)], look.MUTED, 0.08)
    scene.text((0, CURVES.top), "wrong", look.MUTED, align="right", offset=(-5, -10))
    scene.text((0, CURVES.top), "right", look.MUTED, align="left", offset=(5, -10))
    scene.line([(CURVES.left, 1), (0, 1), (0, 0), (CURVES.right, 0)], look.MUTED, width=1.5)
    scene.text((CURVES.left, 1), "0–1", look.MUTED, align="left", offset=(5, -10))
    for name, fit in fits.items():
        _, loss, color = METHODS[name]
        scene.line(np.column_stack([LEADS, loss(LEADS)]), color, width=2.5)
        side: Align = "left" if name == "hinge" else "right"
        at = (-2.2, float(loss(np.array(-2.2))))
        scene.text(at, name, color, align=side, offset=(9, 5) if side == "left" else (-7, -7))
        if CURVES.left <= fit.lead <= CURVES.right:
            scene.points((fit.lead, fit.loss), [0], size=11)
    return scene


def _message(lead: float) -> str:
    if lead > 1 - 1e-6:
        return "The stray is outside the SVM's band. The hinge charges nothing; log loss a little."
    if lead > 0:
        return "The stray is on its own side, but near the line, so both losses charge it."
    return "The stray is on the wrong side. Both charges grow with its distance, without limit."
