"""What a link or a snippet carries of the reader's own table: the columns in use, and no more."""

import csv
import io
from typing import Any

import numpy as np

from boundarylab.core.table import Reading
from boundarylab.figure.settings import Rejected
from boundarylab.playground.own_file import read_text
from boundarylab.playground.settings import Settings
from boundarylab.playground.sources import Source
from boundarylab.plots.names import clipped

_PLAINLY = Reading(header=1, footer=0, separator=",", decimal=".", missing=[])
_MOST_LETTERS_LISTED = 300


def carried_columns(settings: Settings, source: Source) -> list[str]:
    """In the file's order. There are none unless the rows are the reader's own."""
    if settings.dataset != "file" or source.table is None:
        return []
    in_use = {*source.names, source.label}
    return [name for name in source.table if settings.all_columns or name in in_use]


def in_words(settings: Settings, source: Source) -> str:
    """A sentence to follow "A link" or "It", or "" if no table is carried."""
    if not (names := carried_columns(settings, source)):
        return ""
    width = len(source.table.columns) if source.table else 0
    amount = f"{len(names)} of the {width} columns" if len(names) < width else "every column"
    listed = clipped(", ".join(names), _MOST_LETTERS_LISTED)
    return f"carries {amount} of “{clipped(settings.table_name)}”: {listed}."


def narrowed(source: Source, names: list[str]) -> dict[str, Any]:
    """The settings of a table with just these columns, which gives the same rows as `source`."""
    columns: dict[str, list[Any]] = {source.label: [source.class_names[k] for k in source.y]}
    for position, name in enumerate(source.names):
        values = (source.decoded(position, value) for value in source.X[:, position].tolist())
        columns[name] = [_shortest(value) for value in values]
    out = io.StringIO()
    rows = zip(*(columns[name] for name in names), strict=True)
    csv.writer(out, lineterminator="\n").writerows([names, *rows])
    # Text that is mostly numbers could be read otherwise without the rows that were left out.
    again = read_text(out.getvalue(), _PLAINLY).select(source.names, source.label)
    labels = [str(label) for label in again.y.tolist()]
    if not np.array_equal(again.X, source.X) or labels != [source.class_names[k] for k in source.y]:
        raise Rejected("These columns cannot be read apart from the rest. Share every column.")
    return vars(_PLAINLY) | {"table": out.getvalue()}


def _shortest(value: float | str) -> str:
    return value if isinstance(value, str) else repr(value).removesuffix(".0")
