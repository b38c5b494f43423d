"""The playground's data: which rows the settings name, and where the reader's edits are kept."""

from collections.abc import Mapping
from typing import Any

from boundarylab.core.table import TableError
from boundarylab.figure.base import Part
from boundarylab.figure.editor import Point
from boundarylab.figure.memo import Memo
from boundarylab.figure.sample import Sample
from boundarylab.figure.settings import Rejected
from boundarylab.playground import choices, planes
from boundarylab.playground.data import (
    MAX_ADDED,
    NO_PLACE,
    Data,
    Roles,
    assign_roles,
    check_edits,
    edited,
)
from boundarylab.playground.planes import Plane
from boundarylab.playground.reading_settings import PARSING
from boundarylab.playground.settings import Settings
from boundarylab.playground.sources import COLUMNS, Axes, Sources
from boundarylab.plots.box import Box

BY_HAND = ("edits", "added")
_OF_THE_ROWS = (*BY_HAND, "selected", "pair", "new_class")


class Workbench(Part):
    """The `PointStore` of the playground's editor. It keeps edits apart from the rows."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._settings, self._sources = settings, Sources(settings)
        self._roles: Memo[Roles] = Memo()
        self._data: Memo[Data] = Memo()
        self._source_box: Memo[Box] = Memo()
        self._slice: Memo[Plane] = Memo()
        self._components: Memo[Plane | None] = Memo()
        # As they were before the change that `changed` is looking at.
        self._last_rows, self._was_blank = self._sources.identity(), False

    def data(self) -> Data:
        settings = self._settings
        split = (self._sources.source(), settings.test_fraction, settings.split_seed)
        roles = self._roles.get(split, lambda: assign_roles(*split))
        parts = (roles, settings.edits, settings.added, self.movable_axes())
        return self._data.get(parts, lambda: edited(*parts))

    def axes(self) -> Axes:
        return self._sources.axes()

    def movable_axes(self) -> Axes:
        """None of them, where a place on the plot is not a whole row."""
        return () if self._sources.source().unplotted(self.axes()) else self.axes()

    def plane(self) -> Plane:
        data, axes, held = self.data(), self.axes(), self._settings.held
        is_mixed = self._settings.view == "components" and data.source.n_inputs > 2
        if is_mixed and (mix := self._components.get((data,), lambda: planes.of_components(data))):
            return mix
        box = self._source_box.get((data.source, axes), lambda: planes.box_of(data.source, axes))
        parts = (data, axes, held, box)
        return self._slice.get(parts, lambda: planes.slice_through(*parts))

    def sample(self) -> Sample:
        data, plane = self.data(), self.plane()
        return Sample(plane.places, data.y, data.class_names, plane.titles, data.drawn)

    def natural_box(self) -> Box:
        return self.plane().box

    def picked(self, position: int | None) -> None:
        self._settings.set(selected=None if position is None else int(self.data().ids[position]))

    def edited(self, replaced: Mapping[int, Point], added: list[Point]) -> dict[str, Any]:
        settings, data = self._settings, self.data()
        if len(settings.added) + len(added) > MAX_ADDED:
            raise Rejected(f"At most {MAX_ADDED:,} points can be added by hand.")
        if not self.movable_axes():
            replaced = {at: self._class_alone(at, point) for at, point in replaced.items()}
        edits, new = {edit[0]: edit for edit in settings.edits}, [*settings.added, *added]
        for row, point in zip(data.ids[list(replaced)].tolist(), replaced.values(), strict=True):
            if row < len(data.source.y):
                edits[row] = [row, *point]
            else:
                new[row - len(data.source.y)] = point
        both = {"edits": list(edits.values()), "added": list(filter(None, new))}
        return {name: rows for name, rows in both.items() if rows != getattr(settings, name)}

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        settings = self._settings
        try:
            defining = self._follow_source(names, given)
        except TableError as error:
            raise Rejected(str(error)) from error
        # Another pair of many inputs is another look at the same rows.
        is_other_look = self._sources.identity() == self._last_rows and not self.movable_axes()
        if defining and not is_other_look:
            self._start_afresh(defining, given)
        if defining or names & {*BY_HAND, "view"}:
            settings.clear("limits", unless=given)
            check_edits(self._sources.source(), settings.edits, settings.added, self.movable_axes())
        if not self.movable_axes() and settings.tool in ("add", "brush"):
            settings.clear("tool", unless=given)
        choices.follow_rows(settings, self.data(), given)
        self._last_rows, self._was_blank = self._sources.identity(), settings.dataset == "blank"

    def _class_alone(self, position: int, point: Point) -> Point:
        if point and point[:2] != self.plane().places[position].tolist():
            raise Rejected(NO_PLACE)
        return point[2:]

    def _start_afresh(self, defining: frozenset[str], given: frozenset[str]) -> None:
        """For new rows. The blank page keeps its points while other data is shown."""
        settings, points = self._settings, self._settings.added
        settings.clear(*_OF_THE_ROWS, unless=given)
        if defining & {"dataset", "table", "label"}:
            settings.clear("positive", "threshold", "held", unless=given)
            if settings.dataset == "file" and "positive" not in given:
                settings.set(positive=choices.usual_positive(self._sources.source()))
        if given & {"added", "drawing"}:
            return
        if settings.dataset == "blank":
            settings.set(added=settings.drawing, drawing=[])
            if settings.tool == "move" and not settings.added and "tool" not in given:
                settings.set(tool="add")
        elif self._was_blank:
            settings.set(drawing=points)

    def _follow_source(self, names: frozenset[str], given: frozenset[str]) -> frozenset[str]:
        """Bring the data set and its columns into line. Returns which of `names` define rows."""
        settings = self._settings
        if "table" in names and "dataset" not in given:
            if settings.table is not None:
                settings.set(dataset="file")
            elif settings.dataset == "file":
                settings.set(dataset="penguins")
                names |= {"dataset"}
        defining = names & self._sources.defining_settings()
        if defining & {*PARSING} and self._sources.lacks_columns():
            defining |= {"table"}  # read like this, it is as good as another
        if defining & {"dataset", "table"} and not given.issuperset(COLUMNS):
            self._suggest_columns(given)
        if defining & {"dataset", "table"}:
            settings.clear("inputs", "all_columns", unless=given)
        if (table := self._sources.table()) is None:
            choices.check_fixed_columns(settings, self._sources.suggested_columns())
        elif defining:
            choices.follow_inputs(settings, table, names, given)
        self._sources.source()
        return defining

    def _suggest_columns(self, given: frozenset[str]) -> None:
        settings = self._settings
        suggested = dict(zip(COLUMNS, self._sources.suggested_columns(), strict=True))
        for axis, other in (("x", "y"), ("y", "x")):
            if other in given and getattr(settings, other) == suggested[axis] and suggested["y"]:
                suggested[axis] = suggested[other]
        settings.set(**{name: column for name, column in suggested.items() if name not in given})
