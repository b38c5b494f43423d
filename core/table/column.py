"""One column of a table, read as numbers or as text when it is first needed."""

import math
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, filterfalse, islice

import numpy as np

from boundarylab.core.arrays import Floats, Indices, Labels, Mask
from boundarylab.core.preprocessing.encoding import MAX_CATEGORIES
from boundarylab.core.table import cells as spelling
from boundarylab.core.table.errors import TableError
from boundarylab.core.table.grid import PackedCells
from boundarylab.core.table.options import USUAL_MISSING, Doubt, Reading

SAMPLE_CELLS = 200  # a column's type and its decimal mark are judged from this many values
MAX_LABEL_LENGTH = 100
MOST_LEVELS = 12  # of a column such as 0, 1, 2, 3+
THOUSANDS_OF_MONEY = re.compile(rf"[-(]?{spelling.CURRENCY}.*,")  # as in $45,000
# A class that a number can stand for with no loss: not 007, 1.10, 1-, $5 or one of 16 digits.
PLAIN_NUMBER = re.compile(r"[-+−]?(0|[1-9]\d{0,14})([.,](0*|\d*[1-9]|\d+[eE][-+]?\d+))?")
MAY_HAVE_NOTATION = re.compile(r"[$€£¥₹%-](?<!\D-)")  # quick to rule out
# 950 beside 1.251, or 95 beside 1.250: whoever wrote those decimals would have written these.
MAY_BE_GROUPED = re.compile(r"(?s)(?=.* [1-9]\d{0,2} ).*( \d{3}|[.,]\d\d0) ")


@dataclass(eq=False)
class Conventions:
    """What holds for every column of a file."""

    asked: Reading
    usual_mark: str | None  # the decimal mark that the file uses, if that is clear
    strict: bool  # whether a number that could be read in two ways is refused
    unusable: Mask  # the rows, such as totals, that are no part of any column

    @cached_property
    def missing_numbers(self) -> list[float]:
        """The marks that are numbers, so that -999 also stands for -999.0."""
        return [float(mark) for mark in self.asked.marks if re.fullmatch(r"-?\d+(\.\d+)?", mark)]


@dataclass(eq=False)
class Column:
    """A name and the cells below it."""

    name: str
    written: PackedCells
    lines: Indices
    conventions: Conventions
    name_is_blank: bool  # in a header, as pandas and R leave the name of their index
    role: str  # "label" or "no feature", if the file declares it
    like: "Column | None"  # its namesake in a table that was read before

    @cached_property
    def cells(self) -> PackedCells:
        """Those of unusable rows are empty."""
        return self.written.blanked(np.flatnonzero(self.conventions.unusable).tolist())

    @cached_property
    def sample(self) -> list[str]:
        """Some cells that hold something, from all the way down the column."""
        spread = islice(self.cells, 0, None, 1 + len(self.cells) // SAMPLE_CELLS)
        found = list(filterfalse(self.is_gap, spread))
        return found or list(islice(filterfalse(self.is_gap, self.cells), SAMPLE_CELLS))

    @property
    def stated_type(self) -> str | None:
        """The type that the reader or the file gave it."""
        return (self.conventions.asked.types or {}).get(self.name)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column holds numbers, and not text."""
        if self.stated_type:
            return self.stated_type == "number"
        if self.like:
            return self.like.is_numeric
        return spelling.mostly_numbers(self.sample) and not (self._has_levels() or self._unlike)

    @property
    def type(self) -> str:
        """As `types` would give it."""
        return "number" if self.is_numeric else "text"

    @cached_property
    def can_be_feature(self) -> bool:
        """Whether it holds numbers, or few enough categories to give each a 0/1 column."""
        return self.is_numeric or 0 < self.count_values(MAX_CATEGORIES) <= MAX_CATEGORIES

    @cached_property
    def numbers(self) -> Floats:
        """Each cell's value, or NaN."""
        conventions = self.conventions
        if self._ambiguity and conventions.strict:
            raise TableError(
                f"{self._ambiguity}. Give the decimal mark: decimal='.' or decimal=','."
            )
        blocks = self.cells.blocks()
        values = np.concatenate([spelling.to_numbers(block, self._mark) for block in blocks])
        if conventions.asked.missing is not None:
            values[list(map(self.is_gap, self.cells))] = np.nan
            for number in conventions.missing_numbers:
                values[values == number] = np.nan
        return values

    @cached_property
    def classes(self) -> dict[str, str]:
        """The label that each different cell spells. Cells that spell none are not listed."""
        labels = {cell: " ".join(cell.split()) for cell in set(self.cells)}
        return {cell: label for cell, label in labels.items() if not self._is_no_label(label)}

    @cached_property
    def has_numbers_as_classes(self) -> bool:
        """Whether, as the label, it gives numbers, so that 2 sorts before 10."""
        if self.like:
            return self.is_numeric and self.like.has_numbers_as_classes
        names = map(str.strip, filterfalse(self._is_missing, set(self.cells)))
        return self.is_numeric and bool(self.stated_type or all(map(PLAIN_NUMBER.fullmatch, names)))

    def is_gap(self, cell: str) -> bool:
        """Whether the cell says that there is no number."""
        return cell.strip().lower() in spelling.NO_NUMBER or self._is_marked(cell.strip())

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

    def texts(self) -> list[str]:
        """Each row's text, or ""."""
        return [self.classes.get(cell, "") for cell in self.cells]

    def categories(
        self, rows: Indices, known: tuple[str, ...] = ()
    ) -> tuple[tuple[str, ...], list[int]]:
        """The `known` values, or else those in these rows, and each row's position among them."""
        values = [self.classes[cell] for cell in self._cells_in(rows)]
        codes = {value: code for code, value in enumerate(known or sorted(set(values)))}
        return tuple(codes), [codes[value] for value in values]

    def labels(self, rows: Indices, max_classes: int) -> Labels:
        """These rows' labels."""
        if self.has_numbers_as_classes and not np.isnan(values := self.numbers[rows]).any():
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

    def understood(self, count: int, *, as_label: bool = False) -> list[str]:
        """The first cells as they are read: a number in its plain spelling, and "" for no value."""
        cells = [" ".join(cell.split()) for cell in islice(self.written, count)]
        if not (self.has_numbers_as_classes if as_label else self.is_numeric):
            return ["" if self._is_no_label(cell) else cell for cell in cells]
        if self._ambiguity and self.conventions.strict:
            return cells
        values = spelling.to_numbers(cells, self._mark)
        return [
            "" if self._is_missing(cell) else cell if math.isnan(value) else f"{value:.15g}"
            for cell, value in zip(cells, values.tolist(), strict=True)
        ]

    def doubts(self) -> list[Doubt]:
        """What this column leaves open."""
        asked, found = self.conventions.asked, []
        if self.is_numeric and self._ambiguity:
            marks = [("A point, as in 1,234.5", "."), ("A comma, as in 1.234,5", ",")]
            answers = dict(marks if self._mark == "." else reversed(marks))
            question = f"{self._ambiguity}. Which is the decimal mark?"
            found.append(Doubt("decimal", question, answers))
        if not self.stated_type and (odd := self._oddity()):
            kinds = [("Numbers", "number"), ("Categories", "text")]
            in_order = kinds if self.is_numeric else reversed(kinds)
            types = {words: {**(asked.types or {}), self.name: kind} for words, kind in in_order}
            found.append(Doubt("types", f"Column “{self.name}” {odd}. What does it hold?", types))
        if not (self.stated_type or self.like) and (twins := self._two_spellings()):
            question = (
                f"Column “{self.name}” has both “{twins[0][:40]}” and “{twins[1][:40]}”. "
                "Are they different values? If not, mend the file."
            )
            as_written = {**(asked.types or {}), self.name: "text"}
            found.append(Doubt("types", question, {"Yes": as_written}))
        return found

    def doubt_about(self, mark: str) -> Doubt:
        """The question of whether one of the usual marks for a missing value is meant as one."""
        others = [other for other in USUAL_MISSING if other.lower() != mark.lower()]
        meanings = {"A missing value": list(USUAL_MISSING), "A name like the others": others}
        return Doubt("missing", f"What is {mark} in column “{self.name}”?", meanings)

    @cached_property
    def _marks(self) -> frozenset[str]:
        return frozenset({"", *map(str.lower, self.conventions.asked.marks)})

    def _is_marked(self, text: str) -> bool:
        """Whether it stands for a missing value. Given a type and the marks, no other does."""
        return text.lower() in self._marks or (
            spelling.is_error(text)
            and not (self.stated_type and self.conventions.asked.missing is not None)
        )

    def _is_no_label(self, text: str) -> bool:
        if self.is_numeric and (
            self.conventions.asked.missing is None or self.has_numbers_as_classes
        ):
            return self.is_gap(text)
        return self._is_marked(text)

    @cached_property
    def _unlike(self) -> list[str]:
        """Two numbers, here or in its namesake, that are not written one way."""
        both = [self.cells, self.like.cells] if self.like else [self.cells]
        may_differ = any(cells.holds(MAY_HAVE_NOTATION) for cells in both)
        if not (may_differ and spelling.mostly_numbers((self.like or self).sample)):
            return []
        return spelling.in_two_notations(chain(*both))

    def _oddity(self) -> str:
        """Why it may hold either numbers or categories, or ""."""
        if self._unlike and (self.is_numeric or not self.like):
            (one, other), (a, b) = self._unlike, spelling.to_numbers(self._unlike, self._mark)
            return f"mixes “{one[:40]}” and “{other[:40]}”, which as numbers are {a:g} and {b:g}"
        return "" if self.like else next((f"has “{w[:40]}” among numbers" for w in self._words), "")

    @cached_property
    def _words(self) -> Counter[str]:
        """What is no number in a column that is mostly numbers, and few enough to be categories."""
        if len(set(self.sample)) > MAX_CATEGORIES or not spelling.mostly_numbers(self.sample):
            return Counter()
        counts = Counter(map(str.strip, self.cells))
        words = filterfalse(spelling.is_number, filterfalse(self.is_gap, counts))
        return Counter({word: counts[word] for word in words if len(counts) <= MAX_CATEGORIES})

    def _has_levels(self) -> bool:
        """As 0, 1, 2, 3+ has. A unit, a slip or the header again has no digit and comes once."""
        words = [word for word in self._words if word != self.name]
        if not any(self._words[word] > 1 or re.search(r"\d", word) for word in words):
            return False
        values = {cell.strip() for cell in set(self.cells) if not self.is_gap(cell)}
        return len(values) <= MOST_LEVELS and all(map(str.isdecimal, values - {*self._words}))

    def _two_spellings(self) -> tuple[str, str] | None:
        """Categories that differ only in case, in the width of letters or by a full stop."""
        if self.is_numeric or not self.can_be_feature:
            return None
        seen: dict[str, str] = {}
        for value in sorted(set(self.classes.values())):
            plain = unicodedata.normalize("NFKC", value).casefold().removesuffix(".")
            if seen.setdefault(plain, value) != value:
                return seen[plain], value
        return None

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
    def _marks_shown(self) -> set[str]:
        """The decimal mark that was given, or those that this column proves, or its namesake."""
        if stated := self.conventions.asked.decimal:
            return {stated}
        shown, like = spelling.marks_shown(self.sample), self.like
        if shown or not like or like._ambiguity:
            return shown
        marks = {like._mark, self.conventions.usual_mark or like._mark}  # two, if the files differ
        return marks if re.search("[.,]", "".join(like.sample)) else shown

    @cached_property
    def _mark(self) -> str:
        if len(self._marks_shown) == 1:
            return next(iter(self._marks_shown))
        return "." if self._marks_shown else self.conventions.usual_mark or "."

    @cached_property
    def _ambiguity(self) -> str:
        """The first cell that could be read in two ways with nothing to tell which, in words."""
        if len(self._marks_shown) == 1:
            return ""
        # The rest of the file cannot speak for money, or for what looks like thousands.
        text = f" {' '.join(self.sample)} "
        is_apart = re.search(spelling.CURRENCY, text) or (
            self._mark in text and MAY_BE_GROUPED.match(text)
        )
        if self.conventions.usual_mark and not (self._marks_shown or is_apart):
            return ""
        for line, cell in zip(self.lines, map(str.strip, self.cells), strict=True):
            is_clear = self._mark == "." and THOUSANDS_OF_MONEY.match(cell)
            if ("," in cell or "." in cell) and not is_clear and spelling.is_ambiguous(cell):
                small, large = sorted(spelling.readings(cell).values(), key=abs)
                return (
                    f"Line {line}: “{cell}” in column “{self.name}” could be {small:g} or {large:g}"
                )
        return ""
