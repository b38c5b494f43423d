"""From a model's scores to its decisions, and how good they are. Nothing here asks a model."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.metrics.classification import log_loss
from boundarylab.core.metrics.roc import roc_auc_score
from boundarylab.playground.data.rows import Data
from boundarylab.playground.fitting.fit import Fit
from boundarylab.playground.models import Model

TIE = 1e-9  # scores that are closer differ only by a solver's rounding


class Tally(NamedTuple):
    """How decisions went on some rows. A share of no rows is None."""

    confusion: Indices  # (true, predicted)
    error: float | None
    precision: float | None
    recall: float | None
    false_positive_rate: float | None


def tally(y: Indices, predicted: Indices, classes: int, positive: int) -> Tally:
    """This runs at every move of a drag, so it checks nothing."""
    confusion = np.bincount(y * classes + predicted, minlength=classes**2).reshape(classes, -1)
    rows, wrong, found = len(y), len(y) - confusion.trace(), confusion[positive, positive]
    called, truly = confusion[:, positive].sum(), confusion[positive].sum()
    shares = (wrong, rows), (found, called), (found, truly), (called - found, rows - truly)
    return Tally(confusion, *(float(some / among) if among else None for some, among in shares))


@dataclass(frozen=True, eq=False)
class Ranking:
    """A fit's scores, read for one class against the rest, whatever the threshold."""

    fit: Fit
    all_scores: Floats  # (rows, classes); the model's own rule takes the largest
    positive: int

    @cached_property
    def scores(self) -> Floats:
        return np.ascontiguousarray(self.all_scores[:, self.positive])

    def predicted(self, threshold: float | None) -> Indices:
        """The positive class above the threshold, and otherwise the best of the others."""
        if threshold is None:
            return self._own_choice
        return np.where(self.scores > threshold, self.positive, self._best_other)

    def against_the_rest(self, part: str) -> tuple[Mask, Floats] | None:
        """Which of a part's rows are positive, and their scores. None without both kinds."""
        data, model = self.fit.data, self.fit.model
        is_positive, scores = (
            data.y[data.parts[part]] == self.positive,
            self.scores[data.parts[part]],
        )
        is_scored = model.scale and data.class_sizes[self.positive]
        if not is_scored or is_positive.all() or not is_positive.any():
            return None
        return is_positive, tied_on_margins(scores) if model.is_svm else scores

    @cached_property
    def measures(self) -> dict[str, float]:
        """Each part's log loss and area under the ROC curve, where it has them, as results."""
        data, found = self.fit.data, {}
        for part, rows in data.parts.items():
            if self.fit.model.gives_probabilities:
                labels = np.arange(len(data.class_names))
                found[f"{part}_log_loss"] = log_loss(
                    data.y[rows], self.all_scores[rows], labels=labels
                )
            if ranked := self.against_the_rest(part):
                found[f"{part}_auc"] = float(roc_auc_score(*ranked))
        return found

    def has_ties(self, threshold: float | None) -> bool:
        """Whether rounding could change a row's class, or its rank by probability."""
        is_on_threshold = threshold is not None and (abs(self.scores - threshold) < TIE).any()
        return bool(is_on_threshold or self._has_tied_scores)

    @cached_property
    def _has_tied_scores(self) -> bool:
        """Whether a row's two best scores tie, or rows at different places have the same odds."""
        best = self.all_scores.max(axis=1, keepdims=True)
        rest = np.delete(self.all_scores, self.positive, axis=1).sum(axis=1)
        with np.errstate(all="ignore"):
            log_odds = np.log(self.scores / rest)
            order = log_odds.argsort()
            in_rank = (np.diff(log_odds[order]) < TIE) & (np.diff(self.fit.places[order]) != 0)
        return bool(in_rank.any() or (self.all_scores > best - TIE).sum() > len(best))

    @cached_property
    def _own_choice(self) -> Indices:
        choice: Indices = self.all_scores.argmax(axis=1)
        return choice

    @cached_property
    def _best_other(self) -> Indices:
        others = np.delete(np.arange(self.all_scores.shape[1]), self.positive)
        best: Indices = others[self.all_scores[:, others].argmax(axis=1)]
        return best


def own_threshold(model: Model, data: Data) -> float | None:
    """The threshold that a model's own rule comes to. With more than two classes none does."""
    if np.count_nonzero(data.class_sizes) > 2:
        return None
    return 0 if model.gives_margins else 0.5


def tied_on_margins(scores: Floats) -> Floats:
    """Rows on an SVM's margin have one score, and rounding error must not rank them."""
    return scores.round(10)
