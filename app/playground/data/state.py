"""The playground's data as the settings have it, each stage remembered until its inputs change."""

from collections.abc import Mapping
from typing import Any

from boundarylab.figure.base import derived
from boundarylab.figure.editor import Point, PointEditor
from boundarylab.figure.memo import Memo, remembered
from boundarylab.figure.sample import Sample
from boundarylab.figure.settings import Rejected
from boundarylab.playground.data import planes
from boundarylab.playground.data.edits import REMOVAL, Edit, edited, read_edits, write_edits
from boundarylab.playground.data.rows import MAX_ADDED, NO_PLACE, Data, held_out
from boundarylab.playground.data.sources import Plotted, Sources
from boundarylab.playground.models import MODELS
from boundarylab.playground.settings import Settings, plotted
from boundarylab.plots.box import Box


class WithData(Settings):
    """It is the `PointStore` of its own editor, and keeps edits apart from the rows."""

    def prepare(self) -> None:
        self.editor = PointEditor(self, store=self)
        self._sources = Sources()
        self._data: Memo[Data] = Memo()
        self._held_out = remembered(held_out)
        self._source_box = remembered(planes.box_of)
        self._slice = remembered(planes.slice_through)
        self._stacked = remembered(planes.stacked)
        self._components = remembered(planes.of_components)

    @derived
    def layout(self) -> Plotted:
        return Plotted(self._sources.source(self), plotted(self))

    @derived
    def data(self) -> Data:
        layout, edits, added = self.layout(), self.edits, self.added
        split = (layout.source, self.test_fraction, self.split_seed, self.test_rows)
        # Another pair of many inputs is another look at the same rows, and needs no new fit.
        is_placed = added or any(entry[3:] for entry in edits)
        key = (*split, edits, added, layout.plotted if is_placed else [])
        return self._data.get(key, lambda: edited(layout, self._held_out(*split), edits, added))

    @derived
    def plane(self) -> planes.Plane:
        data, axes = self.data(), self.layout().axes
        is_mixed = self.view == "components" and data.source.n_inputs > 2
        if is_mixed and (mix := self._components(data)):
            return mix
        plane = self._slice(data, axes, self.held, self._source_box(data.source, axes))
        if len(axes) == 2:
            return plane
        upright = self.limits[2:] if self.limits else [plane.box.bottom, plane.box.top]
        has_curve = any(MODELS[spec["model"]].gives_probabilities for spec in self.specs())
        return self._stacked(plane, data, upright, self.positive if has_curve else None)

    def sample(self) -> Sample:
        data, plane = self.data(), self.plane()
        return Sample(plane.places, data.y, data.class_names, plane.titles, data.drawn)

    def natural_box(self) -> Box:
        return self.plane().box

    def picked(self, position: int | None) -> None:
        self.set(selected=None if position is None else int(self.data().ids[position]))

    def edited(self, replaced: Mapping[int, Point], added: list[Point]) -> dict[str, Any]:
        data, layout, places = self.data(), self.layout(), self.plane().places
        if len(self.added) + len(added) > MAX_ADDED:
            raise Rejected(f"At most {MAX_ADDED:,} points can be added by hand.")
        edits, new = read_edits(self.edits, layout.plotted), [*self.added, *added]
        for position, point in replaced.items():
            row = int(data.ids[position])
            if row >= len(data.source.y):
                new[row - len(data.source.y)] = point
            elif not point:
                edits[row] = REMOVAL
            else:
                values = dict(edits.get(row, REMOVAL).values)
                if point[:2] != places[position].tolist():
                    if not layout.can_place:
                        raise Rejected(NO_PLACE)
                    values |= zip(layout.plotted, point, strict=False)
                edits[row] = Edit(values, int(point[2]))
        both = {"edits": write_edits(edits, layout.plotted), "added": list(filter(None, new))}
        return {name: rows for name, rows in both.items() if rows != getattr(self, name)}
