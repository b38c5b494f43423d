"""Refits a figure's SVM from its last fit, without letting that show."""

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.models.svm.svc import SVC
from boundarylab.core.steps import Steps


def refit(model: SVC, X: Floats, y: Indices, *, draft: bool) -> Steps[SVC]:
    """Where several α are optimal, all but a draft get the one that a cold fit finds."""
    model.warm_start = True
    yield from model.fit_steps(X, y)
    if not draft and model.depends_on_start_:
        model.warm_start = False
        yield from model.fit_steps(X, y)
    return model
