"""The playground's controls: a few in sight, and the rest in groups that fold."""

from typing import TYPE_CHECKING

from boundarylab.core.datasets import RECIPES
from boundarylab.core.table import MAX_BYTES, MAX_ROWS
from boundarylab.widgets.parts.controls import (
    Button,
    Control,
    FilePicker,
    Group,
    Note,
    NumberBox,
    Row,
    Segments,
    Select,
    Slider,
    Toggle,
)
from boundarylab.widgets.playground import tuning
from boundarylab.widgets.playground.data import possible_classes
from boundarylab.widgets.playground.drawing import clipped, pair_name
from boundarylab.widgets.playground.models import options_of
from boundarylab.widgets.playground.settings import SECOND

if TYPE_CHECKING:
    from boundarylab.widgets.playground.playground import Playground

FILE_TYPES = ".csv,.tsv,.txt,.json,text/csv,text/tab-separated-values,text/plain"
FILE_NOTE = (
    f"You can also drop or paste a CSV or TSV file of up to {MAX_ROWS:,} rows and "
    f"{MAX_BYTES // 10**6} MB. It never leaves this browser."
)


def controls(owner: "Playground") -> list[Control]:
    second = [] if owner.second_model == "none" else _options(owner, SECOND, (True, False))
    return [
        Select("model"),
        *_options(owner, "", (True,)),
        *_pairs(owner),
        *_tools(owner),
        _datasets(owner),
        FilePicker(owner.open_file, "Open your own file…", FILE_TYPES, MAX_BYTES),
        _rows(owner),
        Group("Model settings", _options(owner, "", (False,)), open=False),
        Group("Second model", [Select("second_model"), *second], open=bool(second)),
        Group("Cross-validation", _tuning(owner), open=owner.cross_validate),
        Group("Share and export", _exports(owner), open=False),
    ]


def _options(owner: "Playground", prefix: str, in_sight: tuple[bool, ...]) -> list[Control]:
    spec = owner.spec(prefix)
    found: list[Control] = []
    for name, option in options_of(spec["model"]).items():
        if option.in_sight in in_sight and option.applies(spec):
            found += _gamma(owner, prefix) if name == "gamma" else [option.control(prefix + name)]
    return found


def _gamma(owner: "Playground", prefix: str) -> list[Control]:
    spec, data = owner.spec(prefix), owner.data()
    decade = tuning.gamma_decade(spec, data)
    span = (min(decade / 1000, 0.1), max(decade * 1000, 10))
    name, automatic = prefix + "gamma", tuning.automatic_gamma(spec, data)
    if spec["gamma"] is None:
        return [Slider(name, "Kernel γ, from the data", automatic, log=True, span=span)]
    back = Button(owner.automatic_gamma, "Take γ from the data", argument=name)
    return [Slider(name, log=True, span=span), back]


def _tools(owner: "Playground") -> list[Control]:
    found: list[Control] = [Segments("tool")]
    if owner.tool in ("add", "brush", "relabel"):
        data = owner.data()
        known, names = len(data.class_names), possible_classes(data.source)
        options = {
            name if index < known else f"{name} (new)": index
            for index, name in enumerate(names[: max(known, owner.new_class) + 1])
        }
        kind = Segments if len("".join(options)) <= 32 else Select
        found.append(kind("new_class", options=options))
    undo = Button(owner.undo, "Undo", enabled=bool(owner.history.past))
    return [*found, Row(undo, Button(owner.redo, "Redo", enabled=bool(owner.history.future)))]


def _datasets(owner: "Playground") -> Control:
    listed = owner.parameter("dataset").names
    options = {title: name for title, name in listed.items() if name != "file"}
    if owner.table is not None:
        options[f"File: {clipped(owner.table_name)}"] = "file"
    return Select("dataset", options=options)


def _rows(owner: "Playground") -> Control:
    found: list[Control] = []
    if table := owner.data().source.table:
        features = {name: name for name in table.numeric_columns}
        found += [
            Select("x", options=features),
            Select("y", options={"(nothing)": ""} | features),
            Select("label", options={name: name for name in table.columns}),
        ]
    elif owner.dataset in RECIPES:
        found += [Slider("classes")] * (owner.dataset == "clusters")
        found += [Slider("n", log=True), Slider("noise")]
        found.append(Row(NumberBox("seed"), Button(owner.resample, "New sample")))
    if owner.dataset != "blank":
        found += [Slider("test_fraction"), *[NumberBox("split_seed")] * bool(owner.test_fraction)]
    found.append(Note(FILE_NOTE))
    # A group with a new title starts afresh, so the columns of a new file come into sight.
    if owner.dataset == "file":
        return Group("Your columns and test rows", found)
    return Group("Data and test rows", found, open=False)


def _pairs(owner: "Playground") -> list[Control]:
    data = owner.data()
    count = len(data.class_names)
    if count == 2 or "svm" not in (owner.model, owner.second_model):
        return []
    pairs = ((i, j) for i in range(count) for j in range(i + 1, count))
    return [Select("pair", options={pair_name(data, pair): list(pair) for pair in pairs})]


def _tuning(owner: "Playground") -> list[Control]:
    if not owner.cross_validate:
        return [Toggle("cross_validate")]
    options = {o.parameter.label: name for name, o in tuning.tunable(owner.spec()).items()}
    return [
        Toggle("cross_validate"),
        *[Select("tuned", options=options)] * (len(options) > 1),
        Slider("folds"),
        Button(owner.use_best, "Use the best", primary=True),
    ]


def _exports(owner: "Playground") -> list[Control]:
    return [
        Row(Button(owner.copy_link, "Copy link"), Button(owner.save_project, "Save project")),
        Row(
            Button(owner.save_png, "PNG"),
            Button(owner.save_svg, "SVG"),
            Button(owner.save_csv, "CSV"),
        ),
        Button(owner.save_script, "scikit-learn script"),
        Button(owner.open_in_cell, "Open in a cell"),
        Note("A link or a project holds your data, so whoever gets it can read every column."),
    ]
