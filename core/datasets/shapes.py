"""Where each made-up data set puts its classes, at a noise of 1."""

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets.clouds import GOLDEN_RATIO, Clouds, on_circle

ALONG_CURVE = (np.arange(96) + 0.5) / 96
BLOB_CENTRE = np.array([1.25, 0.9])
OUTLIER_GAP = 0.25


def blobs() -> Clouds:
    """The centres are 3.08 apart and each cloud reaches 1.2, so a line always parts them."""
    return Clouds(np.array([[-BLOB_CENTRE], [BLOB_CENTRE]]), spread=0.55, reach=1.2 / 0.55)


def plant_outlier(X: Floats, y: Indices) -> None:
    """Move the first point, of class 0, to just outside class 1, and well away from its own.

    A line tilted by 0.6 radians either way still parts the blobs, so one such line also passes
    between the outlier and class 1.
    """
    directions = on_circle(np.arctan2(BLOB_CENTRE[1], BLOB_CENTRE[0]) + np.array([-0.6, 0.6]))
    others = X[y == 1]
    places = others[(others @ directions.T).argmin(axis=0)] - OUTLIER_GAP * directions
    X[0] = places[(places @ BLOB_CENTRE).argmax()]


def overlap() -> Clouds:
    """Two Gaussian clouds. The best border is a line, and it gets one point in eight wrong."""
    return Clouds(np.array([[[-0.75, -0.55]], [[0.75, 0.55]]]), spread=0.8)


def ring() -> Clouds:
    """A disc, filled evenly as a sunflower is, inside a circle."""
    turns = np.arange(len(ALONG_CURVE)) * GOLDEN_RATIO**0.5
    disc = 0.95 * np.sqrt(ALONG_CURVE)[:, None] * on_circle(2 * np.pi * turns)
    return Clouds(np.array([disc, 2.25 * on_circle(2 * np.pi * ALONG_CURVE)]), spread=0.2)


def moons() -> Clouds:
    """Two half circles, each with a tip inside the other."""
    upper = on_circle(np.pi * ALONG_CURVE) * (1.6, 2.0) - (0.8, 0.5)
    return Clouds(np.array([upper, -upper]), spread=0.24)


def xor() -> Clouds:
    """Four clouds. The class is whether the two features' signs differ."""
    return Clouds(1.35 * np.array([[[1, 1], [-1, -1]], [[1, -1], [-1, 1]]]), spread=0.52)


def spirals() -> Clouds:
    """Two arms of a turn and a quarter each."""
    outward = ALONG_CURVE**0.6  # outer turns are longer, so they get more centres
    arm = (0.25 + 2.45 * outward)[:, None] * on_circle(2.5 * np.pi * outward)
    return Clouds(np.array([arm, -arm]), spread=0.12)


def clusters(classes: int) -> Clouds:
    """One cloud a class: on a circle and, past six, inside it too."""
    inner = 0 if classes <= 6 else 1 if classes <= 9 else 3
    outer = classes - inner
    first_angle = np.pi / 2 + np.pi / outer * (outer % 2 == 0)
    radius = min(1.25 + 0.11 * classes, 2.3)
    centres = radius * on_circle(first_angle + 2 * np.pi * np.arange(outer) / outer)
    core = 0.85 * (inner > 1) * on_circle(2 * np.pi * (np.arange(inner) - 0.25) / 3)
    spread = min(0.55, 0.95 / classes**0.5)
    return Clouds(np.concatenate((centres, core))[:, None], spread=spread)


def body() -> Clouds:
    """Weight and height. The centres are 5.2 deviations apart and each cloud reaches 2.2."""
    centres = np.array([[[59.0, 167.0]], [[82.0, 183.0]]])
    return Clouds(centres, spread=4.5, reach=2.2, correlation=0.5)
