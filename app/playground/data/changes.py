"""How the playground's settings follow a change. There is one rule, for each setting in turn:

    a value that was given holds, or the whole change is refused;
    else the earlier value is carried over, if it still means something;
    else the setting takes its default, and the reader is told what was dropped.

The set-up of data that is not on show waits in `set_aside`, and is carried over from there.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from types import SimpleNamespace
from typing import Any

from boundarylab.core.datasets import RECIPES
from boundarylab.core.table import Table, TableError
from boundarylab.core.table.guessing import likely_positive
from boundarylab.figure import text
from boundarylab.figure.sample import LARGEST_COORDINATE, checked_points
from boundarylab.figure.settings import Rejected, checked, is_number
from boundarylab.playground.data.edits import Carrier, check_edits
from boundarylab.playground.data.rows import MAX_ADDED, NO_PLACE
from boundarylab.playground.data.sources import COLUMNS, RECIPE_SETTINGS, Plotted, Source, Sources
from boundarylab.playground.models import MODELS
from boundarylab.playground.settings import Settings, plotted
from boundarylab.plots.look import MAX_CLASSES
from boundarylab.plots.names import clipped

MAX_INPUTS = 100
SET_UP = (*COLUMNS, "inputs", "edits", "added", "test_rows", "positive", "threshold", "held")
# What else a set-up was made under, without which its rows and its threshold mean nothing.
_CONTEXT = (*RECIPE_SETTINGS, "model", "test_fraction", "split_seed")


class Change:
    """From the settings `before`, with some `given`. It raises `Rejected` or `TableError`."""

    def __init__(
        self, before: Mapping[str, Any], given: Mapping[str, Any], sources: Sources
    ) -> None:
        self._given, self._sources = given, sources
        self._before = SimpleNamespace(**before)
        self.after = SimpleNamespace(**{**before, **given})
        self._dropped: list[tuple[str, str]] = []  # the setting, and what of it in words
        self._old = self._follow_dataset()
        self._was = sources.source(self._old) if self._old else None
        self._follow_columns()
        self._source = sources.source(self.after)
        self._follow_rows()
        self._follow_threshold()
        self._follow_view()

    def notice(self) -> str:
        """What the reader should hear."""
        if not self._dropped:
            return ""
        names, losses = zip(*self._dropped, strict=True)
        undo = " Undo brings the points back." if {"edits", "added"} & {*names} else ""
        return f"Dropped: {'; '.join(losses)}.{undo}"

    def _settle(self, name: str, value: Any) -> None:
        if name not in self._given:
            setattr(self.after, name, value)

    def _drop(self, name: str, what: str) -> None:
        if name not in self._given:
            self._dropped.append((name, what))

    def _is_changed(self, *names: str) -> bool:
        """From the settings that are carried over."""
        old = self._old
        return not old or any(getattr(old, name) != getattr(self.after, name) for name in names)

    def _follow_dataset(self) -> SimpleNamespace | None:
        """Returns the settings to carry over from: none for data that was not on show before."""
        before, after = self._before, self.after
        if after.table != before.table:
            if after.table is not None or before.dataset == "file":
                self._settle("dataset", "penguins" if after.table is None else "file")
            self._settle("all_columns", False)
        if not all(isinstance(set_up, dict) for set_up in after.set_aside.values()):
            raise Rejected("set_aside must hold an object of settings for each data set.")
        if after.dataset == before.dataset and after.table == before.table:
            return before
        waiting = dict(before.set_aside)
        old: SimpleNamespace | None = before
        if before.drawing:  # The blank page's points have a setting of their own.
            waiting["blank"] = waiting.get("blank", {}) | {"added": before.drawing}
        if after.dataset != before.dataset:
            if before.dataset == "file" or self._is_set_up(before):
                waiting[before.dataset] = {n: getattr(before, n) for n in SET_UP + _CONTEXT}
            old = self._resumed(waiting.pop(after.dataset, None))
        if after.table != before.table:
            waiting.pop("file", None)
        self._settle("drawing", waiting.get("blank", {}).get("added", []))
        if "blank" in waiting:
            waiting["blank"] = waiting["blank"] | {"added": []}
        self._settle("set_aside", waiting)
        return old

    def _is_set_up(self, state: SimpleNamespace) -> bool:
        """Whether built-in data is other than it would be if it were opened afresh."""
        fresh = Settings.defaults() | self._sources.suggested(state)
        return any(getattr(state, name) != fresh[name] for name in SET_UP)

    def _resumed(self, set_up: dict[str, Any] | None) -> SimpleNamespace | None:
        """A set-up that was put aside is checked like any other settings."""
        if set_up:
            with suppress(Rejected, TableError):
                given = {name: checked(Settings.parameter(name), set_up[name]) for name in set_up}
                start: dict[str, Any] = vars(self._before) | {"set_aside": {}, "drawing": []}
                return Change(start, given | {"dataset": self.after.dataset}, self._sources).after
        return None

    def _follow_columns(self) -> None:
        after, table = self.after, self._sources.table(self.after)
        if table is None:
            for name, column in self._sources.suggested(after).items():
                self._settle(name, column)
                if getattr(after, name) != column:
                    raise Rejected(f"This data set has no choice of columns: {name} is “{column}”.")
            if self._given.get("inputs") not in (None, [], plotted(after)):
                raise Rejected("This data set has no choice of columns: inputs is null.")
            after.inputs = None
            return
        was = self._was.table if self._was else None
        is_alike = was is not None and (self._is_same_file() or was.columns == table.columns)
        old = self._old if is_alike else None
        if "label" not in self._given and not (old and old.label in table):
            old, after.label = None, self._sources.suggested(after)["label"]
        elif old:
            self._settle("label", old.label)
        if self._old and self._old.inputs and not old:
            self._drop("inputs", "your choice of inputs, as the columns have changed")
        self._follow_inputs(table, (old and old.inputs) or [])
        self._follow_axes(table, old)

    def _is_same_file(self) -> bool:
        """Its text differs if it is decoded in another way, but its lines stay."""
        after = self.after
        is_decoded_anew = after.table_bytes is not None and "dataset" not in self._given
        return not self._is_changed("table") or (is_decoded_anew and self._is_changed("encoding"))

    def _follow_inputs(self, table: Table, earlier: list[str]) -> None:
        after = self.after
        kept = [name for name in earlier if name != after.label and _is_feature(table, name)]
        for name in (name for name in earlier if name not in kept):
            why = "is now the label" if name == after.label else "is no longer a column to use"
            self._drop("inputs", f"the input “{clipped(name)}”, which {why}")
        self._settle("inputs", kept)
        inputs = after.inputs or []
        if not all(isinstance(name, str) for name in inputs) or len(set(inputs)) < len(inputs):
            raise Rejected("inputs must be a list of the names of different columns.")
        if len(inputs) > MAX_INPUTS:
            raise Rejected(
                f"A model takes at most {MAX_INPUTS} inputs, and these are {len(inputs):,}."
            )
        for name in inputs:
            table.column(name)
        after.inputs = inputs or None

    def _follow_axes(self, table: Table, old: SimpleNamespace | None) -> None:
        """An axis moves when its column becomes the label, or is no longer among the inputs."""
        after = self.after
        among = after.inputs if self._is_changed("inputs", "label") else None
        wanted = plotted(old) if old else self._suggested_axes()

        def suits(name: str) -> bool:
            is_free = name != after.label and name not in taken
            if not (is_free and _is_feature(table, name)):
                return False
            is_optional = not among and table.column(name).is_numeric
            return not after.inputs or name in after.inputs or is_optional

        taken = [self._given[axis] for axis in "xy" if axis in self._given]
        lost = []
        for axis, name in zip("xy", [*wanted, "", ""], strict=False):
            if axis in self._given:
                continue
            if suits(name) or (axis == "y" and old and not name and not among):
                self._settle(axis, name)
                taken.append(name)
            else:
                lost.append(axis)
                if old and name == after.label and not old.inputs:
                    self._drop(axis, f"the input “{clipped(name)}”, which is now the label")
        for axis in lost:
            spare = chain(wanted, self._by_merit(table, after.inputs))
            taken.append(next(filter(suits, spare), ""))
            self._settle(axis, taken[-1])
        if not after.x and "x" not in self._given and "y" not in self._given:
            after.x, after.y = after.y, ""
        if after.label in (after.inputs or plotted(after)):
            raise Rejected(f"“{after.label}” is the label, so it cannot be an input.")
        for name in plotted(after):
            if after.inputs and name not in (*after.inputs, *table.numeric_columns):
                table.column(name)
                raise Rejected(f"Column “{name}” holds text, so it is an axis only as an input.")

    def _suggested_axes(self) -> list[str]:
        try:
            return [*self._sources.suggested(self.after).values()][:2]
        except TableError:  # There is no likely label, but one was given.
            return []

    def _by_merit(self, table: Table, inputs: list[str] | None) -> Iterator[str]:
        """Numbers before text, and no ID or copy of the label unless it was ticked."""
        for name in (*table.numeric_columns, *table.feature_columns):
            if name in inputs if inputs else not table.giveaways([name], self.after.label):
                yield name

    def _follow_rows(self) -> None:
        after, old, source = self.after, self._old, self._source
        now = Plotted(source, plotted(after))
        if old and self._was:
            carrier = Carrier(Plotted(self._was, plotted(old)), now, self._are_same_rows())
        else:
            old, carrier = SimpleNamespace(**Settings.defaults()), Carrier(None, now, False)
        for name, carry in (("edits", carrier.edits), ("added", carrier.added)):
            entries, losses = carry(getattr(old, name))
            self._settle(name, entries)
            for (what, why), count in losses.items():
                self._drop(name, f"{text.count(count, what)}, as {why}")
        check_edits(after.edits, source, now.plotted)
        checked_points(after.added, MAX_CLASSES, MAX_ADDED)
        if after.added and not now.can_place:
            raise Rejected(NO_PLACE)

        is_split_anew = self._is_changed("test_fraction", "split_seed")
        self._settle("test_rows", None if is_split_anew else carrier.rows(old.test_rows))
        if not all(type(row) is int and 0 <= row < len(source.y) for row in after.test_rows or []):
            raise Rejected(f"test_rows must be a list of rows below {len(source.y):,}.")

        self._settle("selected", carrier.row(old.selected))
        picked, count = after.selected, len(source.y) + len(after.added)
        if picked is not None and (picked >= count or [picked] in after.edits):
            if "selected" in self._given:
                raise Rejected(f"selected must be a row, and there is no row {picked}.")
            after.selected = None

        held = {name: value for name, value in old.held.items() if _can_hold(source, name, value)}
        self._settle("held", held)
        if not all(_can_hold(source, *entry) for entry in after.held.items()):
            raise Rejected("held must give inputs, by name, a number or else one of their values.")
        self._follow_classes(old, carrier)

    def _are_same_rows(self) -> bool:
        dataset = self.after.dataset
        if dataset in RECIPES:  # Noise moves the same points.
            return not self._is_changed("n", "seed", *["classes"] * (dataset == "clusters"))
        return dataset != "file" or self._is_same_file()

    def _follow_classes(self, old: SimpleNamespace, carrier: Carrier) -> None:
        after, pair = self.after, [carrier.label(index) for index in old.pair]
        self._settle("pair", [0, 1] if None in pair else pair)
        known = all(type(index) is int and 0 <= index < MAX_CLASSES for index in after.pair)
        if not (known and len(set(after.pair)) == len(after.pair) == 2):
            raise Rejected(f"pair must be two different classes from 0 to {MAX_CLASSES - 1}.")
        self._settle("new_class", carrier.label(old.new_class) or 0)

        by_hand = (entry[-1] for entry in (*after.edits, *after.added) if entry[1:])
        classes = int(max(2, len(self._source.class_names), max(by_hand, default=0) + 1))
        positive = carrier.label(old.positive)
        self._keeps_positive = positive is not None and positive < classes
        if not self._keeps_positive:
            positive = self._usual_positive(self._source)
            if self._was and old.positive != self._usual_positive(self._was):
                lost = "your choice of the positive class, as the classes have changed"
                self._drop("positive", lost)
        self._settle("positive", positive)
        if after.positive >= classes:
            raise Rejected(f"positive must be a class from 0 to {classes - 1}.")

    def _usual_positive(self, source: Source) -> int:
        return likely_positive(source.class_names, source.y) if self.after.dataset == "file" else 1

    def _follow_threshold(self) -> None:
        after, old = self.after, self._old
        threshold = old.threshold if old and (after.decide or not self._before.decide) else None
        if old and threshold is not None:
            if not self._keeps_positive:
                threshold = None
                self._drop("threshold", "the threshold, as its class is gone")
            elif MODELS[after.model].scale != MODELS[old.model].scale:
                threshold = None
                self._drop("threshold", "the threshold, as this model's scores have another scale")
        self._settle("threshold", threshold)
        if after.threshold is not None:
            if MODELS[after.model].gives_probabilities and not 0 <= after.threshold <= 1:
                raise Rejected("For this model the threshold is a probability, from 0 to 1.")
            after.decide = True

    def _follow_view(self) -> None:
        after, is_other_data = self.after, self.after.dataset != self._before.dataset
        is_other_picture = self._is_changed("x", "y", "view", "edits", "added")
        if is_other_data or is_other_picture or self._source is not self._was:
            self._settle("limits", None)
        if is_other_data and after.dataset == "blank" and after.tool == "move" and not after.added:
            self._settle("tool", "add")
        if after.tool in ("add", "brush") and not Plotted(self._source, plotted(after)).can_place:
            self._settle("tool", "move")


def _is_feature(table: Table, name: str) -> bool:
    return name in table and table.column(name).can_be_feature


def _can_hold(source: Source, name: str, value: Any) -> bool:
    if name not in source.input_names:
        return False
    if values := source.categories.get(source.names.index(name)):
        return value in values
    return is_number(value) and abs(value) < LARGEST_COORDINATE
