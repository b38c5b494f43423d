"""How well scores rank the rows, over every threshold at once.

At a threshold t, the rows whose score is at least t are called positive.
"""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arguments import explains_arguments
from boundarylab.core.arrays import Floats, Labels, Mask
from boundarylab.core.metrics.classification import (
    check_class_labels,
    check_classes,
    check_numbers,
    class_positions,
)
from boundarylab.core.validation import check_choice


@explains_arguments
def roc_curve(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None, drop_intermediate: bool = True
) -> tuple[Floats, Floats, Floats]:
    """The false positive rates, the true positive rates, and their thresholds, from ∞ down.

    `drop_intermediate` leaves out each point that lies halfway between its neighbours.
    """
    positive = _positive_rows(check_class_labels(y_true, "y_true"), pos_label)
    _check_both_occur(positive)
    false, true, thresholds = _counts(positive, _check_scores(y_score, positive.shape))
    if drop_intermediate:
        kept = np.ones(len(thresholds), dtype=bool)
        kept[1:-1] = (np.diff(false, 2) != 0) | (np.diff(true, 2) != 0)
        false, true, thresholds = false[kept], true[kept], thresholds[kept]
    return (
        np.append(0, false / false[-1]),
        np.append(0, true / true[-1]),
        np.append(np.inf, thresholds),
    )


@explains_arguments
def precision_recall_curve(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None, drop_intermediate: bool = False
) -> tuple[Floats, Floats, Floats]:
    """The precisions, the recalls, and their thresholds, from the lowest up.

    A last point, of precision 1 and recall 0, has no threshold. `drop_intermediate` leaves out
    each point whose recall is that of both its neighbours.
    """
    positive = _positive_rows(check_class_labels(y_true, "y_true"), pos_label)
    if not positive.any():
        raise ValueError("Recall needs a row of the positive class, and y_true has none.")
    false, true, thresholds = _counts(positive, _check_scores(y_score, positive.shape))
    if drop_intermediate:
        kept = np.ones(len(thresholds), dtype=bool)
        kept[1:-1] = true[2:] != true[:-2]
        false, true, thresholds = false[kept], true[kept], thresholds[kept]
    precision, recall = true / (true + false), true / true[-1]
    return np.append(precision[::-1], 1), np.append(recall[::-1], 0), thresholds[::-1]


def auc(x: ArrayLike, y: ArrayLike) -> float:
    """The area under the straight lines that join the points (x, y)."""
    across, up = check_numbers(x, "x"), check_numbers(y, "y")
    if across.ndim != 1 or across.shape != up.shape or len(across) < 2:
        raise ValueError(
            "x and y must each list the same two or more points, "
            f"but their shapes are {across.shape} and {up.shape}."
        )
    widths = np.diff(across)
    if not ((widths >= 0).all() or (widths <= 0).all()):
        raise ValueError("x must only rise or only fall. For labels and scores, use roc_auc_score.")
    return float((np.abs(widths) * (up[1:] + up[:-1]) / 2).sum())


@explains_arguments
def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    multi_class: str = "raise",
    labels: ArrayLike | None = None,
) -> float | Floats:
    """The area under the ROC curve: the chance that a positive row outscores a negative one.

    Of two classes, the later in sorted order is positive. With more, `y_score` has a column for
    each, and the areas are of each against the rest ("ovr") or of each pair ("ovo").
    """
    truth = check_class_labels(y_true, "y_true")
    classes = check_classes(labels, truth)
    if classes.tolist() != sorted(set(classes.tolist())):
        raise ValueError("labels must be sorted, as model.classes_ is, and name no class twice.")
    check_choice("multi_class", multi_class, ("raise", "ovr", "ovo"))
    if average is not None:
        check_choice("average", average, ("macro", "weighted", "micro"))
    members = class_positions(truth, classes)[:, None] == np.arange(len(classes))
    if len(classes) <= 2:
        return _area(members[:, -1], _check_scores(y_score, truth.shape))
    if multi_class == "raise":
        raise ValueError(
            f"A ROC curve is of two classes, and there are {len(classes)}. Write multi_class='ovr' "
            "or 'ovo' (as a scoring, 'roc_auc_ovr' or 'roc_auc_ovo') to average several curves."
        )
    scores = _check_scores(y_score, members.shape)
    if not np.allclose(scores.sum(axis=1), 1):
        raise ValueError("With over two classes, y_score must be probabilities that add up to 1.")
    if multi_class == "ovo":
        if average not in ("macro", "weighted"):
            raise ValueError("With multi_class='ovo', average must be 'macro' or 'weighted'.")
        areas, sizes = _areas_of_pairs(members, scores)
    elif average == "micro":
        return _area(members.ravel(), scores.ravel())
    else:
        areas = np.array([_area(*column) for column in zip(members.T, scores.T, strict=True)])
        sizes = members.sum(axis=0)
    if average is None:
        return areas
    return float(np.average(areas, weights=sizes if average == "weighted" else None))


def _counts(positive: Mask, scores: Floats) -> tuple[Floats, Floats, Floats]:
    """The false and the true positives at each distinct score, from the highest down."""
    order = scores.argsort()[::-1]
    ranked = scores[order]
    last_of_equals = np.append(ranked[1:] != ranked[:-1], True)
    true = positive[order].cumsum(dtype=np.float64)[last_of_equals]
    return np.flatnonzero(last_of_equals) + 1 - true, true, ranked[last_of_equals]


def _area(positive: Mask, scores: Floats) -> float:
    _check_both_occur(positive)
    false, true, _ = _counts(positive, scores)
    twice = false[0] * true[0] + (false[1:] - false[:-1]) @ (true[1:] + true[:-1])
    return float(twice / 2 / (false[-1] * true[-1]))


def _areas_of_pairs(members: Mask, scores: Floats) -> tuple[Floats, Floats]:
    """Each pair's area on its own rows, as the mean of both directions, and how many rows."""
    areas, sizes = [], []
    for pair in combinations(np.flatnonzero(members.any(axis=0)), 2):
        rows = members[:, pair].any(axis=1)
        areas.append(sum(_area(members[rows, one], scores[rows, one]) for one in pair) / 2)
        sizes.append(rows.sum())
    return np.array(areas), np.array(sizes, dtype=np.float64)


def _positive_rows(truth: Labels, pos_label: Any) -> Mask:
    classes = check_classes(None, truth).tolist()
    if pos_label is None:
        if not (set(classes) <= {0, 1} or set(classes) <= {-1, 1}):
            raise ValueError(
                f"The classes are {classes}. Say which is positive, "
                f"as in pos_label={classes[-1]!r}."
            )
        pos_label = 1
    elif pos_label not in classes:
        raise ValueError(f"The classes are {classes}, so pos_label={pos_label!r} is none of them.")
    positive: Mask = truth == pos_label
    return positive


def _check_both_occur(positive: Mask) -> None:
    if positive.all() or not positive.any():
        raise ValueError(
            "A ROC curve needs both positive and negative rows, and these have only one kind. "
            "In cross-validation, use fewer folds."
        )


def _check_scores(y_score: ArrayLike, shape: tuple[int, ...]) -> Floats:
    given = np.asarray(y_score)
    if given.shape == (*shape, 1):
        given = given[..., 0]
    if given.shape != shape:
        cure = "model.predict_proba(X)" + ("[:, 1]" if len(shape) == 1 else "")
        raise ValueError(f"y_score must have shape {shape}, as {cure} has, not {given.shape}.")
    return check_numbers(given, "y_score")
