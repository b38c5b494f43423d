"""The setting `edits`: what the reader has changed in the rows of a source, one entry a row.

[row]                    is removed
[row, class]             has another class
[row, x, y, class]       has these values in the plotted columns
[row, {name: value}, class]    has these values in columns that are named, as they are not those
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from boundarylab.figure.sample import LARGEST_COORDINATE, checked_points
from boundarylab.figure.settings import Rejected, is_number
from boundarylab.playground.data.sources import Source
from boundarylab.plots.look import MAX_CLASSES


class Edit(NamedTuple):
    values: Mapping[str, float]  # by column. One that the model does not use at present waits
    label: int | None  # None for a row that is removed


REMOVAL = Edit({}, None)


def read_edits(entries: list[Any], plotted: Sequence[str]) -> dict[int, Edit]:
    edits = {}
    for row, *rest in entries:
        if len(rest) == 2:
            edits[int(row)] = Edit(rest[0], int(rest[1]))
        elif rest:
            edits[int(row)] = Edit(dict(zip(plotted, rest[:-1], strict=False)), int(rest[-1]))
        else:
            edits[int(row)] = REMOVAL
    return edits


def write_edits(edits: Mapping[int, Edit], plotted: Sequence[str]) -> list[Any]:
    entries: list[Any] = []
    for row, (values, label) in edits.items():
        if label is None:
            entries.append([row])
        elif values.keys() == {*plotted}:
            entries.append([row, *place_of(values, plotted), label])
        else:
            entries.append([row, dict(values), label] if values else [row, label])
    return entries


def place_of(values: Mapping[str, float], plotted: Sequence[str]) -> list[float]:
    """[x, y], where y is 0 if one column is plotted."""
    return [*(values[name] for name in plotted), 0][:2]


def check_edits(entries: list[Any], source: Source, plotted: Sequence[str]) -> None:
    seen = set()
    for position, entry in enumerate(entries, start=1):
        row = entry[0] if isinstance(entry, list) and 1 <= len(entry) <= 4 else -1
        is_row = is_number(row) and row % 1 == 0 and 0 <= row < len(source.y)
        if not is_row or row in seen or (len(entry) == 3 and not _are_values(entry[1])):
            raise Rejected(
                f"Edit {position} must be [row], [row, class] or [row, x, y, class], where row is "
                f"a whole number below {len(source.y):,} that no other edit has."
            )
        seen.add(row)
    points = [entry[1:] if entry[3:] else [0, 0, entry[-1]] for entry in entries if entry[1:]]
    checked_points(points, MAX_CLASSES, len(entries))
    if source.categories:
        moved = {name for edit in read_edits(entries, plotted).values() for name in edit.values}
        if text := moved & source.text_names:
            raise Rejected(f"Column “{min(text)}” holds text, so a point cannot move along it.")


def _are_values(values: object) -> bool:
    return isinstance(values, dict) and all(
        is_number(value) and abs(value) < LARGEST_COORDINATE for value in values.values()
    )
