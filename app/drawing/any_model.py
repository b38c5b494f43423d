"""Shades the regions of a model that promises nothing but `predict`, such as a learner's own.

It looks inside pipelines and searches, ours or scikit-learn's, for what a plot needs.
"""

import sys
from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.numerics.grid import grid_points
from boundarylab.core.steps import Steps, finish
from boundarylab.drawing import borders, margins
from boundarylab.drawing.regions import FLAT_DEPTH, against_closest_rival
from boundarylab.plots import legend, look
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene
from boundarylab.plots.shading import tint

COLUMNS = 96  # A learner's `predict` is often a loop in Python.
NUDGE = np.array([1e-6, 0.618e-6])  # as shares of the box, along no likely border


class Wrapped:
    """A fitted model of any make, seen as a function of the features that are plotted.

    `last` is the classifier at its end, and `columns` are the places, among the columns that it
    was fitted on, of those that it reads. They are None if it reads them all.
    """

    def __init__(self, model: Any) -> None:
        *self.transformers, self.last = _steps(model)
        self.model = model
        names = getattr(model, "feature_names_in_", None)
        self.names: list[str] | None = None if names is None else list(names)
        self.columns = self._columns_read()

    @property
    def names_read(self) -> list[str] | None:
        """The names of the columns that it reads, if it was fitted on named ones."""
        if self.names is None or self.columns is None:
            return self.names
        return [self.names[column] for column in self.columns]

    def as_input(self, points: Floats) -> Any:
        """A copy of the points, in the form that the model was fitted on."""
        table = points.copy()
        if self.columns is not None:
            table = np.zeros((len(points), self.transformers[0].n_features_in_))
            table[:, self.columns] = points
        frames = sys.modules.get("pandas") or sys.modules.get("polars")
        if self.names is None or frames is None or len(self.names) != table.shape[1]:
            return table
        return frames.DataFrame(dict(zip(self.names, table.T, strict=True)))

    def last_input(self, points: Floats) -> Any:
        """The points as the last step sees them."""
        features = self.as_input(points)
        for transformer in self.transformers:
            features = transformer.transform(features)
        return features

    @property
    def has_support(self) -> bool:
        # In scikit-learn, a `support_` on its own picks features and not rows.
        picks_rows = hasattr(self.last, "support_") and not hasattr(self.last, "get_support")
        return picks_rows or hasattr(self.last, "support_vectors_")

    def support(self, points: Floats) -> Mask:
        """Which points are support vectors."""
        support = np.zeros(len(points), dtype=bool)
        if not self.has_support:
            return support
        rows = np.asarray(getattr(self.last, "support_", None))
        vectors = _dense(getattr(self.last, "support_vectors_", None))
        if vectors.ndim and vectors.size:
            seen = _dense(self.last_input(points))
            vectors = vectors.reshape(-1, seen.shape[1])
            if not _are_those_rows(vectors, seen, rows):  # The points may be new data.
                known = set(map(tuple, vectors.tolist()))
                return np.array([tuple(row) in known for row in seen.tolist()])
        if rows.ndim and rows.size:
            try:
                support[rows] = True
            except IndexError:
                raise ValueError("support_ must pick rows of X. Plot the training data.") from None
        return support

    def _columns_read(self) -> Indices | None:
        """Those that a `ColumnTransformer` at the start does not drop."""
        first: Any = self.transformers[0] if self.transformers else None
        if not hasattr(first, "transformers_"):
            return None
        is_read = np.zeros(first.n_features_in_, dtype=bool)
        places = {name: place for place, name in enumerate(self.names or ())}
        for _, transformer, picked in first.transformers_:
            if transformer == "drop":
                continue
            if isinstance(picked, slice):  # A slice of names includes its end.
                stop = places[picked.stop] + 1 if picked.stop in places else picked.stop
                is_read[places.get(picked.start, picked.start) : stop] = True
            else:
                is_read[[places.get(each, each) for each in np.ravel(picked).tolist()]] = True
        return None if is_read.all() else is_read.nonzero()[0]


def _steps(model: Any) -> Iterator[Any]:
    """The transformers, and then the classifier, however deeply they are nested."""
    if hasattr(model, "best_estimator_"):
        yield from _steps(model.best_estimator_)
    elif hasattr(model, "named_steps"):
        *transformers, last = model.named_steps.values()
        for transformer in transformers:
            if hasattr(transformer, "transform"):  # which "passthrough" has not
                yield transformer
        yield from _steps(last)
    else:
        yield model


def _dense(table: Any) -> Floats:
    return np.asarray(table.toarray() if hasattr(table, "toarray") else table, dtype=float)


def _are_those_rows(vectors: Floats, table: Floats, rows: Indices) -> bool:
    """Allowing for rounding, in which `fit_transform` and `transform` may differ."""
    fit = rows.dtype.kind == "i" and rows.shape == (len(vectors),) and rows.max() < len(table)
    return bool(fit) and np.allclose(table[rows], vectors, rtol=0, atol=1e-9 * abs(vectors).max())


class Palette:
    """Gives each label a colour, in the order in which they are met."""

    def __init__(self, classes: Sequence[Hashable], names: Sequence[str] = ()) -> None:
        """`names` are those of the labels 0, 1, 2 and so on, or else of the classes in turn."""
        known = list(dict.fromkeys(classes))
        in_turn = len(known) == len(names) and not set(known) <= set(range(len(names)))
        self._names = dict(zip(known if in_turn else range(len(names)), names, strict=True))
        self.colors: dict[Hashable, int] = {}
        self.of(list(self._names), "class_names")
        self.of(known, "the labels in y")

    def of(self, labels: list[Any], source: str) -> Indices:
        for label in dict.fromkeys(labels):
            self.colors.setdefault(label, len(self.colors))
        if len(self.colors) > look.MAX_CLASSES:
            raise ValueError(
                f"plot can tell {look.MAX_CLASSES} classes apart, but with {source} there are "
                f"{len(self.colors):,}. Are they scores or measurements rather than classes?"
            )
        return np.fromiter(map(self.colors.__getitem__, labels), np.intp, len(labels))

    @property
    def names(self) -> list[str]:
        return [str(self._names.get(label, label)) for label in self.colors]


def shade(
    scene: Scene, model: Wrapped, palette: Palette, n_features: int, columns: int = COLUMNS
) -> list[Key]:
    """Draw regions, borders and any margins. A model of one feature sees only the x values."""
    xs, ys = scene.box.grid(columns if n_features == 2 else COLUMNS)
    nodes = grid_points(xs, ys if n_features == 2 else ys[:1])[:, :n_features]

    def on_grid(values: Any) -> Any:
        return np.broadcast_to(values.reshape(-1, len(xs)), (len(ys), len(xs))).copy()

    nudge = (NUDGE * (scene.box.width, scene.box.height))[:n_features]
    classes = set(palette.colors)

    def winners_at(points: Floats) -> Steps[Indices]:
        yield 0.0
        points = points[:, :n_features]
        labels = _predict(model, points)
        # An answer that no row has may only mean "exactly on the border", as np.sign's 0 does.
        if not classes.issuperset(labels):
            odd = [row for row, label in enumerate(labels) if label not in classes]
            for row, label in zip(odd, _predict(model, points[odd] + nudge), strict=True):
                labels[row] = label
        return palette.of(labels, "the answers of predict")

    winner = on_grid(finish(winners_at(nodes)))
    scores = _scores_against_rivals(model, nodes)
    if scores is None:
        scores = _optional(model, "decision_function", nodes)
    shares = _optional(model, "predict_proba", nodes)
    depth, shading = _depth(scores, shares, len(nodes))
    scene.image = tint(winner, on_grid(depth))
    scene.line(finish(borders.by_bisection(scene.box, winner, winners_at)))
    if scores is not None and scores.shape[1] == 1 and (shares is None or model.has_support):
        margins.curved_margins(scene, on_grid(scores))
        return [legend.BOUNDARY, legend.MARGIN, shading]
    return [legend.BOUNDARY, shading]


def _predict(wrapped: Wrapped, points: Floats) -> list[Any]:
    answer = wrapped.model.predict(wrapped.as_input(points))
    labels = np.asarray(answer)
    if labels.shape not in ((len(points),), (len(points), 1)):
        gave = "None" if answer is None else f"shape {labels.shape}"
        raise ValueError(
            f"predict must return one label for each row, but for {len(points):,} rows "
            f"it returned {gave}."
        )
    if (labels != labels).any():
        raise ValueError("predict returned NaN for some points of the plot, instead of a label.")
    return list(labels.ravel().tolist())


def _scores_against_rivals(wrapped: Wrapped, points: Floats) -> Floats | None:
    """For an SVM of three or more classes: each class's score against its closest rival.

    Its `decision_function` counts votes, or has a column for each pair, and neither fades to
    nothing at a border.
    """
    svm, n_classes = wrapped.last, np.size(getattr(wrapped.last, "classes_", ()))
    if n_classes < 3:
        return None
    if hasattr(svm, "pair_scores"):
        scores = svm.pair_scores(wrapped.last_input(points))
    elif hasattr(svm, "decision_function_shape"):
        svm = copy(svm)
        svm.decision_function_shape = "ovo"
        scores = -svm.decision_function(wrapped.last_input(points))
    else:
        return None
    return against_closest_rival(scores, n_classes).clip(min=0).T


def _optional(wrapped: Wrapped, method: str, points: Floats) -> Floats | None:
    """A method's answers as (points, columns), if the model has it and it is written yet."""
    ask = getattr(wrapped.model, method, None)
    try:
        answer = ask(wrapped.as_input(points)) if ask else None
    except NotImplementedError:
        return None
    if answer is None:
        return None
    values = np.asarray(answer, dtype=float)
    if values.shape[:1] != (len(points),):
        raise ValueError(
            f"{method} must answer for each row, but for {len(points):,} rows "
            f"it returned shape {values.shape}."
        )
    return values.reshape(len(points), -1)


def _depth(scores: Floats | None, shares: Floats | None, count: int) -> tuple[Floats, Key]:
    """How sure the model is at each node, from 0 to 1, and the legend's name for that."""
    if shares is not None:
        lead = _lead(np.hstack([shares, 1 - shares]) if shares.shape[1] == 1 else shares)
        return np.nan_to_num(lead).clip(0, 1), legend.PROBABILITY
    if scores is not None:
        lead = abs(scores[:, 0]) if scores.shape[1] == 1 else _lead(scores)
        return np.nan_to_num(np.tanh(lead / 2)), legend.SCORE
    return np.full(count, FLAT_DEPTH), legend.PREDICTION


def _lead(values: Floats) -> Floats:
    _, best, second = borders.top_two(values.T)
    return best - second
