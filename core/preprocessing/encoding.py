"""Turning columns of categories into columns of 0 and 1, which a model can use."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats, Labels
from boundarylab.core.estimator import Transformer
from boundarylab.core.numerics.polynomials import Polynomial, symbols
from boundarylab.core.validation import MAX_CELLS, check_features, check_limit

MAX_CATEGORIES = 50


class DummyEncoder(Transformer):
    """Replaces each column of categories, in its place, by a 0/1 column for all but the first.

    `categories` maps such a column's position to its categories' names, in sorted order. The
    column holds codes: 0 for the first name, 1 for the second. `Table.select` gives both.
    Only the categories that `fit` meets count, and any other gives zeros, as the first does.
    """

    codes_: dict[int, list[int]]  # for each column of categories, the codes that get a column

    def __init__(self, categories: Mapping[int, Sequence[str]] | None = None) -> None:
        self.categories = categories

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn which categories occur."""
        table = check_features(X)
        self.codes_ = {
            position: _codes_in(table, position, len(names))[1:]
            for position, names in (self.categories or {}).items()
        }
        self._note_features(X, table.shape[1])
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The numeric columns as they are, and the 0/1 columns among them."""
        table, outputs = self._check_query(X), self.outputs()
        check_limit(len(table) * len(outputs), MAX_CELLS, "values", "Encoding text columns")
        made = np.empty((len(table), len(outputs)))
        for index, (position, code) in enumerate(outputs):
            made[:, index] = table[:, position] if code is None else table[:, position] == code
        return made

    def outputs(self) -> list[tuple[int, int | None]]:
        """For each new column, its old one and the code that it marks; None if it is numeric."""
        self._check_fitted()
        return [
            (position, code)
            for position in range(self.n_features_in_)
            for code in self.codes_.get(position, [None])
        ]

    def expand(self, inputs: Sequence[Polynomial]) -> list[Polynomial]:
        """A 0/1 column is no formula of a code, so each new column is a symbol of its own."""
        if list(inputs) != symbols(len(inputs)):
            raise ValueError("For an equation, DummyEncoder must be the pipeline's first step.")
        return symbols(len(self.outputs()))

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Labels:
        """Names such as "age" and "famhist_Present"."""
        outputs, categories = self.outputs(), self.categories or {}
        names = self._input_names(input_features)
        made = [
            names[position] if code is None else f"{names[position]}_{categories[position][code]}"
            for position, code in outputs
        ]
        return np.array(made, dtype=object)


def _codes_in(table: Floats, position: int, count: int) -> list[int]:
    if position not in range(table.shape[1]):
        raise ValueError(f"categories names column {position!r}, but X has {table.shape[1]}.")
    found = set(table[:, position].tolist())
    if not found <= set(range(count)):
        raise ValueError(f"Column {position} of X must hold whole numbers from 0 to {count - 1}.")
    if len(found) > MAX_CATEGORIES:
        raise ValueError(
            f"Column {position} of X has {len(found):,} categories, and the limit is "
            f"{MAX_CATEGORIES}. Is it a name or an ID?"
        )
    return sorted(map(int, found))
