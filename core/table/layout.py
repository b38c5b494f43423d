"""Finding the table among a file's records: past any title, with a header or without."""

import re
from collections import Counter

from boundarylab.core.table.cells import is_gap, is_number, mostly_numbers
from boundarylab.core.table.errors import TableError
from boundarylab.core.table.records import usual_width

LABEL_NAME = re.compile(
    r"label|class|target|species|category|outcome|diagnosis|survived|variety", re.IGNORECASE
)
YEAR = re.compile(r"(18|19|20)\d\d")


class Layout:
    """What the first records show of the table's shape. An index counts among those records."""

    def __init__(self, records: list[list[str]]) -> None:
        self.sample = [[cell.strip() for cell in row] for row in records]
        self.width = usual_width(self.sample)
        if self.width == 1:
            raise TableError(
                "There is only one column, and a table needs a feature and a label. "
                "If its cells are not parted by commas, semicolons or tabs, give the separator."
            )
        regular = [row for row in self.sample if len(row) == self.width]
        self.body = regular[len(regular) // 2 :]  # the later half is clear of any title
        self.usual_filled = Counter(map(filled, self.body)).most_common(1)[0][0]
        columns = zip(*self.body, strict=True)
        self.numeric = [index for index, cells in enumerate(columns) if mostly_numbers(cells)]
        self._wide = [index for index, row in enumerate(self.sample) if self._is_wide(row)] or [0]
        self.top = self._wide[0]  # the first record that is no title

    def find_header(self) -> int | None:
        """The header's index, if there is a header."""
        whole = (index for index in self._wide if self._is_whole_row(self.sample[index]))
        first_whole = next(whole, self.top + 1)
        # The header is the line above the data with words where numbers belong, and the most names.
        ranked = [
            (self._words(row) > 0, _names(row), self._words(row), index)
            for index, row in enumerate(self.sample[:first_whole])
            if index in self._wide and not self.shares_a_label(index)
        ]
        if ranked and (max(ranked)[0] or not self.numeric):
            return max(ranked)[-1]
        return self.header_of_numbers(first_whole)

    def header_of_numbers(self, first_whole: int) -> int | None:
        """The index of a header that has numbers above the numbers, as a row would."""
        candidates = (index for index in (self.top, first_whole) if index < len(self.sample))
        return next(filter(self._has_numbers_as_names, candidates), None)

    def could_be_either(self, index: int) -> bool:
        """Whether nothing proves this record to be a header, or a row."""
        if self._words(self.sample[index]) or self.shares_a_label(index):
            return False
        # Without numbers, names stand out above columns that keep repeating a few other values.
        columns = zip(self.sample[index], *self.sample[index + 1 :], strict=False)
        apart = (name not in cells and 2 * len({*cells}) <= len(cells) for name, *cells in columns)
        return bool(self.numeric) or sum(apart) < 2

    def shares_a_label(self, index: int) -> bool:
        """A record with text that recurs below is a row, if it has a number or mostly recurs."""
        row = self.sample[index]
        recurring = {
            column
            for other in self.sample[index + 1 :]
            if other != row
            for column, (cell, below) in enumerate(zip(row, other, strict=False))
            if cell and cell == below and column not in self.numeric
        }
        if not self.numeric and 2 * len(recurring) > len(row):
            return True
        return bool(recurring) and any(map(is_number, row))

    def _is_wide(self, row: list[str]) -> bool:
        return filled(row) >= max(2, self.usual_filled // 2)

    def _is_whole_row(self, row: list[str]) -> bool:
        return (
            len(row) >= self.width - 1
            and filled(row) >= self.usual_filled
            and any(is_number(row[index]) for index in self.numeric if index < len(row))
            and self._words(row) == 0
        )

    def _words(self, row: list[str]) -> int:
        cells = (row[index] for index in self.numeric if index < len(row))
        return sum(not is_gap(cell) and not is_number(cell) for cell in cells)

    def _has_numbers_as_names(self, index: int) -> bool:
        """Such as pandas' "0,1,2", or "0,1,label", or "country,2010,2020"."""
        names, below = list(filter(None, self.sample[index])), self.sample[index + 1 :]
        if self.shares_a_label(index) or not below:
            return False
        if names == [str(position) for position in range(len(names))]:
            columns = zip(self.sample[index], *self.body, strict=False)
            return not all(name in cells for name, *cells in columns)
        return any(map(LABEL_NAME.fullmatch, names)) or (_years(names) and not _years(below[0]))


def column_names(header: list[str]) -> list[str]:
    """One distinct name for each column."""
    names: list[str] = []
    for number, cell in enumerate(header, start=1):
        name = stem = " ".join(cell.split()) or f"column {number}"
        copies = 1
        while name in names:
            copies += 1
            name = f"{stem} ({copies})"
        names.append(name)
    return names


def filled(row: list[str]) -> int:
    """How many cells hold anything."""
    return sum(bool(cell.strip()) for cell in row)


def _years(row: list[str]) -> bool:
    numbers = list(filter(is_number, row))
    return len(numbers) > 1 and numbers == sorted(set(filter(YEAR.fullmatch, numbers)))


def _names(row: list[str]) -> int:
    """How many different cells could name a column, as a rule of dashes or "(mm)" could not."""
    return len({cell for cell in row if cell.strip("-:") and cell[0] not in "(["})
