"""Reading a fitted linear model: its equation in the data's own units, and its standard errors.

At the maximum of the likelihood, the estimates' covariance is the inverse of the information
ZᵀWZ, where Z is the features with a column of ones and W holds each row's p(1 − p). See Hastie,
Tibshirani and Friedman, The Elements of Statistical Learning, section 4.4.3.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.estimator import Classifier
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.numerics.polynomials import (
    ONE,
    Monomial,
    Polynomial,
    monomial_name,
    symbols,
    weighted_sum,
)
from boundarylab.core.pipeline import Pipeline
from boundarylab.core.preprocessing.encoding import DummyEncoder
from boundarylab.core.preprocessing.scaling import StandardScaler

WORST_CONDITION = 1e12  # of the information; beyond it, some feature is a sum of others


@dataclass(frozen=True, eq=False)
class Equation:
    """score = coef · terms + intercept, with one row for each row of the model's `coef_`."""

    terms: tuple[str, ...]
    coef: Floats  # (scores, terms)
    intercept: Floats  # (scores,)

    def digits_needed(self, row: int = 0) -> int:
        """Four, or more where a large intercept shows that large terms cancel."""
        size = abs(float(self.intercept[row]))
        return 4 if size < 100 else min(17, 3 + math.ceil(math.log10(size)))

    def text(self, row: int = 0, digits: int | None = None) -> str:
        """One score, such as "1.5·x₁ − 0.25·x₂² + 3"."""
        digits = digits or self.digits_needed(row)
        suffixes = [f"·{term}" for term in self.terms] + [""]
        parts = [
            f"{'−' if value < 0 else '+'} {abs(value):.{digits}g}{suffix}"
            for value, suffix in zip([*self.coef[row], self.intercept[row]], suffixes, strict=True)
        ]
        sign, rest = " ".join(parts).split(" ", 1)
        return sign.strip("+") + rest

    def __str__(self) -> str:
        return "\n".join(self.text(row) for row in range(len(self.coef)))


def linear_equation(model: Classifier, feature_names: Sequence[str] | None = None) -> Equation:
    """Undo a pipeline's scaling and multiply out its feature maps, in whatever order they come."""
    names = model._input_names(feature_names)
    inputs = symbols(len(names))
    linear: Any = model
    while isinstance(linear, Pipeline):
        for transformer in linear.transformers:
            inputs = transformer.expand(inputs)
            if isinstance(transformer, DummyEncoder):  # its columns are symbols of their own
                names = list(transformer.get_feature_names_out(names))
        linear = linear.model
    if not hasattr(linear, "coef_"):
        raise ValueError(f"{linear!r} is not linear, so it has no equation of this kind.")
    scores = [weighted_sum(zip(row, inputs, strict=True)) for row in linear.coef_]
    monomials = terms_in(scores[:1])
    return Equation(
        terms=tuple(monomial_name(monomial, names) for monomial in monomials),
        coef=np.array([[score[monomial] for monomial in monomials] for score in scores]),
        intercept=linear.intercept_ + np.array([score.get((), 0.0) for score in scores]),
    )


@dataclass(frozen=True, eq=False)
class StandardErrors:
    """Laid out as the `coef` and `intercept` of the model's `linear_equation`."""

    coef: Floats
    intercept: Floats


def standard_errors(pipeline: Pipeline, X: Floats) -> StandardErrors | None:
    """Those of a pipeline that was fitted on X, in the data's own units.

    None where the formula does not hold: unless this is an unweighted, unpenalised logistic
    regression of two classes, which has reached an optimum that is the only one.
    """
    model = pipeline.model
    if not (isinstance(model, LogisticRegression) and _is_maximum_likelihood(model)):
        return None
    features = pipeline.model_input(X)
    scaler = StandardScaler().fit(features)  # in raw units the inverse could lose every digit
    design = np.column_stack([np.ones(len(X)), scaler.transform(features)])
    weights = model.predict_proba(features).prod(axis=1)
    sizes, vectors = np.linalg.eigh((design.T * weights) @ design)
    if sizes[0] <= sizes[-1] / WORST_CONDITION:
        return None
    formulas = scaler.expand(feature_formulas(pipeline))
    to_own_units = np.array(
        [
            [formula.get(monomial, 0.0) for formula in [ONE, *formulas]]
            for monomial in [(), *terms_in(formulas)]
        ]
    )
    errors = np.linalg.norm(to_own_units @ (vectors / np.sqrt(sizes)), axis=1)
    return StandardErrors(errors[None, 1:], errors[:1])


def feature_formulas(pipeline: Pipeline) -> list[Polynomial]:
    """Each feature that the pipeline's model sees, as a formula of the data's own columns."""
    formulas = symbols(pipeline.n_features_in_)
    for transformer in pipeline.transformers:
        formulas = transformer.expand(formulas)
    return formulas


def terms_in(formulas: list[Polynomial]) -> list[Monomial]:
    """The products of columns that occur in them, in the order of an equation's terms."""
    found = {monomial for formula in formulas for monomial in formula if monomial}
    return sorted(found, key=lambda monomial: (len(monomial), monomial))


def _is_maximum_likelihood(model: LogisticRegression) -> bool:
    plain = math.isinf(model.C) and model.class_weight is None
    return plain and model.converged_ and len(model.classes_) == 2
