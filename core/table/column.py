"""One column of a table, read as numbers or as labels when it is first needed."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Labels, Mask
from boundarylab.core.encoding import MAX_CATEGORIES
from boundarylab.core.table import cells as spelling
from boundarylab.core.table.errors import TableError
from boundarylab.core.table.options import USUAL_MISSING, Doubt, Reading
from boundarylab.core.table.packed import PackedCells

SAMPLE_CELLS = 200  # a column's kind and its decimal mark are judged from this many values
MAX_LABEL_LENGTH = 100
SHORT_CODE = re.compile("[A-Z]{2,3}")  # such as EU, beside which NA may be North America
THOUSANDS_OF_MONEY = re.compile(rf"[-(]?{spelling.CURRENCY}.*,")  # "$45,000" is never $45


@dataclass(eq=False)
class Conventions:
    """What holds for every column of a file."""

    asked: Reading
    usual_mark: str | None  # the decimal mark that the file uses, if that is clear
    strict: bool  # whether a number that could be read in two ways is refused

    @cached_property
    def no_text(self) -> frozenset[str]:
        """What marks a missing value, in lower case."""
        return spelling.ALWAYS_MISSING | {mark.lower() for mark in self.asked.marks}

    @cached_property
    def no_number(self) -> frozenset[str]:
        """The same, in a column of numbers."""
        return self.no_text | spelling.NO_NUMBER

    @cached_property
    def missing_numbers(self) -> list[float]:
        """The marks that are numbers, so that -999 also stands for -999.0."""
        return [float(mark) for mark in self.no_text if re.fullmatch(r"-?\d+(\.\d+)?", mark)]


@dataclass(eq=False)
class Column:
    """A name and the cells below it."""

    name: str
    cells: PackedCells
    lines: Indices
    conventions: Conventions
    name_is_blank: bool  # in a header, as pandas and R leave the name of their index

    @cached_property
    def sample(self) -> list[str]:
        """Some cells that hold something, from all the way down the column."""
        spread = islice(self.cells, 0, None, 1 + len(self.cells) // SAMPLE_CELLS)
        found = list(filterfalse(self.is_gap, spread))
        return found or list(islice(filterfalse(self.is_gap, self.cells), SAMPLE_CELLS))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column holds numbers, and not text."""
        if self.stated_type:
            return self.stated_type == "number"
        return spelling.mostly_numbers(self.sample)

    @property
    def stated_type(self) -> str | None:
        return (self.conventions.asked.types or {}).get(self.name)

    @cached_property
    def can_be_feature(self) -> bool:
        """Whether it holds numbers, or few enough categories to give each a 0/1 column."""
        return self.is_numeric or 0 < self.count_values(MAX_CATEGORIES) <= MAX_CATEGORIES

    @cached_property
    def numbers(self) -> Floats:
        """Each cell's value, or NaN."""
        conventions, mark = self.conventions, self.decimal_mark
        if mark is None and conventions.strict:
            raise TableError(
                f"{self._ambiguity}. Give the decimal mark: decimal='.' or decimal=','."
            )
        blocks = self.cells.blocks()
        values = np.concatenate([spelling.to_numbers(block, mark or ".") for block in blocks])
        if conventions.asked.missing is not None:
            values[list(map(self.is_gap, self.cells))] = np.nan
            for number in conventions.missing_numbers:
                values[values == number] = np.nan
        return values

    @cached_property
    def classes(self) -> dict[str, str]:
        """The label that each different cell spells. Cells that spell none are not listed."""
        labels = {cell: " ".join(cell.split()) for cell in set(self.cells)}
        gaps = self.conventions.no_number if self.is_numeric else self.conventions.no_text
        if self.stated_type == "text" and self.conventions.asked.missing is not None:
            gaps = frozenset({"", *map(str.lower, self.conventions.asked.marks)})
        return {cell: label for cell, label in labels.items() if label.lower() not in gaps}

    def is_gap(self, cell: str) -> bool:
        """Whether the cell says that there is no number."""
        return cell.strip().lower() in self.conventions.no_number

    def count_values(self, enough: int) -> int:
        """How many different labels there are, or some number above `enough`."""
        seen = len({" ".join(cell.split()) for cell in self.sample})
        return seen if seen > enough else len(set(self.classes.values()))

    def has_label(self) -> Mask:
        """Which rows have a label."""
        return np.fromiter(map(self.classes.__contains__, self.cells), bool, len(self.cells))

    def holds_no_number(self) -> Mask:
        """Which rows hold something that is neither a number nor a mark for a missing one."""
        unread = np.isnan(self.numbers)
        if unread.any():
            cells = self._cells_in(np.flatnonzero(unread))
            unread[unread.copy()] = [not self._is_missing(cell) for cell in cells]
        return unread

    def categories(self, rows: Indices) -> tuple[tuple[str, ...], list[int]]:
        """The different values in these rows, sorted, and each row's position among them."""
        values = [self.classes[cell] for cell in self._cells_in(rows)]
        codes = {value: code for code, value in enumerate(sorted(set(values)))}
        return tuple(codes), [codes[value] for value in values]

    def labels(self, rows: Indices, max_classes: int) -> Labels:
        """These rows' labels: numbers if every one is a number, so that 2 sorts before 10."""
        if self.is_numeric and not np.isnan(values := self.numbers[rows]).any():
            self._check_count(len(set(values.tolist())), max_classes)
            whole = (values == values.round()).all() and np.abs(values).max() < 2**53
            return values.astype(np.int64) if whole else values
        names, codes = self.categories(rows)
        self._check_count(len(names), max_classes)
        if max(map(len, names)) > MAX_LABEL_LENGTH:
            raise TableError(
                f"Column “{self.name}” has labels longer than {MAX_LABEL_LENGTH} characters. "
                "Choose a column of class names."
            )
        return np.array(names)[codes]

    def understood(self, count: int) -> list[str]:
        """The first cells as they are read: a number in its plain spelling, and "" for no value."""
        cells = [" ".join(cell.split()) for cell in islice(self.cells, count)]
        if not self.is_numeric:
            return ["" if cell.lower() in self.conventions.no_text else cell for cell in cells]
        if self.decimal_mark is None and self.conventions.strict:
            return cells
        values = spelling.to_numbers(cells, self.decimal_mark or ".").tolist()
        return [
            "" if self._is_missing(cell) else cell if math.isnan(value) else f"{value:.15g}"
            for cell, value in zip(cells, values, strict=True)
        ]

    def doubts(self) -> list[Doubt]:
        """What this column leaves open."""
        asked = self.conventions.asked
        if self.is_numeric and self.decimal_mark is None:
            answers = {"A point, as in 1,234.5": ".", "A comma, as in 1.234,5": ","}
            return [Doubt("decimal", f"{self._ambiguity}. Which is the decimal mark?", answers)]
        are_codes = self.sample and all(SHORT_CODE.fullmatch(cell.strip()) for cell in self.sample)
        if asked.missing is None and are_codes and "NA" in map(str.strip, self.cells):
            others = [mark for mark in USUAL_MISSING if mark != "NA"]
            meanings = {"A missing value": list(USUAL_MISSING), "A name like the others": others}
            return [Doubt("missing", f"What is NA in column “{self.name}”?", meanings)]
        return []

    def _cells_in(self, rows: Indices) -> list[str]:
        cells = list(self.cells)
        return [cells[row] for row in rows.tolist()]

    def _is_missing(self, cell: str) -> bool:
        with suppress(ValueError):
            if float(cell) in self.conventions.missing_numbers:
                return True
        return self.is_gap(cell)

    def _check_count(self, count: int, max_classes: int) -> None:
        if count > max_classes:
            raise TableError(
                f"Column “{self.name}” has {count:,} different values, and a label may have "
                f"{max_classes} at most. Choose a column that sorts the rows into a few classes."
            )

    @cached_property
    def decimal_mark(self) -> str | None:
        """None if a cell could be read in two ways, and nothing tells which is meant."""
        if stated := self.conventions.asked.decimal:
            return stated
        shown = spelling.marks_shown(self.sample)
        if len(shown) == 1:
            return shown.pop()
        if self.conventions.usual_mark and not shown:
            return self.conventions.usual_mark
        return None if self._ambiguity else "."

    @cached_property
    def _ambiguity(self) -> str:
        """The first cell that could be read in two ways, in words."""
        for line, cell in zip(self.lines, map(str.strip, self.cells), strict=True):
            has_mark = "," in cell or "." in cell
            if has_mark and spelling.is_ambiguous(cell) and not THOUSANDS_OF_MONEY.match(cell):
                small, large = sorted(spelling.readings(cell).values(), key=abs)
                return (
                    f"Line {line}: “{cell}” in column “{self.name}” could be {small:g} or {large:g}"
                )
        return ""
