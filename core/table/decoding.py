"""From a file's bytes to its text."""

import re
import unicodedata
from typing import NamedTuple

from boundarylab.core.table import workbook
from boundarylab.core.table.errors import TableError, UnusableFile, check_bytes
from boundarylab.core.table.options import Doubt, Reading

OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected Excel workbook",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "a rich-text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
SAVE_AS_CSV = "Save the table as CSV (UTF-8) and open that."


class Decoded(NamedTuple):
    """A file as text. A workbook has a `sheet`, written as CSV, and other files an `encoding`."""

    text: str
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()


def decode(data: bytes, reading: Reading) -> Decoded:
    check_bytes(len(data))
    if workbook.is_workbook(data):
        return _from_workbook(data, reading.sheet)
    for signature, kind in OTHER_FORMATS.items():
        if data.startswith(signature):
            raise UnusableFile(f"This is {kind}, not text or an .xlsx workbook. {SAVE_AS_CSV}")
    if reading.sheet is not None:
        raise TableError("Only a workbook has sheets, and this file is text.")
    if reading.encoding is None:
        return _detected(data)
    try:
        return Decoded(tidied(data.decode(reading.encoding)), reading.encoding)
    except UnicodeError:
        raise TableError(f"This is not text in {reading.encoding}. Try another encoding.") from None


def tidied(text: str) -> str:
    """Text that could be a table, without the marks that programs leave at its ends."""
    if "\0" in text:
        raise TableError(f"This is not text: it has NUL characters. {SAVE_AS_CSV}")
    # One letter can be spelled in two ways; "é" must be one class, whichever was typed.
    return unicodedata.normalize("NFC", text).lstrip("\ufeff").rstrip("\x1a")


def _from_workbook(data: bytes, wanted: str | int | None) -> Decoded:
    name, text, names = workbook.read_sheet(data, wanted)
    question = Doubt("sheet", "Which sheet holds the table?", {one: one for one in (name, *names)})
    doubts = (question,) if wanted is None and len(names) > 1 else ()
    return Decoded(tidied(text), sheet=name, sheets=names, doubts=doubts)


def _detected(data: bytes) -> Decoded:
    try:
        from charset_normalizer import from_bytes  # the site fetches it for the first file
    except ImportError:
        raise UnusableFile(
            "The reader of files could not be loaded. Is there a connection?"
        ) from None

    # A table is not prose. Left to judge it among all code pages, the library garbles most files
    # from Excel and some UTF-8; so it is asked only which of a spreadsheet's fits the bytes.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,  # or else a cell such as encoding=cp1252 is obeyed
        steps=1,
        chunk_size=1,
        threshold=100,
    ).best()
    if match is None:
        raise TableError("This is not text in UTF-8, UTF-16 or Windows-1252. Give its encoding.")
    text, encoding = tidied(str(match)), match.encoding.replace("_", "-")
    # Nearly any bytes are valid in a code page, so only the reader can tell.
    word = None if encoding.startswith("utf") else re.search(r"\w{0,12}[^\0-\x7f]\w{0,12}", text)
    if word is None:
        return Decoded(text, encoding)
    question = f"Is “{word[0]}” spelled as it should be? If not, give the file's encoding."
    return Decoded(text, encoding, doubts=(Doubt("encoding", question, {"Yes": encoding}),))
