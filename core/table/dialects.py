"""Formats that a reader of CSV would mistake for its own. What they declare wins over a guess."""

import csv
import io
import re
from collections.abc import Iterable
from typing import NamedTuple

from boundarylab.core.table.errors import UnusableFile
from boundarylab.core.table.options import Reading

MARKUP = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{]|<[?!]|<html|<table)', re.IGNORECASE)
LIBSVM_ROW = re.compile(r"\s*[-+]?[\d.]+(?: +\d+:[-+.\deE]+){2,} *[\r\n]")

ARFF_START = re.compile(r"(?:\s*%[^\r\n]*[\r\n])*+\s*@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
ARFF_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w*)", re.IGNORECASE)
ARFF_TOKEN = re.compile(rf"{_QUOTED}|%.*|,|[^\s,%]+")
ARFF_NUMBERS = ("numeric", "real", "integer")

ORANGE_NUMBERS = {"c", "continuous"}
ORANGE_TYPES = {*ORANGE_NUMBERS, "d", "discrete", "s", "string", "text", "t", "time"}
ORANGE_ROLES = {"c": "label", "class": "label"} | dict.fromkeys(
    ("m", "meta", "i", "ignore", "w", "weight"), "no feature"
)


class Declared(NamedTuple):
    """Plain rows, each on the line that it had, and what the file said of them."""

    text: str
    reading: Reading
    roles: dict[str, str]  # by the column's name: "label" or "no feature"


def declared_in(text: str) -> Declared:
    if MARKUP.match(text):
        raise UnusableFile("This is JSON, HTML or XML, not rows of cells. Save the table as CSV.")
    if LIBSVM_ROW.match(text):
        raise UnusableFile(
            "This is LIBSVM's format, whose cells are written as index:value. Save it as CSV, "
            "with a column for each index."
        )
    if ARFF_START.match(text):
        return _arff(text)
    return _orange(text) or Declared(text, Reading(), {})


def _arff(text: str) -> Declared:
    """Weka's format. Its last attribute is the class, unless that is a measurement."""
    lines, types = enumerate(_lines(text), start=1), {}
    for header, line in lines:  # noqa: B007
        if found := ARFF_ATTRIBUTE.match(line):
            is_number = found[2].lower() in ARFF_NUMBERS
            types[" ".join(_unquoted(found[1]).split())] = "number" if is_number else "text"
        elif line.strip().lower().startswith("@data"):
            break
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows([*[[]] * (header - 1), types])
    writer.writerows(_arff_row(line) for _, line in lines)
    roles = {name: "label" for name in list(types)[-1:] if types[name] == "text"}
    return Declared(out.getvalue(), Reading(header, 0, ",", ".", missing=[], types=types), roles)


def _arff_row(line: str) -> list[str]:
    """Commas or blanks part the values, and only a bare ? is missing."""
    if line.lstrip().startswith("{"):
        raise UnusableFile("This is sparse ARFF, which lists no zeros. Save it as CSV.")
    cells, last = [], ","
    for token in ARFF_TOKEN.findall(line):
        if token[0] != "%" and (token != "," or last == ","):
            cells.append("" if token in ("?", ",") else _unquoted(token))
        last = token
    return cells


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], token[1:-1])


def _orange(text: str) -> Declared | None:
    """Orange's .tab: below the names, a row of types and a row of roles, either with gaps."""
    *top, rows = _lines(text, 3)
    if len(top) < 3:
        return None
    names, kinds, flags = ([" ".join(cell.split()) for cell in line.split("\t")] for line in top)
    roles = [_role(cell.split()) for cell in flags]
    are_types = all(kind in ORANGE_TYPES or not kind or " " in kind for kind in kinds)
    # Rows of one-letter codes, such as c and d, are data.
    are_roles = None not in roles and [len(flag) for flag in flags] != [1] * len(names)
    if not (len(names) > 1 and are_types and ORANGE_TYPES & {*kinds} and are_roles):
        return None
    types = {
        name: "number" if kind in ORANGE_NUMBERS else "text"
        for name, kind in zip(names, kinds, strict=False)
        if kind
    }
    reading = Reading(1, 0, "\t", ".", missing=["?", "~", ".", "NA", "nan"], types=types)
    given = {name: role for name, role in zip(names, roles, strict=False) if role}
    return Declared(f"{top[0]}\n\n\n{rows}", reading, given)


def _role(flags: Iterable[str]) -> str | None:
    """None if these are not Orange's flags. One such as unit=cm is only a note."""
    roles = [ORANGE_ROLES.get(flag) for flag in flags if "=" not in flag]
    return roles[0] if roles else ""


def _lines(text: str, most: int = 0) -> list[str]:
    return re.split(r"\r\n?|\n", text, maxsplit=most)
