"""The plain solver of core/solvers/smo.py, one step at a time."""

from typing import NamedTuple

import numpy as np
import param

from boundarylab.core.arrays import Floats
from boundarylab.core.solvers import smo
from boundarylab.drawing import margins
from boundarylab.figure.controls import Button, Control, Row, Select, Slider
from boundarylab.figure.events import Effect, Pointer
from boundarylab.figure.memo import Memo
from boundarylab.figure.points import EditablePoints, dataset_choice
from boundarylab.figure.sample import Sample
from boundarylab.figure.settings import Rejected, cost_setting, omissions
from boundarylab.figure.text import count, fixed, linear, maths, short
from boundarylab.figure.view import Readout, View, in_words
from boundarylab.figure.widget import action
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Axis, Scene

LAST_STEP, LEAST_STEPS_SHOWN = 500, 10
MOST_WRITTEN = 12  # αs on the plot
SOURCE_PAGE = "smo.html"
NEXT_PAIR = legend.Key("next pair", "line", look.ACCENT)


class Guess(NamedTuple):
    """Where the solver stands."""

    alpha: Floats
    w: Floats
    b: float
    pair: tuple[int, int] | None  # that the next step changes


class Progress(NamedTuple):
    """At each step so far, the best objective lies between the bound and the objective."""

    objectives: Floats  # ½‖w‖² + C Σξ
    bounds: Floats  # the dual objective, Σα − ½‖w‖²


class SolverRun:
    """The solver's steps so far, on one problem."""

    def __init__(self, sample: Sample, C: float) -> None:
        self._X, self._y, self._C = sample.X, 2.0 * sample.y - 1, C
        self._K = self._X @ self._X.T
        self._problem = self._K, self._y, C
        self._alphas = [np.zeros(len(self._y))]
        self._pairs = [smo.choose_pair(*self._problem, self._alphas[0])]

    def advance(self, steps: int) -> int:
        """Go as far as this step, or as far as the answer, and say which step that is."""
        while len(self._alphas) <= steps and (pair := self._pairs[-1]):
            self._alphas.append(smo.take_step(*self._problem, self._alphas[-1], pair))
            self._pairs.append(smo.choose_pair(*self._problem, self._alphas[-1]))
        return min(steps, len(self._alphas) - 1)

    def guess(self, step: int) -> Guess:
        alpha = self._alphas[step]
        w, b = (alpha * self._y) @ self._X, smo.intercept(*self._problem, alpha)
        return Guess(alpha, w, b, self._pairs[step])

    def progress(self, step: int) -> Progress:
        """Every step at once, one in each column, since a slider asks for hundreds at each move."""
        alpha, y = np.array(self._alphas[: step + 1]).T, self._y[:, None]
        floors, ceilings = smo.limits_on_b(self._K, y, self._C, alpha)
        w, b = self._X.T @ (alpha * y), (floors.max(axis=0) + ceilings.min(axis=0)) / 2
        slack, half = np.maximum(0, 1 - y * (self._X @ w + b)), (w * w).sum(axis=0) / 2
        return Progress(half + self._C * slack.sum(axis=0), alpha.sum(axis=0) - half)


class Solver(EditablePoints):
    title = "The solver, step by step"
    summary = "Step a plain SVM solver: the pair that it picks, their α, the line and the gap."
    plot_count = 2
    max_points = 100

    dataset = dataset_choice("overlap", "blobs", "outlier")
    n = param.Integer(12, bounds=(4, max_points), label="Points", doc="How many points to make.")
    C = cost_setting(1.0, slider=(0.1, 100))
    steps = param.Integer(
        0, bounds=(0, LAST_STEP), label="Steps", doc="The most steps that the solver has taken."
    )
    omit = omissions("pair", "gap")

    def prepare(self) -> None:
        super().prepare()
        self._runs: Memo[SolverRun] = Memo()

    def fit_box(self, X: Floats) -> Box:
        return Box.around(X, pad=0.14, aspect=1)

    def controls(self) -> list[Control]:
        return [
            Row(
                Button(self.step_back, "Step back", enabled=self.steps > 0, repeats=True),
                Button(self.step, "Step", primary=True, repeats=True),
            ),
            Button(self.finish, "Run to the end"),
            Slider("C", log=True),
            Select("dataset"),
            *self.point_controls(),
            Row(Button(self.resample, "New sample"), Button(self.read_code, "Read smo.py")),
        ]

    @action
    def step(self) -> None:
        """Change one pair of αs."""
        self._go_to(min(LAST_STEP, self.steps + 1))

    @action
    def step_back(self) -> None:
        """Take back the last step."""
        self._go_to(self.steps)
        self.set(steps=max(0, self.steps - 1))

    @action
    def finish(self) -> None:
        """Step until no pair can improve the answer."""
        self._go_to(LAST_STEP)

    @action
    def read_code(self) -> Effect:
        """Open the code that this figure runs."""
        return Effect("open", SOURCE_PAGE)

    def pointer(self, event: Pointer) -> None:
        if event.plot == 0:
            super().pointer(event)

    def draw(self) -> View:
        sample = self.sample()
        scene, keys = sample.scene(self.box(), "The points and their α"), self.class_keys()
        self.draw_points(scene)
        if advice := sample.advice():
            return View([scene], advice, {"n": len(sample.y)}, keys, message=advice)

        run = self._run()
        taken = run.advance(self.steps)
        now, progress = run.guess(taken), run.progress(taken)
        objective, bound = float(progress.objectives[-1]), float(progress.bounds[-1])
        gap = max(0, objective - bound)
        self._draw_guess(scene, sample, now)
        readouts = [
            Readout("Steps", str(taken)),
            Readout("Objective", fixed(objective, 3), "objective"),
        ]
        if self.draws("gap"):
            readouts += [
                Readout("Lower bound", fixed(bound, 3), "dual_objective"),
                Readout("Gap", fixed(max(0, round(objective, 3) - round(bound, 3)), 3), "gap"),
            ]
        keys += [legend.BOUNDARY, legend.MARGIN, legend.SUPPORT_VECTOR._replace(label="α > 0")]
        message, terms = _message(now, taken), [maths("*x*₁"), maths("*x*₂")]
        return View(
            [scene, _chart(progress)] if self.draws("gap") else [scene],
            f"{count(len(sample.y), 'point')}, of which {np.count_nonzero(now.alpha)} have an α "
            f"above 0. {in_words(readouts)}{message}",
            results={
                "n": len(sample.y),
                "steps_taken": taken,
                "alpha": now.alpha,
                "w": now.w,
                "b": now.b,
                "pair": now.pair,
                "objective": objective,
                "dual_objective": bound,
                "gap": gap,
                "converged": now.pair is None,
            },
            legend=keys + [NEXT_PAIR] * self.draws("pair"),
            readouts=readouts,
            formulas=[maths("*f*(*x*) = {}", linear(now.w, terms, now.b, decimals=2))],
            message=message,
        )

    def _run(self) -> SolverRun:
        sample = self.sample()
        return self._runs.get((sample.X, sample.y, self.C), lambda: SolverRun(sample, self.C))

    def _go_to(self, step: int) -> None:
        if advice := self.sample().advice():
            raise Rejected(advice)
        self.set(steps=self._run().advance(step))

    def _draw_guess(self, scene: Scene, sample: Sample, guess: Guess) -> None:
        if guess.w.any():
            scene.line(scene.level_line(guess.w, guess.b))
            margins.straight_margins(scene, guess.w, guess.b)
        if guess.pair and self.draws("pair"):
            ends = sample.X[list(guess.pair)]
            scene.line(ends, look.ACCENT, width=2)
            scene.markers(ends, look.ACCENT, size=28, alpha=0.22)
        (support,) = guess.alpha.nonzero()
        margins.support_rings(scene, sample.X[support], len(sample.y))
        if len(support) <= MOST_WRITTEN:
            places, alphas = sample.X[support], guess.alpha[support].tolist()
            near_top = scene.box.to_unit(places)[:, 1] > 0.8
            for place, alpha, below in zip(places, alphas, near_top, strict=True):
                scene.text(place, short(alpha, 2), offset=(0, -19 if below else 19))


def _chart(progress: Progress) -> Scene:
    steps = np.arange(len(progress.objectives))
    upper, lower = (np.column_stack([steps, heights]) for heights in progress)
    last, top = max(LEAST_STEPS_SHOWN, len(steps) - 1), float(progress.objectives.max())
    box = Box(-0.04 * last, 1.04 * last, -0.16 * top, 1.16 * top, aspect=1)
    scene = Scene(box, Axis("step"), Axis(""), "The gap closes")
    scene.fill(np.vstack([upper, lower[::-1]]), look.ACCENT, 0.12)
    scene.line([upper[-1], lower[-1]], look.ACCENT, width=1)
    for path, name, color, side in (
        (upper, "objective", look.INK, 1),
        (lower, "lower bound", 2, -1),
    ):
        scene.line(path, color)
        scene.markers(path[-1], color, size=7)
        scene.text((0, top * (side > 0)), name, color, align="left", offset=(2, 10 * side))
    return scene


def _message(guess: Guess, taken: int) -> str:
    if guess.pair is None:
        return f"Done after {count(taken, 'step')}: no pair of αs can improve on this line."
    if taken == LAST_STEP:
        return f"The plain solver is still at work after {LAST_STEP} steps. Try a lower C."
    first, second = (f"point {at + 1} (α = {short(guess.alpha[at], 2)})" for at in guess.pair)
    return f"The next step changes {first} and {second}."
