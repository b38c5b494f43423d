"""Labelled points over a model's regions, for `plot` and for `explore`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.estimator import Classifier
from boundarylab.core.models.svm.svc import SVC
from boundarylab.core.pipeline import final_model
from boundarylab.core.steps import finish
from boundarylab.core.validation import check_features, column_names
from boundarylab.drawing import any_model, margins, regions
from boundarylab.drawing.any_model import Palette, Wrapped
from boundarylab.drawing.sketch import Sketch
from boundarylab.plots import legend
from boundarylab.plots.box import ASPECT, Box
from boundarylab.plots.legend import Key
from boundarylab.plots.names import clipped
from boundarylab.plots.scene import Axis, Scene, rows_to_draw

Limits = Sequence[float] | None

DRAFT_COLUMNS = 32
# Features whose ranges differ by more than this each get their own scale.
_MOST_STRETCH = 5
_SHAPES_OF_ONE_SCALE = (0.75, 2.2)  # of a plot whose limits are given


def check_model(model: Any) -> Wrapped:
    if isinstance(model, type):
        raise TypeError(f"plot needs a fitted model, such as {model.__name__}().fit(X, y).")
    if not hasattr(model, "predict"):
        raise TypeError(
            f"plot(model, X, y) needs a model with a predict method, not {type(model).__name__}."
        )
    return Wrapped(model)


def check_table(X: Any, model: Wrapped | None) -> tuple[Floats, list[str]]:
    """The features to draw, which are those that the model reads, and their names."""
    given, wanted = column_names(X), model.names_read if model else None
    if given is not None and wanted is not None:
        if missing := [name for name in wanted if name not in given]:
            raise ValueError(f"The model was fitted on {missing[0]!r}, and X has no such column.")
        X = X[wanted]
    elif model and model.columns is not None and np.shape(X)[1:] > model.columns.shape:
        X = np.asarray(X)[:, model.columns]
    table = check_features(np.reshape(np.asarray(X), (-1, 1)) if np.ndim(X) == 1 else X)
    if table.shape[1] > 2:
        raise ValueError(
            f"plot draws one or two features, but X has {table.shape[1]}. Fit a model on two "
            "columns, such as X[:, :2]. If the others are made from those two, let the model "
            "make them: make_pipeline(PolynomialFeatures(2), model)."
        )
    unnamed = ["x₁", "x₂"] if table.shape[1] == 2 else [str(getattr(X, "name", None) or "x")]
    names = wanted or (unnamed if given is None else given.tolist())
    return table, names if len(names) == table.shape[1] else unnamed


def empty_scene(
    table: Floats, n_classes: int, names: list[str], xlabel: str | None, ylabel: str | None
) -> Scene:
    """A plot that holds the points. With one feature, each class gets a row."""
    across, up, *_ = *map(clipped, names), "class"
    across, up = str(xlabel or across), str(ylabel or up)
    if table.shape[1] == 2:
        narrow, wide = sorted(np.ptp(table, axis=0))
        return Scene(
            Box.around(table, equal=wide <= _MOST_STRETCH * narrow), Axis(across), Axis(up)
        )
    span = Box.around(np.hstack([table, table]), equal=False)
    box = Box(span.left, span.right, -0.7, n_classes - 0.3, aspect=2.4)
    return Scene(box, Axis(across), Axis(up, {}))  # The legend names the rows, and has room to.


def limited(box: Box, xlim: Limits, ylim: Limits, aspect: float | None = None) -> Box:
    """Given both limits, the axes have one scale, unless the plot would be too wide or tall."""
    if xlim is not None:
        box = Box(*_ends(xlim, "xlim"), box.bottom, box.top, box.aspect)
    if ylim is not None:
        box = Box(box.left, box.right, *_ends(ylim, "ylim"), box.aspect)
    if aspect is None and xlim is not None and ylim is not None:
        tallest, widest = _SHAPES_OF_ONE_SCALE
        aspect = box.width / box.height if tallest <= box.width / box.height <= widest else ASPECT
    if aspect is not None and not 0.2 <= aspect <= 10:
        raise ValueError(
            f"aspect is the plot's width over its height, from 0.2 to 10: not {aspect}."
        )
    return replace(box, aspect=float(aspect or box.aspect))


def places_of(table: Floats, colors: Indices) -> Floats:
    return table if table.shape[1] == 2 else np.column_stack([table, colors])


def model_sketch(
    scene: Scene,
    wrapped: Wrapped | None,
    palette: Palette,
    table: Floats,
    colors: Indices,
    draft_columns: int | None = None,
) -> Sketch:
    """Draw on an empty scene. With `draft_columns` the shading is coarse."""
    keys = _shade(scene, wrapped, palette, table, draft_columns) if wrapped else []
    places = places_of(table, colors)
    drawn = draw_points(scene, places, colors)
    support = wrapped.support(table) if wrapped else np.zeros(len(table), dtype=bool)
    if support[drawn].any():
        margins.support_rings(scene, places[drawn][support[drawn]], len(drawn))
        keys.insert(-1, legend.SUPPORT_VECTOR)

    description = f"{len(table):,} points; classes {', '.join(palette.names)}."
    if wrapped:
        description += f" The regions and boundary of {type(wrapped.model).__name__}."
    if support.any():
        description += f" Support vectors: {support.sum():,}."
    if failure := getattr(wrapped and wrapped.last, "failure_", ""):
        scene.title = f"{scene.title} (the fit did not converge)".strip()
        description += f" {failure}"
    return Sketch(scene, [*legend.class_keys(palette.names), *keys], description)


def draw_points(scene: Scene, places: Floats, colors: Indices) -> Indices:
    """Return the rows that were drawn. If they are only a sample, the title says so."""
    drawn = rows_to_draw(len(places))
    scene.points(places[drawn], colors[drawn])
    if len(drawn) < len(places):
        scene.title = f"{scene.title} ({len(drawn):,} of {len(places):,} points)".strip()
    return drawn


def _is_ours(model: Any) -> bool:
    """A subclass is not: it may have changed `predict`, which our quick drawing does not call."""
    return isinstance(model, Classifier) and all(
        type(part).__module__.startswith("boundarylab.") for part in (model, final_model(model))
    )


def _shade(
    scene: Scene, wrapped: Wrapped, palette: Palette, table: Floats, draft_columns: int | None
) -> list[Key]:
    """Draw the model, and return its entries for the legend, the shading's last."""
    model, draft = wrapped.model, draft_columns is not None
    if isinstance(model, Classifier):
        model.predict(table[:1])  # It says so if it is not fitted, or was on other features.
    while _is_ours(model) and hasattr(model, "best_estimator_"):
        model = model.best_estimator_
    if table.shape[1] == 1 or not _is_ours(model) or final_model(model) is not wrapped.last:
        columns = draft_columns or any_model.COLUMNS
        return any_model.shade(scene, wrapped, palette, table.shape[1], columns)
    looks = palette.of(model.classes_.tolist(), "the model's classes")
    if isinstance(wrapped.last, SVC) and len(looks) == 2:
        scores = finish(regions.pair_scores(model, *scene.box.grid(regions.columns(draft))))
        finish(regions.shade_votes(scene, model, scores, looks, draft=draft))
        margins.curved_margins(scene, scores[..., 0])
        return [legend.BOUNDARY, legend.MARGIN, legend.SCORE]
    return [legend.BOUNDARY, finish(regions.shade(scene, model, looks=looks, draft=draft))]


def _ends(limits: Any, name: str) -> tuple[float, float]:
    ends = np.asarray(limits, dtype=float)
    if ends.shape != (2,) or not np.isfinite(ends).all() or ends[0] >= ends[1]:
        raise ValueError(f"{name} must be (low, high), and not {limits!r}.")
    return float(ends[0]), float(ends[1])
