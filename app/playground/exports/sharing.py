"""What a link, a snippet or a slide carries. Of the reader's table that is the rows and columns in
use, as they stand after any edits, written afresh: nothing else of the file can come along."""

import csv
import io
import math
from typing import Any

from boundarylab.core.table import Reading, TableError
from boundarylab.core.table.reading import read_text
from boundarylab.core.validation import encode_labels
from boundarylab.figure.settings import Rejected
from boundarylab.playground.data.edits import read_edits
from boundarylab.playground.data.rows import Data
from boundarylab.playground.settings import Settings, plotted
from boundarylab.plots.names import clipped

_MOST_LETTERS_LISTED = 300


def carried_columns(settings: Settings, data: Data) -> list[str]:
    """In the file's order. There are none unless the rows are the reader's own."""
    source = data.source
    if settings.dataset != "file" or source.table is None:
        return []
    in_use = {*source.names, source.label}
    return [name for name in source.table if settings.all_columns or name in in_use]


def in_words(settings: Settings, data: Data) -> str:
    """A sentence to follow "A link" or "It", or "" if no table is carried."""
    if not (names := carried_columns(settings, data)):
        return ""
    width = len(data.source.table.columns) if data.source.table else 0
    amount = f"{len(names)} of the {width} columns" if len(names) < width else "every column"
    listed = clipped(", ".join(names), _MOST_LETTERS_LISTED)
    of_rows = f"in the {len(data.y):,} rows in use"
    return f"carries {amount} of “{clipped(settings.table_name)}”, {of_rows}: {listed}."


def carried_table(settings: Settings, data: Data) -> dict[str, Any]:
    """The settings that replace those of the reader's table, and give the same fit."""
    source = data.source
    columns = {name: _cells(settings, data, name) for name in carried_columns(settings, data)}
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])
    types = {name: "number" if source.holds_numbers(name) else "text" for name in columns}
    is_numbered = source.has_numeric_classes and len(data.class_names) == len(source.class_names)
    types[source.label] = "number" if is_numbered else "text"
    reading = Reading(header=1, footer=0, separator=",", decimal=".", missing=[], types=types)
    try:
        chosen = read_text(out.getvalue(), reading).select(source.names, source.label)
    except TableError as error:
        raise Rejected(f"These rows cannot be shared. {error}") from None
    # A class may have lost its last row, or have been made by hand, and so have another number.
    number = dict(zip(data.y.tolist(), encode_labels(chosen.y)[1].tolist(), strict=True))
    pair = [number.get(index) for index in settings.pair]
    has_positive = settings.positive in number
    # The split is drawn among all of a table's rows, so with others it would be another.
    is_edited = settings.edits or settings.added
    names_test_rows = settings.test_rows is not None or (is_edited and settings.test_fraction)
    return vars(reading) | {
        "table": out.getvalue(),
        "edits": [],
        "added": [],
        "test_rows": data.test.tolist() if names_test_rows else None,
        "selected": data.position(settings.selected),
        "positive": number[settings.positive] if has_positive else 1,
        "threshold": settings.threshold if has_positive else None,
        "pair": [0, 1] if None in pair else pair,
        "new_class": number.get(settings.new_class, 0),
        "held": {
            name: value
            for name, value in settings.held.items()
            if not isinstance(value, str) or value in columns[name]
        },
    }


def _cells(settings: Settings, data: Data, name: str) -> list[str]:
    source = data.source
    if name == source.label:
        return [data.class_names[index] for index in data.y.tolist()]
    if name in source.names:
        column = source.names.index(name)
        return [_written(source.decoded(column, value)) for value in data.X[:, column].tolist()]
    assert source.table is not None
    assert source.lines is not None
    values = source.table[name][source.table.lines.searchsorted(source.lines)].tolist()
    for row, edit in read_edits(settings.edits, plotted(settings)).items():
        values[row] = edit.values.get(name, values[row])
    return [_written(values[row]) if row < len(values) else "" for row in data.ids.tolist()]


def _written(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return "" if math.isnan(value) else repr(value).removesuffix(".0")
