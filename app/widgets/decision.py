"""From scores to decisions: one threshold, seen five ways, on real tumours."""

from collections.abc import Callable

import numpy as np
import param

from boundarylab.core.activations import sigmoid
from boundarylab.figure.controls import Button, Control, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.settings import omissions
from boundarylab.figure.text import fixed, maths, percent, short
from boundarylab.figure.view import Readout, View, in_words
from boundarylab.figure.widget import Widget, action
from boundarylab.plots.scene import Scene
from boundarylab.widgets import decision_plots as plots
from boundarylab.widgets.decision_cases import PATIENTS, Rates, cases, log_odds

PLOTS = ("points", "scores", "matrix", "roc", "precision")
COSTS = (0.01, 1000)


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
                across, up = data.recalls, plots.precisions(prevalence)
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
            "points": lambda: plots.points(cut if self.draws("boundary") else None),
            "scores": lambda: plots.histograms(shift, cut),
            "matrix": lambda: plots.matrix(rates),
            "roc": lambda: plots.roc((alarm_rate, recall), shaded=self.draws("auc")),
            "precision": lambda: plots.precision_recall(
                prevalence, float(recall), 1 if precision is None else precision
            ),
        }
        roles = [name for name in PLOTS if self.draws(name)] or [PLOTS[0]]
        readouts = self.drawn(
            accuracy=[
                Readout("Accuracy", percent(accuracy)),
                Readout("Baseline", percent(baseline)),
            ],
            rates=[
                Readout("Recall", percent(float(recall))),
                Readout("Precision", "none" if precision is None else percent(precision)),
            ],
            auc=[Readout("AUC", fixed(data.auc))],
            cost=[Readout("Total cost", f"{cost:,.0f}")],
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
