"""The rows as they stand: a source, with the reader's edits and the split into training and test.

A row's id is its position in the source; added points follow. The split and the sample that is
drawn are chosen among the source's rows, so that no edit reshuffles either.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.preprocessing.components import best_pairs
from boundarylab.core.preprocessing.encoding import DummyEncoder
from boundarylab.core.selection.splitters import stratified_split
from boundarylab.figure.sample import Sample
from boundarylab.playground.data.sources import Source
from boundarylab.plots.names import LONGEST_TITLE, told_apart

MAX_ADDED = 5_000
PAIRS_OFFERED = 3
NO_PLACE = (
    "With these inputs a place on the plot is not a whole row. "
    "Points can be relabelled or removed, but not moved or added."
)


@dataclass(frozen=True, eq=False)
class Data:
    source: Source
    X: Floats  # has the source's columns
    y: Indices
    ids: Indices
    is_test: Mask
    train: Indices  # this and the next two are positions in X
    test: Indices
    drawn: Indices
    automatic_gammas: dict[object, float] = field(default_factory=dict)  # those found so far

    @property
    def inputs(self) -> Floats:
        """The columns that a model is given."""
        return self.X[:, : self.source.n_inputs]

    @property
    def parts(self) -> dict[str, Indices]:
        return {"train": self.train} | ({"test": self.test} if len(self.test) else {})

    @property
    def judged_part(self) -> str:
        """The rows by which a model is best judged."""
        return "test" if len(self.test) else "train"

    @cached_property
    def class_names(self) -> list[str]:
        """The source's, then those of any classes that were added by hand."""
        used = int(self.y.max(initial=1)) + 1
        return self.source.possible_classes[: max(used, len(self.source.class_names))]

    def names_in_use(self, column: int | None = None) -> list[str]:
        """Of the classes, or of a text input's values. An export holds none that no row has."""
        names = self.class_names if column is None else self.source.categories[column]
        met = set((self.y if column is None else self.X[:, column]).tolist())
        return [name if code in met else f"(unused {code})" for code, name in enumerate(names)]

    @cached_property
    def short_names(self) -> list[str]:
        return told_apart(self.class_names, LONGEST_TITLE)

    def pair_name(self, pair: tuple[int, int]) -> str:
        return " and ".join(self.short_names[index] for index in pair)

    @cached_property
    def training(self) -> Sample:
        X = self.inputs.take(self.train, axis=0) if len(self.test) else self.inputs
        return Sample(X, self.y.take(self.train), self.class_names, self.source.input_names)

    @cached_property
    def class_sizes(self) -> Indices:
        """Among the training rows."""
        return np.bincount(self.training.y, minlength=len(self.class_names))

    @cached_property
    def guessing_errors(self) -> dict[str, float]:
        """Each part's error for always answering the commonest class of the training rows."""
        wrong = self.y != self.class_sizes.argmax()
        return {part: float(wrong[rows].mean()) for part, rows in self.parts.items() if len(rows)}

    @cached_property
    def known(self) -> Floats:
        """The inputs that anything may be learned from: the source's, if no row trains."""
        return self.training.X if len(self.train) else self.source.X[:, : self.source.n_inputs]

    @cached_property
    def encoder(self) -> DummyEncoder | None:
        """What each model's pipeline makes of the text columns, if there are any."""
        categories = self.source.categories
        return DummyEncoder(categories).fit(self.known) if categories else None

    def encoded(self, inputs: Floats) -> Floats:
        return self.encoder.transform(inputs) if self.encoder else inputs

    @cached_property
    def spreads(self) -> list[tuple[float, str]]:
        """The standard deviation and name of each encoded input that varies, the least first."""
        X, names = self.encoded(self.known), self.source.input_names
        if self.encoder:
            names = self.encoder.get_feature_names_out(names).tolist()
        columns = zip(X.std(axis=0).tolist(), names, np.ptp(X, axis=0) > 0, strict=True)
        return sorted((spread, name) for spread, name, varies in columns if varies)

    @cached_property
    def ranges(self) -> Floats:
        """Each input's least and greatest value: (inputs, 2)."""
        return np.column_stack([self.known.min(axis=0), self.known.max(axis=0)])

    @cached_property
    def typical(self) -> list[float | str]:
        """Each input's median or, for text, its commonest value."""
        return [
            self.source.categories[index][np.bincount(column.astype(np.intp)).argmax()]
            if index in self.source.categories
            else float(np.median(column))
            for index, column in enumerate(self.known.T)
        ]

    @cached_property
    def telling_pairs(self) -> list[tuple[int, int]]:
        """The pairs of numeric inputs that part the training rows' classes best."""
        numeric = [at for at in range(self.source.n_inputs) if at not in self.source.categories]
        if len(numeric) <= 2 or self.training.advice():
            return []
        pairs = best_pairs(self.training.X[:, numeric], self.training.y, PAIRS_OFFERED)
        return [(numeric[first], numeric[second]) for first, second in pairs]

    def position(self, row_id: int | None) -> int | None:
        if row_id is None or not len(self.ids) or row_id > int(self.ids[-1]):
            return None
        place = int(self.ids.searchsorted(row_id))
        return place if self.ids[place] == row_id else None


def held_out(source: Source, test_fraction: float, seed: int, test_rows: list[int] | None) -> Mask:
    is_test = np.zeros(len(source.y), dtype=bool)
    if test_rows is not None:
        is_test[test_rows] = True
    elif test_fraction and len(source.y):
        is_test[stratified_split(source.y, test_fraction, seed=seed)[1]] = True
    return is_test
