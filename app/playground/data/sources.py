"""Where rows come from: a published table, the reader's own, a recipe, or nowhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from string import ascii_uppercase
from typing import NamedTuple, TypeAlias

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Mask
from boundarylab.core.datasets import RECIPES, TABLES, make_dataset
from boundarylab.core.datasets.published import published_table
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.core.table import Reading, Table
from boundarylab.core.table.reading import read_text
from boundarylab.core.validation import MAX_CELLS, encode_labels
from boundarylab.figure.memo import Memo, remembered
from boundarylab.figure.settings import Rejected
from boundarylab.playground.settings import PARSING, State, plotted
from boundarylab.plots.look import MAX_CLASSES
from boundarylab.plots.scene import MAX_POINTS

COLUMNS = ("x", "y", "label")
RECIPE_SETTINGS = ("n", "noise", "seed", "classes")

Axes: TypeAlias = tuple[int, ...]  # the positions of the plotted columns in a source

_DRAWN_OF_EACH_CLASS = 20
_published = cache(published_table)


@dataclass(frozen=True, eq=False)
class Source:
    """The usable rows, before any edit."""

    X: Floats  # the inputs, then any plotted column that is not one
    y: Indices
    class_names: tuple[str, ...]
    names: tuple[str, ...]  # of X's columns
    label: str
    n_inputs: int = 2
    # A column of text holds codes. These are its values, by the column's position.
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    has_numeric_classes: bool = False
    table: Table | None = None
    lines: Indices | None = None  # each row's line in the table's file
    notes: tuple[str, ...] = ()
    # For each column of the reader's table that is an ID or a copy of the label, a sentence.
    giveaways: Mapping[str, str] = field(default_factory=dict)

    @property
    def input_names(self) -> list[str]:
        return list(self.names[: self.n_inputs])

    @property
    def text_names(self) -> set[str]:
        return {self.names[column] for column in self.categories}

    @cached_property
    def possible_classes(self) -> list[str]:
        """Its own, then the names of those that can be added by hand."""
        spare = (letter for letter in ascii_uppercase if letter not in self.class_names)
        return [*self.class_names, *islice(spare, MAX_CLASSES - len(self.class_names))]

    @cached_property
    def is_drawn(self) -> Mask:
        """A random sample of the rows, in which even a rare class is seen."""
        if len(self.y) <= MAX_POINTS:
            return np.ones(len(self.y), dtype=bool)
        priority = RandomStream(0).uniform(len(self.y))
        for index in range(len(self.class_names)):
            rows = (self.y == index).nonzero()[0]
            priority[rows[priority[rows].argsort()[:_DRAWN_OF_EACH_CLASS]]] = -1
        is_drawn = np.zeros(len(self.y), dtype=bool)
        is_drawn[priority.argpartition(MAX_POINTS)[:MAX_POINTS]] = True
        return is_drawn

    def holds_numbers(self, name: str) -> bool:
        """Of any column of the table, in use or not."""
        return self.table is None or (name in self.table and self.table.column(name).is_numeric)

    def unplotted(self, axes: Axes) -> list[int]:
        """The inputs that a plot along these columns does not show."""
        return [column for column in range(self.n_inputs) if column not in axes]

    def decoded(self, column: int, value: float) -> float | str:
        return self.categories[column][int(value)] if column in self.categories else float(value)


class Plotted(NamedTuple):
    """A source, and those of its columns that a point's x and y stand for."""

    source: Source
    plotted: list[str]

    @property
    def axes(self) -> Axes:
        names = self.source.names
        if list(names) == self.plotted:  # which may be one column twice
            return tuple(range(len(names)))
        return tuple(map(names.index, self.plotted))

    @property
    def can_place(self) -> bool:
        """Whether a place on the plot is a whole row."""
        return not (self.source.unplotted(self.axes) or self.source.categories)


class Sources:
    """Reads what some settings name, and remembers the last. It may raise `TableError`."""

    def __init__(self) -> None:
        self._own = remembered(lambda text, parsing: read_text(text, Reading(**parsing)))
        self._source: Memo[Source] = Memo()

    def table(self, state: State) -> Table | None:
        if state.dataset != "file":
            return _published(state.dataset) if state.dataset in TABLES else None
        if state.table is None:
            raise Rejected("There is no table yet. Open a file, or give the setting table.")
        return self._own(state.table, {name: getattr(state, name) for name in PARSING})

    def suggested(self, state: State) -> dict[str, str]:
        """A column for each of `COLUMNS`."""
        features: Sequence[str] = ("x₁", "x₂")
        label = "class"
        if state.dataset in TABLES:
            features, label = TABLES[state.dataset].features, TABLES[state.dataset].label
        elif state.dataset in RECIPES:
            features = RECIPES[state.dataset].feature_names
        elif (table := self.table(state)) is not None:
            features, label = table.guess(max_classes=MAX_CLASSES)
        return {"x": features[0], "y": "".join(features[1:]), "label": label}

    def source(self, state: State) -> Source:
        if (table := self.table(state)) is None:
            recipe = [getattr(state, name) for name in RECIPE_SETTINGS if state.dataset in RECIPES]
            return self._source.get((state.dataset, recipe), lambda: self._made_up(state))
        # Which two of the inputs are plotted makes no difference to the rows.
        inputs = state.inputs or plotted(state)
        columns = [*inputs, *dict.fromkeys(name for name in plotted(state) if name not in inputs)]
        key = (table, columns, len(inputs), state.label)
        return self._source.get(key, lambda: self._select(table, columns, len(inputs), state))

    def _made_up(self, state: State) -> Source:
        *names, label = self.suggested(state).values()
        if state.dataset == "blank":
            return Source(np.empty((0, 2)), np.empty(0, np.intp), ("A", "B"), tuple(names), label)
        made = make_dataset(
            state.dataset, state.n, noise=state.noise, seed=state.seed, classes=state.classes
        )
        return Source(made.X, made.y, made.class_names, tuple(names), label)

    def _select(self, table: Table, columns: list[str], n_inputs: int, chosen: State) -> Source:
        rows = table.select(columns, chosen.label, max_classes=MAX_CLASSES)
        width = rows.X.shape[1] + sum(len(values) - 2 for values in rows.categories.values())
        if len(rows.X) * width > MAX_CELLS:
            raise Rejected(
                f"With a 0/1 column for each value of their text, these inputs come to {width:,} "
                f"columns of {len(rows.X):,} rows. The limit is {MAX_CELLS:,} values."
            )
        classes, codes = encode_labels(rows.y)
        credit = TABLES[chosen.dataset].credit if chosen.dataset in TABLES else ""
        own = table.feature_columns if chosen.dataset == "file" else []
        giveaways = {
            name: why
            for name in own
            if name != chosen.label
            for why in table.giveaways([name], chosen.label)
        }
        return Source(
            rows.X,
            codes,
            class_names=tuple(map(str, classes.tolist())),
            names=rows.features,
            label=chosen.label,
            n_inputs=n_inputs,
            categories=rows.categories,
            has_numeric_classes=classes.dtype.kind in "iuf",
            table=table,
            lines=rows.lines,
            notes=tuple(filter(None, (rows.summary(), credit))),
            giveaways=giveaways,
        )
