"""An Excel workbook's sheet, as the text of a CSV file with a line for each of its rows."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import reduce
from itertools import islice
from typing import Any

from boundarylab.core.table import errors
from boundarylab.core.table.cells import is_number, readings
from boundarylab.core.table.errors import TableError, UnusableFile

SEPARATOR = ","
LAST_EXCEL_ROW = 2**20
MAX_CELLS_SCANNED = 4 * errors.MAX_CELLS  # empty ones too, of which a few bytes can claim billions
STRICT_XML = b"purl.oclc.org/ooxml"
# openpyxl tells of neither while it streams a sheet. A formula whose text is "" has t="str".
MERGED_DOWN = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')
UNSAVED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)
PERCENT_FORMAT = re.compile(r'[^"\\]*%')


def is_workbook(data: bytes) -> bool:
    """Whether this is a zip archive, as every .xlsx file is."""
    return data.startswith(b"PK\x03\x04")


def read_sheet(data: bytes, wanted: str | int | None) -> tuple[str, str, tuple[str, ...]]:
    """The wanted sheet, or else the first with a table of numbers: not a cover or a codebook.

    It gives its name, its text, and the names of the sheets that Excel shows and are not empty.
    """
    with _opened(data) as book:
        filled = [sheet for sheet in _visible(book) if any(_rows(sheet))]
        if wanted is not None:
            sheet = _find(book, wanted)
        elif filled:
            sheet = next(filter(_has_numbers, filled), filled[0])
        else:
            raise UnusableFile("The workbook is empty.")
        if not any(lines := _lines(sheet)):
            raise TableError(f"The sheet “{sheet.title}” is empty.")
        return sheet.title, "\n".join(lines), tuple(other.title for other in filled)


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    try:
        # The site fetches these when the first workbook is opened.
        import zipfile

        import openpyxl  # type: ignore[import-untyped]
    except ImportError:
        raise UnusableFile(
            "openpyxl, which reads workbooks, could not be loaded. Is there a connection?"
        ) from None
    try:
        # zipfile unpacks no more of a member than the size that is listed for it.
        archive = zipfile.ZipFile(io.BytesIO(data))
        unpacked = sum(member.file_size for member in archive.infolist())
        errors.check_bytes(unpacked, "Once unpacked, this workbook")
        if STRICT_XML in archive.read("_rels/.rels"):
            raise UnusableFile(
                "This workbook was saved as Strict Open XML. Save it as an ordinary Excel "
                "Workbook (.xlsx) or as CSV, and open that."
            )
        with warnings.catch_warnings(action="ignore"):  # they are about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            with closing(book):
                yield book
    except TableError:
        raise
    except Exception as error:  # openpyxl has no one kind of error for a bad file
        raise UnusableFile(
            "This is a damaged workbook, or a zip archive of another kind (such as .ods or "
            ".numbers). Save the table as .xlsx or CSV and open that."
        ) from error


def _visible(book: Any) -> list[Any]:
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _find(book: Any, wanted: str | int) -> Any:
    by_name = {sheet.title: sheet for sheet in book.worksheets}
    known = by_name | dict(enumerate(_visible(book)))
    if (sheet := known.get(wanted, known.get(str(wanted)))) is None:
        raise TableError(f"There is no sheet “{wanted}”. There are: {', '.join(by_name)}.")
    return sheet


def _has_numbers(sheet: Any) -> bool:
    """Whether at least two rows have a number beside another value."""
    rows = ([cell.value for cell in row if cell.value is not None] for row in _rows(sheet))
    numeric = (row for row in rows if row[1:] and any(is_number(str(value)) for value in row))
    return len(list(islice(numeric, 2))) == 2


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    """Each row's cells, as far as its last value."""
    sheet.reset_dimensions()  # some programs state them wrongly
    scanned = 0
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        scanned += len(cells)
        if scanned > MAX_CELLS_SCANNED or line > LAST_EXCEL_ROW:
            raise UnusableFile(
                f"The sheet “{sheet.title}” spans too many cells. Copy the table to a new workbook."
            )
        width = max((i + 1 for i, cell in enumerate(cells) if cell.value is not None), default=0)
        errors.check_width(line, width)
        yield cells[:width]


def _lines(sheet: Any) -> list[str]:
    with sheet._get_source() as source:
        xml = source.read()
    unsaved = UNSAVED.findall(xml)
    if len({line for _, line in unsaved}) > 1:  # one such row is a total, which is not missed
        raise UnusableFile(
            f"Cell {b''.join(unsaved[0]).decode()} and others hold formulas with no saved value. "
            "Open the workbook in Excel or LibreOffice, save it, and open that."
        )
    rows, percentages = [], set()
    for cells in _rows(sheet):
        rows.append([cell.value for cell in cells])
        percentages |= {index for index, cell in enumerate(cells) if _is_percentage(cell)}
    widest = max(map(len, rows), default=0)
    errors.check_size(1, widest * sum(map(bool, rows)))
    rows = [row and row + [None] * (widest - len(row)) for row in rows]
    _fill_merged(rows, xml)
    lines, characters = [], 0
    for row in rows:
        values = (_fraction(v) if index in percentages else v for index, v in enumerate(row))
        lines.append(SEPARATOR.join(map(_written, values)))
        characters += len(lines[-1])  # one long text can be shared by every cell
        errors.check_bytes(characters, "Once unpacked, this workbook")
    return lines


def _fill_merged(rows: list[list[Any]], xml: bytes) -> None:
    """A value that is merged down several rows belongs to each of them."""
    covered = 0
    for letters, top, bottom in MERGED_DOWN.findall(xml):
        column = reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0) - 1
        first, *below = rows[int(top) - 1 : int(bottom)] or [[]]
        if (covered := covered + len(below)) > MAX_CELLS_SCANNED:
            raise UnusableFile("The sheet has too many merged cells.")
        for row in filter(None, below if column < len(first) else ()):
            row[column] = first[column]


def _is_percentage(cell: Any) -> bool:
    return type(cell.value) in (int, float) and bool(PERCENT_FORMAT.match(cell.number_format))


def _fraction(value: object) -> object:
    """A workbook holds 30% as 0.3, so among such cells the text "30%" must be that too."""
    if isinstance(value, str) and "%" in value and (found := readings(value)):
        return min(found.values(), key=abs) / 100
    return value


def _written(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        # 1.234 must not pass for a thousand, whatever decimal mark the cells of text have.
        return re.sub(r"\.\d{3}$", r"\g<0>0", str(value))
    text = " ".join(str(value).removesuffix(" 00:00:00").split())
    return '"' + text.replace('"', '""') + '"'
