"""Finding the table among a file's records: past any title, with a header or without."""

from collections import Counter
from itertools import pairwise

from boundarylab.core.table.cells import is_gap, is_number, mostly_numbers
from boundarylab.core.table.records import SAMPLE_ROWS, TableError, usual_width

SUMMARY_WORDS = frozenset({"total", "totals", "grand total", "sum", "average", "mean"})


class Layout:
    """What the first records show of the table's shape."""

    def __init__(self, records: list[list[str]]) -> None:
        self.sample = [[cell.strip() for cell in row] for row in records[:SAMPLE_ROWS]]
        self.width = usual_width(self.sample)
        if self.width == 1:
            raise TableError(
                "There is only one column, and a table needs a feature and a label. "
                "Separate cells with commas, semicolons or tabs."
            )
        regular = [row for row in self.sample if len(row) == self.width]
        self.body = regular[len(regular) // 2 :]  # the later half is clear of any title
        self.usual_filled = Counter(map(_filled, self.body)).most_common(1)[0][0]
        columns = zip(*self.body, strict=True)
        self.numeric = [index for index, cells in enumerate(columns) if mostly_numbers(cells)]

    def find_header(self) -> tuple[list[str], int]:
        """The header's cells (none, if there is no header), and where the rows start."""
        wide = [index for index, row in enumerate(self.sample) if self._is_wide(row)] or [0]
        first_whole = next((i for i in wide if self._is_whole_row(self.sample[i])), wide[0] + 1)
        # The header is the line above the data with words where numbers belong, and the most names.
        ranked = [
            (self._words(row) > 0, _names(row), self._words(row), index)
            for index, row in enumerate(self.sample[:first_whole])
            if index in wide and not self._shares_a_label(index)
        ]
        if ranked and (max(ranked)[0] or not self.numeric):
            index = max(ranked)[-1]
        elif self._has_numbers_as_names(first_whole):
            index = first_whole
        else:
            return [], wide[0]
        header = self.sample[index]
        if header[0] == "#" and len(header) > self.width:  # NumPy's savetxt writes "# x y"
            header = header[1:]
        return header, index + 1

    def _is_wide(self, row: list[str]) -> bool:
        return _filled(row) >= max(2, self.usual_filled // 2)

    def _is_whole_row(self, row: list[str]) -> bool:
        return (
            len(row) >= self.width - 1
            and _filled(row) >= self.usual_filled
            and any(is_number(row[index]) for index in self.numeric if index < len(row))
            and self._words(row) == 0
        )

    def _words(self, row: list[str]) -> int:
        cells = (row[index] for index in self.numeric if index < len(row))
        return sum(not is_gap(cell) and not is_number(cell) for cell in cells)

    def _shares_a_label(self, index: int) -> bool:
        """A record with a number, and with text that recurs below, is a row and not a header."""
        row = self.sample[index]
        return any(map(is_number, row)) and any(
            cell == below and column not in self.numeric and cell
            for other in self.sample[index + 1 :]
            if other != row
            for column, (cell, below) in enumerate(zip(row, other, strict=False))
        )

    def _has_numbers_as_names(self, index: int) -> bool:
        """Such as pandas' "0,1,2" or "country,2023,2024", above rows that look nothing like it."""
        if index >= len(self.sample) or self._shares_a_label(index):
            return False
        names = [cell for cell in self.sample[index] if is_number(cell)]
        if len(names) < 2 or not all(name.isdecimal() and len(name) <= 4 for name in names):
            return False
        counts_up = all(int(b) == int(a) + 1 for a, b in pairwise(names))
        first = int(names[0])
        has_fractions = any(is_number(c) and not c.isdecimal() for row in self.body for c in row)
        has_text = len(names) < _filled(self.sample[index])
        return counts_up and (
            has_fractions if first == 0 else first > 1800 and (has_fractions or has_text)
        )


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


def ends_with_summary(rows: list[list[str]]) -> bool:
    """Whether the last row is a spreadsheet's total, and not one more of a class called "sum"."""
    return len(rows) > 1 and any(
        cell.strip(" :").lower() in SUMMARY_WORDS
        and sum(row[column : column + 1] == [cell] for row in rows) == 1
        for column, cell in enumerate(rows[-1])
    )


def _names(row: list[str]) -> int:
    """How many different cells could name a column, as a rule of dashes or "(mm)" could not."""
    return len({cell for cell in row if cell.strip("-:") and cell[0] not in "(["})


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")
