"""A column's cells in little memory: three million separate strings would take over 100 MB."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

BLOCK_ROWS = 500
_BETWEEN = "\0"  # text that has this character is refused


class PackedCells:
    """Cells, joined into one string for each block of rows. Only the last block may be short."""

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
