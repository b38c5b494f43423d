"""The margin on one axis: the best threshold is halfway, and one outlier moves it."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import param

from boundarylab.core.models.svm.binary import BinarySVM
from boundarylab.core.models.svm.svc import SVC, NotSeparableError
from boundarylab.drawing import margins, regions
from boundarylab.figure.controls import Control, Segments, Slider, Toggle
from boundarylab.figure.editor import POINT
from boundarylab.figure.events import Pointer
from boundarylab.figure.sample import OwnTable, Sample, check_names, names_settings
from boundarylab.figure.settings import Rejected, cost_setting, is_number, labels_setting, omissions
from boundarylab.figure.text import count, fixed, maths, number, short
from boundarylab.figure.view import Drawing, Readout, View, in_words
from boundarylab.figure.widget import Widget
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.labels import name_line
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Axis, Scene, joined

END, MOST_POINTS = 10, 40
BOX = Box(-0.3, END + 0.3, -1.7, 3.1, aspect=10.6 / 4.8)
KNOB_HEIGHT, TALLEST = -1.15, 2.7
NEAR_ENOUGH = 0.05
YOURS = Key("your threshold", "line", look.ACCENT, dash=look.DOTTED)
TENT = Key("height: the margin of a threshold there", "fill", look.ACCENT)


class Caption(NamedTuple):
    """What one kind of margin has to say."""

    message: str
    formula: str
    keys: list[Key]


class Threshold(Widget):
    title = "A threshold and its margin"
    summary = "Drag points and an outlier along one axis, under a hard or a soft margin."

    points = param.List(
        [[x, 0] for x in (0.6, 1.2, 1.9, 2.4, 3.0)] + [[x, 1] for x in (7.0, 7.6, 8.2, 8.8, 9.5)],
        doc=f"The points, as [x, class], with x from 0 to {END} and a class of 0 or 1.",
    )
    class_names, feature_names = names_settings()
    margin: Any = param.Selector(
        objects={"Hard": "hard", "Soft": "soft"}, label="Margin", doc="Whether slack is allowed."
    )
    C = cost_setting(0.1)
    guess = param.Number(
        3.8, bounds=(0, END), step=0.05, label="Your threshold", doc="A threshold to try."
    )
    outlier = param.Boolean(False, label="Add an outlier", doc="Add a stray point of class 0.")
    outlier_at = param.Number(
        6.4, bounds=(0, END), step=0.05, label="Outlier at", doc="Where the outlier is."
    )
    labels = labels_setting()
    omit = omissions("yours", "best", "support")

    @classmethod
    def settings_for(cls, table: OwnTable) -> dict[str, Any]:
        sample = table.sample(1, MOST_POINTS)
        if sample.X.min() < 0 or sample.X.max() > END or np.ptp(sample.X) < END / 5:
            X = (END * (sample.X - sample.X.min()) / np.ptp(sample.X)).round(6)
            sample = replace(sample, X=X, feature_names=[f"{table.columns[0]}, scaled to 0–{END}"])
        return sample.as_settings()

    def controls(self) -> list[Control]:
        return [
            Segments("margin"),
            Slider("guess") if self.margin == "hard" else Slider("C", log=True),
            Toggle("outlier"),
            *[Slider("outlier_at")] * self.outlier,
        ]

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        check_names(self.class_names, self.feature_names, 1)
        if len(self.points) > MOST_POINTS:
            raise Rejected(f"This figure takes at most {MOST_POINTS} points.")
        for position, point in enumerate(self.points, start=1):
            paired = isinstance(point, list | tuple) and len(point) == 2
            if not (paired and all(map(is_number, point)) and point[1] in (0, 1)):
                raise Rejected(f"Point {position} must be [x, class], with a class of 0 or 1.")
            if not 0 <= point[0] <= END:
                raise Rejected(f"Point {position} must have an x from 0 to {END}.")

    def pointer(self, event: Pointer) -> None:
        x = round(min(max(event.x, 0), END), 2)
        if event.handle == "guess" or (event.handle is None and event.phase == "tap"):
            self.set(guess=x)
        elif event.phase in ("drag", "drop") and event.handle == "outlier":
            self.set(outlier_at=x)
        elif event.phase in ("drag", "drop") and event.handle == POINT:
            self.set(
                points=[[x, p[1]] if i == event.item else p for i, p in enumerate(self.points)]
            )

    def draw(self) -> Drawing:
        rows = np.reshape(self.points + [[self.outlier_at, 0]] * self.outlier, (-1, 2))
        sample = Sample(rows * (1.0, 0.0), rows[:, 1].astype(np.intp), "AB", ("x", ""))
        sample = sample.named(self.class_names, self.feature_names)
        scene = Scene(BOX, Axis(sample.feature_names[0]), None)
        scene.line([(BOX.left, 0), (BOX.right, 0)], look.MUTED, width=1)
        machine, caption = None, Caption(sample.advice(), maths("*M* = none"), [])
        if not sample.advice():
            model = SVC(math.inf if self.margin == "hard" else self.C, kernel="linear")
            try:
                machine = (yield from model.fit_steps(rows[:, :1], sample.y)).machines_[0, 1]
            except NotSeparableError:
                caption = self._draw_overlap(scene, sample)
            else:
                caption = self._draw_fit(scene, sample, machine)
        scene.points(sample.X, sample.y, size=12)
        for k in set(sample.y.tolist()) if self.labels else ():
            scene.text(
                (np.median(sample.X[sample.y == k, 0]), 0), sample.class_names[k], k, offset=(0, 22)
            )
        scene.handle(POINT, sample.X[: len(self.points)], "Point")
        if self.outlier:
            scene.handle("outlier", sample.X[-1], "Outlier")
            scene.text(sample.X[-1], "outlier", look.INK, align="right", offset=(-4, -19))
        return self._view(scene, sample, machine, caption)

    def _view(
        self, scene: Scene, sample: Sample, machine: BinarySVM | None, caption: Caption
    ) -> View:
        wrong = int((machine.cases == "misclassified").sum()) if machine else None
        at, margin = _best(machine) if machine and not machine.flat else (None, None)
        readouts = [
            Readout("Best threshold", "none" if at is None else number(at), "threshold"),
            Readout("Its margin M", "none" if margin is None else number(margin), "margin"),
            Readout("Misclassified", "–" if wrong is None else str(wrong)),
        ]
        guessed = self._guess_margin(sample)
        yours = Readout(
            "Your margin", "none" if guessed is None else fixed(guessed), "guess_margin"
        )
        return View(
            [scene],
            f"{count(len(sample.y), 'point')} on one axis, under a {self.margin} margin. "
            + in_words(readouts[:2])
            + caption.message,
            results={
                "n": len(sample.y),
                "threshold": at,
                "margin": margin,
                "misclassified": wrong,
                "guess_margin": guessed,
            },
            legend=[] if self.labels else [*sample.keys(), *caption.keys],
            readouts=self.drawn(best=readouts) or self.drawn(yours=[yours]),
            formulas=[caption.formula],
            message=caption.message,
        )

    def _guess_margin(self, sample: Sample) -> float | None:
        """The distance to the nearest point, if the reader's threshold parts the classes."""
        leads = (sample.X[:, 0] - self.guess) * (2 * sample.y - 1)
        parts = not sample.advice() and ((leads > 0).all() or (leads < 0).all())
        return float(abs(leads).min()) if parts else None

    def _draw_fit(self, scene: Scene, sample: Sample, machine: BinarySVM) -> Caption:
        w = (float(np.asarray(machine.w)[0]), 0.0)
        if self.draws("best"):
            regions.shade_linear(scene, w, machine.b, draft=self.draft)
        if machine.flat:
            return Caption(margins.NO_BOUNDARY, maths("*w* = 0, so *f*(*x*) = *b*"), [])
        at, reach = _best(machine)
        if self.draws("best"):
            margins.straight_margins(scene, w, machine.b)
            if self.labels:
                name_line(scene, w, machine.b, "best threshold")
        if self.draws("support"):
            margins.support_rings(scene, sample.X[machine.alpha > 0], among=1)
        keys = [Key("threshold", "line"), Key("margin", "line", dash=look.DASHED), legend.SCORE]
        keys = self.drawn(best=keys, support=[legend.SUPPORT_VECTOR])
        if self.margin == "hard":
            ends = fixed(at - reach), fixed(at + reach)
            formula = maths("threshold = ({} + {}) / 2 = {}", *ends, fixed(at))
            if not self.draws("yours"):
                return Caption(f"The best threshold has a margin of {fixed(reach)}.", formula, keys)
            message = self._draw_guess(scene, sample, at, reach)
            return Caption(message, formula, [*keys, YOURS, *self.drawn(best=[TENT])])

        # Each point's way back to its own margin gets a row, so that none hides another.
        xs = sample.X[machine.slack > 0, 0]
        ends_at = xs + (machine.slack * machine.y)[machine.slack > 0] / w[0]
        heights = np.linspace(0, TALLEST, max(len(xs), 4) + 1)[1:]
        hooks = [
            [(x, 0), (x, h), (end, h)] for x, end, h in zip(xs, ends_at, heights, strict=False)
        ]
        if self.draws("support"):
            scene.line(joined(hooks), look.ACCENT, width=1.6)
        outcome = f"{count(len(xs), 'point')} may cross the margin, at a price"
        if not len(xs):
            outcome = "no slack is worth its price, so this is the hard margin"
        return Caption(
            f"With C = {short(self.C)}, {outcome}.",
            maths("threshold = −*b* / *w* = {} / {} = {}", *map(number, (-machine.b, w[0], at))),
            [*keys, *self.drawn(support=[margins.SLACK])],
        )

    def _draw_guess(self, scene: Scene, sample: Sample, best: float, reach: float) -> str:
        # Only a gap of over half the axis would outgrow the plot.
        squash = min(1, TALLEST / reach)
        tent = [(best - reach, 0), (best, reach * squash), (best + reach, 0)]
        if self.draws("best"):
            scene.fill(tent, look.ACCENT, 0.16)
        yours = self._guess_margin(sample)
        top = (self.guess, (yours or 0) * squash)
        scene.line([(self.guess, KNOB_HEIGHT), top], look.ACCENT, dash=look.DOTTED)
        scene.knobs("guess", (self.guess, KNOB_HEIGHT), "Your threshold", look.ACCENT)
        if yours is None:
            return f"Your threshold, {fixed(self.guess)}, does not part the classes: no margin."
        scene.markers(top, look.ACCENT, size=7)
        if abs(self.guess - best) <= NEAR_ENOUGH * reach:
            return f"Halfway: your margin is {fixed(yours)}, and none can beat {fixed(reach)}."
        return f"Your threshold has a margin of {fixed(yours)}. Halfway gives {fixed(reach)}."

    def _draw_overlap(self, scene: Scene, sample: Sample) -> Caption:
        spans = [(xs.min(), xs.max()) for xs in (sample.X[sample.y == k, 0] for k in (0, 1))]
        for index, (low, high) in enumerate(spans):
            height = 0.9 + 0.5 * index
            outline = [(low, 0), (low, height), (high, height), (high, 0)]
            scene.fill(outline, index, 0.16)
            scene.line(outline, index, width=1.5)
        start, end = max(low for low, _ in spans), min(high for _, high in spans)
        return Caption(
            "No threshold parts these classes, so there is no hard margin.",
            maths("both classes cover {} ≤ *x* ≤ {}", fixed(start), fixed(end)),
            [Key(f"span of {name}", "fill", k) for k, name in enumerate(sample.class_names)],
        )


def _best(machine: BinarySVM) -> tuple[float, float]:
    """Its threshold and its margin."""
    return -machine.b / float(np.asarray(machine.w)[0]), machine.margin_width / 2
