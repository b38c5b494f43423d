"""Carries rows, classes and edits from one source to another: by line, by name and by column."""

from collections import Counter
from typing import Any, TypeAlias

from boundarylab.playground.data.edits import REMOVAL, Edit, place_of, read_edits, write_edits
from boundarylab.playground.data.sources import Layout

Losses: TypeAlias = Counter[tuple[str, str]]  # how many were lost, by what they were and why


class Carrier:
    """With nothing `old`, nothing is carried."""

    def __init__(self, old: Layout | None, new: Layout, are_same_rows: bool) -> None:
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
