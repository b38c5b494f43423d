"""The playground widget: it joins its workbench, its studio and its buttons."""

import json
from collections.abc import Sequence
from typing import Any

from boundarylab.core.table import Reading
from boundarylab.figure import editor
from boundarylab.figure.controls import Control
from boundarylab.figure.events import Effect, Pointer, Shared, Upload
from boundarylab.figure.memo import Memo
from boundarylab.figure.settings import Rejected
from boundarylab.figure.view import Drawing
from boundarylab.figure.widget import action
from boundarylab.playground import choices, files, old_tables, planes, remarks, sharing
from boundarylab.playground.controls.arrangement import controls
from boundarylab.playground.controls.special import HELD
from boundarylab.playground.data import Data
from boundarylab.playground.exports import cell, picture, script, spreadsheet
from boundarylab.playground.exports.caveats import caveats
from boundarylab.playground.fitting import FAILURES
from boundarylab.playground.own_file import OwnFile
from boundarylab.playground.panels import Panel
from boundarylab.playground.reading_settings import READING
from boundarylab.playground.settings import Settings
from boundarylab.playground.sources import COLUMNS, RECIPE_SETTINGS
from boundarylab.playground.studio import Studio
from boundarylab.playground.tuning import Tuning
from boundarylab.playground.workbench import BY_HAND, Workbench

FILE_NAME = "boundary-lab"
THRESHOLD_DECIMALS = 3


class Playground(Settings):
    title = "The playground"
    summary = "Fit any of five models to built-in data, points that you draw, or your own file."
    plot_count = 6  # two models, three charts of the threshold, and the curve
    hovers = True
    controls_follow_drags = False  # they are many, and would take a third of each move's time
    undoable = (
        *("dataset", "table", "table_bytes", "table_name", "inputs", "drawing", "limits"),
        *(*COLUMNS, *READING, *RECIPE_SETTINGS, *BY_HAND),
    )

    @classmethod
    def from_version_1(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return old_tables.migrated(settings)

    def prepare(self) -> None:
        self._file = OwnFile(self)
        self._bench = Workbench(self)
        self._editor = editor.PointEditor(self, store=self._bench)
        choices.Threshold(self)
        self._studio = Studio(self)
        self._narrowed: Memo[dict[str, Any]] = Memo()

    def data(self) -> Data:
        return self._bench.data()

    def controls(self) -> Sequence[Control]:
        reasons = [why for panel in self._studio.panels for why in caveats(panel.fit)]
        span = self._studio.charter.span
        return controls(self, self._bench, self._file, span, list(dict.fromkeys(reasons)))

    def draw(self) -> Drawing:
        return self._studio.draw(self.data(), self._bench.plane(), self._editor.box())

    def set(self, /, **settings: Any) -> None:
        """A control of the slice sends one entry of `held`."""
        if self._file.takes(settings):
            return
        if old_tables.seem_old(settings):
            settings = old_tables.migrated(settings)
        for key in [key for key in settings if key.startswith(HELD)]:
            inputs = {f"{HELD}{column}": name for column, name in enumerate(self.input_names())}
            if key in inputs:
                settings["held"] = self.held | {inputs[key]: settings.pop(key)}
        super().set(**self._file.completed(settings))

    def pointer(self, event: Pointer) -> None:
        histogram = len(self.specs())
        if event.plot < histogram:
            super().pointer(event)
        elif event.plot == histogram and self.is_deciding and event.phase != "erase":
            low, high = self._studio.charter.span
            self.set(threshold=round(min(max(event.x, low), high), THRESHOLD_DECIMALS))

    def hover(self, plot: int, x: float, y: float) -> str:
        if plot >= len(self._studio.panels):
            return ""
        try:
            return remarks.prediction(self._studio.panels[plot], x, y, self.pair)
        except FAILURES:
            return ""

    def shared(self) -> Shared:
        source, settings = self.data().source, self._without_what_is_not_shown()
        names = sharing.carried_columns(self, source)
        if names and source.table and len(names) < len(source.table.columns):
            settings |= self._narrowed.get((source,), lambda: sharing.narrowed(source, names))
            settings["held"] = {name: self.held[name] for name in names if name in self.held}
        return Shared(settings, f"It {sharing.in_words(self, source)}" if names else "")

    @action
    def open_file(self, upload: Upload) -> None:
        """Open a table or a project."""
        if files.is_project(upload):
            self.set(**self.defaults() | files.settings_in_project(upload))
        else:
            self._file.open(upload, Reading())

    @action
    def read_as(self, answer: str) -> None:
        """Answer a question about the file, with reading settings in JSON."""
        self.set(**json.loads(answer))

    @action
    def give_up_file(self) -> None:
        """Stop trying to open a file."""
        self._file.waiting = None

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
        self.set(held=self._named(dict(enumerate(data.inputs[position].tolist()))))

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
        if not isinstance(curve := self._studio.finished().curve, Tuning):
            raise Rejected("There is no cross-validation curve to choose from.")
        self.set(**curve.best_settings())

    @action
    def copy_link(self) -> Effect:
        """Copy an address that restores what is on show."""
        return Effect("copy-link", files.link(self.shared().settings))

    @action
    def save_project(self) -> Effect:
        """Save a file that restores everything."""
        content = files.project(self._without_what_is_not_shown())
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
        text = script.for_sklearn(self._fitted(), self._studio.finished().curve)
        return Effect("download", text, "boundary_lab_fit.py")

    @action
    def open_in_cell(self) -> Effect:
        """Open the same fit as code that runs in the browser."""
        return Effect("open", cell.address(self, self._fitted()))

    def _without_what_is_not_shown(self) -> dict[str, Any]:
        """An earlier drawing, an earlier file and a workbook's other sheets are not for sharing."""
        settings: dict[str, Any] = self.settings() | {"drawing": []} | self._file.shared()
        idle = () if self.dataset == "file" else ("table", "table_name", *READING)
        return settings | {name: self.parameter(name).default for name in idle}

    def _fitted(self) -> list[Panel]:
        if advice := self.data().training.advice():
            raise Rejected(f"There is nothing to fit yet. {advice}")
        return self._studio.finished().panels

    def _named(self, values: dict[int, float]) -> dict[str, float | str]:
        source = self.data().source
        return {source.names[at]: source.decoded(at, value) for at, value in values.items()}

    def _picture(self) -> str:
        finished = self._studio.finished()
        held = planes.held_values(self.data(), self._bench.axes(), self.held)
        return picture.as_svg(finished.view, finished.panels, self._named(held))
