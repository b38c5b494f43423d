"""The playground's data as the settings have it, each stage remembered until its inputs change."""

from collections.abc import Mapping
from typing import Any

from boundarylab.figure.editor import Point
from boundarylab.figure.memo import Memo
from boundarylab.figure.sample import Sample
from boundarylab.figure.settings import Rejected
from boundarylab.playground.data import planes
from boundarylab.playground.data.edits import REMOVAL, Edit, edited, read_edits, write_edits
from boundarylab.playground.data.planes import Plane
from boundarylab.playground.data.rows import MAX_ADDED, NO_PLACE, Data, Roles, assign_roles
from boundarylab.playground.data.sources import Plotted, Sources
from boundarylab.playground.models import MODELS
from boundarylab.playground.settings import Settings, plotted
from boundarylab.plots.box import Box


class DataState:
    """The `PointStore` of the playground's editor. It keeps edits apart from the rows."""

    def __init__(self, settings: Settings, sources: Sources) -> None:
        self._settings, self._sources = settings, sources
        self._roles: Memo[Roles] = Memo()
        self._data: Memo[Data] = Memo()
        self._source_box: Memo[Box] = Memo()
        self._slice: Memo[Plane] = Memo()
        self._stacked: Memo[Plane] = Memo()
        self._components: Memo[Plane | None] = Memo()

    def layout(self) -> Plotted:
        return Plotted(self._sources.source(self._settings), plotted(self._settings))

    def data(self) -> Data:
        settings, layout = self._settings, self.layout()
        split = (layout.source, settings.test_fraction, settings.split_seed, settings.test_rows)
        roles = self._roles.get(split, lambda: assign_roles(*split))
        # Another pair of many inputs is another look at the same rows, and needs no new fit.
        is_placed = settings.added or any(entry[3:] for entry in settings.edits)
        parts = (roles, settings.edits, settings.added, layout.plotted if is_placed else [])
        return self._data.get(parts, lambda: edited(*parts))

    def plane(self) -> Plane:
        data, axes, held = self.data(), self.layout().axes, self._settings.held
        is_mixed = self._settings.view == "components" and data.source.n_inputs > 2
        if is_mixed and (mix := self._components.get((data,), lambda: planes.of_components(data))):
            return mix
        box = self._source_box.get((data.source, axes), lambda: planes.box_of(data.source, axes))
        parts = (data, axes, held, box)
        plane = self._slice.get(parts, lambda: planes.slice_through(*parts))
        return plane if len(axes) == 2 else self._with_heights(plane, data)

    def _with_heights(self, plane: Plane, data: Data) -> Plane:
        settings = self._settings
        upright = settings.limits[2:] if settings.limits else [plane.box.bottom, plane.box.top]
        has_curve = any(MODELS[spec["model"]].gives_probabilities for spec in settings.specs())
        parts = (plane, data, upright, settings.positive if has_curve else None)
        return self._stacked.get(parts, lambda: planes.stacked(*parts))

    def sample(self) -> Sample:
        data, plane = self.data(), self.plane()
        return Sample(plane.places, data.y, data.class_names, plane.titles, data.drawn)

    def natural_box(self) -> Box:
        return self.plane().box

    def picked(self, position: int | None) -> None:
        self._settings.set(selected=None if position is None else int(self.data().ids[position]))

    def edited(self, replaced: Mapping[int, Point], added: list[Point]) -> dict[str, Any]:
        settings, data, layout = self._settings, self.data(), self.layout()
        if len(settings.added) + len(added) > MAX_ADDED:
            raise Rejected(f"At most {MAX_ADDED:,} points can be added by hand.")
        edits, new = read_edits(settings.edits, layout.plotted), [*settings.added, *added]
        places = self.plane().places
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
        return {name: rows for name, rows in both.items() if rows != getattr(settings, name)}
