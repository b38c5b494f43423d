"""A table that has been read, and the choice of features and a label from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Labels, Mask
from boundarylab.core.encoding import MAX_CATEGORIES, DummyEncoder
from boundarylab.core.table.column import Column
from boundarylab.core.table.errors import TableError
from boundarylab.core.table.guessing import giveaway, guess_columns
from boundarylab.core.table.options import Doubt, Reading
from boundarylab.core.table.printing import Rows
from boundarylab.core.validation import MAX_CLASSES

PRINTED_ROWS = 10


@dataclass(frozen=True, eq=False)
class Selection:
    """The rows that have every chosen value, and an account of the others."""

    X: Floats  # a column of text holds codes: each value's position among its `categories`
    y: Labels
    lines: Indices  # the line of the file that each row came from, counted from 1
    left_out: dict[str, Indices]  # for each reason, the lines; no line is listed twice
    features: tuple[str, ...]
    categories: dict[int, tuple[str, ...]]  # for each text column's position in X, its values

    def encoder(self) -> DummyEncoder:
        """A pipeline's first step, not yet fitted, that turns X's codes into 0/1 columns."""
        return DummyEncoder(self.categories)

    @property
    def n_left_out(self) -> int:
        """How many rows were left out."""
        return sum(map(len, self.left_out.values()))

    def summary(self) -> str:
        """Such as "2 rows left out: 2 with no value for “mass” (lines 5, 273).", or ""."""
        reasons = [
            f"{len(lines):,} with {reason} (line{'s' * (len(lines) > 1)} "
            f"{', '.join(map(str, lines[:3]))}{', …' * (len(lines) > 3)})"
            for reason, lines in self.left_out.items()
        ]
        count = self.n_left_out
        return f"{count:,} row{'s' * (count > 1)} left out: {'; '.join(reasons)}." if count else ""


class Table:
    """Named columns. `read_table` makes one."""

    def __init__(
        self,
        columns: Sequence[Column],
        lines: Indices,
        faults: dict[str, Mask],
        reading: Reading,
        doubts: Sequence[Doubt],
    ) -> None:
        self.reading = reading  # the arguments with which `read_table` would read the same again
        self._columns = {column.name: column for column in columns}
        self._lines, self._faults, self._file_doubts = lines, faults, doubts

    @cached_property
    def doubts(self) -> list[Doubt]:
        """The guesses that could be wrong: at most one for each argument of `read_table`."""
        found: dict[str, Doubt] = {doubt.argument: doubt for doubt in self._file_doubts}
        for column in self._columns.values():
            for doubt in column.doubts():
                found.setdefault(doubt.argument, doubt)
        return list(found.values())

    @property
    def lines(self) -> Indices:
        """The line of the file on which each row starts, counted from 1."""
        return self._lines

    @property
    def columns(self) -> list[str]:
        """Every column's name, in the file's order."""
        return list(self._columns)

    @property
    def numeric_columns(self) -> list[str]:
        """The names of the columns that hold numbers."""
        return [name for name, column in self._columns.items() if column.is_numeric]

    @property
    def feature_columns(self) -> list[str]:
        """The names of the columns that can be features: numbers, or text with a few values."""
        return [name for name, column in self._columns.items() if column.can_be_feature]

    def xy(self, features: str | Sequence[str], label: str) -> tuple[Floats, Labels]:
        """X and y, without the rows that lack one of those values. Text becomes 0/1 columns."""
        selection = self.select(features, label)
        X = selection.encoder().fit_transform(selection.X) if selection.categories else selection.X
        return X, selection.y

    def feature_names(self, features: str | Sequence[str], label: str) -> list[str]:
        """The name of each column of the X that `xy` gives, such as "famhist_Present"."""
        selection = self.select(features, label)
        return list(selection.encoder().fit(selection.X).get_feature_names_out(selection.features))

    def select(
        self, features: str | Sequence[str], label: str, *, max_classes: int = MAX_CLASSES
    ) -> Selection:
        """The rows that `xy` gives, with text as codes, and why the others were left out."""
        names = [features] if isinstance(features, str) else list(features)
        if not names:
            raise TableError("Choose at least one feature.")
        inputs, target = [self._feature(name) for name in names], self.column(label)
        faults = dict(self._faults)
        for column in inputs:
            if not column.is_numeric:
                faults[f"no value for “{column.name}”"] = ~column.has_label()
                continue
            words = column.holds_no_number()
            faults[f"no value for “{column.name}”"] = np.isnan(column.numbers) & ~words
            faults[f"something other than a number for “{column.name}”"] = words
        unlabelled = f"no value for “{label}”"  # which is listed already, if the label is a feature
        faults[unlabelled] = faults.get(unlabelled, False) | ~target.has_label()

        kept, left_out = np.ones(len(self), dtype=bool), {}
        for reason, faulty in faults.items():
            if (kept & faulty).any():
                left_out[reason] = self._lines[kept & faulty]
                kept &= ~faulty
        rows = np.flatnonzero(kept)
        if not len(rows):
            raise TableError(f"No row is complete. There are rows with {'; '.join(left_out)}.")
        X, categories = np.empty((len(rows), len(inputs))), {}
        for position, column in enumerate(inputs):
            if column.is_numeric:
                X[:, position] = column.numbers[rows]
            else:
                categories[position], X[:, position] = column.categories(rows)
        y = target.labels(rows, max_classes)
        return Selection(X, y, self._lines[rows], left_out, tuple(names), categories)

    def guess(self, *, max_classes: int = 12) -> tuple[list[str], str]:
        """Two likely features (one, if there is no other) and a likely label: `xy`'s arguments."""
        features, label = guess_columns(list(self._columns.values()), max_classes)
        return [column.name for column in features], label.name

    def giveaways(self, features: Sequence[str], label: str) -> list[str]:
        """A sentence for each of these features that is an ID or a copy of the label."""
        columns, target = map(self.column, features), self.column(label)
        return list(filter(None, (giveaway(column, target) for column in columns)))

    def row(self, line: int) -> dict[str, str]:
        """The cells, as they were written, of the row that starts on this line of the file."""
        index = int(self._lines.searchsorted(line))
        if index == len(self) or self._lines[index] != line:
            raise TableError(f"No row starts on line {line}.")
        return {name: column.cells[index].strip() for name, column in self._columns.items()}

    def head(self, count: int = 5) -> Rows:
        """The first rows as they were understood: plain numbers, text, and "" for no value."""
        columns = (column.understood(count) for column in self._columns.values())
        return Rows(self.columns, map(list, zip(*columns, strict=True)))

    def __getitem__(self, name: str) -> Labels:
        """A column, with a value for every row: numbers, or NaN for none; or text, or ""."""
        if not isinstance(name, str):
            raise TypeError(
                'Give one column\'s name, as in table["age"]. For several, use xy. '
                "To pick rows, index its arrays, as in X[X[:, 0] > 60]."
            )
        column = self.column(name)
        unusable = np.logical_or.reduce(list(self._faults.values()))
        if column.is_numeric:
            return np.where(unusable, np.nan, column.numbers)
        return np.where(unusable, "", [column.classes.get(cell, "") for cell in column.cells])

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._lines)

    def __repr__(self) -> str:
        rows = self.head(PRINTED_ROWS)
        if len(self) > PRINTED_ROWS:
            rows.append(["…"] * len(self._columns))
        size = f"{len(self):,} rows × {len(self._columns):,} columns"
        return "\n".join([repr(rows), size, *map(str, self.doubts)])

    def column(self, name: str) -> Column:
        """The reader's own account of a column. `table[name]` gives its values."""
        if name not in self._columns:
            raise TableError(f"There is no column “{name}”. There are: {', '.join(self._columns)}.")
        return self._columns[name]

    def _feature(self, name: str) -> Column:
        column = self.column(name)
        if not column.can_be_feature:
            raise TableError(
                f"Column “{name}” holds text with {len(set(column.classes.values())):,} different "
                f"values, and a feature of text may have from 1 to {MAX_CATEGORIES}. "
                "Is it a name or an ID?"
            )
        return column
