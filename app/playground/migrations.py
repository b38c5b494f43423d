"""Stored work counts rows and classes as its release read them, and today's guesses differ.

`migrated` states that release's guesses as reading settings. Version 1 had no such settings.
"""

import csv
import io
import re
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from boundarylab.core.table import Reading, Table, TableError
from boundarylab.core.table.cells import NO_NUMBER, is_accounting, is_error, is_number
from boundarylab.core.table.column import SAMPLE_CELLS, Column
from boundarylab.core.table.decoding import tidied
from boundarylab.core.table.dialects import ARFF_ATTRIBUTE, ARFF_START
from boundarylab.core.table.grid import LONGEST_FOOTER, is_summary
from boundarylab.core.table.guessing import first_features
from boundarylab.core.table.layout import LABEL_NAME, Layout, filled
from boundarylab.core.table.options import USUAL_MISSING
from boundarylab.core.table.reading import table_in
from boundarylab.core.table.records import (
    SAMPLE_CHARACTERS,
    SAMPLE_ROWS,
    find_character,
    find_separator,
    records_in,
)
from boundarylab.playground.settings import PARSING
from boundarylab.plots.look import MAX_CLASSES

_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
# The Accounting format was text in version 1. With a letter for its currency sign, it is text now.
_ACCOUNTING_SIGN = re.compile(r"[$€£¥₹](?=\s*(?:\(|-(?![\d.]|,\d)))|(?<=-\s)[$€£¥₹]")


def migrated(settings: dict[str, Any], version: int) -> dict[str, Any]:
    """Today's settings for those of version 1 or 2."""
    return _without_label_as_input(_with_reading(settings, version))


def _with_reading(settings: dict[str, Any], version: int) -> dict[str, Any]:
    """A table that was refused stays as it is."""
    if not isinstance(text := settings.get("table"), str):
        return settings
    try:
        found = _from_version_1(tidied(text), settings) if version == 1 else {}
        return settings | found | _from_version_2(tidied(text), settings | found)
    except TableError:
        return settings


def _without_label_as_input(settings: dict[str, Any]) -> dict[str, Any]:
    """Before version 3 a plotted label predicted itself. The other axis is then left alone."""
    x, y, label = (settings.get(name) for name in ("x", "y", "label"))
    if settings.get("inputs") or label is None or label not in (x, y):
        return settings

    def kept(entry: Any) -> Any:
        is_placed = label == x and isinstance(entry, list) and len(entry) >= 3
        return [*entry[:-3], entry[-2], 0, entry[-1]] if is_placed else entry

    points = {name: settings[name] for name in ("edits", "added") if settings.get(name)}
    mended = {name: list(map(kept, own)) for name, own in points.items() if isinstance(own, list)}
    if other := (y if label == x else x) if x != y else None:
        return settings | mended | {"x": other, "y": "", "limits": None}
    return {name: own for name, own in settings.items() if name not in ("x", "y", "limits")} | {
        "added": []
    }


def _from_version_2(text: str, settings: dict[str, Any]) -> dict[str, Any]:
    asked, rewritten = Reading(**{name: settings.get(name) for name in PARSING}), {}
    if asked.separator is None and ARFF_START.match(text):
        rewritten["table"] = text = _arff_as_csv(text)
    # With a separator, nothing that the text declares is obeyed.
    asked = replace(asked, separator=asked.separator or find_separator(text))
    lines, rows = _sample(text, str(asked.separator))
    layout = Layout(rows)
    if asked.header is None:
        asked = replace(asked, header=_header(layout, lines))
    table = table_in(text, asked, strict=False)
    columns, marks = list(map(table.column, table)), [*asked.marks, *_ERRORS]
    gaps = NO_NUMBER | {mark.lower() for mark in marks}
    return rewritten | {
        "separator": asked.separator,
        "header": table.reading.header,
        "footer": _footer(table, layout.usual_filled) if asked.footer is None else asked.footer,
        "missing": marks if "#" in text or "Err:" in text else asked.missing,
        "types": {column.name: _type(column, gaps) for column in columns} | {**(asked.types or {})},
    }


def _type(column: Column, gaps: frozenset[str]) -> str:
    """Numbers, if half of a sample were."""
    cells = column.written
    spread = islice(cells, 0, None, 1 + len(cells) // SAMPLE_CELLS)
    sample = [cell for cell in spread if cell.strip().lower() not in gaps]
    sample = sample or [cell for cell in cells if cell.strip().lower() not in gaps][:SAMPLE_CELLS]
    return "number" if 2 * sum(map(is_number, sample)) >= max(len(sample), 1) else "text"


def _sample(text: str, separator: str) -> tuple[list[int], list[list[str]]]:
    """The first records' lines and cells. An error that was not known as one is made a word."""

    def as_known(cell: str) -> str:
        return "x" + cell if is_error(cell.strip()) and cell.strip() not in _ERRORS else cell

    records = list(islice(records_in(text, separator), SAMPLE_ROWS))
    return [each.line for each in records], [list(map(as_known, each.cells)) for each in records]


def _header(layout: Layout, lines: list[int]) -> int:
    index = layout.find_header()
    return False if index is None else lines[index]


def _footer(table: Table, usual: int) -> int:
    """It reached no further up than the first full row that was no total."""
    columns, footer = [table.column(name).written for name in table], 0
    for count in range(1, min(LONGEST_FOOTER + 1, len(table))):
        if any(is_summary(cells, len(table) - count) for cells in columns):
            footer = count
        elif filled([cells[len(table) - count] for cells in columns]) >= usual:
            break
    return footer


def _arff_as_csv(text: str) -> str:
    above, *rows = re.split(r"(?im)^[ \t]*@data\b[^\r\n]*", text, maxsplit=1)
    attributes = filter(None, map(ARFF_ATTRIBUTE.match, above.splitlines()))
    csv.writer(names := io.StringIO(), lineterminator="").writerow(
        found[1].strip("'\"") for found in attributes
    )
    body = re.sub(r"'([^'\"\r\n]*)'", r'"\1"', re.sub(r"(?m)^%[^\r\n]*", "", "".join(rows)))
    return "\n" * above.count("\n") + names.getvalue() + body


def _from_version_1(text: str, settings: dict[str, Any]) -> dict[str, Any]:
    separator = find_character(_ACCOUNTING_SIGN.sub("x", text[:SAMPLE_CHARACTERS]))
    lines, rows = _sample(text, separator)
    rows = [["x" + cell if is_accounting(cell) else cell for cell in row] for row in rows]
    header = _header(_FirstLayout(rows), lines)
    table = table_in(text, Reading(header, 0, separator), strict=False)
    columns = list(map(table.column, table))
    names = {name: value for name, value in settings.items() if name in ("x", "y", "label")}
    names = names if len(names) == 3 else _completed(names, columns)
    features = [table.column(str(names[axis])) for axis in ("x", "y") if names[axis]]
    unread = {cell.strip() for column in features for cell in column.cells if is_accounting(cell)}
    has_total = len(table) > 1 and any(is_summary(c.written, len(table) - 1) for c in columns)
    missing = [*USUAL_MISSING, *sorted(unread)] if unread else None
    label = table.column(str(names["label"]))
    types = {label.name: "text"} if any(map(is_accounting, label.cells)) else None
    return vars(Reading(header, int(has_total), separator, missing=missing, types=types)) | names


class _FirstLayout(Layout):
    def header_of_numbers(self, first_whole: int) -> int | None:
        """Only numbers that count up, from 0 or from a year, could be names."""
        if first_whole >= len(self.sample) or self.shares_a_label(first_whole):
            return None
        row = self.sample[first_whole]
        names = list(filter(is_number, row))
        if len(names) < 2 or not all(name.isdecimal() and len(name) <= 4 for name in names):
            return None
        if any(int(after) != int(before) + 1 for before, after in pairwise(names)):
            return None
        has_fractions = any(is_number(c) and not c.isdecimal() for body in self.body for c in body)
        if int(names[0]) > 1800:
            return first_whole if has_fractions or len(names) < filled(row) else None
        return first_whole if int(names[0]) == 0 and has_fractions else None


def _completed(chosen: dict[str, Any], columns: list[Column]) -> dict[str, Any]:
    """Version 1's choice of whichever of `x`, `y` and `label` were not given."""
    numeric = [column for column in columns if _type(column, NO_NUMBER) == "number"]
    few = [c for c in columns if [c] != numeric and 2 <= c.count_values(MAX_CLASSES) <= MAX_CLASSES]
    label = max(
        reversed(few),
        key=lambda column: (
            bool(LABEL_NAME.fullmatch(column.name)),
            len(column.classes) < len(column.cells),
            column is columns[-1] and set(column.classes.values()) == {"0", "1"},
            column not in numeric,
        ),
        default=None,
    )
    features = first_features([column for column in numeric if column is not label])
    if label is None or not features:
        raise TableError("The table has no label or no feature.")
    x, y = features[0].name, "".join(column.name for column in features[1:])
    if y and (chosen.get("x") == y or chosen.get("y") == x):
        x, y = y, x
    return {"x": x, "y": y, "label": label.name} | chosen
