"""The controls that choose and edit the rows."""

from collections.abc import Collection

from boundarylab.core.datasets import RECIPES
from boundarylab.core.table import MAX_BYTES, MAX_ROWS, Table
from boundarylab.figure.controls import (
    Button,
    Checklist,
    Control,
    FilePicker,
    Note,
    NumberBox,
    Row,
    Segments,
    Select,
    Slider,
)
from boundarylab.playground.data.rows import Data
from boundarylab.playground.settings import Settings, plotted
from boundarylab.plots.names import LONGEST_TITLE, clipped, told_apart

FILE_TYPES = ".csv,.tsv,.txt,.xlsx,.arff,.json,text/csv,text/tab-separated-values,text/plain"
FILE_NOTE = (
    f"You can also drop or paste a CSV, TSV or Excel file of up to {MAX_ROWS:,} rows and "
    f"{MAX_BYTES // 10**6} MB. It stays in this browser, unless you share it."
)
TOOLS_WITHOUT_PLACES = {"Pick": "move", "Relabel": "relabel", "Remove": "remove"}
_MOST_LETTERS_IN_SEGMENTS = 32


def choice(owner: Settings) -> list[Control]:
    listed = owner.parameter("dataset").names
    options = {title: name for title, name in listed.items() if name != "file"}
    if owner.table is not None:
        options[f"File: {clipped(owner.table_name)}"] = "file"
    return [
        Select("dataset", options=options),
        FilePicker("open_file", "Open your own file…", FILE_TYPES, MAX_BYTES),
    ]


def tools(owner: Settings, data: Data, *, can_place: bool) -> list[Control]:
    found: list[Control] = [Segments("tool", options=None if can_place else TOOLS_WITHOUT_PLACES)]
    if owner.tool in ("add", "brush", "relabel"):
        known = len(data.class_names)
        names = told_apart(data.source.possible_classes, LONGEST_TITLE)
        options = {
            name if index < known else f"{name} (new)": index
            for index, name in enumerate(names[: max(known, owner.new_class) + 1])
        }
        kind = Segments if len("".join(options)) <= _MOST_LETTERS_IN_SEGMENTS else Select
        found.append(kind("new_class", options=options))
    undo = Button("undo", "Undo", enabled=bool(owner.history.past))
    return [*found, Row(undo, Button("redo", "Redo", enabled=bool(owner.history.future)))]


def rows(owner: Settings, data: Data) -> list[Control]:
    found: list[Control] = []
    if table := data.source.table:
        found += _columns(owner, table, data.source.giveaways)
    elif owner.dataset in RECIPES:
        if owner.dataset == "clusters":
            found.append(Slider("classes"))
        found += [Slider("n", log=True), Slider("noise")]
        found.append(Row(NumberBox("seed"), Button("resample", "New sample")))
    if owner.dataset != "blank":
        found.append(Slider("test_fraction"))
        if owner.test_fraction:
            found.append(NumberBox("split_seed"))
    return [*found, Note(FILE_NOTE)]


def _columns(owner: Settings, table: Table, giveaways: Collection[str]) -> list[Control]:
    """Once the inputs are ticked, the axes are chosen among them."""
    inputs = {name: name for name in table.feature_columns if name != owner.label}
    allowed = {*(owner.inputs or inputs), *plotted(owner)}
    axes = {name: name for name in table.feature_columns if name in allowed}
    unusable = [name for name in table.columns if name not in (*inputs, owner.label)]
    why = f"Not listed, for too many different words or none: {clipped(', '.join(unusable), 120)}."
    return [
        Select("label", options={name: name for name in table.columns}),
        Checklist("inputs", value=plotted(owner), options=inputs, not_in_all=giveaways),
        *[Note(why)] * bool(unusable),
        Select("x", options=axes),
        Select("y", options={"(nothing)": ""} | axes),
    ]
