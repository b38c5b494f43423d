"""The settings that say how the reader's own file is read. They are `read_table`'s arguments."""

from dataclasses import fields
from typing import Any

import param

from boundarylab.core.table import Reading

READING = tuple(field.name for field in fields(Reading))
DECODING = ("encoding", "sheet")  # these make `table` of the file's bytes
PARSING = tuple(name for name in READING if name not in DECODING)  # and these make rows of it


def _setting(label: str, doc: str) -> Any:
    return param.Parameter(None, label=label, doc=f"Your file: {doc} With null it is worked out.")


class ReadingSettings(param.Parameterized):
    header = _setting("Header", "the line of the columns' names from 1, or true or false.")
    footer = _setting("Leave out at the end", "how many rows at the end to leave out.")
    separator = _setting("Separator", "one character, or “tabs” or “whitespace” for runs of them.")
    decimal = _setting("Decimal mark", "“.” or “,”.")
    encoding = _setting("Encoding", "an encoding's name, such as “cp1251”.")
    missing = _setting("Marks for a missing value", "a list of the marks for a missing value.")
    sheet = _setting("Sheet", "a workbook's sheet, by name or by position from 0.")
    types = _setting("Types", "“text” or “number” for each column that it names.")

    def reading(self) -> Reading:
        return Reading(**{name: getattr(self, name) for name in READING})
