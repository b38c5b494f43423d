"""The setting `edits`: what the reader has changed in the rows of a source, one entry a row.

[row]                    is removed
[row, class]             has another class
[row, x, y, class]       has these values in the plotted columns
[row, {name: value}, class]    has these values in columns that are named, as they are not those
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from boundarylab.core.arrays import Mask
from boundarylab.figure.sample import LARGEST_COORDINATE, checked_points
from boundarylab.figure.settings import Rejected, is_number
from boundarylab.playground.data.rows import Data
from boundarylab.playground.data.sources import Plotted, Source
from boundarylab.plots.look import MAX_CLASSES

Losses: TypeAlias = Counter[tuple[str, str]]  # how many were lost, by what they were and why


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


def edited(rows: Plotted, held_out: Mask, edits: list[Any], added: list[Any]) -> Data:
    source, plotted = rows
    X, y = source.X, np.append(source.y, [point[-1] for point in added]).astype(np.intp)
    changes = read_edits(edits, plotted)
    if added or any(edit.values for edit in changes.values()):
        X = np.concatenate([X, np.zeros((len(added), X.shape[1]))])
    if added:
        X[len(source.y) :, rows.axes] = np.array(added, dtype=float)[:, : len(plotted)]
    kept = np.ones(len(y), dtype=bool)
    for row, (values, label) in changes.items():
        kept[row], y[row] = label is not None, label or 0
        for column, name in enumerate(source.names if values else ()):
            X[row, column] = values.get(name, X[row, column])
    ids, by_hand = kept.nonzero()[0], np.ones(len(added), dtype=bool)
    is_test = np.concatenate([held_out, ~by_hand])[ids]
    is_drawn = np.concatenate([source.is_drawn, by_hand])[ids]
    train, test, drawn = map(np.flatnonzero, (~is_test, is_test, is_drawn))
    X = X if kept.all() else X.take(ids, axis=0)  # a large table is not copied for nothing
    return Data(source, X, y[ids], ids, is_test, train, test, drawn)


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


class Carrier:
    """Carries rows, classes and edits to another source: by line, by name and by column.

    With nothing `old`, nothing is carried.
    """

    def __init__(self, old: Plotted | None, new: Plotted, are_same_rows: bool) -> None:
        self._old, self._new, self._are_same_rows = old, new, are_same_rows

    def row(self, row: int | None) -> int | None:
        if row is None or not self._old or not self._are_same_rows:
            return None
        was, now = self._old.source, self._new.source
        if was is now or was.lines is None or now.lines is None:
            return row
        if row >= len(was.lines):
            return None
        place = int(now.lines.searchsorted(was.lines[row]))
        return place if place < len(now.lines) and now.lines[place] == was.lines[row] else None

    def rows(self, rows: list[int] | None) -> list[int] | None:
        if rows is None or not self._are_same_rows:
            return None
        return [row for row in map(self.row, rows) if row is not None]

    def label(self, index: int) -> int | None:
        if not self._old or self._old.source.label != self._new.source.label:
            return None
        name, names = self._old.source.possible_classes[index], self._new.source.possible_classes
        return names.index(name) if name in names else None

    def edits(self, entries: list[Any]) -> tuple[list[Any], Losses]:
        old, new, losses = self._old, self._new, Losses()
        if not old or old == new:
            return entries, losses
        kept = {}
        for was, (values, label) in read_edits(entries, old.plotted).items():
            if (row := self.row(was)) is None:
                why = "the rows have changed" if not self._are_same_rows else "the row is left out"
                losses["edit", why] += 1
            elif label is None:
                kept[row] = REMOVAL
            else:
                own = int(new.source.y[row])
                carried = own if label == old.source.y[was] else self.label(label)
                if carried is None:
                    losses["relabelling", "the classes have changed"] += 1
                moved = {name: values[name] for name in values if new.source.holds_numbers(name)}
                if len(moved) < len(values):
                    losses["move", "a column no longer holds numbers"] += 1
                if (edit := Edit(moved, own if carried is None else carried)) != ({}, own):
                    kept[row] = edit
        return write_edits(kept, new.plotted), losses

    def added(self, points: list[Any]) -> tuple[list[Any], Losses]:
        old, new, losses = self._old, self._new, Losses()
        if not old or old == new:
            return points, losses
        kept = []
        for *place, was in points:
            if new.source.table and not self._are_same_rows:
                losses["added point", "the rows have changed"] += 1
            elif (label := self.label(int(was))) is None:
                losses["added point", "the classes have changed"] += 1
            elif not new.can_place or not {*new.plotted} <= {*old.plotted}:
                losses["added point", "a value for every input is needed"] += 1
            else:
                values = dict(zip(old.plotted, place, strict=False))
                kept.append([*place_of(values, new.plotted), label])
        return kept, losses
