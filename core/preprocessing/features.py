"""Made features. A border that is straight in them is curved in the original ones."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.estimator import Transformer
from boundarylab.core.numerics.polynomials import (
    Monomial,
    Polynomial,
    monomial_name,
    product,
    weighted_sum,
)
from boundarylab.core.validation import (
    MAX_CELLS,
    MAX_MAGNITUDE,
    check_choice,
    check_features,
    check_integer,
    check_limit,
)

MAX_TERMS = 1_000
MAX_DEGREE = 10

Term: TypeAlias = tuple[Monomial, ...]  # one new feature: a sum of monomials

TERMS: dict[str, Callable[[range], Iterable[Term]]] = {
    "squares": lambda features: (((i, i),) for i in features),
    "products": lambda features: ((pair,) for pair in combinations(features, 2)),
    "sum_of_squares": lambda features: [tuple((i, i) for i in features)],
}


class TermMap(Transformer):
    """A map whose new features are sums of products of the old ones."""

    terms_: list[Term]

    @abstractmethod
    def _terms(self, features: range) -> Iterator[Term]:
        """The new features, in order."""

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Choose the terms, for which only the number of features matters."""
        count = check_features(X).shape[1]
        terms = list(islice(self._terms(range(count)), MAX_TERMS + 1))
        if len(terms) > MAX_TERMS:
            raise ValueError(
                f"{self!r} would make more than the limit of {MAX_TERMS:,} features from {count}."
            )
        self.terms_ = terms
        self._note_features(X, count)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Each term's value in each row: (rows, terms)."""
        table = self._check_query(X)
        check_limit(len(table) * len(self.terms_), MAX_CELLS, "values", "A feature map")
        columns = np.ascontiguousarray(table.T)
        made = np.zeros((len(table), len(self.terms_)))
        with np.errstate(over="ignore", invalid="ignore"):
            for index, term in enumerate(self.terms_):
                for monomial in term:
                    made[:, index] += columns[list(monomial)].prod(axis=0)
        if not (np.abs(made) <= MAX_MAGNITUDE).all():
            raise ValueError("The made features are too large to compute. Standardise X first.")
        return made

    def expand(self, inputs: Sequence[Polynomial]) -> list[Polynomial]:
        """Each term as a formula."""
        return [
            weighted_sum((1.0, product(inputs[i] for i in monomial)) for monomial in term)
            for term in self.terms_
        ]

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Labels:
        """Each term's name, such as "x₁² + x₂²"."""
        names = self._input_names(input_features)
        made = [" + ".join(monomial_name(part, names) for part in term) for term in self.terms_]
        return np.array(made, dtype=object)


class FeatureMap(TermMap):
    """The original features, then any of "squares", "products" and "sum_of_squares"."""

    def __init__(self, terms: str | Sequence[str] = ("squares", "products")) -> None:
        self.terms = terms

    def _terms(self, features: range) -> Iterator[Term]:
        yield from (((i,),) for i in features)
        for kind in dict.fromkeys([self.terms] if isinstance(self.terms, str) else self.terms):
            yield from TERMS[check_choice("Each of terms", kind, TERMS)](features)


class PolynomialFeatures(TermMap):
    """Every product of up to `degree` features; with `include_bias`, the constant 1 too."""

    def __init__(self, degree: int = 2, *, include_bias: bool = True) -> None:
        self.degree = degree
        self.include_bias = include_bias

    def _terms(self, features: range) -> Iterator[Term]:
        highest = check_integer("degree", self.degree, at_least=1, at_most=MAX_DEGREE)
        for degree in range(0 if self.include_bias else 1, highest + 1):
            yield from ((monomial,) for monomial in combinations_with_replacement(features, degree))
