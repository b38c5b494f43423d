"""From a file's text to its records: rows of cells, each with the line on which it starts."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from boundarylab.core.table.cells import is_number
from boundarylab.core.table.errors import TableError, check_width
from boundarylab.core.table.options import RUNS

SAMPLE_ROWS = 100  # the separator and the header are judged from this many records
SAMPLE_CHARACTERS = 200_000
SEPARATORS = "\t;|,"  # on a tie the earlier wins, since commas also occur inside numbers
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[\t;|,]*(?=[\r\n])')  # a first line that Excel obeys


class Record(NamedTuple):
    line: int
    cells: list[str]


class Regularity(NamedTuple):
    """How well a separator parts a text."""

    numbers: int  # in the rows of the usual length
    rows: int  # of that length


def find_separator(text: str) -> str:
    """The separator that gives the most numbers in rows of one length."""
    best = find_character(text)
    if SEPARATOR_HINT.match(text):
        return best
    # Blanks also occur inside cells, so they must do better in one way and no worse in the other.
    known = fit(text, best)
    for blanks in RUNS:
        found = fit(text, blanks)
        if found != known and found.numbers >= known.numbers and found.rows >= known.rows:
            best, known = blanks, found
    return best


def find_character(text: str) -> str:
    """The best of the separators that are one character. A space comes last."""
    if hint := SEPARATOR_HINT.match(text):
        return hint[1]
    fits = {separator: fit(text, separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return " " if fits[best].numbers == 0 and fit(text, " ").rows > fits[best].rows else best


def fit(text: str, separator: str) -> Regularity:
    rows = []
    with suppress(TableError):  # a wrong separator can make quotes look unclosed
        for record in islice(_parse(text[:SAMPLE_CHARACTERS], separator), SAMPLE_ROWS):
            rows.append(record.cells)
    width = usual_width(rows)
    regular = [row for row in rows if len(row) == width > 1]
    return Regularity(sum(is_number(cell) for row in regular for cell in row[:20]), len(regular))


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells in a row, lone cells aside; the larger, on a tie."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def records_in(text: str, separator: str) -> Iterator[Record]:
    """Every record that is not blank, one at a time."""
    for record in _parse(text, separator):
        check_width(record.line, len(record.cells))
        yield record


def _parse(text: str, separator: str) -> Iterator[Record]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    last_line = text.count("\n") + (not text.endswith("\n"))
    ends_with_quote = text[-SAMPLE_CHARACTERS:].rstrip().endswith('"')
    # One at a time: a list of them, or a StringIO, would take several times the file's size.
    lines = (line[0] for line in re.finditer(r".+\n?|\n", text))
    if separator in RUNS:
        separator = RUNS[separator]
        run = re.compile(f"[\t{separator}]+")
        lines = (run.sub(separator, line.strip()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, width = 1, 2
    try:
        for row in reader:
            if reader.line_num > line:
                is_open = "\n" in row[-1] and reader.line_num == last_line and not ends_with_quote
                if is_open or _swallows_a_row(row, separator, width):
                    break
            if any(map(str.strip, row)):
                width = len(row)
                yield Record(line, row)
            line = reader.line_num + 1
        else:
            return
    except csv.Error:
        raise TableError(
            f"Line {line} has a cell too long to read. Is a quotation mark left open?"
        ) from None
    raise TableError(f'Line {line} opens a quotation mark (") and does not close it.')


def _swallows_a_row(row: list[str], separator: str, width: int) -> bool:
    """Whether a cell that runs over several lines holds what looks like a row of the table."""
    inner_rows = (line.split(separator) for cell in row for line in cell.split("\n")[1:])
    return any(len(cells) >= max(width, 2) and any(map(is_number, cells)) for cells in inner_rows)
