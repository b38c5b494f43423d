"""A straight boundary, placed by hand: the score wᵀx + b, its sigmoid, and the loss."""

import math

import numpy as np
import param

from boundarylab.core.activations import sigmoid
from boundarylab.core.arrays import Floats
from boundarylab.core.convergence import collect_failures, report_failure
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.steps import Steps, finish
from boundarylab.drawing import regions
from boundarylab.drawing.regions import shading_key
from boundarylab.figure.controls import Button, Control, Slider, Toggle
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import Memo
from boundarylab.figure.new_point import NEW_KEY, NewPoint, new_point_settings
from boundarylab.figure.points import EditablePoints, dataset_choice
from boundarylab.figure.settings import Rejected, omissions
from boundarylab.figure.text import fixed, linear, maths, number
from boundarylab.figure.view import Drawing, Readout, View
from boundarylab.figure.widget import action
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.labels import name_line
from boundarylab.plots.scene import Align, Scene
from boundarylab.widgets import mistakes

ARROW_SCALE = 0.5  # at full length, most ws would leave the plot
ARROW_INSET = 0.06  # of the plot, at which a longer one is cut short
CLOSE_ENOUGH = 0.005  # in loss
BEST_FIT = legend.Key("best fit", "line", look.ACCENT, dash=look.DOTTED)
HALF = legend.Key("boundary, p = 0.5", "line")
TENTHS = legend.Key("p = 0.1 and 0.9", "line", look.MUTED, dash=look.DOTTED)


class Line(EditablePoints):
    title = "A straight boundary"
    summary = "Turn, shift and steepen a line to lower its loss, then reveal the best fit."

    dataset = dataset_choice("overlap", "blobs", "moons", "ring")
    angle = param.Number(
        100, bounds=(-360, 360), softbounds=(-180, 180), step=1, label="Turn",
        doc="The direction of w, in degrees anticlockwise from the first axis.",
    )  # fmt: skip
    offset = param.Number(
        0.4, bounds=(-1e31, 1e31), softbounds=(-3, 3), step=0.02, label="Shift",
        doc="The line's distance from the origin, in the direction of w: −b/‖w‖.",
    )  # fmt: skip
    steepness = param.Number(
        2, bounds=(0, 1e9), softbounds=(0, 8), step=0.05, label="Steepness ‖w‖",
        doc="The length of w: how fast the probability changes across the line.",
    )  # fmt: skip
    grip = param.Number(
        0, bounds=(-1e31, 1e31), doc="How far along the line its handles sit. It changes no result."
    )
    show_loss = param.Boolean(True, doc="Whether to show the loss, and offer the best fit.")
    reveal = param.Boolean(False, label="Reveal the best fit", doc="Show the line of lowest loss.")
    new_x, new_y = new_point_settings()
    omit = omissions("boundary", "mistakes", "shading", "new", "w")

    def prepare(self) -> None:
        super().prepare()
        self.new_point = NewPoint(self, spot=(0.8, 0.25))
        self._best: Memo[LogisticRegression] = Memo()

    def fit_box(self, X: Floats) -> Box:
        return Box.around(np.vstack([X, -X]))  # the sliders turn the line about the origin

    def controls(self) -> list[Control]:
        return [
            Slider("angle", unit="°"),
            Slider("offset"),
            Slider("steepness"),
            *([Toggle("reveal"), Button(self.fit, "Fit it for me")] if self.show_loss else []),
            *self.data_controls(),
        ]

    @action
    def fit(self) -> None:
        """Move the line to the best fit."""
        if advice := self.sample().advice():
            raise Rejected(advice)
        best, _ = finish(collect_failures(self._fitted()))  # The next view tells of any.
        (across, up), length = best.coef_[0].tolist(), math.hypot(*best.coef_[0])
        offset = -float(best.intercept_[0]) / length if length else 0
        angle = math.degrees(math.atan2(up, across))
        self.set(angle=angle, offset=offset, steepness=length, grip=0, reveal=True)

    def pointer(self, event: Pointer) -> None:
        if event.handle not in ("shift", "turn", "w"):
            super().pointer(event)
        elif event.phase in ("drag", "drop"):
            pivot, angle, steepness = self._pivot(), self.angle, self.steepness
            across, up = event.x - pivot[0], event.y - pivot[1]
            bearing = math.degrees(math.atan2(up, across))
            if event.handle == "shift":
                pivot = np.array([event.x, event.y])
            elif event.handle == "turn":
                angle = bearing + (90 if event.item else -90)
            else:
                angle, steepness = bearing, round(math.hypot(across, up) / ARROW_SCALE, 3)
            angle = round((angle + 180) % 360 - 180, 2)
            offset, grip = (_axes(angle) @ pivot).round(4).tolist()
            self.set(angle=angle, offset=offset, grip=grip, steepness=steepness)

    def draw(self) -> Drawing:
        sample = self.sample()
        scene, keys = sample.scene(self.box()), self._keys()
        if advice := sample.advice():
            self.draw_points(scene)
            return View([scene], advice, {"n": len(sample.y)}, keys, message=advice)

        w, b = self.steepness * _axes(self.angle)[0], -self.steepness * self.offset
        scores = sample.X @ w + b
        wrong = (scores > 0) != sample.y
        loss = float(np.logaddexp(0, np.where(sample.y, -scores, scores)).mean())
        fitted = (yield from self._fitted()) if self.show_loss else None
        least = None if fitted is None else fitted.objective_ / len(scores)
        best = fitted if self.reveal else None
        lowest = None if best is None or best.separable_ else least
        score = float(self.new_point.place @ w + b)
        p = float(sigmoid(score))

        self._draw_model(scene, w, b)
        if best:
            rule = best.coef_[0], best.intercept_[0]
            scene.line(scene.level_line(*rule), look.ACCENT, width=2.5, dash=BEST_FIT.dash)
        self.draw_points(scene)
        if self.draws("mistakes"):
            regions.mark_mistakes(scene, sample.X, wrong)
        if self.draws("new"):
            self.new_point.draw(scene, int(score > 0) if score else None)
        self._draw_handles(scene, w)

        positive, message = sample.class_names[1], self._message(loss, best, lowest)
        lowest_text = "?" if best is None else "none" if lowest is None else number(lowest)
        losses = [
            Readout("Your loss", number(loss), "loss"),
            Readout("Lowest loss", lowest_text, "lowest_loss"),
        ]
        answers = [
            Readout("New point: z", fixed(score), "score"),
            Readout(f"Its p({positive})", fixed(p), "probability"),
        ]
        return View(
            [scene],
            f"w = ({fixed(w[0])}, {fixed(w[1])}) and b = {fixed(b)}. Loss: {number(loss)}. "
            f"{mistakes.sentence(wrong)} At the new point, p({positive}) = {fixed(p)}.",
            results=mistakes.results(wrong)
            | {"w": w, "b": b, "loss": loss, "lowest_loss": lowest, "score": score}
            | {"probability": p, "separable": best.separable_ if best else None}
            | {"excess_loss": None if least is None else loss - least},
            legend=keys,
            readouts=(losses if self.show_loss else self.drawn(new=answers))
            + self.drawn(mistakes=[mistakes.readout(wrong)]),
            formulas=[
                maths("*z* = {}", linear(w, [maths("*x*₁"), maths("*x*₂")], b, decimals=2)),
                maths("new point: *p*({}) = *σ*({}) = {}", positive, fixed(score), fixed(p)),
            ],
            message=message,
        )

    def _fitted(self) -> Steps[LogisticRegression]:
        X, y = self.sample().X, self.sample().y

        def fit() -> Steps[LogisticRegression]:
            model, _ = yield from collect_failures(LogisticRegression(C=math.inf).fit_steps(X, y))
            if not model.separable_:  # That is this figure's lesson, and it has its own words.
                report_failure(model.failure_)
            return model

        return self._best.steps((X, y), fit)

    def _pivot(self) -> Floats:
        pivot: Floats = np.array([self.offset, self.grip]) @ _axes(self.angle)
        return pivot

    def _keys(self) -> list[legend.Key]:
        scale = shading_key("logits", (0, 1), self.sample().class_names)
        if self.labels:
            return self.drawn(shading=[scale])
        marks = self.drawn(boundary=[HALF], mistakes=[regions.MISTAKE], new=[NEW_KEY])
        shading = self.drawn(shading=[TENTHS, scale])
        return [*self.class_keys(), *marks, *shading, *[BEST_FIT] * self.show_loss]

    def _draw_model(self, scene: Scene, w: Floats, b: float) -> None:
        if self.draws("shading") and self.steepness:
            regions.shade_linear(scene, w, b, draft=self.draft)
            for level, name in ((-math.log(9), "p = 0.1"), (math.log(9), "p = 0.9")):
                scene.line(scene.level_line(w, b, level), look.MUTED, width=1.3, dash=TENTHS.dash)
                if self.labels:
                    name_line(scene, w, b - level, name, look.MUTED, low=level < 0)
        elif self.draws("boundary"):
            regions.tint_sides(scene, w, b)
            scene.line(scene.level_line(w, b))

    def _draw_handles(self, scene: Scene, w: Floats) -> None:
        pivot, (normal, along) = self._pivot(), _axes(self.angle)
        if self.steepness and self.draws("boundary"):
            reach = 0.3 * scene.box.height * along
            scene.knobs("turn", [pivot + reach, pivot - reach], "Turn the line")
            scene.knobs("shift", pivot, "Shift the line")
        if not self.draws("w"):
            return
        whole = ARROW_SCALE * self.steepness
        length = min(whole, _room(scene.box, pivot, normal))
        tip = pivot + length * normal
        scene.arrow(pivot, tip, look.ACCENT)
        scene.markers(tip, look.ACCENT, size=28, alpha=0.2)
        if length == whole:
            scene.text(tip, "w", look.ACCENT, offset=(22 * normal[0], 22 * normal[1]))
        else:
            side: Align = "right" if tip[0] > 0 else "left"
            away = (-20 if side == "right" else 20, 0)
            scene.text(tip, "w, cut short", look.ACCENT, align=side, offset=away)
        scene.handle("w", tip, "Tip of w")

    def _message(self, loss: float, best: LogisticRegression | None, lowest: float | None) -> str:
        if not self.steepness:
            return "With w = 0 there is no line: every point scores 0, and p is 0.5 everywhere."
        if abs(self.offset) > abs(_axes(self.angle)[0]) @ (self.box().right, self.box().top):
            return "The line has left the plot, so every point gets one answer. Shift it back."
        if not self.show_loss:
            return "Drag the middle handle to shift the line, and an outer one to turn it."
        if best is None:
            return "Drag the line's handles or the tip of w. How low can you get the loss?"
        if lowest is None:
            return (
                "A line can part these classes, so no loss is the lowest: making that line "
                "steeper always lowers it. The dotted line is one of many."
            )
        if loss - lowest < CLOSE_ENOUGH:
            return f"You are within {CLOSE_ENOUGH} of the lowest loss that any line can reach."
        return f"You are {number(loss - lowest, 2)} above the lowest loss. Steepness counts too."


def _room(box: Box, start: Floats, direction: Floats) -> float:
    """How far an arrow can go before it nears the plot's edge. From outside, any distance."""
    low, high = box.from_unit([(ARROW_INSET,) * 2, (1 - ARROW_INSET,) * 2])
    if (start <= low).any() or (start >= high).any():
        return math.inf
    ahead = np.where(direction > 0, high - start, start - low)
    return float((ahead / np.maximum(abs(direction), 1e-12)).min())


def _axes(angle: float) -> Floats:
    """Unit vectors across the line, as w points, and along it."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.array([(cos, sin), (-sin, cos)])
