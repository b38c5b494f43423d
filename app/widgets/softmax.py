"""Softmax step by step: logits, exponentials, probabilities, and the gradient of the loss."""

import math
from collections.abc import Sequence

import numpy as np
import param

from boundarylab.core.activations import cross_entropy, cross_entropy_gradient, sigmoid, softmax
from boundarylab.core.arrays import Floats
from boundarylab.figure.controls import Button, Control, Row, Select, Slider, Toggle
from boundarylab.figure.events import Pointer
from boundarylab.figure.settings import Rejected, is_number, omissions
from boundarylab.figure.text import fixed, fraction, maths, number, percent, short
from boundarylab.figure.view import Readout, View
from boundarylab.figure.widget import Widget, action
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Scene

NAMES = ("cat", "dog", "fox", "owl", "bee", "elk", "ant", "yak")
LARGEST_LOGIT, USUAL_REACH = 1e9, 4.0
TRUE_CLASS = legend.Key("true class", "fill", look.ACCENT)
_NAME_ROOM, _VALUE_ROOM = 0.34, 0.42  # as fractions of the bars' range


class Softmax(Widget):
    title = "Softmax, step by step"
    summary = "Drag the logits, and follow them to probabilities, the loss and its gradient."
    plot_count = 4

    logits = param.List([2.0, 1.0, 0.2, -1.0], doc="The scores of 2 to 8 classes.")
    limits = param.List(
        None, doc="The ends of the logits' scale, as [low, high]; null fits it to them. "
        "A drag sets this if the scale would otherwise move.",
    )  # fmt: skip
    shift = param.Number(
        0, bounds=(-1e6, 1e6), softbounds=(0, 1000), step=1, label="Add to every logit",
        doc="A constant that is added to every logit.",
    )  # fmt: skip
    subtract_max = param.Boolean(
        False,
        label="Subtract the maximum",
        doc="Subtract the largest logit before the exponential.",
    )
    temperature = param.Number(
        1, bounds=(1e-3, 1e6), softbounds=(0.1, 10), label="Temperature T",
        doc="What every logit is divided by.",
    )  # fmt: skip
    true_class = param.Integer(
        0,
        bounds=(0, len(NAMES) - 1),
        label="True class",
        doc="The right answer's position, from 0.",
    )
    omit = omissions("exponentials", "probabilities", "loss", "gradient")

    def controls(self) -> list[Control]:
        names = NAMES[: len(self.logits)]
        return [
            Slider("shift"),
            Toggle("subtract_max"),
            Slider("temperature", log=True),
            Select("true_class", options={name: k for k, name in enumerate(names)}),
            Row(
                Button(self.add_class, "Add class", enabled=len(names) < len(NAMES), repeats=True),
                Button(self.remove_class, "Remove class", enabled=len(names) > 2, repeats=True),
            ),
        ]

    @action
    def add_class(self) -> None:
        """Add a class, with a logit in the middle of the scale."""
        if len(self.logits) < len(NAMES):
            self.set(logits=[*self.logits, self._logit_scale()[0]])

    @action
    def remove_class(self) -> None:
        """Remove the last class."""
        if len(self.logits) > 2:
            self.set(logits=self.logits[:-1])

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        sound = all(is_number(z) and abs(z) <= LARGEST_LOGIT for z in self.logits)
        if not (sound and 2 <= len(self.logits) <= len(NAMES)):
            raise Rejected(
                f"logits must be 2 to {len(NAMES)} numbers, none beyond ±{LARGEST_LOGIT:g}."
            )
        if self.true_class >= len(self.logits):
            if "true_class" in given:
                raise Rejected(f"true_class must be from 0 to {len(self.logits) - 1}.")
            self.set(true_class=0)
        if "logits" in names:
            self.clear("limits", unless=given)
        if (ends := self.limits) is not None and not (
            len(ends) == 2
            and all(is_number(end) and abs(end) <= 3 * LARGEST_LOGIT for end in ends)
            and ends[1] - ends[0] >= 1
        ):
            raise Rejected("limits must be [low, high], with high at least 1 above low.")

    def pointer(self, event: Pointer) -> None:
        if event.handle and event.phase in ("drag", "drop") and event.item < len(self.logits):
            (middle, reach), logits = self._logit_scale(), list(self.logits)
            logits[event.item] = round(min(middle + reach, max(middle - reach, event.x)), 2)
            self.set(logits=logits, limits=self.limits)
            if self._logit_scale() != (middle, reach):
                self.set(limits=[middle - reach, middle + reach])

    def draw(self) -> View:
        names, truth = NAMES[: len(self.logits)], self.true_class
        scaled = (np.array(self.logits, dtype=float) + self.shift) / self.temperature
        p, loss = softmax(scaled), cross_entropy(scaled, truth)
        gradient = cross_entropy_gradient(scaled, truth) / self.temperature
        # What a program that follows the formula to the letter gets, overflow and all.
        powers = scaled - scaled.max() * self.subtract_max
        with np.errstate(over="ignore"):
            exponentials = np.exp(powers)
            total = float(exponentials.sum())
        failed = total in (0, math.inf)
        quotients = [_quotient(top, total) for top in exponentials.tolist()]

        def said(value: str) -> str:
            return "undefined" if failed else value

        plots = self._charts(exponentials, p, quotients, gradient, failed)
        shares = ", ".join(f"{name} {percent(share)}" for name, share in zip(names, p, strict=True))
        top, bottom = maths("*e*^[{}]", fixed(powers[truth])), number(total)
        return View(
            plots,
            f"Probabilities: {shares}. The true class is {names[truth]}, so the loss is "
            f"{number(loss)}.{' The plain formula cannot compute them.' * failed}",
            results={
                "probabilities": p,
                "loss": loss,
                "gradient": gradient,
                "predicted": int(scaled.argmax()),
                "overflow": total == math.inf,
                "underflow": total == 0,
            },
            legend=[*self.drawn(loss=[TRUE_CLASS]), legend.Key("a logit's handle", "marker")],
            readouts=self.drawn(
                exponentials=[Readout("Sum of exponentials", number(total))],
                probabilities=[Readout("Sum of p, before rounding", said(fixed(p.sum(), 3)))],
                loss=[Readout(f"Loss, −log p({names[truth]})", said(number(loss)), "loss")],
            ),
            formulas=[
                maths("*p*({}) = {} = {}", names[truth], fraction(top, bottom), quotients[truth]),
                self._gap_formula(scaled),
            ],
            message=self._message(total),
        )

    def _logit_scale(self) -> tuple[float, float]:
        """The middle of the logits' scale, and its reach each way."""
        if self.limits is not None:
            low, high = self.limits
            return (low + high) / 2, (high - low) / 2
        low, high = min(self.logits), max(self.logits)
        middle = round((low + high) / 2) if low > USUAL_REACH or high < -USUAL_REACH else 0
        return middle, max(USUAL_REACH, high - middle, middle - low)

    def _charts(
        self, exponentials: Floats, p: Floats, quotients: list[str], gradient: Floats, failed: bool
    ) -> list[Scene]:
        z, names = np.array(self.logits, dtype=float), NAMES[: len(p)]
        (middle, reach), heat = self._logit_scale(), " / T" * (self.temperature != 1)
        exponent = "z − max" if self.subtract_max else "z"
        finite = exponentials[np.isfinite(exponentials)]
        tallest = float(finite.max(initial=1 if self.subtract_max else 10))
        lengths = np.minimum(exponentials, tallest) / tallest
        base, alpha = middle + self.shift, 0.2 if failed else 0.8
        slopes = ["?" if failed else fixed(slope, 3) for slope in gradient]
        plots = [
            bar_chart(
                "Logits z" + f", drawn from {short(base, 7)}" * (base != 0),
                names, z, [_logit(value + self.shift) for value in z],
                (middle - reach, middle + reach), base=middle,
            ),
            bar_chart(
                f"Exponentials, exp({_over(exponent, heat)})", names,
                lengths, list(map(number, exponentials)), (0, 1),
            ),
            bar_chart(
                "Divided by their sum: p" if self.draws("exponentials") else "Probabilities p",
                names, p, quotients, (0, 1), alpha=alpha,
            ),
            bar_chart(
                f"Gradient of the loss, {_over('p − y', heat)}", names,
                gradient * self.temperature, slopes, (-1, 1), alpha=alpha,
            ),
        ]  # fmt: skip
        plots[0].knobs("logit", np.column_stack([z, -np.arange(len(z))]), "Logit")
        for scene in self.drawn(loss=plots):
            row = scene.band((0, 1), self.true_class, -0.46, 0.46)
            scene.fill(row, look.ACCENT, 0.1)
        later = self.drawn(exponentials=plots[1:2], probabilities=plots[2:3], gradient=plots[3:])
        for place, scene in enumerate([plots[0], *later], start=1):
            scene.title = f"{place}. {scene.title}"
        return [plots[0], *later]

    def _gap_formula(self, scaled: Floats) -> str:
        """What the gap between the first two logits becomes."""
        gap = float(scaled[0] - scaled[1])
        if len(scaled) == 2:
            difference = "*z*_[cat] − *z*_[dog]"
            inside = _over(difference, " / *T*" * (self.temperature != 1))
            template = f"*p*(cat) = *σ*({inside}) = *σ*({{}}) = {{}}"
            return maths(template, fixed(gap), fixed(float(sigmoid(gap)), 3))
        if abs(gap) > math.log(np.finfo(float).max):
            return maths("*p*(cat) / *p*(dog) = *e*^[{}]", number(gap))
        return maths("*p*(cat) / *p*(dog) = *e*^[{}] = {}", fixed(gap), number(math.exp(gap)))

    def _message(self, total: float) -> str:
        if total in (0, math.inf):
            fault = "Overflow: the sum is too large" if total else "Underflow: the sum is too small"
            return f"{fault} to store. Pale bars show the right answer: subtract the maximum."
        if self.subtract_max:
            return "The largest exponent is now 0, so nothing can overflow, and p is the same."
        if self.shift:
            return "Every exponential is multiplied by one factor, which then cancels."
        if len(self.logits) == 2:
            return "With two classes only the gap matters, and softmax is its sigmoid."
        return "Drag the end of a logit's bar, and watch every probability change."


def _logit(value: float) -> str:
    return fixed(value) if abs(value) < 1e5 else number(value)


def _over(top: str, divisor: str) -> str:
    return f"({top}){divisor}" if divisor and " " in top else top + divisor


def _quotient(top: float, bottom: float) -> str:
    if top == bottom and top in (0, math.inf):
        return "∞ / ∞" if top else "0 / 0"
    return fixed(top / bottom, 3)


def bar_chart(
    title: str,
    names: Sequence[str],
    values: Floats,
    texts: Sequence[str],
    span: tuple[float, float],
    *,
    base: float = 0,
    alpha: float = 0.8,
) -> Scene:
    """A level bar for each class, from `base`, on a scale of `span`. Row k is at the height −k."""
    (low, high), rows = span, len(names)
    left, right = low - _NAME_ROOM * (high - low), high + _VALUE_ROOM * (high - low)
    box = Box(left, right, 0.35 - rows, 0.65, aspect=2.5 if rows <= 5 else 1.7)
    scene, half = Scene(box, None, None, title), min(0.3, 0.08 * rows)
    indent = left + 0.038 * box.width
    tracks, bars = np.empty((2, rows, 4, 2))
    tracks[..., 1] = bars[..., 1] = np.array([half, half, -half, -half]) - np.arange(rows)[:, None]
    tracks[..., 0], bars[..., 0] = (low, high, high, low), base
    bars[:, 1:3, 0] = values.clip(low, high)[:, None]
    # One polygon, joined along the left edge. When a bar moves, every polygon is sent again.
    scene.fill(tracks, look.MUTED, 0.08)
    for k, (name, bar, text) in enumerate(zip(names, bars, texts, strict=True)):
        scene.fill(bar, k, alpha)
        scene.text((indent, -k), name, align="left", offset=(12, 0))
        scene.text((right, -k), text, align="right", offset=(-7, 0))
    places = np.column_stack([np.full(rows, indent), -np.arange(rows)])
    scene.points(places, np.arange(rows), size=9)
    scene.line([(base, 0.45), (base, 0.55 - rows)], look.MUTED, width=1)
    return scene
