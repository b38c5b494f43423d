"""The decision figure's five views of one threshold. Scores here are log-odds.

What the threshold does not move is drawn once and remembered, and the rest goes on a copy.
"""

from functools import lru_cache

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.drawing import regions
from boundarylab.plots import look, roc_curves
from boundarylab.plots.axis import Axis
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Scene
from boundarylab.widgets.decision_cases import CLASSES, FEATURES, PATIENTS, Rates, cases, log_odds

SPAN = (-11.0, 11.0)
PROBABILITIES = {log_odds(p): f"{p:g}" for p in (0.001, 0.05, 0.5, 0.95, 0.999)}
ASPECT = 1.6
KNOB_HEIGHT, KNOB_REACH = 0.1, 0.06  # of the boundary's knob, as fractions of the plot's height
CELLS = {  # each one's column, row and name
    "found": (1, 1, "found"),
    "misses": (0, 1, "missed"),
    "false_alarms": (1, 0, "false alarm"),
    "cleared": (0, 0, "cleared"),
}


def points(cut: float | None) -> Scene:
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


def histograms(shift: float, cut: float) -> Scene:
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
    scene.x, scene.y = Axis("probability of malignant", PROBABILITIES), Axis("", {})
    scene.text(scene.box.from_unit((1, 0)), CLASSES[0], 0, align="right", offset=(-6, 12))
    scene.text(scene.box.from_unit((0, 1)), CLASSES[1], 1, align="left", offset=(6, -11))
    return scene


def matrix(rates: Rates) -> Scene:
    across, up = Axis("called", {0: "benign", 1: "malignant"}), Axis("truly", {})
    scene = Scene(Box(-0.5, 1.5, -0.5, 1.5, aspect=1), across, up, f"Of {PATIENTS:,} cases")
    square = 0.485 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for cell, (called, truly, name) in CELLS.items():
        share, middle = float(getattr(rates, cell)), np.array([called, 1 - truly])
        scene.fill(middle + square, truly, 0.05 + 0.45 * max(share, 0) ** 0.5)
        scene.text(middle, f"{PATIENTS * share:z.0f}", offset=(0, 8))
        scene.text(middle, name, offset=(0, -8))
    return scene


def roc(here: tuple[Floats, Floats], *, shaded: bool) -> Scene:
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


def precision_recall(prevalence: float, recall: float, precision: float) -> Scene:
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
