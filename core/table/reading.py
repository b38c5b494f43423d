"""`read_table`: the stages of reading, put together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, dropwhile, islice
from os import PathLike
from pathlib import Path

import numpy as np

from boundarylab.core.table import workbook
from boundarylab.core.table.cells import OTHER_MARK, is_ambiguous, marks_shown
from boundarylab.core.table.column import Column, Conventions
from boundarylab.core.table.decoding import decode, tidied
from boundarylab.core.table.dialects import declared_in
from boundarylab.core.table.errors import MAX_BYTES, TableError, UnusableFile
from boundarylab.core.table.grid import Grid
from boundarylab.core.table.layout import Layout, column_names
from boundarylab.core.table.options import Doubt, Reading
from boundarylab.core.table.records import SAMPLE_ROWS, Record, find_separator, records_in
from boundarylab.core.table.table import Table


def read_table(
    path_or_bytes: str | PathLike[str] | bytes | bytearray | memoryview,
    *,
    header: bool | int | None = None,
    footer: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    sheet: str | int | None = None,
    types: Mapping[str, str] | None = None,
    like: Table | None = None,
) -> Table:
    """Read a CSV, TSV, ARFF or .xlsx file. Whatever is left as None is worked out from the file.

    header      True, False, or the line that holds the columns' names, counted from 1
    footer      how many rows at the end, such as totals, to leave out
    separator   one character; or "tabs" or "whitespace", of which a run counts as one
    decimal     "." or ",", for numbers such as 1,234
    encoding    such as "cp1251" or "gbk"
    missing     the marks for a missing value, in place of NA, ? and the like
    sheet       a workbook's sheet, by name or by position from 0
    types       "text" or "number" for some columns, as in {"kids": "text"}
    like        a table whose reading, types and categories this one takes, such as training data
    """
    asked = Reading(header, footer, separator, decimal, encoding, missing, sheet, types)
    if like is not None:
        if not isinstance(like, Table):
            raise TableError("like must be a table that read_table gave.")
        asked = asked.over(like.passed_on)
    file = decode(_load(path_or_bytes), asked)
    found = replace(asked, encoding=file.encoding, sheet=file.sheet)
    if file.sheet is not None:
        found = replace(found, separator=workbook.SEPARATOR)
    table = table_in(file.text, found, file.doubts, like=like)
    for name in types or ():
        table.column(name)  # which refuses a name that is misspelt
    # Where the table ends, and its sheet, are a file's own. A title may be too.
    table.passed_on = replace(asked, footer=None, sheet=None)
    if asked.header is None and table.reading.header is not None:
        table.passed_on = replace(table.passed_on, header=bool(table.reading.header))
    return table


def read_text(text: str, reading: Reading) -> Table:
    """A number that could be read in two ways is a question here, and no refusal."""
    if not text.isascii():
        text = text.encode(errors="replace").decode()  # JSON can hold half of a character
    return table_in(tidied(text), reading, strict=False)


def table_in(
    text: str,
    asked: Reading,
    doubts: Sequence[Doubt] = (),
    *,
    strict: bool = True,
    like: Table | None = None,
    label: str = "",
) -> Table:
    """The table in a file's text, with its `label` if that is known.

    Unless `strict`, the caller shows the doubts and the rows left out: `select` warns of neither,
    and a number in doubt is guessed, not refused.
    """
    if not re.search(r"[^\s,;|]", text):
        raise UnusableFile("The file is empty.")
    text, declared, roles = (
        (text, Reading(), {label: "label"}) if asked.separator else declared_in(text)
    )
    given, asked = asked, asked.over(declared)
    separator = asked.separator or find_separator(text)
    records = records_in(text, separator)
    sample, records = _sample(records, asked.header)
    layout = Layout([record.cells for record in sample])
    index = _header_index(layout, sample, asked.header)
    # An unquoted decimal comma also makes rows longer than their header.
    has_points = "." in marks_shown(cell for row in layout.body for cell in row[:20])
    could_be_r = separator != "," or '"' in text or (has_points and 0 not in layout.numeric)
    header = [] if index is None else _header(layout, index, sample[index].line, could_be_r)
    start = layout.top if index is None else index + 1
    grid = Grid(chain(sample[start:], records), len(header) or layout.width)
    if not len(grid.lines):
        raise TableError("The file has a header but no rows below it.")

    footers = grid.find_footer(layout.usual_filled) if asked.footer is None else [asked.footer]
    footer = footers[0]
    if footers[1:]:
        doubts = [*doubts, _footer_doubt(grid, footers)]
    in_footer = np.arange(len(grid.lines), 0, -1) <= min(footer, len(grid.lines))
    faults = {"too many cells": grid.too_long, "a total": in_footer}
    usual_mark = _usual_mark(layout, separator)
    conventions = Conventions(asked, usual_mark, strict, grid.too_long | in_footer)
    written, columns = header or [""] * len(grid.columns), {}
    for name, cell, cells in zip(column_names(written), written, grid.columns, strict=True):
        if cell or any(map(str.strip, cells)):
            namesake = like.column(name) if like and name in like else None
            is_blank, role = bool(header) and not cell, roles.get(name, "")
            columns[name] = Column(name, cells, grid.lines, conventions, is_blank, role, namesake)
    if asked.header is None:
        doubts = [*doubts, *_header_doubts(layout, sample, index)]
    line = False if index is None else sample[index].line
    # A format that declares its reading will do so again.
    found = (
        given
        if declared.separator
        else replace(asked, header=line, footer=footer, separator=separator)
    )
    return Table(found, columns, grid.lines, faults, doubts, strict, like)


def _load(source: str | PathLike[str] | bytes | bytearray | memoryview) -> bytes:
    if isinstance(source, str) and "\n" in source:
        raise TableError("A string is taken as a path. To read text, pass text.encode().")
    if isinstance(source, str | PathLike):
        with Path(source).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    return bytes(source)


def _sample(records: Iterator[Record], header: int | None) -> tuple[list[Record], Iterator[Record]]:
    """The first records, which reach to a header on a given line, and those after them."""
    sample = list(islice(records, SAMPLE_ROWS))
    if not sample:
        raise UnusableFile("The file is empty.")
    if header and header > sample[-1].line:
        records = dropwhile(lambda record: record.line < header, records)
        sample = list(islice(records, SAMPLE_ROWS)) or sample
    return sample, records


def _header_index(layout: Layout, sample: list[Record], header: bool | int | None) -> int | None:
    if header is None:
        return layout.find_header()
    if isinstance(header, bool):
        return (layout.find_header() or layout.top) if header else None
    lines = [record.line for record in sample]
    if header not in lines:
        raise TableError(f"Line {header} cannot be the header: no row starts there.")
    return lines.index(header)


def _header(layout: Layout, index: int, line: int, could_be_r: bool) -> list[str]:
    """A cell for each column."""
    header, body = layout.sample[index], layout.body
    if header[0] == "#" and len(header) > layout.width:  # NumPy's savetxt writes "# x y"
        header = header[1:]
    if 2 * sum(any(row[len(header) :]) for row in body) <= len(body):
        return header
    # R's write.table gives the column of row names no cell in the header.
    are_names = 0 not in layout.numeric or len({row[0] for row in body}) == len(body)
    if could_be_r and are_names and not any(any(row[len(header) + 1 :]) for row in body):
        return ["", *header]
    raise TableError(
        f"The header on line {line} has {len(header)} names, but the rows have {layout.width} "
        "cells. Give the right separator or header, or name every column; and if numbers have "
        "decimal commas, separate cells with semicolons."
    )


def _header_doubts(layout: Layout, sample: list[Record], index: int | None) -> list[Doubt]:
    first = layout.top if index is None else index
    if not layout.could_be_either(first):
        return []
    line = sample[first].line
    answers = [("The columns' names", line), ("A row of data", False)]
    in_order = reversed(answers) if index is None else answers
    return [Doubt("header", _what_is(line, layout.sample[first]), dict(in_order))]


def _footer_doubt(grid: Grid, footers: list[int]) -> Doubt:
    row = len(grid.lines) - max(footers)
    answers = {
        "A summary of the rows" if n == max(footers) else "A row of data": n for n in footers
    }
    return Doubt("footer", _what_is(grid.lines[row], [c[row] for c in grid.columns]), answers)


def _what_is(line: int, cells: list[str]) -> str:
    shown = ", ".join([cell[:20] for cell in cells[:4]] + (["…"] if cells[4:] else []))
    return f"What is line {line}, “{shown}”?"


def _usual_mark(layout: Layout, separator: str) -> str | None:
    """The decimal mark for a column that does not show its own, if the file leaves no doubt."""
    cells = [row[index] for row in layout.body for index in layout.numeric[:20]]
    if len(shown := marks_shown(cells)) == 1:
        return shown.pop()
    # Semicolons are used where the comma is the decimal mark.
    mark = "," if separator == ";" else "."
    return None if any(OTHER_MARK[mark] in cell and is_ambiguous(cell) for cell in cells) else mark
