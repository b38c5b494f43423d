"""`read_table`: the stages of reading, put together."""

from os import PathLike
from pathlib import Path

import numpy as np

from boundarylab.core.arrays import Mask
from boundarylab.core.table import records
from boundarylab.core.table.cells import OTHER_MARK, is_ambiguous, marks_shown
from boundarylab.core.table.column import Column
from boundarylab.core.table.layout import Layout, column_names, ends_with_summary
from boundarylab.core.table.records import MAX_BYTES, TableError
from boundarylab.core.table.table import Table
from boundarylab.core.validation import check_choice


def read_table(
    path_or_bytes: str | PathLike[str] | bytes | bytearray | memoryview,
    *,
    decimal: str | None = None,
) -> Table:
    """Read a CSV or TSV file. `decimal`, "." or ",", settles numbers such as 1,234."""
    if decimal is not None:
        check_choice("decimal", decimal, OTHER_MARK)
    return table_in(records.decode(_load(path_or_bytes)), decimal)


def table_in(text: str, decimal: str | None = None) -> Table:
    separator = records.find_separator(text)
    lines, rows = records.read_records(text, separator)
    if not any(cell.strip(records.SEPARATORS + " ") for row in rows for cell in row):
        raise TableError("The file is empty.")
    layout = Layout(rows)
    header, start = layout.find_header()
    line_numbers, rows = np.array(lines[start:], dtype=np.intp), rows[start:]
    if not rows:
        raise TableError("The file has a header but no rows below it.")
    if header and 2 * sum(any(row[len(header) :]) for row in layout.body) > len(layout.body):
        # An unquoted decimal comma also makes rows longer than their header.
        could_be_r = separator != "," or '"' in text
        header = _name_row_names(header, layout, could_be_r, lines[start - 1])
    width = len(header) or layout.width
    records.check_size(len(rows), len(rows) * width)

    too_long = _square_off(rows, width)
    summary = np.zeros(len(rows), dtype=bool)
    summary[-1] = ends_with_summary(rows)
    mark = _usual_mark(layout, separator)
    names = column_names(header or [""] * width)
    columns = [
        Column(name, cells, line_numbers, decimal, mark)
        for index, (name, cells) in enumerate(zip(names, zip(*rows, strict=True), strict=True))
        if any(header[index : index + 1]) or any(map(str.strip, cells))
    ]
    table = Table(columns, line_numbers, {"too many cells": too_long, "a total": summary})
    if not table.numeric_columns:
        raise TableError(
            f"No column holds numbers, and a feature must. Line {lines[-1]} reads "
            f"“{separator.join(rows[-1])[:80]}”. Remove any units or words from the numbers."
        )
    return table


def _load(source: str | PathLike[str] | bytes | bytearray | memoryview) -> bytes:
    if isinstance(source, str) and "\n" in source:
        raise TableError("A string is taken as a path. To read text, pass text.encode().")
    if isinstance(source, str | PathLike):
        with Path(source).open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    if len(source) > MAX_BYTES:
        raise TableError(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")
    return bytes(source)


def _name_row_names(header: list[str], layout: Layout, could_be_r: bool, line: int) -> list[str]:
    """R's write.table gives the column of row names no cell in the header."""
    are_names = len({row[0] for row in layout.body}) == len(layout.body)
    if could_be_r and are_names and not any(any(row[len(header) + 1 :]) for row in layout.body):
        return ["", *header]
    raise TableError(
        f"The header on line {line} has {len(header)} names, but the rows have {layout.width} "
        "cells. Name every column; and if numbers have decimal commas, separate cells with "
        "semicolons."
    )


def _square_off(rows: list[list[str]], width: int) -> Mask:
    """Give every row `width` cells. Return which had something beyond them."""
    too_long = np.zeros(len(rows), dtype=bool)
    for index, row in enumerate(rows):
        if len(row) != width:
            too_long[index] = any(map(str.strip, row[width:]))
            rows[index] = row[:width] + [""] * (width - len(row))
    return too_long


def _usual_mark(layout: Layout, separator: str) -> str | None:
    """The decimal mark for a column that does not show its own, if the file leaves no doubt."""
    cells = [row[index] for row in layout.body for index in layout.numeric[:20]]
    if len(shown := marks_shown(cells)) == 1:
        return shown.pop()
    # Semicolons are used where the comma is the decimal mark.
    mark = "," if separator == ";" else "."
    return None if any(OTHER_MARK[mark] in cell and is_ambiguous(cell) for cell in cells) else mark
