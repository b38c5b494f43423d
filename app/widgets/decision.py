"""From scores to decisions: one threshold, seen five ways, on tumours or a teacher's rows.

Scores are log-odds. What the threshold does not move is drawn once and remembered, and the rest
goes on a copy.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import param

from boundarylab.core.activations import sigmoid
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import load_table
from boundarylab.core.metrics.roc import roc_auc_score, roc_curve
from boundarylab.drawing import regions
from boundarylab.figure.controls import Button, Control, Slider, Toggle
from boundarylab.figure.events import Pointer
from boundarylab.figure.rows import LogisticFit, WithRows
from boundarylab.figure.sample import Sample
from boundarylab.figure.settings import omissions
from boundarylab.figure.text import fixed, maths, percent, short
from boundarylab.figure.view import Readout, View, in_words
from boundarylab.figure.widget import action
from boundarylab.plots import look, roc_curves
from boundarylab.plots.box import Box
from boundarylab.plots.names import told_apart
from boundarylab.plots.scene import Axis, Scene, point_size, rows_to_draw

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
REACHES = (3.5, 11.0)  # the least and the most of the scores' axis, on either side of 0
ASPECT = 1.6
ENDS = {0.0: "0", 1.0: "1"}  # the only ticks that a small plot has room for
KNOB_HEIGHT, KNOB_REACH = 0.1, 0.06  # of the boundary's knob, as fractions of the plot
STEEP = 3  # the slope of a boundary, on the plot, whose knob can slide along the foot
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
        alarms, found = (1 - prevalence) * false_positive_rate, prevalence * recall
        return cls(1 - prevalence - alarms, alarms, prevalence - found, found)

    def cost(self, of_a_miss: float, of_an_alarm: float) -> Floats:
        return PATIENTS * (of_a_miss * self.misses + of_an_alarm * self.false_alarms)


class Counts(NamedTuple):
    """Whole cases. The readouts are worked out from these, so that all on show adds up."""

    cleared: int
    false_alarms: int
    misses: int
    found: int

    @property
    def accuracy(self) -> float:
        return (self.found + self.cleared) / sum(self)

    @property
    def baseline(self) -> float:
        return max(self.found + self.misses, self.cleared + self.false_alarms) / sum(self)

    @property
    def recall(self) -> float:
        return self.found / (self.found + self.misses)


@dataclass(frozen=True, eq=False)
class Cases:
    """The rows, a fit to them, and its ROC curve."""

    sample: Sample
    fit: LogisticFit
    scores: Floats
    false_positive_rates: Floats
    recalls: Floats
    cuts: Floats  # for each point of the curve, a score above which the positives lie
    auc: float

    @property
    def names(self) -> list[str]:
        return told_apart(self.sample.class_names, 14)

    @property
    def reach(self) -> float:
        return float(np.clip(abs(self.scores).max(), *REACHES))

    def rates_above(self, cut: float) -> tuple[Floats, Floats]:
        """The false positive rate and the recall."""
        called, y = self.scores > cut, self.sample.y
        return called[y == 0].mean(), called[y == 1].mean()

    def counts(self, cut: float, prevalence: float) -> Counts:
        """One class is as it is, and the other is multiplied until the shares are right."""
        shares = np.array([1 - prevalence, prevalence])
        sizes = (shares * (np.bincount(self.sample.y) / shares).max()).round()
        called = (sizes * self.rates_above(cut)).round()
        return Counts(*np.column_stack([sizes - called, called]).astype(int).ravel().tolist())

    def precisions(self, prevalence: float) -> Floats:
        """Along the ROC curve. Where no case is called positive, it is taken as 1."""
        rates = Rates.of(self.false_positive_rates[1:], self.recalls[1:], prevalence)
        return np.append(1.0, rates.found / (rates.found + rates.false_alarms))


@cache
def tumours() -> Sample:
    """The rows that the lesson's code trains on, so its test set stays sealed."""
    X, labels = load_table("breast_cancer").xy(list(FEATURES), "diagnosis")
    y: Indices = (labels == CLASSES[1]).astype(np.intp)
    return Sample(np.delete(X, TEST_ROWS, axis=0), np.delete(y, TEST_ROWS), CLASSES, FEATURES)


@lru_cache(maxsize=8)
def cases_of(sample: Sample) -> Cases:
    fit = LogisticFit.of(sample)
    scores = sample.X @ fit.w + fit.b
    alarms, recalls, lowest_called = roc_curve(sample.y, scores, drop_intermediate=False)
    ends = np.concatenate([[scores.max() + 1], lowest_called[1:], [scores.min() - 1]])
    cuts, auc = (ends[:-1] + ends[1:]) / 2, float(roc_auc_score(sample.y, scores))
    return Cases(sample, fit, scores, alarms, recalls, cuts, auc)


def log_odds(p: float) -> float:
    return math.log(p / (1 - p)) if 0 < p < 1 else math.copysign(math.inf, p - 0.5)


class Decision(WithRows):
    title = "From scores to decisions"
    summary = "Drag a threshold through scores, counts and curves; set prevalence and two costs."
    plot_count = len(PLOTS)
    features = 2

    threshold = param.Number(
        0.5, bounds=(0, 1), step=0.01, label="Threshold",
        doc="The probability above which a case is called positive.",
    )  # fmt: skip
    prevalence = param.Number(
        None, bounds=(0.001, 0.999), label="Prevalence",
        doc="The share of cases that are positive; null for the table's own. The rows are "
        "weighted to match.",
    )  # fmt: skip
    recalibrate = param.Boolean(
        True, label="Tell the model the prevalence",
        doc="Move the model's intercept to suit the prevalence. If not, its rule stays as it was.",
    )  # fmt: skip
    miss_cost = param.Number(
        1, bounds=COSTS, softbounds=(1, 100), label="Cost of a miss",
        doc="The cost of calling a positive case negative.",
    )  # fmt: skip
    alarm_cost = param.Number(
        1, bounds=COSTS, softbounds=(1, 100), label="Cost of a false alarm",
        doc="The cost of calling a negative case positive.",
    )  # fmt: skip
    omit = omissions(*PLOTS, "boundary", "accuracy", "rates", "auc", "cost")

    def source(self) -> Sample:
        return tumours()

    def controls(self) -> list[Control]:
        own = float(self.sample().y.mean())
        span = min(0.005, max(own, 0.001)), 0.5 if own <= 0.5 else 0.999
        return [
            Slider("threshold"),
            Slider("prevalence", log=True, value=self._prevalence(), span=span),
            *[Toggle("recalibrate")] * (self.prevalence is not None),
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
        data = cases_of(self.sample())
        if event.handle == "score":
            score = event.x
        elif event.handle == "boundary":
            score = float(data.fit.w @ (event.x, event.y)) + data.fit.b + self._shift()
        else:
            across, up = data.false_positive_rates, data.recalls
            if event.handle == "precision":
                across, up = data.recalls, data.precisions(self._prevalence())
            score = data.cuts[np.hypot(across - event.x, up - event.y).argmin()] + self._shift()
        self.set(threshold=float(f"{sigmoid(score):.6g}"))

    def draw(self) -> View:
        data, prevalence, shift = cases_of(self.sample()), self._prevalence(), self._shift()
        cut = log_odds(self.threshold) - shift  # among the scores of the fit itself
        alarm_rate, recall = data.rates_above(cut)
        rates, counts = Rates.of(alarm_rate, recall, prevalence), data.counts(cut, prevalence)
        called, costs = float(rates.found + rates.false_alarms), (self.miss_cost, self.alarm_cost)
        precision = float(rates.found) / called if called else None
        on_curve = recall, 1 if precision is None else precision
        along_the_curve = Rates.of(data.false_positive_rates, data.recalls, prevalence)

        title = "The tumours" if self.points is None else "The cases"
        scenes: dict[str, Callable[[], Scene]] = {
            "points": lambda: _points_scene(data, title, cut if self.draws("boundary") else None),
            "scores": lambda: _histograms_scene(data, shift, cut),
            "matrix": lambda: _matrix_scene(counts, data.names),
            "roc": lambda: _with_knob(
                _roc_curve(data, self.draws("auc")), "roc", (alarm_rate, recall), "ROC"
            ),
            "precision": lambda: _with_knob(
                _precision_curve(data, prevalence), "precision", on_curve, "precision–recall"
            ),
        }
        roles = [name for name in PLOTS if self.draws(name)] or [PLOTS[0]]
        readouts, size = self._readouts(counts, data.auc), sum(counts)
        return View(
            [scenes[name]() for name in roles],
            f"{size:,} cases, of which {counts.found + counts.misses:,} are "
            f"{data.sample.class_names[1]}. At a threshold of {short(self.threshold, 2)}, "
            f"{counts.found:,} are found, {counts.misses:,} are missed and there are "
            f"{counts.false_alarms:,} false alarms. {in_words(readouts)}",
            results={
                "n": len(data.scores),
                "prevalence": prevalence,
                "confusion": PATIENTS * np.reshape(rates, (2, 2)),
                "accuracy": float(rates.found + rates.cleared),
                "baseline_accuracy": max(prevalence, 1 - prevalence),
                "precision": precision,
                "recall": recall,
                "false_positive_rate": alarm_rate,
                "auc": data.auc,
                "cost": float(rates.cost(*costs)),
                "lowest_cost": float(along_the_curve.cost(*costs).min()),
                "implied_threshold": self._implied_threshold(),
            },
            readouts=readouts,
            formulas=[
                maths(
                    "the costs' threshold = {0} / ({0} + {1}) = {2}",
                    *map(short, (self.alarm_cost, self.miss_cost, self._implied_threshold())),
                )
            ],
            message=_message(counts, data),
            roles=roles,
        )

    def _readouts(self, counts: Counts, auc: float) -> list[Readout]:
        called = counts.found + counts.false_alarms
        total = counts.misses * self.miss_cost + counts.false_alarms * self.alarm_cost
        working = (
            f"{counts.misses:,} × {short(self.miss_cost)} + "
            f"{counts.false_alarms:,} × {short(self.alarm_cost)}"
        )
        return self.drawn(
            accuracy=[
                Readout("Accuracy", percent(counts.accuracy), "accuracy"),
                Readout("Baseline", percent(counts.baseline), "baseline_accuracy"),
            ],
            rates=[
                Readout("Recall", percent(counts.recall), "recall"),
                Readout(
                    "Precision", percent(counts.found / called) if called else "none", "precision"
                ),
            ],
            auc=[Readout("AUC", fixed(auc), "auc")],
            cost=[
                Readout(f"Cost: {working} =", f"{total:,.2f}".rstrip("0").rstrip(".")),
                Readout(
                    f"Per {PATIENTS:,} cases", f"{PATIENTS * total / sum(counts):,.0f}", "cost"
                ),
            ],
        )

    def _prevalence(self) -> float:
        return float(self.sample().y.mean() if self.prevalence is None else self.prevalence)

    def _shift(self) -> float:
        """What Bayes' rule adds to every score at this prevalence, if the model is told of it."""
        own = float(self.sample().y.mean())
        return log_odds(self._prevalence()) - log_odds(own) if self.recalibrate else 0.0

    def _implied_threshold(self) -> float:
        return float(self.alarm_cost / (self.alarm_cost + self.miss_cost))


def _message(counts: Counts, data: Cases) -> str:
    if counts.recall < 0.5 < counts.accuracy:
        return (
            f"It is right {percent(counts.accuracy, 0)} of the time, yet misses most cases of "
            f"“{data.sample.class_names[1]}”."
        )
    if counts.accuracy < counts.baseline:
        return (
            "This is less accurate than always giving the commoner answer. It may still cost less."
        )
    if data.fit.is_separable:
        return "A line parts these classes, so the model has a penalty to keep its weights finite."
    return "Drag any knob. All are the same threshold, and the model is not fitted again."


def _points_scene(data: Cases, title: str, cut: float | None) -> Scene:
    """With the boundary at which the fit's own score is `cut`, if there is one."""
    remembered, ends = _points(data, title)
    scene, (w, b, _) = remembered.copy(), data.fit
    if cut is not None and w.any():
        scene.line(scene.level_line(w, b, cut))
        regions.tint_sides(scene, w, b - cut)
        first, last = ends @ w + b
        share = min(1, max(0, (cut - first) / (last - first)))
        scene.knobs("boundary", ends[0] + share * (ends[1] - ends[0]), "Boundary")
    return scene


@lru_cache(maxsize=4)
def _points(data: Cases, title: str) -> tuple[Scene, Floats]:
    """And the ends of the knob's track: the plot's foot, or a diagonal that the boundary cuts."""
    sample, drawn = data.sample, rows_to_draw(len(data.scores))
    box = Box.around(sample.X, equal=False, pad=0.05, aspect=ASPECT)
    title += f" ({len(drawn):,} of {len(sample.y):,})" * (len(drawn) < len(sample.y))
    scene, (across, up) = sample.scene(box, title), data.fit.w * (box.width, box.height)
    is_steep = abs(across) > STEEP * abs(up)
    left, right = (KNOB_HEIGHT,) * 2 if is_steep else (0, 1) if across * up > 0 else (1, 0)
    X, y = sample.X[drawn], sample.y[drawn]
    # In front, the points need no repainting when the tints move. The knob must cover its few.
    u, v = box.to_unit(X).T
    by_knob = abs(v - left - u * (right - left)) < KNOB_REACH * (1 if is_steep else 2)
    for layer, rows in ((scene, by_knob), (scene.in_front(), ~by_knob)):
        layer.points(X[rows], y[rows], size=min(6.5, point_size(len(y))), alpha=0.8)
    for k, name in enumerate(data.names):  # each on its own side
        is_right, is_high = bool(k) == (across >= 0), is_steep or bool(k) == (up > 0)
        at = box.from_unit((0.98 if is_right else 0.02, 0.93 if is_high else 0.07))
        scene.text(at, name, k, align="right" if is_right else "left")
    return scene, box.from_unit([(0, left), (1, right)])


def _histograms_scene(data: Cases, shift: float, cut: float) -> Scene:
    scene, at = _histograms(data, shift).copy(), min(data.reach, max(-data.reach, cut + shift))
    scene.line([(at, scene.box.bottom), (at, scene.box.top)])
    scene.knobs("score", (at, 0), "Threshold")
    return scene


@lru_cache(maxsize=4)
def _histograms(data: Cases, shift: float) -> Scene:
    above, below = (data.scores[data.sample.y == k] + shift for k in (1, 0))
    span, names = (-data.reach, data.reach), data.names
    scene = roc_curves.histograms(above, below, span, title="Their probabilities", aspect=ASPECT)
    marked = (0.001, 0.05, 0.5, 0.95, 0.999) if data.reach > 7 else (0.05, 0.2, 0.5, 0.8, 0.95)
    ticks = {log_odds(p): f"{p:g}" for p in marked}
    scene.x, scene.y = Axis(f"probability of {data.sample.class_names[1]}", ticks), Axis("", {})
    scene.text(scene.box.from_unit((1, 0)), names[0], 0, align="right", offset=(-6, 12))
    scene.text(scene.box.from_unit((0, 1)), names[1], 1, align="left", offset=(6, -11))
    return scene


def _matrix_scene(counts: Counts, names: list[str]) -> Scene:
    """The rows and columns are named inside it, where a phone too has room."""
    box, size = Box(-1.5, 1.5, -0.5, 2.25, aspect=1.3), sum(counts)
    scene = Scene(box, None, None, f"Of {size:,} cases")
    square = 0.485 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for cell, (called, truly, name) in CELLS.items():
        amount, middle = getattr(counts, cell), np.array([called, 1 - truly])
        scene.fill(middle + square, truly, 0.05 + 0.45 * (amount / size) ** 0.5)
        scene.text(middle, f"{amount:,}", offset=(0, 8))
        scene.text(middle, name, offset=(0, -8))
    for k, name in enumerate(names):
        for place, word in (((-1, 1 - k), "truly"), ((k, 1.87), "called")):
            scene.text(place, word, look.MUTED, offset=(0, 8))
            scene.text(place, name, k, offset=(0, -8))
    return scene


def _with_knob(curve: Scene, handle: str, place: tuple[Any, Any], name: str) -> Scene:
    scene = curve.copy()
    scene.knobs(handle, place, f"Threshold on the {name} curve")
    return scene


@lru_cache(maxsize=4)
def _roc_curve(data: Cases, shaded: bool) -> Scene:
    curve = data.false_positive_rates, data.recalls
    scene = roc_curves.roc([curve], title="ROC curve")
    scene.x, scene.y = Axis("false positive rate", ENDS), Axis("recall", ENDS)
    if shaded:
        scene.fill(np.vstack([scene.box.from_unit(scene.lines[-1].xy), (1, 0)]), look.ACCENT, 0.1)
    scene.text((1, 0.25), "guessing", look.MUTED, align="right")
    return scene


@lru_cache(maxsize=4)
def _precision_curve(data: Cases, prevalence: float) -> Scene:
    curve = data.recalls[::-1], data.precisions(prevalence)[::-1]
    scene = roc_curves.precision_recall([curve], prevalence, title="Precision–recall")
    scene.x, scene.y = Axis("recall", ENDS), Axis("precision", ENDS)
    scene.text((0, prevalence), "guessing", look.MUTED, align="left", offset=(0, 10))
    return scene
