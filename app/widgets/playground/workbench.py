"""The half of the playground that keeps the data: choosing it, editing it, and undo."""

from collections.abc import Hashable
from typing import Any

from boundarylab.core.table import TableError
from boundarylab.plots.box import Box
from boundarylab.plots.look import MAX_CLASSES
from boundarylab.widgets.parts.events import Pointer
from boundarylab.widgets.parts.memo import Memo
from boundarylab.widgets.parts.settings import Rejected
from boundarylab.widgets.parts.widget import action
from boundarylab.widgets.playground.data import Data, Roles, assign_roles, check_edits, edited
from boundarylab.widgets.playground.history import History
from boundarylab.widgets.playground.settings import Settings
from boundarylab.widgets.playground.sources import COLUMNS, RECIPE_SETTINGS, Sources
from boundarylab.widgets.playground.tools import Stroke

BY_HAND = ("edits", "added")
UNDONE = ("dataset", "table", "table_name", *COLUMNS, *RECIPE_SETTINGS, *BY_HAND)


class Workbench(Settings):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.history = History(self._undoable())  # the opening settings are no step to undo

    def prepare(self) -> None:
        self.sources = Sources(self)
        self.history = History(self._undoable())
        self._roles: Memo[Roles] = Memo()
        self._data: Memo[Data] = Memo()
        self._box: Box | None = None
        self._stroke: Stroke | None = None
        self._strokes = 0
        self._editing = False

    def data(self) -> Data:
        split = (self.sources.source(), self.test_fraction, self.split_seed)
        roles = self._roles.get(split, lambda: assign_roles(*split))
        parts = (roles, self.edits, self.added)
        return self._data.get(parts, lambda: edited(*parts))

    def box(self) -> Box:
        """It holds still while the reader edits."""
        if self._box is None:
            self._box = self.data().box()
        return self._box

    def pointer(self, event: Pointer) -> None:
        if event.plot >= len(self.specs()):
            return
        if self._stroke is None or event.phase not in ("drag", "drop"):
            self._stroke = Stroke(self, self.box())
            self._strokes += 1
        changes = self._stroke.follow(event, self.data())
        self._editing = True
        try:
            self.set(**changes)
        finally:
            self._editing = False

    @action
    def undo(self) -> None:
        """Take back the last change to the data."""
        self.set(**self.history.undo())

    @action
    def redo(self) -> None:
        """Make again the change that was last undone."""
        self.set(**self.history.redo())

    @action
    def resample(self) -> None:
        """Draw a new sample of made-up points."""
        self.set(seed=(self.seed + 1) % 10**9)

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        gesture: Hashable = self._strokes
        if not self._editing:
            try:
                self._follow(names, given)
            except TableError as error:
                raise Rejected(str(error)) from None
            gesture = names if names in ({"n"}, {"noise"}, {"classes"}) else None  # a slider
        self.history.record(self._undoable(), gesture)

    def _follow(self, names: frozenset[str], given: frozenset[str]) -> None:
        if "table" in names and "dataset" not in given:
            if self.table is not None:
                self.set(dataset="file")
            elif self.dataset == "file":
                self.set(dataset="penguins")
                names |= {"dataset"}
        new_rows = names & self.sources.defining_settings()
        if new_rows & {"dataset", "table"} and not given.issuperset(COLUMNS):
            self._suggest_columns(given)
        source = self.sources.source()
        for name, column in zip(COLUMNS, source.columns, strict=True):
            if (getattr(self, name) or "") != column:
                raise Rejected(f"This data set has no choice of columns: {name} is “{column}”.")
        if new_rows:
            fresh: dict[str, Any] = {"edits": [], "added": [], "selected": None}
            fresh |= {"pair": [0, 1], "new_class": 0}
            self.set(**{name: value for name, value in fresh.items() if name not in given})
        if new_data := new_rows or names.intersection(BY_HAND):
            check_edits(source, self.edits, self.added)
        self._check_choices(given)
        if new_data:
            self._box = self._stroke = None

    def _suggest_columns(self, given: frozenset[str]) -> None:
        suggested = dict(zip(COLUMNS, self.sources.suggested_columns(), strict=True))
        for axis, other in (("x", "y"), ("y", "x")):
            if other in given and getattr(self, other) == suggested[axis] and suggested["y"]:
                suggested[axis] = suggested[other]
        self.set(**{name: column for name, column in suggested.items() if name not in given})

    def _check_choices(self, given: frozenset[str]) -> None:
        known = all(type(index) is int and 0 <= index < MAX_CLASSES for index in self.pair)
        if not (known and len(set(self.pair)) == len(self.pair) == 2):
            raise Rejected(f"pair must be two different classes from 0 to {MAX_CLASSES - 1}.")
        if self.selected is not None and self.data().position(self.selected) is None:
            if "selected" in given:
                raise Rejected(f"selected must be a row, and there is no row {self.selected}.")
            self.set(selected=None)

    def _undoable(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in UNDONE}
