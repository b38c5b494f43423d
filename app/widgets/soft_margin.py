"""The soft margin: slack for each point, and the trade that C sets."""

import numpy as np
import param

from boundarylab.core.models.svm.binary import BinarySVM
from boundarylab.core.models.svm.svc import SVC
from boundarylab.drawing import margins, regions
from boundarylab.figure.controls import Control, Slider
from boundarylab.figure.points import EditablePoints, dataset_choice
from boundarylab.figure.sample import Sample
from boundarylab.figure.settings import Rejected, cost_setting, omissions
from boundarylab.figure.text import count, fixed, maths, number, percent, short
from boundarylab.figure.view import Drawing, Readout, View
from boundarylab.plots import legend, look
from boundarylab.plots.scene import Scene, joined
from boundarylab.widgets import warm

CASE_STORIES = {
    "clear": "is clear of the band, so it has no say in the line",
    "on the margin": "is on the margin, with no slack",
    "inside": "is inside the band, but on its own side of the line",
    "misclassified": "is on the line or beyond it, so its slack is 1 or more",
}


class SoftMargin(EditablePoints):
    title = "The soft margin"
    summary = "Move the cost C, and see each point's slack and both terms of the objective."

    dataset = dataset_choice("overlap", "outlier", "blobs")
    C = cost_setting(1.0)
    selected = param.Integer(
        None, bounds=(0, None), doc="The position of the picked point, from 0."
    )
    omit = omissions("band", "slack", "support", "scores")

    def prepare(self) -> None:
        super().prepare()
        self._model = SVC(kernel="linear")

    def controls(self) -> list[Control]:
        return [Slider("C", log=True), *self.data_controls()]

    def picked(self, position: int | None) -> None:
        self.set(selected=position)

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        super().changed(names, given)
        if self.selected is not None and self.selected >= len(self.sample().y):
            if "selected" in given:
                raise Rejected(
                    f"selected must be below the number of points, {len(self.sample().y)}."
                )
            self.set(selected=None)

    def draw(self) -> Drawing:
        sample = self.sample()
        scene = sample.scene(self.box())
        keys = self.class_keys() + self.drawn(
            band=[legend.BOUNDARY, legend.MARGIN],
            support=[legend.SUPPORT_VECTOR],
            slack=[margins.SLACK],
            scores=[legend.SCORE],
        )
        if advice := sample.advice():
            self.draw_points(scene)
            return View([scene], advice, {"n": len(sample.y)}, keys, message=advice)

        self._model.C = self.C
        model = yield from warm.refit(self._model, sample.X, sample.y, draft=self.draft)
        machine = model.machines_[0, 1]
        self._draw_machine(scene, sample, machine)
        support = len(machine.support_vectors)
        error = float(np.mean(machine.cases == "misclassified"))
        width = "none" if machine.flat else number(machine.margin_width)
        return View(
            [scene],
            f"{count(len(sample.y), 'point')} under a soft margin with C = {short(self.C)}. Band "
            f"width: {width}. {count(support, 'support vector')}; {percent(error)} misclassified.",
            results={
                "n": len(sample.y),
                "w": machine.w,
                "b": machine.b,
                "margin_width": None if machine.flat else machine.margin_width,
                "n_support": support,
                "train_error": error,
                "margin_term": machine.margin_term,
                "slack_term": machine.slack_term,
                "objective": machine.objective,
                "alpha": machine.alpha,
                "slack": machine.slack,
                "case": None if self.selected is None else machine.cases[self.selected],
                "converged": self._model.converged_,
            },
            legend=keys,
            readouts=self.drawn(
                band=[
                    Readout("Band width", width, "margin_width"),
                    Readout("Training error", percent(error), "train_error"),
                ],
                support=[Readout("Support vectors", str(support))],
                slack=[Readout("Slack used, Σξ", number(machine.slack.sum()))],
            ),
            formulas=self._formulas(machine),
            message=self._message(machine),
        )

    def _draw_machine(self, scene: Scene, sample: Sample, machine: BinarySVM) -> None:
        w = np.asarray(machine.w)
        if self.draws("scores"):
            regions.shade_linear(scene, w, machine.b, draft=self.draft)
        elif self.draws("band"):
            scene.line(scene.level_line(w, machine.b))
        if self.draws("band") and not machine.flat:
            margins.straight_margins(scene, w, machine.b)
        if self.draws("slack") and not machine.flat:
            # Slack is the way back to the point's own margin, in units of 1/‖w‖.
            ends = sample.X + (machine.slack * machine.y)[:, None] * w / (w @ w)
            segments = np.stack([sample.X, ends], axis=1)[machine.slack > 0]
            scene.line(joined(segments), look.ACCENT, width=1.6, alpha=0.85)
        if self.selected is not None:
            scene.markers(sample.X[self.selected], look.ACCENT, size=32, alpha=0.3)
        self.draw_points(scene)
        if self.draws("support"):
            margins.support_rings(scene, machine.support_vectors, len(sample.y))

    def _formulas(self, machine: BinarySVM) -> list[str]:
        terms = number(machine.margin_term), short(self.C), number(machine.slack.sum())
        lines = [maths("½‖*w*‖² + *C* Σ*ξ* = {} + {} × {} = {}", *terms, number(machine.objective))]
        if self.selected is not None:
            lead, slack = machine.margins[self.selected], machine.slack[self.selected]
            shortfall = f"1 {'+' if lead < 0 else '−'} {fixed(abs(lead))}"
            lines.append(maths("*ξ* = max(0, {}) = {}", shortfall, fixed(slack)))
        return list(lines)

    def _message(self, machine: BinarySVM) -> str:
        if machine.flat:
            return margins.NO_BOUNDARY
        if self.selected is None:
            tap = "Tap" if self.tool == "move" else "Choose Move, and tap"
            return f"{tap} a point to see its α, its slack ξ and its case."
        alpha, slack = machine.alpha[self.selected], machine.slack[self.selected]
        at_limit = " (the most it can be, C)" if alpha == self.C else ""
        return (
            f"Point {self.selected + 1} {CASE_STORIES[machine.cases[self.selected]]}: "
            f"α = {short(alpha)}{at_limit}, ξ = {short(slack)}."
        )
