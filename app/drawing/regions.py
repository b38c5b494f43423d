"""Shades a model's regions and draws their borders. Nothing here needs Panel or Bokeh.

`looks` gives the colour of each of a model's classes. By default a model's classes are taken to
be those indices themselves, so colours stay put when a class has no points.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.estimator import Answers, Classifier
from boundarylab.core.numerics.grid import grid_points
from boundarylab.core.pipeline import Pipeline, final_model
from boundarylab.core.steps import Steps, between
from boundarylab.drawing import borders
from boundarylab.plots import legend, look
from boundarylab.plots.legend import Key, Scale
from boundarylab.plots.scene import Scene, point_size
from boundarylab.plots.shading import contour, tint

FINE_COLUMNS, DRAFT_COLUMNS, SMALL_DRAFT_COLUMNS = 160, 64, 44
STRIP_SECONDS = 0.03
CLOCK_TICK = 0.001  # A browser's clock may be no finer.
FLAT_DEPTH = 0.45  # of the shading, where a model gives nothing but classes
GRID_SHARE = 0.8  # of the progress; tracing the borders is the rest
MANY_MISTAKES = 60  # More bold slashes than this would black out the points.
MISTAKE = Key("misclassified", "hollow", look.INK, look.SLASH)
SCALE_STEPS = 12  # in the legend
LAST_SCORE = 4  # beyond it, an SVM's shading hardly deepens


def columns(draft: bool, *, small: bool = False) -> int:
    """A `small` plot is one of several, and its draft needs fewer for cells of the same size."""
    return (SMALL_DRAFT_COLUMNS if small else DRAFT_COLUMNS) if draft else FINE_COLUMNS


def shade(
    scene: Scene,
    model: Classifier,
    *,
    draft: bool = False,
    small: bool = False,
    looks: ArrayLike | None = None,
) -> Steps[Key]:
    """Draw any fitted model of ours by what it `gives`, and return the legend's entry for that."""
    xs, ys = scene.box.grid(columns(draft, small=small))
    colors = np.asarray(model.classes_ if looks is None else looks, dtype=np.intp)
    last: Any = final_model(model)
    if hasattr(last, "pair_scores"):
        scores = yield from pair_scores(model, xs, ys)
        yield from shade_votes(scene, model, scores, colors, draft=draft)
        return legend.SCORE
    if last.gives in ("logits", "margins"):
        logits = yield from _on_grid(model, last.decision_function, None, xs, ys)
        shade_logits(scene, logits, colors)
        return legend.PROBABILITY if last.gives == "logits" else legend.SCORE
    if last.gives == "probabilities":
        shares = yield from _on_grid(model, last.predict_proba, last.predict_proba_grid, xs, ys)
        winner, best, second = borders.top_two(shares.transpose(2, 0, 1))
        depth, key = best - second, legend.PROBABILITY
    else:
        winner = model.classes_.searchsorted(
            (yield from _on_grid(model, last.predict, None, xs, ys))
        )
        depth, key = np.full(winner.shape, FLAT_DEPTH), legend.PREDICTION
    scene.image = tint(colors.take(winner), depth)
    square = last.borders_follow_axes
    rounds = borders.BISECTIONS if square or not draft else 0
    traced = borders.by_bisection(scene.box, winner, _winners(model), rounds=rounds, square=square)
    scene.line((yield from between(traced, GRID_SHARE, 1)), width=2 if square else 1.5)
    return key


def shade_logits(scene: Scene, logits: Floats, looks: ArrayLike | None = None) -> None:
    """Probability shading from logits on `box.grid`: (rows, columns) for two classes, or with a
    third axis of classes. The colour deepens with the winner's lead in probability."""
    if logits.ndim == 2:
        _shade_two(scene, logits, looks)
        return
    layers = np.ascontiguousarray(logits.transpose(2, 0, 1))
    winner, best, second = borders.top_two(layers)
    lead = (1 - np.exp(second - best)) / np.exp(layers - best).sum(axis=0)
    scene.image = tint(winner if looks is None else np.take(looks, winner), lead)
    leads = [layer - np.where(winner == k, second, best) for k, layer in enumerate(layers[:-1])]
    scene.line(borders.where_leads_end(scene.box, leads))


def shade_linear(scene: Scene, w: ArrayLike, b: float, *, draft: bool = False) -> None:
    """Shade by the score wᵀx + b, or equally by its sigmoid, and draw the line where it is 0."""
    xs, ys = scene.box.grid(columns(draft))
    across, up = np.asarray(w, dtype=float)
    scores = across * xs + (up * ys + b)[:, None]
    scene.image = tint((scores > 0).astype(np.intp), _depth(scores))
    scene.line(scene.level_line(w, b))


def shade_votes(
    scene: Scene, model: Classifier, scores: Floats, looks: Indices, *, draft: bool
) -> Steps[None]:
    """Shade an SVM's `pair_scores` by each winner's score against its closest rival."""
    svc: Any = final_model(model)
    if len(looks) == 2:
        _shade_two(scene, scores[..., 0], looks)
        return
    worst = against_closest_rival(scores, len(looks))
    winner, lead, _ = borders.top_two(worst)
    # Where no class beats all the others, the votes and summed scores decide, and answers jump.
    contested = lead <= 0
    winner[contested] = svc.class_scores(scores[contested]).argmax(axis=1)
    scene.image = tint(looks.take(winner), _depth(np.maximum(lead, 0)))
    if contested.any() and not draft:
        traced = borders.by_bisection(scene.box, winner, _winners(model))
        scene.line((yield from between(traced, GRID_SHARE, 1)))
    else:
        leads = [np.where(winner == k, 1, -1) * abs(own) for k, own in enumerate(worst[:-1])]
        scene.line(borders.where_leads_end(scene.box, leads))


def against_closest_rival(scores: Floats, n_classes: int) -> Floats:
    """From an SVM's scores (..., pairs), each class's lowest: (classes, ...)."""
    worst = np.full((n_classes, *scores.shape[:-1]), np.inf)
    for column, (i, j) in enumerate(combinations(range(n_classes), 2)):
        np.minimum(worst[i], -scores[..., column], out=worst[i])
        np.minimum(worst[j], scores[..., column], out=worst[j])
    return worst


def pair_scores(model: Classifier, xs: Floats, ys: Floats) -> Steps[Floats]:
    """An SVM's scores on a grid in the data's own units: (rows, columns, pairs)."""
    svc: Any = final_model(model)
    return _on_grid(model, svc.pair_scores, svc.pair_scores_grid, xs, ys)


def tint_sides(scene: Scene, w: Floats, b: float) -> None:
    """The two answers of a line, without how sure it is of them."""
    for side, levels in enumerate(((-np.inf, 0), (0, np.inf))):
        scene.fill(scene.band(w, b, *levels), side, 0.1)


def mark_mistakes(scene: Scene, X: Floats, wrong: Mask) -> None:
    """Strike them out. A ring would pass for a support vector."""
    size = point_size(len(X)) * 1.5 + 4
    width = 1.5 if np.count_nonzero(wrong) <= MANY_MISTAKES else 0.8
    scene.markers(X[wrong], look.INK, shape=look.SLASH, size=size, hollow=True, width=width)


def _shade_two(scene: Scene, scores: Floats, looks: ArrayLike | None) -> None:
    winner = (scores > 0).astype(np.intp)
    scene.image = tint(winner if looks is None else np.take(looks, winner), _depth(scores))
    scene.line(contour(*scene.box.grid(scores.shape[1]), scores))


def _depth(scores: Floats) -> Floats:
    """tanh(|z| / 2) is the gap between the two probabilities σ(z) and 1 − σ(z)."""
    depth: Floats = np.tanh(abs(scores) / 2)
    return depth


def _on_grid(
    model: Classifier,
    on_rows: Callable[[Floats], Floats],
    on_grid: Callable[[Floats, Floats], Floats] | None,
    xs: Floats,
    ys: Floats,
) -> Steps[Floats]:
    """Ask a pipeline's last step about a grid, a strip of rows at a time."""
    axes = model.model_axes(xs, ys) if isinstance(model, Pipeline) else (xs, ys)
    prepare = model.model_input if isinstance(model, Pipeline) else np.asarray
    if on_grid and axes:
        across, up = axes
        if in_steps := getattr(final_model(model), f"{on_grid.__name__}_steps", None):
            return between(in_steps(across, up), 0, GRID_SHARE)
        return _in_strips(lambda rows: on_grid(across, up[rows]), len(ys), first=48)

    def strip(rows: slice) -> Floats:
        answers = on_rows(prepare(grid_points(xs, ys[rows])))
        return answers.reshape(-1, len(xs), *answers.shape[1:])

    return _in_strips(strip, len(ys), first=2)


def _in_strips(answer: Callable[[slice], Floats], rows: int, first: int) -> Steps[Floats]:
    """Strips grow while they are quick, so a light model pays little for a heavy one's pauses."""
    strips: list[Floats] = []
    done, size = 0, first
    while done < rows:
        started = perf_counter()
        strips.append(answer(slice(done, done + size)))
        done += size
        size *= max(1, int(STRIP_SECONDS / (perf_counter() - started + CLOCK_TICK)))
        yield GRID_SHARE * min(1, done / rows)
    return np.concatenate(strips)


def _winners(model: Classifier) -> Callable[[Floats], Steps[Indices]]:
    def winners_at(points: Floats) -> Steps[Indices]:
        predicted = yield from model.predict_steps(points)
        return np.searchsorted(model.classes_, predicted)

    return winners_at


def shading_key(gives: Answers, colors: Sequence[int], names: Sequence[str]) -> Key:
    """What the shading's depth means, for a model that `gives` such answers of these classes."""
    if gives == "classes":
        return legend.PREDICTION
    of_two, is_score = len(colors) == 2, gives == "margins"
    leads = np.linspace(-1 if of_two else 0, 1, SCALE_STEPS)
    strengths = np.tanh(abs(leads) * LAST_SCORE / 2) if is_score else abs(leads)
    tints = np.where(leads > 0, colors[1], colors[0]) if of_two else np.full(SCALE_STEPS, look.INK)
    steps = tuple(zip(tints.tolist(), strengths.tolist(), strict=True))
    if is_score:
        scale = Scale(f"−{LAST_SCORE}" if of_two else "0", str(LAST_SCORE), steps)
        label = f"shading: score of {names[1]}, not a probability" if of_two else legend.SCORE.label
        return Key(label, "shade", scale=scale)
    label = f"of {names[1]}" if of_two else "lead over the next class"
    return Key(f"{legend.PROBABILITY.label} {label}", "shade", scale=Scale("0", "1", steps))
