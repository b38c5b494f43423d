"""The reader's own file: from its bytes to the setting `table`, which is its text.

The bytes are kept too, in `table_bytes`, where another encoding or sheet could be asked for.
"""

from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from boundarylab.core.table import Reading, Table, TableError, workbook
from boundarylab.core.table.decoding import Decoded, decode
from boundarylab.core.table.errors import UnusableFile
from boundarylab.core.table.reading import read_text
from boundarylab.figure.events import Upload
from boundarylab.figure.memo import Memo
from boundarylab.figure.settings import Rejected, checked
from boundarylab.playground.data import projects
from boundarylab.playground.settings import DECODING, READING, ReadingSettings, Settings

TYPE_OF = "type of "  # then a column's name: the name under which its menu sends one of `types`


@dataclass(frozen=True, eq=False)
class Waiting:
    """A file that did not open, but may if it is read in another way.

    It is no setting, as a dialogue box is none: the work that is on show stays as it was.
    """

    upload: Upload
    asked: ReadingSettings
    problem: str
    decoded: Decoded | None  # this and the next are as far as the reading got
    table: Table | None


class OwnFile:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._decoded: Memo[Decoded] = Memo()
        self.waiting: Waiting | None = None

    def open(self, upload: Upload, reading: Reading) -> None:
        """Show the file afresh, even if it is the one on show. If that fails, it may wait."""
        self.waiting, decoded = None, None
        try:
            decoded = _decode(upload.content, reading)
            is_plain = decoded.encoding == "utf-8" and reading.encoding is None
            stored = None if is_plain else b64encode(upload.content).decode()
            self._decoded.get((stored, reading.encoding, reading.sheet), lambda: decoded)
            self._settings.set(
                **(vars(reading) | _settings_of(decoded)),
                dataset="file",
                table_name=upload.name,
                table_bytes=stored,
                edits=[],
                added=[],
                selected=None,
            )
        except (TableError, Rejected) as error:
            if not isinstance(error.__cause__ or error, UnusableFile):
                asked = ReadingSettings(**vars(reading))  # type: ignore[no-untyped-call]
                table = _glimpse(decoded, reading)
                self.waiting = Waiting(upload, asked, str(error), decoded, table)
            raise Rejected(str(error)) from None

    def takes(self, given: dict[str, Any]) -> bool:
        """Reading settings go to a file that waits. Any other change gives that file up."""
        if self.waiting:
            given = _with_types(self.waiting.asked, given)
        if self.waiting is None or not given.keys() <= {*READING}:
            self.waiting = None
            return False
        self.open(self.waiting.upload, _reading(self.waiting.asked, given))
        return True

    def completed(self, given: dict[str, Any]) -> dict[str, Any]:
        """The given settings, with those of the file that must change along with them."""
        settings = self._settings
        given = _with_types(settings, given)
        names = given.keys() & {"table", "table_bytes", *READING}
        if not names:
            return given
        for name in names:
            checked(settings.parameter(name), given[name])
        changed = {name for name in names if given[name] != getattr(settings, name)}
        if "table" in changed:
            given = dict.fromkeys(("table_bytes", *READING)) | given
        reading = _reading(settings, given)
        if "table" in given or not changed & {"table_bytes", *DECODING}:
            return given
        return self._decoded_anew(given, reading) | given

    def decoded(self) -> Decoded:
        """What was found in making `table`, whose text it may lack."""
        settings = self._settings
        if (stored := settings.table_bytes) is not None:
            reading = _reading(settings, {})
            key = (stored, reading.encoding, reading.sheet)
            with suppress(ValueError):
                return self._decoded.get(
                    key, lambda: decode(b64decode(stored), reading)._replace(text="")
                )
        sheet = None if settings.sheet is None else str(settings.sheet)
        return Decoded("", None if sheet else settings.encoding or "utf-8", sheet)

    def shared(self) -> dict[str, Any]:
        """A link or a project holds the text and says what it came from, but no other sheet."""
        if self._settings.table_bytes is None:
            return {}
        found = self.decoded()
        return {"table_bytes": None, "encoding": found.encoding, "sheet": found.sheet}

    def _decoded_anew(self, given: dict[str, Any], reading: Reading) -> dict[str, Any]:
        settings, stored = self._settings, given.get("table_bytes", self._settings.table_bytes)
        if stored is None:
            if settings.table is None or "table_bytes" in given:
                return {}
            if settings.sheet is not None:
                raise Rejected("Only this sheet came with the work. Open the workbook for another.")
            original = settings.table.encode(settings.encoding or "utf-8", "replace")
            stored = b64encode(original).decode()
        try:
            content = b64decode(stored, validate=True)
        except ValueError:
            raise Rejected("table_bytes must be a file in base 64.") from None
        decoded = _decode(content, reading)
        self._decoded.get((stored, reading.encoding, reading.sheet), lambda: decoded)
        found = _settings_of(decoded) | {"table_bytes": stored}
        if decoded.text == settings.table:
            return found
        # A line's number holds in another encoding, but not in another sheet or file.
        is_same_layout = decoded.sheet is None and "table_bytes" not in given
        of_the_layout = dict.fromkeys(("header", "footer", "separator", "types"))
        return found if is_same_layout else of_the_layout | found


def _with_types(asked: ReadingSettings, given: dict[str, Any]) -> dict[str, Any]:
    types = {key.removeprefix(TYPE_OF): given[key] for key in given if key.startswith(TYPE_OF)}
    others = {key: value for key, value in given.items() if not key.startswith(TYPE_OF)}
    return others | {"types": (asked.types or {}) | types} if types else given


def _reading(asked: ReadingSettings, given: dict[str, Any]) -> Reading:
    return Reading(**{name: given.get(name, getattr(asked, name)) for name in READING})


def _decode(content: bytes, reading: Reading) -> Decoded:
    decoded = decode(content, reading)
    return decoded._replace(text=projects.unguarded(decoded.text, content))


def _settings_of(decoded: Decoded) -> dict[str, Any]:
    separator = {} if decoded.sheet is None else {"separator": workbook.SEPARATOR}
    return {"table": decoded.text} | separator


def _glimpse(decoded: Decoded | None, reading: Reading) -> Table | None:
    with suppress(TableError):
        return read_text(decoded.text, reading) if decoded else None
    return None
