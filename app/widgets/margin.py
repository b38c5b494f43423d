"""The widest band between two classes: placed by hand, then solved, then used on a new point."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import param

from boundarylab.core.arrays import Floats
from boundarylab.core.datasets import Dataset
from boundarylab.core.models.svm.binary import BinarySVM
from boundarylab.core.models.svm.svc import SVC, NotSeparableError
from boundarylab.core.steps import Steps, between
from boundarylab.drawing import margins, regions
from boundarylab.figure.controls import Control, Slider, Toggle
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import Memo
from boundarylab.figure.new_point import NEW_KEY, NewPoint, new_point_settings
from boundarylab.figure.points import EditablePoints, dataset_choice
from boundarylab.figure.sample import Sample, cached_dataset
from boundarylab.figure.settings import omissions
from boundarylab.figure.text import count, fixed, linear, maths, number, percent, short
from boundarylab.figure.view import Drawing, Readout, View, in_words
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.labels import name_line
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene, joined

# As shares of the plot's height. Together they keep both knobs in sight at any angle.
FURTHEST_SHIFT, ARM = 0.36, 0.3
NEARLY_WIDEST = 0.97
USUAL_PERSON = np.array([68.0, 174.0])  # kg and cm
YOUR_BAND = Key("your band", "fill", look.ACCENT)
MISTAKE = regions.MISTAKE._replace(label="on the wrong side")
GAP = Key("gap between the hulls", "line", look.ACCENT)

NO_MARGIN = (
    "No hard margin exists. The star is inside both hulls, so a line that parted the classes "
    "would need it on both sides."
)


@dataclass(frozen=True)
class TrialLine:
    """Its normal is at `angle` degrees; `shift`, from −1 to 1, moves it off the plot's middle."""

    box: Box
    angle: float
    shift: float

    @property
    def normal(self) -> Floats:
        return np.array([math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))])

    @property
    def middle(self) -> Floats:
        middle: Floats = self.box.from_unit((0.5, 0.5))[0]
        return middle

    @property
    def foot(self) -> Floats:
        return self.middle + self.normal * self.shift * FURTHEST_SHIFT * self.box.height

    def measure(self, sample: Sample) -> tuple[Floats, float, Floats]:
        """β, β₀ and each point's y(βᵀx + β₀), with β facing the way that gets more points right."""
        leads = (sample.X - self.foot) @ self.normal * (2 * sample.y - 1)
        facing = 1 if (leads > 0).sum() >= (leads < 0).sum() else -1
        return facing * self.normal, -facing * float(self.foot @ self.normal), facing * leads

    def moved(self, event: Pointer) -> dict[str, float]:
        """The angle or the shift that puts the dragged knob under the pointer."""
        away = (event.x, event.y) - self.middle
        if event.handle == "shift":
            shift = float(away @ self.normal) / (FURTHEST_SHIFT * self.box.height)
            return {"shift": round(min(max(shift, -1), 1), 3)}
        turn = math.atan2(away[1], away[0]) - math.atan2(ARM, self.shift * FURTHEST_SHIFT)
        return {"angle": round(math.remainder(math.degrees(turn), 360), 1)}

    def draw(self, scene: Scene, margin: float) -> None:
        """The line and its knobs, and a band if the margin is above 0."""
        normal, offset = self.normal, -float(self.foot @ self.normal)
        if margin > 0:
            scene.fill(scene.band(normal, offset, -margin, margin), look.ACCENT, 0.14)
            edges = [scene.level_line(normal, offset, side * margin) for side in (-1, 1)]
            scene.line(joined(edges), look.ACCENT, width=1, alpha=0.6)
        scene.line(scene.level_line(normal, offset), look.ACCENT)
        end = self.foot + np.array([-normal[1], normal[0]]) * ARM * self.box.height
        for name, place, side in (("shift", self.foot, 1), ("turn", end, -1)):
            scene.knobs(name, place, f"{name.title()} your line", look.ACCENT)
            scene.text(place, name, look.ACCENT, offset=tuple(side * normal * (32, 22)))


class Rule(NamedTuple):
    """f(x) = wᵀx + b, scaled so that the nearest points have f = ±1."""

    w: Floats
    b: float

    @property
    def margin(self) -> float:
        return 1 / math.hypot(*self.w)


class Margin(EditablePoints):
    title = "The widest band"
    summary = "Place the widest band by hand, reveal the maximal margin, and classify a new point."

    dataset = dataset_choice("body", "blobs", "outlier", "overlap")
    n = param.Integer(24, bounds=(12, 2000), label="Points", doc="How many points to make.")
    angle = param.Number(
        -12, bounds=(-180, 180), step=1, label="Turn your line", doc="Your line's turn, in degrees."
    )
    shift = param.Number(0, bounds=(-1, 1), step=0.01, label="Shift it", doc="Your line's shift.")
    reveal = param.Boolean(
        False, label="Reveal the widest band", doc="Show the maximal margin in place of your line."
    )
    classify = param.Boolean(True, label="Classify a new point", doc="Show the new point.")
    new_x, new_y = new_point_settings()
    hulls = param.Boolean(False, doc="With the widest band, draw the hulls and the gap between.")
    stretch = param.Number(
        None, bounds=(0.01, 100), label="Multiply the second feature by",
        doc="With the widest band, also draw the line that is widest after this change of units.",
    )  # fmt: skip
    omit = omissions("line", "band", "scores", "support")

    def prepare(self) -> None:
        super().prepare()
        self.new_point = NewPoint(self, usual=self._usual_person)
        self._fit: Memo[SVC] = Memo()
        self._stretched: Memo[SVC] = Memo()

    def controls(self) -> list[Control]:
        return [
            Toggle("reveal"),
            *([] if self.reveal else [Slider("angle", unit="°"), Slider("shift")]),
            *[Slider("stretch", log=True)] * (self.reveal and self.stretch is not None),
            Toggle("classify"),
            *([self.new_point.boxes()] if self.classify else []),
            *self.data_controls(),
        ]

    def source(self) -> Dataset:
        # So few points need more scatter, or the overlapping blobs would often be separable.
        noise = 1.5 if self.dataset == "overlap" else 1.0
        return cached_dataset(self.dataset, self.n, noise=noise, seed=self.seed)

    def _usual_person(self) -> Floats | None:
        in_sight = self.dataset == "body" and self.box().left < USUAL_PERSON[0] < self.box().right
        return USUAL_PERSON if in_sight else None

    def pointer(self, event: Pointer) -> None:
        if event.handle not in ("turn", "shift"):
            super().pointer(event)
        elif event.phase in ("drag", "drop"):
            self.set(**TrialLine(self.box(), self.angle, self.shift).moved(event))

    def draw(self) -> Drawing:
        sample = self.sample()
        scene = sample.scene(self.box())
        if advice := sample.advice():
            return self._view(scene, None, None, [], advice)
        try:
            model = yield from self._fit.steps(
                (sample.X, sample.y),
                lambda: SVC(math.inf, kernel="linear").fit_steps(sample.X, sample.y),
            )
        except NotSeparableError as overlap:
            margins.overlapping_hulls(scene, sample.X, sample.y, overlap.pair, overlap.point)
            if self.labels and overlap.point is not None:
                scene.text(overlap.point, "in both hulls", align="right", offset=(-16, 16))
            return self._view(scene, None, None, list(margins.HULL_KEYS), NO_MARGIN)
        best = model.machines_[0, 1]
        if self.reveal and self.stretch is not None:
            yield from self._draw_in_other_units(scene, sample)
        if self.reveal:
            return self._revealed(scene, sample, best)
        return self._tried(scene, sample, best)

    def _tried(self, scene: Scene, sample: Sample, best: BinarySVM) -> View:
        line = TrialLine(self.box(), self.angle, self.shift)
        beta, beta0, leads = line.measure(sample)
        margin = float(leads.min())
        if self.draws("line"):
            line.draw(scene, margin * self.draws("band"))
        if margin <= 1e-12 * self.box().height:
            wrong = leads <= max(margin, 0)
            regions.mark_mistakes(scene, sample.X, wrong & self.draws("line"))
            message = f"Your line has {count(wrong.sum(), 'point')} on it or on the wrong side."
            return self._view(
                scene, None, best, [YOUR_BAND, MISTAKE], message + " Turn or shift it."
            )
        nearest = sample.X[leads.argmin()]
        foot = nearest - beta * float(beta @ nearest + beta0)
        if self.draws("band"):
            scene.line([nearest, foot], look.ACCENT, width=2.5)
        message = "The band grows until it touches a point. Turn and shift the line to widen it."
        if margin >= NEARLY_WIDEST * best.margin_width / 2:
            message = "That is about as wide as a band can be. Reveal the widest to compare."
        return self._view(scene, Rule(beta / margin, beta0 / margin), best, [YOUR_BAND], message)

    def _revealed(self, scene: Scene, sample: Sample, best: BinarySVM) -> View:
        rule = Rule(np.asarray(best.w), best.b)
        if self.draws("scores"):
            regions.shade_linear(scene, *rule, draft=self.draft)
            for level in (-1, 1) if self.labels else ():
                name = f"f = {level:+}".replace("-", "−")
                name_line(scene, rule.w, rule.b - level, name, low=level < 0)
        else:
            scene.line(scene.level_line(*rule))
        margins.straight_margins(scene, *rule)
        if self.draws("support"):
            margins.support_rings(scene, best.support_vectors, len(sample.y))
        if self.hulls:
            margins.hulls_apart(scene, sample.X, sample.y, best.alpha)
        # An arrow along w, of length M, from a part of the boundary that has no label.
        spot = (0.62, 0.25) if self.labels else (0.4, 0.8)
        near, step = self.box().from_unit(spot)[0], rule.w * rule.margin**2
        tail = near - step * float(rule.w @ near + rule.b)
        scene.arrow(tail, tail + step)
        scene.text(tail + step, "M", align="left", offset=(6, 6))
        keys = [legend.BOUNDARY, legend.MARGIN, *[margins.HULL_KEYS[0], GAP] * self.hulls]
        keys += self.drawn(support=[legend.SUPPORT_VECTOR], scores=[legend.SCORE])
        message = (
            f"{len(best.support_vectors)} support vectors hold the band. The other points have no "
            "say while they stay outside it."
        )
        return self._view(scene, rule, best, keys, message)

    def _draw_in_other_units(self, scene: Scene, sample: Sample) -> Steps[None]:
        units = np.array([1, self.stretch])
        X, y = sample.X * units, sample.y
        try:
            model = yield from self._stretched.steps(
                (X, y), lambda: between(SVC(math.inf, kernel="linear").fit_steps(X, y), 1, 1)
            )
        except NotSeparableError:  # The gap was squeezed to below the last digit.
            return
        w, b = model.coef_[0] * units, float(model.intercept_[0])
        scene.line(scene.level_line(w, b), look.ACCENT, width=2.5)
        name_line(scene, w, b, "new units", look.ACCENT, low=True)

    def _view(
        self, scene: Scene, rule: Rule | None, best: BinarySVM | None, keys: list[Key], message: str
    ) -> View:
        """`rule` is the line on show, if it parts the classes."""
        sample = self.sample()
        self.draw_points(scene)
        score = float(rule.w @ self.new_point.place + rule.b) if rule else None
        predicted = None if score is None else int(score > 0)
        verdict = "–" if predicted is None else sample.class_names[predicted]
        share = 2 * rule.margin / best.margin_width if rule and best else None
        half = float(f"{rule.margin:.3g}") if rule else 0  # so that the two agree as shown
        readouts = [
            Readout("Margin M", number(half) if rule else "none", "margin"),
            Readout("Band width 2M", number(2 * half) if rule else "none", "margin_width"),
            Readout(
                "Of the widest", "–" if share is None else percent(share, 0), "share_of_widest"
            ),
        ]
        readouts = self.drawn(band=readouts[:2] if self.reveal and self.labels else readouts)
        if self.classify:
            self.new_point.draw(scene, predicted)
            scored = "" if score is None or not self.labels else f", f = {fixed(score)}"
            readouts.append(Readout("New point", verdict + scored))
        whose = "no" if not best else "the widest" if self.reveal else "your"
        return View(
            [scene],
            f"{count(len(sample.y), 'point')}, with {whose} band. " + in_words(readouts) + message,
            results={
                "n": len(sample.y),
                "separable": best is not None,
                "w": rule.w if rule else None,
                "b": rule.b if rule else None,
                "margin": rule.margin if rule else None,
                "margin_width": 2 * rule.margin if rule else None,
                "share_of_widest": share,
                "support": np.flatnonzero(best.alpha) if best else None,
                "new_score": score,
                "new_class": None if predicted is None else verdict,
            },
            legend=[*self.class_keys(), *keys, *[NEW_KEY] * self.classify],
            readouts=readouts,
            formulas=self._formulas(rule, score, verdict),
            message=message,
        )

    def _formulas(self, rule: Rule | None, score: float | None, verdict: str) -> list[str]:
        unit = scaled = size = worked = "…"
        point = [short(value, 6) for value in self.new_point.place]
        if rule and score is not None:
            unit = linear(rule.w * rule.margin, ("x₁", "x₂"), rule.b * rule.margin, 4)
            scaled = linear(rule.w, ("x₁", "x₂"), rule.b, 4)
            size = f"{number(1 / rule.margin)}, so width = 2/‖w‖ = {number(2 * rule.margin)}"
            products = linear(rule.w, [f"× {value}" for value in point], rule.b, 4)
            side = ">" if score > 0 else "<" if score else "="
            worked = maths("{} = {} {} 0: {}", products, short(score, 2), side, verdict)
        return [
            maths("*β*ᵀ*x* + *β*₀ = {}", unit),
            maths("÷ *M* gives *f*(*x*) = {}", scaled),
            maths("‖*w*‖ = 1/*M* = {}", size),
            *[maths("*f*({}, {}) = {}", *point, worked)] * self.classify,
        ]
