"""A model and the rows in a plane, as a scene and its legend."""

import math
from collections.abc import Sequence

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.models.svm.binary import BinarySVM
from boundarylab.core.models.svm.svc import NotSeparableError
from boundarylab.core.numerics.grid import grid_points
from boundarylab.core.preprocessing.scaling import StandardScaler
from boundarylab.core.steps import Steps, as_part
from boundarylab.drawing import margins, regions
from boundarylab.figure.editor import POINT
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import Data
from boundarylab.playground.fitting.fit import Fit, class_scores
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key
from boundarylab.plots.names import clipped, told_apart
from boundarylab.plots.scene import LONGEST_TICK, Axis, Scene, point_size
from boundarylab.plots.shading import contour

HELD_OUT = Key("hollow: test row", "hollow", look.MUTED, look.TRIANGLE)
AT_THRESHOLD = legend.BOUNDARY._replace(label="boundary at the threshold")
OWN_BOUNDARY = Key("the model's own", "line", look.MUTED)
PAIRS_BOUNDARY = Key("their own boundary", "line", look.MUTED)
MOST_WORDS_ON_AN_AXIS = 9
LETTERS_ALONG = (48, 33)  # each axis, on a phone
PLACES_ON_A_CURVE = 400
STRIPS = 8  # of a grid, whose places may each stand for many inputs

Backdrop = tuple[Scene, list[Key]]


def empty(plane: Plane, box: Box) -> Scene:
    across, *up = (
        _axis_of_words(title, plane.words[axis], axis) if axis in plane.words else Axis(title)
        for axis, title in enumerate(map(clipped, plane.titles))
    )
    return Scene(box, across, up[0] if up else None)


def _axis_of_words(title: str, words: Sequence[str], axis: int) -> Axis:
    """As many of the values of a column of text as there is room for, and as much of each."""
    places = range(0, len(words), math.ceil(len(words) / MOST_WORDS_ON_AN_AXIS))
    longest = max(LONGEST_TICK, LETTERS_ALONG[axis] // len(places))
    ticks = told_apart([words[at] for at in places], longest)
    turned = max(map(len, ticks)) > LONGEST_TICK
    return Axis(title, dict(zip(places, ticks, strict=True)), turned)


def backdrop(fit: Fit, plane: Plane, box: Box, pair: list[int], draft: bool) -> Steps[Backdrop]:
    """All that depends on the model and not on the threshold."""
    scene = empty(plane, box)
    if fit.pipeline is None:
        return scene, _draw_overlap(scene, fit, plane)
    model = plane.model_in(fit.pipeline)
    if not (shown := fit.shown_pair(pair)):
        yield from regions.shade(scene, model, draft=draft)
        return scene, [legend.BOUNDARY]
    xs, ys = box.grid(regions.columns(draft))
    scores = yield from regions.pair_scores(model, xs, ys)
    yield from regions.shade_votes(scene, model, scores, model.classes_, draft=draft)
    own = scores[..., list(fit.machines).index(shown)]
    margins.curved_margins(scene, own)
    keys, ring = [legend.BOUNDARY, legend.MARGIN], legend.SUPPORT_VECTOR
    if len(fit.machines) > 1:
        # The pair's own line runs on through other classes' regions, between its margins.
        scene.line(contour(xs, ys, own), look.MUTED, width=1, alpha=0.6)
        margin = legend.MARGIN._replace(label=f"margins of {fit.data.pair_name(shown)}")
        keys[1:], ring = [margin, PAIRS_BOUNDARY], ring._replace(label="their support vectors")
    if plane.kind == "whole":  # elsewhere they do not lie on the margins that are drawn
        _ring_support(scene, fit.data, fit.machines[shown], plane.places)
        keys.append(ring)
    return scene, keys


def score_grid(fit: Fit, plane: Plane, box: Box, draft: bool) -> Steps[Floats]:
    """`class_scores` on the box's grid: (rows, columns, classes)."""
    assert fit.pipeline is not None
    model, (xs, ys) = plane.model_in(fit.pipeline), box.grid(regions.columns(draft))
    strips = []
    for index, heights in enumerate(np.array_split(ys, STRIPS)):
        steps = class_scores(model, grid_points(xs, heights), fit.data)
        strips.append((yield from as_part(steps, index, STRIPS)))
    return np.concatenate(strips).reshape(len(ys), len(xs), -1)


def scores_along(fit: Fit, plane: Plane, box: Box) -> Steps[Floats]:
    """`class_scores` at even steps across a plane of one axis: (places, classes)."""
    assert fit.pipeline is not None
    places = np.linspace((box.left, 0), (box.right, 0), PLACES_ON_A_CURVE)
    return class_scores(plane.model_in(fit.pipeline), places, fit.data)


def draw_threshold(scene: Scene, scores: Floats, threshold: float) -> list[Key]:
    """Draw where the positive class's scores on the grid pass it, and fade the model's borders."""
    scene.lines[:] = [
        line if line.dash else line._replace(color=look.MUTED, width=1) for line in scene.lines
    ]
    scene.in_front().line(contour(*scene.box.grid(scores.shape[1]), scores, threshold), width=2.5)
    return [AT_THRESHOLD, OWN_BOUNDARY]


def draw_probabilities(
    scene: Scene,
    curves: Floats,
    heights: tuple[float, float],
    names: Sequence[str],
    positive: int,
    threshold: float | None,
) -> None:
    """The positive class's curve or, with more than two classes, each one's."""
    zero, one = heights
    xs = np.linspace(scene.box.left, scene.box.right, len(curves))
    colors = {positive: look.ACCENT} if len(names) == 2 else {k: k for k in range(len(names))}
    title = f"probability of {names[positive] if len(names) == 2 else 'each class'}"
    ticks = {zero + (one - zero) * p: f"{p:g}" for p in (0, 0.25, 0.5, 0.75, 1)}
    scene.y = Axis(title, ticks)
    for level in heights:
        scene.line([(xs[0], level), (xs[-1], level)], look.MUTED, width=1, dash=look.DOTTED)
    for index, color in colors.items():
        path = np.column_stack([xs, zero + (one - zero) * curves[:, index]])
        scene.line(path, look.PAPER, width=5.5, alpha=0.8)  # sets it off from the shading
        scene.line(path, color, width=3)
    if threshold is not None:
        level = zero + (one - zero) * threshold
        scene.in_front().line([(xs[0], level), (xs[-1], level)], width=1, dash=look.DASHED)


def draw_rows(scene: Scene, data: Data, plane: Plane, selected: int | None) -> list[Key]:
    if (picked := data.position(selected)) is not None:
        scene.markers(plane.places[picked], look.ACCENT, size=30, alpha=0.3)
    X, y, is_test = plane.places[data.drawn], data.y[data.drawn], data.is_test[data.drawn]
    size, keys = point_size(len(y)), legend.class_keys(data.short_names)
    scene.points(X[~is_test], y[~is_test], size=size)
    if len(data.test):
        scene.points(X[is_test], y[is_test], size=size * 0.85, hollow=True)
        keys.append(HELD_OUT)
    scene.handle(POINT, X, "Point")
    return keys


def _ring_support(scene: Scene, data: Data, machine: BinarySVM, places: Floats) -> None:
    is_support = np.zeros(len(data.y), dtype=bool)
    is_support[data.train[machine.rows[machine.alpha > 0]]] = True
    margins.support_rings(scene, places[data.drawn[is_support[data.drawn]]], len(data.drawn))


def _draw_overlap(scene: Scene, fit: Fit, plane: Plane) -> list[Key]:
    """Where no straight hard margin exists, the proof."""
    problem, rows = fit.problem, fit.data.training
    in_the_plane = fit.spec["features"] == "none" and plane.embedding is None
    if not (isinstance(problem, NotSeparableError) and problem.point is not None and in_the_plane):
        return []
    shared = problem.point
    if fit.spec["standardize"]:
        shared = StandardScaler().fit(rows.X).inverse_transform(shared[None])[0]
    margins.overlapping_hulls(scene, rows.X, rows.y, problem.classes, shared)
    return list(margins.HULL_KEYS)
