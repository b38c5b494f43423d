"""From scores to decisions: one threshold, seen five ways, on real tumours. Scores are log-odds.

What the threshold does not move is drawn once and remembered, and the rest goes on a copy.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import param

from boundarylab.core.activations import sigmoid
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import load_table
from boundarylab.core.metrics.roc import roc_auc_score, roc_curve
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.drawing import regions
from boundarylab.figure.controls import Button, Control, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.settings import omissions
from boundarylab.figure.text import fixed, maths, percent, short
from boundarylab.figure.view import Readout, View, in_words
from boundarylab.figure.widget import Widget, action
from boundarylab.plots import look, roc_curves
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Axis, Scene

CLASSES = ("benign", "malignant")
FEATURES = ("mean radius", "mean texture")
PATIENTS = 1000
# The rows that the lesson's `train_test_split` seals. They are listed, since that call would add
# numpy.random, 0.7 MB, to every page's download.
TEST_ROWS = (
    3, 4, 6, 7, 8, 13, 23, 25, 27, 32, 33, 42, 52, 54, 65, 75, 77, 81, 82, 85, 87, 89, 93, 96, 104,
    106, 110, 115, 116, 119, 128, 135, 137, 152, 153, 155, 156, 164, 167, 173, 175, 179, 183, 188,
    190, 192, 195, 196, 197, 202, 203, 206, 208, 218, 219, 221, 229, 233, 235, 236, 237, 240, 242,
    245, 250, 253, 255, 262, 263, 264, 266, 267, 270, 283, 288, 292, 293, 296, 311, 313, 317, 318,
    322, 325, 328, 330, 331, 332, 334, 337, 340, 342, 350, 354, 356, 358, 363, 364, 365, 368, 373,
    375, 380, 401, 419, 420, 421, 428, 430, 437, 438, 445, 450, 453, 459, 465, 467, 468, 474, 477,
    480, 481, 482, 494, 502, 505, 510, 513, 517, 518, 520, 526, 530, 531, 532, 535, 537, 539, 547,
    548, 550, 558, 561,
)  # fmt: skip
PLOTS = ("points", "scores", "matrix", "roc", "precision")
COSTS = (0.01, 1000)
SPAN = (-11.0, 11.0)
ASPECT = 1.6
KNOB_HEIGHT, KNOB_REACH = 0.1, 0.06  # of the boundary's knob, as fractions of the plot's height
CELLS = {  # each one's column, row and name
    "found": (1, 1, "found"),
    "misses": (0, 1, "missed"),
    "false_alarms": (1, 0, "false alarm"),
    "cleared": (0, 0, "cleared"),
}


class Rates(NamedTuple):
    """The shares of all cases that fall in each cell. They may be arrays, along a curve."""

    cleared: Floats
    false_alarms: Floats
    misses: Floats
    found: Floats

    @classmethod
    def of(cls, false_positive_rate: Floats, recall: Floats, prevalence: float) -> "Rates":
        benign, malignant = 1 - prevalence, prevalence
        alarms, found = benign * false_positive_rate, malignant * recall
        return cls(benign - alarms, alarms, malignant - found, found)

    def cost(self, of_a_miss: float, of_an_alarm: float) -> Floats:
        return PATIENTS * (of_a_miss * self.misses + of_an_alarm * self.false_alarms)


class Cases(NamedTuple):
    """The training rows, a fit to them, and its ROC curve."""

    X: Floats
    y: Indices
    w: Floats
    b: float
    scores: Floats
    false_positive_rates: Floats
    recalls: Floats
    cuts: Floats  # for each point of the curve, a score above which the positives lie
    auc: float

    def shift_for(self, prevalence: float) -> float:
        """What to add to every score where this share of cases is malignant: Bayes' rule."""
        return log_odds(prevalence) - log_odds(float(self.y.mean()))

    def rates_above(self, cut: float) -> tuple[Floats, Floats]:
        """The false positive rate and the recall."""
        called = self.scores > cut
        return called[self.y == 0].mean(), called[self.y == 1].mean()


@cache
def cases() -> Cases:
    """The rows are those that the lesson's code trains on, so its test set stays sealed."""
    all_X, labels = load_table("breast_cancer").xy(list(FEATURES), "diagnosis")
    all_y = (labels == CLASSES[1]).astype(np.intp)
    X, y = np.delete(all_X, TEST_ROWS, axis=0), np.delete(all_y, TEST_ROWS)
    model = LogisticRegression(C=math.inf).fit(X, y)
    scores = model.decision_function(X)
    alarms, recalls, lowest_called = roc_curve(y, scores, drop_intermediate=False)
    ends = np.concatenate([[scores.max() + 1], lowest_called[1:], [scores.min() - 1]])
    cuts, auc = (ends[:-1] + ends[1:]) / 2, float(roc_auc_score(y, scores))
    return Cases(
        X, y, model.coef_[0], float(model.intercept_[0]), scores, alarms, recalls, cuts, auc
    )


def log_odds(p: float) -> float:
    return math.log(p / (1 - p)) if 0 < p < 1 else math.copysign(math.inf, p - 0.5)


class Decision(Widget):
    title = "From scores to decisions"
    summary = "Drag a threshold through scores, counts and curves; set prevalence and two costs."
    plot_count = len(PLOTS)

    threshold = param.Number(
        0.5, bounds=(0, 1), step=0.01, label="Threshold",
        doc="The probability above which a tumour is called malignant.",
    )  # fmt: skip
    prevalence = param.Number(
        None, bounds=(0.001, 0.999), softbounds=(0.005, 0.5), label="Prevalence",
        doc="The share of cases that are malignant; null for the table's own. The rows are "
        "weighted to match, and the model's intercept is moved to suit.",
    )  # fmt: skip
    miss_cost = param.Number(
        1, bounds=COSTS, softbounds=(1, 100), label="Cost of a miss",
        doc="The cost of calling a malignant tumour benign.",
    )  # fmt: skip
    alarm_cost = param.Number(
        1, bounds=COSTS, softbounds=(1, 100), label="Cost of a false alarm",
        doc="The cost of calling a benign tumour malignant.",
    )  # fmt: skip
    omit = omissions(*PLOTS, "boundary", "accuracy", "rates", "auc", "cost")

    def controls(self) -> list[Control]:
        return [
            Slider("threshold"),
            Slider("prevalence", log=True, value=self._prevalence()),
            Slider("miss_cost", log=True),
            Slider("alarm_cost", log=True),
            Button(self.follow_costs, "Use the costs' threshold"),
        ]

    @action
    def follow_costs(self) -> None:
        """Take the threshold at which a miss and a false alarm cost the same, on average."""
        self.set(threshold=self._implied_threshold())

    def pointer(self, event: Pointer) -> None:
        if event.handle is None or event.phase not in ("drag", "drop"):
            return
        data, prevalence = cases(), self._prevalence()
        if event.handle == "score":
            score = event.x
        elif event.handle == "boundary":
            score = float(data.w @ (event.x, event.y)) + data.b + data.shift_for(prevalence)
        else:
            across, up = data.false_positive_rates, data.recalls
            if event.handle == "precision":
                across, up = data.recalls, precisions(prevalence)
            nearest = np.hypot(across - event.x, up - event.y).argmin()
            score = data.cuts[nearest] + data.shift_for(prevalence)
        self.set(threshold=float(f"{sigmoid(score):.6g}"))

    def draw(self) -> View:
        data, prevalence = cases(), self._prevalence()
        shift = data.shift_for(prevalence)
        cut = log_odds(self.threshold) - shift  # among the scores of the fit itself
        alarm_rate, recall = data.rates_above(cut)
        rates = Rates.of(alarm_rate, recall, prevalence)
        called, accuracy = (
            float(rates.found + rates.false_alarms),
            float(rates.found + rates.cleared),
        )
        precision = float(rates.found) / called if called else None
        baseline, costs = max(prevalence, 1 - prevalence), (self.miss_cost, self.alarm_cost)
        cost = float(rates.cost(*costs))
        lowest = float(
            Rates.of(data.false_positive_rates, data.recalls, prevalence).cost(*costs).min()
        )

        scenes: dict[str, Callable[[], Scene]] = {
            "points": lambda: _points_scene(cut if self.draws("boundary") else None),
            "scores": lambda: _histograms_scene(shift, cut),
            "matrix": lambda: _matrix_scene(rates),
            "roc": lambda: _roc_scene((alarm_rate, recall), shaded=self.draws("auc")),
            "precision": lambda: _precision_recall_scene(
                prevalence, float(recall), 1 if precision is None else precision
            ),
        }
        roles = [name for name in PLOTS if self.draws(name)] or [PLOTS[0]]
        readouts = self.drawn(
            accuracy=[
                Readout("Accuracy", percent(accuracy), "accuracy"),
                Readout("Baseline", percent(baseline), "baseline_accuracy"),
            ],
            rates=[
                Readout("Recall", percent(float(recall)), "recall"),
                Readout(
                    "Precision", "none" if precision is None else percent(precision), "precision"
                ),
            ],
            auc=[Readout("AUC", fixed(data.auc), "auc")],
            cost=[Readout("Total cost", f"{cost:,.0f}", "cost")],
        )
        found, misses, alarms = (
            PATIENTS * share for share in (rates.found, rates.misses, rates.false_alarms)
        )
        return View(
            [scenes[name]() for name in roles],
            f"{len(data.y)} tumours, of which {data.y.sum()} are malignant. At a threshold of "
            f"{short(self.threshold, 2)}, of {PATIENTS:,} cases {found:.0f} are found, "
            f"{misses:z.0f} are missed and {alarms:.0f} are false alarms. {in_words(readouts)}",
            results={
                "n": len(data.y),
                "prevalence": prevalence,
                "confusion": PATIENTS * np.reshape(rates, (2, 2)),
                "accuracy": accuracy,
                "baseline_accuracy": baseline,
                "precision": precision,
                "recall": recall,
                "false_positive_rate": alarm_rate,
                "auc": data.auc,
                "cost": cost,
                "lowest_cost": lowest,
                "implied_threshold": self._implied_threshold(),
            },
            readouts=readouts,
            formulas=[
                maths(
                    "the costs' threshold = {0} / ({0} + {1}) = {2}",
                    *map(short, (self.alarm_cost, self.miss_cost, self._implied_threshold())),
                )
            ],
            message=_message(float(recall), accuracy, baseline),
            roles=roles,
        )

    def _prevalence(self) -> float:
        return float(cases().y.mean() if self.prevalence is None else self.prevalence)

    def _implied_threshold(self) -> float:
        return float(self.alarm_cost / (self.alarm_cost + self.miss_cost))


def _message(recall: float, accuracy: float, baseline: float) -> str:
    if recall < 0.5 < accuracy:
        return f"It is right {percent(accuracy, 0)} of the time, yet misses most malignant tumours."
    if accuracy < baseline:
        return (
            "This is less accurate than always giving the commoner answer. It may still cost less."
        )
    return "Drag any knob. All are the same threshold, and the model is not fitted again."


def _points_scene(cut: float | None) -> Scene:
    """With the boundary at which the fit's own score is `cut`, if there is one."""
    scene, w, b = _tumours().copy(), cases().w, cases().b
    if cut is not None:
        scene.line(scene.level_line(w, b, cut))
        regions.tint_sides(scene, w, b - cut)
        box = scene.box
        height = box.bottom + KNOB_HEIGHT * box.height
        across = (cut - b - w[1] * height) / w[0]
        scene.knobs("boundary", (min(box.right, max(box.left, across)), height), "Boundary")
    return scene


@lru_cache(maxsize=1)
def _tumours() -> Scene:
    box = Box.around(cases().X, equal=False, pad=0.05, aspect=ASPECT)
    scene = Scene(box, Axis(FEATURES[0]), Axis(FEATURES[1]), "The tumours")
    # In front, the points need no repainting when the tints move. The knob must cover its few.
    X, y = cases().X, cases().y
    by_knob = box.to_unit(X)[:, 1] < KNOB_HEIGHT + KNOB_REACH
    for layer, rows in ((scene, by_knob), (scene.in_front(), ~by_knob)):
        layer.points(X[rows], y[rows], size=6.5, alpha=0.8)
    scene.text(box.from_unit((0.02, 0.93)), CLASSES[0], 0, align="left")
    scene.text(box.from_unit((0.98, 0.93)), CLASSES[1], 1, align="right")
    return scene


def _histograms_scene(shift: float, cut: float) -> Scene:
    scene, at = _histograms(shift).copy(), min(SPAN[1], max(SPAN[0], cut + shift))
    scene.line([(at, scene.box.bottom), (at, scene.box.top)])
    scene.knobs("score", (at, 0), "Threshold")
    return scene


@lru_cache(maxsize=1)
def _histograms(shift: float) -> Scene:
    malignant, benign = (cases().scores[cases().y == k] + shift for k in (1, 0))
    scene = roc_curves.histograms(
        malignant, benign, SPAN, title="Their probabilities", aspect=ASPECT
    )
    ticks = {log_odds(p): f"{p:g}" for p in (0.001, 0.05, 0.5, 0.95, 0.999)}
    scene.x, scene.y = Axis("probability of malignant", ticks), Axis("", {})
    scene.text(scene.box.from_unit((1, 0)), CLASSES[0], 0, align="right", offset=(-6, 12))
    scene.text(scene.box.from_unit((0, 1)), CLASSES[1], 1, align="left", offset=(6, -11))
    return scene


def _matrix_scene(rates: Rates) -> Scene:
    across, up = Axis("called", {0: "benign", 1: "malignant"}), Axis("truly", {})
    scene = Scene(Box(-0.5, 1.5, -0.5, 1.5, aspect=1), across, up, f"Of {PATIENTS:,} cases")
    square = 0.485 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for cell, (called, truly, name) in CELLS.items():
        share, middle = float(getattr(rates, cell)), np.array([called, 1 - truly])
        scene.fill(middle + square, truly, 0.05 + 0.45 * max(share, 0) ** 0.5)
        scene.text(middle, f"{PATIENTS * share:z.0f}", offset=(0, 8))
        scene.text(middle, name, offset=(0, -8))
    return scene


def _roc_scene(here: tuple[Floats, Floats], *, shaded: bool) -> Scene:
    scene = _roc_curve(shaded).copy()
    scene.knobs("roc", here, "Threshold on the ROC curve")
    return scene


@lru_cache(maxsize=1)
def _roc_curve(shaded: bool) -> Scene:
    curve = cases().false_positive_rates, cases().recalls
    scene = roc_curves.roc([curve], title="ROC curve")
    scene.x, scene.y = (
        Axis("false positive rate", {0: "0", 1: "1"}),
        Axis("recall", {0: "0", 1: "1"}),
    )
    if shaded:
        scene.fill(np.vstack([np.column_stack(curve), (1, 0)]), look.ACCENT, 0.1)
    scene.text((1, 0.25), "guessing", look.MUTED, align="right")
    return scene


def precisions(prevalence: float) -> Floats:
    """Along the ROC curve. Where no case is called malignant, it is taken as 1."""
    rates = Rates.of(cases().false_positive_rates[1:], cases().recalls[1:], prevalence)
    return np.append(1.0, rates.found / (rates.found + rates.false_alarms))


def _precision_recall_scene(prevalence: float, recall: float, precision: float) -> Scene:
    scene = _precision_curve(prevalence).copy()
    scene.knobs("precision", (recall, precision), "Threshold on the precision–recall curve")
    return scene


@lru_cache(maxsize=1)
def _precision_curve(prevalence: float) -> Scene:
    curve = cases().recalls[::-1], precisions(prevalence)[::-1]
    scene = roc_curves.precision_recall([curve], prevalence, title="Precision–recall")
    scene.x, scene.y = Axis("recall", {0: "0", 1: "1"}), Axis("precision", {0: "0", 1: "1"})
    scene.text((0, prevalence), "guessing", look.MUTED, align="left", offset=(0, 10))
    return scene
