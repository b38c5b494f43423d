"""Kernels: a straight band among features that are never written out is a curved one here."""

import math
from typing import Any

import numpy as np
import param

from boundarylab.core.arrays import Floats
from boundarylab.core.models.svm.binary import BinarySVM
from boundarylab.core.models.svm.svc import SVC
from boundarylab.core.numerics.kernels import Polynomial
from boundarylab.core.steps import Steps, as_part
from boundarylab.drawing import margins, regions
from boundarylab.figure.controls import Control, Segments, Slider, Toggle
from boundarylab.figure.memo import Memo
from boundarylab.figure.new_point import NEW_KEY, NewPoint, new_point_settings
from boundarylab.figure.points import EditablePoints, dataset_choice
from boundarylab.figure.sample import Sample, cached_dataset
from boundarylab.figure.settings import cost_setting
from boundarylab.figure.text import count, linear, maths, number, percent, short
from boundarylab.figure.view import Drawing, Readout, View, in_words
from boundarylab.plots import legend
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene
from boundarylab.widgets import warm

TEST_POINTS, MOST_VOTES = 500, 40
VOTES = Key("a vote, α × K: thicker is larger", "line", 0)
SCORE = "*f*(*x*) = Σ *α*_[*i*] *y*_[*i*] *K*(*x*, *x*_[*i*]) + *b* = {} = {}: {}"
EDITED = (
    "Edited points have no source to draw test points from, so there is no test error. "
    "Undo or Reset brings it back."
)
OVERFLOW = "These numbers are too large to work with. Lower γ, the degree or C."
RBF_VALUE = "*K*(*x*, *x*′) = exp(−*γ*‖*x* − *x*′‖²) = exp(−{} × {}) = {}"
STORIES = {
    "linear": "The linear kernel makes no new features, so the band stays straight.",
    "poly": "The features are the products of x₁ and x₂ up to this degree. The kernel gives "
    "their dot product without them.",
    "rbf": "Each support vector's vote fades with distance, and a larger γ makes it fade sooner.",
}


class Kernel(EditablePoints):
    title = "Kernels"
    summary = "Change the kernel, γ and the degree, and watch the margin curve."
    max_points = 600

    dataset = dataset_choice("moons", "ring", "xor", "spirals", "overlap")
    n = param.Integer(80, bounds=(12, max_points), label="Points", doc="How many points to make.")
    kernel: Any = param.Selector(
        default="rbf",
        objects={"Linear": "linear", "Polynomial": "poly", "RBF": "rbf"},
        label="Kernel",
        doc="How two points are compared.",
    )
    gamma = param.Number(
        0.5, bounds=(1e-6, 1e6), softbounds=(0.01, 100), label="γ",
        doc="The scale of the polynomial and RBF kernels.",
    )  # fmt: skip
    degree = param.Integer(
        3, bounds=(1, 10), softbounds=(1, 6), label="Degree", doc="The polynomial kernel's power."
    )
    C = cost_setting(10.0)
    classify = param.Boolean(
        True, label="Classify a new point", doc="Show the new point and the votes on it."
    )
    new_x, new_y = new_point_settings()

    def prepare(self) -> None:
        super().prepare()
        self.new_point = NewPoint(self)
        self._model = SVC(coef0=1.0)
        self._fitted: Memo[SVC] = Memo()
        self._scores: Memo[Floats] = Memo()

    def controls(self) -> list[Control]:
        return [
            Segments("kernel"),
            *[Slider("gamma", log=True)] * (self.kernel != "linear"),
            *[Slider("degree")] * (self.kernel == "poly"),
            Slider("C", log=True),
            Toggle("classify"),
            *[self.new_point.boxes()] * self.classify,
            *self.data_controls(),
        ]

    def draw(self) -> Drawing:
        sample = self.sample()
        if problem := sample.advice():
            return self._without_fit(sample, problem)
        try:
            return (yield from self._with_fit(sample))
        except ValueError:
            return self._without_fit(sample, OVERFLOW)

    def _without_fit(self, sample: Sample, problem: str) -> View:
        scene = sample.scene(self.box())
        self.draw_points(scene)
        if self.classify:
            self.new_point.draw(scene, None)
        return View([scene], problem, {"n": len(sample.y)}, sample.keys(), message=problem)

    def _with_fit(self, sample: Sample) -> Steps[View]:
        scene = sample.scene(self.box())
        settings = {name: getattr(self, name) for name in ("kernel", "gamma", "degree", "C")}
        X, y = sample.X, sample.y
        key, model = (X, y, *settings.values(), self.draft), self._model.set_params(**settings)
        yield from self._fitted.steps(
            key, lambda: as_part(warm.refit(model, X, y, draft=self.draft), 0, 2)
        )
        grid = scene.box.grid(regions.columns(self.draft))
        scores = yield from self._scores.steps(
            (*key, *grid), lambda: as_part(regions.pair_scores(model, *grid), 1, 2)
        )
        yield from regions.shade_votes(scene, model, scores, np.arange(2), draft=self.draft)
        margins.curved_margins(scene, scores[..., 0])

        machine, point = model.machines_[0, 1], self.new_point.place
        votes = machine.coefficients * machine.kernel(point[None], machine.support_vectors)[0]
        score = float(machine.scores(point[None])[0])
        self.draw_points(scene)
        margins.support_rings(scene, machine.support_vectors, len(sample.y))
        loudest = machine.support_vectors[abs(votes).argmax()]
        if self.classify:
            self._draw_votes(scene, machine, votes)
            self.new_point.draw(scene, int(score > 0))
            for name, place in (("x", point), ("x′", loudest)):
                scene.text(place, name, offset=(15, 13))

        training, tested = float(np.mean(machine.cases == "misclassified")), self._test_error(model)
        features = {"linear": 2, "poly": math.comb(self.degree + 2, 2)}.get(self.kernel)
        readouts = [
            Readout("Features in φ", str(features or "infinite")),
            Readout("Support vectors", str(len(votes))),
            Readout("Training error", percent(training), "train_error"),
            Readout("Test error", "–" if tested is None else percent(tested), "test_error"),
        ]
        message = margins.NO_BOUNDARY if machine.flat else STORIES[self.kernel]
        if tested is None and not machine.flat:
            message = EDITED if self.feature_names is None else "These points have no test set."
        sides = votes[machine.coefficients > 0].sum(), votes[machine.coefficients < 0].sum()
        verdict = sample.class_names[score > 0]
        return View(
            [scene],
            f"{count(len(sample.y), 'point')}. {message} "
            + in_words(readouts)
            + f"The new point is classed as {verdict}." * self.classify,
            results={
                "n": len(sample.y),
                "n_features": features,
                "n_support": len(votes),
                "train_error": training,
                "test_error": tested,
                "new_score": score,
                "new_class": verdict,
                "converged": model.converged_,
            },
            legend=[
                *self.class_keys(), legend.BOUNDARY, legend.MARGIN, legend.SUPPORT_VECTOR,
                *[NEW_KEY, VOTES] * self.classify, legend.SCORE,
            ],
            readouts=readouts,
            formulas=[
                *self._kernel_formulas(machine, point, loudest, features),
                maths(SCORE, linear(sides, ("", ""), machine.b), number(score), verdict),
            ] * self.classify,
            message=message,
        )  # fmt: skip

    def _draw_votes(self, scene: Scene, machine: BinarySVM, votes: Floats) -> None:
        strength, place = abs(votes) / (abs(votes).max() or 1), self.new_point.place
        for index in strength.argsort()[-MOST_VOTES:]:
            ends = [place, machine.support_vectors[index]]
            share = float(strength[index])
            side = int(votes[index] > 0)
            scene.line(ends, side, width=0.6 + 3.4 * share, alpha=share**0.4)

    def _test_error(self, model: SVC) -> float | None:
        """On fresh points from the data set's source, which edited points no longer have."""
        if self.points is not None:
            return None
        fresh = cached_dataset(self.dataset, TEST_POINTS, seed=self.seed + 1)
        return 1 - model.score(fresh.X, fresh.y)

    def _kernel_formulas(
        self, machine: BinarySVM, x: Floats, other: Floats, features: int | None
    ) -> list[str]:
        """K for the new point and the support vector with the largest vote, in two ways."""
        squared, kernel = float(np.square(x - other).sum()), machine.kernel
        value, gamma = number(kernel(x[None], other[None])[0, 0]), short(self.gamma)
        if not isinstance(kernel, Polynomial):
            return [
                maths(RBF_VALUE, gamma, number(squared), value),
                maths("*φ*(*x*)ᵀ*φ*(*x*′) is the same, but an endless sum"),
            ]
        short_way = maths("*x*ᵀ*x*′")
        if self.kernel == "poly":
            terms = gamma, number(float(x @ other)), str(self.degree)
            short_way = maths("(*γ* *x*ᵀ*x*′ + 1)^[*d*] = ({} × {} + 1)^[{}]", *terms)
        products = kernel.features(np.array([x, other])).prod(axis=0)
        long_way = number(float(products.sum()) + kernel.coef0)  # and the constant feature
        return [
            maths("*K*(*x*, *x*′) = {} = {}", short_way, value),
            maths("*φ*(*x*)ᵀ*φ*(*x*′) = {} products added = {}", str(features), long_way),
        ]
