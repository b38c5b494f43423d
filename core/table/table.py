"""A table that has been read, and the choice of features and a label from it."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Labels, Mask
from boundarylab.core.coding import Coding, coded
from boundarylab.core.preprocessing.encoding import MAX_CATEGORIES, DummyEncoder
from boundarylab.core.table.column import Column
from boundarylab.core.table.errors import TableError, TableWarning
from boundarylab.core.table.guessing import giveaway, likely_features, likely_labels
from boundarylab.core.table.options import Doubt, Reading
from boundarylab.core.validation import MAX_CLASSES

LINE_WIDTH = 80
WIDEST_CELL = 24
GAP = "  "
PRINTED_ROWS = 10
GUESSED_CLASSES = 12
MARKS_THAT_ARE_WORDS = ("NA", "null", "NULL", "Null")


class Rows(list[list[str]]):
    """A list of rows that prints as a table."""

    def __init__(self, names: Sequence[str], rows: Iterable[list[str]]) -> None:
        super().__init__(rows)
        self._names = names

    def __repr__(self) -> str:
        return _aligned([self._names, *self])


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    """Columns that do not fit a line give way to "…", but the last one stays."""
    columns = [_padded(cells) for cells in zip(*rows, strict=True)]
    widths = [len(column[0]) + len(GAP) for column in columns]
    if sum(widths) > LINE_WIDTH:
        room = LINE_WIDTH - widths[-1] - len("…")
        count = max(count for count in range(len(widths)) if sum(widths[:count]) <= room)
        columns = [*columns[:count], ["…"] * len(rows), columns[-1]]
    return "\n".join(map(GAP.join, zip(*columns, strict=True)))


def clipped(cell: str) -> str:
    return cell if len(cell) <= WIDEST_CELL else cell[: WIDEST_CELL - 1] + "…"


def _padded(cells: Sequence[str]) -> list[str]:
    short = list(map(clipped, cells))
    return [cell.rjust(max(map(len, short))) for cell in short]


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
    def coding(self) -> Coding:
        """Each feature's name, and the values that its codes stand for."""
        return tuple((name, self.categories.get(at, ())) for at, name in enumerate(self.features))

    @property
    def n_left_out(self) -> int:
        """How many rows were left out."""
        return sum(map(len, self.left_out.values()))

    def summary(self) -> str:
        """Such as "2 rows left out: 2 with no value for “mass” (lines 5, 273).", or ""."""
        reasons = [
            f"{len(lines):,} with {reason} ({_listed(lines)})"
            for reason, lines in self.left_out.items()
        ]
        count = self.n_left_out
        return f"{count:,} row{'s' * (count > 1)} left out: {'; '.join(reasons)}." if count else ""


@dataclass(eq=False, repr=False)
class Table:
    """Named columns. `read_table` makes one."""

    reading: Reading  # the arguments with which `read_table` would read the same again
    _columns: dict[str, Column]
    _lines: Indices
    _faults: dict[str, Mask]  # for each reason to leave rows out, whatever is chosen, those rows
    _file_doubts: Sequence[Doubt]
    _strict: bool
    _like: "Table | None"
    passed_on = Reading()  # the arguments that a table read `like` this one is given

    @cached_property
    def doubts(self) -> list[Doubt]:
        """The guesses that could be wrong: at most one for each argument, and one for the label."""
        labels = []
        with suppress(TableError):
            labels = self._likely_labels(GUESSED_CLASSES)
        names = [column.name for column in labels]
        return self._doubts_about(self._columns.values(), names) + _label_doubts(labels)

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
        selection = self._select(features, label, MAX_CLASSES)
        _warn(selection.summary(), *self._doubts_in(selection, label))
        X = self._encoder(selection).transform(selection.X) if selection.categories else selection.X
        return coded(X, selection.coding) if self._strict else X, selection.y

    def feature_names(self, features: str | Sequence[str], label: str) -> list[str]:
        """The name of each column of the X that `xy` gives, such as "famhist_Present"."""
        selection = self._select(features, label, MAX_CLASSES)
        return list(self._encoder(selection).get_feature_names_out(selection.features))

    def select(
        self, features: str | Sequence[str], label: str, *, max_classes: int = MAX_CLASSES
    ) -> Selection:
        """The rows that `xy` gives, with text as codes, and why the others were left out."""
        selection = self._select(features, label, max_classes)
        if not self._strict:
            return selection
        _warn(selection.summary(), *self._doubts_in(selection, label))
        return replace(selection, X=coded(selection.X, selection.coding))

    def guess(self, *, max_classes: int = GUESSED_CLASSES) -> tuple[list[str], str]:
        """Two likely features (one, if there is no other) and a likely label: `xy`'s arguments."""
        if self._like:
            return self._like.guess(max_classes=max_classes)
        labels = self._likely_labels(max_classes)
        features = likely_features(list(self._columns.values()), labels[0])
        if self._strict:
            _warn(*_label_doubts(labels))
        return [column.name for column in features], labels[0].name

    def giveaways(self, features: Sequence[str], label: str) -> list[str]:
        """A sentence for each of these features that is an ID, a split or a copy of the label."""
        columns, target = map(self.column, features), self.column(label)
        return list(filter(None, (giveaway(column, target) for column in columns)))

    def row(self, line: int) -> dict[str, str]:
        """The cells, as they were written, of the row that starts on this line of the file."""
        index = int(self._lines.searchsorted(line))
        if index == len(self) or self._lines[index] != line:
            raise TableError(f"No row starts on line {line}.")
        return {name: column.written[index].strip() for name, column in self._columns.items()}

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
        values = column.numbers.copy() if column.is_numeric else np.array(column.texts())
        if self._strict:
            faults = dict(self._faults)
            if column.is_numeric:
                faults["something other than a number"] = column.holds_no_number()
            unread = (
                f"“{name}” has no value in rows with {reason} ({_listed(self._lines[rows])})."
                for reason, rows in faults.items()
                if rows.any()
            )
            _warn(*unread, *self._doubts_about([column]))
        return values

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

    def _select(self, features: str | Sequence[str], label: str, max_classes: int) -> Selection:
        names = [features] if isinstance(features, str) else list(features)
        if not names:
            raise TableError("Choose at least one feature.")
        inputs = [self._feature(name) for name in names]
        known = self._like._select(names, label, max_classes).categories if self._like else {}
        # Rows that are only to be predicted have no label.
        target = None if self._like and label not in self else self.column(label)
        faults = dict(self._faults)
        for position, column in enumerate(inputs):
            if column.is_numeric:
                words = column.holds_no_number()
                faults[f"no value for “{column.name}”"] = np.isnan(column.numbers) & ~words
                faults[f"something other than a number for “{column.name}”"] = words
                continue
            faults[f"no value for “{column.name}”"] = ~column.has_label()
            if position in known:
                is_new = np.array([text not in known[position] for text in column.texts()])
                faults[f"a value for “{column.name}” that the first table lacks"] = is_new
        if target:
            unlabelled = f"no value for “{label}”"  # listed already, if the label is a feature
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
        for at, column in enumerate(inputs):
            if column.is_numeric:
                X[:, at] = column.numbers[rows]
            else:
                categories[at], X[:, at] = column.categories(rows, known.get(at, ()))
        y = target.labels(rows, max_classes) if target else np.array([])
        return Selection(X, y, self._lines[rows], left_out, tuple(names), categories)

    def _encoder(self, selection: Selection) -> DummyEncoder:
        """Fitted to every category, even those that only the first table has."""
        sizes = [len(values) or 1 for _, values in selection.coding]
        return selection.encoder().fit(np.arange(max(sizes))[:, None] % sizes)

    def _likely_labels(self, max_classes: int) -> list[Column]:
        return [] if self._like else likely_labels(list(self._columns.values()), max_classes)

    def _doubts_in(self, selection: Selection, label: str) -> list[Doubt]:
        names = (name for name in (*selection.features, label) if name in self)
        return self._doubts_about(map(self.column, names), [label])

    def _doubts_about(self, columns: Iterable[Column], labels: Sequence[str] = ()) -> list[Doubt]:
        found = {doubt.argument: doubt for doubt in self._file_doubts}
        for column in columns:
            is_numeric = (
                column.has_numbers_as_classes if column.name in labels else column.is_numeric
            )
            for doubt in column.doubts() + ([] if is_numeric else self._doubts_about_marks(column)):
                found.setdefault(doubt.argument, doubt)
        return list(found.values())

    def _doubts_about_marks(self, column: Column) -> list[Doubt]:
        """NA may be North America: beside EU, or in a file whose numbers never lack a value."""
        if column.conventions.asked.missing is not None:
            return []
        written = {cell.strip() for cell in set(column.cells)}
        numeric = [c for c in self._columns.values() if c.is_numeric and c is not column]
        return [
            column.doubt_about(mark)
            for mark in MARKS_THAT_ARE_WORDS
            if mark in written
            and (
                all(map(str.isupper, column.sample))
                or not any(mark in map(str.strip, other.cells) for other in numeric)
            )
        ]

    def _feature(self, name: str) -> Column:
        column = self.column(name)
        if not column.can_be_feature:
            raise TableError(
                f"Column “{name}” holds text with {len(set(column.classes.values())):,} different "
                f"values, and a feature of text may have from 1 to {MAX_CATEGORIES}. "
                + (" ".join(map(str, column.doubts())) or "Is it a name or an ID?")
            )
        return column


def _label_doubts(labels: Sequence[Column]) -> list[Doubt]:
    answers = {column.name: column.name for column in labels}
    return [Doubt("label", "Which column is to be predicted?", answers)] if labels[1:] else []


def _listed(lines: Indices) -> str:
    return (
        f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:3]))}{', …' * (len(lines) > 3)}"
    )


def _warn(*news: str | Doubt) -> None:
    if message := "\n".join(filter(None, map(str, news))):
        warnings.warn(message, TableWarning, stacklevel=3)
