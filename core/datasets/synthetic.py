"""Made-up data sets in two features, by name. Each shape is given at a noise of 1.

Classes are clouds of points: a known process, so that the true probabilities are known too.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.activations import softmax
from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.batches import in_chunks
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import finish
from boundarylab.core.validation import check_choice, check_features, check_integer, check_number

GOLDEN_RATIO = (1 + 5**0.5) / 2
SMALLEST_SPREAD = 1e-9  # with no noise at all, the nearest centre takes all the probability
ALONG_CURVE = (np.arange(96) + 0.5) / 96
BLOB_CENTRE = np.array([1.25, 0.9])
OUTLIER_GAP = 0.25
MAX_POINTS = 100_000
MAX_CLUSTERS = 12


@dataclass(frozen=True, eq=False)
class Clouds:
    """Equally likely classes. A point is one of its class's centres plus Gaussian noise."""

    centres: Floats  # (classes, centres a class, 2); many in a row make a curve
    spread: float  # the noise's standard deviation
    reach: float = np.inf  # the noise is cut off at this many standard deviations
    correlation: float = 0.0

    def sample(self, n: int, stream: RandomStream) -> tuple[Floats, Indices]:
        """Draw n points, the classes in turn. A larger n adds points and moves none."""
        classes, centres, _ = self.centres.shape
        turn, y = np.divmod(np.arange(n), classes)
        # Golden-ratio strides from a random start visit the centres evenly, leaving no gaps.
        along = (stream.uniform(classes)[y] + turn * GOLDEN_RATIO) % 1
        # Box and Muller's method, with the radius drawn from within the reach.
        u, v = stream.uniform(n, 2).T
        radius = np.sqrt(-2 * np.log1p(u * np.expm1(-(self.reach**2) / 2)))
        noise = (radius[:, None] * on_circle(2 * np.pi * v)) @ self._shear()
        return self.centres[y, (along * centres).astype(np.intp)] + self.spread * noise, y

    def probabilities(self, X: ArrayLike) -> Floats:
        """P(class | x) by Bayes' rule: (rows, classes)."""
        points = check_features(X)
        if points.shape[1] != 2:
            raise ValueError(f"X has {points.shape[1]} features, but this data set has 2.")
        return finish(in_chunks(self._posterior, points))

    def _posterior(self, points: Floats) -> Floats:
        whiten = np.linalg.inv(self._shear()) / max(self.spread, SMALLEST_SPREAD)
        here, centres = points @ whiten, self.centres.reshape(-1, 2) @ whiten
        squared = (here[:, :1] - centres[:, 0]) ** 2 + (here[:, 1:] - centres[:, 1]) ** 2
        # Where no cloud reaches, no point can fall; the uncut clouds decide there.
        beyond = squared > self.reach**2
        squared[beyond & ~beyond.all(axis=1, keepdims=True)] = np.inf
        by_centre = softmax(-squared / 2).reshape(len(points), len(self.centres), -1)
        by_class: Floats = by_centre.sum(axis=2)
        return by_class

    def _shear(self) -> Floats:
        """The matrix that turns independent noise into correlated noise."""
        return np.array([[1, self.correlation], [0, (1 - self.correlation**2) ** 0.5]])


def on_circle(angles: Floats) -> Floats:
    """The points of the unit circle at these angles: (angles, 2)."""
    return np.column_stack((np.cos(angles), np.sin(angles)))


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


@dataclass(frozen=True, eq=False)
class Dataset:
    """Points and their classes. The arrays are read-only: copy one to edit it."""

    name: str
    X: Floats  # (n, 2)
    y: Indices  # positions in `class_names`
    class_names: tuple[str, ...]
    feature_names: tuple[str, str]
    clouds: Clouds

    def true_probabilities(self, X: ArrayLike) -> Floats:
        """P(class | x) under the process that drew the points, a planted outlier aside."""
        return self.clouds.probabilities(X)


@dataclass(frozen=True)
class Recipe:
    """How to make one data set."""

    title: str
    clouds: Callable[[int], Clouds]  # given the number of classes asked for
    class_names: tuple[str, ...] = tuple(ascii_uppercase)
    feature_names: tuple[str, str] = ("x₁", "x₂")
    alter: Callable[[Floats, Indices], None] | None = None


RECIPES = {
    "blobs": Recipe("Separate blobs", lambda _: blobs()),
    "overlap": Recipe("Overlapping blobs", lambda _: overlap()),
    "outlier": Recipe("An outlier", lambda _: blobs(), alter=plant_outlier),
    "ring": Recipe("Ring", lambda _: ring()),
    "moons": Recipe("Moons", lambda _: moons()),
    "xor": Recipe("XOR", lambda _: xor()),
    "spirals": Recipe("Spirals", lambda _: spirals()),
    "clusters": Recipe("Clusters", clusters),
    "body": Recipe(
        "Weight and height",
        lambda _: body(),
        class_names=("runner", "rower"),
        feature_names=("weight (kg)", "height (cm)"),
    ),
}


def make_dataset(
    name: str, n: int = 200, *, noise: float = 1.0, seed: int = 0, classes: int = 3
) -> Dataset:
    """Draw n points. `noise` multiplies the usual scatter; only "clusters" uses `classes`."""
    recipe = RECIPES[check_choice("The data set", name, RECIPES)]
    clouds = recipe.clouds(check_integer("classes", classes, at_least=2, at_most=MAX_CLUSTERS))
    clouds = replace(clouds, spread=clouds.spread * check_number("noise", noise, at_least=0))
    class_names = recipe.class_names[: len(clouds.centres)]
    n = check_integer("n", n, at_least=len(class_names), at_most=MAX_POINTS)
    X, y = clouds.sample(n, RandomStream(seed))
    if recipe.alter:
        recipe.alter(X, y)
    X.flags.writeable = y.flags.writeable = False
    return Dataset(name, X, y, class_names, recipe.feature_names, clouds)
