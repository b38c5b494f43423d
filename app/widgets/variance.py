"""Bias and variance: the lines that many samples from one source give, hard beside soft."""

import math
from dataclasses import dataclass

import numpy as np
import param

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets.synthetic import Clouds, on_circle
from boundarylab.core.models.svm.svc import SVC, NotSeparableError
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import Steps, as_part
from boundarylab.drawing import margins
from boundarylab.figure.controls import Button, Control, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import Memo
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
CENTRE, LEAN = np.array([1.2, 0.0]), 0.7
SOURCE = Clouds(np.array([[-CENTRE], [CENTRE]]), spread=1.0, correlation=LEAN)
COVARIANCE = np.array([[1, LEAN], [LEAN, 1]])
BEST = np.array([1, -LEAN, 0]) / math.hypot(1, LEAN)
BOX = Box.centred(7.6, aspect=1)
MOST_SAMPLES = 200
OWN_LINE = Key("the shown sample's line", "line")
BEST_LINE = Key("best possible line", "line", 2, dash=look.DOTTED)
LINES = Key("one line for each sample", "line", look.MUTED)
AVERAGE = Key("average line", "line", look.ACCENT)

# A line is (β₁, β₂, β₀) with ‖β‖ = 1. A sample that gave none has None.
Lines = dict[int, Floats | None]


def true_error(line: Floats) -> float:
    """The exact share of the source that a line gets wrong."""
    beta, offset = line[:2], line[2]
    scale = math.sqrt(2 * beta @ COVARIANCE @ beta)
    return sum(math.erfc((beta @ CENTRE + side * offset) / scale) for side in (-1, 1)) / 4


@dataclass(frozen=True)
class Bundle:
    """One method's lines, and its error in three parts: the best line's, bias and variance."""

    lines: list[Floats | None]

    @property
    def found(self) -> Floats:
        return np.reshape([line for line in self.lines if line is not None], (-1, 3))

    def parts(self) -> dict[str, float] | None:
        if not len(self.found):
            return None
        error = float(np.mean([true_error(line) for line in self.found]))
        of_average = true_error(self.found.mean(axis=0))
        return {
            "error": error,
            "bias": of_average - true_error(BEST),
            "variance": error - of_average,
        }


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
        # Each fills up sample by sample, so work that was interrupted is not lost.
        self._hard: Memo[Lines] = Memo()
        self._soft: Memo[Lines] = Memo()
        self._models: dict[int, SVC] = {}
        self._bundles: list[Bundle] = []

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
        if event.phase == "tap" and event.plot < len(self._bundles):
            gaps = [
                math.inf if line is None else abs(float(line @ (event.x, event.y, 1)))
                for line in self._bundles[event.plot].lines
            ]
            self.set(shown=int(np.argmin(gaps)) + 1)

    def draw(self) -> Drawing:
        hard = self._hard.get((self.seed, self.n), dict)
        soft = self._soft.get((self.seed, self.n, self.C), dict)
        pace = Pace()
        for index in range(self.samples):
            for part, (lines, C) in enumerate(((hard, math.inf), (soft, self.C)), start=2 * index):
                if index not in lines:
                    lines[index] = yield from as_part(self._fit(index, C), part, 2 * self.samples)
            if pace.due():
                yield self._view(hard, soft, index + 1)
        return self._view(hard, soft, self.samples)

    def _sample(self, index: int) -> tuple[Floats, Indices]:
        return SOURCE.sample(self.n, RandomStream(self.seed * MOST_SAMPLES + index))

    def _fit(self, index: int, C: float) -> Steps[Floats | None]:
        model = SVC(kernel="linear", warm_start=True)
        if math.isfinite(C):
            model = self._models.setdefault(index, model)
        model.C = C
        try:
            machine = (yield from model.fit_steps(*self._sample(index))).machines_[0, 1]
        except NotSeparableError:
            return None
        return (
            None if machine.flat else np.append(model.coef_, machine.b) * machine.margin_width / 2
        )

    def _view(self, hard_lines: Lines, soft_lines: Lines, done: int) -> View:
        hard = Bundle([hard_lines[index] for index in range(done)])
        judged = [not self.paired or line is not None for line in hard.lines]
        soft = Bundle([soft_lines[index] if judged[index] else None for index in range(done)])
        self._bundles = [hard, soft]
        parts = {"hard": hard.parts(), "soft": soft.parts()}
        failed = done - len(hard.found)
        errors = {name: percent(part["error"]) if part else "–" for name, part in parts.items()}
        readouts = self.drawn(
            lines=[
                Readout("No hard margin", f"{failed} of {done}"),
                Readout("True error, hard", errors["hard"], "hard.error"),
            ],
            soft=[Readout("True error, soft", errors["soft"], "soft.error")],
        )
        readouts.append(Readout("Best possible", percent(true_error(BEST))))
        message = self._message(hard, parts["hard"], parts["soft"])
        return View(
            [
                self._scene(hard, "Hard margin"),
                *self.drawn(soft=[self._scene(soft, f"Soft, C = {short(self.C)}")]),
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

    def _scene(self, bundle: Bundle, title: str) -> Scene:
        scene = Scene(BOX, None, None, title)
        outline = on_circle(np.linspace(0, 2 * np.pi, 40)) @ np.linalg.cholesky(COVARIANCE).T
        for index, centre in enumerate((-CENTRE, CENTRE)):
            for deviations in (1, 2):
                scene.fill(centre + deviations * outline, index, 0.09)

        def ends(line: Floats) -> Floats:
            return scene.level_line(line[:2], line[2])

        if self.draws("lines"):
            scene.line(
                joined([ends(line) for line in bundle.found]), look.MUTED, width=1, alpha=0.4
            )
        X, y = self._sample(self.shown - 1)
        if self.shown <= len(bundle.lines):
            if (own := bundle.lines[self.shown - 1]) is not None:
                scene.line(ends(own), width=1.6)
            else:
                margins.overlapping_hulls(scene, X, y, (0, 1), None)
        if len(bundle.found) and self.draws("average"):
            scene.line(ends(bundle.found.mean(axis=0)), look.ACCENT, width=3)
        scene.line(ends(BEST), 2, width=3, dash=BEST_LINE.dash)
        scene.points(X, y, size=8)
        return scene

    def _message(
        self, bundle: Bundle, hard: dict[str, float] | None, soft: dict[str, float] | None
    ) -> str:
        if not hard or not soft:
            return "No sample has a hard margin: the classes mingle in each. Try fewer points."
        if self.shown <= len(bundle.lines) and bundle.lines[self.shown - 1] is None:
            return f"Sample {self.shown} has no hard margin: its hulls overlap."
        if len(bundle.found) < 2:
            return "One line says nothing about variance. Draw more samples."
        bias, variance = (
            "about the same" if abs(gap) < 0.001 else "more" if gap > 0 else "less"
            for gap in (soft["bias"] - hard["bias"], soft["variance"] - hard["variance"])
        )
        return (
            f"Here the soft margin has {variance} variance and {bias} bias. "
            "Tap a line to see its sample."
        )


def _sum(name: str, parts: dict[str, float] | None) -> str:
    if not parts:
        return maths("{}: no line to measure", name)
    terms = parts["error"], true_error(BEST), parts["bias"], parts["variance"]
    written = maths("{}: {} = {} + {} + {}", name, *(fixed(100 * term) for term in terms))
    return written.replace("+ −", "− ")
