"""Why scikit-learn's numbers may not be those on screen. The page and the script both say so."""

from collections.abc import Iterator, Sequence

import numpy as np

from boundarylab.core.models.svm.binary import BinarySVM
from boundarylab.playground.fitting.decisions import TIE
from boundarylab.playground.fitting.fit import Fit
from boundarylab.playground.fitting.tuning import Tuning
from boundarylab.playground.models import is_balanced
from boundarylab.playground.view.model_view import ModelView

# LIBSVM keeps its kernel in single precision, so its scores are off by about 1e-7 of Σ α·K.
LARGEST_SAFE_SUM = 1e4
LARGEST_SAFE_FEATURE = 1e6  # Newton's method meets its square
NO_OPTIMUM = "This fit reached no optimum, and each solver stops somewhere else."
FAILED_CURVE = "Some of the curve's fits reach no optimum, and each solver stops somewhere else."
HUGE = "scikit-learn's solver can stall on features this large. Standardising them helps."
COLLINEAR = (
    "One term is a sum of others, so with no penalty many sets of coefficients fit equally well, "
    "and each solver picks its own."
)
TIES = "Where scores tie, rounding decides the rows' order and class."
ROUNDED_SVM = (
    "LIBSVM works in single precision. That can change a last digit, the order and class of rows "
    "whose scores tie, and whether a row on the margin is a support vector."
)
FLAT_SVM = "The best w is 0. LIBSVM only comes near that, so it ranks the rows by its own error."
LOOSE_SVM = (
    "No support vector lies on a margin, so a range of intercepts fits equally well. "
    "The screen has its middle, and LIBSVM may take an end."
)
STIFF_SVM = (
    "With features this large and this C, LIBSVM's single precision shows, and it can be slow. "
    "Standardising them, or a lower C, helps."
)
SVM_CURVE = (
    "The curve's ends can differ more: at one, a range of intercepts may fit equally well, and at "
    "the other LIBSVM loses digits and can be very slow."
)
# These say in advance all that a solver's own warnings would.
OF_THE_SOLVER = (NO_OPTIMUM, FAILED_CURVE, HUGE, COLLINEAR)


def all_caveats(views: Sequence[ModelView], curve: Tuning | str) -> list[str]:
    found = [why for view in views for why in caveats(view)]
    if views and isinstance(curve, Tuning):
        found += curve_caveats(curve, views[0].fit)
    return list(dict.fromkeys(found))


def caveats(view: ModelView) -> Iterator[str]:
    fit, machines = view.fit, view.fit.machines.values()
    if fit.pipeline is None:
        return
    if fit.model.sklearn_caveat or not fit.estimator.converged_:
        yield fit.model.sklearn_caveat or NO_OPTIMUM
    elif machines:
        yield STIFF_SVM if _largest_sum(fit) > LARGEST_SAFE_SUM else ROUNDED_SVM
        if any(machine.flat for machine in machines):
            yield FLAT_SVM
        # LIBSVM takes the middle too, unless weights leave an α just short of its bound.
        if is_balanced(fit.spec) and any(map(_has_no_free_vector, machines)):
            yield LOOSE_SVM
    else:
        if _has_huge_features(fit):
            yield HUGE
        if not fit.spec.get("penalty", True) and fit.is_collinear:
            yield COLLINEAR
        if view.ranking and view.ranking.has_ties(view.threshold):
            yield TIES


def curve_caveats(curve: Tuning, fit: Fit) -> Iterator[str]:
    """The curve's own fits are gone, so `fit`, which is of the same model, speaks for them."""
    if fit.model.sklearn_caveat:
        yield fit.model.sklearn_caveat
        return
    if not curve.path.converged.all():
        yield FAILED_CURVE
    if fit.model.is_svm:
        yield from (ROUNDED_SVM, SVM_CURVE)
        return
    if _has_huge_features(fit):
        yield HUGE
    if not np.diff(np.sort(fit.places)).all():  # Two places may then have the same tally of rows.
        yield TIES


def _has_no_free_vector(machine: BinarySVM) -> bool:
    share = machine.alpha / machine.costs
    return bool(share.any() and (np.minimum(share, 1 - share) < TIE).all())


def _has_huge_features(fit: Fit) -> bool:
    if fit.pipeline is None:
        return False
    return bool(abs(fit.pipeline.model_input(fit.data.ranges.T)).max() > LARGEST_SAFE_FEATURE)


def _largest_sum(fit: Fit) -> float:
    """The size of the terms α·K that must cancel to give a score, as a root of their squares."""
    svc = fit.estimator
    if not len(vectors := svc.support_vectors_):
        return 0
    furthest = vectors[[abs(vectors).max(axis=1).argmax()]]
    return float(np.linalg.norm(svc.dual_coef_) * svc.kernel_(furthest, furthest)[0, 0])
