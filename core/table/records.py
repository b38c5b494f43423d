"""From a file's bytes to its records: rows of cells, each with the line on which it starts."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from boundarylab.core.table.cells import is_number

MAX_BYTES = 30_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 3_000_000
SAMPLE_ROWS = 100  # the separator and the header are judged from this many records

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what spreadsheets write
SEPARATORS = "\t;|,"  # on a tie the earlier wins, since commas also occur inside numbers
OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods or .numbers) or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls)",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "a rich-text document",
}
MARKUP = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{]|<[?!]|<html|<table)', re.IGNORECASE)
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[\t;|,]*(?=[\r\n])')  # a first line that Excel obeys
SAVE_AS_CSV = "Save the table as CSV (UTF-8) and open that."


class TableError(ValueError):
    """A file or a column cannot be used. The message says why, in words for its owner."""


def decode(data: bytes) -> str:
    """The file's text."""
    from charset_normalizer import from_bytes  # only those who read a file wait for it to load

    for signature, kind in OTHER_FORMATS.items():
        if data.startswith(signature):
            raise TableError(f"This is {kind}, not a text file. {SAVE_AS_CSV}")
    # A table is not prose. Left to judge how natural it looks, the library rejects sound files and
    # reads some UTF-8 as Windows-1252; so it is told to ask only which encoding fits the bytes.
    match = from_bytes(data, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=100).best()
    if match is None or "\0" in (text := str(match)):
        raise TableError(f"This is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS_CSV}")
    if MARKUP.match(text):
        raise TableError(f"This is JSON, HTML or XML, not rows of cells. {SAVE_AS_CSV}")
    # One letter can be spelled in two ways; "é" must be one class, whichever was typed.
    return unicodedata.normalize("NFC", text).lstrip("\ufeff").rstrip("\x1a")


def find_separator(text: str) -> str:
    """The separator that gives the most numbers in rows of one length. Spaces come last."""
    if hint := SEPARATOR_HINT.match(text):
        return hint[1]
    start = text[:200_000]
    scores = {separator: _score(start, separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    numbers, rows = scores[best]
    return " " if numbers == 0 and _score(start, " ")[1] > rows else best


def read_records(text: str, separator: str) -> tuple[list[int], list[list[str]]]:
    """The line numbers and the cells of every record that is not blank."""
    lines, rows, cells = [], [], 0
    for line, row in _records(text, separator):
        lines.append(line)
        rows.append(row)
        cells += len(row)
        if len(row) > MAX_COLUMNS:
            raise TableError(f"Line {line} has {len(row):,} columns; the limit is {MAX_COLUMNS:,}.")
        if cells > MAX_CELLS or len(rows) > MAX_ROWS + SAMPLE_ROWS:
            check_size(len(rows), cells)
    return lines, rows


def check_size(rows: int, cells: int) -> None:
    """Refuse a table past the limits."""
    if rows > MAX_ROWS:
        raise TableError(f"The table has more than the limit of {MAX_ROWS:,} rows. Use a sample.")
    if cells > MAX_CELLS:
        raise TableError(
            f"The table has more than the limit of {MAX_CELLS:,} cells. Remove some columns."
        )


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells in a row, lone cells aside; the larger, on a tie."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _score(text: str, separator: str) -> tuple[int, int]:
    """How many numbers there are in the rows of the usual length, and how many such rows."""
    rows = []
    with suppress(TableError):  # a wrong separator can make quotes look unclosed
        for _, row in islice(_records(text, separator), SAMPLE_ROWS):
            rows.append(row)
    width = usual_width(rows)
    regular = [row for row in rows if len(row) == width > 1]
    return sum(is_number(cell) for row in regular for cell in row[:20]), len(regular)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    source = io.StringIO(text, newline=None)
    end, ends_with_quote = len(source.getvalue()), text.rstrip().endswith('"')
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    line, width = 1, 2
    try:
        for row in reader:
            if reader.line_num > line:
                runs_to_end = "\n" in row[-1] and source.tell() == end and not ends_with_quote
                if runs_to_end or _swallows_a_row(row, separator, width):
                    break
            if "".join(row).strip():
                width = len(row)
                yield line, row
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
