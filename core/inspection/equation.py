"""A linear model's scores, written in the data's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.core.estimator import Classifier
from boundarylab.core.numerics import polynomials
from boundarylab.core.pipeline import Pipeline
from boundarylab.core.preprocessing.encoding import DummyEncoder
from boundarylab.core.validation import NotFittedError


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
    if not model.__sklearn_is_fitted__():
        raise NotFittedError("The model has no equation yet. Call fit first.")
    names = model._input_names(feature_names)
    inputs: list[polynomials.Polynomial] = [{(index,): 1.0} for index in range(len(names))]
    linear: Any = model
    while isinstance(linear, Pipeline):
        for transformer in linear.transformers:
            inputs = transformer.expand(inputs)
            if isinstance(transformer, DummyEncoder):  # its columns are symbols of their own
                names = list(transformer.get_feature_names_out(names))
        linear = linear.model
    if not hasattr(linear, "coef_"):
        raise ValueError(f"{linear!r} is not linear, so it has no equation of this kind.")
    scores = [polynomials.weighted_sum(zip(row, inputs, strict=True)) for row in linear.coef_]
    monomials = sorted(filter(None, scores[0]), key=lambda monomial: (len(monomial), monomial))
    return Equation(
        terms=tuple(polynomials.monomial_name(monomial, names) for monomial in monomials),
        coef=np.array([[score[monomial] for monomial in monomials] for score in scores]),
        intercept=linear.intercept_ + np.array([score.get((), 0.0) for score in scores]),
    )
