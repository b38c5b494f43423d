"""Precision, recall and F₁: how well each class is found.

Of the rows that are called a class, and the rows that truly are of it, the hits are in both:

    precision = hits / called     recall = hits / actual     F₁ = 2 hits / (called + actual)
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arguments import explains_arguments
from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.metrics.classification import check_classes, check_pair, confusion_matrix
from boundarylab.core.validation import check_choice, check_integer

Measure: TypeAlias = Literal["precision", "recall", "f1-score"]
ZeroDivision: TypeAlias = float | Literal["warn"]

AVERAGES = ("binary", "micro", "macro", "weighted")
WHY_UNDEFINED: dict[Measure, str] = {
    "precision": "no row is predicted to be",
    "recall": "no row truly is",
    "f1-score": "no row is, or is predicted to be,",
}
COLUMN_WIDTH = 10


def _metric(name: str, measure: Measure, doc: str) -> Callable[..., float | Floats]:
    """The three take the same arguments."""

    def metric(
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        labels: ArrayLike | None = None,
        pos_label: Any = 1,
        average: str | None = "binary",
        zero_division: ZeroDivision = "warn",
    ) -> float | Floats:
        tally = _tally_for(average, y_true, y_pred, labels, pos_label)
        return tally.measure(measure, average, zero_division)

    metric.__name__, metric.__qualname__, metric.__doc__ = name, name, doc
    return explains_arguments(metric)


precision_score = _metric(
    "precision_score", "precision", "Of the rows predicted positive, the fraction that truly are."
)
recall_score = _metric(
    "recall_score", "recall", "Of the rows that truly are positive, the fraction predicted to be."
)
f1_score = _metric(
    "f1_score", "f1-score", "The harmonic mean of precision and recall: high only if both are."
)


@explains_arguments
def balanced_accuracy_score(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean recall of y_true's classes: the accuracy if they were all equally common."""
    tally = _Counts.of(y_true, y_pred)
    return tally.mean(tally.each("recall", zero_division=np.nan), "macro")


@explains_arguments
def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    target_names: Sequence[str] | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: ZeroDivision = "warn",
) -> str | dict[str, Any]:
    """A table of each class's precision, recall, F₁ and number of rows, with their averages."""
    digits = check_integer("digits", digits, at_least=0)
    everything = _Counts.of(y_true, y_pred)
    tally = everything.only(labels)
    names = [str(name) for name in (tally.classes if target_names is None else target_names)]
    if len(names) != len(tally.classes):
        raise ValueError(
            f"There are {len(tally.classes)} classes but {len(names)} target_names. "
            "If a class is absent from these rows, pass labels=model.classes_."
        )
    columns = {name: tally.each(name, zero_division) for name in WHY_UNDEFINED}
    by_class = [
        (name, {**{key: float(column[i]) for key, column in columns.items()}, "support": support})
        for i, (name, support) in enumerate(zip(names, tally.actual.tolist(), strict=True))
    ]
    total = {"support": float(tally.actual.sum())}
    micro = {name: float(tally.pooled().each(name, zero_division)[0]) for name in columns}
    overall = {"micro avg": micro | total}
    # Pooled over every class, all three measures are the accuracy.
    if set(tally.classes.tolist()) >= set(everything.classes.tolist()):
        overall = {"accuracy": {"f1-score": micro["f1-score"]} | total}
    for average in ("macro", "weighted"):
        means = {name: tally.mean(column, average) for name, column in columns.items()}
        overall[f"{average} avg"] = means | total
    if not output_dict:
        return _report_text([by_class, list(overall.items())], digits)
    accuracy = {"accuracy": micro["f1-score"]} if "accuracy" in overall else {}
    return {**dict(by_class), **overall, **accuracy}


@dataclass(frozen=True, eq=False)
class _Counts:
    """Three counts of rows for each class."""

    classes: Labels
    hits: Floats
    called: Floats
    actual: Floats

    @staticmethod
    def of(y_true: ArrayLike, y_pred: ArrayLike) -> "_Counts":
        truth, predicted = check_pair(y_true, y_pred)
        classes = check_classes(None, np.concatenate((truth, predicted)))
        counts = confusion_matrix(truth, predicted, labels=classes).astype(np.float64)
        return _Counts(classes, counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1))

    def only(self, labels: ArrayLike | None) -> "_Counts":
        """The counts of these classes, which are 0 for one that never occurs."""
        wanted = check_classes(labels, self.classes)
        if isinstance(wanted[0], str) != isinstance(self.classes[0], str):
            raise ValueError(f"The classes are {self.classes.tolist()}, not {wanted.tolist()}.")
        picks = wanted[:, None] == self.classes
        return _Counts(wanted, picks @ self.hits, picks @ self.called, picks @ self.actual)

    def pooled(self) -> "_Counts":
        """All the classes' counts added up, as if they were one class's."""
        sums = (counts.sum(keepdims=True) for counts in (self.hits, self.called, self.actual))
        return _Counts(np.array([" or ".join(map(str, self.classes))]), *sums)

    def each(self, measure: Measure, zero_division: ZeroDivision) -> Floats:
        """The measure of each class."""
        fallback = _check_zero_division(zero_division)
        out_of = {
            "precision": self.called,
            "recall": self.actual,
            "f1-score": (self.called + self.actual) / 2,
        }[measure]
        if zero_division == "warn" and not out_of.all():
            warnings.warn(
                f"The {measure} is 0/0, since {WHY_UNDEFINED[measure]} of class "
                f"{self.classes[out_of.argmin()]}. It counts as 0. "
                "Pass zero_division=0 to say that you expect this.",
                stacklevel=5,
            )
        shares: Floats = np.full(len(out_of), fallback)
        np.divide(self.hits, out_of, out=shares, where=out_of > 0)
        return shares

    def mean(self, values: Floats, average: str) -> float:
        """The mean over the classes that have a value; if "weighted", by their numbers of rows."""
        known = ~np.isnan(values)
        if not known.any():
            return float("nan")
        by_size = average == "weighted" and self.actual[known].any()
        return float(np.average(values[known], weights=self.actual[known] if by_size else None))

    def measure(
        self, measure: Measure, average: str | None, zero_division: ZeroDivision
    ) -> float | Floats:
        if average == "micro":
            return float(self.pooled().each(measure, zero_division)[0])
        values = self.each(measure, zero_division)
        return values if average is None else self.mean(values, average)


def _tally_for(
    average: str | None,
    y_true: ArrayLike,
    y_pred: ArrayLike,
    labels: ArrayLike | None,
    pos_label: Any,
) -> _Counts:
    """The counts of the classes that the average is over."""
    tally = _Counts.of(y_true, y_pred)
    if average is None or check_choice("average", average, AVERAGES) != "binary":
        if pos_label not in (1, None):
            raise ValueError(
                f"With average={average!r} no class is the positive one. "
                f"To score one class, write labels=[{pos_label!r}] in place of pos_label."
            )
        return tally.only(labels)
    classes = tally.classes.tolist()
    if len(classes) > 2 or labels is not None:
        cause = f"there are {len(classes)}" if labels is None else "takes no labels"
        raise ValueError(
            f"average='binary' is for two classes, and {cause}. Write average='macro', "
            "'weighted' or 'micro' (as a scoring, 'f1_macro' and so on), "
            "or average=None for each class's own score."
        )
    is_of_their_kind = isinstance(pos_label, str) == isinstance(classes[0], str)
    if pos_label not in classes and (len(classes) == 2 or not is_of_their_kind):
        raise ValueError(
            f"The classes are {classes}, so pos_label={pos_label!r} is none of them. Say which is "
            f"positive, as in pos_label={classes[-1]!r}, or as a scoring, "
            f"make_scorer(f1_score, pos_label={classes[-1]!r})."
        )
    return tally.only([pos_label])


def _check_zero_division(value: ZeroDivision) -> float:
    if value == "warn":
        return 0.0
    if value in (0, 1) or (isinstance(value, float) and np.isnan(value)):
        return float(value)
    raise ValueError(f"zero_division must be 'warn', 0, 1 or np.nan, not {value!r}.")


def _report_text(blocks: list[list[tuple[str, dict[str, float]]]], digits: int) -> str:
    width = max(digits, *(len(name) for block in blocks for name, _ in block))

    def line(name: str, cells: Sequence[str]) -> str:
        padded = "".join(f" {cell}".rjust(COLUMN_WIDTH) for cell in cells)
        return f"{name:>{width}} {padded}\n"

    def cells(row: dict[str, float]) -> list[str]:
        measures = [f"{row[name]:.{digits}f}" if name in row else "" for name in WHY_UNDEFINED]
        return [*measures, f"{row['support']:.0f}"]

    paragraphs = ["".join(line(name, cells(row)) for name, row in block) for block in blocks]
    return "\n".join([line("", [*WHY_UNDEFINED, "support"]), *paragraphs])
