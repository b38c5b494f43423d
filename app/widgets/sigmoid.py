"""The sigmoid on one real feature, fitted by hand, and seen as probability, odds or log-odds."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import param

from boundarylab.core.activations import sigmoid
from boundarylab.core.arrays import Floats
from boundarylab.core.datasets import load_table
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.figure.controls import Button, Control, Segments, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import remembered
from boundarylab.figure.new_point import mark_new_point
from boundarylab.figure.rows import LogisticFit, WithRows
from boundarylab.figure.sample import OwnTable, Sample
from boundarylab.figure.settings import Rejected, omissions
from boundarylab.figure.text import fixed, maths, number, short
from boundarylab.figure.view import Readout, View, in_words
from boundarylab.figure.widget import action
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Axis, Scene, joined, point_size, rows_to_draw

SEXES = ("female", "male")
STEEPEST = 4  # in units of `Rows.slope`
STEEPNESS_KNOB = 2 / 15  # its greatest distance from the midpoint, in fractions of the axis
FARTHEST_MIDPOINT = 1000  # in lengths of the axis
LARGEST_EXPONENT = 700  # e to a higher power overflows
ROW_HEIGHT = 0.07  # of each row of points, in fractions of the axis
NEAR_ENOUGH = 0.005  # in loss


class YScale(NamedTuple):
    """One way to write the same belief. The two rows of points lie at its ends."""

    title: str
    low: float
    high: float
    ticks: tuple[float, ...]
    story: str


SCALES = {
    "probability": YScale("probability of {}", 0, 1, (0, 0.5, 1), ""),
    "odds": YScale(
        "odds of {}, to 1", 0, 10, (0, 1, 2, 4, 6, 8, 10),
        "{rise} multiplies the odds by {factor}.",
    ),
    "log-odds": YScale(
        "log-odds of {}", -6, 6, (-6, -3, 0, 3, 6),
        "The log-odds is a straight line. {rise} adds {added} to it.",
    ),
}  # fmt: skip


class Rows:
    """What follows from a sample: its best curve, and ranges that suit it."""

    def __init__(self, sample: Sample) -> None:
        x, best = sample.X[:, 0], LogisticFit.of(sample)
        w, width = float(best.w[0]), float(np.ptp(x))
        if abs(w * x.mean() + best.b) >= FARTHEST_MIDPOINT * abs(w) * width or not w:
            raise Rejected(
                "No sigmoid fits these rows: the classes' averages are all but the same."
            )
        self.best_midpoint, self.best_weight, self.is_separable = -best.b / w, w, best.is_separable
        loss = float(_charges(w * x + best.b, sample).mean())
        self.lowest_loss = 0.0 if best.is_separable else loss
        self.x, self.scatter = x, RandomStream(0).uniform(len(x))  # or equal xs hide each other
        self.slope = math.copysign(_round_up(max(abs(w), 1 / width)), w)  # a round weight like w
        self.step = step = _round_up(width / 400)  # along the axis
        self.decimals = max(0, -math.floor(math.log10(step)))
        self.left = math.floor((x.min() - 0.03 * width) / step / 10) * 10 * step
        self.right = math.ceil((x.max() + 0.03 * width) / step / 10) * 10 * step
        # The best midpoint may lie beyond the axis, as it does for a rare class.
        low, high = (math.floor(self.best_midpoint / step) + side for side in (-9, 10))
        self.midpoints = min(self.left, low * step), max(self.right, high * step)

    def starts(self) -> dict[str, float]:
        """A curve that the reader can improve, and a new point."""
        width, step = self.right - self.left, self.step
        midpoint, new_x = (
            round(self.left + round(share * width / step / 10) * 10 * step, self.decimals)
            for share in (0.63, 0.43)
        )
        return {"midpoint": midpoint, "weight": 2 * self.slope, "new_x": new_x}


@cache
def birds() -> Sample:
    """The Adélie penguins whose sex was recorded."""
    table = load_table("penguins")
    lengths = np.asarray(table["bill_length_mm"], dtype=float)
    sexes = np.asarray(table["sex"])
    kept = (np.asarray(table["species"]) == "Adelie") & np.isin(sexes, SEXES)
    is_male = (sexes[kept] == "male").astype(np.intp)
    return Sample(lengths[kept, None], is_male, SEXES, ["bill length x (mm)"])


class Sigmoid(WithRows):
    title = "The sigmoid"
    summary = "Fit the sigmoid to real penguins by hand, and read it as odds and as log-odds."
    features = 1

    midpoint = param.Number(
        41, label="Midpoint", doc="The x at which the probability is 0.5: −b/w."
    )
    weight = param.Number(2, label="Weight w", doc="What each unit of x adds to the log-odds.")
    axis: Any = param.Selector(
        objects={name.capitalize(): name for name in SCALES}, label="Axis", doc="What is drawn."
    )
    new_x = param.Number(40, label="New point", doc="Its x.")
    omit = omissions("new", "curve", "handles", "misses", "loss")

    @classmethod
    def settings_for(cls, table: OwnTable) -> dict[str, Any]:
        settings = super().settings_for(table)
        return settings | cls(**settings).rows().starts()

    def prepare(self) -> None:
        super().prepare()
        self._rows_of = remembered(Rows)

    def source(self) -> Sample:
        return birds()

    def rows(self) -> Rows:
        return self._rows_of(self.sample())

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        """A value that does not suit new points gives way to one that does."""
        rows = self.rows()
        steepest = STEEPEST * abs(rows.slope)
        spans = rows.midpoints, (-steepest, steepest), (rows.left, rows.right)
        for (name, start), (low, high) in zip(rows.starts().items(), spans, strict=True):
            if not low - 1e-9 * (high - low) <= getattr(self, name) <= high + 1e-9 * (high - low):
                if name in given:
                    raise Rejected(f"{name} must be a number from {low:.10g} to {high:.10g}.")
                self.set(**{name: start})

    def controls(self) -> list[Control]:
        rows, (unit, new) = self.rows(), self._words()
        weights = min(0, 3 * rows.slope), max(0, 3 * rows.slope)
        return [
            Slider("midpoint", unit=unit, span=rows.midpoints, step=rows.step),
            Slider("weight", span=weights, step=abs(rows.slope) / 50),
            Segments("axis"),
            Slider("new_x", new, unit=unit, span=(rows.left, rows.right), step=2 * rows.step),
            Button(self.fit, "Fit it for me"),
        ]

    @action
    def fit(self) -> None:
        """Take the curve of lowest loss."""
        self.set(midpoint=self.rows().best_midpoint, weight=self.rows().best_weight)

    def pointer(self, event: Pointer) -> None:
        if event.phase not in ("drag", "drop"):
            return
        rows = self.rows()
        x = round(min(max(event.x, rows.left), rows.right), rows.decimals)
        if event.handle == "new":
            self.set(new_x=x)
        elif event.handle == "midpoint":
            self.set(midpoint=x)
        elif event.handle == "weight":
            # The curve that passes through the pointer.
            distance = math.copysign(max(abs(x - self.midpoint), 4 * rows.step), x - self.midpoint)
            weight, steepest = self._score_at(event.y) / distance, STEEPEST * abs(rows.slope)
            self.set(weight=float(f"{min(max(weight, -steepest), steepest):.3g}"))

    def draw(self) -> View:
        sample, rows, scene = self.sample(), self.rows(), self._scene()
        scores = self._scores(rows.x)
        charges = _charges(scores, sample)
        loss, likelihood = float(charges.mean()), math.exp(-charges.sum())
        score = float(self._scores(self.new_x))
        p = float(sigmoid(score))
        if self.draws("curve"):
            xs = np.linspace(rows.left, rows.right, 151)
            scene.line(np.column_stack([xs, self._heights(xs)]), look.ACCENT, width=2.5)
        self._draw_points(scene)
        readouts = self.drawn(loss=[Readout("Loss", fixed(loss, 3), "loss")])
        if self.draws("new"):
            readouts += self._draw_new_point(scene, score)
        if self.draws("handles"):
            self._draw_handles(scene)
        b, message = -self.weight * self.midpoint, self._message(loss)
        shown = (
            f"The bills of {len(scores)} Adélie penguins. The males' are longer, but they overlap. "
        )
        if self.points is not None:
            classes = " and ".join(sample.class_names)
            shown = f"{len(scores):,} points of {classes}, by {sample.feature_names[0]}. "
        return View(
            [scene],
            shown
            + f"The curve passes 0.5 at {self._written(self.midpoint)}. " * self.draws("curve")
            + in_words(readouts),
            results={
                "n": len(scores),
                "w": self.weight,
                "b": b,
                "loss": loss,
                "lowest_loss": rows.lowest_loss,
                "likelihood": likelihood,
                "errors": int(((scores > 0) != sample.y).sum()),
                "score": score,
                "odds": _odds(score),
                "probability": p,
            },
            readouts=readouts,
            formulas=[
                maths(
                    "*p* = *σ*({} × ({} − {})) = *σ*({}) = {}",
                    number(self.weight),
                    *(fixed(x, rows.decimals) for x in (self.new_x, self.midpoint)),
                    *map(fixed, (score, p)),
                )
            ],
            message=message,
        )

    def _scores(self, x: Floats | float) -> Floats:
        return np.asarray(self.weight * (x - self.midpoint), dtype=float)

    def _heights(self, x: Floats | float) -> Floats:
        """The curve on the chosen axis. Odds stop a little beyond the plot's top."""
        z = self._scores(x)
        if self.axis == "odds":
            odds: Floats = np.exp(np.minimum(z, math.log(2 * SCALES["odds"].high)))
            return odds
        return sigmoid(z) if self.axis == "probability" else z

    def _score_at(self, height: float) -> float:
        if self.axis == "probability":
            p = min(max(height, 0.001), 0.999)
            return math.log(p / (1 - p))
        return math.log(max(height, 0.001)) if self.axis == "odds" else height

    def _words(self) -> tuple[str, str]:
        """The unit of x, and what the new point's x is called."""
        if self.points is None:
            return " mm", "New bird's bill"
        return "", f"New point's {self.sample().feature_names[0]}"

    def _written(self, x: float) -> str:
        return fixed(x, max(0, -math.floor(math.log10(2 * self.rows().step)))) + self._words()[0]

    def _scene(self) -> Scene:
        scale, sample, rows = SCALES[self.axis], self.sample(), self.rows()
        room = 2.2 * ROW_HEIGHT * (scale.high - scale.low)
        box = Box(rows.left, rows.right, scale.low - room, scale.high + room, aspect=1.55)
        ticks = {float(at): f"{at:g}".replace("-", "−") for at in scale.ticks}
        up = Axis(scale.title.format(sample.class_names[1]), ticks)
        return Scene(
            box, Axis(sample.feature_names[0]), up if self.draws("curve") else Axis("", {})
        )

    def _draw_points(self, scene: Scene) -> None:
        sample, rows, scale = self.sample(), self.rows(), SCALES[self.axis]
        drawn = rows_to_draw(len(rows.x))
        x, y, scatter = rows.x[drawn], sample.y[drawn], rows.scatter[drawn]
        if len(x) < len(rows.x):
            scene.title = f"{len(x):,} of {len(rows.x):,} points"
        ends = np.where(y, scale.high, scale.low)
        if self.draws("misses") and self.axis == "probability":
            tops = np.column_stack([x, self._heights(x)])
            stems = np.stack([np.column_stack([x, ends]), tops], axis=1)
            for k in (0, 1):
                scene.line(joined(stems[y == k]), k, width=1, alpha=0.45)
        outwards = (2 * y - 1) * ROW_HEIGHT * (scale.high - scale.low)
        places = np.column_stack([x, ends + outwards * (0.2 + 1.4 * scatter)])
        scene.points(places, y, size=min(7, point_size(len(x))), alpha=0.85)
        # Each name goes in the corner that the curve leaves empty, clear of a teacher's points.
        names, inset = (
            (("females", "males"), 0.06) if self.points is None else (sample.class_names, 0.17)
        )
        for k, up in enumerate((inset, 1 - inset)):
            is_left = bool(k) == (rows.slope > 0)
            at = scene.box.from_unit((0.02 if is_left else 0.98, up))
            scene.text(at, names[k], k, align="left" if is_left else "right")

    def _draw_new_point(self, scene: Scene, score: float) -> list[Readout]:
        scale, has_curve = SCALES[self.axis], self.draws("curve")
        height = float(self._heights(self.new_x)) if has_curve else (scale.low + scale.high) / 2
        place = np.array([self.new_x, min(max(height, scale.low), scale.high)])
        upright = [(self.new_x, scene.box.bottom), (self.new_x, scene.box.top)]
        scene.line(upright, look.MUTED, width=1, dash=look.DOTTED)
        if place[1] == height:  # or it would stand for a value that it does not have
            mark_new_point(scene, place, int(score > 0) if has_curve and score else None)
        else:
            scene.markers(place, look.INK, size=28, alpha=0.14)
        scene.handle("new", place, "New bird" if self.points is None else "New point")
        readouts = [Readout(self._words()[1], self._written(self.new_x))]
        if has_curve:
            label = f"Probability of {self.sample().class_names[1]}"
            readouts.append(Readout(label, fixed(float(sigmoid(score))), "probability"))
        if self.axis != "probability":
            readouts.append(Readout("Odds", number(_odds(score)), "odds"))
        if self.axis == "log-odds":
            readouts.append(Readout("Log-odds z", fixed(score), "score"))
        return readouts

    def _draw_handles(self, scene: Scene) -> None:
        scale, rows = SCALES[self.axis], self.rows()
        reach = STEEPNESS_KNOB * (rows.right - rows.left)
        middle = min(max(self.midpoint, rows.left), rows.right)  # A knob stays within reach.
        side = 1 if middle < rows.right - reach else -1
        steep = middle + side * reach / max(1, abs(self.weight) * reach / 2)
        for name, x, label in (("midpoint", middle, "slide"), ("weight", steep, "tilt")):
            place = x, float(self._heights(x).clip(scale.low, scale.high))
            scene.knobs(name, place, f"{label.capitalize()} the curve", look.ACCENT)
            scene.text(place, label, look.ACCENT, align="left", offset=(16, -6))

    def _message(self, loss: float) -> str:
        rows = self.rows()
        if story := SCALES[self.axis].story:
            amount = 10.0 ** round(-math.log10(abs(rows.slope)))
            rise = f"A rise of {short(amount)} in {self.sample().feature_names[0]}"
            added = amount * self.weight
            return story.format(
                rise="Each millimetre" if self.points is None else rise,
                factor=number(_odds(added)),
                added=f"{short(amount)} × " * (amount != 1) + f"w = {fixed(added)}",
            )
        if rows.is_separable:
            return "These classes do not overlap, so a steeper curve between them is always better."
        if loss - rows.lowest_loss < NEAR_ENOUGH:
            return f"You are within {NEAR_ENOUGH} of the lowest loss that any sigmoid can reach."
        return "Each thin line is the probability given to the wrong answer. Shorten the long ones."


def _charges(scores: Floats, sample: Sample) -> Floats:
    """−log p of each point's true class."""
    charges: Floats = np.logaddexp(0, np.where(sample.y, -scores, scores))
    return charges


def _odds(score: float) -> float:
    return math.exp(min(score, LARGEST_EXPONENT))


def _round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    sizes = (float(f"{digit}e{math.floor(math.log10(value))}") for digit in (1, 2, 5, 10))
    return next(size for size in sizes if size >= value)
