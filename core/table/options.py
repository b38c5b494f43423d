"""The ways in which a file can be read, and the doubts that remain about one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from boundarylab.core.table.errors import TableError

# Separators of which a run counts as one, with the character that the run stands for.
RUNS = {"tabs": "\t", "whitespace": " "}
TYPES = ("number", "text")
USUAL_MISSING = ("NA", "N/A", "n.a.", "NaN", "<NA>", "null", "?")


@dataclass(frozen=True)
class Reading:
    """How to read a file, or how it was read: `read_table`'s arguments. None leaves one open."""

    header: bool | int | None = None
    footer: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    missing: str | float | Sequence[str | float] | None = None
    sheet: str | int | None = None
    types: Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        header, footer, separator, sheet = self.header, self.footer, self.separator, self.sheet
        is_character = isinstance(separator, str) and len(separator) == 1
        marks = self.missing if isinstance(self.missing, list | tuple) else [self.missing]
        rules = {
            "header": (
                isinstance(header, bool) or (isinstance(header, int) and header >= 1),
                "true, false, or the number of the line that holds the names, counted from 1",
            ),
            "footer": (type(footer) is int and footer >= 0, "a number of rows"),
            "separator": (
                separator in tuple(RUNS) or (is_character and separator not in tuple('"\r\n\0')),
                'one character, "tabs" or "whitespace"',
            ),
            "decimal": (self.decimal in (".", ","), '"." or ","'),
            "encoding": (_is_encoding(self.encoding), 'a name such as "utf-8", "cp1251" or "gbk"'),
            "missing": (
                all(isinstance(mark, str) or _is_finite(mark) for mark in marks),
                'a list of marks, such as ["NA", "-999"]',
            ),
            "sheet": (type(sheet) in (str, int), "a sheet's name, or its position from 0"),
            "types": (
                isinstance(self.types, Mapping) and all(t in TYPES for t in self.types.values()),
                'a type for each column that it names, as in {"kids": "text", "age": "number"}',
            ),
        }
        for name, (holds, expected) in rules.items():
            if (value := getattr(self, name)) is not None and not holds:
                raise TableError(f"{name} must be {expected}, not {repr(value)[:60]}.")

    def over(self, other: "Reading") -> "Reading":
        """This reading, with whatever it leaves open taken from the other."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        types = {**(other.types or {}), **(self.types or {})}
        return replace(replace(other, **given), types=types or None)

    @property
    def marks(self) -> tuple[str, ...]:
        """What stands for a missing value. A string lists the marks with commas between them."""
        given = USUAL_MISSING if self.missing is None else self.missing
        if isinstance(given, str | int | float):
            given = str(given).split(",")
        return tuple(str(mark).strip() for mark in given)


class Doubt(NamedTuple):
    """A guess that could be wrong. The first of the answers is the one that was taken."""

    argument: str  # the argument of `read_table` that settles it, or `xy`'s "label"
    question: str
    answers: dict[str, Any]  # each answer in words, and the argument's value for it

    def __str__(self) -> str:
        choices = (f"{words}: {self.argument}={value!r}." for words, value in self.answers.items())
        return " ".join([self.question, *choices])


def _is_finite(mark: Any) -> bool:
    return type(mark) in (int, float) and abs(mark) < math.inf


def _is_encoding(name: Any) -> bool:
    try:
        "a".encode(name)
    except (LookupError, TypeError, ValueError):
        return False
    return True
