"""Made-up data sets in two features, by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase

from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import shapes
from boundarylab.core.datasets.clouds import Clouds
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.validation import check_choice, check_integer, check_number

MAX_POINTS = 100_000
MAX_CLUSTERS = 12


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
    "blobs": Recipe("Separate blobs", lambda _: shapes.blobs()),
    "overlap": Recipe("Overlapping blobs", lambda _: shapes.overlap()),
    "outlier": Recipe("An outlier", lambda _: shapes.blobs(), alter=shapes.plant_outlier),
    "ring": Recipe("Ring", lambda _: shapes.ring()),
    "moons": Recipe("Moons", lambda _: shapes.moons()),
    "xor": Recipe("XOR", lambda _: shapes.xor()),
    "spirals": Recipe("Spirals", lambda _: shapes.spirals()),
    "clusters": Recipe("Clusters", shapes.clusters),
    "body": Recipe(
        "Weight and height",
        lambda _: shapes.body(),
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
