"""How uncertain a logistic regression's coefficients are.

At the maximum of the likelihood, the estimates' covariance is the inverse of the information
ZᵀWZ, where Z is the features with a column of ones and W holds each row's p(1 − p). See Hastie,
Tibshirani and Friedman, The Elements of Statistical Learning, section 4.4.3.
"""

import math
from dataclasses import dataclass

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.numerics.polynomials import Monomial, Polynomial
from boundarylab.core.pipeline import Pipeline
from boundarylab.core.preprocessing.scaling import StandardScaler

WORST_CONDITION = 1e12  # of the information; beyond it, some feature is a sum of others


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
    one: Polynomial = {(): 1.0}
    to_own_units = np.array(
        [
            [formula.get(monomial, 0.0) for formula in [one, *formulas]]
            for monomial in [(), *terms_in(formulas)]
        ]
    )
    errors = np.linalg.norm(to_own_units @ (vectors / np.sqrt(sizes)), axis=1)
    return StandardErrors(errors[None, 1:], errors[:1])


def feature_formulas(pipeline: Pipeline) -> list[Polynomial]:
    """Each feature that the pipeline's model sees, as a formula of the data's own columns."""
    formulas: list[Polynomial] = [{(index,): 1.0} for index in range(pipeline.n_features_in_)]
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
