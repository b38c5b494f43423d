"""The playground widget: it joins the data, the renderer and the buttons."""

import json
from collections.abc import Sequence
from typing import Any

from boundarylab.core.table import Reading, TableError
from boundarylab.figure.controls import Control
from boundarylab.figure.events import Effect, Pointer, Shared, Upload
from boundarylab.figure.sample import OwnTable
from boundarylab.figure.settings import Rejected, checked
from boundarylab.figure.view import Drawing
from boundarylab.figure.widget import action
from boundarylab.playground import migrations
from boundarylab.playground.controls.sidebar import HELD, controls
from boundarylab.playground.data import planes, projects
from boundarylab.playground.data.changes import Change
from boundarylab.playground.data.own_file import OwnFile
from boundarylab.playground.data.state import WithData
from boundarylab.playground.exports import cell, picture, script, sharing, spreadsheet
from boundarylab.playground.exports.caveats import all_caveats
from boundarylab.playground.fitting.fit import FAILURES
from boundarylab.playground.fitting.tuning import Tuning
from boundarylab.playground.settings import READING
from boundarylab.playground.view import tooltips
from boundarylab.playground.view.model_view import ModelView
from boundarylab.playground.view.renderer import Renderer

FILE_NAME = "boundary-lab"
THRESHOLD_DECIMALS = 3
MOST_ROWS_IN_A_PAGE = 10_000


class Playground(WithData):
    title = "The playground"
    summary = "Fit any of eight models to built-in data, points that you draw, or your own file."
    plot_count = 6  # two models, three charts of the threshold, and the curve
    hovers = True
    controls_follow_drags = False  # they are many, and would take a third of each move's time
    offers_redo = True
    migrated = staticmethod(migrations.migrated)

    @classmethod
    def settings_for(cls, table: OwnTable) -> dict[str, Any]:
        text, types = table.as_csv(MOST_ROWS_IN_A_PAGE)
        x, *others = table.columns
        reading = Reading(header=1, footer=0, separator=",", decimal=".", missing=[], types=types)
        in_order = sorted(table.classes, key=float if types[table.label] == "number" else str)
        return vars(reading) | {
            "dataset": "file",
            "table": text,
            "table_name": table.name,
            "label": table.label,
            "x": x,
            "y": "".join(others[:1]),
            "inputs": [x, *others] if others[1:] else None,
            "positive": in_order.index(table.classes[1]),
        }

    def prepare(self) -> None:
        super().prepare()
        self._file, self._renderer = OwnFile(self), Renderer(self)

    def controls(self) -> Sequence[Control]:
        reasons = all_caveats(self._renderer.model_views, self._renderer.curve)
        return controls(self, self._file, self._renderer.threshold_charts, reasons)

    def draw(self) -> Drawing:
        return self._renderer.draw()

    def set(self, /, **settings: Any) -> None:
        """A control of the slice sends one entry of `held`."""
        settings, before = self.up_to_date(settings), self.settings()
        try:
            if self._file.takes(settings):
                return
            if any(key.startswith(HELD) for key in settings):
                for column, name in enumerate(self.data().source.input_names):
                    if f"{HELD}{column}" in settings:
                        settings["held"] = self.held | {name: settings.pop(f"{HELD}{column}")}
            settings = self._file.completed(settings)
            given = {name: checked(self.parameter(name), settings[name]) for name in settings}
            change = Change(before, given, self._sources)
        except TableError as error:
            raise Rejected(str(error)) from error
        after = vars(change.after)
        super().set(**{n: after[n] for n in after if n in given or after[n] != before[n]})
        self.notice = change.notice() or self.notice

    def pointer(self, event: Pointer) -> None:
        histogram = len(self.specs())
        if event.plot < histogram:
            super().pointer(event)
        elif event.plot == histogram and self.is_deciding and event.phase != "erase":
            low, high = self._renderer.threshold_charts.span
            self.set(threshold=round(min(max(event.x, low), high), THRESHOLD_DECIMALS))

    def hover(self, plot: int, x: float, y: float) -> str:
        if plot >= len(self._renderer.model_views):
            return ""
        try:
            return tooltips.prediction(self._renderer.model_views[plot], x, y)
        except FAILURES:
            return ""

    def shared(self) -> Shared:
        settings, data = self._without_what_is_not_shown(), self.data()
        if words := sharing.in_words(self, data):
            return Shared(settings | sharing.carried_table(self, data), f"It {words}")
        return Shared(settings)

    @action
    def open_file(self, upload: Upload) -> None:
        """Open a table or a project."""
        if projects.is_project(upload):
            self.set(**self.defaults() | self.up_to_date(projects.settings_in_project(upload)))
            return
        table, by_hand = self.table, self.dataset == "file" and (self.edits or self.added)
        self._file.open(upload, Reading())
        if by_hand:
            kind = "the file was opened again" if self.table == table else "this is another file"
            lost = f"Your edits to points are dropped, as {kind}. Undo brings them back."
            self.notice = f"{self.notice} {lost}".strip()

    @action
    def read_as(self, answer: str) -> None:
        """Answer a question about the file, with reading settings in JSON."""
        self.set(**json.loads(answer))

    @action
    def give_up_file(self) -> None:
        """Stop trying to open a file."""
        self._file.waiting = None

    @action
    def undo(self) -> None:
        """Take back the last change, which may be the attempt to open a file."""
        if self._file.waiting:
            self.give_up_file()
        else:
            super().undo()

    @action
    def automatic_gamma(self, name: str) -> None:
        """Take the first or the second model's γ from the data again."""
        self.set(**{name: None})

    @action
    def own_rule(self) -> None:
        """Give up the threshold."""
        self.set(threshold=None)

    @action
    def hold_at_picked(self) -> None:
        """Lay the slice through the picked row."""
        data = self.data()
        if (position := data.position(self.selected)) is None:
            raise Rejected("Tap a point first.")
        source, row = data.source, enumerate(data.inputs[position])
        self.set(held={source.names[at]: source.decoded(at, value) for at, value in row})

    @action
    def hold_at_typical(self) -> None:
        """Lay the slice through each input's median, or its commonest value."""
        self.set(held={})

    @action
    def plot_pair(self, rank: int) -> None:
        """Plot one of the pairs of inputs that part the classes best."""
        data = self.data()
        if rank not in range(len(data.telling_pairs)):
            raise Rejected("There is no such pair.")
        across, up = (data.source.names[column] for column in data.telling_pairs[rank])
        self.set(x=across, y=up)

    @action
    def use_best(self) -> None:
        """Give the tuned setting the value that cross-validation found best."""
        if not isinstance(curve := self._renderer.finished().curve, Tuning):
            raise Rejected("There is no cross-validation curve to choose from.")
        self.set(**curve.best_settings())

    @action
    def copy_link(self) -> Effect:
        """Copy an address that restores what is on show."""
        return Effect("copy-link", projects.link(self.shared().settings))

    @action
    def save_project(self) -> Effect:
        """Save a file that restores everything."""
        content = projects.project(self._without_what_is_not_shown())
        return Effect("download", content, f"{FILE_NAME}.json")

    @action
    def save_csv(self) -> Effect:
        """Save the rows in use."""
        return Effect("download", spreadsheet.as_csv(self.data()), f"{FILE_NAME}.csv")

    @action
    def save_svg(self) -> Effect:
        """Save the picture, to be scaled freely."""
        return Effect("download", self._picture(), f"{FILE_NAME}.svg")

    @action
    def save_png(self) -> Effect:
        """Save the picture as pixels."""
        return Effect("png", self._picture(), f"{FILE_NAME}.png")

    @action
    def save_script(self) -> Effect:
        """Save a scikit-learn script that carries the rows and the split."""
        text = script.for_sklearn(self._fitted(), self._renderer.finished().curve)
        return Effect("download", text, "boundary_lab_fit.py")

    @action
    def open_in_cell(self) -> Effect:
        """Open the same fit as code that runs in the browser."""
        return Effect("open", cell.address(self, self._fitted()))

    def _without_what_is_not_shown(self) -> dict[str, Any]:
        """Data that was put aside, and a workbook's other sheets, are not for sharing."""
        settings: dict[str, Any] = self.settings() | self._file.shared()
        idle = ["drawing", "set_aside"]
        if self.dataset != "file":
            idle += ["table", "table_name", *READING]
        return settings | {name: self.parameter(name).default for name in idle}

    def _fitted(self) -> list[ModelView]:
        if advice := self.data().training.advice():
            raise Rejected(f"There is nothing to fit yet. {advice}")
        return self._renderer.finished().model_views

    def _picture(self) -> str:
        finished = self._renderer.finished()
        held = planes.held_values(self.data(), self.layout().axes, self.held)
        return picture.as_svg(finished.view, finished.model_views, held)
