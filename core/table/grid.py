"""The rows below the header, made equally long and kept by column."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import countOf

import numpy as np

from boundarylab.core.table.errors import check_size
from boundarylab.core.table.layout import filled
from boundarylab.core.table.records import Record

BLOCK_ROWS = 500
_BETWEEN = "\0"  # text that has this character is refused
SUMMARY_WORDS = frozenset(
    {"total", "totals", "grand total", "sum", "average", "mean"}
    | {"summe", "gesamt", "mittelwert", "somme", "moyenne", "suma", "promedio", "totale", "totaal"}
)
# These may name a statistic, but Max is also a person, and SD a state.
STATISTICS = re.compile(
    r"s[de]m?|std?\.? ?(dev\.?)?|standard (deviation|error)|var(iance)?|median|min(imum)?"
    r"|max(imum)?|count|n|range|iqr|mode|avg\.?"
)
LONGEST_FOOTER = 10


class PackedCells:
    """Cells, joined into one string for each block of rows. Only the last block may be short.

    Three million separate strings would take over 100 MB.
    """

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._count = 0

    def add_block(self, cells: Sequence[str]) -> None:
        self._blocks.append(_BETWEEN.join(cells))
        self._count += len(cells)

    def blanked(self, rows: Sequence[int]) -> "PackedCells":
        """With nothing in these rows."""
        if not rows:
            return self
        cells, copy = list(self), PackedCells()
        for row in rows:
            cells[row] = ""
        for start in range(0, len(cells), BLOCK_ROWS):
            copy.add_block(cells[start : start + BLOCK_ROWS])
        return copy

    def holds(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, self._blocks))

    def blocks(self) -> Iterator[list[str]]:
        return (block.split(_BETWEEN) for block in self._blocks)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.blocks())

    def __getitem__(self, row: int) -> str:
        block, place = divmod(row, BLOCK_ROWS)
        return self._blocks[block].split(_BETWEEN, place + 1)[place]


class Grid:
    def __init__(self, records: Iterator[Record], width: int) -> None:
        self.columns = [PackedCells() for _ in range(width)]
        lines: list[int] = []
        too_long: list[bool] = []
        while block := list(islice(records, BLOCK_ROWS)):
            lines += (record.line for record in block)
            check_size(len(lines), width)
            rows = [record.cells for record in block]
            too_long += (any(map(str.strip, row[width:])) for row in rows)
            rows = [row if len(row) == width else (row + [""] * width)[:width] for row in rows]
            for column, cells in zip(self.columns, zip(*rows, strict=True), strict=True):
                column.add_block(cells)
        self.lines = np.array(lines, dtype=np.intp)
        self.too_long = np.array(too_long, dtype=bool)  # which rows had something beyond `width`

    def find_footer(self, usual_filled: int) -> list[int]:
        """How many last rows may be totals, or notes below those. The likelier count is first."""
        least, marked = 0, []
        for count in range(1, min(LONGEST_FOOTER + 1, len(self.lines))):
            row = len(self.lines) - count
            is_total = any(is_summary(column, row) for column in self.columns)
            if is_total or any(_is_statistic(column, row) for column in self.columns):
                marked.append(count)
                least = count if is_total else least
            elif filled([column[row] for column in self.columns]) >= usual_filled:
                break
        return sorted({least, *marked[-1:]}, reverse=len(marked) > 1)


def is_summary(column: PackedCells, row: int) -> bool:
    """Whether the cell marks its row as a total, and is not one more of a class called "sum"."""
    cell = column[row]
    return cell.strip(" :").lower() in SUMMARY_WORDS and countOf(column, cell) == 1


def _is_statistic(column: PackedCells, row: int) -> bool:
    cell = column[row]
    return bool(STATISTICS.fullmatch(cell.strip(" :").lower())) and countOf(column, cell) == 1
