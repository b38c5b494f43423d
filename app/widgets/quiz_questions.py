"""The quiz's questions: a sample, three fits, and the verdict that their errors give."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import make_dataset
from boundarylab.core.datasets.clouds import on_circle
from boundarylab.core.models.svm.svc import SVC, NotSeparableError
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import Steps, as_part, between

TRAINING_POINTS, HELD_OUT_POINTS = 60, 1000
TOLERANCE = 0.02
COST, GAMMA = 1.0, 0.5
METHODS = ("maximal", "soft", "kernel")  # simplest first


class Kind(NamedTuple):
    dataset: str
    noise: float
    meant_for: str
    looks: str


KINDS = (
    *[Kind("blobs", 1.0, "maximal", "two clouds with a clear gap between them")] * 2,
    Kind("outlier", 1.0, "soft", "two clouds, with one point far from its own and near the other"),
    Kind("overlap", 0.85, "soft", "two round clouds that run into each other"),
    Kind("ring", 1.3, "kernel", "one class in a ring around the other"),
    Kind("moons", 1.0, "kernel", "two crescents, each hooked into the other"),
)


@dataclass(frozen=True, eq=False)
class Question:
    kind: Kind
    turn: Floats  # the rotation that makes a familiar shape look new
    X: Floats
    y: Indices
    held_out: tuple[Floats, Indices]
    models: dict[str, SVC]  # without a hard margin that does not exist
    errors: dict[str, float]

    @property
    def lowest(self) -> float:
        return min(self.errors.values())

    def simplest_within(self, tolerance: float) -> str:
        return next(name for name, error in self.errors.items() if error <= self.lowest + tolerance)

    @property
    def verdict(self) -> str:
        return self.simplest_within(TOLERANCE)

    @property
    def is_clear(self) -> bool:
        """Whether the fits bear out how the sample looks, even if the tolerance changes."""
        verdicts = {self.simplest_within(TOLERANCE * factor) for factor in (0.5, 1.75)}
        return verdicts == {self.kind.meant_for}


def pose(seed: int, dataset: str | None = None) -> Steps[Question]:
    """Draw samples of one kind until one is clear. The seed picks the kind, if none is named."""
    stream = RandomStream(seed)
    by_lot = KINDS[int(stream.uniform(1)[0] * len(KINDS))]
    kind = next((kind for kind in KINDS if kind.dataset == dataset), by_lot)
    done = 0.0
    while True:
        question = yield from between(_fit_sample(kind, stream), done, (done + 1) / 2)
        if question.is_clear:
            return question
        done = (done + 1) / 2


def _fit_sample(kind: Kind, stream: RandomStream) -> Steps[Question]:
    first, second, third = stream.uniform(3).tolist()
    turn = on_circle(2 * np.pi * (third + np.array([0, 0.25])))

    def draw(dataset: str, n: int, chance: float) -> tuple[Floats, Indices]:
        data = make_dataset(dataset, n, noise=kind.noise, seed=int(chance * 1e9))
        return data.X @ turn, data.y

    X, y = draw(kind.dataset, TRAINING_POINTS, first)
    # An outlier is a fluke of the one sample, so none is planted among the held-out points.
    held_out = draw(kind.dataset.replace("outlier", "blobs"), HELD_OUT_POINTS, second)
    candidates = SVC(math.inf, kernel="linear"), SVC(COST, kernel="linear"), SVC(COST, gamma=GAMMA)
    models = {}
    for index, (name, model) in enumerate(zip(METHODS, candidates, strict=True)):
        try:
            models[name] = yield from as_part(model.fit_steps(X, y), index, len(METHODS))
        except NotSeparableError:
            continue
    errors = {name: 1 - model.score(*held_out) for name, model in models.items()}
    return Question(kind, turn, X, y, held_out, models, errors)
