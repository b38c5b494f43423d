"""Which classifier does this data call for? The fits decide."""

import math
import random
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import param

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.datasets import make_dataset
from boundarylab.core.datasets.synthetic import on_circle
from boundarylab.core.models.svm.svc import SVC, NotSeparableError
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.steps import Steps, as_part, between, finish
from boundarylab.drawing import margins, regions
from boundarylab.figure.controls import Button, Control, Note
from boundarylab.figure.events import Shared
from boundarylab.figure.memo import Memo
from boundarylab.figure.settings import Rejected
from boundarylab.figure.text import maths, percent, short
from boundarylab.figure.view import Drawing, Readout, View, in_words
from boundarylab.figure.widget import SEEDS, SeededWidget, action
from boundarylab.plots import legend
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Scene

TRAINING_POINTS, HELD_OUT_POINTS = 60, 1000
TOLERANCE = 0.02
STRICTER, LOOSER = 0.5 * TOLERANCE, 1.75 * TOLERANCE
COST, GAMMA = 1.0, 0.5
COLUMNS = 64  # of a grid, which is fine enough for such small plots of such smooth scores
METHODS = ("maximal", "soft", "kernel")  # simplest first
NAMES = {
    "maximal": "Maximal margin classifier",
    "soft": "Support vector classifier",
    "kernel": "Kernel SVM",
}
TITLES = {"maximal": "Maximal margin", "soft": "SV classifier", "kernel": "Kernel SVM"}
RULE = f"The simplest within {100 * TOLERANCE:g} percentage points of the lowest error wins."
ASK = "Which is the simplest classifier that will do well on new points from this source?"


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
ROUND = [kind.dataset for kind in KINDS]


@dataclass(frozen=True, eq=False)
class QuizQuestion:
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


def pose(seed: int, dataset: str | None = None) -> Steps[QuizQuestion]:
    """Draw samples of one kind until one is clear. The seed picks the kind, if none is named."""
    stream = RandomStream(seed)
    by_lot = KINDS[int(stream.uniform(1)[0] * len(KINDS))]
    kind = next((kind for kind in KINDS if kind.dataset == dataset), by_lot)
    done = 0.0
    while True:
        question = yield from between(_fit_sample(kind, stream), done, (done + 1) / 2)
        # The fits must bear out how the sample looks, even if the tolerance changes.
        if question and {*map(question.simplest_within, (STRICTER, LOOSER))} == {kind.meant_for}:
            return question
        done = (done + 1) / 2


def _fit_sample(kind: Kind, stream: RandomStream) -> Steps[QuizQuestion | None]:
    """None as soon as too simple a method is sure to win, as it is on most outliers."""
    first, second, third = stream.uniform(3).tolist()
    turn = on_circle(2 * np.pi * (third + np.array([0, 0.25])))

    def draw(dataset: str, n: int, chance: float) -> tuple[Floats, Indices]:
        data = make_dataset(dataset, n, noise=kind.noise, seed=int(chance * 1e9))
        return data.X @ turn, data.y

    X, y = draw(kind.dataset, TRAINING_POINTS, first)
    # An outlier is a fluke of the one sample, so none is planted among the held-out points.
    held_out = draw(kind.dataset.replace("outlier", "blobs"), HELD_OUT_POINTS, second)
    candidates = SVC(math.inf, kernel="linear"), SVC(COST, kernel="linear"), SVC(COST, gamma=GAMMA)
    models, errors = {}, {}
    for index, (name, model) in enumerate(zip(METHODS, candidates, strict=True)):
        with suppress(NotSeparableError):
            models[name] = yield from as_part(model.fit_steps(X, y), index, len(METHODS))
            errors[name] = 1 - model.score(*held_out)
            if index < METHODS.index(kind.meant_for) and errors[name] <= LOOSER:
                return None
    return QuizQuestion(kind, turn, X, y, held_out, models, errors)


class Quiz(SeededWidget):
    title = "Which classifier?"
    summary = "Choose a classifier for fresh data, then see all three fitted and judged."
    plot_count = 4
    reset_by = (("answer", "seed"),)
    undoable = ()  # an answer stands

    answer: Any = param.Selector(
        default=None, objects=list(METHODS), allow_None=True, doc="Your choice. Null until made."
    )
    right = param.Integer(0, bounds=(0, None), doc="Earlier questions answered rightly.")
    wrong = param.Integer(0, bounds=(0, None), doc="Earlier questions answered wrongly.")
    remaining = param.ListSelector(
        None, objects=sorted(set(ROUND)), allow_None=True,
        doc="For a round that ends: the kinds of data still to judge, the present one first. "
        "The others come in a random order. With null, the questions go on for ever.",
    )  # fmt: skip

    def prepare(self) -> None:
        self._question: Memo[QuizQuestion] = Memo()

    def shared(self) -> Shared:
        return Shared(self.settings() | {"right": 0, "wrong": 0})

    def controls(self) -> list[Control]:
        waiting = self.answer is None
        return [
            *(
                Button(self.choose, NAMES[name], name, enabled=waiting, primary=name == self.answer)
                for name in METHODS
            ),
            Button(
                self.next_question,
                "Another round" if self._is_last() and not waiting else "Next question",
                primary=not waiting,
                enabled=not (waiting and self.remaining),
            ),
            Note(
                f"Simplest first. Soft margins use C = {short(COST)}; the kernel is RBF, with "
                f"γ = {short(GAMMA)}. Errors are on {HELD_OUT_POINTS:,} held-out points. {RULE}"
            ),
        ]

    @action
    def choose(self, method: str = "") -> None:
        """Answer the question, once."""
        if method not in METHODS:
            raise Rejected(f"Choose one of {', '.join(METHODS)}.")
        self.set(answer=self.answer or method)

    @action
    def next_question(self) -> None:
        """Keep the score, and draw fresh data."""
        if self.remaining and self.answer is None:
            raise Rejected("Answer this question first.")
        if self._is_last():
            self.set(right=0, wrong=0)
        elif self.answer is not None:
            self.set(**self._score(finish(self.question())))
        if self.remaining:
            kinds = self.remaining[1:] or ROUND
            order, seed = random.sample(kinds, len(kinds)), random.randrange(SEEDS)
            self.set(remaining=order, seed=seed, answer=None)
        else:
            self.resample()

    def question(self) -> Steps[QuizQuestion]:
        kind = self.remaining[0] if self.remaining else None
        return self._question.steps((self.seed, kind), lambda: pose(self.seed, kind))

    def _is_last(self) -> bool:
        return len(self.remaining or ()) == 1

    def draw(self) -> Drawing:
        question = yield from self.question()
        box, score = Box.around(question.X, pad=0.1), self._score(question)
        tally = Readout("Your score", f"{score['right']} of {sum(score.values())}")
        if self.answer is None:
            title, done = "The training points", self.right + self.wrong
            if self.remaining:
                title = f"Question {done + 1} of {done + len(self.remaining)}"
            scene = Scene(box, None, None, title)
            scene.points(question.X, question.y)
            return View(
                [scene],
                f"The data is {question.kind.looks}. {ASK}",
                {"verdict": None, "correct": None, "errors": None, "score": score, "over": False},
                legend.class_keys("AB"),
                [*(Readout(f"{TITLES[name]} error", "?") for name in METHODS), tally],
                [maths("to win: error ≤ lowest + {}", percent(TOLERANCE, 0))],
                ASK,
            )

        scenes = [self._fit_scene(question, name, box) for name in METHODS]
        scenes.append(Scene(box, None, None, "Held-out points"))
        scenes[-1].points(*question.held_out, size=4, alpha=0.8)
        errors = {name: question.errors.get(name) for name in METHODS}
        readouts = [
            Readout(f"{TITLES[name]} error", "no such fit" if error is None else percent(error))
            for name, error in errors.items()
        ]
        correct = self.answer == question.verdict
        chosen = NAMES[self.answer]
        opening = "✓ Right." if correct else f"✗ Not the {chosen[0].lower()}{chosen[1:]}."
        message = f"{opening} {_reason(question)}"
        if self._is_last():
            message += f" That ends the round: you got {tally.value}."
        bar = map(percent, (question.lowest, TOLERANCE, question.lowest + TOLERANCE))
        return View(
            scenes,
            f"The data is {question.kind.looks}. On held-out points: {in_words(readouts)}{message}",
            {"verdict": question.verdict, "correct": correct, "errors": errors, "score": score}
            | {"over": self._is_last()},
            [*legend.class_keys("AB"), legend.BOUNDARY, legend.MARGIN, legend.SCORE],
            [*readouts, tally],
            [maths("to win: error ≤ {} + {} = {}", *bar)],
            message,
        )

    def _score(self, question: QuizQuestion) -> dict[str, int]:
        """With this question counted, if it has been answered."""
        hit = self.answer == question.verdict
        return {"right": self.right + hit, "wrong": self.wrong + (bool(self.answer) and not hit)}

    def _fit_scene(self, question: QuizQuestion, name: str, box: Box) -> Scene:
        scene = Scene(box, None, None, TITLES[name] + " ✓" * (name == question.verdict))
        if model := question.models.get(name):
            scores = model.decision_function_grid(*box.grid(COLUMNS))
            regions.shade_logits(scene, scores)
            margins.curved_margins(scene, scores)
        else:
            margins.overlapping_hulls(scene, question.X, question.y, (0, 1), None)
            scene.title = "No maximal margin"
        scene.points(question.X, question.y, size=6.5)
        return scene


def _reason(question: QuizQuestion) -> str:
    errors = {name: percent(error) for name, error in question.errors.items()}
    if question.verdict == "maximal":
        return (
            f"The classes are cleanly apart. The hard margin gets {errors['maximal']} wrong, "
            "and neither slack nor a curve buys much."
        )
    if question.verdict == "kernel":
        return (
            f"The border is curved. A straight one gets {errors['soft']} wrong, and the kernel SVM "
            f"{errors['kernel']}."
        )
    if "maximal" in errors:
        cause = (
            f"A stray point pulls the hard margin askew, so that it gets {errors['maximal']} wrong."
        )
    else:
        cause = "The classes overlap, so there is no hard margin."
    return f"{cause} The support vector classifier gets {errors['soft']}, and needs no curve."
