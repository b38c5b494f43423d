"""From a model's scores to its decisions, and how good they are. Nothing here asks a model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.metrics.roc import roc_auc_score
from boundarylab.playground.data.rows import Data
from boundarylab.playground.models import Model

TIE = 1e-9  # scores that are closer differ only by a solver's rounding


@dataclass(frozen=True, eq=False)
class Ranking:
    """A model's scores for some rows, read for one class against the rest."""

    all_scores: Floats  # (rows, classes); the model's own rule takes the largest
    positive: int
    of_margins: bool = False

    @cached_property
    def scores(self) -> Floats:
        return np.ascontiguousarray(self.all_scores[:, self.positive])

    def predicted(self, threshold: float | None) -> Indices:
        """The positive class above the threshold, and otherwise the best of the others."""
        if threshold is None:
            return self._own_choice
        return np.where(self.scores > threshold, self.positive, self._best_other)

    def has_close_call(self, threshold: float | None) -> bool:
        """Whether a row's two best scores tie, or its score is the threshold."""
        is_on_threshold = threshold is not None and (abs(self.scores - threshold) < TIE).any()
        best = self.all_scores.max(axis=1, keepdims=True)
        return bool(is_on_threshold or (self.all_scores > best - TIE).sum() > len(best))

    def has_tied_ranks(self, places: Floats) -> bool:
        """Whether rows at different places have the same odds. The scores are probabilities."""
        rest = np.delete(self.all_scores, self.positive, axis=1).sum(axis=1)
        with np.errstate(all="ignore"):
            log_odds = np.log(self.scores / rest)
            order = log_odds.argsort()
            return bool(((np.diff(log_odds[order]) < TIE) & (np.diff(places[order]) != 0)).any())

    @cached_property
    def _own_choice(self) -> Indices:
        choice: Indices = self.all_scores.argmax(axis=1)
        return choice

    @cached_property
    def _best_other(self) -> Indices:
        others = np.delete(np.arange(self.all_scores.shape[1]), self.positive)
        best: Indices = others[self.all_scores[:, others].argmax(axis=1)]
        return best


@dataclass(frozen=True, eq=False)
class Tally:
    """How decisions went on some rows. A share of no rows is None."""

    confusion: Indices  # (true, predicted)
    positive: int

    @property
    def error(self) -> float:
        total = int(self.confusion.sum())
        return (total - int(self.confusion.trace())) / total

    @property
    def precision(self) -> float | None:
        return _share(self._found, self._called)

    @property
    def recall(self) -> float | None:
        return _share(self._found, self._positives)

    @property
    def false_positive_rate(self) -> float | None:
        return _share(self._called - self._found, int(self.confusion.sum()) - self._positives)

    @property
    def _found(self) -> int:
        return int(self.confusion[self.positive, self.positive])

    @property
    def _called(self) -> int:
        return int(self.confusion[:, self.positive].sum())

    @property
    def _positives(self) -> int:
        return int(self.confusion[self.positive].sum())


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a model decides for the data's rows at one threshold."""

    predicted: Indices
    tallies: dict[str, Tally]  # for each of the data's parts


def decide(data: Data, ranking: Ranking, threshold: float | None) -> Outcome:
    predicted, size = ranking.predicted(threshold), len(data.class_names)
    cells = data.y * size + predicted  # of the confusion matrix; this runs at every move of a drag
    tallies = {
        part: Tally(np.bincount(cells[rows], minlength=size**2).reshape(size, -1), ranking.positive)
        for part, rows in data.parts.items()
    }
    return Outcome(predicted, tallies)


def own_threshold(model: Model, data: Data) -> float | None:
    """The threshold that a model's own rule comes to. With more than two classes none does."""
    if np.count_nonzero(data.class_sizes) > 2:
        return None
    return 0 if model.gives_margins else 0.5


def against_the_rest(data: Data, ranking: Ranking, part: str) -> tuple[Mask, Floats] | None:
    """Which of a part's rows are positive, and their scores. None unless both kinds are there."""
    rows = data.parts[part]
    is_positive = data.y[rows] == ranking.positive
    if not data.class_sizes[ranking.positive] or is_positive.all() or not is_positive.any():
        return None
    scores = ranking.scores[rows]
    return is_positive, tied_on_margins(scores) if ranking.of_margins else scores


def tied_on_margins(scores: Floats) -> Floats:
    """Rows on an SVM's margin have one score, and rounding error must not rank them."""
    return scores.round(10)


def areas(data: Data, ranking: Ranking) -> dict[str, float]:
    """The area under the ROC curve of each part that has one."""
    pairs = {part: against_the_rest(data, ranking, part) for part in data.parts}
    return {part: float(roc_auc_score(*pair)) for part, pair in pairs.items() if pair}


def _share(some: int, among: int) -> float | None:
    return some / among if among else None
