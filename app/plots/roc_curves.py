"""How well scores part one class from the rest: histograms, ROC and precision–recall curves."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Axis, Scene

BINS = 40
CURVE_COLORS = (look.ACCENT, look.MUTED, 2, 3)
CHANCE = Key("guessing", "line", look.MUTED, dash=look.DOTTED)
_CELLS_ALONG_A_SIDE = 300  # a curve keeps only the points at which it enters or leaves a cell
_LEAST_BAR = 0.04  # of the tallest, so that a bar of one row is seen
_HEADROOM = 1.35  # for the name of each side
_RATE = {0: "0", 0.5: "0.5", 1: "1"}


def histograms(
    above: Floats,
    below: Floats,
    span: tuple[float, float],
    *,
    colors: tuple[int, int] = (1, 0),
    xlabel: str = "score",
    title: str = "",
    aspect: float = 2.4,
) -> Scene:
    """The positive rows' scores upwards, and the other rows' downwards.

    A bar is a share of its own group, and each side has its own scale, so that neither a rare class
    nor one that is spread out is flattened. A score beyond `span` counts in the bar at that end.
    """
    low, high = span
    edges, room = np.linspace(low, high, BINS + 1), 0.03 * (high - low)
    heights, ticks = [], {0.0: "0"}
    for sign, scores in ((1, above), (-1, below)):
        shares = _shares(scores, span)
        tallest = float(shares.max()) or 1
        heights.append(sign * np.where(shares > 0, np.maximum(shares / tallest, _LEAST_BAR), 0))
        ticks[sign] = f"{tallest:.0%}"
    box = Box(low - room, high + room, -_HEADROOM, _HEADROOM, aspect)
    scene = Scene(box, Axis(xlabel), Axis("of its group", ticks), title)
    for shares, color in zip(heights, colors, strict=True):
        steps = np.concatenate([[0], shares.repeat(2), [0]])
        scene.fill(np.column_stack([edges.repeat(2), steps]), color, 0.7)
    scene.line([(box.left, 0), (box.right, 0)], look.MUTED, width=1)
    return scene


def roc(curves: Sequence[tuple[Floats, Floats]], *, title: str = "", aspect: float = 1) -> Scene:
    """Each curve is its false positive rates and its true positive rates."""
    scene = _square("false positive rate", "true positive rate", title, aspect)
    _guessing(scene, [(0, 0), (1, 1)])
    for index, curve in enumerate(curves):
        _curve(scene, np.column_stack(curve), index)
    return scene


def precision_recall(
    curves: Sequence[tuple[Floats, Floats]], prevalence: float, *, title: str = ""
) -> Scene:
    """Each curve is its recalls, falling, and its precisions. Guessing has the `prevalence`."""
    scene = _square("recall", "precision", title, aspect=1)
    _guessing(scene, [(0, prevalence), (1, prevalence)])
    for index, (recall, precision) in enumerate(curves):
        # In steps: no threshold gives the points of a straight line between two of them.
        _curve(scene, np.column_stack([recall.repeat(2)[1:], precision.repeat(2)[:-1]]), index)
    return scene


def curve_key(name: str, index: int = 0) -> Key:
    """The legend's entry for a curve of `roc` or `precision_recall`."""
    color, dash = _style(index)
    return Key(name, "line", color, dash=dash)


def _shares(scores: Floats, span: tuple[float, float]) -> Floats:
    low, high = span
    bins = ((scores - low) / (high - low) * BINS).clip(0, BINS - 1).astype(np.intp)
    return np.bincount(bins, minlength=BINS) / max(1, len(scores))


def _square(across: str, up: str, title: str, aspect: float) -> Scene:
    box = Box(-0.04, 1.04, -0.04, 1.04, aspect)
    return Scene(box, Axis(across, _RATE), Axis(up, _RATE), title)


def _guessing(scene: Scene, ends: ArrayLike) -> None:
    scene.line(ends, CHANCE.color, width=1.2, dash=CHANCE.dash)


def _style(index: int) -> tuple[int, tuple[int, ...]]:
    return CURVE_COLORS[index % len(CURVE_COLORS)], look.DASHES[index % len(look.DASHES)]


def _curve(scene: Scene, path: Floats, index: int) -> None:
    crosses = np.diff(np.floor(path * _CELLS_ALONG_A_SIDE), axis=0).any(axis=1)
    kept = np.append(True, crosses) | np.append(crosses, True)
    color, dash = _style(index)
    scene.line(path[kept[: len(path)]], color, dash=dash)
