"""How good a model's answers are."""

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arguments import explains_arguments
from boundarylab.core.arrays import Floats, Indices, Labels
from boundarylab.core.validation import MAX_CLASSES, check_labels, check_limit, encode_labels

# One sure and wrong answer would make the loss infinite; as in scikit-learn, it costs 36.04.
SMALLEST_PROBABILITY = np.finfo(np.float64).eps


@explains_arguments
def accuracy_score(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The fraction of predictions that are right."""
    truth, predicted = check_pair(y_true, y_pred)
    return float((truth == predicted).mean())


@explains_arguments
def error_rate(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The fraction of predictions that are wrong."""
    truth, predicted = check_pair(y_true, y_pred)
    return float((truth != predicted).mean())


@explains_arguments
def confusion_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, *, labels: ArrayLike | None = None
) -> Indices:
    """Entry (i, j) counts the rows of class i that were predicted as class j.

    Classes are in the order of `labels`, or else sorted.
    """
    truth, predicted = check_pair(y_true, y_pred)
    classes = check_classes(labels, np.concatenate((truth, predicted)))
    cells = class_positions(truth, classes) * len(classes) + class_positions(predicted, classes)
    return np.bincount(cells, minlength=len(classes) ** 2).reshape(len(classes), -1)


@explains_arguments
def log_loss(y_true: ArrayLike, y_proba: ArrayLike, *, labels: ArrayLike | None = None) -> float:
    """The mean of −log(the probability given to the true class).

    The columns of `y_proba` are in the order of `labels`, or else of y_true's sorted classes.
    With two classes, the second column alone will do.
    """
    truth = check_class_labels(y_true, "y_true")
    classes = check_classes(labels, truth)
    if len(classes) < 2:
        raise ValueError("y_true has only one class, so pass labels=model.classes_.")
    p = check_numbers(y_proba, "y_proba")
    if p.shape[1:] in ((), (1,)):
        p = np.column_stack((1 - p, p))
    if p.shape != (len(truth), len(classes)):
        raise ValueError(
            f"There are {len(truth)} labels of {len(classes)} classes, but the probabilities have "
            f"shape {p.shape}. If a class is absent from y_true, pass labels=model.classes_."
        )
    if not ((p >= 0).all() and abs(p.sum(axis=1) - 1).max() <= 1e-5):
        raise ValueError("Each row of probabilities must be at least 0 and add up to 1.")
    given_to_truth = p[np.arange(len(p)), class_positions(truth, classes)]
    return float(0.0 - np.log(np.maximum(given_to_truth, SMALLEST_PROBABILITY)).mean())


def check_class_labels(y: ArrayLike, name: str) -> Labels:
    """Return y, if it is all text or all whole numbers. Anything else is likely to be scores."""
    labels = check_labels(y)
    if labels.dtype.kind in "OT":
        if len({isinstance(label, str) for label in labels}) > 1:
            raise ValueError(f"{name} mixes text and numbers. Use labels of one kind.")
        labels = np.array(labels.tolist())
    if labels.dtype.kind not in "biufU":
        raise ValueError(f"{name} must be text or whole numbers, not of type {labels.dtype}.")
    if labels.dtype.kind == "f" and (odd := np.isinf(labels) | (labels != labels.round())).any():
        raise ValueError(
            f"{name} must be classes, but it holds continuous values, such as {labels[odd][0]:g}. "
            "If they are scores, use predict(X) instead. If they are classes, make them text."
        )
    return labels


def check_numbers(values: ArrayLike, name: str) -> Floats:
    """Return the values, if they are all finite numbers."""
    given = np.asarray(values)
    if given.dtype == object:
        given = np.array(given.tolist())
    if given.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be numbers, such as probabilities, not classes.")
    if not np.isfinite(given).all():
        raise ValueError(f"{name} must be finite, but it holds NaN or infinity.")
    return given.astype(np.float64)


def check_pair(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Labels, Labels]:
    """Return the labels and the predictions, if they can be compared."""
    truth, predicted = check_class_labels(y_true, "y_true"), check_class_labels(y_pred, "y_pred")
    if len(truth) != len(predicted):
        raise ValueError(f"There are {len(truth)} labels but {len(predicted)} predictions.")
    if isinstance(truth[0], str) != isinstance(predicted[0], str):
        raise ValueError("The labels and the predictions must both be text or both be numbers.")
    return truth, predicted


def check_classes(labels: ArrayLike | None, seen: Labels) -> Labels:
    """Return the classes that `labels` lists, or else those seen, sorted."""
    classes = encode_labels(seen)[0] if labels is None else check_labels(labels)
    check_limit(len(classes), MAX_CLASSES, "classes", "A metric")
    return classes


def class_positions(labels: Labels, classes: Labels) -> Indices:
    """Each label's place among the classes."""
    matches = labels[:, None] == classes
    known = matches.any(axis=1)
    if not known.all():
        raise ValueError(f"The class {labels[~known].tolist()[0]!r} is not among labels.")
    positions: Indices = matches.argmax(axis=1)
    return positions
