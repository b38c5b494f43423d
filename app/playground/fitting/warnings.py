"""Why there is no fit, or why one should not be taken at its word."""

import numpy as np

from boundarylab.core.models.gaussian import FlatClassError, GaussianNB, LinearDiscriminantAnalysis
from boundarylab.core.models.svm.svc import NotSeparableError
from boundarylab.figure import text
from boundarylab.playground.fitting.decisions import Tally
from boundarylab.playground.fitting.fit import Fit
from boundarylab.playground.models import is_balanced
from boundarylab.plots.names import clipped

UNEVEN_SCALES = 10
MOST_CLASSES_NAMED = 3
FEW_OF_THE_COLUMNS = 0.1
STILL_LEARNING = "The fit stopped before it had converged. Raise the epochs or the learning rate."
BALANCE = "Try balanced class weights, so that the rarer class counts for more."
ARITHMETIC_FAILED = (
    "The numbers grew too large or too small to compute with. "
    "Try standardising the features, or a simpler model."
)


def warning(fit: Fit) -> str:
    """Why there is no fit; or any trouble with it, and then any hint."""
    if fit.problem is not None:
        return _failure(fit)
    return " ".join(filter(None, (_trouble(fit), _flat_clouds(fit), _hint(fit))))


def _failure(fit: Fit) -> str:
    problem = fit.problem
    if isinstance(problem, FlatClassError):
        return (
            f"QDA cannot fit a cloud to {fit.data.short_names[problem.label]}, whose training rows "
            "are flat: they are too few, or a feature is constant or a sum of others among them. "
            "Raise the shrinkage, or choose LDA."
        )
    if not isinstance(problem, NotSeparableError):
        return in_words(problem)
    cause = "they overlap" if problem.overlap else "they are too close to tell apart"
    return (
        f"No hard margin parts {fit.data.pair_name(problem.classes)}: {cause}. "
        "Turn the hard margin off, or try another kernel."
    )


def in_words(problem: Exception | None) -> str:
    """Our own errors are written for a reader, and NumPy's are not."""
    if isinstance(problem, MemoryError):
        return "There is not enough memory for this fit. Try fewer inputs or fewer training rows."
    if isinstance(problem, np.linalg.LinAlgError | ArithmeticError):
        return ARITHMETIC_FAILED
    return str(problem)


def _trouble(fit: Fit) -> str:
    estimator = fit.estimator
    if estimator.separable_:
        return (
            f"{_pure_value(fit) or 'These classes are separable'}, so with no penalty the weights "
            "grow for ever. This is one stop on that road; turn the penalty on for a true optimum."
        )
    if not estimator.converged_ and "epochs" in fit.spec and not estimator.diverged_:
        return "" if fit.is_rough else STILL_LEARNING
    if not estimator.converged_:
        return estimator.failure_ or "The fit stopped before it had converged."
    if flat := [pair for pair, machine in fit.machines.items() if machine.flat]:
        between = f" between {fit.data.pair_name(flat[0])}" if len(flat) < len(fit.machines) else ""
        few, many = sorted(fit.data.class_sizes[list(flat[0])])
        said = f"There is no boundary{between}: the best w is 0, as none would pay for its slack."
        return f"{said} {BALANCE}" if few < many and not is_balanced(fit.spec) else said
    return ""


def _flat_clouds(fit: Fit) -> str:
    model = fit.estimator
    if isinstance(model, LinearDiscriminantAnalysis) and model.rank_ < model.n_features_in_:
        return (
            "Within the classes, a feature is constant or a sum of others. "
            "LDA leaves that direction out, even if it parts them."
        )
    if isinstance(model, GaussianNB):
        is_flat = (model.var_ == model.epsilon_) & (np.ptp(model.means_, axis=0) > 0)
        if len(flat := model.classes_[is_flat.any(axis=1)]):
            return (
                f"A feature has only one value among the training rows of "
                f"{fit.data.short_names[flat[0]]}, so any other value all but rules that class out."
            )
    return ""


def _pure_value(fit: Fit) -> str:
    """A value of a text input that some class never has: its weight then has no limit."""
    data, rows = fit.data, fit.data.training
    classes = set(rows.y.tolist())
    for column, values in data.source.categories.items():
        name = clipped(data.source.names[column])
        for code, value in enumerate(values):
            met = set(rows.y[rows.X[:, column] == code].tolist())
            if met and met < classes:
                which, index = ("Every", min(met)) if len(met) == 1 else ("No", min(classes - met))
                label = data.short_names[index]
                return f"{which} training row whose “{name}” is “{clipped(value)}” is {label}"
    return ""


def verdict(fit: Fit, tally: Tally | None, threshold: float | None) -> str:
    """Why a sound fit's decisions are of no use, on the test rows or else on the training rows."""
    if tally is None or tally.error is None or _trouble(fit):
        return ""
    data, part, said = fit.data, fit.data.judged_part, []
    is_missed = (tally.confusion.diagonal() == 0) & tally.confusion.any(axis=1)
    if missed := [data.short_names[index] for index in is_missed.nonzero()[0]]:
        few = len(missed) <= MOST_CLASSES_NAMED
        classes = " or ".join(missed) if few else f"{len(missed)} of the classes"
        said.append(f"It never finds {classes}{' among the test rows' if part == 'test' else ''}.")
    if tally.error >= (guessing := data.guessing_errors[part]):
        commonest = data.short_names[int(data.class_sizes.argmax())]
        said.append(
            f"Its error is no better than always guessing {commonest} ({text.percent(guessing)})."
        )
        is_traded = threshold is not None or is_balanced(fit.spec)
        if is_traded and not missed:
            said.append("That may be a fair price for finding a rare class.")
    used, table = data.source.n_inputs, data.source.table
    if said and table and used < FEW_OF_THE_COLUMNS * (offered := len(table.feature_columns) - 1):
        said.append(f"It sees only {used} of the {offered} columns: tick more inputs.")
    return " ".join(said)


def _hint(fit: Fit) -> str:
    if fit.spec["standardize"]:
        return ""
    if _is_held_back(fit):
        _, name = fit.data.spreads[0]
        return f"“{name}” varies too little to count at this C. Try standardising the features."
    if _needs_scaling(fit):
        return "This model is sensitive to the features' scales. Try standardising them."
    return ""


def _is_held_back(fit: Fit) -> bool:
    """A feature of spread s needs a weight near 1 / s. Its penalty can outweigh C × all rows."""
    if fit.equation is None or not fit.data.spreads or "C" not in fit.spec:
        return False
    (least, _), rows = fit.data.spreads[0], len(fit.data.train)
    return least < 1 / UNEVEN_SCALES and bool(least**2 * rows < UNEVEN_SCALES / fit.estimator.C)


def _needs_scaling(fit: Fit) -> bool:
    if not fit.model.minds_scale(fit.spec):
        return False
    spreads = np.array([spread for spread, _ in fit.data.spreads])
    far_out = fit.model.expects_small_values and abs(fit.data.ranges).max() > UNEVEN_SCALES
    return bool(far_out or spreads.max(initial=0) > UNEVEN_SCALES * spreads.min(initial=np.inf))
