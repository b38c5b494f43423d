"""Four kinds of model on the same points: the shapes they draw, and how they do on new points."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import param

from boundarylab.core.convergence import collect_failures
from boundarylab.core.datasets import RECIPES, Dataset
from boundarylab.core.estimator import Classifier
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.models.neighbors import KNeighborsClassifier
from boundarylab.core.models.network.classifier import MLPClassifier
from boundarylab.core.models.tree import DecisionTreeClassifier
from boundarylab.core.steps import Steps, as_part
from boundarylab.drawing import regions
from boundarylab.figure.base import derived
from boundarylab.figure.controls import Button, Control, Select, Slider, Toggle
from boundarylab.figure.editor import POINT
from boundarylab.figure.events import Pointer
from boundarylab.figure.points import EditablePoints, dataset_choice, to_scale
from boundarylab.figure.sample import OwnTable, Sample, cached_dataset, checked_points
from boundarylab.figure.settings import omissions
from boundarylab.figure.text import maths, percent
from boundarylab.figure.view import Drawing, Readout, View
from boundarylab.plots import legend, look
from boundarylab.plots.scene import Scene, point_size

TEST_POINTS = 500
TITLES = {"logistic": "Logistic regression", "knn": "Neighbours", "tree": "Tree", "mlp": "Network"}
TEST_POINT = legend.Key("test point", "hollow", look.MUTED)
OF_A_MODEL = (legend.BOUNDARY, legend.PROBABILITY)
LOWEST = "lowest test error = {} wrong ÷ {} = {}"


@dataclass(frozen=True)
class ComparedModel:
    """One model's shaded regions and errors. An error of None is not measured yet."""

    inputs: tuple[object, ...]
    backdrop: Scene
    train_error: float | None = None
    test_error: float | None = None


class Compare(EditablePoints):
    title = "Four models, one data set"
    summary = "Edit one data set under logistic regression, neighbours, a tree and a network."
    plot_count = len(TITLES)
    aspect = 1.6
    data_settings = EditablePoints.data_settings | {"noise"}
    reset_by = (("test_points", *data_settings),)
    max_points = 500

    dataset = dataset_choice("moons", "overlap", "ring", "xor", "spirals")
    n = param.Integer(80, bounds=(12, max_points), label="Points", doc="How many points to make.")
    noise = param.Number(
        1.8, bounds=(0, 10), softbounds=(0, 3), step=0.1, label="Noise",
        doc="The scatter of the points, as a multiple of the data set's usual scatter.",
    )  # fmt: skip
    k = param.Integer(
        5, bounds=(1, max_points), softbounds=(1, 40), label="Neighbours k",
        doc="How many neighbours vote. If there are fewer points, all do.",
    )  # fmt: skip
    max_depth = param.Integer(
        4, bounds=(1, 50), softbounds=(1, 12), label="Tree depth",
        doc="The most questions that the tree asks of a point.",
    )  # fmt: skip
    units = param.Integer(
        12, bounds=(1, 64), softbounds=(1, 32), label="Network units",
        doc="The size of the network's one hidden layer.",
    )  # fmt: skip
    show_test = param.Boolean(
        False,
        label="Show the test points",
        doc="Draw the test points instead of the training ones.",
    )
    test_points = param.List(None, doc="Your own test points, written as points is.")
    omit = omissions("errors")

    @classmethod
    def settings_for(cls, table: OwnTable) -> dict[str, Any]:
        """Every fourth row, class by class, is held out."""
        settings = to_scale(table.sample(2, cls.max_points)).as_settings()
        points = sorted(settings["points"], key=lambda point: point[2])
        kept = [point for row, point in enumerate(points) if row % 4 != 1]
        return settings | {"points": kept, "test_points": points[1::4]}

    def prepare(self) -> None:
        super().prepare()
        self._fits: dict[str, ComparedModel] = {}

    @derived
    def source(self) -> Dataset:
        return cached_dataset(self.dataset, self.n, noise=self.noise, seed=self.seed)

    def controls(self) -> list[Control]:
        return [
            *(Slider(name) for name in ("k", "max_depth", "units")),
            Toggle("show_test"),
            Select("dataset"),
            Slider("noise"),
            *self.point_controls(),
            Button(self.resample, "New sample"),
        ]

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        super().changed(names, given)
        self._test_set()  # which checks the points

    def pointer(self, event: Pointer) -> None:
        if not self.show_test:  # or it would edit points that are out of sight
            super().pointer(event)

    def draw(self) -> Drawing:
        sample = self.sample()
        if advice := sample.advice():
            scenes = [self._with_points(self._blank(name)) for name in TITLES]
            return View(scenes, advice, {"n": len(sample.y)}, sample.keys(), message=advice)
        data = sample.X.tobytes(), sample.y.tobytes(), self.box(), self.source(), self.test_points
        for index, (name, model) in enumerate(self._models().items()):
            inputs, last = (*data, repr(model)), self._fits.get(name)
            if last and last.inputs == inputs and (self.draft or last.test_error is not None):
                continue
            if name == "mlp":
                # Training is too slow for a drag, so the other three are shown first.
                same_box = last and last.backdrop.box == self.box()
                self._fits[name] = ComparedModel(
                    (), last.backdrop if last and same_box else self._blank(name)
                )
                if self.draft:
                    break
                yield self._view()
            self._fits[name] = yield from as_part(
                self._fit(name, model, inputs), index, len(TITLES)
            )
        return self._view()

    def _models(self) -> dict[str, Classifier]:
        return {
            "logistic": LogisticRegression(),
            "knn": KNeighborsClassifier(min(self.k, len(self.sample().y))),
            "tree": DecisionTreeClassifier(self.max_depth),
            "mlp": MLPClassifier(
                self.units, "tanh", alpha=0.01, learning_rate_init=0.1, max_iter=150, random_state=0
            ),
        }

    @derived
    def _test_set(self) -> Dataset | Sample:
        if self.test_points:
            rows = checked_points(self.test_points, 2, 2000)
            return replace(self.sample(), X=rows[:, :2], y=rows[:, 2].astype(np.intp))
        seed = self.seed + 10**9 + 1  # one that no training sample has
        return cached_dataset(self.dataset, TEST_POINTS, noise=self.noise, seed=seed)

    def _blank(self, name: str) -> Scene:
        return Scene(self.box(), None, None, TITLES[name])

    def _fit(
        self, name: str, model: Classifier, inputs: tuple[object, ...]
    ) -> Steps[ComparedModel]:
        def error(points: Dataset | Sample) -> float:
            return float(np.mean(model.predict(points.X) != points.y))

        sample, scene, test = self.sample(), self._blank(name), self._test_set()
        yield from collect_failures(as_part(model.fit_steps(sample.X, sample.y), 0, 2))
        if model.diverged_:
            scene.title += ", diverged"
        elif not model.converged_:  # The network has few epochs, so that it keeps up with edits.
            scene.title += ", stopped early"
        yield from as_part(regions.shade(scene, model, draft=self.draft, small=True), 1, 2)
        return ComparedModel(inputs, scene, error(sample), None if self.draft else error(test))

    def _with_points(self, backdrop: Scene) -> Scene:
        scene, sample = backdrop.copy(), self.sample()
        if self.show_test:
            scene.points(self._test_set().X, self._test_set().y, size=4, hollow=True, alpha=0.7)
        else:
            scene.points(sample.X, sample.y, size=0.7 * point_size(len(sample.y)))
            scene.handle(POINT, sample.X, "Point")
        return scene

    def _view(self) -> View:
        fits, scenes, sentences = self._fits, [], []
        for fit in fits.values():
            train, test = _shown(fit.train_error), _shown(fit.test_error)
            scenes.append(self._with_points(fit.backdrop))
            scenes[-1].title += f"\ntrain {train} · test {test}" * self.draws("errors")
            sentences.append(f"{fit.backdrop.title}: training error {train}, test error {test}.")
        train_errors = {name: fit.train_error for name, fit in fits.items()}
        test_errors = {name: fit.test_error for name, fit in fits.items()}
        lowest, size = _lowest(test_errors), len(self._test_set().y)
        wrong = "…" if lowest is None else str(round(lowest * size))
        readouts = [
            Readout("Lowest training error", _winner(train_errors)),
            Readout("Lowest test error", _winner(test_errors)),
        ]
        return View(
            scenes,
            " ".join(sentences),
            {"n": len(self.sample().y), "train_errors": train_errors, "test_errors": test_errors},
            legend=[*self.sample().keys(), *self.drawn(errors=[TEST_POINT]), *OF_A_MODEL],
            readouts=self.drawn(errors=readouts),
            formulas=[maths(LOWEST, wrong, str(size), _shown(lowest))],
            message=self._message(),
        )

    def _message(self) -> str:
        if self._fits["mlp"].train_error is None:
            return "The network is catching up: it has to train again from the start."
        if self.test_points:
            return f"The test errors are on {len(self.test_points):,} points that no model saw."
        if self.points is not None:
            return (
                f"Edits change the training points only. The test points still come from "
                f"“{RECIPES[self.dataset].title}”."
            )
        if self.show_test:
            return f"These {TEST_POINTS} points come from the same source, but no model saw them."
        return "Drag a point in any panel, and all four models learn again."


def _shown(error: float | None) -> str:
    return "…" if error is None else percent(error)


def _lowest(errors: dict[str, float | None]) -> float | None:
    known = [error for error in errors.values() if error is not None]
    return min(known) if len(known) == len(errors) else None


def _winner(errors: dict[str, float | None]) -> str:
    if (lowest := _lowest(errors)) is None:
        return "…"
    winners = [TITLES[name].split()[0] for name in errors if errors[name] == lowest]
    return winners[0] if len(winners) == 1 else f"{len(winners)} models tie"
