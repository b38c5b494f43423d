"""The sigmoid on one real feature, fitted by hand, and seen as probability, odds or log-odds."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import param

from boundarylab.core.activations import sigmoid
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import load_table
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.figure.controls import Button, Control, Segments, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.new_point import mark_new_point
from boundarylab.figure.settings import omissions
from boundarylab.figure.text import fixed, maths, number
from boundarylab.figure.view import Readout, View, in_words
from boundarylab.figure.widget import Widget, action
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Axis, Scene, joined

SEXES = ("female", "male")
SHORTEST, LONGEST, STEEPEST = 31.5, 46.5, 4  # in mm, and per mm
LENGTHS = np.linspace(SHORTEST, LONGEST, 151)
STEEPNESS_KNOB = 2.0  # its distance from the midpoint, in mm
ROW_HEIGHT = 0.07  # of each row of birds, in fractions of the axis
NEAR_ENOUGH = 0.005  # in loss


class YScale(NamedTuple):
    """One way to write the same belief. The two rows of birds lie at its ends."""

    title: str
    low: float
    high: float
    ticks: tuple[float, ...]
    story: str


SCALES = {
    "probability": YScale("probability of male", 0, 1, (0, 0.5, 1), ""),
    "odds": YScale(
        "odds of male, to 1", 0, 10, (0, 1, 2, 4, 6, 8, 10),
        "Each millimetre multiplies the odds by {factor}.",
    ),
    "log-odds": YScale(
        "log-odds of male", -6, 6, (-6, -3, 0, 3, 6),
        "The log-odds is a straight line. Each millimetre adds w = {weight} to it.",
    ),
}  # fmt: skip


class Birds(NamedTuple):
    lengths: Floats
    is_male: Indices
    scatter: Floats  # from 0 to 1, so that equal lengths do not hide each other
    best_midpoint: float
    best_weight: float
    lowest_loss: float


@cache
def birds() -> Birds:
    """The Adélie penguins whose sex was recorded."""
    table = load_table("penguins")
    lengths = np.asarray(table["bill_length_mm"], dtype=float)
    sexes = np.asarray(table["sex"])
    kept = (np.asarray(table["species"]) == "Adelie") & np.isin(sexes, SEXES)
    x, y = lengths[kept], (sexes[kept] == "male").astype(np.intp)
    best = LogisticRegression(C=math.inf).fit(x[:, None], y)
    w, b = float(best.coef_[0, 0]), float(best.intercept_[0])
    return Birds(x, y, RandomStream(0).uniform(len(x)), -b / w, w, best.objective_ / len(x))


class Sigmoid(Widget):
    title = "The sigmoid"
    summary = "Fit the sigmoid to real penguins by hand, and read it as odds and as log-odds."

    midpoint = param.Number(
        41, bounds=(SHORTEST, LONGEST), step=0.05, label="Midpoint",
        doc="The bill length, in mm, at which the probability is 0.5: −b/w.",
    )  # fmt: skip
    weight = param.Number(
        2, bounds=(-STEEPEST, STEEPEST), softbounds=(0, 3), step=0.02, label="Weight w",
        doc="What each millimetre adds to the log-odds.",
    )  # fmt: skip
    axis: Any = param.Selector(
        objects={name.capitalize(): name for name in SCALES}, label="Axis", doc="What is drawn."
    )
    new_x = param.Number(
        40, bounds=(SHORTEST, LONGEST), step=0.1, label="New bird's bill", doc="Its length, in mm."
    )
    omit = omissions("new", "curve", "handles", "misses", "loss")

    def controls(self) -> list[Control]:
        return [
            Slider("midpoint", unit=" mm"),
            Slider("weight"),
            Segments("axis"),
            Slider("new_x", unit=" mm"),
            Button(self.fit, "Fit it for me"),
        ]

    @action
    def fit(self) -> None:
        """Take the curve of highest likelihood."""
        self.set(midpoint=birds().best_midpoint, weight=birds().best_weight)

    def pointer(self, event: Pointer) -> None:
        if event.phase not in ("drag", "drop"):
            return
        length = round(min(max(event.x, SHORTEST), LONGEST), 2)
        if event.handle == "new":
            self.set(new_x=length)
        elif event.handle == "midpoint":
            self.set(midpoint=length)
        elif event.handle == "weight":
            # The curve that passes through the pointer.
            weight = self._score_at(event.y) / _away_from_zero(length - self.midpoint)
            self.set(weight=round(min(max(weight, -STEEPEST), STEEPEST), 3))

    def draw(self) -> View:
        data, scene = birds(), self._scene()
        scores = self._scores(data.lengths)
        charges = np.logaddexp(0, np.where(data.is_male, -scores, scores))  # −log p of the truth
        loss, likelihood = float(charges.mean()), math.exp(-charges.sum())
        score = float(self._scores(self.new_x))
        p = float(sigmoid(score))
        if self.draws("curve"):
            scene.line(np.column_stack([LENGTHS, self._heights(LENGTHS)]), look.ACCENT, width=2.5)
        self._draw_birds(scene)
        readouts = self.drawn(
            misses=[Readout("Likelihood", number(likelihood, 2) if likelihood else "nearly 0")],
            loss=[Readout("Loss", fixed(loss, 3), "loss")],
        )
        if self.draws("new"):
            readouts += self._draw_new_bird(scene, score)
        if self.draws("handles"):
            self._draw_handles(scene)
        b, message = -self.weight * self.midpoint, self._message(loss)
        return View(
            [scene],
            f"The bills of {len(scores)} Adélie penguins. The males' are longer, but they overlap. "
            + f"The curve passes 0.5 at {fixed(self.midpoint, 1)} mm. " * self.draws("curve")
            + in_words(readouts),
            results={
                "n": len(scores),
                "w": self.weight,
                "b": b,
                "loss": loss,
                "lowest_loss": data.lowest_loss,
                "likelihood": likelihood,
                "errors": int(((scores > 0) != data.is_male).sum()),
                "score": score,
                "odds": math.exp(score),
                "probability": p,
            },
            readouts=readouts,
            formulas=[
                maths(
                    "*p* = *σ*({} × ({} − {})) = *σ*({}) = {}",
                    *map(fixed, (self.weight, self.new_x, self.midpoint, score, p)),
                )
            ],
            message=message,
        )

    def _scores(self, lengths: Floats | float) -> Floats:
        return np.asarray(self.weight * (lengths - self.midpoint), dtype=float)

    def _heights(self, lengths: Floats | float) -> Floats:
        """The curve on the chosen axis. Odds stop a little beyond the plot's top."""
        z = self._scores(lengths)
        if self.axis == "odds":
            odds: Floats = np.exp(np.minimum(z, math.log(2 * SCALES["odds"].high)))
            return odds
        return sigmoid(z) if self.axis == "probability" else z

    def _score_at(self, height: float) -> float:
        if self.axis == "probability":
            p = min(max(height, 0.001), 0.999)
            return math.log(p / (1 - p))
        return math.log(max(height, 0.001)) if self.axis == "odds" else height

    def _scene(self) -> Scene:
        scale = SCALES[self.axis]
        room = 2.2 * ROW_HEIGHT * (scale.high - scale.low)
        box = Box(SHORTEST, LONGEST, scale.low - room, scale.high + room, aspect=1.55)
        ticks = {float(at): f"{at:g}".replace("-", "−") for at in scale.ticks}
        up = Axis(scale.title, ticks) if self.draws("curve") else Axis("", {})
        return Scene(box, Axis("bill length x (mm)"), up)

    def _draw_birds(self, scene: Scene) -> None:
        data, scale = birds(), SCALES[self.axis]
        ends = np.where(data.is_male, scale.high, scale.low)
        if self.draws("misses") and self.axis == "probability":
            tops = np.column_stack([data.lengths, self._heights(data.lengths)])
            stems = np.stack([np.column_stack([data.lengths, ends]), tops], axis=1)
            for k in (0, 1):
                scene.line(joined(stems[data.is_male == k]), k, width=1, alpha=0.45)
        outwards = (2 * data.is_male - 1) * ROW_HEIGHT * (scale.high - scale.low)
        places = np.column_stack([data.lengths, ends + outwards * (0.2 + 1.4 * data.scatter)])
        scene.points(places, data.is_male, size=7, alpha=0.85)
        scene.text(scene.box.from_unit((0.02, 0.94)), "males", 1, align="left")
        scene.text(scene.box.from_unit((0.98, 0.06)), "females", 0, align="right")

    def _draw_new_bird(self, scene: Scene, score: float) -> list[Readout]:
        scale, has_curve = SCALES[self.axis], self.draws("curve")
        height = float(self._heights(self.new_x)) if has_curve else (scale.low + scale.high) / 2
        place = np.array([self.new_x, min(max(height, scale.low), scale.high)])
        upright = [(self.new_x, scene.box.bottom), (self.new_x, scene.box.top)]
        scene.line(upright, look.MUTED, width=1, dash=look.DOTTED)
        if place[1] == height:  # or it would stand for a value that it does not have
            mark_new_point(scene, place, int(score > 0) if has_curve and score else None)
        else:
            scene.markers(place, look.INK, size=28, alpha=0.14)
        scene.handle("new", place, "New bird")
        readouts = [Readout("New bird's bill", f"{fixed(self.new_x, 1)} mm")]
        if has_curve:
            readouts.append(
                Readout("Probability of male", fixed(float(sigmoid(score))), "probability")
            )
        if self.axis != "probability":
            readouts.append(Readout("Odds", number(math.exp(score)), "odds"))
        if self.axis == "log-odds":
            readouts.append(Readout("Log-odds z", fixed(score), "score"))
        return readouts

    def _draw_handles(self, scene: Scene) -> None:
        scale = SCALES[self.axis]
        side = 1 if self.midpoint < LONGEST - STEEPNESS_KNOB else -1
        steep = self.midpoint + side * STEEPNESS_KNOB / max(1, abs(self.weight))
        for name, length, label in (
            ("midpoint", self.midpoint, "slide"),
            ("weight", steep, "tilt"),
        ):
            place = length, float(self._heights(length).clip(scale.low, scale.high))
            scene.knobs(name, place, f"{label.capitalize()} the curve", look.ACCENT)
            scene.text(place, label, look.ACCENT, align="left", offset=(16, -6))

    def _message(self, loss: float) -> str:
        if story := SCALES[self.axis].story:
            return story.format(factor=number(math.exp(self.weight)), weight=fixed(self.weight))
        if loss - birds().lowest_loss < NEAR_ENOUGH:
            return f"You are within {NEAR_ENOUGH} of the lowest loss that any sigmoid can reach."
        return "Each thin line is the probability given to the wrong answer. Shorten the long ones."


def _away_from_zero(distance: float, least: float = 0.2) -> float:
    return math.copysign(max(abs(distance), least), distance)
