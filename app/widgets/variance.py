"""Bias and variance: the lines that many samples from one source give, hard beside soft."""

import math

import numpy as np
import param

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets.synthetic import Clouds, on_circle
from boundarylab.core.models.svm.svc import SVC, NotSeparableError
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.solvers.svm.many import solve_many
from boundarylab.core.steps import Steps, as_part, between
from boundarylab.drawing import margins
from boundarylab.figure.controls import Button, Control, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import Memo, remembered
from boundarylab.figure.settings import cost_setting, omissions
from boundarylab.figure.text import count, fixed, maths, percent, short
from boundarylab.figure.view import Drawing, Pace, Readout, View, in_words
from boundarylab.figure.widget import SeededWidget
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene, joined

# The clouds lean, so the best line is not square to the way between their centres. A very soft
# margin heeds little but the centres, and that is its bias.
APART, LEAN = 1.2, 0.7
CENTRE = np.array([APART, 0])
SOURCE = Clouds(np.array([[-CENTRE], [CENTRE]]), spread=1.0, correlation=LEAN)
COVARIANCE = np.array([[1, LEAN], [LEAN, 1]])
OUTLINE = on_circle(np.linspace(0, 2 * np.pi, 40)) @ np.linalg.cholesky(COVARIANCE).T
BEST = np.array([1, -LEAN, 0]) / math.hypot(1, LEAN)
BOX = Box.centred(7.6, aspect=1)
MOST_SAMPLES = 200
OWN_LINE = Key("the shown sample's line", "line")
BEST_LINE = Key("best possible line", "line", 2, dash=look.DOTTED)
LINES = Key("one line for each sample", "line", look.MUTED)
AVERAGE = Key("average line", "line", look.ACCENT)

# Each sample's line is (β₁, β₂, β₀) with ‖β‖ = 1. `Lines` leaves out the samples that gave none.
Fits = dict[int, Floats | None]
Lines = dict[int, Floats]
Parts = dict[str, float] | None


def true_error(line: Floats) -> float:
    """The exact share of the source that a line gets wrong."""
    across, up, offset = line.tolist()
    scale, at_centre = math.sqrt(2 * (across**2 + 2 * LEAN * across * up + up**2)), across * APART
    return (math.erfc((at_centre - offset) / scale) + math.erfc((at_centre + offset) / scale)) / 4


def error_parts(lines: Lines) -> Parts:
    """One method's mean error, and what its bias and its variance add to the best line's."""
    if not lines:
        return None
    error = float(np.mean([true_error(line) for line in lines.values()]))
    of_average = true_error(_average(lines))
    return {"error": error, "bias": of_average - true_error(BEST), "variance": error - of_average}


class Variance(SeededWidget):
    title = "Bias and variance"
    summary = "Overlay the borders of many samples, for a hard margin and for a soft one."
    plot_count = 2

    C = cost_setting(0.3, slider=(0.01, 100))
    n = param.Integer(
        20, bounds=(4, 500), softbounds=(6, 80), step=2, label="Points in a sample",
        doc="How many points each sample has.",
    )  # fmt: skip
    samples = param.Integer(
        30, bounds=(1, MOST_SAMPLES), softbounds=(1, 100), label="Samples",
        doc="How many samples to draw.",
    )  # fmt: skip
    shown = param.Integer(
        1, bounds=(1, MOST_SAMPLES), label="Show sample", doc="Whose points to show, from 1."
    )
    paired = param.Boolean(
        False, doc="Judge the soft margin only on the samples that also have a hard one."
    )
    omit = omissions("lines", "average", "soft")

    def prepare(self) -> None:
        self._samples = remembered(_samples)
        # Each fills up sample by sample, so work that was interrupted is not lost.
        self._hard: Memo[Fits] = Memo()
        self._soft: Memo[Fits] = Memo()
        self._drawn: list[Lines] = []  # on each plot

    def controls(self) -> list[Control]:
        return [
            Button(self.resample, "Draw new samples", primary=True),
            Slider("C", log=True),
            Slider("n"),
            Slider("samples"),
            Slider("shown", span=(1, self.samples)),
        ]

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        self.set(shown=min(self.shown, self.samples))

    def pointer(self, event: Pointer) -> None:
        if event.phase == "tap" and event.plot < len(self._drawn):
            lines, at = self._drawn[event.plot], (event.x, event.y, 1)
            self.set(shown=1 + min(lines, key=lambda index: abs(lines[index] @ at), default=0))

    def draw(self) -> Drawing:
        hard = self._hard.get((self.seed, self.n), dict)
        key = self.seed, self.n, self.samples, self.C
        soft = yield from between(self._soft.steps(key, self._fit_together), 0, 0)
        pace = Pace()
        for index in range(self.samples):
            for part, (lines, C) in enumerate(((hard, math.inf), (soft, self.C)), start=2 * index):
                if index not in lines:
                    lines[index] = yield from as_part(self._fit(index, C), part, 2 * self.samples)
            if pace.due():
                yield self._view(hard, soft, index + 1)
        return self._view(hard, soft, self.samples)

    def _sample(self, index: int) -> tuple[Floats, Indices]:
        X, y = self._samples(self.seed, self.n, self.samples)
        return X[index], y

    def _fit_together(self) -> Steps[Fits]:
        """The soft margins, but for any that are too extreme for this quick way."""
        X, y = self._samples(self.seed, self.n, self.samples)
        lines, solved = yield from solve_many(X, 2.0 * y - 1, self.C)
        return {i: lines[i] / math.hypot(*lines[i, :2]) for i in solved.nonzero()[0].tolist()}

    def _fit(self, index: int, C: float) -> Steps[Floats | None]:
        model = SVC(C, kernel="linear")
        try:
            machine = (yield from model.fit_steps(*self._sample(index))).machines_[0, 1]
        except NotSeparableError:
            return None
        return (
            None if machine.flat else np.append(model.coef_, machine.b) * machine.margin_width / 2
        )

    def _view(self, hard_fits: Fits, soft_fits: Fits, done: int) -> View:
        hard = {i: line for i in range(done) if (line := hard_fits[i]) is not None}
        judged = hard if self.paired else range(done)
        soft = {i: line for i in judged if (line := soft_fits[i]) is not None}
        self._drawn = [hard, soft]
        parts = {"hard": error_parts(hard), "soft": error_parts(soft)}
        failed = done - len(hard)
        errors = {name: percent(part["error"]) if part else "–" for name, part in parts.items()}
        readouts = self.drawn(
            lines=[
                Readout("No hard margin", f"{failed} of {done}"),
                Readout("True error, hard", errors["hard"], "hard.error"),
            ],
            soft=[Readout("True error, soft", errors["soft"], "soft.error")],
        )
        readouts.append(Readout("Best possible", percent(true_error(BEST))))
        message = self._message(hard, done, parts["hard"], parts["soft"])
        return View(
            [
                self._scene(hard, done, "Hard margin"),
                *self.drawn(soft=[self._scene(soft, done, f"Soft, C = {short(self.C)}")]),
            ],
            f"The borders of {count(done, 'sample')} of {self.n} points, overlaid. "
            + in_words(readouts)
            + message,
            results={"samples": done, "no_hard_margin": failed, "best_error": true_error(BEST)}
            | parts,
            legend=[
                *legend.class_keys("AB"),
                OWN_LINE,
                BEST_LINE,
                *self.drawn(lines=[LINES], average=[AVERAGE]),
            ],
            readouts=readouts,
            formulas=[
                maths("error = best + bias + variance, in %"),
                *(_sum(name, part) for name, part in parts.items()),
            ],
            message=message,
        )

    def _scene(self, lines: Lines, done: int, title: str) -> Scene:
        scene = Scene(BOX, None, None, title)
        for index, centre in enumerate((-CENTRE, CENTRE)):
            for deviations in (1, 2):
                scene.fill(centre + deviations * OUTLINE, index, 0.09)
        if self.draws("lines"):
            scene.line(_path(*lines.values()), look.MUTED, width=1, alpha=0.4)
        X, y = self._sample(self.shown - 1)
        if self.shown - 1 in lines:
            scene.line(_path(lines[self.shown - 1]), width=1.6)
        elif self.shown <= done:
            margins.overlapping_hulls(scene, X, y, (0, 1), None)
        if lines and self.draws("average"):
            scene.line(_path(_average(lines)), look.ACCENT, width=3)
        scene.line(_path(BEST), 2, width=3, dash=BEST_LINE.dash)
        scene.points(X, y, size=8)
        return scene

    def _message(self, lines: Lines, done: int, hard: Parts, soft: Parts) -> str:
        if not hard or not soft:
            return "No sample has a hard margin: the classes mingle in each. Try fewer points."
        if self.shown <= done and self.shown - 1 not in lines:
            return f"Sample {self.shown} has no hard margin: its hulls overlap."
        if len(lines) < 2:
            return "One line says nothing about variance. Draw more samples."
        bias, variance = (
            "about the same" if abs(gap) < 0.001 else "more" if gap > 0 else "less"
            for gap in (soft["bias"] - hard["bias"], soft["variance"] - hard["variance"])
        )
        return (
            f"Here the soft margin has {variance} variance and {bias} bias. "
            "Tap a line to see its sample."
        )


def _samples(seed: int, n: int, count: int) -> tuple[Floats, Indices]:
    """Each sample's points, and the classes, which are the same in all."""
    drawn = [SOURCE.sample(n, RandomStream(seed * MOST_SAMPLES + index)) for index in range(count)]
    return np.array([X for X, _ in drawn]), drawn[0][1]


def _path(*lines: Floats) -> Floats:
    """Each of them, from beyond one edge of the plot to beyond another."""
    table = np.reshape(lines, (-1, 1, 3))
    table = table / np.hypot(table[..., :1], table[..., 1:2])  # An average's β is shorter than 1.
    beta, offset = table[..., :2], table[..., 2:].clip(-BOX.width, BOX.width)
    return joined(-offset * beta + BOX.width * beta[..., ::-1] * [(1, -1), (-1, 1)])


def _average(lines: Lines) -> Floats:
    return np.array(np.mean([*lines.values()], axis=0))


def _sum(name: str, parts: Parts) -> str:
    if not parts:
        return maths("{}: no line to measure", name)
    terms = parts["error"], true_error(BEST), parts["bias"], parts["variance"]
    written = maths("{}: {} = {} + {} + {}", name, *(fixed(100 * term) for term in terms))
    return written.replace("+ −", "− ")
