"""Choosing C by cross-validation, with a test set that stays sealed until the end."""

from functools import lru_cache
from typing import Any

import numpy as np
import param

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.convergence import collect_failures, report_failure
from boundarylab.core.datasets import make_dataset
from boundarylab.core.models.svm.svc import SVC
from boundarylab.core.selection.cross_validation import ValidationPath, validation_path_steps
from boundarylab.core.selection.splitters import Split, stratified_folds
from boundarylab.core.steps import Steps, as_part, between
from boundarylab.drawing import regions
from boundarylab.figure.controls import Button, Control, Segments, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import Memo
from boundarylab.figure.settings import cost_setting, omissions
from boundarylab.figure.text import fixed, maths, percent, short
from boundarylab.figure.view import Drawing, Pace, Readout, View, in_words
from boundarylab.figure.widget import SeededWidget, action
from boundarylab.plots import legend, look
from boundarylab.plots.box import Box
from boundarylab.plots.curves import Curve, chart
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene

FOLDS, TRAINING_POINTS, TEST_POINTS = 5, 80, 400
FOLD_SIZE = TRAINING_POINTS // FOLDS
DATASET, GAMMA = "moons", 0.3
COSTS = tuple(size * 10**power / 100 for power in range(8) for size in (1, 3))[:-1]
ASPECT = 1.0


class CrossValidation(SeededWidget):
    title = "Choosing C"
    summary = "Read cross-validation error against C, look at each fold, then open the test set."
    plot_count = 2
    reset_by = (("opened_at", "seed", "noise"),)
    undoable = ("C", "fold")  # a test set that was opened stays open

    C = cost_setting(10_000, slider=(COSTS[0], COSTS[-1]))
    fold: Any = param.Selector(
        objects={"None": 0} | {str(k): k for k in range(1, FOLDS + 1)},
        label="Fold held out",
        doc="The fold left out of the fit on show. With 0, it is fitted to every point.",
    )
    opened_at = param.Number(
        None, bounds=(1e-6, 1e9), doc="The C at which the test set was opened. Null while sealed."
    )
    noise = param.Number(2, bounds=(0.5, 3), doc="The points' scatter, as a multiple of the usual.")
    gamma = param.Number(GAMMA, bounds=(0.05, 2), doc="The scale of the RBF kernel.")
    mark_rule = param.Boolean(
        False, doc="Mark the smallest C within one standard error of the lowest error."
    )
    omit = omissions("curves", "folds", "spread", "test")

    def prepare(self) -> None:
        self._paths: Memo[list[ValidationPath]] = Memo()
        self._models = [SVC(warm_start=True) for _ in range(FOLDS + 1)]

    def controls(self) -> list[Control]:
        sealed = self.opened_at is None
        return [
            Slider("C", log=True, decades=0.5, digits=1),  # stops at the curve's own costs
            Segments("fold"),
            Button(self.open_test_set, "Open the test set", primary=sealed, enabled=sealed),
            Button(self.resample, "New sample"),
        ]

    @action
    def open_test_set(self) -> None:
        """Score the chosen C on points that played no part in choosing it."""
        if self.opened_at is None:
            self.set(opened_at=self.C, fold=0)

    @action
    def reset(self) -> None:
        """Go back to the first settings, but keep the sample: a seen test set stays open."""
        kept = {"seed": self.seed, "opened_at": self.opened_at}
        super().reset()
        self.set(**kept)

    def pointer(self, event: Pointer) -> None:
        if event.plot == 0 and self.draws("curves") and event.phase in ("tap", "drag", "drop"):
            self.set(C=COSTS[int(abs(np.log10(COSTS) - event.x).argmin())])

    def draw(self) -> Drawing:
        X, y, splits = points_and_folds(self.seed, self.noise)
        paths, pace = self._paths.get((self.seed, self.noise, self.gamma), list), Pace()
        while len(paths) < FOLDS:
            one_fold = [splits[len(paths)]]
            rows, model = slice(TRAINING_POINTS), SVC(gamma=self.gamma)
            steps = validation_path_steps(model, X[rows], y[rows], "C", COSTS, one_fold)
            path, _ = yield from collect_failures(as_part(steps, len(paths), FOLDS + 1))
            paths.append(path)
            if len(paths) < FOLDS and pace.due():
                done = len(paths) / (FOLDS + 1)
                yield (yield from between(self._view(paths), done, done))
        done = FOLDS / (FOLDS + 1)
        return (yield from between(self._view(paths), done, done))

    def _split(self, fold: int) -> list[tuple[Floats, Indices]]:
        """The points to fit and those to judge on, which for fold 0 are the test set."""
        X, y, splits = points_and_folds(self.seed, self.noise)
        sides = splits[fold - 1] if fold else np.s_[:TRAINING_POINTS, TRAINING_POINTS:]
        return [(X[rows], y[rows]) for rows in sides]

    def _fit(self, fold: int) -> Steps[SVC]:
        model = self._models[fold].set_params(C=self.C, gamma=self.gamma)
        return model.fit_steps(*self._split(fold)[0])

    def _errors(self, fold: int) -> Steps[list[float]]:
        """On each side of a fold's split."""
        model = yield from self._fit(fold)
        return [1 - model.score(X, y) for X, y in self._split(fold)]

    def _view(self, paths: list[ValidationPath]) -> Steps[View]:
        by_fold = ([*vars(one_fold).values()][1:] for one_fold in paths)
        path = ValidationPath(COSTS, *map(np.hstack, zip(*by_fold, strict=True)))
        if not path.converged.all():
            report_failure("Some of the curve's fits did not converge. Try another γ.")
        errors = np.empty((len(paths), 2))  # of each fold at this C: in training, and held out
        for fold in range(len(paths)):
            if self.C in COSTS:
                at = COSTS.index(self.C), fold
                errors[fold] = path.train_error[at], path.validation_error[at]
            else:
                errors[fold] = yield from self._errors(fold + 1)
        training, held_out = errors.mean(axis=0).tolist()
        tested = None if self.opened_at is None else (yield from self._errors(0))[1]
        curve, keys = self._curves(path, held_out, tested)
        fit, fit_keys = yield from self._fit_scene()
        readouts = self.drawn(
            curves=[Readout("Training error, mean of 5 fits", percent(training))],
            folds=[
                Readout("Cross-validation", percent(held_out)),
                Readout("Best C by folds", short(path.best_value)),
            ],
            test=[
                Readout("Test error", "sealed" if tested is None else percent(tested), "test_error")
            ],
        )
        mistakes = " + ".join(fixed(error * FOLD_SIZE, 0) for error in errors[:, 1])
        message = self._message(path, errors[:, 1])
        return View(
            [*self.drawn(curves=[curve]), fit],
            f"Error against C, beside the fit at C = {short(self.C)}. "
            + in_words(readouts)
            + message,
            results={
                "costs": COSTS,
                "train_curve": path.train_error.mean(axis=1),
                "cv_curve": path.mean_error,
                "standard_error": path.standard_error,
                "best_C": path.best_value,
                "rule_C": _simplest_near_the_best(path),
                "near_the_best": bool(held_out <= _bar(path)),
                "fold_errors": errors[:, 1],
                "train_error": training,
                "cv_error": held_out,
                "test_error": tested,
                "test_is_fair": self.opened_at == self.C,
            },
            legend=[*self.drawn(curves=keys), *fit_keys],
            readouts=readouts,
            formulas=[
                maths("CV error = held-out mistakes / points"),
                maths("= ({}) / {} = {}", mistakes, str(FOLD_SIZE * len(paths)), percent(held_out)),
            ],
            message=message,
        )

    def _curves(
        self, path: ValidationPath, held_out: float, tested: float | None
    ) -> tuple[Scene, list[Key]]:
        spread = 100 * path.standard_error if self.draws("spread") else None
        by_folds = 100 * path.mean_error if self.draws("folds") else np.full(len(COSTS), np.nan)
        training = 100 * path.train_error.mean(axis=1)
        curves = [
            Curve("cross-validation", by_folds, spread, "± 1 standard error"),
            Curve("training", training),
        ]
        drawn = chart(
            COSTS, curves, xlabel="cost C", ylabel="error (%)", log_x=True,
            y_range=(0, max(25, 100 * (tested or 0))), title="Error against C", aspect=ASPECT,
        )  # fmt: skip
        at = drawn.rule(self.C)
        height = 100 * held_out if self.draws("folds") else np.interp(at, drawn.places, training)
        drawn.scene.knobs("C", (at, height), "Cost C", look.ACCENT)
        if self.mark_rule:
            chosen = drawn.rule(_simplest_near_the_best(path), 2, look.DOTTED)
            drawn.scene.text((chosen, drawn.scene.box.top), "rule", 2, align="left", offset=(4, -9))
        if tested is not None:
            drawn.scene.markers((at, 100 * tested), look.INK, shape=look.PLUS, size=12)
            drawn.keys.append(Key("test", "marker", look.INK, look.PLUS))
        return drawn.scene, drawn.keys[0 if self.draws("folds") else 1 :]

    def _fit_scene(self) -> Steps[tuple[Scene, list[Key]]]:
        (everything, _), test = self._split(0)
        fitted, (X, y) = self._split(self.fold)
        title = f"Fitted without fold {self.fold}" if self.fold else "Fitted to all the points"
        scene = Scene(Box.around(everything, aspect=ASPECT), title=title)
        model = yield from self._fit(self.fold)
        keys = [*legend.class_keys("AB"), legend.BOUNDARY]
        keys.append((yield from regions.shade(scene, model, draft=self.draft, small=True)))
        if self.opened_at is not None and not self.fold:
            scene.points(*test, size=3.5, alpha=0.7)
            keys.append(Key("small: test points", "marker", look.MUTED))
        scene.points(*fitted, size=7.5, alpha=0.4 if self.fold else 1)
        if self.fold:
            scene.points(X, y, size=10)
            regions.mark_mistakes(scene, X, model.predict(X) != y)
            keys.append(regions.MISTAKE._replace(label="held out and wrong"))
        return scene, keys

    def _message(self, path: ValidationPath, errors: Floats) -> str:
        if len(errors) < FOLDS:
            return f"{len(errors)} of the {FOLDS} folds are done."
        if self.fold:
            return (
                f"This fit never saw the {FOLD_SIZE} bold points, and gets "
                f"{errors[self.fold - 1] * FOLD_SIZE:.0f} of them wrong."
            )
        if self.opened_at == self.C:
            return (
                f"The {TEST_POINTS} test points had no say in C, so their error is a fair estimate."
            )
        if self.opened_at is not None:
            return (
                f"You opened the test set at C = {short(self.opened_at)}. Choose C by it now, and "
                "its error is no longer a fair estimate. A new sample seals it again."
            )
        if errors.mean() <= _bar(path):
            return "This C is within one standard error of the lowest. Settled? Open the test set."
        fault = "chases noise" if path.best_value < self.C else "is too stiff"
        return f"At this C the border {fault}. Tap the curve, or drag its knob, to try another."


@lru_cache(maxsize=4)
def points_and_folds(seed: int, noise: float) -> tuple[Floats, Indices, list[Split]]:
    """The points and the folds. The test set follows the training points."""
    data = make_dataset(DATASET, TRAINING_POINTS + TEST_POINTS, noise=noise, seed=seed)
    return data.X, data.y, stratified_folds(data.y[:TRAINING_POINTS], FOLDS, seed=seed)


def _bar(path: ValidationPath) -> float:
    """One standard error above the lowest error."""
    return float((path.mean_error + path.standard_error)[path.best_index]) + 1e-9


def _simplest_near_the_best(path: ValidationPath) -> float:
    return float(COSTS[np.argmax(path.mean_error <= _bar(path))])
