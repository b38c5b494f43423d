"""The decision figure's tumours and model, and what a threshold makes of them."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import load_table
from boundarylab.core.metrics.roc import roc_auc_score, roc_curve
from boundarylab.core.models.logistic import LogisticRegression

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
